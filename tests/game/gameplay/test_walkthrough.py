"""One game that is stepped from outside."""

from pathlib import Path

import numpy as np
import pytest

from choc_sim import Aim, InputError, Rules, Strategy
from choc_sim._engine.engine import Engine, Player
from choc_sim._game.gameplay.seating import Habits
from choc_sim._game.gameplay.state import DECISIONS, NONE
from choc_sim._game.gameplay.walkthrough import SingleGame

RULES = Rules.from_file(Path(__file__).parents[2] / "commands/replay/abilities.toml").changed(
    {"game.start_life": 14}, add={"cards": {"encore": {"kind": "extra_dice", "count": 3}}}
)
NAMES = ["hexer", "monk", "jester"]
SEED, GAMES = 5, (0, 33, 70)


class Logged(Strategy):
    """Answers at random, and writes down what it was asked in its one game."""

    def __init__(self, log):
        self.log = log

    def aims(self, rules, character):
        return [Aim(damage=1), Aim(mana=1)]

    def _pick(self, view, allowed):
        """`allowed` has a row for each answer."""
        answers = (np.array([view.random() for _ in allowed]) * allowed + allowed).argmax(axis=0)
        [lane] = np.flatnonzero(view.asked)
        option = view.option and (view.option, view.option_step)
        legal = tuple(np.flatnonzero(allowed[:, lane]))
        self.log.append(((view.seat, view.default[lane], legal, option), int(answers[lane])))
        return answers

    def _either(self, view):
        return self._pick(view, np.ones((2, len(view)), bool))

    use_power = use_shield = use_option = choose_aim = _either

    def choose_card(self, view):
        return self._pick(view, view.hand > 0)

    def choose_victim(self, view):
        allowed = view.all_life > 0
        allowed[view.seat] = False
        return self._pick(view, allowed)


def compiled_game(number):
    """The same game not yet begun, the questions and answers, the events, and how it ended."""
    log, games = [], range(number, number + 1)
    engine, players = Engine(RULES, SEED), [Player(name, Logged(log), "logged") for name in NAMES]
    winners, turns = engine.outcomes(players, games)
    asked = log.copy()
    [events] = engine.watch(players, games)
    habits = [seat.habits for seat in engine.lineup(players).seats]
    single = SingleGame(RULES, list(zip(NAMES, habits, strict=True)), SEED, number)
    return single, asked, events, (winners.tolist(), turns.item())


def positions(events):
    return [event.position for event in events if "position" in event.details]


def test_it_asks_what_the_compiled_engine_asks_and_plays_the_same_game():
    decisions = set()
    for number in GAMES:
        game, asked, events, ending = compiled_game(number)
        for question, answer in asked:
            decisions.add(game.pending.decision)
            assert game.pending[1:] == question
            game.answer(answer)
        assert game.pending is None
        assert (game.winners, len(positions(game.events)) - 2) == ending
        assert game.events == events
    assert decisions == set(DECISIONS)


def test_series_from_outside_take_the_place_of_the_dice():
    game, asked, events, _ = compiled_game(GAMES[0])
    claims = (event.series for event in events if event.kind == "dice")
    for _, answer in asked:
        if game.pending.decision.endswith("aim"):
            game.claim(None if (series := next(claims)) == NONE else series)
        else:
            game.answer(answer)
    assert positions(game.events) == positions(events)


def person(*decisions):
    return Habits(decides=frozenset(decisions))


def duel(changes, *decisions):
    rules = RULES.changed({"characters.hexer.defence": [{}] * 6} | changes)
    return SingleGame(rules, [("hexer", person(*decisions))] * 2, SEED)


def test_a_claimed_series_pays_whatever_the_luck():
    game = duel({"game.hand_size": 0}, "aim")
    for series, lives in [(2, (14, 7)), (None, (14, 7)), (0, (14, 4)), (2, (7, 4)), (2, (7, 0))]:
        game.claim(series)
        assert game.now.life == lives
    assert (game.pending, game.winners) == (None, [0])


def test_it_stops_at_an_option_in_the_set_up():
    game = duel({"game.on.setup": "gain 1 luck; may lose 1 mana, gain 1 halo"}, "option", "aim")
    for seat, answer in enumerate([1, 0]):
        assert game.pending == ("option", seat, 1, (0, 1), ("game.on.setup", 2))
        game.answer(answer)
    assert [tokens[-1] for tokens in game.now.tokens] == [1, 0]
    assert [event.kind for event in game.events].count("dealt") == 1


ONLY_COMETS = {f"cards.{name}.count": 0 for name in RULES.cards if name != "comet"}
ONLY_THIEVES = {f"cards.{name}.count": 9 * (name == "pickpocket") for name in RULES.cards}


@pytest.mark.parametrize(
    ("changes", "decision", "method", "answer", "said"),
    [
        (ONLY_COMETS, "card", "answer", 0, "0 is no legal answer to the decision 'card'. Give 1."),
        (ONLY_COMETS, "card", "answer", NONE, "Give 1."),
        (ONLY_COMETS, "card", "answer", 257, "Give 1."),
        (ONLY_COMETS | {"readings.card_optional": True}, "card", "answer", 0, "Give -1 or 1."),
        (ONLY_THIEVES, "victim", "answer", 0, "Give 1."),
        ({"game.power_cost": 1}, "power", "answer", 2, "Give 0 or 1."),
        ({"game.power_cost": 1}, "power", "answer", "yes", "'yes' is no legal answer"),
        ({}, "aim", "answer", 0, "Give a claim."),
        ({}, "aim", "claim", 3, "no series 3. Give one from 0 to 2, or None."),
        ({}, "aim", "claim", -1, "no series -1."),
        ({}, "card", "claim", 0, "No dice are being rolled. Answer the decision 'card' first."),
    ],
)
def test_an_illegal_answer_is_refused_and_changes_nothing(changes, decision, method, answer, said):
    game = duel(changes, decision)
    before = game.pending, game.now, list(game.events)
    with pytest.raises(InputError) as refusal:
        getattr(game, method)(answer)
    assert said in str(refusal.value)
    assert (game.pending, game.now, game.events) == before
    game.claim(0) if decision == "aim" else game.answer(game.pending.legal[-1])
    assert len(game.events) > len(before[2])


def test_a_finished_game_takes_no_answer():
    game = duel({"game.max_turns": 1})
    with pytest.raises(InputError, match="The game is over"):
        game.answer(0)


def test_an_empty_board_can_only_claim_nothing():
    character = {"power": {"damage": 1}, "defence": [{}] * 6}
    rules = Rules(
        game=RULES.game.model_dump(exclude={"on"}) | {"hand_size": 0},
        series={},
        characters={"ann": character},
    )
    game = SingleGame(rules, [("ann", Habits([Aim()], decides=frozenset({"aim"})))] * 2, SEED)
    with pytest.raises(InputError, match="Give None"):
        game.claim(0)
    game.claim(None)
    assert game.pending.seat == 1
