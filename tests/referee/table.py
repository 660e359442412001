"""The pieces of the game, the set-up, and the rules that are always true."""

from collections import Counter
from typing import NamedTuple

from choc_sim._game.rules import Card, Face

# A source is what an effect is credited to: one of these, ("series", name) or ("card", name).
POWER, DEFENCE = ("power", None), ("defence", None)


class Blow(NamedTuple):
    """Damage that is pending until the defender has rolled."""

    source: tuple
    damage: int
    blockable: bool


class Player:
    def __init__(self, seat, character, bot, cards):
        self.seat, self.character, self.bot = seat, character, bot
        self.cards = cards  # What each card does in this player's hand.
        self.life = character.start_life
        self.mana = 0
        self.hand = []
        self.standing = []  # Shields on the table.
        self.actions = Counter()

    @property
    def alive(self):
        return self.life > 0

    @property
    def shields(self):
        return [name for name in self.hand if self.cards[name].kind == "shield"]

    def lay_down(self, name, pile):
        self.hand.remove(name)
        pile.append(name)
        self.note(("card", name), uses=1)

    def note(self, source, **amounts):
        for measure, amount in amounts.items():
            self.actions[source, measure] += amount


class Table:
    NO_FACE = Face()

    def __init__(self, rules, seats, luck, blank=None):
        """`seats` pairs each character's name with its bot; `luck` is a `random.Random`.

        `blank` is a seat, from 0, and a card that does nothing in that seat's hand.
        """
        self.rules, self.readings, self.luck = rules, rules.readings, luck
        self.players = [
            Player(seat, rules.character(name), bot, dict(rules.cards))
            for seat, (name, bot) in enumerate(seats)
        ]
        if blank:
            seat, name = blank
            self.players[seat].cards[name] = Card(kind="blank", count=rules.cards[name].count)
        self.pool = rules.game.mana_pool
        self.deck = [name for name, card in rules.cards.items() for _ in range(card.count)]
        self.discards = []
        luck.shuffle(self.deck)
        for player in self.players:
            self.take_mana(player, rules.game.start_mana[player.seat], source=None)
            self.draw_up(player)
        self.mover = self.players[0]
        self.turns = 0

    @property
    def living(self):
        return [player for player in self.players if player.alive]

    def opponents(self, player):
        """The others still alive, from the nearest on the left."""
        others = self.players[player.seat + 1 :] + self.players[: player.seat]
        return [other for other in others if other.alive]

    def left_of(self, player):
        return next(iter(self.opponents(player)), None)

    def roll(self, dice):
        return tuple(sorted(self.luck.randint(1, 6) for _ in range(dice)))

    def draw_up(self, player):
        while len(player.hand) < self.rules.game.hand_size and (self.deck or self.discards):
            if not self.deck:
                self.deck, self.discards = self.discards, []
                self.luck.shuffle(self.deck)
            player.hand.append(self.top_card(player))

    def top_card(self, player):
        return self.deck.pop(0)

    def take_mana(self, player, amount, source):
        taken = min(amount, self.pool)
        self.pool -= taken
        player.mana += taken
        player.note(source, mana=taken)

    def return_mana(self, player, amount):
        returned = min(amount, player.mana)
        player.mana -= returned
        self.pool += returned

    def steal(self, thief, victim, amount, source):
        stolen = min(amount, victim.mana)
        victim.mana -= stolen
        thief.mana += stolen
        thief.note(source, mana=stolen)

    def heal(self, player, amount, source):
        cap = player.character.start_life + self.readings.overheal
        healed = min(amount, cap - player.life)
        player.life += healed
        player.note(source, heal=healed)

    def hurt(self, player, target, amount, source):
        target.life = max(0, target.life - amount)
        player.note(source, damage=amount)

    def eliminate(self, player):
        self.return_mana(player, player.mana)
        self.discards += player.hand + player.standing
        player.hand, player.standing = [], []
