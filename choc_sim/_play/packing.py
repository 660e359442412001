"""A tally's counts as bytes. Most are tiny, so each takes one byte unless it needs more.

The layout is the number of counts (4 bytes), the width of a large count (1 byte), one byte per
count with 255 standing for a large one, then the large counts in order. All is little-endian.
"""

import struct
from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np

from .._game.tally import Counts, TallyLayout

_HEADER = struct.Struct("<IB")
_LARGE = 255


@cache
def format_1_layout(players: int, cards: int) -> TallyLayout:
    """The one layout of a store of format 1, which does not say so itself. It never changes."""
    totals = "draws", "timeouts", "turns", "dry_pools", "lead_changes", "comebacks", "winner_life"
    fields = {
        "games": ["replicate"],
        "wins": ["seat", "replicate"],
        **{name: ["replicate"] for name in totals},
        "dealt": ["seat", "card", "replicate"],
        "dealt_wins": ["seat", "card", "replicate"],
        "played": ["seat", "card"],
        "played_wins": ["seat", "card"],
        "actions": ["seat", "source", "measure"],
    }
    axes = {
        "replicate": {"replicates": 32},
        "seat": {"seats": players},
        "card": {"cards": cards},
        "source": {"power": 1, "defence": 1, "series": 32, "cards": cards, "abilities": 0},
        "measure": {"uses": 1, "damage": 1, "heal": 1, "mana": 1},
    }
    return TallyLayout.from_json({"fields": fields, "axes": axes})


def pack(counts: Counts) -> bytes:
    small = np.minimum(counts, _LARGE).astype(np.uint8)
    large = counts[small == _LARGE]
    width = np.min_scalar_type(large.max(initial=0)).itemsize
    header = _HEADER.pack(len(counts), width)
    return b"".join([header, small.tobytes(), large.astype(f"<u{width}").tobytes()])


def unpack(blobs: Sequence[bytes]) -> Counts:
    """One row per blob, padded with zeros to the longest."""
    headers = [_HEADER.unpack_from(blob) for blob in blobs]
    longest = max(length for length, _ in headers)
    rows, large = [], []
    for blob, (length, width) in zip(blobs, headers, strict=True):
        end = _HEADER.size + length
        rows.append(blob[_HEADER.size : end].ljust(longest, b"\0"))
        large.append(np.frombuffer(blob, f"<u{width}", offset=end))
    small = np.frombuffer(b"".join(rows), np.uint8).reshape(len(blobs), longest)
    counts = small.astype(np.int64)
    counts[small == _LARGE] = np.concatenate(large)
    return counts


def packed_sum(blobs: Iterable[bytes]) -> bytes:
    """The sum of one blob or more, of which only two are unpacked at a time."""
    remaining = iter(blobs)
    total = next(remaining)
    for blob in remaining:
        total = pack(unpack([total, blob]).sum(axis=0))
    return total
