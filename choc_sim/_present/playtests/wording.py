"""A review of real games in words, for the terminal and the report alike."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from ..._analysis.playtests import Comparison, Review
from ..._analysis.verdicts import reservations
from ..._base.grids import Grid, as_text
from ..._base.messages import all_of, say, say_count, say_number, to_say
from ..._play.plan import Plan
from ..findings import listed, reservation
from ..wrapping import wrapped

GAPS = 0.2, 0.1, 0.05
"""Gaps in a win rate, for which the games that would show them are given."""
_NOTABLY_UNWON = 0.05

_SUBJECTS = {
    "first_seat": to_say("first seat"),
    "turns": to_say("turns"),
    "rounds": to_say("rounds"),
    "life_left": to_say("winner's life"),
}
_MEANS = {
    "turns": to_say(
        "Games lasted {value:.1f} turns on average. {bot} predicts {predicted:.1f}, and luck "
        "explains {low:.1f} to {high:.1f}."
    ),
    "rounds": to_say(
        "Games lasted {value:.1f} rounds on average. {bot} predicts {predicted:.1f}, and luck "
        "explains {low:.1f} to {high:.1f}."
    ),
    "life_left": to_say(
        "The winner had {value:.1f} life left on average. {bot} predicts {predicted:.1f}, and luck "
        "explains {low:.1f} to {high:.1f}."
    ),
}
_OTHER_UNIT = {
    "rounds": to_say(
        "Did you count rounds? The log has {value:.1f} a game, and the lab predicts {own:.1f} "
        "turns, or about {other:.1f} rounds. If you did, add --length rounds. If you counted each "
        "player's turn, add --length turns."
    ),
    "turns": to_say(
        "Did you count each player's turn? The log has {value:.1f} a game, and the lab predicts "
        "{own:.1f} rounds, or {other:.1f} turns. If you did, add --length turns. If you counted "
        "rounds, add --length rounds."
    ),
}


def summary(review: Review, plan: Plan) -> str:
    """For the terminal."""
    paragraphs = [
        wrapped(headline(review)),
        _bullets([*answer(review), *resemblance(review)]),
        as_text([comparisons_grid(review)._replace(note="")]),
        _bullets([*warnings(review, plan), *confounding(review), *reading(review)]),
    ]
    return "\n\n".join(filter(None, paragraphs))


def title(review: Review) -> str:
    return say("Real games: {file}", file=Path(review.log.file).name)


def headline(review: Review) -> str:
    games, bot = len(review.log.games), review.bot
    if review.alarms:
        return say_count(
            "This game disagrees with the lab's prediction ({bot}) beyond luck.",
            "These {count:,} games disagree with the lab's prediction ({bot}) beyond luck.",
            games,
            bot=bot,
        )
    if review.length and review.length.in_doubt:
        return say_count(
            "Who won this game is within luck of the lab's prediction ({bot}). Its length is not "
            "judged, since it may be counted another way.",
            "The wins in these {count:,} games are within luck of the lab's prediction ({bot}). "
            "Their length is not judged, since it may be counted another way.",
            games,
            bot=bot,
        )
    if all(each.detectable_gap is None for each in review.comparisons if each.is_rate):
        return say_count(
            "{count:,} game is too few to test the lab's prediction ({bot}) of who wins.",
            "{count:,} games are too few to test the lab's prediction ({bot}) of who wins.",
            games,
            bot=bot,
        )
    return say_count(
        "This game is within luck of the lab's prediction ({bot}).",
        "These {count:,} games are within luck of the lab's prediction ({bot}).",
        games,
        bot=bot,
    )


def answer(review: Review) -> Iterator[str]:
    """What disagrees, and how much the games could have shown."""
    for each in sorted(review.alarms, key=lambda each: -each.distance):
        yield _disagreement(each, review.bot)
    if not (typical := review.typical):
        yield say("No game has a winner and different characters, so none says who is strong.")
        return
    if typical.detectable_gap is None:
        yield say("A typical character could have won all of its games, and that could be luck.")
    else:
        yield say(
            "For these games to show it, a typical character would have to be about {points:.0f} "
            "points of win rate stronger than predicted. Smaller gaps can go unseen.",
            points=100 * typical.detectable_gap,
        )
    for gap in GAPS[1:]:
        games = review.games_to_show(typical, gap)
        if games is None:
            yield say(
                "No number of games like these would show a gap of {points:.0f} points, since "
                "{bot} learns these rules a little differently each time.",
                points=100 * gap,
                bot=review.bot,
            )
            return
        if games > len(review.log.games):
            yield say(
                "To show a gap of {points:.0f} points takes about {games:,} games like these.",
                points=100 * gap,
                games=games,
            )


def resemblance(review: Review) -> Iterator[str]:
    fitting, bots = review.fitting_bots, list(review.distances)
    if len(bots) == 1:
        return
    if not fitting:
        yield say(
            "The table plays like none of the bots: its games disagree with {bots}. The least far "
            "off is {bot}.",
            bots=all_of(bots),
            bot=bots[0],
        )
        return
    if len(fitting) == 1:
        yield say("The table most resembles {bot}, the only bot that fits.", bot=fitting[0])
    else:
        yield say(
            "These games cannot tell which bot the table most resembles: {bots} each fit. The "
            "nearest is {bot}, which may be luck.",
            bots=all_of(fitting),
            bot=fitting[0],
        )
        games = review.games_to_tell_apart(*fitting[:2])
        if games and games > len(review.log.games):
            yield say(
                "To tell {bot} from {other} takes roughly {games:,} games.",
                bot=fitting[0],
                other=fitting[1],
                games=games,
            )
    if unlike := [bot for bot in bots if bot not in fitting]:
        yield say("The games disagree with {bots}.", bots=all_of(unlike))


def confounding(review: Review) -> Iterator[str]:
    for player, comparison, games in review.habits:
        fields = {"player": player, "games": games, "all": comparison.games}
        if comparison.character:
            yield say(
                "{player} played {character} {games:,} times out of {all:,}, so its wins measure "
                "that player as much as the character. Swap characters.",
                character=comparison.character,
                **fields,
            )
        else:
            yield say(
                "{player} started {games:,} games out of {all:,}, so the first seat's wins measure "
                "that player as much as the seat. Take turns to start.",
                **fields,
            )
    if not review.habits:
        yield say(
            "The prediction is for players of equal skill. A strong player who keeps to one "
            "character makes it look strong, so swap characters and seats."
        )


def warnings(review: Review, plan: Plan) -> Iterator[str]:
    """What may make the answer wrong."""
    if (other := review.other_unit) and (own := review.length) and not own.agrees:
        yield say(
            _OTHER_UNIT[other.measure], value=own.value, own=own.predicted, other=other.predicted
        )
    if review.lists_winner_first:
        yield say(
            "The player in the first column won every game. If you list the winner first, add "
            "--unordered, or a column that says who started."
        )
    if rows := review.outlying_rows:
        yield say_count(
            "The game in row {rows} is far longer than any that a bot played. Is it a slip?",
            "The games in rows {rows} are far longer than any that a bot played. Are they slips?",
            len(rows),
            rows=_rows(rows),
        )
    if plan.reference.rules.assumed:
        yield say(
            "These rules use assumed values, so the prediction is for a stand-in of the printed "
            "game. Give the rules that you played with --rules."
        )
    if review.unwon_share > _NOTABLY_UNWON:
        yield say(
            "Nobody won {share:.0%} of the games of {bot}, which ended in a draw or a time-out. "
            "Wins are predicted from the others.",
            share=review.unwon_share,
            bot=review.bot,
        )
    judged = {review.bot: plan.reference.bots[review.bot]}
    judging = replace(plan, variants=(replace(plan.reference, bots=judged),))
    yield from (reservation(fact).text for fact in reservations(judging))


def reading(review: Review) -> Iterator[str]:
    """How the log was understood."""
    log, games = review.log, review.log.games
    if not log.is_ordered:
        yield say("The order of the columns is not taken to be the order of play.")
    elif not log.has_starters:
        yield say("Players are taken to be in playing order. If they are not, add --unordered.")
    if log.has_starters and (unknown := sum(game.first is None for game in games)):
        yield say_count(
            "{count:,} game does not say who started, and is left out of the first seat's wins.",
            "{count:,} games do not say who started, and are left out of the first seat's wins.",
            unknown,
        )
    timed = [game for game in games if game.length]
    if timed and log.unit == "turns":
        yield say("Length is read in turns: one player's move is one turn, so a round has several.")
    elif timed:
        yield say("Length is read in rounds: in one round, every player moves once.")
        if crowded := sum(len(game.characters) > 2 for game in timed):
            yield say_count(
                "The lab knows the rounds of duels only, so {count:,} game is left out of the "
                "length.",
                "The lab knows the rounds of duels only, so {count:,} games are left out of the "
                "length.",
                crowded,
            )
    if draws := sum(game.winner is None for game in games):
        yield say_count(
            "{count:,} draw counts as a game that nobody won, in the prediction too.",
            "{count:,} draws count as games that nobody won, in the prediction too.",
            draws,
        )
    if log.unfinished:
        yield say_count(
            "{count:,} game is left out, as it was abandoned or has no winner: row {rows}.",
            "{count:,} games are left out, as they were abandoned or have no winner: rows {rows}.",
            len(log.unfinished),
            rows=_rows(log.unfinished),
        )
    if log.other_rows:
        yield say_count(
            "Row {rows} holds no game, and is passed over.",
            "Rows {rows} hold no game, and are passed over.",
            len(log.other_rows),
            rows=_rows(log.other_rows),
        )
    if log.other_columns:
        yield say_count(
            "The column {columns} is passed over.",
            "The columns {columns} are passed over.",
            len(log.other_columns),
            columns=listed(log.other_columns),
        )


def subject(comparison: Comparison) -> str:
    return comparison.character or say(_SUBJECTS[comparison.measure])


def comparisons_grid(review: Review) -> Grid:
    header = ["", say("games"), say("wins"), say("real"), say("predicted"), say("luck"), ""]
    rows = [
        [
            subject(each),
            say_number(each.games, ","),
            say_number(each.total, ",") if each.is_rate else "",
            _figure(each, each.value),
            _figure(each, each.predicted),
            say(
                "{low} to {high}",
                low=_figure(each, each.luck_range[0]),
                high=_figure(each, each.luck_range[1]),
            ),
            _verdict(each),
        ]
        for each in review.comparisons
    ]
    note = say(
        "Luck: the range in which a figure may fall if the prediction is right. The ranges are "
        "wide enough to hold all together at least 95% of the time."
    )
    return Grid(
        say("Real games, and what {bot} predicts for the same line-ups", bot=review.bot),
        header,
        rows,
        note,
    )


def needs_grid(review: Review) -> Grid:
    def games(comparison: Comparison, gap: float) -> str:
        count = review.games_to_show(comparison, gap)
        return say("never") if count is None else say_number(count, ",")

    def shown_now(gap: float | None) -> str:
        return say("none") if gap is None else say("{points:.0f} points", points=100 * gap)

    header = [say("games for {points:.0f} points", points=100 * gap) for gap in GAPS]
    rows = [
        [subject(each), shown_now(each.detectable_gap), *(games(each, gap) for gap in GAPS)]
        for each in review.comparisons
        if each.is_rate and each.open_games
    ]
    note = say(
        "A gap is how much more often it truly wins than predicted, and a point is one per cent of "
        "games won. Games show a gap if they would disagree 4 times out of 5. The counts are for "
        "the whole log, with the same mix of line-ups."
    )
    return Grid("", ["", say("gap that would show now"), *header], rows, note)


def bots_grid(review: Review) -> Grid:
    rows = [
        [
            bot,
            say_number(distance, ".1f"),
            listed(subject(each) for each in review.by_bot[bot] if each.is_alarm) or say("nothing"),
        ]
        for bot, distance in review.distances.items()
    ]
    note = say(
        "Distance: how far the figures lie from the bot's, in standard deviations. Luck alone "
        "gives about 1."
    )
    return Grid("", [say("bot"), say("distance"), say("disagrees on")], rows, note)


def players_grid(review: Review) -> Grid:
    rows = [
        [player, say_number(games, ","), say_number(wins, ","), say_number(predicted, ",.1f")]
        for player, games, wins, predicted in review.players
    ]
    note = say(
        "Predicted: what the player's characters and seats would win among equals. This table is "
        "no test, and small differences are luck."
    )
    return Grid("", [say("player"), say("games"), say("wins"), say("predicted")], rows, note)


def _disagreement(comparison: Comparison, bot: str) -> str:
    low, high = comparison.luck_range
    figures = {"value": comparison.value, "predicted": comparison.predicted}
    figures |= {"low": low, "high": high}
    if not comparison.is_rate:
        return say(_MEANS[comparison.measure], bot=bot, **figures)
    figures |= {"wins": comparison.total, "games": comparison.games}
    if comparison.character:
        return say(
            "{character} won {wins:,} of {games:,} ({value:.0%}). {bot} predicts {predicted:.0%}, "
            "and luck explains {low:.0%} to {high:.0%}.",
            character=comparison.character,
            bot=bot,
            **figures,
        )
    return say(
        "The first seat won {wins:,} of {games:,} ({value:.0%}). {bot} predicts {predicted:.0%}, "
        "and luck explains {low:.0%} to {high:.0%}.",
        bot=bot,
        **figures,
    )


def _verdict(comparison: Comparison) -> str:
    if comparison.in_doubt:
        return say("not judged")
    return say("within luck") if comparison.agrees else say("disagrees")


def _figure(comparison: Comparison, value: float) -> str:
    return say_number(value, ".0%" if comparison.is_rate else ".1f")


def _rows(rows: Iterable[int]) -> str:
    return listed(map(str, rows))


def _bullets(sentences: Iterable[str]) -> str:
    return "\n".join(wrapped(sentence, "* ") for sentence in sentences)
