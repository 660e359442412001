"""What the page is told of the open document."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from ..._base.errors import InputError
from ..._base.mistakes import dotted
from ..._base.names import printable
from ..._game.aim import Aim
from ..._game.description.oddities import oddities
from ..._game.description.rules_sheet import on_common_board
from ..._game.rules import Character, Power, Rules, Series
from .document import Document
from .draft import Draft
from .sentences import meanings


def outline_of(document: Document, players: int) -> dict[str, Any]:
    draft, elsewhere = document.draft, document.elsewhere
    rules = draft.rules
    return {
        "file": document.path and printable(document.path.name),
        "draft": draft.keys,
        "saved": document.saved.keys,
        "isEdited": document.is_edited,
        "canUndo": document.can_undo,
        "canRedo": document.can_redo,
        "isChangedElsewhere": isinstance(elsewhere, Draft),
        "unreadable": str(elsewhere) if isinstance(elsewhere, InputError) else None,
        "mistakes": [
            {
                "place": draft.place_of(key),
                "path": dotted(key),
                "message": message,
                "offset": offset,
                "isStray": draft.is_stray(draft.place_of(key)),
            }
            for key, message, _, offset in draft.mistakes
        ],
        "meanings": [
            {"place": draft.place_of(key), "steps": steps}
            for key, (_, *steps) in (meanings(rules) if rules else ())
        ],
        "oddities": list(oddities(rules, players)) if rules else [],
        "odds": dict(zip(draft.keys["series"], _odds(rules), strict=True)) if rules else {},
    }


def _odds(rules: Rules) -> Iterator[float]:
    """The chance of each series, for a player who keeps dice for it alone."""
    for series in on_common_board(rules).series.values():
        yield _chance(
            Series(pattern=series.pattern, faces=series.faces, needs=series.needs), rules.game.rolls
        )


@lru_cache(maxsize=256)
def _chance(series: Series, rolls: int) -> float:
    alone = Character("", 1, 1, Power(), (), {"": series})
    return Aim(bonus={"": 1}).chances(alone, rolls)[0]
