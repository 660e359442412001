"""One line-up, prepared to play."""

import hashlib
import json
from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from .._base.names import fold
from .._game.rules import Rules
from .seating import Player, PreparedSeat

Prepare = Callable[[Player, str | None], PreparedSeat]


class Match:
    def __init__(
        self,
        rules: Rules,
        seed: int,
        players: Sequence[Player],
        blank: tuple[int, str] | None,
        prepare: Prepare,
    ) -> None:
        self.players = players
        self._rules, self._prepare = rules, prepare
        self._blanks = [blank[1] if blank and blank[0] == s else None for s in range(len(players))]
        self.seats = [prepare(*seated) for seated in zip(players, self._blanks, strict=True)]
        # Rules and strategies stay out of the address on purpose: variants share their luck.
        address = json.dumps([seed, [fold(player.character) for player in players]]).encode()
        digest = hashlib.blake2b(address, digest_size=16).digest()
        self.game_stream, self.strategy_stream = np.frombuffer(digest, "<u8")

    @cached_property
    def known_rules(self) -> list[Rules]:
        """By seat, the rules as its strategy knows them."""
        seated = self._rules.only({player.character for player in self.players})
        return [seated if card is None else seated.with_blank(card) for card in self._blanks]

    def imagined_seats(self, seat: int) -> list[NDArray[np.void]]:
        """Every seat's tables, were it played by this seat's strategy."""
        own = self.players[seat]
        return [
            self._prepare(own._replace(character=player.character), None).tables
            if other != seat
            else self.seats[seat].tables
            for other, player in enumerate(self.players)
        ]
