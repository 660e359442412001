"""A replay uses the very bots and engine that played, or says why it cannot."""

import pytest

import choc_sim
from choc_sim import BotError, Experiment, InputError, Strategy, _version

FILE_BOT = """
import numpy as np
from choc_sim.strategies.greedy import Greedy

class Fickle(Greedy):
    def choose_aim(self, view):
        return np.array([view.random() for _ in view.character.series])
"""


class Patient(Strategy):
    def __init__(self, threshold=8):
        self.threshold = threshold

    def use_power(self, view):
        return view.mana >= self.threshold


def against_greedy(name, **keys):
    return Experiment(games=20, tournament=[{"seats": [f"brute:{name}", "healer:greedy"]}], **keys)


@pytest.fixture(scope="module")
def patient_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("patient")
    bots = {"patient": Patient()}
    return choc_sim.run(against_greedy("patient"), bots=bots, jobs=1, out=folder), folder


def test_a_file_bot_replays_from_the_folder_alone(tmp_path):
    file = tmp_path / "fickle.py"
    file.write_text(FILE_BOT, encoding="utf-8")
    experiment = against_greedy("mine", bots={"mine": {"strategy": str(file)}})
    results = choc_sim.run(experiment, jobs=1, out=tmp_path / "out")
    file.unlink()
    told = choc_sim.replay(tmp_path / "out", find="longest")
    assert told.turns == results.lengths.turns.max()


def test_an_object_must_be_passed_in_to_replay_from_a_folder(patient_run):
    results, folder = patient_run
    with pytest.raises(BotError, match=r'bots=\{"patient": Patient\(\)\}'):
        choc_sim.replay(folder)
    assert choc_sim.replay(folder, bots={"patient": Patient()}) == choc_sim.replay(results)


@pytest.mark.parametrize(
    ("bots", "message"),
    [({"patient": Patient(9)}, "not the bot that played"), ({"patent": Patient()}, "Did you mean")],
)
def test_another_object_is_refused(patient_run, bots, message):
    with pytest.raises(BotError, match=message):
        choc_sim.replay(patient_run[1], bots=bots)


def test_a_missing_module_is_refused(patient_run, monkeypatch):
    monkeypatch.setattr("choc_sim._play.bots.bot.module_stamps", lambda modules: {})
    with pytest.raises(BotError, match=r"strategies\.greedy, which has changed"):
        choc_sim.replay(patient_run[0])


def test_a_run_of_another_engine_version_is_refused(patient_run, monkeypatch):
    played_by = _version.ENGINE_VERSION
    monkeypatch.setattr(_version, "ENGINE_VERSION", played_by + 1)
    with pytest.raises(InputError, match=f"played by engine version {played_by}"):
        choc_sim.replay(patient_run[1], bots={"patient": Patient()})


def test_a_bot_that_plays_otherwise_than_it_did_is_caught(patient_run, monkeypatch):
    monkeypatch.setattr(Patient, "use_power", lambda self, view: False)
    monkeypatch.setattr(Patient, "choose_card", lambda self, view: view.hand.argmax(axis=0))
    with pytest.raises(BotError, match="do not come out as they were tallied"):
        choc_sim.replay(patient_run[0])


def test_a_swept_object_replays_with_the_parameters_of_its_variant():
    sweep = {"bots.patient.threshold": [5, 8]}
    experiment = against_greedy("patient", sweep=sweep, variants={"same": {}})
    bots = {"patient": Patient()}
    results = choc_sim.run(experiment, bots=bots, jobs=1)
    for written, variant in [
        ("Same", "same, bots.patient.threshold=5"),
        ("bots.patient.threshold = 5", "bots.patient.threshold=5"),
    ]:
        assert choc_sim.replay(results, variant=written, bots=bots).variant == variant
