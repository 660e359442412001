"""The expert where it learns by self-play. Tests share few rules, since each must be compiled."""

import numpy as np
import pytest

import choc_sim
from choc_sim import Experiment, Rules
from choc_sim._engine.engine import Engine, Player
from choc_sim._play.keys import keyed_matchups
from choc_sim._play.planning import make_plan
from choc_sim.strategies._expert import outlook, self_play
from choc_sim.strategies._expert.methods import method_for
from choc_sim.strategies.expert import Expert, learning_seconds, starting_point
from choc_sim.strategies.greedy import Greedy
from choc_sim.strategies.veteran import Veteran
from tests.engine.test_rollouts import change_what_is_hidden
from tests.strategies.haste import forget, learning_hastily

BARE = [{}] * 6
DICE = {"rolls": 3, "extra_rolls": 1}
BAD_OPTION, GOOD_OPTION = "characters.ann.on.turn_start", "characters.ann.on.turn_end"
DUEL = Rules(
    game=DICE | {"start_life": 30, "hand_size": 2, "mana_pool": 8, "power_cost": 3},
    series={"pair": {"damage": 1, "mana": 1}, "small_straight": {"does": "pierce 7"}},
    characters={
        "ann": {
            "power": {"damage": 6},
            "defence": [*BARE[1:], {"block": 2}],
            "on": {"turn_start": "may lose 4 life", "turn_end": "may foe loses 2 life"},
        },
    },
    cards={
        "jab": {"kind": "attack", "amount": 3, "count": 5},
        "shield": {"kind": "shield", "count": 4},
        "potion": {"kind": "heal", "amount": 2, "count": 4},
        "meteor": {"kind": "attack", "amount": 1, "count": 0},
    },
)
ABSENT_CHANGES = {"cards.meteor.amount": 1000}, {"cards.meteor.does": "may deal d6, gain 1 card"}


def mirror(*strategies):
    return [Player("ann", strategy, type(strategy).__name__) for strategy in strategies]


def win_rate(rules, players, seat, games=2000):
    return Engine(rules, seed=1).tally(players, range(games)).wins[seat].sum() / games


def decisions_of(rules, seats, bots=None, games=500):
    experiment = Experiment(rules=rules, games=games, tournament={"seats": seats})
    results = choc_sim.run(experiment, bots=bots, jobs=1)
    return results, results.decisions(None, bots=bots)


@pytest.fixture(scope="module")
def against_greedy():
    return decisions_of(DUEL, ["ann:expert", "ann:greedy"])


def test_it_beats_greedy_even_as_a_subclass_that_takes_every_option():
    class Willing(Expert):
        def use_option(self, view):
            return True

    assert win_rate(DUEL, mirror(Greedy(), Expert()), seat=1) > 0.9
    greedy = win_rate(DUEL, mirror(Greedy(), Greedy()), seat=1)
    assert greedy + 0.15 < win_rate(DUEL, mirror(Greedy(), Willing()), seat=1) < 0.9


def test_it_declines_a_bad_option_and_takes_a_good_one(against_greedy):
    _, decisions = against_greedy
    # Far ahead, it wins whatever it answers.
    close = decisions.query("decision == 'option' and life <= opponent_life + 6")
    taken = close.groupby(["strategy", "option"])["answer"].mean()
    assert taken["greedy"].tolist() == [1, 1]
    assert taken["expert", BAD_OPTION] < 0.05
    assert taken["expert", GOOD_OPTION] > 0.9


def test_it_reaches_a_series_that_pays_only_by_its_sentence(against_greedy):
    results, _ = against_greedy
    uses = results.actions.set_index(["strategy", "source"])["uses_per_game"]
    assert uses["expert", "small_straight"] > uses["expert", "pair"]
    assert uses["greedy", "small_straight"] < uses["greedy", "pair"] / 5


def test_it_spares_a_dying_neighbour_who_wears_down_the_stronger_one():
    """One use of the power kills the gnat, but the hunter cannot beat the giant alone."""

    def character(life, power=0, **on):
        return {"start_life": life, "power": {"damage": power}, "defence": BARE, "on": on}

    game = {"start_life": 1, "hand_size": 0, "mana_pool": 20, "power_cost": 1}
    rules = Rules(
        game=DICE | game | {"start_mana": [8, 0, 0]},
        series={"pair": {"mana": 1}},
        characters={
            "hunter": character(24, power=3),
            "gnat": character(3, turn_end="foe loses 4 + d6 life"),
            "giant": character(36, turn_end="foe loses d6 life"),
        },
    )
    others = [Player(name, Greedy(), "greedy") for name in ("gnat", "giant")]
    with learning_hastily(rounds=80):
        sparing = win_rate(rules, [Player("hunter", Expert(), "expert"), *others], seat=0)
    assert win_rate(rules, [Player("hunter", Greedy(), "greedy"), *others], seat=0) < 0.05
    assert sparing > 0.7


def test_it_is_not_below_greedy_where_one_hit_kills():
    changes = {"series.*.damage": 20, "game.start_life": 20, "cards.strike.amount": 20}
    rules, games, rates = Rules.default().changed(changes).only(["brute", "healer"]), 20_000, []
    assert method_for(rules, 2) == "learning"
    for names in (("brute", "healer"), ("healer", "brute")):
        for seat in range(2):
            players = [Player(name, Greedy(), "greedy") for name in names]
            greedy = win_rate(rules, players, seat, games)
            players[seat] = Player(names[seat], Expert(), "expert")
            rates.append(win_rate(rules, players, seat, games) - greedy)
    assert np.mean(rates) > -0.002


def test_the_damage_that_it_expects_is_not_lessened_by_the_last_turns_block():
    rules = Rules.default().changed({"characters.brute.defence.6.block_percent": 100})
    shares = set()

    class Looking(Greedy):
        def choose_card(self, view):
            batch, question = view._waiting()
            shares.update(batch.read(question.blocks, "turn", "block_percent")[view.asked].tolist())
            return view.default

    Engine(rules, seed=1).tally([Player("brute", Looking(), "looking")] * 2, range(64))
    assert shares == {0}


def test_it_sees_neither_hidden_cards_nor_future_luck():
    rng, compared = np.random.default_rng(0), {}

    def twice(decide):
        def deciding(self, view):
            before = decide(self, view)[view.asked]
            change_what_is_hidden(view._batch.state, view.seat, len(view.rules.cards), rng)
            after = decide(self, view)
            assert np.array_equal(after[view.asked], before)
            compared.setdefault(decide.__name__, set()).update(before.tolist())
            return after

        return deciding

    decisions = "use_power", "choose_aim", "choose_card", "use_shield", "use_option"
    doubting = type(
        "Doubting", (Expert,), {each: twice(getattr(Expert, each)) for each in decisions}
    )
    engine = Engine(DUEL, seed=1, batch_size=32)  # What is hidden changes in one block alone.
    engine.tally(mirror(doubting(), doubting()), range(128))
    assert compared.keys() == set(decisions)
    assert all(len(compared[each]) > 1 for each in ("use_power", "choose_card", "use_option"))


def learnt_and_played(rules=DUEL, batch_size=None, origin=None, bot=Expert):
    """The weights and the games, from a process that has forgotten what it learnt."""
    weights = set()

    class Telling(bot):
        def choose_card(self, view):
            weights.add(self._weights_to_judge_by(view).tobytes())
            return super().choose_card(view)

    forget()
    engine = Engine(rules, 1, batch_size, origin=origin)
    outcomes = engine.outcomes(mirror(Telling(), bot()), range(150))
    [learnt] = weights
    return learnt, outcomes.winner.tolist(), outcomes.turns.tolist()


@pytest.fixture
def usual():
    with learning_hastily(rounds=6):
        yield learnt_and_played()


def test_longer_learning_gives_other_weights_and_games(usual):
    """Otherwise the tests below could not fail."""
    with learning_hastily(rounds=7):
        assert all(new != old for new, old in zip(learnt_and_played(), usual, strict=True))


def test_the_veteran_is_the_expert_with_eight_times_the_rounds(usual):
    veteran = learnt_and_played(bot=Veteran)
    with learning_hastily(rounds=8 * 6):
        assert learnt_and_played() == veteran != usual


def test_the_cpu_changes_nothing(usual, monkeypatch):
    monkeypatch.setenv("CHOC_SIM_CPU_FEATURES", "")
    assert learnt_and_played() == usual


def test_the_batch_changes_nothing(usual):
    assert learnt_and_played(batch_size=7) == usual


@pytest.mark.parametrize("share", [0, np.inf], ids=["never", "always"])
def test_gathering_the_asked_games_changes_nothing(usual, monkeypatch, share):
    monkeypatch.setattr(outlook, "_WORTH_GATHERING", share)
    assert learnt_and_played() == usual


def test_the_cache_changes_nothing_and_spares_the_learning(usual, tmp_path):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CHOC_SIM_CACHE", str(tmp_path))
        patch.setattr(self_play, "cached", choc_sim.cached)
        assert learnt_and_played() == usual
        patch.delattr(self_play, "practise")
        assert learnt_and_played() == usual


def test_an_unseated_character_and_an_absent_card_change_nothing(usual):
    bystander = {"power": {"does": "may gain d6 life"}, "defence": BARE}
    bystander["on"] = {"turn_start": "may gain 1 wild", "hurt": "may lose 1 card"}
    changes = ABSENT_CHANGES[0] | ABSENT_CHANGES[1]
    assert learnt_and_played(DUEL.changed(changes, add={"characters.abe": bystander})) == usual


NEARBY = DUEL.changed({"characters.ann.power.damage": 7})


@pytest.mark.parametrize(
    ("changes", "is_near"),
    [
        ({"game.power_cost": 4, "game.start_life": 35}, True),
        ({"characters.ann.start_life": 31, "characters.ann.power.heal": 1}, True),
        ({"series.small_straight.does": "pierce 8", "cards.jab.count": 6}, True),
        ({"game.start_life": 90}, False),
        ({"game.power_cost": 2}, False),
        ({"characters.ann.on.turn_end": "may foe loses 1 life"}, True),
        ({"characters.ann.on.turn_end": "may foe loses 0 life"}, False),
        ({"characters.ann.power.heal": 6}, False),
        ({"series.small_straight.does": "pierce 20"}, False),
        ({"series.small_straight.does": "gain 7 life"}, False),
        ({"characters.ann.on.turn_end": ""}, False),
        ({"cards.jab.count": 40}, False),
        ({"cards.meteor.count": 1}, False),
        ({"readings.standing_shield": True}, False),
    ],
    ids=str,
)
def test_only_a_nearby_variant_starts_from_its_origin(changes, is_near):
    variant = DUEL.changed(changes)
    assert (starting_point(variant, 2, DUEL) is not None) == is_near
    share = learning_seconds(variant, 2, DUEL) / learning_seconds(DUEL, 2, DUEL)
    assert share == pytest.approx(0.1 if is_near else 1)


def test_there_is_no_starting_point_in_the_same_rules_in_other_shapes_or_for_tables():
    plain, newcomer = Rules.default(), {"characters.abe": {"power": {}, "defence": BARE}}
    dearer = plain.changed({"game.power_cost": 6}).only(["brute", "rogue"])
    assert starting_point(dearer, 3, plain).fingerprint == plain.only(dearer.characters).fingerprint
    assert starting_point(dearer, 2, plain) is None
    assert starting_point(NEARBY, 2, None) is None
    assert starting_point(DUEL.changed(ABSENT_CHANGES[0]), 2, DUEL) is None
    assert starting_point(NEARBY.changed(add=newcomer), 2, DUEL) is None
    assert starting_point(NEARBY.changed(add={"tokens.luck": {}}), 2, DUEL) is None


def test_a_nearby_variant_takes_a_tenth_of_the_rounds_whichever_is_learnt_first(monkeypatch):
    rounds, practise = [], self_play.practise

    def counting(known, lineups, course, chance):
        rounds.append(course.rounds)
        return practise(known, lineups, course, chance)

    def play(rules):
        engine = Engine(rules, 1, origin=DUEL)
        return engine.outcomes(mirror(Expert(), Expert()), range(150)).turns.tolist()

    monkeypatch.setattr(self_play, "practise", counting)
    with learning_hastily(rounds=10):
        assert play(DUEL) != (after_its_origin := play(NEARBY))
        assert rounds == [10, 1, 1]
        forget()
        assert play(NEARBY) == after_its_origin != learnt_and_played(NEARBY)[2]


def test_a_change_that_no_game_meets_ends_in_the_same_weights_from_a_warm_start(usual):
    variant = DUEL.changed({"game.extra_rolls": 2, "game.start_mana.3": 1})
    assert starting_point(variant, 2, DUEL) is not None
    assert learnt_and_played(variant, origin=DUEL) == usual


def test_experts_with_different_starting_points_are_never_pooled():
    def key_of_the_variant(reference):
        experiment = Experiment(
            rules=DUEL.changed({"characters.ann.power.damage": reference}),
            variants={"same": {"characters.ann.power.damage": 7}},
            tournament={"seats": ["ann:expert"] * 2},
        )
        *_, (_, matchup) = keyed_matchups(make_plan(experiment))
        return matchup.key

    six, eight, far, further = map(key_of_the_variant, (6, 8, 20, 30))
    assert len({six, eight, far}) == 3
    assert far == further


def test_an_absent_card_gives_a_delta_of_exactly_0_in_an_ordinary_duel():
    experiment = Experiment(
        games=2000,
        add={"cards.meteor": {"kind": "attack", "amount": 1, "count": 0}},
        variants=dict(zip(("huge", "written"), ABSENT_CHANGES, strict=True)),
        tournament={"characters": ["brute", "healer"], "strategies": ["expert"]},
    )
    results = choc_sim.run(experiment, jobs=1)
    assert results.characters.query("variant != 'baseline'")["delta"].tolist() == [0] * 4
    games = results.matchups.groupby(["lineup", "seat"])[["wins", "mean_turns"]]
    assert (games.nunique() == 1).all(axis=None)
