"""What a run may ask besides who wins. Each question is answered by playing line-ups again."""

from dataclasses import dataclass
from typing import Any, Literal, get_args

from .._base.mistakes import Key, dotted
from .._game.rules import Rules

Part = Literal["life", "power", "defence", "series", "abilities"]
PARTS: tuple[Part, ...] = get_args(Part)
_KEY_OF_PART = {"life": "start_life", "abilities": "on"}


@dataclass(frozen=True)
class Price:
    """What is one more of a number worth?"""

    key: Key
    value: int
    """The number, plus one."""


@dataclass(frozen=True)
class Exchange:
    """How would a character do with this part of another?"""

    character: str
    part: Part
    donor: str


@dataclass(frozen=True)
class Retouch:
    """What would a card be worth with another amount or cost?"""

    key: Key
    value: int
    strategy: str
    blank_seat: int | None
    """The seat in which the card does nothing, if any."""

    @property
    def card(self) -> str:
        return str(self.key[1])


@dataclass(frozen=True)
class Challenge:
    """How much can a bot gain that has learnt to beat the one at the table?"""

    seat: int | None
    """The challenger's. With none, these are the games that it is compared to."""


Question = Price | Exchange | Retouch | Challenge
_KINDS = {kind.__name__: kind for kind in get_args(Question)}


def rules_asked_about(question: Question, rules: Rules) -> Rules:
    """It raises if a changed number makes the rules invalid."""
    if isinstance(question, Price | Retouch):
        return rules.changed({dotted(question.key): question.value})
    if isinstance(question, Challenge):
        return rules
    key, characters = _KEY_OF_PART.get(question.part, question.part), rules.characters
    part = {key: getattr(characters[question.donor], key)}
    exchanged = characters[question.character].model_copy(update=part)
    # The character as it was stays, under a name that no seat can have, so nothing compiles anew.
    kept = {"": characters[question.character]}
    return rules._with(characters=characters | {question.character: exchanged} | kept)


def question_to_json(question: Question) -> dict[str, Any]:
    return {"kind": type(question).__name__, **vars(question)}


def question_from_json(data: dict[str, Any]) -> Question:
    fields = {name: tuple(value) if name == "key" else value for name, value in data.items()}
    question: Question = _KINDS[fields.pop("kind")](**fields)
    return question
