"""The turn loop."""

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
from ..jit import compiled, kernel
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
    """Play until a strategy has to be asked (True) or every game is over (False)."""
    batch = batches[0]
    while batch.lanes:
        if batch.phase == END and not _pass_the_turn(batch):
            continue
        batch.phase = phase = _play_phase(batch, batch.phase)
        batch.anyone_asked = phase != END and anywhere(batch, batch.asked)
        if batch.watched or (batch.anyone_asked and batch.seats[batch.decider].decides[phase]):
            return True
    return False


@kernel
def _play_phase(batch: Batch, phase: int) -> int:
    """Carry out the decision in `batch.answer`, offer the next, and return that one's phase.

    An offer marks in `batch.asked` where the decision arises, and writes the default answer,
    which a strategy may then replace.
    """
    if phase == BEGIN:
        batch.decider = batch.attacker
        offer_power(batch)
        return POWER_OR_DICE

    if phase == POWER_OR_DICE:
        use_power(batch)
        offer_aim(batch, batch.rolling)
        return AIM

    if phase == AIM:
        roll_dice(batch)
        offer_card(batch)
        return CARD

    if phase == CARD:
        play_card(batch)
        where_played(batch, EXTRA_DICE, batch.mask)
        offer_aim(batch, batch.mask)
        return EXTRA_AIM

    if phase == EXTRA_AIM:
        roll_extra_dice(batch)
        offer_victim(batch)
        return VICTIM

    if phase == VICTIM:
        steal_mana(batch)
        fill(batch, batch.shield, NONE)
    elif batch.anyone_asked:
        use_shield(batch)
    if _turn_to_next_defender(batch):
        offer_shield(batch)
        return SHIELD_OR_NOT

    refill_hand(batch)
    roll_defence(batch)
    for defender in range(batch.players):
        if batch.defends[defender]:
            defend(batch, defender)
    credit_damage(batch)
    end_turn(batch)
    return END


@kernel
def _pass_the_turn(batch: Batch) -> bool:
    """Go on to the next seat. False if it moves in no game."""
    batch.step += 1
    if batch.step % batch.players == 0:
        if batch.tallying:
            read_lead(batch)
        pack(batch)
    if not find_defenders(batch):
        return False
    batch.phase = BEGIN
    return True


@kernel
def _turn_to_next_defender(batch: Batch) -> bool:
    """After eliminations the defender differs between games, so each has its say in turn."""
    seat = (batch.decider + 1) % batch.players
    while seat != batch.attacker and not batch.defends[seat]:
        seat = (seat + 1) % batch.players
    batch.decider = seat
    return bool(seat != batch.attacker)
