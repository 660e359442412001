"""Says an ability back in plain words, so that its designer sees how it was understood."""

from collections.abc import Iterator, Sequence
from typing import assert_never

from ..._base.messages import all_of, say, say_count, to_say
from ..language import effects
from ..language.effects import Action, Effect, Formula, Step, Stock
from ..tables.abilities import Ability, Site

_WHEN: dict[Site, str] = {
    "series": to_say("When the series is claimed:"),
    "card": to_say("When the card is played:"),
    "shield": to_say("When the shield stops an attack card:"),
    "power": to_say("When the power is used:"),
    "face": to_say("When the face is rolled:"),
    "setup": to_say("Before the first turn:"),
    "turn_start": to_say("At the start of the owner's turn:"),
    "attack": to_say("After the owner's dice and card:"),
    "defend": to_say("When the owner defends, before the damage:"),
    "fall": to_say("When the owner is at 0 life:"),
    "hurt": to_say("When the owner has lost life to an attack and survived:"),
    "turn_end": to_say("At the end of the owner's turn:"),
}
_GAINS = {
    "owner": to_say("the owner gains {what}"),
    "foe": to_say("the foe gains {what}"),
    "others": to_say("each player but the owner and the foe gains {what}"),
}
_LOSES = {
    "owner": to_say("the owner loses {what}"),
    "foe": to_say("the foe loses {what}"),
    "others": to_say("each player but the owner and the foe loses {what}"),
}
_DEALS = {
    "dice": to_say("the owner deals {amount} dice damage"),
    "card": to_say("the owner deals {amount} card damage"),
    "unblockable": to_say("the owner deals {amount} unblockable damage"),
    "counter": to_say("the owner counters for {amount}"),
}
_HOLDS = {
    ("owner", "life"): to_say("the owner's life"),
    ("owner", "mana"): to_say("the owner's mana"),
    ("owner", "cards"): to_say("the size of the owner's hand"),
    ("foe", "life"): to_say("the foe's life"),
    ("foe", "mana"): to_say("the foe's mana"),
    ("foe", "cards"): to_say("the size of the foe's hand"),
}
_HOLDS_TOKENS = {"owner": to_say("the owner's {token}"), "foe": to_say("the foe's {token}")}
_FACTS = {
    "pool": to_say("the mana in the pool"),
    "turn": to_say("the number of the turn"),
    "seat": to_say("the owner's seat"),
    "players": to_say("the number of players left"),
    "dice_damage": to_say("the pending dice damage"),
    "card_damage": to_say("the pending card damage"),
    "incoming": to_say("the damage that would get through"),
    "lost": to_say("the life that the defender lost"),
    "stopped": to_say("the amount of the stopped card"),
    "die": to_say("the latest throw"),
}
_CALCULATIONS = {
    "+": to_say("{left} plus {right}"),
    "-": to_say("{left} minus {right}"),
    "*": to_say("{left} times {right}"),
    "/": to_say("{left} divided by {right}, rounded down"),
    "min": to_say("the lesser of {left} and {right}"),
    "max": to_say("the greater of {left} and {right}"),
}
_COMPARISONS = {
    "<": to_say("{left} is below {right}"),
    "<=": to_say("{left} is at most {right}"),
    "=": to_say("{left} is {right}"),
    "!=": to_say("{left} is not {right}"),
    ">=": to_say("{left} is at least {right}"),
    ">": to_say("{left} is above {right}"),
}
_JOINS = {"and": to_say("{left} and {right}"), "or": to_say("{left} or {right}")}
# By whether the step has a condition, is a `may`, and has an `else`.
_STEPS = {
    (False, False, False): to_say("{actions}."),
    (True, False, False): to_say("If {condition}, {actions}."),
    (True, False, True): to_say("If {condition}, {actions}. If not, {otherwise}."),
    (False, True, False): to_say("If the owner can and chooses to, {actions}."),
    (False, True, True): to_say("If the owner can and chooses to, {actions}. If not, {otherwise}."),
    (True, True, False): to_say("If {condition}, and the owner can and chooses to, {actions}."),
    (True, True, True): to_say(
        "If {condition}, and the owner can and chooses to, {actions}. If not, {otherwise}."
    ),
}


def paraphrase(
    ability: Ability, effect: Effect, tokens: Sequence[str], unblockable: bool
) -> Iterator[str]:
    """When it runs, then a line for each step. `unblockable` is that of its series, if any."""
    yield say(_WHEN[ability.site])
    if unblockable or ability.site == "power":
        damage = "unblockable"
    else:
        damage = {"series": "dice", "attack": "dice", "card": "card"}.get(ability.site, "counter")
    yield from map(_Speaker(effect.numbers, tokens, damage).step, effect.steps)


class _Speaker:
    def __init__(self, numbers: Sequence[int], tokens: Sequence[str], damage: str) -> None:
        self._numbers, self._tokens, self._damage = numbers, tokens, damage

    def step(self, step: Step) -> str:
        sentence = say(
            _STEPS[bool(step.condition), step.optional, bool(step.otherwise)],
            condition=self._condition(step.condition) if step.condition else "",
            actions=all_of(map(self._action, step.actions)),
            otherwise=all_of(map(self._action, step.otherwise)),
        )
        return sentence[0].upper() + sentence[1:]

    def _action(self, action: Action) -> str:
        if isinstance(action, effects.Skip):
            return say("the owner uses no power, dice or card this turn")
        simple = isinstance(action.amount, effects.Number)
        amount = self._value(action.amount) if simple else f"({self._value(action.amount)})"
        # Any formula counts as a plural.
        count = int(amount) if simple else 2
        match action:
            case effects.Gain(_, stock, who):
                return say(_GAINS[who], what=self._some(stock, amount, count))
            case effects.Lose(_, stock, who):
                return say(_LOSES[who], what=self._some(stock, amount, count))
            case effects.Steal(_, stock):
                what = self._some(stock, amount, count)
                return say("the owner takes up to {what} from the foe", what=what)
            case effects.Deal():
                return say(_DEALS[self._damage], amount=amount)
            case effects.Pierce():
                return say(_DEALS["unblockable"], amount=amount)
            case effects.Block():
                return say("the owner blocks {amount} more", amount=amount)
            case effects.Prevent():
                return say("the owner prevents {amount} damage of any sort", amount=amount)
            case effects.GainRolls() | effects.LoseRolls():
                rolls = say_count("{amount} roll", "{amount} rolls", count, amount=amount)
                verbs = _GAINS if isinstance(action, effects.GainRolls) else _LOSES
                return say(verbs["owner"], what=rolls)
            case effects.GainWilds():
                return say_count(
                    "the owner gets to turn {amount} die to any face",
                    "the owner gets to turn {amount} dice to any face",
                    count,
                    amount=amount,
                )
        assert_never(action)

    def _some(self, stock: Stock, amount: str, count: int) -> str:
        if isinstance(stock, effects.Token):
            return say("{amount} {token}", amount=amount, token=self._tokens[stock.position])
        if stock == "cards":
            return say_count("{amount} card", "{amount} cards", count, amount=amount)
        if stock == "life":
            return say("{amount} life", amount=amount)
        return say("{amount} mana", amount=amount)

    def _condition(self, formula: Formula) -> str:
        match formula:
            case effects.Binary(operator, left, right) if operator in _COMPARISONS:
                return say(_COMPARISONS[operator], left=self._part(left), right=self._part(right))
            case effects.Binary(operator, left, right) if operator in _JOINS:
                first, second = (self._clause(side, operator) for side in (left, right))
                return say(_JOINS[operator], left=first, right=second)
            case effects.Unary("not", operand) if _is_condition(operand):
                return say("it is false that ({condition})", condition=self._condition(operand))
            case effects.Unary("not", operand):
                return say("{value} is 0", value=self._part(operand))
        return say("{value} is not 0", value=self._part(formula))

    def _clause(self, formula: Formula, within: str) -> str:
        mixed = isinstance(formula, effects.Binary) and formula.operator in _JOINS.keys() - {within}
        return f"({self._condition(formula)})" if mixed else self._condition(formula)

    def _part(self, formula: Formula) -> str:
        """In brackets if it has parts of its own."""
        value = self._value(formula)
        return f"({value})" if isinstance(formula, effects.Binary | effects.Unary) else value

    def _value(self, formula: Formula) -> str:
        if _is_condition(formula):
            return say("1 if {condition}, or else 0", condition=self._condition(formula))
        match formula:
            case effects.Number(position):
                return str(self._numbers[position])
            case effects.Held(stock, who):
                if isinstance(stock, effects.Token):
                    return say(_HOLDS_TOKENS[who], token=self._tokens[stock.position])
                return say(_HOLDS[who, stock])
            case effects.Fact(name):
                return say(_FACTS[name])
            case effects.Throw(dice):
                return say_count("a throw of one die", "a throw of {count} dice", dice)
            case effects.Unary(_, operand):
                return say("minus {value}", value=self._part(operand))
            case effects.Binary(operator, left, right):
                return say(_CALCULATIONS[operator], left=self._part(left), right=self._part(right))
        assert_never(formula)


def _is_condition(formula: Formula) -> bool:
    if isinstance(formula, effects.Unary):
        return formula.operator == "not"
    return isinstance(formula, effects.Binary) and formula.operator not in _CALCULATIONS
