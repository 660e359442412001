"""Sets real games against the lab's predictions. docs/playtests.md gives the reasoning."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from scipy.optimize import brentq
from scipy.special import ndtri

from .._play.playtests.log import Game, Log, Seating, Unit
from .._play.playtests.predicting import Prediction, Predictions
from .estimates import ERROR_RATE, Floats, Numbers
from .sums import Sum, variance_of

Measure = Literal["wins", "first_seat", "turns", "rounds", "life_left"]
Forecast = Mapping[Seating, Prediction]

POWER = 0.8
"""Games are said to be able to show a gap if they would show it this often."""
# How far learning anew may move a mean length or life, in standard deviations of one game's: this
# much at least, and this many times as far as it moves a win rate.
_LEAST_SHIFT, _SHIFT_FOR_NOISE = 0.04, 5
# One player stands for a character from this many games on, with this share of them.
_HABIT_GAMES, _HABIT_SHARE = 5, 0.7
_OTHER_UNIT: dict[Unit, Unit] = {"turns": "rounds", "rounds": "turns"}
_HIGHEST_ODDS = 1e9


@dataclass(frozen=True)
class Comparison:
    """One figure of the log, beside what one bot's games predict for it."""

    measure: Measure
    character: str
    games: int
    """A character that sits twice in a game has two."""
    total: int
    """Of wins, turns, rounds or life."""
    expected: Sum
    learning: float
    """The part of the expected total's error that more games of the bot would not reduce."""
    level: float = ERROR_RATE
    """How often this comparison alone may raise a false alarm."""
    in_doubt: bool = False
    """For a length: whether it would fit if the log were counted in the other unit."""

    @property
    def is_rate(self) -> bool:
        return self.measure in ("wins", "first_seat")

    @property
    def value(self) -> float:
        return self.total / self.games

    @property
    def predicted(self) -> float:
        return self.expected.mean / self.games

    @property
    def luck_range(self) -> tuple[float, float]:
        """The values that agree with the prediction."""
        low, high = (max(total, 0) / self.games for total in self._bounds)
        return low, min(high, 1) if self.is_rate else high

    @property
    def agrees(self) -> bool:
        return self._bounds[0] <= self.total <= self._bounds[1]

    @property
    def is_alarm(self) -> bool:
        return not (self.agrees or self.in_doubt)

    @property
    def distance(self) -> float:
        """In standard deviations."""
        return abs(self.total - self.expected.mean) / max(self.expected.deviation, 1e-9)

    @cached_property
    def open_games(self) -> int:
        """Those that could have gone another way. A character is sure to win against itself."""
        return sum(count for chances, count in self.expected.parts if np.count_nonzero(chances) > 1)

    @cached_property
    def detectable_gap(self) -> float | None:
        """How far above the prediction the truth must be for these games to show it, if any is."""
        expected, highest = self.expected, self._bounds[1]
        if not self.open_games:
            return None
        if not self.is_rate:
            return (highest + 1 - expected.quantile(1 - POWER)) / self.games

        def favoured(log_odds: float) -> Sum:
            tilted = ((each * [1, math.exp(log_odds)], count) for each, count in expected.parts)
            return Sum([(each / each.sum(), count) for each, count in tilted], expected.error)

        def spare_power(log_odds: float) -> float:
            return favoured(log_odds).above(highest) - POWER

        if spare_power(most := math.log(_HIGHEST_ODDS)) <= 0:
            return None
        needed = favoured(brentq(spare_power, 0, most, xtol=1e-4))
        return (needed.mean - expected.mean) / self.open_games

    def growth_to_show(self, gap: float) -> float:
        """How many logs like this one would show that gap. It is infinite if none would."""
        shift, spread = gap * self.open_games, 1.0
        if not shift:
            return math.inf
        if self.is_rate:  # Wins vary more as their rate nears one half.
            rate = min(self.predicted, 1 - self.predicted)
            nearer = min(rate + gap, 0.5)
            spread = math.sqrt(nearer * (1 - nearer) / max(rate * (1 - rate), 1e-9))
        z = float(-ndtri(self.level / 2) + spread * ndtri(POWER))
        room = (shift / z) ** 2 - self.learning
        # The second term allows for totals being whole numbers.
        return self.expected.luck / room + 1 / shift if room > 0 else math.inf

    @cached_property
    def _bounds(self) -> tuple[int, int]:
        return self.expected.quantile(self.level / 2), self.expected.quantile(1 - self.level / 2)


class Habit(NamedTuple):
    """A player who holds most of a character's seats, or of the first seats."""

    player: str
    comparison: Comparison
    games: int


class PlayerRecord(NamedTuple):
    player: str
    games: int
    wins: int
    predicted_wins: float


class Review:
    """All that a log and its predictions tell."""

    def __init__(self, log: Log, predictions: Predictions) -> None:
        self.log, self.predictions = log, predictions
        self.bot = next(iter(predictions))
        """The one that the log is judged against."""
        self._forecast = predictions[self.bot]
        self.other_unit = None if log.unit_is_stated else self._nearer_unit()
        """The length in the unit that the log was not taken to be in, if that one is nearer."""
        self.by_bot = {bot: self._compared(forecast) for bot, forecast in predictions.items()}
        self.comparisons = self.by_bot[self.bot]
        self.alarms = [each for each in self.comparisons if each.is_alarm]
        self.characters = [each for each in self.comparisons if each.measure == "wins"]
        self.length = next((each for each in self.comparisons if each.measure == log.unit), None)

    @cached_property
    def distances(self) -> dict[str, float]:
        """The root mean square over each bot's comparisons, from the nearest bot."""

        def distance(comparisons: list[Comparison]) -> float:
            sure = (each for each in comparisons if each.open_games)
            found = [each.distance for each in sure if not self._may_be_miscounted(each)]
            return math.hypot(*found) / math.sqrt(len(found) or 1)

        distances = {bot: distance(comparisons) for bot, comparisons in self.by_bot.items()}
        return dict(sorted(distances.items(), key=lambda item: item[1]))

    @property
    def fitting_bots(self) -> list[str]:
        """Those that nothing in the log disagrees with, from the nearest."""
        return [bot for bot in self.distances if not any(c.is_alarm for c in self.by_bot[bot])]

    @property
    def typical(self) -> Comparison | None:
        """The character in the middle, by how many games tell something about it."""
        telling = [each for each in self.characters if each.open_games]
        telling.sort(key=lambda each: each.open_games)
        return telling[(len(telling) - 1) // 2] if telling else None

    def games_to_show(self, comparison: Comparison, gap: float) -> int | None:
        """In all, with the same mix of line-ups. None if the bot's learning would hide the gap."""
        return _rounded_up(comparison.growth_to_show(gap) * len(self.log.games))

    def games_to_tell_apart(self, bot: str, other: str) -> int | None:
        pairs = zip(self.by_bot[bot], self.by_bot[other], strict=False)
        growths = (
            one.growth_to_show(abs(one.expected.mean - two.expected.mean) / one.open_games)
            for one, two in pairs
            if one.open_games and one.games == two.games and not self._may_be_miscounted(one)
        )
        return _rounded_up(min(growths, default=math.inf) * len(self.log.games))

    @cached_property
    def players(self) -> list[PlayerRecord]:
        """From the one who played most."""
        seats: dict[str, list[tuple[bool, float]]] = defaultdict(list)
        for game in self.log.games:
            for seat, player in enumerate(game.players):
                seats[player].append((seat == game.winner, self._chance(game, seat)))
        records = (
            PlayerRecord(player, len(own), sum(won for won, _ in own), sum(p for _, p in own))
            for player, own in seats.items()
            if player
        )
        return sorted(records, key=lambda record: -record.games)

    @cached_property
    def habits(self) -> list[Habit]:
        holders: dict[str, Counter[str]] = defaultdict(Counter)
        for game in self.log.games:
            for seat, player in enumerate(game.players):
                holders[game.characters[seat]][player] += bool(player)
                holders[""][player] += bool(player) and seat == game.first
        return [
            Habit(player, each, games)
            for each in self.comparisons
            if each.is_rate and each.open_games
            for player, games in holders[each.character].most_common(1)
            if games >= max(_HABIT_GAMES, _HABIT_SHARE * each.games)
        ]

    @property
    def lists_winner_first(self) -> bool:
        """Whether the first column wins so surely that it can hardly be the first to play."""
        winners = [game.winner for game in self.log.games if game.winner is not None]
        is_assumed = self.log.is_ordered and not self.log.has_starters
        return is_assumed and len(winners) >= _HABIT_GAMES and not any(winners)

    @property
    def unwon_share(self) -> float:
        """Of the bot's games of these line-ups: draws and time-outs."""
        return sum(
            weight * (1 - self._forecast[seating].wins.sum() / self._forecast[seating].turns.sum())
            for seating, weight in _weights(self.log, self.log.games).items()
        ) / len(self.log.games)

    @property
    def outlying_rows(self) -> list[int]:
        """Those with a length far beyond any of the bots' games. One such slip moves the mean."""
        longest = max(len(each.turns) for of in self.predictions.values() for each in of.values())
        rows = zip(self.log.rows, self.log.games, strict=False)
        return [row for row, game in rows if game.length and game.length > 1.5 * longest]

    def lengths(self) -> tuple[Numbers, Floats]:
        """How many games had each length, and how many were predicted to."""
        games = _timed(self.log, self.log.unit)
        predicted = _mixed(
            weight * _shares(_lengths(self._forecast, seating, self.log.unit))
            for seating, weight in _weights(self.log, games).items()
        )
        return np.bincount([game.length or 0 for game in games]), predicted

    def _compared(self, forecast: Forecast) -> list[Comparison]:
        log = self.log
        names = sorted({name for game in log.games for name in game.characters})
        found = [
            *(_wins(log, forecast, name) for name in names),
            _first_seat(log, forecast),
            _length(log, forecast, log.unit, _timed(log, log.unit)),
            _life(log, forecast),
        ]
        # Bonferroni's correction. What could not have gone otherwise cannot raise a false alarm.
        level = ERROR_RATE / max(1, sum(bool(each.open_games) for each in found if each))
        return [self._judged(replace(each, level=level), forecast) for each in found if each]

    def _judged(self, comparison: Comparison, forecast: Forecast) -> Comparison:
        if comparison.agrees or not self._may_be_miscounted(comparison):
            return comparison
        unit = _OTHER_UNIT[self.log.unit]
        other = _length(self.log, forecast, unit, _timed(self.log, unit))
        in_doubt = not other or replace(other, level=comparison.level).agrees
        return replace(comparison, in_doubt=in_doubt)

    def _may_be_miscounted(self, comparison: Comparison) -> bool:
        return comparison.measure == self.log.unit and bool(self.other_unit)

    def _nearer_unit(self) -> Comparison | None:
        """With more than two players it counts too few rounds, but near enough for this."""
        log, games = self.log, _timed(self.log, self.log.unit)
        own, other = (
            _length(log, self._forecast, unit, games) for unit in (log.unit, _OTHER_UNIT[log.unit])
        )
        if not (own and other):
            return None
        off, other_off = (abs(math.log(each.value / each.predicted)) for each in (own, other))
        return other if other_off < off else None

    def _chance(self, game: Game, seat: int) -> float:
        if game.winner is None:
            return 0.0
        orders = zip(self.log.orders(game), self.log.seatings(game), strict=True)
        chances = [
            _shares(_seat_wins(self._forecast[seating]))[order.index(seat)]
            for order, seating in orders
        ]
        return float(sum(chances) / len(chances))


# The measures. A draw is a win for nobody, in the prediction too: of a game that had a winner, the
# question is who, so how often a table agrees on a draw cannot tilt any comparison.


def _wins(log: Log, forecast: Forecast, name: str) -> Comparison:
    seated = [game for game in log.games if name in game.characters]
    winners = [game.characters[game.winner] for game in seated if game.winner is not None]

    def counts(seating: Seating) -> Numbers:
        return np.bincount([each == name for each in seating], _seat_wins(forecast[seating]), 2)

    seats = sum(game.characters.count(name) for game in seated)
    expected = _expected(log, forecast, seated, counts, is_rate=True)
    return Comparison("wins", name, seats, winners.count(name), *expected)


def _first_seat(log: Log, forecast: Forecast) -> Comparison | None:
    def counts(seating: Seating) -> Numbers:
        first, *others = _seat_wins(forecast[seating])
        return np.array([sum(others), first])

    if not (games := [game for game in log.games if game.first is not None]):
        return None
    wins = sum(game.winner == game.first for game in games)
    expected = _expected(log, forecast, games, counts, is_rate=True)
    return Comparison("first_seat", "", len(games), wins, *expected)


def _length(log: Log, forecast: Forecast, unit: Unit, games: Sequence[Game]) -> Comparison | None:
    if not games:
        return None
    expected = _expected(log, forecast, games, lambda seating: _lengths(forecast, seating, unit))
    return Comparison(unit, "", len(games), sum(game.length or 0 for game in games), *expected)


def _life(log: Log, forecast: Forecast) -> Comparison | None:
    lives = {seating: each.lives for seating, each in forecast.items() if each.lives is not None}
    games = [game for game in log.games if game.life and lives.keys() >= set(log.seatings(game))]
    if not games:
        return None
    expected = _expected(log, forecast, games, lives.__getitem__)
    return Comparison("life_left", "", len(games), sum(game.life or 0 for game in games), *expected)


def _timed(log: Log, unit: Unit) -> list[Game]:
    """Rounds follow from turns only in a duel, since players who have lost skip theirs."""
    timed = (game for game in log.games if game.length)
    return [game for game in timed if unit == "turns" or len(game.characters) == 2]


def _lengths(forecast: Forecast, seating: Seating, unit: Unit) -> Numbers:
    """Of the games that ended, if any did: a log has no length for a game that was given up."""
    turns, timeouts = forecast[seating].turns.copy(), forecast[seating].timeouts
    if timeouts < turns.sum():
        turns[np.flatnonzero(turns)[-1]] -= timeouts
    if unit == "turns":
        return turns
    return np.bincount(-(-np.arange(len(turns)) // len(seating)), turns)


def _seat_wins(prediction: Prediction) -> Floats:
    """With half a win more for each seat: what a bot never did is unlikely, not impossible."""
    return np.asarray(prediction.wins + 0.5)


def _expected(
    log: Log,
    forecast: Forecast,
    games: Sequence[Game],
    counts_of: Callable[[Seating], Numbers],
    is_rate: bool = False,
) -> tuple[Sum, float]:
    """The total over these games, and the variance that it owes to the bot's learning."""
    counted = [game for game in games if game.winner is not None or not is_rate]
    shares, sampling = {}, 0.0
    shifts: dict[Seating, float] = defaultdict(float)
    for seating, weight in _weights(log, counted).items():
        counts = counts_of(seating)
        shares[seating] = _shares(counts)
        variance, noise = variance_of(shares[seating]), forecast[seating].noise
        sampling += weight * weight * variance / counts.sum()
        if noise and variance:  # One learning serves every seating of the same characters.
            of_mean = max(_LEAST_SHIFT, _SHIFT_FOR_NOISE * noise) * math.sqrt(variance)
            shifts[tuple(sorted(seating))] += weight * (noise if is_rate else of_mean)
    learning = sum(shift * shift for shift in shifts.values())
    parts = [
        (_mixed(shares[seating] / len(seatings) for seating in seatings), count)
        for seatings, count in Counter(map(log.seatings, counted)).items()
    ]
    return Sum(parts, sampling + learning), learning


def _weights(log: Log, games: Iterable[Game]) -> dict[Seating, float]:
    """How many of the games had each seating. One of unknown order is shared among its own."""
    weights: dict[Seating, float] = defaultdict(float)
    for seatings, count in Counter(map(log.seatings, games)).items():
        for seating in seatings:
            weights[seating] += count / len(seatings)
    return weights


def _shares(counts: Numbers) -> Floats:
    return np.asarray(counts / counts.sum())


def _mixed(parts: Iterable[Floats]) -> Floats:
    """Their sum, whatever their lengths."""
    listed = list(parts)
    total = np.zeros(max(map(len, listed)))
    for part in listed:
        total[: len(part)] += part
    return total


def _rounded_up(games: float) -> int | None:
    """To two figures."""
    if math.isinf(games):
        return None
    step: int = 10 ** max(len(str(math.ceil(games))) - 2, 0)
    return math.ceil(games / step) * step
