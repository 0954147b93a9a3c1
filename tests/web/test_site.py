"""What is the static site's own: loading, working offline, upgrades, the browser's storage, and long work."""

import json
import re
from pathlib import Path
from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect

from baopen.messages import text
from baopen.notation import parse_cards
from baopen_site.building import folder
from tests.cli.running import HAND
from tests.reports.browser import needs_browser
from tests.web.browsing import (
    OtherTab,
    held,
    names,
    open_tab,
    page_module,
    paste,
    press,
    prompt,
    settle,
    tap_keys,
    visit,
)
from tests.web.hosting import WORK, built_site, engine_starts, hosting, kept_for_offline
from tests.web.serving import BUDGET, Client, serving

pytestmark = needs_browser

MOST_BYTES = 14_000_000
OUT_OF_MEMORY = "RangeError('Out of memory: Cannot allocate Wasm memory')"
UPDATE = """async () => {
    const registration = await navigator.serviceWorker.ready;
    const found = new Promise((wake) => (registration.onupdatefound = () => wake(registration.installing)));
    await registration.update();
    const worker = await found;
    while (!["activated", "redundant"].includes(worker.state))
        await new Promise((wake) => (worker.onstatechange = wake));
    return worker.state;
}"""


@pytest.fixture
def host():
    with hosting(built_site(BUDGET)) as host:
        yield host


def is_engine(name):
    return name.startswith("engine/")


def budget_of(page):
    return page.evaluate(f"async () => (await {page_module('site/build.js')}).build.deals")


def with_worker_code(files, code):
    """The site, with some code run first in its worker."""
    return {name: code.encode() * name.endswith("/site/worker.js") + data for name, data in files.items()}


def test_the_folder_is_small_and_holds_its_licences():
    files = built_site()
    assert sum(map(len, files.values())) <= MOST_BYTES
    [licences] = [
        content.decode("utf-8-sig") for name, content in files.items() if name.endswith("licences.txt")
    ]
    for part in "baopen", "Pyodide", "CPython", "numpy", "jinja2", "markupsafe", "chardet", "xz-decompress":
        assert re.search(f"^={{9,}}\n{part}", licences, re.MULTILINE)


def test_cards_are_tapped_while_the_engine_loads_even_after_a_broken_download(page, host):
    host.breaks_off = is_engine
    page.goto(f"{host.address}/")
    tap_keys(page, parse_cards(HAND))
    expect(held(page)).to_have_count(25)
    expect(page.locator(".loading")).to_have_text(text("site.waiting_for_network", "en"))
    expect(page.locator(".loading progress")).to_be_visible()
    host.breaks_off = lambda _name: False
    expect(prompt(page)).to_have_text(text("web.wanted_first_bidder", "en"))
    expect(page.locator(".loading")).to_have_count(0)


def test_a_return_visit_shows_its_deal_and_takes_a_new_one_before_the_engine_starts(device, host):
    page = device(service_workers="block")
    page.goto(f"{host.address}/")
    tap_keys(page, ["SA", "HK"])
    settle(page)
    host.breaks_off = is_engine
    page.reload()
    expect(held(page)).to_have_count(2)
    press(page, "New")
    tap_keys(page, ["D3"])
    assert names(held(page)) == ["D3"]
    host.breaks_off = lambda _name: False
    settle(page)
    assert names(held(page)) == ["D3"]
    open_tab(page, "History")
    expect(page.locator(".deals li")).to_have_count(2)


def test_after_one_visit_it_works_with_the_host_gone_and_has_asked_no_other(page, host):
    asked = []
    page.context.on("request", lambda request: asked.append(request))
    visit(page, host.address, "ask")
    paste(page, HAND)
    press(page, "You")
    settle(page)
    kept_for_offline(page)
    parts = [name for name in host.sent if name.startswith("engine/")]
    assert sorted(parts) == sorted(name for name in host.files if name.startswith("engine/")), "each once"
    host.close()
    page.goto("about:blank")
    page.goto(f"{host.address}/?lang=zh-TW")
    expect(page.locator(".advice")).to_contain_text("叫")
    assert all(request.url.startswith((host.address, "blob:")) for request in asked)
    assert {(request.method, "?" in request.url.replace("?lang=", "")) for request in asked} == {
        ("GET", False)
    }


def test_it_can_be_added_to_the_home_screen(page, host):
    page.goto(f"{host.address}/")
    manifest = page.context.new_cdp_session(page).send("Page.getAppManifest")
    assert manifest["errors"] == []
    listed = json.loads(manifest["data"])
    assert urljoin(manifest["url"], listed["start_url"]) == f"{host.address}/"
    for icon in listed["icons"]:
        name = urljoin(manifest["url"], icon["src"]).removeprefix(f"{host.address}/")
        assert host.files[name].startswith(b"\x89PNG")


def test_an_upgrade_is_whole_or_not_at_all_and_keeps_the_deals(page, host):
    visit(page, host.address, "ask", hand=HAND, first=0)
    kept_for_offline(page)
    host.files, host.sent = built_site(BUDGET + 1), []
    host.breaks_off = lambda name: name.endswith("table.css")
    assert page.evaluate(UPDATE) == "redundant"
    page.reload()
    expect(page.locator(".advice")).to_be_visible()
    assert budget_of(page) == BUDGET

    host.breaks_off = lambda _name: False
    assert page.evaluate(UPDATE) == "activated"
    assert not any(map(is_engine, host.sent))
    host.close()
    page.reload()
    expect(page.locator(".advice")).to_be_visible()
    assert budget_of(page) == BUDGET + 1


def test_an_upgrade_with_a_damaged_part_leaves_the_old_version(page, host):
    page.goto(f"{host.address}/")
    kept_for_offline(page)
    newer = built_site(BUDGET + 1)
    part = next(name for name in newer if name.startswith("engine/libraries"))
    damaged = bytearray(newer[part])
    damaged[len(damaged) // 2] ^= 1
    renamed = {name: data.replace(part.encode(), b"engine/new.bin") for name, data in newer.items()}
    host.files = renamed | {"engine/new.bin": bytes(damaged)}
    assert page.evaluate(UPDATE) == "redundant"
    host.files = renamed | {"engine/new.bin": newer[part]}
    assert page.evaluate(UPDATE) == "activated"


def test_two_tabs_that_write_at_once_lose_nothing(page, host):
    tabs = OtherTab(page, host.address), OtherTab(page, host.address)
    deal = tabs[0].start(first=0, seed=3)
    engine_starts(tabs[1].page)
    race = f"""async ([id, move]) => {{
        const {{ request }} = await {page_module("api.js")};
        window.outcome = new Promise((wake) => (new BroadcastChannel("go").onmessage = wake))
            .then(() => Promise.allSettled([
                request(`deals/${{id}}/move`, null, {{ revision: 0, move }}),
                request("deals", null, {{}}),
            ]));
    }}"""
    for tab, move in zip(tabs, ("85", "90"), strict=True):
        tab.page.evaluate(race, [deal["id"], move])
    tabs[0].page.evaluate("new BroadcastChannel('go').postMessage('')")
    moves = [tab.page.evaluate("outcome")[0] for tab in tabs]
    [confirmed] = [move["value"] for move in moves if move["status"] == "fulfilled"]
    for tab in tabs:
        assert tab.opened(deal) == confirmed
        assert len(tab.ask("history")["deals"]) == 3


def test_a_move_is_answered_during_long_work_which_stops_when_it_is_left(page, host):
    tab = OtherTab(page, host.address)
    deal = tab.start(first=0, seed=3)
    script = f"""async ([id, hand]) => {{
        const {{ job, request }} = await {page_module("api.js")};
        const [leaving, bar, events] = [new AbortController(), document.createElement("progress"), []];
        const asked = await request("followed", null, {{ hand }});
        const work = job(`followed/${{asked.id}}/advice`, leaving.signal, {{ deals: 2000000 }}, bar);
        const ended = work.then(() => events.push("answer"), (error) => events.push(error.name));
        while (!bar.value) await new Promise((wake) => setTimeout(wake, 20));
        events.push((await request(`deals/${{id}}/move`, null, {{ revision: 0, move: "85" }})).revision);
        leaving.abort();
        await ended;
        return [...events, bar.value < 0.5];
    }}"""
    assert tab.page.evaluate(script, [deal["id"], HAND]) == [1, "AbortError", True]


def test_the_best_answer_so_far_is_shown(page):
    with hosting(built_site()) as host:
        visit(page, host.address, "ask", hand=HAND, first=0, deals=2_000_000)
        expect(page.locator(".draft")).to_contain_text(text("web.so_far", "en"))


def test_blocked_storage_is_told_and_the_page_still_works(page, host):
    page.add_init_script("indexedDB.open = () => { throw new DOMException('denied', 'SecurityError') }")
    visit(page, host.address, "ask", hand=HAND, first=0)
    expect(page.get_by_role("alert").filter(has_text=text("site.storage_blocked", "en"))).to_be_visible()
    expect(page.locator(".advice")).to_be_visible()
    open_tab(page, "History")
    expect(page.locator(".deals li")).to_have_count(1)


def test_a_move_that_finds_the_storage_full_is_refused_and_can_be_made_later(page, host):
    page.goto(f"{host.address}/")
    tap_keys(page, ["SA"])
    settle(page)
    page.evaluate(
        """() => {
            window.put = IDBObjectStore.prototype.put;
            IDBObjectStore.prototype.put = () => { throw new DOMException("", "QuotaExceededError") };
        }"""
    )
    tap_keys(page, ["HK"])
    expect(page.locator("body")).to_contain_text(text("site.storage_full", "en"))
    assert names(held(page)) == ["SA"]
    page.evaluate("() => { IDBObjectStore.prototype.put = put }")
    tap_keys(page, ["D3"])
    settle(page)
    assert names(held(page)) == ["SA", "D3"]


def test_the_browser_is_asked_to_keep_the_storage(page, host):
    page.add_init_script("navigator.storage.persist = async () => (window.wasAsked = true)")
    visit(page, host.address, "ask", hand=HAND, first=0)
    expect(held(page)).to_have_count(25)
    assert page.evaluate("window.wasAsked")


@pytest.mark.parametrize(
    ("step", "successes", "error", "key"),
    [
        ("compileStreaming", 0, "WebAssembly.CompileError('invalid opcode')", "site.cannot_run"),
        ("instantiate", 0, OUT_OF_MEMORY, "web.out_of_memory"),  # in the xz decoder
        ("instantiate", 1, OUT_OF_MEMORY, "web.out_of_memory"),  # in Pyodide
    ],
)
def test_a_browser_that_cannot_start_the_engine_gets_a_plain_message(page, host, step, successes, error, key):
    code = f"""let [real, left] = [WebAssembly.{step}, {successes}];
        WebAssembly.{step} = async (...given) => {{
            if (left-- <= 0) throw new {error};
            return real(...given);
        }};"""
    host.files = with_worker_code(host.files, code)
    page.goto(f"{host.address}/")
    expect(page.locator(".loading")).to_have_text(text(key, "en"))


def test_a_history_goes_to_a_server_and_comes_back(page, host, tmp_path):
    visit(page, host.address, "ask", hand=HAND, first=0)
    expect(held(page)).to_have_count(25)
    open_tab(page, "History")
    with page.expect_download() as export:
        press(page, "Export all")
    assert export.value.suggested_filename == "baopen-history.jsonl"
    with serving(tmp_path) as address, Client(address) as client:
        client.ask("import", {"text": export.value.path().read_text()})
        client.start(seed=3)
        (file := tmp_path / "back.jsonl").write_text(client.get("/export").text)
    page.locator("input[type=file]").set_input_files(file)
    expect(page.locator("main")).to_contain_text(text("web.imported", "en", added=1, updated=0, known=1))
    expect(page.locator(".deals li")).to_have_count(2)


def test_pyodide_keeps_ios_off_wasm_gc_and_no_pin_is_a_candidate():
    pins = (Path(folder.__file__).parent / "pins.toml").read_text(encoding="utf-8")
    assert not re.search(r"\d(rc|a|b)\d+[-\"]", re.sub(r"(?m)^(sha|integrity).*", "", pins))
    built_site()
    loaders = list(WORK.rglob("pyodide.asm.mjs"))
    assert loaders
    assert all("/iPad|iPhone|iPod/" in loader.read_text(encoding="utf-8") for loader in loaders)


def test_an_old_browser_is_told_the_versions_before_any_large_download(page, host):
    page.add_init_script("WebAssembly.validate = () => false")
    page.goto(f"{host.address}/")
    expect(page.locator("body")).to_contain_text("Safari 16.4")
    assert not any(map(is_engine, host.sent))


def test_a_cache_that_was_wiped_is_filled_again(page, host):
    visit(page, host.address, "ask", hand=HAND, first=0)
    kept_for_offline(page)
    page.evaluate("async () => Promise.all((await caches.keys()).map((name) => caches.delete(name)))")
    page.reload()
    open_tab(page, "History")
    expect(page.locator("main")).to_contain_text(text("site.works_offline", "en"))
    host.close()
    page.reload()
    expect(page.locator(".deals li")).to_have_count(1)


def test_deals_move_into_a_database_that_opens_late(page, host):
    page.add_init_script(
        """const open = indexedDB.open.bind(indexedDB);
        indexedDB.open = (...given) => {
            if (!sessionStorage.opens) throw new DOMException("", "UnknownError");
            return open(...given);
        }"""
    )
    page.goto(f"{host.address}/")
    tap_keys(page, ["SA"])
    settle(page)
    page.evaluate("sessionStorage.opens = 1")
    tap_keys(page, ["HK"])
    expect(page.locator("body")).not_to_contain_text(text("site.storage_blocked", "en"))
    settle(page)
    page.reload()
    expect(held(page)).to_have_count(2)


def test_a_page_that_is_left_gives_up_its_transaction_and_saves_on_its_return(page, host):
    visit(page, host.address, "tips")
    script = f"""async () => {{
        const {{ storage }} = await {page_module("site/storage.js")};
        const {{ put }} = IDBObjectStore.prototype;
        let puts = 0;
        IDBObjectStore.prototype.put = function (file) {{
            put.call(this, file);
            if (++puts === 1) dispatchEvent(new Event("pagehide"));
        }};
        await storage.save({{ note: "kept" }}, 0);
        return [puts, (await storage.changedSince(0)).map((file) => file.text)];
    }}"""
    assert page.evaluate(script) == [2, ["kept"]]


def test_a_lost_script_leaves_words_on_the_page(device, host):
    page = device(service_workers="block")
    host.files = {name: data for name, data in host.files.items() if not name.endswith("/preferences.js")}
    page.goto(f"{host.address}/")
    expect(page.locator("#not-loaded")).to_be_visible()
