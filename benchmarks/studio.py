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
SMALL = ROOT / "tests" / "studio" / "small.toml"
EDITS = {
    SHIPPED: {
        "a character's number": (("characters", "brute", "power", "damage"), (15, 16, 17)),
        "a number that all share": (("series", "full_house", "damage"), (6, 7, 8)),
    },
    WITH_ABILITIES: {
        "a number, with abilities": (("characters", "heron", "power", "damage"), (9, 10, 11)),
        "an ability, which must be compiled": (
            ("characters", "heron", "power", "does"),
            ("gain 1 card", "foe loses 1 card", "steal 1 mana"),
        ),
    },
}
PRECISION = 0.005
EDITS_IN_ALL, EDITS_TO_SETTLE, EDITS_TO_A_PAUSE = 1_000, 500, 20
EXPERT = "stand-in", "final"
CURRENT = "greedy", *EXPERT


def measure() -> Iterator[Row]:
    """With a cache of its own, so that the expert has never met the edited rules."""
    with tempfile.TemporaryDirectory() as cache, patch.dict("os.environ", CHOC_SIM_CACHE=cache):
        for rules, edits in EDITS.items():
            with _studio(rules) as studio:
                for title, (key, values) in edits.items():
                    yield from _timings(title, [_edit(studio, key, value) for value in values])
        yield from _memory()


@contextmanager
def _studio(rules: Path) -> Iterator[Any]:
    from tests.studio.client import Client

    with (
        tempfile.TemporaryDirectory() as folder,
        Client(Path(folder), shutil.copy(rules, folder)) as studio,
    ):
        studio.do("look", table="cards")
        studio.wait_until(lambda parts: parts.get("prices"))
        yield studio


def _timings(title: str, edits: list[tuple[float, float, float, float]]) -> Iterator[Row]:
    first, sharp, final, drift = zip(*edits, strict=True)
    yield Row(f"{title}: first figures", first, "s", at_most=1)
    yield Row("the expert's within half a point, provisional or not", sharp, "s", at_most=5)
    yield Row("the same from the expert who has relearnt", final, "s")
    yield Row("furthest that a sharp provisional win rate then moves", drift, "points")


def _edit(studio: Any, key: tuple[str, ...], value: object) -> tuple[float, float, float, float]:
    """It returns once prices begin to come, so that the next edit finds the workers busy."""
    began = time.perf_counter()
    studio.set(*key, value)
    studio.wait_until(lambda parts: parts["progress"]["stage"] in CURRENT)
    first = time.perf_counter() - began
    early = studio.wait_until(_is_sharp)["figures"]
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


def _is_sharp(parts: dict[str, Any]) -> bool:
    return parts["progress"]["stage"] in EXPERT and parts["figures"]["margin"] <= PRECISION


def _memory() -> Iterator[Row]:
    """Every edit makes rules never met before, and gets figures. In a pause, the expert relearns.

    The game is small, so that the studio's bounded caches are soon full.
    """
    readings = {}
    with _studio(SMALL) as studio:
        for number in range(1, EDITS_IN_ALL + 1):
            values = [
                [studio.place("characters", "ogre", "start_life"), 10 + number % 11],
                [studio.place("characters", "ogre", "power", "damage"), 1 + number % 13],
                [studio.place("characters", "ogre", "power", "heal"), number % 7],
            ]
            studio.do("edit", edit={"do": "set", "values": values})
            studio.wait_until(lambda parts: parts["progress"]["stage"] in CURRENT)
            if number % EDITS_TO_A_PAUSE == 0:
                studio.sharp_figures()
                processes = studio.server, *studio.workers()
                readings[number] = [each.memory_info().rss / 1e6 for each in processes]
    for title, part in ("the server", slice(1)), ("all processes", slice(None)):
        before, after = (
            max(sum(each[part]) for number, each in readings.items() if number <= edits)
            for edits in (EDITS_TO_SETTLE, EDITS_IN_ALL)
        )
        yield Row(f"most memory of {title} in {EDITS_IN_ALL:,} edits", [after], "MB")
        yield Row(f"against the most in the first {EDITS_TO_SETTLE}", [after / before], at_most=1.1)
