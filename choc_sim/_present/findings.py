"""One thing that a run shows, in plain sentences, and the caveats that several commands share."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from .._analysis import facts
from .._base.messages import all_of, say, say_count, to_say

Kind = Literal[
    "assumed",
    "partial",
    "timeouts",
    "misplayed",
    "alliances",
    "learning",
    "approximate",
    "answer",
    "agreement",
    "disagreement",
    "too_strong",
    "too_weak",
    "balanced",
    "undecided",
    "no_verdict",
    "exploitability",
    "cause",
    "picks",
    "helped",
    "no_help",
    "moved",
    "seats",
    "strategies",
    "cards",
    "suggestion",
    "prices",
    "length",
    "comebacks",
    "luck",
]
_MOST_NAMES = 4
_CAVEATS = "assumed", "partial", "timeouts", "misplayed", "alliances", "learning", "approximate"
_NOTES = {
    "character": to_say('The character {name} is approximate: "{note}".'),
    "series": to_say('The series {name} is approximate: "{note}".'),
    "card": to_say('The card {name} is approximate: "{note}".'),
    "token": to_say('The token {name} is approximate: "{note}".'),
}
_OWN_SERIES_NOTE = to_say('The series {name} of {owner} is approximate: "{note}".')


@dataclass(frozen=True)
class Finding:
    """One thing that a run shows. `text` is plain text, with the users' names in it as they are."""

    kind: Kind
    text: str
    subjects: tuple[str, ...] = ()
    """The characters, seats, cards or strategies that it is about."""
    variant: str | None = None
    tournament: str | None = None
    strategy: str | None = None
    _pieces: tuple[str, ...] = field(default=(), repr=False, compare=False)
    """The text, cut so that every second piece is a subject that a figure follows."""
    _sentences: tuple["Finding", ...] = field(default=(), repr=False, compare=False)
    """Of an answer. The last says what to do next."""
    _is_in_answer: bool = field(default=False, repr=False, compare=False)
    """Whether the answer says it already, or for a note, whether it touches the answer."""

    @property
    def is_caveat(self) -> bool:
        """Whether it bears on how everything else should be read."""
        return self.kind in _CAVEATS

    def __str__(self) -> str:
        return self.text


def reservation(fact: facts.Misplay | facts.Alliances | facts.Approximation) -> Finding:
    """The caveats that a run and a tuning share."""
    if isinstance(fact, facts.Misplay):
        return Finding("misplayed", _misplay(fact), fact.strategies)
    if isinstance(fact, facts.Alliances):
        text = say(
            "With 3 or 4 players, alliances and spite are not modelled, and at a real table they "
            "can change who wins."
        )
        return Finding("alliances", text)
    message = _OWN_SERIES_NOTE if fact.owner else _NOTES[fact.of]
    text = say(message, name=fact.name, owner=fact.owner, note=fact.note)
    return Finding("approximate", text, (fact.name,))


def _misplay(fact: facts.Misplay) -> str:
    count, bots = len(fact.strategies), all_of(fact.strategies)
    if fact.expert:
        return say_count(
            "These rules have abilities, which {bots} misplays: go by {expert}.",
            "These rules have abilities, which {bots} misplay: go by {expert}.",
            count,
            bots=bots,
            expert=fact.expert,
        )
    return say_count(
        "These rules have abilities, which {bots} misplays. Its verdicts may be far off: "
        "confirm them with expert, which plays abilities.",
        "These rules have abilities, which {bots} misplay. Their verdicts may be far off: "
        "confirm them with expert, which plays abilities.",
        count,
        bots=bots,
    )


def listed(items: Iterable[str]) -> str:
    """As in "a, b and c", cut short if there are many. Empty if there are none."""
    names = list(items)
    if len(names) > _MOST_NAMES + 2:
        names[_MOST_NAMES:] = [say_count("{count} more", "{count} more", len(names) - _MOST_NAMES)]
    return all_of(names)
