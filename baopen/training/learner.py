"""Floating-point copies of the weights, moved by Adam and rounded for play."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Annotated, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from baopen.compiler.jit import inlined, kernel
from baopen.compiler.rows import WIDTH, add_float_row
from baopen.players.learned.declare_features import LONGEST_ROW_LIST
from baopen.players.learned.layout import NetLayout
from baopen.players.learned.network import END, MAX_WEIGHT, WEIGHT_UNIT, RowLists, RowLists2D, Stack, table_of
from baopen.players.learned.weights import WeightRows

Float32s = NDArray[np.float32]
Float32s2D = Annotated[Float32s, 2]

# These and the tunings below are set by hand. Judge a change by two training runs and `compare`.
FIRST_ROW_SPREAD, FIRST_HEAD_SPREAD = 0.04, 0.2
BETA1, BETA2 = np.float32(0.8), np.float32(0.998)
BOUND = np.float32(MAX_WEIGHT / WEIGHT_UNIT)
EPSILON = np.float32(2)  # added to each gradient's typical size, so that rare rows take small steps
UNUSED_VARIANCE = 1e-20
IDLE = 1e-3  # A unit is idle if its head times its largest weight is below this.


class GradientBatch(NamedTuple):
    """What self-play hands to the learner. Each list of `rows` is one value that a net gave.

    The matching entry of `gradients` says how much that value should rise. `deals` counts the playouts.
    """

    rows: RowLists
    gradients: Float32s
    deals: int
    for_critic: bool = False


def row_lists(*shape: int) -> RowLists:
    return np.empty((*shape, LONGEST_ROW_LIST), np.int32)


class Tuning(NamedTuple):
    share: float  # of the learning rate
    decay: float


# The play nets only rank candidates. The others estimate points or odds, and need steadier steps.
PLAY_TUNING, ESTIMATE_TUNING = Tuning(1, 0.03), Tuning(0.25, 0.1)


class AdamStep(NamedTuple):
    rate: np.float32
    shrink: np.float32
    bias_correction: np.float32  # for averages that began at zero


@dataclass
class Learner:
    weights: Float32s
    momentum: Float32s
    variance: Float32s
    stack: Stack
    steps: int = 0

    def __post_init__(self) -> None:
        self._gradient = np.zeros_like(self.weights)
        self._tied: list[tuple[Float32s, tuple[int, ...]]] = []  # a table's gradient, and the axes ignored
        self.rounded = np.rint(self.weights * WEIGHT_UNIT).astype(np.int16)

    @classmethod
    def starting_from(cls, rows: WeightRows | None, seed: int, stack: Stack) -> Self:
        weights = np.zeros((stack.size, WIDTH)) if rows is None else rows / WEIGHT_UNIT
        momentum, variance = np.zeros((2, stack.size, WIDTH), np.float32)
        learner = cls(weights.astype(np.float32), momentum, variance, stack)
        learner.wake_units(stack.nets if rows is None else (), seed)
        return learner

    def lacks(self, net: str) -> bool:
        return not self.weights[self.stack.net_rows[net].start].any()

    def wake_units(self, nets: Iterable[str], seed: int) -> None:
        """Gives random weights to the units of these nets that add nothing, and so could never learn."""
        for name in nets:
            net = self.stack.span(name)
            rows = self.weights[net]
            idle = np.abs(rows[0]) * np.abs(rows[1:]).max(axis=0) < IDLE
            fresh = np.random.default_rng([seed, net.start]).normal(0, FIRST_ROW_SPREAD, rows.shape)
            fresh[0] *= FIRST_HEAD_SPREAD / FIRST_ROW_SPREAD if idle.all() else 1
            rows[:, idle] = fresh[:, idle]
        self.rounded = np.rint(self.weights * WEIGHT_UNIT).astype(np.int16)

    def ignore(self, features: Collection[str]) -> None:
        """Ties together the rows that differ only in these features, so that the nets cannot use them.

        The tables keep their shape, and so the player runs on the same kernels as any other.
        """
        for name, rows in self.stack.table_rows.items():
            table = table_of(name.partition("/")[2]) if ":" in name else {}
            if axes := tuple(axis for axis, feature in enumerate(table) if feature in features):
                shape = *table.values(), WIDTH
                weights = self.weights[rows].reshape(shape)
                weights[:] = weights[tuple(slice(1 if feature in features else None) for feature in table)]
                self._tied.append((self._gradient[rows].reshape(shape), axes))
        self.rounded = np.rint(self.weights * WEIGHT_UNIT).astype(np.int16)

    def used_rows(self, before: WeightRows | None) -> WeightRows:
        """The rounded rows, except that a row which never came up is reset to `before`, or to zeros."""
        used = self.variance.max(axis=1, keepdims=True) > UNUSED_VARIANCE
        return np.where(used, self.rounded, np.int16(0) if before is None else before)

    def learn(self, batches: Iterable[GradientBatch], tunings: Mapping[range, Tuning], rate: float) -> None:
        """One step for the rows that have a tuning; the others stay exactly as they are."""
        for batch in batches:
            add_gradient(self.weights, batch, self._gradient)
        for table, axes in self._tied:
            table[:] = table.sum(axes, keepdims=True)
        self.steps += 1
        bias_correction = 1 / (1 - float(BETA2) ** self.steps)
        for part, (share, decay) in tunings.items():
            step = AdamStep(*np.array([rate * share, 1 - rate * share * decay, bias_correction], np.float32))
            rows = slice(part.start, part.stop)
            floats = self.weights, self._gradient, self.momentum, self.variance
            weights, gradient, momentum, variance = (array[rows].ravel() for array in floats)
            _take_step(weights, gradient, momentum, variance, self.rounded[rows].ravel(), step)


def carried_over(rows: WeightRows, layout: NetLayout, stack: Stack) -> WeightRows:
    """A player's rows in another stack. Tables are found by name, and missing tables are zeros."""
    moved = np.zeros((stack.size, WIDTH), np.int16)
    for name, place in stack.table_rows.items():
        net, _, table = name.partition("/")
        if source := layout.table_rows.get(f"{layout.net_for(net)}/{table}"):
            moved[place] = rows[source]
    return moved


def add_gradient(weights: Float32s, batch: GradientBatch, gradient: Float32s) -> None:
    hidden, head = np.empty((2, WIDTH), np.float32)
    _add_gradient(weights, batch.rows, batch.gradients, hidden, head, gradient)


@inlined
def _sum_rows(weights: Float32s, rows: RowLists, total: Float32s) -> None:
    for unit in range(WIDTH):
        total[unit] = 0
    for place in range(len(rows)):
        if rows[place] == END:
            break
        add_float_row(total.ctypes.data, weights[rows[place]].ctypes.data)


@inlined
def _add_to_rows(gradient: Float32s, rows: RowLists, change: Float32s) -> None:
    for place in range(len(rows)):
        if rows[place] == END:
            break
        add_float_row(gradient[rows[place]].ctypes.data, change.ctypes.data)


@kernel
def _add_gradient(
    weights: Float32s2D,
    lists: RowLists2D,
    gradients: Float32s,
    hidden: Float32s,
    head: Float32s,
    gradient: Float32s2D,
) -> None:
    for i in range(len(lists)):
        _sum_rows(weights, lists[i, :1], head)
        _sum_rows(weights, lists[i, 1:], hidden)
        for unit in range(WIDTH):
            partial = gradients[i] * np.float32(hidden[unit] > 0)
            head[unit], hidden[unit] = partial * hidden[unit], partial * head[unit]
        _add_to_rows(gradient, lists[i, :1], head)
        _add_to_rows(gradient, lists[i, 1:], hidden)


@kernel
def _take_step(
    weights: Float32s,
    gradient: Float32s,
    momentum: Float32s,
    variance: Float32s,
    rounded: WeightRows,
    step: AdamStep,
) -> None:
    one, tiny = np.float32(1), np.float32(1e-12)  # `tiny` keeps unused rows clear of slow denormal numbers
    for i in range(len(weights)):
        partial = gradient[i] + tiny
        gradient[i] = 0
        momentum[i] = BETA1 * momentum[i] + (one - BETA1) * partial
        variance[i] = BETA2 * variance[i] + (one - BETA2) * partial * partial
        change = step.rate * momentum[i] / (np.sqrt(variance[i] * step.bias_correction) + EPSILON)
        weights[i] = min(max(step.shrink * weights[i] + change, -BOUND), BOUND)
        rounded[i] = np.int32(np.rint(weights[i] * np.float32(WEIGHT_UNIT)))
