"""The image files of a report's figures, which replace only those of an earlier report."""

import hashlib
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from os.path import lexists
from pathlib import Path

from .drawing import Image

_LONGEST_NAME = 70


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
