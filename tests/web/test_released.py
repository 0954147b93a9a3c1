"""The deals that the page of release afd8aee stored still open, and the links that it made still work."""

import json
import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.reports.browser import needs_browser
from tests.web.browsing import button, chosen, names
from tests.web.serving import cards_of, finished

RELEASE = Path(__file__).parents[1] / "released" / "afd8aee"
ANSWERS = json.loads((RELEASE / "page_answers.json").read_text(encoding="utf-8"))
REPLAYED, AT_THE_BURY, IN_PLAY = "bde4911e14bdbc9f", "03803179c96cfc5b", "caca817f765ffce9"
FINISHED, REVIEWED = "ec5445dbc242ad3d", "c11c9228d785a4c9"

HAND = "BJ+LJ+SA+SA+SK+S2+HA+HK+HK+HQ+HQ+H9+H9+H5+H2+CA+C8+C5+C4+C2+DK+D7+D3+D3+D2"
KITTY, BURY = "S5+HJ+H7+CK+C3+DT+D6+D4", "C8+C5+C4+C3+DT+D7+D6+D4"


@pytest.fixture(autouse=True)
def _stored_deals(tmp_path):
    shutil.copytree(RELEASE / "data", tmp_path, dirs_exist_ok=True)


def without_words(answer):
    """The wording may change, so a text counts only by its numbers and cards."""
    if isinstance(answer, dict):
        return {key: without_words(value) for key, value in answer.items()}
    if isinstance(answer, list):
        return [without_words(item) for item in answer]
    return (
        re.findall(r"[-+]?\d+(?:\.\d+)?|\b[SHCD][TJQKA2-9]\b|\b[BL]J\b", answer)
        if isinstance(answer, str)
        else answer
    )


def as_released(answer, released):
    """The answer without the keys that later releases have added."""
    if isinstance(answer, dict) and isinstance(released, dict):
        return {key: as_released(answer[key], released[key]) for key in released}
    if isinstance(answer, list) and isinstance(released, list) and len(answer) == len(released):
        return list(map(as_released, answer, released))
    return answer


@pytest.mark.parametrize("route", ANSWERS)
def test_the_history_and_each_deal_open_as_the_release_showed_them(client, route):
    # The release showed a loss that noise had put below 0.
    released = json.loads(json.dumps(ANSWERS[route]).replace("-0.5 (too few deals)", "about 0"))
    answer = json.loads(
        json.dumps(client.ask(route)).replace("Replay ", "Deal 1 ").replace('"Replay"', '"Deal 1"')
    )
    if route == "history":  # The deal that was left at the bury counts too, as the bot finishes it.
        assert without_words(answer["versus"])[1] == "3"
        left = next(row for row in answer["deals"] if row["id"] == AT_THE_BURY)
        client.ask("history/delete", {"identity": left["identity"]})
        answer["versus"] = client.ask(route)["versus"]
        for row in answer["deals"]:  # A row now has both a title and a contract.
            row["words"] = row["contract"] or row["words"]
    elif last := released.pop("lastTrick", None):  # It is now part of the list of all plays.
        plays = [{"seat": play["seat"], "cards": cards_of(play["cards"])} for play in last["plays"]]
        end = len(answer["log"]) // 4 * 4
        assert answer["log"][end - 4 : end] == plays
    assert without_words(as_released(answer, released)) == without_words(released)


def test_the_export_holds_the_records_that_the_release_wrote(client):
    records = [(RELEASE / "data" / "played" / f"{deal}.jsonl").read_bytes() for deal in (REVIEWED, FINISHED)]
    assert client.get("/records").content == b"".join(records)


@pytest.mark.parametrize("deal", [REPLAYED, IN_PLAY])
def test_an_unfinished_deal_is_played_out_and_still_does_not_count_for_the_help_that_it_had(
    client, tmp_path, deal
):
    versus = client.ask("history")["versus"]
    assert finished(client, tmp_path, client.opened({"id": deal}))["ending"]
    assert client.ask("history")["versus"] == versus


def test_a_reviewed_deal_counts_toward_the_level_once_it_is_reviewed_again(client):
    assert client.ask("history")["lackingGap"] == [REVIEWED]
    client.ask(f"deals/{REVIEWED}/review", {})
    assert client.ask("history")["lackingGap"] == []


def test_the_deal_after_a_finished_one_is_the_stored_one(client):
    assert client.ask(f"deals/{FINISHED}/next", {})["id"] == IN_PLAY
    assert client.opened({"id": IN_PLAY})["revision"] == ANSWERS[f"deals/{IN_PLAY}"]["revision"]


@needs_browser
class TestLinks:
    def test_a_question_on_the_bid(self, page, address):
        page.goto(
            f"{address}/#ask?hand={HAND}&calls=85+pass&first=2&rules=twos_in_tractors%3Dfalse&deals=400&seed=77"
        )
        answer = page.locator(".answer").inner_text()
        for words in "opposite 85", "Deals 400", "seed 77", "twos_in_tractors=false":
            assert words in answer

    def test_a_question_on_ones_own_bury(self, page, address):
        page.goto(f"{address}/#ask?hand={HAND}&kitty={KITTY}&calls=95+pass+pass+pass&bury={BURY}&trump=S")
        expect(page.locator(".answer")).to_contain_text("At a bid of 95")
        expect(page.locator(".turn .suit-S")).to_have_attribute("aria-pressed", "true")
        assert sorted(names(chosen(page))) == sorted(BURY.split("+"))

    def test_a_shared_deal(self, page, address, client, tmp_path):
        page.goto(f"{address}/#play?seed=3&first=2&strength=basic&rules=twos_in_tractors%3Dfalse")
        page.route("**/bot?*", lambda request: request.abort())  # The client below makes all the moves.
        with page.expect_response("**/api/deals?*") as started:
            button(page, "Deal").click()
        ending = finished(client, tmp_path, client.opened(started.value.json()))["ending"]
        original = ANSWERS[f"deals/{FINISHED}"]["ending"]
        assert ending["share"] == original["share"]
        for pile, released in zip(ending["hands"], original["hands"], strict=True):
            assert sorted(cards_of(pile["cards"])) == sorted(cards_of(released["cards"]))

    def test_a_stored_deal(self, page, address):
        page.goto(f"{address}/#play?id={AT_THE_BURY}")
        expect(page.locator(".held [data-card]")).to_have_count(33)

    def test_the_review_of_a_stored_deal(self, page, address):
        page.goto(f"{address}/#review?id={REVIEWED}")
        expect(page.frame_locator("iframe").locator("header").first).to_contain_text("declaring at 250")

    @pytest.mark.parametrize(
        ("link", "shown"),
        [
            ("", ".picker"),
            ("#ask", ".picker"),
            ("#play", ".held .card"),
            ("#play?new=game", f'a[href="#play?id={IN_PLAY}"]'),
            ("#review", "textarea"),
            ("#history", f'a[href="#review?id={FINISHED}"]'),
        ],
    )
    def test_a_part_of_the_page(self, page, address, link, shown):
        page.goto(f"{address}/{link}")
        expect(page.locator(shown).first).to_be_visible()
