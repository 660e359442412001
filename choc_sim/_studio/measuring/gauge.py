"""Keeps the figures up with the draft.

A measurement first shows provisional figures: greedy's, or those of the expert of earlier rules.
Only then does the expert relearn, which would otherwise take the cores from them. Next come the
final figures, and last the prices of the numbers that are on the screen. A new question cancels it
wherever it is.
"""

import asyncio
from collections.abc import Callable, Coroutine, Sequence
from contextlib import suppress
from typing import Any, Literal, NamedTuple, TypeVar

from ..._base.errors import InputError
from ..._base.mistakes import Key
from ..._game.rules import Rules
from ..._game.saving.renaming import Renamed
from ..._play.packing import PackedTally
from ..._play.plan import Probe
from ..._play.probes import price_probes
from ..._play.questions import Price
from ..bulletin import Bulletin
from ..worker import reason_of
from .crew import Crew
from .figures import figures_of, gains_of
from .league import LOOKS, League, Shelf
from .stand_in import can_stand_in, stand_in

Measurer = Literal["expert", "greedy"]
Result = TypeVar("Result")

PRECISION = 0.005
_LOOK_FOR_PRICES = 1
# A worker plays about so many with the stand-in in half a second.
_QUICK_LINEUPS = 16


class Question(NamedTuple):
    rules: Rules
    saved: Rules
    renamed: Renamed
    players: int
    bot: Measurer

    def is_like(self, other: "Question") -> bool:
        """Whether the two have the same figures."""
        pairs = (self.rules, other.rules), (self.saved, other.saved)
        return self[2:] == other[2:] and all(a.fingerprint == b.fingerprint for a, b in pairs)


class Gauge:
    """It posts the parts "figures", "prices" and "progress".

    Figures of older rules stay up, and progress says that they are stale. Prices are taken down.
    """

    def __init__(self, bulletin: Bulletin, learners: int) -> None:
        self._bulletin, self._shelf = bulletin, Shelf()
        self._crew = Crew(learners, self._shelf)
        self._question: Question | None = None
        self._subject: Key = ()
        self._measuring: asyncio.Task[League] | None = None
        self._pricing: asyncio.Task[None] | None = None
        self._known: dict[int, League] = {}
        """By the number of players: the last rules that the expert learnt."""
        self._shown = 0
        """The look that the current figures have reached."""

    def ask(self, question: Question | None, subject: Key, place_of: Callable[[Key], Key]) -> None:
        """None while the rules have mistakes. It prices the numbers that lie in `subject`."""
        is_new = not (question and self._question and question.is_like(self._question))
        if is_new:
            _cancel(self._measuring)
            self._question, self._shown = question, 0
            self._measuring = self._begun(self._measure(question)) if question else None
            self._bulletin.post("prices", [])
            self._bulletin.post("progress", {"stage": "stale" if question else "mistakes"})
        if is_new or subject != self._subject:
            _cancel(self._pricing)
            self._subject = subject
            if self._measuring:
                self._pricing = self._begun(self._price(self._measuring, subject, place_of))

    async def close(self) -> None:
        _cancel(self._measuring)
        _cancel(self._pricing)
        await self._crew.close()

    def _begun(self, work: Coroutine[Any, Any, Result]) -> asyncio.Task[Result]:
        def tell_a_failure(task: asyncio.Task[Result]) -> None:
            error = None if task.cancelled() else task.exception()
            if error and task in (self._measuring, self._pricing):
                self._question = None  # So that the same question is tried again.
                self._bulletin.post("progress", {"stage": "failed", "reason": reason_of(error)})

        task = asyncio.create_task(work)
        task.add_done_callback(tell_a_failure)
        return task

    async def _measure(self, question: Question) -> League:
        leagues = await asyncio.to_thread(_leagues, question)
        self._shelf.make_room([*leagues, *self._known.values()])
        # The saved rules come first, since the draft's lessons start from theirs.
        taught = leagues[::-1] if question.bot == "expert" else []
        lessons = [each for league in taught for each in league.lessons()]
        self._crew.keep_to(lessons)
        if any(lesson.matchup not in self._shelf for lesson in lessons):
            await self._guess(question, leagues)
            await self._crew.learn(lessons, lambda share: self._tell(learnt=round(share, 2)))
        await self._sharpen(question, leagues, "final")
        self._tell(isSharp=True)
        if question.bot == "expert":
            await self._remember(leagues[0])
        return leagues[0]

    async def _remember(self, league: League) -> None:
        self._known[league.players] = league
        lineups = [lesson.matchup.lineup for lesson in league.lessons()]
        await self._crew.rehearse(
            league.played_by(stand_in(league), lineups).lessons()[: 2 * _QUICK_LINEUPS]
        )

    async def _guess(self, question: Question, leagues: Sequence[League]) -> None:
        """Its failure is no loss: whatever is wrong will show in the final figures too."""
        known = self._known_for(question, leagues)
        guessed = [self._with_stand_in(league, known) for league in leagues] if known else []
        with suppress(InputError, OSError):
            if not (known and self._is_quick(guessed, known)):
                greedy = await asyncio.to_thread(_leagues, question._replace(bot="greedy"))
                await self._sharpen(question, greedy, "greedy")
            if guessed:
                await self._sharpen(question, guessed, "stand-in")

    def _is_quick(self, guessed: Sequence[League], known: League) -> bool:
        """Whether the stand-in's first figures come within a second. Greedy needs less compiled."""
        lineups = sum(len(self._shelf.lacking(league, 0)) for league in guessed)
        return (
            lineups <= _QUICK_LINEUPS * len(self._crew.at_hand())
            and guessed[0].structure == known.structure
        )

    def _known_for(self, question: Question, leagues: Sequence[League]) -> League | None:
        for known in (self._known.get(question.players), leagues[-1]):
            is_learnt = known and all(each.matchup in self._shelf for each in known.lessons())
            if known and is_learnt and all(can_stand_in(known.rules, at.rules) for at in leagues):
                return known
        return None

    def _with_stand_in(self, league: League, known: League) -> League:
        """Line-ups that the expert has learnt are left to it."""
        unlearnt = [each.lineup for each in league.matchups if each not in self._shelf]
        return league.played_by(stand_in(known), unlearnt)

    async def _sharpen(self, question: Question, leagues: Sequence[League], stage: str) -> None:
        """Figures that are up give way only to some that are as sharp."""
        looks = range(len(LOOKS))
        ready = [at for at in looks if not any(self._shelf.lacking(each, at) for each in leagues)]
        for look in looks[max([self._shown, *ready]) :]:
            await self._crew.play(leagues, look)
            tallies = list(map(self._shelf.tallies, leagues))
            figures = await asyncio.to_thread(_figures, leagues, tallies, look, question.renamed)
            self._shown = look
            self._bulletin.post("figures", figures)
            self._tell(stage=stage)
            if figures["margin"] <= PRECISION:
                return

    async def _price(
        self, measuring: asyncio.Task[League], subject: Key, place_of: Callable[[Key], Key]
    ) -> None:
        """The expert does not learn each number anew, which would take minutes."""
        await asyncio.wait([measuring])
        if measuring.exception():
            return
        league = measuring.result()
        [(name, bot)] = league.plan.reference.bots.items()
        bot = stand_in(league) if name == "expert" else bot
        for key, probe in await asyncio.to_thread(_probes, league, subject):
            if not any(price["place"] == place_of(key) for price in self._bulletin["prices"]):
                probing = await asyncio.to_thread(league.with_probe, probe, bot)
                await self._crew.play([probing], _LOOK_FOR_PRICES)
                gains = await asyncio.to_thread(_gains, probing, self._shelf.tallies(probing))
                price = {"place": place_of(key), "gains": gains}
                self._bulletin.post("prices", [*self._bulletin["prices"], price])

    def _tell(self, **progress: Any) -> None:
        self._bulletin.post("progress", self._bulletin["progress"] | progress)


def _cancel(task: asyncio.Task[Any] | None) -> None:
    if task:
        task.cancel()


def _leagues(question: Question) -> list[League]:
    """The draft's, and then that of the saved rules, if they differ and can seat as many."""
    rules, saved, _, players, bot = question
    own = League.of(rules, saved, players, bot)
    with suppress(InputError):
        if rules.fingerprint != saved.fingerprint:
            return [own, League.of(saved, saved, players, bot)]
    return [own]


def _figures(
    leagues: Sequence[League], tallies: Sequence[list[PackedTally]], look: int, renamed: Renamed
) -> dict[str, Any]:
    now, *saved = (league.played(own, look) for league, own in zip(leagues, tallies, strict=True))
    figures = figures_of(now, saved[0] if saved else None, renamed)
    return figures | {"players": leagues[0].players, "isSample": leagues[0].is_a_sample}


def _probes(league: League, subject: Key) -> list[tuple[Key, Probe]]:
    probes = price_probes(league.plan.reference, league.plan.tournaments[0]) if subject else ()
    return [
        (probe.question.key, probe)
        for probe in probes
        if isinstance(probe.question, Price) and probe.question.key[: len(subject)] == subject
    ]


def _gains(probing: League, tallies: list[PackedTally]) -> list[dict[str, Any]]:
    return gains_of(probing.played(tallies, _LOOK_FOR_PRICES))
