"""Rules in the one form that the turn runs: clauses, which hang on the hooks of the turn.

A key such as `heal = 2`, a kind of card and a designer's sentence all become clauses. Which clauses
exist is the rules' *structure*, and is compiled. Who has them, and every number, is data.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, cast, get_args

from ..._base import limits
from ..language.effects import (
    Action,
    Block,
    Deal,
    Gain,
    GainRolls,
    GainWilds,
    Lose,
    LoseRolls,
    Moment,
    Number,
    Pierce,
    Steal,
    Step,
    Throw,
)
from ..machines.lanes import BLOCK
from ..machines.records import Sizes, pages_for
from ..tables.components import Card, CardKind, Face, Moments, Power, Series
from ..tables.rulebook import Character, Rulebook
from ..tally import CHARACTER_ABILITY, FIRST_CARD, FIRST_TOKEN, GAME_ABILITY

FACES = 6
MOST_WILDS = 2
# A vector holds twice as many 8-bit counts, so larger decks are a structure of their own.
_SMALL_DECK = 255


class Hook(NamedTuple):
    """A place in the turn at which clauses run."""

    name: str
    holder: int = 0
    """At a moment: whose `on` it is, counted as the tally counts abilities."""


POWER, AFTER_POWER, SERIES = Hook("power"), Hook("after power"), Hook("series")
CARD_KIND, CARD, SHIELD = Hook("kind of card"), Hook("card"), Hook("shield")
FACE, GUARD, REWARD, AFTER_FACE = Hook("face"), Hook("guard"), Hook("reward"), Hook("after face")


@dataclass(frozen=True)
class Clause:
    hook: Hook
    steps: tuple[Step, ...]
    is_key: bool = False
    """Whether it stands for a key of the rules, not for a sentence."""

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        """Worked out once, as steps are slow to hash."""
        return hash((self.hook, self.steps))

    @cached_property
    def actions(self) -> tuple[Action, ...]:
        return tuple(each for step in self.steps for each in (*step.actions, *step.otherwise))

    @cached_property
    def throws(self) -> bool:
        return _holds_a_throw(self.steps)

    @cached_property
    def asks(self) -> bool:
        return any(step.optional for step in self.steps)


class Use(NamedTuple):
    """A clause as one card, series, face, power or `on` has it."""

    clause: Clause
    entry: int
    """The position of the card, series or face; otherwise 0."""
    numbers: tuple[int, ...]
    path: str = ""
    """Of a sentence, in the rules file."""


_AMOUNT = Number(0)
_HEAL, _MANA = Gain(_AMOUNT, "life"), Gain(_AMOUNT, "mana")
_STEAL, _DRAIN = Steal(_AMOUNT, "mana"), Lose(_AMOUNT, "mana", "foe")


def _keys(hook: Hook, **actions: Action) -> dict[str, Clause]:
    return {key: Clause(hook, (Step((action,)),), is_key=True) for key, action in actions.items()}


# Each in the order in which it runs.
_OF_POWER = _keys(POWER, heal=_HEAL, damage=Pierce(_AMOUNT))
_OF_POWER |= _keys(AFTER_POWER, steal=_STEAL, drain=_DRAIN)
_OF_SERIES = _keys(SERIES, heal=_HEAL, mana=_MANA, damage=Deal(_AMOUNT), sure=Pierce(_AMOUNT))
_OF_FACE = _keys(GUARD, block=Block(_AMOUNT), counter=Deal(_AMOUNT))
_OF_FACE |= _keys(REWARD, heal=_HEAL, mana=_MANA) | _keys(AFTER_FACE, steal=_STEAL, drain=_DRAIN)
_OF_KIND = _keys(CARD_KIND, attack=Deal(_AMOUNT), heal=_HEAL, mana=_MANA, drain=_DRAIN)

KINDS_WITH_A_DECISION: tuple[CardKind, ...] = ("shield", "extra_dice", "steal")
"""The turn itself carries these out."""
_KINDS_THAT_DO_NOTHING: tuple[CardKind, ...] = ("blank", "special")


def uses_of(rules: Rulebook, character: Character) -> Iterator[Use]:
    """Every clause that a player of this character may run."""
    own = f"characters.{character.name}"
    yield from _of_keys(_OF_POWER, character.power)
    yield from _of_sentence(rules, POWER, character.power.does, f"{own}.power.does", sure=True)
    for at, (name, series) in enumerate(character.series.items()):
        yield from _of_keys(_OF_SERIES, series, at)
        board = f"{own}.series" if name in rules.characters[character.name].series else "series"
        path = f"{board}.{name}.does"
        yield from _of_sentence(rules, SERIES, series.does, path, at, sure=series.unblockable)
    for at, face in enumerate(character.defence):
        yield from _of_keys(_OF_FACE, face, at)
        yield from _of_sentence(rules, FACE, face.does, f"{own}.defence.{at + 1}.does", at)
    for at, (name, card) in enumerate(rules.cards.items()):
        yield from _of_kind(card, at)
        hook = SHIELD if card.kind == "shield" else CARD
        yield from _of_sentence(rules, hook, card.does, f"cards.{name}.does", at)
    yield from _of_moments(rules, rules.game.on, GAME_ABILITY, "game")
    yield from _of_moments(rules, character.on, CHARACTER_ABILITY, own)
    for holder, (name, token) in enumerate(rules.tokens.items(), start=FIRST_TOKEN):
        yield from _of_moments(rules, token.on, holder, f"tokens.{name}")


def _of_keys(keys: dict[str, Clause], thing: Power | Series | Face, entry: int = 0) -> list[Use]:
    amounts = vars(thing)
    if amounts.get("unblockable"):
        amounts = amounts | {"damage": 0, "sure": amounts["damage"]}
    return [Use(clause, entry, (amounts[key],)) for key, clause in keys.items() if amounts.get(key)]


def _of_kind(card: Card, entry: int) -> list[Use]:
    if card.kind in (*KINDS_WITH_A_DECISION, *_KINDS_THAT_DO_NOTHING):
        return []
    if card.kind not in _OF_KIND:
        raise NotImplementedError(f"Nothing carries out a card of kind {card.kind!r}.")
    return [Use(_OF_KIND[card.kind], entry, (card.amount,))] if card.amount else []


def _of_moments(rules: Rulebook, on: Moments, holder: int, path: str) -> Iterator[Use]:
    for moment in get_args(Moment):
        sentence = getattr(on, moment)
        yield from _of_sentence(rules, Hook(moment, holder), sentence, f"{path}.on.{moment}")


def _of_sentence(
    rules: Rulebook, hook: Hook, sentence: str | None, path: str, entry: int = 0, sure: bool = False
) -> list[Use]:
    """`sure` says that what it deals cannot be blocked."""
    if not sentence:
        return []
    effect = rules.effect(sentence)
    steps = tuple(map(_unblockable, effect.steps)) if sure else effect.steps
    return [Use(Clause(hook, steps), entry, effect.numbers, path)]


def _holds_a_throw(part: object) -> bool:
    inner = part if isinstance(part, tuple) else getattr(part, "__dict__", {}).values()
    return isinstance(part, Throw) or any(map(_holds_a_throw, inner))


def _unblockable(step: Step) -> Step:
    def pierced(actions: tuple[Action, ...]) -> tuple[Action, ...]:
        return tuple(Pierce(each.amount) if isinstance(each, Deal) else each for each in actions)

    return replace(step, actions=pierced(step.actions), otherwise=pierced(step.otherwise))


class Outline(NamedTuple):
    """A clause, and what compiled code needs to know of its uses."""

    clause: Clause
    numbers: int
    """How many it holds."""
    users: tuple[int, ...]
    """The cards, series or faces that may have it."""


class ClausePlace(NamedTuple):
    """Where a seat's numbers hold a clause."""

    position: int
    """Among the clauses."""
    first_number: int
    """Among the numbers of all the clauses."""


@dataclass(frozen=True)
class Structure:
    """All of the rules that machine code depends on. It holds no number that a sweep can vary."""

    players: int
    kinds: tuple[CardKind, ...]
    """Of each card. In one seat's hand, a card may be blank instead."""
    series: int
    """On the longest board."""
    large_deck: bool
    standing_shields: bool
    tokens: int
    sentences: tuple[Outline, ...]
    """The distinct ones, of all characters."""
    is_logged: bool = False
    """Whether each game also keeps counts of its own, which only a `Logbook` needs."""

    @classmethod
    def of(cls, rules: Rulebook, players: int) -> "Structure":
        boards = [rules.series.keys() | entry.series.keys() for entry in rules.characters.values()]
        users = defaultdict(set)
        for name in rules.characters if rules.has_abilities else ():
            for clause, entry, numbers, _ in uses_of(rules, rules.character(name)):
                if not clause.is_key:
                    users[clause, len(numbers)].add(entry)
        sentences = (Outline(*shape, tuple(sorted(each))) for shape, each in users.items())
        return cls(
            players=players,
            kinds=tuple(card.kind for card in rules.cards.values()),
            series=max(map(len, boards)),
            large_deck=sum(card.count for card in rules.cards.values()) > _SMALL_DECK,
            standing_shields=rules.readings.standing_shield,
            tokens=len(rules.tokens),
            sentences=tuple(sorted(sentences, key=repr)),
        )

    @cached_property
    def places(self) -> dict[Clause, ClausePlace]:
        places, numbers = dict[Clause, ClausePlace](), 0
        for clause, count, _ in self._clauses:
            places[clause] = ClausePlace(len(places), numbers)
            numbers += count
        return places

    @cached_property
    def hooks(self) -> dict[Hook, list[Clause]]:
        """The clauses of each hook that has any, in the order in which they run."""
        hooks = defaultdict(list)
        for clause in self.places:
            hooks[clause.hook].append(clause)
        return dict(hooks)

    @cached_property
    def users(self) -> dict[Clause, tuple[int, ...]]:
        """The cards, series or faces that may have each clause, for some character."""
        return {clause: users for clause, _, users in self._clauses}

    def path_of(self, uses: Iterable[Use], position: int, entry: int) -> str:
        """Of the sentence, among a seat's uses, that is this clause of a card, series or face."""
        return next(
            use.path
            for use in uses
            if (self.places[use.clause].position, use.entry) == (position, entry)
        )

    def cards_of(self, *kinds: CardKind) -> tuple[int, ...]:
        return tuple(at for at, kind in enumerate(self.kinds) if kind in kinds)

    @cached_property
    def harmful_cards(self) -> tuple[int, ...]:
        dealing = (
            users
            for clause, _, users in self.sentences
            if clause.hook == CARD and any(isinstance(at, Deal | Pierce) for at in clause.actions)
        )
        return tuple(sorted(set(self.cards_of("attack", "extra_dice")).union(*dealing)))

    def holders(self, *moments: Moment) -> list[int]:
        """Of those that have an ability at any of these moments, in the order in which they run."""
        return sorted({hook.holder for hook in self.hooks if hook.name in moments})

    def entries_of(self, hook: Hook) -> int:
        """How many cards, series or faces its clauses may be looked up for, at most."""
        if hook in (CARD_KIND, CARD, SHIELD):
            return len(self.kinds)
        return self.series if hook == SERIES else FACES

    @cached_property
    def dealers(self) -> list[int]:
        """The holders whose abilities may add to pending damage."""
        return self.holders("attack", "defend", "hurt")

    def has(self, *kinds: type[Action]) -> bool:
        """Whether some sentence holds such an action."""
        return any(isinstance(action, kinds) for action in self._written)

    @cached_property
    def changes_dice(self) -> bool:
        return self.has(GainRolls, LoseRolls, GainWilds)

    @cached_property
    def grows_hands(self) -> bool:
        return any(isinstance(each, Gain) and each.stock == "cards" for each in self._written)

    @cached_property
    def ways_to_roll(self) -> int:
        """For each aim: with the extra dice, and with each count of rolls and wilds in a turn."""
        return 1 + (limits.ROLLS * (MOST_WILDS + 1) if self.changes_dice else 1)

    def sizes(self, games: int = BLOCK) -> Sizes:
        return self._block_sizes if games == BLOCK else Sizes.of(games, **self._block_sizes.named)

    @cached_property
    def _block_sizes(self) -> Sizes:
        cards, abilities = len(self.kinds), FIRST_TOKEN + self.tokens
        sources = FIRST_CARD + cards + abilities
        named = {
            "players": self.players,
            "cards": cards,
            "card_bytes": -(-cards // 8),
            "standing": cards * self.standing_shields,
            "count_bits": 16 if self.large_deck else 8,
            "series": self.series,
            "pages": pages_for(max(cards, self.series)),
            "ways": self.ways_to_roll,
            "tokens": self.tokens,
            "sources": sources,
            "logged_cards": cards * self.is_logged,
            "logged_sources": sources * self.is_logged,
            "blows": 2 + len(self.dealers),
            "clauses": len(self.places),
            "numbers": sum(each.numbers for each in self._clauses),
        }
        return Sizes.of(BLOCK, **named)

    @cached_property
    def _clauses(self) -> list[Outline]:
        users = {clause: self.cards_of(cast(CardKind, kind)) for kind, clause in _OF_KIND.items()}
        users |= dict.fromkeys(_OF_SERIES.values(), tuple(range(self.series)))
        users |= dict.fromkeys(_OF_FACE.values(), tuple(range(FACES)))
        users |= dict.fromkeys(_OF_POWER.values(), (0,))
        return [*(Outline(key, 1, entries) for key, entries in users.items()), *self.sentences]

    @cached_property
    def _written(self) -> list[Action]:
        return [action for each in self.sentences for action in each.clause.actions]
