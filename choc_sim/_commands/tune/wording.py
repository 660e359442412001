"""Words for figures, goals and ranges."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from ..._base import limits
from ..._base.messages import all_of, any_of, say, say_number, to_say
from ..._base.names import as_toml
from ..._game.description.path_names import name_of
from ..._game.rules import Rules
from ..._play.variants import Knob
from .goals import Figure, Gauge, Reading
from .judgement import MET, NOT_MET, UNDECIDED
from .space import is_number

VERDICTS = {MET: to_say("met"), NOT_MET: to_say("not met"), UNDECIDED: to_say("undecided")}


class Amount(NamedTuple):
    value: str
    margin: str = ""

    def __str__(self) -> str:
        return f"{self.value} {self.margin}".strip()


def amount(gauge: Gauge, reading: Reading, at: int, signed: bool = False) -> Amount:
    """In turns or points, with the margin rounded up and digits enough to compare with the goal."""
    if reading.missing[at]:
        return Amount(say("unknown"))
    figure = gauge.figures[at]
    factor = 1 if figure.unit == "turns" else 100
    digits = 2 if figure.scale * factor >= 0.1 else 3
    value, margin = reading.values[at] * factor, reading.margins(gauge.comparisons)[at] * factor
    if figure.unit == "gap" and not signed:
        value = abs(value)
    return Amount(
        say_number(value, f"{'+' * signed}z.{digits}f"),
        "±" + say_number(math.ceil(margin * 10**digits) / 10**digits, f".{digits}f"),
    )


def state(gauge: Gauge, reading: Reading, at: int) -> str:
    """A clause that says where one figure stands."""
    figure, value = gauge.figures[at], reading.values[at]
    size = amount(gauge, reading, at)
    if reading.missing[at]:
        message = (
            to_say("{subject} is never in a hand")
            if figure.unit == "worth"
            else to_say("{subject} has no game that somebody won")
        )
    elif isinstance(figure.contender, tuple):
        winner, loser = figure.contender[:: 1 if value > 0 else -1]
        return say(
            "{one} is {size} points above even with {other}", one=winner, other=loser, size=size
        )
    elif figure.is_length:
        message = to_say("games last {size} turns")
    elif figure.counts_timeouts:
        message = to_say("{size} in 100 games end in a time-out")
    elif figure.unit == "turns":
        message = to_say("{subject} is {size} turns")
    elif figure.unit == "share":
        message = to_say("{subject} is {size} points")
    elif figure.unit == "worth":
        message = to_say("a copy of {subject} is worth {size} points")
    elif value > 0:
        message = to_say("{subject} is {size} points above a fair share")
    else:
        message = to_say("{subject} is {size} points below a fair share")
    return say(message, subject=subject(figure), size=size)


def subject(figure: Figure) -> str:
    match figure.contender:
        case int(number):
            return say("seat {number}", number=number)
        case (one, other):
            return say("{one} against {other}", one=one, other=other)
        case str(name):
            return name
    if figure.counts_timeouts:
        return say("time-outs")
    return say("turns") if figure.is_length else figure.goal.metric.name


def setting(figure: Figure) -> str:
    return f"{figure.tournament}, {figure.strategy}"


def audience(settings: Iterable[tuple[str, int]]) -> str:
    """Strategies and numbers of players, as in "greedy at 3 and 4 players"."""
    counts: dict[str, set[int]] = {}
    for strategy, players in settings:
        counts.setdefault(strategy, set()).add(players)
    strategies: dict[str, list[str]] = {}
    for strategy, players_of in counts.items():
        strategies.setdefault(all_of(map(str, sorted(players_of))), []).append(strategy)
    return all_of(
        say("{bots} at {players} players", bots=all_of(names), players=numbers)
        for numbers, names in strategies.items()
    )


def bounds(figure: Figure) -> str:
    low, high = figure.goal.low, figure.goal.high
    if figure.unit == "turns":
        if high == limits.TURNS:
            return say("{low:g} turns or more", low=low)
        return say("{low:g} to {high:g} turns", low=low, high=high)
    if figure.unit == "gap":
        message = to_say("within 1 point") if high == 0.01 else to_say("within {high:g} points")
    elif figure.counts_timeouts and low == 0:
        message = to_say("at most {high:g} in 100")
    elif high == 1:
        message = to_say("{low:g} points or more")
    elif low == -1:
        message = to_say("{high:g} points or less")
    else:
        message = to_say("{low:g} to {high:g} points")
    return say(message, low=low * 100, high=high * 100)


def beyond_confirmation(figure: Figure, noise: float) -> str:
    return say(
        "{goal} is beyond confirmation, so nothing is searched. The goal is {bounds}, but "
        "{strategy} learns each rule set anew, which leaves the figure unsure by ±{points:.2f} "
        "points however many games are played ({setting}). Allow about twice that, or tune with "
        "another bot.",
        goal=figure.goal.metric.name,
        bounds=bounds(figure),
        strategy=figure.strategy,
        points=100 * noise,
        setting=setting(figure),
    )


def allowed(knob: Knob) -> str:
    """Its range."""
    if is_number(knob) and len(knob.values) > 1:
        return say("{first:,} to {last:,}", first=knob.values[0], last=knob.values[-1])
    return any_of(map(as_toml, knob.values))


def with_range(knob: Knob, rules: Rules) -> str:
    return say("{name} ({values})", name=name_of(knob.key, rules), values=allowed(knob))
