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
STRATEGIES = 64
AIMS = 64
ROLLOUTS = 8_192
GAMES = 2_000_000_000
JOBS = 1_024
SEED = 2**63 - 1

TOKENS = 32
# For one ability: its characters, its steps, and the levels of one formula.
SENTENCE_LENGTH = 2_000
STEPS = 32
FORMULA_DEPTH = 32
# All the abilities of a game are compiled together, which takes a few milliseconds for each point.
ABILITY_WEIGHT = 8_000

# These keep the refusal of a mistaken file quick, and a plan small enough to hold.
FILE_BYTES = 250_000
NESTING = 16
NAME_LENGTH = 200
SWEPT_PATHS = 32
VARIANTS = 10_000
BOTS = 256
TOURNAMENTS = 1_000
LINEUPS = 100_000
LINEUPS_OVER_VARIANTS = 1_000_000

# For a workbook or a CSV file. Pictures may be large, since they are never read.
WORKBOOK_BYTES = 50_000_000
UNPACKED_BYTES = 200_000_000
UNPACKED_TEXT_BYTES = 20_000_000
CSV_BYTES = 5_000_000
# For one sheet. Cells that are only formatted do not count.
SHEET_ROWS = 20_000
SHEET_COLUMNS = 256
SHEET_CELLS = 200_000

# For `solve`: positions with one seat to move, cells of the tables of moves, values kept in memory.
SOLVED_POSITIONS = 8_000_000
SOLVED_MOVES = 2_000_000
SOLVED_VALUES = 40_000_000

CACHE_BYTES = 2 << 30
