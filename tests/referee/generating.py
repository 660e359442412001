"""Rules and line-ups drawn by Hypothesis, which use every key and reach every limit."""

from typing import NamedTuple, get_args

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st

from choc_sim import Rules
from choc_sim._base import limits
from choc_sim._game.rules import CardKind, Pattern, Readings

from .bots import BOTS
from .dice import EQUAL_FACES

KINDS_WITH_AN_AMOUNT = ("attack", "heal", "mana", "drain", "steal")
BOARD_SIZES = (0, 2, 3, 3, 4, 4, 6, 6, 9, limits.SERIES)
SWITCHES = [name for name, field in Readings.model_fields.items() if field.annotation is bool]


class Case(NamedTuple):
    rules: Rules
    lineup: list
    blank: tuple | None = None


def examples(count):
    """The same examples on every run. Shrinking one that fails would take many minutes."""
    return settings(
        max_examples=count,
        derandomize=True,
        database=None,
        deadline=None,
        phases=[Phase.explicit, Phase.generate],
        suppress_health_check=list(HealthCheck),
    )


def cases():
    # Left to choose each number, Hypothesis favours zeros and near-copies, where little happens.
    return st.randoms(use_true_random=True).map(lambda luck: Designer(luck).case())


class Designer:
    """Invents a game. Life and mana each come in small numbers or in ones up to the limit."""

    def __init__(self, luck):
        self.luck = luck
        self.life_unit, self.mana_unit = (luck.choice([1, 1, 1, 400, 2000]) for _ in range(2))

    def case(self):
        players = self.luck.randint(2, limits.PLAYERS)
        game, board = self.game(), self.board(self.luck.choice(BOARD_SIZES))
        rules = {
            "game": game,
            "readings": {name: self.one_in(2) for name in SWITCHES}
            | self.some(overheal=self.life(8)),
            "series": board,
            "characters": {name: self.character(board) for name in "wxyz"},
            "cards": self.deck(players * game["hand_size"]),
        }
        names = self.luck.choices("wxyz", k=players)
        lineup = [f"{name}:{self.luck.choice(list(BOTS))}" for name in names]
        blank = self.luck.randrange(players), self.luck.choice(list(rules["cards"]))
        with_blank = game["hand_size"] and self.one_in(5)
        return Case(Rules.model_validate(rules), lineup, blank if with_blank else None)

    def game(self):
        return {
            "start_life": self.life(25),
            "hand_size": self.luck.choice([0, 1, 1, 2, 2, 3, 3, 3, 5, limits.HAND_SIZE]),
            "mana_pool": self.luck.choice([0, *[self.mana(6), self.mana(30)] * 4]),
            "power_cost": self.mana(6),
            "rolls": self.luck.choice([1, 1, 2, 2, 3, 3, 3, 3, 4, limits.ROLLS]),
            "extra_rolls": self.luck.randint(1, 3),
            "start_mana": [self.mana(5) * self.one_in(3) for _ in range(limits.PLAYERS)],
            "max_turns": self.luck.choice([self.luck.randint(1, 12), 25, 40, 40]),
        }

    def board(self, size):
        return {f"series{number}": self.series() for number in range(size)}

    def series(self):
        pattern = self.luck.choice(get_args(Pattern))
        series = {"pattern": pattern, "unblockable": self.one_in(4)}
        if pattern in EQUAL_FACES and self.one_in(3):
            series["faces"] = self.luck.sample(range(1, 7), self.luck.randint(2, 4))
        return series | self.payout()

    def payout(self):
        damage = 0 if self.one_in(8) else self.life(10)
        return {"damage": damage, "mana": self.mana(4)} | self.some(heal=self.life(4))

    def character(self, board):
        power = {"damage": self.life(12)} | self.some(
            cost=self.mana(6), heal=self.life(6), steal=self.mana(3), drain=self.mana(3)
        )
        own = {name: {"pattern": board[name]["pattern"]} | self.payout() for name in board}
        return {
            "power": power,
            "defence": [self.face() for _ in range(6)],
            "series": self.some(**own),
        } | self.some(start_life=self.life(25))

    def face(self):
        return self.some(
            block=self.life(5),
            block_percent=self.luck.choice([self.luck.randint(1, 99), 100]),
            heal=self.life(4),
            mana=self.mana(3),
            counter=self.life(5),
            steal=self.mana(2),
            drain=self.mana(2),
        )

    def deck(self, needed):
        others = limits.CARD_TYPES - 2 if self.one_in(10) else 8
        kinds = ["attack", "shield", *self.luck.choices(get_args(CardKind), k=others)]
        self.luck.shuffle(kinds)
        cards = [self.card(kind) for kind in kinds]
        if not self.one_in(4):  # Mostly, no two cards are alike but for their names.
            cards = list({str(card): card for card in cards}.values())
        size = needed + self.luck.choice([0, 0, 1, 3, 10, 40, 300, limits.DECK_SIZE - needed])
        for card in self.luck.choices(cards, k=size):
            card["count"] += 1
        return {f"card{number}": card for number, card in enumerate(cards)}

    def card(self, kind):
        card = {"kind": kind, "count": 0}
        if kind in KINDS_WITH_AN_AMOUNT:
            card["amount"] = self.life(6) if kind in ("attack", "heal") else self.mana(4)
        return card

    def life(self, most):
        return self.amount(most, self.life_unit)

    def mana(self, most):
        return self.amount(most, self.mana_unit)

    def amount(self, most, unit):
        return min(self.luck.randint(1, most * unit), limits.AMOUNT)

    def one_in(self, times):
        return self.luck.randrange(times) == 0

    def some(self, **optional):
        return {key: value for key, value in optional.items() if self.one_in(3)}
