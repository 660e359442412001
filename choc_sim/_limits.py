"""The largest inputs accepted. Kernels check no bounds, so these keep every number in range."""

PLAYERS = 4
# Life, mana and damage are 16-bit, and the longest sum is life + overheal + healing.
AMOUNT = 10_000
TURNS = 10_000
ROLLS = 10
HAND_SIZE = 20
CARD_TYPES = 64
DECK_SIZE = 10_000
SERIES = 32
CHARACTERS = 64
AIMS = 64
ROLLOUTS = 8_192
GAMES = 2_000_000_000
