"""One game, played twice in step: compiled for the bots to be asked, interpreted to be told.

It follows from its set-up and the person's moves, so a worker that is killed loses nothing.
"""

from collections.abc import Sequence
from itertools import compress
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np

from ..._base.errors import InputError
from ..._base.messages import say
from ..._base.names import shown
from ..._engine.asking import Player, ask
from ..._engine.batch import Asking, Batch
from ..._engine.engine import Engine
from ..._engine.kernel import kernel_for
from ..._engine.view import View
from ..._game.dice import DICE, FACES, ROLLS, rolls_meeting
from ..._game.gameplay.state import CLAIMED, NONE
from ..._game.gameplay.walkthrough import Event, SingleGame
from ..._game.machines.lanes import BLOCK
from ..._game.rules import Character, Rules
from ..._play.bots.bot import find_bot
from ..._present.shown_dice import Throw, turning
from ..._present.transcript import imagined_throws


class Setup(NamedTuple):
    rules: Rules
    origin: Rules
    """The rules from which the expert's learning may start."""
    seats: tuple[tuple[str, str | None], ...]
    """Each character, and its bot. The person's seat has none."""
    seed: int


class Move(NamedTuple):
    """With dice on the table, `answer` claims a series or `NONE`, unless some are rerolled."""

    answer: int = NONE
    rerolled: tuple[int, ...] = ()
    """Positions among the dice."""


class Cup:
    """The person's dice in one turn."""

    def __init__(self, character: Character, rolls: int, wilds: int, luck: Random) -> None:
        self.character, self.rolls_left, self.wilds, self._luck = character, rolls, wilds, luck
        self.dice = [0] * DICE
        """As they lie."""
        self.throws: list[Throw] = []
        self.reroll(range(DICE))

    @property
    def roll(self) -> int:
        """Its position in `ROLLS`."""
        return ROLLS.index(tuple(sorted(self.dice)))

    def series_met(self, wilds: int) -> list[int]:
        met = rolls_meeting(self.character.series.values(), wilds)
        return list(np.flatnonzero(met[:, self.roll]).tolist())

    def reroll(self, positions: Sequence[int]) -> None:
        if not self.rolls_left or not set(positions) <= set(range(DICE)):
            raise InputError(say("These dice cannot be rolled again."))
        kept = sorted(die for at, die in enumerate(self.dice) if at not in positions)
        for at in sorted(set(positions)):
            self.dice[at] = self._luck.choice(FACES)
        self.throws.append(Throw(tuple(kept), ROLLS[self.roll]))
        self.rolls_left -= 1

    def claim(self, series: int) -> None:
        """It turns as few dice as the series needs."""
        if series not in (NONE, *self.series_met(self.wilds)):
            raise InputError(say("The dice do not make that series."))
        if series not in (NONE, *self.series_met(0)):
            goals = compress(ROLLS, rolls_meeting(self.character.series.values())[series])
            ways = (turning(ROLLS[self.roll], goal) for goal in goals)
            self.throws.append(min(ways, key=lambda way: len(way.turned)))


class Match:
    def __init__(self, setup: Setup) -> None:
        self.setup, self._luck = setup, Random(setup.seed)
        self.moves: list[Move] = []
        self.person = [bot for _, bot in setup.seats].index(None)
        self.players = [_player(setup, *seat) for seat in setup.seats]
        """The expert sits in the person's seat, to be asked for advice."""
        self.lineup = Engine(setup.rules, setup.seed, origin=setup.origin).lineup(self.players)
        seats = [(seat.character.name, seat.habits) for seat in self.lineup.seats]
        self.game = SingleGame(setup.rules, seats, setup.seed)
        self.batch = Batch(kernel_for(self.lineup.structure))
        self.batch.seat(self.lineup, self.lineup.numbers(self.lineup.seats), counting=False)
        self._questions = self.batch.play(range(1), asking=True)
        self.question: Asking | None = None
        """The one that the person must answer. None once the game is over."""
        self.cup: Cup | None = None
        self._throws: list[list[Throw]] = []
        """For each time that dice were claimed."""
        self._carry_on()

    @property
    def events(self) -> list[Event]:
        """With the dice that were rolled, or that stand for a bot's."""
        throws = iter(self._throws)
        return [
            Event("dice", {**event.details, "throws": next(throws)})
            if event.kind == "dice"
            else event
            for event in self.game.events
        ]

    def play(self, move: Move) -> None:
        """An illegal move changes nothing."""
        if self.cup and move.rerolled:
            self.cup.reroll(move.rerolled)
        elif self.cup:
            self.cup.claim(move.answer)
            self._throws.append(self.cup.throws)
            self._answer(CLAIMED + move.answer)
            self._carry_on()
        else:
            self._answer(move.answer)
            self._carry_on()
        self.moves.append(move)

    def _answer(self, answer: int) -> None:
        if (
            self.game.pending
            and self.game.pending.decision.endswith("aim")
            and answer >= CLAIMED + NONE
        ):
            self.game.claim(None if answer == CLAIMED + NONE else answer - CLAIMED)
        else:
            self.game.answer(answer)
        assert self.question
        self.batch.claim(self.question, np.full(BLOCK, answer, np.int8))

    def _carry_on(self) -> None:
        """To the person's next decision."""
        self.cup = None
        self._show_the_bots_dice()
        for question in self._questions:
            self.question, pending = question, self.game.pending
            assert pending
            assert (pending.decision, pending.seat) == (question.decision, question.seat)
            if pending.decision == "victim" and len(pending.legal) == 1:
                self._answer(pending.legal[0])
                self._show_the_bots_dice()
            elif pending.seat != self.person:
                worths = ask(self.players[pending.seat], self.batch, question)
                self._answer(int(self.batch.answers_to(question)[0]))
                self._show_the_bots_dice(None if worths is None else tuple(worths[:, 0].tolist()))
            else:
                if pending.decision.endswith("aim"):
                    view = View(self.batch, question)
                    self.cup = Cup(
                        view.character, int(view.rolls[0]), int(view.wilds[0]), self._luck
                    )
                return
        self.question = None
        assert self.game.winners == self.batch.endings("winner").tolist(), (
            "the two machines disagree"
        )

    def _show_the_bots_dice(self, worths: tuple[float, ...] | None = None) -> None:
        """`worths` are those that a bot has just given in place of an aim."""
        for seat, event in dice_events(self.game.events)[len(self._throws) :]:
            told = Event("dice", {**event.details, "worths": worths})
            self._throws.append(imagined_throws(self.lineup, seat, told, self._luck))
            worths = None


def dice_events(events: Sequence[Event]) -> list[tuple[int, Event]]:
    """Each with the seat that rolled."""
    found, attacker = [], NONE
    for event in events:
        if event.kind == "turn":
            attacker = event.seat
        elif event.kind == "dice":
            found.append((attacker, event))
    return found


_latest: list[Match] = []


def match_after(setup: Setup, moves: Sequence[Move]) -> Match:
    """It goes on from the last that it gave, where it can."""
    match = _latest.pop() if _latest else None
    if not match or match.setup != setup or match.moves != list(moves[: len(match.moves)]):
        match = Match(setup)
    for move in moves[len(match.moves) :]:
        match.play(move)
    _latest.append(match)
    return match


def _player(setup: Setup, character: str, bot: str | None) -> Player:
    strategy = find_bot(bot or "expert", {}, Path()).build()
    try:
        strategy.check(setup.rules, len(setup.seats))
    except ValueError as error:
        raise InputError(
            say("{bot} cannot play these games. {why}", bot=shown(bot), why=error)
        ) from None
    return Player(character, strategy, bot or "expert")
