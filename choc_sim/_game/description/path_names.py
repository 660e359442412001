"""Paths in a designer's words: "game.power_cost" is "power cost"."""

import re
from collections.abc import Sequence

from ..._base.messages import say, to_say
from ..._base.mistakes import Key, dotted
from ..._base.names import as_toml
from ..language.words import numbers_in
from ..tables.paths import follow, places_of
from ..tables.rulebook import Rulebook

_OF_GAME = {
    "start_life": to_say("starting life"),
    "hand_size": to_say("hand size"),
    "mana_pool": to_say("mana pool"),
    "power_cost": to_say("power cost"),
    "rolls": to_say("rolls a turn"),
    "extra_rolls": to_say("rolls of extra dice"),
    "start_mana": to_say("starting mana"),
    "max_turns": to_say("turn limit"),
}
_READINGS = {
    "overheal": to_say("healing above starting life"),
    "card_optional": to_say("optional cards"),
    "block_covers_card": to_say("blocks against cards"),
    "defence_on_miss": to_say("defence after a miss"),
    "defence_after_power": to_say("defence after a power"),
    "dying_counter": to_say("counters by the dying"),
    "standing_shield": to_say("standing shields"),
}
# The keys of a power, a face, a series, a card or a token.
_KEYS = {
    "damage": to_say("damage"),
    "heal": to_say("healing"),
    "mana": to_say("mana"),
    "steal": to_say("mana stolen"),
    "drain": to_say("mana drained"),
    "cost": to_say("cost"),
    "block": to_say("block"),
    "block_percent": to_say("share blocked"),
    "counter": to_say("counter"),
    "amount": to_say("amount"),
    "count": to_say("copies"),
    "kind": to_say("kind"),
    "max": to_say("limit"),
    "pattern": to_say("pattern"),
    "faces": to_say("faces"),
    "needs": to_say("dice needed"),
    "unblockable": to_say("unblockable"),
    "does": to_say("ability"),
    "start_life": to_say("starting life"),
    "defence": to_say("defence"),
    "power": to_say("power"),
}
_BETWEEN_STEPS = re.compile(r"[,;:.\n]")
_EVERY = {
    "characters": to_say("every character"),
    "cards": to_say("every card"),
    "series": to_say("every series"),
    "tokens": to_say("every token"),
    "defence": to_say("every face"),
}


def name_of(path: str | Key, rules: Rulebook) -> str:
    """It may hold `*`. A path that has no better name, such as a bot's, is left as it is."""
    parts = _parts(path, rules)
    return _in_its_step(parts, "N", rules) or _name(parts) or ".".join(parts)


def change_in_words(path: str | Key, value: object, rules: Rulebook) -> str:
    """As in "power cost 5", or "seat 2 starts with 3 mana"."""
    parts = _parts(path, rules)
    if in_its_step := _in_its_step(parts, value, rules):
        return in_its_step
    match parts:
        case ["game", "start_mana", seat] if seat != "*":
            return say("seat {seat} starts with {mana} mana", seat=seat, mana=value)
    name = name_of(path, rules)
    if isinstance(value, bool):
        return say("with {name}", name=name) if value else say("without {name}", name=name)
    return say(
        "{name} {value}", name=name, value=value if isinstance(value, str) else as_toml(value)
    )


def _parts(path: str | Key, rules: Rulebook) -> list[str]:
    """Only the rules know which dots are inside a name."""
    if not isinstance(path, str):
        return [dotted((part,)) for part in path]
    reach = next(follow([places_of(rules)], {path: None}, ()))
    return [*reach.path, *reach.rest]


def _in_its_step(parts: Sequence[str], value: object, rules: Rulebook) -> str | None:
    """A number of one ability among the words around it: "adder's power: foe gains 3 poison"."""
    if not (parts and parts[-1].isdigit() and _is_sentence(parts[:-1])) or "*" in parts:
        return None
    reach = next(follow([places_of(rules)], {".".join(parts[:-1]): None}, ()))
    sentence = reach.places[0].value if reach.places and not reach.rest else None
    if not isinstance(sentence, str) or not 0 < int(parts[-1]) <= len(numbers_in(sentence)):
        return None
    number = numbers_in(sentence)[int(parts[-1]) - 1]
    before = _BETWEEN_STEPS.split(sentence[: number.start])[-1]
    after = _BETWEEN_STEPS.split(sentence[number.end :])[0]
    owner = _name(parts[:-2]) if list(parts[-3:-1]) == ["power", "does"] else None
    step = f"{before}{value}{after}".strip()
    return say("{ability}: {step}", ability=owner or _name(parts[:-1]), step=step)


def _name(parts: Sequence[str]) -> str | None:
    match parts:
        case [*sentence, number] if number.isdigit() and _is_sentence(sentence):
            return say("number {number} in {ability}", number=number, ability=_name(sentence))
        case ["game", "on", moment]:
            return say("the game's {moment} ability", moment=moment)
        case [table, name, "on", moment]:
            return say("{owner}'s {moment} ability", owner=_entry(table, name), moment=moment)
        case ["game", "start_mana", seat] if seat != "*":
            return say("seat {seat}'s starting mana", seat=seat)
        case ["game", key, *_] if key in _OF_GAME:
            return say(_OF_GAME[key])
        case ["readings", key] if key in _READINGS:
            return say(_READINGS[key])
        case ["characters", name, "power", key] if key in _KEYS:
            owner = _entry("characters", name)
            return say("{owner}'s power {what}", owner=owner, what=say(_KEYS[key]))
        case ["characters", name, "defence" | "series" as table, which, key] if key in _KEYS:
            is_face = table == "defence" and which != "*"
            return say(
                "{owner}'s {what} on {where}",
                owner=_entry("characters", name),
                what=say(_KEYS[key]),
                where=say("face {face}", face=which) if is_face else _entry(table, which),
            )
        case [table, name, key] if table in _EVERY and key in _KEYS:
            return say("{owner}'s {what}", owner=_entry(table, name), what=say(_KEYS[key]))
    return None


def _is_sentence(parts: Sequence[str]) -> bool:
    return len(parts) > 2 and (parts[-1] == "does" or parts[-2] == "on") and bool(_name(parts))


def _entry(table: str, name: str) -> str:
    return say(_EVERY[table]) if name == "*" and table in _EVERY else name
