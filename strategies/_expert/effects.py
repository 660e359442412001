"""What a series, a card or a power does to a duel, the defence die included."""

from typing import NamedTuple

from choc_sim import Character, Rules


class Effect(NamedTuple):
    """A change to the duel, as the attacker sees it."""

    life: int = 0
    dice_damage: int = 0
    sure_damage: int = 0
    block: int = 0
    their_heal: int = 0
    mana: int = 0
    their_mana: int = 0
    steal: int = 0
    block_percent: int = 0

    def then(self, other: "Effect") -> "Effect":
        return Effect(*(first + second for first, second in zip(self, other, strict=True)))


Move = list[tuple[float, Effect]]
"""The effects that one choice may have, each with its chance."""


def series_moves(character: Character) -> list[Move]:
    """Each series of the board, then claiming none."""
    effects = [
        Effect(life=series.heal, mana=series.mana).then(
            Effect(sure_damage=series.damage)
            if series.unblockable
            else Effect(dice_damage=series.damage)
        )
        for series in character.series.values()
    ]
    return [[(1.0, effect)] for effect in (*effects, Effect())]


def card_moves(rules: Rules, extra_dice: Move) -> list[Move]:
    """Each card, where no shield answers it, then playing none."""
    moves = []
    for card in rules.cards.values():
        effect = {
            "attack": Effect(dice_damage=card.amount)
            if rules.readings.block_covers_card
            else Effect(sure_damage=card.amount),
            "heal": Effect(life=card.amount),
            "mana": Effect(mana=card.amount),
            "drain": Effect(their_mana=-card.amount),
            "steal": Effect(steal=card.amount),
        }.get(card.kind, Effect())
        moves.append(extra_dice if card.kind == "extra_dice" else [(1.0, effect)])
    return [*moves, [(1.0, Effect())]]


def power_move(rules: Rules, attacker: Character, defender: Character) -> Move:
    power = attacker.power
    effect = Effect(
        life=power.heal,
        sure_damage=power.damage,
        mana=-attacker.power_cost,
        their_mana=-power.drain,
        steal=power.steal,
    )
    move = [(1.0, effect)]
    return defended(move, defender, on_miss=True) if rules.readings.defence_after_power else move


def defended(move: Move, defender: Character, on_miss: bool) -> Move:
    """The move followed by the defence die, which a move without damage meets only `on_miss`."""
    faces = [
        Effect(
            life=-face.counter,
            block=face.block,
            block_percent=face.block_percent,
            their_heal=face.heal,
            mana=-face.drain,
            their_mana=face.mana,
            steal=-face.steal,
        )
        for face in defender.defence
    ]
    result: Move = []
    for chance, effect in move:
        shown = faces if on_miss or effect.dice_damage or effect.sure_damage else [Effect()]
        result += [(chance / len(shown), effect.then(face)) for face in shown]
    return result


def mixed(chances: list[float], moves: list[Move]) -> Move:
    """One of the moves, drawn with these chances."""
    return [
        (weight * chance, effect)
        for weight, move in zip(chances, moves, strict=True)
        for chance, effect in move
        if weight > 0
    ]
