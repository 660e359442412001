"""Tables are read as people keep them, and what could mean two things is refused at its cell."""

import re
import subprocess
import sys
import unicodedata
from datetime import date
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from choc_sim import Experiment, InputError, Rules
from choc_sim._base import limits
from choc_sim._game.saving.edited_files import is_same_game
from tests.game.workbooks.books import (
    CARDS,
    CHARACTERS,
    DESIGNER,
    RULES,
    SERIES,
    SETTINGS,
    TOML,
    csv_text,
    ods,
    repeated,
    rewrite,
    with_cards,
    xlsx,
)

CSV = csv_text(CARDS)
BY_COPY = [[name, kind, amount] for name, kind, count, amount, _ in CARDS[1:] for _ in range(count)]
ALIKE = {
    "plain": CSV,
    "tabs in UTF-16": csv_text(CARDS, "\t").encode("utf-16"),
    "commas in Windows-1252": csv_text(CARDS, ",").replace("\n", "\r\n").encode("cp1252"),
    "a declared separator": "sep=|\n" + csv_text(CARDS, "|"),
    "decomposed accents": unicodedata.normalize("NFD", CSV),
    "a title and empty rows": "Mes cartes, v3, mai\n;;;;\n" + CSV.replace("\n", "\n\n"),
    "stray spaces": CSV.replace(";", " \u00a0; ").replace("Coup d'", "Coup  d\u2019"),
    "decimal commas": CSV.replace(";3;2", ";3,0;2,00").replace(";2;4", ";x2;+4"),
    "another order": csv_text(row[::-1] for row in CARDS),
    "English": CSV.replace("Nom;Famille;Qté;Valeur", "NAME;type;Copies;Value (pts)").replace(
        "Blocage", "SHIELD"
    ),
    "a dash for nothing": CSV.replace(";;c", ";-;c"),
    "a row for each copy": csv_text([["Nom", "Type", "Valeur"], *BY_COPY]),
    "and a count of 1": csv_text(
        [["Nom", "Type", "Valeur", "Qté"], *([*row, 1] for row in BY_COPY)]
    ),
    "subtitles and a total": CSV.replace("Écu", f"DÉFENSE\n{csv_text(CARDS[:1])}Écu")
    + "Total;;7;;\n",
}


@pytest.mark.parametrize("way", ALIKE)
def test_a_table_reads_alike_however_it_is_kept(tmp_path, way):
    assert is_same_game(Rules.from_file(with_cards(tmp_path, ALIKE[way])), RULES)


@pytest.mark.parametrize(
    ("content", "refusal"),
    [
        (CSV.replace(";3;", ";2,5;"), 'cell C2: "2,5" is not a whole number'),
        (CSV.replace(";3;", ";1,000;"), 'cell C2: "1,000" is not a whole number'),
        (CSV.replace(";3;", ";;"), "cell C2: this cell needs a value"),
        (CSV.replace(";4;", ";-4;"), "cell D3: -4 is not allowed"),
        (CSV.replace(";4;", ";;"), "cell D3: this cell needs a value"),
        (CSV.replace(";;c", ";1;c"), "cell D4: a card of this kind has no amount"),
        (CSV.replace("Blocage", "Blocaje"), 'cell B4: "Blocaje" is not a kind.*Did you mean'),
        (CSV.replace("Flèche", ""), "cell A3: this row has no name"),
        (CSV + "Flèche;Attaque;2;4;\n", 'cell C5: "Flèche" is in rows 3 and 5'),
        (ALIKE["a row for each copy"] + "flèche;Attaque;5\n", "cell C9: .* this cell differs"),
        (CSV.replace("Illustration", "Type"), 'cell E1: "Type" means the same as "Famille" in B1'),
        (CSV.replace("Illustration", "Efet"), 'cell E1: "Efet" is not known. Did you mean "Effet"'),
        (CSV.replace("Qté", "Tirage"), 'cell C1: if "Tirage" holds the copies'),
        (CSV.replace("Qté", "Tirage").replace(";3;", ";;"), 'cell C1: if "Tirage" holds the'),
        (CSV.replace("Qté", "Qté (en stock)"), 'cell C1: "Qté .en stock." may not mean "Qté"'),
        (CSV.replace("Famille", "Couleur"), 'the column "Kind" is missing'),
        (
            CSV.replace("b.png", "deal 1; deal 2"),
            "cell F3: this row has more cells than the header",
        ),
        (CSV.replace("Flèche", '"Flèche'), "line 3 has a quote that is never closed"),
        (CSV.encode().replace(b"c.png", b"\xe9.png"), "line 4 has a letter in another encoding"),
        ("a;b\n1;2\n", "no row of headers"),
        (CSV + "\n" * limits.SHEET_ROWS + "x", "cell A20005 holds something"),
    ],
    ids=lambda value: value if len(value) < 60 else "",
)
def test_what_is_ambiguous_gets_one_message_with_its_cell(tmp_path, content, refusal):
    with pytest.raises(InputError, match=f"cartes.csv: {refusal}") as raised:
        Rules.from_file(with_cards(tmp_path, content))
    assert "\n" not in str(raised.value)


def test_mistakes_of_the_toml_file_and_of_its_tables_come_together(tmp_path):
    file = with_cards(tmp_path, CSV.replace(";3;", ";trois;"))
    file.write_text('tokens = "no.csv"\n' + TOML.replace("rolls = 3", "rolls = 0"), "utf-8")
    with pytest.raises(InputError, match=r"(?s)line 1: tokens: .*no.csv does not.*game.rolls.*C2"):
        Rules.from_file(file)


@pytest.mark.parametrize("write", [xlsx, ods])
def test_a_workbook_is_taken_wherever_a_rules_file_is(tmp_path, write):
    file = write(tmp_path)
    assert is_same_game(Rules.from_file(file), RULES)
    assert Experiment(rules=file, tournament=[{"mirrors": True}]).rules == RULES
    (tmp_path / "jeu.toml").write_text(TOML.replace("cartes.csv", file.name), "utf-8")
    assert Rules.from_file(tmp_path / "jeu.toml") == RULES


def test_sheets_are_told_by_their_headers_and_settings_may_lie_in_a_row(tmp_path):
    sheets = {"Jeu": None, "Plateau": None, "Cartes": None, "Personnages": None, "Notes": [["?"]]}
    sheets |= {"A": CARDS, "B": list(zip(*SETTINGS[2:], strict=True)), "C": CHARACTERS, "D": SERIES}
    assert Rules.from_file(xlsx(tmp_path, **sheets)) == RULES
    with pytest.raises(InputError, match='the sheets "A" and "E" could each hold'):
        Rules.from_file(xlsx(tmp_path, **sheets, E=CARDS))


def test_settings_may_have_two_headers_and_their_values_first(tmp_path):
    settings = [["Values", "Details"], *(row[::-1] for row in SETTINGS[1:])]
    assert Rules.from_file(xlsx(tmp_path, Jeu=settings)) == RULES


@pytest.mark.parametrize("kind", ["Mana -", "MANA\u2212", "Mana (-)", "Mana ↓", "- Mana"])
def test_a_sign_tells_a_drain_from_a_gain(tmp_path, kind):
    file = with_cards(tmp_path, f"Nom;Type;Valeur\nA;{kind};1\nB;Mana (+);1\n")
    assert [card.kind for card in Rules.from_file(file).cards.values()] == ["drain", "mana"]


def test_merged_cells_and_stored_values_are_read(tmp_path):
    def merge(book):
        book.get_worksheet_by_name("Cartes").merge_range("B2:B3", "Attaque")
        page = book.get_worksheet_by_name("Personnages")
        page.merge_range("A1:A2", "Nom")
        page.merge_range("B1:C1", "Pouvoir")
        page.merge_range("D1:I1", "Défense")
        page.merge_range("D3:H3", "rien")

    cards = [CARDS[0], CARDS[1], ["Flèche", None, 2, ("=D2*2", 3.9999999999999996)], CARDS[3]]
    faces = [
        [],
        [None, "Dégâts", "Soin", 1, 2, 3, 4, 5, 6],
        ["Fée", 4, 2, *[None] * 5, "riposte 2"],
    ]
    assert Rules.from_file(xlsx(tmp_path, merge, Cartes=cards, Personnages=faces)) == RULES


def test_merged_and_repeated_cells_of_an_ods_file_are_read(tmp_path):
    cell = "<table:table-cell {}>{}<text:p>{}</text:p></table:table-cell>"
    kind = cell.format('table:number-rows-spanned="2"', "", "Attaque")
    comment = "<office:annotation><text:p>no</text:p></office:annotation>"
    name = cell.format("", comment, "Coup<text:s/><text:span>d'épée</text:span>")
    cards = [
        CARDS[0],
        [name, kind, 3, 2],
        ["Flèche", "<table:covered-table-cell/>", 2, 4],
        CARDS[3],
    ]
    assert (
        Rules.from_file(ods(tmp_path, Cartes=[repeated(3, "<table:table-cell/>"), *cards])) == RULES
    )


@pytest.mark.parametrize(
    ("sheets", "refusal"),
    [
        (
            {"Cartes": [*CARDS, ["X", "Vie", 1, ("=1/0", "#DIV/0!")]]},
            '"Cartes", cell D5: .*#DIV/0!',
        ),
        ({"Cartes": [*CARDS, ["X", "Vie", 1, ("=1+1", "")]]}, "cell D5: .*no stored value"),
        ({"Jeu": SETTINGS[:-1]}, 'sheet "Jeu": the setting "Extra rolls" is missing'),
        ({"Jeu": [*SETTINGS[:-1], ["Extra rolls", 11]]}, '"Jeu", cell B8: 11 is not allowed'),
        ({"Jeu": [[*row, 7] for row in SETTINGS[2:]]}, "cell C1: .*more than one set of values"),
        ({"Jeu": None}, 'the sheet "Game" is missing'),
        ({"Plateau": [*SERIES, ["Brelan (de 6)", 9]]}, "cell A3: the name .* does not say"),
        ({"Plateau": [["Série", "Note"], ["Carré", "imparable"]]}, "cell B2: .*is passed over"),
        ({"Plateau": [["Série", "Personnage"], ["Carré", "Fee"]]}, 'B2: "Fee" is not a character'),
        ({"Personnages": [*CHARACTERS, CHARACTERS[1]]}, 'cell A3: "Fée" is already in A2'),
        ({"Personnages": [CHARACTERS[0], ["Fée", None, "1-3 rien, 3 soin 1"]]}, "C2: .*face once"),
        (
            {"Personnages": [["Nom", "Pouvoir", "Dégâts", "Défense"], ["Fée", "4 dégâts", 5]]},
            "C2: this says otherwise than B2",
        ),
    ],
)
def test_a_workbook_is_refused_with_the_sheet_and_the_cell(tmp_path, sheets, refusal):
    with pytest.raises(InputError, match=refusal) as raised:
        Rules.from_file(xlsx(tmp_path, **sheets))
    assert "\n" not in str(raised.value)


def test_what_a_spreadsheet_took_for_a_date_is_refused(tmp_path):
    def date_it(book):
        book.worksheets()[3].write("D2", date(2024, 2, 1), book.add_format({"num_format": "d/m"}))

    with pytest.raises(InputError, match="cell D2: the spreadsheet took this for a date"):
        Rules.from_file(xlsx(tmp_path, date_it))


def test_a_far_cell_is_refused_only_if_it_holds_something_on_a_sheet_that_is_needed(tmp_path):
    def far(sheet, value):
        file = xlsx(tmp_path, Notes=[["?"]])
        end = b'<row r="1048576"><c r="XFD1048576">%b</c></row></sheetData>' % value
        rewrite(file, f"xl/worksheets/sheet{sheet}.xml", b"</sheetData>", end)
        return Rules.from_file(file)

    assert far(4, b"") == far(5, b"<v>1</v>") == RULES
    with pytest.raises(InputError, match=r'"Cartes": cell XFD1048576 .* at most 20,000 rows'):
        far(4, b"<v>1</v>")


def test_a_huge_merge_or_repeat_is_not_unfolded(tmp_path):
    file = xlsx(tmp_path, lambda book: book.worksheets()[3].merge_range("E4:F4", "c.png"))
    rewrite(file, "xl/worksheets/sheet4.xml", b"E4:F4", b"E4:XFD1048576")
    assert Rules.from_file(file) == RULES
    cell = (
        '<table:table-cell table:number-columns-repeated="{}"><text:p>x</text:p></table:table-cell>'
    )
    with pytest.raises(InputError, match="cell IW5 holds something"):
        Rules.from_file(ods(tmp_path, Cartes=[*CARDS, repeated(10**9, cell.format(10**9))]))


def test_a_file_that_is_too_large_unpacked_or_no_workbook_is_refused(tmp_path):
    with ZipFile(file := xlsx(tmp_path), "a", ZIP_DEFLATED) as package:
        package.writestr("xl/more.xml", bytes(limits.UNPACKED_TEXT_BYTES))
    with pytest.raises(InputError, match="too large once unpacked"):
        Rules.from_file(file)
    for content in (b"", b"\xd0\xcf\x11\xe0", file.read_bytes()[:2_000]):
        file.write_bytes(content)
        with pytest.raises(InputError, match="cannot be read as a workbook"):
            Rules.from_file(file)


PROSE = {
    ("Attaque", "2 dommages et gagne 2 vies"): "inflige 2, gagne 2 vies",
    (
        "Attaque",
        "2 dommages, ou 6 si la cible a 10 vies ou moins",
    ): "inflige 2; si adversaire.vie <= 10 : inflige 4",
    ("Attaque", "Deal 3 damage to all opponents."): "deal 3, others lose 3 life",
    ("Spéciale", "Piochez deux cartes"): "gagne 2 cartes",
    ("Spéciale", "Heal 3 and draw a card"): "gain 3 life, gain 1 card",
    ("Mana -", "L\u2019adversaire remet 1 mana dans la cagnotte"): "l'adversaire perd 1 mana",
    ("Blocage", "Bloque la carte d'attaque et renvoie ses dommages"): "inflige arrêtés",
    ("Spéciale", "Échangez vos places"): "inflige 2, gagne 1 vie",
}


def test_each_cell_of_prose_gets_one_message_with_a_sentence_that_works(tmp_path):
    def cards(effects):
        rows = (
            [f"c{at}", kind, 1, effect]
            for at, ((kind, _), effect) in enumerate(zip(PROSE, effects, strict=True))
        )
        return xlsx(tmp_path, Cartes=[["Nom", "Famille", "Qté", "Effet"], *rows])

    with pytest.raises(InputError) as raised:
        Rules.from_file(cards(prose for _, prose in PROSE))
    messages = str(raised.value).splitlines()[1:]
    offered = [
        re.search(r'(?:one is|rest, write|works here is) "(.*?)"\.', each)[1] for each in messages
    ]
    assert offered == list(PROSE.values())
    assert all(f"cell D{row}:" in message for row, message in enumerate(messages, 2))
    assert [card.does for card in Rules.from_file(cards(offered)).cards.values()] == offered


@pytest.mark.parametrize(
    ("effect", "advice"),
    [
        ("Gagne 2 vies.", "would happen twice"),
        ("Soigne 2 vies", "does that already, so empty this cell"),
        ("Soigne 3 vies", 'It tells of 3, and the column "Valeur" has 2'),
        ("Soigne 2 vies, même à distance", 'That leaves out "même à distance"'),
        ("Gagne 1 vie par tour pendant 3 tours", 'needs a token "régénération"'),
        ("gagne 1 aura", "If it is a token, declare it"),
    ],
)
def test_advice_on_an_effect_allows_for_the_rest_of_its_row(tmp_path, effect, advice):
    with pytest.raises(InputError, match=f"cell E2: .*{advice}"):
        Rules.from_file(with_cards(tmp_path, f"Nom;Type;Qté;Valeur;Effet\nA;Vie;5;2;{effect}\n"))


def test_the_tables_of_the_manual_work(tmp_path):
    page = (DESIGNER.parents[2] / "docs" / "workbooks.md").read_text(encoding="utf-8")
    cards, characters = re.findall("(?s)```csv\n(.*?)```", page)
    rows = [[line.split(";", 4) for line in table.splitlines()] for table in (cards, characters)]
    rules = Rules.from_file(xlsx(tmp_path, Cartes=rows[0], Personnages=rows[1]))
    assert (rules.cards["Vampire"].does, rules.characters["Théo"].on.turn_start) == (
        "gagne 2 vies",
        "gagne 1 lancer",
    )


def test_a_talent_needs_its_moment(tmp_path):
    def read(talent):
        rows = [[*CHARACTERS[0], "Talent passif"], [*CHARACTERS[1], talent]]
        return Rules.from_file(xlsx(tmp_path, Personnages=rows)).characters["Fée"].on

    with pytest.raises(InputError, match=r'D2: .*nearby one is "Début de tour : gagne 1 lancer"'):
        read("Un 4e lancer en attaque")
    assert read("Début de tour : gagne 1 lancer").turn_start == "gagne 1 lancer"


def test_rules_in_toml_and_csv_load_no_library_for_workbooks(tmp_path):
    code = "import sys, choc_sim; choc_sim.Rules.from_file(sys.argv[1]); print(*sys.modules)"
    loaded = subprocess.check_output(
        [sys.executable, "-c", code, with_cards(tmp_path, CSV)], text=True
    )
    assert not {"openpyxl", "xlsxwriter"} & set(loaded.split())
