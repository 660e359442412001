"""The output folder of a tuning, in which it replaces or removes only its own unedited files."""

import hashlib
import os
from collections.abc import Mapping
from pathlib import Path

from ..._base.errors import InputError
from ..._base.files import write_atomically
from ..._base.messages import say
from ..._base.writing import write_all
from ..._play.folder import TUNING_FOLDER, TUNING_REPORT, has_held_a_run, writing_in
from ..._play.tune_tables import MOST_PROPOSALS

REPORT = "report.html"
_WRITTEN = Path(TUNING_FOLDER, "written.sha256")


def rules_name(proposal: int) -> str:
    """Proposals count from 1."""
    return "rules.toml" if proposal == 1 else f"rules_{proposal}.toml"


def changes_name(proposal: int) -> str:
    return "changes.csv" if proposal == 1 else f"changes_{proposal}.csv"


def refuse_to_replace(folder: Path, proposals: int, rules_file: Path | None) -> None:
    names = _names(proposals)
    for output in map(folder.joinpath, names):
        if _is_same(output, rules_file):
            raise InputError(
                say(
                    "{file} holds the rules that tune starts from, and its result would replace "
                    "them. Choose another output folder.",
                    file=output,
                )
            )
    names += [TUNING_REPORT, *([] if has_held_a_run(folder) else [REPORT])]
    foreign = [name for name in names if os.path.lexists(folder / name) and not _ours(folder, name)]
    if foreign:
        raise InputError(
            say(
                "{folder} has {files}, which tune would replace, but did not write or "
                "has been edited since. Move that away, or choose another output folder.",
                folder=folder,
                files=", ".join(foreign),
            )
        )


def write_files(
    folder: Path, files: Mapping[str, bytes], proposals: int, rules_file: Path | None
) -> None:
    with writing_in(folder):
        refuse_to_replace(folder, proposals, rules_file)  # Again: a search leaves time to edit.
        digests = sorted({*_digests(folder), *map(_digest, files.values())})
        write_atomically(folder / _WRITTEN, b"\n".join(digests))
        write_all((folder / name, data) for name, data in files.items())
        # The further proposals of an earlier tuning would pass for those of this one.
        for name in _names(MOST_PROPOSALS):
            if (
                name not in files
                and _ours(folder, name)
                and not _is_same(folder / name, rules_file)
            ):
                (folder / name).unlink()


def _names(proposals: int) -> list[str]:
    return [name(at + 1) for at in range(proposals) for name in (rules_name, changes_name)]


def _is_same(output: Path, rules_file: Path | None) -> bool:
    return bool(
        rules_file and output.exists() and rules_file.exists() and output.samefile(rules_file)
    )


def _ours(folder: Path, name: str) -> bool:
    path = folder / name
    return path.is_file() and _digest(path.read_bytes()) in _digests(folder)


def _digests(folder: Path) -> list[bytes]:
    return (folder / _WRITTEN).read_bytes().split() if (folder / _WRITTEN).is_file() else []


def _digest(data: bytes) -> bytes:
    return hashlib.sha256(data).hexdigest().encode()
