"""A person's game: legal moves, real dice, hidden cards, and the expert's advice."""

import json
from collections import Counter
from pathlib import Path
from random import Random
from statistics import fmean, stdev

import pytest

import choc_sim
from choc_sim import Aim, Experiment, InputError, Rules
from choc_sim._game.gameplay.state import CLAIMED, DECISIONS, NONE
from choc_sim._studio.playing.advice import _with_dice, advice_after
from choc_sim._studio.playing.match import Cup, Match, Move, Setup, match_after
from choc_sim._studio.playing.sight import sight_after
from tests.studio.drafts import SMALL

DUEL = Rules.from_file(SMALL)
WITH_ABILITIES = Rules.from_file(
    Path(__file__).parents[1] / "commands/replay/abilities.toml"
).changed({"game.start_life": 14}, add={"cards": {"encore": {"kind": "extra_dice", "count": 3}}})


def duel(rules=DUEL, seed=1, bot="greedy"):
    return Setup(rules, rules, (("ogre", None), ("nun", bot)), seed)


def sights_of_a_game(setup):
    """The person picks by lot among what is offered."""
    luck, moves = Random(setup.seed), []
    while question := (sight := sight_after(setup, moves))["question"]:
        yield sight
        if question.get("cup", {}).get("rollsLeft") and luck.random() < 0.5:
            moves.append(Move(rerolled=tuple(luck.sample(range(5), 3))))
        else:
            moves.append(Move(luck.choice(question["legal"])))
    yield sight


def test_every_move_on_offer_can_be_played_to_the_end():
    seats, asked = (("hexer", "random"), ("jester", None), ("monk", "hoarder")), set()
    for seed in range(12):
        *sights, last = sights_of_a_game(Setup(WITH_ABILITIES, WITH_ABILITIES, seats, seed))
        asked |= {sight["question"]["decision"] for sight in sights}
        assert "wins after" in last["log"][-1][0] or "A draw" in last["log"][-1][0]
        assert all(sight["log"][:-1] == last["log"][: len(sight["log"]) - 1] for sight in sights)
        if asked == set(DECISIONS):
            break
    assert asked == set(DECISIONS)


def test_the_page_cannot_tell_what_a_bot_holds():
    """But for the dice, deals that give the person the same hand must look the same."""
    rules = DUEL.changed({"game.hand_size": 1})
    seen, hidden = {}, {}
    for seed in range(30):
        sight = sight_after(duel(rules, seed), [])
        sight["question"] = None
        hand = sight["hand"]
        assert seen.setdefault(hand, json.dumps(sight)) == json.dumps(sight)
        hidden.setdefault(hand, set()).add(match_after(duel(rules, seed), []).game.now.hands[1])
    assert max(map(len, hidden.values())) > 1


def test_the_log_names_only_the_persons_draws():
    *_, last = sights_of_a_game(duel())
    lines = [line for paragraph in last["log"] for line in paragraph]
    assert {line for line in lines if line.startswith("nun draws")} == {"nun draws a card"}
    assert all("and holds" in line for line in lines if line.startswith("ogre draws"))
    assert not any("nun" in line and "holds" in line for line in lines)


def test_kept_dice_stay_and_the_claim_pays():
    setup = duel(DUEL.changed({"game.hand_size": 0, "characters.nun.defence": [{}] * 6}), seed=3)
    first = list(sight_after(setup, [])["question"]["cup"]["dice"])
    moves = [Move(rerolled=(0, 4))]
    question = sight_after(setup, moves)["question"]
    dice = list(question["cup"]["dice"])
    most = max(Counter(dice).values())
    assert (dice[1:4], question["cup"]["rollsLeft"]) == (first[1:4], 0)
    assert most >= 2
    assert question["legal"] == [NONE, 0, 1][: min(most, 3)]
    after = sight_after(setup, [*moves, Move(0)])
    kept, rolled = (" ".join(map(str, sorted(each))) for each in (first[1:4], dice))
    assert after["log"][1][2] == f"ogre keeps {kept} and rerolls to {rolled}"
    assert after["log"][1][-2] == "Life: ogre 14, nun 12 (-2)"


@pytest.mark.parametrize("move", [Move(5), Move(-2), Move(rerolled=(5,)), Move(CLAIMED)])
def test_an_illegal_move_changes_nothing(move):
    match = Match(duel())
    for _ in range(2):  # With dice on the table, and then with a card to play.
        before = match.game.pending, match.game.now, match.cup and list(match.cup.dice)
        with pytest.raises(InputError):
            match.play(move)
        assert (match.game.pending, match.game.now, match.cup and match.cup.dice) == before
        if match.cup:
            match.play(Move(NONE))


def test_a_game_follows_from_its_moves():
    setup, moves = duel(bot="random"), [Move(rerolled=(0, 1)), Move(NONE)]
    *_, step_by_step = (sight_after(setup, moves[:count]) for count in range(3))
    sight_after(duel(seed=2), [])
    assert sight_after(setup, moves) == step_by_step


def test_a_wild_turns_as_few_dice_as_it_can():
    cup = Cup(DUEL.character("nun"), rolls=1, wilds=2, luck=Random(0))
    cup.dice = [6, 2, 2, 4, 5]
    assert (cup.series_met(0), cup.series_met(2)) == ([0], [0, 1])
    cup.claim(1)
    assert (len(cup.throws[-1].turned), cup.throws[-1].dice.count(2)) == (1, 3)
    with pytest.raises(InputError):
        cup.reroll([0])


def test_advice_on_dice_has_the_exact_chances():
    cup = Cup(DUEL.character("nun"), rolls=2, wilds=0, luck=Random(0))
    cup.dice = [3, 1, 3, 6, 5]
    move, answers = _with_dice(cup, Aim(bonus={"three_of_a_kind": 1}))
    # Another 3 among three dice, or three others that are alike.
    assert move.rerolled == (1, 3, 4)
    assert answers[CLAIMED + 1] == pytest.approx(1 - (5 / 6) ** 3 + 5 / 216)
    assert sum(answers.values()) == pytest.approx(1)


def test_the_expert_takes_a_sure_win():
    setup = duel(DUEL.changed({"game.start_mana": [2, 0], "characters.ogre.power.damage": 14}))
    advice = advice_after(setup, [])
    assert (advice["answer"], advice["chance"]) == (1, 1)


def test_the_chance_of_winning_is_that_of_whole_games():
    """Averaged over first rolls and hands, it is the expert's win rate from that seat."""
    seats = {"seats": ["ogre:expert", "nun:hoarder"]}
    experiment = Experiment(rules=DUEL, tournament=seats, games=20_000)
    rate = choc_sim.run(experiment, jobs=1, quiet=True).matchups["win_rate"].iloc[0]
    chances = [advice_after(duel(seed=seed, bot="hoarder"), [])["chance"] for seed in range(16)]
    assert fmean(chances) == pytest.approx(rate, abs=3 * stdev(chances) / 4)
    assert 0 < stdev(chances) < 0.1


def test_asking_for_advice_leaves_the_game_alone():
    moves = [Move(NONE)]
    plain = sight_after(duel(), moves)
    advice_after(duel(), [])
    assert sight_after(duel(), moves) == plain
