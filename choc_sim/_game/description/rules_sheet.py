"""Rules as they were understood: the board with its odds, the characters, deck and abilities."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from statistics import fmean

import numpy as np

from ..._base import limits
from ..._base.grids import Grid
from ..._base.messages import any_of, say, say_count, say_number
from ..._base.mistakes import dotted
from ..._base.names import as_toml
from ..aim import Aim
from ..dice import Floats, plan_dice
from ..gameplay.forced_turn import after_every_move
from ..tables.abilities import Ability, abilities_of
from ..tables.components import Card, CharacterEntry, Face, Power, Series, TokenEntry, with_pattern
from ..tables.conflicts import deck_size
from ..tables.rulebook import Character, Rulebook
from .paraphrase import paraphrase

_FOR_DAMAGE = Aim(damage=1, mana=1e-3, heal=1e-7)
_NOT_PAYOUTS = ("pattern", "faces", "needs", "cost", "does", "approximate")


def sheet_of(rules: Rulebook) -> Iterator[Grid]:
    """The tables that `check` prints, and that a notebook shows."""
    yield _numbers(rules)
    common, rolls = on_common_board(rules), rules.game.rolls
    note = say(
        "Exact chances. Aiming: keeping dice for this series alone.\n"
        "For damage: how often it is claimed by a player who keeps dice for the most damage."
    )
    yield _board(say("Board"), common, rolls)._replace(note=note)
    for name, entry in rules.characters.items():
        if entry.series:
            title = say("Board of {character}", character=name)
            yield _board(title, rules.character(name), rolls)
    characters = list(map(rules.character, rules.characters))
    yield _powers(characters)
    yield _defences(rules, characters, common)
    yield _deck(rules)
    optional = (_tokens(rules), _abilities(rules), _approximations(rules))
    yield from (grid for grid in optional if grid.rows)


def on_common_board(rules: Rulebook) -> Character:
    """Somebody with no series of their own."""
    board = {name: with_pattern(name, series, {}) for name, series in rules.series.items()}
    return replace(rules.character(next(iter(rules.characters))), name="", series=board)


def _numbers(rules: Rulebook) -> Grid:
    rows = [[key, as_toml(value)] for key, value in (*rules.game, *rules.readings) if key != "on"]
    assumed = say("These values are assumed (assumed = true), not those of the printed game.")
    return Grid(rules.name, [], rows, assumed if rules.assumed else "")


def _board(title: str, character: Character, rolls: int) -> Grid:
    claimed = plan_dice(character, _FOR_DAMAGE.worths(character), rolls).chances
    rows = []
    for (name, series), chance in zip(character.series.items(), claimed, strict=True):
        alone = replace(character, series={name: series})
        aimed = [plan_dice(alone, [1.0], count).chances[0] for count in (1, rolls)]
        odds = [say_number(value, "7.2%") for value in (*aimed, chance)]
        rows.append([_with_dice(name, series), _payouts(series), *odds])
    aiming = say_count("aiming, {count} roll", "aiming, {count} rolls", rolls)
    header = [say("series"), say("pays"), say("one roll"), aiming, say("for damage")]
    return Grid(title, header, rows)


def _with_dice(name: str, series: Series) -> str:
    """The name, and what the dice must show unless the name says so."""
    if series.faces:
        return say(
            "{name} ({pattern} of {faces})",
            name=name,
            pattern=series.pattern,
            faces=any_of(map(str, series.faces)),
        )
    dice = series.needs or series.pattern
    return name if dice == name else f"{name} ({dice})"


def _powers(characters: Iterable[Character]) -> Grid:
    rows = [
        [each.name, str(each.start_life), str(each.power_cost), _payouts(each.power)]
        for each in characters
    ]
    return Grid(say("Characters"), [say("character"), say("life"), say("cost"), say("power")], rows)


def _defences(rules: Rulebook, characters: Sequence[Character], attacker: Character) -> Grid:
    faces = [face for character in characters for face in character.defence]
    payouts = [key for key in Face.model_fields if key not in _NOT_PAYOUTS]
    used = [key for key in payouts if any(getattr(face, key) for face in faces)]
    chances = plan_dice(attacker, _FOR_DAMAGE.worths(attacker), rules.game.rolls).chances
    rows = []
    for character in characters:
        means = [fmean(getattr(face, key) for face in character.defence) for key in used]
        means.append(float(chances @ _stopped(rules, attacker, character)))
        die = " | ".join(map(_payouts, character.defence))
        rows.append([character.name, *(say_number(mean, "5.2f") for mean in means), die])
    header = [say("character"), *used, say("stopped"), say("faces 1 to 6")]
    note = say(
        "Stopped: the dice damage really blocked per turn, against the board played for damage."
    )
    if any(abilities_of(rules)):
        note += "\n" + say("This table leaves out all that a `does` or an `on` adds.")
    return Grid(say("Mean defence"), header, rows, note)


def _stopped(rules: Rulebook, attacker: Character, defender: Character) -> Floats:
    """By series: how much of its damage the defender's die stops, on average."""
    # The defender stands in for the nameless attacker, with a board that needs no sentence.
    board = {name: each.model_copy(update={"does": None}) for name, each in attacker.series.items()}
    players = replace(defender, series=board), defender
    lives, manas = np.full((2, 1), limits.AMOUNT), np.zeros((2, 1))
    [after] = after_every_move(rules.only([defender.name]), players, lives, manas)
    damage = np.array([series.damage for series in board.values()])
    return np.asarray(damage - after.lost[0, 1:-1].mean(axis=1))


def _deck(rules: Rulebook) -> Grid:
    size = deck_size(rules)
    costs = any(card.cost for card in rules.cards.values())
    rows = [
        [
            name,
            card.kind,
            str(card.amount or ""),
            *([str(card.cost or "")] if costs else []),
            str(card.count),
            say_number(card.count / (size or 1), "6.1%"),
        ]
        for name, card in rules.cards.items()
    ]
    cost = [say("cost")] if costs else []
    header = [say("card"), say("kind"), say("amount"), *cost, say("copies"), say("share")]
    title = say_count("Deck of {count:,} card", "Deck of {count:,} cards", size)
    return Grid(title, header if rows else [], rows)


def _tokens(rules: Rulebook) -> Grid:
    rows = [[name, str(token.max)] for name, token in rules.tokens.items()]
    return Grid(say("Tokens"), [say("token"), say("most held")], rows)


def _abilities(rules: Rulebook) -> Grid:
    rows = []
    for ability in abilities_of(rules):
        path, effect = dotted(ability.key), rules.effect(ability.sentence)
        unblockable = is_of_unblockable_series(rules, ability)
        when, *steps = paraphrase(ability, effect, list(rules.tokens), unblockable)
        rows += [[path, when], *(["", step] for step in steps)]
        rows += [[f"  {path}.{at}", f"= {value}"] for at, value in enumerate(effect.numbers, 1)]
    note = say(
        "The owner is whose ability it is: each player for the game's, the holder for a token's.\n"
        "Any of these paths can be set, swept or tuned. The odds and means above leave abilities "
        "out."
    )
    return Grid(say("Abilities"), [], rows, note)


def is_of_unblockable_series(rules: Rulebook, ability: Ability) -> bool:
    if ability.site != "series":
        return False
    table, name, *_ = map(str, ability.key)
    board = rules.series if table == "series" else rules.characters[name].series
    return board[str(ability.key[-2])].unblockable


def _approximations(rules: Rulebook) -> Grid:
    tables: dict[str, Mapping[str, Series | CharacterEntry | Card | TokenEntry]] = {
        "series": rules.series,
        "characters": rules.characters,
        **{f"characters.{name}.series": each.series for name, each in rules.characters.items()},
        "cards": rules.cards,
        "tokens": rules.tokens,
    }
    rows = [
        [f"{table}.{name}", " ".join(entry.approximate.split())]
        for table, entries in tables.items()
        for name, entry in entries.items()
        if entry.approximate
    ]
    return Grid(say("Entered approximately"), [], rows)


def _payouts(section: Series | Power | Face) -> str:
    payouts = [
        key if value is True else f"{key} {value}"
        for key, value in section
        if value and key not in _NOT_PAYOUTS
    ]
    return ", ".join([*payouts, say("ability")] if section.does else payouts) or "-"
