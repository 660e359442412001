"""The match-ups of a plan, each under a key made of all that decides its games."""

import hashlib
import json
from collections.abc import Hashable, Iterable, Iterator, Mapping
from typing import NamedTuple

from .._game.rules import Rules
from .bots.bot import Bot
from .bots.built_in import Figure, figures_by_lineup
from .plan import Blank, Lineup, Plan, Tournament, Variant

KEY_BYTES = 16
# A version by line-up changes only what follows the stem, which lets `superseded` pair them up.
_STEM_BYTES = 8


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
    keys = Keys(plan)
    for variant, tournament, blank in schedule(plan):
        for lineup in tournament.lineups:
            key = keys.of(variant, lineup, blank)
            yield tournament, Matchup(key, variant.rules, variant.bots, plan.seed, lineup, blank)


def superseded(stored: Iterable[bytes], matchups: Iterable[Matchup]) -> Iterator[Matchup]:
    """The match-ups that were stored only as another version of a built-in bot played them."""
    keys = set(stored)
    stems = {key[:_STEM_BYTES] for key in keys}
    return (each for each in matchups if each.key not in keys and each.key[:_STEM_BYTES] in stems)


def split_keys(joined: bytes) -> list[bytes]:
    return [joined[start : start + KEY_BYTES] for start in range(0, len(joined), KEY_BYTES)]


class Keys:
    """Today's keys for a plan. A character that is not seated is no part of a key.

    It is quickest when asked about one variant after another.
    """

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._variant: Variant | None = None
        self._versionings: dict[str, dict[str, Figure]] = {}
        self._versions: dict[Hashable, int] = {}

    def of(self, variant: Variant, lineup: Lineup, blank: Blank | None = None) -> bytes:
        if variant is not self._variant:
            self._turn_to(variant)
        characters = [self._characters[name] for name in lineup.characters]
        bots = [variant.bots[name].fingerprint for name in lineup.strategies]
        blanked = json.dumps(blank) if blank else ""
        text = " ".join([self._common, *characters, *bots, blanked])
        key = _hashed(text)
        if later := self._later_versions(variant, lineup, blank):
            return key[:_STEM_BYTES] + _hashed(text + json.dumps(later))[_STEM_BYTES:]
        return key

    def versioned(self, bot: Bot) -> Mapping[str, Figure]:
        """The built-in bots that it is or builds on, and whose version depends on the line-up."""
        if bot.fingerprint not in self._versionings:
            self._versionings[bot.fingerprint] = figures_by_lineup(bot.installed, "play_version")
        return self._versionings[bot.fingerprint]

    def _turn_to(self, variant: Variant) -> None:
        plan, rules = self._plan, variant.rules
        self._variant = variant
        self._common = f"{plan.engine_version} {plan.seed} {rules.only(()).fingerprint}"
        self._characters = {
            name: _hashed(json.dumps(name) + entry.playable_json()).hex()
            for name, entry in rules.characters.items()
        }

    def _later_versions(
        self, variant: Variant, lineup: Lineup, blank: Blank | None
    ) -> list[tuple[int, str, int]]:
        """Seat, built-in bot and version. Version 1 is left out, as in the keys of 1.0.0."""
        later = []
        for seat, strategy in enumerate(lineup.strategies):
            for name, versioning in self.versioned(variant.bots[strategy]).items():
                card = blank.card if blank and blank.seat == seat else None
                if (version := self._version(versioning, variant.rules, lineup, card)) != 1:
                    later.append((seat, name, version))
        return later

    def _version(
        self, versioning: Figure, rules: Rules, lineup: Lineup, blanked: str | None
    ) -> int:
        """Asked once for all the seatings and variants that give a seat the same rules."""
        seated, players = set(lineup.characters), len(lineup.characters)
        cast = frozenset(self._characters[name] for name in seated)
        if (table := (versioning, self._common, cast, players, blanked)) not in self._versions:
            known = rules if blanked is None else rules.with_blank(blanked)
            self._versions[table] = versioning(known.only(seated), players)
        return self._versions[table]


def _hashed(text: str) -> bytes:
    return hashlib.blake2b(text.encode(), digest_size=KEY_BYTES).digest()
