"""What a player may know, in many games at once."""

from collections.abc import Sequence
from typing import cast

import numpy as np
from numpy.typing import NDArray

from .._base.messages import say
from .._game.machines.lanes import BLOCK
from .._game.rules import Rules
from .._game.tables.rulebook import Character
from .batch import Asking, Batch, Ints
from .rollouts import Score, play_rollouts


class View:
    """The argument of every decision. It shows the games until the decision returns.

    Arrays are copies, and their last axis is the games. Seats count from 0. Cards, tokens and
    series are in the order of `rules.cards`, `rules.tokens` and `character.series`.
    """

    __slots__ = ("_draws", "_lent", "_lineup", "_question", "_seat")

    def __init__(self, batch: Batch, question: Asking) -> None:
        self._lent: Batch | None = batch
        self._lineup, self._question = batch.lineup, question
        self._seat, self._draws = question.seat, 0

    def __len__(self) -> int:
        """The number of games, those not `asked` included."""
        return self._question.blocks.length * BLOCK

    @property
    def rules(self) -> Rules:
        """The rules, with the seated characters alone."""
        return cast(Rules, self._lineup.known_rules)

    @property
    def seat(self) -> int:
        """The deciding seat, the same in every game."""
        return self._seat

    @property
    def character(self) -> Character:
        return self._lineup.seats[self._seat].character

    @property
    def characters(self) -> tuple[Character, ...]:
        """By seat."""
        return tuple(seat.character for seat in self._lineup.seats)

    @property
    def extra_dice(self) -> bool:
        """Whether `choose_aim` is for an extra-dice card."""
        return self._question.decision == "extra aim"

    @property
    def option(self) -> str | None:
        """In `use_option`: the path of the sentence, such as "tokens.stun.on.turn_start"."""
        return self._question.option[0] if self._question.option else None

    @property
    def option_step(self) -> int | None:
        """In `use_option`: which step of that sentence is offered, counted from 1."""
        return self._question.option[1] if self._question.option else None

    @property
    def asked(self) -> NDArray[np.bool_]:
        """(games,): where this decision arises. Elsewhere the answer is ignored."""
        return np.asarray(self._read("question", "asked") != 0)

    @property
    def default(self) -> Ints:
        """(games,): what `Strategy` itself would answer to this decision."""
        return self._read("question", "answer")

    @property
    def turn(self) -> Ints:
        """(games,): the number of this turn, from 1. It is 0 in the set-up."""
        return self._read("turns")

    @property
    def life(self) -> Ints:
        """(games,)"""
        return self._of_seat(self._seat, "life")

    @property
    def mana(self) -> Ints:
        """(games,)"""
        return self._of_seat(self._seat, "mana")

    @property
    def tokens(self) -> Ints:
        """(tokens, games): how many of each token this player holds."""
        return self._of_seat(self._seat, "tokens")

    @property
    def pool(self) -> Ints:
        """(games,): mana left in the pool."""
        return self._read("pool")

    @property
    def all_life(self) -> Ints:
        """(seats, games): 0 once eliminated."""
        return self._of_all("life")

    @property
    def all_mana(self) -> Ints:
        """(seats, games)"""
        return self._of_all("mana")

    @property
    def all_tokens(self) -> Ints:
        """(seats, tokens, games)"""
        return self._of_all("tokens")

    @property
    def all_cards(self) -> Ints:
        """(seats, games): how many cards each player holds."""
        return self._of_all("cards")

    @property
    def in_game(self) -> NDArray[np.bool_]:
        """(seats, games): who is not eliminated. An ability can leave one at 0 life for a while."""
        return np.asarray(self._of_all("in_game") != 0)

    @property
    def opponent(self) -> Ints:
        """(games,): the defender's seat for the attacker, and the attacker's for anybody else."""
        return np.full(len(self), self._question.foe, np.int32)

    @property
    def opponent_life(self) -> Ints:
        """(games,)"""
        return self._of_seat(self._question.foe, "life")

    @property
    def opponent_mana(self) -> Ints:
        """(games,)"""
        return self._of_seat(self._question.foe, "mana")

    @property
    def hand(self) -> Ints:
        """(cards, games): how many of each card this player holds."""
        return self._by_card("hand")

    @property
    def unseen(self) -> Ints:
        """(cards, games): how many of each card are in the deck or in an opponent's hand."""
        return self._by_card("unseen")

    @property
    def discards(self) -> Ints:
        """(cards, games): how many of each card are on the discard pile."""
        copies = np.array([card.count for card in self.rules.cards.values()], np.int32)
        standing = self._standing().sum(axis=0, dtype=np.int32)
        return np.asarray(copies[:, None] - self.unseen - self.hand - standing)

    @property
    def standing_shields(self) -> Ints:
        """(seats, games): shields on the table, under `standing_shield`."""
        return np.asarray(self._standing().sum(axis=1, dtype=np.int32))

    @property
    def rolls(self) -> Ints:
        """(games,): in `choose_aim`, how many rolls these dice may have."""
        game = self.rules.game
        if self.extra_dice or not self._lineup.structure.changes_dice:
            return np.full(len(self), game.extra_rolls if self.extra_dice else game.rolls, np.int32)
        return self._read("turn", "rolls")

    @property
    def wilds(self) -> Ints:
        """(games,): in `choose_aim`, how many dice may be turned after the last roll."""
        return self._read("turn", "wilds") * (not self.extra_dice)

    @property
    def dice_damage(self) -> Ints:
        """(games,): damage pending in this turn that a `block` can stop."""
        return self._pending("dice_damage")

    @property
    def unblockable_damage(self) -> Ints:
        """(games,): damage pending in this turn that no `block` can stop."""
        return self._pending("sure_damage")

    @property
    def card_damage(self) -> Ints:
        """(games,): damage pending from this turn's card."""
        return self._read("turn", "card_damage")

    def random(self) -> NDArray[np.float64]:
        """(games,): uniform in [0, 1), new at each call, and the same in any rerun."""
        question = self._question
        bits = self._batch.compute("random", question.blocks, (), question.site, self._draws)
        self._draws += 1
        return np.asarray(bits * 2.0**-31, np.float64)

    def rollouts(
        self, answers: Sequence[int], count: int, score: Score = np.sign
    ) -> NDArray[np.float64]:
        """(answers, games): the mean score of `count` imagined endings after each answer.

        Unseen cards are redealt, and from here on every seat plays this strategy's first aim and
        its card order, with the default decisions. `score` maps final life margins (own life less
        the best opponent's) to between -1 and 1. The result is -inf where an answer is illegal
        or was not asked for, and 0 where it is the only legal one.
        """
        return play_rollouts(self._batch, self._question, answers, count, score)

    @property
    def _batch(self) -> Batch:
        if self._lent is None:
            raise RuntimeError(
                say(
                    "this view's decision is over, and its games have moved on. Read the view "
                    "that the present decision was given"
                )
            )
        return self._lent

    def _close(self) -> None:
        """The batch will hold other games, which a view that a bot has kept must not show."""
        self._lent = None

    def _waiting(self) -> tuple[Batch, Asking]:
        """For the expert, which looks ahead with the engine."""
        return self._batch, self._question

    def _read(self, *path: str | int) -> Ints:
        """In 32 bits, so that a bot's arithmetic does not wrap round as the engine's 16 would."""
        return self._batch.read(self._question.blocks, *path)

    def _of_seat(self, seat: int, field: str) -> Ints:
        return self._read("players", field, seat)

    def _of_all(self, field: str) -> Ints:
        return self._read("players", field)

    def _by_card(self, routine: str) -> Ints:
        blocks, cards = self._question.blocks, self._lineup.rules.cards
        return self._batch.compute(routine, blocks, (len(cards),), blocks.length)

    def _pending(self, field: str) -> Ints:
        return np.asarray(self._read("turn", field).sum(axis=0, dtype=np.int32))

    def _standing(self) -> Ints:
        """(seats, cards, games)"""
        if not self.rules.readings.standing_shield:
            return np.zeros((len(self.characters), len(self.rules.cards), len(self)), np.int32)
        counts = self._of_all("standing")
        return np.where(counts < 0, counts + 256, counts)  # Bytes count up to 255 here.
