"""Games that advance one decision at a time, each at its own pace.

The games of a block move in lockstep, so one that is asked more often would hold up the others.
Here a block has one game, in its first lane. That wastes the other lanes, but every game can stand
at a decision at every step, and any strategy can be an opponent, since this is still a `Batch`.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count
from numbers import Integral
from pathlib import Path
from typing import NamedTuple

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from .._base import limits
from .._base.errors import BotError, InputError
from .._base.messages import say
from .._base.names import nearest, shown, spelling
from .._engine.asking import Player, ask
from .._engine.batch import Asking, Batch, Blocks
from .._engine.blame import CHECKING, blaming_step
from .._engine.engine import Engine
from .._engine.kernel import kernel_for
from .._engine.strategy import Strategy
from .._game.gameplay import luck
from .._game.gameplay.state import DRAW, NONE, TIMEOUT
from .._game.machines.lanes import BLOCK
from .._game.tables.conflicts import deck_size
from .._play.bots.bot import bot_from_object, find_bot
from .encoding import CHOICES, DECIDER, Codec, Encoding, Readings
from .policy import Learner, RulesOrFile, as_rules

Indices = NDArray[np.int64]

# So few blocks are still in the CPU's cache when they are read, just after they were played.
_AT_ONCE = 64
_NO_GAME = -(2**30)
"""As a lane's number, it lies before any wanted game."""


class Setting:
    """The rules, who sits where, and the spaces that follow from them."""

    def __init__(
        self,
        rules: RulesOrFile,
        characters: Sequence[str],
        against: tuple[int, str | Strategy] | None = None,
    ) -> None:
        """`against` is the one learner's seat, and its opponent. Otherwise every seat learns."""
        self.rules = as_rules(rules)
        self.characters = self._spelt(characters)
        players = len(self.characters)
        encoding = Encoding.of(self.rules, players)
        if (needed := players * self.rules.game.hand_size) > (deck := deck_size(self.rules)):
            raise InputError(
                say(
                    "{players} hands need {needed} cards, but the deck has {deck}.",
                    players=players,
                    needed=needed,
                    deck=deck,
                )
            )
        learner: tuple[Strategy, str] = Learner(encoding), "learner"
        self.learners, other = list(range(players)), learner
        if against:
            self.learners = [whole_number("seat", against[0], 0, players - 1)]
            other = self._opponent(against[1])
        self.players = [
            Player(character, *(learner if at in self.learners else other))
            for at, character in enumerate(self.characters)
        ]
        self.lineup = Engine(self.rules, seed=0).lineup(self.players)
        self.codec = Codec(encoding, self.lineup)
        self.features = encoding.features(self.rules)

    def observation_space(self) -> spaces.Dict:
        most = np.array([*self.features.values()], np.float32)
        mask = spaces.Box(0, 1, (len(self.codec.action_names),), np.int8)
        return spaces.Dict(observation=spaces.Box(np.zeros_like(most), most), action_mask=mask)

    def action_space(self) -> spaces.Discrete[np.int64]:
        return spaces.Discrete(len(self.codec.action_names))

    def _spelt(self, characters: Sequence[str]) -> list[str]:
        # A set would seat them in another order each time.
        if isinstance(characters, str | set | frozenset) or not isinstance(characters, Iterable):
            raise InputError(
                say(
                    "characters must be a list with a name for each seat, not {given!r}.",
                    given=characters,
                )
            )
        known, spelt = self.rules.characters, []
        for name in map(str, characters):
            if (found := spelling(name, known)) is None:
                raise InputError(
                    say(
                        "There is no character {name}. {advice}",
                        name=shown(name),
                        advice=nearest(name, known),
                    )
                )
            spelt.append(found)
        return spelt

    def _opponent(self, given: str | Strategy) -> tuple[Strategy, str]:
        bot = find_bot(given, {}, Path.cwd()) if isinstance(given, str) else bot_from_object(given)
        strategy = bot.build()
        with blaming_step(bot.strategy, CHECKING):
            try:
                strategy.check(self.rules, len(self.characters))
            except ValueError as error:
                raise BotError(
                    say("{bot} cannot play these games. {why}", bot=shown(bot.strategy), why=error)
                ) from None
        return strategy, bot.strategy


class Endings(NamedTuple):
    """How some games ended for one seat."""

    reward: NDArray[np.float64]
    truncated: NDArray[np.bool_]
    """The time ran out while the seat was still in the game."""
    winner: NDArray[np.int64]
    turns: NDArray[np.int64]


class Slots(Batch):
    """Up to `MOST_WAITING` games. Each is over, or waits for a learner that has a choice."""

    def __init__(self, setting: Setting, readings: Readings) -> None:
        super().__init__(kernel_for(setting.lineup.structure))
        self._setting, self._codec, size = setting, setting.codec, len(readings)
        self.job["lanes"][0, 1:] = _NO_GAME
        self.all = np.arange(size, dtype=np.int64)
        self.games = np.zeros(size, np.int64)
        """Each game's number among those of the line-up."""
        self.readings = readings
        """Each game as the only learner sees it or, among several, as the one that is asked."""
        self._viewer = setting.learners[0] if len(setting.learners) == 1 else NONE
        self.decider = readings[:, DECIDER]
        self._answer = self.state["question"]["answer"][:, 0]

    def seed(self, seed: int, origins: Iterator[int]) -> None:
        """`origins` gives the first of a range of game numbers that are not yet used."""
        lineup = self._setting.lineup
        lineup = replace(lineup, streams=luck.streams(seed, self._setting.characters))
        self.seat(lineup, lineup.numbers(lineup.seats), counting=False)
        self._origins, self._read = origins, self._codec.lone_reader(self, self.readings)

    def start(self, slots: Indices) -> Indices:
        """Begin new games. Returns the slots whose game is over already."""
        origin = next(self._origins)
        self.prepare(range(origin, origin + BLOCK * len(slots)))
        self.games[slots] = origin + BLOCK * np.arange(len(slots))
        self.paused["at"][slots] = 0
        self.carry_on(blocks := Blocks.of(slots))
        self._read(blocks.address, blocks.length, self._viewer)
        self.state["block"][slots] = slots  # So that no two games give a strategy the same luck.
        return self._settle(slots)

    def act(self, slots: Indices, actions: NDArray[np.intp], seat: int) -> Indices:
        """Take that seat's legal actions. Returns the slots whose game is now over."""
        self._answer[slots] = self._codec.answers(actions, seat)
        self._advance(slots)
        return self._settle(slots)

    def seen_by(self, seat: int, slots: Indices) -> Readings:
        readings, blocks = np.empty_like(self.readings), Blocks.of(slots)
        self._codec.lone_reader(self, readings)(blocks.address, blocks.length, seat)
        return readings[slots]

    def offer_a_pass(self, seat: int, slots: Indices) -> None:
        self.readings[slots] = self.seen_by(seat, slots)
        self._codec.allow_passing(self.readings, slots)

    def endings_for(self, seat: int, slots: Indices) -> Endings:
        winner, turns = (self.state[key][slots, 0].astype(np.int64) for key in ("winner", "turns"))
        in_game = self.state["players"]["in_game"][slots, seat, 0] != 0
        truncated = (winner == TIMEOUT) & in_game
        reward = np.where(truncated | (winner == DRAW), 0.0, np.where(winner == seat, 1.0, -1.0))
        return Endings(reward, truncated, winner, turns)

    def _advance(self, slots: Indices) -> None:
        first, play, memories = slots.ctypes.data, self.kernel.play, self.memories
        for at in range(0, len(slots), _AT_ONCE):
            address, length = first + at * slots.itemsize, min(_AT_ONCE, len(slots) - at)
            play(address, length, *memories)
            self._read(address, length, self._viewer)

    def _settle(self, slots: Indices) -> Indices:
        """Answer for the opponents, and for a learner that has no choice."""
        over = []
        while True:
            deciders, answered = self.decider[slots], [slots[:0]]
            over.append(slots[deciders == NONE])
            for seat in range(len(self._setting.players)):
                if len(waiting := slots[deciders == seat]):
                    is_learner = seat in self._setting.learners
                    answer = self._take_sole_actions if is_learner else self._ask_opponent
                    answered.append(answer(waiting, seat))
            if not len(slots := np.concatenate(answered)):
                return np.concatenate(over)
            self._advance(slots)

    def _take_sole_actions(self, slots: Indices, seat: int) -> Indices:
        forced: Indices = slots[self.readings[:, CHOICES][slots] == 1]
        if len(forced):
            actions = self._codec.masks(self.readings[forced]).argmax(axis=1)
            self._answer[forced] = self._codec.answers(actions, seat)
        return forced

    def _ask_opponent(self, slots: Indices, seat: int) -> Indices:
        whens = self._when[slots]
        for when in set(whens.tolist()):
            blocks = Blocks.of(slots[whens == when])
            if when not in self._questions:
                self._questions[when] = self._question_of(self.state[blocks.numbers[0]])
            ask(self._setting.players[seat], self, Asking(blocks, when, *self._questions[when]))
        return slots


def seed_all(all_slots: Sequence[Slots], seed: int | None) -> int:
    """Returns the seed. If none is given, the system gives one."""
    if seed is None:
        seed = int(np.random.default_rng().integers(limits.SEED))
    seed = whole_number("seed", seed, 0, limits.SEED)
    origins = count(0, BLOCK * len(all_slots[0].all))
    for slots in all_slots:
        slots.seed(seed, origins)
    return seed


def whole_number(name: str, given: object, least: int, most: int) -> int:
    if (
        isinstance(given, bool)
        or not isinstance(given, Integral)
        or not least <= int(given) <= most
    ):
        raise InputError(
            say(
                "{name} must be a whole number from {least} to {most:,}, not {given!r}.",
                name=name,
                least=least,
                most=most,
                given=given,
            )
        )
    return int(given)
