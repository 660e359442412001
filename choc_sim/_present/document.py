"""A page made from a template that extends base.html, with its chapters and figures."""

import base64
import hashlib
import re
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from .._base.messages import say, translated, translated_count
from .._base.names import printable
from .._base.writing import write_all
from .._version import ENGINE_VERSION, __version__
from .drawing import Drawing, render
from .findings import Finding
from .gallery import Gallery

_FOLDER = Path(__file__).with_name("templates")
# A word in Hebrew, Arabic or another script that runs from the right, with any that follow it.
_LETTERS = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff]"
_RIGHT_TO_LEFT = re.compile(f"{_LETTERS}+(?:[ _'\u200c\u200d-]+{_LETTERS}+)*")


class Exhibit(NamedTuple):
    """Drawings that stand side by side, and are all read in the same way."""

    drawings: Sequence[Drawing]
    caption: str
    table: str
    """The file that holds all of the figures."""
    left_out: str = ""


class Cell(NamedTuple):
    text: str
    value: float | None = None
    """What to sort by, if it is a figure."""


class Table(NamedTuple):
    """A reader can sort it by any column."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    file: str
    """The one that holds all of its numbers."""
    note: str = ""

    def has_figures(self, column: int) -> bool:
        return any(row[column].value is not None for row in self.rows)


class Chapter(NamedTuple):
    anchor: str
    """What links point to, the same in every language."""
    name: str
    """One or two words, for the list of contents."""
    question: str
    exhibits: Sequence[Exhibit]
    tables: Sequence[Table] = ()


def _isolated(text: str) -> str:
    """A name that runs from the right would take the figures and the commas around it along.

    These marks do what <bdi> does, and also work in a title or an attribute.
    """
    marked = "\N{FIRST STRONG ISOLATE}\\g<0>\N{POP DIRECTIONAL ISOLATE}"
    return _RIGHT_TO_LEFT.sub(marked, printable(text))


def _as_text(value: object) -> object:
    return _isolated(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _stressed(finding: Finding) -> Markup:
    """Its text with its subjects in bold, so that a list of findings can be skimmed."""
    pieces = []
    for at, piece in enumerate(finding._pieces or [finding.text]):
        bold = "<b><bdi>{}</bdi></b>" if _RIGHT_TO_LEFT.search(piece) else "<b>{}</b>"
        pieces.append(Markup(bold).format(printable(piece)) if at % 2 else _isolated(piece))
    return Markup().join(pieces)


def _script() -> tuple[Markup, str]:
    """The one that sorts tables, and the hash by which a page allows it and no other."""
    code = (_FOLDER / "sort.js").read_text(encoding="utf-8")
    return Markup(code), base64.b64encode(hashlib.sha256(code.encode()).digest()).decode()


_TEMPLATES = Environment(
    loader=FileSystemLoader(_FOLDER),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    finalize=_as_text,
    extensions=["jinja2.ext.i18n"],
)
_TEMPLATES.policies["ext.i18n.trimmed"] = True
_TEMPLATES.filters["verbatim"] = lambda text: escape(printable(text))  # For what gets copied.
_TEMPLATES.filters["stressed"] = _stressed
_TEMPLATES.globals["sorting_script"] = _script
_TEMPLATES.filters["printable"] = _isolated  # `finalize` does not reach inside {% trans %}.
_TEMPLATES.install_gettext_callables(translated, translated_count, newstyle=True)  # type: ignore[attr-defined]


def page(template: str, **context: Any) -> str:
    """base.html takes `title`, `facts` and `notices`, and may take `chapters` and `version`.

    With `sorts`, a page lets the reader sort any table of its own that has the class "sortable".
    """
    defaults = {
        "chapters": [],
        "sorts": False,
        "version": version_line(__version__, ENGINE_VERSION),
    }
    return _TEMPLATES.get_template(template).render(defaults | context)


def version_line(release: str, engine: int) -> str:
    return say("choc-sim {release}, engine {engine}", release=release, engine=engine)


def write_document(
    folder: Path, template: str, chapters: Sequence[Chapter], **context: Any
) -> None:
    gallery = Gallery(folder)
    numbers = count()

    def embed(drawing: Drawing) -> tuple[Markup, str]:
        image = render(drawing, salt=str(next(numbers)))
        return image.inline, gallery.add(image)

    text = page(template, **context, chapters=chapters, embed=embed)
    write_all([*gallery.files.items(), (folder / "report.html", text.encode())])
    gallery.remove_stale()
