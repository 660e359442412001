"""Checks a file and says what it means. Nothing slow is imported until the file is known valid.

Plays a few games to learn whether games end.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import permutations
from pathlib import Path
from typing import TypeVar

from .._base import limits
from .._base.files import read_toml
from .._base.grids import as_text
from .._base.names import counted, printable, shown
from .._game.conflicts import deck_conflicts
from .._game.rules import Rules
from .._play.bots.bot import Bot, find_bot
from .._play.outline import is_rules_file, read_request
from .._play.plan import Plan
from .._play.planning import make_plan

Entry = TypeVar("Entry")

_GAMES = range(64)
_CASTS = 6


def timeouts(rules: Rules, casts: Sequence[Sequence[str]], bot: Bot) -> Iterator[str]:
    """The warning, if most games time out between some of these seatings of characters."""
    from .._engine.engine import Engine, Player

    engine, strategy = Engine(rules, seed=0), bot.build()
    for cast in spread(casts, _CASTS):
        players = [Player(character, strategy, bot.strategy) for character in cast]
        if (count := int(engine.tally(players, _GAMES).timeouts.sum())) > len(_GAMES) / 2:
            yield (
                f"games mostly time out: {count} of {len(_GAMES)} trial games of "
                f"{' vs '.join(cast)} under {bot.strategy} were undecided after "
                f"{rules.game.max_turns} turns. Look at damage, healing and max_turns."
            )
            return


def spread(entries: Sequence[Entry], most: int) -> Sequence[Entry]:
    """Evenly spaced entries, from the first to the last."""
    if len(entries) <= most:
        return entries
    return [entries[step * (len(entries) - 1) // (most - 1)] for step in range(most)]


_TRIED_VARIANTS = 12
_MOST_WARNINGS = 30


def checked(file: Path) -> Iterator[str]:
    """The paragraphs to print, each as soon as it is known."""
    keys, source = read_toml(file)
    if is_rules_file(keys):
        yield from _rules(Rules._from_toml(keys, source))
    else:
        yield from _plan(make_plan(read_request(keys, source)))
    yield f"{printable(str(file))} is valid."


def _rules(rules: Rules) -> Iterator[str]:
    from .._game.oddities import oddities
    from .._game.rules_sheet import described

    yield as_text(described(rules))
    names = list(rules.characters)
    duels = list(permutations(names, 2)) or [(names[0], names[0])]
    short = [found.message for players in (3, 4) for found in deck_conflicts(rules, players)]
    greedy = find_bot("greedy", {}, Path())
    yield from _warnings(
        [*oddities(rules, limits.PLAYERS), *short[:1], *timeouts(rules, duels, greedy)]
    )


def _plan(plan: Plan) -> Iterator[str]:
    from .._game.rules_sheet import described as described_rules
    from .._play.dispatch import estimate_seconds
    from .._play.experiment import described

    reference = next(variant for variant in plan.variants if variant.compared_to == variant.name)
    yield as_text(described_rules(reference.rules))
    yield as_text(described(plan.title, [each.name for each in plan.variants], plan.tournaments))
    yield from _warnings([*_unused(plan), *_idle_variants(plan), *_in_variants(plan)])
    most = "At most " if any(tournament.precision for tournament in plan.tournaments) else ""
    yield (
        f"{most}{counted(_games(plan), 'game')} in all, seed {plan.seed}: "
        f"about {_duration(estimate_seconds(plan))} on this machine."
    )


def _unused(plan: Plan) -> Iterator[str]:
    for name in plan.experiment.get("bots", {}):
        if name not in plan.variants[0].bots:
            yield f"the bot {name} plays in no tournament."
    if "max_games" in plan.experiment and not any(each.precision for each in plan.tournaments):
        yield "max_games does nothing without precision."


def _idle_variants(plan: Plan) -> Iterator[str]:
    seated = {name for each in plan.tournaments for one in each.lineups for name in one.characters}
    games = {
        variant.name: (
            variant.rules.only(seated).fingerprint,
            [bot.fingerprint for bot in variant.bots.values()],
        )
        for variant in plan.variants
    }
    idle = [
        variant
        for variant in plan.variants
        if variant.name != variant.compared_to and games[variant.name] == games[variant.compared_to]
    ]
    if idle:
        more = f" The same goes for {counted(len(idle) - 1, 'other variant')}." if idle[1:] else ""
        yield (
            f"{shown(idle[0].name)} does not differ from {shown(idle[0].compared_to)} in anything "
            f"that plays.{more} Is the character seated? To empty a face, set its values to 0: "
            "a table merges into what is there."
        )


def _in_variants(plan: Plan) -> Iterator[str]:
    from .._game.oddities import oddities

    players = max(tournament.players for tournament in plan.tournaments)
    casts = [*{lineup.characters: None for each in plan.tournaments for lineup in each.lineups}]
    seated = {character for cast in casts for character in cast}
    tried = {variant.name for variant in spread(plan.variants, _TRIED_VARIANTS)}
    greedy = find_bot("greedy", {}, Path())
    found: dict[str, list[str]] = {}
    for variant in plan.variants:
        warnings = list(oddities(variant.rules.only(seated), players))
        warnings += timeouts(variant.rules, casts, greedy) if variant.name in tried else ()
        for warning in warnings:
            found.setdefault(warning, []).append(variant.name)
    for warning, (first, *others) in found.items():
        more = f" and {counted(len(others), 'other variant')}" if others else ""
        yield warning if len(others) + 1 == len(plan.variants) else f"in {first}{more}, {warning}"


def _warnings(warnings: Iterable[str]) -> Iterator[str]:
    lines = [f"Warning: {printable(warning)}" for warning in warnings]
    if len(lines) > _MOST_WARNINGS:
        lines[_MOST_WARNINGS:] = [f"... and {len(lines) - _MOST_WARNINGS:,} more."]
    if lines:
        yield "\n".join(lines)


def _games(plan: Plan) -> int:
    return sum(
        len(tournament.lineups) * tournament.games * (1 + len([*plan.blanks(variant, tournament)]))
        for variant in plan.variants
        for tournament in plan.tournaments
    )


def _duration(seconds: float) -> str:
    for unit, length in [("day", 86_400), ("hour", 3_600), ("minute", 60)]:
        if seconds >= 2 * length:
            return counted(round(seconds / length), unit)
    return counted(max(1, round(seconds)), "second")
