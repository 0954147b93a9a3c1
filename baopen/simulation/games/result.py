"""The result of `simulate`."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from baopen.simulation.flatten import plain
from baopen.simulation.intervals import Estimate
from baopen.simulation.settings import RunInfo
from baopen.simulation.summaries import AuctionSummary
from baopen.simulation.versus import Versus

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class SeatSummary:
    """A seat's final `account`, its `value` (account a deal) and the share of all deals that it declared."""

    seat: int
    player: str
    account: int
    value: Estimate
    declared: Estimate


@dataclass(frozen=True)
class Standing:
    """The four accounts after `deal` deals."""

    deal: int
    accounts: tuple[int, ...]


@dataclass(frozen=True)
class Simulation:
    """One sequence of whole games. `standings` samples the running accounts, from deal 0 to the last."""

    auctions: AuctionSummary
    seats: tuple[SeatSummary, ...]
    standings: tuple[Standing, ...]
    run: RunInfo
    versus: Versus | None = None

    def to_dict(self) -> dict[str, Any]:
        accounts = {"seats": plain(self.seats), "standings": plain(self.standings)}
        versus = {"versus": plain(self.versus)} if self.versus else {}
        return {**plain(self.auctions), **accounts, **versus, **self.run.to_dict()}

    def to_rows(self) -> list[dict[str, Any]]:
        """One for each bid that won an auction. The cells of `versus` are for all the bids together."""
        versus = self.versus.columns() if self.versus else {}
        return [bid.to_row() | versus for bid in self.auctions.winning_bids]

    def to_frame(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self.to_rows())
