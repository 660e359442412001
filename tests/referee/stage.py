"""Games with loaded dice and a stacked deck, on small rules whose sums are easy to follow."""

from choc_sim import Rules

from .bots import seat_bots
from .counting import CountedGame

MISS, TRIPLE, STRAIGHT = "11246", "33316", "12345"
FACES = {
    "nothing": {},
    "block": {"block": 2},
    "heal": {"heal": 3},
    "mana": {"mana": 2},
    "counter": {"counter": 4},
    "all": {"block": 99, "heal": 3, "mana": 2, "counter": 4},
}
NOTHING, BLOCK, HEAL, MANA, COUNTER, ALL = "123456"
NAMES = ("ann", "bob", "cat", "dan")
RULES = {
    "game": {
        "start_life": 20,
        "hand_size": 1,
        "mana_pool": 12,
        "power_cost": 5,
        "rolls": 1,
        "extra_rolls": 1,
    },
    "series": {"three_of_a_kind": {"damage": 3, "mana": 2}, "large_straight": {"damage": 8}},
    "characters": {
        name: {"power": {"damage": 10, "heal": 4}, "defence": list(FACES.values())}
        for name in NAMES
    },
    "cards": {
        "blank": {"kind": "blank", "count": 9},
        "jab": {"kind": "attack", "amount": 2, "count": 1},
        "strike": {"kind": "attack", "amount": 5, "count": 1},
        "shield": {"kind": "shield", "count": 1},
        "potion": {"kind": "heal", "amount": 4, "count": 1},
        "clover": {"kind": "mana", "amount": 3, "count": 1},
        "drain": {"kind": "drain", "amount": 2, "count": 1},
        "again": {"kind": "extra_dice", "count": 1},
        "thief": {"kind": "steal", "amount": 2, "count": 1},
    },
}


def merged(base, changes):
    both = {key for key in base.keys() & changes.keys() if isinstance(base[key], dict)}
    return base | changes | {key: merged(base[key], changes[key]) for key in both}


class Stage(CountedGame):
    """The first of `life`, `mana` and `hands` go to the first seats. Other keys change RULES."""

    def __init__(self, players=2, life=(), mana=(), hands=(), deck=(), bot="greedy", **changes):
        rules = Rules.model_validate(merged(RULES, changes))
        seats = seat_bots(rules, [f"{name}:{bot}" for name in NAMES[:players]])
        super().__init__(rules, seats, LoadedLuck())
        self.deck[:0] = deck
        for player, points in zip(self.players, life, strict=False):
            player.life = points
        for player, tokens in zip(self.players, mana, strict=False):
            self.take_mana(player, tokens, source=None)
        for player, hand in zip(self.players, hands, strict=False):
            player.hand = hand.split()
        self.set_up()

    def turn(self, *throws):
        """Play one turn, in which exactly these dice must be thrown."""
        self.luck.faces = [int(face) for face in "".join(throws)]
        self.take_turn()
        assert not self.luck.faces, "the turn threw fewer dice than the scenario says"
        return self

    @property
    def life(self):
        return [player.life for player in self.players]

    @property
    def mana(self):
        return [player.mana for player in self.players]

    def held(self, token):
        return [player.tokens[token] for player in self.players]

    def counted(self, measure):
        """That measure of the tally's actions, by seat and source."""
        figures = self.figures()
        return {key[1:3]: figures[key] for key in figures if key[3:] == (measure,)}

    @property
    def hands(self):
        return [" ".join(player.hand) for player in self.players]


class LoadedLuck:
    """Dice show `faces`, a random bot tosses `coins`, and a random choice is the last one."""

    def randint(self, low, high):
        return self.faces.pop(0)

    def random(self):
        return self.coins.pop(0)

    def choice(self, cards):
        return cards[-1]

    def shuffle(self, cards):
        """Leave the cards in their order."""


def given(ann=None, bob=None, face=None, card=None, shield=None, **changes):
    """A stage with these moments for Ann and Bob, and a `ward` token that does nothing.

    Every face of Bob's is `face`. Ann holds a `card` called "it", and Bob a `shield`.
    """
    characters = {"ann": {"on": ann or {}}, "bob": {"on": bob or {}}}
    if face:
        characters["bob"]["defence"] = [face] * 6
    cards = {"it": {"kind": "special", "count": 1} | card} if card else {}
    if shield:
        cards["shield"] = {"does": shield}
    hands = ["it" if card else "blank", "shield" if shield else "blank"]
    keys = {"characters": characters, "cards": cards, "hands": hands, "tokens": {"ward": {}}}
    return Stage(**merged(keys, changes))
