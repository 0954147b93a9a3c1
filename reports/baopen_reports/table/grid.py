"""Kinds of hand laid out in rows and columns, for any number of features."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from baopen.advice.table.result import HandKind

Key = TypeVar("Key", int, tuple[int, ...])
MAX_COLUMNS = 13


@dataclass(frozen=True)
class Grid:
    """The feature with the fewest values runs `across`, and the others run `down` together."""

    down: tuple[str, ...]
    across: str
    columns: list[int]
    rows: dict[tuple[int, ...], list[HandKind | None]]

    @classmethod
    def of(cls, by: Sequence[str], kinds: Sequence[HandKind], max_rows: int) -> "Grid":
        """The rarest rows and columns are left out if there are too many."""
        across = min(reversed(by), key=lambda name: len({kind.features[name] for kind in kinds}))
        down = tuple(name for name in by if name != across)

        def row_of(kind: HandKind) -> tuple[int, ...]:
            return tuple(kind.features[name] for name in down)

        columns = _commonest(kinds, lambda kind: kind.features[across], MAX_COLUMNS)
        cells = {(row_of(kind), kind.features[across]): kind for kind in kinds}
        rows = {row: [cells.get((row, n)) for n in columns] for row in _commonest(kinds, row_of, max_rows)}
        return cls(down, across, columns, rows)


def _commonest(kinds: Sequence[HandKind], key: Callable[[HandKind], Key], how_many: int) -> list[Key]:
    shares: defaultdict[Key, float] = defaultdict(float)
    for kind in kinds:
        shares[key(kind)] += kind.share.mean
    return sorted(sorted(shares, key=lambda value: -shares[value])[:how_many])
