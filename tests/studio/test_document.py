"""The open file: undo, saving, changes made elsewhere, and edits that outlive the studio."""

import re
import shutil
import zipfile
from pathlib import Path

import openpyxl
import pytest

from choc_sim import InputError, Rules
from choc_sim._game.workbooks.writing import workbook_of
from choc_sim._studio.editing import document as documents
from choc_sim._studio.editing.document import UNDO_STEPS, Document, LossError
from tests.studio.drafts import MARSH, SMALL, edited, with_value

CARDS = "Name;Kind;Copies;Amount;Artist\njab;attack;6;2;Ana\nshield;shield;3;;Bo\n"
IMPS_PAIR = "characters", "imp", "series", "pair"


@pytest.fixture
def file(tmp_path):
    return Path(shutil.copy(SMALL, tmp_path / "game.toml"))


def opened(path):
    return Document(path, path.parent / "drafts")


def change(document, *key_and_value, continues=False):
    document.change_to(with_value(document.draft, *key_and_value), continues=continues)
    document.keep()


def rewrite(file, old, new):
    file.write_text(file.read_text().replace(old, new))


def with_cards_apart(file):
    file.write_text('cards = "cards.csv"\n' + file.read_text().partition("[cards]")[0])
    (cards := file.with_name("cards.csv")).write_text(CARDS)
    return cards


def test_undo_takes_back_one_stay_in_a_field(file):
    document = opened(file)
    change(document, "game", "rolls", 3)
    change(document, "game", "start_life", 2)
    change(document, "game", "start_life", 25, continues=True)
    document.undo()
    assert (document.draft.rules.game.start_life, document.draft.rules.game.rolls) == (14, 3)
    document.undo()
    assert (document.is_edited, document.can_undo) == (False, False)
    document.redo()
    document.redo()
    assert (document.draft.rules.game.start_life, document.can_redo) == (25, False)


def test_the_history_is_bounded(file):
    document = opened(file)
    for life in range(UNDO_STEPS + 10):
        document.change_to(with_value(document.draft, "game", "start_life", 100 + life))
    while document.can_undo:
        document.undo()
    assert document.draft.rules.game.start_life == 109


def test_saving_changes_only_what_was_edited(file):
    file.chmod(0o640)
    document, before = opened(file), file.read_text()
    change(document, "characters", "ogre", "power", "damage", 6)
    document.change_to(edited(document.draft, "rename", "characters", "ogre", name="troll"))
    document.save()
    assert file.read_text() == before.replace("damage = 5", "damage = 6").replace("ogre", "troll")
    assert (document.is_edited, document.look_at_the_file()) == (False, False)
    assert (file.stat().st_mode & 0o777, list(file.parent.glob("drafts/*"))) == (0o640, [])
    document.undo()
    document.undo()
    document.save()
    assert file.read_text() == before


@pytest.mark.parametrize("suffix", [".toml", ".xlsx"])
@pytest.mark.parametrize("table", ["characters", "cards", "series", "tokens"])
def test_a_new_order_is_an_edit_like_any_other(tmp_path, table, suffix):
    rules, file = Rules.from_file(MARSH), tmp_path / f"game{suffix}"
    file.write_bytes(MARSH.read_bytes() if suffix == ".toml" else workbook_of(rules))
    document, (first, second, third, *others) = opened(file), getattr(rules, table)
    _, to = document.draft.place_of((table, third))
    document.change_to(edited(document.draft, "move", table, first, to=to))
    assert (document.is_edited, document.can_undo) == (True, True)
    document.save()
    assert list(getattr(Rules.from_file(file), table)) == [second, third, first, *others]
    if suffix == ".toml":
        assert sorted(file.read_text().splitlines()) == sorted(MARSH.read_text().splitlines())


def test_a_new_order_is_kept_on_top_of_a_change_made_elsewhere(file):
    document = opened(file)
    _, to = document.draft.place_of(("cards", "jab"))
    document.change_to(edited(document.draft, "move", "cards", "clover", to=to))
    rewrite(file, "count = 6", "count = 16")
    document.look_at_the_file()
    document.take_the_file(with_edits=True)
    counts = [(name, card.count) for name, card in document.draft.rules.cards.items()]
    assert counts == [("clover", 3), ("jab", 16), ("shield", 3)]


def test_a_csv_table_keeps_its_other_columns(file):
    cards = with_cards_apart(file)
    document = opened(file)
    change(document, "cards", "jab", "amount", 3)
    document.save()
    assert cards.read_text() == CARDS.replace(";2;", ";3;")
    rewrite(cards, ";6;", ";16;")
    assert document.look_at_the_file()
    assert document.elsewhere.rules.cards["jab"].count == 16


def test_if_one_file_cannot_be_written_none_is_changed(file, monkeypatch):
    cards = with_cards_apart(file)
    document, before, write = opened(file), file.read_text(), documents.write_atomically

    def all_but_the_cards(path, content):
        if path.suffix == ".csv":
            raise PermissionError
        write(path, content)

    change(document, "cards", "jab", "amount", 3)
    change(document, "game", "rolls", 3)
    monkeypatch.setattr(documents, "write_atomically", all_but_the_cards)
    with pytest.raises(PermissionError):
        document.save()
    document.look_at_the_file()
    assert (file.read_text(), cards.read_text()) == (before, CARDS)
    assert (document.is_edited, document.elsewhere) == (True, None)


def test_where_something_would_be_lost_a_copy_is_offered(tmp_path):
    (file := tmp_path / "game.xlsx").write_bytes(workbook_of(Rules.from_file(SMALL)))
    book = openpyxl.load_workbook(file)
    [life] = (cell for sheet in book for row in sheet for cell in row if cell.value == 14)
    life.value = "=7*2"
    book.save(file)
    _store_the_formulas_value(file)
    document, before = opened(file), file.read_bytes()
    change(document, "game", "start_life", 15)
    with pytest.raises(LossError, match=r"7\*2"):
        document.save()
    document.save_a_copy()
    assert (file.read_bytes(), document.path.name, document.is_edited) == (
        before,
        "game-2.xlsx",
        False,
    )
    assert Rules.from_file(document.path).game.start_life == 15


def _store_the_formulas_value(file):
    with zipfile.ZipFile(file) as book:
        parts = {name: book.read(name) for name in book.namelist()}
    with zipfile.ZipFile(file, "w") as book:
        for name, part in parts.items():
            book.writestr(name, re.sub(rb"</f><v ?(/>|></v>)", b"</f><v>14</v>", part))


def test_the_shipped_game_is_saved_under_a_free_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("rules.toml").write_text("mine")
    document = Document(None, tmp_path)
    change(document, "game", "rolls", 4)
    document.save()
    assert Path("rules.toml").read_text() == "mine"
    assert Rules.from_file("rules-2.toml") == Rules.default().changed({"game.rolls": 4})
    assert Path("rules-2.toml").read_text().startswith("# The rules of CHOC")


def test_rules_with_mistakes_are_not_saved(file):
    document = opened(file)
    change(document, "game", "rolls", 0)
    with pytest.raises(InputError, match="have mistakes"):
        document.save()
    assert file.read_text() == SMALL.read_text()


@pytest.mark.parametrize(("with_edits", "rolls"), [(True, 3), (False, 2)])
def test_a_change_made_elsewhere_must_be_answered(file, with_edits, rolls):
    document = opened(file)
    change(document, "game", "rolls", 3)
    rewrite(file, "mana_pool = 10", "mana_pool = 9")
    with pytest.raises(InputError, match="changed elsewhere"):
        document.save()
    document.take_the_file(with_edits=with_edits)
    document.save()
    game = Rules.from_file(file).game
    assert (game.rolls, game.mana_pool) == (rolls, 9)


def test_a_new_comment_needs_no_answer_and_is_kept(file):
    document = opened(file)
    change(document, "game", "rolls", 3)
    rewrite(file, "[series]", "# A new thought.\n[series]")
    document.save()
    assert "# A new thought." in file.read_text()


def test_a_file_that_is_broken_elsewhere_is_left_alone(file):
    document = opened(file)
    change(document, "game", "rolls", 3)
    file.write_text("[game")
    with pytest.raises(LossError):
        document.save()
    assert isinstance(document.elsewhere, InputError)
    document.save_a_copy()
    assert (file.read_text(), Rules.from_file(document.path).game.rolls) == ("[game", 3)


def test_unsaved_edits_outlive_the_studio_mistakes_included(file):
    first = opened(file)
    change(first, "cards", "jab", "does", "gain 2 lief")
    second = opened(file)
    assert (second.draft, second.elsewhere) == (first.draft, None)
    rewrite(file, "mana_pool = 10", "mana_pool = 9")
    third = opened(file)
    assert (third.draft, third.elsewhere.rules.game.mana_pool) == (first.draft, 9)


@pytest.mark.parametrize("content", ["", "[]", '{"saved": {}, "draft": 3}'])
def test_a_damaged_draft_is_passed_over(file, content):
    change(opened(file), "game", "rolls", 3)
    [kept] = file.parent.glob("drafts/*")
    kept.write_text(content)
    assert not opened(file).is_edited


@pytest.mark.parametrize(
    ("sound", "faulty", "key", "mended"),
    [
        ("rolls = 2", "rolls = 0", ("game", "rolls"), 2),
        ("damage = 5", 'damage = "five"', ("characters", "ogre", "power", "damage"), 5),
        ("counter = 1", "counter = 1.5", ("characters", "ogre", "defence", 5, "counter"), 1),
        ("damage = 3, mana", "damage = -3, mana", (*IMPS_PAIR, "damage"), 3),
        ('kind = "attack"', 'kind = "atack"', ("cards", "jab", "kind"), "attack"),
        ("heal = 2 }", "heal = 2, hael = 1 }", ("characters", "nun", "power", "hael"), None),
        ("count = 6 }", 'count = 6, does = "gain 2 lief" }', ("cards", "jab", "does"), None),
        ('name = "Small"\n', 'name = "Small"\nauthor = ["Ana"]\n', ("author",), None),
    ],
)
def test_a_mistake_in_the_file_is_mended_at_its_field(file, sound, faulty, key, mended):
    rewrite(file, sound, faulty)
    document = opened(file)
    assert [mistake.key for mistake in document.draft.mistakes] == [key]
    assert (document.is_edited, document.look_at_the_file()) == (False, False)
    change(document, *key, mended)
    document = opened(file)
    assert (document.is_edited, document.elsewhere) == (True, None)
    document.save()
    assert (file.read_text(), document.is_edited) == (SMALL.read_text(), False)


@pytest.mark.parametrize(
    ("sound", "faulty"),
    [
        ("[game]", "[game"),
        ("[game]", "[gaem]"),
        ("rolls = 2", "rolls = 2027-01-01"),
        ("rolls = 2", "rolls = nan"),
        ("rolls = 2", "rolls = 2\nRolls = 3"),
        ("power = { damage = 4 }", "power = 4"),
        ("{}, { mana = 1 }", "{ mana = 1 }"),
        ("defence = [{}, {}, {}, {}, { mana", "defense = [{}, {}, {}, {}, { mana"),
        ("amount = 2, ", ""),
        ("[characters.imp]", '[characters.imp]\nname = "Imp"'),
        ('name = "Small"', 'name = 3\ntokens = "missing.csv"'),
    ],
)
def test_a_mistake_that_no_field_could_mend_is_told_with_its_line(file, sound, faulty):
    rewrite(file, sound, faulty)
    with pytest.raises(InputError, match=r"line \d"):
        opened(file)
