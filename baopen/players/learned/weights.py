"""A learned player's weights, as kernels take them."""

import hashlib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from baopen.compiler.rows import ROW_BYTES, WIDTH
from baopen.compiler.structs import aligned_array
from baopen.errors import InputError
from baopen.players.bidding.strategy import Strategy
from baopen.players.learned.declare_features import DECLARING_NETS
from baopen.players.learned.layout import NetLayout
from baopen.players.learned.network import (
    CODE_ROW,
    FIRST_TABLE_ROW,
    MAX_WEIGHT,
    QUANTIZED_STEP,
    Stack,
    largest_value,
    pack_net,
    unpack_quantized_net,
)
from baopen.rules import Rules

WeightRows = NDArray[np.int16]


def within_range(rows: WeightRows) -> bool:
    return bool(rows.min() >= -MAX_WEIGHT and rows.max() <= MAX_WEIGHT)


class PackedNets:
    """The weights of a stack of nets, packed into bytes and placed for vector loads.

    `stored` gives each net by name. A quantized net comes already packed, since it packs without loss.
    Any other net comes as its exact rows, which are kept for training and for files.
    """

    def __init__(self, stack: Stack, stored: Mapping[str, WeightRows]) -> None:
        self.stack = stack
        self.packed = aligned_array(stack.size * ROW_BYTES, np.int8).view(np.int16).reshape(stack.size, -1)
        self._exact = {name: stored[name].copy() for name, net in stack.nets.items() if not net.is_quantized}
        for name, net in stack.nets.items():
            packed = self.packed[stack.span(name)]
            packed[:] = stored[name] if net.is_quantized else pack_net(stored[name], is_quantized=False)
            if largest_value(packed, 1 if net.is_quantized else stack.most_rows) > np.iinfo(np.int32).max:
                raise InputError("values.weights_too_large")

    @classmethod
    def of_rows(cls, stack: Stack, rows: WeightRows) -> Self:
        if np.shape(rows) != (stack.size, WIDTH) or not within_range(rows):
            raise InputError("values.not_weights", rows=stack.size, width=WIDTH, most=MAX_WEIGHT)
        stored = {name: np.asarray(rows[stack.span(name)], np.int16) for name in stack.nets}
        quantized = [name for name, net in stack.nets.items() if net.is_quantized]
        return cls(stack, stored | {name: pack_net(stored[name], is_quantized=True) for name in quantized})

    def __reduce__(self) -> tuple[Any, ...]:
        return PackedNets, (self.stack, self.stored)

    @property
    def address(self) -> int:
        return self.packed.ctypes.data

    @property
    def is_whole(self) -> bool:
        """Whether every net has a head. A net that its file lacked is all zeros."""
        return all(self.packed[rows.start].any() for rows in self.stack.net_rows.values())

    @property
    def stored(self) -> dict[str, WeightRows]:
        quantized = {
            name: self.packed[self.stack.span(name)].copy() for name in self.stack.nets - self._exact.keys()
        }
        for packed in quantized.values():
            packed[CODE_ROW] = 0  # Its addresses are good only in this process.
        return quantized | self._exact

    @property
    def rows(self) -> WeightRows:
        """The exact weights, in a new array."""
        rows = np.zeros((self.stack.size, WIDTH), np.int16)
        for name, stored in self.stored.items():
            rows[self.stack.span(name)] = stored if name in self._exact else unpack_quantized_net(stored)
        return rows


@dataclass(frozen=True, eq=False)
class Weights:
    """A learned player. It borrows the standard `strategy` for bids and nets for `guessing` if it has none.

    `former_margins` tuned the bids of earlier releases, whose checkpoints know the player by them.
    """

    nets: PackedNets
    rules: Rules
    strategy: Strategy | None = None
    guessing: PackedNets | None = None
    former_margins: tuple[float, ...] = ()

    def __reduce__(self) -> tuple[Any, ...]:
        return Weights, (self.nets, self.rules, self.strategy, self.guessing, self.former_margins)

    @property
    def layout(self) -> NetLayout:
        assert isinstance(self.nets.stack, NetLayout)
        return self.nets.stack

    @property
    def rows(self) -> WeightRows:
        return self.nets.rows

    def with_rows(self, rows: WeightRows, layout: NetLayout | None = None) -> "Weights":
        return replace(self, nets=PackedNets.of_rows(layout or self.layout, rows))

    def made_quantized(self, nets: Collection[str]) -> "Weights":
        """Quantizes the card-play nets among `nets`, which makes them faster and hardly weaker."""
        layout, rows = self.layout.with_quantized(nets), self.rows
        for name in layout.play_nets.keys() & nets:
            tables = rows[layout.span(name)][FIRST_TABLE_ROW:]
            tables[:] = QUANTIZED_STEP * np.rint(tables / QUANTIZED_STEP)
        return self.with_rows(rows, layout)

    @cached_property
    def address(self) -> int:
        """Where kernels find the playing nets, for as long as this object lives."""
        return self.layout.link(self.layout, self.nets.packed)

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the playing weights and the way to bid."""
        digest = hashlib.sha256(repr(self.strategy or self.former_margins).encode())
        all_rows, tables = self.rows, self.layout.table_rows
        for name in sorted(tables, key=lambda name: name.partition("/")[0] in DECLARING_NETS):
            if (rows := all_rows[tables[name]]).any():
                digest.update(np.ascontiguousarray(rows, "<i2").data)
        return digest.hexdigest()[:16]
