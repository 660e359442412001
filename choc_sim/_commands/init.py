"""The `init` command: the files of a new project."""

import re
from pathlib import Path
from typing import IO, Any

from .._base.errors import InputError
from .._base.messages import say
from .._base.names import printable
from .._game.rules import Rules
from .._game.workbooks.writing import workbook_of

_PACKAGE = Path(__file__).resolve().parents[1]
_SCHEMA_LINE = re.compile(r"\A#:schema .*\n")
_FIRST_KEY = re.compile(r"^(?=[^#\n])", re.MULTILINE)
_NAMES_ITS_RULES = re.compile(r"^rules = ", re.MULTILINE)
_RULES_LINE = 'rules = "../rules.toml"  # or "../rules.xlsx"\n'


def starter_files() -> dict[str, str | bytes]:
    """The content of each, by its path in the project."""
    # A wheel carries the examples inside the package; a checkout has them at its top.
    examples = _PACKAGE / "_examples" if (_PACKAGE / "_examples").is_dir() else _PACKAGE.parent
    rules = _text(_PACKAGE / "_game" / "choc.toml")
    # The workbook comes first, since `check` takes a newer one for one that has been edited.
    files: dict[str, str | bytes] = {
        "rules.xlsx": workbook_of(Rules.default()),
        "rules.toml": _with_schema(rules, "schemas/rules.schema.json"),
    }
    for name, text in _texts(examples, "experiments/*.toml").items():
        line = "" if _NAMES_ITS_RULES.search(text) else _RULES_LINE
        pointed = _FIRST_KEY.sub(line, text, count=1)
        files[name] = _with_schema(pointed, "../schemas/experiment.schema.json")
    for name, text in _texts(examples, "experiments/games/*.toml").items():
        files[name] = _with_schema(text, "../../schemas/rules.schema.json")
    return (
        files
        | _texts(examples, "experiments/*.py")
        | _texts(examples, "notebooks/*.ipynb")
        | _texts(_PACKAGE, "schemas/*.json")
    )


def write_new(path: Path, content: str | bytes) -> bool:
    """Write the file unless something has its name. Returns whether it was written."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            say(
                "{path} cannot be made a folder: {reason}. Choose another place.",
                path=printable(str(path.parent)),
                reason=error.strerror,
            )
        ) from None
    try:
        file: IO[Any] = (
            path.open("xb") if isinstance(content, bytes) else path.open("x", encoding="utf-8")
        )
    except FileExistsError:
        return False
    try:
        with file:
            file.write(content)
    except BaseException:
        path.unlink()  # Half a file would be kept as the user's own the next time.
        raise
    return True


def _with_schema(text: str, schema: str) -> str:
    return f"#:schema {schema}\n{_SCHEMA_LINE.sub('', text)}"


def _texts(root: Path, pattern: str) -> dict[str, str]:
    return {path.relative_to(root).as_posix(): _text(path) for path in sorted(root.glob(pattern))}


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8")
