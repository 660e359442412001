import numpy as np
import pytest

from choc_sim import Rules, Strategy, View
from choc_sim._engine import engine
from choc_sim._engine.engine import Engine, Player
from choc_sim.strategies.monte_carlo import MonteCarlo

RULES = Rules.default()
STANDING = RULES.changed({"readings.standing_shield": True, "readings.card_optional": True})
DECISIONS = ("use_power", "choose_aim", "choose_card", "use_shield", "choose_victim")
FIELDS = [
    name
    for name, member in vars(View).items()
    if isinstance(member, property) and not name.startswith("_")
]


def spy(look):
    """A bot with the default decisions, which shows each view to `look` first."""

    def decide(self, view):
        look(view)
        return view.default

    return type("Spy", (Strategy,), dict.fromkeys(DECISIONS, decide))()


def seated(strategy, players):
    return [Player(name, strategy, "bot") for name in list(RULES.characters)[:players]]


@pytest.mark.parametrize(("rules", "players"), [(RULES, 2), (RULES, 4), (STANDING, 3)])
def test_the_view_shows_the_game_as_it_stands(rules, players):
    views, compared = [], 0
    strategy = spy(lambda view: views.append({name: getattr(view, name) for name in FIELDS}))
    copies = np.array([card.count for card in rules.cards.values()])
    previous = None
    for moment in Engine(rules, seed=3).watch(seated(strategy, players), game=5):
        if views:
            view, now = views.pop(), previous
            seat, other = view["seat"], view["opponent"][0]
            assert {seat, other} == {now.attacker, now.defender}
            assert (view["life"][0], view["mana"][0]) == (now.life[seat], now.mana[seat])
            assert view["opponent_life"][0] == now.life[other]
            assert view["opponent_mana"][0] == now.mana[other]
            assert (view["pool"][0], view["turn"][0]) == (now.pool, now.turn)
            assert (view["hand"][:, 0] == now.hands[seat]).all()
            assert (view["standing_shields"][:, 0] == now.standing.sum(axis=1)).all()
            discards = copies - now.deck - now.hands.sum(axis=0) - now.standing.sum(axis=0)
            assert (view["discards"][:, 0] == discards).all()
            assert (view["unseen"][:, 0] == now.deck + now.hands.sum(0) - now.hands[seat]).all()
            compared += 1
        previous = moment
    assert compared > 20


def test_pending_damage_is_what_this_turn_has_rolled_and_played():
    seen = {"use_power": set(), "choose_card": set(), "use_shield": set()}

    class Looking(Strategy):
        def use_power(self, view):
            seen["use_power"].update((view.dice_damage + view.card_damage)[view.asked].tolist())
            return True

        def choose_card(self, view):
            seen["choose_card"].update((view.dice_damage + view.card_damage)[view.asked].tolist())
            return view.default

        def use_shield(self, view):
            seen["use_shield"].update(view.card_damage[view.asked].tolist())
            return True

    Engine(RULES, seed=1).tally(seated(Looking(), 2), range(200))
    assert seen == {"use_power": {0}, "choose_card": {0, 3, 5, 6, 8, 12}, "use_shield": {2, 4}}


def test_writing_to_the_view_or_drawing_luck_changes_no_game():
    def meddle(view):
        assert (view.random() != view.random()).any()
        view.rollouts([0, 1], 2)
        for name in FIELDS:
            if isinstance(field := getattr(view, name), np.ndarray):
                field[...] = 0

    meddled, plain = (
        Engine(RULES, seed=1).tally(seated(strategy, 3), range(50))
        for strategy in (spy(meddle), Strategy())
    )
    assert meddled.counts.tolist() == plain.counts.tolist()


def _redeal_what_is_hidden(memory, rng):
    """Swap the opponents' cards with the deck's, and give every game another future."""
    cards, others = len(RULES.cards), [s for s in range(memory.players) if s != memory.decider]
    for lane in range(memory.lanes):
        piles = [memory.deck[:cards, lane], *(memory.hand[s, :cards, lane] for s in others)]
        unseen = rng.permutation(np.repeat(np.arange(cards), np.sum(piles, axis=0, dtype=int)))
        ends = np.cumsum([pile.sum(dtype=int) for pile in piles])
        for pile, dealt in zip(piles, np.split(unseen, ends[:-1]), strict=True):
            pile[:] = np.bincount(dealt, minlength=cards)
    for key in (memory.key_low, memory.key_high):
        key[:] = rng.integers(2**32, size=len(key))


@pytest.mark.parametrize("players", [2, 3])
def test_monte_carlo_sees_neither_hidden_cards_nor_the_future(players, monkeypatch):
    rng, real_ask, departures = np.random.default_rng(0), engine.ask, []

    def ask_twice(match, memory):
        default, asked = memory.answer.copy(), memory.asked[: memory.lanes] != 0
        first = real_ask(match, memory)
        memory.answer[:] = default
        _redeal_what_is_hidden(memory, rng)
        assert (real_ask(match, memory)[asked] == first[asked]).all()
        departures.append((first != default[: len(first)])[asked].sum())

    monkeypatch.setattr(engine, "ask", ask_twice)
    Engine(RULES, seed=1).tally(seated(MonteCarlo(rollouts=8), players), range(20))
    assert sum(departures) > 50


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
