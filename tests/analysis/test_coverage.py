"""On real games whose truth is known, 95% intervals hold it about 95% of the time."""

import pandas as pd
import pytest

from choc_sim import Experiment, Results, run
from tests.analysis.runs import ADD_TRIPLETS, TRIPLETS, Reruns, results_of

SEEDS = 200
SHORT_GAMES = {"game.start_life": 15}


def coverage(table, low, high, truth):
    return ((table[low] <= truth) & (truth <= table[high])).mean()


def about_95_percent(share):
    return 0.92 <= share <= 0.98


def triplets(count=None, variants=None, **tournament):
    tournament = {"characters": TRIPLETS} | tournament
    experiment = {"add": ADD_TRIPLETS, "set": SHORT_GAMES, "variants": variants or {}}
    return Results(Reruns(SEEDS, count, games=300, tournament=[tournament], **experiment))


@pytest.mark.parametrize(
    ("tournament", "truth"),
    [({}, 1 / 2), ({"mirrors": True}, 1 / 2), ({"players": 3}, 1 / 3)],
    ids=["duels", "mirrors", "three players"],
)
def test_identical_characters_cover_a_fair_share(tournament, truth):
    results = triplets(**tournament)
    assert about_95_percent(coverage(results.characters, "ci_low", "ci_high", truth))
    assert not results.verdicts["verdict"].isin(["too strong", "too weak"]).any()


def test_line_ups_that_share_all_their_luck_do_not_count_twice():
    bots = {name: {"strategy": "greedy"} for name in ("one", "two", "three")}
    tournament = {"characters": TRIPLETS[:2], "strategies": list(bots), "mix": True}
    reruns = Reruns(SEEDS, add=ADD_TRIPLETS, bots=bots, games=300, tournament=[tournament])
    assert about_95_percent(coverage(Results(reruns).characters, "ci_low", "ci_high", 0.5))


def unequal_games(variant, lineup, blank):
    first = lineup.characters[0] == "ada"
    return 900 if first == (variant.family == "baseline") else 150


@pytest.mark.parametrize("count", [None, unequal_games], ids=["complete", "partial"])
def test_a_change_for_everybody_covers_no_difference(count):
    table = triplets(count, variants={"cheap": {"game.power_cost": 4}}).characters
    changed = table[table["variant"] != table["compared_to"]]
    assert about_95_percent(coverage(changed, "delta_low", "delta_high", 0))
    assert about_95_percent(coverage(table, "ci_low", "ci_high", 0.5))


def test_runs_stopped_by_precision_cover_a_fair_share():
    experiment = Experiment(
        add=ADD_TRIPLETS, set=SHORT_GAMES, precision=0.025, tournament=[{"characters": TRIPLETS}]
    )
    table = pd.concat(run(experiment, seed=seed, jobs=1).characters for seed in range(SEEDS))
    assert table["games"].nunique() > 1
    assert about_95_percent(coverage(table, "ci_low", "ci_high", 0.5))


def test_identical_cards_cover_no_lift_however_lopsided_the_line_ups():
    counts = {"common": 20, "middling": 8, "rare": 2}
    cards = {f"cards.{name}": {"kind": "attack", "amount": 3, "count": 0} for name in counts}
    deck = {"cards.*.count": 0} | {f"cards.{name}.count": count for name, count in counts.items()}
    reruns = Reruns(
        SEEDS,
        add=cards,
        set=deck | SHORT_GAMES | {"characters.brute.start_life": 30},
        games=1_000,
        tournament=[{"characters": ["brute", "healer"]}],
    )
    lifts = Results(reruns).cards.dropna(subset="opening_lift")
    assert len(lifts) == SEEDS * len(counts)
    assert about_95_percent(coverage(lifts, "opening_lift_low", "opening_lift_high", 0))


def test_worth_and_the_first_seat_cover_what_a_far_longer_run_finds():
    experiment = {
        # Both cards change hundreds of results. With fewer, the interval errs on the wide side.
        "set": {"cards.*.count": 0, "cards.strike.count": 6, "cards.potion.count": 6} | SHORT_GAMES,
        "card_worth": True,
        "tournament": [{"seats": ["brute:greedy", "rogue:greedy"]}],
    }
    truth = results_of(games=500_000, seed=SEEDS, **experiment)
    results = Results(Reruns(SEEDS, games=4_000, **experiment))
    cards = results.cards.dropna(subset="worth")
    worths = cards["card"].map(truth.cards.set_index("card")["worth"])
    assert about_95_percent(coverage(cards, "worth_low", "worth_high", worths))
    edge = truth.summary["first_seat_edge"].item()
    ends = "first_seat_edge_low", "first_seat_edge_high"
    assert about_95_percent(coverage(results.summary, *ends, edge))
