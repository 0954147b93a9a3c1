"""A learned player's weights, and the file that holds them."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from baopen.compiler.rows import ROW_BYTES, WIDTH
from baopen.compiler.structs import CACHE_LINE
from baopen.errors import InputError
from baopen.files import source_name
from baopen.files.reading import Source
from baopen.players.learned.archive import read_archive, write_archive
from baopen.players.learned.features import ALL_ROWS, ENDING_TABLE, MOST_ROWS, NET_ROWS, NETS
from baopen.players.learned.network import MAX_WEIGHT, largest_value, pack_net, table_name
from baopen.quoting import quoted
from baopen.rules import Rules

FORMAT, FIRST_FORMAT = "baopen-player/2", "baopen-player/1"
SHIPPED = Path(__file__).with_name("default.npz")
# The fingerprints of what earlier releases shipped, which their checkpoints know as `default`.
FORMER_DEFAULTS = ("3cc4142ece1b7dc6",)
WORTH_MARKS = (50, 75, 100, 125, 150, 200, 300)
NO_MARGINS = (0.0,) * len(WORTH_MARKS)

TABLE_ROWS = {
    f"{name}/{table}": slice(NET_ROWS[name].start + rows.start, NET_ROWS[name].start + rows.stop)
    for name, net in NETS.items()
    for table, rows in net.tables.items()
}


def _packed(rows: NDArray[np.int16]) -> NDArray[np.int16]:
    """The rows of all nets as kernels take them, placed for vector loads."""
    memory = np.empty(ALL_ROWS * ROW_BYTES + CACHE_LINE, np.int8)
    start = -memory.ctypes.data % CACHE_LINE
    packed = memory[start : start + ALL_ROWS * ROW_BYTES].view(np.int16).reshape(ALL_ROWS, -1)
    for name, net in NET_ROWS.items():
        mark = TABLE_ROWS.get(f"{name}/{table_name(ENDING_TABLE)}", slice(0))
        pack_net(rows[net.start : net.stop], packed[net.start : net.stop], bool(rows[mark].any()))
        if largest_value(packed[net.start :], MOST_ROWS) > np.iinfo(np.int32).max:
            raise InputError("values.weights_too_large")
    return packed


def _within_range(rows: NDArray[np.int16]) -> bool:
    return bool(rows.min() >= -MAX_WEIGHT and rows.max() <= MAX_WEIGHT)


@dataclass(frozen=True, eq=False)
class Weights:
    """`margins` say how far above its worth a hand bids, at each of WORTH_MARKS."""

    rows: NDArray[np.int16]
    margins: tuple[float, ...]
    rules: Rules
    _packed: NDArray[np.int16] = field(init=False, repr=False)

    def __post_init__(self) -> None:
        if np.shape(self.rows) != (ALL_ROWS, WIDTH) or not _within_range(self.rows):
            raise InputError("values.not_weights", rows=ALL_ROWS, width=WIDTH, most=MAX_WEIGHT)
        rows = np.array(self.rows, np.int16)
        rows.flags.writeable = False
        object.__setattr__(self, "rows", rows)
        object.__setattr__(self, "_packed", _packed(rows))

    def __reduce__(self) -> tuple[Any, ...]:
        return Weights, (self.rows, self.margins, self.rules)  # packs the rows again

    @property
    def address(self) -> int:
        """For kernels; good for as long as this object lives."""
        return self._packed.ctypes.data

    @cached_property
    def fingerprint(self) -> str:
        digest = hashlib.sha256(repr(self.margins).encode())
        for rows in TABLE_ROWS.values():
            if self.rows[rows].any():
                digest.update(self.rows[rows].astype("<i2").tobytes())
        return digest.hexdigest()[:16]


def save_weights(weights: Weights, path: Source) -> None:
    header = {
        "format": FORMAT,
        "rules": weights.rules.to_dict(),
        "margins": weights.margins,
        "tables": table_starts(),
    }
    # Nearly all weights fit in their low byte, so the two bytes compress far better apart.
    lows = weights.rows.astype(np.int8)
    highs = ((weights.rows - lows) >> 8).astype(np.int8)
    write_archive(path, header, {"lows": lows, "highs": highs}, compress=True)


def table_starts() -> dict[str, int]:
    return {table: rows.start for table, rows in TABLE_ROWS.items()}


def rearranged(stored: NDArray[Any], starts: Mapping[str, int], path: Source) -> NDArray[Any]:
    """A file's rows in today's order. Tables are found by name, and those that it lacks are zeros."""
    rows = np.zeros((ALL_ROWS, WIDTH), stored.dtype.type)
    for table, first in starts.items():
        if table not in TABLE_ROWS:
            raise InputError("players.unknown_table", file=source_name(path), table=quoted(table))
        target = rows[TABLE_ROWS[table]]
        target[:] = stored[first : first + len(target)].reshape(target.shape)
    # Without a trump net, every trump is weighed in full.
    if not all(f"{name}/head" in starts for name in NETS.keys() - {"trump"}):
        raise ValueError("a net is missing")
    return rows


def _joined(lows: NDArray[np.int8], highs: NDArray[np.int8]) -> NDArray[np.int16]:
    if lows.dtype != np.int8 or highs.dtype != np.int8 or lows.shape != highs.shape:
        raise ValueError("not the two bytes of each weight")
    return (highs.astype(np.int16) << 8) + lows


def load_weights(path: Source) -> Weights:
    with read_archive(path, FORMAT, FIRST_FORMAT) as (header, arrays):
        stored = (
            arrays["rows"] if header["format"] == FIRST_FORMAT else _joined(arrays["lows"], arrays["highs"])
        )
        margins = tuple(map(float, header["margins"]))
        sound = stored.dtype.str[1:] == "i2" and _within_range(stored)
        if not (sound and len(margins) == len(WORTH_MARKS) and np.isfinite(margins).all()):
            raise ValueError("weights out of range")
        rows = rearranged(stored, header["tables"], path)
        return Weights(rows, margins, Rules.from_dict(header["rules"]))


@cache
def shipped_weights() -> Weights:
    return load_weights(SHIPPED)


def is_same_choice(then: object, now: object) -> bool:
    """Whether a checkpoint's fingerprint names the weights in use, or the `default` of its own release."""
    return then == now or (then in FORMER_DEFAULTS and now == shipped_weights().fingerprint)
