"""Filling the templates. Whatever goes into an HTML page is escaped."""

import html
import re
from collections.abc import Iterator
from functools import cache, partial

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape
from markupsafe import Markup

from baopen.cards import Cards
from baopen.quoting import printable
from baopen.simulation.settings import RunInfo
from baopen_reports.wording.cards import fans
from baopen_reports.wording.phrases import Voice, footer, rules_in_full, warnings_in_words

_LANGUAGE_TAGS = {"en": "en", "zh": "zh-Hans", "zh-TW": "zh-Hant"}
_MARGIN = re.compile(r" (±\d+(?:\.\d+)?|\([^ ()]+–\d+(?:\.\d+)?\)$)")
_MARKDOWN_MARKS = re.compile(r"[\\`*_\[\]|$~]")
_COUNTED = re.compile(r"(?:^|(?<=, )|(?<=、))(\d+) ")


def fill_in_pieces(template: str, run: RunInfo, say: Voice, **context: object) -> Iterator[str]:
    """Yields the page piece by piece, as it may be too long to hold in memory."""
    page = _environment(say).get_template(template)
    context.setdefault("warnings", warnings_in_words(run, say))
    return page.generate(
        language=_LANGUAGE_TAGS[say.lang],
        run=run,
        footer=footer(run, say, in_words=True),
        rules=rules_in_full(run.rules, say),
        **context,
    )


def _figure(words: str) -> Markup:
    """Sets a text's margins and ranges smaller, and allows no break in a phrase like `2 jokers`."""
    marked = _MARGIN.sub(r"<small>&nbsp;\1</small>", str(Markup.escape(words)))
    return Markup(_COUNTED.sub(r"\1&nbsp;", marked))


def _markdown(words: object) -> str:
    """Not every reader of Markdown lets a backslash escape a tag, so tags become entities."""
    return _MARKDOWN_MARKS.sub(r"\\\g<0>", html.escape(str(words), quote=False))


@cache
def _environment(say: Voice) -> Environment:
    environment = Environment(
        loader=PackageLoader("baopen_reports"),
        autoescape=select_autoescape(disabled_extensions=["md"], default=True),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals.update(say=say, fans=partial(fans, say=say))
    environment.filters.update(figure=_figure, markdown=_markdown, printable=printable)
    environment.tests["cards"] = lambda cell: isinstance(cell, Cards)
    return environment
