"""Words the refusal of a cell that holds no sentence of the language, with one that would work."""

import re
from collections.abc import Iterator
from typing import cast

from ..._base.messages import all_of, say
from ..._base.mistakes import Key
from ..._base.names import shown
from ..language.effects import Moment
from ..language.grammar import parse
from ..language.slips import could_be_token
from ..language.words import SentenceError
from .entries import KIND_AS_SENTENCE
from .forms import NO_MOMENT
from .layouts import OWNER, SERIES
from .prose import Gist, gist_of, is_allowed
from .reading import Record, Table
from .terms import KINDS, MOMENTS

_EXAMPLES = {"attack": "deal 2, gain 1 life", "defend": "block 2, gain 1 life"}
_LIKE_A_FORMULA = re.compile(r"[<>=*_]")
_OF_A_SERIES = re.compile(
    r"(?i)\b(?:paires?|pairs?|brelan|suite|straight|main pleine|full|carré|of a kind)\b"
)
_TALENT_MOMENTS: tuple[Moment, ...] = ("turn_start", "attack", "defend")
_MOST_NEW_TOKENS = 4


def undeclared_tokens(sentence: str, tokens: tuple[str, ...]) -> tuple[str, ...]:
    """The words that would make it a sentence, if they were tokens."""
    new: tuple[str, ...] = ()
    while (error := _error(sentence, tokens + new)) and len(new) < _MOST_NEW_TOKENS:
        if not (error.unknown and could_be_token(error.unknown, tokens)):
            break
        new += (error.unknown,)
    return () if error else new


def refusal(table: Table, record: Record, path: Key, tokens: tuple[str, ...]) -> str | None:
    """None if the value at `path` is a sentence."""
    text = record.values[path]
    error = _error(text, tokens)
    if path[-1] == NO_MOMENT:
        return " ".join(_on_a_talent(text, error, tokens))
    if not error:
        return None
    if _LIKE_A_FORMULA.search(text) or undeclared_tokens(text, tokens):
        return str(error)
    is_defence = path[0] == "defence" or record.values.get(("kind",)) == "shield"
    moment = cast(Moment, path[-1] if path[-1] != "does" else "defend" if is_defence else "attack")
    gist = gist_of(text)
    gist.fit(moment)
    opening = say("{text} is not a sentence that the lab reads.", text=shown(text))
    is_kind = gist.notes.get("kind", "") == record.values.get(("kind",))
    if not (
        gist.works(moment, tokens)
        or (not gist.actions and "kind" in gist.notes and record.key[:1] == ("cards",))
    ):
        example = gist.worded(_EXAMPLES.get(moment, "gain 1 mana"))
        return " ".join(
            [
                opening,
                str(error),
                say("One that works here is {sentence}.", sentence=shown(example)),
            ]
        )
    if record.key[:1] == ("cards",):
        advice = list(_on_a_card(table, record, gist, is_kind))
    else:
        advice = [_nearby(_as_a_power(gist) if path[0] == "power" else gist.sentence())]
    return " ".join([opening, *advice, *_remainder(gist)])


def _error(sentence: str, tokens: tuple[str, ...]) -> SentenceError | None:
    try:
        parse(sentence, tokens)
    except SentenceError as error:
        return error
    return None


def _nearby(sentence: str) -> str:
    return say('A nearby one is "{sentence}".', sentence=sentence)


def _on_a_card(table: Table, card: Record, gist: Gist, tells_its_kind: bool) -> Iterator[str]:
    kind, amount = card.values.get(("kind",)), card.values.get(("amount",))
    own = KIND_AS_SENTENCE.get(str(kind), "").format(r"(\d+)")
    first = re.fullmatch(own, gist.actions[0]) if gist.actions and "if" not in gist.notes else None
    rest = gist.sentence(gist.actions[1:] if first else gist.actions)
    column = table.title(("amount",))
    if first and amount and int(first[1]) != amount:
        yield say(
            "It tells of {number}, and the column {column} has {amount}: keep the right one there.",
            number=int(first[1]),
            column=column,
            amount=amount,
        )
    if first and not amount:
        yield _nearby(gist.sentence())
        if rest:
            yield say(
                'Better still, write {number} in the column {column}, and here only "{sentence}".',
                number=int(first[1]),
                column=column,
                sentence=rest,
            )
        else:
            yield say(
                "Better still, write {number} in the column {column}, and empty this cell.",
                number=int(first[1]),
                column=column,
            )
    elif (first or tells_its_kind) and rest:
        yield say(
            'The card\'s kind does the first part. For the rest, write "{sentence}".', sentence=rest
        )
    elif first or tells_its_kind:
        yield say("The card's kind does that already, so empty this cell.")
    elif rest:
        yield _nearby(rest)
    if "kind" in gist.notes and not tells_its_kind:
        yield say(
            "It tells of a card of the kind {kind}.", kind=shown(KINDS.said(gist.notes["kind"]))
        )
    elif kind == "extra_dice" and not tells_its_kind:
        yield say(
            "If it gives no extra dice, make its kind {kind}.", kind=shown(KINDS.said("special"))
        )
    if "cost" in gist.notes and not card.values.get(("cost",)):
        yield say(
            "Write its cost of {cost} in the column {column}.",
            cost=int(gist.notes["cost"]),
            column=table.title(("cost",)),
        )


def _as_a_power(gist: Gist) -> str:
    """With its damage and healing as numbers, which every bot understands."""
    numbers = {"cost": gist.notes["cost"]} if "cost" in gist.notes else {}
    rest = []
    for action in gist.actions:
        plain = "if" not in gist.notes and re.fullmatch(
            r"deal (?P<damage>\d+)|gain (?P<heal>\d+) life", action
        )
        if plain and (key := str(plain.lastgroup)) not in numbers:
            numbers[key] = plain[key]
        else:
            rest.append(action)
    opening = gist.worded(", ".join(f"{key} {number}" for key, number in numbers.items()))
    return "; ".join(filter(None, [opening, gist.sentence(rest)]))


def _on_a_talent(text: str, error: SentenceError | None, tokens: tuple[str, ...]) -> Iterator[str]:
    yield say("{text} must open with the moment at which it happens.", text=shown(text))
    gist = gist_of(text)
    if error and _OF_A_SERIES.search(text) and gist.works("attack", tokens):
        yield say(
            "What follows a series goes among the series instead: repeat that series' row, with "
            'this name in the column {column} and the effect "{sentence}".',
            column=shown(SERIES.column(OWNER).term.said()),
            sentence=gist.sentence(),
        )
        gist.left_out = [words for words in gist.left_out if not _OF_A_SERIES.search(words)]
        yield from _remainder(gist)
        return
    if stated := cast(Moment | None, gist.notes.get("at")):
        gist.fit(stated)
    for moment in [stated] if stated else _TALENT_MOMENTS:
        if gist.works(moment, tokens) if error else is_allowed(text, moment, list(tokens)):
            term = MOMENTS.terms[moment]
            label = f"{term.spellings[1]} :" if gist.is_french else f"{term.label}:"
            yield _nearby(f"{label} {gist.sentence() if error else text}")
            yield from _remainder(gist) if error else ()
            return
    yield say(
        "One that works is {sentence}. The moments are {moments}.",
        sentence=shown(f"{MOMENTS.said('turn_start')}: gain 1 mana"),
        moments=all_of(map(shown, MOMENTS.choices())),
    )


def _remainder(gist: Gist) -> Iterator[str]:
    for token in gist.tokens:
        yield say(
            'That needs a token {name}, with "{sentence}" in the column {column}.',
            name=shown(gist.worded(token.name)),
            sentence=gist.worded(token.ability),
            column=shown(MOMENTS.said(token.moment)),
        )
    if gist.left_out:
        yield say("That leaves out {words}.", words=all_of(map(shown, gist.left_out)))
