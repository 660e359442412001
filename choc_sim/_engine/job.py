"""The memory that tells the compiled turn which games to play, and takes their endings."""

from .._game.gameplay import luck
from .._game.machines.lanes import Lanes
from .._game.machines.records import Many, Nested, Record, Row, Shared, SharedFlag

FINISHED = 2**62
"""`Question.when` in a block whose games are over."""
MOST_BLOCKS = 2048
"""In one job, so that what is counted by replicate fits its rows."""


class Ending(Record):
    winner = Row(8)
    turns = Row(16)


class Job(Record):
    """Which games to play, and how they ended. Its first block starts at a multiple of `BLOCK`."""

    stream = Shared(64)
    strategy_stream = Shared(64)
    origin = Shared(64)
    """The game in the first lane of the first block."""
    first = Shared(32)
    stop = Shared(32)
    """The wanted games, counted from `origin`."""
    skipped = Shared(32)
    """How many blocks come before the first of a call."""
    is_refused = SharedFlag()
    """Whether some answer was illegal."""
    lanes = Row(32)
    """Each lane's own number."""
    whens = Many(MOST_BLOCKS, Shared(64))
    """Each block's `Question.when`, side by side, so that the earliest is quick to find."""
    endings = Many(MOST_BLOCKS, Nested(Ending))


def strategy_key(job: Job, game: Lanes, site: Lanes) -> Lanes:
    """From a stream that the game itself never uses, so no bot can see or disturb its future."""
    return luck.branch(luck.branch(job.strategy_stream, game + job.origin), site)
