"""Statements on cards: which are dead or overpowered, what each is worth, and what mends them."""

from collections.abc import Iterable

from ..._analysis import facts
from ..._base.messages import say, say_count, to_say
from ..findings import listed
from ..quantities import signed
from .phrases import Phrases, Statement, marked, quoted, stated

_MOST_CARDS = 3
# By whether cards were measured against a blank, whether some help, and whether some harm.
_EFFECTS = {
    (True, True, False): to_say("a player would most miss {best}, in points of win rate"),
    (True, False, True): to_say("a blank does better than {worst}, in points of win rate"),
    (True, True, True): to_say(
        "a player would most miss {best}, and a blank does better than {worst}, "
        "in points of win rate"
    ),
    (False, True, False): to_say("an opening hand gains most from {best}, in points of win rate"),
    (False, False, True): to_say("the weakest start is with {worst}, in points of win rate"),
    (False, True, True): to_say(
        "an opening hand gains most from {best}, and the weakest start is with {worst}, "
        "in points of win rate"
    ),
    (False, False, False): to_say("no card is shown to make a better or a worse opening hand"),
}


@stated.register
def _effects(fact: facts.CardEffects, words: Phrases) -> Statement:
    best = [(name, effect) for name, effect in fact.effects.items() if effect > 0]
    worst = [(name, effect) for name, effect in reversed(fact.effects.items()) if effect < 0]
    fields = {
        side: _with_effects(cards[:_MOST_CARDS])
        for side, cards in (("best", best), ("worst", worst))
    }
    text = say(_EFFECTS[fact.against_blank, bool(best), bool(worst)], **fields)
    return Statement("cards", text, tuple(fact.effects), fact.setting, "variant")


@stated.register
def _verdicts(fact: facts.CardVerdicts, words: Phrases) -> Statement:
    overpowered = say_count(
        "{cards} is overpowered, worth over three times a typical card",
        "{cards} are overpowered, worth over three times a typical card",
        len(fact.overpowered),
        cards=listed(map(marked, fact.overpowered)),
    )
    dead = say_count(
        "{cards} is dead, worth under a quarter of a typical card",
        "{cards} are dead, worth under a quarter of a typical card",
        len(fact.dead),
        cards=listed(map(marked, fact.dead)),
    )
    if fact.overpowered and fact.dead:
        text = say("{one}, and {other}", one=overpowered, other=dead)
    elif fact.overpowered or fact.dead:
        text = overpowered if fact.overpowered else dead
    elif fact.undecided:
        text = say(
            "no card is shown to be dead or overpowered, but these games cannot clear {cards}",
            cards=listed(map(marked, fact.undecided)),
        )
    else:
        text = say("no card is dead or overpowered")
    subjects = (*fact.overpowered, *fact.dead) or fact.undecided
    return Statement("cards", text, subjects, fact.setting)


@stated.register
def _range(fact: facts.CardRange, words: Phrases) -> Statement:
    (lowest, low), (highest, high) = fact.lowest, fact.highest
    text = say(
        "one copy is worth from {low} points of win rate for {lowest} to {high} for {highest}",
        low=signed(low * 100, 2),
        lowest=marked(lowest),
        high=signed(high * 100, 2),
        highest=marked(highest),
    )
    return Statement("cards", text, (lowest, highest), fact.setting, "variant")


@stated.register
def _mends(fact: facts.Mends, words: Phrases) -> Statement:
    text = say("the deck can be mended with {mends}", mends=mends_of(fact.mends, words))
    subjects = tuple(mend.card for mend in fact.mends)
    return Statement("suggestion", text, subjects, fact.setting, "variant")


def mends_of(mends: Iterable[facts.Mend], words: Phrases) -> str:
    return listed(
        say(
            "{change} ({worth:+.2f} a copy, checked by playing)",
            change=marked(quoted(words.change(mend.path, mend.value))),
            worth=mend.worth * 100,
        )
        for mend in mends
    )


def _with_effects(cards: Iterable[tuple[str, float]]) -> str:
    return listed(f"{marked(name)} ({signed(effect * 100, 1)})" for name, effect in cards)
