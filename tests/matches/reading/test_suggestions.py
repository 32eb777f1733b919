from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

from formbook.matches.reading.names.suggestions import is_within

WORDS = st.text("abc", max_size=6)


@given(WORDS, WORDS, st.integers(0, 2))
def test_the_quick_test_of_slips_never_overrules_the_edit_distance(one, other, slips):
    assert is_within(one, other, slips) == (OSA.distance(one, other) <= slips)
