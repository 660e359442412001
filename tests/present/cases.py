"""Small runs of every shape that a report has to cope with."""

import copy
from functools import cache

import pandas as pd

import choc_sim
from choc_sim import Experiment, Rules
from tests.analysis.runs import results_of

TRIO = ["brute", "healer", "rogue"]
PAIR = TRIO[:2]
FIGHTER = {"power": {"damage": 9}, "defence": [{}] * 6}
LONG = "Chevalière de la Table ronde " * 6
AWKWARD = ["$5 or $x^$", "_hidden", "<b>&amp;\"x'", "龍の戦士🐉", f"{LONG}A", f"{LONG}B"]


def _duels(**keys):
    return [{"characters": TRIO, **keys}]


def _awkward():
    keys = Rules.default().model_dump(exclude_none=True)
    keys["characters"] = dict(zip(AWKWARD, keys["characters"].values(), strict=True))
    keys["cards"] = dict(zip(AWKWARD, keys["cards"].values(), strict=False))
    return {
        "title": "</title><script>document.title = 'run'</script> {{ 7 * 7 }}",
        "rules": Rules(**keys),
        "sweep": {"game.power_cost": [4, 5]},
        "variants": {name: {"game.start_life": 30} for name in AWKWARD},
        "bots": {"_$bot$": {"strategy": "greedy"}},
        "tournament": [{"name": "../..\\CON: <i>$1$ " + LONG, "strategies": ["_$bot$"]}],
    }


def _two_cards():
    """Each card's worth takes every game again, twice."""
    keys = Rules.default().model_dump(exclude_none=True)
    deck = {name: keys["cards"][name] | {"count": 15} for name in ("jab", "shield")}
    return Rules(**keys | {"cards": deck})


KEYS = {
    "plain": {"tournament": _duels()},
    "full": {
        "rules": _two_cards(),
        "card_worth": True,
        "sweep": {"game.power_cost": [7, 3, 5]},
        "variants": {"frail": {"characters.brute.start_life": 30}, "same": {"game.rolls": 3}},
        "tournament": [
            *_duels(name="duels", strategies=["random", "greedy"]),
            *_duels(name="meeting", strategies=["greedy", "hoarder"], mix=True),
        ],
    },
    "many variants": {
        "sweep": {"game.start_life": range(11, 61), "game.power_cost": range(1, 11)},
        "tournament": [{"characters": PAIR}],
    },
    "words": {
        "sweep": {
            "cards.jab.kind": ["attack", "heal", "mana"],
            "readings.card_optional": [False, True],
            "characters.brute.power": [{"damage": 3, "heal": 2}, {"damage": 20, "heal": 9}],
            "game.rolls": [2, 3],
        },
        "tournament": [{"characters": PAIR}],
    },
    "tables": {"tournament": [*_duels(players=3), {"players": 4, "characters": [*TRIO, "mystic"]}]},
    "exact seats": {
        "sweep": {"bots.saver.reserve": [1, 4, 16, 64]},
        "bots": {"saver": {"strategy": "hoarder"}},
        "tournament": [{"seats": ["brute:greedy", "brute:saver"]}],
    },
    "crowd without cards": {
        "add": {f"characters.fighter {n}": FIGHTER | {"start_life": 40 + 2 * n} for n in range(14)},
        "set": {"game.hand_size": 0},
        "sweep": {"game.power_cost": [4, 5]},
        "tournament": [{}],
    },
    "nobody wins": {"set": {"game.max_turns": 1}, "tournament": _duels()},
    "awkward names": _awkward(),
}


PARTIAL = {
    "partial": lambda variant, lineup, blank: (
        0 if blank or "=3" in variant.name or lineup.strategies == ("random", "random") else 40
    ),
    "one line-up played": lambda variant, lineup, blank: 9 * (lineup.characters == (*PAIR,)),
    "nothing played": lambda variant, lineup, blank: 0,
}
WHAT_IFS = {"prices": True, "causes": True, "set": {"game.hand_size": 0}, "tournament": _duels()}
CASES = [*KEYS, *PARTIAL, "abilities", "what-ifs"]
EXTRA_DAMAGE = 12.0


def with_sources(kinds):
    """The plain run, with a further source of damage of each kind for every character."""
    results = copy.copy(case("plain"))
    rows = results.actions.drop_duplicates("character")
    added = [rows.assign(kind=kind, life_taken_per_game=EXTRA_DAMAGE) for kind in kinds]
    results.actions = pd.concat([results.actions, *added])
    return results


@cache
def case(name):
    if name == "abilities":
        return with_sources(["ability", "token"])
    if name == "what-ifs":
        return choc_sim.run(Experiment(games=1_000, **WHAT_IFS), jobs=1, quiet=True)
    if name in PARTIAL:
        return results_of(PARTIAL[name], **KEYS["full"])
    return results_of(games=1 if name == "nobody wins" else 200, **KEYS[name])
