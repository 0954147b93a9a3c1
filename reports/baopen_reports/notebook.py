"""Results in a notebook: a short `repr`, the report in a frame, and the chart as a matplotlib figure."""

from html import escape
from typing import TYPE_CHECKING, Any

from baopen.advice.playbook.result import Playbook
from baopen.advice.review.result import Review
from baopen.advice.table.result import BidTable
from baopen.errors import InputError
from baopen.frames import Frames
from baopen_reports.wording import summarize
from baopen_reports.wording.cards import NO_BREAK
from baopen_reports.wording.phrases import Voice
from baopen_reports.wording.review import verdict_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure

ENGLISH = Voice("en")
# The frame keeps the report's styles out of the notebook.
FRAME = (
    '<iframe srcdoc="{}" title="{}" style="width: 100%; height: 42em; border: 0; resize: vertical"></iframe>'
)


def headline(result: Any) -> str:
    if isinstance(result, Frames):
        return ", ".join(f"{len(frame):,} {name}" for name, frame in _frames_of(result))
    if isinstance(result, Review):
        return verdict_of(result, ENGLISH).headline
    summary = summarize(result)
    return f"{summary.headline} {summary.pick or ''}".strip().replace(NO_BREAK, " ")


def as_html(result: Any) -> str:
    if isinstance(result, Frames):
        return "".join(
            f"<b>{name}</b>{frame.to_html(max_rows=6, show_dimensions=True)}"
            for name, frame in _frames_of(result)
        )
    return FRAME.format(escape(_page(result)), escape(headline(result)))


def as_figure(result: Any, lang: str) -> "Figure":
    from baopen_reports.charts.poster import PLOTS, poster_of

    drawn: Any = result.simulation if isinstance(result, Frames) else result
    if type(drawn) not in PLOTS:
        raise InputError("charts.none_for", name=type(result).__name__)
    with poster_of(drawn, lang) as (figure, _):
        figure.draw_without_rendering()  # Ticks take their style when they are first drawn.
    return figure


def _frames_of(frames: Frames) -> list[tuple[str, Any]]:
    return [
        (name, frame) for name in ("deals", "seats", "tricks") if (frame := getattr(frames, name)) is not None
    ]


def _page(result: Any) -> str:
    from baopen_reports.charts.canvas import choose_fonts
    from baopen_reports.pages import answers, playbook, review

    if isinstance(result, Review):
        return "".join(review.page_in_pieces(result, ENGLISH.lang))
    if isinstance(result, Playbook):
        return playbook.playbook_page(result, ENGLISH)
    if isinstance(result, BidTable):
        return answers.report_page(result, ENGLISH, choose_fonts(ENGLISH.lang))
    return "".join(answers.answers_page(result, ENGLISH.lang)[0])
