"""Follows a thing from its old name to its new one."""

from collections.abc import Mapping

from ..._base.mistakes import Key

Renamed = Mapping[tuple[str, str], str]
"""New names, by the table and the old name, as in {("cards", "jab"): "poke"}."""


def new_key(key: Key, renamed: Renamed) -> Key:
    """A character's own series follows both the character and the series of the common board."""
    pairs = zip(map(str, key[::2]), map(str, key[1::2]), strict=True)
    return tuple(part for pair in pairs for part in (pair[0], renamed.get(pair, pair[1])))


def surviving(old: list[Key], new: list[Key], renamed: Renamed) -> dict[Key, Key]:
    """The old key of each new thing that has one. A renamed thing may take a removed one's name."""
    kept = set(new)
    moved = {new_key(key, renamed): key for key in old if new_key(key, renamed) != key}
    stayed = {key: key for key in old if new_key(key, renamed) == key}
    return {now: before for now, before in (stayed | moved).items() if now in kept}
