"""The long jobs, Balance it and Report. Each gets a process of its own, which cancelling kills."""

import asyncio
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from .._base.errors import InputError
from .._base.messages import say, to_say
from .._base.mistakes import dotted
from .._base.validation import checked
from .._game.description.path_names import name_of
from .._game.rules import Rules
from .._game.tables.paths import Location, places_of
from .._play.experiment import Experiment, usual_question
from .._play.folder import has_held_a_run, refuse_to_overwrite, writing_in
from .._play.planning import make_plan
from .._play.progress import Progress
from .bulletin import Bulletin
from .worker import Worker, reason_of, tell

_PROPOSALS = 3
_NOT_TUNED = "readings", "faces", "max_turns"
# A range starts this far to each side of a number, as a share of it.
_REACH = 0.3
_OUTCOMES = {
    "met": to_say("It meets the goals. At worst, {state}."),
    "not met": to_say("It misses a goal: {state}."),
    "undecided": to_say("It is too near a goal to tell: {state}."),
}


class Errand:
    """One kind of job. Its part of the bulletin has a `stage`: running, done or failed."""

    def __init__(self, part: str, bulletin: Bulletin) -> None:
        self._part, self._bulletin = part, bulletin
        self._task: asyncio.Task[None] | None = None

    @property
    def is_done(self) -> bool:
        return bool((self._bulletin[self._part] or {}).get("stage") == "done")

    def start(
        self, job: Callable[..., Any], *arguments: Any, shown: Callable[[Any], Any] = lambda it: it
    ) -> None:
        """`shown` makes what the page gets of the job's result."""
        if self._task and not self._task.done():
            raise InputError(say("That is already under way."))
        self._watch(0, say("Starting to play."))
        self._task = asyncio.create_task(self._run(job, arguments, shown))

    async def cancel(self) -> None:
        """It also clears a result."""
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])
        self._bulletin.post(self._part, None)

    async def _run(
        self, job: Callable[..., Any], arguments: Any, shown: Callable[[Any], Any]
    ) -> None:
        worker = Worker(patient=True)
        try:
            result = shown(await worker.call(job, *arguments, watch=self._watch))
            self._bulletin.post(self._part, {"stage": "done", "result": result})
        except Exception as error:
            self._bulletin.post(self._part, {"stage": "failed", "reason": reason_of(error)})
        finally:
            await worker.close()

    def _watch(self, done: float, title: str) -> None:
        self._bulletin.post(
            self._part, {"stage": "running", "done": round(done, 2), "title": title}
        )


class Proposal(NamedTuple):
    rules: Rules
    shown: dict[str, Any]


def knobs_of(rules: Rules) -> list[dict[str, Any]]:
    """The numbers that can be unlocked, each with a range to start from."""
    return [
        {
            "path": dotted(place.key),
            "table": place.key[0],
            "owner": "" if place.key[0] == "game" else place.key[1],
            "name": name_of(place.key, rules),
            "value": place.value,
            "min": _end_of_range(place, -1),
            "max": _end_of_range(place, 1),
            "isUsual": place.key[2:] in (("start_life",), ("power", "damage")),
        }
        for place in _numbers(places_of(rules), rules)
    ]


def _numbers(place: Location, rules: Rules) -> Iterator[Location]:
    match place.key:
        case ("characters", str(name), "series", series) if (
            series not in rules.characters[name].series
        ):
            return
        case ("characters", _, "power", "damage" | "heal") | ("game", "start_mana", 1 | 2 | 3):
            yield place
        case _ if type(place.value) is int and place.value:
            yield place
    for child in place.children.values():
        if isinstance(place.value, dict) or child.key[-1] not in _NOT_TUNED:
            yield from _numbers(child, rules)


def _end_of_range(place: Location, sign: int) -> int:
    reach = max(2, round(_REACH * abs(place.value)))
    ends = (place.value + sign * step for step in range(reach, -1, -1))
    return int(next(end for end in ends if checked(place.kind, end, (), []) is not None))


# The rest runs in a worker. It imports late, since the server has no use for pandas.


def balance(
    rules: Rules,
    players: int,
    bot: str,
    ranges: Mapping[str, tuple[int, int]],
    goals: Mapping[str, float],
    jobs: int | None,
) -> tuple[list[str], list[Proposal]]:
    """What the search has to say, and its proposals."""
    from .._commands.tune import explanation
    from .._commands.tune.command import watched_tune
    from .._commands.tune.progress import SearchProgress
    from .._commands.tune.wording import state

    vary = {path: {"min": low, "max": high} for path, (low, high) in ranges.items()}
    experiment = Experiment(
        rules=rules,
        tournament={"players": players, "strategies": bot},
        tune={"vary": vary, "goals": goals, "proposals": _PROPOSALS, "checks": "none"},
    )
    tuning = watched_tune(experiment, SearchProgress(quiet=True, watch=tell), jobs=jobs)
    outcome, proposals = tuning._outcome, []
    for each, way in zip(tuning.proposals, outcome.ways, strict=True):
        judged = way.judged
        furthest = judged.furthest(range(len(judged.verdicts)))
        changes = [
            {"name": name_of(path, rules), "before": before, "after": after}
            for path, before, after in each.changes.to_numpy().tolist()
        ]
        told = say(_OUTCOMES[judged.verdict], state=state(judged.gauge, judged.reading, furthest))
        if changes:
            proposals.append(Proposal(each.rules, {"changes": changes, "outcome": told}))
    findings = [explanation.headline(outcome), *tuning.obstacles, *explanation.caveats(outcome)]
    return findings, proposals


def report(rules: Rules, folder: Path, jobs: int | None) -> dict[str, Any]:
    """What `run` writes for a rules file, with its progress told."""
    from .._commands.results import FILES, Results
    from .._commands.run import play_out
    from .._play.runner import Runner

    if folder.exists() and not has_held_a_run(folder):
        refuse_to_overwrite(folder, FILES)
    with Runner(folder, jobs=jobs, quiet=True) as runner:
        runner.progress = _Telling(quiet=True)
        played = play_out(make_plan(usual_question(rules)), runner)
        runner.stop_playing()
        tell(1, say("Writing the report."))
        results = Results(played, folder)
        with writing_in(folder):
            results.save(folder)
    return {"answer": results.answer.text, "folder": str(folder)}


class _Telling(Progress):
    def show(self, fraction: float, text: str) -> None:
        tell(fraction, text)

    def wait(self, reason: str, fraction: float = 0) -> None:
        tell(fraction, reason)
