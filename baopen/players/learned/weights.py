"""A learned player's weights, and the file that holds them."""

import hashlib
from dataclasses import dataclass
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
from baopen.players.learned.features import ALL_ROWS, NET_ROWS, NETS
from baopen.players.learned.network import MAX_WEIGHT
from baopen.quoting import quoted
from baopen.rules import Rules

FORMAT = "baopen-player/1"
SHIPPED = Path(__file__).with_name("default.npz")
WORTH_MARKS = (50, 75, 100, 125, 150, 200, 300)
NO_MARGINS = (0.0,) * len(WORTH_MARKS)

TABLE_ROWS = {
    f"{name}/{table}": slice(NET_ROWS[name].start + rows.start, NET_ROWS[name].start + rows.stop)
    for name, net in NETS.items()
    for table, rows in net.tables.items()
}


def aligned_rows() -> NDArray[np.int16]:
    """Zeroed rows for all nets, placed for vector loads."""
    memory = np.zeros(ALL_ROWS * ROW_BYTES + CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % CACHE_LINE
    return memory[start : start + ALL_ROWS * ROW_BYTES].view(np.int16).reshape(ALL_ROWS, WIDTH)


def _within_range(rows: NDArray[np.int16]) -> bool:
    return bool(rows.min() >= -MAX_WEIGHT and rows.max() <= MAX_WEIGHT)


@dataclass(frozen=True, eq=False)
class Weights:
    """`margins` say how far above its worth a hand bids, at each of WORTH_MARKS."""

    rows: NDArray[np.int16]
    margins: tuple[float, ...]
    rules: Rules

    def __post_init__(self) -> None:
        rows = aligned_rows()
        if np.shape(self.rows) != rows.shape or not _within_range(self.rows):
            raise InputError("values.not_weights", rows=ALL_ROWS, width=WIDTH, most=MAX_WEIGHT)
        rows[:] = self.rows
        rows.flags.writeable = False
        object.__setattr__(self, "rows", rows)

    def __reduce__(self) -> tuple[Any, ...]:
        return Weights, (self.rows, self.margins, self.rules)  # aligns the rows again

    @cached_property
    def address(self) -> int:
        """For kernels; good for as long as this object lives."""
        return self.rows.ctypes.data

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
        "tables": {table: rows.start for table, rows in TABLE_ROWS.items()},
    }
    write_archive(path, header, {"rows": weights.rows}, compress=True)


def load_weights(path: Source) -> Weights:
    """Tables are found by name, so a file stays good when tables are added or moved."""
    with read_archive(path, FORMAT) as (header, arrays):
        stored, rows = arrays["rows"], aligned_rows()
        margins = tuple(map(float, header["margins"]))
        sound = stored.dtype.str[1:] == "i2" and _within_range(stored)
        if not (sound and len(margins) == len(WORTH_MARKS) and np.isfinite(margins).all()):
            raise ValueError("weights out of range")
        for table, first in header["tables"].items():
            if table not in TABLE_ROWS:
                raise InputError("players.unknown_table", file=source_name(path), table=quoted(table))
            target = rows[TABLE_ROWS[table]]
            target[:] = stored[first : first + len(target)].reshape(target.shape)
        if not all(f"{name}/head" in header["tables"] for name in NETS):
            raise ValueError("a net is missing")
        return Weights(rows, margins, Rules.from_dict(header["rules"]))


@cache
def shipped_weights() -> Weights:
    return load_weights(SHIPPED)
