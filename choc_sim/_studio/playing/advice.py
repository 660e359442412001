"""The expert's move in the person's place, and the chance of winning after it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._analysis.estimates import wilson
from ..._base.errors import InputError
from ..._base.messages import say
from ..._engine.asking import ask
from ..._engine.batch import Asking, Blocks, borrow
from ..._engine.copying import CHOICE
from ..._game.aim import Aim
from ..._game.dice import KEEPS, NOTHING, plan_dice, reroll_chances
from ..._game.gameplay.state import CLAIMED, NONE
from ..._game.machines.lanes import BLOCK
from .match import Cup, Match, Move, Setup, match_after

ENDINGS = 1_024
"""How many are played after each answer."""
# No strategy calls `View.random` so often, so the imagined games have this draw to themselves.
_DRAW = 1 << 31


def advice_after(setup: Setup, moves: Sequence[Move]) -> dict[str, Any]:
    match = match_after(setup, moves)
    if not (question := match.question):
        raise InputError(say("The game is over, so there is nothing to answer."))
    ask(match.players[match.person], match.batch, question)
    answer = int(match.batch.answers_to(question)[0])
    if match.cup:
        move, answers = _with_dice(match.cup, match.lineup.seats[match.person].habits.aims[answer])
    else:
        move, answers = Move(answer), {answer: 1.0}
    chance = np.average(_win_rates(match, question, list(answers)), weights=list(answers.values()))
    # The answers share their luck, so together they count for no more endings than one does.
    low, high = wilson(np.asarray(chance), np.asarray(ENDINGS))
    return move._asdict() | {"chance": float(chance), "low": float(low), "high": float(high)}


def _with_dice(cup: Cup, aim: Aim) -> tuple[Move, Mapping[int, float]]:
    """What the aim does with the dice on the table, and the chance of each claim that follows."""
    plan = plan_dice(cup.character, aim.worths(cup.character), cup.rolls_left + 1, cup.wilds)
    chances = np.eye(1, len(plan.claims), cup.roll)[0]
    for keeps in plan.keeps:
        chances = chances @ reroll_chances()[keeps]
    claims = np.where(plan.claims == NOTHING, NONE, plan.claims)
    answers = {
        CLAIMED + claim: chances[claims == claim].sum()
        for claim in set(claims[chances > 0].tolist())
    }
    kept = Counter(KEEPS[plan.keeps[0, cup.roll]] if cup.rolls_left else cup.dice)
    rerolled = [at for at, die in enumerate(cup.dice) if cup.dice[:at].count(die) >= kept[die]]
    return Move(NONE if rerolled else int(claims[cup.roll]), tuple(rerolled)), answers


def _win_rates(match: Match, question: Asking, answers: Sequence[int]) -> NDArray[np.float64]:
    """By answer. Hidden cards are dealt anew, and each seat's own strategy plays on."""
    real, games = match.batch, len(answers) * ENDINGS
    choices = np.array([(0, answer) for answer in answers], CHOICE)
    with borrow(real.kernel) as batch:
        batch.seat(match.lineup, match.lineup.numbers(match.lineup.seats), counting=False)
        batch.prepare(range(games))
        blocks = Blocks.of(np.arange(games // BLOCK, dtype=np.int64))
        memories = *batch.memories, *real.memories[:2], choices.ctypes.data
        numbers = question.site + _DRAW, ENDINGS, len(answers) - 1
        batch.kernel.imagine(blocks.address, blocks.length, *memories, *numbers)
        batch.carry_on(blocks)
        while asked := batch.earliest_question():
            ask(match.players[asked.seat], batch, asked)
            batch.carry_on(asked.blocks)
        wins = batch.endings("winner") == match.person
    return np.asarray(wins.reshape(len(answers), ENDINGS).mean(axis=1))
