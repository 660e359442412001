"""Which files a folder's results came from, so that those of other files never replace them.

Folders get moved and shared, so the record holds no absolute path, only digests to compare.
"""

import json
import os
import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing, suppress
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from .._base.errors import InputError
from .._base.files import existing
from .._base.messages import say
from .._base.names import shown
from .._base.writing import write_all
from .._game.rules import Rules
from .bots.bot import without_folder
from .bots.code import hash_of
from .experiment import Experiment
from .folder import (
    COMPARED_FOLDER,
    COMPARISON_RECORD,
    EXACT_TABLE,
    PREDICTIONS_FOLDER,
    STORE_NAME,
    TUNING_FOLDER,
    Command,
    bears,
)
from .plan import Plan
from .plan_json import plan_from_json, shareable_keys
from .planning import home_of, make_plan, question_of
from .progress import Progress
from .store import Store

_RESULTS = Path("results")
_RECORD = ".choc-sim-origins.json"
_SIGNS: dict[Command, tuple[str, ...]] = {
    "run": (STORE_NAME, "run.json"),
    "solve": (EXACT_TABLE,),
    "tune": (f"{TUNING_FOLDER}/{STORE_NAME}",),
    "compare": (COMPARISON_RECORD, f"{COMPARED_FOLDER}/{STORE_NAME}"),
    "playtests": (f"{PREDICTIONS_FOLDER}/{STORE_NAME}",),
}
"""The files that show a command's results to be in a folder."""
_SET_BY_OPTIONS = {"games", "precision", "seed"}
_LONGEST_NAME = 40


class _Origin(NamedTuple):
    title: str
    source: str | None
    """As in a plan. None for an experiment that was built in Python."""
    places: list[str]
    """Digests of where the files were: on their machine, and as seen from the folder."""
    content: str = ""
    """A digest of what it asked."""


class Inputs(NamedTuple):
    """What results are made from."""

    files: Sequence[Path]
    """Empty for what was built in Python."""
    parts: Sequence[str] = ()
    """Which sheet, or which variants, of those."""
    plan: Callable[[], Plan] | None = None
    """That of an experiment file, by which it is known again after it has moved."""


def default_folder(command: Command, file: Path) -> Path:
    """For an experiment, or rules that stand for one."""
    if not existing(file).is_file():
        return _RESULTS / file.stem  # The command will refuse it.
    plan = cache(lambda: make_plan(question_of(file)))
    return folder_for(command, file.stem, Inputs([existing(file)], plan=plan))


def folder_for(command: Command, name: str, inputs: Inputs) -> Path:
    """results/NAME or, if that has the results of other inputs, results/NAME-2 and so on."""
    usual = _RESULTS / name
    owners = {folder: _owners(folder, command) for folder in _used_folders(name)}

    def is_own(folder: Path) -> bool:
        return all(_is_same(each, inputs, folder) for each in owners[folder])

    numbered = (_RESULTS / f"{name}-{number}" for number in count(2))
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


def as_folder_name(text: str) -> str:
    """For a name that is not a file's, and may hold any letter."""
    return re.sub(r"[^\w-]", "_", text[:_LONGEST_NAME])


def claim(
    folder: Path,
    command: Command,
    experiment: Experiment | Rules | str | os.PathLike[str],
    plan: Plan,
) -> None:
    """For an experiment, or rules that stand for one."""
    files = [existing(home_of(experiment) / Path(plan.source).name)] if plan.source else []
    claim_for(folder, command, Inputs(files, plan=lambda: plan), plan.title, plan.source)


def claim_for(
    folder: Path, command: Command, inputs: Inputs, title: str, source: str | None
) -> None:
    """Note whose results the folder is about to get, and say so if they replace another's."""
    origins = _origins(folder)
    if (earlier := origins.get(command)) and not _is_same(earlier, inputs, folder):
        Progress().announce(
            say(
                "Replacing the results of {other} in {folder}.",
                other=_named(earlier),
                folder=folder,
            )
        )
    content = _content(inputs.plan()) if inputs.plan else ""
    origins[command] = _Origin(title, source, _places(inputs, folder), content)
    record = {command: origin._asdict() for command, origin in origins.items()}
    text = json.dumps(record, indent=2).encode()
    if not bears(folder / _RECORD, text):
        write_all([(folder / _RECORD, text)])


def _is_same(origin: _Origin, inputs: Inputs, folder: Path) -> bool:
    """The files are where they were, however much edited, or else have moved and are unchanged."""
    if not inputs.files or origin.source is None:
        return not inputs.files and origin.source is None
    if set(origin.places) & set(_places(inputs, folder)):
        return True
    file, earlier = inputs.files[0], existing(Path(origin.source))
    # Not a copy whose original is still there, or may be: the two could be edited apart.
    if not inputs.plan or (earlier.exists() and not earlier.samefile(file)):
        return False
    return file.resolve().is_relative_to(Path.cwd().resolve()) and (
        origin.content == _content(inputs.plan())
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
    if sign.name == COMPARISON_RECORD:
        return _Origin(folder.name, sign.name, [])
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
        _places(Inputs([existing(Path(source))]), folder) if source else [],
        _content(plan_from_json(told)) if sign.name == STORE_NAME else "",
    )


def _places(inputs: Inputs, folder: Path) -> list[str]:
    views = [[file.resolve() for file in inputs.files]]
    with suppress(ValueError):  # On Windows, no way leads from one drive to another.
        views.append([Path(os.path.relpath(file, folder.resolve())) for file in views[0]])
    texts = ("\n".join([*map(Path.as_posix, files), *inputs.parts]) for files in views if files)
    return [hash_of(unicodedata.normalize("NFC", text)) for text in texts]


def _content(plan: Plan) -> str:
    keys = shareable_keys(plan.experiment)
    tables = [keys | {"tournament": None}, *keys["tournament"]]
    asked = [{key: table[key] for key in table.keys() - _SET_BY_OPTIONS} for table in tables]
    return hash_of([asked, plan.variants[0].rules.fingerprint])


def _named(origin: _Origin) -> str:
    if origin.source is None:
        return say("{title} (built in Python)", title=shown(origin.title))
    return say("{title} (from {file})", title=shown(origin.title), file=origin.source)
