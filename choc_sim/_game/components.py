"""The tables of a rules file. Editors show their docstrings, through the schema."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import AfterValidator, model_validator

from .._base import limits
from .._base.names import fold, spelling
from .._base.validation import Section
from .._base.values import FROZEN, EntryName, Flag, FrozenTable, Length, limited, one_of, whole

CardKind = Literal["attack", "shield", "heal", "mana", "drain", "extra_dice", "steal", "blank"]
Pattern = Literal[
    "pair",
    "two_pairs",
    "three_of_a_kind",
    "small_straight",
    "full_house",
    "four_of_a_kind",
    "large_straight",
    "five_of_a_kind",
]
PATTERNS: tuple[Pattern, ...] = get_args(Pattern)
KINDS_WITHOUT_AMOUNT = ("shield", "extra_dice", "blank")


def _for_every_seat(mana: tuple[int, ...]) -> tuple[int, ...]:
    return mana + (0,) * (limits.PLAYERS - len(mana))


def _distinct(faces: tuple[int, ...]) -> tuple[int, ...]:
    if len(set(faces)) < len(faces):
        raise ValueError(f"{list(faces)} names a face twice. List each face that counts once.")
    return faces


Amount = Annotated[int, whole(0, limits.AMOUNT)]
Positive = Annotated[int, whole(1, limits.AMOUNT)]
Rolls = Annotated[int, whole(1, limits.ROLLS)]
StartMana = Annotated[
    tuple[Amount, ...],
    Length(2, limits.PLAYERS, "2 to 4 amounts, one for each seat"),
    AfterValidator(_for_every_seat),
]
DieFaces = Annotated[
    tuple[Annotated[int, whole(1, 6)], ...], Length(1, 6, "1 to 6 faces"), AfterValidator(_distinct)
]


class Game(Section):
    """The numbers that hold for every player."""

    start_life: Positive
    """The life that a player starts with, unless its character has its own."""
    hand_size: Annotated[int, whole(0, limits.HAND_SIZE)]
    """The cards in each hand. With 0, the game has no cards."""
    mana_pool: Amount
    """All the mana tokens in the game."""
    power_cost: Positive
    """The mana that a power costs, unless it has its own cost."""
    rolls: Rolls
    """How many times a player may roll the dice in a turn."""
    extra_rolls: Rolls
    """How many rolls an extra-dice card gives."""
    start_mana: StartMana = (0, 0, 0, 0)
    """The mana that each seat takes from the pool at the start."""
    max_turns: Annotated[int, whole(1, limits.TURNS)] = 500
    """A game still undecided after this many turns is a time-out."""


class Readings(Section):
    """The points on which the rulebook can be read two ways."""

    overheal: Amount = 0
    """How far healing may take a player above its starting life."""
    card_optional: Flag = False
    """Whether the attacker may play no card."""
    block_covers_card: Flag = False
    """Whether a block also stops damage from an attack card."""
    defence_on_miss: Flag = True
    """Whether the defender rolls even when no damage is coming."""
    defence_after_power: Flag = False
    """Whether the defender rolls after a power. Its block then does nothing."""
    dying_counter: Flag = False
    """Whether the counter of an eliminated defender still lands."""
    standing_shield: Flag = False
    """Whether a shield is played in advance, and stays until it stops an attack card."""


class Series(Section):
    """A result of the five dice, and what claiming it pays."""

    pattern: Annotated[Pattern, one_of(PATTERNS, "pattern")] | None = None
    """What the dice must show. By default, the name of the series."""
    faces: DieFaces | None = None
    """For a pattern of equal faces: the only faces that count."""
    damage: Amount = 0
    """Damage to the defender."""
    mana: Amount = 0
    """Mana taken from the pool."""
    heal: Amount = 0
    """Life that the attacker regains."""
    unblockable: Flag = False
    """Whether the damage ignores the defender's block."""


def with_pattern(name: str, series: Series, common: Mapping[str, Series]) -> Series:
    """The series with its pattern filled in: from the common board, or else from its name."""
    if series.pattern:
        return series
    shared = common.get(name, series)
    return series.model_copy(
        update={"pattern": shared.pattern or name, "faces": series.faces or shared.faces}
    )


def _patterns_in_lower_case(board: dict[str, Series]) -> dict[str, Series]:
    return {fold(name) if fold(name) in PATTERNS else name: each for name, each in board.items()}


Board = Annotated[
    dict[EntryName, Series],
    limited(limits.SERIES, "series"),
    AfterValidator(_patterns_in_lower_case),
    FROZEN,
]


class Power(Section):
    """What a character may do instead of rolling dice and playing a card."""

    cost: Positive | None = None
    """Its cost in mana. By default, game.power_cost."""
    damage: Amount = 0
    """Damage that cannot be blocked."""
    heal: Amount = 0
    """Life that the attacker regains."""
    steal: Amount = 0
    """Mana taken from the defender."""
    drain: Amount = 0
    """Mana that the defender returns to the pool."""


class Face(Section):
    """One result of the defence die. An empty table does nothing."""

    block: Amount = 0
    """Dice damage stopped."""
    block_percent: Annotated[int, whole(0, 100)] = 0
    """The share stopped of what the block leaves, rounded down."""
    heal: Amount = 0
    """Life that the defender regains."""
    mana: Amount = 0
    """Mana taken from the pool."""
    counter: Amount = 0
    """Damage to the attacker."""
    steal: Amount = 0
    """Mana taken from the attacker."""
    drain: Amount = 0
    """Mana that the attacker returns to the pool."""


class CharacterEntry(Section):
    """A character's card."""

    start_life: Positive | None = None
    """Its own starting life. By default, game.start_life."""
    power: Power
    """Its power, as in { damage = 10, heal = 3 }."""
    defence: Annotated[tuple[Face, ...], Length(6, 6, "6 tables, one for each face of the die")]
    """The six faces of its defence die, as in [{}, {}, {}, {}, { block = 1 }, { counter = 2 }]."""
    series: Board = FrozenTable()
    """Its own payouts. Each replaces the whole payout of that series on the common board."""


class Card(Section):
    """One type of card in the deck."""

    kind: Annotated[CardKind, one_of(get_args(CardKind), "kind of card")]
    """What it does: attack, shield, heal, mana, drain, extra_dice, steal or blank."""
    amount: Amount = 0
    """How much damage, life or mana. Shields and extra dice have none."""
    count: Annotated[int, whole(0, limits.DECK_SIZE)]
    """How many copies the deck holds."""

    @model_validator(mode="before")
    @classmethod
    def _drop_amount_of_blank(cls, keys: Any) -> Any:
        """So that one change, of its kind, turns any card into a blank."""
        if not isinstance(keys, dict) or fold(str(keys.get(spelling("kind", keys)))) != "blank":
            return keys
        return {key: value for key, value in keys.items() if fold(key) != "amount"}

    @model_validator(mode="after")
    def _check_amount(self) -> Self:
        if self.kind in KINDS_WITHOUT_AMOUNT and self.amount:
            raise ValueError(
                f'a card of kind "{self.kind}" has no amount, so amount = {self.amount} would do '
                "nothing. Remove it, or set it to 0."
            )
        if self.kind not in KINDS_WITHOUT_AMOUNT and "amount" not in self.model_fields_set:
            raise ValueError(f'a card of kind "{self.kind}" needs an amount, as in amount = 2.')
        return self


def _some(characters: dict[str, CharacterEntry]) -> dict[str, CharacterEntry]:
    if not characters:
        raise ValueError("the game needs at least one character.")
    return characters


Characters = Annotated[
    dict[EntryName, CharacterEntry],
    limited(limits.CHARACTERS, "characters"),
    AfterValidator(_some),
    FROZEN,
]
Deck = Annotated[dict[EntryName, Card], limited(limits.CARD_TYPES, "types of card"), FROZEN]
