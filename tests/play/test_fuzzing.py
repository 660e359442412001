"""Whatever the input, it either plays or is refused with an InputError."""

import tomllib
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from choc_sim import Experiment, InputError, Rules
from choc_sim._engine.engine import Engine, Player
from choc_sim._game.rules import DEFAULT_FILE
from choc_sim._play.planning import make_plan
from choc_sim.strategies.greedy import Greedy
from tests.play.test_planning import FULL

fuzzing = settings(derandomize=True, deadline=None, database=None, max_examples=150)

RULES = DEFAULT_FILE.read_text(encoding="utf-8")
WORDS = """* 0 1 2 7 min max step game readings series characters cards bots careful brute rogue jab
power defence damage heal cost block faces pattern pair full_house kind blank attack amount count
hand_size start_mana start_life reserve strategy greedy name brute:greedy"""
STEMS = """game readings series series.* characters characters.* characters.brute.power cards
cards.* characters.rogue.defence.6 characters.rogue.series cards.jab bots.careful"""

words = st.sampled_from(WORDS.split()) | st.text(max_size=3)
paths = st.builds(
    lambda stem, rest: ".".join([stem, *rest]),
    st.sampled_from(STEMS.split()) | words,
    st.lists(words, max_size=2),
)
values = st.recursive(
    st.integers(0, 6)
    | st.integers()
    | st.floats()
    | st.booleans()
    | st.dates()
    | st.none()
    | words,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words, inner, max_size=3),
    max_leaves=4,
)
tables = st.dictionaries(paths, values, min_size=1, max_size=2)
scraps = st.sampled_from([*"[]{}=,.\"'#\\\n *é“\x00", "[[", '"""', "1e999", "-"]) | words


def play(rules, characters):
    players = [Player(name, Greedy(), "greedy") for name in characters]
    assert Engine(rules, 0).tally(players, range(4)).games.sum() == 4


def play_rules(rules):
    play(rules, [next(iter(rules.characters))] * 2)


def play_experiment(experiment):
    plan = make_plan(experiment)
    play(plan.variants[-1].rules, plan.tournaments[-1].lineups[-1].characters)


def slots(data):
    for key, value in data.items() if isinstance(data, dict) else enumerate(data):
        yield data, key
        if isinstance(value, dict | list):
            yield from slots(value)


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzzing") / "file.toml"


LOADERS = pytest.mark.parametrize("kind", ["rules", "experiment"])


@LOADERS
@fuzzing
@given(data=st.data())
def test_damaged_text(file, kind, data):
    text = (
        "\n".join(line.partition("#")[0] for line in RULES.split("\n")) if kind == "rules" else FULL
    )
    for _ in range(data.draw(st.integers(1, 3))):
        at = data.draw(st.integers(0, len(text)))
        text = text[:at] + data.draw(scraps) + text[at + data.draw(st.integers(0, 4)) :]
    file.write_text(text, encoding="utf-8")
    with suppress(InputError):
        play_rules(Rules.from_file(file)) if kind == "rules" else play_experiment(file)


@fuzzing
@given(content=st.binary(max_size=20))
def test_any_bytes(file, content):
    file.write_bytes(content)
    with pytest.raises(InputError):
        Rules.from_file(file)


@LOADERS
@fuzzing
@given(data=st.data())
def test_any_value_anywhere(kind, data):
    keys = tomllib.loads(RULES if kind == "rules" else FULL.replace(".*.", '."*".'))
    holder, key = data.draw(st.sampled_from(list(slots(keys))))
    holder[key] = data.draw(values)
    with suppress(InputError):
        play_rules(Rules(**keys)) if kind == "rules" else play_experiment(Experiment(**keys))


@pytest.mark.parametrize("table", ["add", "set", "sweep", "variants", "tune"])
@fuzzing
@given(entries=tables)
def test_any_path(table, entries):
    lists = {path: [value] for path, value in entries.items()}
    forms = {"sweep": lists, "variants": {"one": entries}, "tune": {"vary": lists}}
    keys = {"bots": {"careful": {"strategy": "hoarder"}}, "tournament": {"players": 3}}
    with suppress(InputError):
        play_experiment(Experiment(**keys, **{table: forms.get(table, entries)}))
