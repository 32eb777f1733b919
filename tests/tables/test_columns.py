import io
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from formbook.messages import InputError
from formbook.tables.dates import dates
from formbook.tables.headers import Layout
from formbook.tables.measures import inches, pounds
from formbook.tables.numbers import integers, numbers
from formbook.tables.read import read_table
from formbook.tables.sources import find_sources

LAYOUT = Layout("list", {"id": [], "x": ["x cm", "x kg"]}, required=["id", "x"])


def table(*sheets, header="x"):
    """Each sheet is its cells, with | between them."""
    texts = [f"id\t{header}\n" + "".join(f"1\t{c}\n" for c in it.split("|")) for it in sheets]
    return read_table(find_sources(map(io.StringIO, texts)), LAYOUT)


@pytest.mark.parametrize(
    ("parse", "cells", "values"),
    [
        (numbers, "1,5|1,875|NA|2", [1.5, 1.875, None, 2]),
        (numbers, "1,234.5|1,000", [1234.5, 1000]),
        (numbers, "1.234,5|1 000,5", [1234.5, 1000.5]),
        (numbers, "−3|(4)|5-|1e2|１２|NaN", [-3, -4, -5, 100, 12, None]),  # noqa: RUF001
        (integers, "2.282|15", [2282, 15]),
        (integers, "2,282|15", [2282, 15]),
        (integers, "2.0|3.0", [2, 3]),
        (integers, "2.000|3.000", [2, 3]),
    ],
)
def test_numbers(parse, cells, values):
    assert parse(table(cells), "x").to_list() == values


def test_each_sheet_has_its_own_decimal_mark():
    assert numbers(table("1,250|1,5", "1,250|1.5"), "x").to_list() == [1.25, 1.5, 1250, 1.5]


@pytest.mark.parametrize(
    ("parse", "cells", "message"),
    [
        (numbers, "3|1,234", "row 3: x '1,234' could hold decimals or thousands"),
        (numbers, "inf", "is not a number"),
        (numbers, "#DIV/0!", "is not a number"),
        (integers, "1|1.5", "row 3: x '1.5' is not a whole number"),
        (dates, "2024-02-30", "is not a date"),
        (dates, "01/02/2024|03/02/2024", "row 2: x '01/02/2024' could be .*--date-order"),
        (dates, "13/01/2024|14/01/2024|01/15/2024", "row 4: x '01/15/2024' is not in the order"),
        (dates, "24-01-13|24-02-20|24-03-05", "--date-order"),
    ],
)
def test_what_cannot_be_read_surely_is_refused(parse, cells, message):
    with pytest.raises(InputError, match=message):
        parse(table(cells), "x")


@pytest.mark.parametrize(
    "cell",
    [
        *["2024-01-31", "2024/1/31", "20240131", "31/01/24", "1/31/2024", "31.01.2024 15:30"],
        *["2024-01-31T23:30:00-05:00", "1/31/2024 7:30 PM", "Wed 31/01/2024", "31-Jan-24"],
        *["Wednesday, January 31st, 2024", "31. Januar 2024", "45322", "45322.8", "1706659200000"],
    ],
)
def test_dates(cell):
    assert dates(table(cell), "x").to_list() == [date(2024, 1, 31)]


@given(
    st.lists(st.dates(date(1950, 1, 1), date(2025, 1, 1)), min_size=1, max_size=6),
    st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%m-%d-%y", "%d %b %Y", "%Y-%m-%d"]),
)
def test_dates_are_read_rightly_or_refused(days, style):
    cells = table("|".join(day.strftime(style) for day in days))
    order = "mdy" if style.startswith("%m") else "dmy"
    assert dates(cells, "x", order).to_list() == days
    try:
        assert dates(cells, "x").to_list() == days
    except InputError as error:
        assert "--date-order" in str(error)


def test_the_order_is_each_sheets_own_or_else_that_of_its_like():
    february = [date(2024, 2, 1), date(2024, 2, 13)]
    assert dates(table("1/2/2024|13/2/2024", "2/1/2024|2/13/2024"), "x").to_list() == february * 2
    assert dates(table("2/1/2024", "2/13/2024"), "x").to_list() == february
    with pytest.raises(InputError, match="--date-order"):
        dates(table("2/1/2024", "2024-02-13"), "x")


@pytest.mark.parametrize(
    "cell",
    ["74", "6-2", "6'2\"", "6′ 2″", "6 ft 2 in", "187.96", "187,96 cm", "1.8796"],  # noqa: RUF001
)
def test_heights(cell):
    assert inches(table(cell), "x", 60, 90).to_list() == [74]


def test_metric_measures_are_converted_or_refused():
    assert inches(table("9 1/4|9½"), "x", 7, 13).to_list() == [9.25, 9.5]
    assert pounds(table("100|140"), "x", 130, 420).round().to_list() == [220, 309]
    assert pounds(table("140", header="x (kg)"), "x", 130, 420).round().to_list() == [309]
    with pytest.raises(InputError, match="row 4: x '188' is not from 60 to 90"):
        inches(table("74|75|188"), "x", 60, 90)
    with pytest.raises(InputError, match="turned into a date"):
        inches(table("2-Jun"), "x", 60, 90)


def test_booleans():
    assert table("TRUE|no|1.0|n/a").booleans("x").to_list() == [True, False, True, None]
    with pytest.raises(InputError, match="neither true nor false"):
        table("perhaps").booleans("x")
