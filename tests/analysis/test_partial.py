"""An unfinished run gives only figures that the order of play cannot bias."""

import pytest

from tests.analysis.runs import ADD_TRIPLETS, TRIPLETS, results_of, texts

DUELS = {
    "add": ADD_TRIPLETS,
    "tournament": [{"characters": TRIPLETS, "strategies": ["greedy", "hoarder"]}],
}
CHEAP = {"cheap": {"game.power_cost": 3}}


def test_line_ups_with_more_games_do_not_weigh_more():
    def count(variant, lineup, blank):
        return 20_000 if lineup.characters[0] == "ada" else 2_000

    table = results_of(count, **DUELS).characters
    assert (table["wins"] / table["games"]).max() > 0.54
    assert table["win_rate"].tolist() == pytest.approx([0.5] * 6, abs=0.015)


def test_a_strategy_waits_for_all_of_its_line_ups():
    def count(variant, lineup, blank):
        return 0 if str(lineup) == "cat:hoarder vs bea:hoarder" else 100

    results = results_of(count, **DUELS)
    for name in ("characters", "seats", "cards", "summary", "actions", "lengths", "verdicts"):
        assert set(getattr(results, name)["strategy"]) == {"greedy"}
    assert len(results.matchups) == 22
    assert len(results.head_to_head) == 10
    assert results.partial
    assert "1,234 games" in texts(results, "partial")[0]


def test_a_delta_waits_for_the_variant_that_it_is_compared_to():
    results = results_of(
        lambda variant, *_: 100 * (variant.name == "cheap"), variants=CHEAP, **DUELS
    )
    assert results.reference == "cheap"
    assert results.characters["win_rate"].notna().all()
    assert results.characters[["delta", "delta_low", "delta_high"]].isna().all(axis=None)


def test_a_worth_waits_for_its_blanks():
    def count(variant, lineup, blank):
        return 0 if blank and blank != (0, "jab") and blank.card != "strike" else 50

    cards = results_of(count, card_worth=True, **DUELS).cards
    assert set(cards.dropna(subset="worth")["card"]) == {"strike"}


def test_a_run_without_games_has_every_header():
    empty = results_of(lambda *_: 0, variants=CHEAP, **DUELS)
    full = results_of(games=1, **DUELS)
    for name, table in empty.tables.items():
        assert table.empty
        assert list(table.columns) == list(full.tables[name].columns)
    assert [finding.kind for finding in empty.findings] == ["assumed", "partial"]
    assert "partial" in repr(empty)
