"""The memory of a batch: the rules as tables, and rows that hold one small integer per game.

A batch is one NumPy record, so a kernel takes a single pointer, names its fields, and is compiled
knowing where each lies. A game occupies one *lane*: the same position in every row.
"""

from typing import Any, get_args

import numpy as np

from .._base import limits
from .._game.rules import CardKind
from .._game.tally import FIRST_CARD, MANA, REPLICATES

Batch = Any
Row = Any

CAPACITY = 16_384
# Lanes in use are a multiple of this, so that no vector loop needs a scalar tail.
STRIPE = 128
# Rows a power of two apart would compete for the same few cache sets.
_LANES = CAPACITY + 192

NOBODY = NONE = -1
FACES = 6
# The bits of `marks`. Below these, each seat has one that says it was behind at mid-game.
MID_GAME, DRY_POOL = 0x10, 0x20
KINDS: tuple[str, ...] = get_args(CardKind)
ATTACK, SHIELD, EXTRA_DICE, STEAL = map(KINDS.index, ("attack", "shield", "extra_dice", "steal"))

# The phases of a turn. Each but the first carries out the decision that it is named after.
BEGIN, POWER_OR_DICE, AIM, CARD, EXTRA_AIM, VICTIM, SHIELD_OR_NOT, END = range(8)
YES_OR_NO_PHASES = (POWER_OR_DICE, SHIELD_OR_NOT)
AIM_PHASES = (AIM, EXTRA_AIM)

_PLAYERS, _CARDS = limits.PLAYERS, limits.CARD_TYPES
_CARD_BYTES = _CARDS // 8
# Kernels tally each defence face apart, after the other sources.
FIRST_FACE = FIRST_CARD + _CARDS


def _record(fields: dict[str, Any]) -> np.dtype[np.void]:
    return np.dtype(list(fields.items()), align=True)


# What each entry of a list gives: of a character's powers (one), series, cards or defence faces.
# Sure damage is that of a power or an unblockable series. A face's damage is its counter.
EFFECTS = ("damage", "sure_damage", "heal", "mana", "steal", "drain", "block", "block_percent")
PAYOUTS = _record({"size": "i8"} | dict.fromkeys(EFFECTS, ("i2", _CARDS)))

SEAT = _record(
    {
        "start_life": "i2",
        "most_life": "i2",
        "power_cost": "i2",
        "takes_mana": "?",  # whether its power or a face steals or drains
        "power": PAYOUTS,
        "series": PAYOUTS,
        "cards": PAYOUTS,
        "faces": PAYOUTS,
        "kind": ("i1", _CARDS),
        # For each extra-dice card, a bound on what any series pays; 0 for other cards.
        "extra_dice_bound": ("i2", _CARDS),
        # Cards from most to least liked, and the shields among them; each ends at NONE.
        "card_order": ("i1", _CARDS + 1),
        "shields": ("i1", _CARDS + 1),
        # By phase: whether the strategy is asked, or the default answer stands.
        "decides": ("u1", END + 1),
        "aims": "i8",
        # By (extra dice or not, aim, series): the chance of this series or a later one, of 2**31.
        "odds": ("i4", (2, limits.AIMS, limits.SERIES + 6)),
    }
)

COMMON_RULES = _record(
    dict.fromkeys(("hand_size", "mana_pool", "max_turns", "card_types"), "i2")
    | {"start_mana": ("i2", _PLAYERS), "copies": ("i2", _CARDS), "stands": ("u1", _CARDS)}
    | dict.fromkeys(
        (
            "card_optional",
            "block_covers_card",
            "defence_on_miss",
            "defence_after_power",
            "dying_counter",
            "standing_shield",
        ),
        "?",
    )
)

# The fields of a `Tally`, at their largest.
COUNTS = _record(
    dict.fromkeys(
        ("games", "draws", "timeouts", "turns", "dry_pools", "lead_changes", "comebacks"),
        ("i8", REPLICATES),
    )
    | {
        "winner_life": ("i8", REPLICATES),
        "wins": ("i8", (_PLAYERS, REPLICATES)),
        "dealt": ("i8", (_PLAYERS, _CARDS, REPLICATES)),
        "dealt_wins": ("i8", (_PLAYERS, _CARDS, REPLICATES)),
        "played": ("i8", (_PLAYERS, _CARDS)),
        "played_wins": ("i8", (_PLAYERS, _CARDS)),
        "actions": ("i8", (_PLAYERS, MANA + 1, FIRST_FACE + FACES)),
        "lengths": ("i8", limits.TURNS + 1),
    }
)


def _rows(dtype: str, *names: str, each: tuple[int, ...] = ()) -> dict[str, Any]:
    return dict.fromkeys(names, (dtype, (*each, _LANES)))


# What outlives a game. `batch.final` holds the same by game number, since lanes get reordered.
_STORY_BY_SEAT = (
    _rows("i2", "life", each=(_PLAYERS,))  # 0 once eliminated
    | _rows("u1", "played", each=(_PLAYERS, _CARD_BYTES))  # a bit per card
)
_STORY = _rows("i2", "turns", "lead_changes", "marks")


def _batch_record(card_count: str) -> np.dtype[np.void]:
    """Rows are 16-bit, even flags, since changing width costs a vector loop more than arithmetic.

    Only the piles of cards, which are many rows, and the rows that they meet are narrower.
    """
    # These come first: lying between plain rows, they would fail LLVM's tests for overlap.
    indexed = (
        _rows("i2", "mana", each=(_PLAYERS,))
        | _STORY_BY_SEAT
        # A pile is a row of counts per card. The discards are whatever is nowhere else.
        | _rows(card_count, "hand", "standing", "opening_hand", each=(_PLAYERS, _CARDS))
        | _rows(card_count, "deck", each=(_CARDS,))
        | _rows(card_count, "hand_size", each=(_PLAYERS,))
    )
    game = (
        _STORY
        | _rows("i2", "game", "running", "pool", "leader")
        | _rows("u4", "key_low", "key_high")
        | _rows(card_count, "deck_size")
    )
    # Indices are NONE, and flags and amounts 0, in the lanes that they do not concern.
    turn = (
        _rows("i2", "defender", "power", "series", "card", "extra_series", "victim", "shield")
        | _rows("i2", "face", "rolling", "attacked", "skipped", "asked", "answer")
        | _rows("i2", "dice_damage", "extra_damage", "card_damage", "sure_damage")
        | _rows("i1", "held_card")
    )
    scratch = (
        _rows("i2", "mask", "index", "other_index", "amount", "other_amount", "winner")
        | _rows("i1", "drawing", "reshuffling")
        | _rows("u2", "origins", "places")
        | _rows("u4", "luck")
        | _rows("i4", "steps")
        | _rows(card_count, "position", "count")
        | {"final": _record(_STORY_BY_SEAT | _STORY), "stripe": ("i4", STRIPE)}
    )
    progress = (
        # `step` counts the seats that have been up, eliminated ones included.
        dict.fromkeys(("players", "first_game", "games", "lanes", "step", "phase"), "i8")
        | dict.fromkeys(("attacker", "decider", "longest"), "i8")
        | {"defends": ("u1", _PLAYERS)}
        | dict.fromkeys(("anyone_asked", "series_given", "tallying", "watched"), "?")
    )
    tables = {"rules": COMMON_RULES, "seats": (SEAT, _PLAYERS), "counts": COUNTS}
    return _record(indexed | game | turn | scratch | tables | progress)


# A vector holds twice as many 8-bit counts. Larger decks get kernels of their own, compiled once.
_SMALL_DECK = np.iinfo(np.uint8).max
_SMALL_DECK_BATCH, _LARGE_DECK_BATCH = _batch_record("u1"), _batch_record("u2")


def batch_type(deck_size: int) -> np.dtype[np.void]:
    return _SMALL_DECK_BATCH if deck_size <= _SMALL_DECK else _LARGE_DECK_BATCH
