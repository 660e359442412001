"""Reads a CSV file as any spreadsheet exports it, and edits it without touching other rows."""

import csv
import re
from collections.abc import Callable, Iterator, Mapping
from io import StringIO
from itertools import islice

from ..files import UnreadableError, decoded, encoded_like
from ..messages import to_say
from .cells import Edit, OversizeError, Position, Sheet

_SEPARATORS = ";\t,|"
_DECLARATION = re.compile(r'"?sep=(.)"?[;,\t]*\n', re.IGNORECASE)
_SAMPLED_ROWS = 100
# A spreadsheet would run such a text as a formula, but for an apostrophe before it. One that splits
# at semicolons or tabs sees no quotes in the middle of a line, so a cell may start after those.
_START, _FORMULA = r"(?:^|(?<=[;\t\n]))", r"""(?='*[ "]*[-=+@])"""
_BEFORE_FORMULA, _GUARD = re.compile(_START + _FORMULA), re.compile(f"{_START}'{_FORMULA}")


class CsvFile:
    def __init__(self, content: bytes, is_header: Callable[[str], object]) -> None:
        self._content, text = content, decoded(content)
        declared = _DECLARATION.match(text)
        self._opening = declared[0] if declared else ""
        self._lines = StringIO(text.removeprefix(self._opening)).readlines()
        self._separator = (
            declared[1]
            if declared
            else max(_SEPARATORS, key=lambda each: self._fit(each, is_header))
        )

    def sheet(self, file: str) -> Sheet:
        sheet = Sheet(file)
        try:
            for row, (texts, _) in enumerate(self._rows(), 1):
                for column, text in enumerate(texts, 1):
                    if text:
                        sheet.put((row, column), _GUARD.sub("", text) if "'" in text else text)
                        sheet.widths[row] = len(texts)
        except OversizeError as error:
            sheet.oversize = str(error)
        return sheet

    def edited(self, edits: Mapping[Position, Edit]) -> bytes:
        """A row that the edits leave empty is taken out."""
        rows = dict(enumerate(self._rows(), 1))
        width = max(column for _, column in edits)
        widest = max(len(texts) for texts, _ in rows.values())
        changed = {row for row, _ in edits}
        lines = [self._opening]
        for row in sorted(rows.keys() | changed):
            texts, written = rows.get(row, ([""] * widest, ""))
            if row in changed:
                texts += [""] * (max(width, widest) - len(texts))
                for at in range(width):
                    if edit := edits.get((row, at + 1)):
                        texts[at] = _field(edit)
                lines.append(self._line(texts) if any(map(str.strip, texts)) else "")
            else:
                added = max(0, width - widest) * (len(texts) == widest)
                lines.append(written.removesuffix("\n") + self._separator * added + "\n")
        # Without the mark, Excel would take UTF-8 for Windows-1252.
        return encoded_like(self._content, "".join(lines), unicode="utf-8-sig")

    def _fit(self, separator: str, is_header: Callable[[str], object]) -> tuple[int, int]:
        """The most headers that the separator finds in one row, then how many rows it splits."""
        lines = islice((line[:10_000] for line in self._lines if line.strip()), _SAMPLED_ROWS)
        rows = [
            next(csv.reader([line], delimiter=separator, skipinitialspace=True)) for line in lines
        ]
        headers = (sum(bool(is_header(text)) for text in row) for row in rows if len(row) > 1)
        return max(headers, default=0), sum(len(row) > 1 for row in rows)

    def _rows(self) -> Iterator[tuple[list[str], str]]:
        """The cells of each, and its text as it was written."""
        # The last line shows whether a quote is still open at the end.
        reader = csv.reader([*self._lines, "\n"], delimiter=self._separator, skipinitialspace=True)
        start = 0
        try:
            while start < len(self._lines):
                texts, end = next(reader), reader.line_num
                written = self._lines[start:end]
                if end > start + 1:  # Only a text that is quoted properly may run over lines.
                    next(
                        csv.reader(
                            written, delimiter=self._separator, skipinitialspace=True, strict=True
                        )
                    )
                yield texts, "".join(written)
                start = end
        except csv.Error:
            message = to_say(
                "{file}: line {line} has a quote that is never closed, or a cell that is far too "
                "long. Close the quote, or remove it."
            )
            raise UnreadableError(message, line=start + 1 + bool(self._opening)) from None

    def _line(self, texts: list[str]) -> str:
        line = StringIO()
        csv.writer(line, delimiter=self._separator, lineterminator="\n").writerow(texts)
        return line.getvalue()


def _field(edit: Edit) -> str:
    if isinstance(edit.value, str):
        return _BEFORE_FORMULA.sub("'", edit.value)
    return "" if edit.value is None else str(edit.value)
