from formbook.messages import chance, counted, some


def test_a_count_agrees_with_its_noun():
    phrases = [counted(1, "match"), counted(1200, "match"), counted(0, "row"), counted(2, "class")]
    assert phrases == ["1 match", "1,200 matches", "0 rows", "2 classes"]


def test_a_long_list_is_cut_short():
    assert (some("abc", 3), some("abcde", 3)) == ("a, b, c", "a, b, c and 2 more")


def test_a_chance_is_never_rounded_to_a_certainty():
    shown = [chance(p) for p in (0, 0.005, 0.0051, 0.5, 0.9949, 0.995, 1)]
    assert shown == ["<1%", "<1%", "1%", "50%", "99%", ">99%", ">99%"]
