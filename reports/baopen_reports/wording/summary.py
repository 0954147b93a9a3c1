"""A result put into words: what the terminal, the pages and the charts all show."""

from dataclasses import dataclass
from typing import TypeAlias

from baopen.advice.results import BidAdvice, BuryAdvice, Evaluation, PlayAdvice
from baopen.advice.table.result import BidTable
from baopen.cards import Cards
from baopen.simulation.games.simulate import Simulation

Result: TypeAlias = Evaluation | BidAdvice | BuryAdvice | PlayAdvice | Simulation | BidTable
NamedResult: TypeAlias = tuple[str, Result]


@dataclass(frozen=True)
class TextRow:
    """A row of a table for people. `best` marks the advice, and `note` goes beneath the row."""

    cells: tuple[str | Cards, ...]
    best: bool = False
    note: str = ""


@dataclass(frozen=True)
class TextTable:
    """A table for people. `rows` are the few that matter; if there are more, `all_rows` has every one."""

    title: str
    columns: tuple[str, ...]
    rows: tuple[TextRow, ...]
    note: str = ""
    all_rows: tuple[TextRow, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Summary:
    """A result in words, in the order shown. `pick` completes the headline; `hands` have labels."""

    headline: str
    pick: Cards | None = None
    remarks: tuple[str, ...]
    assumed: tuple[str, ...] = ()  # those of the remarks that even a chart must show
    hands: tuple[tuple[str, Cards], ...] = ()
    trump: str | None = None  # whose suit comes first among cards
    tables: tuple[TextTable, ...]
    footer: tuple[str, ...] = ()
    partial: bool = False
