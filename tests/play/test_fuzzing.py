"""Generated input, most of it valid. What is valid plays; the rest gets an InputError."""

import json
import tomllib
from collections import Counter
from datetime import date
from functools import reduce
from random import Random

import pytest
import tomlkit

from choc_sim import Experiment, InputError, Rules
from choc_sim._base import limits
from choc_sim._engine.engine import Engine, Player
from choc_sim._game.rules import DEFAULT_FILE
from choc_sim._play.plan_json import plan_from_json, plan_to_json
from choc_sim._play.planning import make_plan

CASES = 200
GAMES = 16
SHIPPED = Rules.default()
CHARACTERS = list(SHIPPED.characters)

# Paths that no two values make conflict, with the lowest and the highest that each takes.
NUMBERS = {
    "game.start_life": (1, limits.AMOUNT),
    "game.mana_pool": (0, limits.AMOUNT),
    "game.power_cost": (1, limits.AMOUNT),
    "game.rolls": (1, limits.ROLLS),
    "game.extra_rolls": (1, limits.ROLLS),
    "game.hand_size": (1, 8),
    "game.max_turns": (1, 600),
    "cards.jab.count": (1, 40),
    "cards.jab.amount": (0, limits.AMOUNT),
    **{f"characters.{name}.start_life": (1, limits.AMOUNT) for name in CHARACTERS},
    **{f"characters.{name}.power.damage": (0, limits.AMOUNT) for name in CHARACTERS},
    **{f"characters.{name}.power.heal": (0, limits.AMOUNT) for name in CHARACTERS},
    **{f"characters.{name}.defence.6.block": (0, limits.AMOUNT) for name in CHARACTERS},
    **{f"series.{name}.damage": (0, limits.AMOUNT) for name in SHIPPED.series},
}
FLAGS = [f"readings.{name}" for name, value in SHIPPED.readings if isinstance(value, bool)]
WORDS = """* 0 7 min max game readings series characters cards bots careful brute jab power defence
damage cost faces pattern pair kind blank attack count reserve strategy greedy brute:greedy"""
ODD_VALUES = [
    *(-1, 0, 3, 10**30, 2.5, float("nan"), float("inf"), True, None, date(2000, 1, 1), "", "é\0"),
    *([], [1], [[1]], ["brute"], {}, {"min": 1}, {"damage": 1}, {"min": 2, "max": 3}),
    *WORDS.split(),
]
SCRAPS = [*"[]{}=,.\"'#\\\n *é“\x00", "[[", '"""', "1e999", "-", *WORDS.split()]


def number(luck, path):
    """Mostly a plausible value, and now and then the highest allowed."""
    low, high = NUMBERS[path]
    return high if luck.random() < 0.05 else luck.randint(low, min(high, 30))


def changes(luck, paths):
    return {path: number(luck, path) for path in paths}


def value_at(rules, path):
    def enter(table, key):
        return table[int(key) - 1] if isinstance(table, list) else table[key]

    return reduce(enter, path.split("."), rules.model_dump(mode="json"))


def valid_rules(luck):
    """The keys of a rules file, and values that the rules must then have."""
    keys = tomllib.loads(DEFAULT_FILE.read_text(encoding="utf-8"))
    wanted = changes(luck, luck.sample(list(NUMBERS), 8))
    if luck.random() < 0.2:
        wanted[luck.choice(FLAGS)] = luck.random() < 0.5
    for path, value in wanted.items():
        *way, last = path.split(".")
        table = keys
        for key in way:
            table = table[int(key) - 1] if isinstance(table, list) else table[key]
        table[last] = value
    return keys, wanted


def valid_experiment(luck):
    """The keys of an experiment file, and values that its last variant must then have."""
    paths = luck.sample(list(NUMBERS), 7)
    fixed, named = changes(luck, paths[:3]), changes(luck, paths[3:5])
    if luck.random() < 0.2:
        named[luck.choice(FLAGS)] = luck.random() < 0.5
    sweep = {path: sorted({number(luck, path), number(luck, path)}) for path in paths[5:]}
    swept = {path: values[-1] for path, values in sweep.items()}
    if luck.random() < 0.3:
        sweep["bots.careful.reserve"] = {"min": 1, "max": 2}
    players = luck.choice([2, 2, 3])
    cast = luck.sample([*CHARACTERS, "Fée"], 3)
    strategies = luck.sample(["greedy", "random", "hoarder", "careful"], 3)
    seats = [f"{name}:{bot}" for name, bot in zip(cast, strategies, strict=True)]
    tournament = {"players": players, "characters": cast, "strategies": strategies[:2]}
    tournament |= {key: luck.random() < 0.5 for key in ("mix", "mirrors")}
    keys = {
        "seed": luck.randrange(limits.SEED),
        **luck.choice([{"games": 100}, {"precision": 0.01}]),
        "add": {"characters.Fée": {"power": {"damage": 9}, "defence": [{}, {}, {}, {}, {}, {}]}},
        "set": fixed,
        "sweep": sweep,
        "variants": {"other": named},
        "bots": {"careful": {"strategy": "hoarder", "reserve": luck.randint(0, 9)}},
        "tournament": [luck.choice([tournament, {"seats": seats[:players]}])],
        "tune": {"vary": {"game.rolls": {"min": 1, "max": 3}}},
    }
    return keys, fixed | named | swept


def slots(data):
    for key, value in data.items() if isinstance(data, dict) else enumerate(data):
        yield data, key
        if isinstance(value, dict | list):
            yield from slots(value)


def with_odd_value(luck, keys):
    holder, key = luck.choice(list(slots(keys)))
    holder[key] = luck.choice(ODD_VALUES)
    return keys


def with_odd_key(luck, keys):
    holder, key = luck.choice([slot for slot in slots(keys) if isinstance(slot[0], dict)])
    parts = key.split(".")
    parts[luck.randrange(len(parts))] = luck.choice(WORDS.split())
    holder[".".join(parts)] = holder.pop(key)
    return keys


def with_a_scrap(luck, keys):
    text = tomlkit.dumps(keys)
    if luck.random() < 0.3:  # Where people add things: at the end of a line.
        place = luck.choice([at for at, letter in enumerate(text) if letter == "\n"])
        return text[:place] + luck.choice([" ", "\r", " # é", "0", ",", ";"]) + text[place:]
    place = luck.randrange(len(text))
    return text[:place] + luck.choice(SCRAPS) + text[place + luck.randint(0, 4) :]


def plan_of(kind, written, file):
    """`written` is keys for Python, or the text of a file."""
    if isinstance(written, str):
        file.write_text(written, encoding="utf-8")
    if kind == "experiment":
        return make_plan(file if isinstance(written, str) else Experiment(**written))
    rules = Rules.from_file(file) if isinstance(written, str) else Rules(**written)
    cast = list(rules.characters)[:2]
    return make_plan(Experiment(rules=rules, tournament={"characters": cast, "mirrors": True}))


def structure(rules):
    return rules.readings, list(rules.series), [card.kind for card in rules.cards.values()]


def play(plan):
    """Whether it was played. Each further structure of rules would be compiled for."""
    variant, lineup = plan.variants[-1], plan.tournaments[-1].lineups[-1]
    if structure(variant.rules) != structure(SHIPPED):
        return False
    players = [
        Player(character, variant.bots[name].build(), name)
        for character, name in zip(*lineup, strict=True)
    ]
    tally = Engine(variant.rules, plan.seed).tally(players, range(GAMES))
    assert tally.wins.sum() + tally.draws.sum() + tally.timeouts.sum() == GAMES
    assert GAMES <= tally.turns.sum() <= GAMES * variant.rules.game.max_turns
    return True


@pytest.mark.parametrize("kind", ["rules", "experiment"])
def test_valid_input_means_what_it_says_and_plays(kind, tmp_path):
    played = 0
    for seed in range(CASES):
        keys, wanted = (valid_rules if kind == "rules" else valid_experiment)(Random(seed))
        plan = plan_of(kind, keys if seed % 4 else tomlkit.dumps(keys), tmp_path / "file.toml")
        assert {path: value_at(plan.variants[-1].rules, path) for path in wanted} == wanted, seed
        if seed % 8 == 0:
            assert plan_from_json(json.loads(json.dumps(plan_to_json(plan)))) == plan, seed
        played += play(plan)
    assert played > 0.8 * CASES


@pytest.mark.parametrize("damage", [with_odd_value, with_odd_key, with_a_scrap])
@pytest.mark.parametrize("kind", ["rules", "experiment"])
def test_damaged_input_plays_or_is_refused(kind, damage, tmp_path):
    fates = Counter()
    for seed in range(CASES // 4):
        luck = Random(seed)
        keys, _ = (valid_rules if kind == "rules" else valid_experiment)(luck)
        try:
            plan = plan_of(kind, damage(luck, keys), tmp_path / "file.toml")
        except InputError:
            fates["refused"] += 1
        else:
            fates["played"] += play(plan)
    assert fates["refused"] > CASES // 8
    assert fates["played"] > 0


def test_any_bytes_are_refused(tmp_path):
    for seed in range(CASES // 4):
        (tmp_path / "file.toml").write_bytes(Random(seed).randbytes(seed % 20))
        with pytest.raises(InputError):
            Rules.from_file(tmp_path / "file.toml")
