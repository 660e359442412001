"""A game on the real turn, in which a test names each series, card and choice."""

from typing import NamedTuple

from choc_sim._game.gameplay.seating import Habits
from choc_sim._game.gameplay.state import DECISIONS, NONE
from choc_sim._game.gameplay.walkthrough import Position, SingleGame


class Played(NamedTuple):
    """One turn."""

    before: Position
    after: Position
    events: list

    def change(self, field):
        pairs = zip(getattr(self.before, field), getattr(self.after, field), strict=True)
        return tuple(new - old for old, new in pairs)

    @property
    def life(self):
        return self.change("life")

    @property
    def mana(self):
        return self.change("mana")

    @property
    def hand_sizes(self):
        return tuple(map(len, self.after.hands))

    def told(self, kind, detail):
        return [event.details[detail] for event in self.events if event.kind == kind]


class ScriptedGame:
    """The rules must have `card_optional`, so that a turn can go without a card."""

    def __init__(self, rules, *characters):
        self._rules, self._characters, self._turns = rules, characters, 0
        habits = Habits(decides=frozenset(DECISIONS))
        self._game = SingleGame(rules, [(name, habits) for name in characters], seed=1)

    def turn(self, series=None, card=None, *, power=False, shield=False, accept=True):
        """Play the next turn, whoever's it is. Any extra dice claim the same series."""
        game, self._turns = self._game, self._turns + 1
        answers = {"power": int(power), "shield": int(shield), "option": int(accept)}
        answers["card"] = list(self._rules.cards).index(card) if card else NONE
        while len(ends := self._ends()) <= self._turns:
            asked = game.pending
            if asked.decision in ("aim", "extra aim"):
                board = list(self._rules.character(self._characters[asked.seat]).series)
                game.claim(board.index(series) if series else None)
            else:
                game.answer(answers.get(asked.decision, asked.default))
        events = game.events[ends[self._turns - 1] : ends[self._turns] + 1]
        return Played(events[0].position, events[-1].position, events)

    def rounds(self, count, series=None, card=None, **choices):
        """The first player's turns in a duel. The other does nothing in between."""
        return [(self.turn(series, card, **choices), self.turn())[0] for _ in range(count)]

    def _ends(self):
        events = enumerate(self._game.events)
        return [at for at, event in events if event.kind in ("set up", "turn over")]
