"""Puts questions to a strategy, before a game and during it, and checks its answers."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._base import limits
from .._base.errors import BotError
from .._base.messages import say
from .._game.aim import Aim
from .._game.dice import rolls_meeting, series_chances
from .._game.gameplay.seating import KINDS, Habits, odds_of
from .._game.gameplay.state import CLAIMED, NONE, Stop
from .._game.tables.rulebook import Character, Rulebook
from .batch import Asking, Batch
from .blame import blaming_decision, illegal, raised
from .strategy import Strategy
from .view import View

METHODS: dict[Stop, str] = {
    "power": "use_power",
    "aim": "choose_aim",
    "card": "choose_card",
    "extra aim": "choose_aim",
    "victim": "choose_victim",
    "shield": "use_shield",
    "option": "use_option",
}


class Player(NamedTuple):
    character: str
    strategy: Strategy
    name: str
    """What error messages call the strategy."""
    fingerprint: str | None = None
    """Of the strategy's code and parameters, where that is known."""


def habits_of(player: Player, rules: Rulebook, character: Character) -> Habits:
    overridden = (
        decision
        for decision, method in METHODS.items()
        if getattr(getattr(player.strategy, method), "__func__", None) is not vars(Strategy)[method]
    )
    own: Any = rules.only([character.name])
    aims, card_order = _aims(player, own, character), _card_order(player, own, character)
    return Habits(aims, card_order, frozenset(overridden))


def ask(player: Player, batch: Batch, question: Asking) -> NDArray[Any] | None:
    """Replace the default answers of the waiting games with the strategy's.

    Returns the worths of the series, if it gave those in place of an aim.
    """
    view = View(batch, question)
    try:
        return _take_answers(player, batch, question, view)
    finally:
        view._close()


def _take_answers(
    player: Player, batch: Batch, question: Asking, view: View
) -> NDArray[Any] | None:
    method = METHODS[question.decision]
    try:
        answers = np.asarray(getattr(player.strategy, method)(view))
    except (Exception, SystemExit) as error:
        raise raised(player.name, method, error) from error

    def refuse(answer: str) -> BotError:
        return illegal(
            player.name, player.strategy, method, answer, _allowed(batch, question, view)
        )

    if method == "choose_aim" and answers.shape == (len(view.character.series), len(view)):
        if answers.dtype.kind not in "fiu" or not np.isfinite(answers[:, view.asked]).all():
            raise refuse(say("worths that are not all finite numbers"))
        batch.claim(question, _rolled_for(answers, batch, question, view))
        return answers
    if answers.ndim and answers.shape != (len(view),):
        raise refuse(say("an array of shape {shape}", shape=answers.shape))
    if answers.dtype.kind not in "biu":
        values = say("{type} values", type=answers.dtype)
        raise refuse(values if answers.ndim else repr(answers.item()))
    if not batch.answer(question, answers):
        lane = batch.illegal(question, batch.answers_to(question)).argmax()
        answer, game = answers[lane] if answers.ndim else answers, batch.games_of(question)[lane]
        raise refuse(say("{answer} in game {game}", answer=answer, game=game))
    return None


def _rolled_for(
    worths: NDArray[Any], batch: Batch, question: Asking, view: View
) -> NDArray[np.int8]:
    """Solve the dice for each game's own worths, and answer with the series that its luck gives."""
    asked, board = view.asked, view.character.series.values()
    roll = batch.read(question.blocks, "dice_luck", int(view.extra_dice))
    dice = np.stack([view.rolls, view.wilds], axis=1)
    series = np.full(len(view), CLAIMED + NONE, np.int8)
    for rolls, wilds in np.unique(dice[asked], axis=0).tolist():
        games = asked & (dice[:, 0] == rolls) & (dice[:, 1] == wilds)
        chances = series_chances(rolls_meeting(board, wilds), worths.T[games], rolls)
        series[games] += (roll[games, None] < odds_of(chances)).sum(axis=1, dtype=np.int8)
    return series


def _allowed(batch: Batch, question: Asking, view: View) -> str:
    match METHODS[question.decision]:
        case "choose_aim":
            last = len(batch.lineup.seats[question.seat].habits.aims) - 1
            answer = say("the position of an aim, from 0 to {last}", last=last)
        case "choose_victim":
            answer = say("the seat of a living opponent, counted from 0")
        case "choose_card" if view.rules.readings.card_optional:
            answer = say("the row of view.hand of a card that is held, or SKIP")
        case "choose_card":
            answer = say(
                "the row of view.hand of a card that is held (-1 is SKIP, which needs "
                "readings.card_optional = true)"
            )
        case _:
            answer = say("True or False")
    return say(
        "{answer}: one value, or an array of shape (len(view),), here ({games},)",
        answer=answer,
        games=len(view),
    )


def _aims(player: Player, rules: Any, character: Character) -> tuple[Aim, ...]:
    with blaming_decision(player.name, "aims"):
        aims = player.strategy.aims(rules, character)
    listed = isinstance(aims, Sequence) and all(isinstance(aim, Aim) for aim in aims)
    if not listed or not 1 <= len(aims) <= limits.AIMS:
        allowed = say("a list of 1 to {most} Aim objects", most=limits.AIMS)
        raise illegal(player.name, player.strategy, "aims", f"{aims!r:.80}", allowed)
    for aim in aims:
        if unknown := aim.bonus.keys() - character.series.keys():
            answer = say("a bonus for {series!r}", series=min(unknown))
            allowed = say(
                "a bonus only for {character}'s series: {series}",
                character=character.name,
                series=", ".join(character.series),
            )
            raise illegal(player.name, player.strategy, "aims", answer, allowed)
    return tuple(aims)


def _card_order(player: Player, rules: Any, character: Character) -> list[str]:
    with blaming_decision(player.name, "card_order"):
        kinds = list(player.strategy.card_order(rules, character))
    known = (*KINDS, "skip")
    if any(kind not in known for kind in kinds):
        allowed = say("a list of kinds: {kinds}", kinds=", ".join(known))
        raise illegal(player.name, player.strategy, "card_order", repr(kinds), allowed)
    return kinds
