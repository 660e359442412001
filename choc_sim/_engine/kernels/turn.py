"""The turn loop."""

from ..._jit import compiled, kernel
from ..batch import (
    AIM,
    BEGIN,
    CARD,
    END,
    EXTRA_AIM,
    EXTRA_DICE,
    NONE,
    POWER_OR_DICE,
    SHIELD_OR_NOT,
    VICTIM,
    Batch,
)
from .cards import (
    offer_card,
    offer_shield,
    offer_victim,
    play_card,
    refill_hand,
    steal_mana,
    use_shield,
    where_played,
)
from .defence import credit_damage, defend, roll_defence
from .dice import offer_aim, roll_dice, roll_extra_dice
from .pacing import read_lead
from .packing import pack
from .power import offer_power, use_power
from .rows import anywhere, fill
from .seats import end_turn, find_defenders


@compiled
def play_on(batches: Batch) -> bool:
    """Play until a strategy has to be asked (True) or every game is over (False).

    A phase carries out the decision in `batch.answer`, then offers the next: it marks in
    `batch.asked` where that arises, and writes the default answer, which a strategy may replace.
    """
    batch = batches[0]
    while batch.lanes:
        phase = batch.phase
        batch.phase += 1

        if phase == BEGIN:
            if not find_defenders(batch):
                batch.phase = END
                continue
            batch.decider = batch.attacker
            offer_power(batch)

        elif phase == POWER_OR_DICE:
            use_power(batch)
            offer_aim(batch, batch.rolling)

        elif phase == AIM:
            roll_dice(batch)
            offer_card(batch)

        elif phase == CARD:
            play_card(batch)
            where_played(batch, EXTRA_DICE, batch.mask)
            offer_aim(batch, batch.mask)

        elif phase == EXTRA_AIM:
            if batch.anyone_asked:
                roll_extra_dice(batch)
            else:
                fill(batch, batch.extra_series, NONE)
                fill(batch, batch.extra_damage, 0)
            offer_victim(batch)

        elif phase == VICTIM:
            steal_mana(batch)
            fill(batch, batch.shield, NONE)
            _turn_to_next_defender(batch)
            offer_shield(batch)

        elif phase == SHIELD_OR_NOT:
            if batch.anyone_asked:
                use_shield(batch)
            if _turn_to_next_defender(batch):
                batch.phase = SHIELD_OR_NOT
                offer_shield(batch)
            else:
                refill_hand(batch)
                roll_defence(batch)
                for defender in range(batch.players):
                    if batch.defends[defender]:
                        defend(batch, defender)
                credit_damage(batch)
                end_turn(batch)

        else:
            batch.step += 1
            batch.phase = BEGIN
            if batch.step % batch.players == 0:
                if batch.tallying:
                    read_lead(batch)
                pack(batch)
            continue

        batch.anyone_asked = batch.phase != END and anywhere(batch, batch.asked)
        if batch.watched or (
            batch.anyone_asked and batch.seats[batch.decider].decides[batch.phase]
        ):
            return True
    return False


@kernel
def _turn_to_next_defender(batch: Batch) -> bool:
    """After eliminations the defender differs between games, so each has its say in turn."""
    seat = (batch.decider + 1) % batch.players
    while seat != batch.attacker and not batch.defends[seat]:
        seat = (seat + 1) % batch.players
    batch.decider = seat
    return bool(seat != batch.attacker)
