"""The `convert` command: the same rules in a file of another format."""

from collections.abc import Iterator
from pathlib import Path

from .._base.errors import InputError
from .._base.files import existing, is_spreadsheet, read_toml, write_atomically
from .._base.messages import say
from .._base.names import printable, spelling
from .._base.toml_lexer import lexemes
from .._game.rules import Rules
from .._game.saving.edited_files import is_same_game, rules_text
from .._game.workbooks.rules_file import RulesFile
from .._game.workbooks.writing import workbook_of


def convert(source: Path, target: Path, *, force: bool = False) -> Iterator[str]:
    """The lines to print. The new file is read back before it is written."""
    name, suffix = printable(str(target)), target.suffix.lower()
    if suffix not in (".toml", ".xlsx"):
        raise InputError(
            say("{file} cannot be written: its name must end in .toml or .xlsx.", file=name)
        )
    if not is_spreadsheet(source) and spelling("tournament", read_toml(source)[0]):
        raise InputError(
            say(
                "{file} is an experiment. Only a rules file can be converted.",
                file=printable(str(source)),
            )
        )
    file = RulesFile.read(source)
    rules = file.checked(Rules)
    _refuse_to_replace(target, [existing(source), *file.books], force)
    content = workbook_of(rules) if suffix == ".xlsx" else rules_text(rules).encode()
    written = RulesFile.read(target, {existing(target).resolve(): content})
    if not is_same_game(written.checked(Rules), rules):
        raise InputError(
            say("{file} would not hold exactly the same game, so it was not written.", file=name)
        )
    write_atomically(target, content)
    yield from file.notes()
    if any(word.kind == "comment" for word in lexemes(file.source.text)):
        yield say("The comments of {file} are not carried over.", file=printable(str(source)))
    yield say("wrote {file}", file=name)


def _refuse_to_replace(target: Path, sources: list[Path], force: bool) -> None:
    name = printable(str(target))
    if target.is_dir():
        raise InputError(say("{file} is a folder. Name a file in it.", file=name))
    if target.exists() and any(map(target.samefile, sources)):
        raise InputError(
            say("{file} is read to make the new file. Choose another name.", file=name)
        )
    if target.exists() and not force:
        raise InputError(
            say(
                "{file} exists already. Choose another name, or add --force to replace it.",
                file=name,
            )
        )
