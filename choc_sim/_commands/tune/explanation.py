"""The outcome in words, for the terminal, a notebook and the report alike."""

import math
from collections.abc import Iterator
from functools import reduce
from itertools import groupby
from typing import NamedTuple

import numpy as np

from ..._analysis.verdicts import approximations, reservations
from ..._base import limits
from ..._base.grids import Grid
from ..._base.messages import say, say_count, to_say
from ..._base.names import as_toml, printable
from ..._game.metrics import Gap, Mean
from ..._play.variants import Knob
from ..._present.findings import listed, reservation
from .forecast import FittedEffects
from .goals import Figure, Gauge, Reading
from .outcome import MET, NOT_MET, UNDECIDED, Confirmation, Outcome, comparisons, overall, verdicts
from .task import is_number
from .trials import LOOKS

_NOTABLE_TIMEOUTS = 0.01
# A knob that moves a figure by less than this share of its scale is not worth naming.
_SLIGHT = 0.5
_MOST_NAMED = 3

VERDICTS = {MET: to_say("met"), NOT_MET: to_say("not met"), UNDECIDED: to_say("undecided")}
_WITHOUT = {
    MET: to_say("Without it, {state} ({setting}): the goals are met."),
    NOT_MET: to_say("Without it, {state} ({setting}): the goals are not met."),
    UNDECIDED: to_say("Without it, {state} ({setting}): the goals are undecided."),
}
_MISSED = {
    NOT_MET: to_say("{goal} is not met: {state} ({setting}), and the goal is {bounds}."),
    UNDECIDED: to_say("{goal} is undecided: {state} ({setting}), and the goal is {bounds}."),
}


# The verdict


def headline(outcome: Outcome) -> str:
    count = len(outcome.task.space.changed(outcome.confirmed.point))
    changes = (
        say_count("{count:,} change", "{count:,} changes", count) if count else say("no change")
    )
    if outcome.confirmed.verdict == MET:
        return say("The goals are met with {changes}.", changes=changes)
    if outcome.confirmed.verdict == NOT_MET:
        return say("The goals are not met. The best rules found have {changes}.", changes=changes)
    return say(
        "Undecided: the goals are not confirmed. The best rules found have {changes}, and lie "
        "too near a goal for the games played to tell on which side.",
        changes=changes,
    )


def caveats(outcome: Outcome) -> Iterator[str]:
    space = outcome.task.space
    if outcome.task.plan.variants[0].rules.assumed:
        yield say(
            "These rules use assumed values, so the result is for a stand-in of the printed game."
        )
    if (timeouts := outcome.confirmed.reading.timeouts) > _NOTABLE_TIMEOUTS:
        yield say(
            "Up to {share:.0%} of a line-up's games end in a time-out. Nobody wins those, "
            "which makes gaps look small. A mean_turns goal rules that out.",
            share=timeouts,
        )
    yield from (reservation(fact).text for fact in reservations(outcome.task.plan))
    figures = outcome.confirmed.reading.figures
    if margin := figures.learning_margin(comparisons(outcome.gauge)).max():
        yield say(
            "The expert learns each rule set anew, which leaves a gap unsure by up to "
            "{points:.1f} points, however many games are played. The margins allow for that, so "
            "no goal that is tighter can be confirmed.",
            points=100 * margin,
        )
    if outside := [space.knobs[at] for at in space.changed(space.start)]:
        yield say(
            "Outside the allowed range to begin with, and so changed in any case: {paths}.",
            paths=listed(map(_with_range, outside)),
        )


def method(outcome: Outcome) -> str:
    return say_count(
        "Tried {count:,} rule set in {games:,} games. Every figure comes from seed {seed}, "
        "which the search did not use.",
        "Tried {count:,} rule sets in {games:,} games. Every figure comes from seed {seed}, "
        "which the search did not use.",
        outcome.candidates,
        games=outcome.games,
        seed=outcome.confirmed.seed,
    )


# The changes and the goals


class ToldChange(NamedTuple):
    path: str
    before: str
    after: str
    effect: str
    need: str
    notes: list[str]
    """The designer's, on the thing that is changed."""


def told_changes(outcome: Outcome) -> Iterator[ToldChange]:
    space, point = outcome.task.space, outcome.confirmed.point
    approximate = list(approximations(outcome.task.plan.variants[0].rules))
    for at in space.changed(point):
        before = say("unset") if space.original[at] is None else as_toml(space.original[at])
        if at in outcome.compared.effects:
            effect = _largest(outcome.gauge, outcome.compared.effects[at])
            need = _need(outcome.gauge, outcome.compared.without[at])
        else:
            effect, need = say("unknown"), say("Without it, the rules cannot be played.")
        knob = space.knobs[at]
        notes = [
            reservation(each).text for each in approximate if knob.key[: len(each.key)] == each.key
        ]
        yield ToldChange(knob.path, before, as_toml(point[at]), effect, need, notes)


def groups(gauge: Gauge) -> list[list[int]]:
    """The positions of the figures of each goal, tournament and strategy."""
    positions = range(len(gauge.figures))
    return [list(group) for _, group in groupby(positions, lambda at: gauge.figures[at][:3])]


def grids(outcome: Outcome) -> Iterator[Grid]:
    gauge, confirmed = outcome.gauge, outcome.confirmed
    before, after = say("before"), say("after")
    if changes := list(told_changes(outcome)):
        header = [say("path"), before, after, say("largest effect")]
        rows = [[each.path, each.before, each.after, each.effect] for each in changes]
        notes = dict.fromkeys(printable(note) for each in changes for note in each.notes)
        yield Grid(say("Changes"), header, rows, "\n".join(notes))
    rows = [
        [
            gauge.figures[group[0]].goal.metric.name,
            setting(gauge.figures[group[0]]),
            bounds(gauge.figures[group[0]]),
            _worst(gauge, outcome.compared.before, group),
            _worst(gauge, confirmed.reading, group),
            say(VERDICTS[overall([confirmed.verdicts[at] for at in group])]),
        ]
        for group in groups(gauge)
    ]
    header = [say("goal"), say("games"), say("wanted"), before, after, say("verdict")]
    yield Grid(say("Goals"), header, rows)


def _largest(gauge: Gauge, effect: Reading) -> str:
    # Seats mirror each other in a duel, so rounding noise must not choose between them.
    at = int(np.round(np.abs(effect.values) / gauge.scale, 6).argmax())
    figure = gauge.figures[at]
    size = amount(figure, effect.values[at], effect.margins(comparisons(gauge))[at], signed=True)
    message = to_say("{size} turns") if figure.unit == "turns" else to_say("{size} points")
    text = say(message, size=size)
    if not _is_length(figure):
        text = say("{subject} {effect}", subject=subject(figure), effect=text)
    if len(set(map(setting, gauge.figures))) > 1:
        return say("{effect} ({setting})", effect=text, setting=setting(figure))
    return text


def _need(gauge: Gauge, without: Reading) -> str:
    """What becomes of the goals without a change."""
    at = int(np.round(gauge.excess(without.values), 6).argmax())
    message = _WITHOUT[overall(verdicts(gauge, without))]
    return say(message, state=_state(gauge, without, at), setting=setting(gauge.figures[at]))


def _worst(gauge: Gauge, reading: Reading, group: list[int]) -> str:
    at = max(group, key=gauge.excess(reading.values).__getitem__)
    margin = reading.margins(comparisons(gauge))[at]
    return amount(gauge.figures[at], abs(reading.values[at]), margin)


# What stood in the way


def obstacles(outcome: Outcome) -> Iterator[str]:
    """A paragraph for each goal that is not met, then one for the budget if it ran out."""
    confirmed = outcome.confirmed
    for at in _furthest(outcome.gauge, confirmed):
        yield " ".join(_obstacle(outcome, at))
    if confirmed.verdict != MET and outcome.out_of_games:
        yield say(
            "The budget of {games:,} games ran out during the search. Raise max_games in [tune].",
            games=outcome.task.budget,
        )
    elif confirmed.verdict == UNDECIDED and confirmed.look + 1 < LOOKS:
        yield say(
            "The budget of {games:,} games ran out during the confirmation. "
            "Raise max_games in [tune].",
            games=outcome.task.budget,
        )


def _furthest(gauge: Gauge, confirmed: Confirmation) -> list[int]:
    """For each goal that is not met, the position of the figure that misses it most clearly."""
    excess, verdicts = gauge.excess(confirmed.reading.values), confirmed.verdicts
    missed = [at for at, verdict in enumerate(verdicts) if verdict != MET]
    furthest: dict[str, int] = {}
    for at in sorted(missed, key=lambda at: (verdicts[at] == UNDECIDED, -excess[at])):
        furthest.setdefault(gauge.figures[at].goal.metric.name, at)
    return list(furthest.values())


def _obstacle(outcome: Outcome, at: int) -> Iterator[str]:
    """The sentences on one figure that misses its goal."""
    figure, knobs = outcome.gauge.figures[at], outcome.task.space.knobs
    yield say(
        _MISSED[outcome.confirmed.verdicts[at]],
        goal=figure.goal.metric.name,
        state=_state(outcome.gauge, outcome.confirmed.reading, at),
        setting=setting(figure),
        bounds=bounds(figure),
    )
    if outcome.curves:
        yield _ranges(outcome, outcome.curves, at)
    if isinstance(figure.contender, int) and all("start_mana" not in knob.key for knob in knobs):
        yield say('For the seats, try freeing "game.start_mana.2".')


def _ranges(outcome: Outcome, curves: FittedEffects, at: int) -> str:
    """What the model makes of one figure. It is advice, and quotes none of the search's figures."""
    gauge, knobs, confirmed = outcome.gauge, outcome.task.space.knobs, outcome.confirmed
    values = confirmed.reading.values
    direction = 1 if values[at] < (gauge.low[at] + gauge.high[at]) / 2 else -1
    helps = [(direction * effects[:, at] / gauge.scale[at]).tolist() for effects in curves.effects]
    levers = sorted(zip(knobs, confirmed.point, helps, strict=True), key=lambda x: -np.ptp(x[2]))
    if stops := [stop for lever in levers if (stop := _stop(*lever))]:
        return say(
            "In the way: {stops}. Widen the range, or loosen the goal.",
            stops=listed(stops[:_MOST_NAMED]),
        )
    paths = listed(_with_range(knob) for knob, _, _ in levers[:_MOST_NAMED])
    left = sum(max(gains) - gains[knob.values.index(value)] for knob, value, gains in levers)
    if left < gauge.excess(values)[at]:
        return say(
            "The ranges seem too narrow for it, even {paths}. Widen them, or free other values.",
            paths=paths,
        )
    return say(
        "It moves most with {paths}, but no values were found that surely meet it along with the "
        "rest. Free more values, for finer steps, or loosen the goal.",
        paths=paths,
    )


def _stop(knob: Knob, value: object, helps: list[float]) -> str:
    """In words, if the knob is at the end of its range towards which the figure improves."""
    if helps[-1] > helps[0]:
        end, other, message = -1, 0, to_say("{path} is at the top of its range ({values})")
    else:
        end, other, message = 0, -1, to_say("{path} is at the bottom of its range ({values})")
    if is_number(knob) and value == knob.values[end] and helps[end] - helps[other] > _SLIGHT:
        return say(message, path=knob.path, values=allowed(knob))
    return ""


# Figures and ranges


def subject(figure: Figure) -> str:
    if isinstance(figure.contender, int):
        return say("seat {number}", number=figure.contender)
    return say("turns") if _is_length(figure) else figure.contender or figure.goal.metric.name


def setting(figure: Figure) -> str:
    return f"{figure.tournament}, {figure.strategy}"


def bounds(figure: Figure) -> str:
    metric, low, high = figure.goal
    if isinstance(metric, Gap):
        return (
            say("within 1 point") if high == 0.01 else say("within {gap:g} points", gap=high * 100)
        )
    if metric.unit == "share":
        return say("{low:g} to {high:g} points", low=low * 100, high=high * 100)
    if high == limits.TURNS:
        return say("{low:g} turns or more", low=low)
    return say("{low:g} to {high:g} turns", low=low, high=high)


def amount(figure: Figure, value: float, margin: float, signed: bool = False) -> str:
    """In turns or points, with the margin rounded up and digits enough to compare with the goal."""
    factor = 1 if figure.unit == "turns" else 100
    digits = 2 if figure.scale * factor >= 0.1 else 3
    return say(
        to_say("{value:+z.{digits}f} ±{margin:.{digits}f}")
        if signed
        else to_say("{value:z.{digits}f} ±{margin:.{digits}f}"),
        value=value * factor,
        margin=math.ceil(margin * factor * 10**digits) / 10**digits,
        digits=digits,
    )


def allowed(knob: Knob) -> str:
    """Its range."""
    if is_number(knob) and len(knob.values) > 1:
        return say("{first} to {last}", first=knob.values[0], last=knob.values[-1])
    return reduce(
        lambda others, last: say("{others} or {last}", others=others, last=last),
        map(as_toml, knob.values),
    )


def _with_range(knob: Knob) -> str:
    return say("{path} ({values})", path=knob.path, values=allowed(knob))


def _state(gauge: Gauge, reading: Reading, at: int) -> str:
    """A clause that says where one figure stands."""
    figure, value = gauge.figures[at], reading.values[at]
    if _is_length(figure):
        message = to_say("games last {size} turns")
    elif figure.unit == "turns":
        message = to_say("{subject} is {size} turns")
    elif figure.contender is None:
        message = to_say("{subject} is {size} points")
    elif value > 0:
        message = to_say("{subject} is {size} points above a fair share")
    else:
        message = to_say("{subject} is {size} points below a fair share")
    size = amount(figure, abs(value), reading.margins(comparisons(gauge))[at])
    return say(message, subject=subject(figure), size=size)


def _is_length(figure: Figure) -> bool:
    return isinstance(figure.goal.metric, Mean) and figure.goal.metric.field == "turns"
