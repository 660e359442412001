"""What a policy sees and may do: the one statement of the observation and of the actions."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from math import inf
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from .._base import limits
from .._base.errors import InputError
from .._base.messages import say
from .._engine.batch import Batch, Blocks
from .._engine.compiler import Function, Program, Routine, this_processor
from .._engine.job import FINISHED
from .._engine.lineup import ReadyLineup
from .._engine.tracer import Tracer
from .._game.aim import Aim
from .._game.gameplay.actions import Tabletop
from .._game.gameplay.answers import is_legal
from .._game.gameplay.clauses import MOST_WILDS, Structure, Use, uses_of
from .._game.gameplay.state import DECISIONS, NONE, Decision, Games, Seat, State
from .._game.machines.lanes import BLOCK, SHARED, Address, Lanes, Operand, Width, where
from .._game.machines.records import blank
from .._game.tables.rulebook import Character, Rulebook

PASS = "pass"
"""The last action. It ends a game that was over before there was anything to decide."""

_USUAL_AIMS = {
    "damage": Aim(damage=1, mana=1e-3, heal=1e-7),
    "mix": Aim(damage=1, mana=1.5, heal=1),
    "mana": Aim(damage=1e-3, mana=1, heal=1e-7),
    "heal": Aim(damage=1e-3, mana=1e-6, heal=1),
}
_PENDING = {"dice_damage": "dice_damage", "unblockable_damage": "sure_damage"}
_CELL = Width(32, per_game=False)

Readings = NDArray[np.int32]
"""(games, columns): the features that change, the mask, and the tail."""
Observations = NDArray[np.float32]
Masks = NDArray[np.int8]

# The last columns of the readings: how many actions are legal, the seat that is asked (`NONE` once
# the game is over), and which option is on offer.
_TAIL = CHOICES, DECIDER, _CLAUSE, _ENTRY, _STEP = range(-5, 0)


@dataclass(frozen=True)
class Encoding:
    """The names in a game's rules, which fix what each feature and each action means.

    It holds none of their numbers, so a policy can play any variant that changes only those.
    """

    players: int
    characters: tuple[str, ...]
    series: tuple[str, ...]
    cards: tuple[str, ...]
    tokens: tuple[str, ...]
    options: tuple[str, ...]
    """Each `may`, as the path of its sentence and the number of its step."""

    @classmethod
    def of(cls, rules: Rulebook, players: int) -> Self:
        if players not in range(2, limits.PLAYERS + 1):
            raise InputError(
                say(
                    "A game needs 2 to {most} players, not {players!r}.",
                    most=limits.PLAYERS,
                    players=players,
                )
            )
        characters = [rules.character(name) for name in rules.characters]
        series = dict.fromkeys(name for each in characters for name in each.series)
        uses = (use for each in characters for use in uses_of(rules, each))
        options = dict.fromkeys(name for use in uses for _, name in _options_of(use))
        if len(series) > (most := limits.AIMS - len(_USUAL_AIMS)):
            raise InputError(
                say(
                    "The boards have {count} different series. A policy can aim at up to {most}.",
                    count=len(series),
                    most=most,
                )
            )
        names: list[Iterable[str]] = [rules.characters, series, rules.cards, rules.tokens, options]
        return cls(int(players), *map(tuple, names))

    @property
    def places(self) -> list[str]:
        """The seats as a player sees them: its own, and then to the left."""
        return ["own", *(f"left{distance}" for distance in range(1, self.players))]

    def features(self, rules: Rulebook) -> dict[str, float]:
        """Each feature's name and its largest value under these rules. The least is 0."""
        life = max(rules.character(name).start_life for name in rules.characters)
        own = {
            "life": life + rules.readings.overheal,
            "mana": rules.game.mana_pool,
            "cards": limits.HAND_SIZE + 1,
            "standing_shields": sum(c.count for c in rules.cards.values() if c.kind == "shield"),
        } | {f"tokens.{name}": token.max for name, token in rules.tokens.items()}
        most: dict[str, float] = {
            "turn": rules.game.max_turns,
            "pool": rules.game.mana_pool,
            "rolls": limits.ROLLS,
            "wilds": MOST_WILDS,
        }
        most |= dict.fromkeys([*_PENDING, "card_damage"], inf)
        most |= {f"{place}.{name}": own[name] for place in self.places for name in own}
        for pile in ("hand", "unseen"):
            most |= {f"{pile}.{name}": card.count for name, card in rules.cards.items()}
        names = *self.changing_features(), *self.named_features()
        return {name: max(1, most.get(name, 1)) for name in names}

    def changing_features(self) -> Iterator[str]:
        """Those that are read from the game's state."""
        yield from (f"decision.{decision}" for decision in DECISIONS)
        yield from ("turn", "pool", "rolls", "wilds", *_PENDING, "card_damage")
        for place in self.places:
            own = "life", "mana", "cards", "in_game", "standing_shields"
            yield from (f"{place}.{name}" for name in own)
            yield from (f"{place}.tokens.{token}" for token in self.tokens)
        yield from (f"{place}.is_opponent" for place in self.places[1:])
        yield from (f"{pile}.{card}" for pile in ("hand", "unseen") for card in self.cards)

    def named_features(self) -> Iterator[str]:
        """Those that are 1 for a name: the seat, who sits where, and the option on offer."""
        yield from (f"seat.{seat}" for seat in range(self.players))
        yield from (f"{place}.is.{name}" for place in self.places for name in self.characters)
        yield from (f"option.{option}" for option in self.options)

    def actions(self) -> dict[tuple[Decision, ...], dict[str, int]]:
        """By the decisions that they answer: each action's name and the engine's answer.

        The answers of a group rise by one. A victim's is its distance to the left.
        """
        aims = [*_USUAL_AIMS, *(f"series.{name}" for name in self.series)]
        cards = ["skip", *(f"play.{card}" for card in self.cards)]
        return {
            ("power",): {"power.no": 0, "power.yes": 1},
            ("aim", "extra aim"): {f"aim.{name}": at for at, name in enumerate(aims)},
            ("card",): {name: at for at, name in enumerate(cards, start=NONE)},
            ("victim",): {f"victim.{name}": at for at, name in enumerate(self.places) if at},
            ("shield",): {"shield.no": 0, "shield.yes": 1},
            ("option",): {"option.no": 0, "option.yes": 1},
        }

    def action_names(self) -> tuple[str, ...]:
        return (*(name for group in self.actions().values() for name in group), PASS)

    def aims(self, character: Character) -> list[Aim]:
        """An aim at a series that the character's board lacks is one for damage."""
        bonuses = ({name: 1} if name in character.series else {} for name in self.series)
        at_series = (Aim(damage=1e-5, mana=1e-8, heal=1e-12, bonus=bonus) for bonus in bonuses)
        return [*_USUAL_AIMS.values(), *at_series]


class Codec:
    """Turns one line-up's games into observations and masks, and actions into answers."""

    def __init__(self, encoding: Encoding, lineup: ReadyLineup) -> None:
        self._encoding, self._structure = encoding, lineup.structure
        self.action_names = encoding.action_names()
        self._changing = len(list(encoding.changing_features()))
        self.columns = self._changing + len(self.action_names) + len(_TAIL)
        self._named = {name: at for at, name in enumerate(encoding.named_features())}
        self._scratch = blank(np.dtype([("row", np.int32, BLOCK)]))
        seats = range(encoding.players)
        self._seatings = np.array([self._seating(lineup, seat) for seat in seats], np.float32)
        self._offers = [self._offers_to(lineup, seat) for seat in seats]
        self._answers = np.array([self._answers_of(seat) for seat in seats], np.int8)

    def read_lanes(self, batch: Batch, blocks: Blocks) -> Readings:
        """Every game of these blocks, as the seat that is asked sees it."""
        out = np.empty((self.columns, blocks.length * BLOCK), np.int32)
        routine = _reader(self._encoding, self._structure, lone=False)
        routine(blocks.address, blocks.length, *self._memories(batch, out), NONE, blocks.length)
        return out.T

    def lone_reader(self, batch: Batch, out: Readings) -> Callable[[int, int, int], None]:
        """Reads the first game of some blocks into the rows of `out` that have their numbers.

        It takes the blocks' address and length, and whose view it is: `NONE` for the decider's.
        """
        routine = _reader(self._encoding, self._structure, lone=True)
        memories = self._memories(batch, out)
        return lambda address, length, seat: routine(address, length, *memories, seat, length)

    def observations(self, readings: Readings, seat: int) -> Observations:
        seen = np.empty((len(readings), self._changing + len(self._named)), np.float32)
        seen[:, : self._changing] = readings[:, : self._changing]
        seen[:, self._changing :] = self._seatings[seat]
        if self._offers[seat]:
            offered = np.flatnonzero(readings[:, DECISIONS.index("option")])
            places = _place_of_option(*readings[offered, _CLAUSE:].T)
            for place in np.unique(places).tolist():
                seen[offered[places == place], self._offers[seat][place]] = 1
        return seen

    def masks(self, readings: Readings) -> Masks:
        return readings[:, self._changing : CHOICES].astype(np.int8, order="C")

    def allow_passing(self, readings: Readings, games: NDArray[np.int64]) -> None:
        readings[games, CHOICES - 1] = readings[games, CHOICES] = 1

    def answers(self, actions: NDArray[np.integer], seat: int) -> NDArray[np.int8]:
        answers: NDArray[np.int8] = self._answers[seat].take(actions)
        return answers

    def checked(self, given: Any, readings: Readings) -> NDArray[np.intp]:
        """An action for each game, if all are legal."""
        actions, games = np.asarray(given), len(readings)
        if actions.shape != (games,) or actions.dtype.kind not in "iu":
            raise InputError(
                say(
                    "Give one whole number for each game, as an array of shape ({games},). "
                    "These actions are {type} values of shape {shape}.",
                    games=games,
                    type=actions.dtype,
                    shape=actions.shape,
                )
            )
        known = actions.astype(np.intp).clip(0, len(self.action_names) - 1)
        legal = (known == actions) & (readings[np.arange(games), self._changing + known] != 0)
        if not legal.all():
            row = int(legal.argmin())
            refusal = self.refusal(actions[row].item(), self.masks(readings[row, None])[0])
            raise InputError(say("In row {row}: {refusal}", row=row, refusal=refusal))
        return known

    def refusal(self, action: object, mask: Masks) -> str:
        return say(
            "The action {action!r} is not legal now. The action mask allows {legal}.",
            action=action,
            legal=self.listed(mask),
        )

    def listed(self, mask: Masks) -> str:
        return ", ".join(f"{at} ({self.action_names[at]})" for at in np.flatnonzero(mask))

    def _memories(self, batch: Batch, out: Readings) -> tuple[int, ...]:
        state, _, numbers, *_ = batch.memories
        return state, numbers, out.ctypes.data, self._scratch.ctypes.data

    def _seating(self, lineup: ReadyLineup, seat: int) -> list[bool]:
        seats = [*lineup.seats[seat:], *lineup.seats[:seat]]
        places = zip(self._encoding.places, seats, strict=True)
        true = {f"seat.{seat}", *(f"{place}.is.{each.character.name}" for place, each in places)}
        return [name in true for name in self._named]

    def _offers_to(self, lineup: ReadyLineup, seat: int) -> dict[int, int]:
        """By an option's place in the engine: its feature."""
        return {
            _place_of_option(lineup.structure.places[use.clause].position, use.entry, step): (
                self._changing + self._named[f"option.{name}"]
            )
            for use in lineup.seats[seat].uses
            for step, name in _options_of(use)
        }

    def _answers_of(self, seat: int) -> list[int]:
        answers = [
            (seat + answer) % self._encoding.players if "victim" in decisions else answer
            for decisions, group in self._encoding.actions().items()
            for answer in group.values()
        ]
        return [*answers, 0]  # Nothing reads the answer to a pass.


def _options_of(use: Use) -> Iterator[tuple[int, str]]:
    steps = enumerate(use.clause.steps)
    return ((at, f"{use.path}.{at + 1}") for at, step in steps if step.optional)


def _place_of_option(clause: Any, entry: Any, step: Any) -> Any:
    return (clause * limits.CARD_TYPES + entry) * limits.STEPS + step


# The rest is traced and compiled, as the turn is.


@lru_cache(maxsize=64)
def _reader(encoding: Encoding, structure: Structure, lone: bool) -> Routine:
    processor = this_processor()
    tracer = processor.tracer()
    table = Tabletop.of(Games(tracer, structure))
    question, seat = table.games.state.question, tracer.argument("seat")
    own = table.games.seat(where(seat == NONE, question.decider, seat))
    write = partial(_write_first_lane if lone else _write_all_lanes, tracer)
    features = _features(encoding, table, own)
    names = list(encoding.changing_features())
    for column, name in enumerate(names):
        write(column, features[name])
    column, choices = len(names), tracer.variable(tracer.number(0).sized(8))
    for at in range(len(encoding.action_names())):
        write(column + at, 0)
    for decisions, group in encoding.actions().items():
        with tracer.only_if(_is_asked(table.games, own, decisions)):
            for nth in tracer.count(len(group)):
                answer = nth + min(group.values())
                if "victim" in decisions:
                    answer = table.games.left_of(own, answer).index
                legal = is_legal(table, answer.sized(8), len(group)) & 1
                write(nth + column, legal)
                choices.set(choices.get() + legal)
        column += len(group)
    decider = question.decider | (question.when == FINISHED)
    tail = choices.get(), decider, question.clause, question.entry, question.step
    for at, value in enumerate(tail, start=column + 1):
        write(at, value)
    row = (column + 1 + len(tail)) * _CELL.bits // 8
    state = State.dtype(structure.sizes()).itemsize
    memories = {"state": state, "numbers": 0, "out": row if lone else 0, "scratch": 0}
    function = Function(tracer.code, memories, ("seat", "length"))
    return Program(processor, {"read": function}).load()["read"]


def _features(encoding: Encoding, table: Tabletop, own: Seat) -> Mapping[str, Operand]:
    """Only what `View` shows."""
    games, piles = table.games, table.piles
    machine, state, structure = games.machine, games.state, games.structure
    seats = [games.left_of(own, distance) for distance in range(encoding.players)]
    asks = {decision: _is_asked(games, own, [decision]) for decision in DECISIONS}
    seen: dict[str, Operand] = {f"decision.{name}": asked & 1 for name, asked in asks.items()}
    rolls = state.turn.rolls if structure.changes_dice else games.rules.rolls
    seen |= {
        "turn": state.turns,
        "pool": state.pool,
        "rolls": asks["aim"] & rolls | asks["extra aim"] & games.rules.extra_rolls,
        "wilds": asks["aim"] & state.turn.wilds,
        "card_damage": state.turn.card_damage,
    }
    for name, field in _PENDING.items():
        blows = getattr(state.turn, field)
        seen[name] = sum(blows[blow].sized(32) for blow in range(games.sizes["blows"]))
    for place, seat in zip(encoding.places, seats, strict=True):
        player = seat.state
        standing = (player.standing[card].sized(16) for card in range(games.sizes["standing"]))
        seen |= {
            f"{place}.life": player.life,
            f"{place}.mana": player.mana,
            f"{place}.cards": player.cards,
            f"{place}.in_game": player.in_game & 1,
            # Bytes count up to 255 here.
            f"{place}.standing_shields": sum(where(n < 0, n + 256, n) for n in standing),
            f"{place}.is_opponent": _is_asked(games, own, DECISIONS)
            & (state.question.foe == seat.index)
            & 1,
        }
        seen |= {f"{place}.tokens.{t}": player.tokens[at] for at, t in enumerate(encoding.tokens)}
    held, hidden = _copies_held(table, seats[:1]), _copies_held(table, seats[1:])
    for at, name in enumerate(encoding.cards):
        seen[f"hand.{name}"] = held[at]
        seen[f"unseen.{name}"] = hidden[at] + piles.copies_in_deck(machine.number(at))
    return seen


def _copies_held(table: Tabletop, seats: Sequence[Seat]) -> list[Lanes]:
    """By card. One pass over each hand is twice as quick as one for each card."""
    machine = table.games.machine
    counts = [machine.variable(machine.number(0).sized(8)) for _ in table.games.structure.kinds]
    for seat in seats:
        for slot in table.piles.slots(seat):
            held = seat.state.hand[slot]
            for card, count in enumerate(counts):
                count.set(count.get() - (held == card))
    return [count.get() for count in counts]


def _is_asked(games: Games, own: Seat, decisions: Sequence[Decision]) -> Lanes:
    question = games.state.question
    wanted = sum(1 << DECISIONS.index(decision) for decision in decisions)
    is_wanted = (games.machine.number(wanted) >> question.decision & 1) == 1
    return is_wanted & (question.decider == own.index) & (question.when != FINISHED)


def _write_all_lanes(tracer: Tracer, column: Operand, value: Operand) -> None:
    block = tracer.argument("nth") + tracer.argument("length") * column
    place = Address("out", 0, block * (BLOCK * _CELL.bits // 8))
    tracer.store(place, Width(_CELL.bits), tracer.cast(value, Width(_CELL.bits)))


def _write_first_lane(tracer: Tracer, column: Operand, value: Operand) -> None:
    if isinstance(value, Lanes) and value.width.per_game:
        tracer.store(Address("scratch", 0), value.width, value)
        value = tracer.load(Address("scratch", 0), value.width._replace(per_game=False))
    place = Address("out", 0).moved(column * (_CELL.bits // 8))
    tracer.store(place, _CELL, tracer.cast(value, SHARED))
