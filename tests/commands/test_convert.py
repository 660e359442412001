import pytest
from typer.testing import CliRunner

from choc_sim import InputError, Rules
from choc_sim._commands.cli import app
from choc_sim._commands.convert import convert
from choc_sim._game.saving.edited_files import is_same_game
from tests.game.workbooks.books import DESIGNER, RULES, ods, xlsx


def test_there_and_back_is_the_same_game(tmp_path):
    assert "comments" in next(convert(DESIGNER, tmp_path / "new" / "a.xlsx"))
    list(convert(tmp_path / "new" / "a.xlsx", tmp_path / "b.toml"))
    assert is_same_game(Rules.from_file(tmp_path / "b.toml"), Rules.from_file(DESIGNER))


def test_what_is_not_carried_over_is_told(tmp_path):
    assert '"Illustration" is passed over' in next(convert(ods(tmp_path), tmp_path / "a.xlsx"))
    assert Rules.from_file(tmp_path / "a.xlsx") == RULES


def test_a_file_is_replaced_only_when_asked_and_never_by_its_own_conversion(tmp_path):
    book = xlsx(tmp_path)
    content = book.read_bytes()
    for source, force, refusal in [(DESIGNER, False, "--force"), (book, True, "another name")]:
        with pytest.raises(InputError, match=refusal):
            list(convert(source, book, force=force))
    assert book.read_bytes() == content
    list(convert(DESIGNER, book, force=True))
    assert Rules.from_file(book) == Rules.from_file(DESIGNER)


@pytest.mark.parametrize(
    ("text", "target", "refusal"),
    [
        ("", "a.ods", "must end in"),
        ("[[tournament]]", "a.xlsx", "experiment"),
        ("[game]", "a.xlsx", "missing"),
    ],
)
def test_a_refusal_writes_nothing(tmp_path, text, target, refusal):
    (tmp_path / "in.toml").write_text(text)
    with pytest.raises(InputError, match=refusal):
        list(convert(tmp_path / "in.toml", tmp_path / target))
    assert not (tmp_path / target).exists()


def test_the_command_replaces_a_file_only_with_its_flag(tmp_path):
    command = ["convert", str(ods(tmp_path)), str(tmp_path / "a.toml")]
    runs = [CliRunner().invoke(app, command + flags) for flags in ([], [], ["--force"])]
    assert [run.exit_code for run in runs] == [0, 2, 0]
