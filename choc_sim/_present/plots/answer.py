"""The figure that bears out the answer."""

from dataclasses import replace

from matplotlib.axes import Axes

from ..._base.messages import say, to_say
from ..analysed_run import AnalysedRun
from ..answer_figure import VERDICTS, AnswerFigure, answer_figure
from ..charts.bars import Bar, Intervals, Mark
from ..drawing import Drawing
from .chosen_games import MARKS, NOT_PLAYED, ChosenGames, choose_games
from .registry import Plotter

_SIGNS = {Mark.HIGH: "▲", Mark.LOW: "▼", Mark.FAIR: "●", Mark.UNSURE: "○"}
_INTERVALS = to_say("Bars are 95% intervals.")
_INTERVALS_AND_BAND = to_say("Bars are 95% intervals, and the grey band is your tolerance.")


class TheAnswer(Plotter):
    def answer(self, ax: Axes | None = None) -> Axes:
        """The figure that bears out `results.answer`."""
        return self._plot(_required, ax, {})


def answer_drawing(run: AnalysedRun) -> Drawing | None:
    figure = answer_figure(run)
    if figure is None or run.grounds is None:
        return None
    setting, rows = run.grounds.setting, run.grounds.figure.rows
    [games] = choose_games(run, *setting)
    bars = [
        Bar(*line[:4], MARKS.get(line.verdict, Mark.PLAIN), line.is_chosen) for line in figure.lines
    ]
    chart = Intervals(bars, figure.unit, figure.mark, figure.tolerance, figure.kind)
    is_of_bots = run.grounds.focus == "skill" or games.exact
    drawing = games.drawing(
        figure.title,
        chart,
        _key(figure),
        figure.note,
        setting=say("over all variants") if any(row.variant for row in rows) else "",
        every_bot=is_of_bots,
    )
    if run.grounds.figure.shows in ("edges", "rivals"):  # Their rows span several tournaments.
        return replace(drawing, subject=setting.strategy)
    return drawing


def _required(games: ChosenGames) -> Drawing:
    drawing = answer_drawing(games.run)
    if drawing is None:
        raise games.refusal(say(NOT_PLAYED))
    return drawing


def _key(figure: AnswerFigure) -> str:
    verdicts = dict.fromkeys(
        line.verdict for line in figure.lines if MARKS.get(line.verdict) in _SIGNS
    )
    marks = [f"{_SIGNS[MARKS[each]]}\N{NO-BREAK SPACE}{say(VERDICTS[each])}" for each in verdicts]
    bars = (
        ""
        if figure.kind == "spread"
        else say(_INTERVALS_AND_BAND if figure.tolerance else _INTERVALS)
    )
    return " ".join(filter(None, [", ".join(marks) + "." if marks else "", bars]))
