"""A policy as a strategy: it gets the observations and masks that it was trained on."""

from collections.abc import Callable, Sequence
from os import PathLike
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike

from .._base.errors import InputError
from .._base.messages import all_of, say
from .._engine.batch import Batch
from .._engine.lineup import ReadyLineup
from .._engine.strategy import Strategy
from .._engine.view import View
from .._game.aim import Aim
from .._game.rules import Character, Rules
from .encoding import CHOICES, Codec, Encoding, Masks, Observations

Policy = Callable[[Observations, Masks], ArrayLike]
RulesOrFile = Rules | str | PathLike[str]

# Not in the strategy, whose attributes are its fingerprint and travel to workers.
_codecs: WeakKeyDictionary[Batch, tuple[ReadyLineup, dict[Encoding, Codec]]] = WeakKeyDictionary()


class Learner(Strategy):
    """A seat that is asked every decision, with the aims that its actions name."""

    def __init__(self, encoding: Encoding) -> None:
        self.encoding = encoding

    def aims(self, rules: Rules, character: Character) -> Sequence[Aim]:
        return self.encoding.aims(character)

    def _ask(self, view: View) -> ArrayLike:
        return self._answers(view)

    use_power = choose_aim = choose_card = use_shield = choose_victim = use_option = _ask

    def _answers(self, view: View) -> ArrayLike:
        return view.default


class Trained(Learner):
    def __init__(self, policy: Policy, encoding: Encoding) -> None:
        super().__init__(encoding)
        self.policy = policy

    def check(self, rules: Rules, players: int) -> None:
        known, met = self.encoding, Encoding.of(rules, players)
        if players != known.players:
            raise ValueError(
                say(
                    "Its policy is for {known} players, not for {players}.",
                    known=known.players,
                    players=players,
                )
            )
        if (met.cards, met.tokens) != (known.cards, known.tokens):
            raise ValueError(
                say(
                    "Its policy is for these cards and tokens, in this order: {names}.",
                    names=", ".join(known.cards + known.tokens) or "-",
                )
            )
        new = [name for name in met.characters if name not in known.characters]
        if new := new + [name for name in met.options if name not in known.options]:
            raise ValueError(say("Its policy has no feature for {names}.", names=all_of(new)))

    def _answers(self, view: View) -> ArrayLike:
        codec, seat, asked = self._codec(view._batch), view.seat, np.flatnonzero(view.asked)
        readings = codec.read_lanes(view._batch, view._question.blocks)[asked]
        masks = codec.masks(readings)
        actions = masks.argmax(axis=1)
        # As in the environments, a sole legal action is taken without asking.
        if (free := readings[:, CHOICES] > 1).any():
            readings = readings[free]
            given = self.policy(codec.observations(readings, seat), masks[free])
            actions[free] = codec.checked(given, readings)
        answers = view.default
        answers[asked] = codec.answers(actions, seat)
        return answers

    def _codec(self, batch: Batch) -> Codec:
        if batch not in _codecs or _codecs[batch][0] is not batch.lineup:
            _codecs[batch] = batch.lineup, {}
        _, codecs = _codecs[batch]
        if self.encoding not in codecs:
            codecs[self.encoding] = Codec(self.encoding, batch.lineup)
        return codecs[self.encoding]


def strategy(policy: Policy, rules: RulesOrFile, *, players: int = 2) -> Strategy:
    """A bot that plays by a policy, which was trained under these rules with so many players.

    policy: takes the observations (games, features) and the action masks (games, actions), and
        returns an action for each game. The same row must always get the same action.
    """
    if not callable(policy):
        raise InputError(
            say(
                "A policy must be a function of the observations and the masks, not {given!r}.",
                given=policy,
            )
        )
    return Trained(policy, Encoding.of(as_rules(rules), players))


def as_rules(rules: RulesOrFile) -> Rules:
    if isinstance(rules, str | PathLike):
        return Rules.from_file(rules)
    if not isinstance(rules, Rules):
        raise InputError(
            say(
                "Give a choc_sim.Rules or the path of a rules file, not {given!r:.80}.", given=rules
            )
        )
    return rules
