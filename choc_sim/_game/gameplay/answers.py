"""Which answers the rules allow at each decision, whether a bot gives them or a person."""

from ..machines.lanes import Lanes, Operand, where
from .actions import Tabletop
from .state import DECISIONS, NONE, YES, Decision


def is_legal(table: Tabletop, answer: Lanes, aims: Operand) -> Lanes:
    """For the question at which the games wait. `aims` is how many its decider has."""
    games, machine, question = table.games, table.games.machine, table.games.state.question
    own = games.seat(question.decider)

    def asks(decision: Decision) -> Lanes:
        return question.decision == DECISIONS.index(decision)

    choices = where(asks("aim") | asks("extra aim"), aims, machine.number(YES + 1))
    legal = machine.variable((answer >= 0) & (answer < choices))
    with machine.only_if(asks("card")):
        held = table.piles.first_held(own, lambda card: card == answer) >= 0
        legal.set(held | (answer == NONE) & own.numbers.may_skip)
    with machine.only_if(asks("victim")):
        legal.set(0)
        for seat in games.opponents_of(own):
            legal.set(legal.get() | (answer == seat.index) & seat.state.in_game)
    return legal.get()
