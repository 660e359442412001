"""The report of a run: its findings, its figures by chapter, and how to play it again."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import tomlkit
from markupsafe import Markup

from .._base.messages import say, say_count, to_say
from .._base.names import printable
from .._play.plan import Plan
from .analysed_run import AnalysedRun
from .document import Chapter, Exhibit, version_line, write_document
from .drawing import Drawing
from .findings import Finding, listed
from .plots.chosen_games import ChosenGames, NothingToDrawError, choose_games
from .plots.registry import REPORTED, Among, Draw, Placement, Topic

_MOST_PATHS = 3
# run.json has the whole of a longer experiment.
_LONGEST_EXPERIMENT = 6_000
_HEADING_OF_KIND = {
    "helped": to_say("Changes"),
    "no_help": to_say("Changes"),
    "moved": to_say("Changes"),
    "strategies": to_say("Bots"),
    "seats": to_say("Seats"),
    "cards": to_say("Cards"),
}


def write_report(run: AnalysedRun, folder: Path) -> None:
    """Write report.html, and its figures as image files in place of an earlier report's."""
    plan, chapters = run.plan, _chapters(run)
    facts = [
        plan.variants[0].rules.name,
        say_count("{count:,} game", "{count:,} games", run.games_played),
        say_count("{count:,} variant", "{count:,} variants", len(plan.variants)),
        say("seed {seed}", seed=plan.seed),
    ]
    write_document(
        folder,
        "run.html",
        chapters,
        title=run.title,
        facts=facts,
        notices=[finding.text for finding in run.caveats],
        headings=_by_heading(run.conclusions, chapters),
        stressed=_stressed,
        recipe=_recipe(plan),
        version=version_line(plan.package_version, plan.engine_version),
    )


def _by_heading(findings: list[Finding], chapters: list[Chapter]) -> dict[str, list[Finding]]:
    """In their own order, but for that of the first chapter: the run is about it."""
    headings: dict[str, list[Finding]] = {chapter.name: [] for chapter in chapters[:1]}
    for finding in findings:
        heading = _HEADING_OF_KIND.get(finding.kind, to_say("Characters"))
        headings.setdefault(say(heading), []).append(finding)
    return {heading: found for heading, found in headings.items() if found}


def _stressed(finding: Finding) -> Markup:
    """Its text with its subjects in bold, so that a list of findings can be skimmed."""
    parts = map(printable, finding._pieces)
    return Markup().join(
        Markup("<b>{}</b>").format(part) if at % 2 else part for at, part in enumerate(parts)
    )


def _chapters(run: AnalysedRun) -> list[Chapter]:
    candidates = _candidates(run)
    exhibits: dict[Topic, list[Exhibit]] = {topic: [] for topic in Topic}
    if all(games.mixed for games in candidates[Among.ROTATED]):
        exhibits = {Topic.BOTS: [], **exhibits}  # The run is about the bots, so they come first.
    for place, draw in sorted(REPORTED, key=lambda figure: figure[0].order):
        chosen = list(filter(place.only, candidates[place.among]))
        exhibits[place.topic] += (_per_path if place.per_path else _exhibit)(place, draw, chosen)
    return [_chapter(topic, shown) for topic, shown in exhibits.items() if shown]


def _chapter(topic: Topic, exhibits: list[Exhibit]) -> Chapter:
    name, question = topic.value
    return Chapter(topic.name.lower().replace("_", "-"), say(name), say(question), exhibits)


def _candidates(run: AnalysedRun) -> dict[Among, list[ChosenGames]]:
    every = choose_games(run)
    # A bot's games against other bots stand in only where it has none against itself.
    alone = {(g.strategy, g.tournament.players) for g in every if not g.mixed and not g.exact}
    bots = [
        games
        for games in every
        if games.exact or not (games.mixed and (games.strategy, games.tournament.players) in alone)
    ]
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
        note = say("No curves are drawn for {paths}.", paths=", ".join(rest))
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
