import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import choc_sim
from choc_sim import SKIP, Experiment, Rules, check_strategy
from choc_sim._base import limits
from choc_sim._engine.engine import Engine, Player
from choc_sim.strategies._expert import preparing, tables
from choc_sim.strategies._expert.cards import chances_to_hold
from choc_sim.strategies._expert.side import Side
from choc_sim.strategies.expert import Expert
from choc_sim.strategies.greedy import Greedy
from tests.engine.translating import OPTIONS
from tests.referee.generating import cases, examples
from tests.strategies.haste import learning_hastily

RULES = Rules.default()
SHORT = RULES.changed({"game.start_life": 20, "game.power_cost": 3})


def lower_bound_against_greedy(rules, games, players=2):
    """The win rate over the mirror matches in every seat, less two standard errors."""
    engine, rates = Engine(rules, seed=1), []
    for name in rules.characters:
        for own in range(players):
            lineup = [Player(name, Greedy(), "greedy")] * players
            lineup[own] = Player(name, Expert(), "expert")
            rates.append(engine.tally(lineup, range(games)).wins[own].sum() / games)
    return np.mean(rates) - 1 / np.sqrt(games * len(rules.characters))


def in_larger_numbers(table, times):
    """The same game, with every amount of life and mana multiplied."""
    amounts = ("damage", "heal", "block", "counter", "mana", "amount")
    counted = (*amounts, "start_life", "mana_pool", "power_cost")
    if isinstance(table, dict):
        return {
            key: value * times if key in counted else in_larger_numbers(value, times)
            for key, value in table.items()
        }
    return [in_larger_numbers(item, times) for item in table] if type(table) is tuple else table


@pytest.mark.usefixtures("hasty_expert")
def test_it_conforms():
    class Duelling(Expert):
        def check(self, rules, players):
            if players > 2:
                raise ValueError("its tables are for duels")

    assert len(check_strategy(Duelling(), SHORT.only(["brute", "rogue"]), games=40)) == 4
    assert len(check_strategy(Expert(), OPTIONS, games=40)) == 8


def test_it_beats_greedy():
    assert lower_bound_against_greedy(RULES, games=20_000) > 0.565


@pytest.mark.parametrize(
    "changes",
    [
        {"game.power_cost": 3, "game.start_life": 25},
        {"game.power_cost": 2, "game.start_life": 150},
        {"game.power_cost": 12, "game.start_life": 30, "characters.*.power.damage": 25},
        {"cards.strike.amount": 9, "cards.shield.count": 20, "game.hand_size": 5},
        {"readings.standing_shield": True, "readings.defence_on_miss": False},
    ],
    ids=str,
)
def test_it_beats_greedy_at_other_games(changes):
    assert lower_bound_against_greedy(RULES.only(["rogue"]).changed(changes), 20_000) > 0.53


def test_it_plays_as_well_in_large_numbers():
    rules = SHORT.only(["mystic"])
    large = Rules(**in_larger_numbers(rules.model_dump(exclude_none=True), 100))
    usual = lower_bound_against_greedy(rules, 20_000)
    assert lower_bound_against_greedy(large, 20_000) > usual - 0.01 > 0.53


@pytest.mark.parametrize("players", [3, 4])
def test_it_wins_more_than_its_share_among_greedy_players(players):
    with learning_hastily(rounds=120):
        rate = lower_bound_against_greedy(RULES.only(["duelist"]), 8_000, players)
    assert rate > 1 / players + 0.01


def test_without_cards_its_table_agrees_with_the_exact_solver():
    changes = {"game.hand_size": 0, "game.start_life": 15, "game.power_cost": 3}
    experiment = Experiment(
        set=changes, tournament=[{"seats": ["duelist:optimal", "healer:optimal"]}]
    )
    exact = choc_sim.solve(experiment).win_rate[0]
    rules = RULES.changed(changes)
    duelist, healer = rules.character("duelist"), rules.character("healer")
    _, healers = tables.solve(Side(rules, duelist, healer), Side(rules, healer, duelist), False)
    value = -healers.turn_over[0, 0, 15, 15] / tables.STORED_WIN
    assert (1 + value) / 2 == pytest.approx(exact, abs=0.005)


@pytest.mark.usefixtures("hasty_expert")
@pytest.mark.parametrize("abilities", [False, True])
@examples(4)
@given(data=st.data())
def test_it_plays_any_rules_legally(abilities, data):
    case = data.draw(cases(abilities))
    players = [Player(seat.split(":")[0], Expert(), "expert") for seat in case.lineup[:2]]
    with np.errstate(all="raise"):
        tally = Engine(case.rules, seed=1).tally(
            (players * 2)[: len(case.lineup)], range(50), case.blank
        )
    assert tally.games.sum() == 50


@pytest.mark.parametrize(
    "keys",
    [
        {"series": {}, "characters": {"idle": {"power": {}, "defence": [{}] * 6}}},
        {"cards": {}, "game": {"hand_size": 0}},
        {"cards": {"shield": {"kind": "shield", "count": 6}}},
        {"game": {"start_life": 1, "mana_pool": 0}},
        {"game": {"start_life": limits.AMOUNT, "mana_pool": limits.AMOUNT, "power_cost": 1}},
        {"game": {"power_cost": limits.AMOUNT}},
        {
            "game": {"start_life": 10},
            "cards": {
                f"attack{amount}": {"kind": "attack", "amount": amount, "count": 1}
                for amount in range(limits.CARD_TYPES)
            },
        },
    ],
    ids=["no end", "no deck", "shields", "one life", "long", "unpayable", "many cards"],
)
@pytest.mark.usefixtures("hasty_expert")
def test_it_plays_at_the_edges_of_the_rules_with_small_tables(keys):
    usual = SHORT.only(["brute"]).model_dump(exclude_none=True)
    rules = Rules(
        **usual | keys | {"game": usual["game"] | {"max_turns": 40} | keys.get("game", {})}
    )
    [name] = rules.characters
    assert np.prod(Side(rules, *[rules.character(name)] * 2).shape) < 2_000_000
    tally = Engine(rules, seed=1).tally([Player(name, Expert(), "expert")] * 2, range(20))
    assert tally.games.sum() == 20


def position(hand, rules=RULES, **amounts):
    """A view of one game between two brutes."""
    held = np.array([[hand.count(name)] for name in rules.cards], np.int32)
    deck = np.array([[card.count] for card in rules.cards.values()], np.int32)
    amounts = {"life": 30, "opponent_life": 30, "mana": 0, "opponent_mana": 0} | amounts
    amounts = {"pool": 15, "dice_damage": 0, "unblockable_damage": 0} | amounts
    rows = {name: np.array([amount], np.int32) for name, amount in amounts.items()}
    brute = rules.character("brute")
    seating = {"rules": rules, "seat": 0, "character": brute, "characters": (brute, brute)}
    return OneGame(
        **rows, **seating, hand=held, unseen=deck - held, asked=np.array([True]), extra_dice=False
    )


class OneGame(SimpleNamespace):
    def __len__(self):
        return 1


def card_played(view):
    [card] = Expert().choose_card(view)
    return None if card == SKIP else list(view.rules.cards)[card]


@pytest.mark.parametrize(
    ("hand", "amounts", "best"),
    [
        (["potion", "jab", "shield"], {"life": 50}, "jab"),
        (["potion", "jab", "shield"], {"life": 30}, "potion"),
        (["potion", "jab", "shield"], {"life": 1, "opponent_life": 2, "opponent_mana": 5}, "jab"),
        (
            ["potion", "drain", "shield"],
            {"life": 10, "opponent_life": 9, "opponent_mana": 5},
            "drain",
        ),
        (["clover", "strike", "shield"], {"life": 20, "opponent_life": 14, "mana": 4}, "clover"),
        (["clover", "jab", "shield"], {"pool": 0}, "jab"),
        (["shield", "drain", "drain"], {}, "drain"),
    ],
)
def test_it_plays_the_card_that_the_position_calls_for(hand, amounts, best):
    assert card_played(position(hand, **amounts)) == best


def test_it_skips_rather_than_throw_away_a_shield_that_it_needs():
    rules = SHORT.changed({"readings.card_optional": True})
    assert card_played(position(["shield"] * 3, rules, life=10, opponent_life=10)) is None


def test_it_holds_the_power_back_until_it_kills():
    def uses_power(**amounts):
        return bool(Expert().use_power(position(["strike", "jab", "shield"], mana=5, **amounts))[0])

    assert uses_power(opponent_life=14)
    assert uses_power(opponent_life=1, life=45)
    assert not uses_power(opponent_life=17)


def test_the_chance_of_a_shield_is_that_of_a_fair_deal():
    unseen = np.array([[2, 0, 4], [8, 10, 1]], np.int32)
    chances = chances_to_hold(unseen, np.array([True, False]), 3)
    assert chances == pytest.approx([1 - 8 / 10 * 7 / 9 * 6 / 8, 0, 1])


def test_a_pair_is_prepared_once_for_both_seatings_every_start_and_every_process(
    tmp_path, monkeypatch
):
    Engine(RULES, seed=1).tally([Player("brute", Expert(), "expert")] * 2, range(1))  # Compiles.
    monkeypatch.setenv("CHOC_SIM_CACHE", str(tmp_path))
    solved = []
    monkeypatch.setattr(
        preparing, "solve", lambda *s, **k: solved.append(s) or tables.solve(*s, **k)
    )
    rules = RULES.changed({"game.start_life": 21})
    lineup = [Player(name, Expert(), "expert") for name in ("rogue", "brute")]
    first = Engine(rules, seed=1).tally(lineup, range(100))
    Engine(rules.changed({"game.start_mana.2": 1}), seed=1).tally(lineup[::-1], range(100))
    preparing._recent.clear()
    assert (Engine(rules, seed=1).tally(lineup, range(100)).counts == first.counts).all()
    assert len(solved) == 1


def test_the_process_keeps_only_the_latest_tables_that_fit(monkeypatch):
    def duel(life):
        return preparing.prepared_duel(SHORT.changed({"game.start_life": life}), "brute", "brute")

    first, second = duel(5), duel(6)
    monkeypatch.setattr(preparing, "_MOST_BYTES", second.nbytes)
    assert duel(5) is first
    duel(4)
    assert duel(5) is first
    assert duel(6) is not second


def test_compiled_code_gives_the_very_tables_that_plain_python_does(tmp_path):
    """So no vector width, fused multiply or reordered sum can make two CPUs disagree."""
    script = f"from {__name__} import tiny_tables; print(tiny_tables())"
    plain = subprocess.run(
        [sys.executable, "-c", script],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"NUMBA_DISABLE_JIT": "1"},
        capture_output=True,
        text=True,
        check=True,
    )
    assert plain.stdout.strip() == str(tiny_tables())


def tiny_tables():
    changes = {"characters.mystic.start_life": 2, "game.start_life": 17, "game.mana_pool": 1}
    rules = RULES.changed(changes | {"game.power_cost": 1})
    pair = rules.character("mystic"), rules.character("duelist")
    solved = tables.solve(Side(rules, *pair), Side(rules, *pair[::-1]), both_can_fall=False)
    return [table.tolist() for side in solved for table in side]
