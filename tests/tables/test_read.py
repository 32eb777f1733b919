import gzip
import io
import json
import sys
import zipfile

import pandas as pd
import polars as pl
import pytest

from formbook.messages import InputError
from formbook.tables import formats
from formbook.tables.headers import Layout
from formbook.tables.numbers import numbers
from formbook.tables.read import read_table
from formbook.tables.sources import find_sources

LAYOUT = Layout(
    "roll",
    {"name": ["player"], "town": [], "run_time": [], "club": [], "age": []},
    required=["name", "town"],
    decimals=["run_time"],
)
PLAIN = "name,town,run_time\nZoë,Köln,4.5\nAnn,St Ives,\n"
ROWS = [("Zoë", "Köln", 4.5), ("Ann", "St Ives", None)]
FRAME = pl.DataFrame(ROWS, ["name", "town", "run_time"], orient="row")


def read(*data, **options):
    table = read_table(find_sources(*data), LAYOUT, **options)
    columns = table.text("name", True), table.text("town", True), numbers(table, "run_time")
    return list(zip(*columns, strict=True))


def written(write):
    file = io.BytesIO()
    write(file)
    return file.getvalue()


SAVED = {
    "windows": PLAIN.replace("\n", "\r\n").encode("cp1252"),
    "old mac": PLAIN.replace("\n", "\r"),
    "byte order mark": PLAIN.encode("utf-8-sig"),
    "utf-16 tabs": PLAIN.replace(",", "\t").encode("utf-16"),
    "gzip": gzip.compress(PLAIN.encode()),
    "semicolons and decimal commas": PLAIN.replace(",", ";").replace("4.5", "4,5"),
    "quoted decimal commas": PLAIN.replace("4.5", '"4,5"'),
    "quoted semicolons": 'name;town;run_time\n"Zoë";"Köln";4,5\n"Ann";"St\nIves";\n',
    "spaces and case": ' Player , TOWN ,Run Time\n Zoë , "Köln", 4.5 \nAnn,St\xa0 Ives,n/a',
    "decomposed accents": PLAIN.replace("ë", "e\u0308"),
    "colour codes": PLAIN.replace("Zoë", "\x1b[31mZoë\x1b[0m"),
    "title rows": "sep=,\nOur club, 2024\n\n" + PLAIN,
    "blank and ragged rows": "name,town,run_time\n\nZoë,Köln,4.5,,,\n ,,\nAnn,St Ives\n,,\n",
    "repeated header": PLAIN.replace("Ann", "name,town,run_time\nAnn"),
    "totals": PLAIN + "Total,2,4.5\n",
    "markdown": "|name|town|run_time|\n|---|:-:|---|\n|Zoë|Köln|4.5|\n|Ann|St Ives||\n",
    "parquet": written(FRAME.write_parquet),
    "excel": written(lambda file: FRAME.write_excel(file, position="B4")),
    "json": FRAME.write_json(),
    "json lines": FRAME.write_ndjson(),
    "json in groups": json.dumps({"title": "x", "teams": [{"id": 1, "men": FRAME.to_dicts()}]}),
    "json by column": FRAME.to_pandas().to_json(),
    "json split": FRAME.to_pandas().to_json(orient="split"),
}


@pytest.fixture
def file(tmp_path):
    def save(content, name="roll.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save


@pytest.mark.parametrize("how", SAVED)
def test_however_a_table_is_saved_it_reads_the_same(file, how):
    assert read(file(SAVED[how])) == ROWS


def test_frames_streams_and_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(PLAIN.encode())))
    by_name = pd.read_csv(io.StringIO(PLAIN)).set_index("name")
    for source in ("-", io.StringIO(PLAIN), FRAME, FRAME.lazy(), FRAME.to_pandas(), by_name):
        assert read(source) == ROWS


def test_utf8_is_not_taken_for_windows_1252(file):
    assert read(file("name,town,run_time\nJosé,Ely,−3\n")) == [("José", "Ely", -3)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "roll.csv is empty"),
        ("<!DOCTYPE html><p>Gone", "roll.csv, row 1: this is a web page"),
        ("name,city\nAnn,Ely\n", "row 1: a roll needs a column for town.*--column town=HEADER"),
        ("Title\n\nname,town\n\nAnn,Ely,4\n", "row 5: the row has more cells than the header"),
        ("name,town,run_time\nAnn,,4\n", "row 2: town is blank"),
        ("name,town,town\nAnn,Ely,Hay\n", "row 1: more than one column is headed 'town'"),
        ('name,town\nAnn,Ely\n"Bea,Hay\nCat,Wye\n', r'row 3: a quote \("\) is opened'),
        ('[{"name": "Ann",\n"to', "line 2: the JSON is damaged"),
        (SAVED["gzip"][:-9], "damaged or cut off"),
        (SAVED["parquet"][:-9], "damaged Parquet"),
        (SAVED["excel"][:-90], "damaged or locked workbook"),
    ],
    ids=lambda value: value if isinstance(value, str) else "bytes",
)
def test_a_fault_names_its_place_and_cause(file, content, message):
    with pytest.raises(InputError, match=message):
        read(file(content))


def test_row_numbers_stay_right_across_files_parsed_together(file):
    files = [file(PLAIN.strip(), "a.csv"), file("\n" + PLAIN + "\nBea,Hay,fast\n", "b.csv")]
    with pytest.raises(InputError, match=r"b\.csv, row 6: run_time 'fast' is not a number"):
        read(files)


def test_a_folder_skips_other_files_but_not_damaged_tables(file, tmp_path):
    for name, content in {"a.csv": PLAIN, "b.csv": "x,y\n1,2", "c.md": "", ".d.csv": "?"}.items():
        file(content, name)
    told = []
    assert read(tmp_path, tmp_path / "a.csv", tell=told.append) == ROWS
    assert [("b.csv" in told[0]), ("c.md" in told[1]), len(told)] == [True, True, 2]
    assert read(tmp_path / "[ab].csv") == ROWS

    file("name,twon,run_time,club,age\nAnn,Ely,4,A,9\n", "e.csv")
    with pytest.raises(InputError, match=r"e\.csv, row 1: a roll needs a column for town"):
        read(tmp_path)


def test_a_note_among_the_rows_is_skipped_with_a_notice(file):
    told = []
    assert read(file(PLAIN + "Source: the club\n"), tell=told.append) == ROWS
    assert "row 4 ('Source: the club')" in told[0]


def test_the_users_own_headers(file):
    path = file(PLAIN.replace("town", "Ort"))
    assert read(path, columns={"town": "ort"}) == ROWS
    with pytest.raises(InputError, match="Did you mean 'town'"):
        read(path, columns={"twon": "Ort"})
    with pytest.raises(InputError, match="age=Alter: no table has that header"):
        read(path, columns={"town": "Ort", "age": "Alter"})


def test_a_missing_file_gets_a_suggestion_and_an_address_keeps_its_password(file, tmp_path):
    file(PLAIN)
    with pytest.raises(InputError, match=r"Did you mean 'roll\.csv'"):
        read(tmp_path / "rol.csv")
    with pytest.raises(InputError, match="is an address") as error:
        read("mysql://ann:sesame@localhost/rolls")
    assert "sesame" not in str(error.value)


def test_limits(file, monkeypatch):
    monkeypatch.setattr(formats, "MAX_BYTES", 5000)
    with pytest.raises(InputError, match="over 5,000 bytes"):
        read(file(gzip.compress(b"0" * 10**6)))
    with zipfile.ZipFile(book := file(b""), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", "0" * 10**6)
    with pytest.raises(InputError, match="too large once unpacked"):
        read(book)
    monkeypatch.setattr(formats, "MAX_ROWS", 3)
    with pytest.raises(InputError, match=r"b\.csv takes the data past the limit of 3 rows"):
        read(file(PLAIN, "a.csv"), file(PLAIN, "b.csv"))


def test_a_short_file_with_a_symbol_is_read_as_utf_8():
    text = "date\thome\taway\tscore\n2020-01-01\t✓\tBrill\t2-1"
    assert formats.decode(text.encode()) == text
