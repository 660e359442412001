import numpy as np

import choc_sim
from choc_sim._play.plan import Tournament
from choc_sim._play.runner import next_check


def widest(results):
    table = results.characters
    return np.maximum(table.ci_high - table.win_rate, table.win_rate - table.ci_low).max()


def test_checks_fall_at_fixed_counts_up_to_the_most_allowed():
    tournament, checks = Tournament("duels", 2, (), 2000, precision=0.01), [0]
    while checks[-1] < 2000:
        checks.append(next_check(tournament, checks[-1]))
    assert checks == [0, 256, 384, 512, 768, 1024, 1536, 2000]


def test_all_variants_stop_at_the_first_check_that_is_precise_enough(lab):
    lab.edit("duels.toml", "games = 600", "precision = 0.02")
    results = choc_sim.run(lab.file, jobs=1)
    [games] = set(results.matchups.games)
    earlier = games * 2 // 3 if games % 3 == 0 else games * 3 // 4
    assert not results.partial
    assert widest(results) <= 0.02 < widest(choc_sim.run(lab.file, jobs=1, games=earlier))

    lab.games_played_by("--games", 5 * games)
    lab.games_played_by()
    assert lab.games_played_by() == 0
    assert choc_sim.load(lab.out).characters.equals(results.characters)


def test_reaching_max_games_is_said(lab):
    lab.edit("duels.toml", "games = 600", "precision = 0.001\nmax_games = 300")
    assert "reached max_games" in lab.run().stderr
    results = choc_sim.load(lab.out)
    assert (set(results.matchups.games), results.partial) == ({300}, False)
