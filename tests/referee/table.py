"""The pieces of the game, the set-up, and the rules that are always true."""

from collections import Counter
from typing import NamedTuple

from choc_sim._game.rules import Card, Face

from .sentences import singular

# A source is what an effect is credited to: one of these, or a "series", "card" or "token" by name.
POWER, DEFENCE = ("power", None), ("defence", None)
GAME, CHARACTER = ("ability", "game"), ("ability", "character")
# The sorts of pending damage. A counter is for the attacker, and the rest for the defender.
DICE, CARD, UNBLOCKABLE, COUNTER = "dice", "card", "unblockable", "counter"
LIMIT, FULL_HAND = 10_000, 20


class Blow(NamedTuple):
    source: tuple
    sort: str
    damage: int


class Turn:
    """All that lasts for one turn. The set-up is turn 0, and has no attacker or defender."""

    def __init__(self, rules, number=0, attacker=None, defender=None):
        self.number, self.attacker, self.defender = number, attacker, defender
        self.rolls, self.wilds, self.skipped = rules.game.rolls, 0, False
        self.blockable = (DICE, CARD) if rules.readings.block_covers_card else (DICE,)
        self.blows = []
        self.block = self.block_percent = self.prevent = 0
        self.lost = self.stopped = 0

    def add(self, source, sort, damage):
        self.blows.append(Blow(source, sort, damage))

    def pending(self, *sorts):
        return [blow for blow in self.blows if blow.sort in sorts]

    def total(self, *sorts):
        return sum(blow.damage for blow in self.pending(*sorts))

    def through(self):
        """What would be left of each blow on the defender, if the damage were dealt now."""
        blockable = self.total(*self.blockable)
        blocked = min(self.block, blockable)
        blocked += (blockable - blocked) * self.block_percent // 100
        sorts = DICE, CARD, UNBLOCKABLE
        unblocked = lessened(self.pending(*sorts), blocked, self.blockable)
        return lessened(unblocked, self.prevent, sorts)


def lessened(blows, amount, sorts):
    """The blows, with the amount taken off those of these sorts, the earliest first."""
    for blow in blows:
        share = min(amount, blow.damage) if blow.sort in sorts else 0
        amount -= share
        yield blow._replace(damage=blow.damage - share)


class Player:
    def __init__(self, seat, character, bot, cards, tokens):
        self.seat, self.character, self.bot = seat, character, bot
        self.cards = cards  # What each card does in this player's hand.
        self.printed = dict(cards)  # What its bot takes each card for.
        self.life = character.start_life
        self.mana = 0
        self.hand = []
        self.standing = []  # Shields on the table.
        self.tokens = dict.fromkeys(tokens, 0)
        self.givers = {}  # For each token, whose effect last raised its count.
        self.in_game = True  # Even at 0 life, until a check.
        self.actions, self.life_lost = Counter(), Counter()

    def holds(self, thing):
        return ({"life": self.life, "mana": self.mana, "card": len(self.hand)} | self.tokens)[thing]

    @property
    def shields(self):
        return [name for name in self.in_file_order() if self.cards[name].kind == "shield"]

    def in_file_order(self):
        return sorted(self.hand, key=list(self.cards).index)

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
        self.most_tokens = {singular(name): token.max for name, token in rules.tokens.items()}
        self.players = [
            Player(seat, rules.character(name), bot, dict(rules.cards), self.most_tokens)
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
        self.now = Turn(rules)

    @property
    def living(self):
        return [player for player in self.players if player.in_game]

    def opponents(self, player):
        """The others still in the game, from the nearest on the left."""
        others = self.players[player.seat + 1 :] + self.players[: player.seat]
        return [other for other in others if other.in_game]

    def left_of(self, player):
        return next(iter(self.opponents(player)), None)

    def foe_of(self, player):
        if self.now.attacker is None:
            return self.left_of(player)
        return self.now.defender if player is self.now.attacker else self.now.attacker

    def roll(self, dice):
        return tuple(sorted(self.luck.randint(1, 6) for _ in range(dice)))

    def throw(self, player, dice):
        """The total of one throw that is written in the player's effect."""
        return sum(self.roll(dice))

    def draw_up(self, player):
        self.draw(player, self.rules.game.hand_size - len(player.hand))

    def draw(self, player, cards):
        wanted = min(len(player.hand) + cards, FULL_HAND) if self.rules.game.hand_size else 0
        while len(player.hand) < wanted and (self.deck or self.discards):
            if not self.deck:
                self.deck, self.discards = self.discards, []
                self.luck.shuffle(self.deck)
            player.hand.append(self.top_card(player))

    def top_card(self, player):
        return self.deck.pop(0)

    def discard_at_random(self, player, cards):
        for _ in range(min(cards, len(player.hand))):
            name = self.random_card(player)
            player.hand.remove(name)
            self.discards.append(name)

    def random_card(self, player):
        return self.luck.choice(player.hand)

    def give_tokens(self, giver, holder, amount, token):
        if given := min(amount, self.most_tokens[token] - holder.tokens[token]):
            holder.tokens[token] += given
            holder.givers[token] = giver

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
        player.note(source, damage=amount, overkill=max(0, amount - target.life))
        target.life = max(0, target.life - amount)

    def suffer(self, player, amount, source):
        """Lose life to one's own effect. A token's toll is also damage by whoever gave it."""
        lost = min(amount, player.life)
        player.life -= lost
        player.life_lost[source] += lost
        kind, name = source
        if kind == "token" and (giver := player.givers[singular(name)]) is not player:
            giver.note(source, damage=lost)

    def eliminate(self, player):
        player.in_game = False
        player.tokens = dict.fromkeys(player.tokens, 0)
        self.return_mana(player, player.mana)
        self.discards += player.hand + player.standing
        player.hand, player.standing = [], []
