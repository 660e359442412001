"""The outcome in words, for the terminal, a notebook and the report alike."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np

from ..._analysis.facts import Misplay
from ..._analysis.verdicts import approximations, reservations
from ..._base.grids import Grid
from ..._base.messages import all_of, say, say_count, to_say
from ..._base.names import as_toml, printable
from ..._game.description.path_names import name_of
from ..._present.findings import listed, reservation
from .checks import STRONG, Skipped
from .goals import Gauge, Reading
from .judgement import MET, NOT_MET, UNDECIDED, Judgement, Verdict
from .outcome import Outcome, Way
from .task import Task
from .wording import VERDICTS, amount, audience, bounds, setting, state, subject, with_range

_NOTABLE_TIMEOUTS = 0.01

_WITHOUT = {
    MET: to_say("Without it, {state} ({setting}): the goals are met."),
    NOT_MET: to_say("Without it, {state} ({setting}): the goals are not met."),
    UNDECIDED: to_say("Without it, {state} ({setting}): the goals are undecided."),
}
_SKIPPED = {
    Skipped.UNWANTED: to_say('Not checked for {audience}, because of checks = "none".'),
    Skipped.CHARACTERS: to_say("Not checked for {audience}: too few characters are seated."),
    Skipped.DECK: to_say("Not checked for {audience}: the deck cannot fill the hands."),
    Skipped.NO_GOAL: to_say("Not checked for {audience}, where none of the goals applies."),
    Skipped.SLOW: to_say(
        'Not checked for {audience}, which is slow. Ask for it with checks = "full" in [tune].'
    ),
    Skipped.LARGE: to_say("Not checked for {audience}: there are too many line-ups."),
    Skipped.BUDGET: to_say("Not checked for {audience}: max_games left too few games."),
}


# The verdict, and for whom it holds


def headline(outcome: Outcome) -> str:
    way = outcome.ways[0]
    if way.judged.verdict == MET:
        message = to_say("The goals are met with {changes}, for {audience}.")
    elif way.judged.verdict == NOT_MET:
        message = to_say(
            "The goals are not met for {audience}. The best rules found have {changes}."
        )
    else:
        message = to_say(
            "Undecided: the goals are not confirmed for {audience}. The best rules found have "
            "{changes}, and lie too near a goal to tell on which side."
        )
    settings = ((each.strategy, each.players) for each in outcome.task.gauge.figures)
    return say(message, changes=count_of_changes(outcome.task, way), audience=audience(settings))


def count_of_changes(task: Task, way: Way) -> str:
    count = len(task.space.changed(way.point))
    return say_count("{count:,} change", "{count:,} changes", count) if count else say("no change")


def confirmed(outcome: Outcome) -> Iterator[str]:
    """What exactly the headline rests on."""
    task = outcome.task
    if outcome.ways[0].judged.verdict == MET:
        yield say(
            "Confirmed on fresh games: {goals}.",
            goals=all_of(goal.metric.name for goal in task.goals),
        )
    if len(names := task.seated) < len(task.rules.characters):
        yield say_count(
            "Only {names} was seated.", "Only {names} were seated.", len(names), names=listed(names)
        )


def warnings(way: Way) -> Iterator[str]:
    """One for each check that fails."""
    for strategy, players, judged in way.checks:
        if isinstance(judged, Judgement) and judged.verdict == NOT_MET:
            figures = judged.gauge.figures
            missed = [at for at, verdict in enumerate(judged.verdicts) if verdict == NOT_MET]
            goals = dict.fromkeys(figures[at].goal.metric.name for at in missed)
            at = judged.furthest(missed)
            yield say_count(
                "Warning: {goals} fails for {audience}: {state}, and the goal is {bounds}.",
                "Warning: {goals} fail for {audience}. At worst {state}, and the goal is {bounds}.",
                len(goals),
                goals=all_of(goals),
                audience=audience([(strategy, players)]),
                state=state(judged.gauge, judged.reading, at),
                bounds=bounds(figures[at]),
            )


def passed(way: Way) -> Iterator[str]:
    """On the checks that did not fail."""

    def settings(verdict: Verdict) -> str:
        return audience(
            (strategy, players)
            for strategy, players, judged in way.checks
            if isinstance(judged, Judgement) and judged.verdict == verdict
        )

    if held := settings(MET):
        yield say("It passes the check for {audience}.", audience=held)
    if close := settings(UNDECIDED):
        yield say("The check for {audience} is too close to call.", audience=close)


def unchecked(task: Task, way: Way) -> Iterator[str]:
    for reason, message in _SKIPPED.items():
        if settings := [check[:2] for check in way.checks if check.result is reason]:
            yield say(message, audience=audience(settings))
    left_out: dict[str, list[tuple[str, int]]] = {}
    for strategy, players, judged in way.checks:
        if isinstance(judged, Judgement):
            bounded = {figure.goal for figure in judged.gauge.figures}
            if goals := all_of(goal.metric.name for goal in task.goals if goal not in bounded):
                left_out.setdefault(goals, []).append((strategy, players))
    for goals, settings in left_out.items():
        yield say(
            "The check for {audience} leaves out {goals}.", audience=audience(settings), goals=goals
        )


def on_another(task: Task, way: Way, best: Way) -> list[str]:
    """How a further proposal fared, without what was said of the best."""
    said = set(unchecked(task, best))
    return [*passed(way), *(text for text in unchecked(task, way) if text not in said)]


def missing_ways(outcome: Outcome) -> str:
    """Empty unless more proposals were wanted, and could be expected."""
    task, found = outcome.task, len(outcome.ways)
    best = outcome.ways[0]
    if found == task.proposals or best.judged.verdict != MET or best.point == task.space.start:
        return ""
    message = (
        to_say("Found {found} of {wanted} proposals before max_games ran out.")
        if outcome.out_of_games
        else to_say(
            "Found {found} of {wanted} proposals. Each must leave alone at least half of the "
            "values that another changes, so free more values to get more."
        )
    )
    return say(message, found=found, wanted=task.proposals)


def _checked_by_expert(way: Way) -> set[int]:
    made = (check for check in way.checks if not isinstance(check.result, Skipped))
    return {check.players for check in made if check.strategy == STRONG}


def caveats(outcome: Outcome) -> Iterator[str]:
    task, space, reading = outcome.task, outcome.task.space, outcome.ways[0].judged.reading
    if task.rules.assumed:
        yield say(
            "These rules use assumed values, so the result is for a stand-in of the printed game."
        )
    if reading.timeouts > _NOTABLE_TIMEOUTS:
        yield say(
            "Up to {share:.0%} of a line-up's games end in a time-out. Gaps are judged on the "
            "games that somebody won.",
            share=reading.timeouts,
        )
    tuned_for = {tournament.players for tournament in task.plan.tournaments}
    is_checked = tuned_for <= _checked_by_expert(outcome.ways[0])
    for fact in reservations(task.plan):
        if is_checked and isinstance(fact, Misplay):
            yield reservation(Misplay(fact.strategies, STRONG)).text
        else:
            yield reservation(fact).text
    if (margin := task.gauge.noise(reading).max()) and not outcome.too_tight:
        yield say(
            "The expert learns each rule set anew, which leaves a figure unsure by up to "
            "{points:.1f} points, however many games are played. The margins allow for that.",
            points=100 * margin,
        )
    forced = [space.knobs[at] for at in space.changed(space.start)]
    if outside := [knob for knob in forced if knob.current not in knob.values]:
        yield say(
            "Outside the allowed range to begin with, and so changed in any case: {names}.",
            names=listed(with_range(knob, task.rules) for knob in outside),
        )
    if space.broken(space.original):
        yield say("The rules break a comparison of keep to begin with, so they had to change.")


def method(outcome: Outcome) -> Iterator[str]:
    yield say_count(
        "Tried {count:,} rule set in {games:,} games. The figures come from seed {seed}, "
        "which the search did not use.",
        "Tried {count:,} rule sets in {games:,} games. The figures come from seed {seed}, "
        "which the search did not use.",
        len(outcome.readings) or 1,
        games=outcome.games,
        seed=outcome.ways[0].seed,
    )
    if len(outcome.ways) > 1:
        yield say("Each further proposal has a seed of its own.")
    if outcome.games_of_checks:
        yield say("The checks took {games:,} more games.", games=outcome.games_of_checks)


# The changes and the goals


class ToldChange(NamedTuple):
    name: str
    path: str
    before: str
    after: str
    effect: str
    need: str
    notes: list[str]
    """The designer's, on the thing that is changed."""


def told_changes(task: Task, way: Way) -> Iterator[ToldChange]:
    approximate = list(approximations(task.rules))
    for at in task.space.changed(way.point):
        knob = task.space.knobs[at]
        before = say("unset") if knob.current is None else as_toml(knob.current)
        if at in way.effects:
            effect = _largest(task.gauge, way.effects[at])
            need = _need(Judgement(task.gauge, way.without[at]))
        else:
            effect, need = say("unknown"), say("Without it, the rules cannot be played.")
        notes = [
            reservation(each).text for each in approximate if knob.key[: len(each.key)] == each.key
        ]
        name, after = name_of(knob.key, task.rules), as_toml(way.point[at])
        yield ToldChange(name, knob.path, before, after, effect, need, notes)


def groups(judged: Judgement, *others: Reading) -> list[list[int]]:
    """The positions of the figures worth showing, by tournament, goal and strategy.

    Those are all but the cards that do not count, and a default goal that nothing came near.
    """
    figures, readings = judged.gauge.figures, [judged.reading, *others]

    def is_idle(at: int) -> bool:
        if figures[at].goal.stated:
            return all(each.missing[at] for each in readings)
        return not any(each.values[at] for each in readings)

    shown = (at for at, verdict in enumerate(judged.verdicts) if verdict != MET or not is_idle(at))
    return [list(group) for _, group in groupby(shown, lambda at: figures[at][:4])]


def changes_grid(task: Task, way: Way, title: str) -> Grid:
    changes = list(told_changes(task, way))
    header = [say("what"), say("before"), say("after"), say("largest effect")]
    rows = [[each.name, each.before, each.after, each.effect] for each in changes]
    notes = dict.fromkeys(printable(note) for each in changes for note in each.notes)
    return Grid(title, header, rows, "\n".join(notes))


def goals_grid(way: Way) -> Grid:
    gauge = way.judged.gauge
    rows = []
    for group in groups(way.judged, way.before):
        at, figure = way.judged.furthest(group), gauge.figures[group[0]]
        before = amount(gauge, way.before, Judgement(gauge, way.before).furthest(group))
        amounts = map(str, (before, amount(gauge, way.judged.reading, at)))
        verdict = say(VERDICTS[way.judged.verdicts[at]])
        rows.append([figure.goal.metric.name, setting(figure), bounds(figure), *amounts, verdict])
    header = [say("goal"), say("games"), say("wanted"), say("before"), say("after"), say("verdict")]
    return Grid(say("Goals"), header, rows)


def _largest(gauge: Gauge, effect: Reading) -> str:
    sizes = np.where(effect.missing, -1, np.abs(effect.values) / gauge.scale)
    # Seats mirror each other in a duel, so rounding noise must not choose between them.
    at = int(np.round(sizes, 6).argmax())
    figure = gauge.figures[at]
    message = to_say("{size} turns") if figure.unit == "turns" else to_say("{size} points")
    text = say(message, size=amount(gauge, effect, at, signed=True))
    if not figure.is_length:
        text = say("{subject} {effect}", subject=subject(figure), effect=text)
    if len(set(map(setting, gauge.figures))) > 1:
        return say("{effect} ({setting})", effect=text, setting=setting(figure))
    return text


def _need(without: Judgement) -> str:
    """What becomes of the goals without a change."""
    gauge = without.gauge
    at = without.furthest(at for group in groups(without) for at in group)
    return say(
        _WITHOUT[without.verdict],
        state=state(gauge, without.reading, at),
        setting=setting(gauge.figures[at]),
    )
