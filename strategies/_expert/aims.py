"""The ways of keeping dice that the expert chooses among."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np
from numpy.typing import NDArray

from choc_sim import Aim, Character, Rules

_MOST_AIMS, _MOST_WRITTEN = 24, 20


def distinct_aims(rules: Rules, character: Character) -> list[Aim]:
    """Aims that differ in their chances. The first is for a game with no end in sight."""
    by_chances: dict[tuple[float, ...], Aim] = {}
    for aim in _candidates(character):
        by_chances.setdefault(aim.chances(character, rules.game.rolls), aim)
    written = min(sum(bool(series.does) for series in character.series.values()), _MOST_WRITTEN)
    return list(by_chances.values())[: _MOST_AIMS + 2 * written]


def chances(aims: list[Aim], character: Character, rolls: int) -> NDArray[np.float32]:
    """Shape (aims, series + 1): the chance of each series, then of claiming none."""
    rows = [aim.chances(character, rolls) for aim in aims]
    return np.array([(*row, 1 - math.fsum(row)) for row in rows], np.float32)


def _candidates(character: Character) -> Iterator[Aim]:
    """A wide spread around the usual aim. Looking ahead decides which suits which position."""
    board, power = character.series, character.power
    # It reads no sentence, but guesses that one is worth about as much as anything else.
    typical = max(sum(series.damage for series in board.values()) / max(len(board), 1), 1)
    written = [name for name, series in board.items() if series.does]
    guesses = {name: typical for name in written if not board[name].damage}
    worth = max(power.damage + power.heal, 2 * typical if power.does else 1)
    price = worth / character.power_cost
    # A power takes the place of a turn of dice, so mana is usually worth less than it buys.
    usual = Aim(damage=1, mana=price / 2, heal=1, bonus=guesses)
    yield usual
    # For each series with a sentence, one aim seeks it and one shuns it.
    for name, size in product(written, (3, -3)):
        yield replace(usual, bonus=guesses | {name: size * typical})
    yield from (replace(usual, mana=price * share) for share in (1e-3, 1 / 4, 1, 4))
    yield from (replace(usual, heal=weight) for weight in (1e-3, 4))
    # Near the end it matters to reach an amount: the damage that kills, the mana that pays.
    top = max(usual.worths(character), default=0)
    for urgency, payout in product((4, 1 / 4), ("mana", "damage")):
        amounts = {name: getattr(series, payout) for name, series in board.items()}
        for least in sorted(set(amounts.values()) - {0}):
            enough = {name: top * urgency for name in board if amounts[name] >= least}
            yield replace(usual, bonus=guesses | enough)
