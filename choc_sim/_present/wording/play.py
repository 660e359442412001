"""Statements on how games go, on luck, and on the bots that play them."""

from ..._analysis import facts
from ..._base.messages import all_of, say, say_count, to_say
from ..findings import Kind, listed
from .phrases import Phrases, Statement, contender, marked, quoted, stated

_TOPICS = {
    "character": to_say("the characters"),
    "seat": to_say("the seats"),
    "card": to_say("the cards"),
    "choice": to_say("the fairest choice"),
    "reading": to_say("the readings"),
}
_DISSENTS = {
    "character": to_say("{bot} disagrees: under it, {subject} wins {rate:.1%}"),
    "seat": to_say("{bot} disagrees: under it, {subject} wins {rate:.1%}"),
    "card": to_say("{bot} disagrees: under it, a copy of {subject} is worth {points:+.2f} points"),
    "choice": to_say("{bot} disagrees: under it, the fairest choice is {subject}"),
    "reading": to_say(
        "{bot} disagrees: under it, {subject} moves a character by up to {points:.1f} points"
    ),
}


@stated.register
def _length(fact: facts.Length, words: Phrases) -> Statement:
    text = say(
        "a game lasts {mean:.1f} turns on average, and nine in ten last {low} to {high}",
        mean=fact.mean,
        low=fact.low,
        high=fact.high,
    )
    return Statement("length", text, (), fact.setting, "variant")


@stated.register
def _comebacks(fact: facts.Comebacks, words: Phrases) -> Statement:
    text = say(
        "the lead changes {changes:.1f} times a game, and {share:.0%} of games are won by a player "
        "who was behind at mid-game",
        changes=fact.lead_changes,
        share=fact.share,
    )
    return Statement("comebacks", text, (), fact.setting, "variant")


@stated.register
def _luck(fact: facts.Luck, words: Phrases) -> Statement:
    text = say(
        "between equal players the share of luck is {share:.0%}: characters and seats leave "
        "that many games as open as drawing lots",
        share=fact.share,
    )
    return Statement("luck", text, (), fact.setting, "variant")


@stated.register
def _luck_against_skill(fact: facts.LuckAgainstSkill, words: Phrases) -> Statement:
    rivals = list(fact.shares)
    shares = all_of(
        say("{share:.0%} against {rival}", share=fact.shares[rival], rival=rival)
        for rival in (rivals if len(rivals) < 4 else [*rivals[:2], rivals[-1]])
    )
    text = say(
        "for {bot} the share of luck is {shares}: better play leaves that many games as open "
        "as a toss of a coin",
        bot=fact.setting.strategy,
        shares=shares,
    )
    return Statement("luck", text, (fact.setting.strategy, *rivals), fact.setting, "everything")


@stated.register
def _meeting(fact: facts.Meeting, words: Phrases) -> Statement:
    rates = listed(
        say(
            "{name} wins {value:.1%} ({low:.1%} to {high:.1%})", name=marked(name), **rate._asdict()
        )
        for name, rate in fact.rates.items()
    )
    text = say("in {tournament}, {rates}", tournament=quoted(fact.tournament), rates=rates)
    setting = facts.Setting(fact.variant, fact.tournament, "")
    return Statement("strategies", text, tuple(fact.rates), setting, "everything")


@stated.register
def _best_bot(fact: facts.BestBot, words: Phrases) -> Statement:
    even, close = 1 / fact.bouts[0].players, [b.rival for b in fact.bouts if not b.wins]
    rates = listed(
        say(
            "{name} wins {rate:.1%} ({points:+.1f} points)",
            name=marked(bout.rival),
            rate=bout.rival_rate.value,
            points=(bout.rival_rate.value - even) * 100,
        )
        for bout in fact.bouts
    )
    if close:
        message = to_say(
            "{best} is not shown to beat {close}: against it, {rates}, "
            "where an equal would win {even:.0%}"
        )
    elif fact.above_all:
        message = to_say(
            "{best} plays best: against it, {rates}, where an equal would win {even:.0%}"
        )
    else:
        message = to_say(
            "{best} beats every bot that it meets: against it, {rates}, "
            "where an equal would win {even:.0%}"
        )
    best = fact.setting.strategy
    text = say(message, best=marked(best), close=listed(close), rates=rates, even=even)
    subjects = best, *(bout.rival for bout in fact.bouts)
    return Statement("strategies", text, subjects, fact.setting, "everything")


@stated.register
def _ladder(fact: facts.Ladder, words: Phrases) -> Statement:
    wins = listed(
        say(
            "{name} wins {rate:.1%} against {rival}",
            name=marked(bout.strategy),
            rate=bout.rate.value,
            rival=marked(bout.rival),
        )
        for bout in fact.bouts
    )
    return Statement("strategies", say("among the others, {wins}", wins=wins))


@stated.register
def _handicaps(fact: facts.Handicaps, words: Phrases) -> Statement:
    if fact.worst is None:
        return Statement("strategies", say("so each of them gives up something that matters"))
    text = say(
        "so each of them gives up something that matters, and {worst} gives up the most",
        worst=marked(fact.worst),
    )
    return Statement("strategies", text)


@stated.register
def _agreement(fact: facts.Agreement, words: Phrases) -> Statement:
    topic, weak = say(_TOPICS[fact.on]), [each.strategy for each in fact.weak_dissents]
    parts = [_dissent(fact, each, words) for each in fact.dissents[:1]]
    if bots := [each.strategy for each in fact.dissents[1:]]:
        parts.append(say_count("so does {bots}", "so do {bots}", len(bots), bots=listed(bots)))
    if bots := list(fact.agreeing):
        parts.append(say_count("{bots} agrees", "{bots} agree", len(bots), bots=listed(bots)))
    if weak:
        parts.append(
            say_count(
                "{bots} disagrees, but plays too badly to go by",
                "{bots} disagree, but play too badly to go by",
                len(weak),
                bots=listed(weak),
            )
        )
    if bots := list(fact.stronger_but_unsure):
        parts.append(
            say_count(
                "{bots} is stronger, but has too few games to tell",
                "{bots} are stronger, but have too few games to tell",
                len(bots),
                bots=listed(bots),
            )
        )
    if bots := list(fact.unsure):
        parts.append(
            say_count(
                "{bots} has too few games to tell",
                "{bots} have too few games to tell",
                len(bots),
                bots=listed(bots),
            )
        )
    text = say("on {topic}, {views}", topic=topic, views="; ".join(parts))
    dissents = (*fact.dissents, *fact.weak_dissents)
    named = dissents[:1] if fact.on in ("character", "card") else ()
    kind: Kind = "disagreement" if dissents else "agreement"
    return Statement(kind, text, tuple(each.subject for each in named), fact.setting, "everything")


def _dissent(fact: facts.Agreement, dissent: facts.Dissent, words: Phrases) -> str:
    subject = dissent.subject
    if fact.on in ("choice", "reading"):
        subject = words.variant(subject)
    elif fact.on == "seat":
        subject = contender(subject, "seat")
    figures = {"rate": dissent.figure, "points": dissent.figure * 100}
    return say(_DISSENTS[fact.on], bot=dissent.strategy, subject=marked(subject), **figures)
