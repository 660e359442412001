"""Turns rules, a character and a strategy into the tables that the kernels read."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._base import limits
from .._game.aim import Aim, rolls_used
from .._game.dice import rolls_meeting, series_chances
from .._game.rules import Card, Character, Rules, Series
from . import batch
from .blame import blaming_decision, illegal
from .kernels.answers import CERTAIN
from .strategy import Strategy

DECISIONS = {
    batch.POWER_OR_DICE: "use_power",
    batch.AIM: "choose_aim",
    batch.CARD: "choose_card",
    batch.EXTRA_AIM: "choose_aim",
    batch.VICTIM: "choose_victim",
    batch.SHIELD_OR_NOT: "use_shield",
}


class Player(NamedTuple):
    character: str
    strategy: Strategy
    name: str
    """What error messages call the strategy."""


@dataclass(frozen=True)
class PreparedSeat:
    character: Character
    aims: tuple[Aim, ...]
    tables: NDArray[np.void]
    """One `batch.SEAT`."""
    decides: bool
    """Whether the strategy overrides any decision."""


def common_tables(rules: Rules) -> NDArray[np.void]:
    tables = np.zeros((), batch.COMMON_RULES)
    values = vars(rules.game) | vars(rules.readings) | {"card_types": len(rules.cards)}
    for field in values.keys() & set(batch.COMMON_RULES.names or ()):
        tables[field] = values[field]
    for position, card in enumerate(rules.cards.values()):
        tables["copies"][position] = card.count
        tables["stands"][position] = rules.readings.standing_shield and card.kind == "shield"
    return tables


def prepare_seat(rules: Rules, player: Player) -> PreparedSeat:
    character = rules.character(player.character)
    own_rules = rules.only([player.character])
    seat = np.zeros((), batch.SEAT)
    _enter_character(seat, rules, character)
    _enter_cards(seat, list(rules.cards.values()), character)
    aims = _aims(own_rules, character, player)
    seat["aims"] = len(aims)
    board = tuple(character.series.values())
    for position, aim in enumerate(aims):
        for extra, most in enumerate((rules.game.rolls, rules.game.extra_rolls)):
            odds = _odds(board, aim.worths(character), rolls_used(aim, most))
            seat["odds"][extra, position, : len(board)] = odds
    _enter_list(seat["card_order"], _card_order(own_rules, character, player))
    for phase, decision in DECISIONS.items():
        method = getattr(player.strategy, decision)
        seat["decides"][phase] = getattr(method, "__func__", None) is not vars(Strategy)[decision]
    if rules.readings.standing_shield:  # A shield on the table stops the card, wanted or not.
        seat["decides"][batch.SHIELD_OR_NOT] = False
    return PreparedSeat(character, aims, seat, bool(seat["decides"].any()))


def _enter_character(seat: Any, rules: Rules, character: Character) -> None:
    power, faces = character.power, character.defence
    seat["start_life"] = character.start_life
    seat["most_life"] = character.start_life + rules.readings.overheal
    seat["power_cost"] = character.power_cost
    seat["takes_mana"] = power.steal or power.drain or any(f.steal or f.drain for f in faces)
    _enter_payouts(seat["power"], [vars(power) | {"sure_damage": power.damage}])
    _enter_payouts(seat["faces"], [vars(face) | {"damage": face.counter} for face in faces])
    board = [
        vars(series) | ({"sure_damage": series.damage, "damage": 0} if series.unblockable else {})
        for series in character.series.values()
    ]
    _enter_payouts(seat["series"], board)


def _enter_cards(seat: Any, cards: Sequence[Card], character: Character) -> None:
    effects = [{"damage" if card.kind == "attack" else card.kind: card.amount} for card in cards]
    _enter_payouts(seat["cards"], effects)
    seat["kind"][: len(cards)] = [batch.KINDS.index(card.kind) for card in cards]
    payouts = (max(series.damage, series.mana, series.heal) for series in character.series.values())
    seat["extra_dice_bound"][seat["kind"] == batch.EXTRA_DICE] = max(payouts, default=0)
    _enter_list(seat["shields"], np.flatnonzero(seat["kind"] == batch.SHIELD).tolist())


def _enter_payouts(table: Any, entries: Sequence[dict[str, Any]]) -> None:
    table["size"] = len(entries)
    for position, entry in enumerate(entries):
        for effect, amount in entry.items():
            if amount and effect in batch.EFFECTS:
                table[effect][position] = amount


def _enter_list(table: Any, cards: Sequence[int]) -> None:
    table[: len(cards) + 1] = [*cards, batch.NONE]


@lru_cache(maxsize=4096)
def _odds(board: tuple[Series, ...], worths: tuple[float, ...], rolls: int) -> NDArray[np.float64]:
    chances = series_chances(rolls_meeting(board), np.array([worths], np.float64), rolls).ravel()
    return np.minimum(np.rint(np.cumsum(chances[::-1])[::-1] * CERTAIN), CERTAIN)


def _aims(rules: Rules, character: Character, player: Player) -> tuple[Aim, ...]:
    with blaming_decision(player.name, "aims"):
        aims = player.strategy.aims(rules, character)
    listed = isinstance(aims, Sequence) and all(isinstance(aim, Aim) for aim in aims)
    if not listed or not 1 <= len(aims) <= limits.AIMS:
        raise illegal(
            player.name,
            player.strategy,
            "aims",
            f"{aims!r:.80}",
            f"a list of 1 to {limits.AIMS} Aim objects",
        )
    for aim in aims:
        if unknown := aim.bonus.keys() - character.series.keys():
            allowed = f"a bonus only for {character.name}'s series: {', '.join(character.series)}"
            raise illegal(
                player.name, player.strategy, "aims", f"a bonus for {min(unknown)!r}", allowed
            )
    return tuple(aims)


def _card_order(rules: Rules, character: Character, player: Player) -> list[int]:
    with blaming_decision(player.name, "card_order"):
        kinds = list(player.strategy.card_order(rules, character))
    known = (*batch.KINDS, "skip")
    if any(kind not in known for kind in kinds):
        raise illegal(
            player.name,
            player.strategy,
            "card_order",
            repr(kinds),
            f"a list of kinds: {', '.join(known)}",
        )
    kinds += batch.KINDS
    if rules.readings.card_optional and "skip" in kinds:
        kinds = kinds[: kinds.index("skip")]
    cards = list(rules.cards.values())
    return sorted(
        (position for position, card in enumerate(cards) if card.kind in kinds),
        key=lambda position: (kinds.index(cards[position].kind), -cards[position].amount),
    )
