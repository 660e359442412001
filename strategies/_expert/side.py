"""The moves of one player of a duel."""

from choc_sim import Character, Rules

from .aims import chances, distinct_aims
from .effects import card_moves, defended, mixed, power_move, series_moves
from .grid import Grid
from .lookahead import POOL
from .methods import strongest_attack


class Side:
    """One character's attack on another, on their grid."""

    def __init__(self, rules: Rules, attacker: Character, defender: Character) -> None:
        self.grid = grid = Grid(rules, attacker, defender)
        self.cost = grid.cost(attacker)
        self.cells = grid.cells(attacker, defender)
        self.shape = tuple(int(last) + 1 for last in self.cells[:POOL, -1])
        """The shape of its tables."""

        aims = distinct_aims(rules, attacker)
        self.aims = chances(aims, attacker, rules.game.rolls)
        self.extra_aims = chances(aims, attacker, rules.game.extra_rolls)
        series = series_moves(attacker)
        cards = card_moves(rules, extra_dice=mixed(self.extra_aims[0].tolist(), series))
        on_miss = rules.readings.defence_on_miss

        self.power = grid.moves([power_move(rules, attacker, defender)])
        self.power_damage = attacker.power.damage // grid.life_unit
        self.reach = _most_damage(rules, attacker) // grid.life_unit
        self.series = grid.moves([defended(move, defender, on_miss) for move in series])
        # Before the dice, a card counts as played first, and the series meets the defence.
        self.cards = grid.moves(cards)
        self.any_card = grid.moves([mixed(_shares_of_play(rules), cards)])
        self.no_card = grid.moves(cards[-1:])
        # After the dice, the card meets it.
        self.cards_after_hit = grid.moves([defended(move, defender, True) for move in cards])
        self.cards_after_miss = grid.moves([defended(move, defender, on_miss) for move in cards])


def _most_damage(rules: Rules, attacker: Character) -> int:
    """In one turn, extra dice aside."""
    dice = max((series.damage for series in attacker.series.values()), default=0)
    return max(attacker.power.damage, dice + strongest_attack(rules))


def _shares_of_play(rules: Rules) -> list[float]:
    """How often each card is played on one's own turn, then none.

    Shields are left out, and attacks count in full: one that is stopped uses up a shield.
    """
    counts = [card.count * (card.kind != "shield") for card in rules.cards.values()]
    if not (rules.game.hand_size and any(counts)):
        return [0.0] * len(counts) + [1.0]
    return [*(count / sum(counts) for count in counts), 0.0]
