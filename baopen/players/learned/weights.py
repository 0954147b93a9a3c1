"""A learned player's weights, and the file that holds them."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from baopen.compiler.rows import ROW_BYTES, WIDTH
from baopen.compiler.structs import aligned_array
from baopen.errors import InputError
from baopen.files.reading import Source, source_name
from baopen.players.guessing.features import GUESSING
from baopen.players.learned.archive import Header, read_archive, write_archive
from baopen.players.learned.declare_tables import DECLARING_NETS
from baopen.players.learned.layout import PLAYING, NetLayout, UnknownTable, layout_with
from baopen.players.learned.network import (
    COARSE_STEP,
    FIRST_TABLE_ROW,
    MAX_WEIGHT,
    Stack,
    largest_value,
    pack_net,
)
from baopen.quoting import quoted
from baopen.rules import Rules

FIRST_FORMAT, SECOND_FORMAT, FORMAT = (f"baopen-player/{version}" for version in (1, 2, 3))
SHIPPED, FIRST_SHIPPED = (Path(__file__).with_name(name) for name in ("default.npz", "first_release.npz"))
# The fingerprints of what earlier releases shipped, which their checkpoints know as `default`.
FORMER_DEFAULTS = ("3cc4142ece1b7dc6", "e5f435babb29158d")
WORTH_MARKS = (50, 75, 100, 125, 150, 200, 300)
NO_MARGINS = (0.0,) * len(WORTH_MARKS)
# The first two formats name no repertoires. A net learnt the second one together with this table.
CAME_WITH_SECOND_REPERTOIRE = "cards_left:12 unseen_trumps:12 trumps:4"

WeightRows = NDArray[np.int16]


def packed_rows(stack: Stack, rows: WeightRows) -> WeightRows:
    """The rows of a stack's nets as kernels take them, placed for vector loads."""
    packed = aligned_array(stack.size * ROW_BYTES, np.int8).view(np.int16).reshape(stack.size, -1)
    for name, net in stack.net_rows.items():
        pack_net(
            rows[net.start : net.stop], packed[net.start : net.stop], is_coarse := stack.nets[name].is_coarse
        )
        if largest_value(packed[net.start :], 1 if is_coarse else stack.most_rows) > np.iinfo(np.int32).max:
            raise InputError("values.weights_too_large")
    return packed


def _within_range(rows: WeightRows) -> bool:
    return bool(rows.min() >= -MAX_WEIGHT and rows.max() <= MAX_WEIGHT)


def _checked_rows(stack: Stack, given: WeightRows) -> WeightRows:
    if np.shape(given) != (stack.size, WIDTH) or not _within_range(given):
        raise InputError("values.not_weights", rows=stack.size, width=WIDTH, most=MAX_WEIGHT)
    rows = np.array(given, np.int16)
    rows.flags.writeable = False
    return rows


@dataclass(frozen=True, eq=False)
class Weights:
    """`margins` say how far above its worth a hand bids, at each of WORTH_MARKS.

    `guessing` holds the rows of the nets that guess hidden cards, if the player has its own.
    """

    rows: WeightRows
    margins: tuple[float, ...]
    rules: Rules
    guessing: WeightRows | None = None
    layout: NetLayout = PLAYING
    _packed: dict[Stack, WeightRows] = field(init=False, repr=False, default_factory=dict)

    def __post_init__(self) -> None:
        for name, stack in ("rows", self.layout), ("guessing", GUESSING):
            if stack is self.layout or self.guessing is not None:
                object.__setattr__(self, name, rows := _checked_rows(stack, getattr(self, name)))
                self._packed[stack] = packed_rows(stack, rows)

    def __reduce__(self) -> tuple[Any, ...]:
        """A user's weights travel whole, as a cluster's workers cannot see the file."""
        if self is shipped_weights():
            return shipped_weights, ()
        return Weights, (self.rows, self.margins, self.rules, self.guessing, self.layout)

    def made_coarse(self, nets: Collection[str]) -> "Weights":
        """Rounds those of these nets that play cards, which are then faster and hardly weaker."""
        layout, rows = self.layout.with_coarse(nets), self.rows.copy()
        for name in layout.play_nets.keys() & nets:
            tables = rows[layout.net_rows[name].start + FIRST_TABLE_ROW : layout.net_rows[name].stop]
            tables[:] = COARSE_STEP * np.rint(tables / COARSE_STEP)
        return replace(self, rows=rows, layout=layout)

    @cached_property
    def address(self) -> int:
        """Where kernels find the playing nets, for as long as this object lives."""
        return self.layout.link(self.layout, self._packed[self.layout])

    @property
    def guessing_address(self) -> int:
        """Where kernels find the guessing nets. Weights without any borrow the shipped ones."""
        return (shipped_weights() if self.guessing is None else self)._packed[GUESSING].ctypes.data

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the playing weights and the margins."""
        digest = hashlib.sha256(repr(self.margins).encode())
        tables = self.layout.table_rows
        for name in sorted(tables, key=lambda name: name.partition("/")[0] in DECLARING_NETS):
            if (rows := self.rows[tables[name]]).any():
                digest.update(np.ascontiguousarray(rows, "<i2").data)
        return digest.hexdigest()[:16]


def _split(rows: WeightRows, prefix: str) -> dict[str, NDArray[np.int8]]:
    """Nearly all weights fit in their low byte, so the two bytes compress far better apart."""
    lows = rows.astype(np.int8)
    return {f"{prefix}lows": lows, f"{prefix}highs": ((rows - lows) >> 8).astype(np.int8)}


def layout_header(layout: NetLayout) -> Header:
    repertoires = {name: net.repertoire for name, net in layout.play_nets.items()}
    coarse = [name for name, net in layout.play_nets.items() if net.is_coarse]
    return {"tables": layout.table_starts, "repertoires": repertoires, "coarse": coarse}


def stored_layout(header: Header, stored: NDArray[Any], path: Source) -> NetLayout:
    """The layout that a file's header gives its `stored` rows."""
    tables, repertoires = header["tables"], header.get("repertoires")
    try:
        layout = layout_with(tables, repertoires or defaultdict(lambda: 1), header.get("coarse", ()))
    except UnknownTable as error:
        raise InputError("players.unknown_table", file=source_name(path), table=quoted(*error.args)) from None
    if sum(len(layout.net_rows[net]) for net in layout.play_nets) > 2 * len(stored):
        raise ValueError("the tables do not fit")
    if repertoires:
        return layout
    rows = rearranged(layout, stored, tables, path)
    marks = {net: layout.table_rows.get(f"{net}/{CAME_WITH_SECOND_REPERTOIRE}") for net in layout.play_nets}
    return layout_with(tables, {net: 2 if mark and rows[mark].any() else 1 for net, mark in marks.items()})


def save_weights(weights: Weights, path: Source) -> None:
    header = {
        "format": FORMAT,
        "rules": weights.rules.to_dict(),
        "margins": weights.margins,
        **layout_header(weights.layout),
    }
    arrays = _split(weights.rows, "")
    if weights.guessing is not None:
        header["guessing_tables"] = GUESSING.table_starts
        arrays |= _split(weights.guessing, "guessing_")
    write_archive(path, header, arrays, compress=True)


def rearranged(stack: Stack, stored: NDArray[Any], starts: Mapping[str, int], path: Source) -> NDArray[Any]:
    """A file's rows in the stack's order. Tables are found by name, and those that it lacks are zeros."""
    rows = np.zeros((stack.size, WIDTH), stored.dtype.type)
    for table, first in starts.items():
        if table not in stack.table_rows:
            raise InputError("players.unknown_table", file=source_name(path), table=quoted(table))
        target = rows[stack.table_rows[table]]
        target[:] = stored[first : first + len(target)].reshape(target.shape)
    # Without a trump net, every trump is weighed in full.
    if not all(f"{name}/head" in starts for name in stack.nets.keys() - {"trump"}):
        raise ValueError("a net is missing")
    return rows


def _joined(lows: NDArray[np.int8], highs: NDArray[np.int8]) -> WeightRows:
    if lows.dtype != np.int8 or highs.dtype != np.int8 or lows.shape != highs.shape:
        raise ValueError("not the two bytes of each weight")
    rows = np.left_shift(highs, 8, dtype=np.int16)
    rows += lows
    return rows


def load_weights(path: Source) -> Weights:
    is_shipped = path in (SHIPPED, FIRST_SHIPPED)
    with read_archive(path, FORMAT, SECOND_FORMAT, FIRST_FORMAT, is_shipped=is_shipped) as (header, arrays):
        is_first = header["format"] == FIRST_FORMAT

        def stored(prefix: str) -> WeightRows:
            rows = arrays["rows"] if is_first else _joined(arrays[f"{prefix}lows"], arrays[f"{prefix}highs"])
            if rows.dtype.str[1:] != "i2" or not _within_range(rows):
                raise ValueError("weights out of range")
            return rows

        margins = tuple(map(float, header["margins"]))
        if len(margins) != len(WORTH_MARKS) or not np.isfinite(margins).all():
            raise ValueError("margins out of range")
        playing, guessing = stored(""), None
        if "guessing_tables" in header and not is_first:
            guessing = rearranged(GUESSING, stored("guessing_"), header["guessing_tables"], path)
        layout = stored_layout(header, playing, path)
        rows = rearranged(layout, playing, header["tables"], path)
        return Weights(rows, margins, Rules.from_dict(header["rules"]), guessing, layout)


@cache
def shipped_weights() -> Weights:
    return load_weights(SHIPPED)


@cache
def first_release_weights() -> Weights:
    """A defender with other habits than today's, for a declarer's plays to be tried against."""
    return load_weights(FIRST_SHIPPED)


def is_same_choice(then: object, now: object) -> bool:
    """Whether a checkpoint's fingerprint names the weights in use, or the `default` of its own release."""
    return then == now or (then in FORMER_DEFAULTS and now == shipped_weights().fingerprint)
