"""How variants stand to one another."""

from collections.abc import Iterable
from dataclasses import replace

from .._game.rules import Rules
from .._play.plan import Lineup, Plan, Variant


def references(plan: Plan) -> list[int]:
    """For each variant, the position of the one that it is compared to."""
    positions = {variant.name: position for position, variant in enumerate(plan.variants)}
    return [positions[variant.compared_to] for variant in plan.variants]


def plays_alike(one: Variant, other: Variant, lineups: Iterable[Lineup]) -> bool:
    """Whether nothing that differs between the two can reach these line-ups."""
    if one is other:
        return True
    lineups = list(lineups)
    characters = {name for lineup in lineups for name in lineup.characters}
    strategies = {name for lineup in lineups for name in lineup.strategies}
    players = len(lineups[0].characters)
    return (
        all(one.bots[name].fingerprint == other.bots[name].fingerprint for name in strategies)
        and _common(one.rules, players) == _common(other.rules, players)
        and all(_own(one.rules, name) == _own(other.rules, name) for name in characters)
    )


def _common(rules: Rules, players: int) -> object:
    game = rules.game
    deck = [(name, card) for name, card in rules.cards.items() if card.count and game.hand_size]
    numbers = dict(game, start_life=None, power_cost=None, start_mana=game.start_mana[:players])
    return numbers, rules.readings, deck


def _own(rules: Rules, name: str) -> object:
    character = rules.character(name)
    return replace(character, power=character.power.model_copy(update={"cost": None}))
