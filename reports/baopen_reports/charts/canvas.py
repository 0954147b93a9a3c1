"""The look of every chart, and figures as bytes that are the same on every run."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from baopen_reports.charts.fonts import ChartFonts
from baopen_reports.palette import FAINT, GREY, INK

# Inches. A page's plots are narrow, so that their text can be read on a phone.
PAGE_PLOT_WIDTH = 4.4
PLOT_WIDTH = 5.0
PLOT_HEIGHT = 3.0
DPI = 150

_STYLE = {
    "font.size": 10,
    "text.color": INK,
    "text.parse_math": False,
    "axes.edgecolor": "#b5bdc6",
    "axes.labelcolor": GREY,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.grid.axis": "y",
    "axes.axisbelow": True,
    "axes.titlelocation": "left",
    "axes.titlesize": 11,
    "axes.titlepad": 10,
    "grid.color": FAINT,
    "xtick.color": GREY,
    "ytick.color": GREY,
    "ytick.major.size": 0,
    "legend.frameon": False,
    "legend.fontsize": 9,
    "lines.markersize": 4,
    "svg.hashsalt": "baopen",
}
_UNDATED: dict[str, dict[str, None]] = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}


@dataclass(frozen=True)
class Plot:
    """One set of axes, not yet drawn, to go on a poster or in a page."""

    title: str
    draw: Callable[[Axes], None]
    height: float = PLOT_HEIGHT


@contextmanager
def canvas(width: float, height: float, fonts: ChartFonts) -> Iterator[Figure]:
    """Gives a figure to draw and `render` within the block, free of the user's matplotlib settings."""
    font_style = {"font.family": list(fonts.families), "axes.titleweight": fonts.emphasis}
    with style.context(["default", _STYLE | font_style]):
        yield Figure(figsize=(width, height), dpi=DPI, layout="constrained")


def render(figure: Figure, kind: str) -> bytes:
    buffer = io.BytesIO()
    figure.savefig(buffer, format=kind, metadata=_UNDATED[kind])
    return buffer.getvalue()


def plot_as_svg(plot: Plot, fonts: ChartFonts) -> bytes:
    """Returns the plot without its title, which a page sets as text."""
    with canvas(PAGE_PLOT_WIDTH, plot.height, fonts) as figure:
        plot.draw(figure.add_subplot())
        return render(figure, "svg")
