"""Tallies are read a chunk at a time, and what was never counted stays empty."""

import pytest

from choc_sim import Results
from choc_sim._analysis import totals
from choc_sim._game.tally import UNKNOWN
from tests.analysis.runs import Games

THREE = ["brute", "healer", "rogue"]
EXPERIMENT = {
    "games": 200,
    "card_worth": True,
    "set": {"characters.brute.power.damage": 25},
    "sweep": {"game.power_cost": [4, 5]},
    "tournament": [
        {"name": "duels", "characters": THREE, "strategies": ["greedy", "hoarder"], "mix": True},
        {"name": "trios", "characters": THREE, "players": 3},
    ],
}


class Stored(Games):
    """Plays each tally once, and remembers the most that it was asked for at a time."""

    def __init__(self, count=None, **experiment):
        super().__init__(count, **experiment)
        self.stored, self.most_bytes = {}, 0

    def tallies(self, variant, tournament, blank=None, lineups=slice(None)):
        key = variant.name, tournament.name, blank
        if key not in self.stored:
            self.stored[key] = super().tallies(variant, tournament, blank)
        tally = self.stored[key][lineups]
        self.most_bytes = max(self.most_bytes, tally.counts.nbytes)
        return tally


def unevenly(variant, lineup, blank):
    return 37 + 41 * THREE.index(lineup.characters[0]) + 13 * THREE.index(lineup.characters[1])


@pytest.mark.parametrize("count", [None, unevenly], ids=["finished", "partial"])
def test_results_do_not_depend_on_the_size_of_a_chunk(count, monkeypatch):
    played = Stored(count, **EXPERIMENT)
    whole = Results(played)
    tournament_bytes = played.most_bytes
    for size in (1, tournament_bytes // 2):
        monkeypatch.setattr(totals, "CHUNK_BYTES", size)
        played.most_bytes = 0
        chunked = Results(played)
        assert played.most_bytes <= tournament_bytes // 2
        assert chunked.findings == whole.findings
        assert chunked.verdicts.equals(whole.verdicts)
        for name, table in chunked.tables.items():
            assert table.equals(whole.tables[name]), name


@pytest.mark.parametrize("size", [1, totals.CHUNK_BYTES])
def test_what_one_line_up_never_counted_is_empty_wherever_it_is_pooled(size, monkeypatch):
    monkeypatch.setattr(totals, "CHUNK_BYTES", size)
    played = Stored(games=50, tournament={"characters": THREE})
    tally = played.tallies(played.plan.variants[0], played.plan.tournaments[0])
    tally.comebacks[-1] = UNKNOWN
    summary = Results(played).summary
    assert summary.columns[summary.isna().any()].tolist() == ["comeback_share"]
