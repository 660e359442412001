"""A comparison of two versions in words, for the terminal, a notebook and the report alike."""

from collections.abc import Iterable, Iterator

from ..._analysis.comparison import Aspect, Compared, Outcome, Standing, Verdict
from ..._analysis.contrasts import Shift
from ..._analysis.verdicts import BALANCED, TOO_STRONG, TOO_WEAK, reservations
from ..._base.messages import all_of, say, say_count, to_say
from ..findings import listed, reservation
from ..wording.steps import USE_EXPERT

_SENTENCES_IN_ANSWER = 3
_MOST_NAMED = 3
# Shares of the length before: a change that is worth a sentence, and a place in the answer.
_LONGER, _MUCH_LONGER = 0.02, 0.1
_NOTABLE_TIMEOUTS = 0.01

_HELPED = {
    "character": to_say(
        "Yes, {b} helped: under {bot}, the character furthest from a fair share is now "
        "{after:.1f} points away, against {before:.1f} in {a}."
    ),
    "seat": to_say(
        "Yes, {b} helped the seats: under {bot}, the one furthest from a fair share is now "
        "{after:.1f} points away, against {before:.1f} in {a}."
    ),
    "timeouts": to_say(
        "Yes, {b} helped: under {bot}, {after:.1%} of games time out, against {before:.1%} in {a}."
    ),
}
_HURT = {
    "character": to_say(
        "No, {b} is less balanced: under {bot}, the character furthest from a fair share is now "
        "{after:.1f} points away, against {before:.1f} in {a}."
    ),
    "seat": to_say(
        "No, {b} is less fair to the seats: under {bot}, the one furthest from a fair share is now "
        "{after:.1f} points away, against {before:.1f} in {a}."
    ),
    "timeouts": to_say(
        "No, {b} stalls: under {bot}, {after:.1%} of games time out with no winner, against "
        "{before:.1%} in {a}."
    ),
}
_SAME = {
    "character": to_say(
        "No, {b} is about as balanced as {a}: under {bot}, the character furthest from a fair "
        "share is {after:.1f} points away, against {before:.1f}."
    ),
    "seat": to_say(
        "No, the seats of {b} are about as fair as those of {a}: under {bot}, the one furthest "
        "from a fair share is {after:.1f} points away, against {before:.1f}."
    ),
}
_UNCLEAR = {
    "character": to_say(
        "It is not shown that {b} helped: under {bot}, the character furthest from a fair share "
        "is {after:.1f} points away, against {before:.1f} in {a}, which could be luck."
    ),
    "seat": to_say(
        "It is not shown that {b} helped: under {bot}, the seat furthest from a fair share is "
        "{after:.1f} points away, against {before:.1f} in {a}, which could be luck."
    ),
}
_ASPECTS = {
    "character": to_say(
        "The character furthest from a fair share is now {after:.1f} points away, against "
        "{before:.1f}."
    ),
    "seat": to_say(
        "The seat furthest from a fair share is now {after:.1f} points away, against {before:.1f}."
    ),
    "timeouts": to_say("Now {after:.1%} of games time out, against {before:.1%}."),
}
_ELSEWHERE = {
    "helped": to_say("Under {bots}, however, {b} helped."),
    "hurt": to_say("Under {bots}, however, {b} made things worse."),
    "mixed": to_say("Under {bots}, {b} helped in one way and hurt in another."),
    "no change": to_say("Under {bots}, the balance hardly changes."),
    "undecided": to_say("Under {bots}, these games cannot tell whether {b} helped."),
}
_NEWCOMERS = {
    TOO_STRONG: to_say("The new character {name} is too strong, winning {rate:.1%}."),
    TOO_WEAK: to_say("The new character {name} is too weak, winning {rate:.1%}."),
    BALANCED: to_say("The new character {name} is balanced, winning {rate:.1%}."),
}


class Wording:
    """Its sentences describe the leading outcome, and say once whether the others agree."""

    def __init__(self, compared: Compared) -> None:
        self.compared, self._lead = compared, compared.ranked[0]
        self._a, self._b = compared.before.name, compared.after.name
        self.title = say("Did {b} help?", b=self._b)
        sentences = list(self._sentences())
        self.answer = " ".join(sentences[:_SENTENCES_IN_ANSWER])
        self.findings = sentences[_SENTENCES_IN_ANSWER:]
        rules = compared.after.variant.rules
        self.changes = [difference.in_words(rules) for difference in compared.differences]
        self.caveats = list(self._caveats())
        self.notes = list(self._notes())
        """On what was compared with what."""

    def bot(self, outcome: Outcome) -> str:
        """With its tournament, if there are several."""
        strategy, tournament = outcome.contrast.strategy, outcome.contrast.tournament.name
        if all(each.contrast.tournament.name == tournament for each in self.compared.outcomes):
            return strategy
        return say("{strategy} ({tournament})", strategy=strategy, tournament=tournament)

    # The answer, and what else was found

    def _sentences(self) -> Iterator[str]:
        """From the most to the least important."""
        lead, contrast = self._lead, self._lead.contrast
        yield self._verdict()
        if cast := contrast.narrowed_cast:
            yield say(
                "The two runs seat different characters, so this is true only among {characters}.",
                characters=listed(cast),
            )
        if lead.is_untouched:
            yield from self._what_remains()
            return
        aspects = [*lead.gains, *lead.losses]
        if lead.verdict == "mixed":
            yield from map(self._aspect, aspects)
        others: dict[Verdict, list[str]] = {}
        for outcome in self.compared.ranked[1:]:
            others.setdefault(outcome.verdict, []).append(self.bot(outcome))
        for verdict in ("hurt", "helped"):
            if verdict in others and {verdict, lead.verdict} == {"hurt", "helped"}:
                yield say(_ELSEWHERE[verdict], bots=listed(others.pop(verdict)), b=self._b)
        yield from self._newcomers()
        turns = contrast.length["mean_turns"]
        longer = abs(turns.delta) / turns.before if turns.moved and turns.before else 0
        length = say(
            "Games last {after:.1f} turns on average, against {before:.1f}.",
            after=turns.after,
            before=turns.before,
        )
        if longer >= _MUCH_LONGER:
            yield from (length, *self._what_remains(), *self._moves())
        else:
            yield from (*self._moves(), *self._what_remains(), *[length] * (longer >= _LONGER))
        told = aspects if lead.verdict == "mixed" else aspects[:1]
        for of, gap in contrast.gaps.items():
            if of not in told and gap.change in ("narrower", "wider"):
                yield self._aspect(of)
        if (
            "timeouts" not in aspects
            and contrast.length["timeout_share"].after >= _NOTABLE_TIMEOUTS
        ):
            yield self._aspect("timeouts")
        yield from self._cards()
        for each, bots in others.items():
            if each == lead.verdict:
                yield say("The answer is the same under {bots}.", bots=listed(bots))
            else:
                yield say(_ELSEWHERE[each], bots=listed(bots), b=self._b)

    def _verdict(self) -> str:
        lead, names = self._lead, {"a": self._a, "b": self._b, "bot": self.bot(self._lead)}
        if lead.is_untouched and self.compared.differences:
            return say("Under {bot}, no change from {a} to {b} reaches these games.", **names)
        if lead.is_untouched:
            return say("Nothing changed: {a} and {b} have the same rules.", **names)
        if lead.verdict == "mixed":
            return say(
                "In part: under {bot}, {b} is better in one way and worse in another.", **names
            )
        if lead.gains or lead.losses:
            aspect = (lead.gains or lead.losses)[0]
            message = (_HELPED if lead.gains else _HURT)[aspect]
            return say(message, **names, **self._figures(aspect))
        if not lead.contrast.gaps:
            return say(
                "These line-ups fix who sits where, so they cannot tell whether {b} is fairer "
                "than {a} under {bot}.",
                **names,
            )
        of, gap = next(iter(lead.contrast.gaps.items()))
        if gap.earlier.one_sided.item() or gap.later.one_sided.item():
            return say(
                "Under {bot}, too few games are won, or too few lost, to tell whether {b} helped.",
                **names,
            )
        return say((_SAME if gap.change == "same" else _UNCLEAR)[of], **names, **self._figures(of))

    def _aspect(self, aspect: Aspect) -> str:
        return say(_ASPECTS[aspect], **self._figures(aspect))

    def _figures(self, aspect: Aspect) -> dict[str, float]:
        if aspect == "timeouts":
            timeouts = self._lead.contrast.length["timeout_share"]
            return {"before": timeouts.before, "after": timeouts.after}
        gap = self._lead.contrast.gaps[aspect]
        return {"before": 100 * gap.before, "after": 100 * gap.after}

    def _newcomers(self) -> Iterator[str]:
        standings = self._lead.standings.get("character", {})
        new = {
            shift.subject: standings.get(shift.subject, Standing(shift.after, 0, ""))
            for shift in self._lead.contrast.characters
            if shift.is_new
        }
        if len(new) > 1:
            yield say("The new characters are {characters}.", characters=_with_rates(new))
        elif new:
            [(name, (rate, _, verdict))] = new.items()
            plain = to_say("The new character {name} wins {rate:.1%}.")
            yield say(_NEWCOMERS.get(verdict, plain), name=name, rate=rate)

    def _moves(self) -> Iterator[str]:
        contrast = self._lead.contrast
        if moved := _largest_moves(contrast.characters):
            message = (
                to_say(
                    "Against the same opponents, {name} moves most, from {before:.1%} to "
                    "{after:.1%}."
                )
                if contrast.has_other_characters and contrast.overlap.is_shared
                else to_say("The win rate of {name} moves most, from {before:.1%} to {after:.1%}.")
            )
            yield say(message, name=moved[0].subject, before=moved[0].before, after=moved[0].after)

    def _what_remains(self) -> Iterator[str]:
        standings = self._lead.standings.get("character", {})
        strong, weak = (
            {name: each for name, each in standings.items() if each.verdict == verdict}
            for verdict in (TOO_STRONG, TOO_WEAK)
        )
        fields = {"strong": _with_rates(strong), "weak": _with_rates(weak)}
        if (strong or weak) and (bot := self._lead.contrast.strategy) in self.compared.weak:
            yield say(USE_EXPERT, names=bot)
        elif strong and weak:
            yield say("Next, weaken {strong}, and strengthen {weak}.", **fields)
        elif strong:
            yield say("Next, weaken {strong}.", **fields)
        elif weak:
            yield say("Next, strengthen {weak}.", **fields)
        elif {each.verdict for each in standings.values()} == {BALANCED}:
            yield say(
                "In {b}, every character is within {points:g} points of a fair share.",
                b=self._b,
                points=100 * self.compared.after.plan.tolerance,
            )

    def _cards(self) -> Iterator[str]:
        contrast = self._lead.contrast
        moved = _largest_moves(contrast.cards)[:_MOST_NAMED]
        cards = all_of(
            say("{name} ({points:+.1f})", name=each.subject, points=100 * each.delta)
            for each in moved
        )
        if moved and contrast.card_measure == "opening_lift":
            yield say(
                "In an opening hand, the largest change is for {cards}, in points of win rate.",
                cards=cards,
            )
        elif moved:
            yield say(
                "The worth of a copy changes most for {cards}, in points of win rate.", cards=cards
            )

    # What bears on all of it

    def _caveats(self) -> Iterator[str]:
        compared = self.compared
        if any(each.variant.rules.assumed for each in (compared.before, compared.after)):
            yield say(
                "These rules use assumed values, so the results describe a stand-in for the "
                "printed game."
            )
        for name in dict.fromkeys(compared.unfinished):
            yield say(
                "{version} is unfinished. Only the bots that have played every line-up are "
                "compared, on the games so far.",
                version=name,
            )
        changed = dict.fromkeys(b for each in compared.outcomes for b in each.contrast.changed_bots)
        if changed:
            yield say(
                "The play of {bots} is not the same in the two versions, so the differences there "
                "do not come from the rules alone.",
                bots=listed(changed),
            )
        facts = (*reservations(compared.after.plan), *reservations(compared.before.plan))
        yield from dict.fromkeys(reservation(fact).text for fact in facts)

    def _notes(self) -> Iterator[str]:
        before, after = self.compared.before, self.compared.after
        contrasts = [outcome.contrast for outcome in self.compared.outcomes]
        for version in before, after:
            if len(version.plan.variants) > 1 and version.name != version.variant.name:
                yield say(
                    "Of the variants of {version}, this takes {variant}.",
                    version=version.name,
                    variant=version.variant.name,
                )
        if not all(each.overlap.is_shared for each in contrasts):
            yield say(
                "The versions have too few characters in common to share a line-up, so each is "
                "measured on its own."
            )
        elif any(each.has_other_characters for each in contrasts):
            yield say(
                "Changes are measured on the line-ups that both versions have. Balance and new "
                "characters are judged against all the characters of each version."
            )
        for version, sides in (
            (before, [each.overlap.before for each in contrasts]),
            (after, [each.overlap.after for each in contrasts]),
        ):
            lineups = {lineup for each in version.plan.tournaments for lineup in each.lineups}
            if unused := len(lineups.difference(*(side.whole for side in sides))):
                yield say_count(
                    "{count:,} line-up of {version} has nothing to be compared with.",
                    "{count:,} line-ups of {version} have nothing to be compared with.",
                    unused,
                    version=version.name,
                )
        if before.plan.seed != after.plan.seed:
            yield say(
                "The versions have different seeds, so their luck does not cancel. The margins "
                "allow for that, and one seed would make them smaller."
            )
        elif any({*c.before.games_by_lineup} != {*c.after.games_by_lineup} for c in contrasts):
            yield say(
                "The versions have different numbers of games, so only part of their luck "
                "cancels. The margins allow for that."
            )
        if any(gap.later.rates.learning.any() for c in contrasts for gap in c.gaps.values()):
            yield say(
                "The expert learns each version anew. The margins of characters and seats allow "
                "for that, however many games are played, but those of cards and length do not."
            )


def _largest_moves(shifts: Iterable[Shift]) -> list[Shift]:
    # In a duel of two, rounding must not choose between a gain and the same loss.
    return sorted((each for each in shifts if each.moved), key=lambda s: -round(abs(s.delta), 9))


def _with_rates(standings: dict[str, Standing]) -> str:
    furthest = sorted(standings.items(), key=lambda each: -abs(each[1].edge))
    return listed(say("{name} ({rate:.1%})", name=name, rate=each.rate) for name, each in furthest)
