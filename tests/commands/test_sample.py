"""`games()` and `decisions()` give the very games that the tables counted."""

import re
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import choc_sim
from choc_sim import BotError, Experiment, InputError, Rules, Strategy
from choc_sim._commands.sample import shares
from tests.analysis.runs import results_of

pytestmark = pytest.mark.usefixtures("no_report")

HERE = Path(__file__).parent
ABILITIES = Rules.from_file(HERE / "replay" / "abilities.toml")
LINEUP = ["variant", "tournament", "lineup"]
SEAT = [*LINEUP, "game", "seat"]
PAIR = {"characters": ["brute", "healer"]}


class Planner(Strategy):
    """Prices its series game by game, and imagines the rest of the game."""

    def choose_aim(self, view):
        return np.array([view.life + at for at in range(len(view.character.series))], float)

    def use_power(self, view):
        return view.rollouts([0, 1], 4).argmax(axis=0)


def played(bots=None, out=None, **keys):
    return choc_sim.run(Experiment(**keys), bots=bots, out=out, jobs=1, quiet=True)


@pytest.fixture(scope="module")
def plain():
    tournament = PAIR | {"strategies": ["greedy", "hoarder"]}
    sweep = {"game.power_cost": [4, 5]}
    return played(games=70, sweep=sweep, set={"game.max_turns": 20}, tournament=[tournament])


@pytest.fixture(scope="module")
def three():
    tournament = {"players": 3, "strategies": ["random", "greedy"]}
    return played(rules=ABILITIES, games=70, tournament=[tournament])


@pytest.fixture(params=["plain", "three"])
def results(request):
    return request.getfixturevalue(request.param)


def assert_adds_up_to_matchups(games, results):
    ends = {f"{name}s": games["outcome"] == name for name in ("draw", "timeout")}
    seats = games.assign(games=1, wins=games["won"], **ends).groupby([*LINEUP, "seat"], sort=False)
    counts = ["games", "wins", "draws", "timeouts"]
    expected = results.matchups.set_index([*LINEUP, "seat"])
    pd.testing.assert_frame_equal(seats[counts].sum(), expected[counts], check_dtype=False)
    assert seats["turns"].mean().tolist() == pytest.approx(expected["mean_turns"].tolist())


def test_games_add_up_to_the_tables(results):
    games = results.games(None)
    assert list(games.loc[:, :"lineup"]) == list(results.matchups.loc[:, :"lineup"])
    assert_adds_up_to_matchups(games, results)
    uses = games.filter(regex="^(uses_|variant|strategy|character)")
    means = uses.groupby(["variant", "strategy", "character"]).mean()
    for row in results.actions.itertuples():
        name = {"power": "", "defence": "", "ability": "_character"}.get(row.kind, f"_{row.source}")
        column = "uses_ability_game" if row.source == "game" else f"uses_{row.kind}{name}"
        mean = means.loc[(row.variant, row.strategy, row.character), column]
        assert mean == pytest.approx(row.uses_per_game)
    for row in results.cards.itertuples():
        own = games[(games["variant"] == row.variant) & (games["strategy"] == row.strategy)]
        for prefix, rate in ("dealt_", row.dealt_win_rate), ("uses_card_", row.played_win_rate):
            assert own["won"][own[prefix + row.card] > 0].mean() == pytest.approx(rate)
    assert set(games.filter(like="dealt_").sum(axis=1)) == {results.rules.game.hand_size}


def test_a_row_is_the_game_that_a_replay_tells(three):
    lineup = three.matchups["lineup"].iloc[0]
    rows = three.games(lineup=lineup).query("game == 41")
    told = choc_sim.replay(three, lineup=lineup, game=41)
    assert (tuple(rows["life"]), tuple(rows["mana"])) == (told.life[-1], told.mana[-1])
    assert list(rows["opponent"]) == list(np.roll(rows["character"], -1))

    cards = three.decisions(42, lineup=lineup).query("game == 41 and decision == 'card'")
    assert len(cards) > 2
    for row in cards.to_dict("records"):
        turn, seat = row["turn"], row["seat"] - 1
        assert row["choice"] == told.cards[turn][seat]
        held = {card: row[f"hand_{card}"] for card in ABILITIES.cards}
        assert Counter(held) == Counter(told.hands[turn - 1][seat])
        assert row["opponent_life"] == told.life[turn - 1][row["opponent_seat"] - 1]
        assert row["opponent_life"] == row[f"seat{row['opponent_seat']}_life"]


def test_decisions_add_up_to_the_uses_of_each_game(results):
    games, decisions = results.games(200).set_index(SEAT), results.decisions(200)

    def counted(condition):
        return decisions.query(condition).groupby(SEAT).size().reindex(games.index, fill_value=0)

    assert len(games) == 200 * games["players"].iloc[0]
    assert decisions.set_index(SEAT).index.isin(games.index).all()
    assert counted("decision == 'power' and choice == 'yes'").tolist() == list(games["uses_power"])
    assert counted("decision == 'power' and choice == 'no'").any()
    for name, card in results.rules.cards.items():
        condition = f"decision == 'card' and choice == '{name}'"
        if card.kind == "shield":
            condition += " or decision == 'shield' and choice == 'yes'"
        assert counted(condition).tolist() == list(games[f"uses_card_{name}"])
    assert (decisions.groupby([*LINEUP, "game"])["turn"].diff().dropna() >= 0).all()
    greedy = decisions.query("strategy == 'greedy'")
    assert greedy["choice"].equals(greedy["default"])


def test_options_and_victims_are_named(three):
    decisions = three.decisions(200)
    options = decisions.query("decision == 'option'")
    assert set(options["option"]) == {"tokens.hex.on.turn_start", "cards.gamble.does"}
    assert (options.query("option.str.startswith('tokens')")["tokens_hex"] > 0).all()
    victims = decisions.query("decision == 'victim'")
    seated = [re.findall(r"(\w+):", lineup) for lineup in victims["lineup"]]
    assert [each[at] for each, at in zip(seated, victims["answer"], strict=True)] == list(
        victims["choice"]
    )


def test_an_object_plays_again_from_a_folder_once_it_is_passed_in(tmp_path, monkeypatch):
    bots, seats = {"planner": Planner()}, {"seats": ["brute:planner", "healer:greedy"]}
    results = played(bots, tmp_path, games=40, tournament=[seats])
    loaded = choc_sim.load(tmp_path)
    with pytest.raises(BotError, match=r'bots=\{"planner": Planner\(\)\}'):
        loaded.games()
    assert_adds_up_to_matchups(loaded.games(bots=bots), results)
    aims = loaded.decisions(bots=bots).query("decision == 'aim' and seat == 1")
    assert set(aims["choice"]) == {"worths"}
    assert (aims["worth_small_straight"] == aims["life"] + 1).all()

    monkeypatch.setattr(Planner, "use_power", lambda self, view: False)
    for rows in results.games, results.decisions:
        with pytest.raises(BotError, match="do not come out as they were tallied"):
            rows()


def test_a_partial_run_gives_what_it_has_played():
    def count(variant, lineup, blank):
        return {("brute", "healer"): 33_000, ("healer", "brute"): 5}.get(lineup.characters, 0)

    results = results_of(count, tournament=[{"characters": ["brute", "healer", "rogue"]}])
    assert_adds_up_to_matchups(results.games(None), results)  # In more than one batch.
    assert results.games(25).groupby("lineup")["game"].nunique().tolist() == [20, 5]
    with pytest.raises(InputError, match="has been played yet"):
        results.games(lineup="rogue vs brute")


def test_names_that_look_like_columns_stay_apart():
    jab = {"kind": "attack", "amount": 1, "count": 9}
    add = {"cards.life": jab, "cards.power": jab, "cards.full_house": jab}
    add["characters.healer.series.card_life"] = {"pattern": "three_of_a_kind", "damage": 4}
    results = played(games=20, add=add, tournament=[PAIR])
    games = results.games()
    for row in results.actions.query("kind in ('card', 'series')").itertuples():
        own = games.loc[games["character"] == row.character, f"uses_{row.kind}_{row.source}"]
        assert own.mean() == pytest.approx(row.uses_per_game)
    assert not games.query("character == 'brute'")["uses_series_card_life"].any()
    assert games["life"].gt(0).equals(games["won"])


def test_duels_beside_larger_tables_have_their_seats_filled_in():
    trio = {"seats": ["brute:greedy", "healer:greedy", "rogue:greedy"]}
    decisions = played(games=2, tournament=[PAIR, trio]).decisions()
    second = decisions.query("players == 2 and seat == 2")
    assert second["seat2_life"].equals(second["life"])
    assert second["seat1_life"].equals(second["opponent_life"])
    assert second["seat3_life"].eq(0).all()


def test_the_arguments_choose_the_games(plain):
    games = plain.games(30, variant="game.power_cost=4", lineup="healer vs brute")
    assert set(games["game.power_cost"]) == {4}
    assert games.groupby("lineup")["game"].max().to_dict() == {
        "healer:greedy vs brute:greedy": 14,
        "healer:hoarder vs brute:hoarder": 14,
    }
    assert games.equals(plain.games(30, variant="game.power_cost=4", lineup=["healer", "brute"]))
    with pytest.raises(InputError, match='no line-up "3"'):
        plain.games(lineup=3)
    with pytest.raises(InputError, match="not DataFrame"):
        choc_sim.replay(games)
    with pytest.raises(InputError, match="limit: 0 is not allowed"):
        plain.games(0)
    with pytest.raises(InputError, match="no tournament"):
        plain.decisions(tournament="melee")


@given(st.lists(st.integers(0, 30), min_size=1, max_size=8), st.integers(1, 120))
def test_a_limit_is_shared_evenly_and_a_higher_one_only_adds(games, limit):
    counts, more = (np.array(shares(games, each, seed=1)) for each in (limit, limit + 1))
    assert counts.sum() == min(limit, sum(games))
    assert ((counts <= more) & (more <= games)).all()
    assert (counts[counts < games] >= counts.max() - 1).all()


def test_no_line_up_is_favoured_by_a_small_limit():
    taken = np.sum([shares([10] * 4, 1, seed) for seed in range(400)], axis=0)
    assert taken.min() > 70


def test_the_examples_of_its_page_run():
    page = (HERE.parents[1] / "docs" / "games.md").read_text(encoding="utf-8")
    names = {}
    exec("\n".join(re.findall("```python\n(.*?)```", page, re.DOTALL)), names)
    assert len(names["powers"]) > 1_000
