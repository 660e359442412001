"""The server's side of a game: it keeps the moves, and has a worker play them."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from pathlib import Path

from ..._base import limits
from ..._base.errors import InputError
from ..._base.messages import say
from ..._base.mistakes import Input
from ..._base.names import printable
from ..._game.rules import Rules
from ..._game.tables.conflicts import deck_conflicts
from ..._play.bots.built_in import built_in_names
from ..._play.playtests.appending import append_game
from ..._play.playtests.log import Game
from ..bulletin import Bulletin
from ..worker import Worker
from .advice import advice_after
from .match import Move, Setup
from .sight import sight_after


class Table:
    """It posts the part "game", which is None while nobody plays."""

    def __init__(self, bulletin: Bulletin) -> None:
        self._bulletin, self._worker = bulletin, Worker()
        self._setup: Setup | None = None
        self._moves: list[Move] = []
        self._one_at_a_time = asyncio.Lock()

    async def start(
        self, rules: Rules, origin: Rules, seats: Sequence[tuple[str, str | None]]
    ) -> None:
        """The game keeps these rules, whatever is edited meanwhile."""
        bots = [bot for _, bot in seats if bot is not None]
        is_known = {name for name, _ in seats} <= rules.characters.keys() and {*bots} <= {
            *built_in_names()
        }
        if not is_known or len(bots) != len(seats) - 1:
            raise InputError(
                say("Seat characters of these rules: one for you, the others for bots.")
            )
        Input(rules.name).refuse(list(deck_conflicts(rules, len(seats))))
        async with self._one_at_a_time:
            await self._show(Setup(rules, origin, tuple(seats), secrets.randbelow(limits.SEED)), [])

    async def move(self, step: int, move: Move) -> None:
        async with self._at(step) as setup:
            await self._show(setup, [*self._moves, move])

    async def advise(self, step: int) -> None:
        async with self._at(step) as setup:
            advice = await self._worker.call(advice_after, setup, self._moves)
            self._bulletin.post("game", self._bulletin["game"] | {"advice": advice})

    async def log(self, step: int, file: Path) -> None:
        """Add the finished game to a log that `playtests` reads."""
        async with self._at(step) as setup:
            sight = self._bulletin["game"]
            if sight["question"] or sight.get("loggedIn"):
                raise InputError(say("Only a finished game can be logged, and only once."))
            winner = sight["winner"]
            game = Game(
                characters=tuple(name for name, _ in setup.seats),
                winner=winner,
                players=tuple(bot or say("you") for _, bot in setup.seats),
                length=sight["turns"],
                life=None if winner is None else sight["seats"][winner]["life"],
            )
            append_game(file, game, setup.rules.characters)
            self._bulletin.post("game", sight | {"loggedIn": printable(str(file))})

    async def leave(self) -> None:
        async with self._one_at_a_time:
            self._setup = None
            self._bulletin.post("game", None)

    async def close(self) -> None:
        await self._worker.close()

    async def _show(self, setup: Setup, moves: list[Move]) -> None:
        sight = await self._worker.call(sight_after, setup, moves)
        self._setup, self._moves = setup, moves
        self._bulletin.post("game", sight)

    @asynccontextmanager
    async def _at(self, step: int) -> AsyncIterator[Setup]:
        """`step` is the number of moves that the page has seen, so a second click does nothing."""
        async with self._one_at_a_time:
            if not self._setup or step != len(self._moves):
                raise InputError(say("The game has moved on."))
            yield self._setup
