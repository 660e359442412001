"""What a player may know, in every game of a batch at once."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._game.rules import Character, Rules
from . import batch
from .kernels.answers import strategy_random
from .match import Match
from .memory import Memory
from .rollouts import play_rollouts

Ints = NDArray[np.int32]


class View:
    """The argument of every decision. It is valid until the decision returns.

    Arrays are copies, and their last axis is the games. Seats count from 0, and cards and series
    are in the order of `rules.cards` and `character.series`.
    """

    __slots__ = ("_draws", "_games", "_match", "_memory", "_phase", "_seat")

    def __init__(self, match: Match, memory: Memory) -> None:
        self._match, self._memory, self._draws = match, memory, 0
        self._games: int = memory.lanes.item()
        self._seat: int = memory.decider.item()
        self._phase: int = memory.phase.item()

    def __len__(self) -> int:
        """The number of games, those not `asked` included."""
        return self._games

    @property
    def rules(self) -> Rules:
        """The rules, with the seated characters alone."""
        return self._match.known_rules[self._seat]

    @property
    def seat(self) -> int:
        """The deciding seat, the same in every game."""
        return self._seat

    @property
    def character(self) -> Character:
        return self._match.seats[self._seat].character

    @property
    def characters(self) -> tuple[Character, ...]:
        """By seat."""
        return tuple(seat.character for seat in self._match.seats)

    @property
    def extra_dice(self) -> bool:
        """Whether `choose_aim` is for an extra-dice card."""
        return self._phase == batch.EXTRA_AIM

    @property
    def asked(self) -> NDArray[np.bool_]:
        """(games,): where this decision arises. Elsewhere the answer is ignored."""
        asked: NDArray[np.bool_] = self._memory.asked[: self._games] != 0
        return asked

    @property
    def default(self) -> Ints:
        """(games,): what `Strategy` itself would answer to this decision."""
        return self._read(self._memory.answer)

    @property
    def turn(self) -> Ints:
        """(games,): the number of this turn, from 1."""
        return self._read(self._memory.turns)

    @property
    def life(self) -> Ints:
        """(games,)"""
        return self._read(self._memory.life[self._seat])

    @property
    def mana(self) -> Ints:
        """(games,)"""
        return self._read(self._memory.mana[self._seat])

    @property
    def pool(self) -> Ints:
        """(games,): mana left in the pool."""
        return self._read(self._memory.pool)

    @property
    def all_life(self) -> Ints:
        """(seats, games): 0 once eliminated."""
        return self._read(self._memory.life[: self._players])

    @property
    def all_mana(self) -> Ints:
        """(seats, games)"""
        return self._read(self._memory.mana[: self._players])

    @property
    def opponent(self) -> Ints:
        """(games,): the seat under attack; in `use_shield`, the attacker's."""
        if self._phase == batch.SHIELD_OR_NOT:
            return np.full(self._games, self._memory.attacker, np.int32)
        defender = self._read(self._memory.defender)
        defender[defender == batch.NOBODY] = (self._seat + 1) % self._players
        return defender

    @property
    def opponent_life(self) -> Ints:
        """(games,)"""
        return self._of_opponent(self._memory.life)

    @property
    def opponent_mana(self) -> Ints:
        """(games,)"""
        return self._of_opponent(self._memory.mana)

    @property
    def hand(self) -> Ints:
        """(cards, games): how many of each card this player holds."""
        return self._read(self._memory.hand[self._seat, : self._cards])

    @property
    def unseen(self) -> Ints:
        """(cards, games): how many of each card are in the deck or in an opponent's hand."""
        hands = self._memory.hand[: self._players, : self._cards, : self._games]
        # No count can pass the size of the deck, which the piles' own type holds.
        held = hands.sum(axis=0, dtype=hands.dtype) - hands[self._seat]
        return self._read(self._memory.deck[: self._cards, : self._games] + held)

    @property
    def discards(self) -> Ints:
        """(cards, games): how many of each card are on the discard pile."""
        copies: Ints = self._memory.rules["copies"][: self._cards, None].astype(np.int32)
        standing: Ints = self._standing().sum(axis=0, dtype=np.int32)
        return copies - self.unseen - self.hand - standing

    @property
    def standing_shields(self) -> Ints:
        """(seats, games): shields on the table, under `standing_shield`."""
        shields: Ints = self._standing().sum(axis=1, dtype=np.int32)
        return shields

    @property
    def dice_damage(self) -> Ints:
        """(games,): damage pending from this turn's dice that a `block` can stop."""
        return self._pending(self._memory.dice_damage, batch.AIM) + self._pending(
            self._memory.extra_damage, batch.EXTRA_AIM
        )

    @property
    def unblockable_damage(self) -> Ints:
        """(games,): damage pending from this turn's unblockable series."""
        return self._pending(self._memory.sure_damage, batch.AIM)

    @property
    def card_damage(self) -> Ints:
        """(games,): damage pending from this turn's attack card."""
        return self._pending(self._memory.card_damage, batch.CARD)

    def random(self) -> NDArray[np.float64]:
        """(games,): uniform in [0, 1), new at each call, and the same in any rerun."""
        numbers = np.empty(self._games)
        strategy_random(self._memory.batches, self._match.strategy_stream, self._draws, numbers)
        self._draws += 1
        return numbers

    def rollouts(
        self,
        answers: Sequence[int],
        count: int,
        score: Callable[[NDArray[np.float64]], ArrayLike] = np.sign,
    ) -> NDArray[np.float64]:
        """(answers, games): the mean score of `count` imagined endings after each answer.

        Unseen cards are redealt, and from here on every seat plays this strategy's first aim and
        its card order, with the default decisions. `score` maps final life margins (own life less
        the best opponent's) to between -1 and 1. The result is -inf where an answer is illegal
        or was not asked for, and 0 where it is the only legal one.
        """
        return play_rollouts(self._match, self._memory, answers, count, score)

    @property
    def _players(self) -> int:
        return len(self._match.seats)

    @property
    def _cards(self) -> int:
        return len(self.rules.cards)

    def _read(self, rows: Any) -> Ints:
        # 32 bits, so that a bot's arithmetic does not wrap round as the engine's 16 would.
        copy: Ints = rows[..., : self._games].astype(np.int32)
        return copy

    def _pending(self, row: Any, set_in_phase: int) -> Ints:
        return self._read(row) if self._phase > set_in_phase else np.zeros(self._games, np.int32)

    def _standing(self) -> Ints:
        stands: NDArray[np.bool_] = self._memory.rules["stands"][: self._cards, None]
        return self._read(self._memory.standing[: self._players, : self._cards]) * stands

    def _of_opponent(self, by_seat: Any) -> Ints:
        if self._players == 2:
            return self._read(by_seat[1 - self._seat])
        return self._read(by_seat[self.opponent, np.arange(self._games)])
