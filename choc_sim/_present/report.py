"""The report of a run: its answer, its reasons, the detail by chapter, and how to play it again."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import tomlkit

from .._base.messages import say
from .._play.plan import Plan
from .analysed_run import AnalysedRun
from .charts.frame import on_one_scale
from .document import Chapter, Exhibit, version_line, write_document
from .drawing import Drawing
from .findings import Finding, listed
from .page_tables import page_tables
from .plots.answer import answer_drawing
from .plots.chosen_games import ChosenGames, NothingToDrawError, choose_games
from .plots.registry import REPORTED, Among, Draw, Placement, Topic

_MOST_PATHS = 3
# run.json has the whole of a longer experiment.
_LONGEST_EXPERIMENT = 6_000
# Findings of any other kind are on the characters.
_TOPIC_OF_KIND = {
    **dict.fromkeys(["helped", "no_help", "moved"], Topic.VARIANTS),
    **dict.fromkeys(["cards", "suggestion"], Topic.CARDS),
    **dict.fromkeys(["length", "comebacks", "luck"], Topic.GAME_LENGTH),
    "cause": Topic.CAUSES,
    "prices": Topic.PRICES,
    "picks": Topic.PICKS,
    "seats": Topic.SEATS,
    "strategies": Topic.BOTS,
}
_TOPIC_OF_FOCUS = {
    "seats": Topic.SEATS,
    "cards": Topic.CARDS,
    "length": Topic.GAME_LENGTH,
    "skill": Topic.BOTS,
}


def write_report(run: AnalysedRun, folder: Path) -> None:
    """Write report.html, and its figures as image files in place of an earlier report's."""
    plan, drawing = run.plan, answer_drawing(run)
    chapters = _chapters(run, drawing)
    write_document(
        folder,
        "run.html",
        chapters,
        title=run.title,
        facts=[plan.variants[0].rules.name, *run.headline],
        notices=[finding.text for finding in run.warnings],
        run=run,
        drawing=drawing,
        headings=_by_heading(run, chapters),
        recipe=_recipe(plan),
        version=version_line(plan.package_version, plan.engine_version),
    )


def _topics(run: AnalysedRun) -> list[Topic]:
    """That of the answer first."""
    first = _TOPIC_OF_FOCUS.get(run.grounds.focus) if run.grounds else None
    return sorted(Topic, key=lambda topic: topic is not first)


def _anchor(topic: Topic) -> str:
    return topic.name.lower().replace("_", "-")


def _by_heading(run: AnalysedRun, chapters: list[Chapter]) -> dict[tuple[str, str], list[Finding]]:
    """Each heading comes with the anchor of its chapter, if the page has that."""
    anchors, headings = {chapter.anchor for chapter in chapters}, {}
    for topic in _topics(run):
        found = [f for f in run.reasons if _TOPIC_OF_KIND.get(f.kind, Topic.CHARACTERS) is topic]
        if found:
            headings[say(topic.value[0]), _anchor(topic) * (_anchor(topic) in anchors)] = found
    return headings


def _chapters(run: AnalysedRun, answer: Drawing | None) -> list[Chapter]:
    candidates, tables = _candidates(run), dict(page_tables(run))
    exhibits: dict[Topic, list[Exhibit]] = {topic: [] for topic in _topics(run)}
    for place, draw in sorted(REPORTED, key=lambda figure: figure[0].order):
        chosen = list(filter(place.only, candidates[place.among]))
        made = (_per_path if place.per_path else _exhibit)(place, draw, chosen)
        exhibits[place.topic] += (each for each in made if not _repeats(each, answer))
    return [
        Chapter(
            _anchor(topic),
            say(topic.value[0]),
            say(topic.value[1]),
            shown,
            [tables[topic]] if topic in tables else [],
        )
        for topic, shown in exhibits.items()
        if shown or topic in tables
    ]


def _repeats(exhibit: Exhibit, answer: Drawing | None) -> bool:
    return answer is not None and [each.alt_text for each in exhibit.drawings] == [answer.alt_text]


def _candidates(run: AnalysedRun) -> dict[Among, list[ChosenGames]]:
    rank = run.bots_in_order.index
    every = sorted(choose_games(run), key=lambda g: (g.exact, g.mixed, rank(g.strategy)))
    # A bot's games against other bots stand in only where it has none against itself.
    alone = {(g.strategy, g.tournament.players) for g in every if not g.mixed and not g.exact}
    bots = [
        games
        for games in every
        if games.exact or not (games.mixed and (games.strategy, games.tournament.players) in alone)
    ]
    if alone:  # Mirrors between bots measure skill, and would crowd out the games on balance.
        bots = [g for g in bots if g.exact or not (g.mixed and g.tournament.only_mirrors)]
    rotated = [games for games in bots if not games.exact]
    return {
        Among.EVERY_BOT: bots,
        Among.ROTATED: rotated,
        Among.SEATINGS: rotated + _one_per_tournament(games for games in bots if games.exact),
        Among.MEETINGS: _one_per_tournament(games for games in every if games.mixed),
    }


def _one_per_tournament(candidates: Iterable[ChosenGames]) -> list[ChosenGames]:
    firsts: dict[str, ChosenGames] = {}
    for games in candidates:
        firsts.setdefault(games.tournament.name, games)
    return list(firsts.values())


def _per_path(
    place: Placement, draw: Callable[..., Drawing], candidates: Sequence[ChosenGames]
) -> list[Exhibit]:
    """An exhibit for each of the first few swept paths."""
    paths = candidates[0].moving_paths if candidates else []
    exhibits = [
        exhibit
        for path in paths[:_MOST_PATHS]
        for exhibit in _exhibit(place, partial(draw, path=path), candidates)
    ]
    if exhibits and (rest := paths[_MOST_PATHS:]):
        note = say(
            "No curves are drawn for {paths}.",
            paths=listed(map(candidates[0].run.words.path, rest)),
        )
        exhibits[-1] = exhibits[-1]._replace(left_out=f"{exhibits[-1].left_out} {note}")
    return exhibits


def _exhibit(place: Placement, draw: Draw, candidates: Sequence[ChosenGames]) -> list[Exhibit]:
    """The figure for the first few candidates that have one, or no exhibit if none has."""
    drawings: list[Drawing] = []
    missing = []
    for games in candidates:
        if drawing := len(drawings) < place.panels and _if_any(draw, games):
            drawings.append(drawing)
        else:
            missing.append(games.subject)
    charts = on_one_scale([drawing.chart for drawing in drawings])
    drawings = [replace(each, chart=chart) for each, chart in zip(drawings, charts, strict=True)]
    note = say("Not drawn: {panels}.", panels=listed(missing)) if missing else ""
    return [Exhibit(drawings, say(place.caption), f"{place.table}.csv", note)] if drawings else []


def _if_any(draw: Draw, games: ChosenGames) -> Drawing | None:
    try:
        return draw(games)
    except NothingToDrawError:
        return None


class Recipe(NamedTuple):
    """How to play a run again."""

    command: str | None
    """None if there is no experiment file."""
    seed: int
    objects: list[str]
    """The bots that were given as Python objects."""
    lines: list[str]
    """The experiment as TOML."""


def _recipe(plan: Plan) -> Recipe:
    objects = [name for name, bot in plan.variants[0].bots.items() if bot.module is None]
    return Recipe(_command(plan), plan.seed, objects, _as_toml(plan))


def _command(plan: Plan) -> str | None:
    if plan.source is None:
        return None
    # Double quotes work in every shell, Windows's too.
    file = plan.source if re.fullmatch(r"[\w./-]+", plan.source) else f'"{plan.source}"'
    command = f"choc-sim run {file} --seed {plan.seed}"
    # --games leaves every tournament with the same number, and is harmless if the file does so.
    (games, precision), *others = {(t.games, t.precision) for t in plan.tournaments}
    return command if others or precision else f"{command} --games {games}"


def _as_toml(plan: Plan) -> list[str]:
    text = json.dumps(dict(plan.experiment), ensure_ascii=False)
    if len(text) > _LONGEST_EXPERIMENT:
        return []
    without_nulls = json.loads(
        text, object_hook=lambda table: {k: v for k, v in table.items() if v is not None}
    )
    return tomlkit.dumps(without_nulls).strip().split("\n")
