"""Names may be in any script, but may not turn the text around them."""

import json
import sqlite3
import zlib
from contextlib import closing

import pytest

import choc_sim
from choc_sim import Experiment, InputError, Rules
from choc_sim._base.names import DIRECTION_CONTROLS

PLAIN = {"power": {"damage": 10}, "defence": [{}] * 6}


@pytest.mark.parametrize("control", sorted(DIRECTION_CONTROLS), ids=ascii)
def test_a_direction_control_is_refused_in_names_and_texts_and_spelt_out(control):
    text = f"a{control}b"
    for keys in (
        {"title": text},
        {"add": {f"characters.{text}": PLAIN}},
        {"variants": {text: {}}},
        {"tournament": [{"name": text}]},
    ):
        with pytest.raises(InputError, match="changes the direction of text") as caught:
            Experiment(**{"tournament": [{}]} | keys)
        assert control not in str(caught.value)


@pytest.mark.parametrize("name", ["אביר\u200f", "فارس", "می\u200cرود", "👩\u200d🚀"], ids=ascii)
def test_scripts_keep_the_invisible_marks_that_they_need(name):
    assert name in Rules.default().changed(add={f"characters.{name}": PLAIN}).characters


def test_a_stored_run_that_holds_one_still_opens(tmp_path, monkeypatch):
    monkeypatch.setattr("choc_sim.Results.save", lambda results, folder: None)
    seats = {"name": "duel", "seats": ["aXb:greedy", "brute:greedy"]}
    experiment = Experiment(games=9, add={"characters.aXb": PLAIN}, tournament=seats)
    wins = choc_sim.run(experiment, out=tmp_path, jobs=1).matchups.wins.tolist()
    with closing(sqlite3.connect(tmp_path / "tallies.sqlite")) as store, store:
        [plan] = store.execute("SELECT data FROM run WHERE name = 'plan'").fetchone()
        turned = json.dumps("a\u202eb")[1:-1].encode()
        plan = zlib.compress(zlib.decompress(plan).replace(b"aXb", turned))
        store.execute("REPLACE INTO run VALUES ('plan', ?, ?)", (zlib.crc32(plan), plan))
    results = choc_sim.load(tmp_path)
    assert results.matchups.wins.tolist() == wins
    assert r"a\u202eb" in repr(results)
    assert "\u202e" not in repr(results)
