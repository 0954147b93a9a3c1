"""Floating-point copies of the weights, moved by Adam and rounded for play."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numpy.typing import NDArray

from baopen.engine.jit import inlined, instruction, kernel
from baopen.players.learned.features import ALL_ROWS, DECLARE, NET_ROWS, NETS
from baopen.players.learned.network import MAX_WEIGHT, WEIGHT_UNIT, WIDTH
from baopen.training.lessons import END, Lessons, RowLists

Floats = NDArray[np.float32]

FIRST_ROW_SPREAD, FIRST_HEAD_SPREAD = 0.04, 0.2
MOMENTUM, MEMORY = np.float32(0.8), np.float32(0.998)
BOUND = np.float32(MAX_WEIGHT / WEIGHT_UNIT)
DAMPING = np.float32(2)  # added to each gradient's typical size, so that rare rows take small steps
UNUSED_POWER = 1e-20


class Pace(NamedTuple):
    share: float  # of the learning rate
    decay: float


# The play nets only rank candidates. The others estimate points, and need steadier steps.
PLAY_PACE, ESTIMATE_PACE = Pace(1, 0.012), Pace(0.25, 0.1)
PACES = {net: ESTIMATE_PACE if layout is DECLARE else PLAY_PACE for net, layout in NETS.items()}


class Step(NamedTuple):
    rate: np.float32
    shrink: np.float32
    warmth: np.float32  # Adam's correction for averages that began at zero


@dataclass
class Learner:
    weights: Floats
    momentum: Floats
    power: Floats
    steps: int = 0

    def __post_init__(self) -> None:
        self._gradient = np.zeros_like(self.weights)
        self.rounded = np.rint(self.weights * WEIGHT_UNIT).astype(np.int16)

    @classmethod
    def starting_from(cls, rows: NDArray[np.int16] | None, seed: int) -> "Learner":
        if rows is None:
            weights = np.random.default_rng(seed).normal(0, FIRST_ROW_SPREAD, (ALL_ROWS, WIDTH))
            weights[[net.start for net in NET_ROWS.values()]] *= FIRST_HEAD_SPREAD / FIRST_ROW_SPREAD
        else:
            weights = rows / WEIGHT_UNIT
        momentum, power = np.zeros((2, ALL_ROWS, WIDTH), np.float32)
        return cls(weights.astype(np.float32), momentum, power)

    def used_rows(self) -> NDArray[np.int16]:
        """The rounded rows, with zeros for the random start of those that never came up."""
        return np.where(self.power.max(axis=1, keepdims=True) > UNUSED_POWER, self.rounded, np.int16(0))

    def learn(self, batch: Iterable[Lessons], nets: Iterable[str], rate: float) -> None:
        """One step for the named nets; the others stay exactly as they are."""
        hidden, head = np.empty((2, WIDTH), np.float32)
        for lessons in batch:
            _add_gradient(self.weights, lessons.rows, lessons.pulls, hidden, head, self._gradient)
        self.steps += 1
        warmth = 1 / (1 - float(MEMORY) ** self.steps)
        for net in nets:
            share, decay = PACES[net]
            step = Step(*np.array([rate * share, 1 - rate * share * decay, warmth], np.float32))
            rows = slice(NET_ROWS[net].start, NET_ROWS[net].stop)
            floats = self.weights, self._gradient, self.momentum, self.power
            weights, gradient, momentum, power = (array[rows].ravel() for array in floats)
            _take_step(weights, gradient, momentum, power, self.rounded[rows].ravel(), step)


@instruction()
def _add_row(builder: Any, target: Any, source: Any) -> Any:
    """Adds the row of floats at one address to that at another, many times faster than a loop."""
    row = ir.VectorType(ir.FloatType(), WIDTH).as_pointer()
    places = [builder.inttoptr(address, row) for address in (target, source)]
    builder.store(builder.fadd(*(builder.load(place, align=4) for place in places)), places[0], align=4)
    return target


@inlined
def _sum_rows(weights: Floats, rows: RowLists, total: Floats) -> None:
    for unit in range(WIDTH):
        total[unit] = 0
    for place in range(len(rows)):
        if rows[place] == END:
            break
        _add_row(total.ctypes.data, weights[rows[place]].ctypes.data)


@inlined
def _add_to_rows(gradient: Floats, rows: RowLists, slopes: Floats) -> None:
    for place in range(len(rows)):
        if rows[place] == END:
            break
        _add_row(gradient[rows[place]].ctypes.data, slopes.ctypes.data)


@kernel
def _add_gradient(
    weights: Floats, lists: RowLists, pulls: Floats, hidden: Floats, head: Floats, gradient: Floats
) -> None:
    for i in range(len(lists)):
        _sum_rows(weights, lists[i, :1], head)
        _sum_rows(weights, lists[i, 1:], hidden)
        for unit in range(WIDTH):
            pull = pulls[i] * np.float32(hidden[unit] > 0)
            head[unit], hidden[unit] = pull * hidden[unit], pull * head[unit]
        _add_to_rows(gradient, lists[i, :1], head)
        _add_to_rows(gradient, lists[i, 1:], hidden)


@kernel
def _take_step(
    weights: Floats, gradient: Floats, momentum: Floats, power: Floats, rounded: NDArray[np.int16], step: Step
) -> None:
    one, tiny = np.float32(1), np.float32(1e-12)  # `tiny` keeps unused rows clear of slow denormal numbers
    for i in range(len(weights)):
        slope = gradient[i] + tiny
        gradient[i] = 0
        momentum[i] = MOMENTUM * momentum[i] + (one - MOMENTUM) * slope
        power[i] = MEMORY * power[i] + (one - MEMORY) * slope * slope
        change = step.rate * momentum[i] / (np.sqrt(power[i] * step.warmth) + DAMPING)
        weights[i] = min(max(step.shrink * weights[i] + change, -BOUND), BOUND)
        rounded[i] = np.int32(np.rint(weights[i] * np.float32(WEIGHT_UNIT)))
