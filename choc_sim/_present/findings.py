"""What a run shows, in plain sentences.

A field of a message is a name, a number, a list or a phrase that could stand on its own. Wherever
the grammar of the sentence changes, it is another message.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, assert_never

from .._analysis import facts
from .._analysis.analysis import Analysis
from .._analysis.facts import Fact, Setting
from .._analysis.verdicts import TOO_STRONG, TOO_WEAK, approximations
from .._base.messages import all_of, say, say_count, to_say
from .._play.plan import Plan

Kind = Literal[
    "assumed",
    "partial",
    "timeouts",
    "misplayed",
    "alliances",
    "learning",
    "approximate",
    "too_strong",
    "too_weak",
    "balanced",
    "undecided",
    "no_verdict",
    "cause",
    "disagreement",
    "strategies",
    "seats",
    "cards",
    "helped",
    "no_help",
    "moved",
]
_MOST_NAMES, _MOST_CARDS = 4, 3
# Stands on both sides of a subject while a sentence is worded. No name or note can hold it.
_MARK = "\0"
_CAVEATS = "assumed", "partial", "timeouts", "misplayed", "alliances", "learning", "approximate"
_ON_CHARACTERS = "too_strong", "too_weak", "balanced", "undecided", "cause", "disagreement", "moved"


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

    @property
    def is_caveat(self) -> bool:
        """Whether it bears on how everything else should be read."""
        return self.kind in _CAVEATS

    def __str__(self) -> str:
        return self.text


def findings_of(analysis: Analysis) -> list[Finding]:
    return list(map(_Wording(analysis.plan).finding, analysis.facts))


def reservation(fact: facts.Misplay | facts.Alliances | facts.Approximation) -> Finding:
    """The caveats that a run and a tuning share."""
    if isinstance(fact, facts.Misplay):
        text = say_count(
            "These rules have abilities, which {bots} misplays. Its verdicts may be far off: "
            "confirm them with expert, which plays abilities.",
            "These rules have abilities, which {bots} misplay. Their verdicts may be far off: "
            "confirm them with expert, which plays abilities.",
            len(fact.strategies),
            bots=all_of(fact.strategies),
        )
        return Finding("misplayed", text, fact.strategies)
    if isinstance(fact, facts.Alliances):
        text = say(
            "With 3 or 4 players, alliances and spite are not modelled, and at a real table they "
            "can change who wins."
        )
        return Finding("alliances", text)
    message = _OWN_SERIES_NOTE if fact.owner else _NOTES[fact.of]
    text = say(message, name=fact.name, owner=fact.owner, note=fact.note)
    return Finding("approximate", text, (fact.name,))


def listed(items: Iterable[str]) -> str:
    """As in "a, b and c", cut short if there are many. Empty if there are none."""
    names = list(items)
    if len(names) > _MOST_NAMES + 2:
        names[_MOST_NAMES:] = [say_count("{count} more", "{count} more", len(names) - _MOST_NAMES)]
    return all_of(names)


class _Wording:
    def __init__(self, plan: Plan) -> None:
        self._rules = {variant.name: variant.rules for variant in plan.variants}
        self._has_variants = len(plan.variants) > 1
        self._tolerance = _points(plan.tolerance)
        self._teams = [
            {name for lineup in tournament.lineups for name in lineup.strategies}
            for tournament in plan.tournaments
        ]

    def finding(self, fact: Fact) -> Finding:
        """In words, followed by the designer's notes on the characters or cards that it judges."""
        found = self._worded(fact)
        pieces = " ".join([found.text, *self._notes(found)]).split(_MARK)
        return replace(found, text="".join(pieces), _pieces=tuple(pieces))

    def _notes(self, found: Finding) -> list[str]:
        if found.variant is None or found.kind not in (*_ON_CHARACTERS, "cards"):
            return []
        of: Literal["card", "character"] = "card" if found.kind == "cards" else "character"
        return [
            reservation(note).text
            for note in approximations(self._rules[found.variant])
            if any(note.touches(of, name) for name in found.subjects)
        ]

    def _worded(self, fact: Fact) -> Finding:
        match fact:
            case facts.Assumed():
                return _assumed()
            case facts.Unfinished():
                return _unfinished(fact)
            case facts.Timeouts():
                return _timeouts(fact)
            case facts.Misplay() | facts.Alliances() | facts.Approximation():
                return reservation(fact)
            case facts.Learning():
                return _learning(fact)
            case facts.UnfairCharacters():
                return self._unfair_characters(fact)
            case facts.BalancedCharacters():
                return self._balanced_characters(fact)
            case facts.UndecidedCharacters():
                return self._undecided_characters(fact)
            case facts.FixedSeats():
                return _fixed_seats(fact)
            case facts.OnlyMirrors():
                return _only_mirrors(fact)
            case facts.Disagreement():
                return _disagreement(fact)
            case facts.UnfairSeats():
                return self._unfair_seats(fact)
            case facts.BalancedSeats():
                return self._balanced_seats(fact)
            case facts.Help():
                return self._help(fact)
            case facts.NoHelp():
                return self._no_help(fact)
            case facts.Move():
                return self._move(fact)
            case facts.Meeting():
                return self._meeting(fact)
            case facts.CardEffects():
                return self._card_effects(fact)
            case _:
                assert_never(fact)

    def _where(self, setting: Setting, *, with_variant: bool = True) -> str:
        """The strategy, with the tournament and the variant if there are others to tell apart."""
        in_several = sum(setting.strategy in team for team in self._teams) > 1
        message = {
            (False, False): to_say("Under {strategy}"),
            (True, False): to_say("Under {strategy} in {tournament}"),
            (False, True): to_say("Under {strategy} at {variant}"),
            (True, True): to_say("Under {strategy} in {tournament} at {variant}"),
        }[in_several, with_variant and self._has_variants]
        return say(message, **setting._replace(variant=_quoted(setting.variant))._asdict())

    def _unfair_characters(self, fact: facts.UnfairCharacters) -> Finding:
        fields = {
            "where": self._where(fact.setting),
            "characters": _with_rates(fact.rates),
            "share": fact.fair_share,
        }
        if fact.strong:
            text = say_count(
                "{where}, {characters} is too strong, against a fair share of {share:.1%}.",
                "{where}, {characters} are too strong, against a fair share of {share:.1%}.",
                len(fact.rates),
                **fields,
            )
            return Finding("too_strong", text, tuple(fact.rates), *fact.setting)
        text = say_count(
            "{where}, {characters} is too weak, against a fair share of {share:.1%}.",
            "{where}, {characters} are too weak, against a fair share of {share:.1%}.",
            len(fact.rates),
            **fields,
        )
        return Finding("too_weak", text, tuple(fact.rates), *fact.setting)

    def _balanced_characters(self, fact: facts.BalancedCharacters) -> Finding:
        text = say(
            "{where}, the characters are balanced: each is within {tolerance} of a fair share.",
            where=self._where(fact.setting),
            tolerance=self._tolerance,
        )
        return Finding("balanced", text, fact.characters, *fact.setting)

    def _undecided_characters(self, fact: facts.UndecidedCharacters) -> Finding:
        fields = {"where": self._where(fact.setting), "tolerance": self._tolerance}
        # Where too few games are won or lost, nobody is called balanced: all are undecided.
        if fact.too_few == "wins":
            text = say(
                "{where}, too few games are won to tell whether the characters are within "
                "{tolerance} of a fair share.",
                **fields,
            )
        elif fact.too_few == "losses":
            text = say(
                "{where}, too few games are lost to tell whether the characters are within "
                "{tolerance} of a fair share.",
                **fields,
            )
        elif fact.too_few == "learnings":
            text = say_count(
                "{where}, whether {characters} is within {tolerance} of a fair share depends on "
                "what the expert happens to learn. More games would help little.",
                "{where}, whether {characters} are within {tolerance} of a fair share depends on "
                "what the expert happens to learn. More games would help little.",
                len(fact.rates),
                characters=_with_rates(fact.rates),
                **fields,
            )
        elif fact.everyone:
            text = say(
                "{where}, there are too few games to tell whether the characters are within "
                "{tolerance} of a fair share.",
                **fields,
            )
        else:
            text = say_count(
                "{where}, there are too few games to tell whether {characters} is within "
                "{tolerance} of a fair share.",
                "{where}, there are too few games to tell whether {characters} are within "
                "{tolerance} of a fair share.",
                len(fact.rates),
                characters=_with_rates(fact.rates),
                **fields,
            )
        return Finding("undecided", text, tuple(fact.rates), *fact.setting)

    def _unfair_seats(self, fact: facts.UnfairSeats) -> Finding:
        rates = {say("seat {number}", number=seat): rate for seat, rate in fact.rates.items()}
        fields = {
            "where": self._where(fact.setting),
            "seats": _with_rates(rates),
            "share": fact.fair_share,
        }
        if fact.ahead:
            text = say_count(
                "{where}, {seats} is at an advantage, against a fair share of {share:.1%}.",
                "{where}, {seats} are at an advantage, against a fair share of {share:.1%}.",
                len(rates),
                **fields,
            )
        else:
            text = say_count(
                "{where}, {seats} is at a disadvantage, against a fair share of {share:.1%}.",
                "{where}, {seats} are at a disadvantage, against a fair share of {share:.1%}.",
                len(rates),
                **fields,
            )
        return Finding("seats", text, tuple(rates), *fact.setting)

    def _balanced_seats(self, fact: facts.BalancedSeats) -> Finding:
        text = say(
            "{where}, every seat is within {tolerance} of a fair share.",
            where=self._where(fact.setting),
            tolerance=self._tolerance,
        )
        return Finding("seats", text, (), *fact.setting)

    def _help(self, fact: facts.Help) -> Finding:
        clause = say(
            _HELPS[fact.between, fact.balances],
            variant=_quoted(fact.setting.variant),
            reference=_quoted(fact.compared_to),
            before=_points(fact.before),
            after=_points(fact.after),
            tolerance=self._tolerance,
        )
        message = (
            to_say("{where}, {clause}; it is the best of {count:,} variants that help.")
            if fact.helpful_variants > 1
            else to_say("{where}, {clause}.")
        )
        where = self._where(fact.setting, with_variant=False)
        text = say(message, where=where, clause=clause, count=fact.helpful_variants)
        return Finding("helped", text, (), *fact.setting)

    def _no_help(self, fact: facts.NoHelp) -> Finding:
        where = self._where(fact.setting, with_variant=False)
        if fact.harmful_variants:
            text = say(
                "{where}, no variant is shown to narrow the character gap, and it widens in "
                "{harmful:,} of {compared:,}.",
                where=where,
                harmful=fact.harmful_variants,
                compared=fact.compared_variants,
            )
        else:
            text = say("{where}, no variant is shown to narrow the character gap.", where=where)
        return Finding("no_help", text, (), *fact.setting)

    def _move(self, fact: facts.Move) -> Finding:
        change = to_say("up {points}") if fact.change > 0 else to_say("down {points}")
        text = say(
            _MOVES.get(fact.verdict, _MOVES[None]),
            where=self._where(fact.setting, with_variant=False),
            variant=_quoted(fact.setting.variant),
            character=_marked(fact.character),
            change=say(change, points=_points(fact.change)),
            reference=_quoted(fact.compared_to),
            rate=fact.rate,
        )
        return Finding("moved", text, (fact.character,), *fact.setting)

    def _meeting(self, fact: facts.Meeting) -> Finding:
        rates = listed(
            say(
                "{name} wins {rate:.1%} ({low:.1%} to {high:.1%})",
                name=_marked(name),
                **rate._asdict(),
            )
            for name, rate in fact.rates.items()
        )
        message = (
            to_say("In {tournament} at {variant}, {rates}.")
            if self._has_variants
            else to_say("In {tournament}, {rates}.")
        )
        text = say(message, tournament=fact.tournament, variant=_quoted(fact.variant), rates=rates)
        return Finding("strategies", text, tuple(fact.rates), fact.variant, fact.tournament)

    def _card_effects(self, fact: facts.CardEffects) -> Finding:
        def cards(names: list[str]) -> str:
            return listed(
                _signed(_marked(name), fact.effects[name] * 100) for name in names[:_MOST_CARDS]
            )

        best = [name for name, effect in fact.effects.items() if effect > 0]
        worst = [name for name, effect in reversed(fact.effects.items()) if effect < 0]
        message = _CARDS[fact.against_blank, bool(best), bool(worst)]
        text = say(message, where=self._where(fact.setting), best=cards(best), worst=cards(worst))
        return Finding("cards", text, tuple(fact.effects), *fact.setting)


def _assumed() -> Finding:
    text = say(
        "These rules use assumed values, so the results describe a stand-in for the printed game."
    )
    return Finding("assumed", text)


def _unfinished(fact: facts.Unfinished) -> Finding:
    text = say_count(
        "This run is partial, with {count:,} game played. Pooled figures are given only where "
        "every line-up has games. Run it again to finish.",
        "This run is partial, with {count:,} games played. Pooled figures are given only where "
        "every line-up has games. Run it again to finish.",
        fact.games_played,
    )
    return Finding("partial", text)


def _timeouts(fact: facts.Timeouts) -> Finding:
    text = say(
        "Up to {share:.1%} of games time out ({variant}, {tournament}, {strategy}). "
        "Nobody wins those: raise game.max_turns, or look for healing that outruns damage.",
        share=fact.share,
        **fact.setting._asdict(),
    )
    return Finding("timeouts", text, (), *fact.setting)


def _learning(fact: facts.Learning) -> Finding:
    text = say(
        "The expert learnt to play these rules. Learning them again could move a character's win "
        "rate by up to {margin}, however many games are played. Verdicts and differences allow "
        "for that, but the intervals of win rates do not.",
        margin=_points(fact.margin),
    )
    return Finding("learning", text)


def _fixed_seats(fact: facts.FixedSeats) -> Finding:
    text = say(
        "No verdict comes from {tournaments}: characters there have fixed seats.",
        tournaments=listed(fact.tournaments),
    )
    return Finding("no_verdict", text)


def _only_mirrors(fact: facts.OnlyMirrors) -> Finding:
    text = say(
        "No verdict on characters comes from {tournaments}: each meets only itself there.",
        tournaments=listed(fact.tournaments),
    )
    return Finding("no_verdict", text)


def _disagreement(fact: facts.Disagreement) -> Finding:
    standings = (
        say("{rate:.1%} under {strategy} (rank {rank})", **standing._asdict())
        for standing in fact.standings
    )
    text = say(
        "The bots disagree on the ranking: {character} wins {standings}.",
        character=_marked(fact.character),
        standings=listed(standings),
    )
    return Finding("disagreement", text, (fact.character,), fact.variant)


def _marked(subject: str) -> str:
    return f"{_MARK}{subject}{_MARK}"


def _with_rates(rates: Mapping[str, float]) -> str:
    return listed(
        say("{name} ({rate:.1%})", name=_marked(name), rate=rate) for name, rate in rates.items()
    )


def _signed(name: str, amount: float) -> str:
    return say("{name} ({amount:+.1f})", name=name, amount=amount)


def _points(difference: float) -> str:
    """The size of a difference between rates, in percentage points."""
    size = abs(difference) * 100
    size = float(f"{size:.1f}" if size >= 0.95 else f"{size:.2g}")
    return say("1 point") if size == 1 else say("{size:g} points", size=size)


def _quoted(variant: str) -> str:
    """A variant's name, kept in one piece if it has commas."""
    return say('"{variant}"', variant=variant) if "," in variant else variant


_NOTES = {
    "character": to_say('The character {name} is approximate: "{note}".'),
    "series": to_say('The series {name} is approximate: "{note}".'),
    "card": to_say('The card {name} is approximate: "{note}".'),
    "token": to_say('The token {name} is approximate: "{note}".'),
}
_OWN_SERIES_NOTE = to_say('The series {name} of {owner} is approximate: "{note}".')
# By whose gap it is, and whether the variant leaves them all balanced.
_HELPS = {
    ("character", False): to_say(
        "{variant} narrows the character gap to {after}, from {before} at {reference}"
    ),
    ("character", True): to_say(
        "{variant} narrows the character gap to {after}, from {before} at {reference}, "
        "and leaves every character within {tolerance} of a fair share"
    ),
    ("seat", False): to_say(
        "{variant} narrows the seat gap to {after}, from {before} at {reference}"
    ),
    ("seat", True): to_say(
        "{variant} narrows the seat gap to {after}, from {before} at {reference}, "
        "and leaves every seat within {tolerance} of a fair share"
    ),
}
# By the character's verdict after the move.
_MOVES = {
    None: to_say(
        "{where}, {variant} moves {character} most: {change} from {reference}, to {rate:.1%}."
    ),
    TOO_STRONG: to_say(
        "{where}, {variant} moves {character} most: {change} from {reference}, to {rate:.1%}, "
        "which is too strong."
    ),
    TOO_WEAK: to_say(
        "{where}, {variant} moves {character} most: {change} from {reference}, to {rate:.1%}, "
        "which is too weak."
    ),
}
# By whether cards were measured against a blank, whether some help, and whether some harm.
_CARDS = {
    (True, True, False): to_say("{where}, a player would most miss {best}, in points of win rate."),
    (True, False, True): to_say(
        "{where}, a blank does better than {worst}, in points of win rate."
    ),
    (True, True, True): to_say(
        "{where}, a player would most miss {best}, and a blank does better than {worst}, "
        "in points of win rate."
    ),
    (False, True, False): to_say(
        "{where}, an opening hand gains most from {best}, in points of win rate."
    ),
    (False, False, True): to_say(
        "{where}, the weakest start is with {worst}, in points of win rate."
    ),
    (False, True, True): to_say(
        "{where}, an opening hand gains most from {best}, and the weakest start is with {worst}, "
        "in points of win rate."
    ),
}
