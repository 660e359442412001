"""Findings on what decides games: where a character gains its edge, and which cards matter."""

from collections.abc import Iterator

import numpy as np

from ..._game.tally import DAMAGE, DEFENCE, FIRST_CARD, FIRST_SERIES, HEAL, POWER
from ..card_table import opening_lift, worth
from ..estimates import Floats
from ..verdicts import Contest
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
    swing = dict(zip(SOURCES.values(), _life_swing(scene, contest, character), strict=True))
    sign = 1 if strong else -1
    ranked = sorted(swing, key=lambda source: -sign * swing[source])
    least = MINOR * sign * swing[ranked[0]]
    if least <= 0:
        return
    causes = [source for source in ranked if sign * swing[source] >= least]
    offsets = [source for source in ranked if sign * swing[source] <= -least]
    because, despite = (
        listed(f"{source} ({swing[source]:+.1f})" for source in part) for part in (causes, offsets)
    )
    text = (
        f"{scene.under(contest)}, {character}'s {'edge' if strong else 'weakness'} comes from "
        f"{because}{despite and f', despite {despite}'}, in life per game against an opponent."
    )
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
    ahead, behind = (
        ("a player would most miss", "a blank does better than")
        if against_blank
        else ("an opening hand gains most from", "the weakest start is with")
    )
    parts = [
        f"{words} {cards(names)}" for words, names in ((ahead, best), (behind, worst)) if names
    ]
    return f"{', and '.join(parts)}, in points of win rate"


def _life_swing(scene: Scene, contest: Contest, character: str) -> Floats:
    """Damage dealt plus life healed per game, less an opponent's in the same games, by source."""
    batch = scene.batch(contest.tournament.name)
    pools, players = batch.layout.by_character, contest.tournament.players
    life = batch.tally.actions[..., DAMAGE] + batch.tally.actions[..., HEAL]
    parts = np.split(life, list(SOURCES)[1:], axis=-1)
    own = np.stack([part.sum(axis=-1) for part in parts], axis=-1)
    lead = players * own - own.sum(axis=2, keepdims=True)
    at = 0, pools.keys.index((contest.strategy, character))
    games = batch.total(pools, batch.sizes)[at]
    return np.asarray(batch.total(pools, lead)[at] / games / (players - 1))
