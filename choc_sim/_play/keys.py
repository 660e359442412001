"""The match-ups of a plan, each under a key made of all that decides its games."""

import hashlib
import json
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from .._game.rules import Rules
from .bots.bot import Bot, find_bot
from .bots.built_in import Figure, figures_by_lineup
from .plan import Blank, Lineup, Plan, Probe, Tournament, Variant
from .questions import Challenge, Retouch, rules_asked_about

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
    origin: Rules
    """The rules from which a bot's learning may start."""


Twist = Blank | Probe | None
"""What sets a playing of a tournament apart from its ordinary games."""


def schedule(plan: Plan) -> Iterator[tuple[Variant, Tournament, Twist]]:
    """Each time that line-ups of a tournament are played. Stored keys are in this order."""
    for variant in plan.variants:
        for tournament in plan.tournaments:
            for blank in (None, *plan.blanks(variant, tournament)):
                yield variant, tournament, blank
    variants = {variant.name: variant for variant in plan.variants}
    tournaments = {tournament.name: tournament for tournament in plan.tournaments}
    for probe in plan.probes:
        yield variants[probe.variant], tournaments[probe.tournament], probe


def lineups_of(tournament: Tournament, twist: Twist) -> tuple[Lineup, ...]:
    return twist.lineups if isinstance(twist, Probe) else tournament.lineups


def keyed_matchups(plan: Plan) -> Iterator[tuple[Tournament, Matchup]]:
    keys, origin = Keys(plan), plan.origin
    for scheduled, tournament, twist in schedule(plan):
        variant, lineups, blank = (
            as_played(twist, scheduled)
            if isinstance(twist, Probe)
            else (scheduled, tournament.lineups, twist)
        )
        for lineup in lineups:
            key = keys.of(variant, lineup, blank)
            yield (
                tournament,
                Matchup(key, variant.rules, variant.bots, plan.seed, lineup, blank, origin),
            )


def as_played(probe: Probe, variant: Variant) -> tuple[Variant, Sequence[Lineup], Blank | None]:
    variant = replace(variant, rules=rules_asked_about(probe.question, variant.rules))
    match probe.question:
        case Retouch(blank_seat=int(seat)) as retouch:
            return variant, probe.lineups, Blank(seat, retouch.card)
        case Challenge(seat=int(seat)):
            rival, *_ = team = list(probe.lineups[0].strategies)
            team[seat] = f"{rival}'s challenger"
            bots = {rival: variant.bots[rival], team[seat]: find_bot("challenger", {}, Path())}
            lineups = [lineup._replace(strategies=tuple(team)) for lineup in probe.lineups]
            return replace(variant, bots=bots), lineups, None
    return variant, probe.lineups, None


def superseded(stored: Iterable[bytes], matchups: Iterable[Matchup]) -> Iterator[Matchup]:
    """The match-ups that were stored only as another version of a built-in bot played them."""
    keys = set(stored)
    stems = {key[:_STEM_BYTES] for key in keys}
    return (each for each in matchups if each.key not in keys and each.key[:_STEM_BYTES] in stems)


def split_keys(joined: bytes) -> list[bytes]:
    return [joined[start : start + KEY_BYTES] for start in range(0, len(joined), KEY_BYTES)]


class _Play(NamedTuple):
    """What a built-in bot's play at one table depends on, besides the rules."""

    version: int
    start: str
    """The fingerprint of the rules whose learning it starts from, if any."""


class Keys:
    """Today's keys for a plan. A character that is not seated is no part of a key.

    It is quickest when asked about one variant after another.
    """

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._variant: Variant | None = None
        self._hooks: dict[tuple[str, str], dict[str, Figure]] = {}
        self._plays: dict[Hashable, _Play] = {}

    def of(self, variant: Variant, lineup: Lineup, blank: Blank | None = None) -> bytes:
        if variant is not self._variant:
            self._turn_to(variant)
        characters = [self._characters[name] for name in lineup.characters]
        bots = [variant.bots[name] for name in lineup.strategies]
        # In release 1.0.0, a blank had no word before it, and gave other games.
        blanked = json.dumps(["untold", *blank]) if blank else ""
        text = " ".join([self._common, *characters, *(bot.fingerprint for bot in bots), blanked])
        later = []
        for seat, bot in enumerate(bots):
            for name in self.versioned(bot):
                version, start = self._play(bot, name, variant.rules, lineup)
                text += start
                if version != 1:  # Version 1 is left out, as in the keys of 1.0.0.
                    later.append((seat, name, version))
        if later:
            return _hashed(text)[:_STEM_BYTES] + _hashed(text + json.dumps(later))[_STEM_BYTES:]
        return _hashed(text)

    def versioned(self, bot: Bot) -> Mapping[str, Figure]:
        """The built-in bots that it is or builds on, and whose version depends on the line-up."""
        return self._hook(bot, "play_version")

    def _hook(self, bot: Bot, function: str) -> Mapping[str, Figure]:
        if (bot.fingerprint, function) not in self._hooks:
            self._hooks[bot.fingerprint, function] = figures_by_lineup(bot.installed, function)
        return self._hooks[bot.fingerprint, function]

    def _turn_to(self, variant: Variant) -> None:
        plan, rules = self._plan, variant.rules
        self._variant = variant
        self._common = f"{plan.engine_version} {plan.seed} {rules.only(()).fingerprint}"
        self._characters = {
            name: _hashed(json.dumps(name) + entry.playable_json()).hex()
            for name, entry in rules.characters.items()
        }

    def _play(self, bot: Bot, built_in: str, rules: Rules, lineup: Lineup) -> _Play:
        """Asked once for all the seatings and variants that give a table the same rules."""
        seated, players = set(lineup.characters), len(lineup.characters)
        cast = frozenset(self._characters[name] for name in seated)
        if (table := (built_in, self._common, cast, players)) not in self._plays:
            known, origin = rules.only(seated), self._plan.origin
            starting_point = self._hook(bot, "starting_point").get(built_in)
            start = starting_point and starting_point(known, players, origin)
            version = self.versioned(bot)[built_in](known, players)
            self._plays[table] = _Play(version, start.fingerprint if start else "")
        return self._plays[table]


def _hashed(text: str) -> bytes:
    return hashlib.blake2b(text.encode(), digest_size=KEY_BYTES).digest()
