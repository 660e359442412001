"""The output folder of a tuning, in which it replaces or removes only its own unedited files."""

import hashlib
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path

from ..._base.errors import InputError
from ..._base.files import is_spreadsheet, read_toml, write_atomically
from ..._base.messages import say
from ..._base.writing import write_all
from ..._game.rules import DEFAULT_FILE, Rules
from ..._game.saving.edited_files import EditedFile, edited_files, rules_text
from ..._game.workbooks.rules_file import RulesFile
from ..._play.folder import (
    TUNING_FOLDER,
    TUNING_REPORT,
    has_held_a_run,
    refuse_to_replace,
    writing_in,
)
from ..._play.tune_tables import MOST_PROPOSALS

RULES, CHANGES, REPORT = "rules.toml", "changes.csv", "report.html"
_WRITTEN = Path(TUNING_FOLDER, "written.sha256")


def numbered(name: str, proposal: int) -> str:
    """Proposals count from 1, and the first keeps the plain name."""
    return name if proposal == 1 else f"{Path(name).stem}_{proposal}{Path(name).suffix}"


def template_of(file: Path | None) -> str:
    """The text to edit, in standard TOML. A workbook has none, and nor have rules built in code."""
    text = read_toml(file)[1].text if file and not is_spreadsheet(file) else ""
    # The shipped file's first line points to a schema that the output folder lacks.
    return text.partition("\n")[2] if file == DEFAULT_FILE else text


class TuningFolder:
    def __init__(self, folder: Path, rules_file: Path | None, proposals: int) -> None:
        """It refuses at once if a file of the user's is in the way."""
        self._folder, self._rules_file, self._proposals = folder, rules_file, proposals
        self._template = template_of(rules_file)
        books = RulesFile.read(rules_file).books if rules_file else {}
        self._sources = [*books, *filter(None, [rules_file])]
        self._copies: dict[Path, str] = {}
        """What the copy of each of the designer's spreadsheets is called."""
        for book in books:
            name = EditedFile(book, b"").name
            while name.casefold() in map(str.casefold, [CHANGES, *self._copies.values()]):
                name = f"tuned_{name}"
            self._copies[book] = name
        self._refuse_to_replace()

    def files_of(self, proposal: int, rules: Rules, changes: bytes) -> dict[str, bytes]:
        files = {RULES: rules_text(rules, self._template).encode(), CHANGES: changes}
        if self._rules_file and self._copies:
            try:
                edited = edited_files(self._rules_file, rules, mark=True)
            except InputError as error:  # The search is not lost for that: rules.toml has it all.
                warnings.warn(str(error), stacklevel=2)
            else:
                contents = {
                    book: book.read_bytes()
                    for book in self._copies
                    if book.suffix.lower() != ".ods"
                }
                contents |= {each.source: each.content for each in edited}
                files |= {name: contents[at] for at, name in self._copies.items() if at in contents}
        return {numbered(name, proposal): content for name, content in files.items()}

    def write(self, files: Mapping[str, bytes]) -> None:
        with writing_in(self._folder):
            self._refuse_to_replace()  # Again, since a search leaves time to edit.
            digests = sorted({*self._digests(), *map(_digest, files.values())})
            write_atomically(self._folder / _WRITTEN, b"\n".join(digests))
            write_all((self._folder / name, data) for name, data in files.items())
            # The further proposals of an earlier tuning would pass for those of this one.
            for name in self._names(MOST_PROPOSALS):
                if name not in files and self._is_ours(name) and not self._is_a_source(name):
                    (self._folder / name).unlink()

    def _refuse_to_replace(self) -> None:
        folder, names = self._folder, list(self._names(self._proposals))
        for name in filter(self._is_a_source, names):
            raise InputError(
                say(
                    "{file} holds the rules that tune starts from, and its result would replace "
                    "them. Choose another output folder.",
                    file=folder / name,
                )
            )
        names += [TUNING_REPORT, *([] if has_held_a_run(folder) else [REPORT])]
        refuse_to_replace(folder, "tune", names, lambda path: self._is_ours(path.name))

    def _names(self, proposals: int) -> Iterable[str]:
        names = RULES, CHANGES, *self._copies.values()
        return (numbered(name, at + 1) for at in range(proposals) for name in names)

    def _is_a_source(self, name: str) -> bool:
        output = self._folder / name
        return output.exists() and any(at.exists() and output.samefile(at) for at in self._sources)

    def _is_ours(self, name: str) -> bool:
        path = self._folder / name
        return path.is_file() and _digest(path.read_bytes()) in self._digests()

    def _digests(self) -> list[bytes]:
        record = self._folder / _WRITTEN
        return record.read_bytes().split() if record.is_file() else []


def _digest(data: bytes) -> bytes:
    return hashlib.sha256(data).hexdigest().encode()
