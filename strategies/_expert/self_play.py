"""Learns what positions are worth, by playing the seated characters against each other.

A long grounding comes first, and a short polish after it. A nearby variant takes the grounding of
its origin, and needs the polish alone. The origin is polished too, with the same luck, so that no
variant is better trained than another, and rules that play alike end with the very same weights.
"""

from dataclasses import dataclass, field
from functools import lru_cache
from itertools import permutations
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from choc_sim import Rules, cached
from choc_sim._engine.engine import Engine, Player
from choc_sim._engine.lineup import ReadyLineup
from choc_sim._game.gameplay.clauses import Structure
from choc_sim._game.tables.rulebook import Rulebook

from .methods import Known, in_play
from .nearness import starting_point
from .network import Knowledge, Weights
from .outlook import features_for
from .practice import Course, Pupil, practise

NOISE = {
    2: {"character": 0.005, "seat": 0.003, "line-up": 0.006},
    3: {"character": 0.016, "seat": 0.005, "line-up": 0.03},
    4: {"character": 0.016, "seat": 0.004, "line-up": 0.032},
}
"""By the number of players: what `python -m benchmarks learning_noise` measures, rounded up."""
POLISH = 0.1
"""Its length, as a share of the grounding's."""

_ROUNDS = {2: 200, 3: 600, 4: 500}
"""Of the grounding, by the number of players."""
_GROUNDING_RATE, _POLISHING_RATE = 0.05, 0.04


@dataclass(frozen=True)
class _Subject:
    """What is learnt: some characters under some rules, whatever the order of their seats."""

    known: Known
    names: tuple[str, ...]
    seed: int
    rounds: int
    """Of the grounding."""
    whole: Rulebook = field(compare=False, repr=False)
    """With the unseated characters too, which gives the compiled code that the run has anyway."""

    @classmethod
    def of(
        cls, lineup: ReadyLineup, seed: int, practice: int, start: Rules | None = None
    ) -> "_Subject":
        names = tuple(sorted(seat.character.name for seat in lineup.seats))
        rules = start or in_play(cast(Rules, lineup.known_rules))
        whole = (start and lineup.origin) or lineup.rules
        return cls(Known.of(rules), names, seed, practice * _ROUNDS[len(names)], whole)

    @property
    def key(self) -> str:
        return repr((self.known.fingerprint, self.names, self.seed, self.rounds))


def start_of(lineup: ReadyLineup) -> Rules | None:
    rules, origin = cast(tuple[Rules, Rules | None], (lineup.known_rules, lineup.origin))
    return starting_point(rules, len(lineup.seats), origin)


@lru_cache(maxsize=4)
def learnt(lineup: ReadyLineup, seed: int, practice: int = 1) -> Weights:
    """In `practice` times the usual number of rounds. It is learnt once, and kept."""
    start = _Subject.of(lineup, seed, practice, start_of(lineup))
    return _polished(_Subject.of(lineup, seed, practice), start)


def grounding(lineup: ReadyLineup) -> Knowledge:
    """The expert's own."""
    return _grounded(_Subject.of(lineup, seed=0, practice=1, start=start_of(lineup)))


@lru_cache(maxsize=32)
def _grounded(subject: _Subject) -> Knowledge:
    def build() -> dict[str, NDArray[Any]]:
        return _learn(subject, Course(subject.rounds, _GROUNDING_RATE, is_first=True))._asdict()

    # `cached` holds a lock meanwhile, so another worker waits for this one and does not repeat it.
    return Knowledge(**cached("expert's grounding", subject.key, build))


@lru_cache(maxsize=32)
def _polished(subject: _Subject, start: _Subject) -> Weights:
    def build() -> dict[str, Weights]:
        course = Course(max(1, round(POLISH * subject.rounds)), _POLISHING_RATE)
        return {"weights": _learn(subject, course, _grounded(start)).weights()}

    return cached("expert's network", subject.key + start.key, build)["weights"]


def _learn(subject: _Subject, course: Course, known: Knowledge | None = None) -> Knowledge:
    seed, pupil = 2 * subject.seed + (known is not None), Pupil()
    chance = np.random.RandomState(seed)  # Unlike the newer generators, it never changes.
    structure = Structure.of(subject.whole, len(subject.names))
    engine = Engine(subject.known.rules, seed=-1 - seed, structure=structure)
    orders = sorted(set(permutations(subject.names)))
    lineups = [
        engine.lineup([Player(name, pupil, "expert") for name in orders[at]])
        for at in chance.permutation(len(orders))
    ]
    known = known or Knowledge.of_nothing(features_for(structure), chance)
    return practise(known, lineups, course, chance)
