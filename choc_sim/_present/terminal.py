"""A run at a glance in a terminal: the answer, its figure, and as many reasons as fit a screen."""

import io
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from .._base.grids import Grid
from .._base.messages import say, say_count
from .._base.names import printable
from .analysed_run import AnalysedRun
from .answer_figure import VERDICTS, AnswerFigure, Line, answer_figure
from .findings import Finding
from .summary_tables import summary_tables

WIDTH, _WIDEST = 80, 100
MOST_LINES = 39
"""With what a command prints before and after it, the summary then fits 45 lines."""
_SHORTEST_BAR, _LONGEST_BAR = 8, 24
_LONGEST_NAME = 28
# What is never dropped to make room, however long the names are.
_LINES_OF_HEAD, _LINES_OF_ANSWER, _LINES_OF_NOTES = 8, 14, 6
# Longer notes take the room of reasons, but leave this much for the figure.
_LINES_OF_FIGURE = 16
# The reasons that are kept longest when not all fit.
_FIRST_KEPT = (
    "too_strong",
    "too_weak",
    "exploitability",
    "picks",
    "seats",
    "length",
    "comebacks",
    "luck",
)

Lines = list[str]


def print_summary(run: AnalysedRun, *, full: bool = False) -> None:
    """To standard output, in colour if that is a terminal. In full, it has every table."""
    console = Console()
    if console.legacy_windows:  # It would print the escape codes.
        console = Console(color_system=None)
    if not full:
        console.width = min(console.width, _WIDEST)
    print(_Summary(run, console).text(full))


def glance_text(run: AnalysedRun, *, full: bool = False) -> str:
    console = Console(file=io.StringIO(), width=WIDTH, color_system=None, force_jupyter=False)
    return _Summary(run, console).text(full)


class _Summary:
    def __init__(self, run: AnalysedRun, console: Console) -> None:
        self._run, self._console = run, console
        self._short_names: dict[str, str] = {}

    def text(self, full: bool) -> str:
        blocks = self._in_full() if full else self._in_brief()
        return "\n\n".join("\n".join(block) for block in blocks if block)

    def _in_full(self) -> list[Lines]:
        run = self._run
        return [
            self._head(run.caveats),
            self._answer() + self._paragraphs(f for f in run.beside_answer if not f.is_caveat),
            *map(self._grid, summary_tables(run)),
            self._reasons(run.reasons),
        ]

    def _in_brief(self) -> list[Lines]:
        run = self._run
        self._short_names = _short_names(run)
        notes = self._paragraphs(run.reservations, "yellow")
        beside = self._paragraphs(run.beside_answer)
        head = _cut(self._head(run.warnings), _LINES_OF_HEAD)
        answer = _cut(self._answer() + beside, _LINES_OF_ANSWER)
        notes = _cut(notes, max(_LINES_OF_NOTES, _room_after(head, answer) - _LINES_OF_FIGURE))
        figure = answer_figure(run)
        drawn = self._figure(figure) if figure else [*map(self._grid, summary_tables(run)), []][0]
        drawn = _cut(drawn, _room_after(head, answer, notes))
        return [head, answer, drawn, self._fitted(_room_after(head, answer, drawn, notes)), notes]

    def _fitted(self, room: int) -> Lines:
        """The reasons in their order, less those that do not fit."""
        reasons, kept = self._run.reasons, list[Finding]()
        if len(lines := self._reasons(reasons)) <= room:
            return lines
        firsts = {finding.kind: finding for finding in reversed(reasons)}.values()
        for finding in sorted(reasons, key=lambda f: (f not in firsts, f.kind not in _FIRST_KEPT)):
            more = [each for each in reasons if each in kept or each is finding]
            if len(self._reasons(more)) < room:
                kept = more
        rest = say_count(
            "The report has {count} more finding.",
            "The report has {count} more findings.",
            len(reasons) - len(kept),
        )
        return (self._reasons(kept) + self._lines(self._text(rest, "dim")))[: max(room, 0)]

    def _head(self, warnings: Sequence[Finding]) -> Lines:
        run = self._run
        played = ", ".join([*run.headline, say("{seconds:.1f} s of play", seconds=run.seconds)])
        title = _cut(self._lines(self._text(run.title, "bold")), 2)
        return title + self._lines(self._text(played, "dim")) + self._paragraphs(warnings, "yellow")

    def _answer(self) -> Lines:
        """The next step stands on a line of its own."""
        if not (sentences := self._run.answer._sentences):
            return []
        said = self._text(" ".join(each.text for each in sentences[:-1]), "bold")
        return self._lines(said) + self._paragraphs(sentences[-1:], "bold cyan")

    def _figure(self, figure: AnswerFigure) -> Lines:
        rows = [
            [
                self._text(cell, "bold" if line.is_chosen else "")
                for cell in (line.name, line.amount(figure.kind), _remarks(line))
            ]
            for line in figure.lines
        ]
        taken = sum(max(cell.cell_len for cell in column) + 2 for column in zip(*rows, strict=True))
        length = min(max(self._console.width - taken, _SHORTEST_BAR), _LONGEST_BAR)
        table = Table.grid(padding=(0, 2))
        table.add_column(overflow="fold")
        table.add_column(no_wrap=True)
        table.add_column(justify="right", no_wrap=True)
        table.add_column(no_wrap=True)
        for (name, *rest), bar in zip(rows, _bars(figure, self._block(), length), strict=True):
            table.add_row(name, Text(bar), *rest)
        unit = "%" if figure.kind == "rate" else figure.unit
        title = say("{title} ({unit})", title=figure.title, unit=unit)
        note = self._lines(self._text(figure.note, "dim")) if figure.note else []
        return self._lines(self._text(title, "italic")) + self._lines(table) + note

    def _block(self) -> str:
        with suppress(UnicodeError):
            return "\N{BLACK SQUARE}".encode(self._console.encoding).decode(self._console.encoding)
        return "#"

    def _reasons(self, findings: Sequence[Finding]) -> Lines:
        if not findings:
            return []
        bullets = Table.grid(padding=(0, 1))
        bullets.add_column()
        bullets.add_column(overflow="fold")
        for finding in findings:
            bullets.add_row("*", self._text(finding.text))
        heading = self._run.heading_of_reasons
        return self._lines(self._text(heading, "italic")) + self._lines(bullets)

    def _grid(self, grid: Grid) -> Lines:
        """The first column holds names, which may fold. The figures in the others never do."""
        table = Table(box=None, header_style="italic", pad_edge=False)
        for number, name in enumerate(grid.header):
            heading = Text("\n").join(map(self._text, name.split("\n", 1)))
            figures = max(len(row[number]) for row in grid.rows) if number else None
            table.add_column(
                heading, justify="right" if number else "left", overflow="fold", min_width=figures
            )
        for row in grid.rows:
            table.add_row(*map(self._text, row))
        note = self._lines(self._text(grid.note, "dim")) if grid.note else []
        return self._lines(self._text(grid.title, "bold")) + self._lines(table) + note

    def _paragraphs(self, findings: Iterable[Finding], style: str = "") -> Lines:
        return [line for each in findings for line in self._lines(self._text(each.text, style))]

    def _text(self, text: str, style: str = "") -> Text:
        """As `Text`, a name is never read as markup."""
        for name, short in self._short_names.items():
            text = text.replace(name, short)
        return Text(printable(text), style)

    def _lines(self, part: RenderableType) -> Lines:
        with self._console.capture() as capture:
            self._console.print(part)
        return [line.rstrip() for line in capture.get().removesuffix("\n").split("\n")]


def _remarks(line: Line) -> str:
    verdict = [say(VERDICTS[line.verdict])] if line.verdict else []
    return ", ".join(verdict + [say("advised")] * line.is_chosen)


def _bars(figure: AnswerFigure, block: str, length: int) -> Iterator[str]:
    """Each from the value to compare with, which is a "|"."""
    offsets = [line.value - figure.mark for line in figure.lines]
    # A bar for a tenth of a point must not look like one for ten.
    low, high = min(0, *offsets), max(0, *offsets)
    scale = (length - 2) / max(high - low, 2 * figure.tolerance, 1e-9)
    left = round(-low * scale)
    for offset in offsets:
        bar = block * round(abs(offset) * scale)
        yield f"{bar:>{left}}|" if offset < 0 else f"{'':>{left}}|{bar}"


def _short_names(run: AnalysedRun) -> dict[str, str]:
    """For the names that would fill the screen, the longest first. The report has them whole."""
    plan = run.plan
    names = {
        *plan.reference.rules.characters,
        *plan.reference.rules.cards,
        *plan.reference.bots,
        *(each.name for each in plan.tournaments),
        *(each.family for each in plan.variants),
    }
    long = sorted((name for name in names if len(name) > 2 * _LONGEST_NAME), key=len, reverse=True)
    return {name: f"{name[: _LONGEST_NAME - 9]}…{name[-8:]}" for name in long}


def _room_after(*blocks: Lines) -> int:
    return MOST_LINES - sum(len(block) + 1 for block in blocks if block)


def _cut(lines: Lines, most: int) -> Lines:
    return lines if len(lines) <= most else [*lines[: most - 1], "…"]
