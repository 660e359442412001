"""One studio: a document, its figures, a table to play at, and the long jobs.

The server holds all the state, and every tab shows the same. A page sends requests (`routes.py`),
and reads their effects off the bulletin. Games are played in other processes (`worker.py`).
"""

import asyncio
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from .._base.errors import InputError
from .._base.messages import say
from .._base.mistakes import Key
from .._game.rules import Rules
from .._play.workers import every_core
from . import errands
from .bulletin import Bulletin
from .editing.document import Document
from .editing.draft import Draft
from .editing.outline import outline_of
from .measuring.gauge import Gauge, Measurer, Question
from .playing.table import Table

_MOST_LEARNERS = 6
_SECONDS_BETWEEN_LOOKS = 1.0


class Settings(NamedTuple):
    players: int = 2
    bot: Measurer = "expert"


class Studio:
    """`jobs` is how many cores it may keep busy; by default, all."""

    def __init__(self, document: Document, jobs: int | None) -> None:
        self.document, self._jobs = document, jobs
        self.bulletin = Bulletin()
        self.table = Table(self.bulletin)
        self.balancing = errands.Errand("balancing", self.bulletin)
        self.reporting = errands.Errand("reporting", self.bulletin)
        self.report_folder: Path | None = None
        self._gauge = Gauge(self.bulletin, jobs or min(every_core(), _MOST_LEARNERS))
        self._settings = Settings()
        self._on_screen: tuple[str, str | None] = "", None
        self._proposals: list[Draft] = []
        """The draft that was balanced, and then each proposal for it."""
        self._reported: Draft | None = None
        self._watching: asyncio.Task[None] | None = None

    @property
    def playtest_log(self) -> Path:
        return Path(f"{self.document.stem}-games.csv")

    @property
    def origin(self) -> Rules:
        """The saved rules, to which changes are compared; or the draft's, if those had mistakes."""
        return self.document.saved.rules or self.document.sound_rules()

    def open(self) -> None:
        self._show()
        self._watching = asyncio.create_task(self._watch_the_file())

    async def close(self) -> None:
        if self._watching:
            self._watching.cancel()
        self.bulletin.close()
        await asyncio.gather(
            self._gauge.close(),
            self.table.close(),
            self.balancing.cancel(),
            self.reporting.cancel(),
        )

    def change(self, action: Callable[[Document], object]) -> None:
        """Do something to the document, and show what follows from it."""
        try:
            action(self.document)
        finally:
            self._show()
        self.document.keep()

    def measure(self, settings: Settings) -> None:
        self._settings = settings
        self._show()

    def look_at(self, table: str, id: str | None) -> None:
        """The numbers of this table, or of this thing in it, are the ones to price."""
        self._on_screen = table, id
        self._ask()

    def balance(
        self, bot: Measurer, ranges: Mapping[str, tuple[int, int]], goals: Mapping[str, float]
    ) -> None:
        rules, start = self.document.sound_rules(), self.document.draft

        def shown(result: tuple[list[str], list[errands.Proposal]]) -> dict[str, Any]:
            findings, proposals = result
            self._proposals = [start, *(Draft.of(each.rules, like=start) for each in proposals)]
            self._show()
            return {"findings": findings, "proposals": [each.shown for each in proposals]}

        task = rules, self._settings.players, bot, ranges, goals, self._jobs
        self.balancing.start(errands.balance, *task, shown=shown)

    def apply(self, number: int) -> None:
        """One proposal, counted from 0, in place of any other. Edits made since are kept."""
        if not 0 <= number < len(self._proposals) - 1:
            raise InputError(say("There is no such proposal."))
        draft = self.document.draft
        for other in self._proposals:
            draft = draft.changed_as(other, self._proposals[number + 1])
        self.change(lambda document: document.change_to(draft))

    def report(self) -> None:
        """One that is of these very rules is not written again."""
        rules = self.document.sound_rules()
        folder = Path("results", f"{self.document.stem.name}-studio").absolute()
        is_there = self.reporting.is_done and (folder / "report.html").is_file()
        if not is_there or self._outdated()["reporting"]:
            self.reporting.start(errands.report, rules, folder, self._jobs)
            self.report_folder, self._reported = folder, self.document.draft
            self._show()

    def _show(self) -> None:
        self._ask()
        self.bulletin.post("outdated", self._outdated())
        self.bulletin.post("settings", self._settings._asdict())
        self.bulletin.post("document", outline_of(self.document, self._settings.players))

    def _outdated(self) -> dict[str, bool]:
        is_alike = self.document.draft.is_alike
        return {
            "balancing": not any(map(is_alike, self._proposals)),
            "reporting": not (self._reported and is_alike(self._reported)),
        }

    def _ask(self) -> None:
        draft, saved = self.document.draft, self.document.saved
        renamed = draft.renamed_since(saved) if saved.rules else {}
        rules = draft.rules
        question = Question(rules, self.origin, renamed, *self._settings) if rules else None
        self._gauge.ask(question, self._subject(), draft.place_of)

    def _subject(self) -> Key:
        table, id = self._on_screen
        with suppress(KeyError):
            return (table, self.document.draft.keys[table][id]["name"]) if id else (table,)
        return ()

    async def _watch_the_file(self) -> None:
        while True:
            await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
            if self.document.look_at_the_file():
                self._show()
