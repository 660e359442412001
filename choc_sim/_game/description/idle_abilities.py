"""Finds the abilities, steps and tokens that can never matter.

It bounds every formula by the least and the most that it could be. The bounds are generous, so
whatever is called idle surely is, while some idle things go unnoticed.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from functools import lru_cache
from operator import add, mul, sub
from typing import NamedTuple, assert_never

from ..._base import limits
from ..._base.messages import say, to_say
from ..._base.mistakes import dotted
from ..._base.names import shown
from ..language import effects
from ..language.effects import Effect, Formula, Operator, Step, Stock
from ..language.words import words_of
from ..tables.abilities import Ability, Site, abilities_of
from ..tables.rulebook import Rulebook

Span = tuple[int, int]
"""The least and the most."""

_PENDING = ("dice_damage", "card_damage", "incoming")
_ALWAYS_ZERO: dict[Site, tuple[str, ...]] = {
    "setup": (*_PENDING, "lost", "stopped", "turn"),
    "turn_start": (*_PENDING, "lost", "stopped"),
    "power": ("dice_damage", "card_damage", "lost", "stopped"),
    "series": ("card_damage", "lost", "stopped"),
    "card": ("lost", "stopped"),
    "shield": ("lost",),
    "attack": ("lost",),
    "face": ("lost",),
    "defend": ("lost",),
    "fall": _PENDING,
    "hurt": _PENDING,
    "turn_end": _PENDING,
}
# Each is at its least and at its most where both operands are at one of theirs.
_BOUNDED_BY_CORNERS: dict[Operator, Callable[[int, int], int]] = {
    "+": add,
    "-": sub,
    "*": mul,
    "min": min,
    "max": max,
    "<": int.__lt__,
    "<=": int.__le__,
    ">=": int.__ge__,
    ">": int.__gt__,
}


class Ceilings(NamedTuple):
    """The most that a player could ever hold."""

    life: int
    mana: int
    tokens: tuple[int, ...]

    def of(self, stock: Stock) -> int:
        if isinstance(stock, effects.Token):
            return self.tokens[stock.position]
        return {"life": self.life, "mana": self.mana, "cards": limits.HAND_SIZE}[stock]


class _Review(NamedTuple):
    given: frozenset[Stock]
    """What it could give to somebody."""
    idle: tuple[tuple[int, str], ...]
    """The number of each step that is partly idle, and the warning."""


def idle_abilities(rules: Rulebook, seated: Collection[str]) -> Iterator[str]:
    """The warnings, save those about the characters that are not seated."""
    given = stocks_given(rules)
    ceilings = _ceilings(rules, given)
    for at, (name, token) in enumerate(rules.tokens.items()):
        if not token.max:
            yield say("nobody can hold the token {token}: its max is 0.", token=shown(name))
        elif effects.Token(at) not in given:
            yield say(
                'nothing gives the token {token}. Give it in an ability, as in "gain 1 {name}".',
                token=shown(name),
                name=name,
            )
    for ability in abilities_of(rules):
        if ability.key[0] == "characters" and ability.key[1] not in seated:
            continue
        path = dotted(ability.key)
        if obstacle := _obstacle(rules, ability, given):
            yield say(obstacle, path=path)
            continue
        for step, warning in _review(rules.effect(ability.sentence), ability.site, ceilings).idle:
            yield say(warning, path=path, step=step)
        for warning, word in _always_zero(ability.sentence, ability.site):
            yield say(warning, path=path, word=shown(word))


def stocks_given(rules: Rulebook) -> frozenset[Stock]:
    """What the abilities that can run could give. One token may be the way to another."""
    abilities = [(each, rules.effect(each.sentence)) for each in abilities_of(rules)]
    given: frozenset[Stock] = frozenset()
    while True:
        ceilings = _ceilings(rules, given)
        more = given.union(
            *(
                _review(effect, ability.site, ceilings).given
                for ability, effect in abilities
                if not _obstacle(rules, ability, given)
            )
        )
        if more == given:
            return given
        given = more


def _ceilings(rules: Rulebook, given: Collection[Stock]) -> Ceilings:
    lives = [entry.start_life or rules.game.start_life for entry in rules.characters.values()]
    return Ceilings(
        life=max(lives, default=0) + rules.readings.overheal,
        mana=rules.game.mana_pool,
        tokens=tuple(
            token.max if effects.Token(at) in given else 0
            for at, token in enumerate(rules.tokens.values())
        ),
    )


def _obstacle(rules: Rulebook, ability: Ability, given: Collection[Stock]) -> str:
    """The warning, if the ability can never run."""
    table, name = map(str, ability.key[:2])
    if table == "tokens":
        token = effects.Token(list(rules.tokens).index(name))
        if token not in given or not rules.tokens[name].max:
            return to_say("{path} can never run: nobody ever holds the token.")
    elif table == "series":
        if all(name in entry.series for entry in rules.characters.values()):
            return to_say("{path} can never run: every character has its own entry for the series.")
    elif ability.site == "power":
        if (rules.characters[name].power.cost or rules.game.power_cost) > rules.game.mana_pool:
            return to_say("{path} can never run: the power costs more than the pool holds.")
    elif table == "cards":
        card = rules.cards[name]
        attacks = any(each.kind == "attack" and each.count for each in rules.cards.values())
        if not card.count:
            return to_say("{path} can never run: the deck holds no copy of the card.")
        if not rules.game.hand_size and "cards" not in given:
            return to_say("{path} can never run: with hand_size = 0, nobody holds a card.")
        if card.cost > rules.game.mana_pool:
            return to_say("{path} can never run: the card costs more than the pool holds.")
        if card.kind == "shield" and not attacks:
            return to_say("{path} can never run: the deck holds no attack card to stop.")
    return ""


@lru_cache(maxsize=4_096)
def _always_zero(sentence: str, site: Site) -> list[tuple[str, str]]:
    """The warning and the word, for each name that has no value yet, or none any more."""
    found = {}
    thrown = False
    for word in words_of(sentence):
        thrown |= word.kind == "THROW"
        if word.noun in _ALWAYS_ZERO[site]:
            warning = to_say("in {path}, {word} is always 0 at the moment when the ability runs.")
            found[word.noun] = warning, word.text
        elif word.noun == "die" and not thrown:
            warning = to_say(
                'in {path}, {word} is always 0: no throw such as "d6" comes before it.'
            )
            found[word.noun] = warning, word.text
    return list(found.values())


@lru_cache(maxsize=4_096)
def _review(effect: Effect, site: Site, ceilings: Ceilings) -> _Review:
    bounds = Bounds(effect, site, ceilings)
    given: set[Stock] = set()
    idle = []
    for number, step in enumerate(effect.steps, 1):
        surely, possibly = _truth(bounds.of(step.condition)) if step.condition else (1, 1)
        live, warning = step.actions + step.otherwise, ""
        if not possibly:
            live = step.otherwise
            warning = to_say("in {path}, the condition of step {step} is never true.")
        elif step.optional and not _affordable(step, bounds, ceilings):
            live = step.otherwise
            warning = to_say("in {path}, step {step} is never offered: nobody can hold its price.")
        elif surely and step.otherwise and not step.optional:
            live = step.actions
            warning = to_say('in {path}, step {step} never reaches its "else".')
        idle += [(number, warning)] if warning else []
        for action in live:
            gains = isinstance(action, effects.Gain) and bounds.of(action.amount)[1] > 0
            # Theft makes no token, but it is a way to come by mana.
            if isinstance(action, effects.Gain | effects.Steal) and (
                gains or action.stock == "mana"
            ):
                given.add(action.stock)
    return _Review(frozenset(given), tuple(idle))


def _affordable(step: Step, bounds: "Bounds", ceilings: Ceilings) -> bool:
    price: Counter[Stock] = Counter()
    for action in step.actions:
        if isinstance(action, effects.Lose) and action.who == "owner" and action.stock != "life":
            price[action.stock] += max(0, bounds.of(action.amount)[0])
    return all(amount <= ceilings.of(stock) for stock, amount in price.items())


class Bounds(NamedTuple):
    """The least and the most that each formula of an effect could be."""

    effect: Effect
    site: Site
    ceilings: Ceilings

    def of(self, formula: Formula) -> Span:
        least, most = (max(-limits.AMOUNT, min(end, limits.AMOUNT)) for end in self._span(formula))
        return least, most

    def _span(self, formula: Formula) -> Span:
        match formula:
            case effects.Number(position):
                return self.effect.numbers[position], self.effect.numbers[position]
            case effects.Held(stock):
                return 0, self.ceilings.of(stock)
            case effects.Fact(name):
                seats = (1, limits.PLAYERS)
                known = {"pool": (0, self.ceilings.mana), "seat": seats, "players": seats}
                zero = name in _ALWAYS_ZERO[self.site]
                return (0, 0) if zero else known.get(name, (0, limits.AMOUNT))
            case effects.Throw(dice):
                return dice, 6 * dice
            case effects.Unary(operator, operand):
                least, most = span = self.of(operand)
                return (-most, -least) if operator == "-" else _negated(_truth(span))
            case effects.Binary(operator, left, right):
                return _combined(operator, self.of(left), self.of(right))
        assert_never(formula)


def _combined(operator: Operator, left: Span, right: Span) -> Span:
    match operator:
        case "and" | "or":
            return _combined("min" if operator == "and" else "max", _truth(left), _truth(right))
        case "=" | "!=":
            differ = _truth(_combined("-", left, right))
            return differ if operator == "!=" else _negated(differ)
        case "/":
            # A quotient is furthest from 0 at the divisors nearest to 0.
            divisors = [each for each in (*right, -1, 0, 1) if right[0] <= each <= right[1]]
            values = [top // bottom if bottom else 0 for top in left for bottom in divisors]
        case _:
            values = [int(_BOUNDED_BY_CORNERS[operator](a, b)) for a in left for b in right]
    return min(values), max(values)


def _truth(span: Span) -> Span:
    return int(not span[0] <= 0 <= span[1]), int(span != (0, 0))


def _negated(truth: Span) -> Span:
    return 1 - truth[1], 1 - truth[0]
