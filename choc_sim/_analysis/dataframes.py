"""Arrays of figures in, tidy tables out."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from .._play.plan import Plan
from .estimates import Flags, Numbers

if TYPE_CHECKING:
    import pandas as pd


class Rows:
    """One row wherever `keep` is true. Its first axis is the variant; columns broadcast to it."""

    def __init__(self, keep: Flags, **columns: Numbers) -> None:
        self.per_variant = keep.reshape(len(keep), keep[0].size).sum(axis=1)
        self.columns = {
            name: np.broadcast_to(column, keep.shape)[keep] for name, column in columns.items()
        }

    @classmethod
    def listed(cls, records: Sequence[Sequence[Any]], variants: int = 1, /, **types: type) -> Self:
        """Records of one variant, each with a value for every column. Or none, of several."""
        columns: dict[str, Numbers] = {
            name: np.array([record[at] for record in records], object if kind is str else kind)
            for at, (name, kind) in enumerate(types.items())
        }
        return cls(np.ones((variants, len(records)), bool), **columns)


def texts(names: Iterable[str]) -> Numbers:
    """A column of names."""
    return np.array(list(names), dtype=object)


def frames(plan: Plan, tables: Mapping[str, Sequence[Sequence[Rows]]]) -> dict[str, "pd.DataFrame"]:
    """Joins each table's rows, given by tournament and then for every variant in order."""
    import pandas as pd  # Not at the top: a run with `precision` uses this package as it plays.

    def typed(column: Numbers) -> Any:
        return pd.Series(column, dtype=str).array if column.dtype == object else column

    by_variant = {"variant": typed(texts(variant.name for variant in plan.variants))} | {
        path: pd.Series([_cell(variant.swept[path]) for variant in plan.variants]).array
        for path in plan.swept_paths
    }
    by_tournament = {
        "tournament": typed(texts(tournament.name for tournament in plan.tournaments)),
        "players": np.array([tournament.players for tournament in plan.tournaments]),
    }
    joined = {}
    for name, table in tables.items():
        parts = [rows for of_tournament in table for rows in of_tournament]
        counts = np.concatenate([rows.per_variant for rows in parts])
        tournament, variant = np.divmod(
            np.repeat(np.arange(len(counts)), counts), len(plan.variants)
        )
        order = np.argsort(variant, kind="stable")
        columns = {key: values.take(variant[order]) for key, values in by_variant.items()}
        columns |= {key: values.take(tournament[order]) for key, values in by_tournament.items()}
        for key in parts[0].columns:
            columns[key] = typed(np.concatenate([rows.columns[key] for rows in parts])[order])
        joined[name] = pd.DataFrame(columns, copy=False)
    return joined


def _cell(value: Any) -> Any:
    if isinstance(value, str | int | float):
        return value
    return json.dumps(value, ensure_ascii=False)
