"""From an experiment to its plan: loads the bots, and asks them whether they can play."""

import difflib
import inspect
import os
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path
from types import CodeType
from typing import Any

from .._base import limits
from .._base.errors import InputError
from .._base.files import is_spreadsheet, read_toml
from .._base.messages import all_of, is_language_chosen, language, say
from .._base.mistakes import MOST_LISTED, Input, Key, Mistake
from .._base.names import nearest, shown, spelling
from .._base.validation import checked, plain
from .._base.values import Name
from .._engine.blame import CHECKING, blaming_step
from .._engine.strategy import Strategy
from .._game.rules import Rules
from .._game.tables.paths import Change
from .bots.bot import Bot, bot_from_object, find_bot, with_parameters, without_folder
from .bots.built_in import built_in_names
from .experiment import ENOUGH_VARIANTS, Experiment, Outline, is_rules_file, usual_question
from .experiment_file import Games, Seed
from .plan import Plan, Probe, Tournament, Variant
from .plan_json import shareable_keys
from .probes import cause_probes, price_probes
from .variants import BotKeys, VariantOutline, changed_bots, is_for_bot

_OVERRIDABLE = [
    name for name, _ in inspect.getmembers(Strategy, inspect.isfunction) if name[0] != "_"
]
# How like a decision's name a method's must be, from 0 to 1, to be taken for a slip.
_ALIKE = 0.85


def make_plan(
    experiment: Experiment | Outline | str | os.PathLike[str],
    *,
    bots: Mapping[str, Strategy] | None = None,
    games: int | None = None,
    seed: int | None = None,
) -> Plan:
    """Given a path, it lists the file's own mistakes and those of its bots together.

    `games` replaces the games and precision of every tournament.
    """
    objects, overrides = _read_arguments(bots or {}, games, seed)
    outline = outline_of(experiment, objects)
    loader = _BotLoader(outline, objects)
    variants = loader.variants()
    if outline.mistakes or loader.mistakes:
        outline.refuse(loader.mistakes)
    outline.refuse(objections(outline, variants))
    if idle := [name for name in objects if name not in outline.strategies]:
        message = say("No tournament names {bots} among its strategies.", bots=", ".join(idle))
        warnings.warn(message, stacklevel=3)
    for family, unseated in _unseated_newcomers(outline).items():
        message = say(
            "The variant {variant} adds {characters}, which no tournament can seat, since the "
            "baseline lacks them. To see how they do, use choc-sim compare.",
            variant=shown(family),
            characters=all_of(map(shown, unseated)),
        )
        warnings.warn(message, stacklevel=3)
    # A stored run is told again in the language that it was run in.
    spoken = (
        {"language": language()}
        if is_language_chosen() and language() != outline.file.language
        else {}
    )
    tournaments = _with_games(outline.tournaments, overrides.get("games"))
    return Plan(
        title=outline.title,
        seed=overrides.get("seed", outline.file.seed),
        variants=variants,
        tournaments=tournaments,
        swept_paths=tuple(axis.path for axis in outline.axes),
        card_worth=outline.file.card_worth,
        tolerance=outline.file.tolerance,
        experiment=shareable_keys(_overridden(outline.to_dict(), overrides) | spoken),
        source=outline.path and without_folder(outline.path),
        focus=outline.file.focus,
        prices=outline.file.prices,
        causes=outline.file.causes,
        outliers_only=outline.outliers_only,
        exploitability=outline.file.exploitability,
        probes=() if outline.outliers_only else tuple(_probes(outline, variants, tournaments)),
    )


def outline_of(experiment: object, objects: Iterable[str] = ()) -> Outline:
    """Whatever form the experiment was given in. `objects` names the bots given as objects."""
    if isinstance(experiment, Experiment):
        experiment = experiment._outline
    if isinstance(experiment, Outline):
        return experiment.with_objects(list(objects))
    if isinstance(experiment, str | os.PathLike):
        return Outline.read(*read_toml(experiment), list(objects))
    raise InputError(
        say("{given} is neither an Experiment nor the path of a file.", given=shown(experiment))
    )


def question_of(
    given: Experiment | Rules | str | os.PathLike[str],
) -> Experiment | Outline | str | os.PathLike[str]:
    """The experiment itself, or the usual one for rules that come alone."""
    if isinstance(given, Rules):
        return usual_question(given)
    if isinstance(given, str | os.PathLike) and (
        is_spreadsheet(given) or is_rules_file(read_toml(given)[0])
    ):
        return usual_question(Rules.from_file(given), Path(given))
    return given


def home_of(experiment: Experiment | Rules | str | os.PathLike[str]) -> Path:
    """Where the files that it names are looked for."""
    if isinstance(experiment, Experiment):
        return experiment._outline.source.folder
    return Path() if isinstance(experiment, Rules) else Path(experiment).expanduser().parent


def objections(outline: Outline, variants: Iterable[Variant]) -> Iterator[Mistake]:
    """Why a bot cannot play the games that it is seated in: its own `check`, or a slip in it."""
    seated = dict.fromkeys(
        (name, tournament.players)
        for tournament in outline.tournaments
        for lineup in tournament.lineups
        for name in lineup.strategies
    )
    built: dict[str, Strategy] = {}
    for variant, (name, players) in product(variants, seated):
        bot = variant.bots[name]
        if bot.fingerprint not in built:
            built[bot.fingerprint] = bot.build()
            for method, decision in _misspelt(type(built[bot.fingerprint])):
                message = say(
                    "{bot} has a method {method} that is never called. Did you mean {decision}? "
                    "If not, start its name with an underscore.",
                    bot=shown(name),
                    method=shown(method),
                    decision=shown(decision),
                )
                yield Mistake(outline.strategies[name], message)
        with blaming_step(name, CHECKING):
            try:
                built[bot.fingerprint].check(variant.rules, players)
            except ValueError as error:
                message = say("{bot} cannot play these games. {why}", bot=shown(name), why=error)
                yield Mistake(outline.strategies[name], message)


class _BotLoader:
    """Loads each distinct bot once, and notes its mistakes where the experiment names it."""

    def __init__(self, outline: Outline, objects: Mapping[str, Bot]) -> None:
        self._outline, self._objects = outline, objects
        self._loaded: dict[str, Bot | None] = {}
        self.mistakes: list[Mistake] = []

    def variants(self) -> tuple[Variant, ...]:
        """The outline's variants with their bots. They are complete only if nothing is wrong."""
        outlined = self._outline.variants
        # A range most likely fails at its end, which should not wait for all that comes before.
        self._bots_of(outlined[-1])
        most = ENOUGH_VARIANTS if self._all_mistakes() else None
        bots = [self._bots_of(variant) for variant in outlined[:most]]
        reference = self._reference()
        # The baseline comes first, and every family has the same points of the sweep in order.
        points = sum(variant.family == reference.family for variant in outlined)
        return tuple(
            Variant(
                name=variant.name,
                family=variant.family,
                swept={
                    axis.path: value.label
                    for axis, value in zip(self._outline.axes, variant.point, strict=True)
                },
                compared_to=(reference if at < points else outlined[at % points]).name,
                rules=variant.rules,
                bots=bots[at],
            )
            for at, variant in enumerate(outlined[:most])
        )

    def _reference(self) -> VariantOutline:
        """The point of the sweep that equals the unswept values, or else the first."""
        variants = self._outline.variants
        if self._all_mistakes():
            return variants[0]
        unswept = [
            next((each for each in axis.values if all(map(self._is_idle, each.changes))), None)
            for axis in self._outline.axes
        ]
        return next((variant for variant in variants if variant.point == unswept), variants[0])

    def _is_idle(self, change: Change) -> bool:
        if not is_for_bot(change):
            return bool(change.value == change.place.value)
        name, base = str(change.place.key[1]), self._outline.base.bots
        try:
            before = self._load(name, base[name])
            after = self._load(name, changed_bots(base, [change])[name])
        except InputError:  # The sweep gives it a parameter that it cannot do without.
            return False
        return bool(before and after and before.fingerprint == after.fingerprint)

    def _bots_of(self, variant: VariantOutline) -> dict[str, Bot]:
        """Those that play. The others are checked all the same."""
        bots = {}
        for name, keys in variant.bots.items():
            try:
                bots[name] = self._load(name, keys)
            except InputError as error:
                self._note(error, name, variant)
        return {name: bot for name in self._outline.strategies if (bot := bots.get(name))}

    def _load(self, name: str, keys: BotKeys) -> Bot | None:
        """A faulty bot raises the first time, and is None from then on."""
        identity = repr((name in self._objects and name, keys))
        if identity not in self._loaded:
            self._loaded[identity] = None
            if len(self._all_mistakes()) < MOST_LISTED:
                self._loaded[identity] = self._find(name, dict(keys))
        return self._loaded[identity]

    def _find(self, name: str, parameters: dict[str, Any]) -> Bot:
        if name in self._objects:
            return with_parameters(self._objects[name], parameters)
        strategy = parameters.pop("strategy")
        names = [*self._outline.file.bots, *self._objects, *built_in_names()]
        if name.isidentifier() and not spelling(name, names):
            raise InputError(
                say(
                    "there is no strategy {name}. {advice} "
                    'For a bot of your own, write "my_bot.py" or "package.module:Class".',
                    name=shown(name),
                    advice=nearest(name, names),
                )
            )
        return find_bot(strategy, parameters, self._outline.source.folder)

    def _note(self, error: InputError, name: str, variant: VariantOutline) -> None:
        origin = self._origin(name, variant)
        if all(mistake.key != origin for mistake in self._all_mistakes()):
            unknown = "" if name in self._outline.file.bots else name
            self.mistakes.append(Mistake(origin, str(error), unknown))

    def _origin(self, name: str, variant: VariantOutline) -> Key:
        """The key that last changed the bot, or else the one that names it."""
        for change in [*self._outline.base.changes, *variant.changes][::-1]:
            if change.place.key[:2] == ("bots", name):
                return change.origin
        return ("bots", name) if name in self._outline.file.bots else self._outline.strategies[name]

    def _all_mistakes(self) -> list[Mistake]:
        return [*self._outline.mistakes, *self.mistakes]


def _read_arguments(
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


def _unseated_newcomers(outline: Outline) -> dict[str, list[str]]:
    known = outline.base.rules.characters
    newcomers = {
        variant.family: [name for name in variant.rules.characters if name not in known]
        for variant in outline.variants
    }
    return {family: names for family, names in newcomers.items() if names}


def _probes(
    outline: Outline, variants: Sequence[Variant], tournaments: Sequence[Tournament]
) -> Iterator[Probe]:
    lineups = len(variants) * outline.lineups
    for key, probes_of in ("prices", price_probes), ("causes", cause_probes):
        for pair in product(variants, tournaments) if getattr(outline.file, key) else ():
            probes = list(probes_of(*pair))
            needed = sum(len(probe.lineups) for probe in probes)
            # The other variants need about as many as the first, so that one is enough to refuse.
            expected = needed * len(variants) if pair[0] is variants[0] else needed
            if lineups + expected > limits.LINEUPS_OVER_VARIANTS:
                message = say(
                    "this would play more than {limit:,} line-ups, counting every variant. "
                    "Seat fewer characters, or measure it in an experiment with fewer variants.",
                    limit=limits.LINEUPS_OVER_VARIANTS,
                )
                outline.refuse([Mistake((key,), message)])
            lineups += needed
            yield from probes


def _with_games(tournaments: Sequence[Tournament], games: int | None) -> tuple[Tournament, ...]:
    return tuple(
        replace(each, games=games, precision=None) if games else each for each in tournaments
    )


def _overridden(data: dict[str, Any], overrides: Mapping[str, int]) -> dict[str, Any]:
    if "games" in overrides:
        for table in (data, *data["tournament"]):
            table.pop("games", None)
            table.pop("precision", None)
    return {**data, **overrides}


def _misspelt(kind: type) -> Iterator[tuple[str, str]]:
    """Methods named nearly like a decision, whose default would silently play in their place."""
    tables = [vars(parent) for parent in kind.__mro__]
    functions = [entry for table in tables for entry in table.values() if inspect.isfunction(entry)]
    used = {name for function in functions for name in _names_in(function.__code__)}
    for table in tables:
        left_out = [name for name in _OVERRIDABLE if name not in table]
        for name, entry in table.items():
            if inspect.isfunction(entry) and name[0] != "_" and name not in {*_OVERRIDABLE, *used}:
                for meant in difflib.get_close_matches(name.lower(), left_out, 1, _ALIKE):
                    yield name, meant


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)
