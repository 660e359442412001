import pytest

from choc_sim import Experiment, InputError
from choc_sim._play import tournaments


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({}, "needs two or more strategies"),
        ({"characters": ["brute"], "strategies": [f"s{n}" for n in range(64)]}, "cannot fill"),
    ],
)
def test_a_tournament_with_no_line_up_is_refused_without_listing_any(monkeypatch, keys, message):
    monkeypatch.delattr(tournaments, "permutations")
    monkeypatch.delattr(tournaments, "product")
    with pytest.raises(InputError, match=message):
        Experiment(tournament={"players": 4, "mix": True} | keys)
