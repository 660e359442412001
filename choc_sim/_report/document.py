"""Writes report.html and its image files from a template that extends base.html."""

from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from .._files.wording import printable
from .._files.writing import write_atomically
from .._version import ENGINE_VERSION, __version__
from .drawing import Drawing
from .gallery import Gallery
from .images import render


class Exhibit(NamedTuple):
    """Drawings that stand side by side, and are all read in the same way."""

    drawings: Sequence[Drawing]
    reading: str
    table: str
    """The file that holds all of the figures."""
    left_out: str = ""


class Section(NamedTuple):
    name: str
    """One or two words, for the list of contents."""
    question: str
    exhibits: Sequence[Exhibit]


def _as_text(value: object) -> object:
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    finalize=_as_text,
)


def page(template: str, **context: Any) -> str:
    """base.html takes `title`, `facts`, `notices` and `sections` from the context."""
    version = f"choc-sim {__version__}, engine {ENGINE_VERSION}"
    return _TEMPLATES.get_template(template).render(context, version=version)


def write_document(
    folder: Path, template: str, sections: Sequence[Section], **context: Any
) -> None:
    gallery = Gallery(folder)
    numbers = count()

    def embed(drawing: Drawing) -> tuple[Markup, str]:
        image = render(drawing, salt=str(next(numbers)))
        return image.inline, gallery.add(image)

    text = page(template, **context, sections=sections, embed=embed)
    write_atomically(folder / "report.html", text.encode())
    gallery.remove_stale()
