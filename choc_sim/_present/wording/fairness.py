"""Statements on characters and seats: who is off a fair share, why, and what people will pick."""

from collections.abc import Mapping

from ..._analysis import facts
from ..._base.messages import all_of, any_of, say, say_count, to_say
from ..._play.questions import Part
from ..findings import Kind, listed
from .phrases import (
    Phrases,
    Statement,
    contender,
    marked,
    number_of_players,
    points,
    quoted,
    stated,
)

_ITS_PART = {
    "life": to_say("its starting life"),
    "power": to_say("its power"),
    "defence": to_say("its defence"),
    "series": to_say("its series"),
    "abilities": to_say("its abilities"),
}
# By whether it is strong, and whether some part works the other way.
_CAUSES = {
    (True, False): to_say("{character} owes its edge to {because}"),
    (True, True): to_say("{character} owes its edge to {because}, despite {despite}"),
    (False, False): to_say("{character} is held back by {because}"),
    (False, True): to_say("{character} is held back by {because}, despite {despite}"),
}
_TOO_FEW = {
    "games": to_say(
        "there are too few games to tell whether {who} are within {tolerance} of a fair share"
    ),
    "wins": to_say(
        "too few games are won to tell whether {who} are within {tolerance} of a fair share"
    ),
    "losses": to_say(
        "too few games are lost to tell whether {who} are within {tolerance} of a fair share"
    ),
}
EVERYONE = {"character": to_say("the characters"), "seat": to_say("the seats")}
# By whether they are balanced at some sizes of table, and whether they are unfair at some.
_BY_SIZE = {
    (True, False): to_say("{who} are balanced with {balanced} players; the least even is {list}"),
    (False, True): to_say("{who} are not balanced with {unfair} players; the least even is {list}"),
    (True, True): to_say(
        "{who} are balanced with {balanced} players, but not with {unfair}; "
        "the least even is {list}"
    ),
    (False, False): to_say(
        "there are too few games to tell whether {who} are balanced; the least even is {list}"
    ),
}


@stated.register
def _unfair(fact: facts.Unfair, words: Phrases) -> Statement:
    kind: Kind = "seats" if fact.of == "seat" else "too_strong" if fact.strong else "too_weak"
    subjects = tuple(contender(name, fact.of) for name in (*fact.strong, *fact.weak))
    if fact.of == "seat":
        [rate] = (fact.strong | fact.weak).values()
        message = (
            to_say("the least even seat is {seat}: it wins {rate:.1%}, {edge} above a fair share")
            if fact.strong
            else to_say(
                "the least even seat is {seat}: it wins {rate:.1%}, {edge} below a fair share"
            )
        )
        edge = points(rate - fact.fair_share)
        text = say(message, seat=marked(subjects[0]), rate=rate, edge=edge)
        return Statement(kind, text, subjects, fact.setting)
    message = (
        to_say("{verdicts}, against a fair share of {share:.1%}, leaving out games against itself")
        if fact.without_mirrors
        else to_say("{verdicts}, against a fair share of {share:.1%}")
    )
    text = say(message, verdicts=off_fair(fact, words), share=fact.fair_share)
    return Statement(kind, text, subjects, fact.setting)


def off_fair(fact: facts.Unfair, words: Phrases) -> str:
    """As in "a (55.0%) is too strong, and b (45.0%) is too weak"."""
    strong, weak = (
        words.with_rates(rates, fact.of, fact.setting.variant) for rates in (fact.strong, fact.weak)
    )
    strong = say_count("{who} is too strong", "{who} are too strong", len(fact.strong), who=strong)
    weak = say_count("{who} is too weak", "{who} are too weak", len(fact.weak), who=weak)
    if fact.strong and fact.weak:
        return say("{one}, and {other}", one=strong, other=weak)
    return strong if fact.strong else weak


@stated.register
def _balanced(fact: facts.Balanced, words: Phrases) -> Statement:
    if fact.of == "seat":
        text = say("every seat is within {tolerance} of a fair share", tolerance=words.tolerance)
        return Statement("seats", text, (), fact.setting)
    text = say(
        "the characters are balanced: each is within {tolerance} of a fair share",
        tolerance=words.tolerance,
    )
    return Statement("balanced", text, fact.names, fact.setting)


@stated.register
def _undecided(fact: facts.Undecided, words: Phrases) -> Statement:
    who, count = words.with_rates(fact.rates, fact.of, fact.setting.variant), len(fact.rates)
    if fact.too_few == "learnings":
        text = say_count(
            "whether {who} is within {tolerance} of a fair share depends on what the expert "
            "happens to learn. More games would help little",
            "whether {who} are within {tolerance} of a fair share depends on what the expert "
            "happens to learn. More games would help little",
            count,
            who=who,
            tolerance=words.tolerance,
        )
    elif fact.everyone:  # As it always is where too few games are won or lost.
        text = say(_TOO_FEW[fact.too_few], who=say(EVERYONE[fact.of]), tolerance=words.tolerance)
    else:
        text = say_count(
            "there are too few games to tell whether {who} is within {tolerance} of a fair share",
            "there are too few games to tell whether {who} are within {tolerance} of a fair share",
            count,
            who=who,
            tolerance=words.tolerance,
        )
    subjects = tuple(contender(name, fact.of) for name in fact.rates)
    return Statement("undecided", text, subjects, fact.setting)


@stated.register
def _table_sizes(fact: facts.TableSizes, words: Phrases) -> Statement:
    furthest = all_of(
        say(
            "{name} with {players} ({rate:.1%} against {share:.1%})",
            name=marked(contender(each.name, fact.of)),
            players=number_of_players(each.players),
            rate=each.rate,
            share=each.fair_share,
        )
        for each in fact.furthest
    )
    fields = {
        "who": say(EVERYONE[fact.of]),
        "balanced": all_of(map(str, fact.balanced)),
        "unfair": any_of(map(str, fact.unfair)),
        "list": furthest,
    }
    text = say(_BY_SIZE[bool(fact.balanced), bool(fact.unfair)], **fields)
    subjects = tuple(dict.fromkeys(contender(each.name, fact.of) for each in fact.furthest))
    return Statement("seats", text, subjects, fact.setting, "strategy")


@stated.register
def _no_verdict(fact: facts.NoVerdict, words: Phrases) -> Statement:
    message = (
        to_say("no verdict on characters comes from {tournaments}: each meets only itself there")
        if fact.only_mirrors
        else to_say("no verdict comes from {tournaments}: characters there have fixed seats")
    )
    return Statement("no_verdict", say(message, tournaments=listed(map(quoted, fact.tournaments))))


@stated.register
def _seating(fact: facts.Seating, words: Phrases) -> Statement:
    text = all_of(
        say(
            "{character} under {strategy} wins {rate:.1%} from seat {seat}",
            character=marked(character),
            strategy=strategy,
            rate=rate,
            seat=seat,
        )
        for seat, (character, strategy, rate) in enumerate(fact.seats, 1)
    )
    subjects = tuple(dict.fromkeys(character for character, _, _ in fact.seats))
    return Statement("seats", text, subjects, fact.setting, "everything")


@stated.register
def _cause(fact: facts.Cause, words: Phrases) -> Statement:
    def parts(found: Mapping[Part, float]) -> str:
        return all_of(
            say("{part} ({points:+.1f} points)", part=say(_ITS_PART[part]), points=each * 100)
            for part, each in found.items()
        )

    fields = {
        "character": marked(fact.character),
        "because": parts(fact.because),
        "despite": parts(fact.despite),
    }
    text = say(_CAUSES[fact.strong, bool(fact.despite)], **fields)
    return Statement("cause", text, (fact.character,), fact.setting, "variant")


@stated.register
def _champion(fact: facts.Champion, words: Phrases) -> Statement:
    text = say(
        "{character} beats all {count} others, so it is always the best pick; "
        "{closest} comes closest",
        character=marked(fact.character),
        count=fact.others,
        closest=fact.closest,
    )
    return Statement("picks", text, (fact.character,), fact.setting, "variant")


@stated.register
def _picks(fact: facts.Picks, words: Phrases) -> Statement:
    shares = listed(
        say("{name} ({low:.0%} to {high:.0%} of the time)", name=marked(name), low=low, high=high)
        for name, (_, low, high) in fact.shares.items()
    )
    text = say("a player who chooses blind does best to pick {shares}", shares=shares)
    return Statement("picks", text, tuple(fact.shares), fact.setting, "variant")


@stated.register
def _dominated(fact: facts.Dominated, words: Phrases) -> Statement:
    text = say_count(
        "{names} is never worth picking: {better} does better against everybody",
        "{names} are never worth picking: {better} does better against everybody",
        len(fact.by),
        names=listed(map(marked, fact.by)),
        better=any_of(dict.fromkeys(fact.by.values())),
    )
    return Statement("picks", text, tuple(fact.by), fact.setting, "variant")


@stated.register
def _prices(fact: facts.Prices, words: Phrases) -> Statement:
    dearest = all_of(
        say(
            to_say("{number} ({points:+.1f}, as much as {life:.1f} life)")
            if price.in_life > 0
            else to_say("{number} ({points:+.1f})"),
            number=marked(words.path(price.path)),
            life=price.in_life,
            points=price.points * 100,
        )
        for price in fact.dearest
    )
    text = say(
        "one more starting life gives a character {life:+.1f} points of win rate on average, "
        "and the most comes from one more of {dearest}",
        life=fact.of_life * 100,
        dearest=dearest,
    )
    return Statement("prices", text, (), fact.setting, "variant")


@stated.register
def _exploitability(fact: facts.Exploitability, words: Phrases) -> Statement:
    message = (
        to_say(
            "a challenger trained against {bot} wins {gain:+.1f} points over a fair share "
            "({low:+.1f} to {high:+.1f}), so better players exist, and their verdicts may differ"
        )
        if fact.gain.low > 0
        else to_say(
            "a challenger trained against {bot} is not shown to beat it ({gain:+.1f} points, "
            "from {low:+.1f} to {high:+.1f}), though a better challenger might"
        )
    )
    gain, low, high = (100 * each for each in fact.gain)
    text = say(message, bot=marked(fact.setting.strategy), gain=gain, low=low, high=high)
    return Statement("exploitability", text, (fact.setting.strategy,), fact.setting, "variant")
