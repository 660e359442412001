"""A workbook that the lab writes holds exactly the rules that it was given."""

import random
import tomllib
from gettext import NullTranslations

import openpyxl
import pytest

from choc_sim import Rules
from choc_sim._base.messages import speaking
from choc_sim._game.saving.edited_files import is_same_game, rules_text
from choc_sim._game.workbooks import terms
from choc_sim._game.workbooks.layouts import LAYOUTS, SHEETS
from choc_sim._game.workbooks.writing import workbook_of
from tests.game.workbooks.books import DESIGNER, RULES
from tests.referee.generating import AbilityDesigner, Designer

COLUMNS = [column for layout in LAYOUTS.values() for column in layout.columns]
TERMS = [SHEETS, *(each for each in vars(terms).values() if isinstance(each, terms.Terms))]


@pytest.fixture
def saved(tmp_path):
    def saved(rules):
        (tmp_path / "rules.xlsx").write_bytes(workbook_of(rules))
        assert is_same_game(Rules.from_file(tmp_path / "rules.xlsx"), rules)
        return openpyxl.load_workbook(tmp_path / "rules.xlsx")

    return saved


@pytest.mark.parametrize("seed", range(6))
def test_generated_rules_come_back_from_either_format(saved, seed):
    rules = (AbilityDesigner if seed % 4 else Designer)(random.Random(seed)).case().rules
    saved(rules)
    assert is_same_game(Rules(**tomllib.loads(rules_text(rules))), rules)


def test_texts_that_look_like_something_else_stay_as_they_are(saved):
    names = ["=1+1", "007", "-", "Total", "Nom", "l\u2019épée", '"Boum"', '"a  b"', "https://a.b"]
    card = {"kind": "heal", "amount": 2, "count": 1, "does": "gain 2 life", "approximate": "none"}
    faces = [
        {"does": "block 1"},
        {"block": 1, "does": "block 2"},
        {"does": " deal 1\n"},
        {},
        {},
        {},
    ]
    add = {f"cards.{name}": card for name in names}
    add["characters.Total"] = {"power": {"does": "steal 1 mana"}, "defence": faces}
    book = saved(RULES.changed({"name": ""}, add=add))
    assert {cell.data_type for cell in book["Cards"]["A"]} == {"s"}


def test_each_column_has_help_and_each_choice_a_list(saved):
    book = saved(Rules.default())
    for page in book.worksheets[1:]:
        assert all(cell.value.endswith(".") for cell in page[1])
    lists = [each.formula1 for page in book for each in page.data_validations.dataValidation]
    assert all(any(word in each for each in lists) for word in ("shield", "full house", "yes,no"))


class French(NullTranslations):
    def gettext(self, message):
        known = [
            *(each.term for each in COLUMNS),
            *(term for each in TERMS for term in each.terms.values()),
        ]
        return next((term.spellings[1] for term in known if term.label == message), message)


class Unknown(NullTranslations):
    def gettext(self, message):
        return f"x{message}"


@pytest.mark.parametrize(
    ("catalogue", "sheet", "kind"), [(French, "Cartes", "attaque"), (Unknown, "Cards", "attack")]
)
def test_a_workbook_is_in_the_readers_language_if_that_can_be_read(saved, catalogue, sheet, kind):
    with speaking(catalogue()):
        assert saved(Rules.from_file(DESIGNER))[sheet]["B3"].value == kind


def test_no_spelling_stands_for_two_things():
    for layout in LAYOUTS.values():
        for column in layout.columns:
            assert {layout.vocabulary.exactly(each) for each in column.term.spellings} == {column}
    for words in TERMS:
        for key, term in words.terms.items():
            assert {words.exactly(each) for each in term.spellings} == {key}
