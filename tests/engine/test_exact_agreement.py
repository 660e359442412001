"""With the engine's luck, the referee plays the very same games."""

import re
from random import Random

import pytest
from hypothesis import example, given

from choc_sim import Rules
from choc_sim._base import limits
from choc_sim._game.dice import plan_dice
from tests.engine.shadowing import assert_same_games
from tests.engine.translating import ABILITIES, OPTIONS, players_of
from tests.referee.bots import seat_bots
from tests.referee.generating import MOMENTS, Case, cases, examples

# Part of a block, so that lanes which are not wanted lie on both sides.
GAMES = range(34, 62)
AMOUNTS = ("damage", "heal", "mana", "block", "counter", "max", "mana_pool", "overheal")


@examples(4)
@given(cases())
@example(Case(Rules.default(), ["brute:greedy", "healer:hoarder"], blank=(0, "shield")))
@example(Case(Rules.default(), ["rogue:random", "duelist:greedy", "mystic:hoarder"]))
def test_every_turn_and_the_whole_tally_agree(case):
    assert_same_games(case, GAMES)


@examples(4)
@given(cases(abilities=True))
def test_they_agree_on_generated_abilities(case):
    assert_same_games(case, GAMES)


@pytest.mark.parametrize(
    ("lineup", "blank"),
    [
        ("witch:greedy priest:random", (1, "meteor")),
        ("berserker:hoarder gambler:random", (0, "mirror")),
        ("warden:greedy cutpurse:greedy witch:random priest:hoarder", None),
    ],
)
def test_they_agree_on_a_whole_game_with_abilities(lineup, blank):
    figures = assert_same_games(Case(ABILITIES, lineup.split(), blank), GAMES)
    assert any(key[0] == "life_lost" for key in figures)


@pytest.mark.parametrize("seed", range(6))
def test_they_agree_where_many_numbers_are_at_their_limits(seed):
    """Numbers need no code of their own, so these games cost no compiling."""
    rules, lineup = [(OPTIONS, "ann bob cat"), (ABILITIES, "berserker warden")][seed % 2]
    keys = with_extreme_numbers(rules.model_dump(exclude_none=True), Random(seed))
    keys["game"] |= {"start_life": limits.AMOUNT, "max_turns": 12}
    assert_same_games(Case(Rules(**keys), [f"{name}:random" for name in lineup.split()]), GAMES)


@pytest.mark.parametrize(
    ("deck", "hand"), [(255, limits.HAND_SIZE), (256, 3), (limits.DECK_SIZE, 19)]
)
def test_they_agree_with_as_many_cards_series_and_tokens_as_are_allowed(deck, hand):
    """The last of each has the sentence, since its bit is the sign of a set."""
    tokens = [f"x{first}{second}z" for first in "abcd" for second in "abcdefgh"]
    kinds = ("attack", "shield", "heal", "mana", "drain", "extra_dice", "steal", "attack")
    cards = [
        {"kind": kind, "count": 1} | ({} if kind in ("shield", "extra_dice") else {"amount": 130})
        for kind in kinds * 8
    ]
    does = f"may foe gains 2 {tokens[-1]}, gain 3 cards; deal -5 / 2 + 200"
    cards[-1] |= {"count": deck - len(cards) + 1, "does": does}
    series = [{"needs": " ".join("1" * (1 + at // 16)), "damage": 9 * at} for at in range(32)]
    series[-1]["does"] = "foe loses 2 cards"
    assert (len(cards), len(series), len(tokens)) == (
        limits.CARD_TYPES,
        limits.SERIES,
        limits.TOKENS,
    )
    rules = Rules(
        game=OPTIONS.game.model_dump(exclude={"on"})
        | {"start_life": 9_000, "hand_size": hand, "max_turns": 16},
        series={f"series{at}": each for at, each in enumerate(series)},
        cards={f"card{at}": each for at, each in enumerate(cards)},
        tokens={name: {} for name in tokens} | {tokens[-1]: {"on": {"turn_end": "lose 128 life"}}},
        characters={"ann": {"power": {"damage": 300}, "defence": [{"counter": 200}] * 6}},
    )
    figures = assert_same_games(Case(rules, ["ann:random", "ann:greedy"]), range(34, 42))
    assert any(key[0] == "life_lost" for key in figures)


def with_extreme_numbers(table, luck, key=None):
    def extreme(usual):
        return luck.choice([usual, usual, usual, 127, 128, 256, 5_001, limits.AMOUNT])

    if isinstance(table, dict):
        return {key: with_extreme_numbers(part, luck, key) for key, part in table.items()}
    if isinstance(table, tuple):
        return [with_extreme_numbers(part, luck, key) for part in table]
    if isinstance(table, bool):
        return table if key in ("standing_shield", "unblockable") else luck.random() < 0.5
    if key == "does" or key in MOMENTS:
        return re.sub(r"\b\d+\b", lambda number: str(extreme(number[0])), table)
    return extreme(table) if key in AMOUNTS or (key == "amount" and table) else table


@examples(4)
@given(cases())
def test_the_engines_keeps_are_worth_as_much_as_the_referees(case):
    """Equally good keeps may differ in their series, but not in their worth."""
    rules, rolls = case.rules, case.rules.game.rolls
    for player, (name, bot) in zip(
        players_of(case.lineup), seat_bots(rules, case.lineup), strict=True
    ):
        character = rules.character(name)
        (aim,) = player.strategy.aims(rules, character)
        chances = plan_dice(character, aim.worths(character), rolls).chances
        worth = chances @ list(bot.roller.worths.values())
        # The shipped bots break ties by healing, which may cost them this much of the worth.
        tie_break = 1e-7 * max((series.heal for series in character.series.values()), default=0)
        best = bot.roller.worth_of_keeping((), rolls)
        assert worth == pytest.approx(best, rel=1e-9, abs=tie_break)
