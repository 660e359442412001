"""report.xlsx: the answer, the findings and the main tables, laid out to be handed over."""

import io
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from os.path import lexists
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile, ZipFile

from .._analysis.cards import DEAD, FINE, OVERPOWERED
from .._analysis.verdicts import BALANCED, TOO_STRONG, TOO_WEAK, UNDECIDED
from .._base.messages import say, say_number
from .._base.names import printable
from .analysed_run import AnalysedRun
from .answer_figure import VERDICTS
from .spreadsheets import AUTHOR, WRITTEN, new_workbook
from .workbook_pages import OF_VARIANTS, Block, Column, Kind, Page, is_set, pages_of

_INK, _GREY, _PAPER, _RULE = "#1C2430", "#5A6472", "#F0F2F5", "#DFE2E7"
_BLUE, _ORANGE, _GREEN, _PLAIN = "#0072B2", "#D55E00", "#009E73", "#9AA3B0"
_PALE = {_BLUE: "#CFE6F5", _ORANGE: "#FBDCC4", _GREEN: "#D3EFE4", _PLAIN: _PAPER}
_COLOURS = {
    **dict.fromkeys([TOO_STRONG, OVERPOWERED], _ORANGE),
    **dict.fromkeys([TOO_WEAK, DEAD], _BLUE),
    **dict.fromkeys([BALANCED, FINE], _GREEN),
    UNDECIDED: _PLAIN,
}
# What a value is multiplied by, and its format. A spreadsheet shows it in the reader's locale.
_NUMBERS: dict[Kind, tuple[int, str]] = {
    "count": (1, "#,##0"),
    "number": (1, "0.0"),
    "rate": (1, "0.0%"),
    "shaded rate": (1, "0.0%"),
    "gap": (100, "0.0"),
    "points": (100, "+0.0;-0.0;0.0"),
    "fine": (100, "+0.00;-0.00;0.00"),
}
_TOPIC_OF_FOCUS = {"length": "lengths", "skill": "strategies"}
# Widths are in letters, and heights in pixels.
_TEXT_WIDTH, _NUMBER_WIDTH, _WIDEST_COLUMN = 100, 11, 45
_LINE, _CHART_WIDTH, _FEWEST_LINES, _MOST_LINES = 20, 520, 9, 44
_LONGEST_SHEET_NAME, _A4 = 28, 9


def report_workbook_path(folder: Path) -> Path:
    """report.xlsx, or report-2.xlsx and so on if that is the user's own or has been edited."""
    paths = (folder / ("report.xlsx" if at == 1 else f"report-{at}.xlsx") for at in count(1))
    return next(path for path in paths if not lexists(path) or _is_untouched(path))


def _is_untouched(path: Path) -> bool:
    """Every program that saves a workbook renews its date."""
    try:
        with ZipFile(path) as archive:
            properties = archive.read("docProps/core.xml").decode(errors="replace")
    except (OSError, BadZipFile, KeyError):
        return False
    marks = f">{AUTHOR}</cp:lastModifiedBy>", f">{WRITTEN.isoformat()}Z</dcterms:modified>"
    return all(mark in properties for mark in marks)


def report_workbook(run: AnalysedRun) -> bytes:
    file, pages = io.BytesIO(), pages_of(run)
    with new_workbook(file) as book:
        writer = _Writer(book)
        first = writer.sheet(say("Answer"))
        drawn = {page.topic: writer.page(page) for page in pages}
        topics = [*_topics_of_answer(run), *drawn]
        writer.opening(first, run, next(filter(None, map(drawn.get, topics)), None))
    return file.getvalue()


def _topics_of_answer(run: AnalysedRun) -> Iterator[str]:
    """The pages whose chart could go with the answer, the best first."""
    focus = run.grounds.focus if run.grounds else "characters"
    if len(run.plan.variants) > 1 and focus in OF_VARIANTS:
        yield "summary"
    yield _TOPIC_OF_FOCUS.get(focus, focus)


class _Placed(NamedTuple):
    sheet: Any
    top: int
    """The row of the header."""
    margins: int
    """The first of two hidden columns, with the lengths of the chart's error bars."""
    block: Block


class _Writer:
    def __init__(self, book: Any) -> None:
        self._book = book
        self._formats: dict[tuple[tuple[str, object], ...], Any] = {}

    def sheet(self, name: str) -> Any:
        """A translated name may be too long, hold a forbidden mark, or be another sheet's."""
        name = re.sub(r"[\[\]:*?/\\]", " ", name)[:_LONGEST_SHEET_NAME].strip("' ")
        taken = {sheet.get_name().casefold() for sheet in self._book.worksheets()}
        names = (name if at == 1 else f"{name} {at}" for at in count(1))
        sheet = self._book.add_worksheet(next(n for n in names if n.casefold() not in taken))
        sheet.hide_gridlines(2)
        sheet.set_paper(_A4)
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        return sheet

    def opening(self, sheet: Any, run: AnalysedRun, figure: _Placed | None) -> None:
        sheet.set_column(0, 0, _TEXT_WIDTH)
        rows = count()

        def paragraphs(texts: Iterable[str], size: int = 11, **style: object) -> None:
            for text, row in zip(texts, rows, strict=False):
                look = self._format(font_size=size, text_wrap=True, **style)
                sheet.write_string(row, 0, printable(text), look)
                sheet.set_row(row, _lines(text, _TEXT_WIDTH * 11 / size) * size * 1.35 + size)

        facts = [run.plan.variants[0].rules.name, *run.headline]
        paragraphs([run.title], 18, bold=True)
        paragraphs([" · ".join(facts)], font_color=_GREY)
        warnings = (each.text for each in run.warnings if each is not run.answer)
        paragraphs(warnings, bg_color=_PALE[_ORANGE], indent=1)
        paragraphs([run.answer.text], 13, bold=True, bg_color=_PALE[_BLUE], indent=1)
        paragraphs((each.text for each in run.beside_answer), font_color=_GREY)
        if figure:
            top = next(rows) + 1
            sheet.insert_chart(top, 0, self._chart(figure, with_heading=True))
            rows = count(top + _chart_lines(figure.block))
        for heading, scope, found in (
            (say("Findings"), run.heading_of_reasons, run.reasons),
            (say("Bear in mind"), "", run.reservations),
        ):
            if found:
                next(rows)
                paragraphs([heading], 13, bold=True, bottom=1)
                paragraphs(filter(None, [scope]), font_color=_GREY)
                paragraphs((each.text for each in found), bottom=1, bottom_color=_RULE)

    def page(self, page: Page) -> _Placed | None:
        """Returns its first block, if that has a chart."""
        sheet, widths = self.sheet(page.name), list(_widths(page.blocks))
        for at, width in enumerate([*widths, 2]):
            sheet.set_column(at, at, width)
        margins = len(widths) + 1
        sheet.set_column(margins, margins + 1, options={"hidden": True})
        sheet.write_string(0, 0, page.question, self._format(font_size=16, bold=True))
        sheet.set_row(0, 26)
        sheet.write_string(1, 0, printable(page.note), self._format(font_color=_GREY))
        top = first = 4
        for block in page.blocks:
            sheet.write_string(top - 1, 0, printable(block.heading), self._format(bold=True))
            self._table(sheet, top, block, widths)
            for at, end in enumerate(block.chart[1:], margins):
                sheet.write_column(top + 1, at, _distances(block, end))
            if block.chart:
                sheet.insert_chart(
                    top, margins + 2, self._chart(_Placed(sheet, top, margins, block))
                )
            top += max(_length(block), _chart_lines(block) if block.chart else 0) + 3
        return _Placed(sheet, first, margins, page.blocks[0]) if page.blocks[0].chart else None

    def _table(self, sheet: Any, top: int, block: Block, widths: Sequence[int]) -> None:
        columns = list(block.columns.values())
        lines = max(map(_lines, (column.heading for column in columns), widths))
        sheet.set_row(top, 15 * lines + 4)
        for at, column in enumerate(columns):
            side = {"align": "right"} if column.kind in _NUMBERS else {"indent": int(at > 0)}
            look = self._format(bold=True, bg_color=_PAPER, bottom=1, text_wrap=True, **side)
            sheet.write_string(top, at, printable(column.heading), look)
            for row, value in enumerate(column.values, top + 1):
                self._cell(sheet, row, at, column.kind, value)
        if shaded := [at for at, column in enumerate(columns) if column.kind == "shaded rate"]:
            rates = [rate for at in shaded for rate in filter(is_set, columns[at].values)]
            area = top + 1, shaded[0], top + _length(block), shaded[-1]
            sheet.conditional_format(*area, _shades(sum(rates) / len(rates)))

    def _cell(self, sheet: Any, row: int, at: int, kind: Kind, value: Any) -> None:
        rule: dict[str, object] = {"bottom": 1, "bottom_color": _RULE}
        if not is_set(value):
            sheet.write_blank(row, at, None, self._format(**rule))
        elif kind == "verdict":
            look = self._format(bg_color=_PALE[_COLOURS[value]], indent=1, **rule)
            sheet.write_string(row, at, say(VERDICTS[value]), look)
        elif kind == "text":
            sheet.write_string(row, at, printable(value), self._format(indent=int(at > 0), **rule))
        else:
            factor, spec = _NUMBERS[kind]
            if spec.endswith("%") and (text := say_number(value, ".1%"))[0] in "<>":
                spec = f'"{text}"'  # Rounding must not turn a few losses into 100%.
            sheet.write_number(row, at, value * factor, self._format(num_format=spec, **rule))

    def _chart(self, placed: _Placed, with_heading: bool = False) -> Any:
        """Bars that follow the cells. Named rows lie down, and numbered ones stand up."""
        sheet, top, margins, block = placed
        names, (key, *ends) = next(iter(block.columns.values())), block.chart
        drawn, place = block.columns[key], list(block.columns).index(key)
        _, spec = _NUMBERS[drawn.kind]
        is_lying = names.kind == "text"
        chart = self._book.add_chart({"type": "bar" if is_lying else "column"})
        first, last = top + 1, top + _length(block)
        series: dict[str, object] = {
            "name": [sheet.get_name(), top, place],
            "categories": [sheet.get_name(), first, 0, last, 0],
            "values": [sheet.get_name(), first, place, last, place],
            "fill": {"color": _PLAIN},
            "gap": 50 if is_lying else 10,
        }
        if verdicts := block.columns.get("verdict"):
            colours = (_COLOURS[v] if is_set(v) else _PLAIN for v in verdicts.values)
            series["points"] = [{"fill": {"color": colour}} for colour in colours]
        if ends:
            below, above = (_address(sheet, first, last, at) for at in (margins, margins + 1))
            series["x_error_bars"] = {"type": "custom", "minus_values": below, "plus_values": above}
        chart.add_series(series)
        chart.show_hidden_data()
        categories = {"label_position": "low", "line": {"color": _GREY}, "reverse": is_lying}
        values = {
            "name": drawn.heading,
            "name_font": {"bold": False, "color": _GREY},
            "num_format": "0%" if spec.endswith("%") else "General",
            "line": {"none": True},
            "major_gridlines": {"visible": True, "line": {"color": _RULE}},
            "min": None if spec.startswith("+") else 0,
        }
        if is_lying:
            chart.set_x_axis(values)
            chart.set_y_axis(categories | {"crossing": "max", "interval_unit": 1})
        else:
            chart.set_x_axis(categories | {"name": names.heading, "name_font": values["name_font"]})
            chart.set_y_axis(values)
        # By reference, since a title that looks like a cell's address would be read as one.
        heading = {"name": [sheet.get_name(), top - 1, 0], "name_font": {"size": 11}}
        chart.set_title(heading if with_heading else {"none": True})
        chart.set_legend({"none": True})
        chart.set_chartarea({"border": {"none": True}})
        chart.set_size({"width": _CHART_WIDTH, "height": _LINE * _chart_lines(block)})
        return chart

    def _format(self, **style: object) -> Any:
        if (key := tuple(style.items())) not in self._formats:
            common = {"font_color": _INK, "valign": "vcenter"}
            self._formats[key] = self._book.add_format(common | style)
        return self._formats[key]


def _length(block: Block) -> int:
    return len(next(iter(block.columns.values())).values)


def _chart_lines(block: Block) -> int:
    is_lying = next(iter(block.columns.values())).kind == "text"
    return min(max(_length(block) + 4, _FEWEST_LINES), _MOST_LINES) if is_lying else 14


def _widths(blocks: Sequence[Block]) -> Iterator[int]:
    """Room for every text, and for the longest word of every heading."""
    for at in range(max(len(block.columns) for block in blocks)):
        columns = [each for block in blocks for each in list(block.columns.values())[at : at + 1]]
        texts = [word for column in columns for word in column.heading.split()]
        texts += [text for column in columns for text in _texts(column)]
        yield min(max(_NUMBER_WIDTH, max(map(len, texts), default=0) + 3), _WIDEST_COLUMN)


def _texts(column: Column) -> list[str]:
    values = filter(is_set, column.values)
    if column.kind == "verdict":
        return [say(VERDICTS[value]) for value in values]
    return list(values) if column.kind == "text" else []


def _lines(text: str, width: float) -> int:
    """A spreadsheet does not always fit a row to its text, so this errs on the tall side."""
    return max(1, math.ceil(len(text) / width * 1.05))


def _distances(block: Block, end: str) -> list[float]:
    """From the figure that is drawn to one end of its interval."""
    figure = block.columns[block.chart[0]]
    factor, _ = _NUMBERS[figure.kind]
    pairs = zip(figure.values, block.columns[end].values, strict=True)
    return [round(abs(a - b) * factor, 6) if is_set(a - b) else 0 for a, b in pairs]


def _address(sheet: Any, first: int, last: int, column: int) -> str:
    """Error bars take cells only as a formula."""
    from xlsxwriter.utility import quote_sheetname, xl_range_abs

    return f"={quote_sheetname(sheet.get_name())}!{xl_range_abs(first, column, last, column)}"


def _shades(middle: float) -> dict[str, object]:
    """Full colour is as far from the middle in every table, so that faint means close."""
    stops = {"min": (-0.15, "#7DBCE3"), "mid": (0, "#FFFFFF"), "max": (0.15, "#F2A66B")}
    scale: dict[str, object] = {"type": "3_color_scale"}
    for stop, (distance, colour) in stops.items():
        value = round(middle + distance, 4)
        scale |= {f"{stop}_type": "num", f"{stop}_value": value, f"{stop}_color": colour}
    return scale
