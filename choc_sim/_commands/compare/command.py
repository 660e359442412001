"""Reads the two things to compare, and plays them unless both are runs."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ..._base.errors import InputError
from ..._base.files import existing, read_toml
from ..._base.languages import multilingual
from ..._base.messages import all_of, say
from ..._base.names import nearest, printable, shown, spelling
from ..._game.rules import Rules
from ..._play.experiment import usual_question
from ..._play.folder import COMPARED_FOLDER
from ..._play.origins import Inputs, as_folder_name, claim_for, folder_for
from ..._play.plan import Plan, Variant
from ..._play.planning import make_plan
from ..._play.played import Played, read_run
from ..run import checked_workers
from .folder import check_folder

if TYPE_CHECKING:
    from ..results import Results
    from .comparison import Comparison

    Comparable = Rules | Results | str | PathLike[str]


@multilingual
def compare(
    a: Comparable,
    b: Comparable | None = None,
    *,
    variant_a: str | None = None,
    variant_b: str | None = None,
    games: int | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    out: str | PathLike[str] | None = None,
    fresh: bool = False,
    cluster: str | None = None,
    quiet: bool = False,
    language: str | None = None,
) -> Comparison:
    """Tell what changed from version `a` of a game to version `b`, and whether it helped.

    Each is a rules file, a `Rules`, the output folder of a run or its `Results`. Two runs are
    compared on the games that they have. Otherwise both rules play every duel, with the same luck,
    under expert and under greedy.

    variant_a, variant_b: which variant of each run; by default, its reference. Without `b`, both
        are variants of `a`.
    out: the folder for the tables, the report and the games, which are not played again.
        Without it, no file is written.

    The other arguments are those of `run`.
    """
    return Pair(a, b, variant_a, variant_b).compare(out, games, seed, jobs, fresh, cluster, quiet)


class _Given(NamedTuple):
    """One of the two, with what it could be called."""

    short_name: str
    long_name: str
    rules: Rules
    played: Played | None = None
    variant: Variant | None = None
    path: Path | None = None


class Pair:
    def __init__(
        self, a: Comparable, b: Comparable | None, variant_a: str | None, variant_b: str | None
    ) -> None:
        first = _read(a)
        if b is None and variant_a is None and variant_b is None:
            raise InputError(
                say("Name a second version to compare with, or a variant of this run.")
            )
        second = first if b is None else _read(b)
        self._given = [_at_variant(first, variant_a), _at_variant(second, variant_b)]
        variants = [each.variant.name if each.variant else "" for each in self._given]
        choices = [
            *([variants] if variant_a or variant_b else []),
            [each.short_name for each in self._given],
            [each.long_name for each in self._given],
            ["A", "B"],
        ]
        self._names = next(names for names in choices if all(names) and names[0] != names[1])
        self._sources = [each.long_name for each in self._given]
        paths = [each.path for each in self._given if each.path]
        self._inputs = Inputs(paths if len(paths) == 2 else [], variants)

    def default_folder(self) -> Path:
        return folder_for("compare", "_vs_".join(map(as_folder_name, self._names)), self._inputs)

    def _claim(self, folder: Path) -> None:
        source = all_of(dict.fromkeys(self._sources)) if self._inputs.files else None
        claim_for(folder, "compare", self._inputs, all_of(self._names), source)

    def compare(
        self,
        out: str | PathLike[str] | None,
        games: int | None,
        seed: int | None,
        jobs: int | None,
        fresh: bool,
        cluster: str | None,
        quiet: bool,
    ) -> Comparison:
        jobs, cluster = checked_workers(jobs, cluster)
        folder = None if out is None else Path(out).expanduser()
        if folder:
            check_folder(folder)
        if len(runs := [each.played for each in self._given if each.played]) == 2:
            _refuse_to_play(games=games is not None, seed=seed is not None, fresh=fresh)
            plans = [run.plan for run in runs]
            variants = [each.variant for each in self._given if each.variant]
        else:
            plans = [_usual_plan(each.rules, games, seed) for each in self._given]
            variants, runs = [plan.reference for plan in plans], []
        # Only now, so that faulty input is refused without waiting for the engine and pandas.
        from ..._analysis.overlaps import Version, overlaps

        versions = list(map(Version, self._names, plans, variants))
        common = overlaps(*versions)
        runs = runs or _play(plans, folder, self._claim, jobs, fresh, cluster, quiet)
        from ..._analysis.comparison import Compared
        from .comparison import Comparison

        comparison = Comparison(Compared(versions, runs, common), self._sources, self._claim)
        if folder:
            comparison.save(folder)
        return comparison


def _read(given: object) -> _Given:
    if isinstance(given, Rules):
        return _Given(given.name, given.name, given)
    if isinstance(given, str | PathLike):
        path = existing(Path(given).expanduser())
        whole = path.resolve()
        long_name = "/".join(whole.parts[1:][-2:])
        if not path.is_dir():
            return _Given(path.stem, long_name, _rules_in(path), path=whole)
        return _of_run(read_run(path), whole.name, long_name)._replace(path=whole)
    from ..results import Results

    if isinstance(given, Results):
        return _of_run(given._played, given.title, given.title)
    raise InputError(
        say(
            "{given} cannot be compared. Give a rules file, the output folder of a run, "
            "a Rules or a Results.",
            given=shown(given),
        )
    )


def _of_run(played: Played, short_name: str, long_name: str) -> _Given:
    reference = played.plan.reference
    return _Given(short_name, long_name, reference.rules, played, reference)


def _rules_in(path: Path) -> Rules:
    keys: dict[str, object] = {}
    with suppress(InputError):  # Reading it as rules will say what is wrong.
        keys, _ = read_toml(path)
    if spelling("tournament", keys):
        message = say(
            "{file} is an experiment. Run it, and compare its output folder; or name a rules file.",
            file=path,
        )
        raise InputError(printable(message))
    return Rules.from_file(path)


def _at_variant(given: _Given, name: str | None) -> _Given:
    if name is None:
        return given
    variants = {each.name: each for each in given.played.plan.variants} if given.played else {}
    if found := spelling(str(name), variants):
        return given._replace(rules=variants[found].rules, variant=variants[found])
    message = say(
        "{version} has no variant {variant}. {choices}",
        version=given.short_name,
        variant=shown(name),
        choices=nearest(str(name), variants) if variants else say("Only a run has variants."),
    )
    raise InputError(printable(message))


def _refuse_to_play(**is_given: bool) -> None:
    if names := [name for name, given in is_given.items() if given]:
        raise InputError(
            say(
                "Two runs are compared on the games that they have, so leave out {arguments}. "
                "To play other games, compare the rules files.",
                arguments=all_of(names),
            )
        )


def _usual_plan(rules: Rules, games: int | None, seed: int | None) -> Plan:
    """The very games that `run` plays for these rules alone, less those that look for causes."""
    plan = make_plan(usual_question(rules), games=games, seed=seed)
    plan.reference.check_playable()
    return replace(plan, causes=False, outliers_only=False, probes=())


def _play(
    plans: Sequence[Plan],
    folder: Path | None,
    claim: Callable[[Path], None],
    jobs: int | None,
    fresh: bool,
    cluster: str | None,
    quiet: bool,
) -> list[Played]:
    """With one store, so that a line-up which no change reaches is played once."""
    from ..._play.runner import Runner

    store, runs = folder and folder / COMPARED_FOLDER, []
    with Runner(store, jobs=jobs, fresh=fresh, cluster=cluster, quiet=quiet) as runner:
        if folder:  # Now, so that the same command finds it again after an interruption.
            claim(folder)
        for number, plan in enumerate(plans, 1):
            runner.progress.title = say("Playing version {number} of 2", number=number)
            runs.append(runner.play(plan))
    return runs
