"""Rules as they were understood: the board with its odds, the characters and the deck."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from statistics import fmean

from .._base.grids import Grid
from .._base.names import as_toml, counted
from .._base.validation import Section
from .aim import Aim
from .components import Face, Series, with_pattern
from .conflicts import deck_size
from .dice import plan_dice
from .rulebook import Character, Rulebook

_FOR_DAMAGE = Aim(damage=1, mana=1e-3, heal=1e-7)
_BOARD_NOTE = (
    "Exact chances. Aiming: keeping dice for this series alone.\n"
    "For damage: how often it is claimed by a player who keeps dice for the most damage."
)


def described(rules: Rulebook) -> Iterator[Grid]:
    numbers = [
        [key, as_toml(value)] for key, value in (*rules.game, *rules.readings) if key != "on"
    ]
    assumed = "These values are assumed (assumed = true), not those of the printed game."
    yield Grid(rules.name, [], numbers, assumed if rules.assumed else "")
    common = on_common_board(rules)
    yield _board("Board", common, rules.game.rolls)._replace(note=_BOARD_NOTE)
    for name, entry in rules.characters.items():
        if entry.series:
            yield _board(f"Board of {name}", rules.character(name), rules.game.rolls)
    characters = list(map(rules.character, rules.characters))
    yield _powers(characters)
    yield _defences(characters, common, rules.game.rolls)
    yield _deck(rules)


def on_common_board(rules: Rulebook) -> Character:
    """Somebody with no series of their own."""
    board = {name: with_pattern(name, series, {}) for name, series in rules.series.items()}
    return replace(rules.character(next(iter(rules.characters))), name="", series=board)


def _board(title: str, character: Character, rolls: int) -> Grid:
    claimed = plan_dice(character, _FOR_DAMAGE.worths(character), rolls).chances
    rows = []
    for (name, series), chance in zip(character.series.items(), claimed, strict=True):
        alone = replace(character, series={name: series})
        aimed = [plan_dice(alone, [1.0], count).chances[0] for count in (1, rolls)]
        odds = [f"{value:7.2%}" for value in (*aimed, chance)]
        rows.append([name + _needs(name, series), _effects(series), *odds])
    header = ["series", "pays", "one roll", f"aiming, {counted(rolls, 'roll')}", "for damage"]
    return Grid(title, header, rows)


def _needs(name: str, series: Series) -> str:
    faces = f" of {' or '.join(map(str, series.faces))}" if series.faces else ""
    return f" ({series.pattern}{faces})" if faces or series.pattern != name else ""


def _powers(characters: Iterable[Character]) -> Grid:
    rows = [
        [each.name, str(each.start_life), str(each.power_cost), _effects(each.power)]
        for each in characters
    ]
    return Grid("Characters", ["character", "life", "cost", "power"], rows)


def _defences(characters: Sequence[Character], attacker: Character, rolls: int) -> Grid:
    faces = [face for character in characters for face in character.defence]
    used = [
        key
        for key in Face.model_fields
        if key != "does" and any(getattr(face, key) for face in faces)
    ]
    chances = plan_dice(attacker, _FOR_DAMAGE.worths(attacker), rolls).chances
    attacks = [
        (series.damage, chance)
        for series, chance in zip(attacker.series.values(), chances, strict=True)
        if not series.unblockable
    ]
    rows = []
    for character in characters:
        means = [fmean(getattr(face, key) for face in character.defence) for key in used]
        stopped = fmean(
            sum(chance * _stopped(face, damage) for damage, chance in attacks)
            for face in character.defence
        )
        die = " | ".join(map(_effects, character.defence))
        rows.append([character.name, *(f"{mean:5.2f}" for mean in (*means, stopped)), die])
    note = "Stopped: the dice damage really blocked per turn, against the board played for damage."
    return Grid("Mean defence", ["character", *used, "stopped", "faces 1 to 6"], rows, note)


def _stopped(face: Face, damage: int) -> int:
    left = max(0, damage - face.block)
    return damage - left + left * face.block_percent // 100


def _deck(rules: Rulebook) -> Grid:
    size = deck_size(rules)
    rows = [
        [
            name,
            card.kind,
            str(card.amount or ""),
            str(card.count),
            f"{card.count / (size or 1):6.1%}",
        ]
        for name, card in rules.cards.items()
    ]
    header = ["card", "kind", "amount", "copies", "share"] if rows else []
    return Grid(f"Deck of {counted(size, 'card')}", header, rows)


def _effects(section: Section) -> str:
    effects = [
        key if value is True else f"{key} {value}"
        for key, value in section
        if value and key not in ("pattern", "faces", "cost")
    ]
    return ", ".join(effects) or "-"
