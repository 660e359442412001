"""Prices and causes, held against variants that make the same changes by hand."""

import pandas as pd
import pytest

import choc_sim
from choc_sim import Experiment, InputError, Results, Rules
from choc_sim._play.planning import make_plan
from choc_sim._play.questions import Price
from tests.analysis.runs import ADD_TRIPLETS, TRIPLETS, Games, Reruns, results_of

pytestmark = pytest.mark.usefixtures("no_report")

TRIO = {"characters": ["brute", "healer", "rogue"]}
POINTS = ["points", "points_low", "points_high"]
FEW_NUMBERS = {"game.hand_size": 0, "series.*.mana": 0}
GIANT = Rules.default().characters["brute"].model_dump() | {"start_life": 60}


def priced(rules, **tournament):
    plan = make_plan(Experiment(rules=rules, prices=True, tournament=tournament))
    return {probe.question.key: probe for probe in plan.probes}


@pytest.mark.parametrize(
    ("path", "value", "characters"),
    [
        ("characters.brute.start_life", 51, ["brute"]),
        ("characters.rogue.defence.5.counter", 2, ["rogue"]),
        ("series.full_house.damage", 6, TRIO["characters"]),
    ],
)
def test_a_price_is_the_delta_of_one_more(path, value, characters, run_with_prices):
    by_hand = results_of(
        games=600, set=FEW_NUMBERS, variants={"more": {path: value}}, tournament=TRIO
    )
    deltas = by_hand.characters.query("variant == 'more' and character in @characters")
    prices = run_with_prices.prices.query("path == @path")
    assert prices["character"].tolist() == characters
    assert prices[POINTS].to_numpy() == pytest.approx(
        deltas[["delta", "delta_low", "delta_high"]].to_numpy()
    )


@pytest.fixture(scope="module")
def run_with_prices(tmp_path_factory):
    keys = {"games": 600, "set": FEW_NUMBERS, "prices": True, "causes": True, "tournament": TRIO}
    return choc_sim.run(Experiment(**keys), out=tmp_path_factory.mktemp("prices"), jobs=1)


def test_a_price_in_life_is_given_only_where_life_has_a_sure_price(run_with_prices):
    brute = run_with_prices.prices.query("character == 'brute'").set_index("path")
    life = brute.loc["characters.brute.start_life", "points"]
    assert brute["in_life"].tolist() == pytest.approx((brute["points"] / life).tolist())
    unsure = results_of(games=16, set=FEW_NUMBERS, prices=True, tournament=TRIO).prices
    assert len(unsure) == len(run_with_prices.prices)
    assert unsure["in_life"].isna().all()


def test_they_are_stored_and_leave_the_folder_with_their_question(run_with_prices):
    folder = run_with_prices._out
    again = choc_sim.load(folder)
    for name in ("prices", "causes"):
        pd.testing.assert_frame_equal(again.tables[name], run_with_prices.tables[name])
    assert (folder / "prices.csv").exists()
    (folder / "causes.csv").write_text("my,own", encoding="utf-8")
    plain = results_of(games=1, tournament=TRIO)
    plain.save(folder)
    assert plain.prices.empty
    assert not (folder / "prices.csv").exists()
    assert (folder / "causes.csv").read_text(encoding="utf-8") == "my,own"


def test_numbers_in_abilities_are_priced_and_those_at_their_limit_are_not():
    rules = Rules.default().changed(
        {
            "characters.brute.on.attack": "if life < 9: deal 2",
            "characters.brute.start_life": 10_000,
        },
        add={"cards.count": {"kind": "heal", "amount": 1, "count": 1}},
    )
    probes = priced(rules, **TRIO)
    key = "characters", "brute", "on", "attack", 1
    assert probes[key].question == Price(key, 3)
    assert all("brute" in lineup.characters for lineup in probes[key].lineups)
    assert ("cards", "count", "amount") in probes
    assert ("characters", "brute", "start_life") not in probes
    assert not [key for key in probes if key[-1] == "count" or "guardian" in key]


def test_an_edge_from_life_is_owed_to_life_and_nothing_else():
    results = results_of(
        games=2_000,
        causes=True,
        add={"characters.giant": GIANT},
        tournament={"characters": ["brute", "giant"], "mirrors": True},
    )
    causes = results.causes.query("character == 'giant'").set_index("part")[POINTS]
    edge = results.verdicts.set_index("character").loc["giant", "edge"]
    assert causes.loc["life", "points"] == pytest.approx(edge, abs=0.02)
    assert causes.loc["life", "points_low"] > 0.2
    assert (causes.drop("life") == 0).all(axis=None)
    assert len(causes) == 5


def test_a_cause_takes_the_part_of_each_opponent_in_turn(run_with_prices):
    rules, rates = run_with_prices.rules, []
    for opponent in ("healer", "rogue"):
        exchanged = rules.changed(
            {"characters.brute.power": dict(rules.characters[opponent].power)}
        )
        duels = results_of(
            games=600, rules=exchanged, tournament={"characters": ["brute", opponent]}
        )
        rates.append(duels.characters["win_rate"][0])
    usual = run_with_prices.characters["win_rate"][0]
    [points] = run_with_prices.causes.query("character == 'brute' and part == 'power'")["points"]
    assert points == pytest.approx(usual - sum(rates) / 2)


def test_the_interval_of_a_cause_covers_what_a_far_longer_run_finds():
    keys = {
        "causes": True,
        "add": ADD_TRIPLETS,
        "set": {"game.start_life": 15, "characters.ada.power.damage": 14},
        "tournament": {"characters": TRIPLETS[:2]},
    }
    query = "character == 'ada' and part == 'power'"
    [truth] = results_of(games=400_000, seed=999, **keys).causes.query(query)["points"]
    causes = Results(Reruns(100, games=1_500, **keys)).causes.query(query)
    assert 0.9 <= ((causes["points_low"] < truth) & (truth < causes["points_high"])).mean() < 1


def test_a_partial_run_gives_no_price_before_all_of_its_games():
    def count(variant, lineup, probe):
        return (
            0
            if probe and "healer" in probe.question.key and lineup.characters[0] == "rogue"
            else 20
        )

    prices = Results(Games(count, prices=True, set=FEW_NUMBERS, tournament=TRIO)).prices
    assert prices["path"].str.startswith("characters.brute").any()
    assert not prices["path"].str.startswith("characters.healer").any()


def test_too_many_probes_are_refused_before_they_are_made():
    experiment = Experiment(prices=True, sweep={"game.start_life": range(20, 1020)}, tournament={})
    with pytest.raises(InputError, match=r"prices: this would play more than 1,000,000 line-ups"):
        make_plan(experiment)


def test_a_verdict_leaves_out_games_against_oneself():
    plain = {"name": "plain", "characters": TRIO["characters"], "players": 3}
    results = results_of(games=300, tournament=[plain, plain | {"name": "all", "mirrors": True}])
    without, mirrored = (rows["edge"] for _, rows in results.verdicts.groupby("tournament"))
    assert mirrored.tolist() == without.tolist()


def test_life_taken_leaves_out_overkill():
    results = results_of(games=300, set={"characters.brute.power.damage": 1000}, tournament=TRIO)
    brute = results.actions.query("character == 'brute'")
    healing = results.actions["heal_per_game"].max()
    assert brute["damage_per_game"].sum() > 500
    assert 40 < brute["life_taken_per_game"].sum() < 50 + 3 * healing
