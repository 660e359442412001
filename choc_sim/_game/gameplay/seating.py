"""Enters rules, a character and a strategy's habits as the numbers that the turn reads."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, product
from typing import Any, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from ..._base import limits
from ..aim import Aim, rolls_used
from ..dice import chances_on
from ..language.effects import GainWilds
from ..machines.lanes import PAGE
from ..machines.records import Records, blank, fill_lookups
from ..tables.components import CardKind
from ..tables.rulebook import Character, Rulebook
from .clauses import MOST_WILDS, Structure, Use, uses_of
from .state import STOPS, LineupNumbers, RuleNumbers, SeatNumbers, Stop

KINDS: dict[str, int] = {kind: code for code, kind in enumerate(get_args(CardKind), start=1)}
"""How the turn knows each kind of card. 0 is no card."""
CERTAIN = 2**31 - 1


class Habits(NamedTuple):
    """What a strategy settles before a game."""

    aims: Sequence[Aim] = ()
    card_order: Sequence[str] = ()
    """Kinds of card, and perhaps "skip"."""
    decides: frozenset[Stop] = frozenset()
    """The decisions that it must be asked for."""


def rule_numbers(rules: Rulebook, structure: Structure) -> Records:
    numbers: Any = np.zeros((), RuleNumbers.dtype(structure.sizes()))
    for key in ("hand_size", "mana_pool", "max_turns", "rolls", "extra_rolls", "start_mana"):
        numbers[key] = getattr(rules.game, key)
    for key in ("block_covers_card", "defence_on_miss", "defence_after_power", "dying_counter"):
        numbers[key] = -getattr(rules.readings, key)
    copies = [card.count for card in rules.cards.values()]
    numbers["copies_up_to"], numbers["deck_size"] = list(accumulate(copies)), sum(copies)
    numbers["most_tokens"] = [token.max for token in rules.tokens.values()]
    _enter(numbers["powers_of_two"], [1 << bit for bit in range(8)])
    return np.asarray(numbers)


def seat_numbers(
    rules: Rulebook,
    structure: Structure,
    character: Character,
    habits: Habits,
    blank: str | None = None,
) -> Records:
    """The card named as `blank` does nothing in this seat, but is chosen as it always was."""
    acting = rules if blank is None else rules.with_blank(blank)
    seat: Any = np.zeros((), SeatNumbers.dtype(structure.sizes()))
    seat["start_life"], seat["power_cost"] = character.start_life, character.power_cost
    seat["most_life"] = character.start_life + rules.readings.overheal
    shares = [face.block_percent for face in character.defence]
    seat["blocks_a_share"] = -any(shares)
    _enter(seat["block_percent"], shares)
    _enter_clauses(seat, structure, uses_of(acting, character))
    _enter(seat["kind"], [KINDS[card.kind] for card in acting.cards.values()])
    _enter(seat["amount"], [card.amount for card in acting.cards.values()])
    _enter(seat["cost"], costs := [card.cost for card in rules.cards.values()])
    seat["has_costs"] = -any(costs)
    _enter_card_order(seat, rules, habits.card_order)
    _enter_odds(seat, rules, structure, character, habits.aims)
    seat["decides"] = [-(decision in habits.decides) for decision in STOPS]
    return np.asarray(seat)


def lineup_numbers(structure: Structure, rules: Records, seats: Sequence[Records]) -> Records:
    lineup = blank(LineupNumbers.dtype(structure.sizes()))
    # As bytes, which NumPy copies at once and not field by field.
    parts = [part[None].view(np.uint8) for part in (rules, *seats)]
    np.concatenate(parts, out=lineup.view(np.uint8))
    return lineup


def ways_to_roll(rules: Rulebook, structure: Structure) -> list[tuple[int, int]]:
    """The rolls and wilds of each: first the extra dice, then all that a turn can have."""
    in_a_turn = product(range(1, limits.ROLLS + 1), range(MOST_WILDS + 1))
    usual = in_a_turn if structure.changes_dice else [(rules.game.rolls, 0)]
    return [(rules.game.extra_rolls, 0), *usual]


def odds_of(chances: NDArray[np.float64]) -> NDArray[np.float64]:
    """Along the last axis: the chance of each series or a later one, in steps of the luck."""
    later = np.cumsum(chances[..., ::-1], axis=-1)[..., ::-1]
    return np.minimum(np.rint(later * CERTAIN), CERTAIN)


def _enter_clauses(seat: Any, structure: Structure, uses: Iterable[Use]) -> None:
    entries = seat["numbers"].shape[1] * PAGE
    is_user, numbers = (np.zeros((len(seat[key]), entries), int) for key in ("is_user", "numbers"))
    users = seat["users"].view(np.uint64)
    for clause, entry, values, _ in uses:
        position, first = structure.places[clause]
        users[position] |= np.uint64(1 << entry)
        is_user[position, entry] = -1
        numbers[first : first + len(values), entry] = values
    fill_lookups(seat["is_user"], is_user)
    fill_lookups(seat["numbers"], numbers)
    seat["only_numbers"] = numbers.sum(axis=1).astype(np.int16)


def _enter_card_order(seat: Any, rules: Rulebook, liked: Sequence[str]) -> None:
    """Kinds that are left out come last, but for specials, which then follow the attacks."""
    kinds = list(dict.fromkeys([*liked, *KINDS, "skip"]))
    if "special" not in liked:
        kinds.remove("special")
        kinds.insert(kinds.index("attack") + 1, "special")
    ranks = [
        (kinds.index(card.kind), -card.amount, at) for at, card in enumerate(rules.cards.values())
    ]
    from_last = {at: liking for liking, (*_, at) in enumerate(sorted(ranks, reverse=True), start=1)}
    _enter(seat["liking"], [from_last[at] for *_, at in ranks])
    seat["may_skip"] = -rules.readings.card_optional
    _enter(seat["rather_skips"], [-(rank > kinds.index("skip")) for rank, *_ in ranks])


def _enter_odds(
    seat: Any, rules: Rulebook, structure: Structure, character: Character, aims: Sequence[Aim]
) -> None:
    board = tuple(character.series.values())
    for way, (rolls, wilds) in enumerate(ways_to_roll(rules, structure)):
        if not wilds or structure.has(GainWilds):
            for position, aim in enumerate(aims):
                chances = chances_on(board, aim.worths(character), rolls_used(aim, rolls), wilds)
                seat["odds"][position, way, : len(board)] = odds_of(np.array(chances))


def _enter(lookup: NDArray[np.uint8], entries: Sequence[int]) -> None:
    padded = np.zeros(len(lookup) * PAGE, int)
    padded[: len(entries)] = entries
    fill_lookups(lookup, padded)
