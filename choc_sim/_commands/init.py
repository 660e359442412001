"""The `init` command: the files of a new project."""

import re
from pathlib import Path
from typing import IO, Any

from .._base.errors import InputError
from .._base.messages import language, say, translated
from .._base.names import printable
from .._game.rules import DEFAULT_FILE, Rules
from .._game.workbooks.writing import workbook_of

_PACKAGE = Path(__file__).resolve().parents[1]
_SCHEMA_LINE = re.compile(r"\A#:schema .*\n")
_FIRST_KEY = re.compile(r"^(?=[^#\n])", re.MULTILINE)
_NAMES_ITS_RULES = re.compile(r"^rules = ", re.MULTILINE)
# What the catalogue translates in a TOML file: a block of comments, a comment at the end of a line,
# and the title.
_PASSAGE = re.compile(r'(?m)^#(?!:).*(?:\n#.*)*|(?<= )# .*|(?<=^title = ").*(?="$)')


def starter_files() -> dict[str, str | bytes]:
    """The content of each, by its path in the project."""
    # The workbook comes first, since `check` takes a newer one for one that has been edited.
    files: dict[str, str | bytes] = {"rules.xlsx": workbook_of(Rules.default())}
    for name, text in _toml_files().items():
        text = _PASSAGE.sub(lambda passage: translated(passage[0]), _SCHEMA_LINE.sub("", text))
        is_experiment = name.count("/") == 1
        if is_experiment:
            text = _FIRST_KEY.sub(_opening_keys(text), text, count=1)
        schema = "../" * name.count("/") + f"schemas/{'experiment' if is_experiment else 'rules'}"
        files[name] = f"#:schema {schema}.schema.json\n{text}"
    return (
        files
        | _texts(_examples(), "experiments/*.py")
        | _texts(_examples(), "notebooks/*.ipynb")
        | _texts(_PACKAGE, "schemas/*.json")
    )


def passages() -> dict[str, str]:
    """The messages of the TOML files, each with a file that has it."""
    return {
        passage: name for name, text in _toml_files().items() for passage in _PASSAGE.findall(text)
    }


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


def _examples() -> Path:
    """A wheel carries them inside the package; a checkout has them at its top."""
    return _PACKAGE / "_examples" if (_PACKAGE / "_examples").is_dir() else _PACKAGE.parent


def _toml_files() -> dict[str, str]:
    return {"rules.toml": _text(DEFAULT_FILE)} | _texts(_examples(), "experiments/**/*.toml")


def _opening_keys(experiment: str) -> str:
    other = say("or {file}", file='"../rules.xlsx"')
    rules = "" if _NAMES_ITS_RULES.search(experiment) else f'rules = "../rules.toml"  # {other}\n'
    return rules if language() == "en" else f'{rules}language = "{language()}"\n'


def _texts(root: Path, pattern: str) -> dict[str, str]:
    return {path.relative_to(root).as_posix(): _text(path) for path in sorted(root.glob(pattern))}


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8")
