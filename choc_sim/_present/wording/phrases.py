"""What many sentences share: a designer's words for variants, and where a fact holds."""

from collections.abc import Mapping
from functools import singledispatch
from typing import Literal, NamedTuple

from ..._analysis.facts import Contenders, Setting
from ..._analysis.verdicts import approximations
from ..._base.messages import all_of, say, say_count, to_say
from ..._game.description.path_names import change_in_words, name_of
from ..._play.plan import Plan
from ..._play.variants import BASELINE
from ..findings import Kind, listed

MARK = "\0"
"""Stands on both sides of a subject while a sentence is worded. No name or note can hold it."""
# By whether it names the strategy, the tournament, and the players or the variant.
_WHERE = {
    (True, False, False): to_say("Under {strategy}"),
    (True, True, False): to_say("Under {strategy} in {tournament}"),
    (True, False, True): to_say("Under {strategy} with {conditions}"),
    (True, True, True): to_say("Under {strategy} in {tournament} with {conditions}"),
    (False, True, False): to_say("In {tournament}"),
    (False, False, True): to_say("With {conditions}"),
    (False, True, True): to_say("In {tournament} with {conditions}"),
}


class Statement(NamedTuple):
    """A sentence without its capital and its full stop, so that it can follow "Under greedy,"."""

    kind: Kind
    text: str
    subjects: tuple[str, ...] = ()
    setting: Setting | None = None
    names: Literal["nothing", "variant", "strategy", "everything"] = "nothing"
    """How much of its setting need not be said before it. "strategy" leaves only that to say."""


class Phrases:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self._variants = {variant.name: variant for variant in plan.variants}
        self._players = {each.name: each.players for each in plan.tournaments}
        self._tournaments_of: dict[str, list[str]] = {}
        for each in plan.tournaments:
            for strategy in {name for lineup in each.lineups for name in lineup.strategies}:
                self._tournaments_of.setdefault(strategy, []).append(each.name)

    @property
    def tolerance(self) -> str:
        return points(self.plan.tolerance)

    def path(self, path: str) -> str:
        return name_of(path, self.plan.reference.rules)

    def change(self, path: str, value: object) -> str:
        return change_in_words(path, value, self.plan.reference.rules)

    def label(self, variant: str, *, but: tuple[str, ...] = ()) -> str:
        """As in "power cost 5", without the swept paths in `but`."""
        own = self._variants[variant]
        parts = [self.change(*swept) for swept in own.swept.items() if swept[0] not in but]
        return ", ".join([own.family] * (own.family != BASELINE) + parts) or say("your rules")

    def variant(self, variant: str, *, but: tuple[str, ...] = ()) -> str:
        """For the middle of a sentence, where a label of several words may need quotes."""
        label = self.label(variant, but=but)
        return label if label == say("your rules") else quoted(label)

    def where(
        self, setting: Setting, *, strategy: bool = True, table: bool = True, variant: bool = True
    ) -> str:
        """Of the parts that are asked for, it leaves out those that could not be otherwise."""
        tournaments = self._tournaments_of[setting.strategy]
        sizes = [self._players[name] for name in tournaments]
        players = self._players[setting.tournament]
        by_size = table and len({*self._players.values()}) > 1
        by_name = table and sizes.count(players) > 1
        conditions = [number_of_players(players)] * (by_size and not by_name)
        if variant and len(self._variants) > 1:
            conditions.append(self.variant(setting.variant))
        key = strategy, by_name, bool(conditions)
        if key not in _WHERE:
            return ""
        names = {"strategy": setting.strategy, "tournament": quoted(setting.tournament)}
        return say(_WHERE[key], conditions=all_of(conditions), **names)

    def with_rates(self, rates: Mapping[str, float], of: Contenders, variant: str) -> str:
        notes = list(approximations(self._variants[variant].rules)) if of == "character" else []
        return listed(
            say(
                to_say("{name} ({rate:.1%}, approximate)")
                if any(note.touches("character", name) for note in notes)
                else to_say("{name} ({rate:.1%})"),
                name=marked(contender(name, of)),
                rate=rate,
            )
            for name, rate in rates.items()
        )


@singledispatch
def stated(fact: object, words: Phrases) -> Statement:
    """The modules beside this one each word some kinds of fact."""
    raise NotImplementedError(type(fact))


def marked(subject: str) -> str:
    return f"{MARK}{subject}{MARK}"


def quoted(label: str) -> str:
    """One word stands as it is, and so does a name with its number."""
    is_plain = " " not in label or (label[-1].isdigit() and not {",", ":"} & {*label})
    return label if is_plain else say('"{variant}"', variant=label)


def contender(name: str | int, of: Contenders | Literal["strategy"]) -> str:
    return say("seat {number}", number=name) if of == "seat" else str(name)


def number_of_players(count: int) -> str:
    return say_count("{count} player", "{count} players", count)


def points(difference: float) -> str:
    """The size of a difference between rates, in percentage points."""
    size = abs(difference) * 100
    size = float(f"{size:.1f}" if size >= 0.095 else f"{size:.1g}")
    return say("1 point") if size == 1 else say("{size:g} points", size=size)
