"""A tally as bytes, to be sent and stored. Most counts are tiny, and take one byte each.

The bytes are the number of counts (4), the width of a large count (1), one byte per count with
255 standing for a large one, then the large counts in order. All is little-endian.
"""

import struct
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from .._game.tally import Counts, TallyLayout

_HEADER = struct.Struct("<IB")
_LARGE = 255


class PackedTally(NamedTuple):
    """The tally of games `first` to `stop` - 1 of the match-up with that key."""

    key: bytes
    first: int
    stop: int
    seconds: float
    layout: TallyLayout
    counts: bytes

    @property
    def games(self) -> int:
        return self.stop - self.first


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
    counts.put(np.flatnonzero(small == _LARGE), np.concatenate(large))
    return counts


def packed_sum(blobs: Iterable[bytes]) -> bytes:
    """The sum of one blob or more, of which only two are unpacked at a time."""
    remaining = iter(blobs)
    total = next(remaining)
    for blob in remaining:
        total = pack(unpack([total, blob]).sum(axis=0))
    return total
