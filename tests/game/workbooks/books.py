"""Workbooks for the tests, written as other programs than the lab write them."""

import tomllib
from pathlib import Path
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile

import xlsxwriter

from choc_sim import Rules

DESIGNER = Path(__file__).parents[2] / "examples" / "designer.toml"
SETTINGS = [
    ["Mon jeu"],
    ["Nom", "Valeur"],
    ["Vie de départ", 20],
    ["Cartes en main", 1],
    ["Cagnotte", 30],
    ["Coût du pouvoir", 5],
    ["Lancers", 3],
    ["Lancers supplémentaires", 2],
]
SERIES = [["Série", "Dommages"], ["Brelan (3 pareils)", 3]]
CHARACTERS = [
    ["Nom", "Pouvoir ★ (5 mana)", "Défense (1 dé)"],
    ["Fée", "4 dommages + 2 vies", "1-5 rien, 6 renvoie 2"],
]
CARDS = [
    ["Nom", "Famille", "Qté", "Valeur", "Illustration"],
    ["Coup d'épée", "Attaque", 3, 2, "a.png"],
    ["Flèche", "Attaque", 2, 4, "b.png"],
    ["Écu", "Blocage", 2, None, "c.png"],
]
SHEETS = {"Jeu": SETTINGS, "Plateau": SERIES, "Personnages": CHARACTERS, "Cartes": CARDS}
TOML = """\
# La maison
cards = "cartes.csv"

[game]
start_life = 20
hand_size = 1
mana_pool = 30
power_cost = 5
rolls = 3
extra_rolls = 2

[series]
"Brelan (3 pareils)" = { pattern = "three_of_a_kind", damage = 3 }

[characters."Fée"]
power = { damage = 4, heal = 2 }
defence = [{}, {}, {}, {}, {}, { counter = 2 }]
"""
RULES = Rules(
    game=tomllib.loads(TOML)["game"],
    series={"Brelan (3 pareils)": {"pattern": "three_of_a_kind", "damage": 3}},
    characters={"Fée": {"power": {"damage": 4, "heal": 2}, "defence": [{}] * 5 + [{"counter": 2}]}},
    cards={
        "Coup d'épée": {"kind": "attack", "count": 3, "amount": 2},
        "Flèche": {"kind": "attack", "count": 2, "amount": 4},
        "Écu": {"kind": "shield", "count": 2},
    },
)


def with_cards(folder, content):
    """A TOML file that names this CSV file."""
    (folder / "cartes.csv").write_bytes(content.encode() if isinstance(content, str) else content)
    (folder / "jeu.toml").write_text(TOML, encoding="utf-8")
    return folder / "jeu.toml"


def csv_text(rows, separator=";"):
    return "".join(
        separator.join("" if cell is None else str(cell) for cell in row) + "\n" for row in rows
    )


def xlsx(folder, then=None, **sheets):
    """A pair in a cell is a formula and its stored value. `then` is given the open workbook."""
    with xlsxwriter.Workbook(folder / "jeu.xlsx") as book:
        for name, rows in (SHEETS | sheets).items():
            if rows is not None:
                page = book.add_worksheet(name)
                for row, cells in enumerate(rows):
                    for column, cell in enumerate(cells):
                        formula = (cell[0], None, cell[1]) if isinstance(cell, tuple) else (cell,)
                        page.write(row, column, *formula)
        if then:
            then(book)
    return folder / "jeu.xlsx"


def ods(folder, **sheets):
    """A cell or a row that starts with "<" is XML. Each sheet ends as LibreOffice ends it."""

    def cell(value):
        if isinstance(value, int):
            return f'<table:table-cell office:value-type="float" office:value="{value}"/>'
        if value and value[0] == "<":
            return value
        return f"<table:table-cell><text:p>{escape(value or '')}</text:p></table:table-cell>"

    def row(cells):
        return (
            cells
            if isinstance(cells, str)
            else f"<table:table-row>{''.join(map(cell, cells))}</table:table-row>"
        )

    end = repeated(1_048_000, '<table:table-cell table:number-columns-repeated="16384"/>')
    tables = (
        f'<table:table table:name="{name}">{"".join(map(row, rows))}{end}</table:table>'
        for name, rows in (SHEETS | sheets).items()
    )
    names = (
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    with ZipFile(folder / "jeu.ods", "w", ZIP_DEFLATED) as package:
        root = "office:document-content"
        package.writestr("content.xml", f"<{root} {' '.join(names)}>{''.join(tables)}</{root}>")
    return folder / "jeu.ods"


def repeated(times, cells):
    return f'<table:table-row table:number-rows-repeated="{times}">{cells}</table:table-row>'


def rewrite(path, part, old, new):
    with ZipFile(path) as package:
        parts = {name: package.read(name) for name in package.namelist()}
    assert old in parts[part]
    with ZipFile(path, "w", ZIP_DEFLATED) as package:
        for name, content in (parts | {part: parts[part].replace(old, new)}).items():
            package.writestr(name, content)
