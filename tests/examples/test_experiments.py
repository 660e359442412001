"""The experiments that the project ships."""

from pathlib import Path

import pytest

import choc_sim
from choc_sim._play.planning import make_plan

FOLDER = Path(__file__).parents[2] / "experiments"
FILES = sorted(FOLDER.glob("*.toml"))
# Their preparation takes seconds for each match-up, however few games follow.
SLOW_TO_PREPARE = {"expert", "optimal"}


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
def test_it_opens_with_its_question_and_runs(file):
    assert file.read_text(encoding="utf-8").splitlines()[0].endswith("?")
    plan = make_plan(file)
    if not SLOW_TO_PREPARE & {bot.strategy for bot in plan.variants[0].bots.values()}:
        results = choc_sim.run(file, games=1, jobs=1)
        assert len(results.matchups) == len(plan.variants) * sum(
            len(tournament.lineups) * tournament.players for tournament in plan.tournaments
        )


@pytest.mark.usefixtures("hasty_expert")
def test_the_expert_gives_the_verdicts_on_abilities():
    results = choc_sim.run(FOLDER / "abilities.toml", games=1, jobs=1)
    assert list(results.strongest_first) == ["expert", "greedy"]


def test_the_power_cost_sweep_has_ten_million_games_led_by_the_expert():
    plan = make_plan(FOLDER / "power_cost.toml")
    assert [variant.rules.game.power_cost for variant in plan.variants] == [3, 4, 5, 6, 7, 8]
    assert list(plan.variants[0].bots) == ["expert", "greedy"]
    assert sum(len(tournament.lineups) for tournament in plan.tournaments) == 2 * 30
    assert sum(6 * len(each.lineups) * each.games for each in plan.tournaments) >= 10_000_000


def test_restricted_bots_give_up_one_option_each():
    actions = choc_sim.run(FOLDER / "restricted_play.toml", games=20, jobs=1).actions
    uses = actions.groupby(["strategy", "source"])["uses_per_game"].mean()
    assert uses["no_power", "power"] == 0 < uses["no_shield", "power"]
    # Only a hand of nothing but shields makes it play one.
    assert uses["no_shield", "shield"] < uses["greedy", "shield"] / 2
