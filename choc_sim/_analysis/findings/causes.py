"""Findings on what decides games: where a character gains its edge, and which cards matter."""

from collections.abc import Iterator

import numpy as np

from ..._engine.tally import DAMAGE, DEFENCE, FIRST_CARD, FIRST_SERIES, HEAL, POWER
from ..card_table import opening_lift, worth
from ..contests import Contest
from ..estimates import Floats
from .finding import Finding, listed
from .scene import Scene

# Damage is tallied after blocks, so a good blocker shows as its opponents' dice doing less.
SOURCES = {
    POWER: "powers",
    DEFENCE: "defence counters and healing",
    FIRST_SERIES: "dice and blocks",
    FIRST_CARD: "cards",
}
# Sources that give less than this share of what the main one does are left unsaid.
MINOR = 0.25
MOST_CARDS = 3


def cause(scene: Scene, contest: Contest, character: str, strong: bool) -> Iterator[Finding]:
    """Where a strong character gains life on its opponents, or a weak one loses it."""
    swing = _life_swing(scene, contest, character) * (1 if strong else -1)
    if swing.max() < 0.1:
        return
    labels = list(SOURCES.values())
    main = (at for at in np.argsort(-swing) if swing[at] >= MINOR * swing.max())
    parts = listed(f"{swing[at]:.1f} through {labels[at]}" for at in main)
    verb = "gains on" if strong else "loses to"
    text = f"In life per game, {character} {verb} an opponent {parts}."
    where = scene.variant.name, contest.tournament.name, contest.strategy
    yield Finding("cause", text, (character,), *where)


def cards_that_matter(scene: Scene) -> Iterator[Finding]:
    """Under the strongest strategy that has enough games to tell some card from nothing."""
    names = list(scene.variant.rules.cards)
    for contest in scene.characters:
        batch = scene.batch(contest.tournament.name)
        if scene.plan.card_worth:
            effects = worth(scene.played, [scene.variant], batch)
        else:
            effects = opening_lift(batch)[1]
        effect = effects[0, batch.layout.strategies.index(contest.strategy)]
        comparisons = max(1, len(names) * len(scene.characters))
        sure = effect.difference_interval(comparisons).excludes_zero
        found = {names[at]: effect.value[at] for at in np.argsort(-effect.value) if sure[at]}
        if found:
            yield scene.finding("cards", contest, _card_clause(found, scene.plan.card_worth), found)
            return


def _card_clause(effects: dict[str, float], against_blank: bool) -> str:
    def cards(names: list[str]) -> str:
        return listed(f"{name} ({effects[name] * 100:+.1f})" for name in names[:MOST_CARDS])

    best = [name for name, effect in effects.items() if effect > 0]
    worst = [name for name, effect in reversed(effects.items()) if effect < 0]
    parts = [f"gains most from {cards(best)}"] if best else []
    parts += [f"loses most by {cards(worst)}"] if worst else []
    measure = "against a blank" if against_blank else "in the opening hand"
    return f"a player {', and '.join(parts)}, in points of win rate {measure}"


def _life_swing(scene: Scene, contest: Contest, character: str) -> Floats:
    """Damage dealt plus life healed per game, less an opponent's in the same games, by source."""
    batch = scene.batch(contest.tournament.name)
    pools, players = batch.layout.by_character, contest.tournament.players
    life = batch.tally.actions[..., DAMAGE] + batch.tally.actions[..., HEAL]
    own = np.add.reduceat(life, list(SOURCES), axis=-1)
    lead = players * own - own.sum(axis=2, keepdims=True)
    at = 0, pools.keys.index((contest.strategy, character))
    games = batch.total(pools, batch.sizes)[at]
    return np.asarray(batch.total(pools, lead)[at] / games / (players - 1))
