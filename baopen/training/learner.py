"""Floating-point copies of the weights, moved by Adam and rounded for play."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from baopen.engine.jit import kernel
from baopen.players.learned.features import ALL_ROWS, NET_ROWS
from baopen.players.learned.network import MAX_WEIGHT, WEIGHT_UNIT, WIDTH
from baopen.training.lessons import END, MAX_ROWS, Lessons, RowLists

Floats = NDArray[np.float32]

FIRST_ROW_SPREAD, FIRST_HEAD_SPREAD = 0.04, 0.2
MOMENTUM, MEMORY = np.float32(0.8), np.float32(0.998)
BOUND = np.float32(MAX_WEIGHT / WEIGHT_UNIT)


class Step(NamedTuple):
    rate: np.float32
    damping: np.float32  # added to each gradient's typical size, so that rare rows take small steps
    decay: np.float32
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

    def learn(
        self, batch: Iterable[Lessons], nets: Iterable[str], rate: float, damping: float, decay: float
    ) -> None:
        """One step for the named nets; the others stay exactly as they are."""
        hidden = np.empty(WIDTH, np.float32)
        for lessons in batch:
            _add_gradient(self.weights, lessons.rows, lessons.pulls, hidden, self._gradient)
        self.steps += 1
        step = Step(*np.array([rate, damping, 1 - rate * decay, 1 / (1 - MEMORY**self.steps)], np.float32))
        for net in nets:
            rows = slice(NET_ROWS[net].start, NET_ROWS[net].stop)
            arrays = self.weights, self._gradient, self.momentum, self.power, self.rounded
            _take_step(*(array[rows].ravel() for array in arrays), step)


@kernel
def _add_gradient(weights: Floats, lists: RowLists, pulls: Floats, hidden: Floats, gradient: Floats) -> None:
    zero = np.float32(0)
    for i in range(len(lists)):
        for unit in range(len(hidden)):
            hidden[unit] = zero
        size = 1
        while size < MAX_ROWS and lists[i, size] != END:
            row = weights[lists[i, size]]
            for unit in range(len(hidden)):
                hidden[unit] += row[unit]
            size += 1
        head, head_gradient, pull = weights[lists[i, 0]], gradient[lists[i, 0]], pulls[i]
        for unit in range(len(hidden)):
            head_gradient[unit] += pull * max(hidden[unit], zero)
            hidden[unit] = pull * head[unit] * np.float32(hidden[unit] > zero)
        for place in range(1, size):
            row = gradient[lists[i, place]]
            for unit in range(len(hidden)):
                row[unit] += hidden[unit]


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
        change = step.rate * momentum[i] / (np.sqrt(power[i] * step.warmth) + step.damping)
        weights[i] = min(max(step.decay * weights[i] + change, -BOUND), BOUND)
        rounded[i] = np.int32(np.rint(weights[i] * np.float32(WEIGHT_UNIT)))
