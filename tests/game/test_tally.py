"""Counts are found by name, and what games never counted is unknown."""

import numpy as np
import pytest

from choc_sim import Rules
from choc_sim._game.tally import DAMAGE, HEAL, MANA, Tally, TallyLayout


def numbered(abilities=0, longest=5):
    tally = Tally.empty(2, 3, longest, abilities)
    tally.counts[:] = np.arange(len(tally.counts)) + 1
    return tally


def as_stored_without(tally, *, field=None, measure=None):
    """Read back from a layout that lacks something, and has its fields in another order."""
    data = tally.layout.to_json()
    data["fields"].pop(field, None)
    data["fields"] = dict(reversed(data["fields"].items()))
    data["axes"]["measure"].pop(measure, None)
    older = TallyLayout.from_json(data)
    return tally.with_counts(tally.layout.rearranged(tally.counts, older), older)


def test_counts_are_read_by_name_and_not_by_position():
    layout = TallyLayout.from_json(
        {
            "fields": {"retired": ["seat"], "played": ["seat", "card"]},
            "axes": {"seat": {"seats": 2}, "card": {"cards": 1}},
        }
    )
    tally = Tally.empty(2, 1).with_counts(np.array([7, 7, 3, 4, 0, 9]), layout)
    assert tally.played.tolist() == [[3], [4]]
    assert tally.lengths.tolist() == [0, 9]
    assert np.isnan(tally.games).all()


def test_a_field_never_counted_is_nan_and_the_rest_stay_whole_numbers():
    tally = numbered()
    old = as_stored_without(tally, field="life_lost")
    assert np.isnan(old.life_lost).all()
    assert old.actions.dtype == np.int64
    for name in ("wins", "dealt", "actions", "lengths"):
        assert np.array_equal(getattr(old, name), getattr(tally, name))


def test_a_measure_never_counted_is_nan_beside_the_others():
    tally = numbered()
    old = as_stored_without(tally, measure="heal")
    assert np.isnan(old.actions[..., HEAL]).all()
    assert np.array_equal(old.actions[..., [DAMAGE, MANA]], tally.actions[..., [DAMAGE, MANA]])


def test_a_sum_is_unknown_where_either_side_is_and_a_stack_keeps_them_apart():
    new, old = numbered(longest=9), as_stored_without(numbered(), field="life_lost")
    for total in (old + new, new + old, old + old):
        assert np.isnan(total.life_lost).all()
        assert np.array_equal(total.wins, 2 * new.wins)
    stack = Tally.stack([Tally.stack([old, new])] * 3)
    assert np.isnan(stack.life_lost[:, 0]).all()
    assert np.array_equal(stack[2][1].life_lost, new.life_lost)


def test_games_without_abilities_did_nothing_by_them():
    plain, able = numbered(), numbered(abilities=3)
    stack = Tally.stack([plain, able])
    assert np.array_equal(stack.actions[0, :, : plain.first_ability], plain.actions)
    assert stack.life_lost[0, :, plain.first_ability :].tolist() == [[0, 0, 0]] * 2
    assert np.array_equal(stack[1].counts, able.counts)


@pytest.mark.parametrize(("field", "fits"), [("life_lost", True), ("wins", False)])
def test_only_known_counts_can_rule_a_game_out(field, fits):
    game = Tally.empty(2, 3)
    getattr(game, field)[0, 0] = 10**6
    assert as_stored_without(numbered(), field="life_lost").could_include(game) == fits


def test_rules_with_abilities_have_a_source_for_each_on_and_each_token():
    plain = Rules.default()
    poisoned = Rules(**plain.model_dump() | {"tokens": {"poison": {}, "ward": {}}})
    assert [Tally.empty_for(rules, 2).abilities for rules in (plain, poisoned)] == [0, 4]
