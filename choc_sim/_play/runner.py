"""Gets plans played, playing only the games that the store does not hold yet.

When a run with `precision` looks at its intervals.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from typing import Self

from .backlog import Backlog
from .dispatch import Dispatcher
from .folder import STORE_NAME, playing_in
from .interrupts import insisting_on_interrupts
from .keys import Match, matches
from .plan import Plan, Tournament
from .progress import Progress
from .record import Played, Record, Snapshot
from .store import Store, missing
from .units import Stretch

PrecisionTest = Callable[[Played, Tournament], bool]
"""Whether every variant of the tournament is known as closely as it asks."""

_FIRST_CHECK = 256


def next_check(tournament: Tournament, after: int = 0) -> int:
    """The games per line-up to play up to: 256, 384, 512, 768, 1,024 and so on.

    The counts are fixed, so where a run stops owes nothing to timing or to what was stored.
    """
    if tournament.precision is None:
        return tournament.games
    power = _FIRST_CHECK
    while power * 3 // 2 <= after:
        power *= 2
    return min(power if power > after else power * 3 // 2, tournament.games)


class Runner:
    """Plays any number of plans with one store, one set of workers and one progress display.

        with Runner(out) as runner:
            played = runner.play(plan)

    The folder is held until the block ends. Its latest plan is the one that `load` finds.
    """

    def __init__(
        self,
        out: Path | None = None,
        *,
        jobs: int | None = None,
        fresh: bool = False,
        cluster: str | None = None,
        quiet: bool = False,
    ) -> None:
        self.progress = Progress(quiet)
        self._out, self._jobs, self._fresh, self._cluster = out, jobs, fresh, cluster
        self._renewed: set[bytes] = set()

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            # The cluster comes first, so that a wrong address leaves nothing behind.
            dispatcher = Dispatcher(self._jobs, self._cluster, self.progress)
            self._dispatcher = stack.enter_context(closing(dispatcher))
            if self._out:
                stack.enter_context(playing_in(self._out))
            self._store = stack.enter_context(closing(Store(self._out and self._out / STORE_NAME)))
            self._opened = stack.pop_all()
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        with self._opened:
            self.progress.end(finished=error is None)
        if self._out and isinstance(error, KeyboardInterrupt | OSError):
            how = "run the same command again" + (" without --fresh" if self._fresh else "")
            error.add_note(f"The games played so far are kept in {self._out}. To carry on, {how}.")

    def play(self, plan: Plan, is_precise: PrecisionTest | None = None) -> Played:
        """Without `is_precise`, a tournament with `precision` plays the most games that it may."""
        listed = list(matches(plan))
        games = {tournament.name: next_check(tournament) for tournament in plan.tournaments}
        unsure = [tournament for tournament in plan.tournaments if tournament.precision]
        record = Record(plan, [match.key for _, match in listed], games, settled=not unsure)
        self._begin(record)
        users_bots = any(bot.sources or bot.live for bot in plan.variants[0].bots.values())
        while True:
            backlog = self._backlog(listed, games)
            with insisting_on_interrupts():
                self._dispatcher.play(backlog, self._store, users_bots=users_bots)
            played = Snapshot(replace(record, settled=True), self._store)
            unsure = [each for each in unsure if self._needs_more(played, each, games, is_precise)]
            games |= {each.name: next_check(each, games[each.name]) for each in unsure}
            replace(record, settled=not unsure).write_games(self._store)
            if not unsure:
                self._store.commit()
                return played

    def stop_playing(self) -> None:
        """Let the workers go and end the display, but keep the folder while tables are written."""
        self._dispatcher.close()
        self.progress.end(finished=True)

    def _begin(self, record: Record) -> None:
        is_first = self._store.read("games") is None
        if self._fresh:
            self._store.forget(set(record.keys) - self._renewed)
            self._renewed.update(record.keys)
        if self._out:
            record.write_plan(self._store)
        record.write_games(self._store)
        # An earlier run stays whole until this one has played a unit, which a faulty bot may not.
        if is_first:
            self._store.commit()

    def _backlog(
        self, listed: Sequence[tuple[Tournament, Match]], games: Mapping[str, int]
    ) -> Backlog:
        distinct: dict[bytes, Match] = {}
        targets = defaultdict(list)
        for tournament, match in listed:
            distinct.setdefault(match.key, match)
            targets[match.key].append(games[tournament.name])
        return Backlog(
            Stretch(match, gap)
            for key, match in distinct.items()
            for gap in missing(self._store.spans(key), set(targets[key]))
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
        self.progress.say(
            f'"{tournament.name}" reached max_games ({tournament.games:,} a line-up) before its '
            f"precision of {tournament.precision}. Raise max_games to go on."
        )
        return False
