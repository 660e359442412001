"""Whether a variant is near enough to its origin for what was learnt there to be of use."""

from collections import Counter
from collections.abc import Hashable
from typing import NamedTuple

from choc_sim import Rules
from choc_sim._game.gameplay.clauses import uses_of

from .methods import in_play, method_for

# Of the smaller of two numbers. Further off, as with a cost of 3 for 5, a polish falls short.
_MOST_PER_CENT = 140
_SIZES_OF_THE_GAME = "hand_size", "mana_pool", "rolls", "max_turns"


class _Parts(NamedTuple):
    shape: list[object]
    """It must be the same."""
    sizes: Counter[Hashable]
    """They set the pace of the whole game, so that even one more may be too far."""
    amounts: Counter[Hashable]


def starting_point(rules: Rules, players: int, origin: Rules | None) -> Rules | None:
    """The other rules, if any, that such a table's learning starts from.

    `rules` has the seated characters alone, and so has the answer.
    """
    if origin is None or method_for(rules, players) != "learning":
        return None
    if not rules.characters.keys() <= origin.characters.keys():
        return None
    own, start = in_play(rules), in_play(origin.only(rules.characters))
    if own.fingerprint == start.fingerprint or method_for(start, players) != "learning":
        return None
    return start if _is_near(own, start) else None


def _is_near(rules: Rules, origin: Rules) -> bool:
    new, old = _parts(rules), _parts(origin)
    return (
        new.shape == old.shape
        and _are_within(new.sizes, old.sizes, step=0)
        and _are_within(new.amounts, old.amounts, step=1)
    )


def _are_within(new: Counter[Hashable], old: Counter[Hashable], step: int) -> bool:
    pairs = (sorted((new[key], old[key])) for key in {*new, *old})
    return all(100 * high <= _MOST_PER_CENT * low or high <= low + step for low, high in pairs)


def _parts(rules: Rules) -> _Parts:
    game, readings = rules.game, dict(rules.readings)
    amounts = Counter[Hashable]({"overheal": readings.pop("overheal")})
    amounts["extra rolls"] = game.extra_rolls
    amounts.update(dict(enumerate(game.start_mana)))
    amounts.update({(name, "max"): token.max for name, token in rules.tokens.items()})
    sizes = Counter[Hashable]({key: getattr(game, key) for key in _SIZES_OF_THE_GAME})
    shape: list[object] = [readings, list(rules.tokens)]
    for name, card in rules.cards.items():
        shape.append((name, card.kind))
        amounts[name, "count"], amounts[name, "cost"] = card.count, card.cost
    for name in rules.characters:
        character = rules.character(name)
        shape.append([(at.pattern, at.faces, at.needs) for at in character.series.values()])
        sizes[name, "life"], sizes[name, "cost"] = character.start_life, character.power_cost
        amounts[name, "share blocked"] = sum(face.block_percent for face in character.defence)
        for clause, entry, values, _ in uses_of(rules, character):
            amounts.update({(name, clause, entry, at): value for at, value in enumerate(values)})
            if not clause.is_key:  # A 0 in a sentence switches a part of it off.
                shape.append((clause, entry, [value > 0 for value in values]))
    return _Parts(shape, sizes, amounts)
