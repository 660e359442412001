"""Gets plans played: finds the games that the store lacks, and keeps workers busy with them."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import ExitStack, closing
from itertools import islice
from pathlib import Path
from typing import Any, Self

from .._base.garbage import without_collecting
from .._base.messages import all_of, say, say_count
from .._engine.engine import is_compiled
from .._game.gameplay.clauses import Structure
from .backlog import Backlog
from .folder import STORE_NAME, playing_in
from .interrupts import insisting_on_interrupts
from .keys import Keys, Matchup, keyed_matchups, split_keys, superseded
from .lessons import Lessons
from .packing import PackedTally
from .plan import Plan, Tournament, changed_plays
from .plan_json import plan_from_json
from .played import Played, record_games, record_plan
from .progress import Progress
from .store import FORMAT, Store, missing
from .units import UNIT_SECONDS, Assignment, Unit
from .workers import Pool, ThisProcess, Workers, unit_seconds

PrecisionTest = Callable[[Played, Tournament], bool]
"""Whether every variant of the tournament is known as closely as it asks."""

_FIRST_CHECK = 256
# Worker processes take a second or two to start, which a short run would not earn back.
_WORTH_A_POOL_SECONDS = 3.0
_TRIAL_SECONDS = 0.1
_POLL_SECONDS = 0.2
_OVERDUE_UNITS = 3
_MOST_RULES_LOOKED_AT, _MOST_STRUCTURES_TRACED = 256, 8


class Runner:
    """Plays any number of plans with one store, one set of workers and one progress display.

        with Runner(out) as runner:
            played = runner.play(plan)

    The folder is held until the block ends. Its latest plan is the one that `load` finds.
    `meanwhile` is called once, if other processes play, while they start.
    """

    def __init__(
        self,
        out: Path | None = None,
        *,
        jobs: int | None = None,
        fresh: bool = False,
        cluster: str | None = None,
        quiet: bool = False,
        meanwhile: Callable[[], object] | None = None,
        progress: Progress | None = None,
    ) -> None:
        self.progress = progress or Progress(quiet)
        self._out, self._jobs, self._fresh, self._cluster = out, jobs, fresh, cluster
        self._meanwhile = meanwhile
        self._renewed: set[bytes] = set()

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            # The cluster comes first, so that a wrong address leaves nothing behind.
            dispatcher = _Dispatcher(self._jobs, self._cluster, self.progress, self._meanwhile)
            self._dispatcher = stack.enter_context(closing(dispatcher))
            if self._out:
                stack.enter_context(playing_in(self._out))
            store = Store(self._out and self._out / STORE_NAME, announce=self.progress.announce)
            self._store = stack.enter_context(closing(store))
            self._earlier_plan = self._store.read_plan()
            self._earlier_keys = self._store.read("keys") or b""
            self._opened = stack.pop_all()
        if self._store.upgraded:
            self.progress.announce(
                say(
                    "The store in {folder} now has format {format}, which earlier releases of "
                    "choc-sim cannot open. All of its games are kept.",
                    folder=self._out,
                    format=FORMAT,
                )
            )
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        with self._opened:
            self.progress.end(finished=error is None)
        if self._out and isinstance(error, KeyboardInterrupt | MemoryError | OSError):
            error.add_note(_how_to_carry_on(self._out, self._fresh))

    def play(self, plan: Plan, is_precise: PrecisionTest | None = None) -> Played:
        """Without `is_precise`, a tournament with `precision` plays the most games that it may."""
        with without_collecting():
            listed = list(keyed_matchups(plan))
        keys = [matchup.key for _, matchup in listed]
        games = {tournament.name: next_check(tournament) for tournament in plan.tournaments}
        unsure = [tournament for tournament in plan.tournaments if tournament.precision]
        self._begin(plan, keys, games, settled=not unsure)
        users_bots = any(bot.sources or bot.live for bot in plan.variants[0].bots.values())
        while True:
            backlog = self._backlog(listed, games)
            if backlog.games_left:
                self._explain_changed_bots(plan, listed)
            with insisting_on_interrupts():
                self._dispatcher.play(backlog, self._store, users_bots=users_bots)
            played = Played(self._store, plan, keys, games)
            unsure = [each for each in unsure if self._needs_more(played, each, games, is_precise)]
            games |= {each.name: next_check(each, games[each.name]) for each in unsure}
            record_games(self._store, games, settled=not unsure)
            if not unsure:
                self._store.commit()
                return played

    def stop_playing(self) -> None:
        """Let the workers go and end the display, but keep the folder while tables are written."""
        self._dispatcher.close()
        self.progress.end(finished=True)

    def _begin(
        self, plan: Plan, keys: Sequence[bytes], games: Mapping[str, int], settled: bool
    ) -> None:
        is_first = self._store.read("games") is None
        if self._fresh:
            self._store.forget(set(keys) - self._renewed)
            self._renewed.update(keys)
        if self._out:
            record_plan(self._store, plan, keys)
        record_games(self._store, games, settled)
        # An earlier run stays whole until this one has played a unit, which a faulty bot may not.
        if is_first:
            self._store.commit()

    def _explain_changed_bots(
        self, plan: Plan, listed: Sequence[tuple[Tournament, Matchup]]
    ) -> None:
        earlier, self._earlier_plan = self._earlier_plan, None
        if not earlier:
            return
        for reason in changed_plays(plan_from_json(earlier), plan):
            self.progress.announce(reason)
        matchups = (matchup for _, matchup in listed)
        if anew := list(superseded(split_keys(self._earlier_keys), matchups)):
            self.progress.announce(_why_anew(plan, anew))

    @without_collecting()
    def _backlog(
        self, listed: Sequence[tuple[Tournament, Matchup]], games: Mapping[str, int]
    ) -> Backlog:
        distinct: dict[bytes, Matchup] = {}
        targets = defaultdict(list)
        for tournament, matchup in listed:
            distinct.setdefault(matchup.key, matchup)
            targets[matchup.key].append(games[tournament.name])
        return Backlog(
            Assignment(matchup, gap)
            for key, matchup in distinct.items()
            for gap in missing(self._store.games(key), set(targets[key]))
        )

    def _needs_more(
        self,
        played: Played,
        tournament: Tournament,
        games: Mapping[str, int],
        is_precise: PrecisionTest | None,
    ) -> bool:
        if is_precise and is_precise(played, tournament):
            return False
        if games[tournament.name] < tournament.games:
            return True
        self.progress.announce(
            say(
                '"{tournament}" reached max_games ({games:,} a line-up) before its precision of '
                "{precision}. Raise max_games to go on.",
                tournament=tournament.name,
                games=tournament.games,
                precision=tournament.precision,
            )
        )
        return False


def next_check(tournament: Tournament, after: int = 0) -> int:
    """The games per line-up to play up to: with `precision` 256, 384, 512, 768, 1,024 and so on.

    The counts are fixed, so where a run stops owes nothing to timing or to what was stored.
    """
    if tournament.precision is None:
        return tournament.games
    power = _FIRST_CHECK
    while power * 3 // 2 <= after:
        power *= 2
    return min(power if power > after else power * 3 // 2, tournament.games)


def _why_anew(plan: Plan, matchups: Sequence[Matchup]) -> str:
    keys = Keys(plan)
    bots = (each.bots[name] for each in matchups for name in each.lineup.strategies)
    return say_count(
        "The play of {built_in} has changed in {count:,} line-up since the last run, so that one "
        "is played anew: {lineup}.",
        "The play of {built_in} has changed in {count:,} line-ups since the last run, so those "
        "are played anew. One is {lineup}.",
        len({each.lineup for each in matchups}),
        built_in=all_of(sorted({name for bot in bots for name in keys.versioned(bot)})),
        lineup=matchups[0].lineup,
    )


def _how_to_carry_on(folder: Path, fresh: bool) -> str:
    if fresh:
        return say(
            "The games played so far are kept in {folder}. "
            "To carry on, run the same command again without --fresh.",
            folder=folder,
        )
    return say(
        "The games played so far are kept in {folder}. To carry on, run the same command again.",
        folder=folder,
    )


def _what_is_learnt(lessons: Lessons, assignments: Iterable[Assignment]) -> str:
    """Empty unless one of the assignments needs an open lesson."""
    for matchup, _ in assignments if lessons.open else ():
        for lesson in lessons.before(matchup.key):
            return say_count(
                "The {bot} is learning: {count:,} set of characters to go",
                "The {bot} is learning: {count:,} sets of characters to go",
                len(lessons.open),
                bot=lesson.learner,
            )
    return ""


class _Dispatcher:
    """Chooses who plays, hands units out, and commits each to the store as it comes back."""

    def __init__(
        self,
        jobs: int | None,
        cluster: str | None,
        progress: Progress,
        meanwhile: Callable[[], object] | None,
    ) -> None:
        self._jobs, self._progress, self._meanwhile = jobs, progress, meanwhile
        self._workers: Workers = ThisProcess()
        self._out: dict[Future[Any], Unit] = {}
        self._seconds_alone = 0.0
        self._handed_out: dict[Future[Any], float] = {}
        self._may_grow = cluster is None and jobs != 1
        self._may_announce_compiling = cluster is None  # A cluster has caches of its own.
        self._compiled: set[Structure] = set()
        if cluster is not None:
            from .cluster import Cluster

            self._workers = Cluster(cluster)

    def close(self) -> None:
        workers, self._workers = self._workers, ThisProcess()
        workers.close()

    def play(self, backlog: Backlog, store: Store, *, users_bots: bool) -> None:
        if backlog.games_left and not self._progress.games:
            self._progress.wait(say("Starting to play."))
        self._announce_compiling(backlog)
        self._out, self._handed_out = {}, {}
        committed = time.perf_counter()
        while backlog.games_left:
            # A user who asks for workers wants to see their bot play in them.
            self._grow(backlog, at_once=users_bots and bool(self._jobs))
            self._hand_out(backlog)
            alone = isinstance(self._workers, ThisProcess)
            if self._meanwhile and not alone:
                self._meanwhile()
                self._meanwhile = None
            if tallies := self._collect(backlog):
                if not alone:
                    self._hand_out(backlog)  # Before waiting for the disk.
                before, committed = committed, time.perf_counter()
                self._commit(store, tallies, committed - before)
            seconds_left = backlog.seconds_left / max(self._workers.count(), 1)
            self._show_progress(backlog, seconds_left)

    def _show_progress(self, backlog: Backlog, seconds_left: float) -> None:
        """A unit that is long overdue, and needs an open lesson, is taken to be learning."""
        now = time.perf_counter()
        late = [
            unit
            for future, unit in self._out.items()
            if now - self._handed_out[future] > _OVERDUE_UNITS * unit.seconds
        ]
        assignments = (each for unit in late for each in unit.assignments)
        if text := _what_is_learnt(backlog.lessons, assignments):
            self._progress.show(backlog.fraction_done, text)
        else:
            self._progress.update(backlog.fraction_done, seconds_left)

    def _announce_compiling(self, backlog: Backlog) -> None:
        """Once, if any game must wait for the compiler. Looking takes time, so it has limits."""
        for rules, players in islice(backlog.rules_and_players(), _MOST_RULES_LOOKED_AT):
            if not self._may_announce_compiling or len(self._compiled) >= _MOST_STRUCTURES_TRACED:
                return
            structure = Structure.of(rules, players)
            if structure in self._compiled or is_compiled(rules, players):
                self._compiled.add(structure)
            else:
                self._may_announce_compiling = False
                self._progress.announce(say("Compiling the engine for these rules."))

    def _grow(self, backlog: Backlog, at_once: bool) -> None:
        """Start a pool before any game if the work is plainly large, or else once it proves so."""
        if not self._may_grow:
            return
        seconds = self._seconds_alone + max(backlog.seconds_left, backlog.least_seconds_left)
        if len(backlog.lessons.open) > 1:
            seconds += backlog.lessons.seconds
        if at_once or seconds > _WORTH_A_POOL_SECONDS:
            self._may_grow = False
            self._workers = Pool.if_possible(self._jobs) or self._workers

    def _hand_out(self, backlog: Backlog) -> None:
        count = self._workers.count()
        seconds = _TRIAL_SECONDS if self._may_grow else unit_seconds(count)
        most = count * self._workers.units_each
        while len(self._out) < most and (unit := backlog.take(count, seconds)):
            # While this process plays, it can show nothing.
            if isinstance(self._workers, ThisProcess) and (
                text := _what_is_learnt(backlog.lessons, unit.assignments[:1])
            ):
                self._progress.wait(text, backlog.fraction_done)
            future = self._workers.submit(unit)
            self._out[future], self._handed_out[future] = unit, time.perf_counter()

    def _collect(self, backlog: Backlog) -> list[PackedTally]:
        if not self._out:
            time.sleep(_POLL_SECONDS)  # A cluster with no workers for now.
        tallies = []
        for done in wait(self._out, timeout=_POLL_SECONDS, return_when=FIRST_COMPLETED).done:
            unit = self._out.pop(done)
            del self._handed_out[done]
            played = self._workers.tallies(unit, done)
            backlog.settle(unit, played)
            tallies += played
        return tallies

    def _commit(self, store: Store, tallies: list[PackedTally], seconds: float) -> None:
        """The time on the clock is shared among the tallies, so that they add up to the run's."""
        scale = seconds / max(sum(tally.seconds for tally in tallies), 1e-9)
        store.add(tallies, scale)
        store.commit()
        self._progress.games += sum(tally.games for tally in tallies)
        self._seconds_alone += min(seconds, UNIT_SECONDS)  # Any more went on compiling.
