"""What the sentences of an effect mean."""

import operator
from collections import Counter

from .sentences import read
from .table import CARD, COUNTER, DICE, LIMIT, UNBLOCKABLE

MOST_ROLLS, MOST_WILDS = 10, 2
OPERATORS = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda a, b: a // b if b else 0,
    "min": min,
    "max": max,
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "==": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
    "and": lambda a, b: bool(a and b),
    "or": lambda a, b: bool(a or b),
    "not": operator.not_,
}


def within(low, number, high):
    return int(max(low, min(number, high)))


class Effect:
    """One run of an effect. `sort` is the sort of damage that it deals if its owner attacks."""

    def __init__(self, game, owner, source, sort):
        self.game, self.now, self.owner, self.source = game, game.now, owner, source
        self.foe = game.foe_of(owner)
        self.sort = sort if owner is self.now.attacker else COUNTER
        self.die = 0

    def run(self, sentences):
        for step in read(sentences):
            for action in self.branch_taken(step):
                self.act(*action)

    def branch_taken(self, step):
        if self.value(step.condition):
            actions = self.worked_out(step.actions)
            if not step.optional or self.accepted(actions):
                return actions
        return self.worked_out(step.otherwise)

    def worked_out(self, actions):
        return [action._replace(amount=max(0, self.value(action.amount))) for action in actions]

    def accepted(self, actions):
        price = Counter()
        for who, verb, amount, thing in actions:
            if (who, verb) == ("owner", "lose") and thing not in ("life", "roll"):
                price[thing] += amount
        offered = all(self.owner.holds(thing) >= amount for thing, amount in price.items())
        return offered and self.owner.bot.use_option(self.game, self.owner)

    # Formulas

    def value(self, formula):
        match formula:
            case int():
                result = formula
            case str():
                result = self.named(formula)
            case ("d6", dice):
                result = self.die = self.game.throw(self.owner, dice)
            case (sign, *operands):
                result = OPERATORS[sign](*map(self.value, operands))
        return within(-LIMIT, result, LIMIT)

    def named(self, name):
        game, now = self.game, self.now
        if name.startswith("foe."):
            return self.foe.holds(name.removeprefix("foe."))
        common = {
            "pool": game.pool,
            "turn": now.number,
            "seat": self.owner.seat + 1,
            "player": len(game.living),
            "dice_damage": now.total(DICE),
            "card_damage": now.total(CARD),
            "incoming": sum(blow.damage for blow in now.through()),
            "lost": now.lost,
            "stopped": now.stopped,
            "die": self.die,
        }
        return common[name] if name in common else self.owner.holds(name)

    # Actions

    def act(self, who, verb, amount, thing):
        now = self.now
        match verb, thing:
            case "deal" | "pierce", _:
                sort = self.sort if verb == "deal" else UNBLOCKABLE
                now.add(self.source, sort, up_to_the_limit(now.total(sort), amount))
            case "block", _:
                now.block += up_to_the_limit(now.block, amount)
            case "prevent", _:
                now.prevent += up_to_the_limit(now.prevent, amount)
            case "skip", _:
                now.skipped = True
            case "gain", "roll":
                now.rolls = min(now.rolls + amount, MOST_ROLLS)
            case "lose", "roll":
                now.rolls = max(now.rolls - amount, 1)
            case "gain", "wild":
                now.wilds = min(now.wilds + amount, MOST_WILDS)
            case "steal", "mana":
                self.game.steal(self.owner, self.foe, amount, self.source)
            case "steal", token:
                stolen = min(amount, self.foe.tokens[token])
                self.lose(self.foe, stolen, token)
                self.gain(self.owner, stolen, token)
            case _:
                change = {"gain": self.gain, "lose": self.lose}[verb]
                for player in self.meant_by(who):
                    change(player, amount, thing)

    def meant_by(self, who):
        others = [other for other in self.game.opponents(self.owner) if other is not self.foe]
        return {"owner": [self.owner], "foe": [self.foe], "other": others}[who]

    def gain(self, player, amount, thing):
        source = self.source if player is self.owner else None
        match thing:
            case "life":
                self.game.heal(player, amount, source)
            case "mana":
                self.game.take_mana(player, amount, source)
            case "card":
                self.game.draw(player, amount)
            case token:
                self.game.give_tokens(self.owner, player, amount, token)

    def lose(self, player, amount, thing):
        match thing:
            case "life" if player is self.owner:
                self.game.suffer(player, amount, self.source)
            case "life":
                self.game.hurt(self.owner, player, amount, self.source)
            case "mana":
                self.game.return_mana(player, amount)
            case "card":
                self.game.discard_at_random(player, amount)
            case token:
                player.tokens[token] = max(0, player.tokens[token] - amount)


def up_to_the_limit(total, amount):
    """What an action may add to a pending total, which keys alone can take past the limit."""
    return max(0, min(amount, LIMIT - total))
