"""A built-in bot whose play has changed in some line-ups alone, as the expert's has."""

import hashlib
import subprocess
import sys
from pathlib import Path

import pytest

import choc_sim
from choc_sim import BotError, Experiment
from choc_sim._play.keys import keyed_matchups
from choc_sim._play.planning import make_plan
from choc_sim.strategies import expert, hoarder
from choc_sim.strategies.expert import Expert
from choc_sim.strategies.hoarder import Hoarder

SUBCLASS = "from choc_sim.strategies.expert import Expert\nclass Mine(Expert): pass\n"
PAIR = {"characters": ["brute", "rogue"], "mix": True}


class Heir(Expert):
    pass


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text(SUBCLASS, encoding="utf-8")


def matchups(bots=None, **keys):
    plan = make_plan(Experiment(seed=5, **keys), bots=bots)
    return [matchup for _, matchup in keyed_matchups(plan)]


def rekeyed(**keys):
    """The match-ups whose keys would differ if the expert had one version everywhere."""
    with pytest.MonkeyPatch.context() as patch:
        patch.delattr(expert, "play_version")
        released = {each.key for each in matchups(**keys)}
    return [each for each in matchups(**keys) if each.key not in released]


def test_ordinary_duels_have_the_keys_that_the_release_gave():
    tournament = PAIR | {"strategies": ["expert", "mine.py", "greedy"]}
    keys = b"".join(each.key for each in matchups(tournament=tournament))
    assert hashlib.sha256(keys).hexdigest()[:16] == "2881c97343e4688d"


def test_three_players_get_new_keys_wherever_a_bot_builds_on_the_expert():
    strategies = ["expert", "mine.py", "heir", "greedy"]
    tournaments = [
        {"seats": ["brute:greedy", f"rogue:{name}", "mystic:hoarder"]} for name in strategies
    ]
    changed = rekeyed(bots={"heir": Heir()}, tournament=tournaments)
    assert [each.lineup.strategies[1] for each in changed] == strategies[:3]


def test_only_the_seated_characters_of_each_variant_count():
    changed = rekeyed(
        tournament={"characters": ["brute", "rogue", "mystic"], "strategies": ["expert"]},
        variants={"frail": {"characters.mystic.start_life": 1}},
    )
    assert len(changed) == 4
    for each in changed:
        assert each.rules.character("mystic").start_life == 1
        assert "mystic" in each.lineup.characters


def test_keys_without_the_expert_do_not_import_it():
    script = """if True:
        import sys
        from choc_sim import Experiment
        from choc_sim._play.keys import keyed_matchups
        from choc_sim._play.planning import make_plan

        assert list(keyed_matchups(make_plan(Experiment(tournament={"players": 3}))))
        assert not [name for name in sys.modules if "expert" in name]
    """
    subprocess.run([sys.executable, "-c", script], cwd=Path(__file__).parents[3], check=True)


def test_only_the_changed_lineups_are_refused_and_played_anew(monkeypatch, capsys):
    def raise_version_at_three_players(version):
        monkeypatch.setattr(
            hoarder,
            "play_version",
            lambda _, players: version if players == 3 else 1,
            raising=False,
        )

    duel, crowd, without = (
        "brute:saver vs rogue:greedy",
        "brute:greedy vs rogue:saver vs mystic:greedy",
        "brute:greedy vs rogue:greedy vs mystic:greedy",
    )
    tournaments = [{"seats": lineup.split(" vs ")} for lineup in (duel, crowd, without)]
    experiment, bots = Experiment(games=20, tournament=tournaments), {"saver": Hoarder()}
    old = choc_sim.run(experiment, bots=bots, jobs=1, out="out")
    for version in (2, 3):
        raise_version_at_three_players(version)
        stored = choc_sim.load("out")
        assert stored.matchups.equals(old.matchups)
        for tell in (
            lambda **given: choc_sim.replay("out", **given),
            stored.games,
            stored.decisions,
        ):
            for lineup in (duel, without):
                tell(lineup=lineup, bots=bots)
            with pytest.raises(BotError, match=f"play of hoarder has changed .* line-up {crowd}"):
                tell(lineup=crowd, bots=bots)

        capsys.readouterr()
        choc_sim.run(experiment, bots=bots, jobs=1, out="out")
        said = capsys.readouterr().err
        assert "The play of hoarder has changed in 1 line-up" in said
        assert crowd in said
        assert "Played 20 games" in said
        assert choc_sim.replay("out", lineup=crowd, bots=bots).turns

    choc_sim.run(experiment, bots=bots, games=30, jobs=1, out="out")
    assert "has changed" not in capsys.readouterr().err
