"""A page made from a template that extends base.html, and the image files of its figures."""

import base64
import hashlib
import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count
from os.path import lexists
from pathlib import Path
from typing import Any, NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from .._base.messages import say, translated, translated_count
from .._base.names import printable
from .._base.writing import write_all
from .._version import ENGINE_VERSION, __version__
from .drawing import Drawing, Image, render
from .findings import Finding

_LONGEST_NAME = 70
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


class Gallery:
    """The image files in an output folder.

    Each ends with a seal on its name and content. So the files of an earlier report can be told
    from the user's own, and from those that the user has edited or renamed, which are left alone.
    """

    def __init__(self, folder: Path) -> None:
        places = (folder / name for name in _numbered("figures"))
        self._folder = next(place for place in places if place.is_dir() or not lexists(place))
        self._stale = {path for path in self._folder.glob("*.svg") if _is_sealed(path)}
        self.files: dict[Path, bytes] = {}

    def add(self, image: Image) -> str:
        """Put the image in `files`, and return its path from the output folder."""
        stem = _slug(f"{image.drawing.title} {image.drawing.subject}")
        paths = (self._folder / f"{name}.svg" for name in _numbered(stem))
        unused = (path for path in paths if path not in self.files)
        path = next(path for path in unused if path in self._stale or not lexists(path))
        self.files[path] = image.file + _seal(path, image.file)
        self._stale.discard(path)
        return f"{self._folder.name}/{path.name}"

    def remove_stale(self) -> None:
        for path in self._stale:
            with suppress(FileNotFoundError, PermissionError):  # It may be open in a viewer.
                path.unlink()


def _seal(path: Path, content: bytes) -> bytes:
    digest = hashlib.sha256(ascii(path.name).encode() + content).hexdigest()
    return f"<!-- choc-sim {digest[:16]} -->\n".encode()


def _is_sealed(path: Path) -> bool:
    try:
        data = path.read_bytes()
    except OSError:
        return False
    return data.endswith(_seal(path, data[: -len(_seal(path, b""))]))


def _slug(text: str) -> str:
    """A file name that every system accepts, and that a link needs no escapes for."""
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower()
    return re.sub("[^a-z0-9]+", "-", plain)[:_LONGEST_NAME].strip("-")


def _numbered(name: str) -> Iterator[str]:
    return (name if number == 1 else f"{name}-{number}" for number in count(1))
