"""The figures on why a character is strong, what one more is worth, and what people will pick."""

import numpy as np

from ..._base.messages import say, to_say
from ..._play.questions import PARTS
from ..answer_figure import POINTS
from ..charts.bars import Intervals
from ..charts.heat import MOST_COLUMNS, MOST_ROWS, Heat
from ..drawing import Drawing
from .chosen_games import ChosenGames, against_zero, ends, grid, in_points, largest, margin_note
from .registry import Among, Placement, Plotter, Topic, plot

PART_NAMES = {
    "life": to_say("life"),
    "power": to_say("power"),
    "defence": to_say("defence"),
    "series": to_say("series"),
    "abilities": to_say("abilities"),
}
_POINTS = "points", "points_low", "points_high"
_MOST_PRICES, _MOST_CHARACTERS = 12, 24


class WhatIfs(Plotter):
    @plot(
        Placement(
            Topic.CAUSES,
            Among.ROTATED,
            "causes",
            to_say(
                "What each character would lose if it had its opponent's starting life, power, "
                "defence, series or abilities in place of its own. Bold figures have a 95% "
                "interval that leaves out 0. Parts work together, so they need not add up."
            ),
            only=lambda games: games.run.plan.causes,
        )
    )
    @staticmethod
    def causes(games: ChosenGames) -> Drawing:
        """What each part of each character adds to its win rate."""
        games.require(games.run.plan.causes, say("the experiment lacks causes = true"))
        table = games.played("causes")
        ranked = table.groupby("character")["points"].sum().sort_values(ascending=False).index
        names, note = ends(list(ranked), _MOST_CHARACTERS, "characters")
        differing = set(table.loc[table["points_high"] > table["points_low"], "part"])
        parts: list[str] = [part for part in PARTS if part in differing]
        games.require(parts, say("the characters are all alike"))
        values, lows, highs = grid(table, {"character": names, "part": parts}, *_POINTS)
        columns = [say(PART_NAMES[part]) for part in parts]
        return games.drawing(
            say("What each part adds to the win rate, in points"),
            Heat(names, columns, values, (lows > 0) | (highs < 0), 0, "", "", signed=True),
            margin_note(values, lows, highs),
            note,
        )

    @plot(
        Placement(
            Topic.PRICES,
            Among.ROTATED,
            "prices",
            to_say(
                "What a character gains when one of its own numbers is 1 higher. It holds for "
                "small changes. Bars are 95% intervals, and ○ may be luck."
            ),
            only=lambda games: games.run.plan.prices,
        )
    )
    @staticmethod
    def prices(games: ChosenGames) -> Drawing:
        """The characters' own numbers of which one more is worth most."""
        games.require(games.run.plan.prices, say("the experiment lacks prices = true"))
        table = games.played("prices")
        own = table[table["path"].str.startswith("characters.")]
        kept = own.loc[own["points"].abs().nlargest(_MOST_PRICES).index]
        kept = kept.sort_values("points", ascending=False)
        rows = in_points(map(games.run.words.path, kept["path"]), kept, *_POINTS)
        games.require(rows, say("no number could be priced"))
        some = say("These {some} of {all:,} numbers weigh most.", some=len(kept), all=len(own))
        return games.drawing(
            say("What one more is worth"),
            Intervals(list(map(against_zero, rows)), say(POINTS), 0, kind="difference"),
            some if len(kept) < len(own) else "",
        )

    @plot(
        Placement(
            Topic.PRICES,
            Among.ROTATED,
            "prices",
            to_say(
                "Who gains when a number that all share is 1 higher for everybody. Bold figures "
                "have a 95% interval that leaves out 0."
            ),
            order=2,
            only=lambda games: games.run.plan.prices,
        )
    )
    @staticmethod
    def common_prices(games: ChosenGames) -> Drawing:
        """Who gains from one more of each number that all characters share."""
        games.require(games.run.plan.prices, say("the experiment lacks prices = true"))
        table = games.played("prices")
        table = table[~table["path"].str.startswith("characters.")]
        games.require(len(table), say("no number could be priced"))
        paths, names = (list(dict.fromkeys(table[key])) for key in ("path", "character"))
        figures = grid(table, {"path": paths, "character": names}, *_POINTS)
        sizes = np.nan_to_num(np.abs(figures[0]))
        rows = largest(sizes.max(axis=1), MOST_ROWS)
        columns = largest(sizes.max(axis=0), MOST_COLUMNS)
        values, lows, highs = figures[:, rows][:, :, columns]
        numbers = [games.run.words.path(paths[at]) for at in rows]
        is_sure = (lows > 0) | (highs < 0)
        some = say("These {some} of {all:,} numbers weigh most.", some=len(rows), all=len(paths))
        return games.drawing(
            say("Who gains from one more for all, in points"),
            Heat(numbers, [names[at] for at in columns], values, is_sure, 0, "", "", signed=True),
            margin_note(values, lows, highs),
            some if len(rows) < len(paths) else "",
        )

    @plot(
        Placement(
            Topic.PICKS,
            Among.ROTATED,
            "picks",
            to_say(
                "How often to choose each character, not knowing the opponent's choice, so that no "
                "other choice beats yours. Even a small edge can take every pick. Bars are 95% "
                "intervals."
            ),
            only=lambda games: games.tournament.players == 2 and not games.mixed,
        )
    )
    @staticmethod
    def picks(games: ChosenGames) -> Drawing:
        """How often a player who chooses blind should pick each character, in duels."""
        table = games.rows("picks").sort_values(["pick_rate", "pick_high"], ascending=False)
        games.require(len(table), say("picks are for duels in which every character meets all"))
        rows = in_points(table["character"], table, "pick_rate", "pick_low", "pick_high")
        kept, note = ends(rows, _MOST_CHARACTERS, "characters")
        chart = Intervals(kept, say("% of picks"), 100 / len(rows), kind="share")
        return games.drawing(say("The best mix of picks"), chart, note)
