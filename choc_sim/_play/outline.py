"""Works an experiment out as far as possible without loading a bot, noting every mistake."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

from .._base import limits
from .._base.errors import InputError
from .._base.mistakes import Input, Key, Mistake
from .._base.names import fold, spelling
from .._base.validation import checked, plain, sound_part
from .._game.paths import additions, applied, places_of, settings
from .._game.rules import Rules
from .experiment_file import ExperimentFile
from .plan import Tournament
from .tournaments import Seater
from .variants import (
    BASELINE,
    Axis,
    BotKeys,
    Draft,
    Knob,
    axes,
    changed_bots,
    drafts,
    families,
    is_for_bot,
    knobs,
    with_bots,
)

# An experiment that will be refused anyway is not kept waiting for more variants than these.
ENOUGH_VARIANTS = 200
_TABLES_OF_RULES = {"game", "readings", "series", "characters", "cards"}


@dataclass
class Request:
    """What an experiment asks for: the part of it that is well formed, if not all."""

    source: Input
    file: ExperimentFile
    rules: Rules | None
    """Before `add` and `set`. None if they have mistakes."""
    mistakes: list[Mistake] = field(default_factory=list)

    @property
    def path(self) -> str | None:
        """The experiment file as the user named it, if there is one."""
        return self.source.name if self.source.text else None

    @property
    def title(self) -> str:
        return self.file.title or Path(self.path or "Experiment").stem

    def as_data(self) -> dict[str, Any]:
        """In the shape of an experiment file. Rules given as an object are spelt out."""
        data = self.file.model_dump(mode="json", exclude_unset=True)
        if self.rules and not self.file.rules and self.rules != Rules.default():
            data["rules"] = self.rules.model_dump(mode="json", exclude_unset=True)
        return data

    def refuse(self, further: Sequence[Mistake] = ()) -> None:
        """Raise if there is any mistake. A name is not called unknown if its definition failed."""
        mistakes = [*self.mistakes, *further]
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


@dataclass(frozen=True)
class Outline:
    base: Draft
    """The rules and bots after `add` and `set`."""
    axes: Sequence[Axis]
    variants: Sequence[Draft]
    tournaments: Sequence[Tournament]
    strategies: Mapping[str, Key]
    """Those that play, and where each is first named."""
    knobs: Sequence[Knob]


def is_rules_file(keys: Mapping[str, Any]) -> bool:
    """Whether a file is meant as rules, not as an experiment."""
    return bool(_tables_of_rules(keys)) and not spelling("tournament", keys)


def read_request(written: Mapping[str, Any], source: Input) -> Request:
    if is_rules_file(written):
        raise InputError(
            f"{source.name} holds rules, not an experiment. An experiment has a [[tournament]], "
            'and names its rules in a line such as rules = "rules.toml".'
        )
    mistakes: list[Mistake] = []
    stated = {key: value for key, value in written.items() if value is not None}
    rules_key = spelling("rules", stated) or "rules"
    given = stated.pop(rules_key) if isinstance(stated.get(rules_key), Rules | Mapping) else None
    keys = plain(stated, mistakes)
    for key in _tables_of_rules(keys):
        del keys[key]
        message = f"this belongs in a rules file. To change the rules here, write [set.{key}]."
        mistakes.append(Mistake((key,), message))
    file = checked(ExperimentFile, keys, (), mistakes) or sound_part(ExperimentFile, keys)
    faulty = {fold(str(mistake.key[0])) for mistake in mistakes}
    if not file.tournament and "tournament" not in faulty:
        message = "there is nothing to play. A line with just [[tournament]] plays every duel."
        mistakes.append(Mistake(("tournament",), message))
    rules = None if "rules" in faulty else _rules(given, file, source, mistakes)
    return Request(source, file, rules, mistakes)


def outline(request: Request, objects: Collection[str], mistakes: list[Mistake]) -> Outline:
    """`objects` names the bots that are given as Python objects. Their keys have no strategy."""
    file, rules = request.file, request.rules
    if rules is None:
        raise request.source.error(request.mistakes)
    added = additions(rules, file.add, ("add",), mistakes)
    rules = applied(rules, added, mistakes)
    seater = Seater(rules.characters, [*file.bots, *objects], mistakes)
    tournaments = seater.tournaments(file)
    declared = [name for name in file.bots if not spelling(name, objects)]
    bots: dict[str, BotKeys] = {name: file.bots[name].model_dump() for name in declared}
    for name in seater.strategies:
        bots.setdefault(name, {} if name in objects else {"strategy": name})

    changes = settings([with_bots(places_of(rules), bots, declared)], file.set, ("set",), mistakes)
    rules = applied(rules, [change for change in changes if not is_for_bot(change)], mistakes)
    base = Draft(BASELINE, BASELINE, (), [*added, *changes], rules, changed_bots(bots, changes))

    top = with_bots(places_of(rules), base.bots, declared)
    swept = axes(top, file.sweep, 1 + len(file.variants), mistakes)
    named = families(top, file.variants, swept, mistakes)
    players = max((tournament.players for tournament in tournaments), default=2)
    free = knobs(places_of(rules), file.tune.vary, mistakes) if file.tune else []
    _check_size(len(named) * math.prod(len(axis.steps) for axis in swept), tournaments, mistakes)
    most = ENOUGH_VARIANTS if mistakes or request.mistakes else None
    variants = list(islice(drafts(base, named, swept, players, mistakes), most))
    return Outline(base, swept, variants, tournaments, seater.strategies, free)


def _tables_of_rules(keys: Mapping[str, Any]) -> list[str]:
    return [key for key in keys if fold(key) in _TABLES_OF_RULES and isinstance(keys[key], Mapping)]


def _rules(
    given: Rules | Mapping[str, Any] | None,
    file: ExperimentFile,
    source: Input,
    mistakes: list[Mistake],
) -> Rules | None:
    try:
        if given is not None:
            return given if isinstance(given, Rules) else Rules(**given)
        if file.rules is None:
            return Rules.default()
        return Rules.from_file(source.folder / file.rules)
    except InputError as error:
        mistakes.append(Mistake(("rules",), str(error)))
        return None


def _check_size(variants: int, tournaments: Sequence[Tournament], mistakes: list[Mistake]) -> None:
    lineups = sum(len(tournament.lineups) for tournament in tournaments)
    if variants * lineups > limits.LINEUPS_OVER_VARIANTS:
        message = (
            f"{variants:,} variants of {lineups:,} line-ups are too many: the limit on their "
            f"product is {limits.LINEUPS_OVER_VARIANTS:,}."
        )
        mistakes.append(Mistake(("tournament",), message))
