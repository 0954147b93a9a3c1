"""Cards drawn as cards."""

from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch
from matplotlib.transforms import Transform

from baopen.cards import Cards
from baopen_reports.faces import fans
from baopen_reports.palette import CARD_RED, INK
from baopen_reports.wording.phrases import Voice

ASPECT = 1.55
_GAP_BETWEEN_SUITS = 0.3
_POINTS_AN_INCH = 72


def row_width(cards: int, width: float) -> float:
    """The most that so many cards of this width take up."""
    return width * (cards + min(cards - 1, 4) * _GAP_BETWEEN_SUITS)


def draw_cards(
    figure: Figure, cards: Cards, inches: Transform, width: float, say: Voice, trump: str | None = None
) -> None:
    """A row of cards, each `width` inches wide, rightwards from the origin of `inches` and centred on it."""
    height, x = width * ASPECT, 0.0
    for fan in fans(cards, say, trump):
        for face in fan:
            shape = f"round,pad=0,rounding_size={width * 0.14}"
            outline = FancyBboxPatch((x, -height / 2), width * 0.94, height, shape, transform=inches)
            outline.set(facecolor="white", edgecolor="#98a2ad", linewidth=0.7)
            figure.add_artist(outline)
            for words, rise, size, weight in (
                (face.rank, 0.2, 0.54, "bold"),
                (face.pip, -0.22, 0.66, "normal"),
            ):
                figure.text(
                    x + width * 0.47,
                    height * rise,
                    words,
                    transform=inches,
                    ha="center",
                    va="center",
                    size=size * width * _POINTS_AN_INCH,
                    weight=weight,
                    color=CARD_RED if face.red else INK,
                )
            x += width
        x += width * _GAP_BETWEEN_SUITS
