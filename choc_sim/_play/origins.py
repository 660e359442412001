"""Which experiment file a folder's results came from, so that another file's never replace them.

Folders get moved and shared, so the record holds no absolute path, only digests to compare.
"""

import hashlib
import json
import os
import re
import unicodedata
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any, Literal, NamedTuple

from .._base.errors import InputError
from .._base.files import existing
from .._base.messages import say
from .._base.names import shown
from .._base.writing import write_all
from .._game.rules import Rules
from .bots.bot import without_folder
from .experiment import Experiment
from .folder import STORE_NAME, TUNING_FOLDER
from .plan import Plan
from .plan_json import plan_from_json, shareable_keys
from .planning import home_of, make_plan, question_of
from .progress import Progress
from .store import Store

Command = Literal["run", "solve", "tune"]

_RESULTS = Path("results")
_RECORD = ".choc-sim-origins.json"
_SIGNS: dict[Command, tuple[str, ...]] = {
    "run": (STORE_NAME, "run.json"),
    "solve": ("exact.csv",),
    "tune": (f"{TUNING_FOLDER}/{STORE_NAME}",),
}
"""The files that show a command's results to be in a folder."""
_SET_BY_OPTIONS = {"games", "precision", "seed"}


class _Origin(NamedTuple):
    title: str
    source: str | None
    """As in a plan. None for an experiment that was built in Python."""
    places: list[str]
    """Digests of where the file was: on its machine, and as seen from the folder."""
    content: str = ""
    """A digest of what it asked."""


def default_folder(command: Command, file: Path) -> Path:
    """results/NAME or, if that has another file's results, results/NAME-2 and so on."""
    usual = _RESULTS / file.stem
    if not existing(file).is_file():
        return usual  # The command will refuse it.
    plan = cache(lambda: make_plan(question_of(file)))
    owners = {folder: _owners(folder, command) for folder in _used_folders(file.stem)}

    def is_own(folder: Path) -> bool:
        return all(_is_same(each, existing(file), folder, plan) for each in owners[folder])

    numbered = (_RESULTS / f"{file.stem}-{number}" for number in count(2))
    chosen = next((folder for folder in owners if owners[folder] and is_own(folder)), None)
    chosen = chosen or (next(filter(_is_vacant, numbered)) if owners.get(usual) else usual)
    if chosen != usual and owners.get(usual):
        Progress().announce(
            say(
                "{usual} holds the results of {other}, so these go to {folder}. "
                "To replace those instead, add --out {usual}",
                usual=usual,
                other=_named(owners[usual][0]),
                folder=chosen,
            )
        )
    return chosen


def claim(
    folder: Path,
    command: Command,
    experiment: Experiment | Rules | str | os.PathLike[str],
    plan: Plan,
) -> None:
    """Note whose results the folder is about to get, and say so if they replace another file's."""
    file = existing(home_of(experiment) / Path(plan.source).name) if plan.source else None
    origins = _origins(folder)
    if (earlier := origins.get(command)) and not _is_same(earlier, file, folder, lambda: plan):
        Progress().announce(
            say(
                "Replacing the results of {other} in {folder}.",
                other=_named(earlier),
                folder=folder,
            )
        )
    origins[command] = _Origin(plan.title, plan.source, _places(file, folder), _content(plan))
    record = {command: origin._asdict() for command, origin in origins.items()}
    write_all([(folder / _RECORD, json.dumps(record, indent=2).encode())])


def _is_same(origin: _Origin, file: Path | None, folder: Path, plan: Callable[[], Plan]) -> bool:
    """The file is where it was, however much edited, or else it has moved and is unchanged."""
    if file is None or origin.source is None:
        return file is None and origin.source is None
    if set(origin.places) & set(_places(file, folder)):
        return True
    # Not a copy whose original is still there, or may be: the two could be edited apart.
    earlier = existing(Path(origin.source))
    if earlier.exists() and not earlier.samefile(file):
        return False
    return file.resolve().is_relative_to(Path.cwd().resolve()) and (
        origin.content == _content(plan())
    )


def _used_folders(name: str) -> list[Path]:
    numbered = re.compile(rf"{re.escape(name)}-\d+")
    beside = sorted(_RESULTS.iterdir()) if _RESULTS.is_dir() else []
    return [_RESULTS / name, *(folder for folder in beside if numbered.fullmatch(folder.name))]


def _is_vacant(folder: Path) -> bool:
    return not os.path.lexists(folder)


def _owners(folder: Path, command: Command) -> list[_Origin]:
    """That of the command's own results or, if there are none, those of the other commands'."""
    origins = _origins(folder)
    return [origins[command]] if command in origins else list(origins.values())


def _origins(folder: Path) -> dict[Command, _Origin]:
    recorded: dict[str, _Origin] = {}
    with suppress(OSError, ValueError, TypeError, AttributeError):
        record = json.loads((folder / _RECORD).read_bytes())
        recorded = {command: _Origin(**origin) for command, origin in record.items()}
    origins = {}
    for command, names in _SIGNS.items():
        for sign in filter(os.path.isfile, map(folder.joinpath, names)):
            if origin := recorded.get(command) or _unrecorded(sign, folder):
                origins[command] = origin
                break
    return origins


def _unrecorded(sign: Path, folder: Path) -> _Origin | None:
    """As far as the results themselves tell, in a folder of release 1.0.0 or of `Results.save`."""
    told: Mapping[str, Any] | None = None
    with suppress(InputError, ValueError):
        if sign.name == STORE_NAME:
            with closing(Store(sign, writing=False)) as store:
                told = store.read_plan()
        elif sign.suffix == ".json":
            told = json.loads(sign.read_bytes())
    if not isinstance(told, Mapping) or "engine_version" not in told:
        return None
    source = told["source"]
    return _Origin(
        told["title"],
        source and without_folder(source),
        _places(source and existing(Path(source)), folder),
        _content(plan_from_json(told)) if sign.name == STORE_NAME else "",
    )


def _places(file: Path | None, folder: Path) -> list[str]:
    if file is None:
        return []
    paths = [file.resolve()]
    with suppress(ValueError):  # On Windows, no way leads from one drive to another.
        paths.append(Path(os.path.relpath(file.resolve(), folder.resolve())))
    return [_digest(unicodedata.normalize("NFC", path.as_posix())) for path in paths]


def _content(plan: Plan) -> str:
    keys = shareable_keys(plan.experiment)
    tables = [keys | {"tournament": None}, *keys["tournament"]]
    asked = [{key: table[key] for key in table.keys() - _SET_BY_OPTIONS} for table in tables]
    return _digest([asked, plan.variants[0].rules.fingerprint])


def _digest(data: object) -> str:
    return hashlib.blake2b(json.dumps(data, sort_keys=True).encode(), digest_size=16).hexdigest()


def _named(origin: _Origin) -> str:
    if origin.source is None:
        return say("{title} (built in Python)", title=shown(origin.title))
    return say("{title} (from {file})", title=shown(origin.title), file=origin.source)
