"""The figures on one variant: who wins, with which cards and damage, and in how many turns."""

from collections.abc import Iterable

import numpy as np

from ..._base.messages import say, say_count, to_say
from ..answer_figure import POINTS, WIN_RATE
from ..charts.bars import Bar, Histogram, Intervals, Mark, Stacks
from ..charts.heat import MOST_COLUMNS, Heat
from ..drawing import Drawing
from .chosen_games import (
    MARKS,
    NOT_PLAYED,
    RATE_COLUMNS,
    ChosenGames,
    against_zero,
    ends,
    grid,
    in_points,
    margin_note,
)
from .registry import MANY_PANELS, Among, Placement, Plotter, Topic, plot

_MOST_BARS = 24
# The parts of the damage figure, by the `kind` of a row of `actions`.
_SOURCES_OF_EVERY_GAME = {
    "series": to_say("dice"),
    "card": to_say("cards"),
    "power": to_say("power"),
    "defence": to_say("counters"),
}
_SOURCES = _SOURCES_OF_EVERY_GAME | {"ability": to_say("abilities"), "token": to_say("tokens")}


class OneVariant(Plotter):
    @plot(
        Placement(
            Topic.CHARACTERS,
            Among.SEATINGS,
            "characters",
            to_say(
                "Bars are 95% intervals, the dashed line is a fair share, and the grey band is the "
                "tolerance. ▲ is surely too strong, ▼ surely too weak and ● surely balanced; ○ is "
                "undecided. A verdict allows for the number of comparisons, so it takes more than "
                "a bar that clears the band."
            ),
            panels=MANY_PANELS,
        )
    )
    @staticmethod
    def characters(games: ChosenGames) -> Drawing:
        """Each character's win rate and verdict."""
        table, judged = games.win_rates("character"), games.rows("verdicts")
        verdicts = dict(zip(judged["character"], judged["verdict"], strict=True))
        rows = [
            row._replace(mark=MARKS.get(verdicts.get(row.name, ""), Mark.PLAIN))
            for row in in_points(table["name"], table, *RATE_COLUMNS)
        ]
        kept, note = ends(rows if games.exact else _ranked(rows), _MOST_BARS, "characters")
        tolerance = games.run.plan.tolerance * 100 if verdicts else 0
        mirrored = games.tournament.only_mirrors and not games.exact
        return games.drawing(
            say("Win rate by character"),
            Intervals(kept, say(WIN_RATE), table["win_rate"].mean() * 100, tolerance),
            note,
            games.note_on_mirrors,
            *_challenge(games),
            say("Seats are fixed here, so there is no verdict.") if games.exact else "",
            say("Each meets only itself here, so there is no verdict.") if mirrored else "",
            every_bot=games.exact,
        )

    @plot(
        Placement(
            Topic.MATCH_UPS,
            Among.ROTATED,
            "head_to_head",
            to_say(
                "How often the character on the left beats the one below, over both seats. Where "
                "the 95% interval leaves out 50%, the figure is bold, on orange above and on blue "
                "below."
            ),
            only=lambda games: games.tournament.players == 2,
        )
    )
    @staticmethod
    def matchups(games: ChosenGames) -> Drawing:
        """Each character's win rate against each opponent, in duels."""
        games.require(games.tournament.players == 2, say("match-ups are for duels"))
        table = games.played("head_to_head")
        ranked = table.groupby("character")["win_rate"].mean().sort_values(ascending=False).index
        rows, note = ends(list(ranked), MOST_COLUMNS, "characters")
        opponents = set(table["opponent"])
        # In a partial run, or with exact seats, an opponent may have no row of its own.
        columns = [name for name in [*rows, *sorted(opponents - set(ranked))] if name in opponents]
        columns = columns[:MOST_COLUMNS]
        rates, lows, highs = grid(table, {"character": rows, "opponent": columns}, *RATE_COLUMNS)
        games.require(not np.isnan(rates).all(), say(NOT_PLAYED))
        return games.drawing(
            say("Win rate against each opponent, %"),
            Heat(rows, columns, rates, (lows > 50) | (highs < 50), 50, "", say("opponent")),
            margin_note(rates, lows, highs),
            note,
        )

    @plot(
        Placement(
            Topic.CARDS,
            Among.EVERY_BOT,
            "cards",
            to_say(
                "What a player loses when the card does nothing in that player's hand, divided by "
                "its copies. Bars are 95% intervals. Beside the deck's typical card, ▲ is "
                "overpowered, ▼ dead and ● fine; ○ is undecided."
            ),
            only=lambda games: games.run.plan.card_worth,
        ),
        Placement(
            Topic.CARDS,
            Among.EVERY_BOT,
            "cards",
            to_say(
                "How much more often a player wins with the card in the opening hand than without. "
                "This compares it with the rest of the deck, so a useful card can fall below 0. "
                "Bars are 95% intervals, and ○ may be luck."
            ),
            only=lambda games: not games.run.plan.card_worth,
        ),
    )
    @staticmethod
    def cards(games: ChosenGames) -> Drawing:
        """The worth of a copy of each card if that was measured, or else its opening lift."""
        games.require(games.variant.rules.game.hand_size, say("these games have no cards"))
        worth, deck = games.run.plan.card_worth, games.played("cards")
        measure = "worth_per_copy" if worth else "opening_lift"
        if games.run.plan.has_old_blanks:  # It has no verdicts, and no worths for a copy.
            columns = {measure + end: deck[f"worth{end}"] for end in ("", "_low", "_high")}
            deck = deck.assign(**{name: total / deck["copies"] for name, total in columns.items()})
        table = deck.dropna(subset=measure)
        games.require(len(table), say("no card could be measured"))
        rows = in_points(table["card"], table, measure, f"{measure}_low", f"{measure}_high")
        verdicts = dict(zip(table["card"], table["verdict"], strict=True)) if worth else {}
        marked = (
            row._replace(mark=MARKS[verdicts[row.name]])
            if verdicts.get(row.name)
            else against_zero(row)
            for row in rows
        )
        kept, note = ends(_ranked(marked), _MOST_BARS, "cards")
        missing = int((deck["copies"] > 0).sum()) - len(table)
        unmeasured = say_count(
            "{count} more could not be measured.", "{count} more could not be measured.", missing
        )
        return games.drawing(
            say("Worth of one copy of each card") if worth else say("Opening lift of each card"),
            Intervals(kept, say(POINTS), 0, kind="worth" if worth else "difference"),
            note,
            unmeasured if missing else "",
        )

    @plot(
        Placement(
            Topic.DAMAGE,
            Among.EVERY_BOT,
            "actions",
            to_say(
                "The life that each character really takes from the others in a game, in the order "
                "of the key. The total is on the right. This says how it wins, and not how often."
            ),
        )
    )
    @staticmethod
    def damage(games: ChosenGames) -> Drawing:
        """The life that each character takes with dice, cards, its power, counters and the rest."""
        actions = games.played("actions")
        is_counted = actions["life_taken_per_game"].notna().all()
        measure = "life_taken_per_game" if is_counted else "damage_per_game"
        totals = actions.groupby(["character", "kind"])[measure].sum()
        by_kind = totals.unstack()
        kinds = [kind for kind in _SOURCES if kind in _SOURCES_OF_EVERY_GAME or kind in by_kind]
        by_kind = by_kind.reindex(columns=kinds).fillna(0)
        ranked = by_kind.sum(axis=1).sort_values(ascending=False).index
        names, note = ends(list(ranked), _MOST_BARS, "characters")
        parts = [say(_SOURCES[kind]) for kind in kinds]
        unit = say("life taken per game") if is_counted else say("damage per game")
        overkill = say("These games were stored by an older release, so overkill is included.")
        chart = Stacks(names, parts, by_kind.loc[names].to_numpy(), unit)
        return games.drawing(say("Damage by source"), chart, note, "" if is_counted else overkill)

    @plot(
        Placement(
            Topic.SEATS,
            Among.ROTATED,
            "seats",
            to_say(
                "Seat 1 plays first. Every character takes every seat equally often, so a distance "
                "from the dashed fair share is the seat's own doing. Bars are 95% intervals."
            ),
            panels=MANY_PANELS,
        )
    )
    @staticmethod
    def seats(games: ChosenGames) -> Drawing:
        """Each seat's win rate."""
        table = games.win_rates("seat")
        rows = in_points(table["name"], table, *RATE_COLUMNS)
        chart = Intervals(rows, say(WIN_RATE), table["win_rate"].mean() * 100)
        return games.drawing(say("Win rate by seat"), chart, every_bot=games.exact)

    @plot(
        Placement(
            Topic.GAME_LENGTH,
            Among.SEATINGS,
            "lengths",
            to_say(
                "The share of games that last each number of turns. A turn is one player's move."
            ),
        )
    )
    @staticmethod
    def lengths(games: ChosenGames) -> Drawing:
        """How many turns the games last."""
        table = games.played("lengths")
        chart = Histogram(table["turns"].to_numpy(), table["games"].to_numpy())
        spread = say(
            "At least nine games in ten last {low} to {high} turns, and the longest {longest}.",
            low=chart.quantile(0.05),
            high=chart.quantile(0.95),
            longest=chart.values[-1],
        )
        return games.drawing(say("Length of games"), chart, spread)

    @plot(
        Placement(
            Topic.BOTS,
            Among.MEETINGS,
            "strategies",
            to_say(
                "How often each bot wins from a seat, in games against the others. The dashed line "
                "is an even share of the table, and bars are 95% intervals."
            ),
            panels=MANY_PANELS,
        )
    )
    @staticmethod
    def strategies(games: ChosenGames) -> Drawing:
        """Each bot's win rate, in a tournament where bots meet."""
        table = games.win_rates("strategy")
        rows = _ranked(in_points(table["name"], table, *RATE_COLUMNS))
        kept, note = ends(rows, _MOST_BARS, "bots")
        return games.drawing(
            say("Win rate by bot"),
            Intervals(kept, say(WIN_RATE), 100 / games.tournament.players),
            note,
            say("Each bot has a fixed seat and character, which count too.") if games.exact else "",
            every_bot=True,
        )


def _challenge(games: ChosenGames) -> list[str]:
    """How far the bot behind the verdicts can be beaten, if that was measured."""
    if not games.run.plan.exploitability:
        return []
    table = games.rows("exploitability")
    gains = in_points(table["strategy"], table, "gain", "gain_low", "gain_high")
    return [
        say(
            "A trained challenger gains {points} points on this bot.",
            points=gain.figure("difference"),
        )
        for gain in gains
    ]


def _ranked(rows: Iterable[Bar]) -> list[Bar]:
    return sorted(rows, key=lambda row: -row.value)
