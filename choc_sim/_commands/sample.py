"""Some of a run's games, played again and laid out one by one. docs/games.md has the columns.

A user's name stands in a column only after a prefix, such as "dealt_" or "uses_card_". No prefix
starts another one or a fixed column, so no two columns can share a name.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from random import Random
from typing import Annotated, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .._analysis.dataframes import Rows, frames, texts
from .._analysis.tables import named_sources
from .._base import limits
from .._base.errors import InputError
from .._base.messages import say
from .._base.mistakes import Input, Mistake
from .._base.validation import checked
from .._base.values import whole
from .._engine.engine import DRAW, TIMEOUT, Player
from .._engine.logbook import Logbook, Taken
from .._engine.strategy import Strategy
from .._engine.view import View
from .._game.aim import Aim
from .._game.rules import Rules
from .._game.tally import CHARACTER_ABILITY, FIRST_CARD, GAME_ABILITY, Tally
from .._play.played import Played
from .game_choice import Pairing, pairings
from .revival import Revival, unrepeatable

Columns = dict[str, NDArray[Any]]
_Logging = Callable[[Logbook, Rules, Sequence[Player], int], tuple[Tally, Columns]]

_Limit = Annotated[int, whole(1, limits.SEED)]
# Columns that only some line-ups have are kept together, in this order, after all the others.
_FAMILIES = (
    *("dealt_", "uses_power", "uses_defence", "uses_series_", "uses_card_", "uses_ability_"),
    *("uses_token_", "hand_", "unseen_", "tokens_", "opponent_tokens_", "worth_"),
    *(f"seat{seat + 1}_" for seat in range(limits.PLAYERS)),
)


class Sample:
    def __init__(
        self,
        played: Played,
        out: Path | None,
        bots: Mapping[str, Strategy] | None,
        limit: int | None,
        variant: str | None,
        tournament: str | None,
        lineup: str | Sequence[str] | None,
    ) -> None:
        if limit is not None:
            mistakes: list[Mistake] = []
            limit = checked(_Limit, limit, ("limit",), mistakes)
            Input(say("Arguments")).refuse(mistakes)
        self._plan, self._revival = played.plan, Revival(played, out, bots)
        # Gone through twice, since the tallies of a large sweep would not all fit in memory.
        self._pairings = partial(pairings, played, variant, tournament, lineup)
        self._counts = shares([each.games for each in self._pairings()], limit, played.plan.seed)
        if not any(self._counts):
            raise InputError(
                say("None of these games has been played yet. Carry on with the run first.")
            )

    def games(self) -> pd.DataFrame:
        return self._frame(_games)

    def decisions(self) -> pd.DataFrame:
        # Duels then list their seats too, or those columns would say that nobody has any life.
        has_crowds = any(each.tournament.players > 2 for each in self._pairings())
        return self._frame(partial(_decisions, every_seat=has_crowds))

    def _frame(self, logging: _Logging) -> pd.DataFrame:
        plan = self._plan
        one_each = [[Rows(np.ones((len(plan.variants), 1), bool))]] * len(plan.tournaments)
        settings = frames(plan, {"settings": one_each})["settings"]
        keys = zip(settings["variant"], settings["tournament"], strict=True)
        places = {key: place for place, key in enumerate(keys)}
        logged = sorted(self._logged(logging), key=lambda part: places[part[0]])
        parts = [columns for _, columns in logged]
        rows = np.repeat([places[key] for key, _ in logged], [len(part["game"]) for part in parts])
        columns = {name: column.array.take(rows) for name, column in settings.items()}
        for name, column in _drained(parts):
            columns[name] = pd.array(column, dtype=str) if column.dtype == object else column
        return pd.DataFrame(columns, copy=False)

    def _logged(self, logging: _Logging) -> Iterator[tuple[tuple[str, str], Columns]]:
        variant = None
        for pairing, count in zip(self._pairings(), self._counts, strict=True):
            if not count:
                continue
            players = self._revival.players(pairing)
            if pairing.variant is not variant:
                variant, origin = pairing.variant, self._plan.origin
                logbook = Logbook(variant.rules, self._plan.seed, origin=origin)
            # Only sums are stored. With all the games, fitting within them is all but equality.
            tally, columns = logging(logbook, pairing.variant.rules, players, count)
            if not pairing.tally.could_include(tally):
                raise unrepeatable(pairing)
            yield (pairing.variant.name, pairing.tournament.name), _who(pairing, columns) | columns


def shares(games: Sequence[int], limit: int | None, seed: int) -> list[int]:
    """How many of each line-up's first games to take: equally many, as far as it has them.

    What does not divide evenly goes to line-ups drawn by lot, so that none is favoured. A higher
    limit only ever adds games.
    """
    if limit is None or sum(games) <= limit:
        return list(games)
    level = bisect_right(range(max(games)), limit, key=lambda n: np.minimum(games, n).sum()) - 1
    counts = [min(count, level) for count in games]
    lots = Random(seed)
    drawn = sorted(range(len(games)), key=lambda _: lots.random())
    for at in [at for at in drawn if games[at] > level][: limit - sum(counts)]:
        counts[at] += 1
    return counts


def _who(pairing: Pairing, columns: Columns) -> Columns:
    lineup, seats = pairing.lineup, columns["seat"] - 1
    return {
        "lineup": texts([str(lineup)]).repeat(len(seats)),
        "game": columns["game"],
        "seat": columns["seat"],
        "character": texts(lineup.characters)[seats],
        "strategy": texts(lineup.strategies)[seats],
    }


def _drained(parts: Sequence[Columns]) -> Iterator[tuple[str, NDArray[Any]]]:
    """Each column of all the parts, end to end. It leaves them as it goes, to save memory.

    Where a part lacks the column, a count is 0 and a worth is NaN.
    """
    lengths = [len(part["game"]) for part in parts]
    kinds = {name: column.dtype for part in parts for name, column in part.items()}
    for name in sorted(kinds, key=_family):
        absent = np.array(np.nan if kinds[name].kind == "f" else 0, kinds[name])
        pieces = (
            part.pop(name) if name in part else absent.repeat(length)
            for part, length in zip(parts, lengths, strict=True)
        )
        yield name, np.concatenate(list(pieces))


def _family(column: str) -> int:
    return next((at for at, prefix in enumerate(_FAMILIES) if column.startswith(prefix)), -1)


def _prefixed(prefix: str, names: Iterable[str], rows: Iterable[NDArray[Any]]) -> Columns:
    return {f"{prefix}{name}": row for name, row in zip(names, rows, strict=True)}


# Games


def _games(
    logbook: Logbook, rules: Rules, players: Sequence[Player], count: int
) -> tuple[Tally, Columns]:
    tally, log = logbook.log_games(players, count)
    characters = texts(player.character for player in players)
    game, seat = np.divmod(np.arange(count * len(players)), len(players))
    winner = log.winner[game]
    outcome = np.select([winner == seat, winner == DRAW, winner == TIMEOUT], [0, 1, 2], 3)
    uses: dict[str, NDArray[np.int32]] = {}
    for at, player in enumerate(players):  # A place holds another series on another board.
        for place, name in _use_columns(rules, player.character):
            by_seat = uses.setdefault(name, np.zeros((len(players), count), np.int32))
            by_seat[at] = log.uses[at, place]
    counts = {"life": log.life, "mana": log.mana}
    counts |= _prefixed("dealt_", rules.cards, log.copies_dealt.swapaxes(0, 1)) | uses
    return tally, {
        "game": game,
        "seat": seat + 1,
        "opponent": np.roll(characters, -1)[seat],
        "won": winner == seat,
        "outcome": texts(["win", "draw", "timeout", "loss"])[outcome],
        "turns": log.turns[game].astype(np.int32),
        **{name: by_seat.T.ravel() for name, by_seat in counts.items()},
    }


def _use_columns(rules: Rules, character: str) -> Iterator[tuple[int, str]]:
    abilities = {GAME_ABILITY: "game", CHARACTER_ABILITY: "character"}
    for place, kind, name in named_sources(rules, character):
        if kind in ("power", "defence"):
            yield place, f"uses_{kind}"
        else:
            yield place, f"uses_{kind}_{abilities.get(place - FIRST_CARD - len(rules.cards), name)}"


# Decisions


def _decisions(
    logbook: Logbook, rules: Rules, players: Sequence[Player], count: int, *, every_seat: bool
) -> tuple[Tally, Columns]:
    aims = [seat.habits.aims for seat in logbook.lineup(players).seats]
    parts: list[Columns] = []

    def note(taken: Taken) -> None:
        asked = np.flatnonzero(taken.view.asked)
        columns = _chosen(taken, aims[taken.view.seat], asked)
        seen = _seen(taken, every_seat=every_seat)
        parts.append(columns | {name: row[asked] for name, row in seen.items()})

    tally = logbook.log_decisions(players, count, note)
    if not parts:  # An ability has ended every game before anybody had a choice.
        return tally, dict.fromkeys(("game", "seat"), np.zeros(0, np.int64))
    order = np.concatenate([part["game"] for part in parts]).argsort(kind="stable")
    return tally, {name: column[order] for name, column in _drained(parts)}


def _chosen(taken: Taken, aims: Sequence[Aim], asked: NDArray[np.intp]) -> Columns:
    view, answer = taken.view, taken.answer[asked]
    worths: Columns = {}
    match taken.decision:
        case "card":
            names = [*view.rules.cards, ""]  # SKIP is -1, and so picks the last.
        case "victim":
            names = [character.name for character in view.characters]
        case "aim" | "extra aim":
            names = [*map(_name_of, aims), "worths"]
            if taken.worths is None:
                by_series = np.array([aim.worths(view.character) for aim in aims])[answer].T
            else:
                by_series, answer = taken.worths[:, asked], np.full_like(answer, -1)
            worths = _prefixed("worth_", view.character.series, by_series.astype(np.float64))
        case _:
            names = ["no", "yes"]
    return {
        "game": taken.games[asked],
        "seat": np.full(len(asked), view.seat + 1),
        "turn": view.turn[asked],
        "decision": texts([taken.decision]).repeat(len(asked)),
        "option": texts([view.option or ""]).repeat(len(asked)),
        "option_step": np.full(len(asked), view.option_step or 0, np.int32),
        "choice": texts(names)[answer],
        "default": texts(names)[taken.default[asked]],
        "answer": answer,
        **worths,
    }


def _name_of(aim: Aim) -> str:
    """What it sets, as in "damage=1, mana=0.5"."""
    weights = {"damage": aim.damage, "mana": aim.mana, "heal": aim.heal, "rolls": aim.rolls}
    weights |= {f"bonus.{series}": worth for series, worth in aim.bonus.items()}
    return ", ".join(f"{key}={value:g}" for key, value in weights.items() if value) or "nothing"


def _seen(taken: Taken, *, every_seat: bool) -> Columns:
    """From the view alone, so that no column can give away a hidden card."""
    view, rules = taken.view, taken.view.rules
    own, foe, seats = view.seat, int(view.opponent[0]), _by_seat(view)
    is_aim = taken.decision in ("aim", "extra aim")
    columns = {
        **{name: rows[own] for name, rows in seats.items()},
        "pool": view.pool,
        "opponent": texts([view.characters[foe].name]).repeat(len(view)),
        "opponent_seat": view.opponent + 1,
        **{f"opponent_{name}": rows[foe] for name, rows in seats.items()},
        "rolls": view.rolls * is_aim,
        "wilds": view.wilds * is_aim,
        "dice_damage": view.dice_damage,
        "unblockable_damage": view.unblockable_damage,
        "card_damage": view.card_damage,
        **_prefixed("hand_", rules.cards, view.hand),
        **_prefixed("unseen_", rules.cards, view.unseen),
    }
    for seat in range(len(view.characters)) if every_seat else ():
        columns |= {f"seat{seat + 1}_{name}": rows[seat] for name, rows in seats.items()}
    return columns


def _by_seat(view: View) -> Columns:
    """What all can see of each player, of shape (seats, games)."""
    seats = {"life": view.all_life, "mana": view.all_mana, "cards": view.all_cards}
    if view.rules.readings.standing_shield:
        seats["shields"] = view.standing_shields
    return seats | _prefixed("tokens_", view.rules.tokens, view.all_tokens.swapaxes(0, 1))
