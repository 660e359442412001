"""The CSV files, the workbook and run.json."""

import csv
import io
import json
import re
import zipfile

import openpyxl
import pandas as pd
import pytest

from choc_sim import __version__
from choc_sim._present import spreadsheets
from choc_sim._present.spreadsheets import Sheet, csv_bytes
from tests.analysis.runs import results_of

FORMULAS = ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t1"]
OTHER_NAMES = ["NA", "007", "Hélène 龍", 'a,"b"; c=d', "<b>&amp;", "two\nlines", "TRUE", "a-b#"]
HIDDEN_FORMULAS = ["a;=1+1;b", 'a;"=1+1";b', "a; +1;b", "a\t=1+1\tb", "a\n=1+1;b", "=1;;@A1;-1;"]


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("results")
    results = results_of(
        games=77,
        seed=9,
        add={"cards.waiting": {"kind": "blank", "count": 0}},
        sweep={"game.power_cost": [4, 5]},
        tournament=[{"characters": ["brute", "healer"]}],
    )
    results.save(folder)
    return results, folder


@pytest.fixture(params=["short", "long"])
def either_length(request, monkeypatch):
    if request.param == "long":
        monkeypatch.setattr(spreadsheets, "LONG_SHEET", 0)


def opened(*sheets):
    return openpyxl.load_workbook(io.BytesIO(spreadsheets.workbook_bytes(sheets)))


def test_the_files_hold_the_tables(saved):
    results, folder = saved
    sheets = pd.read_excel(folder / "results.xlsx", sheet_name=None, engine="openpyxl")
    assert list(sheets) == list(results.tables)
    for name, table in results.tables.items():
        # An empty text is an empty cell.
        texts = dict.fromkeys(table.select_dtypes(exclude=["number", "bool"]), "")
        in_csv, in_sheet = (
            each.astype(dict.fromkeys(texts, object))
            .fillna(texts)
            .astype(dict.fromkeys(texts, str))
            for each in (pd.read_csv(folder / f"{name}.csv"), sheets[name])
        )
        pd.testing.assert_frame_equal(in_csv, table, rtol=1e-11, check_dtype=not table.empty)
        pd.testing.assert_frame_equal(in_sheet, table, rtol=1e-11, check_dtype=False)


def test_run_json_says_what_was_played(saved):
    record = json.loads((saved[1] / "run.json").read_text(encoding="utf-8"))
    assert (record["seed"], record["games_played"], record["seconds"]) == (9, 1234, 0.5)
    assert record["package_version"] == __version__
    assert record["experiment"]["games"] == 77
    assert record["rules"]["cards"]["waiting"]["count"] == 0
    assert [one["rules_changed"] for one in record["variants"]] == [{"game.power_cost": 4}, {}]


def test_csv_bytes_are_the_same_everywhere():
    table = pd.DataFrame({"é": ["a", "b"], "n": [1, -2], "x": [-1 / 3, None], "y": [-0.0, 1e-7]})
    expected = "\ufeffé,n,x,y\na,1,-0.333333333333,0.0\nb,-2,,1e-07\n"
    assert csv_bytes(Sheet("table", table)) == expected.encode()


def test_only_formulas_are_changed_in_a_csv_file():
    text = csv_bytes(Sheet("table", pd.DataFrame({"=name": FORMULAS + OTHER_NAMES})))
    rows = [cell for (cell,) in csv.reader(io.StringIO(text.decode("utf-8-sig")))]
    assert rows == [f"'{name}" for name in ["=name", *FORMULAS]] + OTHER_NAMES


@pytest.mark.parametrize("name", HIDDEN_FORMULAS)
def test_no_formula_appears_in_a_csv_file_that_is_split_at_semicolons_or_tabs(name):
    text = csv_bytes(Sheet("table", pd.DataFrame({"n": [1], "name": [name]}))).decode("utf-8-sig")
    assert not [cell for cell in re.split(r"[;\t\n]", text) if re.match(r'[ "]*[-=+@]', cell)]
    assert list(csv.reader(io.StringIO(text)))[1][1].replace("'", "") == name


@pytest.mark.usefixtures("either_length")
def test_names_are_plain_text_in_the_workbook():
    names = [*FORMULAS, *OTHER_NAMES, *HIDDEN_FORMULAS, "{=1}", "http://a.b", "<r><t>a</t></r>"]
    (column,) = opened(Sheet("table", pd.DataFrame({"name": names}))).active.columns
    assert [(cell.value, cell.data_type) for cell in column] == [(n, "s") for n in ["name", *names]]


@pytest.mark.usefixtures("either_length")
def test_every_kind_of_value_reaches_its_cell():
    table = pd.DataFrame(
        {
            "text": ["b", None, "", "b"],
            "whole": [1, -2, 1, 3],
            "decimal": [-1 / 3, None, 1e-7, float("inf")],
            "mixed": ["a", 2, 2.5, True],
        }
    )
    content = spreadsheets.workbook_bytes([Sheet("table", table)])
    sheet = openpyxl.load_workbook(io.BytesIO(content), read_only=True).active
    assert list(sheet.values)[1:] == [
        ("b", 1, -0.333333333333, "a"),
        (None, -2, None, 2),
        (None, 1, 1e-7, 2.5),
        ("b", 3, "inf", "True"),
    ]
    assert content == spreadsheets.workbook_bytes([Sheet("table", table)])
    contents = zipfile.ZipFile(io.BytesIO(content)).read("xl/workbook.xml").decode()
    assert re.search(r'_FilterDatabase" [^>]*hidden="1">table!\$A\$1:\$D\$5<', contents)


@pytest.mark.usefixtures("either_length")
def test_characters_that_xml_cannot_hold_are_escaped():
    (column,) = opened(Sheet("table", pd.DataFrame({"name": ["a\x1bb"]}))).active.columns
    assert openpyxl.utils.escape.unescape(column[1].value) == "a\x1bb"


@pytest.mark.usefixtures("either_length")
def test_a_long_table_goes_on_in_further_sheets(monkeypatch):
    monkeypatch.setattr(spreadsheets, "ROWS_PER_SHEET", 5)
    monkeypatch.setattr(spreadsheets, "ROWS_AT_ONCE", 2)
    book = opened(Sheet("table", pd.DataFrame({"n": range(11)})))
    assert {sheet.title: [cell.value for cell in sheet["A"]] for sheet in book} == {
        "table": ["n", 0, 1, 2, 3, 4],
        "table 2": ["n", 5, 6, 7, 8, 9],
        "table 3": ["n", 10],
    }
