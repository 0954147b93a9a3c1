"""The count of the published table, which `evaluate` applies to a hand. reports/publish.py stores it."""

import json
from pathlib import Path

from baopen.advice.results import HandCount
from baopen.advice.table.count import Count
from baopen.advice.table.result import Rung
from baopen.cards import Cards
from baopen.rules import Rules
from baopen.simulation.settings import Settings

STORED = Path(__file__).with_suffix(".json")


def standard_count(hand: Cards, settings: Settings) -> tuple[HandCount, bool]:
    """The hand's count, and whether the card was made for this player and these rules."""
    stored = json.loads(STORED.read_text(encoding="utf-8"))
    ladder = tuple(Rung(least, int(ceiling)) for ceiling, least in stored["least_counts"].items())
    applies = settings.player.fingerprint == stored["fingerprint"] and settings.rules == Rules()
    return Count(stored["weights"], ladder).of_hand(hand, settings.rules), applies
