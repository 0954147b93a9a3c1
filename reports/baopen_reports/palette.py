"""Colours from the Okabe-Ito palette, which stay apart under the common kinds of colour blindness."""

from baopen.rules import LOWEST_BID

BLUE = "#0072b2"
SKY = "#56b4e9"
ORANGE = "#e69f00"
VERMILION = "#d55e00"
GREEN = "#009e73"
PURPLE = "#cc79a7"
INK = "#1d2733"
GREY = "#5d6875"
FAINT = "#e3e7eb"
CARD_RED = "#c1272d"
SERIES = (VERMILION, ORANGE, GREEN, SKY, BLUE, INK)
MARKERS = "ov^sDP"

_DEEPEST_BID = 200


def bid_shade(bid: int | None) -> str:
    """Returns a deeper blue for a higher bid, and grey for none."""
    if bid is None:
        return "#f3f4f6"
    return _tint("#3d9bd6", 0.12 + 0.88 * min(1.0, (bid - LOWEST_BID) / (_DEEPEST_BID - LOWEST_BID)))


def balance_shade(balance: float) -> str:
    """Shades from orange at -1 through white to blue at 1, always light enough for dark text."""
    return _tint(SKY if balance > 0 else ORANGE, 0.8 * min(1.0, abs(balance)))


def _tint(colour: str, strength: float) -> str:
    return "#" + bytes(round(255 - (255 - part) * strength) for part in bytes.fromhex(colour[1:])).hex()
