"""The static site, built as `make site` does, and served as plain files on loopback."""

import json
import threading
from contextlib import contextmanager
from functools import cache
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from mimetypes import guess_type
from pathlib import Path
from urllib.parse import urlsplit

from tests.web.browsing import page_module

WORK = Path(__file__).parents[2] / "dist" / "work"
SUB_PATH = "/club/baofen"
START_PYTHON = """() => {
    const module = document.querySelector("[data-page]").src.replace("start.js", "site/python.js");
    const code = `const started = import("${module}").then(({ startPython }) => startPython(() => {}));
        onmessage = ({ data }) => started
            .then((python) => postMessage({ result: python.runPython(data) }))
            .catch((error) => postMessage({ error: String(error) }));`;
    const script = new Blob([code], { type: "text/javascript" });
    const worker = new Worker(URL.createObjectURL(script), { type: "module" });
    window.runPython = (code) => new Promise((resolve, reject) => {
        worker.onmessage = ({ data }) => (data.error ? reject(new Error(data.error)) : resolve(data.result));
        worker.postMessage(code);
    });
}"""


@cache
def built_site(deals=None):
    from baopen_site.building.folder import site_files

    return site_files(WORK, deals)


class Host(ThreadingHTTPServer):
    """It has `files` under a sub-path, and sends only half of those that `breaks_off` picks."""

    def __init__(self, files):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.files, self.sent = files, []
        self.breaks_off = lambda _name: False
        self.address = f"http://127.0.0.1:{self.server_port}{SUB_PATH}"

    def handle_error(self, *_request):
        """A browser hangs up whenever it likes."""

    def close(self):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        path = urlsplit(self.path).path
        if path == SUB_PATH:
            return self._redirect_to_the_folder()
        name = path.removeprefix(f"{SUB_PATH}/") or "index.html"
        content = self.server.files.get(name)
        if content is None:
            return self.send_error(HTTPStatus.NOT_FOUND)
        self.send_response(HTTPStatus.OK)
        self.send_header("content-type", guess_type(name)[0] or "application/octet-stream")
        self.send_header("content-length", str(len(content)))
        self.end_headers()
        self.server.sent.append(name)
        self.wfile.write(content[: len(content) // 2] if self.server.breaks_off(name) else content)

    def _redirect_to_the_folder(self):
        """As static hosts do when an address lacks its last slash."""
        self.send_response(HTTPStatus.MOVED_PERMANENTLY)
        self.send_header("location", f"{SUB_PATH}/")
        self.end_headers()

    def log_message(self, *_words):
        pass


def engine_starts(page):
    page.evaluate(f"async () => (await {page_module('site/engine.js')}).engine.started()")


def kept_for_offline(page):
    page.wait_for_function("() => navigator.serviceWorker.controller?.state === 'activated'")


def python_in(page):
    """Starts the site's Python in a new worker. Gives a function that runs code there, for its JSON."""
    page.evaluate(START_PYTHON)
    return lambda code: json.loads(page.evaluate("code => runPython(code)", code))


@contextmanager
def hosting(files):
    host = Host(files)
    threading.Thread(target=host.serve_forever, args=(0.02,), daemon=True).start()
    try:
        yield host
    finally:
        host.close()
