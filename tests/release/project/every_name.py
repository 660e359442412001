"""A program written against release 1.0.0, with every public name and documented argument."""

from dataclasses import replace
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import choc_sim
from choc_sim import (
    SKIP,
    Aim,
    BotError,
    Character,
    Experiment,
    InputError,
    Replay,
    Results,
    Rules,
    Solver,
    Strategy,
    Tuning,
    View,
    __version__,
    cached,
    check_strategy,
    compiled,
    load,
    replay,
    run,
    solve,
    tune,
)
from choc_sim.strategies.expert import Expert
from choc_sim.strategies.greedy import Greedy
from choc_sim.strategies.hoarder import Hoarder
from choc_sim.strategies.monte_carlo import MonteCarlo
from choc_sim.strategies.optimal import Optimal
from choc_sim.strategies.random import Random


def refusal(kind, function, *arguments, **keywords):
    try:
        function(*arguments, **keywords)
    except kind as error:
        return str(error)
    raise AssertionError(f"{function} raised no {kind.__name__}")


assert __version__[0].isdigit()
assert {"run", "SKIP", "__version__"} <= set(choc_sim.__all__)

# Rules

shipped = Rules.default()
assert shipped.assumed
assert "CHOC" in shipped.name
house = Rules.from_file(path="house.toml")
game, readings = house.game, house.readings
assert (game.start_life, game.hand_size, game.mana_pool, game.power_cost) == (24, 3, 9, 4)
assert (game.rolls, game.extra_rolls, game.max_turns, game.start_mana[2]) == (3, 2, 30, 2)
assert (readings.overheal, readings.defence_on_miss) == (0, True)
assert not (readings.card_optional or readings.block_covers_card or readings.defence_after_power)
assert not (readings.dying_counter or readings.standing_shield)
six = house.series["triple_six"]
assert (six.pattern, list(six.faces), six.unblockable) == ("three_of_a_kind", [6], True)
assert (six.damage, six.mana, six.heal) == (6, 0, 0)
jab = house.cards["jab"]
assert (jab.kind, jab.amount, jab.count) == ("attack", 2, 5)
assert list(house.characters) == ["ogre", "fée", "Dr. No"]
assert house.characters["ogre"].power.cost == 5

ogre = house.character(name="ogre")
assert isinstance(ogre, Character)
assert (ogre.name, ogre.start_life, ogre.power_cost) == ("ogre", 28, 5)
assert (ogre.power.damage, ogre.power.heal, ogre.power.steal, ogre.power.drain) == (10, 0, 0, 1)
face = ogre.defence[3]
assert (face.block, face.block_percent) == (1, 34)
assert (face.heal, face.mana, face.counter, face.steal, face.drain) == (0, 0, 0, 0, 0)
assert list(ogre.series) == list(house.series)

rebuilt = Rules(game=game, series=house.series, characters=house.characters, cards=house.cards)
assert rebuilt.fingerprint == house.fingerprint
fiery = house.changed(
    changes={"characters.*.start_life": 40},
    add={"cards.fireball": {"kind": "attack", "amount": 6, "count": 2}},
)
assert (fiery.character("fée").start_life, fiery.cards["fireball"].amount) == (40, 6)
assert set(house.only(characters=["ogre", "fée"]).characters) == {"ogre", "fée"}
assert house.with_blank(card="jab").cards["jab"].kind == "blank"
assert "power_cost" in refusal(InputError, house.changed, {"game.power_cots": 4})

# Bots

aim = Aim(damage=1, mana=1.5, heal=1, bonus={"large_straight": 1}, rolls=2)
assert (aim.damage, aim.mana, aim.heal, aim.rolls) == (1, 1.5, 1, 2)
assert aim.bonus == {"large_straight": 1}
assert aim.worths(character=ogre)[:3] == (1.5, 3, 6)
assert replace(aim, rolls=1).rolls == 1
five = Aim(bonus={"five_of_a_kind": 1}).chances(character=ogre, rolls=1)[-1]
assert abs(five - 1 / 1296) < 1e-9

assert (Hoarder(reserve=3, panic_life=7).reserve, Hoarder().panic_life) == (3, 10)
assert MonteCarlo(rollouts=8).rollouts == 8
assert Optimal(against="hoarder", reserve=1, panic_life=4).against == "hoarder"
assert all(isinstance(bot(), Strategy) for bot in (Expert, Greedy, MonteCarlo, Optimal, Random))


@compiled
def doubled(numbers):
    return numbers * 2


def prices():
    return {"prices": np.arange(3)}


assert doubled(np.arange(3)).tolist() == [0, 2, 4]
assert cached(name="prices", key=house.fingerprint, build=prices)["prices"].tolist() == [0, 1, 2]


def look_at(view):
    assert isinstance(view, View)
    games, seats, cards = len(view), len(view.characters), len(view.rules.cards)
    assert view.character.name == view.characters[view.seat].name
    assert view.extra_dice in (False, True)
    own = [view.default, view.life, view.mana, view.pool, view.turn]
    theirs = [view.opponent, view.opponent_life, view.opponent_mana]
    pending = [view.dice_damage, view.unblockable_damage, view.card_damage]
    by_seat = [view.all_life, view.all_mana, view.standing_shields]
    by_card = [view.hand, view.discards, view.unseen]
    assert {row.shape for row in [*own, *theirs, *pending, view.asked, view.random()]} == {(games,)}
    assert {rows.shape for rows in by_seat} == {(seats, games)}
    assert {rows.shape for rows in by_card} == {(cards, games)}
    assert all(rows.dtype == np.int32 for rows in [*own, *theirs, *pending, *by_seat, *by_card])


class Curious(Strategy):
    def __init__(self, reserve: int = 6):
        self.reserve = reserve

    def check(self, rules, players):
        super().check(rules, players)
        if players == 4:
            raise ValueError("too crowded")

    def aims(self, rules, character):
        return [*super().aims(rules, character), aim]

    def card_order(self, rules, character):
        return list(super().card_order(rules, character))

    def use_power(self, view):
        look_at(view)
        return np.logical_and(super().use_power(view), view.mana >= self.reserve)

    def choose_aim(self, view):
        return np.where(view.life < 10, 1, super().choose_aim(view))

    def choose_card(self, view):
        skips = view.rules.readings.card_optional & (view.turn == 1)
        return np.where(skips, SKIP, super().choose_card(view))

    def use_shield(self, view):
        look_at(view)
        return super().use_shield(view)

    def choose_victim(self, view):
        return super().choose_victim(view)


class Dreamer(Greedy):
    def use_power(self, view):
        assert view.rollouts([False, True], 2).shape == (2, len(view))
        scores = view.rollouts(answers=[False, True], count=2, score=np.tanh)
        return scores[1] >= scores[0]


class Broken(Greedy):
    def use_power(self, view):
        raise RuntimeError("out of order")


class Perfect(Strategy):
    def __init__(self):
        self.solver = Solver(against=Greedy())

    def check(self, rules, players):
        self.solver.check(rules=rules, players=players)

    def use_power(self, view):
        return self.solver.best_move(view=view).use_power

    def choose_aim(self, view):
        return self.solver.best_move(view).worths


assert isinstance(check_strategy(strategy=Curious(), rules=house, games=20), list)
assert "out of order" in refusal(BotError, check_strategy, Broken(), house)

# Experiments and results

experiment = Experiment(
    title="Every name",
    rules=house,
    seed=2,
    games=10,
    sweep={"game.power_cost": range(3, 5), "bots.curious.reserve": [4, 8]},
    variants={"frail": {"characters.ogre.start_life": 20}},
    tournament=[
        {"name": "alike", "strategies": ["greedy"]},
        {"name": "mixed", "strategies": ["curious", "greedy"], "mix": True},
    ],
)
assert experiment.title == "Every name"
assert experiment.rules.fingerprint == house.fingerprint
assert experiment.variants["game.power_cost=3, bots.curious.reserve=4"].game.power_cost == 3
assert Experiment(**experiment.to_dict()).variants.keys() == experiment.variants.keys()
plain = experiment.changed(sweep=None, variants=None, tournament=[{"strategies": "mine"}])
assert list(plain.variants) == ["baseline"]
assert Experiment(rules="house.toml", tournament={"players": 3}).rules.name == house.name

bots = {"curious": Curious()}
results = run(
    experiment=experiment, bots=bots, games=40, seed=5, jobs=1, out="mine", fresh=True, cluster=None
)
assert isinstance(results, Results)
assert (results.title, results.games_played, results.partial) == ("Every name", 5_760, False)
assert results.seconds > 0
assert results.reference in experiment.variants
assert sorted(results.strongest_first) == ["curious", "greedy"]
tables = ["summary", "characters", "cards", "seats", "strategies", "head_to_head", "matchups"]
for name in [*tables, "actions", "lengths"]:
    assert isinstance(getattr(results, name), pd.DataFrame)
    assert results.tables[name].equals(getattr(results, name))
assert {"edge", "edge_low", "edge_high", "verdict"} <= set(results.verdicts)
assert results.findings
for finding in results.findings:
    assert isinstance(finding.text, str)
    assert isinstance(finding.kind, str)
    assert all(isinstance(subject, str) for subject in finding.subjects)
    assert not finding.variant or finding.variant in experiment.variants
    assert not finding.tournament or finding.tournament in ("alike", "mixed")
    assert not finding.strategy or finding.strategy in ("curious", "greedy")
assert load(folder="mine").characters.equals(results.characters)

dreamt = run(plain, bots={"mine": Dreamer()}, jobs=1)
dreamt.save(folder="saved")
for name in ("characters.csv", "run.json", "results.xlsx", "report.html"):
    assert Path("saved", name).is_file()

plot = results.plot
where = {"variant": results.reference, "tournament": "alike", "strategy": "greedy"}
for draw in (
    *(plot.sweep, plot.gap_map, plot.gaps, plot.deltas, plot.characters, plot.matchups),
    *(plot.cards, plot.damage, plot.seats, plot.first_seat, plot.lengths),
):
    figure, ax = plt.subplots()
    assert draw(ax=ax, **where) is ax
    plt.close(figure)
for ax in (
    plot.strategies(tournament="mixed"),
    plot.sweep(path="game.power_cost", of="character"),
    plot.sweep(path="game.power_cost", of="seat"),
    plot.sweep(path="bots.curious.reserve", of="strategy"),
    plot.gap_map(paths=["bots.curious.reserve", "game.power_cost"]),
):
    assert ax.has_data()
    plt.close(ax.figure)
assert refusal(InputError, dreamt.plot.sweep)

told = replay(
    run="mine",
    variant=results.reference,
    tournament="mixed",
    lineup="ogre:curious vs fée:greedy",
    game=3,
    find=None,
    bots=bots,
)
assert isinstance(told, Replay)
assert (told.variant, told.tournament, told.game) == (results.reference, "mixed", 3)
assert told.lineup == "ogre:curious vs fée:greedy"
assert (told.outcome, told.winner) in [("win", 1), ("win", 2), ("timeout", None)]
assert len(told.life) == len(told.mana) == told.turns + 1
assert (told.life[0], told.mana[0]) == ((28, 20), (0, 1))
assert "Turn 1" in str(replay(results, find="upset"))

# Solving and tuning

duel = Experiment.from_file(path="perfect.toml").changed(
    bots=None, tournament=[{"seats": ["Dr. No:mine", "fée:greedy"]}]
)
exact = solve(experiment=duel, bots={"mine": Optimal()}, out="exact")
assert exact["plays"].tolist() == ["best response to greedy", "greedy"]
assert exact.attrs["notes"]
assert Path("exact/exact.csv").is_file()
played = run(duel, bots={"mine": Perfect()}, games=400, jobs=1).matchups
assert abs(played["win_rate"][0] - exact["win_rate"][0]) < 0.1
assert refusal(ValueError, Solver().check, house, 2)

tuning = tune(
    experiment="tune_met.toml", bots={}, seed=4, jobs=1, out="tuned", fresh=True, cluster=None
)
assert isinstance(tuning, Tuning)
assert (tuning.met, tuning.verdict, list(tuning.obstacles)) == (True, "met", [])
assert tuning.title == "Goals that can be met"
assert tuning.rules.fingerprint == Rules.from_file("tuned/rules.toml").fingerprint
assert {"path", "before", "after"} <= set(tuning.changes)
assert set(tuning.figures["verdict"]) == {"met"}
assert set(tuning.contributions["path"]) == set(tuning.changes["path"])
assert tuning.confirmation_seed != 4
assert tuning.games_played > 0

for shown in (house, experiment, results, told, tuning):
    assert "<" in shown._repr_html_()

print("Every name works.")
