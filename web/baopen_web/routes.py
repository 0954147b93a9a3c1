"""Every address that the page asks, with its handler. A handler is a plain function of plain data."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeAlias

import baopen_reports
from baopen_web.api import ask, follow, history, pasted, play, playbook, review, setup, transfer
from baopen_web.fields import IMPORT_PATH, Fields
from baopen_web.replies import Document, JobFunction, Json
from baopen_web.site import Site

PAGE_FOLDER = Path(__file__).parent / "static"
REPORT_STYLES = Path(baopen_reports.__file__).parent / "templates" / "page.css"  # as `reports.css`

Handler: TypeAlias = Callable[[Site, Fields], Json | Document | JobFunction]

ROUTES: tuple[tuple[str, str, Handler], ...] = (
    ("GET", "/api/setup", setup.setup),
    ("GET", "/api/status", setup.status),
    ("GET", "/api/phones", setup.phones),
    ("GET", "/too-old.html", setup.too_old),
    # One question, of which nothing is stored.
    ("POST", "/api/cards", ask.read_cards),
    ("POST", "/api/question", ask.read_question),
    ("POST", "/api/answer", ask.answer),
    # A deal at a real table.
    ("GET", "/api/followed", follow.latest),
    ("POST", "/api/followed", follow.open_link),
    ("GET", "/api/followed/{id}", follow.show),
    ("POST", "/api/followed/{id}/entries", follow.enter),
    ("POST", "/api/followed/{id}/advice", follow.advice),
    ("POST", "/api/followed/{id}/review", review.review_followed),
    ("POST", "/api/followed/{id}/replay", review.replay_followed),
    # A deal against the bots.
    ("GET", "/api/deals", play.latest),
    ("POST", "/api/deals", play.start),
    ("GET", "/api/deals/{id}", play.show),
    ("POST", "/api/deals/{id}/move", play.move),
    ("POST", "/api/deals/{id}/bot", play.move_bot),
    ("POST", "/api/deals/{id}/undo", play.undo),
    ("POST", "/api/deals/{id}/hint", play.hint),
    ("POST", "/api/deals/{id}/next", play.next_deal),
    ("POST", "/api/deals/{id}/replay", play.replay),
    ("POST", "/api/deals/{id}/review", review.review_played),
    # Deals in a text.
    ("POST", "/api/upload", pasted.read_upload),
    ("POST", "/api/pasted", pasted.keep),
    ("GET", "/api/pasted/{id}", pasted.show),
    ("POST", "/api/pasted/{id}/review", review.review_pasted),
    ("POST", "/api/pasted/{id}/replay", review.replay_pasted),
    ("POST", "/api/reviews", review.review_text),
    ("GET", "/reviews/{name}", review.report),
    ("GET", "/playbook", playbook.page),
    ("GET", "/api/history", history.history),
    ("GET", "/records", history.records),
    ("GET", "/export", transfer.export_history),
    ("POST", IMPORT_PATH, transfer.import_history),
)
