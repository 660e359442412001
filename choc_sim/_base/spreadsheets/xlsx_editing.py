"""Changes some cells of an .xlsx workbook, and leaves every other part of the file as it is.

A library would load the workbook and save it anew, without its charts and the stored values of its
formulas. minidom is used because it keeps the XML's prefixes, on which Excel relies.
"""

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import date, time, timedelta
from io import BytesIO
from itertools import count
from typing import Any
from xml.dom.minidom import parseString
from zipfile import ZIP_DEFLATED, ZipFile

from openpyxl.formula.tokenizer import Token, Tokenizer, TokenizerError
from openpyxl.utils import coordinate_to_tuple
from openpyxl.utils.datetime import to_excel

from .cells import Area, Edit, Position, Sheet, Value, address
from .xlsx import MAIN, RELATIONS, area_of, relations, relations_part, sheet_parts, workbook_part

Edits = Mapping[str, Mapping[Position, Edit]]
"""By the name of the sheet."""
Node = Any

_TYPES = "[Content_Types].xml"
_WORKSHEET = "application/vnd.openxmlformats-officedocument.spreadsheetml.worksheet+xml"
_MARK = "FFFFE699"
_ROAMING = ("INDIRECT(", "OFFSET(")


class XlsxFile:
    def __init__(self, content: bytes, sheets: Sequence[Sheet]) -> None:
        self._package = ZipFile(BytesIO(content))
        self._sheets = {sheet.name: sheet for sheet in sheets}
        self._workbook, self._parts = workbook_part(self._package), sheet_parts(self._package)
        self._related = dict(relations(self._package, self._workbook).values())
        self._opened: dict[str, Node] = {}
        self._marked_styles: dict[str, str] = {}

    def outdated(self, edits: Edits) -> set[tuple[str, Position]]:
        """The formulas that may give another value after the edits, directly or through others."""
        names = {
            node.getAttribute("name").casefold(): "".join(text.data for text in node.childNodes)
            for node in _all(self._part(self._workbook), "definedName")
        }
        waiting = {
            (sheet.name, position): list(_references(formula, sheet.name, names))
            for sheet in self._sheets.values()
            for position, formula in sheet.formulas.items()
            if position not in edits.get(sheet.name, ())
        }
        found: set[tuple[str, Position]] = set()
        changed = {(name, position) for name in edits for position in edits[name]}
        while changed := {
            formula
            for formula, references in waiting.items()
            if formula not in found
            and any(
                not area or (sheet.casefold() == name.casefold() and area.holds(position))
                for sheet, area in references
                for name, position in changed
            )
        }:
            found |= changed
        return found

    def edited(self, edits: Edits) -> bytes:
        """A sheet that it lacks is added. Merged cells that an edit tells apart are parted."""
        outdated = self.outdated(edits)
        for name in [*edits, *sorted({name for name, _ in outdated} - edits.keys())]:
            sheet = self._sheets.get(name) or self._add_sheet(name)
            page = _Page(self._part(self._parts[name]), sheet)
            self._edit(page, page.unmerged(edits.get(name, {})))
            # With no stored value, any spreadsheet works the formula out again.
            for position in sheet.cells.keys() & {at for on, at in outdated if on == name}:
                _empty(page.cell(position), "v")
        chain = self._drop_calculation_chain()
        written = BytesIO()
        with ZipFile(written, "w", ZIP_DEFLATED) as package:
            for part in dict.fromkeys([*self._package.namelist(), *self._opened]):
                if part in self._opened:
                    package.writestr(
                        part, self._opened[part].ownerDocument.toxml("UTF-8", standalone=True)
                    )
                elif part != chain:
                    package.writestr(self._package.getinfo(part), self._package.read(part))
        return written.getvalue()

    def _edit(self, page: "_Page", edits: Mapping[Position, Edit]) -> None:
        styles = {
            at: page.cell(edit.like or at).getAttribute("s") or "0" for at, edit in edits.items()
        }
        if edits.keys() & page.sheet.formulas.keys():
            page.spell_out_formulas()
        for position, edit in edits.items():
            cell = page.cell(position)
            cell.setAttribute(
                "s", self._marked(styles[position]) if edit.marked else styles[position]
            )
            _write(cell, edit.value)

    def _part(self, name: str) -> Node:
        """Its root. A part that is opened is saved again."""
        if name not in self._opened:
            self._opened[name] = parseString(self._package.read(name)).documentElement
        return self._opened[name]

    def _marked(self, style: str) -> str:
        """The number of a style like this one, on a yellow ground."""
        if "styles" not in self._related:
            return style
        if style not in self._marked_styles:
            root = self._part(self._related["styles"])
            fills, styles = _all(root, "fills")[0], _all(root, "cellXfs")[0]
            _add(
                _add(_add(fills, "fill"), "patternFill", patternType="solid"), "fgColor", rgb=_MARK
            )
            marked = styles.appendChild(_all(styles, "xf")[int(style)].cloneNode(True))
            marked.setAttribute("fillId", str(_recount(fills, "fill") - 1))
            marked.setAttribute("applyFill", "1")
            self._marked_styles[style] = str(_recount(styles, "xf") - 1)
        return self._marked_styles[style]

    def _add_sheet(self, name: str) -> Sheet:
        workbook, links = self._part(self._workbook), self._part(relations_part(self._workbook))
        listed = _all(workbook, "sheet")
        number = 1 + max(int(sheet.getAttribute("sheetId")) for sheet in listed)
        taken = "".join([*self._package.namelist(), links.toxml()])
        link = next(link for at in count(number) if (link := f"added{at}") not in taken)
        target = f"worksheets/{link}.xml"
        part = self._parts[name] = posixpath.join(posixpath.dirname(self._workbook), target)
        root = self._opened[part] = parseString(f'<worksheet xmlns="{MAIN}"/>').documentElement
        _add(root, "sheetFormatPr", defaultColWidth="24", defaultRowHeight="15")
        _add(root, "sheetData")
        _add(links, "Relationship", Id=link, Type=f"{RELATIONS}/worksheet", Target=target)
        _add(self._part(_TYPES), "Override", PartName=f"/{part}", ContentType=_WORKSHEET)
        linked = {"xmlns:r": RELATIONS, "r:id": link}
        _add(listed[0].parentNode, "sheet", name=name, sheetId=str(number), **linked)
        return Sheet("", name)

    def _drop_calculation_chain(self) -> str | None:
        """Excel remakes this list, and calls a file damaged if it names a lost formula."""
        if chain := self._related.get("calcChain"):
            for part in (_TYPES, relations_part(self._workbook)):
                for node in list(self._part(part).childNodes):
                    if "calcChain" in node.toxml():
                        node.parentNode.removeChild(node)
        for settings in _all(self._part(self._workbook), "calcPr"):
            settings.setAttribute("fullCalcOnLoad", "1")
        return chain


class _Page:
    """The XML of one sheet."""

    def __init__(self, root: Node, sheet: Sheet) -> None:
        self._root, self.sheet = root, sheet
        self._rows: dict[int, Node] = {}
        self._cells: dict[int, dict[int, Node]] = {}
        _empty(root, "dimension")
        self._data, row = _all(root, "sheetData")[0], 0
        for node in _all(self._data, "row"):
            row, column = int(node.getAttribute("r") or row + 1), 0
            node.setAttribute("r", str(row))
            _unset(node, "spans")
            self._rows[row], self._cells[row] = node, {}
            for cell in _all(node, "c"):
                column = (
                    coordinate_to_tuple(at)[1] if (at := cell.getAttribute("r")) else column + 1
                )
                cell.setAttribute("r", address((row, column)))
                self._cells[row][column] = cell

    def cell(self, position: Position) -> Node:
        """Made, in its place, if the sheet lacks it."""
        row, column = position
        if row not in self._rows:
            _insert(self._data, self._rows, row, "row", r=str(row))
        cells = self._cells.setdefault(row, {})
        if column not in cells:
            _insert(self._rows[row], cells, column, "c", r=address(position))
        return cells[column]

    def unmerged(self, edits: Mapping[Position, Edit]) -> dict[Position, Edit]:
        """Part the merged cells that will differ. Returns the edits, with what the others keep."""
        edits = dict(edits)
        for node in _all(self._root, "mergeCell"):
            area = area_of(node.getAttribute("ref"))
            if not any(map(area.holds, edits)):
                continue
            first = (area.top, area.left)
            kept = {
                at: Edit(cell.value, first)
                for at, cell in self.sheet.cells.items()
                if area.holds(at)
            }
            within = kept | {at: edit for at, edit in edits.items() if area.holds(at)}
            if (
                kept
                and len({edit.value for edit in within.values()}) == 1
                and within[first].value is not None
            ):
                edits |= {
                    at: edit._replace(value=None) for at, edit in within.items() if at != first
                }
                continue
            edits |= within
            group = node.parentNode
            group.removeChild(node)
            if not _recount(group, "mergeCell"):
                self._root.removeChild(group)
        return edits

    def spell_out_formulas(self) -> None:
        """Formulas that were filled down would be lost with the first of them."""
        for position, text in self.sheet.formulas.items():
            for formula in _all(self.cell(position), "f"):
                if formula.getAttribute("t") == "shared":
                    _unset(formula, "t", "si", "ref")
                    _set_text(formula, text[1:])


def _references(
    formula: str, sheet: str, names: Mapping[str, str]
) -> Iterator[tuple[str, Area | None]]:
    """The areas that a formula reads, each with its sheet. None stands for any cell at all."""
    try:
        tokens = Tokenizer(formula).items
    except TokenizerError:
        tokens = [Token(_ROAMING[0], Token.FUNC)]
    for token in tokens:
        if token.value.upper().endswith(_ROAMING):
            yield sheet, None
        elif token.subtype == Token.RANGE and token.value.casefold() in names:
            yield from _references(f"={names[token.value.casefold()]}", sheet, {})
        elif token.subtype == Token.RANGE:
            other, _, reference = token.value.rpartition("!")
            area = None
            with suppress(ValueError):
                area = area_of(reference) if ":" not in other else None
            yield other.removeprefix("'").removesuffix("'").replace("''", "'") or sheet, area


def _write(cell: Node, value: Value | None) -> None:
    _empty(cell, "f", "v", "is")
    _unset(cell, "t", "cm", "vm")
    if isinstance(value, str):
        cell.setAttribute("t", "inlineStr")
        text = re.sub("[\0-\x08\x0b-\x1f]", lambda found: f"_x{ord(found[0]):04X}_", value)
        _set_text(_add(_add(cell, "is"), "t", **{"xml:space": "preserve"}), text)
    elif isinstance(value, bool):
        cell.setAttribute("t", "b")
        _set_text(_add(cell, "v"), str(int(value)))
    elif value is not None:
        is_time = isinstance(value, date | time | timedelta)
        _set_text(_add(cell, "v"), str(to_excel(value) if is_time else value))  # type: ignore[no-untyped-call]


def _all(parent: Node, tag: str) -> list[Node]:
    return list(parent.getElementsByTagNameNS(parent.namespaceURI, tag))


def _add(parent: Node, tag: str, /, **attributes: str) -> Node:
    name = f"{parent.prefix}:{tag}" if parent.prefix else tag
    node = parent.ownerDocument.createElementNS(parent.namespaceURI, name)
    for attribute, value in attributes.items():
        node.setAttribute(attribute, value)
    return parent.appendChild(node)


def _insert(
    parent: Node, children: dict[int, Node], number: int, tag: str, **attributes: str
) -> None:
    following = min((other for other in children if other > number), default=0)
    node = _add(parent, tag, **attributes)
    children[number] = parent.insertBefore(node, children[following]) if following else node


def _recount(group: Node, tag: str) -> int:
    group.setAttribute("count", str(size := len(_all(group, tag))))
    return size


def _empty(parent: Node, *tags: str) -> None:
    for node in [node for node in parent.childNodes if node.localName in tags]:
        parent.removeChild(node)


def _unset(node: Node, *attributes: str) -> None:
    for attribute in filter(node.hasAttribute, attributes):
        node.removeAttribute(attribute)


def _set_text(node: Node, text: str) -> None:
    while node.firstChild:
        node.removeChild(node.firstChild)
    node.appendChild(node.ownerDocument.createTextNode(text))
