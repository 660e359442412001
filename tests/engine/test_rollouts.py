"""Imagined games are like the real ones, and know nothing that the player does not."""

import numpy as np
import pytest

from choc_sim import Rules, Strategy
from choc_sim._engine.engine import Engine, Player
from tests.engine.translating import OPTIONS

RULES = Rules.default()
EMPTY = -128
"""Where the running counts of a small deck start."""


class Imagining(Strategy):
    """Imagines twice, and changes all that it cannot see in between."""

    def __init__(self):
        self.rng, self.scores_compared = np.random.default_rng(0), 0

    def imagine(self, view):
        def scores():
            return view.rollouts(range(3), 8, lambda margin: np.tanh(margin / 10))

        before = scores()
        change_what_is_hidden(view._batch.state, view.seat, len(view.rules.cards), self.rng)
        assert np.array_equal(scores(), before)
        self.scores_compared += np.count_nonzero(before[np.isfinite(before)])
        return view.default

    use_power = choose_card = use_shield = choose_victim = use_option = imagine


def change_what_is_hidden(state, own, cards, rng):
    """Swap the opponents' cards with the deck's, and give every game another future."""
    others = [seat for seat in range(state["players"].shape[1]) if seat != own]
    for lane in range(state["pool"].shape[1]):
        running = state["deck"][0, :cards, lane]
        hands = [
            state["players"]["hand"][0, seat, : state["players"]["cards"][0, seat, lane], lane]
            for seat in others
        ]
        deck = np.repeat(np.arange(cards), np.diff(running.astype(int), prepend=EMPTY))
        unseen = rng.permutation(np.concatenate([deck, *hands]))
        *dealt, deck = np.split(unseen, np.cumsum([len(hand) for hand in hands]))
        for hand, new in zip(hands, dealt, strict=True):
            hand[:] = np.sort(new)[::-1]
        running[:] = np.bincount(deck, minlength=cards).cumsum() + EMPTY
    for name in state.dtype.names:
        if "key" in name or "luck" in name:
            state[name][0] = rng.integers(
                np.iinfo(state[name].dtype).max, size=state[name][0].shape
            )


@pytest.mark.parametrize(("rules", "players"), [(RULES, 2), (RULES, 3), (OPTIONS, 3)])
def test_rollouts_see_neither_hidden_cards_nor_the_future(rules, players):
    bot = Imagining()
    lineup = [Player(name, bot, "bot") for name in list(rules.characters)[:players]]
    Engine(rules, seed=1).tally(lineup, range(32))
    assert bot.scores_compared > 200


def test_rollouts_from_an_option_do_not_see_its_throw():
    """The option wins or loses at once, on a die that is thrown only when it is taken."""
    predictions = []

    class Predicting(Strategy):
        def use_option(self, view):
            predictions.append(view.rollouts([True, False], 64)[0])
            return True

    sentence = "may lose 10000 * (d6 > 3) life, foe loses 10000 * (die <= 3) life"
    rules = RULES.changed({"characters.brute.on.setup": sentence})
    players = [Player("brute", Predicting(), "bot"), Player("healer", Strategy(), "plain")]
    winners, turns = Engine(rules, seed=1).outcomes(players, range(1024))
    [scores] = predictions
    assert (turns == 0).all()
    assert (winners == 0).mean() == pytest.approx(0.5, abs=0.05)
    assert scores.std() == pytest.approx(1 / np.sqrt(64), rel=0.1)
    assert abs(np.corrcoef(scores, winners)[0, 1]) < 0.1


def test_rollouts_predict_how_the_games_really_end():
    predictions = []

    class Predicting(Strategy):
        def use_shield(self, view):
            scores = view.rollouts([True, False], 16)
            assert np.isneginf(scores[:, ~view.asked]).all()
            if view.turn.max() == 3:
                predictions.append((view.asked, scores[0]))
            return True

    players = [Player("brute", Strategy(), "plain"), Player("healer", Predicting(), "bot")]
    winners = Engine(RULES, seed=1, batch_size=8192).outcomes(players, range(8192)).winner
    ((asked, scores),) = predictions
    real = np.where(winners == 1, 1, -1)[asked]
    assert scores[asked].mean() == pytest.approx(real.mean(), abs=3 / np.sqrt(asked.sum()))
    assert np.corrcoef(scores[asked], real)[0, 1] > 0.15
