"""A chart that stands alone: the answer, the cards, the plots that suit it, and how they were made."""

import textwrap
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any
from unicodedata import east_asian_width

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.transforms import Affine2D, Transform

from baopen.advice.results import BidAdvice, BuryAdvice, Evaluation, PlayAdvice
from baopen.advice.table.result import BidTable
from baopen.cards import Cards
from baopen.messages import Message, message
from baopen.rules import USUAL_BID
from baopen.simulation.games import Simulation
from baopen.simulation.intervals import Estimate
from baopen_reports.charts import marks
from baopen_reports.charts.advice import bid_plots, bury_plots, evaluation_plots, play_plots
from baopen_reports.charts.canvas import PLOT_WIDTH, ChartFonts, Plot, canvas, choose_fonts
from baopen_reports.charts.marks import ASPECT, draw_cards, row_width
from baopen_reports.charts.table import break_even_plot, games_plots, make_rate_plot
from baopen_reports.palette import BLUE, GREY, INK, VERMILION
from baopen_reports.wording import summarize
from baopen_reports.wording.cards import NO_BREAK
from baopen_reports.wording.phrases import NamedResult, Result, Voice, run_line, shared_run

PLOTS: dict[type, Callable[[Any, Voice], list[Plot]]] = {
    Evaluation: evaluation_plots,
    BidAdvice: bid_plots,
    BuryAdvice: bury_plots,
    PlayAdvice: play_plots,
    Simulation: games_plots,
    BidTable: lambda table, say: [break_even_plot(table, say), make_rate_plot(table, say)],
}
MAX_COMPARED = 40
_NAME_LENGTH = 16


def comparison_plot(answers: Sequence[NamedResult], fonts: ChartFonts) -> Plot:
    """Plots several answers to one kind of question, a row each: its name, gist and main figure."""
    say = fonts.say
    gists, estimates, titles = zip(*(_gist(result, say) for _, result in answers), strict=True)
    names = [fonts.printable(name) for name, _ in answers]
    names = [name if len(name) <= _NAME_LENGTH else name[: _NAME_LENGTH - 1] + "…" for name in names]

    def draw(axes: Axes) -> None:
        labels = [f"{name}\n{gist}" for name, gist in zip(names, gists, strict=True)]
        marks.rows(axes, labels, estimates, [BLUE] * len(answers))
        axes.axvline(0, color=GREY, linewidth=0.9)
        if buries := [result.best.bury for _, result in answers if isinstance(result, BuryAdvice)]:
            marks.cards_beside_rows(axes, buries, say)

    return Plot(titles[0], draw, 0.6 + marks.ROW_HEIGHT * len(answers))


def _gist(result: Result, say: Voice) -> tuple[str, Estimate, str]:
    match result:
        case Evaluation():
            gist = say("charts.breaks_even", bid=say.break_even(result.break_even))
            return gist, result.score, say("charts.score_at", bid=USUAL_BID)
        case BidAdvice():
            gist = say("charts.up_to", bid=result.ceiling) if result.ceiling else say.ceiling(None)
            return gist, result.value, say("charts.value_of_advice")
        case BuryAdvice():
            gist = say("charts.trump_at", suit=say.suit(result.best.trump), bid=result.bid)
            return gist, result.best.score, say("charts.score_of_bury")
    raise TypeError("only the answers of evaluate, advise_bid and advise_bury can be compared")


_MARGIN = 0.25
_CARD_WIDTH = 0.32
_CARDS_HEIGHT = _CARD_WIDTH * ASPECT + 0.16
_LEAST_PILE_WIDTH = 1.4  # room for a label
_TITLE_HEIGHT = 0.45
_LINE_SPACING = 1.45


@dataclass(frozen=True)
class Caption:
    words: str
    size: float = 10
    colour: str = INK
    bold: bool = False


@dataclass(frozen=True)
class PileRow:
    """Piles of cards side by side, each under its label, if it has one."""

    labelled: tuple[tuple[str, Cards], ...]
    trump: str | None


Block = Caption | PileRow
_LABEL = Caption("", 9, GREY)


@contextmanager
def poster_of(answers: "Result | Sequence[NamedResult]", lang: str) -> Iterator[tuple[Figure, list[Message]]]:
    named = answers if isinstance(answers, Sequence) else [("", answers)]
    run, shown = shared_run(named), named[:MAX_COMPARED]
    fonts = choose_fonts(lang, [run.player, run.opponents, *(name for name, _ in shown)])
    say, warnings = fonts.say, list(fonts.warnings)
    above: list[Block] = [partial_mark(fonts)] if run.partial else []
    if len(named) > 1:
        plots = [comparison_plot(shown, fonts)]
        if len(shown) < len(named):
            warnings.append(message("charts.first_only", shown=len(shown), hands=len(named)))
            above.append(Caption(warnings[-1].render(say.lang), colour=GREY))
    else:
        ((name, result),) = named
        summary, plots = summarize(result, say.lang), PLOTS[type(result)](result, say)
        above += [Caption(name, 11, GREY), Caption(summary.headline, 17, bold=True)]
        above += [PileRow((("", summary.pick),), summary.trump)] if summary.pick else []
        above += [
            Caption(remark) for remark in (*summary.remarks[:1], *summary.assumed) if fonts.can_draw(remark)
        ]
        above += [PileRow(hands, summary.trump) for hands in (summary.hands[:1], summary.hands[1:]) if hands]
    with poster(above, plots, [say("charts.intervals"), run_line(run, say)], fonts) as figure:
        yield figure, warnings


def partial_mark(fonts: ChartFonts) -> Caption:
    return Caption(fonts.say("charts.partial"), 11, VERMILION, bold=True)


@contextmanager
def poster(
    above: Sequence[Block], plots: Sequence[Plot], notes: Sequence[str], fonts: ChartFonts
) -> Iterator[Figure]:
    """Draws the plots in two columns, with the blocks `above` at the top and the `notes` at the bottom."""
    columns = min(2, len(plots))
    is_wide = columns == 2 or any(isinstance(block, PileRow) for block in above)
    width = 2 * PLOT_WIDTH + 2 * _MARGIN if is_wide else 7.2
    head = _wrapped(above, width, fonts)
    foot = _wrapped([Caption(note, 8, GREY) for note in notes], width, fonts)
    row_heights = [max(plot.height for plot in plots[at : at + 2]) for at in range(0, len(plots), 2)]
    top, bottom = (sum(map(_height, blocks)) + _MARGIN for blocks in (head, foot))
    middle = sum(row_heights) + _TITLE_HEIGHT * len(row_heights)
    height = top + middle + bottom

    with canvas(width, height, fonts) as figure:
        area = (0.02, bottom / height, 0.96, middle / height)
        figure.set_layout_engine(ConstrainedLayoutEngine(rect=area, wspace=0.06, hspace=0.06))
        grid = figure.add_gridspec(len(row_heights), columns, height_ratios=row_heights)
        for place, plot in enumerate(plots):
            axes = figure.add_subplot(grid[divmod(place, columns)])
            axes.set_title(plot.title)
            plot.draw(axes)
        for blocks, y in ((head, height - _MARGIN * 0.7), (foot, bottom - _MARGIN * 0.4)):
            for block in blocks:
                if isinstance(block, PileRow):
                    _draw_piles(figure, block, y, fonts)
                else:
                    _draw_line(figure, block, _MARGIN, y, fonts)
                y -= _height(block)
        yield figure


def _draw_line(figure: Figure, line: Caption, x: float, top: float, fonts: ChartFonts) -> None:
    inches = _inches(figure, x, top - _height(line) / 2)
    text = figure.text(0, 0, line.words, transform=inches, va="center", color=line.colour)
    text.set(size=line.size, weight=fonts.emphasis if line.bold else "normal")


def _draw_piles(figure: Figure, piles: PileRow, top: float, fonts: ChartFonts) -> None:
    """Draws a row of piles, scaled down if long throws would not fit."""
    room = figure.get_figwidth() - 2 * _MARGIN
    widths = [max(_LEAST_PILE_WIDTH, row_width(len(cards) + 1, _CARD_WIDTH)) for _, cards in piles.labelled]
    scale, x, middle = min(1, room / sum(widths)), _MARGIN, top - _height(piles) + _CARDS_HEIGHT / 2
    for (label, cards), width in zip(piles.labelled, widths, strict=True):
        _draw_line(figure, replace(_LABEL, words=label), x, top, fonts)
        draw_cards(figure, cards, _inches(figure, x, middle), scale * _CARD_WIDTH, fonts.say, piles.trump)
        x += scale * width


def _inches(figure: Figure, x: float, y: float) -> Transform:
    return Affine2D().translate(x, y) + figure.dpi_scale_trans


def _height(block: Block) -> float:
    if isinstance(block, Caption):
        return block.size * _LINE_SPACING / 72 + 0.02
    return _CARDS_HEIGHT + _height(_LABEL) * any(label for label, _ in block.labelled)


def _wrapped(blocks: Sequence[Block], width: float, fonts: ChartFonts) -> list[Block]:
    """Wraps the captions. Matplotlib breaks lines only at spaces, of which Chinese has too few."""
    wrapped: list[Block] = []
    for block in blocks:
        if isinstance(block, PileRow):
            wrapped.append(block)
        elif words := fonts.printable(block.words):
            narrow = 0.62 if block.bold else 0.55
            ems = sum(1 if east_asian_width(character) in "WF" else narrow for character in words)
            fitting = int((width - 2 * _MARGIN) * 72 / block.size * len(words) / ems)
            lines = textwrap.wrap(words.replace(" ±", NO_BREAK + "±"), fitting)
            wrapped += [replace(block, words=line.replace(NO_BREAK + "±", " ±")) for line in lines]
    return wrapped
