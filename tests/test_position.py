"""Plays and seats as people type them, and the position that they give."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from baopen import Cards, Game, InputError, Rules, parse_cards
from baopen.game.position import check_users_turn, view_after, view_from_file
from baopen.game.record import DealRecord
from baopen.game.record_files import write_records
from baopen.messages import LANGUAGES
from baopen.notation import Play, parse_seat
from baopen.notation.noted_plays import read_plays
from tests.sample_deals import random_game

RECORD = Path(__file__).parent / "cases" / "typed_deal.jsonl"
# Hearts are trumps.
HAND = "BJ H2 H:AKK953 S:AJ9877 C:AQQ85 D:KJT964"
BURY = "C3 C3 C4 C6 D3 D3 D5 D7"


def refusal(function, *arguments, **options):
    with pytest.raises(InputError) as caught:
        function(*arguments, **options)
    assert all(caught.value.message.render(lang) for lang in LANGUAGES)
    return caught.value


def defending(plays, hand=HAND, **options):
    """The next seat declares, so the user is last to play to the first trick."""
    return view_after(hand, "H", declarer="next", plays=plays, **options)


def declaring(plays, hand=HAND, bury=BURY):
    return view_after(hand, "H", bury=bury, plays=plays)


@pytest.mark.parametrize(
    "text",
    [
        "S9 S8 S7 S7 > S8, SJ, H10, BJ",
        "♠9877＞♠8，♠J；♥10／大王，",
        "黑桃98 黑桃对7 》黑桃8\r\n\n黑桃J;\n红桃10/大王\n",
        "9s8s7s7s -> 8s / Js / Th / bj",
        ["S9 S8 S7 S7 > S8", parse_cards("SJ"), Play(parse_cards("HT"), parse_cards("HT")), "BJ"],
    ],
)
def test_plays_in_any_notation(text):
    assert [str(play) for play in next(read_plays(text, "H"))] == ["S9 S8 S7 S7 > S8", "SJ", "HT", "BJ"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("SA, SK, S3, S4; SQ, YY", 'Trick 2, play 2: "YY" is not a card'),
        ("SA,, SK", "Trick 1, play 2: No cards"),
        ("SA SK >", "how a failed throw is written"),
        ("♠AK > ♠KA", "how a failed throw is written"),
        ("SA SK SQ > SK SQ > SQ", "how a failed throw is written"),
        ("SA," * 5000, "the limit is"),
        (["SA", 7], "play 2: Text was expected"),
        (None, "Text was expected"),
    ],
    ids=range(8),
)
def test_text_that_is_no_plays(text, words):
    assert words in str(refusal(lambda: next(read_plays(text, "H"))))


@pytest.mark.parametrize(
    "words",
    ["me next opposite previous", "我 下家 对家 上家", "ME Next 對家 ３", "0 1 2 3", range(4), np.arange(4)],
    ids=range(6),
)
def test_seats(words):
    assert [parse_seat(word) for word in (words.split() if isinstance(words, str) else words)] == [0, 1, 2, 3]


@pytest.mark.parametrize("text", ["4", -1, "", "庄家", "left", True, None, 1.5])
def test_text_that_is_no_seat(text):
    assert refusal(parse_seat, text).key == "notation.not_seat"


@pytest.mark.parametrize("seed", range(6))
def test_the_typed_position_is_the_view_of_the_real_deal(seed):
    rules = Rules(twos_in_tractors=False, drawn_joker_tractor="lowest") if seed % 2 else Rules()
    whole = random_game(seed, rules, declarer=seed % 4)
    game = Game.from_record(whole.record(), len(whole.auction.calls) + 1)
    begun, typed = game.hands[0], [str(Play(*turn[1:])) for turn in whole.deal.history]
    told = {"declarer": game.declarer, "auction": str(game.auction), "rules": rules}
    told["bury"] = str(game.deal.bury) if game.declarer == 0 else None
    assert any(">" in play for play in typed)
    for count in range(len(typed) + 1):
        real = replace(game.view(0), kitty=Cards())
        if count % 5 == 0 or game.finished:
            hand = real.hand if count % 2 else begun
            view = view_after(str(hand), real.trump, plays=", ".join(typed[:count]), **told)
            assert (view, view.states.tobytes()) == (real, game.view(0).states.tobytes())
        if not game.finished:
            game.play(whole.deal.history[count].attempted)


def test_the_bid_and_the_auction():
    assert (defending("").bid, defending("").auction, defending("", bid="120分").bid) == (100, None, 120)
    for calls in "85 90", "我85 下家90 对家不叫", "上家85 庄家90", "seat 0 85, seat 1 90":
        view = defending("", auction=calls)
        assert (view.bid, view.auction.callers) == (90, (0, 1, 2, 3, 0))
    assert "last bid of the auction is 90" in str(refusal(defending, "", auction="85 90", bid=95))
    assert "holds no bid" in str(refusal(defending, "", auction="pass pass"))
    for calls in "下家85 对家90", "seat 1 85, seat 2 90", "庄家85 下家90":
        assert "not the declarer's (next seat)" in str(refusal(defending, "", auction=calls))


def test_only_a_declarer_has_a_bury():
    assert declaring("").bury == parse_cards(BURY)
    assert "give the 8 cards that you buried" in str(refusal(view_after, HAND, "H"))
    assert "Only the declarer sees the bury" in str(refusal(defending, "", bury=BURY))
    assert "In the bury: That is a third HK" in str(refusal(declaring, "", bury=BURY.replace("D7", "HK")))


def test_whose_turn_it_is():
    check_users_turn(defending("SK, S3, S4"))
    error = refusal(check_users_turn, defending("SK, SA, S4, S8"))
    assert "the opposite seat to play in trick 2" in str(error)
    assert "第 2 轮该对家出" in error.message.render("zh")
    assert "The deal is over" in str(refusal(check_users_turn, random_game(0).view(0)))


@pytest.mark.parametrize(
    ("plays", "play", "why"),
    [
        ("SK SK, S3", "Trick 1, S3 from the opposite seat", "needs 2 in reply, not 1"),
        ("SK SQ, S3", "Trick 1, S3 from the opposite seat", "If that throw failed, write SK SQ > SQ."),
        ("SK S2", "Trick 1, S2 SK from the next seat", "of one suit"),
        ("SK, S7", "Trick 1, S7 from the opposite seat", "third S7, but two decks hold only two"),
        ("SA, S3, SA", "Trick 1, SA from the previous seat", "you began with, trick 1 from the next seat."),
        ("SK, S3, S4, SQ", "Trick 1, SQ from you", "There is no SQ in the hand"),
        ("CK CK, C3 C4, C6 C7, CA CA", "Trick 1, CA CA from you", "only one CA"),
        ("SK, S3, S4, SA, SA", "Trick 2, SA from you", "you played it in trick 1"),
        ("SK, S3, S4, D4", "Trick 1, D4 from you", "1 card of spades is due. But you still held SA."),
        (
            "CK CK, C3 C4, C6 C7, C8 C5",
            "Trick 1, C8 C5 from you",
            "1 pair of clubs is due. But you still held CQ CQ",
        ),
        (
            "SK, D3, S4, S8; CA, C3, C4, C5; SQ, S5",
            "Trick 1, D3 from the opposite seat",
            "the opposite seat still held S5 (see trick 3)",
        ),
        (
            "SK SK, S3 S4, S6 S6, S7 S7; SA, S5, D3, S8; SQ, S5",
            "Trick 1, S4 S3 from the opposite seat",
            "still held S5 S5 (see trick 2, trick 3)",
        ),
        (
            "C:KKJJ > C:JJ, C3 C4, C6 C7, CQ CQ; SA, S3, S4, S5; C8, D3",
            "Trick 3, D3 from the next seat",
            "still held CK (see trick 1)",
        ),
        (
            "S:KKQQ, S:5533, S:TT6 D3, S:9877; CA, S4, C3, C5; CK, S4",
            "Trick 1, S5 S5 S3 S3 from the opposite seat",
            "But the opposite seat still held S4 S4 (see trick 2, trick 3)",
        ),
        ("SK, S3 S4 > S3", "Trick 1, S4 S3 from the opposite seat", "only the leader"),
        ("SK SQ > S3", "Trick 1, SK SQ from the next seat", "S3, is not a part of the attempt"),
        ("SK SQ S5 S5 > SK", "Trick 1, SK SQ S5 S5 from the next seat", "here one of: SQ, S5 S5."),
        ("SK SK > SK", "Trick 1, SK SK from the next seat", "cannot fail"),
        ("SK SQ", "Trick 1, SK SQ from the next seat", "you still held SA. If it failed, write SK SQ > SQ."),
        ("SK S5 S5 > S5 S5", "Trick 1, SK S5 S5 from the next seat", "would have forced SK, since you"),
        (
            "DA DK, D3 D5, D7 D8, D4 D6; SK, S3, DA",
            "Trick 1, DA DK from the next seat",
            "the previous seat still held DA (see trick 2)",
        ),
    ],
    ids=range(21),
)
def test_a_fault_names_its_trick_seat_and_play_and_says_why(plays, play, why):
    problem = str(refusal(defending, plays))
    assert problem.rpartition("the deal fails: ")[2].startswith(f"{play}: ")
    assert why in problem


def test_a_fault_in_chinese():
    assert refusal(defending, "SK, D3, S4, S8; SQ, S10").message.render("zh") == (
        "第 1 轮对家出的 ♦3：先出的 ♠K 是黑桃。手里有黑桃就必须跟，要跟 1 张。"
        "可对家当时手里还有 ♠10（见第 2 轮）。"
        "把 ♦3 和 ♠4 对调，整局就对得上。"
    )


def test_the_bury_counts_towards_a_third_copy():
    assert "The others are in: the bury." in str(refusal(declaring, "CA, C3"))


def test_a_hand_is_whole_or_as_held_now():
    plays, now = "SK, S3, S4, SA", parse_cards(HAND) - parse_cards("SA")
    assert defending(plays, now) == defending(plays)
    assert "or the 24 that these plays leave you, but found 2" in str(refusal(defending, plays, "SA SK"))
    assert "after any bury, but found 33" in str(refusal(declaring, "", f"{HAND} {BURY}"))
    assert "hold now, that makes a third S7" in str(refusal(defending, "SK, S3, S4, S7", now))
    assert str(refusal(defending, "", "XX")).startswith("In the hand: ")


def test_no_seat_has_more_than_25_cards():
    game = random_game(1, declarer=1)
    plays = [Play(*turn[1:]) for turn in game.deal.history]
    after = partial(view_after, game.dealt[0], game.deal.trump, declarer=1)
    assert "has played its 25 cards" in str(refusal(after, plays=[*plays, "SA"]))
    assert "more than 25 cards" in str(refusal(after, plays=[*plays[:-4], "BJ BJ LJ LJ S2 S2 H2 H2"]))


def test_cards_taken_back_count_towards_the_25():
    plays = "S:KKQQTT66554433 > S:6655 S:4433, C:KKJJTT99, D:AAQQ8855, S:AJ9877 D4 D6"
    assert "held 26 cards" in str(refusal(defending, f"{plays}; H:QQJJTT887766 > H:887766"))


@pytest.mark.parametrize("seat", range(4))
def test_a_position_from_a_record_holds_only_what_the_seat_knew(tmp_path, seat):
    games = [random_game(2), random_game(3, declarer=2)]
    write_records(tmp_path / "deals.jsonl", (game.record() for game in games))
    record = games[1].record()
    for trick in 1, 4, len(record.plays) // 4:
        view = view_from_file(tmp_path / "deals.jsonl", 2, trick, seat)
        game = Game.from_record(record, len(record.auction) + 1 + len(view.history))
        assert (view, game.turn, len(view.history) // 4 + 1) == (game.view(), seat, trick)
        assert bool(view.bury) == bool(view.kitty) == (seat == 2)


def test_positions_that_a_file_does_not_hold(tmp_path):
    assert "choose a trick from 1 to 14 with --trick" in str(refusal(view_from_file, RECORD))
    assert "deal 1: There is no trick 15" in str(refusal(view_from_file, RECORD, trick=15))
    assert "There is no deal 2" in str(refusal(view_from_file, RECORD, deal=2))
    assert "out of range" in str(refusal(view_from_file, RECORD, trick=0))
    game = Game(1)
    write_records(tmp_path / "passed.jsonl", [DealRecord(Rules(), game.dealt, game.kitty, 0, ("pass",) * 4)])
    assert "All four passed" in str(refusal(view_from_file, tmp_path / "passed.jsonl", trick=1))
