"""Moving games between lanes, so that finished ones stop costing time."""

from ..batch import STRIPE, Batch, Row
from ..jit import inline, kernel
from .rows import count_equal

# Moving a game costs less than a round of an idle lane. Only the search is worth putting off.
_IDLE_SHARE = 0.06


@inline
def lanes_for(games: int) -> int:
    return (games + STRIPE - 1) // STRIPE * STRIPE


@kernel
def pack(batch: Batch) -> None:
    """File the finished games in `batch.final`, and fill their lanes from the far end."""
    lanes = lanes_for(count_equal(batch, batch.running, 1))
    if lanes > batch.lanes * (1 - _IDLE_SHARE):
        return
    finished = _list_lanes(batch, 0, 0, batch.origins)
    for entry in range(finished):
        batch.places[entry] = batch.game[batch.origins[entry]]
    _move_story(batch, batch, batch.final, finished, 1)
    for entry in range(finished):
        batch.places[entry] = batch.origins[entry]
    move_games(batch, batch, _list_lanes(batch, lanes, 1, batch.origins), 1)
    batch.lanes = lanes


@kernel
def move_games(source: Batch, target: Batch, count: int, copies: int) -> None:
    """Copy the games in `target.origins` to runs of `copies` lanes from `target.places` on."""
    _move_story(target, source, target, count, copies)
    for seat in range(target.players):
        move(target, source.mana[seat], target.mana[seat], count, copies)
    for card in range(target.rules.card_types):
        move(target, source.deck[card], target.deck[card], count, copies)
        for seat in range(target.players):
            move(target, source.hand[seat][card], target.hand[seat][card], count, copies)
            if target.rules.stands[card]:
                move(
                    target, source.standing[seat][card], target.standing[seat][card], count, copies
                )
    move(target, source.key_low, target.key_low, count, copies)
    move(target, source.key_high, target.key_high, count, copies)
    move(target, source.deck_size, target.deck_size, count, copies)
    move(target, source.pool, target.pool, count, copies)
    move(target, source.game, target.game, count, copies)
    move(target, source.running, target.running, count, copies)
    if target.tallying:
        move(target, source.leader, target.leader, count, copies)


@kernel
def move(batch: Batch, source: Row, target: Row, count: int, copies: int) -> None:
    origins, places = batch.origins, batch.places
    if copies == 1:
        for entry in range(count):
            target[places[entry]] = source[origins[entry]]
        return
    for entry in range(count):
        value, run = source[origins[entry]], target[places[entry] :]
        for lane in range(copies):
            run[lane] = value


@kernel
def _move_story(batch: Batch, source: Row, target: Row, count: int, copies: int) -> None:
    move(batch, source.turns, target.turns, count, copies)
    for seat in range(batch.players):
        move(batch, source.life[seat], target.life[seat], count, copies)
    if batch.tallying:
        move(batch, source.lead_changes, target.lead_changes, count, copies)
        move(batch, source.marks, target.marks, count, copies)
        for seat in range(batch.players):
            for byte in range((batch.rules.card_types + 7) // 8):
                move(batch, source.played[seat][byte], target.played[seat][byte], count, copies)


@kernel
def _list_lanes(batch: Batch, start: int, running: int, out: Row) -> int:
    """List the lanes from `start` on that are, or are not, running. It has no branch to miss."""
    count = 0
    for lane in range(start, batch.lanes):
        out[count] = lane
        count += batch.running[lane] == running
    return count
