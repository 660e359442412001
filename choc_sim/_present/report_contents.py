"""Which figures a run's report holds, in which order, and how to read each.

How to read each figure, as its caption says it.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from .document import Exhibit, Section
from .drawing import Drawing
from .figures import comparisons, play, rankings, sweeps
from .figures.selection import TABLE_OF, Contender, NothingToDrawError, Scope, scopes
from .findings import listed

SWEEP = (
    "Each line is a win rate as the swept value changes, in a band or bar that is its 95% "
    "interval. The game is most even where the lines bunch around the dashed fair share."
)
BOT_SWEEP = (
    "Each line is a bot's win rate against the others as the swept value changes, in a band or "
    "bar that is its 95% interval. The dashed line is an even share of the table."
)
GAP_MAP = (
    "Each cell gives how far the most uneven character is from a fair share. Smaller and paler is "
    "better, and the smallest is bold. Luck alone makes a gap more than 0."
)
DELTAS = (
    "How far each named variant moves each character's win rate, in games with the same dice and "
    "deals. Bold figures have a 95% interval that leaves out 0; the others may be luck."
)
GAPS = (
    "How far the most uneven character is from a fair share, best variant first. The bars allow "
    "for having tried every variant. One that lies wholly in the grey band is balanced."
)
CHARACTERS = (
    "Bars are 95% intervals, the dashed line is a fair share, and the grey band is the tolerance. "
    "▲ is surely too strong, ▼ surely too weak and ● surely balanced; ○ has no verdict. A verdict "
    "allows for the number of comparisons, so it takes more than a bar that clears the band."
)
MATCHUPS = (
    "How often the character on the left beats the one below, over both seats. Where the 95% "
    "interval leaves out 50%, the figure is bold, on orange above and on blue below."
)
LIFT = (
    "How much more often a player wins with the card in the opening hand than without. This "
    "compares it with the rest of the deck, so a useful card can fall below 0. Bars are 95% "
    "intervals: ▲ and ▼ clear 0, and ○ may be luck."
)
WORTH = (
    "What a player loses when every copy of the card does nothing in that player's hand, so a "
    "common card is worth more than a rare one like it. Bars are 95% intervals: ▲ and ▼ clear 0, "
    "and ○ may be luck."
)
DAMAGE = (
    "The damage that each character deals in a game, after blocks and shields, in the order of "
    "the key. The total is on the right. Longer games mean more damage, so it is not strength."
)
SEATS = (
    "Seat 1 plays first. Every character takes every seat equally often, so a distance from the "
    "dashed fair share is the seat's own doing. Bars are 95% intervals."
)
FIRST_SEAT = (
    "How far the first seat's win rate is above a fair share, fairest variant first. Bars are 95% "
    "intervals: ▲ and ▼ clear 0, and ○ may be luck. The best of many variants looks a little "
    "better than it is."
)
LENGTHS = "The share of games that last each number of turns. A turn is one player's move."
BOTS = (
    "How often each bot wins from a seat, in games against the others. The dashed line is an "
    "even share of the table, and bars are 95% intervals."
)


if TYPE_CHECKING:
    from .._commands.results import Results

# However large the run, its report has a few dozen panels at most.
FEW_PANELS, MANY_PANELS = 3, 6
MOST_PATHS = 3


def sections(results: Results) -> list[Section]:
    every = scopes(results)
    # A bot's games against other bots stand in only where it has none against itself.
    alone = {(s.strategy, s.tournament.players) for s in every if not s.mixed and not s.exact}
    bots = [
        scope
        for scope in every
        if scope.exact or not (scope.mixed and (scope.strategy, scope.tournament.players) in alone)
    ]
    meetings = _one_per_tournament([scope for scope in every if scope.mixed])
    rotated = [scope for scope in bots if not scope.exact]
    tables = rotated + _one_per_tournament([scope for scope in bots if scope.exact])
    cards = WORTH if results._plan.card_worth else LIFT
    on_game = [
        Section("Sweep", "What does the sweep change?", _sweep(tables, rotated)),
        Section("Variants", "Did a change help?", _variants(bots, rotated)),
        Section(
            "Characters",
            "Who is too strong?",
            _exhibit(rankings.characters, tables, CHARACTERS, "characters", MANY_PANELS),
        ),
        Section(
            "Match-ups",
            "Who beats whom?",
            _exhibit(
                play.matchups,
                [s for s in rotated if s.tournament.players == 2],
                MATCHUPS,
                "head_to_head",
            ),
        ),
        Section("Cards", "Which cards matter?", _exhibit(rankings.cards, bots, cards, "cards")),
        Section(
            "Damage",
            "Where does the damage come from?",
            _exhibit(play.damage, bots, DAMAGE, "actions"),
        ),
        Section("Seats", "Does going first win?", _seats(rotated)),
        Section(
            "Game length",
            "How long is a game?",
            _exhibit(play.lengths, tables, LENGTHS, "lengths"),
        ),
    ]
    on_bots = Section("Bots", "Which bot is better?", _bots(meetings))
    ordered = [on_bots, *on_game] if all(scope.mixed for scope in rotated) else [*on_game, on_bots]
    return [section for section in ordered if section.exhibits]


def _sweep(tables: list[Scope], rotated: list[Scope]) -> list[Exhibit]:
    return _curves(tables, "character") + _exhibit(sweeps.gap_map, rotated, GAP_MAP, "summary")


def _variants(bots: list[Scope], rotated: list[Scope]) -> list[Exhibit]:
    return _exhibit(comparisons.deltas, bots, DELTAS, "characters") + _exhibit(
        comparisons.gaps, rotated, GAPS, "summary"
    )


def _seats(rotated: list[Scope]) -> list[Exhibit]:
    return _exhibit(rankings.seats, rotated, SEATS, "seats", MANY_PANELS) + _exhibit(
        comparisons.first_seat, rotated, FIRST_SEAT, "summary"
    )


def _bots(meetings: list[Scope]) -> list[Exhibit]:
    ranking = _exhibit(rankings.strategies, meetings, BOTS, "strategies", MANY_PANELS)
    return ranking + _curves([scope for scope in meetings if not scope.exact], "strategy")


def _curves(candidates: list[Scope], of: Contender) -> list[Exhibit]:
    """An exhibit for each of the first few swept paths."""
    paths = sweeps.moving_paths(candidates[0]) if candidates else []
    reading = BOT_SWEEP if of == "strategy" else SWEEP
    exhibits = [
        exhibit
        for path in paths[:MOST_PATHS]
        for exhibit in _exhibit(
            partial(sweeps.sweep, path=path, of=of), candidates, reading, TABLE_OF[of]
        )
    ]
    if exhibits and (rest := paths[MOST_PATHS:]):
        note = f"{exhibits[-1].left_out} No curves are drawn for {', '.join(rest)}."
        exhibits[-1] = exhibits[-1]._replace(left_out=note)
    return exhibits


def _exhibit(
    figure: Callable[[Scope], Drawing],
    candidates: Sequence[Scope],
    reading: str,
    table: str,
    most: int = FEW_PANELS,
) -> list[Exhibit]:
    """The figure for the first few scopes that have one, or no exhibit if none has."""
    drawings: list[Drawing] = []
    missing = []
    for scope in candidates:
        if drawing := len(drawings) < most and _if_any(figure, scope):
            drawings.append(drawing)
        else:
            missing.append(f"{scope.strategy} in {scope.tournament.name}")
    note = f"Not drawn: {listed(missing)}." if missing else ""
    return [Exhibit(drawings, reading, f"{table}.csv", note)] if drawings else []


def _if_any(figure: Callable[[Scope], Drawing], scope: Scope) -> Drawing | None:
    try:
        return figure(scope)
    except NothingToDrawError:
        return None


def _one_per_tournament(candidates: list[Scope]) -> list[Scope]:
    firsts: dict[str, Scope] = {}
    for scope in candidates:
        firsts.setdefault(scope.tournament.name, scope)
    return list(firsts.values())
