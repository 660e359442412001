"""What the page can do to a draft. Each edit is one step of undo."""

from collections.abc import Iterable, Iterator
from itertools import count
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, StrictBool, StrictInt

from ..._base import limits
from ..._base.errors import InputError
from ..._base.messages import say, to_say
from ..._base.mistakes import Key, Mistake
from ..._base.names import shown, spelling
from ..._base.validation import bare, checked, inner, is_section
from ..._base.values import EntryName
from ..._game.language.words import same_word, token_name, words_of
from ..._game.rules import Rules
from ..._game.tables.components import MOMENTS, PATTERNS
from .draft import Draft, Keys, Table, new_id
from .recipes import RECIPES

# Longer than any that the rules take, so that the rules' own message says what is wrong.
Typed = Annotated[str, Field(max_length=2 * limits.SENTENCE_LENGTH)]
Place = Annotated[
    tuple[StrictInt | Annotated[str, Field(max_length=200)], ...], Field(min_length=1, max_length=6)
]
Value = StrictBool | StrictInt | Typed | Annotated[list[StrictInt], Field(max_length=6)] | None
RecipeNumber = Annotated[int, Field(ge=0, lt=len(RECIPES))]

_NEW: dict[Table, tuple[str, Keys]] = {
    "characters": (
        to_say("new character"),
        {"power": {"damage": 10}, "defence": [{}] * 6, "series": {}},
    ),
    "cards": (to_say("new card"), {"kind": "attack", "amount": 2, "count": 2}),
    "series": (to_say("new series"), {"pattern": "two_pairs", "damage": 2}),
    "tokens": (to_say("token"), {}),
}
_MOST = {
    "characters": limits.CHARACTERS,
    "cards": limits.CARD_TYPES,
    "series": limits.SERIES,
    "tokens": limits.TOKENS,
}


class _Edit(BaseModel):
    """`applied` raises LookupError for a place that the draft lacks."""

    model_config = ConfigDict(frozen=True, extra="forbid")


class Set(_Edit):
    do: Literal["set"]
    values: Annotated[list[tuple[Place, Value]], Field(min_length=1, max_length=8)]
    continues: bool = False
    """Whether it goes on typing where the last edit did, and so shares its step."""

    def applied(self, draft: Draft) -> Draft:
        for place, value in self.values:
            if not (_holds_one_value(draft, place) or (value is None and draft.is_stray(place))):
                raise LookupError(place)
            draft = draft.with_value(place, value)
        return draft


class Add(_Edit):
    do: Literal["add"]
    table: Table

    def applied(self, draft: Draft) -> Draft:
        name, keys = _NEW[self.table]
        return _with_new(draft, self.table, say(name), keys)


class Copy(_Edit):
    do: Literal["copy"]
    table: Table
    id: str

    def applied(self, draft: Draft) -> Draft:
        thing = draft.keys[self.table][self.id]
        return _with_new(draft, self.table, thing["name"], thing)


class Rename(_Edit):
    do: Literal["rename"]
    table: Table
    id: str
    name: Typed

    def applied(self, draft: Draft) -> Draft:
        things, name = draft.keys[self.table], _valid_name(self.table, self.name)
        if twin := _twin(self.table, name, (things[id]["name"] for id in things if id != self.id)):
            raise InputError(say("{name} is taken. Choose another name.", name=shown(twin)))
        if self.table == "tokens":
            tokens = [token["name"] for token in things.values()]
            draft = Draft(_reworded(draft.keys, tokens, things[self.id]["name"], name))
        return draft.with_value((self.table, self.id), _called(name, self.table, things[self.id]))


class Remove(_Edit):
    do: Literal["remove"]
    table: Table
    id: str

    def applied(self, draft: Draft) -> Draft:
        return draft.with_value((self.table, self.id), None)


class Move(_Edit):
    """Give a thing the position of another. Those in between close up."""

    do: Literal["move"]
    table: Table
    id: str
    to: str

    def applied(self, draft: Draft) -> Draft:
        things = draft.keys[self.table]
        order = [id for id in things if id != self.id]
        order.insert({id: at for at, id in enumerate(things)}[self.to], self.id)
        return draft.with_value((self.table,), {id: things[id] for id in order})


class OwnSeries(_Edit):
    """Give a character its own payout for a series of the board, or take that away."""

    do: Literal["own series"]
    character: str
    series: str
    has: bool

    def applied(self, draft: Draft) -> Draft:
        own = "characters", self.character, "series"
        draft.at(own)
        common = draft.keys["series"][self.series] if self.has else {}
        payout = {
            key: common[key] for key in common if key not in ("name", "pattern", "faces", "needs")
        }
        return draft.with_value((*own, self.series), payout if self.has else None)


class Cook(_Edit):
    """Follow a recipe of the cookbook: for a new thing, or for the one with this id."""

    do: Literal["cook"]
    recipe: RecipeNumber
    id: str | None = None

    def applied(self, draft: Draft) -> Draft:
        recipe = RECIPES[self.recipe]
        if recipe.table == "game":
            return _with_talent(draft, ("game",), recipe.keys)
        place = recipe.table, self.id or ""
        if recipe.table == "characters":
            return _with_talent(draft, place, recipe.keys)
        if not self.id:
            return _with_new(draft, recipe.table, recipe.name, recipe.keys)
        thing = recipe.keys | {"name": recipe.name}
        return draft.with_value(place, _called(draft.at(place)["name"], recipe.table, thing))


Edit = Annotated[
    Set | Add | Copy | Rename | Remove | Move | OwnSeries | Cook, Field(discriminator="do")
]


def _holds_one_value(draft: Draft, place: Key) -> bool:
    """Whether the rules have a number, a text or a flag there, in a thing that exists."""
    kind: Any = Rules
    holder: Any = draft.keys
    for part in place:
        is_field = is_section(bare(kind))
        if (kind := inner(kind, part)) is Any:
            return False
        holder = holder.get(part, {}) if is_field else holder[part]
    return place[-1] == "faces" or not (is_section(bare(kind)) or _is_collection(kind))


def _is_collection(kind: Any) -> bool:
    return getattr(bare(kind), "__origin__", None) in (dict, tuple)


def _with_new(draft: Draft, table: Table, name: str, keys: Keys) -> Draft:
    names = [thing["name"] for thing in draft.keys[table].values()]
    if len(names) >= _MOST[table]:
        raise InputError(say("There is no room for more: the limit is {most}.", most=_MOST[table]))
    free = next(each for each in _numbered(table, name) if not _twin(table, each, names))
    return draft.with_value((table, new_id()), _called(free, table, keys | {"name": name}))


def _called(name: str, table: Table, thing: Keys) -> Keys:
    """A series states the pattern that its name gave it. A token goes on speaking of itself."""
    old = thing["name"]
    if table == "series" and old in PATTERNS and not thing.keys() & {"pattern", "needs"}:
        thing = thing | {"pattern": old}
    if table == "tokens" and name != old:
        thing = _reworded(thing, [old], old, name)
    return thing | {"name": name}


def _numbered(table: Table, name: str) -> Iterator[str]:
    yield name
    stem = name[: limits.NAME_LENGTH - 3] + ("_" if table == "tokens" else " ")
    yield from (f"{stem}{number}" for number in count(2))


def _twin(table: Table, name: str, names: Iterable[str]) -> str | None:
    return (same_word if table == "tokens" else spelling)(name, names)


def _valid_name(table: Table, typed: str) -> str:
    mistakes: list[Mistake] = []
    name: str = checked(EntryName, typed, (), mistakes)
    if mistakes:
        raise InputError(mistakes[0].message)
    try:
        return token_name(name) if table == "tokens" else name
    except ValueError as error:
        raise InputError(str(error)) from None


def _reworded(value: Any, tokens: list[str], old: str, new: str, key: str = "") -> Any:
    """With a token's new name in every sentence."""
    if isinstance(value, dict):
        return {at: _reworded(entry, tokens, old, new, at) for at, entry in value.items()}
    if isinstance(value, list):
        return [_reworded(entry, tokens, old, new) for entry in value]
    if isinstance(value, str) and key in ("does", *MOMENTS):
        for word in reversed(words_of(value)):
            if word.kind == "NAME" and not word.noun and same_word(word.text, tokens) == old:
                value = value[: word.start] + new + value[word.end :]
    return value


def _with_talent(draft: Draft, owner: Key, keys: Keys) -> Draft:
    """A sentence joins any that its moment has. A power or a face replaces the old one."""
    moments = draft.at(owner).get("on", {})
    for moment, sentence in keys.get("on", {}).items():
        joined = f"{moments[moment]}; {sentence}" if moments.get(moment) else sentence
        draft = draft.with_value((*owner, "on", moment), joined)
    for at, face in enumerate(keys.get("defence", ())):
        draft = draft.with_value((*owner, "defence", at), face) if face else draft
    return draft.with_value((*owner, "power"), keys["power"]) if "power" in keys else draft
