"""Statements on variants: which is the fairest, whether it is enough, and what each moves."""

from ..._analysis import facts
from ..._analysis.verdicts import TOO_STRONG, TOO_WEAK
from ..._base.messages import say, say_count, to_say
from ..findings import Kind, listed
from .fairness import EVERYONE, off_fair
from .phrases import Phrases, Statement, marked, points, stated

_WITHIN = {
    "character": to_say("no character is more than {gap} from a fair share"),
    "seat": to_say("no seat is more than {gap} from a fair share"),
}
# By the character's verdict after the move.
_MOVES = {
    None: to_say("{variant} moves {character} most: {change} from {reference}, to {rate:.1%}"),
    TOO_STRONG: to_say(
        "{variant} moves {character} most: {change} from {reference}, to {rate:.1%}, "
        "which is too strong"
    ),
    TOO_WEAK: to_say(
        "{variant} moves {character} most: {change} from {reference}, to {rate:.1%}, "
        "which is too weak"
    ),
}
_SWINGS = {
    "turns": to_say("a game lasts from {low:.1f} turns with {lowest} to {high:.1f} with {highest}"),
    "worth": to_say(
        "a copy of {subject} is worth from {low:+.2f} points of win rate with {lowest} "
        "to {high:+.2f} with {highest}"
    ),
    "lift": to_say(
        "starting with {subject} in hand gives from {low:+.1f} points of win rate with {lowest} "
        "to {high:+.1f} with {highest}"
    ),
    "wins": to_say(
        "{subject} does best with {highest}, where it wins {high:.1%}, "
        "and worst with {lowest}, where it wins {low:.1%}"
    ),
    "seat": to_say("seat 1 wins from {low:.1%} with {lowest} to {high:.1%} with {highest}"),
}


@stated.register
def _choice(fact: facts.Choice, words: Phrases) -> Statement:
    best, reference, runner_up = fact.best, fact.reference, fact.runner_up
    rival = runner_up if best == reference else best
    fields = {
        "who": say(EVERYONE[fact.between]),
        "best": marked(words.variant(best.variant)),
        "within": say(_WITHIN[fact.between], gap=points(best.gap)),
        "reference": words.variant(reference.variant),
        "before": points(reference.gap),
        "length": _length(best.turns, reference.turns),
    }
    if fact.helps:
        if fact.is_close:
            close = words.variant(runner_up.variant)
            fields["best"] = say("{best}, or {close}", best=fields["best"], close=close)
        message = (
            to_say(
                "the fairest choice for {who} is {best}: {within}, against {before} with "
                "{reference}, and {length}"
            )
            if fact.repeats_reference
            else to_say("the fairest choice is {best}: {within}, and {length}")
        )
    elif best == reference and not fact.is_close:
        fields |= {"reference": words.variant(runner_up.variant), "before": points(runner_up.gap)}
        message = to_say(
            "nothing is fairer to {who} than {best}: {within}, against {before} with "
            "{reference}, the next best, and {length}"
        )
    elif reference in (best, runner_up) and fact.third:
        fields |= {
            "best": marked(words.variant(rival.variant)),
            "reference": marked(fields["reference"]),
            "within": say(_WITHIN[fact.between], gap=fields["before"]),
            "third": words.variant(fact.third.variant),
            "gap": points(fact.third.gap),
            "length": say(
                "a game lasts {one:.1f} or {other:.1f} turns",
                one=reference.turns,
                other=rival.turns,
            ),
        }
        message = to_say(
            "{reference} and {best} tie as the fairest for {who}: {within}, against {gap} with "
            "{third}, the next best, and {length}"
        )
    else:
        fields |= {
            "best": marked(words.variant(rival.variant)),
            "reference": marked(fields["reference"]),
            "within": say(_WITHIN[fact.between], gap=fields["before"]),
            "after": points(rival.gap),
            "length": _length(rival.turns, reference.turns),
        }
        message = to_say(
            "nothing is shown to be fairer to {who} than {reference}, where {within}; {best} is "
            "too close to call ({after}), and with it {length}"
        )
    kind: Kind = "helped" if fact.helps else "no_help"
    text = say(message, **fields)
    if fact.on_won_games:
        text = say("{choice} (gaps count only the games that have a winner)", choice=text)
    return Statement(kind, text, (), fact.setting, "variant")


def _length(turns: float, before: float) -> str:
    if round(turns, 1) == round(before, 1):
        return say("a game lasts {turns:.1f} turns", turns=turns)
    return say("a game lasts {turns:.1f} turns instead of {before:.1f}", turns=turns, before=before)


@stated.register
def _enough(fact: facts.Enough, words: Phrases) -> Statement:
    verdict, subjects = fact.verdict, tuple[str, ...]()
    if isinstance(verdict, facts.Unfair):
        off, subjects = off_fair(verdict, words), (*verdict.strong, *verdict.weak)
        if fact.hopeless:
            text = say(
                "none of the {count:,} choices is enough: even with {variant}, {verdicts}",
                variant=words.variant(fact.setting.variant),
                count=fact.hopeless,
                verdicts=off,
            )
        else:
            text = say("that is not enough: {verdicts}", verdicts=off)
    elif isinstance(verdict, facts.Balanced):
        text = say(
            "that is enough: every character is surely within your tolerance of {tolerance}",
            tolerance=words.tolerance,
        )
    else:
        text = say(
            "these games cannot tell whether that brings every character within your tolerance "
            "of {tolerance}",
            tolerance=words.tolerance,
        )
    return Statement("helped", text, subjects, fact.setting, "variant")


@stated.register
def _move(fact: facts.Move, words: Phrases) -> Statement:
    change = to_say("up {points}") if fact.change > 0 else to_say("down {points}")
    text = say(
        _MOVES.get(fact.verdict, _MOVES[None]),
        variant=marked(words.variant(fact.setting.variant)),
        character=marked(fact.character),
        change=say(change, points=points(fact.change)),
        reference=words.variant(fact.compared_to),
        rate=fact.rate,
    )
    return Statement("moved", text, (fact.character,), fact.setting, "variant")


@stated.register
def _readings(fact: facts.Readings, words: Phrases) -> Statement:
    moves = listed(
        say(
            "{variant} ({character} {change:+.1f})",
            variant=marked(words.variant(move.setting.variant)),
            character=move.character,
            change=move.change * 100,
        )
        for move in fact.moves
    )
    if fact.moves:
        text = say_count(
            "{count} reading in {tried:,} moves a character by more than {tolerance}: {moves}",
            "{count} readings in {tried:,} move a character by more than {tolerance}: {moves}",
            len(fact.moves),
            tried=fact.tried,
            tolerance=words.tolerance,
            moves=moves,
        )
    else:
        text = say(
            "no reading is shown to move a character by more than {tolerance}",
            tolerance=words.tolerance,
        )
    subjects = tuple(dict.fromkeys(move.character for move in fact.moves))
    return Statement("moved", text, subjects, fact.setting, "variant")


@stated.register
def _other_readings(fact: facts.OtherReadings, words: Phrases) -> Statement:
    if fact.undecided:
        text = say(
            "more games would tell whether {variants} might move one that far",
            variants=listed(map(words.variant, fact.undecided)),
        )
    else:
        text = say_count(
            "the other one surely moves nobody that far",
            "the other {count:,} surely move nobody that far",
            len(fact.harmless),
        )
    return Statement("moved", text, (), fact.setting, "variant")


@stated.register
def _swing(fact: facts.Swing, words: Phrases) -> Statement:
    scale = 100 if fact.of in ("worth", "lift") else 1
    fields = {
        "subject": marked(fact.subject),
        "lowest": marked(words.variant(fact.lowest[0])),
        "highest": marked(words.variant(fact.highest[0])),
        "low": fact.lowest[1] * scale,
        "high": fact.highest[1] * scale,
    }
    text, subjects = say(_SWINGS[fact.of], **fields), tuple(filter(None, [fact.subject]))
    if fact.of in ("wins", "seat"):
        return Statement("moved", text, subjects, fact.setting, "everything")
    return Statement("cards" if subjects else "length", text, subjects, fact.setting, "variant")
