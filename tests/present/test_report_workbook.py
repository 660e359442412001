"""report.xlsx, as a spreadsheet program reads it."""

import io
import zipfile
from functools import cache

import openpyxl
import pytest

from choc_sim._base.messages import speaking
from choc_sim._present.report_workbook import report_workbook, report_workbook_path
from tests.analysis.runs import results_of
from tests.base.test_messages import Cyrillic, english
from tests.present.cases import AWKWARD, CASES, PAIR, case


def opened(results):
    return openpyxl.load_workbook(io.BytesIO(report_workbook(results._analysed)))


def cells(book):
    return [cell for sheet in book for row in sheet for cell in row if cell.value is not None]


@cache
def thorough():
    return results_of(
        title="=Zorg",
        games=500,
        set={"characters.brute.start_life": 70},
        sweep={"game.power_cost": [4, 5]},
        **dict.fromkeys(["card_worth", "prices", "causes"], True),
        tournament=[{"name": "=Zorg!A1", "characters": PAIR}],
    )


def test_it_opens_on_the_answer_with_a_chart_and_has_every_finding():
    results, book = thorough(), opened(thorough())
    texts = [cell.value for cell in book.active["A"] if cell.value]
    assert texts[0] == "=Zorg"
    assert texts[2] == results.answer.text
    assert {each.text for each in results.findings if not each._is_in_answer} <= set(texts)
    assert len(book.active._charts) == 1
    sheets = "Answer,Characters,Variants,By variant,Causes,Duels,Picks,Seats,Cards,Prices,Length"
    assert book.sheetnames == sheets.split(",")


def test_rates_are_percentages_and_verdicts_have_colours():
    results, book = thorough(), opened(thorough())
    brute = results.characters.query("variant == @results.reference and character == 'brute'")
    strong, weak = book["Characters"][6], book["Characters"][7]
    assert [cell.value for cell in strong[:3]] == ["brute", "too strong", brute["win_rate"].item()]
    assert strong[2].number_format == "0.0%"
    assert strong[5].value == pytest.approx(100 * (brute["win_rate"].item() - 0.5))
    assert weak[1].value == "too weak"
    assert len({cell.fill.fgColor.rgb for cell in (strong[0], strong[1], weak[1])}) == 3
    assert [cell.value for cell in book["Variants"]["A"][5:7]] == ["power cost 4", "power cost 5"]
    assert book["Duels"]["C6"].value == brute["win_rate"].item()


def test_no_name_becomes_a_formula_in_a_cell_or_a_chart():
    assert {cell.data_type for cell in cells(opened(thorough()))} == {"s", "n"}
    archive = zipfile.ZipFile(io.BytesIO(report_workbook(thorough()._analysed)))
    charts = b"".join(archive.read(name) for name in archive.namelist() if "charts/" in name)
    assert b"<c:f>Characters!" in charts
    assert b"<c:f>Zorg" not in charts
    assert {cell.value for cell in cells(opened(case("awkward names")))} >= set(AWKWARD[:4])


@pytest.mark.parametrize("name", CASES)
def test_every_shape_of_run_gets_a_workbook(name):
    assert opened(case(name)).active["A1"].value == case(name).title


def test_it_speaks_the_readers_language():
    with speaking(Cyrillic()):
        book = opened(results_of(title="Zorg", games=99, tournament=[{"characters": PAIR}]))
    text = " ".join([*book.sheetnames, *(c.value for c in cells(book) if c.data_type == "s")])
    assert english(text, "Zorg duels") == set()


def test_only_an_unedited_workbook_of_ours_is_replaced(tmp_path):
    usual, second = tmp_path / "report.xlsx", tmp_path / "report-2.xlsx"
    content = report_workbook(case("plain")._analysed)
    assert report_workbook_path(tmp_path) == usual
    usual.write_bytes(content)
    assert report_workbook_path(tmp_path) == usual
    openpyxl.load_workbook(usual).save(usual)
    assert report_workbook_path(tmp_path) == second
    usual.write_bytes(b"mine")
    second.write_bytes(content)
    assert report_workbook_path(tmp_path) == second
