"""The further games that `prices` and `causes` ask for. They are known before any is played."""

from collections import defaultdict
from collections.abc import Container, Iterator
from contextlib import suppress

from .._base.errors import InputError
from .._base.mistakes import Key
from .._game.rules import Rules
from .._game.tables.conflicts import deck_conflicts
from .._game.tables.paths import Location, places_of
from .plan import Lineup, Probe, Tournament, Variant
from .questions import PARTS, Exchange, Price, Retouch, rules_asked_about

# They are no amounts of life or mana: one more deals other cards, or makes another game.
_UNPRICED = {"readings", "count", "faces", "hand_size", "rolls", "extra_rolls", "max_turns"}
_UNPRICED |= {"start_mana", "mana_pool"}


def price_probes(variant: Variant, tournament: Tournament) -> Iterator[Probe]:
    """A character's numbers are raised for it alone, and common ones for all."""
    lineups: dict[str | None, dict[Lineup, None]] = defaultdict(dict)
    for at, seat in tournament.seats_against_others:
        lineup = tournament.lineups[at]
        lineups[None][lineup] = lineups[lineup.characters[seat]][lineup] = None
    for place in _priced(places_of(variant.rules), variant.rules):
        price = Price(place.key, place.value + 1)
        if (reached := lineups.get(owner_of(place.key))) and is_playable(
            price, variant, tournament
        ):
            yield Probe(variant.name, tournament.name, price, tuple(reached))


def cause_probes(
    variant: Variant, tournament: Tournament, only: Container[str] | None = None
) -> Iterator[Probe]:
    """In each line-up, a character takes the part of the one that it attacks first.

    Over all seatings, it takes each other character's equally often. An equal part needs no games.
    """
    lineups: dict[tuple[str, str], list[Lineup]] = defaultdict(list)
    for at, seat in tournament.seats_against_others:
        cast = tournament.lineups[at].characters
        if only is None or cast[seat] in only:
            lineups[cast[seat], cast[(seat + 1) % len(cast)]].append(tournament.lineups[at])
    for (character, donor), met in lineups.items():
        for exchange in (Exchange(character, part, donor) for part in PARTS):
            exchanged = rules_asked_about(exchange, variant.rules).character(character)
            if exchanged != variant.rules.character(character):
                yield Probe(variant.name, tournament.name, exchange, tuple(met))


def owner_of(key: Key) -> str | None:
    """The character whose number this is, if it is not common to all."""
    return str(key[1]) if key[0] == "characters" else None


def is_playable(question: Price | Retouch, variant: Variant, tournament: Tournament) -> bool:
    """A number may be at its limit."""
    with suppress(InputError):
        rules = rules_asked_about(question, variant.rules)
        return not any(deck_conflicts(rules, tournament.players))
    return False


def _priced(place: Location, rules: Rules) -> Iterator[Location]:
    """The numbers that the rules give, and every power's damage and healing."""
    match place.key:
        case ("characters", str(name), "series", str(series)):
            if series not in rules.characters[name].series:
                return
        case ("cards", str(name)):
            if not (rules.cards[name].count and rules.game.hand_size):
                return
        case ("characters", _, "power", "damage" | "heal"):
            yield place
            return
    if type(place.value) is int and place.value:
        yield place
    for child in place.children.values():
        is_name = isinstance(place.value, dict)
        if is_name or child.key[-1] not in _UNPRICED:
            yield from _priced(child, rules)
