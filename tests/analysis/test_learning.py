"""What a bot happens to learn must not pass for a fact about the rules."""

from dataclasses import replace

import numpy as np
import pytest

from choc_sim import Results, Rules
from choc_sim._game.tally import REPLICATES, Tally
from choc_sim.strategies.expert import learning_noise
from tests.analysis.runs import Games, texts

CAST = ["brute", "healer", "rogue", "mystic"]
GAMES = 3_200_000
NOISE = learning_noise(Rules.default(), 3)["character"]


class Relearnt(Games):
    """Equal characters, whose win rates only the expert's learning moves, by its stated noise."""

    def __init__(self, luck, lead=0.0, bot="expert", **experiment):
        tournament = {"players": 3, "characters": CAST, "strategies": [bot]}
        super().__init__(games=GAMES, tournament=tournament, **experiment)
        self._luck, self._lead, self._learnt = np.random.default_rng(luck), lead, {}

    def tallies(self, variant, tournament, blank=None, lineups=slice(None)):
        return Tally.stack([self._tally(variant, each) for each in tournament.lineups[lineups]])

    def _tally(self, variant, lineup):
        cast = sorted(lineup.characters)
        if (lesson := variant.rules.only(cast).fingerprint) not in self._learnt:
            shifts = self._luck.normal(0, NOISE * 1.5**0.5, 3)
            shifts += [1.5 * self._lead * (name == "brute") for name in cast]
            self._learnt[lesson] = dict(zip(cast, 1 / 3 + shifts - shifts.mean(), strict=True))
        tally = Tally.empty_for(variant.rules, 3)
        rates = np.array([self._learnt[lesson][name] for name in lineup.characters])
        tally.games[:] = GAMES // REPLICATES
        tally.wins[:] = rates[:, None] * tally.games
        tally.lengths[0] = GAMES
        return tally


def test_deltas_between_rules_that_play_alike_hold_zero():
    results = Results(Relearnt(luck=1, sweep={"game.max_turns": list(range(200, 260))}))
    compared = results.characters.query("variant != compared_to")
    first = compared.groupby("character").delta.transform("mean")  # All share one reference.
    margins = (compared.delta_high - compared.delta_low) / 2
    # Each character sits in three casts, and a delta has the noise of two variants.
    assert margins.to_numpy() == pytest.approx(1.96 * NOISE * (2 / 3) ** 0.5, rel=0.01)
    assert (compared.delta - first).std() == pytest.approx(NOISE / 3**0.5, rel=0.2)
    assert not texts(results, "moved")
    assert not results.verdicts.verdict.isin(["too strong", "too weak"]).any()


@pytest.mark.parametrize("bot", ["expert", "veteran"])
def test_a_run_says_how_far_learning_moves_it_and_asks_for_no_more_games(bot):
    results = Results(Relearnt(luck=2, bot=bot))
    [caveat] = (each for each in results.findings if each.kind == "learning")
    assert caveat.is_caveat
    assert ("confirm with veteran" in caveat.text) == (bot == "expert")
    assert f"up to {196 * NOISE / 3**0.5:.1f} points" in caveat.text
    [undecided] = texts(results, "undecided")
    assert "More games would help little" in undecided


def test_the_figure_says_why_a_bar_outside_the_tolerance_has_no_verdict():
    results = Results(Relearnt(luck=2, tolerance=0.001))
    assert set(results.verdicts.verdict) == {"undecided"}
    assert "A verdict needs more than the margin" in repr(results)
    assert repr(results).endswith("veteran.")  # The last caveat is not cut short.
    assert "A verdict needs" not in repr(Results(Relearnt(luck=2, tolerance=0.2)))


def test_a_lead_beyond_the_noise_still_gets_its_verdict():
    verdicts = Results(Relearnt(luck=3, lead=0.15)).verdicts.set_index("character").verdict
    assert verdicts["brute"] == "too strong"


def test_a_change_that_reaches_no_lineup_still_gives_exactly_zero():
    variants = {"elsewhere": {"characters.guardian.power.damage": 1}}
    compared = Results(Relearnt(luck=4, variants=variants)).characters.query(
        "variant != 'baseline'"
    )
    assert len(compared) == len(CAST)
    assert (compared[["delta", "delta_low", "delta_high"]] == 0).all(axis=None)


def test_runs_of_the_release_whose_expert_never_learnt_keep_their_figures():
    played = Relearnt(luck=2)
    played.plan = replace(played.plan, package_version="1.0.0")
    results = Results(played)
    assert not texts(results, "learning")
    assert (results.verdicts.edge_high - results.verdicts.edge_low).max() < 0.001


def test_plain_duels_need_no_learning_and_no_allowance():
    assert learning_noise(Rules.default(), 2) == {"character": 0, "seat": 0, "line-up": 0}


def test_one_seating_alone_is_allowed_more_noise():
    played = Relearnt(luck=5)
    [tournament] = played.plan.tournaments
    alone = replace(tournament, lineups=tournament.lineups[:1])
    played.plan = replace(played.plan, tournaments=(alone,))
    [caveat] = texts(Results(played), "learning")
    assert f"up to {196 * learning_noise(Rules.default(), 3)['line-up']:.1f} points" in caveat
