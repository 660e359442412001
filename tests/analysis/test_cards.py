"""The lift and the worth of cards."""

import pytest

import choc_sim
from choc_sim import Experiment, Results, Rules, Strategy
from choc_sim._play.plan import Blank
from tests.analysis.runs import Games, results_of

pytestmark = pytest.mark.usefixtures("no_report")

DUEL = [{"characters": ["brute", "healer"]}]
LIFT = ["opening_lift", "opening_lift_low", "opening_lift_high"]
WORTH = ["worth", "worth_low", "worth_high"]
EXTRA = {
    "cards.dud": {"kind": "blank", "count": 4},
    "cards.twin": {"kind": "attack", "amount": 4, "count": 6},
    "cards.waiting": {"kind": "attack", "amount": 9, "count": 0},
}


@pytest.fixture(scope="module")
def games():
    return Games(games=20_000, add=EXTRA, card_worth=True, tournament=DUEL)


@pytest.fixture(scope="module")
def cards(games):
    return Results(games).cards.set_index("card")


def test_a_blank_is_worth_exactly_nothing_and_weakens_an_opening_hand(cards):
    assert cards.loc["dud", WORTH].tolist() == [0, 0, 0]
    assert cards.loc["dud", "opening_lift_high"] < 0


def test_identical_cards_get_the_same_lift_and_worth(cards):
    for value, low, high in (LIFT, WORTH):
        width = cards.loc["strike", high] - cards.loc["strike", low]
        assert abs(cards.loc["twin", value] - cards.loc["strike", value]) < width
        assert cards.loc["twin", low] > 0


def test_the_figures_follow_their_definitions(games, cards):
    variant, (tournament,) = games.plan.variants[0], games.plan.tournaments
    tally, jab = games.tallies(variant, tournament), list(variant.rules.cards).index("jab")
    seats, wins = 2 * tally.games.sum(), tally.wins.sum()
    held, held_wins = tally.dealt[:, :, jab].sum(), tally.dealt_wins[:, :, jab].sum()
    blanked = sum(
        games.tallies(variant, tournament, Blank(seat, "jab")).wins[:, seat].sum()
        for seat in (0, 1)
    )
    expected = {
        "dealt_win_rate": held_wins / held,
        "played_win_rate": tally.played_wins[..., jab].sum() / tally.played[..., jab].sum(),
        "opening_lift": held_wins / held - (wins - held_wins) / (seats - held),
        "worth": (wins - blanked) / seats,
    }
    assert cards.loc["jab", list(expected)].to_dict() == pytest.approx(expected)


def test_a_card_that_is_not_dealt_has_no_figures(cards):
    assert cards.loc["waiting", ["copies", "plays_per_game"]].tolist() == [0, 0]
    assert cards.loc["waiting", ["dealt_win_rate", "played_win_rate", *LIFT, *WORTH]].isna().all()


def test_a_card_that_everybody_holds_has_no_lift():
    only_jabs = {"cards.*.count": 0, "cards.jab.count": 20}
    jab = results_of(games=100, tournament=DUEL, set=only_jabs).cards.set_index("card").loc["jab"]
    assert jab["dealt_win_rate"] == 0.5
    assert jab[LIFT].isna().all()
    assert "worth" not in jab


def test_a_game_without_cards_has_an_empty_table():
    rules = Rules.model_validate(
        Rules.default().changed({"game.hand_size": 0}).model_dump(exclude={"cards"})
    )
    cards = results_of(games=10, rules=rules, card_worth=True, tournament=DUEL).cards
    assert cards.empty
    assert {*WORTH, "worth_per_copy", "verdict", "suggestion"} <= set(cards.columns)


class ManaFirst(Strategy):
    """It goes by the kinds in `view.rules`, which a blank must therefore not change."""

    def choose_card(self, view):
        liking = [2 if card.kind == "mana" else 1 for card in view.rules.cards.values()]
        return ((view.hand > 0).T * liking).argmax(axis=1)


def test_a_card_that_does_nothing_is_worth_nothing_under_every_bot():
    few_cards = {"cards.*.count": 0, "cards.clover.count": 6, "cards.potion.count": 6}
    experiment = Experiment(
        card_worth=True,
        bots={"shallow": {"strategy": "monte_carlo", "rollouts": 2}},
        set=few_cards | {"cards.clover.amount": 0, "game.start_life": 20},
        tournament={
            "characters": ["brute"],
            "mirrors": True,
            "strategies": ["greedy", "hoarder", "random", "shallow", "expert", "mine"],
        },
    )
    cards = choc_sim.run(experiment, bots={"mine": ManaFirst()}, games=96, jobs=1).cards
    idle, useful = (cards.query("card == @name") for name in ("clover", "potion"))
    assert idle[[*WORTH, "verdict"]].to_numpy().tolist() == [[0, 0, 0, "dead"]] * 6
    assert useful["worth"].min() > 0


ODD_CARDS = {
    "cards.spare_shield": {"kind": "shield", "count": 3},
    "cards.nuke": {"kind": "attack", "amount": 25, "count": 2},
    "cards.dear": {"kind": "attack", "amount": 4, "cost": 31, "count": 2},
}


@pytest.fixture(scope="module")
def judged(tmp_path_factory):
    experiment = Experiment(games=6_000, add=ODD_CARDS, card_worth=True, tournament=DUEL)
    return choc_sim.run(experiment, out=tmp_path_factory.mktemp("cards"), jobs=1)


def test_identical_cards_are_worth_the_same_a_copy(judged):
    many, few = (judged.cards.set_index("card").loc[name] for name in ("shield", "spare_shield"))
    assert many["worth"] > 2 * few["worth"]
    assert many["worth_per_copy"] == pytest.approx(few["worth_per_copy"], rel=0.2)


def test_a_suggestion_mends_its_card_when_a_designer_takes_it(judged):
    cards = judged.cards.set_index("card")
    assert cards.loc[["nuke", "dear", "strike"], "verdict"].tolist() == [
        "overpowered",
        "dead",
        "fine",
    ]
    assert cards.loc["strike", "suggestion"] == ""
    changes = dict(cards.loc[name, "suggestion"].split(" = ") for name in ("nuke", "dear"))
    assert list(changes) == ["cards.nuke.amount", "cards.dear.cost"]
    mended = results_of(
        games=6_000, seed=2, rules=judged.rules, set=changes, card_worth=True, tournament=DUEL
    )
    assert mended.cards.set_index("card").loc[["nuke", "dear"], "verdict"].tolist() == ["fine"] * 2


def test_suggestions_are_stored_with_their_games(judged, capsys):
    assert choc_sim.load(judged._out).cards.equals(judged.cards)
    assert choc_sim.run(judged.experiment, out=judged._out).cards.equals(judged.cards)
    assert "Nothing to play" in capsys.readouterr().err


def test_few_games_judge_no_card():
    cards = results_of(games=8, card_worth=True, tournament=DUEL).cards
    assert set(cards["verdict"]) == {"undecided"}
