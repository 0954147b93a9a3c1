"""Charts inside a page. A review has none, and so needs no matplotlib."""

from base64 import b64encode
from dataclasses import dataclass

from baopen_reports.charts.canvas import Plot, plot_as_svg
from baopen_reports.charts.fonts import ChartFonts


@dataclass(frozen=True)
class Picture:
    title: str
    source: str


def picture(plot: Plot, fonts: ChartFonts) -> Picture:
    return Picture(plot.title, "data:image/svg+xml;base64," + b64encode(plot_as_svg(plot, fonts)).decode())
