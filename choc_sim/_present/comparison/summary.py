"""A comparison at a glance in a terminal or a notebook, and its tables of text."""

from collections.abc import Iterable, Iterator, Sequence
from math import isnan

from ..._analysis.comparison import Outcome
from ..._analysis.contrasts import Shift
from ..._base.grids import Grid, as_text, html_table, plain_html, tagged
from ..._base.messages import say, say_number, say_rate, to_say
from ..._base.names import printable
from ..quantities import margin_of
from ..wrapping import wrapped
from .wording import Wording

_MOST_CHANGES, _MOST_CHARACTERS, _MOST_COLUMNS = 8, 10, 3
_MEASURES = {
    "mean_turns": to_say("turns"),
    "lead_changes": to_say("lead changes"),
    "comeback_share": to_say("comebacks, %"),
    "draw_share": to_say("draws, %"),
    "timeout_share": to_say("time-outs, %"),
}
CARD_TITLES = {
    "opening_lift": to_say("Points of win rate from a card in the opening hand"),
    "worth_per_copy": to_say("Points of win rate that one copy of a card is worth"),
}


def grids(wording: Wording, outcome: Outcome) -> Iterator[Grid]:
    """All the figures of one outcome."""
    contrast = outcome.contrast
    header = ["", *_names(wording), say("change")]
    for title, rows in (
        (say("Win rate in %"), [*_character_rows(outcome), *_seat_rows(outcome)]),
        (say(CARD_TITLES[contrast.card_measure]), _card_rows(outcome)),
        (say("The course of a game"), _length_rows(outcome)),
    ):
        if rows:
            yield Grid(title, header, rows)


def summary_text(wording: Wording) -> str:
    changes = "\n".join([say("What changed"), *_bullets(_first_changes(wording))])
    parts = [
        "\n".join([printable(wording.title), wrapped(wording.answer)]),
        changes if wording.changes else "",
        as_text([_right_aligned(_glance(wording))]),
        "\n".join(_bullets(wording.findings)),
        "\n".join(map(wrapped, [*wording.notes, *wording.caveats])),
    ]
    return "\n\n".join(filter(None, parts))


def summary_html(wording: Wording, tables: Iterable[str]) -> str:
    attributes = ", ".join(f"<code>.{name}</code>" for name in tables)
    frames = say("As DataFrames: {tables}", tables=attributes)
    return plain_html(
        tagged("h3", [wording.title])
        + f"<p>{tagged('b', [wording.answer])}</p>"
        + tagged("h4", [say("What changed")] * bool(wording.changes))
        + f"<ul>{tagged('li', _first_changes(wording))}</ul>"
        + html_table(_glance(wording))
        + f"<ul>{tagged('li', wording.findings)}</ul>"
        + tagged("p", [*wording.notes, *wording.caveats])
        + f"<p>{frames}</p>"
    )


def _glance(wording: Wording) -> Grid:
    """The leading outcome, beside the changes under other bots of its tournament."""
    lead = wording.compared.ranked[0]
    tournament = lead.contrast.tournament
    shown = [each for each in wording.compared.ranked if each.contrast.tournament is tournament]
    del shown[_MOST_COLUMNS:]
    rows = []
    for rows_of in _character_rows, _seat_rows, _length_rows:
        own, *others = map(rows_of, shown)
        changes = [{row[0]: row[-1] for row in other} for other in others]
        most = 1 if rows_of is _length_rows else _MOST_CHARACTERS
        rows += [[*row, *(each.get(row[0], "") for each in changes)] for row in own[:most]]
    header = ["", *_names(wording), say("change"), *(s.contrast.strategy for s in shown[1:])]
    notes = [say("A change has its 95% margin, and a * if it is sure.")]
    if shown[1:]:
        notes.append(say("The further columns are the changes under other bots."))
    if len(lead.contrast.characters) > _MOST_CHARACTERS:
        notes.append(say("(the {table} table has more)", table="characters"))
    title = say("Under {bot}: win rates in %, and length", bot=wording.bot(lead))
    return Grid(title, header, rows, "\n".join(notes))


def _names(wording: Wording) -> tuple[str, str]:
    return wording.compared.before.name, wording.compared.after.name


def _first_changes(wording: Wording) -> list[str]:
    hidden = len(wording.changes) - _MOST_CHANGES
    if hidden <= 1:
        return wording.changes
    return [*wording.changes[:_MOST_CHANGES], say("and {hidden:,} more", hidden=hidden)]


def _character_rows(outcome: Outcome) -> list[list[str]]:
    shifts = sorted(outcome.contrast.characters, key=lambda s: (not s.is_new, -abs(s.delta)))
    return [_rate_row(shift.subject, shift) for shift in shifts]


def _seat_rows(outcome: Outcome) -> list[list[str]]:
    seats = outcome.contrast.seats
    return [_rate_row(say("seat {number}", number=shift.subject), shift) for shift in seats]


def _card_rows(outcome: Outcome) -> list[list[str]]:
    digits = 1 if outcome.contrast.card_measure == "opening_lift" else 2
    return [_row(each.subject, each, 100, digits, "+") for each in outcome.contrast.cards]


def _length_rows(outcome: Outcome) -> list[list[str]]:
    return [
        (_rate_row if name.endswith("share") else _row)(say(_MEASURES[name]), shift)
        for name, shift in outcome.contrast.length.items()
    ]


def _rate_row(name: str, shift: Shift) -> list[str]:
    before = "" if shift.is_new else say_rate(shift.before)
    return [name, before, say_rate(shift.after), _change(shift, 100, 1)]


def _row(name: str, shift: Shift, factor: int = 1, digits: int = 1, sign: str = "") -> list[str]:
    values = (
        "" if isnan(value) else say_number(value * factor, f"{sign}z.{digits}f")
        for value in (shift.before, shift.after)
    )
    return [name, *values, _change(shift, factor, digits)]


def _change(shift: Shift, factor: int, digits: int) -> str:
    """Only a change that is known exactly shows no margin. A no-break space keeps them in line."""
    if shift.is_new:
        return say("new")
    margin = factor * max(shift.delta - shift.delta_low, shift.delta_high - shift.delta)
    value = say_number(shift.delta * factor, f"+z.{digits}f")
    return f"{value} {margin_of(margin, digits)}" + ("*" if shift.moved else "\N{NO-BREAK SPACE}")


def _right_aligned(grid: Grid) -> Grid:
    lines = [list(map(printable, line)) for line in (grid.header, *grid.rows)]
    widths = [0, *(max(map(len, column)) for column in list(zip(*lines, strict=True))[1:])]
    header, *rows = (
        [cell.replace("\N{NO-BREAK SPACE}", " ") for cell in map(str.rjust, line, widths)]
        for line in lines
    )
    return grid._replace(header=header, rows=rows)


def _bullets(texts: Sequence[str]) -> list[str]:
    return [wrapped(text, "- ") for text in texts]
