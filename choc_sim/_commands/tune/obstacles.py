"""What stood in the way of the goals that are not met."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from ..._base.messages import say, to_say
from ..._game.description.path_names import name_of
from ..._game.rules import Rules
from ..._play.variants import Knob
from ..._present.findings import listed
from .forecast import FittedEffects
from .goals import Reading
from .judgement import MET, NOT_MET, UNDECIDED
from .outcome import Outcome
from .space import Point, is_number, moved
from .wording import allowed, bounds, setting, state, with_range

# A knob that moves a figure by less than this share of its scale is not worth naming.
_SLIGHT = 0.5
_MOST_NAMED = 3

_MISSED = {
    NOT_MET: to_say("{goal} is not met: {state} ({setting}), and the goal is {bounds}."),
    UNDECIDED: to_say("{goal} is undecided: {state} ({setting}), and the goal is {bounds}."),
}


class _Lever(NamedTuple):
    """What the model expects a knob to do for one figure."""

    at: int
    knob: Knob
    value: Any
    helps: list[float]
    """For each of its values, by the figure's scale."""

    @property
    def reach(self) -> float:
        return max(self.helps) - min(self.helps)

    @property
    def now(self) -> float:
        return self.helps[self.knob.values.index(self.value)]


def obstacles(outcome: Outcome) -> Iterator[str]:
    """A paragraph for each goal that is not met, then one for the budget if it ran out."""
    judged, figures = outcome.ways[0].judged, outcome.task.gauge.figures
    yield from outcome.too_tight
    furthest = [
        judged.furthest(at for at, figure in enumerate(figures) if figure.goal == goal)
        for goal in outcome.task.goals
    ]
    for at in sorted(furthest, key=lambda at: not figures[at].counts_timeouts):
        if judged.verdicts[at] != MET:
            yield " ".join(_obstacle(outcome, at))
    if judged.verdict != MET and outcome.out_of_games:
        yield say(
            "The budget of {games:,} games ran out during the search. Raise max_games in [tune].",
            games=outcome.task.budget,
        )
    elif judged.verdict == UNDECIDED and judged.out_of_games:
        yield say(
            "The budget of {games:,} games ran out during the confirmation. "
            "Raise max_games in [tune].",
            games=outcome.task.budget,
        )


def _obstacle(outcome: Outcome, at: int) -> Iterator[str]:
    """The sentences on one figure that misses its goal."""
    task, way = outcome.task, outcome.ways[0]
    figure, rules = task.gauge.figures[at], task.space.rules(way.point)
    yield say(
        _MISSED[way.judged.verdicts[at]],
        goal=figure.goal.metric.name,
        state=state(task.gauge, way.judged.reading, at),
        setting=setting(figure),
        bounds=bounds(figure),
    )
    if limit := _turn_limit(outcome, at, rules):
        yield limit
    if task.gauge.stalls(way.judged.reading):  # Any other advice must wait until games end.
        return
    if outcome.curves and not limit:
        yield _ranges(outcome, _levers(outcome, outcome.curves, at), at)
    has_mana = any("start_mana" in knob.key for knob in task.space.knobs)
    if isinstance(figure.contender, int) and not has_mana:
        yield say('For the seats, try freeing "game.start_mana.2".')


def _turn_limit(outcome: Outcome, at: int, rules: Rules) -> str:
    """In words, if it is max_turns that keeps the figure from its goal."""
    figure = outcome.task.gauge.figures[at]
    if figure.is_length and figure.goal.low >= rules.game.max_turns:
        message = to_say(
            "No game can last longer than game.max_turns, which is {turns:,}. Raise that, or ask "
            "for fewer turns."
        )
    elif figure.counts_timeouts:
        message = to_say(
            "Games are cut off at game.max_turns, which is {turns:,}. Raise that, or free values "
            "that shorten the game."
        )
    elif _leads_to_timeouts(outcome, at):
        message = to_say(
            "In the way: game.max_turns, which is {turns:,}. Going further makes too many games "
            "end in a time-out. Raise it, free other values, or loosen the goal."
        )
    else:
        return ""
    return say(message, turns=rules.game.max_turns)


def _leads_to_timeouts(outcome: Outcome, at: int) -> bool:
    """Whether time-outs ruled out rules that came surely closer, or took a helpful change on."""
    gauge, space, way = outcome.task.gauge, outcome.task.space, outcome.ways[0]
    if gauge.stalls(way.judged.reading):
        return False
    excess = gauge.excess(way.judged.reading.values)[at]
    helpful = [
        knob
        for knob, without in way.without.items()
        if is_number(space.knobs[knob]) and gauge.excess(without.values)[at] > excess + _SLIGHT
    ]

    def is_closer(reading: Reading) -> bool:
        doubt = reading.margins(gauge.comparisons) / gauge.scale
        return bool((gauge.excess(reading.values) + doubt)[at] < excess - _SLIGHT)

    def goes_further(point: Point) -> bool:
        return any(
            moved(point, knob, way.point[knob]) == way.point
            and (point[knob] - way.point[knob]) * (way.point[knob] - space.start[knob]) > 0
            for knob in helpful
        )

    return any(
        gauge.stalls(reading) and (is_closer(reading) or goes_further(point))
        for point, reading in outcome.readings.items()
    )


def _levers(outcome: Outcome, curves: FittedEffects, at: int) -> list[_Lever]:
    """The strongest first. They are advice, and quote none of the search's figures."""
    gauge, way = outcome.task.gauge, outcome.ways[0]
    is_low = way.judged.reading.values[at] < (gauge.low[at] + gauge.high[at]) / 2
    unit = gauge.scale[at] if is_low else -gauge.scale[at]
    levers = [
        _Lever(place, knob, way.point[place], (curves.effects[place][:, at] / unit).tolist())
        for place, knob in outcome.task.space.free.items()
    ]
    return sorted((each for each in levers if each.reach > _SLIGHT), key=lambda each: -each.reach)


def _ranges(outcome: Outcome, levers: list[_Lever], at: int) -> str:
    task = outcome.task
    if not levers:
        return say(
            "No value in [tune.vary] moves it much within its range. Widen the ranges, or free "
            "other values."
        )
    if stops := [stop for lever in levers if (stop := _stop(outcome, lever))]:
        return say(
            "In the way: {stops}. Allow more, or loosen the goal.",
            stops=listed(stops[:_MOST_NAMED]),
        )
    names = listed(with_range(lever.knob, task.rules) for lever in levers[:_MOST_NAMED])
    left = sum(max(lever.helps) - lever.now for lever in levers)
    if left < task.gauge.excess(outcome.ways[0].judged.reading.values)[at]:
        return say(
            "The ranges seem too narrow for it, even {names}. Widen them, or free other values.",
            names=names,
        )
    return say(
        "It moves most with {names}, but no values were found that surely meet it along with the "
        "rest. Free more values, for finer steps, or loosen the goal.",
        names=names,
    )


def _stop(outcome: Outcome, lever: _Lever) -> str:
    """In words, if the knob cannot take another step in the direction that helps."""
    knob, rise = lever.knob, lever.helps[-1] - lever.helps[0]
    if not is_number(knob) or abs(rise) <= _SLIGHT:
        return ""
    place = knob.values.index(lever.value) + (1 if rise > 0 else -1)
    if place == len(knob.values):
        message = to_say("{name} is at the top of its range ({values})")
    elif place < 0:
        message = to_say("{name} is at the bottom of its range ({values})")
    elif outcome.task.space.broken(moved(outcome.ways[0].point, lever.at, knob.values[place])):
        message = to_say("{name} is held at {value:,} by keep")
    else:
        return ""
    name = name_of(knob.key, outcome.task.rules)
    return say(message, name=name, values=allowed(knob), value=lever.value)
