"""Puts a decision to a strategy, and checks its answer."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._base.errors import BotError
from .._game.dice import rolls_meeting, series_chances
from . import batch
from .blame import illegal, raised
from .kernels.answers import ALL_LEGAL, first_illegal, narrow, roll_for_worths
from .match import Match
from .memory import Memory
from .seating import DECISIONS
from .view import View


def ask(match: Match, memory: Memory) -> NDArray[Any]:
    """Replace the batch's default answers with the deciding strategy's, which are also returned."""
    view, phase = View(match, memory), memory.phase.item()
    player, decision, lanes = match.players[view.seat], DECISIONS[phase], len(view)
    try:
        answers = np.asarray(getattr(player.strategy, decision)(view))
    except (Exception, SystemExit) as error:
        raise raised(player.name, decision, error) from error

    def refuse(answer: str) -> BotError:
        return illegal(player.name, player.strategy, decision, answer, _allowed(match, view, phase))

    if phase in batch.AIM_PHASES and answers.shape == (len(view.character.series), lanes):
        if answers.dtype.kind not in "fiu" or not np.isfinite(answers[:, view.asked]).all():
            raise refuse("worths that are not all finite numbers")
        _roll_for_worths(memory, view, answers)
    elif answers.shape not in ((), (lanes,)):
        raise refuse(f"an array of shape {answers.shape}")
    elif answers.dtype.kind not in "biu":
        raise refuse(repr(answers.item()) if answers.ndim == 0 else f"{answers.dtype} values")
    elif (lane := _accept(memory, phase, answers, lanes)) != ALL_LEGAL:
        answer = answers[lane] if answers.ndim else answers
        raise refuse(f"{answer} in game {memory.first_game + memory.game[lane]}")
    return answers


def _accept(memory: Memory, phase: int, answers: NDArray[Any], lanes: int) -> int:
    if phase not in batch.YES_OR_NO_PHASES:
        if answers.itemsize == 1 or answers.dtype == np.int16:
            memory.answer[:lanes] = answers
        else:
            numbers = answers if answers.ndim else np.full(lanes, answers)
            narrow(memory.batches, np.require(numbers, np.int64, ["C", "W"]))
        return first_illegal(memory.batches)
    if answers.dtype.kind == "b":
        memory.answer[:lanes] = answers
        return ALL_LEGAL
    memory.answer[:lanes] = answers != 0
    wrong = np.flatnonzero((answers != 0) & (answers != 1) & (memory.asked[:lanes] != 0))
    return int(wrong[0]) if len(wrong) else ALL_LEGAL


def _roll_for_worths(memory: Memory, view: View, worths: NDArray[Any]) -> None:
    game = view.rules.game
    met = rolls_meeting(view.character.series.values())
    rolls = game.extra_rolls if view.extra_dice else game.rolls
    chances = np.zeros(worths.T.shape)
    chances[view.asked] = series_chances(met, worths.T[view.asked], rolls)
    roll_for_worths(memory.batches, chances)


def _allowed(match: Match, view: View, phase: int) -> str:
    if phase in batch.YES_OR_NO_PHASES:
        answer = "True or False"
    elif phase in batch.AIM_PHASES:
        answer = f"the position of an aim, from 0 to {len(match.seats[view.seat].aims) - 1}"
    elif phase == batch.VICTIM:
        answer = "the seat of a living opponent, counted from 0"
    else:
        skip = ", or SKIP" if view.rules.readings.card_optional else ""
        answer = f"the row of view.hand of a card that is held{skip}"
    return f"{answer}: one value, or an array of shape (len(view),), here ({len(view)},)"
