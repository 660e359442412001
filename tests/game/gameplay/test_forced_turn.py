"""One turn with its move and its face given, and the figure that the rules sheet takes from it."""

import numpy as np
import pytest

from choc_sim import Rules
from choc_sim._game.description.rules_sheet import sheet_of
from choc_sim._game.gameplay.forced_turn import after_every_move

FACES = [
    {},
    {"block": 2, "block_percent": 50},
    {"block": 99},
    {"heal": 1},
    {"counter": 3},
    {"steal": 1},
]
KEYS = {
    "game": {
        "start_life": 20,
        "hand_size": 3,
        "mana_pool": 9,
        "power_cost": 4,
        "rolls": 1,
        "extra_rolls": 1,
    },
    "series": {"three_of_a_kind": {"damage": 7, "mana": 2}},
    "characters": {"ann": {"power": {"damage": 9, "heal": 2}, "defence": FACES}},
    "cards": {"jab": {"kind": "attack", "amount": 1, "count": 20}},
}
PLAIN = Rules(**KEYS)
WITH_ABILITIES = PLAIN.changed(
    {
        "game.on.turn_start": "skip",
        "series.three_of_a_kind.does": "deal 5",
        "characters.ann.on.defend": "prevent 1",
        "characters.ann.defence.1.does": "block d6",
    }
)


def played(rules, lives, manas):
    parts = after_every_move(rules, [rules.character("ann")] * 2, np.array(lives), np.array(manas))
    return [np.concatenate(each, axis=-3) for each in zip(*parts, strict=True)]


@pytest.mark.parametrize("rules", [PLAIN, WITH_ABILITIES])
def test_each_move_meets_each_face_without_cards_or_abilities(rules):
    lives, manas, lost = played(rules, [[10], [15]], [[4], [4]])
    assert lost[0].tolist() == [[0] * 6, [7, 3, 0, 7, 7, 7], [9] * 6]
    assert lives[:, 0, 1].tolist() == [[10, 10, 10, 10, 7, 10], [8, 12, 15, 9, 8, 8]]
    assert manas[:, 0, 1].tolist() == [[5, 5, 5, 5, 5, 4], [4, 4, 4, 4, 4, 5]]
    assert (lives[:, 0, 2, 0].tolist(), manas[:, 0, 2, 0].tolist()) == ([12, 6], [0, 4])


def test_many_positions_keep_their_order_and_forget_each_other():
    defender = np.arange(5000) % 19 + 1
    lives, _, _ = played(PLAIN, [np.full(5000, 10), defender], [[0], [0]])
    assert lives[1, :, 1, 0].tolist() == np.maximum(defender - 7, 0).tolist()


@pytest.mark.parametrize("rules", [PLAIN, WITH_ABILITIES])
def test_the_sheet_gives_the_damage_that_keys_stop_and_owns_to_the_rest(rules):
    [grid] = (each for each in sheet_of(rules) if each.title == "Mean defence")
    three_alike = 1656 / 6**5
    assert grid.rows[0][grid.header.index("stopped")] == f"{three_alike * (4 + 7) / 6:5.2f}"
    assert ("leaves out" in grid.note) == (rules is WITH_ABILITIES)
