"""The three baseline bots, for one game at a time. Each is made for one character."""

from .dice import Roller


class Greedy:
    CARD_ORDER = "extra_dice attack special steal mana heal drain blank shield"

    def __init__(self, character):
        worths = {name: self.worth(series) for name, series in character.series.items()}
        self.roller = Roller(character.series, worths)

    def worth(self, series):
        return series.damage + series.mana / 1000

    def use_power(self, game, me):
        return True

    def use_option(self, game, me):
        return True

    def keep(self, dice, rolls_left, wilds):
        return self.roller.keep(dice, rolls_left, wilds)

    def claim(self, dice, wilds):
        return self.roller.claim(dice, wilds)

    def choose_card(self, game, me):
        return self.best_cards(game, me)[0]

    def best_cards(self, game, me):
        """The cards that this bot might play. None is to skip."""
        order = self.CARD_ORDER.split()
        if game.readings.standing_shield:
            order.remove("shield")
            order.insert(order.index("heal") + 1, "shield")

        def rank(name):
            card = me.printed[name]
            return card.cost > me.mana, order.index(card.kind), -card.amount

        best = min(me.in_file_order(), key=rank)
        wasted = me.printed[best].kind == "shield" and not game.readings.standing_shield
        return [None if wasted and game.readings.card_optional else best]

    def choose_shield(self, game, me):
        return me.shields[0]

    def choose_victim(self, game, me):
        return max(game.opponents(me), key=lambda opponent: opponent.mana)


class Hoarder(Greedy):
    CARD_ORDER = "mana steal extra_dice drain attack special heal blank shield"
    RESERVE = 5
    PANIC_LIFE = 10

    def worth(self, series):
        return series.mana + series.damage / 1000

    def use_power(self, game, me):
        cost, damage = me.character.power_cost, me.character.power.damage
        return (
            me.mana >= cost + self.RESERVE
            or me.mana // cost * damage >= game.left_of(me).life
            or me.life <= self.PANIC_LIFE
            or game.pool == 0
        )


class Random(Greedy):
    def use_power(self, game, me):
        return game.luck.random() < 0.5

    def use_option(self, game, me):
        return game.luck.random() < 0.5

    def keep(self, dice, rolls_left, wilds):
        return dice

    def choose_card(self, game, me):
        return game.luck.choice(self.best_cards(game, me))

    def best_cards(self, game, me):
        return [*me.hand, None] if game.readings.card_optional else me.hand

    def choose_shield(self, game, me):
        return me.shields[0] if game.luck.random() < 0.5 else None

    def choose_victim(self, game, me):
        return game.luck.choice(game.opponents(me))


BOTS = {"greedy": Greedy, "hoarder": Hoarder, "random": Random}


def seat_bots(rules, lineup):
    """The `seats` of a game, from a line-up such as ["brute:greedy", "healer:random"]."""
    pairs = [seat.split(":") for seat in lineup]
    return [(name, BOTS[strategy](rules.character(name))) for name, strategy in pairs]
