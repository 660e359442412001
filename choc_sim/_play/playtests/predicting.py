"""Has bots play the very line-ups of a log, and keeps what a comparison needs of their games."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from ..._base import limits
from ..._base.errors import InputError
from ..._base.messages import say
from ..._base.mistakes import MistakesError
from ..._base.names import fold
from ..._game.rules import Rules
from ..._game.tally import Counts
from ..bots.built_in import figures_by_lineup
from ..experiment import Experiment
from ..plan import Lineup, Plan, Tournament
from ..planning import make_plan
from ..played import Played
from .log import Log, Seating

USUAL_BOTS = "expert", "greedy", "hoarder", "random"
# Games of one bot at one size of table. They are shared among its line-ups, within these bounds.
_IN_ALL, _FEWEST, _MOST = 100_000, 1_000, 30_000
# With this many games for each real one, the prediction's own luck hardly widens a range.
_FOR_EACH_REAL_GAME = 50


class Prediction(NamedTuple):
    """One bot's games of one seating."""

    wins: Counts
    """By seat, in playing order."""
    turns: Counts
    """Games by their number of turns."""
    noise: float = 0.0
    """The standard deviation of a seat's win rate, if the bot were to learn these rules anew."""
    lives: Counts | None = None
    """Games by the winner's life, in a sample of them."""
    timeouts: int = 0
    """How many of the longest games were stopped."""


Predictions = Mapping[str, Mapping[Seating, Prediction]]
"""By bot. The first is the one that the log is judged against."""


def plan_for(
    log: Log, rules: Rules, bots: Sequence[str], games: int | None, seed: int | None
) -> Plan:
    """It has a tournament for each bot and number of players."""
    logged = Counter(seating for game in log.games for seating in log.seatings(game))
    bots = list({fold(bot): bot for bot in bots}.values())
    if len(logged) * len(bots) > limits.LINEUPS:
        raise InputError(
            say(
                "The log calls for {lineups:,} line-ups, and the limit is {limit:,}. Name fewer "
                "bots with --bot, or split the log.",
                lineups=len(logged) * len(bots),
                limit=limits.LINEUPS,
            )
        )
    sizes = sorted({len(seating) for seating in logged})
    anyone = {"characters": log.games[0].characters[0], "mirrors": True}
    tournaments = [{"players": size, "strategies": bot, **anyone} for bot in bots for size in sizes]
    try:
        experiment = Experiment(title=say("Playtests"), rules=rules, tournament=tournaments)
        plan = make_plan(experiment, games=games, seed=seed)
    except MistakesError as error:
        if error.mistakes[0].key[0] != "tournament":
            raise
        # The user wrote no tournament, so its keys would tell them nothing.
        raise InputError("\n".join({each.message: 0 for each in error.mistakes})) from None

    def seated(tournament: Tournament) -> Tournament:
        players, team = tournament.players, tournament.lineups[0].strategies
        seatings = sorted(seating for seating in logged if len(seating) == players)
        wanted = _FOR_EACH_REAL_GAME * max(logged[seating] for seating in seatings)
        share = min(max(_IN_ALL // len(seatings), _FEWEST), _MOST)
        # As a power of two it seldom changes while a log grows, so stored games serve again.
        enough = 1 << max(share, wanted).bit_length()
        return replace(
            tournament,
            name=f"{team[0]}, {players} players",
            lineups=tuple(Lineup(seating, team) for seating in seatings),
            games=tournament.games if games else enough,
        )

    return replace(plan, tournaments=tuple(map(seated, plan.tournaments)))


def predictions_of(played: Played, lives: Mapping[Lineup, Counts]) -> Predictions:
    found: dict[str, dict[Seating, Prediction]] = {}
    for lineup, prediction in _predictions(played):
        of_bot = found.setdefault(lineup.strategies[0], {})
        of_bot[lineup.characters] = prediction._replace(lives=lives.get(lineup))
    return found


def _predictions(played: Played) -> Iterator[tuple[Lineup, Prediction]]:
    variant = played.plan.reference
    for tournament in played.plan.tournaments:
        bot = variant.bots[tournament.lineups[0].strategies[0]]
        learners = figures_by_lineup(bot.installed, "learning_noise").values()
        for at, lineup in enumerate(tournament.lineups):
            tally = played.tallies(variant, tournament, lineups=slice(at, at + 1))[0]
            table = variant.rules.only(lineup.characters), tournament.players
            noise = max((figure(*table)["line-up"] for figure in learners), default=0.0)
            wins, timeouts = tally.wins.sum(axis=-1), int(tally.timeouts.sum())
            yield lineup, Prediction(wins, tally.lengths.copy(), noise, timeouts=timeouts)
