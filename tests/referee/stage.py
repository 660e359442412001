"""Games with loaded dice and a stacked deck, on small rules whose sums are easy to follow."""

from choc_sim import Rules

from .bots import seat_bots
from .game import Game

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


class Stage(Game):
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

    @property
    def hands(self):
        return [" ".join(player.hand) for player in self.players]


class LoadedLuck:
    def randint(self, low, high):
        return self.faces.pop(0)

    def shuffle(self, cards):
        """Leave the cards in their order."""
