"""Rules as the page shows them: as they were typed, mistakes included.

A draft has the keys of a rules file, except that each character, card, series and token lies under
an id, and holds its own name. So a thing stays itself when it is renamed. A character's version of
a series on the common board has that series' id, and no name.
"""

import json
import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import getitem
from typing import Any, Literal, Self, get_args

from pydantic import TypeAdapter

from ..._base.mistakes import Key, Mistake, MistakesError
from ..._base.names import spelling
from ..._base.validation import inner
from ..._game.rules import Rules
from ..._game.saving.as_written import defaults_of
from ..._game.saving.edited_files import is_same_game
from ..._game.saving.renaming import Renamed
from ..._game.tables.components import KINDS_WITHOUT_AMOUNT, KINDS_WITHOUT_COST, Game, Readings

Keys = dict[str, Any]
Table = Literal["characters", "cards", "series", "tokens"]
TABLES: tuple[Table, ...] = get_args(Table)
_ANYTHING = TypeAdapter[Any](Any)


@dataclass(frozen=True, eq=False)
class Draft:
    """It never changes, so drafts share whatever an edit leaves alone."""

    keys: Keys

    def __eq__(self, other: object) -> bool:
        """The order of things counts."""
        return isinstance(other, Draft) and (self.keys, self._order) == (other.keys, other._order)

    @classmethod
    def of(cls, rules: Rules | Keys, like: "Draft | None" = None) -> Self:
        """Of rules, or of what `as_written` gives. Things take their namesakes' ids in `like`."""
        known = like.keys if like else {table: {} for table in TABLES}
        keys = _with_defaults(Rules, _stated(rules), "name", "assumed")
        keys["game"] = _with_defaults(Game, keys.get("game", {}), "start_mana", "max_turns")
        keys["readings"] = defaults_of(Readings) | keys.get("readings", {})
        keys |= {table: _with_ids(keys.get(table, {}), known[table]) for table in TABLES}
        board = _ids(keys["series"])
        for id, character in keys["characters"].items():
            own = _with_ids(
                character.get("series", {}), known["characters"].get(id, {}).get("series", {})
            )
            character["series"] = {
                board.get(series["name"], at): _unnamed(series)
                if series["name"] in board
                else series
                for at, series in own.items()
            }
        return cls(keys)

    @property
    def rules(self) -> Rules | None:
        """None while there are mistakes."""
        return self._checked[0]

    @property
    def mistakes(self) -> tuple[Mistake, ...]:
        """Their keys are those of a rules file. `place_of` finds them here."""
        return self._checked[1]

    def is_alike(self, other: "Draft") -> bool:
        """Whether a file would hold the same, however each was typed."""
        own, others = self.rules, other.rules
        return is_same_game(own, others) if own and others else self == other

    def is_stray(self, place: Key) -> bool:
        """Whether it is an unknown key of the file, which has no field and can only be removed."""
        kind: Any = Rules
        keys = (key for key, *_ in self.mistakes if self.place_of(key) == place)
        return any(reduce(inner, key, kind) is Any for key in keys)

    def at(self, place: Key) -> Any:
        keys: Any = self.keys
        return reduce(getitem, place, keys)

    def with_value(self, place: Key, value: Any) -> Self:
        """None removes what is there."""
        return type(self)(_put(self.keys, place, value))

    def place_of(self, key: Key) -> Key:
        """Where a key of a rules file lies in this draft, as far as it can be followed."""
        match key:
            case ("characters", str(name), "series", str(series), *rest):
                owner = self.place_of(("characters", name))
                return _within((*owner, "series"), self._own_series(self.at(owner)), series, rest)
            case (str(table), str(name), *rest) if table in TABLES:
                return _within((table,), self.keys[table], name, rest)
        return key

    def renamed_since(self, earlier: "Draft") -> Renamed:
        return {
            (table, old["name"]): new["name"]
            for table in TABLES
            for id, old in earlier.keys[table].items()
            if (new := self.keys[table].get(id)) and new["name"] != old["name"]
        }

    def changed_as(self, before: "Draft", after: "Draft") -> Self:
        """With the changes that lead from `before` to `after`. Where both changed, those win."""
        return type(self)(_merged(self.keys, before.keys, after.keys))

    @property
    def _order(self) -> list[list[str]]:
        return [list(self.keys[table]) for table in TABLES]

    @cached_property
    def _checked(self) -> tuple[Rules | None, tuple[Mistake, ...]]:
        keys = _without_blanks(self.keys)
        for character in keys["characters"].values():
            character["series"] = _by_name(self._own_series(character))
        keys["cards"] = {id: _suiting_its_kind(card) for id, card in keys["cards"].items()}
        try:
            return Rules(**keys | {table: _by_name(keys[table]) for table in TABLES}), ()
        except MistakesError as error:
            return None, error.mistakes

    def _own_series(self, character: Keys) -> Keys:
        """With their names. One whose series has left the board goes with it."""
        board = self.keys["series"]
        return {
            id: series if "name" in series else series | {"name": board[id]["name"]}
            for id, series in character["series"].items()
            if "name" in series or id in board
        }


def new_id() -> str:
    """It starts with a letter, since JavaScript would sort keys that are numbers."""
    return f"n{secrets.token_hex(6)}"


def _stated(value: Any) -> Any:
    return _ANYTHING.dump_python(value, mode="json", exclude_defaults=True)


def _with_defaults(section: type[Rules | Game], keys: Keys, *names: str) -> Keys:
    """For the keys whose fields are always on the page."""
    return {name: _stated(defaults_of(section)[name]) for name in names} | keys


def _ids(things: Keys) -> dict[str, str]:
    return {thing["name"]: id for id, thing in things.items() if "name" in thing}


def _with_ids(named: Keys, known: Keys) -> Keys:
    ids = _ids(known)
    return {ids.get(name) or new_id(): {**thing, "name": name} for name, thing in named.items()}


def _by_name(things: Keys) -> Keys:
    return {thing["name"]: _unnamed(thing) for thing in things.values()}


def _unnamed(thing: Keys) -> Keys:
    return {key: value for key, value in thing.items() if key != "name"}


def _within(table: Key, things: Keys, name: str, rest: list[str | int]) -> Key:
    ids = _ids(things)
    return (*table, ids[found], *rest) if (found := spelling(name, ids)) else table


def _without_blanks(value: Any) -> Any:
    """A field that is emptied stays on the page, and counts as left out."""
    if isinstance(value, dict):
        return {key: _without_blanks(entry) for key, entry in value.items() if entry != ""}
    return list(map(_without_blanks, value)) if isinstance(value, list) else value


def _suiting_its_kind(card: Keys) -> Keys:
    """The draft keeps what another kind had, so that trying a kind out loses nothing."""
    unused = {"amount": KINDS_WITHOUT_AMOUNT, "cost": KINDS_WITHOUT_COST}
    stated = card if "does" in card or card.get("kind") == "special" else {"amount": 0} | card
    return {
        key: value for key, value in stated.items() if card.get("kind") not in unused.get(key, ())
    }


def _put(holder: Any, place: Key, value: Any) -> Any:
    first, *rest = place
    if rest:
        inner = holder[first] if isinstance(first, int) else holder.get(first, {})
        value = _put(inner, tuple(rest), value)
    changed = holder.copy()
    if value is None and isinstance(changed, dict):
        changed.pop(first, None)
    else:
        changed[first] = value
    return changed


def _merged(own: Any, before: Any, after: Any) -> Any:
    if json.dumps(before) == json.dumps(after):  # Unlike ==, this sees a change of order.
        return own
    if isinstance(after, Mapping) and isinstance(own, Mapping):
        before = before or {}
        was_moved = [key for key in before if key in after] != [
            key for key in after if key in before
        ]
        order = {**after, **own} if was_moved else {**own, **after}
        entries = {key: _merged(own.get(key), before.get(key), after.get(key)) for key in order}
        return {key: entry for key, entry in entries.items() if entry is not None}
    if all(isinstance(each, list) and len(each) == len(own) for each in (own, before, after)):
        return list(map(_merged, own, before, after))
    return after
