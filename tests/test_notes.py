"""Deals as people really note them: the forms, the forgotten cards, and the slips."""

import json
import re
from functools import cache
from pathlib import Path
from random import Random

import pytest

from baopen import Cards, DealInProgress, IllegalPlay, InputError, judge_trick, parse_cards
from baopen.cards import SMALL_RANKS
from baopen.coaching.entries import with_plays
from baopen.game.position import read_own_play, view_after
from baopen.game.record_files import parse_records
from baopen.game.replay import DealError, other_fillings, replay_record
from baopen.messages import LANGUAGES
from baopen.players.guessing.certain import check_possible
from baopen_reports.wording.phrases import Voice
from baopen_reports.wording.replay import failed_throw
from benchmarks import slips
from benchmarks.common import games_played
from benchmarks.written_notes import Sheet
from tests.sample_deals import random_game
from tests.test_typed_deals import AS_TYPED, BURY, HAND, KEPT, KEYS, KITTY, TRICKS, TYPED, WHOLE, as_text

NOTES = {path.stem: path.read_text("utf-8") for path in (Path(__file__).parent / "cases/notes").iterdir()}
SEATED, SMALL = NOTES["same_seats"], NOTES["small_cards"]
REVOKED = TYPED.replace("♣A，♥2，♦3", "♦Q，♥2，♦3").replace("♣J9 ♦Q", "♣AJ9")
MINE = KEYS.replace("previous", "me")


def read(text):
    [deal] = parse_records(text, "note")
    if isinstance(deal, DealError):
        raise deal
    return deal


def fault(text):
    with pytest.raises(DealError) as caught:
        read(text)
    assert all(caught.value.message.render(lang) for lang in LANGUAGES)
    return str(caught.value)


def renamed(*names):
    seats = dict(zip(("上家 ", "我 ", "下家 ", "对家 "), names, strict=True))
    return re.sub("|".join(seats), lambda found: seats[found[0]], SEATED)


@cache
def games():
    """Sensible deals, and wild ones with many failed throws."""
    return [*games_played(12, 1), *(random_game(seed, declarer=seed % 4).record() for seed in range(4))]


def random_sheet(seed):
    chance, game = Random(seed), games()[seed % len(games())]
    plays = chance.choice([None, chance.randrange(len(game.plays))])
    needed = () if plays is None else ("hand", "bury") if game.declarer == 0 else ("hand",)
    keys = [
        key for key in ("hand", "kitty", "bury", "auction", "score") if key in needed or chance.random() < 0.5
    ]
    return Sheet.of(game, keys, plays), chance


@pytest.mark.parametrize(
    "text",
    [
        *(text for name, text in sorted(NOTES.items()) if name.startswith("same_")),
        renamed("东", "南", "西", "北"),
        renamed("上家 ", "我 ", "老王 ", "张三 ").replace("老王 ♠66", "老王 66"),
        renamed("N ", "E ", "S ", "W "),
        renamed("小王：", "张三：", "Bob: ", "A: "),
        renamed("老王：", "我：", "阿梅 ", "丁丁").replace("庄家：上家", "庄家：老王"),
        re.sub(r"(?m)^\d+\. ", "", renamed("庄家：", "闲 ", "闲 ", "闲 ")),
        SEATED.replace("，", " "),
        f"Here it is:\n```text\n{TYPED}```\nWhat went wrong?",
        f"[周五] 第三局\n时间：八点\n{TYPED}---\n（打得不好）\n// 下次注意",
        TYPED.replace("♠73", "♠73（20）").replace("♠99", "（♠99）").replace("110", "110（我叫到105）"),
        TYPED.replace("♣2 ♦2，", "♣2、♦2，").replace("♠K10", "♠(K10)").replace("♠QQ", "♠Qx2"),
        f"{KEYS}手牌：\n主：大王 ♣2 ♦2 ♠KJ1053\n红桃：KJJ98655\n梅花：763\n方块：AK10873\n{TRICKS}",
        TYPED.replace("小王 ♠8", "小王 8").replace("♣K10 ♦5", "垫♣K10 ♦5?") + "得分：0分",
    ],
    ids=lambda text: str(len(text)),
)
def test_the_same_deal_however_it_is_noted(text):
    assert read(text).record.to_dict() == AS_TYPED


@pytest.mark.parametrize("seed", range(160))
def test_a_random_deal_in_a_random_mix_of_forms_reads_back(seed):
    sheet, chance = random_sheet(seed)
    plain, mixed = read(sheet.plain()), read(sheet.mixed(chance))
    assert [[seat, list(tried), list(stood)] for seat, tried, stood in mixed.history] == sheet.plays
    # A record that is kept as noted also keeps the names of its plays.
    assert vars(mixed.record) | {"noted": None} == vars(plain.record) | {"noted": None}


def test_a_value_may_run_over_several_lines():
    calls = "叫分过程：\n上家 85\n我 不叫\n下家 90\n对家 不叫\n上家 110"
    assert read(TYPED.replace("叫分：110", calls)).record.auction == (85, "pass", 90, "pass", 110, "pass")


def test_a_sign_that_means_two_things_keeps_its_plain_meaning_where_that_is_legal():
    def last_plays(line):
        return [str(turn.stood) for turn in read(f"{MINE}hand: {HAND}\nbury: {BURY}\n{line}").history]

    assert last_plays("♦A、♦K") == last_plays("♦A\t♦K") == ["DA DK"]
    assert last_plays("♦A、♦4") == ["DA", "D4"]  # The user holds no ♦4 to throw.
    assert last_plays("大王：♠K") == ["BJ SK"]
    held_now = parse_cards(HAND) - parse_cards("DA")
    assert len(read(f"{MINE}bury: {BURY}\nhand: {held_now}\n♦A").history) == 1


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (
            SEATED.replace("8. 我 ♦A，下家 ♦10", "8. 下家 ♦10，我 ♦A"),
            'line 12: Trick 8: DT is noted for "next"',
        ),
        (
            renamed("甲：", "乙：", "丙：", "戊：").replace("6. 丙", "6. 炳"),
            'belongs to "丙" (the next seat)',
        ),
        (TYPED.replace("♠J3", "黑逃J3"), 'line 6: Trick 1, play 2: "逃" is not a card'),
        (SEATED.replace("♠J3", "黑逃J3"), "line 5: Trick 1, play 2: "),
        (TYPED.replace("♠QQ", "QQ"), 'line 7: Trick 2, play 1: "QQ" has no suit'),
        (TYPED.replace("♣K10 ♦5", "K10 方块 5"), '"5" has no suit'),
        (TYPED.replace("♠73", "♠73（♠A）"), "needs 2 in reply, not 3"),
        (TYPED.replace("♠73", "♠对x"), "Write an x for each small card"),
        (NOTES["same_pause_marks"].replace("♣8、", ""), "line 10: Trick 6 needs 4 plays on its line, not 3"),
        (f"hnad: {HAND}\n{TYPED}", 'line 1: There is no key "hnad"'),
        (f"{TRICKS}{KEYS}", "line 1: "),
        (TYPED + "好难打\n", 'line 20: "好难打" is neither'),
        (TYPED + "得分：110\n", 'line 20: "result": The record says 110, but the plays score 0.'),
        (SMALL + "\n结果：13", "No deal scores +13 at a bid of 110"),
        (SMALL.replace("♣QQ106", "♣xxxx").replace("♣8，♣A", "♣x，♣x"), "gave up without finding ranks"),
        (f"{MINE}hand: {KEPT}\nkitty: {BURY}", 'write it under "bury"'),
    ],
    ids=range(16),
)
def test_nothing_is_dropped_or_guessed(text, words):
    assert words in fault(text)


def test_a_kitty_that_holds_the_buried_cards_is_the_bury():
    text = NOTES["kitty_is_the_bury"]
    for replay in read(text), read(text.replace("♠73", "♠xx").replace("♥AQ10763", "♥AQ10xxx")):
        assert (replay.record.kitty, len(replay.remarks)) == (None, 1)
        assert replay.record.bury.points == parse_cards(BURY).points
    for said in text.replace("底牌", "原底牌"), f"{text}埋底：{BURY}":
        assert (read(said).record.kitty, read(said).remarks) == (parse_cards(BURY), ())
    assert read(f"{TYPED}底牌：{KITTY}").record.kitty == parse_cards(KITTY)
    assert read(f"{MINE}hand: {KEPT}\nkitty: {BURY}\n♠22").record.bury == parse_cards(BURY)


def test_small_cards_get_ranks_and_the_note_keeps_its_x():
    replay = read(SMALL)
    assert [(one.trick, one.seat, one.noted) for one in replay.assumed] == [
        (2, 2, "Sx Sx"),
        (5, 3, "CA Cx Cx Cx"),
    ]
    assert [(len(one.cards), one.cards.twice) for one in replay.assumed] == [(2, 0), (3, 0)]
    assert [turn.seat for turn in replay.history] == [turn.seat for turn in read(TYPED).history[:25]]
    assert [len(replay.view(0, plays).assumed) for plays in (7, 8, 25)] == [0, 1, 2]
    stored = replay.record.to_dict()
    assert (stored["format"], stored["plays"][7]) == ("baopen-deal/3", "Sx Sx")
    assert "♠x x" in as_text(replay)
    assert len({other.assumed for other in (replay, *other_fillings(replay, 2))}) == 3


@pytest.mark.parametrize("seed", range(48))
def test_a_filling_fits_the_whole_deal_and_is_stored_as_written(seed):
    sheet, chance = random_sheet(seed)
    sheet = sheet.forget(range(4), ("hand", "kitty", "bury")) if seed % 3 else sheet.forget()
    replay = read(sheet.mixed(chance))
    check_possible(replay.view(0, len(replay.history)))
    for (_, _, noted), (_, _, stood) in zip(sheet.plays, replay.history, strict=True):
        chosen = stood - Cards.of(card for card in noted if card[1] != "x")
        assert all(card[1] in SMALL_RANKS for card in chosen)
        assert sorted(card[0] + "x" for card in chosen) == sorted(card for card in noted if card[1] == "x")
    again = read(replay.record.to_json()), read(as_text(replay, LANGUAGES[seed % 3]))
    assert [(one.record, one.assumed) for one in again] == [(replay.record, replay.assumed)] * 2
    assert replay_record(replay.record, 1).history == replay.history


@pytest.mark.parametrize(
    ("plays", "filled"),
    [
        ("♣xx", lambda lead: lead.twice),  # a pair, not a throw
        ("♣xxxx", lambda lead: lead.twice.bit_count() == 2 and lead.twice & (lead.twice << 1)),  # a tractor
        ("♣AA，♣xx", lambda follow: not follow.twice),
        ("♣4，♣x", lambda follow: str(follow) in ("C3", "C4")),  # It does not take the trick.
        ("♣AA，♣44，♣K3，♣73；♣K，♣x", lambda follow: str(follow) == "C6"),  # The 3s and 4s are gone.
    ],
    ids=range(5),
)
def test_a_filling_assumes_the_least(plays, filled):
    assert filled(view_after(HAND, "S", declarer=1, plays=plays).history[-1].stood)


@pytest.mark.parametrize(
    "plays",
    [
        "♠22、♠J3、♠66、♠99；♠QQ",
        "1. ♠22，J3，66，99\n2. 主QQ!",
        "1\t♠22\tJ3\t66\t99\n2\t♠QQ",
        "①东♠22、南J3、西66、北99；②东♠QQ",
        "```\n♠22, J3, 66, 99 // 吊主\n♠QQ\n```",
        ["上家：主22", "J3 垫", "66", "99", "♠QQ"],
    ],
    ids=range(6),
)
def test_the_forms_hold_for_a_typed_position(plays):
    usual = view_after(HAND, "S", declarer=3, plays="S2 S2, SJ S3, S6 S6, S9 S9, SQ SQ")
    assert view_after(HAND.replace("SK", "主K"), "S", declarer=3, plays=plays) == usual
    assert read_own_play(usual, "K10") == read_own_play(usual, "主K10") == parse_cards("SK ST")


def test_a_question_prefers_the_reading_that_leaves_the_user_to_play():
    turns = (view_after(HAND, "S", declarer=2, plays="♣A、♣K", own_turn=own).turn for own in (False, True))
    assert list(turns) == [3, 0]


def test_a_hand_beside_the_plays_may_have_small_cards():
    view = view_after(HAND.replace("C7 C6 C3", "♣xxx"), "S", declarer=3, plays="♣A，♣9")
    [assumed] = view.assumed
    assert (assumed.part, assumed.cards.count("C9"), assumed.cards.twice) == ("hand", 1, 0)


def in_progress():
    return DealInProgress([HAND, None, None, None], None, 1, [110, "pass", "pass", "pass", "S"])


def test_a_deal_in_progress_takes_an_x_and_chooses_again_when_it_must():
    deal = in_progress().after("♣8", "x", "♣4", "♣3")
    assert (deal.turn, deal.to_dict()["moves"][6]) == (1, "Cx")
    later = deal.after("对家 ♦A")
    assert (str(later.plays[1].stood), later.turn) == ("C9", 3)
    assert DealInProgress.from_dict(json.loads(json.dumps(later.to_dict()))) == later
    assert (later.undo(), later.undo().turn) == (deal, 1)
    assert read(later.record().to_json()).history == later.replay.history


def test_the_coach_takes_the_forms_a_line_at_a_time():
    deal = in_progress()
    for line in "1. 东♣AA、南xx", "西 K10 垫", "76", "东♥xx", "> x":
        deal = with_plays(deal, line)
    assert [str(play) for play in deal.noted_plays[1::3]] == ["南: Cx Cx", "东: Hx Hx > Hx"]
    with pytest.raises(InputError, match="out of turn"):
        with_plays(deal, "西♦A")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (
            NOTES["fault_in_trick_13"],
            "line 17: The slip is probably in trick 13. With DK D8 and DA DK the other",
        ),
        (TYPED.replace("黑桃", "方块"), 'line 4: The slip is probably in "trump". With spades as trump'),
        (NOTES["same_trump_word"].replace("黑桃", "红桃"), 'line 3: The slip is probably in "trump".'),
        (
            SEATED.replace("庄家：上家", "庄家：我"),
            'line 1: The slip is probably in "declarer". With the previous',
        ),
        (
            f"{TYPED.replace('♣8，♣A', '♣8，♣K')}埋底：{BURY}",
            "line 11: The slip is probably in trick 6. With CA in",
        ),
    ],
    ids=range(5),
)
def test_a_slip_is_named_where_it_was_made(text, words):
    assert fault(text).startswith(f"note, {words}")


@pytest.mark.parametrize(
    ("text", "line", "trick"),
    [
        (NOTES["fault_in_trick_13"].replace("♥6，♥9", "♥x，♥x"), 17, 13),
        (SMALL.replace("♠5，大王", "大王，♠5"), 9, 4),
    ],
    ids=range(2),
)
def test_with_small_cards_a_slip_is_named_but_not_asserted(text, line, trick):
    assert fault(text).startswith(f"note, line {line}: The search gave up")
    assert f"it may be in trick {trick}." in fault(text)


@pytest.mark.parametrize("slip", [slips.swap, slips.trump, slips.declarer])
def test_planted_slips_are_named_at_their_own_lines(slip):
    named = []
    for seed, game in enumerate(games()[:6]):
        sheet = Sheet.of(game)
        place = slip(sheet, Random(seed))
        [deal] = parse_records(sheet.plain(), "note")
        if isinstance(deal, DealError):
            named.append(deal.arguments["line"] == sheet.lines[place])
    assert len(named) >= 3  # The others leave a legal deal.
    assert all(named)


def test_only_a_revoke_leaves_a_deal_to_review():
    revoked, swapped = (next(parse_records(text, "note")) for text in (REVOKED, NOTES["fault_in_trick_13"]))
    replay = revoked.up_to_revoke()
    assert replay.history == read(TYPED).history[:21]
    assert "Trick 6, DQ from the opposite seat" in str(replay.revoke)
    assert replay_record(replay.record, 1, forgive=True).history == replay.history
    with pytest.raises(DealError, match="trick 13"):
        swapped.up_to_revoke()


def test_a_faulty_deal_leaves_the_others():
    typed = f"第一局\n{TYPED}结果：0\n第二局\n时间：九点\n{TYPED.replace('6. ', '7. ')}\n{REVOKED}\n{TYPED}"
    line = json.dumps(WHOLE)
    recorded = "\n".join(
        ["```json", line, line[: line.index("[")], json.dumps(WHOLE | {"score": 5}), line, "```"]
    )
    for text in typed, recorded:
        assert [isinstance(deal, DealError) for deal in parse_records(text, "note")] == [
            False,
            True,
            True,
            False,
        ]


@pytest.mark.parametrize(
    ("lead", "hand", "play", "english", "chinese"),
    [
        ("H2 H2", "H6 H6 S3 S4", "H6 H6", "H2 H2 is trumps, as are all jokers, 2s and spades", "要跟 2 张"),
        ("HA", "H2 H6 S3 S4", "H2", "H2 is a trump, like every 2", "♥2 是主牌，不算红桃"),
        ("HA HA HK HK", "H:996643", "H:9643", "2 pairs of hearts are due", "要跟 2 对红桃"),
        ("HA HA HK HK", "H:997766", "H:9966", "Its pairs of hearts are H9 H9 H7 H7 H6 H6", "必须跟拖拉机"),
        ("H2 HA", "H6 H6 S3 S4", "H6 H6", "mixes trumps (H2), hearts (HA)", "混了主牌（♥2）、红桃（♥A）"),
    ],
    ids=range(5),
)
def test_a_refused_play_says_what_the_rule_asks(lead, hand, play, english, chinese):
    size = len(parse_cards(hand))
    leader = f"{lead} " + " ".join(["C3", "C4", "C6"][: size - len(parse_cards(lead))])
    other = "D:" + "345678"[:size]
    with pytest.raises(IllegalPlay) as caught:
        judge_trick("S", [leader, hand, other, other], [lead, play, "D3", "D3"])
    assert english in str(caught.value)
    assert chinese in caught.value.message.render("zh")


def test_a_failed_throw_says_who_threw_what_was_beaten_and_why_it_had_to_go():
    words = failed_throw("the next seat", parse_cards("SA S7 S7"), parse_cards("S7 S7"), Voice("en"))
    assert words.replace("\N{NO-BREAK SPACE}", " ") == (
        "The throw ♠A 7 7 by the next seat failed: another seat held a higher pair than ♠7 7. "
        "With no single beaten, the lowest pair that is beaten must be led alone."
    )
