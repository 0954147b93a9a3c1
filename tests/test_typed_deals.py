"""Deals as players write them down, and records with unknown parts."""

import json
import re
from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random

import pytest

from baopen import Cards, DealRecord, Game, InputError, Rules, parse_cards
from baopen.game.position import view_from_file
from baopen.game.record_files import read_records, write_records
from baopen.game.replay import replay_record
from baopen.messages import LANGUAGES
from baopen_reports.wording.phrases import Voice
from baopen_reports.wording.replay import typed_deal_lines
from tests.sample_deals import random_game

CASES = Path(__file__).parent / "cases"
TYPED = (CASES / "typed_deal.txt").read_text(encoding="utf-8")
WHOLE = json.loads((CASES / "typed_deal.jsonl").read_text(encoding="utf-8"))
KEYS, TRICKS = "declarer: previous\nbid: 110\ntrump: S\n", TYPED[TYPED.index("1. ") :]
HAND, KITTY, BURY = WHOLE["hands"][0], WHOLE["kitty"], WHOLE["bury"]
KEPT = str(parse_cards(WHOLE["hands"][3]) + parse_cards(KITTY) - parse_cards(BURY))
AS_TYPED = WHOLE | {"format": "baopen-deal/2", "hands": [*WHOLE["hands"][:3], KEPT]}
AS_TYPED |= dict.fromkeys(("kitty", "first_bidder", "auction"))
OPENING = "S2 S2, SJ S3, S6 S6, S9 S9\n"
HOUSE_RULES = Rules(twos_in_tractors=False, drawn_joker_tractor="lowest")


@pytest.fixture
def read(tmp_path):
    def read(text, rules=None, encoding="utf-8"):
        (tmp_path / "deal.txt").write_bytes(text.encode(encoding))
        return list(read_records(tmp_path / "deal.txt", rules))

    return read


def refusal(function, *arguments, **options):
    with pytest.raises(InputError) as caught:
        function(*arguments, **options)
    assert all(caught.value.message.render(lang) for lang in LANGUAGES)
    return str(caught.value)


def as_text(replay, lang="en"):
    return "\n".join(typed_deal_lines(replay, Voice(lang)))


def test_the_hands_and_the_bury_follow_from_the_plays(read):
    [replay] = read(TYPED)
    assert (replay.line, replay.record.to_dict(), replay.deal.score, replay.turn) == (2, AS_TYPED, 0, None)
    assert replay.deal.view(3).kitty == replay.view(3, 0).kitty == Cards()


def test_the_kitty_and_the_auction_make_a_record_whole(read):
    [replay] = read(
        f"叫分过程：85 90 95 不叫 100 105 不叫 110\n底牌：{KITTY}\n{TYPED}".replace("叫分：110", "")
    )
    assert isinstance(replay.record, DealRecord)
    assert replay.record.to_dict() == WHOLE


def named(text, *suits):
    return text.translate(dict(zip(map(ord, "♠♥♣♦"), suits, strict=True)))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (TYPED.replace("\n", "\r\n"), "utf-8-sig"),
        (TYPED.replace("\n", "\r"), "utf-8"),
        (TYPED, "utf-16"),
        ("\N{BYTE ORDER MARK}" + TYPED, "utf-16-be"),
        (TYPED, "gb18030"),
        (named(TYPED, "黑桃", "红桃", "梅花", "方块"), "gbk"),
        (
            "莊家：上家\n叫分：110分\n主牌：S\n"
            + named(TRICKS, *"SHCD").replace("大王", "BJ").replace("小王", "LJ"),
            "cp950",
        ),
        (" TRUMP : Spades # by a hair\n\n＃\nBid:110\nDeclarer: 3\nkitty: ?\nhand:\n" + TRICKS, "utf-8"),
        (KEYS + re.sub(r"(?m)^\d+\. ", "", named(TRICKS, "S:", "H:", "C:", "D:")), "utf-8"),
        (KEYS + re.sub(r"(?m)^(\d+)\. ", r"第\1轮：", TRICKS).replace("第12", "第十二"), "utf-8"),
        (KEYS + re.sub(r"(?m)^(\d+)\. ", r"Trick \1: ", TRICKS).replace("，", " / "), "utf-8"),
        (KEYS + re.sub(r"(?m)^(\d+)\. ", r"\1\t", TRICKS).replace("，", ";"), "utf-8"),
        (KEYS + re.sub(r"(?m)^(\d+)\. ", r"（\1）", TRICKS) + "15.\n16.\n", "utf-8"),
        (KEYS + re.sub(r"(?m)^\d+\. ", "", TRICKS).replace("♥55", "5 5 ♥"), "utf-8"),
        (f"hand: {HAND}\n{TYPED}\nbury: {BURY}", "utf-8"),
    ],
    ids=range(15),
)
def test_the_same_deal_as_others_would_type_and_save_it(read, text, encoding):
    assert [replay.record.to_dict() for replay in read(text, encoding=encoding)] == [AS_TYPED]


def test_several_deals_in_a_file(read):
    unplayed = f"{KEYS}hand: {HAND}\n"
    text = f"{TYPED}\nkitty: {KITTY}\n\nrules: twos_in_tractors=no\n\n{unplayed}\n{TYPED}\ufeff{KEYS}{TRICKS}"
    records = [replay.record for replay in read(text)]
    assert [(bool(r.kitty), r.rules.twos_in_tractors, len(r.plays)) for r in records] == [
        (True, True, 56),
        (False, False, 0),
        (False, True, 56),
        (False, True, 56),
    ]


def test_a_deal_comes_before_the_rest_of_the_file_is_read(tmp_path):
    (tmp_path / "deals.txt").write_text(f"{TYPED}\n{KEYS}1. XX\nwhat: else", encoding="utf-8")
    assert next(read_records(tmp_path / "deals.txt")).record.to_dict() == AS_TYPED


def test_a_deal_is_read_under_its_own_rules_or_else_the_readers(read):
    mine = Rules(half_slam_needs_last_trick=True)
    named_rules = ["", "规则：标准", "rules: twos_in_tractors = false，drawn_joker_tractor=lowest"]
    assert [read(f"{line}\n{TYPED}", mine)[0].record.rules for line in named_rules] == [
        mine,
        Rules(),
        HOUSE_RULES,
    ]
    records = (json.dumps(AS_TYPED | {"rules": rules}) for rules in (None, {}))
    assert [replay.record.rules for replay in read("\n".join(records), mine)] == [mine, Rules()]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Friday night\n", 'line 1: "Friday night" begins neither'),
        (KEYS + "trumb: S\n", 'line 4: There is no key "trumb". Did you mean trump?'),
        (TYPED + "备注：0\n", 'line 20: There is no key "备注"'),
        (KEYS + f"手牌 {HAND}", 'line 4: "hand" needs a colon'),
        (KEYS + "叫分：110\n", 'line 4: "bid" is given on line 2 already'),
        (TYPED + "\ntrump: H\n", 'line 21: "trump" is given on line 4 already'),
        (TYPED.replace("主牌：黑桃", ""), 'line 2: This deal does not give its "trump"'),
        (TYPED.replace("110", ""), 'line 3: This deal does not give its "bid"'),
        (TYPED.replace("110", "111"), 'line 3: "bid": "111" is not a bid'),
        (TYPED.replace("上家", "老王"), 'line 2: "declarer": "老王" is not a seat'),
        ("auction: 85 90\n" + TYPED, 'line 4: "bid": The bid is given as 110, but the last bid'),
        ("auction: 我110\n" + TYPED, 'the deal fails: "auction": By these seats the last bid'),
        ("rules: twos=false\n" + TYPED, 'line 1: "rules": There is no rule "twos"'),
        (TYPED.replace("6. ", "7. "), "line 11: This trick is numbered 7, but trick 6 comes next"),
        (TYPED.replace("♣8，", ""), "line 11: Trick 6 needs 4 plays on its line, not 3"),
        (TYPED.replace("♠J3", "♠J，♠3"), "line 6: Trick 1 needs 4 plays on its line, not 5"),
        (TYPED.replace("♣A，", "♣Y，"), 'line 11: Trick 6, play 2: "Y" is not a card'),
        (TYPED.replace("♠J3", "♠J"), "line 6: Trick 1, SJ from you: The lead S2 S2 needs 2"),
        (
            TYPED.replace("♣J9 ♦Q", "♣J9 ♦A"),
            "line 19: Trick 14, CJ C9 DA from the opposite seat: That is a third DA",
        ),
        (
            TYPED.replace("♣A，♥2，♦3", "♦Q，♥2，♦3").replace("♣J9 ♦Q", "♣AJ9"),
            "line 11: Trick 6, DQ from the opposite seat: The lead C8 is clubs. A hand must "
            "follow suit as far as it can: 1 card of clubs is due. "
            "But the opposite seat still held C7 (see trick 12).",
        ),
        (TYPED + "15. SA", "line 20: Trick 15, SA from the previous seat: Every seat has played"),
        (KEYS + "SA\n" * 30, "line 29: A deal has at most 25 tricks"),
        (KEYS + OPENING, "line 4: The deal stops here with 92 of its 100 cards unplayed"),
        (f"hand: {HAND.replace('D3', 'D5')}\n{TYPED}", "Never played: D5. Played but not listed: D3."),
        ("hand: SA SK\n" + KEYS, 'line 1: "hand": Expected the 25 cards'),
        (f"{TYPED}bury: {KITTY}", f'line 20: "bury": The 8 cards that nobody played are others: {BURY}'),
        (f"{TYPED}kitty: {KITTY.replace('C8', 'BJ')}", 'line 20: "kitty": The declarer took the kitty, but'),
        (f"{KEYS}hand: {HAND}\nkitty: {KITTY.replace('C8', 'HJ')}", "did not hold HJ"),
        (
            f"{KEYS}hand: {HAND}\nbury: {BURY.replace('D5', 'HJ')}",
            'line 5: "bury": In the bury: That is a third HJ',
        ),
        (
            f"{KEYS}hand: {KEPT}".replace("previous", "me"),
            'line 4: "hand": In an unfinished deal, the declarer',
        ),
        ("# nothing yet\n", "holds no deal records"),
        ("PK\x03\x04", "is not a text file"),
        (KEYS + "x" * 200_000, "line 4: the line is longer"),
    ],
    ids=range(33),
)
def test_a_fault_names_its_line(read, text, words):
    assert words in refusal(read, text)


def test_bytes_that_are_no_text_matter_only_outside_comments(tmp_path):
    for name, text in {"comment": b"# \xff\n", "trick": b"15. \xff\n"}.items():
        (tmp_path / name).write_bytes(TYPED.encode() + text)
    assert len(list(read_records(tmp_path / "comment"))) == 1
    assert "line 20: the text is not valid" in refusal(list, read_records(tmp_path / "trick"))


@pytest.mark.parametrize("hand", [KEPT, WHOLE["hands"][3], f"{KEPT} {BURY}", KEPT.replace("S2 ", "")])
def test_a_declarers_hand_as_kept_as_dealt_with_the_kitty_or_as_held_now(read, hand):
    keys = KEYS.replace("previous", "me")
    [replay] = read(f"{keys}hand: {hand}\nkitty: {KITTY}\nbury: {BURY}\n{OPENING}")
    assert replay.record.to_dict()["hands"] == [WHOLE["hands"][3], None, None, None]
    assert (str(replay.view(0, 0).hand), replay.turn, replay.deal) == (KEPT, 0, None)


def test_positions_of_an_unfinished_deal(read, tmp_path):
    read(f"{KEYS}hand: {HAND}\n{OPENING}SQ SQ")
    at = partial(view_from_file, tmp_path / "deal.txt")
    view = at()
    assert (view, view.turn, len(view.history), len(view.hand)) == (at(trick=2), 0, 5, 23)
    assert (at(trick=1).hand, at(rules=HOUSE_RULES).rules) == (parse_cards(HAND), HOUSE_RULES)
    assert "goes only as far as trick 2" in refusal(at, trick=3)
    assert "not known what the opposite seat held" in refusal(at, trick=1, seat="对家")
    read(f"{KEYS}hand: {HAND}\n{OPENING}")
    assert "stop in trick 2 with the previous seat to play, not you" in refusal(at)


@pytest.mark.parametrize("seed", range(6))
def test_a_game_reads_back_from_its_text_at_any_trick(read, tmp_path, seed):
    record = random_game(seed, HOUSE_RULES if seed % 2 else Rules(), declarer=seed % 4).record()
    text = as_text(replay_record(record, 1), LANGUAGES[seed % 3])
    assert ">" in text
    assert read(text, Rules(twos_in_tractors=False))[0].record == record
    keys, tricks = text.split("\n\n")
    for done in 0, 3, len(record.plays) // 4 - 1:
        lines = tricks.split("\n")[: done + 1]
        lines[-1] = re.split("[,，]", lines[-1])[0]
        [replay] = read("\n".join([keys, *lines]))
        game = Game.from_record(record, len(record.auction) + 1 + 4 * done + 1)
        assert (replay.view(0, 4 * done + 1), replay.turn) == (game.view(0), game.turn)
        assert replay.tricks == game.deal.tricks
        assert read(as_text(replay))[0].record == replay.record
        write_records(tmp_path / "deal.jsonl", [replay.record])
        assert next(read_records(tmp_path / "deal.jsonl")).record == replay.record


def test_every_seats_views_of_a_typed_deal(read):
    game = random_game(7)
    [replay] = read(re.sub("(?m)^(hand|kitty|bury):.*", "", as_text(replay_record(game.record(), 1))))
    again = Game.from_record(game.record(), len(game.auction.calls) + 1)
    for index, turn in enumerate(replay.history):
        assert replay.view(turn.seat, index) == replace(again.view(), kitty=Cards())
        again.play(turn.attempted)
    assert again.finished


def test_a_partial_record_may_give_failed_throws_as_a_whole_one_does(read):
    record = random_game(3).record()
    [replay] = read(json.dumps(record.to_dict() | {"format": "baopen-deal/2", "hands": None, "score": None}))
    assert replay.record == record


def test_a_throw_that_nobody_could_beat_did_not_fail(read):
    text = TYPED.replace("13. ♦AK，♦K8，♦84，♦J9", "♦AK > ♦K，♦K，♦8，♦J\n♦A，♦8，♦4，♦9").replace("14. ", "")
    assert "line 18: Trick 13, DA DK from the previous seat: No other seat could beat DK" in refusal(
        read, text
    )


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"declarer": None}, '"declarer": None is not a seat'),
        ({"bid": None}, '"bid": '),
        ({"score": 5}, '"score": The record says 5, but the plays score 0'),
        ({"plays": WHOLE["plays"][:5]}, '"score": The deal has no score yet'),
        ({"plays": ["S2 S2", "SJ"]}, '"plays": Trick 1, SJ from you'),
        ({"plays": "S2 S2"}, '"plays": A list of plays'),
        ({"hands": [None, HAND, None, None]}, '"hands": These are not the cards that the next seat played'),
        ({"hands": [HAND, HAND, None, None], "plays": []}, '"hands": There is a third'),
        ({"hands": [HAND]}, '"hands": A list of four hands'),
        ({"auction": WHOLE["auction"], "first_bidder": 0}, "seat 3 must have called first"),
    ],
    ids=range(10),
)
def test_a_broken_partial_record_is_refused_by_its_key(read, changes, words):
    assert words in refusal(read, json.dumps(AS_TYPED | changes))


def test_a_slip_of_the_pen_is_a_message_or_another_deal_that_reads_back(read):
    rng, outcomes = Random(1), set()
    slips = ["", "\n", "，", ">", "：", "#", "♠", "♥", "5", "A", "大王", "1.", "\n\n庄家：我\n", "²", "٣."]
    for _ in range(150):
        text = rng.choice([TYPED, f"手牌：{HAND}\n" + TYPED[: TYPED.index("6. ")]])
        at = rng.randrange(len(text))
        try:
            replays = read(text[:at] + rng.choice(slips) + text[at + rng.randrange(3) :])
        except InputError as error:
            outcomes.add("refused")
            assert all("deal.txt" in error.message.render(lang) for lang in LANGUAGES)
        else:
            outcomes.add("read")
            assert read(as_text(replays[0]))[0].record == replays[0].record
    assert outcomes == {"read", "refused"}
