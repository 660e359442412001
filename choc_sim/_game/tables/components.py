"""The tables of a rules file. Editors show their docstrings, through the schema."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import AfterValidator, Field, model_validator

from ..._base import limits
from ..._base.messages import say, to_say
from ..._base.mistakes import Mistake, MistakesError
from ..._base.names import fold, shown, spelling
from ..._base.validation import Section
from ..._base.values import (
    FROZEN,
    UNSAID,
    EntryName,
    Flag,
    FrozenTable,
    Length,
    Text,
    limited,
    one_of,
    whole,
)
from ..language.effects import Moment
from ..language.words import same_word, token_name

CardKind = Literal[
    "attack", "shield", "heal", "mana", "drain", "extra_dice", "steal", "blank", "special"
]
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
KINDS_WITHOUT_COST = ("shield", "blank")
MOMENTS: tuple[Moment, ...] = get_args(Moment)
# What a dump must leave out so that `approximate`, which is only a note, changes no hash.
NOTES_OF_TABLE: dict[str, Any] = {"__all__": {"approximate"}}
NOTES_OF_CHARACTER: dict[str, Any] = {"approximate": True, "series": NOTES_OF_TABLE}


def _for_every_seat(mana: tuple[int, ...]) -> tuple[int, ...]:
    return mana + (0,) * (limits.PLAYERS - len(mana))


def _distinct(faces: tuple[int, ...]) -> tuple[int, ...]:
    if len(set(faces)) < len(faces):
        raise ValueError(
            say("{faces} names a face twice. List each face that counts once.", faces=list(faces))
        )
    return faces


def _unless_empty(text: str | None) -> str | None:
    """TOML has no null, so an empty text is how a variant removes one."""
    return text if text and text.strip() else None


def _sentence(text: str | None) -> str | None:
    if text and len(text) > limits.SENTENCE_LENGTH:
        message = say(
            "{length:,} characters are too many for one ability: the limit is {limit:,}.",
            length=len(text),
            limit=limits.SENTENCE_LENGTH,
        )
        raise ValueError(message)
    return _unless_empty(text)


def _needs(text: str | None) -> str | None:
    if text is None:
        return None
    words = text.split()
    faulty = [
        word for word in words if not re.fullmatch("[1-6]+", word) or len(set(word)) < len(word)
    ]
    if faulty or not 1 <= len(words) <= 5:
        message = say(
            "{needs} is not allowed. Write one word for each of up to five dice, made of the "
            'faces that it may show, each once: "123 123 6 6" takes two low dice and two sixes.',
            needs=shown(faulty[0] if faulty else text),
        )
        raise ValueError(message)
    return " ".join("".join(sorted(word)) for word in words)


Amount = Annotated[int, whole(0, limits.AMOUNT)]
Positive = Annotated[int, whole(1, limits.AMOUNT)]
Rolls = Annotated[int, whole(1, limits.ROLLS)]
StartMana = Annotated[
    tuple[Amount, ...],
    Length(
        2,
        limits.PLAYERS,
        to_say("It must be a list of 2 to 4 amounts, one for each seat."),
        to_say("the list needs 2 to 4 amounts, one for each seat, and has {count:,}."),
    ),
    AfterValidator(_for_every_seat),
]
DieFaces = Annotated[
    tuple[Annotated[int, whole(1, 6)], ...],
    Length(
        1,
        6,
        to_say("It must be a list of 1 to 6 faces."),
        to_say("the list needs 1 to 6 faces, and has {count:,}."),
    ),
    AfterValidator(_distinct),
]
Sentence = Annotated[Text | None, AfterValidator(_sentence), UNSAID]
Note = Annotated[Text | None, AfterValidator(_unless_empty), UNSAID]


class _WithDoes(Section):
    _otherwise = to_say(
        'Anything else is written as an ability, as in does = "foe gains 2 poison".'
    )


class _WithMoments(Section):
    _otherwise = to_say(
        'Anything else is written as an ability, as in on.turn_start = "gain 1 mana".'
    )


class Moments(Section):
    """The abilities that run by themselves, each at its moment."""

    setup: Sentence = None
    """Once, before the first turn."""
    turn_start: Sentence = None
    """At the start of the owner's turn."""
    attack: Sentence = None
    """On the owner's turn, after its dice and card. Not after a power."""
    defend: Sentence = None
    """When the owner is attacked, after its defence die and before the damage."""
    fall: Sentence = None
    """When the owner is at 0 life, before it is eliminated."""
    hurt: Sentence = None
    """When the owner has lost life to an attack, and has some left."""
    turn_end: Sentence = None
    """At the end of the owner's turn."""

    @model_validator(mode="before")
    @classmethod
    def _refuse_a_bare_sentence(cls, keys: Any) -> Any:
        if isinstance(keys, str):
            message = say(
                'name the moment after a dot, as in on.turn_start = "gain 1 mana". '
                "The moments are {moments}.",
                moments=", ".join(MOMENTS),
            )
            raise ValueError(message)
        return keys


NO_MOMENTS = Moments.model_construct()
On = Annotated[Moments, Field(exclude_if=lambda moments: moments == NO_MOMENTS)]


class Game(_WithMoments):
    """The numbers that hold for every player."""

    start_life: Positive = Field(
        description=to_say("The life that a player starts with, unless its character has its own.")
    )
    hand_size: Annotated[int, whole(0, limits.HAND_SIZE)] = Field(
        description=to_say("The cards in each hand. With 0, the game has no cards.")
    )
    mana_pool: Amount = Field(description=to_say("All the mana tokens in the game."))
    power_cost: Positive = Field(
        description=to_say("The mana that a power costs, unless it has its own cost.")
    )
    rolls: Rolls = Field(description=to_say("How many times a player may roll the dice in a turn."))
    extra_rolls: Rolls = Field(description=to_say("How many rolls an extra-dice card gives."))
    start_mana: StartMana = (0, 0, 0, 0)
    """The mana that each seat takes from the pool at the start."""
    max_turns: Annotated[int, whole(1, limits.TURNS)] = 500
    """A game still undecided after this many turns is a time-out."""
    on: On = NO_MOMENTS
    """Abilities that every player has, as in on.setup = "if seat = 2: gain 1 card"."""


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


class Series(_WithDoes):
    """A result of the five dice, and what claiming it pays."""

    pattern: (
        Annotated[Pattern, one_of(PATTERNS, to_say("{value} is not a pattern. {choices}"))] | None
    ) = None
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
    needs: Annotated[Text | None, AfterValidator(_needs), UNSAID] = None
    """Instead of a pattern: the faces that each die may show, as in "123 123 6 6"."""
    does: Sentence = None
    """An ability that runs when it is claimed, as in "foe gains 1 poison"."""
    approximate: Note = None
    """A note on what could not be entered, shown beside the verdicts on this series."""

    @model_validator(mode="after")
    def _check_needs(self) -> Self:
        if self.needs and (self.pattern or self.faces):
            raise ValueError(say("needs replaces pattern and faces. Keep one or the other."))
        return self


def with_pattern(name: str, series: Series, common: Mapping[str, Series]) -> Series:
    """The series with its pattern or needs filled in: from the common board, or from its name."""
    if series.pattern or series.needs:
        return series
    shared = common.get(name, series)
    if shared.needs:
        return series.model_copy(update={"needs": shared.needs})
    return series.model_copy(
        update={"pattern": shared.pattern or name, "faces": series.faces or shared.faces}
    )


def _patterns_in_lower_case(board: dict[str, Series]) -> dict[str, Series]:
    return {fold(name) if fold(name) in PATTERNS else name: each for name, each in board.items()}


Board = Annotated[
    dict[EntryName, Series],
    limited(limits.SERIES, to_say("{count:,} series are too many: the limit is {most:,}.")),
    AfterValidator(_patterns_in_lower_case),
    FROZEN,
]


class Power(_WithDoes):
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
    does: Sentence = None
    """An ability that runs when it is used, as in "foe gains 3 poison"."""


class Face(_WithDoes):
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
    does: Sentence = None
    """An ability that runs when it is rolled, as in "block dice_damage / 2"."""


class CharacterEntry(_WithMoments):
    """A character's card."""

    start_life: Positive | None = None
    """Its own starting life. By default, game.start_life."""
    power: Power = Field(description=to_say("Its power, as in { damage = 10, heal = 3 }."))
    defence: Annotated[
        tuple[Face, ...],
        Length(
            6,
            6,
            to_say("It must be a list of 6 tables, one for each face of the die."),
            to_say("the list needs 6 tables, one for each face of the die, and has {count:,}."),
        ),
    ] = Field(
        description=to_say(
            "The six faces of its defence die, "
            "as in [{}, {}, {}, {}, { block = 1 }, { counter = 2 }]."
        )
    )
    series: Board = FrozenTable()
    """Its own payouts. Each replaces the whole payout of that series on the common board."""
    on: On = NO_MOMENTS
    """Its passive abilities, as in on.turn_start = "gain 1 roll"."""
    approximate: Note = None
    """A note on what could not be entered, shown beside the verdicts on this character."""

    def playable_json(self) -> str:
        """All of it that can change a game, as a text to hash."""
        return self.model_dump_json(exclude=NOTES_OF_CHARACTER)


class Card(_WithDoes):
    """One type of card in the deck."""

    kind: Annotated[
        CardKind, one_of(get_args(CardKind), to_say("{value} is not a kind of card. {choices}"))
    ] = Field(
        description=to_say(
            "What it does: attack, shield, heal, mana, drain, extra_dice, steal, special or blank."
        )
    )
    amount: Amount = 0
    """How much damage, life or mana. Shields and extra dice have none."""
    count: Annotated[int, whole(0, limits.DECK_SIZE)] = Field(
        description=to_say("How many copies the deck holds.")
    )
    cost: Annotated[Amount, UNSAID] = 0
    """The mana paid to play it. A shield has none."""
    does: Sentence = None
    """An ability that runs after its kind has acted, as in "if foe.life <= 10: deal 4"."""
    approximate: Note = None
    """A note on what could not be entered, shown beside the verdicts on this card."""

    @property
    def does_nothing(self) -> bool:
        """Even an attack of 0 uses up a shield."""
        acts = self.kind in ("attack", "shield", "extra_dice") or (
            self.amount and self.kind != "special"
        )
        return not (acts or self.does or self.cost)

    @model_validator(mode="before")
    @classmethod
    def _empty_a_blank(cls, keys: Any) -> Any:
        """So that one change, of its kind, turns any card into a blank."""
        if not isinstance(keys, dict) or fold(str(keys.get(spelling("kind", keys)))) != "blank":
            return keys
        dropped = ("amount", "cost", "does")
        return {key: value for key, value in keys.items() if fold(key) not in dropped}

    @model_validator(mode="after")
    def _check_against_kind(self) -> Self:
        if self.kind in KINDS_WITHOUT_AMOUNT and self.amount:
            message = to_say(
                'a card of kind "{kind}" has no amount, so amount = {amount} would do nothing. '
                "Remove it, or set it to 0."
            )
        elif self.kind in KINDS_WITHOUT_COST and self.cost:
            message = to_say(
                "a shield has no cost. Remove it, or have the shield take mana when it acts, "
                'with does = "lose {cost} mana".'
            )
        elif not (
            self.kind in (*KINDS_WITHOUT_AMOUNT, "special")
            or self.does
            or "amount" in self.model_fields_set
        ):
            message = to_say('a card of kind "{kind}" needs an amount, as in amount = 2.')
        else:
            return self
        raise ValueError(say(message, kind=self.kind, amount=self.amount, cost=self.cost))


class TokenEntry(_WithMoments):
    """A kind of token. Every player starts with none, and sees what the others hold."""

    max: Amount = 99
    """The most that one player holds."""
    on: On = NO_MOMENTS
    """What it does to a player who holds any, as in on.turn_start = "lose 2 life"."""
    approximate: Note = None
    """A note on what could not be entered, shown beside the verdicts on this token."""


def _told_apart(tokens: dict[str, TokenEntry]) -> dict[str, TokenEntry]:
    names = list(tokens)
    for at, name in enumerate(names):
        if twin := same_word(name, names[:at]):
            message = say(
                "{first} and {second} are one word in a sentence, where case, accents and "
                "plurals do not count. Rename one.",
                first=shown(twin),
                second=shown(name),
            )
            raise MistakesError.of(Mistake((name,), message))
    return tokens


def _some(characters: dict[str, CharacterEntry]) -> dict[str, CharacterEntry]:
    if not characters:
        raise ValueError(say("the game needs at least one character."))
    return characters


Characters = Annotated[
    dict[EntryName, CharacterEntry],
    limited(limits.CHARACTERS, to_say("{count:,} characters are too many: the limit is {most:,}.")),
    AfterValidator(_some),
    FROZEN,
]
Deck = Annotated[
    dict[EntryName, Card],
    limited(
        limits.CARD_TYPES, to_say("{count:,} types of card are too many: the limit is {most:,}.")
    ),
    FROZEN,
]
Tokens = Annotated[
    dict[Annotated[EntryName, AfterValidator(token_name)], TokenEntry],
    limited(limits.TOKENS, to_say("{count:,} tokens are too many: the limit is {most:,}.")),
    AfterValidator(_told_apart),
    FROZEN,
]
