"""Five real dice: which series they show, and which of them are best kept."""

from collections import Counter
from functools import cache
from itertools import combinations, permutations, product

DICE = 5
FACES = range(1, 7)
EQUAL_FACES = {"pair": 2, "three_of_a_kind": 3, "four_of_a_kind": 4, "five_of_a_kind": 5}
CONSECUTIVE_FACES = {"small_straight": 4, "large_straight": 5}


def meets(dice, pattern, faces=None):
    """Whether the dice show the pattern. With `faces`, only those count towards equal faces."""
    counts = sorted(count for face, count in Counter(dice).items() if face in (faces or FACES))
    if pattern in EQUAL_FACES:
        return any(count >= EQUAL_FACES[pattern] for count in counts)
    if pattern == "two_pairs":
        return sum(count >= 2 for count in counts) == 2
    if pattern == "full_house":
        return counts == [2, 3]
    length = CONSECUTIVE_FACES[pattern]
    return any(set(range(low, low + length)) <= set(dice) for low in FACES)


@cache
def fills(dice, needs):
    """Whether each word of `needs` can have a die of its own that shows one of its faces."""
    words = needs.split()
    return any(
        all(str(face) in word for face, word in zip(chosen, words, strict=True))
        for chosen in set(permutations(dice, len(words)))
    )


def shows(dice, series):
    return fills(dice, series.needs) if series.needs else meets(dice, series.pattern, series.faces)


@cache
def ways_to_keep(dice):
    """Every choice of dice to keep, from all of them to none."""
    sizes = range(DICE, -1, -1)
    return list(dict.fromkeys(kept for size in sizes for kept in combinations(dice, size)))


@cache
def after_rerolling(kept):
    """The chance of each set of five dice once those not kept are rolled."""
    throws = list(product(FACES, repeat=DICE - len(kept)))
    results = Counter(tuple(sorted(kept + throw)) for throw in throws)
    return {dice: ways / len(throws) for dice, ways in results.items()}


class Roller:
    """Keeps and claims for the most worth on average. Dice are always sorted tuples."""

    def __init__(self, board, worths):
        self.board, self.worths = board, worths
        self.claim = cache(self.claim)
        self.keep = cache(self.keep)
        self.worth_of_keeping = cache(self.worth_of_keeping)

    def claim(self, dice, wilds=0):
        """The name of the best series that the dice meet once the wilds are turned, or None."""
        if wilds:
            fixed = combinations(dice, DICE - wilds)
            met = [self.claim(turned) for kept in fixed for turned in after_rerolling(kept)]
        else:
            met = [name for name, series in self.board.items() if shows(dice, series)]
        return max(filter(None, met), key=self.worths.get, default=None)

    def keep(self, dice, rolls_left, wilds=0):
        keeps = ways_to_keep(dice)
        return max(keeps, key=lambda kept: self.worth_of_keeping(kept, rolls_left, wilds))

    def worth_of_keeping(self, kept, rolls_left, wilds=0):
        results = after_rerolling(kept).items()
        return sum(chance * self.worth_of(dice, rolls_left - 1, wilds) for dice, chance in results)

    def worth_of(self, dice, rolls_left, wilds):
        if rolls_left == 0:
            return self.worths.get(self.claim(dice, wilds), 0)
        return self.worth_of_keeping(self.keep(dice, rolls_left, wilds), rolls_left, wilds)

    def final_dice(self, rolls, wilds=0):
        """The exact chance of ending on each set of dice, before any is turned."""
        chances = after_rerolling(())
        for rolls_left in range(rolls - 1, 0, -1):
            before, chances = chances, Counter()
            for dice, chance in before.items():
                for result, further in after_rerolling(self.keep(dice, rolls_left, wilds)).items():
                    chances[result] += chance * further
        return chances

    def chances(self, rolls, wilds=0):
        """The exact chance of claiming each series, and None."""
        claims = Counter()
        for dice, chance in self.final_dice(rolls, wilds).items():
            claims[self.claim(dice, wilds)] += chance
        return claims
