"""A result put into words: what the terminal, the pages and the charts all show."""

from dataclasses import dataclass
from typing import TypeAlias

from baopen.advice.results import BidAdvice, BuryAdvice, Evaluation, PlayAdvice
from baopen.advice.table.result import BidTable
from baopen.cards import Cards
from baopen.simulation.games.simulate import Simulation

Result: TypeAlias = Evaluation | BidAdvice | BuryAdvice | PlayAdvice | Simulation | BidTable
Named: TypeAlias = tuple[str, Result]


@dataclass(frozen=True)
class Row:
    """`best` marks the advice, and `note` is a line to go beneath the row."""

    cells: tuple[str | Cards, ...]
    best: bool = False
    note: str = ""


@dataclass(frozen=True)
class Table:
    """`rows` are the few that matter. If there are more, `all_rows` holds every one."""

    title: str
    columns: tuple[str, ...]
    rows: tuple[Row, ...]
    note: str = ""
    all_rows: tuple[Row, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Summary:
    """In the order shown. `pick` completes the headline, and `hands` are cards with their labels."""

    headline: str
    pick: Cards | None = None
    remarks: tuple[str, ...]
    hands: tuple[tuple[str, Cards], ...] = ()
    trump: str | None = None  # whose suit comes first among cards
    tables: tuple[Table, ...]
    footer: tuple[str, ...]
    partial: bool
