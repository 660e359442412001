"""Rules and line-ups drawn by Hypothesis, which use every key and reach every limit."""

from typing import NamedTuple, get_args

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st

from choc_sim import Rules
from choc_sim._base import limits
from choc_sim._game.rules import Pattern, Readings

from .bots import BOTS
from .dice import EQUAL_FACES

KINDS_WITH_AN_AMOUNT = ("attack", "heal", "mana", "drain", "steal")
KINDS = ("attack", "shield", "heal", "mana", "drain", "extra_dice", "steal", "blank")
BOARD_SIZES = (0, 2, 3, 3, 4, 4, 6, 6, 9, limits.SERIES)
SWITCHES = [name for name, field in Readings.model_fields.items() if field.annotation is bool]

ANYWHERE = ("gain", "lose", "foe gains", "foe loses", "others gain", "others lose", "steal")
ATTACKING, DEFENDING = ("deal", "pierce"), ("deal", "block", "prevent")
# Each moment, and the actions that it allows besides those allowed anywhere.
MOMENTS = {
    "setup": (),
    "turn_start": ("gain rolls", "lose rolls", "gain wilds", "gain wilds", "skip"),
    "attack": ATTACKING,
    "defend": DEFENDING,
    "hurt": ("deal",),
    "fall": (),
    "turn_end": (),
}
COMMON_NAMES = "pool turn seat players dice_damage card_damage incoming lost stopped die"
COMPARISONS = ("<", "<=", "=", "==", "!=", ">=", ">")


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


def cases(abilities=False):
    # Left to choose each number, Hypothesis favours zeros and near-copies, where little happens.
    designer = AbilityDesigner if abilities else Designer
    return st.randoms(use_true_random=True).map(lambda luck: designer(luck).case())


class Designer:
    """Invents a game. Life and mana each come in small numbers or in ones up to the limit."""

    kinds, board_sizes, units = KINDS, BOARD_SIZES, (1, 1, 1, 400, 2000)

    def __init__(self, luck):
        self.luck = luck
        self.life_unit, self.mana_unit = (luck.choice(self.units) for _ in range(2))

    def case(self):
        players = self.luck.randint(2, limits.PLAYERS)
        game, board = self.game(), self.board(self.luck.choice(self.board_sizes))
        rules = {
            "game": game,
            "readings": {name: self.one_in(2) for name in SWITCHES}
            | self.some(overheal=self.life(8)),
            "series": board,
            "characters": {name: self.character(board) for name in "wxyz"},
            "cards": self.deck(players * game["hand_size"]),
        } | self.more_tables()
        names = self.luck.choices("wxyz", k=players)
        lineup = [f"{name}:{self.luck.choice(list(BOTS))}" for name in names]
        blank = self.luck.randrange(players), self.luck.choice(list(rules["cards"]))
        with_blank = game["hand_size"] and self.one_in(5)
        return Case(Rules.model_validate(rules), lineup, blank if with_blank else None)

    def more_tables(self):
        return {}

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
        own = {name: self.own_series(board[name]) for name in board}
        return {
            "power": power,
            "defence": [self.face() for _ in range(6)],
            "series": self.some(**own),
        } | self.some(start_life=self.life(25))

    def own_series(self, common):
        return {"pattern": common["pattern"]} | self.payout()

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
        kinds = ["attack", "shield", *self.luck.choices(self.kinds, k=others)]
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


class AbilityDesigner(Designer):
    """Invents a game with abilities. Most are small, and last for several turns."""

    kinds = (*KINDS, "attack", "special", "special")
    board_sizes, units = (0, 2, 3, 3, 4, 4, 6), (*[1] * 10, 400, 2000)

    def __init__(self, luck):
        super().__init__(luck)
        self.tokens = luck.sample(["poison", "ward", "charm", "Rage"], luck.choice([0, 1, 2, 2, 4]))
        self.things = ["life", "mana", "cards", *self.tokens]
        self.rarity = luck.choice([2, 3, 3, 6])  # One place in this many has an effect.

    def case(self):
        try:
            return super().case()
        except ValueError as error:
            if "too long to compile" not in str(error):
                raise
            return AbilityDesigner(self.luck).case()  # Some are over the limit.

    def more_tables(self):
        tokens = {name: self.on() | self.some(max=self.small()) for name in self.tokens}
        return {"tokens": tokens}

    def game(self):
        game = super().game() | self.on() | {"start_life": self.start_life()}
        if self.tokens and not self.one_in(3):  # Or few would ever be held.
            gifts = [f"gain {self.small()} {token}" for token in self.tokens]
            game["on"] |= {self.luck.choice(["setup", "turn_end"]): "; ".join(gifts)}
        return game

    def start_life(self):
        return self.life(25) if self.one_in(8) else min(15 * self.life_unit + self.life(25), 10_000)

    def series(self):
        if not self.one_in(3):
            return super().series()
        words = [self.luck.sample("123456", self.small()) for _ in range(self.luck.randint(1, 5))]
        needs = " ".join(map("".join, words))
        return {"needs": needs, "unblockable": self.one_in(4)} | self.payout()

    def own_series(self, common):
        return self.series() if self.one_in(4) else self.payout()

    def payout(self):
        return super().payout() | self.does(ATTACKING)

    def character(self, board):
        character = super().character(board) | self.on()
        character["power"] |= self.does(ATTACKING)
        if "start_life" in character:
            character["start_life"] = self.start_life()
        return character

    def face(self):
        return super().face() | self.does(DEFENDING)

    def card(self, kind):
        card = super().card(kind)
        if kind == "blank":
            return card
        if kind == "shield":
            return card | self.some(does=self.effect(DEFENDING)) | self.does(DEFENDING)
        if kind == "special":
            card |= {"does": self.effect(ATTACKING)} | self.some(amount=self.small())
        card |= self.does(ATTACKING) | self.some(cost=self.mana(3))
        if "does" in card and self.one_in(4):
            card.pop("amount", None)
        return card

    # Sentences. `verbs` are the actions that the place allows, besides those allowed anywhere.

    def does(self, verbs):
        return {"does": self.effect(verbs)} if self.one_in(self.rarity) else {}

    def on(self):
        moments = [moment for moment in MOMENTS if self.one_in(self.rarity)]
        on = {moment: self.effect(MOMENTS[moment]) for moment in moments}
        if "fall" in on and self.one_in(3):
            on["fall"] = f"if d6 > 3: gain {self.small()} life; {on['fall']}"
        return {"on": on}

    def effect(self, verbs):
        steps = [self.step(verbs) for _ in range(self.luck.choice([1, 1, 1, 2, 3]))]
        effect = self.luck.choice(["; ", "; ", "\n"]).join(steps)
        return effect.upper() if self.one_in(20) else effect

    def step(self, verbs):
        opening = f"if {self.condition()}: " if self.one_in(3) else ""
        if self.one_in(4):
            price = f"lose {self.quantity()} {self.luck.choice(self.things)}, "
            opening += "may " + (price if self.one_in(2) else "")
        otherwise = f" else {self.actions(verbs)}" if opening and self.one_in(2) else ""
        return opening + self.actions(verbs) + otherwise

    def actions(self, verbs):
        return ", ".join(self.action(verbs) for _ in range(self.luck.choice([1, 1, 1, 2, 3])))

    def action(self, verbs):
        if verbs and not self.one_in(3):
            verb, _, thing = self.luck.choice(verbs).partition(" ")
        else:
            verb = self.luck.choice(ANYWHERE)
            thing = self.luck.choice(["mana", *self.tokens] if verb == "steal" else self.things)
        if verb == "skip":
            return verb
        thing = thing.removesuffix("s") if self.one_in(2) else thing
        return f"{verb} {self.quantity()} {thing}".strip()

    def quantity(self):
        if not self.one_in(3):
            return self.number()
        formula = self.luck.choice([self.operand, self.arithmetic, self.condition])()
        return f"min({formula}, {self.number()})" if self.one_in(3) else formula

    def condition(self, depth=2):
        if depth and self.one_in(3):
            sides = self.condition(depth - 1), self.condition(depth - 1)
            return self.luck.choice([" and ", " or "]).join(sides)
        condition = self.arithmetic(depth // 2)
        if not self.one_in(4):
            condition += f" {self.luck.choice(COMPARISONS)} {self.operand(0)}"
        return f"not {condition}" if self.one_in(5) else condition

    def arithmetic(self, depth=1):
        formula = self.operand(depth)
        for sign in self.luck.choices("+-*/", k=self.luck.choice([0, 1, 1, 2])):
            formula += f" {sign} {self.operand(depth)}"
        return formula

    def operand(self, depth=1):
        if depth and self.one_in(4):
            shape = self.luck.choice(["({})", "({})", "min({}, {})", "max({}, {})"])
            inner = self.luck.choice([self.arithmetic, self.condition])
            return shape.format(inner(depth - 1), self.arithmetic(depth - 1))
        held = self.luck.choice(["", "foe."]) + self.luck.choice(self.things)
        common = self.luck.choice(COMMON_NAMES.split())
        throw = self.luck.choice(["d6", "d6", "d6", "2d6", "3d6", "4d6", "5d6"])
        operand = self.luck.choice([self.number(), self.number(), held, common, common, throw])
        return f"-{operand}" if self.one_in(20) else operand

    def number(self):
        if self.one_in(40):
            return str(self.luck.choice([0, 0, 99, 128, 256, 5_001, 9_999, 10_000]))
        return str(self.life(5) if self.one_in(4) else self.small())

    def small(self):
        return self.luck.choice([1, 1, 2, 2, 3, 4])
