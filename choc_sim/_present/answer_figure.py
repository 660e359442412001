"""The answer's figure, with its words, for a terminal and a chart alike to draw."""

from typing import NamedTuple

from .._analysis.cards import DEAD, FINE, OVERPOWERED
from .._analysis.changes import HARMLESS, MATTERS
from .._analysis.facts import Row
from .._analysis.figures import UNFAIR
from .._analysis.verdicts import BALANCED, TOO_STRONG, TOO_WEAK, UNDECIDED
from .._base.messages import say, say_count, to_say
from .analysed_run import WITHOUT_MIRRORS, AnalysedRun
from .quantities import Quantity, with_margin
from .wording.phrases import contender, number_of_players

VERDICTS = {
    TOO_STRONG: to_say("too strong"),
    TOO_WEAK: to_say("too weak"),
    BALANCED: to_say("balanced"),
    UNDECIDED: to_say("undecided"),
    UNFAIR: to_say("not balanced"),
    OVERPOWERED: to_say("overpowered"),
    DEAD: to_say("dead"),
    FINE: to_say("fine"),
    MATTERS: to_say("matters"),
    HARMLESS: to_say("harmless"),
}
WIN_RATE = to_say("win rate, %")
POINTS = to_say("points of win rate")
_FROM_FAIR = to_say("points from a fair share")
_LOOKS: dict[str, tuple[str, str, Quantity]] = {
    "characters": (to_say("Win rate by character"), WIN_RATE, "rate"),
    "seats": (to_say("Win rate by seat"), WIN_RATE, "rate"),
    "seating": (to_say("Win rate by seat"), WIN_RATE, "rate"),
    "edges": (to_say("The least even, by number of players"), _FROM_FAIR, "difference"),
    "character_gaps": (to_say("The least even character, by variant"), _FROM_FAIR, "distance"),
    "seat_gaps": (to_say("The least even seat, by variant"), _FROM_FAIR, "distance"),
    "seat": (to_say("Win rate of seat 1, by variant"), WIN_RATE, "rate"),
    "moves": (to_say("The largest move, by reading"), POINTS, "difference"),
    "worths": (to_say("Worth of one copy of each card"), POINTS, "worth"),
    "lifts": (to_say("Opening lift of each card"), POINTS, "difference"),
    "worth": (to_say("Worth of one copy of {subject}, by variant"), POINTS, "worth"),
    "lift": (to_say("Opening lift of {subject}, by variant"), POINTS, "difference"),
    "turns": (to_say("Mean length, and the range of nine games in ten"), to_say("turns"), "spread"),
    "rivals": (to_say("Win rate where bots meet"), WIN_RATE, "rate"),
    "wins": (to_say("Win rate of {subject}, by variant"), WIN_RATE, "rate"),
}
_WITH_TOLERANCE = "characters", "seats", "edges", "character_gaps", "seat_gaps", "moves"
_STRICTER = to_say(
    "A verdict needs more than the margin shown: it also allows for judging several figures at "
    "once, and for any learning by the bot."
)


class Line(NamedTuple):
    name: str
    value: float
    low: float
    high: float
    verdict: str
    is_chosen: bool

    def amount(self, kind: Quantity) -> str:
        return with_margin(self.value, self.low, self.high, kind)


class AnswerFigure(NamedTuple):
    """In points, or else in turns."""

    title: str
    unit: str
    kind: Quantity
    lines: list[Line]
    mark: float
    """The value to compare with."""
    tolerance: float
    note: str


def answer_figure(run: AnalysedRun) -> AnswerFigure | None:
    if run.grounds is None:
        return None
    figure, setting = run.grounds.figure, run.grounds.setting
    title, unit, kind = _LOOKS[figure.shows]
    scale = 1 if kind == "spread" else 100
    lines = [
        Line(
            _name(run, row),
            row.measure.value * scale,
            row.measure.low * scale,
            row.measure.high * scale,
            row.verdict,
            is_chosen=bool(figure.chosen) and row.variant == figure.chosen,
        )
        for row in figure.rows
    ]
    notes = []
    if figure.left_out:
        notes.append(
            say_count(
                "{count:,} more is left out.", "{count:,} more are left out.", figure.left_out
            )
        )
    if figure.shows.startswith("character") and run.leaves_out_mirrors(setting.tournament):
        notes.append(say(WITHOUT_MIRRORS))
    is_judged = figure.shows == "seat" and any(row.verdict for row in figure.rows)
    has_tolerance = figure.shows in _WITH_TOLERANCE or is_judged
    tolerance = run.plan.tolerance * 100 if has_tolerance else 0
    mark = figure.line * scale
    if figure.shows in ("characters", "seats") and any(
        line.verdict == UNDECIDED and max(line.low - mark, mark - line.high) > tolerance
        for line in lines
    ):
        notes.append(say(_STRICTER))
    title = say(title, subject=figure.subject)
    return AnswerFigure(title, say(unit), kind, lines, mark, tolerance, " ".join(notes))


def variant_label(run: AnalysedRun, variant: str) -> str:
    """For a list of variants, in which the one that the others are compared to says so."""
    label = run.words.label(variant)
    if variant == run.reference and run.plan.swept_paths:
        return say("{variant} (reference)", variant=label)
    return label


def _name(run: AnalysedRun, row: Row) -> str:
    parts = [
        row.players and number_of_players(row.players),
        row.variant and variant_label(run, row.variant),
        row.seat and contender(row.seat, "seat"),
        say("{bot} against {rival}", bot=row.name, rival=row.rival) if row.rival else row.name,
    ]
    return ": ".join(str(part) for part in parts if part)
