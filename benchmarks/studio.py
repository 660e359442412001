"""How soon the studio's figures follow an edit, and whether its memory grows."""

import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from unittest.mock import patch

from .isolation import ROOT
from .rows import Row

SHIPPED = ROOT / "choc_sim" / "_game" / "choc.toml"
WITH_ABILITIES = ROOT / "experiments" / "games" / "marsh.toml"
EDITS = {
    "a character's number": (SHIPPED, ("characters", "brute", "power", "damage"), range(15, 20)),
    "a number that all share": (SHIPPED, ("series", "full_house", "damage"), range(6, 11)),
    "a number, with abilities": (
        WITH_ABILITIES,
        ("characters", "heron", "power", "damage"),
        range(9, 14),
    ),
}
PRECISION = 0.005
EDITS_IN_ALL, EDITS_TO_SETTLE = 1_000, 300
CURRENT = "greedy", "stand-in", "final"


def measure() -> Iterator[Row]:
    for title, (rules, key, values) in EDITS.items():
        with _studio(rules) as studio:
            first, sharp, final, drift = zip(
                *(_edit(studio, key, at) for at in values), strict=True
            )
        yield Row(f"{title}: first figures", first, "s", at_most=1)
        yield Row("within half a point", sharp, "s", at_most=5)
        yield Row("the same from the expert who has relearnt", final, "s")
        yield Row("furthest that a sharp provisional win rate then moves", drift, "points")
    yield from _memory()


@contextmanager
def _studio(rules: Path) -> Iterator[Any]:
    """With an empty cache, so that the expert has never met the edited rules."""
    from tests.studio.client import Client

    with (
        tempfile.TemporaryDirectory() as folder,
        patch.dict("os.environ", CHOC_SIM_CACHE=folder),
        Client(Path(folder), shutil.copy(rules, folder)) as studio,
    ):
        studio.do("look", table="cards")
        studio.wait_until(lambda parts: parts.get("prices"))
        yield studio


def _edit(studio: Any, key: tuple[str, ...], value: int) -> tuple[float, float, float, float]:
    """It returns once prices begin to come, so that the next edit finds the workers busy."""
    began = time.perf_counter()
    studio.set(*key, value)
    studio.wait_until(lambda parts: parts["progress"]["stage"] in CURRENT)
    first = time.perf_counter() - began
    early = studio.wait_until(lambda parts: parts["figures"]["margin"] <= PRECISION)["figures"]
    sharp = time.perf_counter() - began
    late = studio.sharp_figures()
    final = time.perf_counter() - began
    studio.wait_until(lambda parts: parts["prices"])
    pairs = zip(early["characters"], late["characters"], strict=True)
    return (
        first,
        sharp,
        final,
        100 * max(abs(one["value"] - other["value"]) for one, other in pairs),
    )


def _memory() -> Iterator[Row]:
    """Every edit makes new rules and gets figures. Every tenth waits for the expert to relearn."""
    readings = []
    with _studio(SHIPPED) as studio:
        for number in range(EDITS_IN_ALL):
            if number % 30:
                studio.set("characters", "brute", "start_life", 35 + number % 30)
            else:
                studio.set("characters", "brute", "power", "damage", 1 + number // 30)
            studio.wait_until(lambda parts: parts["progress"]["stage"] in CURRENT)
            if number % 10 == 9:
                studio.sharp_figures()
                processes = studio.server, *studio.workers()
                readings.append([each.memory_info().rss / 1e6 for each in processes])
    settled, last = readings[EDITS_TO_SETTLE // 10 :][:20], readings[-20:]
    for title, part in ("the server", slice(1)), ("all processes", slice(None)):
        before, after = (max(sum(each[part]) for each in some) for some in (settled, last))
        yield Row(f"memory of {title} after {EDITS_IN_ALL:,} edits", [after], "MB")
        yield Row(f"against the same after {EDITS_TO_SETTLE + 200}", [after / before], at_most=1.1)
