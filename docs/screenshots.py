"""Make the READMEs' pictures: Ask, Play and Review on a phone, and the published playbook's chart.

python docs/screenshots.py
"""

import io
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from PIL import Image
from playwright.sync_api import Page

from baopen.cards import SEATS
from tests.web.browsing import chromium, new_page, visit
from tests.web.serving import Client, finished, is_my_choice, reaching, serving_new_folder

PICTURES = {"en": "page.png", "zh": "page.zh.png"}
CHARTS = {"playbook.html": "chart.png", "playbook.zh.html": "chart.zh.png"}
DOCS = Path(__file__).resolve().parent
PUBLISHED = DOCS.parent / "reports" / "published"
HAND = "BJ LJ S:AK92 H:AKQQ9952 C:A864 D:KJ87332"
WIDTH, HEIGHT, SCALE, GAP = 390, 760, 1.25, 12
BACKGROUND = "#98a2ad"


def screens(page: Page, address: str, under_way: str, ended: str) -> Iterator[bytes]:
    visit(page, address, "ask", hand=HAND, calls="85 pass 90", first=1)
    page.wait_for_selector(".advice")
    yield page.screenshot()
    visit(page, address, "play", id=under_way)
    page.wait_for_selector(".played .card")
    page.locator(".tools button").first.tap()
    page.wait_for_selector(".advice")
    yield page.screenshot()
    visit(page, address, "review", id=ended)
    page.frame_locator("iframe").locator("footer").wait_for()
    yield page.screenshot()


def is_last_to_choose(deal: dict[str, Any]) -> bool:
    return bool(is_my_choice(deal)) and len(deal["trick"]["plays"]) == SEATS - 1


def side_by_side(shots: Iterable[bytes]) -> Image.Image:
    images = [Image.open(io.BytesIO(shot)) for shot in shots]
    width, height = images[0].size
    picture = Image.new("RGB", ((width + GAP) * len(images) + GAP, height + 2 * GAP), BACKGROUND)
    for place, image in enumerate(images):
        picture.paste(image, (GAP + place * (width + GAP), GAP))
    return picture.quantize()


def main() -> None:
    with serving_new_folder() as (_, address, folder), Client(address) as client, chromium() as browser:
        under_way = reaching(client, folder, client.start(seed=13, first=0), is_last_to_choose)
        # After one hint, the page gives the next without a warning.
        client.ask(f"deals/{under_way['id']}/hint", {"revision": under_way["revision"]})
        ended = finished(client, folder, client.start(seed=6, first=0), player="basic")
        for lang, name in PICTURES.items():
            page = new_page(browser, WIDTH, HEIGHT, device_scale_factor=SCALE, locale=lang)
            picture = side_by_side(screens(page, address, under_way["id"], ended["id"]))
            picture.save(DOCS / name, optimize=True)
        for source, name in CHARTS.items():
            page = browser.new_page(
                viewport={"width": 2 * WIDTH, "height": HEIGHT}, device_scale_factor=SCALE
            )
            page.emulate_media(media="print")
            page.set_content((PUBLISHED / source).read_text(encoding="utf-8"))
            side_by_side([page.locator("#chart").screenshot()]).save(DOCS / name, optimize=True)


if __name__ == "__main__":
    main()
