"""The expert of earlier rules, at the table of new ones. The studio uses it while it relearns.

Near its best, a way of playing gains little from being a little better. So after a small change,
its figures are close to those of the expert who has learnt the change. It does miss new kills,
which tells most in short games.
"""

import json

from numpy.typing import ArrayLike

from choc_sim import Aim, Character, Rules, View
from choc_sim._engine.engine import Engine, Player

from ._expert.methods import method_for
from ._expert.network import Weights
from ._expert.self_play import learnt
from .expert import Expert


class StandIn(Expert):
    """`known` are the rules that it has learnt, as a variant of `origin`. Both are in JSON."""

    def __init__(self, known: str, origin: str) -> None:
        self._known = Rules(**json.loads(known))
        self._engine = Engine(self._known, seed=0, origin=Rules(**json.loads(origin)))
        self._aims: dict[str, list[Aim]] = {}
        self._seated: dict[frozenset[str], Rules] = {}
        self._weights: dict[tuple[str, ...], Weights] = {}

    def aims(self, rules: Rules, character: Character) -> list[Aim]:
        if (name := character.name) not in self._aims:
            self._aims[name] = super().aims(self._known.only([name]), self._known.character(name))
        return self._aims[name]

    def use_power(self, view: View) -> ArrayLike:
        return super().use_power(_Misled(view, self._known_part(view)))

    def choose_aim(self, view: View) -> ArrayLike:
        return super().choose_aim(_Misled(view, self._known_part(view)))

    def choose_card(self, view: View) -> ArrayLike:
        return super().choose_card(_Misled(view, self._known_part(view)))

    def _weights_to_judge_by(self, view: View) -> Weights | None:
        if method_for(self._known_part(view), len(view.characters)) != "learning":
            return None
        if (cast := tuple(sorted(each.name for each in view.characters))) not in self._weights:
            lineup = self._engine.lineup([Player(name, self, "expert") for name in cast])
            self._weights[cast] = learnt(lineup, self._LEARNING_SEED)
        return self._weights[cast]

    def _known_part(self, view: View) -> Rules:
        if (seated := frozenset(view.rules.characters)) not in self._seated:
            self._seated[seated] = self._known.only(seated)
        return self._seated[seated]


class _Misled(View):
    """The real games, under other rules. Those pick the tables that the expert looks in."""

    __slots__ = ("_rules",)

    def __init__(self, view: View, rules: Rules) -> None:
        super().__init__(*view._waiting())
        self._rules = rules

    @property
    def rules(self) -> Rules:
        return self._rules
