"""One game's whole state between two phases, hidden cards included: for replays and tests."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from .._game.aim import rolls_used
from . import batch
from .match import Match
from .memory import Memory

Event = Literal["begin", "power", "dice", "card", "extra_dice", "steal", "end"]
_EVENT_BEFORE: dict[int, Event] = {
    batch.POWER_OR_DICE: "begin",
    batch.AIM: "power",
    batch.CARD: "dice",
    batch.EXTRA_AIM: "card",
    batch.VICTIM: "extra_dice",
    batch.SHIELD_OR_NOT: "steal",
    batch.END: "end",
}


@dataclass(frozen=True)
class Roll:
    """How the attacker rolled, and what it claimed."""

    worths: tuple[float, ...]
    rolls: int
    series: int | None


@dataclass(frozen=True)
class Moment:
    """Seats, series, cards and faces count from 0. What has not happened this turn is None."""

    event: Event
    """The phase just played. Each turn has all, in order, whether or not anything happened in them.
    "end" covers the shield, the draws, the defence and the damage."""
    turn: int
    attacker: int
    defender: int
    life: tuple[int, ...]
    mana: tuple[int, ...]
    pool: int
    hands: NDArray[np.int64]
    """(seats, cards)"""
    standing: NDArray[np.int64]
    """(seats, cards)"""
    deck: NDArray[np.int64]
    """(cards,)"""
    power: bool
    roll: Roll | None
    card: int | None
    extra_roll: Roll | None
    victim: int | None
    shield: int | None
    face: int | None


class Witness:
    """Follows the game in a batch's first lane."""

    def __init__(self, match: Match, memory: Memory) -> None:
        self._match, self._memory = match, memory
        self._aims: dict[int, tuple[tuple[float, ...], int] | None] = {}

    def note_answer(self, answers: NDArray[Any]) -> None:
        memory = self._memory
        if memory.phase in batch.AIM_PHASES:
            self._aims[int(memory.phase)] = self._aim(answers) if memory.asked[0] else None

    def moment(self) -> Moment:
        memory, seats = self._memory, len(self._match.seats)
        cards = int(memory.rules["card_types"])
        standing = memory.standing[:seats, :cards, 0] * memory.rules["stands"][:cards]
        return Moment(
            event=_EVENT_BEFORE[int(memory.phase)],
            turn=int(memory.turns[0]),
            attacker=int(memory.attacker),
            defender=int(memory.defender[0]),
            life=tuple(memory.life[:seats, 0].tolist()),
            mana=tuple(memory.mana[:seats, 0].tolist()),
            pool=int(memory.pool[0]),
            hands=memory.hand[:seats, :cards, 0].astype(np.int64),
            standing=standing.astype(np.int64),
            deck=memory.deck[:cards, 0].astype(np.int64),
            power=self._index(memory.power, batch.POWER_OR_DICE) is not None,
            roll=self._roll(memory.series, batch.AIM),
            card=self._index(memory.card, batch.CARD),
            extra_roll=self._roll(memory.extra_series, batch.EXTRA_AIM),
            victim=self._index(memory.victim, batch.VICTIM),
            shield=self._index(memory.shield, batch.SHIELD_OR_NOT),
            face=self._index(memory.face, batch.SHIELD_OR_NOT),
        )

    def _aim(self, answers: NDArray[Any]) -> tuple[tuple[float, ...], int]:
        memory = self._memory
        seat, game = self._match.seats[memory.attacker], self._match.known_rules[0].game
        most = game.rolls if memory.phase == batch.AIM else game.extra_rolls
        if answers.ndim == 2:
            return tuple(answers[:, 0].astype(float).tolist()), most
        aim = seat.aims[memory.answer[0]]
        return aim.worths(seat.character), rolls_used(aim, most)

    def _index(self, row: Any, set_in_phase: int) -> int | None:
        return int(row[0]) if self._memory.phase > set_in_phase and row[0] != batch.NONE else None

    def _roll(self, series: Any, phase: int) -> Roll | None:
        aim = self._aims[phase] if self._memory.phase > phase else None
        return Roll(*aim, self._index(series, phase)) if aim else None
