"""The look of every chart: fonts that never show an empty box, and bytes that are the same on every run."""

import io
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache

from matplotlib import font_manager, style
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from baopen.messages import Message, load_area, message
from baopen_reports.palette import FAINT, GREY, INK
from baopen_reports.wording.phrases import Voice

BASE_FAMILY = "DejaVu Sans"  # ships with matplotlib, and has the four suits
CHART_AREAS = ("answers", "auction", "charts", "findings")
# Matplotlib draws a variable font at its default weight, which for Windows' Noto Sans SC is a hairline, 100.
LIGHTEST, REGULAR, SEMIBOLD = 300, 400, 600
_SIMPLIFIED = ("Noto Sans CJK SC", "Noto Sans SC", "Source Han Sans SC", "Microsoft YaHei", "PingFang SC")
_TRADITIONAL = ("Noto Sans CJK TC", "Noto Sans TC", "Source Han Sans TC", "Microsoft JhengHei", "PingFang TC")
# Older matplotlib sees only the first face of a collection, which for Noto is the Japanese one.
_EITHER = ("Hiragino Sans GB", "Noto Sans CJK JP", "WenQuanYi Micro Hei", "SimHei", "Heiti TC")


@dataclass(frozen=True)
class ChartFonts:
    """The language that a chart can be drawn in, and the fonts to draw it with."""

    say: Voice
    families: tuple[str, ...]
    drawable: frozenset[int]
    warnings: tuple[Message, ...]

    @property
    def emphasis(self) -> str:
        """The weight of headings: bold only if every font has it, as a mix of weights looks like a fault."""
        bold = {font.name for font in font_manager.fontManager.ttflist if _weight(font) >= SEMIBOLD}
        return "bold" if bold.issuperset(self.families) else "normal"

    def can_draw(self, words: str) -> bool:
        return self.printable(words) == _visible(words)

    def printable(self, words: str) -> str:
        """Puts `words` on one line, with a question mark for each character that no font has."""
        return "".join(c if ord(c) in self.drawable else "?" for c in _visible(words))


def choose_fonts(lang: str, user_texts: Iterable[str] = ()) -> ChartFonts:
    """Picks fonts for the labels and the user's texts. Without a Chinese font, labels are in English."""
    families = [BASE_FAMILY]
    drawable = _characters(font_manager.findfont(BASE_FAMILY))
    warnings = []

    def add_font_for(words: str) -> bool:
        nonlocal drawable
        missing = {ord(character) for character in _visible(words)} - drawable
        if missing and (font := _font_with(missing, lang)):
            families.append(font.name)
            drawable |= _characters(font.fname)
        return missing <= drawable

    labels = "".join(entry[lang] for area in CHART_AREAS for entry in load_area(area).values())
    if not add_font_for(labels):
        lang = "en"
        warnings.append(message("charts.no_chinese_font"))
    # Character by character, so that an emoji with no font does not hide the rest of a name.
    undrawable = [c for c in dict.fromkeys(_visible(" ".join(user_texts))) if not add_font_for(c)]
    if undrawable:
        warnings.append(message("charts.no_font_for_name", characters=" ".join(undrawable[:10])))
    return ChartFonts(Voice(lang), tuple(families), drawable, tuple(warnings))


def _visible(words: str) -> str:
    return "".join(c for c in " ".join(words.split()) if not unicodedata.category(c).startswith("C"))


def _font_with(characters: set[int], lang: str) -> font_manager.FontEntry | None:
    preferred = (*_TRADITIONAL, *_SIMPLIFIED) if lang == "zh-TW" else (*_SIMPLIFIED, *_TRADITIONAL)
    rank = {name: place for place, name in enumerate((*preferred, *_EITHER))}
    fonts = sorted(installed_fonts(), key=lambda font: (rank.get(font.name, len(rank)), font.name))
    return next((font for font in fonts if characters <= _characters(font.fname)), None)


@cache
def installed_fonts() -> tuple[font_manager.FontEntry, ...]:
    """Lists one legible face of each family, including fonts that matplotlib's cached list lacks."""
    manager = font_manager.fontManager
    for path in sorted(set(font_manager.findSystemFonts()) - {font.fname for font in manager.ttflist}):
        with suppress(OSError, RuntimeError, ValueError):  # a damaged font, or one of bitmaps
            manager.addfont(path)
    regular_last = sorted(manager.ttflist, key=lambda font: (-abs(_weight(font) - REGULAR), font.fname))
    return tuple({font.name: font for font in regular_last if _is_legible(font)}.values())


def _is_legible(font: font_manager.FontEntry) -> bool:
    # The Last Resort font claims every character, and draws each as a box.
    boxes = font.name.replace(" ", "").lstrip(".").startswith("LastResort")
    return font.style == "normal" and _weight(font) >= LIGHTEST and not boxes


def _weight(font: font_manager.FontEntry) -> int:
    return font_manager.weight_dict[font.weight] if isinstance(font.weight, str) else font.weight


@cache
def _characters(path: str) -> frozenset[int]:
    try:
        return frozenset(font_manager.get_font(path).get_charmap())
    except (OSError, RuntimeError):  # removed or damaged since it was listed
        return frozenset()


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


class _Figure(Figure):
    """A notebook shows it even if pyplot has never been imported."""

    def _repr_png_(self) -> bytes:
        return render(self, "png")


@contextmanager
def canvas(width: float, height: float, fonts: ChartFonts) -> Iterator[Figure]:
    """Gives a figure that ignores the user's matplotlib settings. Draw and `render` it inside the block."""
    font_style = {"font.family": list(fonts.families), "axes.titleweight": fonts.emphasis}
    with style.context(["default", _STYLE | font_style]):
        yield _Figure(figsize=(width, height), dpi=DPI, layout="constrained")


def render(figure: Figure, kind: str) -> bytes:
    buffer = io.BytesIO()
    figure.savefig(buffer, format=kind, metadata=_UNDATED[kind])
    return buffer.getvalue()


def plot_as_svg(plot: Plot, fonts: ChartFonts) -> bytes:
    """Returns the plot without its title, which a page sets as text."""
    with canvas(PAGE_PLOT_WIDTH, plot.height, fonts) as figure:
        plot.draw(figure.add_subplot())
        return render(figure, "svg")
