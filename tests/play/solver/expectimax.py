"""A naive twin of the solver: every roll, every keep and every turn, by plain recursion."""

from collections import Counter
from functools import cache
from itertools import combinations, product

import numpy as np
from scipy.sparse import csr_array

from choc_sim._game.tables.components import Face

NO_FACE = Face()
FACES = range(1, 7)
ROLLS = sorted({tuple(sorted(dice)) for dice in product(FACES, repeat=5)})
KEEPS = sorted({keep for roll in ROLLS for n in range(6) for keep in combinations(roll, n)})


def _reroll_chances(keep):
    thrown = list(product(FACES, repeat=5 - len(keep)))
    counts = Counter(tuple(sorted(keep + dice)) for dice in thrown)
    return [counts[roll] / len(thrown) for roll in ROLLS]


REROLL = csr_array([_reroll_chances(keep) for keep in KEEPS])
_POSITION = {keep: position for position, keep in enumerate(KEEPS)}
# For each roll, the keep that each of its 32 subsets makes.
OPTIONS = np.array(
    [[_POSITION[keep] for n in range(6) for keep in combinations(roll, n)] for roll in ROLLS]
)


@cache
def rolls_that_meet(series):
    return np.array([_meets(roll, series) for roll in ROLLS])


def _meets(roll, series):
    counts = sorted((roll.count(face) for face in series.faces or FACES), reverse=True)
    shown = "".join(map(str, sorted(set(roll))))
    return {
        "pair": counts[0] >= 2,
        "two_pairs": len(counts) > 1 and counts[1] >= 2,
        "three_of_a_kind": counts[0] >= 3,
        "four_of_a_kind": counts[0] >= 4,
        "five_of_a_kind": counts[0] == 5,
        "full_house": counts[:2] == [3, 2],
        "small_straight": any(run in shown for run in ("1234", "2345", "3456")),
        "large_straight": shown in ("12345", "23456"),
    }[series.pattern]


def best_dice(board, nothing, worths, rolls):
    """The mean of the vectors `nothing` and `worths`, when their first entry is maximised."""
    claims = np.array([nothing, *worths])
    allowed = np.array([np.ones(len(ROLLS), bool), *map(rolls_that_meet, board)]).T
    by_roll = claims[np.where(allowed, claims[:, 0], -np.inf).argmax(axis=1)]
    for _ in range(rolls - 1):
        by_keep = REROLL @ by_roll
        by_roll = by_keep[OPTIONS[np.arange(len(ROLLS)), by_keep[OPTIONS, 0].argmax(axis=1)]]
    return (REROLL @ by_roll)[_POSITION[()]]


class Expectimax:
    """Seats are "optimal", "greedy" or "hoarder". Results are (first wins, second wins, draws)."""

    def __init__(self, rules, names, seats, reserve=5, panic_life=10):
        self.rules, self.seats = rules, seats
        self.reserve, self.panic_life = reserve, panic_life
        self.characters = [rules.character(name) for name in names]
        self.result = cache(self._result)

    def from_start(self):
        game = self.rules.game
        first = min(game.start_mana[0], game.mana_pool)
        mana = first, min(game.start_mana[1], game.mana_pool - first)
        return self.result(0, tuple(c.start_life for c in self.characters), mana)

    def _result(self, turn, life, mana):
        if min(life) <= 0:
            return np.array([life[0] > 0, life[1] > 0, max(life) <= 0], float)
        if turn == self.rules.game.max_turns:
            return np.zeros(3)
        seat = turn % 2
        me, bot = self.characters[seat], self.seats[seat]

        def after(series=None, power=None):
            faces = self.characters[1 - seat].defence
            ends = [self._play(seat, list(life), list(mana), series, power, f) for f in faces]
            return sum(self.result(turn + 1, *end) for end in ends) / 6

        def score(result):
            return result[seat] - result[1 - seat]

        def ranked(series):
            result = after(series)
            if bot == "optimal":
                return [score(result), *result]
            damage, gain = (series.damage, series.mana) if series else (0, 0)
            return [damage + gain / 1000 if bot == "greedy" else gain + damage / 1000, *result]

        can_pay = mana[seat] >= me.power_cost
        if can_pay and (bot == "greedy" or (bot == "hoarder" and self._spends(seat, life, mana))):
            return after(power=me.power)
        board = list(me.series.values())
        rolled = best_dice(board, ranked(None), map(ranked, board), self.rules.game.rolls)[1:]
        if can_pay and bot == "optimal":
            return max(rolled, after(power=me.power), key=score)
        return rolled

    def _spends(self, seat, life, mana):
        me = self.characters[seat]
        return (
            mana[seat] >= me.power_cost + self.reserve
            or mana[seat] // me.power_cost * me.power.damage >= life[1 - seat]
            or life[seat] <= self.panic_life
            or sum(mana) == self.rules.game.mana_pool
        )

    def _play(self, a, life, mana, series, power, face):
        d, readings = 1 - a, self.rules.readings

        def heal(seat, amount):
            most = self.characters[seat].start_life + readings.overheal
            life[seat] = min(most, life[seat] + amount)

        def take(seat, amount):
            mana[seat] += min(amount, self.rules.game.mana_pool - sum(mana))

        def rob(thief, source):
            stolen = min(source.steal, mana[1 - thief])
            mana[thief] += stolen
            mana[1 - thief] -= stolen
            mana[1 - thief] -= min(source.drain, mana[1 - thief])

        damage = 0
        if power:
            mana[a] -= self.characters[a].power_cost
            heal(a, power.heal)
            damage = power.damage
        elif series:
            take(a, series.mana)
            heal(a, series.heal)
            damage = series.damage
        if not (readings.defence_after_power if power else readings.defence_on_miss or damage):
            face = NO_FACE
        if series and not series.unblockable:
            damage = max(0, damage - face.block)
            damage -= damage * face.block_percent // 100
        life[d] -= damage
        if life[d] > 0 or readings.dying_counter:
            life[a] -= face.counter
        if life[d] > 0:
            heal(d, face.heal)
            take(d, face.mana)
        if min(life) > 0:
            if power:
                rob(a, power)
            rob(d, face)
        return tuple(life), tuple(mana)
