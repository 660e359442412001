"""Edits that name things as a designer does, and not by id."""

from pathlib import Path

from pydantic import TypeAdapter

from choc_sim import Rules
from choc_sim._studio.editing.draft import Draft
from choc_sim._studio.editing.edits import Edit

SMALL = Path(__file__).with_name("small.toml")
MARSH = Path(__file__).parents[2] / "experiments" / "games" / "marsh.toml"
_EDITS = TypeAdapter(Edit)


def draft_of(path):
    return Draft.of(Rules.from_file(path))


def edited(draft, do, table=None, named=None, **keys):
    keys |= {"table": table} if table and do != "cook" else {}
    keys |= {"id": draft.place_of((table, named))[1]} if named else {}
    return _EDITS.validate_python({"do": do, **keys}).applied(draft)


def with_value(draft, *key_and_value):
    *key, value = key_and_value
    return edited(draft, "set", values=[(draft.place_of(tuple(key)), value)])
