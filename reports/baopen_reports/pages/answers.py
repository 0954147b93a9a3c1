"""The page for one answer, or for the answers to a file of hands."""

from collections.abc import Sequence
from pathlib import Path

from baopen.files.spool import Spool
from baopen.files.writing import writing_text
from baopen.messages import Message
from baopen_reports.charts.fonts import choose_fonts
from baopen_reports.charts.results import MAX_COMPARED, comparison_plot, plots_of
from baopen_reports.pages.pictures import picture
from baopen_reports.pages.rendering import fill_in_pieces
from baopen_reports.wording import summarize
from baopen_reports.wording.phrases import Voice, shared_run, warnings_in_words
from baopen_reports.wording.summary import NamedResult, Result

# Beyond so many hands, each goes without its charts and its longer tables, which take time and room.
MAX_ILLUSTRATED = 6


def write_page(answers: Result | Sequence[NamedResult], path: Path, lang: str) -> list[Message]:
    named = answers if isinstance(answers, Sequence) else [("", answers)]
    compared = named if 1 < len(named) <= MAX_COMPARED else []
    fonts = choose_fonts(lang, [name for name, _ in compared])
    illustrated = len(named) <= MAX_ILLUSTRATED
    sections = Spool(
        {
            "name": name,
            "summary": summarize(result, lang),
            "warnings": warnings_in_words(result.run, Voice(lang)),
            "pictures": [picture(plot, fonts) for plot in plots_of(result, fonts.say) if illustrated],
        }
        for name, result in named
    )
    comparison = [picture(comparison_plot(compared, fonts), fonts)] if compared else []
    page = fill_in_pieces(
        "answers.html",
        shared_run(named),
        Voice(lang),
        sections=sections,
        comparison=comparison,
        illustrated=illustrated,
    )
    with writing_text(path) as file:
        file.writelines(page)
    return list(fonts.warnings)
