"""An experiment, read from a file or built in code, and worked out as far as its bots' names.

    keys (experiment_file.py) -> `Outline` (here) -> `Plan` (planning.py, which loads the bots)

Each step notes its mistakes and carries on with what is sound, so that one message lists them all.
"""

import math
import os
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice
from pathlib import Path, PureWindowsPath
from typing import Any, Self

from .._base import limits
from .._base.errors import InputError
from .._base.files import read_toml
from .._base.grids import Grid, as_html
from .._base.languages import in_language, language_of
from .._base.messages import all_of, say, say_count
from .._base.mistakes import Input, Key, Mistake, dotted
from .._base.names import fold, shown, spelling
from .._base.validation import checked, plain, sound_part
from .._base.values import Text
from .._game.rules import Rules
from .._game.tables.paths import Change, additions, applied, places_of, settings
from .experiment_file import ExperimentFile
from .keep import conditions
from .plan import Plan, Tournament
from .tournaments import Seater
from .variants import (
    BASELINE,
    BotKeys,
    Family,
    Grounds,
    VariantOutline,
    changed_bots,
    crossed_variants,
    is_for_bot,
    named_family,
    swept_axes,
    tuning_knobs,
    with_bots,
)

# An experiment that will be refused anyway is not kept waiting for more variants than these.
ENOUGH_VARIANTS = 200
_LISTED_VARIANTS = 24
# With six characters, each win rate is then known within half a point.
_USUAL_GAMES = 5_000
_TABLES_OF_RULES = {"game", "readings", "series", "characters", "cards", "tokens"}


class Experiment:
    """A question for the lab. It takes the keys of an experiment file, and checks them alike.

    >>> Experiment(sweep={"game.power_cost": range(3, 9)}, tournament=[{"players": 2}])
    <Experiment 'Experiment': 6 variants of 30 line-ups>

    `rules` may be a `Rules` as well as a path. Bots are loaded and checked when it is run.
    """

    def __init__(self, /, **keys: Any) -> None:
        with in_language(None, keys.get("language")):
            self._read(keys, Input("Experiment", folder=Path.cwd()))

    @classmethod
    def from_file(cls, path: str | os.PathLike[str]) -> Self:
        """The experiment in a TOML file."""
        with in_language(None, language_of(path)):
            return cls.__new__(cls)._read(*read_toml(path))

    def changed(self, /, **keys: Any) -> Self:
        """A copy in which these keys are replaced whole. None removes a key.

        `games` and `precision` replace each other.
        """
        new = {fold(key): value for key, value in keys.items()}
        old = self.to_dict() | {"rules": self._outline.given_rules}
        if new.keys() & {"games", "precision"}:
            old |= {"games": None, "precision": None}
        source = Input("Experiment.changed", folder=self._outline.source.folder)
        return type(self).__new__(type(self))._read({"title": self.title} | old | new, source)

    def to_dict(self) -> dict[str, Any]:
        """Its keys as plain data, in the shape of an experiment file."""
        return self._outline.to_dict()

    @property
    def title(self) -> str:
        return self._outline.title

    @property
    def language(self) -> str:
        return self._outline.file.language

    @property
    def rules(self) -> Rules:
        """The rules of its baseline: with `add` and `set` applied."""
        return self._outline.base.rules

    @property
    def variants(self) -> Mapping[str, Rules]:
        """The rules of each variant, by name."""
        return {variant.name: variant.rules for variant in self._outline.variants}

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Experiment):
            return NotImplemented
        return (self.to_dict(), self.rules) == (other.to_dict(), other.rules)

    def __repr__(self) -> str:
        variants, lineups = len(self._outline.variants), self._outline.lineups
        return say(
            "<Experiment {title!r}: {variants} of {lineups}>",
            title=self.title,
            variants=say_count("{count:,} variant", "{count:,} variants", variants),
            lineups=say_count("{count:,} line-up", "{count:,} line-ups", lineups),
        )

    def _repr_html_(self) -> str:
        return as_html(experiment_sheet(self.title, list(self.variants), self._outline.tournaments))

    def _read(self, keys: Mapping[str, Any], source: Input) -> Self:
        self._outline = Outline.read(keys, source)
        self._outline.refuse()
        return self


class Outline:
    """An experiment's variants and tournaments, before any bot's code has run. It may be faulty.

    `objects` names the bots that are given as Python objects, whose keys have no strategy.
    """

    outliers_only = False
    """As in `Plan`."""

    def __init__(
        self,
        source: Input,
        file: ExperimentFile,
        given_rules: Rules,
        key_mistakes: Sequence[Mistake] = (),
        objects: Collection[str] = (),
    ) -> None:
        self.source, self.file = source, file
        self.given_rules = given_rules
        """Before `add` and `set`."""
        self.key_mistakes = key_mistakes
        """Keys that are malformed in themselves. `file` holds the others."""
        self.mistakes: list[Mistake] = []
        """What is wrong with the meaning of those others."""
        mistakes = self.mistakes

        added = additions(given_rules, file.add, ("add",), mistakes)
        rules = applied(given_rules, added, mistakes)

        seater = Seater(rules.characters, [*file.bots, *objects], mistakes, key_mistakes)
        self.tournaments = seater.tournaments(file)
        self.strategies = seater.strategies
        """Those that play, and where each is first named."""
        self._declared = [name for name in file.bots if not spelling(name, objects)]
        self._bots: dict[str, BotKeys] = {
            name: file.bots[name].model_dump() for name in self._declared
        }
        for name in self.strategies:
            self._bots.setdefault(name, {} if name in objects else {"strategy": name})

        common = self._grounds(rules, added, mistakes)
        self.base, self.axes = common.base, common.axes
        """The rules and bots after `add` and `set`, and the swept paths."""
        families = [Family(BASELINE, [], common)]
        families += filter(None, (self._family(*each, common) for each in file.variants.items()))
        tunable = places_of(self.base.rules)
        self.knobs = tuning_knobs(tunable, file.tune.vary, mistakes) if file.tune else []
        self.kept = conditions(tunable, file.tune.keep, mistakes) if file.tune else []
        self._check_size(len(families) * math.prod(len(axis.values) for axis in self.axes))
        players = max((tournament.players for tournament in self.tournaments), default=2)
        crossed = crossed_variants(families, players, mistakes)
        self.variants = list(islice(crossed, ENOUGH_VARIANTS if mistakes or key_mistakes else None))

    @classmethod
    def read(cls, keys: Mapping[str, Any], source: Input, objects: Collection[str] = ()) -> Self:
        """It raises only if there are no rules to go on with."""
        if is_rules_file(keys):
            raise InputError(
                say(
                    "{file} holds rules, not an experiment. An experiment has a [[tournament]], "
                    'and names its rules in a line such as rules = "rules.toml".',
                    file=source.name,
                )
            )
        mistakes: list[Mistake] = []
        stated = {key: value for key, value in keys.items() if value is not None}
        key = spelling("rules", stated) or "rules"
        inline = stated.pop(key) if isinstance(stated.get(key), Rules | Mapping) else None
        file = _sound_keys(stated, mistakes)
        if not _is_faulty("rules", mistakes):
            try:
                rules = _rules_of(inline, file, source.folder)
            except InputError as error:
                mistakes.append(Mistake(("rules",), str(error)))
            else:
                return cls(source, file, rules, mistakes, objects)
        raise source.error(mistakes)

    def with_objects(self, objects: Collection[str]) -> Self:
        """The same experiment, in which bots of these names are Python objects."""
        if not objects:
            return self
        return type(self)(self.source, self.file, self.given_rules, self.key_mistakes, objects)

    @property
    def path(self) -> str | None:
        """The experiment file as the user named it, if there is one."""
        return self.source.name if self.source.text else None

    @property
    def title(self) -> str:
        return self.file.title or Path(self.path or "Experiment").stem

    @property
    def lineups(self) -> int:
        """How many each variant has."""
        return sum(len(tournament.lineups) for tournament in self.tournaments)

    @cached_property
    def seated(self) -> list[str]:
        """The characters that play."""
        lineups = (lineup for tournament in self.tournaments for lineup in tournament.lineups)
        return list(dict.fromkeys(name for lineup in lineups for name in lineup.characters))

    def to_dict(self) -> dict[str, Any]:
        """In the shape of an experiment file. Rules given as an object are spelt out."""
        data = self.file.model_dump(mode="json", exclude_unset=True)
        if not self.file.rules and self.given_rules != Rules.default():
            data["rules"] = self.given_rules.model_dump(mode="json", exclude_unset=True)
        return data

    def refuse(self, further: Iterable[Mistake] = ()) -> None:
        """Raise if there is any mistake. A name is not called unknown if its definition failed."""
        mistakes = [*self.key_mistakes, *self.mistakes, *further]
        defined = {
            name
            for mistake in mistakes
            if mistake.key[:1] in (("add",), ("bots",)) and not mistake.unknown
            for part in map(fold, map(str, mistake.key))
            for name in (part, part.partition(".")[2], *part.split("."))
        }
        self.source.refuse(
            [found for found in mistakes if not found.unknown or fold(found.unknown) not in defined]
        )

    def __reduce__(self) -> tuple[Any, ...]:
        """Changes point into types that cannot be pickled, so a copy works them out again."""
        return type(self), (self.source, self.file, self.given_rules, self.key_mistakes)

    def _grounds(self, rules: Rules, added: Sequence[Change], mistakes: list[Mistake]) -> Grounds:
        """From rules that already hold what the experiment adds."""
        top = with_bots(places_of(rules), self._bots, self._declared)
        changes = settings([top], self.file.set, ("set",), mistakes)
        rules = applied(rules, [change for change in changes if not is_for_bot(change)], mistakes)
        bots = changed_bots(self._bots, changes)
        base = VariantOutline(BASELINE, BASELINE, (), [*added, *changes], rules, bots)
        top = with_bots(places_of(rules), bots, self._declared)
        return Grounds(
            base, top, swept_axes(top, self.file.sweep, 1 + len(self.file.variants), mistakes)
        )

    def _family(self, name: str, table: Mapping[str, Any], common: Grounds) -> Family | None:
        key = spelling("rules", table)
        grounds = self._other_grounds(table[key], ("variants", name, key)) if key else common
        paths = {path: value for path, value in table.items() if path != key}
        return grounds and named_family(name, paths, grounds, self.mistakes)

    def _other_grounds(self, given: object, origin: Key) -> Grounds | None:
        """Of a variant that is another rules file. `add`, `set` and the sweep apply there too."""
        try:
            if isinstance(given, Mapping):
                rules = Rules(**given)
            elif path := checked(Text, given, origin, self.mistakes):
                rules = Rules.from_file(self.source.folder / path)
            else:
                return None
        except InputError as error:
            self.mistakes.append(Mistake(origin, str(error)))
            return None
        if self.mistakes:  # They would all be found again.
            return None
        found: list[Mistake] = []
        added = additions(rules, self.file.add, ("add",), found)
        grounds = self._grounds(applied(rules, added, found), added, found)
        problems = [
            say(
                "{path} does not fit these rules: {mistake}",
                path=dotted(each.key),
                mistake=each.message,
            )
            for each in found
        ]
        if lacking := [name for name in self.seated if name not in grounds.base.rules.characters]:
            problems.append(
                say(
                    "these rules lack {characters}. List the characters that both versions have "
                    "in each [[tournament]], or use choc-sim compare.",
                    characters=all_of(map(shown, lacking)),
                )
            )
        self.mistakes += [Mistake(origin, problem) for problem in problems]
        return None if problems else grounds

    def _check_size(self, variants: int) -> None:
        if variants * self.lineups > limits.LINEUPS_OVER_VARIANTS:
            message = say(
                "{variants:,} variants of {lineups:,} line-ups are too many: the limit on their "
                "product is {limit:,}.",
                variants=variants,
                lineups=self.lineups,
                limit=limits.LINEUPS_OVER_VARIANTS,
            )
            self.mistakes.append(Mistake(("tournament",), message))


def experiment_of(plan: Plan, rules: Rules, out: Path | None, home: Path | None) -> Experiment:
    """One that has the plan's variants, whatever has become of its files since.

    If its rules file is gone or edited, `rules`, which are one variant's, stand in for it. They
    already hold what the experiment adds.
    """
    name = PureWindowsPath(plan.source or "").name
    found = (each for each in plan.homes(out) if name and os.path.lexists(each / name))
    source = Input("Experiment", folder=(home or next(found, Path())).absolute())
    keys = dict(plan.experiment) | ({"title": plan.title} if plan.source else {})
    played = {variant.name: variant.rules for variant in plan.variants}
    for attempt in keys, keys | {"rules": rules, "add": None}:
        with suppress(InputError):
            experiment = Experiment.__new__(Experiment)._read(attempt, source)
            if experiment.variants == played:
                return experiment
    raise InputError(
        say(
            "This run's experiment cannot be rebuilt: a file that it names has changed or is "
            "missing, or it holds something that is now refused. Its keys are in run.json."
        )
    )


def usual_question(rules: Rules, path: Path | None = None) -> Outline:
    """Is this game balanced, and if not, why? `path` is the file that the rules come from."""
    alone = {"mirrors": True} if len(rules.characters) == 1 else {}
    keys = {
        "title": say("Is {game} balanced?", game=rules.name),
        "rules": path and path.name,
        "games": _USUAL_GAMES,
        "causes": True,
        "tournament": [{"strategies": ["expert", "greedy"], **alone}],
    }
    source = Input(str(path), text=" ", folder=path.expanduser().parent) if path else Input("Rules")
    outline = Outline(source, ExperimentFile(**{key: at for key, at in keys.items() if at}), rules)
    outline.outliers_only = True  # The expert would learn each pair again for each part.
    return outline


def is_rules_file(keys: Mapping[str, Any]) -> bool:
    """Whether a file is meant as rules, not as an experiment."""
    return bool(_tables_of_rules(keys)) and not spelling("tournament", keys)


def experiment_sheet(
    title: str, variants: Sequence[str], tournaments: Iterable[Tournament]
) -> Iterator[Grid]:
    """The experiment as it was understood, for `check` and for notebooks."""
    hidden = len(variants) - _LISTED_VARIANTS
    yield Grid(
        say_count(
            "{title}: {count:,} variant", "{title}: {count:,} variants", len(variants), title=title
        ),
        [],
        [[name] for name in variants[:_LISTED_VARIANTS]],
        say("and {hidden:,} more", hidden=hidden) if hidden > 0 else "",
    )
    header = [
        say("tournament"),
        say("players"),
        say("line-ups"),
        say("games per line-up"),
        say("strategies"),
    ]
    yield Grid(say("Played in each variant"), header, list(map(_tournament_row, tournaments)))


def _tournament_row(tournament: Tournament) -> list[str]:
    games = say("{games:,}", games=tournament.games)
    if tournament.precision:
        games = say(
            "until within {precision:g}, at most {games:,}",
            precision=tournament.precision,
            games=tournament.games,
        )
    strategies = dict.fromkeys(name for lineup in tournament.lineups for name in lineup.strategies)
    lineups = say("{lineups:,}", lineups=len(tournament.lineups))
    return [tournament.name, str(tournament.players), lineups, games, ", ".join(strategies)]


def _sound_keys(stated: Mapping[str, Any], mistakes: list[Mistake]) -> ExperimentFile:
    keys = plain(stated, mistakes)
    for key in _tables_of_rules(keys):
        del keys[key]
        message = say(
            "this belongs in a rules file. To change the rules here, write [set.{key}].", key=key
        )
        mistakes.append(Mistake((key,), message))
    file: ExperimentFile = checked(ExperimentFile, keys, (), mistakes) or sound_part(
        ExperimentFile, keys
    )
    if not file.tournament and not _is_faulty("tournament", mistakes):
        message = say("there is nothing to play. A line with just [[tournament]] plays every duel.")
        mistakes.append(Mistake(("tournament",), message))
    return file


def _is_faulty(key: str, mistakes: Iterable[Mistake]) -> bool:
    return any(fold(str(mistake.key[0])) == key for mistake in mistakes)


def _tables_of_rules(keys: Mapping[str, Any]) -> list[str]:
    return [key for key in keys if fold(key) in _TABLES_OF_RULES and isinstance(keys[key], Mapping)]


def _rules_of(
    inline: Rules | Mapping[str, Any] | None, file: ExperimentFile, folder: Path
) -> Rules:
    if inline is not None:
        return inline if isinstance(inline, Rules) else Rules(**inline)
    return Rules.default() if file.rules is None else Rules.from_file(folder / file.rules)
