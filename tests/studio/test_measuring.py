"""The figures beside the editor are those that a run gives for the same games."""

import json
from collections import Counter

import pytest

import choc_sim
from choc_sim import Experiment, Rules
from choc_sim._analysis.pools import Layout
from choc_sim._base.mistakes import dotted
from choc_sim._play.probes import price_probes
from choc_sim._play.units import Assignment, Unit, Worker
from choc_sim._studio.measuring.figures import figures_of, gains_of
from choc_sim._studio.measuring.league import League, Shelf
from choc_sim._studio.measuring.stand_in import can_stand_in, stand_in
from tests.studio.drafts import MARSH, SMALL

ENOUGH_SECONDS = 1e6
SAVED = Rules.from_file(SMALL)
STRONGER = {"characters.ogre.power.damage": 10}


def played(league, shelf=None, look=0):
    shelf = shelf or Shelf()
    shelf.add(Worker().play(Unit(shelf.lacking(league, look), ENOUGH_SECONDS)))
    return league.played(shelf.tallies(league), look)


def greedy(rules, players=2):
    return League.of(rules, SAVED, players, "greedy")


def columns(rows, *keys):
    return [[row[key] for key in keys] for row in rows]


@pytest.mark.parametrize("players", [2, 3])
def test_the_figures_are_a_runs(players):
    now, saved = greedy(SAVED.changed(STRONGER), players), greedy(SAVED, players)
    figures = figures_of(played(now), played(saved), {})
    experiment = Experiment(
        rules=SAVED, variants={"now": STRONGER}, tournament={"players": players}
    )
    results = choc_sim.run(experiment, games=now.games(0), jobs=1, quiet=True)

    def table(name, *keys):
        return getattr(results, name).query("variant == 'now'")[list(keys)].to_numpy().tolist()

    own, theirs = ("subject", "value", "low", "high"), ("win_rate", "ci_low", "ci_high")
    assert columns(figures["characters"], *own) == table("characters", "character", *theirs)
    assert columns(figures["seats"], *own) == table("seats", "seat", *theirs)
    assert columns(figures["cards"], *own[:2]) == table("cards", "card", "opening_lift")
    changes = [row["change"] for row in figures["characters"]]
    assert columns(changes, "value") == table("characters", "delta")
    assert [[pytest.approx(figures["turns"]["value"])]] == table("summary", "mean_turns")
    assert figures["turns"]["change"]["low"] < figures["turns"]["change"]["high"] < 0
    if players == 2:
        assert (figures["characters"][0]["verdict"], changes[0]["isSure"]) == ("too strong", True)
        duels = {
            (one, other): rate
            for one, other, rate in table("head_to_head", "character", "opponent", "win_rate")
        }
        assert dict(columns(figures["matchups"], "subject", "value")) == duels
        assert {row["subject"] for row in figures["matchups"] if not row["change"]} == {
            ("nun", "imp"),
            ("imp", "nun"),
        }


def test_a_price_is_a_runs():
    league = greedy(SAVED)
    experiment = Experiment(rules=SAVED, prices=True, tournament={})
    prices = choc_sim.run(experiment, games=league.games(0), jobs=1, quiet=True).prices
    probes = {
        dotted(each.question.key): each
        for each in price_probes(league.plan.reference, league.plan.tournaments[0])
    }
    for path in "characters.nun.power.heal", "cards.jab.amount":
        gains = gains_of(
            played(league.with_probe(probes[path], league.plan.reference.bots["greedy"]))
        )
        expected = prices[prices["path"] == path][["character", "points"]].to_numpy().tolist()
        assert columns(gains, "subject", "value") == expected


def test_a_renamed_character_is_compared_with_itself_and_a_new_one_with_nobody():
    keys = SAVED.model_dump()
    ogre, nun, _ = keys["characters"].values()
    rules = Rules(**keys | {"characters": {"imp": ogre, "nun": nun, "new": nun}})
    before = played(greedy(SAVED))
    figures = figures_of(played(greedy(rules)), before, {("characters", "ogre"): "imp"})
    imp, _, new = figures["characters"]
    ogre_before = figures_of(before, None, {})["characters"][0]
    assert imp["value"] - imp["change"]["value"] == pytest.approx(ogre_before["value"])
    assert "change" not in new


@pytest.mark.parametrize(
    ("rules", "players"),
    [
        (SAVED.only(["nun"]), 2),
        (SAVED, 4),
        (SAVED.changed({"game.max_turns": 1}), 2),
        (SAVED.changed({"game.hand_size": 0}), 2),
        (SAVED.changed({"cards.shield.count": 0, "cards.clover.count": 0}), 2),
    ],
)
def test_odd_games_have_figures_that_json_can_hold(rules, players):
    figures = figures_of(played(greedy(rules, players)), played(greedy(SAVED, players)), {})
    assert len(json.loads(json.dumps(figures, allow_nan=False))["seats"]) == players


def test_the_margin_covers_the_seats_of_a_lone_character():
    figures = figures_of(played(greedy(SAVED.only(["nun"]))), None, {})
    first, _ = figures["seats"]
    assert figures["margin"] >= first["high"] - first["value"] > 0.02


@pytest.mark.parametrize("players", [3, 4])
def test_a_sample_of_the_seatings_is_even(players):
    crowd = SAVED.changed(add={f"characters.c{at}": SAVED.characters["nun"] for at in range(17)})
    league = greedy(crowd, players)
    layout = Layout(league.plan.tournaments[0])
    assert league.is_a_sample
    assert len(league.matchups) < 1_500
    assert layout.compares_characters
    assert layout.compares_seats
    assert len(set(Counter((seat.character, seat.position) for seat in layout.seats).values())) == 1


def test_an_edit_replays_only_the_line_ups_that_it_touches():
    shelf = Shelf()
    played(greedy(SAVED), shelf, look=1)
    lacking = shelf.lacking(greedy(SAVED.changed(STRONGER)), 0)
    assert ["ogre" in each.matchup.lineup.characters for each in lacking] == [True] * 4


def test_the_shelf_lets_old_games_go_and_keeps_those_in_use():
    shelf, league = Shelf(), greedy(SAVED)
    played(league, shelf)
    [tally, *_] = shelf.tallies(league)
    others = [league.matchups[0]._replace(key=b"%d" % at) for at in range(3_000)]
    shelf.add(tally._replace(key=each.key) for each in others)
    shelf.make_room([league])
    assert shelf.lacking(league, 0) == []
    assert sum(each in shelf for each in others) < 1_100


@pytest.mark.usefixtures("hasty_expert")
@pytest.mark.parametrize(("path", "cast"), [(SMALL, ["ogre", "nun"]), (MARSH, ["adder", "leech"])])
def test_the_stand_in_is_the_expert_and_learns_nothing_new(path, cast, monkeypatch):
    from choc_sim.strategies._expert import preparing, self_play

    rules = Rules.from_file(path)
    known = League.of(rules, rules, 2, "expert")
    [lineup] = [each.lineup for each in known.matchups if list(each.lineup.characters) == cast]

    def counts(league):
        [matchup] = (each for each in league.matchups if each.lineup == lineup)
        return Worker().play(Unit([Assignment(matchup, range(64))], ENOUGH_SECONDS))[0].counts

    usual = counts(known)
    for module in preparing, self_play:
        monkeypatch.setattr(module, "cached", None)
    assert counts(known.played_by(stand_in(known), [lineup])) == usual
    changed = rules.changed({"game.power_cost": 1, "game.start_life": 60, "game.rolls": 4})
    assert can_stand_in(rules, changed)
    league = League.of(changed, rules, 2, "expert")
    assert counts(league.played_by(stand_in(known), [lineup])) != usual


@pytest.mark.parametrize(
    "rules",
    [
        SAVED.changed({"readings.card_optional": True}),
        SAVED.changed({"game.hand_size": 0}),
        SAVED.changed(add={"cards.more": {"kind": "shield", "count": 1}}),
        SAVED.changed(add={"series.full_house": {"damage": 5}}),
        SAVED.changed(add={"characters.twin": SAVED.characters["nun"]}),
    ],
)
def test_no_expert_stands_in_where_its_answers_would_mean_something_else(rules):
    assert not can_stand_in(SAVED, rules)
