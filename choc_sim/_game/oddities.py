"""What is legal in a set of rules, but most likely not what the designer meant."""

from collections.abc import Iterator
from functools import lru_cache

from .._base.names import shown
from .components import Power, Series
from .dice import rolls_meeting
from .rulebook import Character, Rulebook
from .rules_sheet import on_common_board


def oddities(rules: Rulebook, players: int) -> Iterator[str]:
    """`players` is the largest table that will be played."""
    yield from _idle_series(rules)
    for character in map(rules.character, rules.characters):
        yield from _idle_power(rules, character)
    if (wanted := sum(rules.game.start_mana[:players])) > rules.game.mana_pool:
        yield (
            f"start_mana asks for {wanted} mana, and the pool holds {rules.game.mana_pool}: "
            "the last seats get less than theirs."
        )


def _idle_series(rules: Rulebook) -> Iterator[str]:
    common = _never_claimed(tuple(on_common_board(rules).series.items()))
    own = {
        name: _never_claimed(tuple(rules.character(name).series.items()))
        for name, entry in rules.characters.items()
        if entry.series
    }
    for series, reason in common.items():
        yield f"the series {shown(series)} is never worth claiming: {reason}."
    for name, idle in own.items():
        for series in (series for series in idle if series not in common):
            yield f"the series {shown(series)} is never worth claiming for {name}: {idle[series]}."


@lru_cache(maxsize=256)
def _never_claimed(board: tuple[tuple[str, Series], ...]) -> dict[str, str]:
    """Each series that no roll makes the best choice, whatever a player values, and why."""
    met = rolls_meeting(series for _, series in board)
    idle = {}
    for at, (name, series) in enumerate(board):
        # Of two series that pay alike, the earlier one is taken.
        rivals = [
            other
            for other, (_, rival) in enumerate(board)
            if _pays_as_much(rival, series) and (other < at or not _pays_as_much(series, rival))
        ]
        if not (series.damage or series.mana or series.heal):
            idle[name] = "it pays nothing"
        elif not (met[at] & ~met[rivals].any(axis=0)).any():
            better = " or ".join(
                board[other][0] for other in rivals if (met[other] & met[at]).any()
            )
            idle[name] = f"the same dice always make {better}, which pays at least as much"
    return idle


def _pays_as_much(rival: Series, series: Series) -> bool:
    as_sure = rival.unblockable or not (series.unblockable and series.damage)
    payouts = ("damage", "mana", "heal")
    return as_sure and all(getattr(rival, key) >= getattr(series, key) for key in payouts)


def _idle_power(rules: Rulebook, character: Character) -> Iterator[str]:
    power, cost, pool = f"the power of {character.name}", character.power_cost, rules.game.mana_pool
    if cost > pool:
        yield f"{power} can never be paid: it costs {cost} mana, and the pool holds {pool}."
    elif cost > max(rules.game.start_mana) and not _gains_mana(rules, character):
        yield f"{power} can never be paid: no series, card or defence face gives it mana."
    if character.power == Power(cost=character.power.cost):
        yield f"{power} does nothing, yet greedy will spend turns on it."


def _gains_mana(rules: Rulebook, character: Character) -> bool:
    deck = rules.cards.values() if rules.game.hand_size else ()
    return (
        any(series.mana for series in character.series.values())
        or any(face.mana or face.steal for face in character.defence)
        or any(card.count and card.amount and card.kind in ("mana", "steal") for card in deck)
    )
