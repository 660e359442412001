"""From an experiment to a plan, in which every variant and every bot is known to be valid."""

import difflib
import inspect
import os
import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from types import CodeType
from typing import Any

from .._base.errors import InputError
from .._base.files import read_toml
from .._base.mistakes import MOST_LISTED, Input, Key, Mistake
from .._base.names import nearest, shown, spelling
from .._base.validation import checked, plain
from .._base.values import Name
from .._engine.blame import CHECKING, blaming_step
from .._engine.strategy import Strategy
from .._game.paths import Change
from .bots.bot import Bot, bot_from_object, find_bot, with_parameters
from .bots.code import built_in_names
from .experiment import Experiment
from .experiment_file import Games, Seed
from .outline import ENOUGH_VARIANTS, Outline, Request, outline, read_request
from .plan import Plan, Variant
from .variants import BotKeys, Draft, changed_bots, is_for_bot


def make_plan(
    experiment: Experiment | Request | str | os.PathLike[str],
    *,
    bots: Mapping[str, Strategy] | None = None,
    games: int | None = None,
    seed: int | None = None,
) -> Plan:
    """Given a path, it lists the file's own mistakes and those of its bots together.

    `games` replaces the games and precision of every tournament.
    """
    request = request_of(experiment)
    objects, overrides = _arguments(bots or {}, games, seed)
    mistakes: list[Mistake] = []
    if isinstance(experiment, Experiment) and not objects:
        sketch = experiment._outline
    else:
        sketch = outline(request, objects, mistakes)
    loader = _BotLoader(request, sketch, objects, mistakes)
    # A range most likely fails at its end, which should not wait for all that comes before.
    loader.bots_of(sketch.variants[-1])
    most = ENOUGH_VARIANTS if mistakes else None
    loaded = [loader.bots_of(draft) for draft in sketch.variants[:most]]
    request.refuse(mistakes or list(objections(sketch, loaded)))
    if idle := [name for name in objects if name not in sketch.strategies]:
        warnings.warn(f"No tournament names {', '.join(idle)} among its strategies.", stacklevel=3)
    tournaments = sketch.tournaments
    if "games" in overrides:
        tournaments = [
            replace(each, games=overrides["games"], precision=None) for each in tournaments
        ]
    return Plan(
        title=request.title,
        seed=overrides.get("seed", request.file.seed),
        variants=_variants(sketch, loaded, _reference(sketch, loader)),
        tournaments=tuple(tournaments),
        swept_paths=tuple(axis.path for axis in sketch.axes),
        card_worth=request.file.card_worth,
        tolerance=request.file.tolerance,
        experiment=_overridden(request.as_data(), overrides),
        source=request.path,
    )


class _BotLoader:
    """Loads each distinct bot once, and notes its mistakes where the experiment names it."""

    def __init__(
        self, request: Request, sketch: Outline, objects: Mapping[str, Bot], mistakes: list[Mistake]
    ) -> None:
        self._request, self._sketch, self._objects = request, sketch, objects
        self._mistakes = mistakes
        self._loaded: dict[str, Bot | None] = {}

    def bots_of(self, draft: Draft) -> dict[str, Bot]:
        """Those that play. The others are checked all the same."""
        bots = {name: self.load(name, keys, draft) for name, keys in draft.bots.items()}
        return {name: bot for name in self._sketch.strategies if (bot := bots[name])}

    def load(self, name: str, keys: BotKeys, draft: Draft | None) -> Bot | None:
        """Without a draft, a failure is no mistake."""
        if (identity := repr((name in self._objects and name, keys))) not in self._loaded:
            try:
                self._loaded[identity] = self._find(name, dict(keys))
            except InputError as error:
                if draft is None:
                    return None
                self._loaded[identity] = None
                unknown = "" if name in self._request.file.bots else name
                origin = self._origin(name, draft)
                if all(mistake.key != origin for mistake in self._mistakes):
                    self._mistakes.append(Mistake(origin, str(error), unknown))
        return self._loaded[identity]

    def _find(self, name: str, parameters: dict[str, Any]) -> Bot | None:
        if len(self._mistakes) >= MOST_LISTED:
            return None
        if name in self._objects:
            return with_parameters(self._objects[name], parameters)
        strategy = parameters.pop("strategy")
        names = [*self._request.file.bots, *self._objects, *built_in_names()]
        if name.isidentifier() and not spelling(name, names):
            raise InputError(
                f"there is no strategy {shown(name)}. {nearest(name, names)} "
                'For a bot of your own, write "my_bot.py" or "package.module:Class".'
            )
        return find_bot(strategy, parameters, self._request.source.folder)

    def _origin(self, name: str, draft: Draft) -> Key:
        for change in [*self._sketch.base.changes, *draft.changes][::-1]:
            if change.place.key[:2] == ("bots", name):
                return change.origin
        return ("bots", name) if name in self._request.file.bots else self._sketch.strategies[name]


def request_of(experiment: object) -> Request:
    if isinstance(experiment, Request):
        return experiment
    if isinstance(experiment, Experiment):
        return experiment._request
    if isinstance(experiment, str | os.PathLike):
        return read_request(*read_toml(experiment))
    raise InputError(f"{shown(experiment)} is neither an Experiment nor the path of a file.")


def _arguments(
    bots: Mapping[str, Strategy], games: object, seed: object
) -> tuple[dict[str, Bot], dict[str, int]]:
    mistakes: list[Mistake] = []
    overrides = {
        key: checked(kind, value, (key,), mistakes)
        for key, kind, value in [("games", Games, games), ("seed", Seed, seed)]
        if value is not None
    }
    named = checked(dict[Name, Any], plain(bots, mistakes, ("bots",)), ("bots",), mistakes)
    Input("Arguments").refuse(mistakes)
    return {name: bot_from_object(strategy) for name, strategy in named.items()}, overrides


def _overridden(data: dict[str, Any], overrides: Mapping[str, int]) -> dict[str, Any]:
    if "games" in overrides:
        for table in (data, *data["tournament"]):
            table.pop("games", None)
            table.pop("precision", None)
    return {**data, **overrides}


def _reference(sketch: Outline, loader: _BotLoader) -> Draft:
    """The point of the sweep that equals the unswept values, or else the first."""

    def changes_nothing(change: Change) -> bool:
        if not is_for_bot(change):
            return bool(change.value == change.place.value)
        name = str(change.place.key[1])
        changed = changed_bots(sketch.base.bots, [change])
        before, after = (
            loader.load(name, bots[name], None) for bots in (sketch.base.bots, changed)
        )
        return bool(before and after and before.fingerprint == after.fingerprint)

    unswept = [
        next((step for step in axis.steps if all(map(changes_nothing, step.changes))), None)
        for axis in sketch.axes
    ]
    return next((draft for draft in sketch.variants if draft.steps == unswept), sketch.variants[0])


def _variants(
    sketch: Outline, loaded: Sequence[Mapping[str, Bot]], reference: Draft
) -> tuple[Variant, ...]:
    drafts = sketch.variants
    points = sum(draft.family == reference.family for draft in drafts)
    return tuple(
        Variant(
            name=draft.name,
            family=draft.family,
            swept={
                axis.path: step.label for axis, step in zip(sketch.axes, draft.steps, strict=True)
            },
            compared_to=(reference if at < points else drafts[at % points]).name,
            rules=draft.rules,
            bots=bots,
        )
        for at, (draft, bots) in enumerate(zip(drafts, loaded, strict=True))
    )


_ASKED = [name for name, _ in inspect.getmembers(Strategy, inspect.isfunction) if name[0] != "_"]
_ALIKE = 0.85


def objections(sketch: Outline, loaded: Sequence[Mapping[str, Bot]]) -> Iterator[Mistake]:
    """`loaded` has each variant's bots."""
    seated = dict.fromkeys(
        (name, tournament.players)
        for tournament in sketch.tournaments
        for lineup in tournament.lineups
        for name in lineup.strategies
    )
    built: dict[str, Strategy] = {}
    for (draft, bots), (name, players) in product(
        zip(sketch.variants, loaded, strict=True), seated
    ):
        bot = bots[name]
        if bot.fingerprint not in built:
            built[bot.fingerprint] = bot.build()
            for method, decision in _misspelt(type(built[bot.fingerprint])):
                message = (
                    f"{shown(name)} has a method {shown(method)} that is never called. Did you "
                    f"mean {shown(decision)}? If not, start its name with an underscore."
                )
                yield Mistake(sketch.strategies[name], message)
        with blaming_step(name, CHECKING):
            try:
                built[bot.fingerprint].check(draft.rules, players)
            except ValueError as error:
                message = f"{shown(name)} cannot play these games. {error}"
                yield Mistake(sketch.strategies[name], message)


def _misspelt(kind: type) -> Iterator[tuple[str, str]]:
    """Methods named nearly like a decision, whose default would silently play in their place."""
    tables = [vars(parent) for parent in kind.__mro__]
    functions = [entry for table in tables for entry in table.values() if inspect.isfunction(entry)]
    used = {name for function in functions for name in _names_in(function.__code__)}
    for table in tables:
        left_out = [name for name in _ASKED if name not in table]
        for name, entry in table.items():
            if inspect.isfunction(entry) and name[0] != "_" and name not in {*_ASKED, *used}:
                for meant in difflib.get_close_matches(name.lower(), left_out, 1, _ALIKE):
                    yield name, meant


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)
