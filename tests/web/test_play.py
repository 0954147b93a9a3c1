"""Games against the bots."""

import json

import pytest

from baopen.messages import text
from baopen.store.deals import STRENGTHS
from tests.web.serving import cards_of, finished, game_of, is_my_choice, next_move, reaching, stored_deal


def stored_game(folder, deal):
    return game_of(stored_deal(folder, deal))


def accounts_of(deal):
    return [int(account or 0) for account in deal["accounts"]]


@pytest.mark.parametrize("strength", STRENGTHS)
def test_a_deal_ends_with_its_kitty_and_its_arithmetic(client, tmp_path, strength):
    end = finished(client, tmp_path, client.as_declarer(seed=7, strength=strength))
    game = stored_game(tmp_path, end)
    assert accounts_of(end) == list(game.accounts)
    assert sorted(cards_of(end["ending"]["piles"][0]["cards"])) == sorted(game.kitty)
    assert str(game.score) in str(end["ending"]["scoring"])


def test_the_next_deal_rotates_and_keeps_the_accounts_and_the_rules(client, tmp_path):
    end = finished(client, tmp_path, client.as_declarer(seed=7, rules="twos_in_tractors=false"))
    game, following = stored_game(tmp_path, end), client.opened(client.act(end, "next"))
    assert following["turn"] == game.auction.next_first_bidder(game.score)
    assert accounts_of(following) == accounts_of(end)
    assert not stored_game(tmp_path, following).rules.twos_in_tractors
    assert client.act(end, "next")["id"] == following["id"]


def test_a_deal_that_all_pass_scores_nothing_and_can_be_reviewed(client, tmp_path, monkeypatch):
    monkeypatch.setattr("baopen.Player.call", lambda *_: "pass")
    end = finished(client, tmp_path, client.start(seed=7, first=0))
    assert text("web.passed_out", "en") in end["ending"]["remarks"]
    assert client.get(f"/reviews/{client.act(end, 'review')['name']}").status_code == 200
    assert client.opened(client.act(end, "next"))["turn"] == 1


def test_a_review_sends_each_error_as_it_is_found(client, tmp_path):
    end = finished(client, tmp_path, client.as_declarer(seed=7), "random")
    lines = list(map(json.loads, client.post(f"/api/deals/{end['id']}/review", json={}).text.splitlines()))
    drafts = [line["draft"]["errors"] for line in lines if "draft" in line]
    assert len(drafts[-1]) == len(lines[-1]["result"]["errors"]) > 0
    assert all(", better was " in words for _, words in drafts[-1])


def test_the_hand_has_its_trumps_together(client):
    deal = client.as_declarer(seed=7)
    hand = client.act(deal, "move", move=" ".join(["H", *cards_of(deal["hand"])[-8:]]))["hand"]
    assert sorted(hand["groups"][0]) == sorted(hand["trumps"])


def test_an_illegal_play_says_why_and_changes_nothing(client, tmp_path):
    deal = reaching(client, tmp_path, client.as_declarer(seed=7), is_my_choice)
    status, why = client.refused(deal, "move", move=" ".join(cards_of(deal["hand"])))
    assert status == 400
    assert "needs" in why
    assert client.opened(deal) == deal


def test_a_failed_throw_says_what_was_tried(client):
    deal = client.as_declarer(seed=7)
    deal = client.act(deal, "move", move=" ".join(["H", *cards_of(deal["hand"])[-8:]]))
    trick = client.act(deal, "move", move=" ".join(deal["hand"]["trumps"]))["trick"]
    assert len(cards_of(trick["plays"][0]["cards"])) < len(deal["hand"]["trumps"])
    assert "♥" in trick["note"]


def test_nobody_moves_for_another(client):
    assert client.refused(client.start(seed=7, first=1), "move", move="85")[0] == 400
    assert client.refused(client.start(seed=7, first=0), "bot")[0] == 400


def test_undo_goes_back_to_the_last_choice(client, tmp_path):
    deal = reaching(client, tmp_path, client.as_declarer(seed=7), is_my_choice)
    later = client.until_my_turn(client.act(deal, "move", move=next_move(tmp_path, deal)))
    undone = client.act(later, "undo")
    assert undone == deal | {"revision": later["revision"] + 1, "counts": False}
    assert client.refused(client.start(seed=7), "undo") == (400, text("web.nothing_to_undo", "en"))


def test_a_deal_is_played_again_from_any_decision(client, tmp_path):
    end = finished(client, tmp_path, client.as_declarer(seed=7))
    copies = [
        client.opened(client.act(end, "replay", moves=decision["value"]))
        for decision in end["ending"]["decisions"]
    ]
    assert [copy["stage"] for copy in copies[:3]] == ["call", "bury", "play"]
    assert {copy["turn"] for copy in copies} == {0}
    assert client.opened(end) == end


def test_a_shared_seed_deals_the_same_cards(client, tmp_path):
    end = finished(client, tmp_path, client.start(seed=11, strength="basic", rules="twos_in_tractors=false"))
    again = finished(client, tmp_path, client.start(**end["ending"]["share"]))
    assert stored_game(tmp_path, again).record() == stored_game(tmp_path, end).record()


def test_a_deals_number_brings_back_its_first_bidder_rules_and_bots(client, tmp_path):
    choices = {"first": 2, "strength": "level2", "rules": "drawn_joker_tractor=lowest"}
    end = finished(client, tmp_path, client.start(seed=11, **choices))
    number = end["ending"]["number"]
    for typed in number, f" {number.replace('-', '－')} ":
        again = finished(client, tmp_path, client.start(seed=typed, strength="basic"))
        assert again["ending"]["share"] == end["ending"]["share"]
        assert stored_game(tmp_path, again).record() == stored_game(tmp_path, end).record()


@pytest.mark.parametrize("number", ["11-90", "11-09", "11-002", "11-00000000"])
def test_a_mistyped_number_is_refused(shared_client, number):
    assert shared_client.refusal("deals", {"seed": number}) == (
        400,
        text("web.bad_number", "en", found=number),
    )
