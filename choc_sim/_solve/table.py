"""A plan's table of exact rates."""

import time
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import pandas as pd

from .._analysis.rows import Rows, frames, texts
from .._experiment.plan import Lineup, Plan
from .._files.wording import counted
from .._running.progress import Progress, duration
from .lineup import Solved, solve_lineup
from .scope import lineups_of, naming


def exact_table(plan: Plan, progress: Progress) -> pd.DataFrame:
    solved, started = _solve_all(plan, progress), time.monotonic()
    try:
        rows = [
            [_rows(each.lineups, [next(solved) for _ in each.lineups]) for _ in plan.variants]
            for each in plan.tournaments
        ]
    finally:
        progress.say("")  # Takes the bar away, also before an error.
    progress.say(f"Solved in {duration(time.monotonic() - started)}.")
    return frames(plan, {"exact": rows})["exact"]


def _solve_all(plan: Plan, progress: Progress) -> Iterator[Solved]:
    """In the order of `lineups_of`. Line-ups that play alike are solved once."""
    total = len(plan.variants) * sum(len(each.lineups) for each in plan.tournaments)
    known: dict[tuple[object, ...], Solved] = {}

    def show(done: int, lineup: Lineup, stage: str, turns: int) -> None:
        progress.show(done / total, f"{done + 1:,} of {total:,}, {lineup}: {stage}, turn {turns}")

    progress.say(f"Solving {counted(total, 'line-up')}.")
    for done, (variant, lineup) in enumerate(lineups_of(plan)):
        rules = variant.rules.only(lineup.characters)
        bots = [variant.bots[name] for name in lineup.strategies]
        key = rules.fingerprint, lineup.characters, *(bot.fingerprint for bot in bots)
        if key not in known:
            tell = partial(show, done, lineup)
            with naming(plan, variant, lineup):
                strategies = [bot.build() for bot in bots]
                known[key] = solve_lineup(rules, lineup.characters, strategies, tell)
        yield known[key]


def _rows(lineups: Sequence[Lineup], solved: Sequence[Solved]) -> Rows:
    """Of one variant and tournament, by line-up and seat."""
    wins, draws, timeouts, turns = map(np.array, zip(*(each.rates for each in solved), strict=True))
    return Rows(
        np.ones((1, len(lineups), 2), np.bool_),
        lineup=texts(map(str, lineups))[:, None],
        seat=np.array([1, 2]),
        character=np.array([texts(lineup.characters) for lineup in lineups]),
        strategy=np.array([texts(lineup.strategies) for lineup in lineups]),
        win_rate=wins,
        draw_rate=draws[:, None],
        timeout_rate=timeouts[:, None],
        mean_turns=turns[:, None],
        plays=np.array([texts(each.plays) for each in solved]),
    )
