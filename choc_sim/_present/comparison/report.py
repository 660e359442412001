"""The report of a comparison: the answer, what changed, and a figure for each thing that moved."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from math import nan
from pathlib import Path

from ..._analysis.comparison import Outcome
from ..._analysis.contrasts import Gap, Shift
from ..._base.messages import say, say_count
from ..._base.mistakes import dotted
from ..._base.names import as_toml, fold
from ..charts.bars import Bar, Intervals, Mark
from ..charts.before_after import BeforeAfter, Track
from ..charts.frame import Chart, on_one_scale
from ..document import Chapter, Exhibit, write_document
from ..drawing import Drawing
from .summary import CARD_TITLES, grids
from .wording import Wording

_MOST_PANELS, _MOST_ROWS = 6, 24


def write_report(wording: Wording, folder: Path) -> None:
    compared = wording.compared
    seeds = dict.fromkeys(version.plan.seed for version in (compared.before, compared.after))
    figures = _Figures(wording)
    write_document(
        folder,
        "compare.html",
        [chapter for chapter in figures.chapters() if chapter.exhibits],
        title=wording.title,
        facts=[
            figures.setting,
            say_count("{count:,} game", "{count:,} games", compared.games),
            *(say("seed {seed}", seed=seed) for seed in seeds),
        ],
        notices=[],
        wording=wording,
        verdict=compared.ranked[0].verdict,
        changes=[
            (words, dotted(difference.key), _entry(difference.after or difference.before))
            for words, difference in zip(wording.changes, compared.differences, strict=True)
        ],
        sheets={wording.bot(each): list(grids(wording, each)) for each in figures.shown},
    )


def _entry(value: object) -> str:
    return as_toml(value) if isinstance(value, Mapping) else ""


class _Figures:
    def __init__(self, wording: Wording) -> None:
        compared = wording.compared
        self._wording, self.shown = wording, compared.ranked[:_MOST_PANELS]
        self._tolerance = compared.after.plan.tolerance
        self._is_assumed = compared.after.variant.rules.assumed
        self.setting = say("from {a} to {b}", a=compared.before.name, b=compared.after.name)

    def chapters(self) -> Iterator[Chapter]:
        sure = say("A bar is a 95% interval. A full dot is a sure change, and a hollow one is not.")
        points = say("change in points of win rate")
        characters = self._changes(
            say("Change in each character's win rate"),
            lambda outcome: _bars(outcome.contrast.characters, 100),
            points,
        )
        yield Chapter(
            "characters",
            say("Characters"),
            say("Are the characters closer to fair?"),
            [*self._balance(), *_exhibit(characters, sure, "characters.csv")],
        )
        seats = self._changes(say("Change in each seat's win rate"), _seat_bars, points)
        yield Chapter(
            "seats", say("Seats"), say("Did the seats move?"), _exhibit(seats, sure, "seats.csv")
        )
        cards = self._changes(
            say(CARD_TITLES[self.shown[0].contrast.card_measure]),
            lambda outcome: _bars(outcome.contrast.cards, 100),
            points,
        )
        yield Chapter(
            "cards", say("Cards"), say("Which cards moved?"), _exhibit(cards, sure, "cards.csv")
        )
        yield Chapter(
            "length",
            say("Length"),
            say("Are games longer?"),
            _exhibit([self._length()], sure, "length.csv"),
        )

    def _balance(self) -> list[Exhibit]:
        gaps = [(each, each.contrast.gaps.get("character")) for each in self.shown]
        reach = 100 * max((max(gap.before, gap.after) for _, gap in gaps if gap), default=0)
        drawings = [
            self._drawing(
                say("Each character's distance from a fair share"),
                BeforeAfter(_tracks(gap), say("points of win rate"), 100 * self._tolerance, reach),
                outcome,
            )
            for outcome, gap in gaps
            if gap
        ]
        caption = say(
            "The stroke is before, and the dot after. A character in the grey band is within the "
            "tolerance of a fair share."
        )
        return _exhibit(drawings, caption, "characters.csv")

    def _changes(
        self, title: str, bars_of: Callable[[Outcome], list[Bar]], unit: str
    ) -> list[Drawing]:
        shown = [(outcome, bars) for outcome in self.shown if (bars := bars_of(outcome))]
        charts = on_one_scale([Intervals(bars, unit, 0, kind="difference") for _, bars in shown])
        return [
            self._drawing(title, chart, outcome)
            for chart, (outcome, _) in zip(charts, shown, strict=True)
        ]

    def _length(self) -> Drawing:
        turns = (
            each.contrast.length["mean_turns"]._replace(subject=self._wording.bot(each))
            for each in self.shown
        )
        chart = Intervals(_bars(turns, 1), say("change in turns"), line=0, kind="difference")
        return self._drawing(say("Change in the length of a game"), chart)

    def _drawing(self, title: str, chart: Chart, outcome: Outcome | None = None) -> Drawing:
        subject = self._wording.bot(outcome) if outcome else say("by bot")
        caveat = say("assumed values") if self._is_assumed else ""
        return Drawing(title, chart, subject, self.setting, caveat)


def _exhibit(drawings: Sequence[Drawing], caption: str, table: str) -> list[Exhibit]:
    return [Exhibit(drawings, caption, table)] if drawings else []


def _tracks(gap: Gap) -> list[Track]:
    before, after = (
        dict(zip(map(fold, contest.names), 100 * contest.edges.value[0], strict=True))
        for contest in (gap.earlier, gap.later)
    )
    names = {fold(name): name for name in (*gap.earlier.names, *gap.later.names)}
    order = sorted(names, key=lambda key: -before.get(key, after.get(key, 0)))
    return [Track(names[key], before.get(key, nan), after.get(key, nan)) for key in order]


def _seat_bars(outcome: Outcome) -> list[Bar]:
    bars = _bars(outcome.contrast.seats, 100)
    return [bar._replace(name=say("seat {number}", number=bar.name)) for bar in bars]


def _bars(shifts: Iterable[Shift], factor: int) -> list[Bar]:
    """In their own order. Of a long list, those that changed most."""
    known = [shift for shift in shifts if not shift.is_new]
    largest = sorted(known, key=lambda shift: -abs(shift.delta))[:_MOST_ROWS]
    return [
        Bar(
            shift.subject,
            factor * shift.delta,
            factor * shift.delta_low,
            factor * shift.delta_high,
            Mark.PLAIN if shift.moved else Mark.UNSURE,
        )
        for shift in known
        if shift in largest
    ]
