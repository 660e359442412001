"""Puts the engine's inputs and outputs in the referee's terms."""

from collections import Counter
from functools import cache
from pathlib import Path

import numpy as np

from choc_sim import Rules
from choc_sim._engine.engine import Player
from choc_sim._game import tally as layout
from choc_sim._play.bots.bot import find_bot
from tests.referee.table import CHARACTER, DEFENCE, GAME, POWER

ABILITIES = Rules.from_file(Path(__file__).with_name("abilities.toml"))
OPTIONS = Rules.from_file(Path(__file__).with_name("options.toml"))

FIELDS = {name: f.axes for name, f in vars(layout.Tally).items() if isinstance(f, layout._Field)}


@cache
def built_in(name):
    return find_bot(name, {}, Path()).build()


def players_of(lineup):
    pairs = [seat.split(":") for seat in lineup]
    return [Player(character, built_in(name), name) for character, name in pairs]


def figures_of(tally, case):
    """Every count of the tally, summed over replicates, under the keys of `CountedGame`."""
    figures = Counter({("lengths", turns): int(games) for turns, games in enumerate(tally.lengths)})
    names = {
        "card": list(case.rules.cards),
        "measure": layout.MEASURES,
        "seat": range(tally.players),
    }
    sources = [sources_of(case.rules, seat.split(":")[0]) for seat in case.lineup]
    for field, axes in FIELDS.items():
        counts = getattr(tally, field)
        if axes[-1] == "replicate":
            counts, axes = counts.sum(axis=-1), axes[:-1]
        for position in map(tuple, np.argwhere(counts)):
            key = [
                sources[position[0]][index] if axis == "source" else names[axis][index]
                for axis, index in zip(axes, position, strict=True)
            ]
            figures[field, *key] = int(counts[position])
    return +figures


def sources_of(rules, character):
    board = enumerate(rules.character(character).series, start=layout.FIRST_SERIES)
    deck = enumerate(rules.cards, start=layout.FIRST_CARD)
    abilities = [GAME, CHARACTER, *(("token", name) for name in rules.tokens)]
    return (
        {layout.POWER: POWER, layout.DEFENCE: DEFENCE}
        | {index: ("series", name) for index, name in board}
        | {index: ("card", name) for index, name in deck}
        | dict(enumerate(abilities, start=layout.FIRST_CARD + len(rules.cards)))
    )
