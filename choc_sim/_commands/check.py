"""The `check` command: says what a file means, and warns of what is likely unmeant.

Whatever needs Numba is imported late, so that a faulty file is refused at once.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import permutations
from pathlib import Path
from typing import TypeVar

from .._base import limits
from .._base.errors import InputError
from .._base.files import existing, is_spreadsheet, is_workbook, read_toml
from .._base.grids import Grid, as_text
from .._base.messages import say, say_count
from .._base.names import as_toml, printable, shown
from .._game.rules import Rules
from .._game.tables.conflicts import deck_conflicts
from .._game.workbooks.rules_file import RulesFile
from .._game.workbooks.writing import rows_of
from .._play.bots.bot import find_bot
from .._play.experiment import Outline, experiment_sheet, is_rules_file
from .._play.keys import lineups_of, schedule
from .._play.plan import Plan
from .._play.planning import make_plan

Entry = TypeVar("Entry")

# A few games are played to learn whether games end.
_TRIAL_GAMES = 64
_TRIED_CASTS = 6
_TRIED_VARIANTS = 12
_MOST_WARNINGS = 30
_MINUTE, _HOUR, _DAY = 60, 3_600, 86_400


def check_file(file: Path) -> Iterator[str]:
    """The paragraphs to print, each as soon as it is known."""
    if is_spreadsheet(file) or _is_text_export(file):
        written = RulesFile.read_part(file)
        if written.is_part:
            yield from _about_table(file, written)
            return
        yield from _about_rules(file, written)
    elif is_rules_file((toml := read_toml(file))[0]):
        yield from _about_rules(file, RulesFile.from_toml(*toml))
    else:
        outline = Outline.read(*toml)
        plan = make_plan(outline)
        if isinstance(named := outline.file.rules, str):
            rules_file = outline.source.folder / named
            yield from _notes(rules_file, RulesFile.read(rules_file), outline.given_rules)
        yield from _about_plan(plan)
    yield say("{file} is valid.", file=printable(str(file)))


def _is_text_export(file: Path) -> bool:
    """Excel gives the name .txt to a table with tabs, and Notepad to a TOML file."""
    if file.suffix.lower() == ".txt":
        try:
            read_toml(file)
        except InputError:
            with suppress(InputError):
                return RulesFile.read_part(file).is_part
    return False


def _about_table(file: Path, written: RulesFile) -> Iterator[str]:
    rules, ((key, table),) = written.checked(Rules), written.tables.items()
    rows = rows_of(rules, table.layout)
    columns = [
        column
        for column in table.layout.columns
        if any(row.get(column) is not None for row in rows)
    ]
    cells = [
        ["" if row[column] is None else str(row[column]) for column in columns] for row in rows
    ]
    yield as_text(
        [Grid(table.layout.term.said(), [column.term.said() for column in columns], cells)]
    )
    yield from _notes(file, written, None)
    yield say(
        "{file} is a valid table, but not a whole game. To play it, put this line at the top of a "
        "TOML rules file in the same folder, in place of that file's own {table}:",
        file=printable(str(file)),
        table=key,
    )
    yield f"  {key} = {printable(as_toml(file.name))}"


def _notes(file: Path, written: RulesFile, rules: Rules | None) -> Iterator[str]:
    """What the files hold that will not be played."""
    notes = [*written.notes(), *(_edited_twin(existing(file), written, rules) if rules else ())]
    if notes:
        yield "\n".join(say("Note: {note}", note=note) for note in notes)


def _edited_twin(file: Path, written: RulesFile, rules: Rules) -> Iterator[str]:
    """`init` writes the rules twice, and a designer may edit the file that is not played."""
    twin = file.with_suffix(".toml" if is_workbook(file) else ".xlsx")
    if not twin.is_file() or twin.resolve() in written.books:
        return
    if is_workbook(file) or twin.stat().st_mtime > file.stat().st_mtime:
        with suppress(InputError):
            if Rules.from_file(twin) != rules:
                yield say(
                    "{twin} holds other rules than {file}. An experiment plays the one that its "
                    "line rules = ... names.",
                    twin=printable(twin.name),
                    file=printable(file.name),
                )


def _about_rules(file: Path, written: RulesFile) -> Iterator[str]:
    rules = written.checked(Rules)
    from .._game.description.oddities import ignored_abilities, oddities
    from .._game.description.rules_sheet import sheet_of

    yield as_text(sheet_of(rules))
    yield from _notes(file, written, rules)
    names = list(rules.characters)
    duels = list(permutations(names, 2)) or [(names[0], names[0])]
    short = [found.message for players in (3, 4) for found in deck_conflicts(rules, players)]
    odd = [*oddities(rules, limits.PLAYERS), *ignored_abilities(written.keys)]
    yield from _warnings([*odd, *short[:1], *_timeouts(rules, duels)])


def _about_plan(plan: Plan) -> Iterator[str]:
    from .._game.description.rules_sheet import sheet_of
    from .._play.estimate import estimate_seconds

    reference = next(variant for variant in plan.variants if variant.compared_to == variant.name)
    yield as_text(sheet_of(reference.rules))
    names = [variant.name for variant in plan.variants]
    yield as_text(experiment_sheet(plan.title, names, plan.tournaments))
    yield from _warnings([*_unused_keys(plan), *_idle_variants(plan), *_odd_variants(plan)])
    yield _cost(plan, estimate_seconds(plan))


def _warnings(warnings: Iterable[str]) -> Iterator[str]:
    lines = [say("Warning: {warning}", warning=printable(warning)) for warning in warnings]
    if len(lines) > _MOST_WARNINGS:
        lines[_MOST_WARNINGS:] = [say("... and {more:,} more.", more=len(lines) - _MOST_WARNINGS)]
    if lines:
        yield "\n".join(lines)


def _unused_keys(plan: Plan) -> Iterator[str]:
    for name in plan.experiment.get("bots", {}):
        if name not in plan.variants[0].bots:
            yield say("the bot {name} plays in no tournament.", name=name)
    if "max_games" in plan.experiment and not any(each.precision for each in plan.tournaments):
        yield say("max_games does nothing without precision.")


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
    if not idle:
        return
    first = say(
        "{variant} does not differ from {reference} in anything that plays.",
        variant=shown(idle[0].name),
        reference=shown(idle[0].compared_to),
    )
    others = say_count(
        "The same goes for {count:,} other variant.",
        "The same goes for {count:,} other variants.",
        len(idle) - 1,
    )
    advice = say(
        "Is the character seated? To empty a face, set its values to 0: a table merges into what "
        "is there."
    )
    yield " ".join([first, others, advice] if idle[1:] else [first, advice])


def _odd_variants(plan: Plan) -> Iterator[str]:
    """Each warning about rules once, with the variants that it holds in."""
    from .._game.description.oddities import oddities

    players = max(tournament.players for tournament in plan.tournaments)
    casts = [*{lineup.characters: None for each in plan.tournaments for lineup in each.lineups}]
    seated = {character for cast in casts for character in cast}
    tried = {variant.name for variant in _evenly_spaced(plan.variants, _TRIED_VARIANTS)}
    found: dict[str, list[str]] = {}
    for variant in plan.variants:
        warnings = list(oddities(variant.rules, players, seated))
        warnings += _timeouts(variant.rules, casts) if variant.name in tried else ()
        for warning in warnings:
            found.setdefault(warning, []).append(variant.name)
    for warning, (first, *others) in found.items():
        if len(others) + 1 == len(plan.variants):
            yield warning
        elif others:
            yield say_count(
                "in {variant} and {count:,} other variant, {warning}",
                "in {variant} and {count:,} other variants, {warning}",
                len(others),
                variant=first,
                warning=warning,
            )
        else:
            yield say("in {variant}, {warning}", variant=first, warning=warning)


def _timeouts(rules: Rules, casts: Sequence[Sequence[str]]) -> Iterator[str]:
    """The warning, if most games time out between some of these seatings of characters."""
    from .._engine.engine import Engine, Player

    engine, greedy = Engine(rules, seed=0), find_bot("greedy", {}, Path()).build()
    for cast in _evenly_spaced(casts, _TRIED_CASTS):
        players = [Player(character, greedy, "greedy") for character in cast]
        timeouts = int(engine.tally(players, range(_TRIAL_GAMES)).timeouts.sum())
        if timeouts > _TRIAL_GAMES / 2:
            yield say(
                "games mostly time out: {timeouts} of {games} trial games of {cast} under greedy "
                "were undecided after {turns} turns. Look at damage, healing and max_turns.",
                timeouts=timeouts,
                games=_TRIAL_GAMES,
                cast=" vs ".join(cast),
                turns=rules.game.max_turns,
            )
            return


def _evenly_spaced(entries: Sequence[Entry], most: int) -> Sequence[Entry]:
    if len(entries) <= most:
        return entries
    return [entries[step * (len(entries) - 1) // (most - 1)] for step in range(most)]


def _cost(plan: Plan, seconds: float) -> str:
    games = sum(
        len(lineups_of(tournament, twist)) * tournament.games
        for _, tournament, twist in schedule(plan)
    )
    fields = {"seed": plan.seed, "time": _duration(seconds)}
    if any(tournament.precision for tournament in plan.tournaments):
        return say_count(
            "At most {count:,} game in all, seed {seed}: about {time} on this machine.",
            "At most {count:,} games in all, seed {seed}: about {time} on this machine.",
            games,
            **fields,
        )
    return say_count(
        "{count:,} game in all, seed {seed}: about {time} on this machine.",
        "{count:,} games in all, seed {seed}: about {time} on this machine.",
        games,
        **fields,
    )


def _duration(seconds: float) -> str:
    if seconds >= 2 * _DAY:
        return say_count("{count:,} day", "{count:,} days", round(seconds / _DAY))
    if seconds >= 2 * _HOUR:
        return say_count("{count:,} hour", "{count:,} hours", round(seconds / _HOUR))
    if seconds >= 2 * _MINUTE:
        return say_count("{count:,} minute", "{count:,} minutes", round(seconds / _MINUTE))
    return say_count("{count:,} second", "{count:,} seconds", max(1, round(seconds)))
