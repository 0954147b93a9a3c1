"""What results share: their forms as JSON and as rows, and the summaries of many played deals."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, fields, is_dataclass
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any

from baopen.cards import Cards
from baopen.messages import Message
from baopen.notation.facts import Fact
from baopen.simulation.intervals import Estimate

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure


ONLY_IF_ASKED = ("given", "occurs", "versus")  # keys of a result's JSON


class Shown:
    """A result that a notebook shows as its report. Only then is `baopen_reports` loaded."""

    def __init_subclass__(cls) -> None:
        cls.__repr__ = Shown.__repr__  # type: ignore[method-assign]  # A dataclass would write its own.

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {_notebook().headline(self)}>"

    def _repr_html_(self) -> str:
        return str(_notebook().as_html(self))

    def to_figure(self, lang: str = "en") -> "Figure":
        """The result's chart, as `--chart` draws it."""
        figure: Figure = _notebook().as_figure(self, lang)
        return figure


def _notebook() -> ModuleType:
    return import_module("baopen_reports.notebook")


class Tabular(Shown, ABC):
    """A result with a main table."""

    @abstractmethod
    def to_rows(self) -> list[dict[str, Any]]:
        """The main table, with flat rows."""

    def to_dict(self) -> dict[str, Any]:
        """The result as JSON, with any messages in English, and the keys of its `run` last."""
        result = plain(self)
        run: dict[str, Any] = result.pop("run")
        return {key: value for key, value in result.items() if value or key not in ONLY_IF_ASKED} | run

    def to_frame(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self.to_rows())


def plain(value: object, without: tuple[str, ...] = ()) -> Any:
    """Converts nested dataclasses, mappings and tuples to JSON data, `without` some top-level fields.

    Cards and facts become their canonical text, and messages English. Fields with `repr=False` are left out.
    """
    if isinstance(value, Cards | Message | Fact):
        return str(value)
    if is_dataclass(value):
        names = (part.name for part in fields(value) if part.repr and part.name not in without)
        return {name: plain(getattr(value, name)) for name in names}
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    return [plain(item) for item in value] if isinstance(value, tuple) else value


def flat(value: object, without: tuple[str, ...] = ()) -> dict[str, Any]:
    """A dataclass as one row, with three cells for each estimate."""
    row: dict[str, Any] = {}
    for name, cell in plain(value, without).items():
        part = getattr(value, name)
        row |= part.columns(name) if isinstance(part, Estimate) else {name: cell}
    return row


@dataclass(frozen=True)
class Chances:
    """How often a deal is scored by each special row of the score table, and how often the kitty is lost."""

    slam: Estimate
    half_slam: Estimate
    no_points: Estimate
    all_trump_points: Estimate
    no_trump_points: Estimate
    lost_kitty: Estimate


@dataclass(frozen=True)
class ScoreShare:
    """One bar of a distribution of the declarer's score."""

    score: int
    deals: int
    share: Estimate


@dataclass(frozen=True)
class WinningBid:
    """How a bid fared in the `deals` whose auction it won; `share` is of the deals not passed out."""

    bid: int
    deals: int
    share: Estimate
    make: Estimate
    score: Estimate

    def to_row(self) -> dict[str, float]:
        return flat(self)


@dataclass(frozen=True)
class AuctionSummary:
    """Whole auctions and their play. The fields after `passed_out` cover only the `played` deals."""

    dealt: int
    played: int
    passed_out: Estimate
    bid: Estimate
    make: Estimate
    score: Estimate
    chances: Chances
    winning_bids: tuple[WinningBid, ...]
    scores: tuple[ScoreShare, ...]
