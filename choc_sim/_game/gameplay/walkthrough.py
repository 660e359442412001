"""Games played on the interpreter, event by event: for replays, and for a person with real dice."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._base.errors import InputError
from ..._base.messages import any_of, say, to_say
from ..machines.interpreter import Interpreter
from ..machines.lanes import BLOCK, Lanes, Width
from ..machines.records import Records, blank
from ..tables.rulebook import Rulebook
from . import luck, turn
from .actions import Tabletop
from .answers import is_legal
from .clauses import Structure, uses_of
from .seating import Habits, lineup_numbers, rule_numbers, seat_numbers
from .state import CLAIMED, DECISIONS, NONE, Decision, Games, State, Totals

_WITH_A_POSITION = ("dealt", "set up", "turn over")


@dataclass(frozen=True)
class Position:
    """All of one game at one time, hidden cards included. Tuples are by seat."""

    life: tuple[int, ...]
    mana: tuple[int, ...]
    in_game: tuple[bool, ...]
    tokens: tuple[tuple[int, ...], ...]
    hands: tuple[tuple[int, ...], ...]
    """Cards by their position in the rules file, in that order."""
    standing: tuple[tuple[int, ...], ...]
    deck: tuple[int, ...]
    pool: int

    @property
    def seats_in_game(self) -> list[int]:
        return [seat for seat, stays in enumerate(self.in_game) if stays]


class Event(NamedTuple):
    """What `Machine.note` was told about one game. Seats, cards, series and faces count from 0.

    "dealt", "set up" and "turn over" also have a `position`. "dice" has the `worths`, if the
    strategy gave those in place of an aim.
    """

    kind: str
    details: Mapping[str, Any]

    def __getattr__(self, detail: str) -> Any:
        if detail not in self.details:
            raise AttributeError(detail)
        return self.details[detail]


Answered = tuple[NDArray[np.int8], NDArray[Any] | None]
"""By lane: the answers, and any worths of shape (series, lanes) that they came from."""


class _UnansweredError(Exception):
    pass


class Walkthrough(Interpreter):
    """Some games that lie in one block."""

    def __init__(self, structure: Structure, numbers: Records, games: range) -> None:
        sizes = structure.sizes()
        self.state, self.totals = blank(State.dtype(sizes)), blank(Totals.dtype(sizes))
        super().__init__(BLOCK, {"state": self.state, "numbers": numbers, "totals": self.totals})
        self._table = Tabletop.of(Games(self, structure))
        self._numbers = games.start - games.start % BLOCK + np.arange(BLOCK)
        self._lanes = [game % BLOCK for game in games]
        self.state["wanted"][0, self._lanes] = -1
        self.totals["counting"] = -1
        self._stories: list[list[Event]] = [[] for _ in range(BLOCK)]
        self._answers: Mapping[int, Answered] = {}
        self._worths: NDArray[Any] | None = None

    @property
    def winners(self) -> list[int]:
        return list(self.state["winner"][0, self._lanes].tolist())

    def follow(self, stream: int, answers: Mapping[int, Answered]) -> list[list[Event]]:
        """Each game's events. `answers` has those of every question, by its `when`."""
        self._answers = answers
        turn.play(self._table, self.number(stream), Lanes(self, Width(64), self._numbers))
        return [self._stories[lane] for lane in self._lanes]

    def pause(self) -> None:
        super().pause()
        question = self.state["question"]
        if (when := question["when"].item()) not in self._answers:
            raise _UnansweredError
        question["answer"], self._worths = self._answers[when]

    def note(self, event: str, games: Lanes, **details: object) -> None:
        super().note(event, games)
        for lane in np.flatnonzero(self.values(games)).tolist():
            own = {name: self._in_lane(lane, value) for name, value in details.items()}
            if event in _WITH_A_POSITION:
                own["position"] = self.position(lane)
            if event == "dice" and self._worths is not None and own["aim"] >= CLAIMED + NONE:
                own["worths"] = tuple(self._worths[:, lane].astype(float).tolist())
            self._stories[lane].append(Event(event, own))

    def position(self, lane: int) -> Position:
        state = self.state[0]
        players = state["players"]
        running = state["deck"][:, lane].astype(int)
        deck = np.diff(running, prepend=self._table.piles.empty_count)

        def by_seat(field: str) -> Any:
            return players[field][..., lane].tolist()

        def listed(counts: Sequence[int]) -> tuple[int, ...]:
            return tuple(card for card, count in enumerate(counts) for _ in range(count))

        standing = players["standing"][..., lane]
        return Position(
            life=tuple(by_seat("life")),
            mana=tuple(by_seat("mana")),
            in_game=tuple(map(bool, by_seat("in_game"))),
            tokens=tuple(map(tuple, by_seat("tokens"))),
            hands=tuple(tuple(sorted(c for c in hand if c != NONE)) for hand in by_seat("hand")),
            standing=tuple(map(listed, standing.view(f"u{standing.itemsize}").tolist())),
            deck=listed(deck.tolist()),
            pool=int(state["pool"][lane]),
        )

    def _in_lane(self, lane: int, value: object) -> Any:
        if not isinstance(value, Lanes):
            return value
        number = int(self.values(value)[lane])
        return bool(number) if value.is_flag else number


class Pending(NamedTuple):
    """The decision at which a single game waits."""

    decision: Decision
    seat: int
    default: int
    legal: tuple[int, ...]
    """Aims, cards or seats; or 0 for no and 1 for yes. `NONE` plays no card."""
    option: tuple[str, int] | None
    """For an option: the path of its sentence, and which step it is, from 1."""


class SingleGame(Walkthrough):
    """One game, stepped from outside.

    It stops at the decisions that each seat's habits name. Nothing runs between two calls: after an
    answer, the turn under way is played again from its start, with the same luck.
    """

    def __init__(
        self, rules: Rulebook, seats: Sequence[tuple[str, Habits]], seed: int, game: int = 0
    ) -> None:
        structure = Structure.of(rules, len(seats))
        self._rules, self._seats = rules, [(rules.character(name), how) for name, how in seats]
        own = [seat_numbers(rules, structure, *seat) for seat in self._seats]
        numbers = lineup_numbers(structure, rule_numbers(rules, structure), own)
        super().__init__(structure, numbers, range(game, game + 1))
        self.totals["counting"] = 0  # A turn that is played again would count again.
        self._stream, _ = luck.streams(seed, [name for name, _ in seats])
        [self._lane] = self._lanes
        self.events = self._stories[self._lane]
        self.pending: Pending | None = None
        """None once the game is over."""
        self._given: dict[int, Answered] = {}
        self._answers, self._saved, self._told = self._given, self.state.copy(), 0
        self._carry_on()

    @property
    def now(self) -> Position:
        return self.position(self._lane)

    def answer(self, answer: int) -> None:
        """A refused answer changes nothing."""
        pending = self._waiting()
        if answer not in pending.legal:
            raise InputError(
                say(
                    "{answer!r} is no legal answer to the decision {decision!r}. Give {choices}.",
                    answer=answer,
                    decision=pending.decision,
                    choices=any_of(map(str, pending.legal)) or say("a claim"),
                )
            )
        self._give(answer)

    def claim(self, series: int | None) -> None:
        """In place of an aim: the series that dice rolled elsewhere have given."""
        pending = self._waiting()
        if pending.decision not in ("aim", "extra aim"):
            raise InputError(
                say(
                    "No dice are being rolled. Answer the decision {decision!r} first.",
                    decision=pending.decision,
                )
            )
        board = range(len(self._seats[pending.seat][0].series))
        if series is not None and series not in board:
            message = (
                to_say("The board has no series {series!r}. Give one from 0 to {last}, or None.")
                if board
                else to_say("The board has no series at all. Give None.")
            )
            raise InputError(say(message, series=series, last=len(board) - 1))
        self._give(CLAIMED + (NONE if series is None else series))

    def _waiting(self) -> Pending:
        if self.pending is None:
            raise InputError(say("The game is over, so there is nothing to answer."))
        return self.pending

    def _give(self, answer: int) -> None:
        self._given[self.state["question"]["when"].item()] = np.full(BLOCK, answer, np.int8), None
        self._carry_on()

    def _carry_on(self) -> None:
        self.state[...], self.events[self._told :] = self._saved, []
        try:
            if not self._told:
                numbers = Lanes(self, Width(64), self._numbers)
                turn.set_up(self._table, self.number(self._stream), numbers)
            while self.state["running"].any():
                self._saved, self._told = self.state.copy(), len(self.events)
                turn.play_step(self._table)
        except _UnansweredError:
            self.pending = self._question()
        else:
            turn.finish(self._table)
            self.pending = None

    def _question(self) -> Pending:
        asked = self.state["question"][0]
        decision, seat = DECISIONS[asked["decision"]], int(asked["decider"])
        character, habits = self._seats[seat]

        def allows(answer: int) -> bool:
            legal = is_legal(self._table, self.number(answer, Width(8)), len(habits.aims))
            return bool(self.values(legal)[self._lane])

        beyond = max(len(habits.aims), len(self._rules.cards), len(self._seats))
        legal, option = tuple(filter(allows, range(NONE, beyond))), None
        if decision == "option":
            structure, uses = self._table.games.structure, uses_of(self._rules, character)
            path = structure.path_of(uses, asked["clause"], asked["entry"])
            option = path, int(asked["step"]) + 1
        return Pending(decision, seat, int(asked["answer"][self._lane]), legal, option)
