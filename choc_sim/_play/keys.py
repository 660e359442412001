"""The match-ups of a plan, each under a key made of all that decides its games."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from .._game.rules import Rules
from .bots.bot import Bot
from .plan import Blank, Lineup, Plan, Tournament, Variant

KEY_BYTES = 16


class Matchup(NamedTuple):
    """A line-up under one variant, with all that a worker needs to play it.

    Match-ups with the same key play the same games.
    """

    key: bytes
    rules: Rules
    bots: Mapping[str, Bot]
    seed: int
    lineup: Lineup
    blank: Blank | None


def schedule(plan: Plan) -> Iterator[tuple[Variant, Tournament, Blank | None]]:
    """Each time that a tournament's line-ups are played. Stored keys are in this order."""
    for variant in plan.variants:
        for tournament in plan.tournaments:
            for blank in (None, *plan.blanks(variant, tournament)):
                yield variant, tournament, blank


def keyed_matchups(plan: Plan) -> Iterator[tuple[Tournament, Matchup]]:
    keys = None
    for variant, tournament, blank in schedule(plan):
        if keys is None or keys.variant is not variant:
            keys = _Keys(variant, plan)
        for lineup in tournament.lineups:
            key = keys.of(lineup, blank)
            yield tournament, Matchup(key, variant.rules, variant.bots, plan.seed, lineup, blank)


class _Keys:
    """The keys of one variant. A character that is not seated is no part of a key."""

    def __init__(self, variant: Variant, plan: Plan) -> None:
        rules = variant.rules
        self.variant = variant
        self._common = f"{plan.engine_version} {plan.seed} {rules.only(()).fingerprint}"
        self._characters = {
            name: _hashed(json.dumps(name) + entry.playable_json()).hex()
            for name, entry in rules.characters.items()
        }

    def of(self, lineup: Lineup, blank: Blank | None) -> bytes:
        characters = [self._characters[name] for name in lineup.characters]
        bots = [self.variant.bots[name].fingerprint for name in lineup.strategies]
        blanked = json.dumps(blank) if blank else ""
        return _hashed(" ".join([self._common, *characters, *bots, blanked]))


def _hashed(text: str) -> bytes:
    return hashlib.blake2b(text.encode(), digest_size=KEY_BYTES).digest()
