"""Where a hand stands on the published chart."""

import json
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from baopen.advice.playbook.bidding import RIVALS, least_count
from baopen.advice.results import ChartPlace
from baopen.advice.table.count import standard_count
from baopen.cards import SEATS, Cards
from baopen.game.auction import USER, Auction
from baopen.notation import PASS
from baopen.rules import BIDS
from baopen.simulation.settings import Settings

STORED = Path(__file__).with_name("standard_playbook.jsonl")  # a finished checkpoint, from reports/publish.py


@cache
def stored_playbook() -> tuple[dict[str, Any], dict[str, Any]]:
    """The published playbook's settings, and its progress as JSON."""
    header, progress, _digest = map(json.loads, STORED.read_bytes().splitlines())
    return header, progress


def place_on_chart(hand: Cards, auction: Auction, settings: Settings) -> ChartPlace | None:
    """The hand's place at the user's turn, or None unless the chart was made for this player and rules."""
    counted, applies = standard_count(hand, settings)
    return place_of_count(counted.total, auction) if applies else None


def place_of_count(count: int, auction: Auction) -> ChartPlace:
    stored = stored_playbook()[1]["chart"]
    chart = np.reshape(stored["values"], stored["shape"])
    bidders = {seat for seat, call in zip(auction.callers, auction.calls, strict=True) if call != PASS}
    now = len(auction.passed), len(bidders - auction.passed - {USER}), auction.open_bids[0]
    up_to = (
        max(
            (bid for bid in BIDS[bidding:] if count >= least_count(chart, RIVALS - bidding, bidding, bid)),
            default=None,
        )
        for bidding in range(1, SEATS)
    )
    least = least_count(chart, *now)
    return ChartPlace(count, *now, least, count >= least, tuple(up_to))
