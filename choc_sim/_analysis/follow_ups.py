"""The further games that a run calls for once it has been played: challenges, causes and cures."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from .._base.mistakes import Key
from .._game.language.words import numbers_in
from .._game.tables.components import KINDS_WITHOUT_AMOUNT, KINDS_WITHOUT_COST, Card
from .._play.plan import Lineup, Probe
from .._play.played import Played
from .._play.probes import cause_probes, is_playable
from .._play.questions import Challenge, Exchange, Retouch
from .analysis import Analysis
from .cards import DEAD, NEAR_ENOUGH, OVERPOWERED, CardJudge
from .pools import Layout
from .ranking import strongest_first
from .totals import PooledTallies
from .verdicts import TOO_STRONG, TOO_WEAK

_TRIED_AT_ONCE, _MOST_TRIED = 2, 8


def follow_ups(played: Played) -> list[Probe]:
    """For the reference variant, and the strongest strategy of each tournament."""
    plan, probes = played.plan, list[Probe]()
    layouts = [Layout(tournament) for tournament in plan.tournaments]
    ranked = strongest_first(played, layouts, plan.reference)
    for layout in layouts:
        strategy = min(layout.strategies, key=ranked.index)
        if plan.exploitability:
            probes += _challenges(played, layout, strategy)
        if plan.outliers_only:
            probes += _exchanges(played, layout, strategy)
        if plan.card_worth:
            probes += _retouches(played, layout, strategy)
    return probes


def _challenges(played: Played, layout: Layout, strategy: str) -> Iterator[Probe]:
    plan, tournament = played.plan, layout.tournament
    asked = (probe.question for probe in plan.probes_of(plan.reference, tournament))
    if Challenge(None) not in asked:
        team = (strategy,) * tournament.players
        lineups = {Lineup(lineup.characters, team): None for lineup in tournament.lineups}
        for seat in None, *range(tournament.players):
            yield Probe(plan.reference.name, tournament.name, Challenge(seat), tuple(lineups))


def _exchanges(played: Played, layout: Layout, strategy: str) -> Iterator[Probe]:
    variant, tournament = played.plan.reference, layout.tournament
    if any(isinstance(probe.question, Exchange) for probe in played.plan.probes):
        return
    verdicts = Analysis(played).tables["verdicts"]
    ranked = verdicts[verdicts["strategy"] == strategy].sort_values("edge")
    weak, strong = (
        ranked.loc[ranked["verdict"] == each, "character"] for each in (TOO_WEAK, TOO_STRONG)
    )
    for probe in cause_probes(variant, tournament, {*weak[:1], *strong[-1:]}):
        yield replace(probe, lineups=tuple(at for at in probe.lineups if strategy in at.strategies))


def _retouches(played: Played, layout: Layout, strategy: str) -> Iterator[Probe]:
    variant, tournament = played.plan.reference, layout.tournament
    judge, bot = (
        CardJudge(PooledTallies(played, layout, [variant])),
        layout.strategies.index(strategy),
    )
    lineups = tuple(lineup for lineup in tournament.lineups if strategy in lineup.strategies)
    trials = list(judge.trials(0))
    for at, (name, card) in enumerate(variant.rules.cards.items()):
        tried = [trial for place, trial in trials if place == (bot, at)]
        share = judge.worths.value[0, bot, at] / judge.typical.value[0, bot, 0]
        is_off = judge.verdicts[0, bot, at] in (DEAD, OVERPOWERED) and not np.isnan(share)
        if not is_off or any(trial.distance <= NEAR_ENOUGH for trial in tried):
            continue
        changes = (
            (("cards", name, *key), value) for key, value in dict.fromkeys(_changes(card, share))
        )
        playable = (
            change
            for change in changes
            if is_playable(Retouch(*change, strategy, None), variant, tournament)
        )
        for change in islice(playable, len(tried), min(len(tried) + _TRIED_AT_ONCE, _MOST_TRIED)):
            for seat in None, *range(tournament.players):
                yield Probe(
                    variant.name, tournament.name, Retouch(*change, strategy, seat), lineups
                )


def _changes(card: Card, share: float) -> Iterator[tuple[Key, int]]:
    """The likeliest cures first, for a card that is worth this share of a typical one."""
    numbers: dict[Key, int] = {
        ("does", at): word.number for at, word in enumerate(numbers_in(card.does or ""))
    }
    if card.kind not in (*KINDS_WITHOUT_AMOUNT, "special"):
        numbers = {("amount",): card.amount} | numbers
    if share > 1:
        steps = [1 / share, 1 / share / 2, 2 / share]
        costs = [card.cost + more for more in (2, 4, 6)]
    else:
        steps = [2, 4, 8]
        costs = [card.cost // 2, card.cost // 4, 0]
    ladders = [
        [(key, new) for step in steps if (new := max(1, round(max(old, 1) * step))) != old]
        for key, old in numbers.items()
        if old or share < 1
    ]
    if card.kind not in KINDS_WITHOUT_COST:
        by_cost: list[tuple[Key, int]] = [(("cost",), new) for new in costs if new != card.cost]
        ladders.insert(0 if card.cost and share < 1 else 1, by_cost)
    for ladder in ladders:
        yield from ladder
