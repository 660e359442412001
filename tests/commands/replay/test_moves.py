"""A replay's actions account for every change in its positions."""

from collections import Counter
from pathlib import Path

import pandas as pd
import pytest

import choc_sim
from choc_sim import Experiment, Rules

ABILITIES = Rules.from_file(Path(__file__).with_name("abilities.toml"))
SIGNS = {"gain": 1, "lose": -1, "pay": -1, "draw": 1, "discard": -1, "play": -1, "waste": -1}
GAMES = 4


def holdings(told, rules, turn, seat):
    tokens = dict(zip(rules.tokens, told.tokens[turn][seat], strict=True))
    stocks = {"life": told.life[turn][seat], "mana": told.mana[turn][seat]}
    return Counter(told.hands[turn][seat]) + Counter(stocks | tokens)


@pytest.mark.parametrize(
    ("rules", "characters"),
    [(Rules.default(), ["rogue", "healer"]), (ABILITIES, ["hexer", "monk", "jester"])],
    ids=["plain", "abilities"],
)
def test_actions_lead_from_each_position_to_the_next(rules, characters):
    seats = [f"{name}:random" for name in characters]
    experiment = Experiment(rules=rules, games=GAMES, tournament=[{"seats": seats}])
    results = choc_sim.run(experiment, jobs=1)
    games = [choc_sim.replay(results, game=game) for game in range(GAMES)]
    for told in games:
        for seat in range(len(seats)):
            held = holdings(told, rules, 0, seat)
            for turn in range(1, told.turns + 1):
                moves = [
                    move for move in told.actions if (move.turn, move.seat) == (turn, seat + 1)
                ]
                for move in moves:
                    held[move.name] += SIGNS.get(move.action, 0) * (move.amount or 1)
                if any(move.action == "eliminated" for move in moves):
                    held.clear()
                assert held == holdings(told, rules, turn, seat)

    actions = pd.concat(pd.DataFrame(told.actions) for told in games)
    cards = Counter(card for told in games for turn in told.cards for card in turn)
    table = results.actions.set_index(["kind", "source"]).filter(like="_per_game") * GAMES
    totals = table.groupby(["kind", "source"]).sum()
    assert [cards[name] for name in rules.cards] == [
        totals["uses_per_game"]["card", name] for name in rules.cards
    ]
    healed = actions.query("action == 'gain' and name == 'life'").groupby(["kind", "source"])
    assert (
        healed["amount"].sum().to_dict() == totals["heal_per_game"].loc[lambda x: x > 0].to_dict()
    )
