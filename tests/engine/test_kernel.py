"""Machine code: what it depends on, where it runs, and how it is kept."""

import json
import re
from dataclasses import dataclass
from itertools import permutations

import numpy as np
import pytest
from llvmlite.binding import ObjectFileRef

from choc_sim import InputError, Rules
from choc_sim._engine import engine
from choc_sim._engine.compiler import FEATURES_VARIABLE, Program, this_processor
from choc_sim._engine.engine import Engine, Player
from choc_sim._engine.kernel import Kernel
from choc_sim._game.gameplay.clauses import Structure
from choc_sim._game.language.effects import Effect, Number, Step
from choc_sim.strategies.monte_carlo import MonteCarlo
from tests.engine.processors import FEATURES, FOREIGN
from tests.engine.translating import ABILITIES, OPTIONS, players_of

RULES = Rules.default()
# Short, since a CPU without vectors needs 32 instructions for each that the turn has.
SMALL = Rules(
    game={
        "start_life": 12,
        "hand_size": 2,
        "mana_pool": 9,
        "power_cost": 3,
        "rolls": 2,
        "extra_rolls": 1,
    },
    tokens={"poison": {"on": {"turn_end": "lose poison / 2 life"}}},
    series={"pair": {"damage": 2, "mana": 1}},
    characters={"ann": {"power": {"damage": 4}, "defence": [{}, {"block_percent": 50}] * 3}},
    cards={
        "venom": {"kind": "attack", "count": 5, "does": "may lose 1 mana, foe gains d6 poison"},
        "shield": {"kind": "shield", "count": 3},
    },
)
DUEL = ["brute:greedy", "healer:greedy"]


def counts(rules, lineup, games=40, blank=None):
    return Engine(rules, seed=1).tally(players_of(lineup), range(games), blank).counts.tolist()


def thoughtful_counts(rules, names):
    """With a bot that is asked for everything, and another that imagines."""
    players = players_of(f"{name}:random" for name in names[1:])
    players.append(Player(names[0], MonteCarlo(rollouts=2), "monte_carlo"))
    return Engine(rules, seed=1).tally(players, range(40)).counts.tolist()


def programs_of(kernel):
    return kernel.playing, kernel.asking, kernel.imagining, kernel.gathering


@pytest.mark.parametrize("features", FEATURES.values(), ids=FEATURES)
def test_the_same_bytes_come_out_whatever_the_vector_unit(features, monkeypatch):
    usual = thoughtful_counts(SMALL, ["ann", "ann"])
    monkeypatch.setenv(FEATURES_VARIABLE, features)
    assert this_processor().features == features
    assert thoughtful_counts(SMALL, ["ann", "ann"]) == usual


def symbols_in(code):
    """The names that an ELF object defines, and those that it needs from outside."""
    sections = {each.name(): each.data() for each in ObjectFileRef.from_data(code).sections()}
    entry = np.dtype([("name", "<u4"), ("kind", "<u2"), ("section", "<u2"), ("place", "V16")])
    defined, needed = set(), set()
    for name, _, section, _ in np.frombuffer(sections[b".symtab"], entry)[1:].tolist():
        (defined if section else needed).add(sections[b".strtab"][name:].split(b"\0")[0])
    return defined, needed


@pytest.mark.parametrize("processor", FOREIGN.values(), ids=FOREIGN)
def test_the_code_for_other_processors_compiles_and_calls_no_library(processor):
    kernel = Kernel(Structure.of(OPTIONS, 3), processor)
    for program, routine in zip(
        programs_of(kernel), (b"play", b"hand", b"imagine", b"gather"), strict=True
    ):
        defined, needed = symbols_in(program.compile())
        assert routine in defined
        assert not needed


@pytest.mark.parametrize(
    "damaged",
    [
        lambda entry: entry[: len(entry) // 2],
        lambda entry: entry[:4096] + bytes(4096) + entry[8192:],
    ],
    ids=["cut short", "a block of zeros"],
)
def test_a_damaged_entry_of_the_cache_is_compiled_again(damaged, tmp_path, monkeypatch):
    usual = counts(RULES, DUEL)
    monkeypatch.setenv("CHOC_SIM_CACHE", str(tmp_path))
    # As in a new process, which has loaded nothing yet.
    monkeypatch.setattr(engine, "kernel_for", lambda rules: Kernel(rules, this_processor()))
    counts(RULES, DUEL)
    sound = {file: file.read_bytes() for file in tmp_path.glob("*.bin")}
    assert engine.is_compiled(RULES, 2)
    for file, entry in sound.items():
        file.write_bytes(damaged(entry))
    assert not engine.is_compiled(RULES, 2)
    assert counts(RULES, DUEL) == usual
    assert engine.is_compiled(RULES, 2)


@pytest.fixture
def forbid_new_code(monkeypatch):
    def refuse(program):
        pytest.fail("more machine code was needed")

    return lambda: monkeypatch.setattr(Program, "load", refuse)


def test_all_the_line_ups_of_four_players_share_their_code(forbid_new_code):
    lineups = [
        [f"{name}:greedy" for name in names] for names in permutations(ABILITIES.characters, 4)
    ]
    shared = Engine(ABILITIES, seed=1)
    shared.tally(players_of(lineups[0]), range(1))
    forbid_new_code()
    assert sum(shared.tally(players_of(each), range(1)).games.sum() for each in lineups) == 360


def with_one_number_set(table, value):
    """Copies of a table, each with another of its numbers set, those inside sentences too."""
    if type(table) is int:
        yield value
    elif isinstance(table, str):
        for number in re.finditer(r"\b\d+\b", table):
            yield f"{table[: number.start()]}{value}{table[number.end() :]}"
    elif isinstance(table, dict):
        for key, part in table.items():
            yield from (table | {key: new} for new in with_one_number_set(part, value))
    elif isinstance(table, tuple):
        for at, part in enumerate(table):
            for new in with_one_number_set(part, value):
                yield (*table[:at], new, *table[at + 1 :])


@pytest.mark.parametrize("value", [0, 5])
def test_no_number_of_the_rules_needs_code_of_its_own(value, forbid_new_code):
    """A key that is left out is 0, so this also sweeps each of those from 0."""
    lineup = ["ann:greedy", "bob:greedy", "cat:greedy"]
    usual, played = counts(OPTIONS, lineup), []
    forbid_new_code()
    for keys in with_one_number_set(OPTIONS.model_dump(exclude_none=True), value):
        try:
            rules = Rules(**keys)
        except InputError:  # Such as no life, or an amount on a shield.
            continue
        played.append(counts(rules, lineup))
    assert len(played) > 150
    assert sum(each != usual for each in played) > 40


def test_nor_does_a_cost_from_0_a_reading_or_a_blank(forbid_new_code):
    counts(RULES, DUEL)
    forbid_new_code()
    changes = {"cards.jab.cost": 1, "game.hand_size": 20, "readings.dying_counter": True}
    played = [counts(RULES.changed({path: value}), DUEL) for path, value in changes.items()]
    played += [counts(RULES, DUEL, blank=(0, card)) for card in RULES.cards]
    assert counts(RULES, DUEL) not in played


def test_a_game_does_not_depend_on_the_abilities_of_characters_who_are_not_seated():
    crowded = OPTIONS.changed(
        {
            "characters.cat.on.setup": "may gain d6 charm",
            "characters.cat.on.attack": "deal 2d6",
            "characters.cat.on.fall": "foe loses 1 card",
            "characters.cat.defence.1.does": "may block d6",
        }
    )
    names = ["ann", "bob", "bob"]
    assert thoughtful_counts(crowded, names) == thoughtful_counts(OPTIONS, names)


def test_names_never_reach_the_code():
    renamed = OPTIONS.model_dump_json(exclude_none=True)
    for old, new in {"soul": "ret", "ann": "a }; %b {0}", "quake": "call void @x()"}.items():
        assert old in renamed
        renamed = renamed.replace(old, new)
    structures = [Structure.of(rules, 3) for rules in (OPTIONS, Rules(**json.loads(renamed)))]
    first, second = (programs_of(Kernel(each, this_processor())) for each in structures)
    assert [program.text for program in first] == [program.text for program in second]


def test_an_action_that_nothing_carries_out_is_an_error(monkeypatch):
    @dataclass(frozen=True)
    class Swap:
        amount: Number

    rules = RULES.changed({"cards.jab.does": "deal 1"})
    monkeypatch.setattr(Rules, "effect", lambda *_: Effect((Step((Swap(Number(0)),)),), (1,)))
    with pytest.raises(AssertionError, match="Swap"):
        counts(rules, DUEL)


def test_a_kind_of_card_that_nothing_carries_out_is_an_error():
    rules = RULES.only(RULES.characters)
    vars(rules)["cards"] = {"jab": rules.cards["jab"].model_copy(update={"kind": "trap"})}
    with pytest.raises(NotImplementedError, match="trap"):
        counts(rules, DUEL)
