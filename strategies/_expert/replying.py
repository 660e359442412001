"""Learns the best reply to the bots in the other seats, starting from what self-play taught."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import permutations, product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from choc_sim import Strategy, View, cached
from choc_sim._engine.asking import ask
from choc_sim._engine.batch import borrow
from choc_sim._engine.engine import Engine, Player
from choc_sim._engine.kernel import kernel_for
from choc_sim._engine.lineup import ReadyLineup
from choc_sim._game.machines.lanes import BLOCK

from .network import Weights
from .outlook import look_ahead
from .practice import SEATINGS_A_ROUND, Course, Pupil, practise
from .self_play import grounding, start_of

# Few rounds of many games, since each question to a rival has a price, however few games it covers.
# It explores more than self-play does, since a weakness may lie off the usual path.
_COURSE = Course(rounds=16, rate=0.09, waypoints=200_000, readings=3, exploring=8)
_TRIAL_GAMES, _TRIAL_SEATINGS = 16_000, 12
_TOLERANCE = 0.004
"""A trial that is less precise than this must be won by more than a bare majority."""
# Work is counted and never timed, so that every machine learns alike. The unit is one rollout.
_MOST_WORK, _A_TURN, _SOLVING_DICE = 60_000_000, 5, 100
_SAMPLE_GAMES = 4
_SEED = 1 << 20
_BUILT_IN = "choc_sim.strategies."


class Replying(Pupil):
    """Plays by the weights that it is given."""

    def __init__(self, weights: Weights) -> None:
        self._weights = weights

    def use_power(self, view: View) -> ArrayLike:
        return look_ahead(view, self._weights)

    choose_aim = choose_card = use_shield = choose_victim = use_option = use_power


@dataclass(frozen=True)
class _Challenge:
    """Equal for all the seatings of the same characters and rivals."""

    key: tuple[object, ...]
    lineup: ReadyLineup = field(compare=False)
    rivals: Sequence[Player] = field(compare=False)
    expert: Strategy = field(compare=False)


class _Seating(NamedTuple):
    characters: tuple[str, ...]
    own: int
    rivals: Sequence[Player]

    def with_own(self, strategy: Strategy) -> list[Player]:
        seated = list(self.rivals)
        seated.insert(self.own, Player("", strategy, "challenger"))
        return [
            player._replace(character=name)
            for player, name in zip(seated, self.characters, strict=True)
        ]


def best_reply(lineup: ReadyLineup, rivals: Sequence[Player], expert: Strategy) -> Weights | None:
    """None if it finds nothing better than the expert's own play."""
    rivals = sorted(rivals, key=lambda rival: rival.fingerprint or rival.name)
    names, start = sorted(seat.character.name for seat in lineup.seats), start_of(lineup)
    # A user's bot may read files that its fingerprint knows nothing of, so only the object counts.
    bots = (each.fingerprint if _is_built_in(each) else id(each.strategy) for each in rivals)
    key = lineup.known_rules.fingerprint, start and start.fingerprint, *names, *bots
    return _kept(_Challenge(key, lineup, rivals, expert))


def _is_built_in(player: Player) -> bool:
    return bool(player.fingerprint) and type(player.strategy).__module__.startswith(_BUILT_IN)


@lru_cache(maxsize=256)
def _kept(challenge: _Challenge) -> Weights | None:
    def build() -> dict[str, Weights]:
        reply = _learn(challenge.lineup, challenge.rivals, challenge.expert)
        return {} if reply is None else {"weights": reply}

    may_be_stored = all(map(_is_built_in, challenge.rivals))
    return (cached("reply", repr(challenge.key), build) if may_be_stored else build()).get(
        "weights"
    )


def _learn(lineup: ReadyLineup, rivals: Sequence[Player], expert: Strategy) -> Weights | None:
    chance, pupil = np.random.RandomState(_SEED), Pupil()
    practice, trial = (Engine(lineup.rules, -_SEED - at, origin=lineup.origin) for at in range(2))
    seatings = _seatings([seat.character.name for seat in lineup.seats], rivals, chance)
    met = seatings[: _COURSE.rounds * SEATINGS_A_ROUND]
    lineups = [practice.lineup(each.with_own(pupil)) for each in met]
    games = _COURSE.rounds * min(len(met), SEATINGS_A_ROUND) * _COURSE.most_games + 2 * _TRIAL_GAMES
    share = min(1, _MOST_WORK / (games * _work_a_game(lineups[0])))
    if (course := _COURSE._replace(most_games=int(share * _COURSE.most_games))).most_games < BLOCK:
        return None
    reply = practise(grounding(lineup), lineups, course, chance).weights()
    tried = seatings[:_TRIAL_SEATINGS]
    is_better = _beats(Replying(reply), expert, trial, tried, int(share * _TRIAL_GAMES))
    return reply if is_better else None


def _seatings(
    names: Sequence[str], rivals: Sequence[Player], chance: np.random.RandomState
) -> list[_Seating]:
    """All of them, shuffled so that the characters take turns to be the challenger's."""
    orders = {tuple(id(each.strategy) for each in order): order for order in permutations(rivals)}
    every = list(product(sorted(set(permutations(names))), range(len(names)), orders.values()))
    turns, ranked = Counter[str](), list[tuple[int, str, Any]]()
    for at in chance.permutation(len(every)):
        characters, own, _ = every[at]
        turns[characters[own]] += 1
        ranked.append((turns[characters[own]], characters[own], at))
    return [_Seating(*every[at]) for *_, at in sorted(ranked)]


def _work_a_game(lineup: ReadyLineup) -> float:
    with borrow(kernel_for(lineup.structure)) as batch:
        batch.seat(lineup, lineup.numbers(lineup.seats), counting=False)
        solved = sum(
            ask(lineup.seats[question.seat].player, batch, question) is not None
            for question in batch.play(range(_SAMPLE_GAMES), asking=True)
        )
        counted = batch.rollouts + _A_TURN * int(batch.endings("turns").sum())
    return max(1, counted / _SAMPLE_GAMES + _SOLVING_DICE * solved)


def _beats(
    reply: Strategy, expert: Strategy, engine: Engine, seatings: Sequence[_Seating], games: int
) -> bool:
    """Whether the reply wins more than the expert in its place, in new games with the same luck."""
    each, lead, differing = range(math.ceil(games / len(seatings))), 0, 0
    for seating in seatings:
        replying, usual = (
            engine.outcomes(seating.with_own(strategy), each).winner == seating.own
            for strategy in (reply, expert)
        )
        lead += int(replying.sum()) - int(usual.sum())
        differing += int((replying != usual).sum())
    return lead > max(0, math.sqrt(differing) - _TOLERANCE * games)
