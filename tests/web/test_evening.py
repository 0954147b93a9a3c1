"""An evening at a real table: mending in place, redo, bare results, and the four accounts."""

from dataclasses import replace

import pytest

from baopen.coaching.session import LONGEST_PAUSE
from baopen.store.deals import FollowedDeal
from baopen.store.folder import Store
from tests.cli.running import HAND
from tests.web.serving import BEFORE_THE_LEAD, cards_of, link_to, whole_deal

# The next seat declares in hearts, and leads a club that the user, who plays last, has to follow.
CLUB_LED = {"hand": HAND, "first": 1, "calls": "85 pass pass pass", "moves": "H"}


def followed(client, moves=None, deal=None):
    return client.ask("followed", link_to(deal or whole_deal(), moves))


def place_of(seat, trick, deal=None):
    """The move that a seat made in a trick of the whole deal, and its cards."""
    history = (deal or whole_deal()).view().history
    at = next(at for at in range(4 * trick - 4, 4 * trick) if history[at].seat == seat)
    return BEFORE_THE_LEAD + at, list(history[at].stood)


def test_an_earlier_card_is_mended_and_all_that_follows_stays(client):
    right, (move, (card, *_)) = followed(client, BEFORE_THE_LEAD + 26), place_of(1, 2)
    wrong = client.enter(right, f"mend {move} {card} {card[0]}x")
    assert wrong["refused"] is None and wrong["link"] != right["link"]
    assert client.enter(wrong, f"mend {move} {card[0]}x {card}")["link"] == right["link"]


def test_a_mend_that_breaks_a_later_play_is_refused_and_changes_nothing(client):
    deal, (move, (card, *_)) = followed(client, BEFORE_THE_LEAD + 26), place_of(1, 2)
    refused = client.enter(deal, f"mend {move} {card} H3")
    assert "does not fit" in refused["refused"]["error"] and refused["link"] == deal["link"]


@pytest.mark.parametrize("entry", ["swap C4 C3", "mend 8 C4 C3"])
def test_a_card_of_the_hand_is_mended_after_it_was_played(client, entry):
    deal = client.enter(client.ask("followed", CLUB_LED), "text CK, C7, C9, C4, CQ")
    mended = client.enter(deal, entry)
    assert mended["link"]["moves"] == "H,CK,C7,C9,C3,CQ"
    assert "C3" in cards_of(mended["held"]) and "C4" not in cards_of(mended["held"])


def test_a_call_and_the_trump_are_mended(client):
    deal = client.enter(client.ask("followed", CLUB_LED), "text CK, C7", "mend 0 85 110", "mend 4 H S")
    assert (deal["position"]["bid"], deal["position"]["trump"], len(deal["position"]["log"])) == (110, "S", 2)


@pytest.mark.parametrize(
    ("plays", "tapped", "labels", "likely"),
    [
        ("CK, CK, C9, C4", "CK", ["Mend trick 1: Opposite ♣K", "Mend trick 1: Next ♣K"], "C"),
        ("CK, D9, C9, C4, CQ", "CJ", ["Mend trick 1: Opposite ♦9"], "C9"),
        ("CA, C7, C9, C4", "CA", ["Mend trick 1: Next ♣A", "Mend your ♣A"], "CK"),
    ],
)
def test_a_conflict_names_the_earlier_trick_and_the_likely_card(client, plays, tapped, labels, likely):
    deal = client.enter(client.ask("followed", CLUB_LED), f"text {plays}", f"add {tapped}")
    suspects = deal["refused"]["suspects"]
    assert [suspect["label"] for suspect in suspects] == labels
    first = suspects[0]
    assert first["likely"].startswith(likely)
    mended = client.enter(deal, f"mend {first['move']} {first['card']} {first['likely']}", f"add {tapped}")
    assert mended["refused"] is None


def test_redo_brings_back_what_was_undone_until_something_else_is_entered(client):
    deal = client.enter(client.ask("followed", CLUB_LED), "text CK CK", "add C7")
    again = client.enter(deal, "undo", "undo", "undo", "redo", "redo", "redo")
    assert (again["link"], again["picked"], again["canRedo"]) == (deal["link"], ["C7"], False)
    assert "nothing to redo" in client.enter(again, "undo", "add C9", "redo")["refused"]["error"]


@pytest.mark.parametrize("winner", [1, 2, 3])
def test_the_user_says_who_won_a_trick_that_an_x_decides(client, winner):
    deal = client.enter(client.ask("followed", CLUB_LED), "text Cx, Cx, Cx, C4")
    assert (deal["winners"], deal["prompt"]) == ([1, 2, 3], "Who won that trick?")
    told = client.enter(deal, f"winner {winner}")
    assert (told["winners"], told["position"]["turn"]) == ([], winner)
    led = client.enter(told, "add SQ", "play")
    assert led["position"]["log"][-1] == {"seat": winner, "cards": ["SQ"]}


def test_another_seats_throw_can_fail_after_it_was_entered(client):
    deal = client.enter(client.ask("followed", CLUB_LED), "add DA", "add DJ", "add DJ", "play")
    assert client.enter(deal, f"fail {deal['failures'][-1]['value']}")["refused"] is None


@pytest.mark.parametrize(
    "before", [{"hand": HAND, "first": ""}, {"hand": HAND, "first": 1}, CLUB_LED | {"moves": ""}]
)
@pytest.mark.parametrize(("pasted", "words"), [(f"{HAND} S5", "26 cards"), (HAND.replace("Q99", "Z99"), "Z")])
def test_a_mistake_in_a_second_hand_is_reported_as_one_in_its_cards(client, before, pasted, words):
    error = client.enter(client.ask("followed", before), f"text {pasted}")["refused"]["error"]
    assert words in error and not any(word in error for word in ("call", "seat", "not a suit"))


def test_an_evening_keeps_names_accounts_and_the_first_bidder(client):
    deal = client.enter(client.ask("followed"), f"text {HAND}", "name 1 <b>Li</b>", "close 1 100 -20", "new")
    deal = client.enter(deal, f"text {HAND}")
    assert (deal["position"]["turn"], deal["position"]["names"][1]) == (2, "<b>Li</b>")
    deal = client.enter(deal, "close 0 110 35", "new", "close", "new", f"text {HAND}")
    assert deal["position"]["turn"] == 1
    evening = client.ask(f"followed/{deal['id']}/evening")
    assert evening["totals"] == ["+125", "-95", "-15", "-15"]
    assert "1. <b>Li</b> declared at 100: -20" in evening["summary"]
    assert client.ask("history")["inTotals"] == 0
    assert client.ask(f"followed/{client.enter(deal, 'new_evening')['id']}/evening")["rows"] == []


def test_a_deal_on_another_day_begins_another_evening(client, tmp_path):
    deal, store = client.enter(client.ask("followed"), "close 1 100 -20"), Store(tmp_path)
    stored = store.load(FollowedDeal, deal["id"])
    store.put(replace(stored, changed=stored.changed - LONGEST_PAUSE - 1))
    assert client.ask(f"followed/{client.enter(deal, 'new')['id']}/evening")["rows"] == []


def test_a_bare_result_is_undone_and_a_bad_one_refused(client):
    deal = client.enter(client.ask("followed", CLUB_LED), "text CK, C7")
    deal = client.enter(deal, "close 1 85 -22")
    assert "multiple of 5" in deal["refused"]["error"]
    closed = client.enter(deal, "close 1 85 -20")
    assert closed["ending"]["account"] == 20
    reopened = client.enter(closed, "undo")
    assert (reopened["ending"], reopened["link"]) == (None, deal["link"])


def test_a_bury_that_rests_on_xs_is_shown_as_guessed(client):
    sure = client.ask("followed", link_to(whole_deal(), None))
    bury = sure["ending"]["piles"][-1]["cards"]
    smalls = [card for card in cards_of(bury) if card[1] in "346789"]
    move, card = next(
        (BEFORE_THE_LEAD + at, card)
        for at, turn in enumerate(whole_deal().view().history)
        for card in turn.stood
        if at % 4 and turn.seat and card[0] == smalls[0][0] and card[1] in "346789"
    )
    unsure = client.enter(sure, f"mend {move} {card} {card[0]}x")["ending"]["piles"][-1]["cards"]
    assert bury["guessed"] == []
    assert len(unsure["guessed"]) == sum(each[0] == card[0] for each in smalls)
