"""The referee, made to replay a game of the engine's with the same luck.

From the engine it takes only what chance decides, and the choice among moves that its own bot
likes equally. It works out everything else itself, and compares the state after every turn.
"""

from collections import Counter
from random import Random

from tests.referee.bots import Random as RandomBot
from tests.referee.counting import CountedGame


class Shadow(CountedGame):
    def __init__(self, rules, seats, moments):
        self.card_names = list(rules.cards)
        self.script = [moment for moment in moments if moment.event == "end"]
        self.shown = moments[0]
        super().__init__(rules, [(name, Follower(bot)) for name, bot in seats], Random(0))
        self.compare()

    def play(self):
        super().play()
        assert not self.script, "the engine played on after the end"
        return self

    def take_turn(self):
        self.shown = self.script.pop(0)
        attacker, defender = self.mover, self.left_of(self.mover)
        assert (self.shown.attacker, self.shown.defender) == (attacker.seat, defender.seat)
        self.unused = {
            name: value
            for name in ("roll", "extra_roll", "card", "victim", "shield", "face")
            if (value := getattr(self.shown, name)) is not None
        }
        super().take_turn()
        assert not self.unused, f"the rules do not call for {self.unused}"
        self.compare()

    def compare(self):
        shown = self.shown
        assert shown.life == tuple(player.life for player in self.players)
        assert shown.mana == tuple(player.mana for player in self.players)
        assert shown.pool == self.pool
        assert self.pile(shown.deck) == Counter(self.deck)
        for player in self.players:
            assert self.pile(shown.hands[player.seat]) == Counter(player.hand)
            assert self.pile(shown.standing[player.seat]) == Counter(player.standing)

    def pile(self, counts):
        return Counter(dict(zip(self.card_names, counts.tolist(), strict=True)))

    def named_card(self, what):
        return self.card_names[self.unused.pop(what)] if what in self.unused else None

    def roll_for_a_series(self, player, rolls, wilds):
        roll = self.unused.pop("roll" if "roll" in self.unused else "extra_roll")
        assert roll.rolls == (1 if player.bot.is_random else rolls)
        return None if roll.series is None else list(player.character.series)[roll.series]

    def shield(self, defender):
        if not defender.standing:
            return super().shield(defender)
        name = self.named_card("shield")
        assert super().shield(defender) == name
        return name

    def roll_defence(self, defender):
        return defender.character.defence[self.unused.pop("face")]

    def top_card(self, player):
        """A card that the engine dealt this player, which must be in the referee's deck too."""
        owed = [
            self.pile(self.shown.hands[each.seat]) - Counter(each.hand) for each in self.players
        ]
        if self.shown.life[player.seat]:
            name = next(name for name in owed[player.seat] if name in self.deck)
        else:
            # The hand of one who falls in this turn is gone, so look at what left the deck.
            missing = Counter(self.deck) - self.pile(self.shown.deck) - sum(owed, Counter())
            name = next(iter(missing), self.deck[0])
        self.deck.remove(name)
        return name


class Follower:
    """Makes the engine's moves, having checked that the referee's bot could have made them."""

    def __init__(self, bot):
        self.bot = bot
        self.is_random = isinstance(bot, RandomBot)

    def use_power(self, game, me):
        assert self.is_random or game.shown.power == self.bot.use_power(game, me)
        return game.shown.power

    def choose_card(self, game, me):
        name = game.named_card("card")
        assert name in self.bot.best_cards(game, me)
        return name

    def choose_shield(self, game, me):
        name = game.named_card("shield")
        assert name in me.shields or (self.is_random and name is None)
        return name

    def choose_victim(self, game, me):
        victim = game.players[game.unused.pop("victim")]
        assert victim in game.opponents(me)
        assert self.is_random or victim is self.bot.choose_victim(game, me)
        return victim
