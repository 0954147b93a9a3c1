"""What plots are made of: curves, bars and rows with their intervals, and cards."""

from collections.abc import Sequence
from math import nan

from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch
from matplotlib.ticker import MaxNLocator, PercentFormatter
from matplotlib.transforms import Affine2D, ScaledTranslation, Transform

from baopen.cards import KITTY_SIZE, Cards
from baopen.rules import BIDS, LOWEST_BID
from baopen.simulation.intervals import Estimate
from baopen_reports.palette import BLUE, CARD_RED, FAINT, GREY, INK
from baopen_reports.wording.cards import fans
from baopen_reports.wording.phrases import Voice

ROW_HEIGHT = 0.44
_SMALL_CARD = 0.2
ASPECT = 1.55
_GAP_BETWEEN_SUITS = 0.3
_POINTS_PER_INCH = 72


def curve(
    axes: Axes,
    xs: Sequence[float],
    estimates: Sequence[Estimate],
    colour: str = BLUE,
    *,
    label: str = "",
    marker: str = "o",
    dashed: bool = False,
) -> None:
    """Draws estimates as a line, with their intervals as a band. A rough estimate gets no band."""
    axes.fill_between(xs, *_ends(estimates), color=colour, alpha=0.2, linewidth=0)
    means = [at.mean for at in estimates]
    axes.plot(xs, means, color=colour, label=label, marker=marker, linestyle="--" if dashed else "-")


def dots(
    axes: Axes, xs: Sequence[float], estimates: Sequence[Estimate], colour: str, label: str = ""
) -> None:
    means = [at.mean for at in estimates]
    axes.errorbar(xs, means, _error_bars(estimates), fmt="o", color=colour, label=label)


def columns(
    axes: Axes, xs: Sequence[float], heights: Sequence[Estimate], width: float, colour: str, label: str = ""
) -> None:
    axes.bar(xs, [at.mean for at in heights], width * 0.86, color=colour, label=label)
    axes.vlines(xs, *_ends(heights), color=INK, linewidth=0.8)


def bars(
    axes: Axes, xs: Sequence[float], shares: Sequence[Estimate], width: float, colour: str, label: str = ""
) -> None:
    columns(axes, xs, shares, width, colour, label)
    _percent_axis(axes)


def rows(axes: Axes, labels: Sequence[str], estimates: Sequence[Estimate], colours: Sequence[str]) -> None:
    """Draws one estimate to a row, from the top down."""
    for place, (estimate, colour) in enumerate(zip(estimates, colours, strict=True)):
        axes.errorbar(
            estimate.mean, place, xerr=_error_bars([estimate]), fmt="o", ms=6, capsize=3, color=colour
        )
    axes.set_yticks(range(len(labels)), labels, color=INK, size=9)
    axes.set_ylim(len(labels) - 0.5, -0.5)
    axes.xaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10]))
    axes.grid(axis="x", color=FAINT)
    axes.spines["left"].set_visible(False)


def cards_beside_rows(axes: Axes, beside: Sequence[Cards], say: Voice, trump: str | None = None) -> None:
    """Draws each row's cards between its label and the axes."""
    figure = axes.get_figure(root=True)
    assert figure is not None
    most = max(map(len, beside))
    width = _SMALL_CARD * min(1, (KITTY_SIZE + 2) / most)
    room = row_width(most, width) + 0.05
    axes.tick_params(axis="y", pad=_POINTS_PER_INCH * room + 5)
    for place, cards in enumerate(beside):
        at_row = ScaledTranslation(0, place, axes.get_yaxis_transform())  # type: ignore[arg-type]
        inches = Affine2D().translate(-room, 0) + figure.dpi_scale_trans + at_row
        draw_cards(figure, cards, inches, width, say, trump)


def _percent_axis(axes: Axes) -> None:
    axes.yaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))


def rate_axis(axes: Axes) -> None:
    _percent_axis(axes)
    axes.set_ylim(-0.02, 1.02)


def bid_axis(axes: Axes, label: str) -> None:
    """Labels the x axis, and puts its ticks only on legal bids."""
    low, high = axes.get_xlim()
    step = next((step for step in (5, 10) if high - low <= 11 * step), 20)
    ticks = [bid for bid in BIDS if bid % step == 0 or (step == 20 and bid == LOWEST_BID)]
    axes.set_xticks([bid for bid in ticks if low <= bid <= high])
    axes.set_xlabel(label)


def zero_line(axes: Axes) -> None:
    axes.axhline(0, color=GREY, linewidth=0.9)


def flag(axes: Axes, x: float, label: str) -> None:
    """Draws an upright line with a label."""
    axes.axvline(x, color=INK, linewidth=0.9, linestyle=":")
    low, high = axes.get_xlim()
    leftwards = x > low + 0.65 * (high - low)
    axes.annotate(
        label,
        (x, 1),
        (-4 if leftwards else 4, 0),
        xycoords=axes.get_xaxis_transform(),
        textcoords="offset points",
        ha="right" if leftwards else "left",
        va="top",
        weight=rcParams["axes.titleweight"],
        size=9,
    )


def legend_below(axes: Axes, columns: int = 2) -> None:
    axes.legend(
        loc="upper center", bbox_to_anchor=(0.5, 0), borderaxespad=3.8, ncols=columns, columnspacing=1.2
    )


def _ends(estimates: Sequence[Estimate]) -> tuple[list[float], list[float]]:
    lows = [nan if at.rough else at.low for at in estimates]
    highs = [nan if at.rough else at.high for at in estimates]
    return lows, highs


def _error_bars(estimates: Sequence[Estimate]) -> list[list[float]]:
    return [
        [nan if at.rough else max(0.0, at.mean - at.low) for at in estimates],
        [nan if at.rough else max(0.0, at.high - at.mean) for at in estimates],
    ]


def row_width(cards: int, width: float) -> float:
    """Returns the greatest width of a row of `cards` cards, each `width` wide, with gaps between suits."""
    return width * (cards + min(cards - 1, 4) * _GAP_BETWEEN_SUITS)


def draw_cards(
    figure: Figure, cards: Cards, inches: Transform, width: float, say: Voice, trump: str | None = None
) -> None:
    """Draws a row of cards, each `width` inches wide, rightwards from the origin of `inches`."""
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
                    size=size * width * _POINTS_PER_INCH,
                    weight=weight,
                    color=CARD_RED if face.red else INK,
                )
            x += width
        x += width * _GAP_BETWEEN_SUITS
