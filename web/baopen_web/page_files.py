"""The files of the page. They are listed once, so no address can name any other file."""

from collections.abc import Iterator
from pathlib import Path

from starlette.responses import Response
from starlette.routing import Route

import baopen_reports

FOLDER = Path(__file__).parent / "static"
REPORT_STYLES = Path(baopen_reports.__file__).parent / "templates" / "page.css"
# Windows takes these from its registry, where scripts are often plain text.
MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}


def file_routes() -> Iterator[Route]:
    files = {f"/{path.relative_to(FOLDER).as_posix()}": path for path in FOLDER.rglob("*")}
    for address, path in (files | {"/": FOLDER / "index.html", "/reports.css": REPORT_STYLES}).items():
        if path.suffix in MEDIA_TYPES:
            response = Response(path.read_bytes(), media_type=MEDIA_TYPES[path.suffix])
            yield Route(address, response, methods=["GET"])
