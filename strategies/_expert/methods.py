"""Which of its two methods the expert plays by, and the part of the rules that it goes by."""

from dataclasses import dataclass, field
from functools import lru_cache, reduce
from typing import Literal

from choc_sim import Rules

Method = Literal["tables", "mended tables", "learning"]

# The tables expect average cards, and play as if there were no limit on turns.
_DECK_IN_HANDS, _SHORTEST_LIMIT = 4, 40


@dataclass(frozen=True)
class Known:
    """Rules that are quick to hash."""

    rules: Rules = field(compare=False)
    fingerprint: str

    @classmethod
    def of(cls, rules: Rules) -> "Known":
        return cls(rules, rules.fingerprint)


def method_for(rules: Rules, players: int) -> Method:
    """Tables are "mended" where a card without copies once changed their play."""
    return "learning" if players > 2 else _duel_method(Known.of(rules))


def in_play(rules: Rules) -> Rules:
    """Without what no game can meet, so that rules which play alike give the same play."""
    return _in_play(Known.of(rules))


@lru_cache(maxsize=256)
def _in_play(known: Known) -> Rules:
    rules = known.rules
    idle = [name for name, card in rules.cards.items() if not (card.count and rules.game.hand_size)]
    return reduce(Rules.with_blank, idle, rules)


@lru_cache(maxsize=256)
def _duel_method(known: Known) -> Method:
    rules = in_play(known.rules)
    characters, game = list(map(rules.character, rules.characters)), rules.game
    deck = sum(card.count for card in rules.cards.values())
    dice = max((each.damage for one in characters for each in one.series.values()), default=0)
    one_hit_kills = dice + strongest_attack(rules) >= min(each.start_life for each in characters)
    is_unusual = deck < _DECK_IN_HANDS * game.hand_size or game.max_turns < _SHORTEST_LIMIT
    if rules.has_abilities or one_hit_kills or is_unusual:
        return "learning"
    return "tables" if strongest_attack(rules) == strongest_attack(known.rules) else "mended tables"


def strongest_attack(rules: Rules) -> int:
    return max((card.amount for card in rules.cards.values() if card.kind == "attack"), default=0)
