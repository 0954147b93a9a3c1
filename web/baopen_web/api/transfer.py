"""Moving the whole history between devices. Each line of its file is one stored deal, as it is stored."""

import json
from collections import Counter

from baopen.errors import BaopenError, InputError
from baopen.messages import Message, message
from baopen.quoting import quoted
from baopen_web.deals.followed import FollowedDeal
from baopen_web.deals.formats import Kept
from baopen_web.deals.merging import Merged, merge
from baopen_web.deals.pasted import PastedText
from baopen_web.deals.played import PlayedDeal
from baopen_web.fields import Fields
from baopen_web.replies import Document, Json
from baopen_web.site import Site

KINDS: tuple[type[Kept], ...] = (PlayedDeal, FollowedDeal, PastedText)
MOST_PROBLEMS = 5  # that are named; the rest are counted


def export_history(site: Site, _fields: Fields) -> Document:
    """A file that this version cannot read goes along too."""
    lines = "".join(f"{line}\n" for kind in KINDS for line in site.store.as_stored(kind))
    return Document(lines, "application/x-ndjson", "baopen-history.jsonl")


def import_history(site: Site, fields: Fields) -> Json:
    name, say = quoted(fields.text("name")), fields.say
    lines = [(number, line) for number, line in enumerate(fields.text("text").split("\n"), 1) if line.strip()]
    if not any(_format_of(line).startswith("baopen-page-") for _, line in lines):
        raise InputError("web.not_a_history", name=name)
    merged: Counter[Merged] = Counter()
    problems: list[Message] = []
    for number, line in lines:
        kind = next(
            (kind for kind in KINDS if kind.reads(_format_of(line))), KINDS[0]
        )  # which then refuses it
        try:
            kept = kind.from_json(line, message("web.line_of", name=name, number=number))
            merged[merge(site.store, kept)] += 1
        except BaopenError as error:
            problems.append(error.message)
    if len(problems) > MOST_PROBLEMS:
        problems[MOST_PROBLEMS:] = [message("web.more_left_out", count=len(problems) - MOST_PROBLEMS)]
    words = say("web.imported", added=merged["added"], updated=merged["updated"], known=merged["known"])
    return {"words": words, "problems": [problem.render(say.lang) for problem in problems]}


def _format_of(line: str) -> str:
    try:
        return str(json.loads(line)["format"])
    except (ValueError, LookupError, TypeError, RecursionError):
        return ""
