"""What an experiment is about, where it does not say."""

from typing import NamedTuple

from .._play.experiment_file import Focus
from .._play.plan import Plan
from .pools import Layout


class Varied(NamedTuple):
    """What differs between the reference and any other variant."""

    tables: set[str]
    """Of the rules, and "bots"."""
    game: set[str]
    """The keys of [game]."""
    cards: list[str]
    bots: list[str]


def varied_in(plan: Plan) -> Varied:
    own, rules = plan.reference, [variant.rules for variant in plan.variants]
    tables = {
        table
        for table in ("game", "readings", "series", "characters", "cards", "tokens")
        if any(getattr(each, table) != getattr(own.rules, table) for each in rules)
    }
    game = {
        key for key, value in own.rules.game if any(getattr(r.game, key) != value for r in rules)
    }
    cards = [
        name
        for name, card in own.rules.cards.items()
        if "cards" in tables and any(each.cards.get(name) != card for each in rules)
    ]
    bots = [
        name
        for name, bot in own.bots.items()
        if any(each.bots[name].fingerprint != bot.fingerprint for each in plan.variants)
    ]
    return Varied(tables | ({"bots"} if bots else set()), game, cards, bots)


def inferred_focus(plan: Plan, varied: Varied, layouts: list[Layout]) -> Focus:
    mixed = sum(layout.mixed for layout in layouts)
    if plan.card_worth or (varied.tables == {"cards"} and len(varied.cards) == 1):
        return "cards"
    if varied.tables == {"game"} and varied.game == {"start_mana"}:
        return "seats"
    if varied.tables == {"game"} and varied.game <= {"start_life", "max_turns"}:
        return "length"
    if 2 * mixed > len(layouts) or (mixed and varied.tables == {"bots"}):
        return "skill"
    return "characters"
