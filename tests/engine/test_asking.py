import numpy as np
import pytest

from choc_sim import SKIP, Aim, BotError, Rules, Strategy
from choc_sim._engine.batch import Batch
from choc_sim._engine.engine import Engine, Player
from choc_sim._engine.kernel import kernel_for
from choc_sim._game.machines.lanes import BLOCK
from tests.engine.translating import OPTIONS

RULES = Rules.default()


def tally(strategy, rules=RULES, games=range(300), players=3):
    seated = [Player(name, strategy, "mine") for name in list(rules.characters)[:players]]
    return Engine(rules, seed=1).tally(seated, games).counts.tolist()


def bot(**decisions):
    return type("Mine", (Strategy,), decisions)()


@pytest.mark.parametrize("rules", [RULES, OPTIONS])
@pytest.mark.parametrize(
    "decision",
    ["use_power", "choose_aim", "choose_card", "use_shield", "choose_victim", "use_option"],
)
def test_answering_with_the_default_is_the_same_as_not_being_asked(decision, rules):
    inherited = bot(**{decision: lambda self, view: getattr(Strategy, decision)(self, view)})
    assert tally(inherited, rules) == tally(Strategy(), rules)


def test_an_illegal_answer_to_an_option_is_refused():
    with pytest.raises(BotError, match=r"use_option .* returned 2 in game 0.*True or False"):
        tally(bot(use_option=lambda self, view: 2), OPTIONS)


def test_answers_are_ignored_where_they_were_not_asked_for():
    sloppy = bot(choose_card=lambda self, view: np.where(view.asked, view.default, 10**12))
    assert tally(sloppy) == tally(Strategy())


@pytest.mark.parametrize("rules", [RULES, OPTIONS])
def test_worths_by_game_roll_as_the_aim_with_those_worths_does(rules):
    def choose_aim(self, view):
        worths = self.aims(view.rules, view.character)[0].worths(view.character)
        return np.tile(np.array(worths)[:, None], len(view))

    assert tally(bot(choose_aim=choose_aim), rules) == tally(Strategy(), rules)


def test_a_decision_set_on_the_object_is_asked():
    strategy = Strategy()
    strategy.use_power = lambda view: False
    assert tally(strategy) == tally(bot(use_power=lambda self, view: False)) != tally(Strategy())


@pytest.mark.parametrize(
    ("decision", "answer", "said"),
    [
        ("use_power", lambda view: None, "returned None"),
        ("use_power", lambda view: view.mana, r"returned \d+ in game \d+"),
        ("use_power", lambda view: view.mana / 2, "returned float64 values"),
        ("use_shield", lambda view: [True, False], r"shape \(2,\)"),
        ("choose_aim", lambda view: 1, "returned 1 in game 0.*from 0 to 0"),
        ("choose_aim", lambda view: -1, "returned -1 in game 0"),
        ("choose_aim", lambda view: np.full((6, len(view)), np.nan), "not all finite"),
        ("choose_card", lambda view: view.hand.argmin(axis=0), "a card that is held"),
        ("choose_card", lambda view: view.default + 2**16, r"returned 655\d\d in game 0"),
        ("choose_card", lambda view: SKIP, "returned -1 in game 0.*needs readings.card_optional"),
        ("choose_victim", lambda view: view.seat, "a living opponent"),
        ("choose_victim", lambda view: (view.seat + 1) % 3, "a living opponent"),
        ("choose_victim", lambda view: 3, "returned 3 in game"),
    ],
)
def test_an_illegal_answer_names_the_bot_the_decision_and_its_line(decision, answer, said):
    with pytest.raises(
        BotError, match=rf"'mine': {decision} \(.*test_asking.py, line \d+\) .*{said}"
    ):
        tally(bot(**{decision: lambda self, view: answer(view)}))


@pytest.mark.parametrize(
    ("method", "answer"),
    [
        ("aims", []),
        ("aims", Aim(damage=1)),
        ("aims", [Aim(bonus={"yahtzee": 1})]),
        ("card_order", ["fireball"]),
    ],
)
def test_a_wrong_declaration_is_refused(method, answer):
    with pytest.raises(BotError, match=rf"'mine': {method} \(.*\) returned"):
        tally(bot(**{method: lambda self, rules, character: answer}))


def test_an_error_in_a_library_is_traced_to_the_line_of_the_bot():
    def use_power(self, view):
        return np.stack([view.life, view.all_life])

    line = use_power.__code__.co_firstlineno + 1
    with pytest.raises(BotError, match=rf"test_asking.py, line {line}\) raised ValueError"):
        tally(bot(use_power=use_power))


def test_a_failed_run_leaves_no_counts_to_the_next():
    before = tally(Strategy())
    with pytest.raises(BotError):
        tally(bot(use_shield=lambda self, view: 1 / 0))
    assert tally(Strategy()) == before


def test_a_refused_answer_does_not_count_against_the_next():
    """An environment keeps its batch after a mistake."""
    players = [Player(name, bot(choose_aim=None), "mine") for name in list(RULES.characters)[:2]]
    lineup = Engine(RULES, seed=1).lineup(players)
    batch = Batch(kernel_for(lineup.structure))
    batch.seat(lineup, lineup.numbers(lineup.seats), counting=False)
    question = next(batch.play(range(1), asking=True))
    assert [batch.answer(question, np.array(aim)) for aim in (1, 0)] == [False, True]


def test_a_replay_keeps_the_worths_that_a_bot_overwrites_later():
    worths = np.zeros((len(RULES.series), BLOCK))

    def choose_aim(self, view):
        worths[...] = view.turn
        return worths

    strategy = bot(choose_aim=choose_aim)
    players = [Player(name, strategy, "mine") for name in list(RULES.characters)[:2]]
    [events] = Engine(RULES, seed=1).watch(players, range(1))
    assert next(event.worths[0] for event in events if event.kind == "dice") == 1
