"""`solve`: the exact win rates of an experiment's duels, as a table and in a few lines."""

import os
import textwrap
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

from .._analysis.dataframes import Rows, frames, texts
from .._base.errors import InputError
from .._base.languages import multilingual
from .._base.messages import say, say_count, say_number
from .._base.names import printable
from .._base.writing import write_all
from .._engine.strategy import Strategy
from .._play.experiment import Experiment
from .._play.folder import EXACT_TABLE, bears, refuse_to_replace
from .._play.origins import claim
from .._play.plan import Lineup, Plan, Variant
from .._play.planning import make_plan
from .._play.progress import Progress, duration
from .._play.solver.exact_rates import BEST_RESPONSE, EQUILIBRIUM, Solved, solve_lineup
from .._play.solver.induction import TOLERANCE
from .._play.solver.solvable import check_bot, check_duel
from .._present.spreadsheets import Sheet, csv_bytes

_SIGN = b"win_rate,draw_rate,timeout_rate,mean_turns,plays"
"""The end of the table's header."""
_MOST_LINEUPS = 40
_WIDTH = 80


@multilingual
def solve(
    experiment: Experiment | str | os.PathLike[str],
    *,
    bots: Mapping[str, Strategy] | None = None,
    out: str | os.PathLike[str] | None = None,
    quiet: bool = False,
    language: str | None = None,
) -> pd.DataFrame:
    """Exact rates, by line-up and seat, for an experiment of duels without cards.

    bots: strategy objects, under the names that the experiment uses for them.
    out: a folder in which to write the table as exact.csv. Without it, no table is written.
    quiet: show no progress.
    language: "en" or "fr", in place of the experiment's own.

    The table's `attrs` hold the "title", and the "notes" to be read with the figures.
    """
    plan = make_plan(experiment, bots=bots)
    _check_plan(plan)
    folder = None if out is None else Path(out).expanduser()
    if folder:
        refuse_to_replace(folder, "solve", [EXACT_TABLE], lambda path: bears(path, _SIGN))
    table = _exact_table(plan, Progress(quiet))
    table.attrs = {"title": plan.title, "notes": _notes(plan, table)}
    if folder:
        claim(folder, "solve", experiment, plan)
        write_all([(folder / EXACT_TABLE, csv_bytes(Sheet("exact", table)))])
    return table


def solved_lines(table: pd.DataFrame) -> str:
    """The lines that the command prints about a table that `solve` gave."""
    shown = table.head(2 * _MOST_LINEUPS)
    rows = [["", say("win"), say("draw"), say("time-out"), say("turns")]]
    variant = None if table["variant"].nunique() > 1 else table["variant"].iloc[0]
    for row in shown.to_dict("records"):
        if row["variant"] != variant:
            variant = row["variant"]
            rows.append([printable(f"{variant}:")])
        player = f"{row['character']}:{row['strategy']}"
        if row["plays"] != row["strategy"]:
            player += f" ({_way_of_playing(row['plays'])})"
        rates = [
            say_number(100 * row[f"{name}_rate"], ".4f") for name in ("win", "draw", "timeout")
        ]
        if row["seat"] == 1:
            rows.append([printable(player), *rates, say_number(row["mean_turns"], ".2f")])
        else:
            rows.append(["  " + printable(say("vs {player}", player=player)), rates[0]])
    width = max(len(name) for name, *figures in rows if figures)
    lines = [
        printable(table.attrs["title"]),
        say(
            "Exact rates in %, to within {error:.4f}. The first named moves first.",
            error=100 * TOLERANCE,
        ),
        "",
        *(f"{name:{width}}{''.join(f'{x:>9}' for x in rest)}".rstrip() for name, *rest in rows),
    ]
    if len(shown) < len(table):
        lines.append(
            say("... and {count:,} more in the file.", count=(len(table) - len(shown)) // 2)
        )
    return "\n".join([*lines, "", *(textwrap.fill(note, _WIDTH) for note in table.attrs["notes"])])


def _way_of_playing(plays: str) -> str:
    if plays == EQUILIBRIUM:
        return say("equilibrium")
    if plays.startswith(BEST_RESPONSE):
        return say("best response to {bot}", bot=plays.removeprefix(BEST_RESPONSE).strip())
    return plays


def _check_plan(plan: Plan) -> None:
    solvable = set()
    for variant, lineup in _lineups_of(plan):
        with _naming(plan, variant, lineup):
            check_duel(variant.rules, lineup.characters)
            for name in lineup.strategies:
                if (bot := variant.bots[name]).fingerprint not in solvable:
                    check_bot(name, bot.build())
                    solvable.add(bot.fingerprint)


def _lineups_of(plan: Plan) -> Iterator[tuple[Variant, Lineup]]:
    for tournament in plan.tournaments:
        yield from product(plan.variants, tournament.lineups)


@contextmanager
def _naming(plan: Plan, variant: Variant, lineup: Lineup) -> Iterator[None]:
    """Put the file and the line-up in front of a refusal."""
    try:
        yield
    except InputError as error:
        if len(plan.variants) > 1:
            refusal = say(
                "cannot solve {lineup} in {variant}.", lineup=lineup, variant=variant.name
            )
        else:
            refusal = say("cannot solve {lineup}.", lineup=lineup)
        source = f"{plan.source}: " if plan.source else ""
        raise InputError(printable(f"{source}{refusal} {error}")) from None


def _exact_table(plan: Plan, progress: Progress) -> pd.DataFrame:
    solved, started = _solve_all(plan, progress), time.monotonic()
    try:
        rows = [
            [_rows(each.lineups, [next(solved) for _ in each.lineups]) for _ in plan.variants]
            for each in plan.tournaments
        ]
    finally:
        progress.announce("")  # Takes the bar away, also before an error.
    progress.announce(say("Solved in {time}.", time=duration(time.monotonic() - started)))
    return frames(plan, {"exact": rows})["exact"]


def _solve_all(plan: Plan, progress: Progress) -> Iterator[Solved]:
    """In the order of `_lineups_of`. Line-ups that play alike are solved once."""
    total = len(plan.variants) * sum(len(each.lineups) for each in plan.tournaments)
    known: dict[tuple[object, ...], Solved] = {}

    def show(done: int, lineup: Lineup, stage: str, turns: int) -> None:
        text = say(
            "{number:,} of {total:,}, {lineup}: {stage}, turn {turn}",
            number=done + 1,
            total=total,
            lineup=lineup,
            stage=stage,
            turn=turns,
        )
        progress.show(done / total, text)

    progress.announce(say_count("Solving {count:,} line-up.", "Solving {count:,} line-ups.", total))
    for done, (variant, lineup) in enumerate(_lineups_of(plan)):
        rules = variant.rules.only(lineup.characters)
        bots = [variant.bots[name] for name in lineup.strategies]
        key = rules.fingerprint, lineup.characters, *(bot.fingerprint for bot in bots)
        if key not in known:
            tell = partial(show, done, lineup)
            with _naming(plan, variant, lineup):
                strategies = [bot.build() for bot in bots]
                known[key] = solve_lineup(rules, lineup.characters, strategies, tell)
        yield known[key]


def _rows(lineups: Sequence[Lineup], solved: Sequence[Solved]) -> Rows:
    """The rows of one variant and tournament, by line-up and seat."""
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


def _notes(plan: Plan, table: pd.DataFrame) -> list[str]:
    found = []
    if any(variant.rules.assumed for variant in plan.variants):
        found.append(say("These rules use assumed values, so the rates describe a stand-in."))
    if (timeouts := table["timeout_rate"].max()) > TOLERANCE:
        found.append(
            say(
                "Some play never ends within game.max_turns: up to {share:.4%} of a line-up's "
                "games. They are time-outs here, as they are in `run`.",
                share=timeouts,
            )
        )
    if (table["plays"] == EQUILIBRIUM).any():
        found.append(
            say("Equilibrium: the most wins less losses that perfect play cannot take away.")
        )
    if table["plays"].str.startswith(BEST_RESPONSE).any():
        found.append(
            say(
                "Best response: the most wins less losses against that very bot. In `run`, optimal "
                "plays the equilibrium instead, unless its `against` parameter names the bot."
            )
        )
    return found
