"""Finds every message. To add the new ones to each language: python -m tests.base.catalogue"""

from functools import cache
from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po, write_po

import choc_sim
from choc_sim._base.languages import CATALOGUES
from choc_sim._commands.init import passages

PACKAGE = Path(choc_sim.__file__).parent


@cache
def messages():
    """Each message, or its singular and plural, with the first file that has it."""
    found = extract_from_dir(
        PACKAGE,
        [("**.py", "python"), ("**.html", "jinja2")],
        {"**.html": {"trimmed": "true", "newstyle_gettext": "true", "silent": "false"}},
        dict.fromkeys(["say", "to_say", "_", "gettext"])
        | dict.fromkeys(["say_count", "ngettext"], (1, 2)),
        directory_filter=lambda folder: True,  # By default, Babel skips private packages.
    )
    files = {}
    for file, _, message, *_ in found:
        files.setdefault(message, file)
    return files | passages()


def translations(code):
    with (CATALOGUES / f"{code}.po").open("rb") as file:
        return {message.id: message.string for message in read_po(file) if message.id}


def write_catalogue(code, known):
    """In the order of the source, without what is no longer said."""
    catalogue = Catalog()
    for message, file in messages().items():
        empty = "" if isinstance(message, str) else ("", "")
        catalogue.add(message, known.get(message, empty), [(file, None)]).flags.clear()
    path = CATALOGUES / f"{code}.po"
    header = path.read_bytes().partition(b"\n\n")[0]
    with path.open("wb") as file:
        file.write(header + b"\n\n")
        write_po(file, catalogue, width=100, omit_header=True)


if __name__ == "__main__":
    for path in CATALOGUES.glob("*.po"):
        write_catalogue(path.stem, translations(path.stem))
