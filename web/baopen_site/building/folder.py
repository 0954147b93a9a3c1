"""The site's files, by their paths.

`index.html` and the service worker keep their names. Every other file has a digest in its path, so that no
cache can mix two versions, and an upgrade downloads only the parts of the engine that have changed.
"""

import json
import re
from html import escape
from io import BytesIO
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch, PathPatch
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D

from baopen.messages import LANGUAGES, text
from baopen.simulation.runner import Runner
from baopen.store.folder import Store
from baopen_reports.wording.phrases import Voice
from baopen_site.building.downloads import licences, xz_decoder
from baopen_site.building.parts import digest_of, downloaded, engine_parts
from baopen_site.worker import Mirror
from baopen_web.api.setup import setup, texts_of
from baopen_web.replies import Fields
from baopen_web.routes import PAGE_FOLDER, REPORT_STYLES
from baopen_web.site import Site

FELT = "#0e382e"
CARDS = (("♥", "#c62828", 14, -0.11), ("♠", "#1c1c1c", -10, 0.1))  # each one's pip, colour, tilt and place


def icon(pixels: int) -> bytes:
    """A PNG. The cards keep clear of the corners, which a phone may cut."""
    figure = Figure(figsize=(1, 1), dpi=pixels, facecolor=FELT)
    for pip, colour, tilt, place in CARDS:
        laid = Affine2D().rotate_deg(tilt).translate(0.5 + place, 0.5) + figure.transFigure
        card = FancyBboxPatch((-0.13, -0.2), 0.26, 0.4, "round,pad=0.04", fc="white", ec=FELT, lw=0.8)
        shape = TextPath((0, 0), pip, size=0.3)
        box = shape.get_extents()
        centred = shape.transformed(Affine2D().translate(-box.x0 - box.width / 2, -box.y0 - box.height / 2))
        for patch in card, PathPatch(centred, fc=colour, lw=0):
            patch.set_transform(laid)
            figure.add_artist(patch)
    figure.savefig(picture := BytesIO(), format="png", metadata={"Software": None})
    return picture.getvalue()


SITE_FOLDER = Path(__file__).parents[1]
LICENCE = SITE_FOLDER.parents[1] / "LICENSE"
SERVICE_WORKER = "service_worker.js"
ICON_SIZES = (192, 512)
POLICY = (
    "default-src 'self' blob:; img-src 'self' data:; script-src 'self' blob: 'unsafe-eval'; "
    "style-src 'self' 'unsafe-inline'; base-uri 'none'; form-action 'none'"
)
HEAD = f"""<meta http-equiv="content-security-policy" content="{POLICY}">
<meta name="referrer" content="same-origin">
<script type="module" src="site/engine.js" async></script>
<link rel="icon" href="icon-192.png">
<link rel="apple-touch-icon" href="icon-192.png">
<link rel="manifest" href="manifest.json">
<link rel="stylesheet" href="site/site.css">"""


def site_files(work: Path, deals: int | None = None) -> dict[str, bytes]:
    """`deals` is the budget of a question that names none."""
    engine, parts = {}, {}
    for name, content in engine_parts(work).items():
        path = f"engine/{name}.{digest_of(content)}.bin"
        engine[path], parts[name] = content, {"path": path, "bytes": len(content)}
    page = _page_files() | {
        "licences.txt": licences(downloaded(work), LICENCE.read_text("utf-8")).encode("utf-8-sig"),
        "site/xz.js": xz_decoder(downloaded(work)).encode(),
    }
    build = {"languages": LANGUAGES, "deals": deals, "parts": parts}
    index = page.pop("index.html").decode()
    version = digest_of(json.dumps([build, index, HEAD, list(page)]).encode(), *page.values())
    page["site/build.js"] = f"export const build = {json.dumps(build | {'version': version})};\n".encode()
    files = engine | {f"{version}/{name}": content for name, content in page.items()}
    index = _index(index, version)
    kept = json.dumps({"version": version, "page": index, "files": list(files)})
    code = (SITE_FOLDER / SERVICE_WORKER).read_text(encoding="utf-8").replace("./static/", f"./{version}/")
    return files | {"index.html": index.encode(), SERVICE_WORKER: f"const BUILD = {kept};\n\n{code}".encode()}


def _page_files() -> dict[str, bytes]:
    files = {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for folder in (PAGE_FOLDER, SITE_FOLDER / "static")
        for path in sorted(folder.rglob("*.*"))
    }
    return files | {
        "reports.css": REPORT_STYLES.read_bytes(),
        "too-old.html": _too_old().encode(),
        "manifest.json": _manifest().encode(),
        **{f"icon-{size}.png": icon(size) for size in ICON_SIZES},
        **{f"site/setup.{lang}.json": _setup(lang).encode() for lang in LANGUAGES},
    }


def _index(page: str, version: str) -> str:
    """The page of `baopen serve`, with its files in their folder."""
    page = page.replace('<link rel="icon" href="data:,">', HEAD).replace('"main.js"', '"site/main.js"')
    return re.sub(r'\b(href|src|data-page|data-otherwise)="', rf'\1="{version}/', page)


def _setup(lang: str) -> str:
    answer = setup(Site(Store(Path(), Mirror()), Runner()), Fields({}, Voice(lang)))
    answer["texts"] |= texts_of(["site"], lang)
    return json.dumps(answer, ensure_ascii=False)


def _too_old() -> str:
    """No script can choose the language."""
    said = "".join(f'<p lang="{lang}">{escape(text("site.too_old", lang))}</p>' for lang in LANGUAGES)
    return f'<!DOCTYPE html><meta charset="utf-8">{said}'


def _manifest() -> str:
    icons = [
        {"src": f"icon-{size}.png", "sizes": f"{size}x{size}", "purpose": "any maskable"}
        for size in ICON_SIZES
    ]
    names = {"name": f"{text('pages.game', 'zh')} baopen", "short_name": text("pages.game", "zh")}
    look = {"display": "standalone", "theme_color": FELT, "background_color": FELT, "icons": icons}
    return json.dumps(names | {"start_url": "../", "scope": "../"} | look)
