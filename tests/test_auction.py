from random import Random

import pytest

import baopen
from baopen.coaching.entries import with_calls
from baopen.errors import InputError
from baopen.game.auction import Auction, auction_for_bid, auction_for_bury, declared_bid, seat_name
from baopen.notation import parse_calls
from tests.cli.running import HAND, KITTY


def auction(calls, first_bidder=0):
    return Auction(parse_calls(calls), first_bidder)


def callers(auction):
    return " ".join(seat_name(seat).render("zh") for seat in auction.callers)


@pytest.mark.parametrize(
    ("calls", "turn", "declarer"),
    [
        ("", 0, None),
        ("p p p", 3, None),
        ("p p p 85", None, 3),
        ("p p p p", None, None),
        ("85 p p p", None, 0),
        ("85 p 90 p 95", 2, None),
        ("p 85 90 p", 1, None),
        ("85 p 90 p p", None, 2),
        ("85 250", None, 1),
    ],
)
def test_turns_skip_the_seats_that_passed(calls, turn, declarer):
    found = auction(calls)
    assert (found.turn, found.declarer, found.finished) == (turn, declarer, turn is None)


@pytest.mark.parametrize(
    ("calls", "words"),
    [
        ("90 85", "Call 2 of the auction is 85"),
        ("90 p 90", "Call 3 of the auction is 90"),
        ("85 p p p 90", r"Call 5 \(90\) comes after the auction ended"),
        ("p p p 85 p", "Call 5"),
        ("250 p", "ends the auction at once"),
    ],
)
def test_impossible_auctions(calls, words):
    with pytest.raises(InputError, match=words):
        auction(calls)


def test_random_auctions_end_as_the_rules_say():
    rng = Random(1)
    for _ in range(200):
        now = Auction(first_bidder=rng.randrange(4))
        while not now.finished:
            assert now.turn not in now.passed and now.turn != now.high_bidder
            now = now.after(rng.choice(["pass", now.open_bids[0], rng.choice(now.open_bids)]))
        assert now.high == 250 or now.passed == {0, 1, 2, 3} - {now.declarer}


def test_rotation():
    won = auction("p 85 p p", first_bidder=2)
    assert [won.next_first_bidder(score) for score in (5, 0, -5)] == [3, 3, 0]
    assert auction("p p p p", first_bidder=3).next_first_bidder() == 0


@pytest.mark.parametrize(
    ("calls", "who"),
    [
        (None, ""),
        ("85", "上家"),
        ("85 pass 90", "下家 对家 上家"),
        ("85 p 90 p 95", "对家 上家 我 下家 对家"),
    ],
)
def test_for_a_bid_the_next_turn_is_the_users(calls, who):
    found = auction_for_bid(calls)
    assert (found.turn, callers(found), found.order_known) == (0, who, True)


def test_a_high_bid_and_passes_stand_in_for_the_order():
    found = auction_for_bid(high="120", passed=2)
    assert (found.turn, found.high, len(found.passed), found.order_known) == (0, 120, 2, False)
    assert auction_for_bid(passed=3) == auction_for_bid("p p p")


@pytest.mark.parametrize(
    "given",
    [
        {"calls": "85 p p p"},
        {"calls": "p p p p"},
        {"high": 250},
        {"high": 90, "passed": 3},
        {"passed": 4},
        {"calls": "85", "high": 85},
    ],
)
def test_a_bid_needs_an_open_auction(given):
    with pytest.raises(InputError):
        auction_for_bid(**given)


def test_for_a_bury_the_last_bid_is_the_users():
    found = auction_for_bury("85 pass 90")
    assert found == auction_for_bury("85 p 90 p") == auction_for_bury("85 p 90 p p")
    assert (found.declarer, callers(found)) == (0, "对家 上家 我 下家 对家")
    assert auction_for_bury("100 250").calls == (100, 250)
    with pytest.raises(InputError, match="no bid"):
        auction_for_bury("p p")


def test_the_declared_bid():
    won = auction_for_bury("85 90")
    assert [declared_bid(*given) for given in [(won, None), (won, 90), (None, "120"), (None, None)]] == [
        90,
        90,
        120,
        100,
    ]
    with pytest.raises(InputError, match=r"95.*90"):
        declared_bid(won, 95)


def test_seat_names_must_fit_the_question():
    with pytest.raises(InputError) as refusal:
        baopen.advise_bid(HAND, "下家85")
    assert refusal.value.key == "notation.not_my_turn"
    with pytest.raises(InputError) as refusal:
        baopen.advise_bury(HAND, KITTY, auction="我85 下家90")
    assert refusal.value.key == "notation.not_my_bid"

    deal = baopen.DealInProgress([HAND, None, None, None], first_bidder=1)
    assert with_calls(deal, "下家85").auction.high_bidder == 1
    with pytest.raises(InputError, match="next seat"):
        with_calls(deal, "对家85")
