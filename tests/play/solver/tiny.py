"""A duel small enough for brute force, in which every rule can come into play."""

from choc_sim import Rules
from choc_sim._play.solver.exact_rates import solve_lineup
from choc_sim.strategies.greedy import Greedy
from choc_sim.strategies.hoarder import Hoarder
from choc_sim.strategies.optimal import Optimal

NAMES = ("ann", "bob")
HOARDING = {"reserve": 1, "panic_life": 1}
BOTS = {"optimal": Optimal(), "greedy": Greedy(), "hoarder": Hoarder(**HOARDING)}

TINY = Rules(
    game={
        "start_life": 5,
        "hand_size": 0,
        "mana_pool": 3,
        "power_cost": 2,
        "rolls": 2,
        "extra_rolls": 1,
        "max_turns": 7,
    },
    series={
        "three_of_a_kind": {"damage": 1, "mana": 2},
        "small_straight": {"damage": 3},
        "full_house": {"mana": 3},
    },
    characters={
        "ann": {
            "power": {"damage": 3, "heal": 1},
            "defence": [{}, {}, {"block": 1}, {"heal": 1}, {"counter": 2}, {"mana": 1}],
        },
        "bob": {
            "power": {"damage": 2, "heal": 2},
            "defence": [{}, {"block": 2}, {"counter": 1}, {"counter": 1}, {"heal": 2}, {}],
        },
    },
)

EVERYTHING = {
    "readings.overheal": 1,
    "readings.defence_on_miss": False,
    "readings.defence_after_power": True,
    "readings.dying_counter": True,
    "game.start_mana.2": 1,
    "series.three_of_a_kind.faces": [1, 2, 5, 6],
    "series.three_of_a_kind.unblockable": True,
    "series.full_house.pattern": "two_pairs",
    "series.full_house.heal": 1,
    "characters.ann.power.steal": 1,
    "characters.bob.power.drain": 1,
    "characters.bob.power.cost": 1,
    "characters.bob.defence.1.steal": 1,
    "characters.ann.defence.6.drain": 1,
    "characters.ann.defence.3.block_percent": 60,
    "characters.ann.start_life": 4,
}


def solved(rules, *strategies):
    strategies = [BOTS.get(strategy, strategy) for strategy in strategies]
    return solve_lineup(rules, NAMES, strategies, lambda stage, turns: None).rates


def score(rates):
    return rates.wins[0] - rates.wins[1]
