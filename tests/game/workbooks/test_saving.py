"""Changed rules go back into the designer's files, and nothing else in them changes."""

import random
from zipfile import ZipFile

import openpyxl
import pytest

from choc_sim import InputError, Rules
from choc_sim._game.rules import DEFAULT_FILE
from choc_sim._game.saving.edited_files import edited_files, is_same_game, rules_text
from choc_sim._game.workbooks.writing import workbook_of
from tests.game.workbooks.books import (
    CARDS,
    CHARACTERS,
    DESIGNER,
    RULES,
    TOML,
    csv_text,
    ods,
    rewrite,
    with_cards,
    xlsx,
)
from tests.referee.generating import AbilityDesigner

CSV = csv_text(CARDS)
POTION = {"kind": "heal", "amount": 3, "count": 1}


def save(path, rules, **options):
    """Returns the losses."""
    files = edited_files(path, rules, **options)
    for file in files:
        file.source.with_name(file.name).write_bytes(file.content)
    assert is_same_game(
        Rules.from_file(path.with_suffix(".xlsx") if path.suffix == ".ods" else path), rules
    )
    return [loss for file in files for loss in file.losses]


def having(rules, table, *names, **others):
    """With only these things, in this order. A keyword renames one, or adds one."""
    old = getattr(rules, table)
    new = {name: old[each] if isinstance(each, str) else each for name, each in others.items()}
    return rules.model_copy(update={table: {name: (old | new)[name] for name in names}})


def rows(path, sheet, **options):
    return [list(row) for row in openpyxl.load_workbook(path, **options)[sheet].values]


def test_only_the_files_that_change_are_given(tmp_path):
    file = with_cards(tmp_path, CSV)
    assert edited_files(file, RULES) == edited_files(xlsx(tmp_path), RULES) == []
    (toml,) = edited_files(file, RULES.changed({"game.rolls": 4}))
    assert toml.content.decode().replace("\r", "") == TOML.replace("\nrolls = 3", "\nrolls = 4")


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-8-sig"])
def test_a_csv_file_keeps_its_encoding_and_its_other_rows(tmp_path, encoding):
    text = ("Mes cartes\n" + CSV.replace("Écu", '"Écu"')).replace("\n", "\r\n")
    (edited,) = edited_files(
        with_cards(tmp_path, text.encode(encoding)), RULES.changed({"cards.Flèche.amount": 5})
    )
    assert edited.content == text.replace(";4;", ";5;").encode(encoding)


def test_rows_of_a_csv_file_are_added_renamed_removed_and_marked(tmp_path):
    rules = having(
        RULES, "cards", "Trait", "Écu", "=猫", Trait="Flèche", **{"=猫": POTION | {"cost": 1}}
    )
    assert (
        save(
            with_cards(tmp_path, CSV.encode("cp1252")),
            rules,
            renamed={("cards", "Flèche"): "Trait"},
            mark=True,
        )
        == []
    )
    lines = (tmp_path / "cartes.csv").read_text("utf-8-sig").splitlines()
    assert lines[:3] == [
        "Nom;Famille;Qté;Valeur;Illustration;Cost;Changed",
        "Trait;Attaque;2;4;b.png;;Nom: Flèche → Trait",
        "Écu;Blocage;2;;c.png;;",
    ]
    assert lines[3].startswith("'=猫;heal;1;3;;1;")


@pytest.mark.parametrize("ones", ["", ";1"])
@pytest.mark.parametrize("count", [0, 1, 4])
def test_a_table_with_a_row_for_each_copy_stays_one(tmp_path, ones, count):
    header = "Nom;Type;Valeur" + ";Qté" * bool(ones)
    file = with_cards(tmp_path, f"{header}\n" + f"A;Vie;1{ones}\n" * 2 + f"B;Vie;2{ones}\n" * 2)
    save(file, Rules.from_file(file).changed({"cards.A.count": count, "cards.B.amount": 5}))
    assert (tmp_path / "cartes.csv").read_text("utf-8").count("A;Vie;1") == max(count, 1)


def test_a_workbook_keeps_its_chart_its_formulas_and_their_values(tmp_path):
    def draw(book):
        chart = book.add_chart({"type": "bar"})
        chart.add_series({"values": "=Cartes!$C$2:$C$4"})
        book.get_worksheet_by_name("Notes").insert_chart("C3", chart)

    cards = [*CARDS[:3], ["Écu", "Blocage", ("=C3", 2)], ["Total", None, ("=SUM(C2:C4)", 7)]]
    file = xlsx(tmp_path, draw, Cartes=cards, Notes=[["garde"]])
    with ZipFile(file) as package:
        before = {name: package.read(name) for name in package.namelist()}
    assert save(file, RULES.changed({"cards.Coup d'épée.count": 6}), mark=True) == []
    with ZipFile(file) as package:
        changed = {name for name in before if package.read(name) != before[name]}
    assert changed == {"xl/worksheets/sheet4.xml", "xl/styles.xml", "xl/workbook.xml"}
    assert [row[2] for row in rows(file, "Cartes")[1:]] == [6, 2, "=C3", "=SUM(C2:C4)"]
    assert [row[2] for row in rows(file, "Cartes", data_only=True)[1:]] == [6, 2, 2, None]
    page = openpyxl.load_workbook(file)["Cartes"]
    assert [cell.coordinate for row in page for cell in row if cell.fill.patternType] == ["C2"]


def test_a_formula_that_would_change_the_game_gives_way_and_is_told(tmp_path):
    cards = [*CARDS[:2], ["Flèche", "Attaque", 2, ("=double", 4)], CARDS[3]]
    file = xlsx(
        tmp_path,
        lambda book: book.define_name("double", "=Notes!$A$1"),
        Cartes=cards,
        Notes=[[("=Cartes!D2*2", 4)]],
    )
    (loss,) = save(file, RULES.changed({"cards.Coup d'épée.amount": 3}))
    assert 'sheet "Cartes", cell D3: the formula "=double"' in loss
    assert rows(file, "Notes") == [["=Cartes!D2*2"]]


def test_formulas_that_were_filled_down_outlive_the_first_of_them(tmp_path):
    cards = [
        CARDS[0],
        ["Coup d'épée", "Attaque", 3, ("=F2+2", 2)],
        ["Flèche", "Attaque", 2, ("=X", 4)],
        CARDS[3],
    ]
    file, part = xlsx(tmp_path, Cartes=cards), "xl/worksheets/sheet4.xml"
    rewrite(file, part, b"<f>F2", b'<f t="shared" ref="D2:D3" si="0">F2')
    rewrite(file, part, b"<f>X</f>", b'<f t="shared" si="0"/>')
    assert len(save(file, RULES.changed({"cards.Coup d'épée.amount": 3}))) == 1
    assert rows(file, "Cartes")[2][3] == "=F3+2"


def test_merged_cells_are_parted_and_what_is_missing_is_added(tmp_path):
    file = xlsx(tmp_path, lambda book: book.worksheets()[3].merge_range("B2:B3", "Attaque"))
    changes = {"cards.Coup d'épée.kind": "heal", "readings.overheal": 2, "game.rolls": 2}
    changes |= {"characters.Fée.defence.1.block": 1, "characters.Fée.power.heal": 0}
    changes |= {"characters.Fée.series.Brelan (3 pareils).mana": 1}
    assert save(file, RULES.changed(changes, add={"tokens.poison": {"max": 3}})) == []
    assert rows(file, "Personnages")[1] == [
        "Fée",
        "damage 4",
        "1 block 1, 2-5 nothing, 6 counter 2",
    ]
    assert rows(file, "Jeu")[-1] == ["Overheal", 2]


def test_a_row_that_moves_takes_its_other_columns(tmp_path):
    file = xlsx(tmp_path)
    save(file, having(RULES, "cards", "Coup d'épée", "Potion", "Écu", "Flèche", Potion=POTION))
    assert [row[4] for row in rows(file, "Cartes")[1:]] == ["a.png", None, "c.png", "b.png"]


def test_a_removed_row_takes_its_formulas_and_leaves_what_stands_beside_the_table(tmp_path):
    cards = [*CARDS[:2], ["Flèche", "Attaque", ("=1+1", 2), 4, "b.png", None, "garde"], CARDS[3]]
    assert (
        save(file := xlsx(tmp_path, Cartes=cards), having(RULES, "cards", "Coup d'épée", "Écu"))
        == []
    )
    assert rows(file, "Cartes")[2] == [*[None] * 6, "garde"]


def test_a_renamed_series_keeps_the_pattern_that_its_name_gave(tmp_path):
    rules = having(RULES, "series", "Trio", Trio="Brelan (3 pareils)")
    save(file := xlsx(tmp_path), rules, renamed={("series", "Brelan (3 pareils)"): "Trio"})
    assert rows(file, "Plateau")[1] == ["Trio", 3, "three of a kind"]


def test_an_ods_workbook_gets_a_copy_and_a_word_on_what_that_lacks(tmp_path):
    (loss,) = save(ods(tmp_path), RULES.changed({"cards.Flèche.amount": 5}))
    assert "not their formulas" in loss
    assert rows(tmp_path / "jeu.xlsx", "Cartes")[2] == ["Flèche", "Attaque", 2, 5, "b.png"]


def test_a_toml_file_keeps_its_comments_through_renaming_removing_and_reordering(tmp_path):
    (file := tmp_path / "rules.toml").write_bytes(DEFAULT_FILE.read_bytes())
    rules = having(
        Rules.default(), "characters", "healer", "La Brute", "mystic", **{"La Brute": "brute"}
    )
    rules = having(rules, "cards", "jab", "new", *list(rules.cards)[:1:-1], new=POTION)
    assert save(file, rules, renamed={("characters", "brute"): "La Brute"}) == []
    comments = [
        sorted(
            line[line.index("#") :] for line in each.read_text("utf-8").splitlines() if "#" in line
        )
        for each in (file, DEFAULT_FILE)
    ]
    assert comments[0] == comments[1]


def test_a_thing_between_braces_is_removed_too(tmp_path):
    file = with_cards(tmp_path, CSV)
    file.write_text("tokens = { poison = {}, ward = { max = 2 } }  # jetons\n" + TOML, "utf-8")
    assert save(file, having(Rules.from_file(file), "tokens", "ward")) == []


def test_own_series_that_have_no_place_are_refused(tmp_path):
    file = with_cards(tmp_path, CSV)
    (tmp_path / "p.csv").write_text(csv_text(CHARACTERS), "utf-8")
    file.write_text('characters = "p.csv"\n' + TOML.partition("[characters")[0], "utf-8")
    with pytest.raises(InputError, match="cannot have series of its own"):
        edited_files(file, RULES.changed({"characters.Fée.series.Brelan (3 pareils).mana": 1}))


@pytest.mark.parametrize("suffix", [".toml", ".xlsx"])
def test_a_file_can_be_edited_into_any_other_game(tmp_path, suffix):
    file, first = tmp_path / f"rules{suffix}", Rules.from_file(DESIGNER)
    file.write_bytes(workbook_of(first) if suffix == ".xlsx" else rules_text(first).encode())
    luck = random.Random(0)
    for _ in range(2):
        assert save(file, AbilityDesigner(luck).case().rules) == []
