"""The exact rates in a few lines, and what must be said with them."""

import textwrap

import pandas as pd

from .._experiment.plan import Plan
from .._files.wording import printable
from .induction import TOLERANCE
from .lineup import BEST_RESPONSE, EQUILIBRIUM

_MOST_LINEUPS = 40
_WIDTH = 80


def notes(plan: Plan, table: pd.DataFrame) -> list[str]:
    found = []
    if any(variant.rules.assumed for variant in plan.variants):
        found.append("These rules use assumed values, so the rates describe a stand-in.")
    if (timeouts := table["timeout_rate"].max()) > TOLERANCE:
        found.append(
            f"Some play never ends within game.max_turns: up to {timeouts:.4%} of a line-up's "
            "games. They are time-outs here, as they are in `run`."
        )
    if (table["plays"] == EQUILIBRIUM).any():
        found.append("Equilibrium: the most wins less losses that perfect play cannot take away.")
    if table["plays"].str.startswith(BEST_RESPONSE).any():
        found.append(
            "Best response: the most wins less losses against that very bot. In `run`, optimal "
            "plays the equilibrium instead, unless its `against` parameter names the bot."
        )
    return found


def summary(table: pd.DataFrame) -> str:
    """Of a table that `solve` gave."""
    shown = table.head(2 * _MOST_LINEUPS)
    rows = [["", "win", "draw", "time-out", "turns"]]
    variant = None if table["variant"].nunique() > 1 else table["variant"].iloc[0]
    for row in shown.to_dict("records"):
        if row["variant"] != variant:
            variant = row["variant"]
            rows.append([printable(f"{variant}:")])
        player = f"{row['character']}:{row['strategy']}"
        if row["plays"] != row["strategy"]:
            player += f" ({row['plays']})"
        rates = [f"{100 * row[f'{name}_rate']:.4f}" for name in ("win", "draw", "timeout")]
        if row["seat"] == 1:
            rows.append([printable(player), *rates, f"{row['mean_turns']:.2f}"])
        else:
            rows.append([printable(f"  vs {player}"), rates[0]])
    width = max(len(name) for name, *figures in rows if figures)
    lines = [
        printable(table.attrs["title"]),
        f"Exact rates in %, to within {100 * TOLERANCE:.4f}. The first named moves first.",
        "",
        *(f"{name:{width}}{''.join(f'{x:>9}' for x in rest)}".rstrip() for name, *rest in rows),
    ]
    if len(shown) < len(table):
        lines.append(f"... and {(len(table) - len(shown)) // 2:,} more in the file.")
    return "\n".join([*lines, "", *(textwrap.fill(note, _WIDTH) for note in table.attrs["notes"])])
