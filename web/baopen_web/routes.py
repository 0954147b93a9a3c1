"""Every address that the page asks, with its handler. A handler is a plain function of plain data."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeAlias

import baopen_reports
from baopen_web.api import follow, history, play, practice, review, setup
from baopen_web.replies import Document, Fields, JobFunction, Json
from baopen_web.site import Site

PAGE_FOLDER = Path(__file__).parent / "static"
REPORT_STYLES = Path(baopen_reports.__file__).parent / "templates" / "page.css"  # as `reports.css`
IMPORT_PATH = "/api/import"

Handler: TypeAlias = Callable[[Site, Fields], Json | Document | JobFunction]

ROUTES: tuple[tuple[str, str, Handler], ...] = (
    ("GET", "/api/setup", setup.setup),
    ("GET", "/api/status", setup.status),
    ("GET", "/api/phones", setup.phones),
    ("GET", "/too-old.html", setup.too_old),
    # A deal at a real table.
    ("GET", "/api/followed", follow.latest),
    ("POST", "/api/followed", follow.open_link),
    ("GET", "/api/followed/{id}", follow.show),
    ("POST", "/api/followed/{id}/entries", follow.enter),
    ("GET", "/api/followed/{id}/evening", history.evening),
    ("POST", "/api/followed/{id}/claim", follow.claim),
    ("POST", "/api/followed/{id}/advice", follow.advice),
    # A deal against the bots.
    ("GET", "/api/deals", play.latest),
    ("POST", "/api/deals", play.start),
    ("GET", "/api/deals/{id}", play.show),
    ("POST", "/api/deals/{id}/move", play.move),
    ("POST", "/api/deals/{id}/bot", play.move_bot),
    ("POST", "/api/deals/{id}/undo", play.undo),
    ("POST", "/api/deals/{id}/hint", play.hint),
    ("POST", "/api/deals/{id}/next", play.next_deal),
    # Deals in a text.
    ("POST", "/api/upload", review.read_upload),
    ("POST", "/api/pasted", review.keep),
    ("GET", "/api/pasted/{id}", review.show),
    # A deal of any of those three kinds.
    ("POST", "/api/{kind}/{id}/review", review.review),
    ("POST", "/api/{kind}/{id}/replay", review.play_again),
    ("POST", "/api/{kind}/{id}/ending", practice.explore),
    ("GET", "/reviews/{name}", review.report),
    ("GET", "/api/practice", practice.topics),
    ("POST", "/api/practice/question", practice.question),
    ("POST", "/api/practice/answer", practice.answer),
    ("GET", "/playbook", setup.playbook),
    ("GET", "/api/history", history.history),
    ("POST", "/api/history/delete", history.delete),
    ("POST", "/api/history/undo", history.undo_deletion),
    ("GET", "/records", history.records),
    ("GET", "/export", history.export_history),
    ("POST", IMPORT_PATH, history.import_history),
)
