"""A rules file that is open: its draft, undo and redo, saving, and changes made elsewhere."""

import hashlib
import json
import os
from collections import deque
from collections.abc import Iterable, Sequence
from contextlib import ExitStack, suppress
from itertools import chain, count
from pathlib import Path

from ..._base.errors import InputError
from ..._base.files import existing, is_spreadsheet, write_atomically
from ..._base.messages import say
from ..._base.mistakes import MistakesError
from ..._base.names import printable
from ..._game.rules import DEFAULT_FILE, Rules
from ..._game.saving.as_written import ShapeError, as_written
from ..._game.saving.edited_files import EditedFile, edited_files, rules_text
from ..._game.workbooks.entries import folded
from ..._game.workbooks.rules_file import RulesFile
from .draft import Draft, Keys

UNDO_STEPS = 200
_NEW_FILE = "rules.toml"


class LossError(InputError):
    """The file cannot take the draft and keep all that it has. A copy can be saved instead."""


class Document:
    """Unsaved edits are kept in the folder `drafts`, from which the next start takes them."""

    def __init__(self, path: Path | None, drafts: Path) -> None:
        self.path = path and existing(path.expanduser())
        """None for the shipped game, until it is saved."""
        self.elsewhere: Draft | InputError | None = None
        """What the file has become behind the studio's back, until the designer has answered."""
        self._drafts, self._sources = drafts, [self.path] if self.path else []
        self._undone: list[Draft] = []
        self._earlier: deque[Draft] = deque(maxlen=UNDO_STEPS)
        self.saved = self.draft = Draft.of(found := self._read())
        self._stamp = self._stamp_now()
        self._recover(found)

    @property
    def is_edited(self) -> bool:
        return not self.draft.is_alike(self.saved)

    @property
    def can_undo(self) -> bool:
        return bool(self._earlier)

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    @property
    def stem(self) -> Path:
        """The file without its suffix, after which the studio's own outputs are named."""
        return (self.path or Path(_NEW_FILE)).with_suffix("")

    def change_to(self, draft: Draft, *, continues: bool = False) -> None:
        if draft != self.draft:
            if self._undone or not (continues and self._earlier):
                self._earlier.append(self.draft)
            self.draft, self._undone = draft, []

    def undo(self) -> None:
        if self._earlier:
            self._undone.append(self.draft)
            self.draft = self._earlier.pop()

    def redo(self) -> None:
        if self._undone:
            self._earlier.append(self.draft)
            self.draft = self._undone.pop()

    def keep(self) -> None:
        """Put unsaved edits where the next start finds them."""
        if self.is_edited:
            content = json.dumps({"saved": self.saved.keys, "draft": self.draft.keys})
            write_atomically(self._kept, content.encode())
        else:
            self._kept.unlink(missing_ok=True)

    def look_at_the_file(self) -> bool:
        """Returns whether it was touched. A change that leaves the rules alike needs no answer."""
        if (stamp := self._stamp_now()) == self._stamp:
            return False
        self._stamp = stamp
        try:
            self._notice(self._read())
        except InputError as error:
            self.elsewhere = error
        return True

    def take_the_file(self, *, with_edits: bool) -> None:
        """The answer to a change made elsewhere. Undo brings the draft back."""
        if isinstance(theirs := self.elsewhere, Draft):
            self.change_to(theirs.changed_as(self.saved, self.draft) if with_edits else theirs)
            self.saved, self.elsewhere = theirs, None

    def save(self) -> None:
        if self.path is None:
            self.save_a_copy()
            return
        self.look_at_the_file()
        if isinstance(self.elsewhere, Draft):
            raise InputError(say("The file was changed elsewhere. First choose what to keep."))
        rules = self.sound_rules()
        try:
            files = edited_files(self.path, rules, renamed=self.draft.renamed_since(self.saved))
        except InputError as error:
            raise LossError(str(error)) from None
        if losses := [*chain(*(file.losses for file in files)), *_locked(files)]:
            raise LossError("\n".join(losses))
        _replace_all(files)
        self._saved_to(self.path)

    def save_a_copy(self) -> None:
        """Under a name that is free, beside the file. The studio then goes on with the copy."""
        suffix, content = self._copy(self.sound_rules())
        numbered = (f"{self.stem}-{number}{suffix}" for number in count(2))
        names = chain([f"{self.stem}{suffix}"], numbered)
        path = next(Path(name) for name in names if not os.path.lexists(name))
        write_atomically(path, content)
        self._saved_to(path)

    def sound_rules(self) -> Rules:
        if self.draft.rules is None:
            raise InputError(say("The rules have mistakes. Correct them first."))
        return self.draft.rules

    def _copy(self, rules: Rules) -> tuple[str, bytes]:
        """A workbook stays one if it can. Anything else becomes a single TOML file."""
        path, template = self.path or DEFAULT_FILE, ""
        with suppress(InputError):
            if not is_spreadsheet(path):
                template = RulesFile.read(path).source.text
            elif files := edited_files(path, rules, renamed=self.draft.renamed_since(self.saved)):
                return Path(files[0].name).suffix, files[0].content
        # The shipped file starts by naming a schema that a copy would not find.
        text = rules_text(rules, template if self.path else template.partition("\n")[2])
        return ".toml", text.encode()

    def _saved_to(self, path: Path) -> None:
        self._kept.unlink(missing_ok=True)
        self.path, self.saved, self.elsewhere = path, self.draft, None
        self._stamp = self._stamp_now()
        self._notice(self._read())

    def _read(self) -> Rules | Keys:
        """A file with mistakes opens if they can all be mended on the page."""
        if self.path is None:
            return Rules.default()
        file = RulesFile.read(self.path)
        self._sources = [self.path, *file.books]
        try:
            return file.checked(Rules)
        except InputError:
            with suppress(ShapeError):
                if _shows_every_mistake(keys := as_written(file, with_defaults=False), file):
                    return keys
            raise

    def _notice(self, rules: Rules | Keys) -> None:
        found = Draft.of(rules, like=self.saved)
        self.elsewhere = None if found.is_alike(self.saved) else found

    def _stamp_now(self) -> list[tuple[int, int] | None]:
        return list(map(_stamp_of, self._sources))

    @property
    def _kept(self) -> Path:
        place = os.fsencode(self.path.resolve()) if self.path else b""
        return self._drafts / f"draft-{hashlib.sha256(place).hexdigest()[:24]}.json"

    def _recover(self, found: Rules | Keys) -> None:
        """A kept draft that is damaged is passed over."""
        with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
            kept = json.loads(self._kept.read_bytes())
            saved, draft = Draft(kept["saved"]), Draft(kept["draft"])
            if not draft.is_alike(saved):
                self.saved, self.draft = saved, draft
                self._earlier.append(saved)
                self._notice(found)


def _shows_every_mistake(keys: Keys, file: RulesFile) -> bool:
    """A draft forgives some, such as a card without its amount, and must not do so in silence."""
    shown = {folded(mistake.key) for mistake in Draft.of(keys).mistakes}
    try:
        Rules(**file.keys)
    except MistakesError as error:
        return {folded(mistake.key) for mistake in error.mistakes} <= shown
    return False


def _stamp_of(path: Path) -> tuple[int, int] | None:
    with suppress(OSError):
        status = path.stat()
        return status.st_mtime_ns, status.st_size
    return None


def _locked(files: Iterable[EditedFile]) -> list[str]:
    return [
        say("{file} is read-only.", file=printable(file.source.name))
        for file in files
        if not os.access(file.source, os.W_OK)
    ]


def _replace_all(files: Sequence[EditedFile]) -> None:
    """If one cannot be written, the others are put back as they were."""
    with ExitStack() as undoing:
        for file in files:
            old = file.source.read_bytes()
            _replace(file.source, file.content)
            undoing.callback(_replace, file.source, old)
        undoing.pop_all()


def _replace(path: Path, content: bytes) -> None:
    mode = path.stat().st_mode
    write_atomically(path, content)
    path.chmod(mode)
