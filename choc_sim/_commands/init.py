"""The `init` command: the files of a new project."""

import re
from pathlib import Path

from .._base.errors import InputError
from .._base.messages import say
from .._base.names import printable

_PACKAGE = Path(__file__).resolve().parents[1]
_SCHEMA_LINE = re.compile(r"\A#:schema .*\n")
_FIRST_KEY = re.compile(r"^(?=[^#\n])", re.MULTILINE)
_NAMES_ITS_RULES = re.compile(r"^rules = ", re.MULTILINE)


def starter_files() -> dict[str, str]:
    """The text of each, by its path in the project."""
    # A wheel carries the examples inside the package; a checkout has them at its top.
    examples = _PACKAGE / "_examples" if (_PACKAGE / "_examples").is_dir() else _PACKAGE.parent
    rules = _text(_PACKAGE / "_game" / "choc.toml")
    files = {"rules.toml": _with_schema(rules, "schemas/rules.schema.json")}
    for name, text in _texts(examples, "experiments/*.toml").items():
        line = "" if _NAMES_ITS_RULES.search(text) else 'rules = "../rules.toml"\n'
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


def write_new(path: Path, text: str) -> bool:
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
        file = path.open("x", encoding="utf-8")
    except FileExistsError:
        return False
    try:
        with file:
            file.write(text)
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
