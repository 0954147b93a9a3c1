import re
import subprocess
import sys
import threading
from functools import cache
from itertools import count
from pathlib import Path

import pytest

from baopen import Game, Player, parse_cards
from baopen.game.record_files import read_records
from tests.cli.running import BURY, FEW, HAND, KITTY, baopen
from tests.web.serving import Client, serving

DECLARING = (HAND, "", "85 p p p", KITTY)
DEFENDING = (HAND, "1", "85 p p p", "hearts")


@pytest.fixture(autouse=True)
def _with_an_empty_data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("BAOPEN_DATA_DIR", str(tmp_path / "my data"))


def coach(*typed, options=()):
    finished = baopen("coach", *FEW, *options, typed=typed)
    assert finished.status == 0, finished.err
    return finished


def saved(path=None):
    (path,) = [path] if path else Path("my data").glob("*.jsonl")
    return [replay.record for replay in read_records(path)]


def prompts(dialogue):
    return [line.partition(">")[0] for line in dialogue.lines if re.match(r"[A-Z][^>]*[^ ]>", line)]


@cache
def game_declared_by(seat):
    for seed in count():
        game = Game(seed)
        while not game.finished:
            Player("basic").take_turn(game)
        if game.declarer == seat:
            return game


def entries_of(game):
    """All that the user in seat 0 would type, a trick a line."""
    deal = game.deal
    contract = [game.kitty, f"{deal.trump}, {deal.bury}"] if game.declarer == 0 else [deal.trump]
    plays = [str(tried) if tried == stood else f"{tried} > {stood}" for _, tried, stood in deal.history]
    tricks = [", ".join(plays[start : start + 4]) for start in range(0, len(plays), 4)]
    return [game.dealt[0], game.auction.first_bidder, game.auction, *contract, *tricks]


def test_a_whole_deal_gets_the_advice_of_bid_and_bury():
    dialogue = coach(
        *HAND.split(), "3", "85", "90", "pass", "p 95", "100", "pass", KITTY, "more", "new", "quit"
    )
    assert re.findall(r"Hand (\d+)/25>", dialogue.out) == ["0", "1", "2", "6", "15", "20", "0"]
    assert baopen("bid", HAND, "--auction", "85", *FEW).lines[0] in dialogue.lines
    assert "You declare at 100. Type the kitty." in dialogue.lines
    assert (
        baopen("bury", HAND, "--kitty", KITTY, "--auction", "85 90 p p 95 100", *FEW, "--details").out
        in dialogue.out
    )
    assert dialogue.width <= 80


def test_a_small_card_is_filled_in_for_the_advice_and_saved_as_x():
    dialogue = coach(*DEFENDING, "♠Q、x、x", "quit")
    assert dialogue.prose.count("Assumed for each x") == 2
    assert saved()[0].to_dict()["plays"] == ["SQ", "Sx", "Sx"]


def test_a_typo_is_asked_for_again_and_loses_nothing():
    suits = HAND.split()
    clean = coach(*suits, "1", "85", "pass", "pass", "")
    typos = coach(
        *suits[:3],
        "XK",
        "SA",
        "",
        *suits[3:5],
        "D:AKQJ98",
        suits[5],
        "7",
        "1",
        "87",
        "85",
        "",
        "85",
        "p p",
        "",
    )
    assert typos.err.count("Error: ") == 8
    assert typos.out.partition("Bid ")[2] == clean.out.partition("Bid ")[2] != ""


def test_undo_takes_back_one_entry_at_a_time():
    dialogue = coach("undo", "SA SK", "H5", "undo", "undo", HAND, "2", "250", "undo", "pass")
    assert re.findall(r"Hand (\d+)/25>", dialogue.out) == ["0", "0", "2", "3", "2", "0"]
    assert "Which suit did the declarer name as trump?> undo" in dialogue.lines
    assert dialogue.out.count("Call from opposite>") == 2
    assert "You defend against opposite, who bid 250." in dialogue.lines
    assert dialogue.lines[-1] == "Call from previous seat>"


def test_the_kitty_cannot_hold_a_third_copy():
    dialogue = coach(HAND, "", "250", "SA", "S5")
    assert "third SA" in dialogue.err
    assert dialogue.lines[-1] == "Kitty 1/8>"


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
def test_the_dialogue_runs_in_chinese(encoding):
    typed = [
        "大王 小王 黑桃AAK2",
        "红桃AKKQQ9952 梅花A8542 方块K7332",
        "下家",
        "不叫",
        "过",
        "不叫",
        "不叫",
        "退出",
    ]
    dialogue = baopen("coach", *FEW, "--lang", "zh", typed=typed, encoding=encoding)
    assert (dialogue.status, "错误" in dialogue.err) == (0, False)
    assert "四家都不叫，重新发牌。" in dialogue.lines


def test_the_quiz_shows_what_each_answer_costs():
    quiz = ("--quiz", "--seed", "4")
    questions = coach("", options=quiz).out
    hand = re.search(r"seed 4\)\n  Hand (.*?)\nHow high", questions, re.DOTALL)[1]
    kitty = re.search(r"the kitty was (.*?)\nAuction", questions, re.DOTALL)[1]
    bidding = baopen("bid", hand, *FEW, "--seed", 4, "--format", "json").json
    bury = " ".join(list(parse_cards(hand) + parse_cards(kitty))[:8])

    wrong = coach("251", "250", "hearts", "SA", bury, "", options=quiz)
    assert wrong.err.count("Error: ") == 2
    cost = bidding["bids"][-1]["behind"]["mean"]
    assert re.search(rf"(costs your account|a gap of) {cost:z.1f} ", wrong.prose)
    assert float(re.search(r"That costs your account ([\d.]+) ±", wrong.prose)[1]) > 0
    assert f"Ceilings answered: 1, at a mean cost of {cost:z.1f}" in wrong.prose
    assert "Your call (medium, seed 5)" in wrong.lines
    assert "Right: that is the advice." in coach(bidding["ceiling"] or "pass", options=quiz).lines


def test_a_quiz_can_be_repeated_from_the_seed_that_it_prints():
    first = coach(options=["--quiz"])
    seed = re.search(r"seed (\d+)", first.out)[1]
    assert coach(options=["--quiz", "--seed", seed]).out == first.out


@pytest.mark.parametrize("declarer", [0, 2])
def test_a_deal_is_followed_to_its_score_and_saved(declarer):
    game = game_declared_by(declarer)
    dialogue = coach(*entries_of(game))
    assert "Error" not in dialogue.err
    assert f" {game.score:+}, so your account moves by {game.accounts[0]:+}." in dialogue.prose
    (record,), (path,) = saved(), Path("my data").glob("*.jsonl")
    assert (record.hands[0], record.auction, record.bury, record.score) == (
        game.dealt[0],
        game.auction.calls,
        game.deal.bury,
        game.score,
    )
    assert record == game.record() or (declarer, record.kitty) == (2, None)
    assert re.search(rf"baopen review .{re.escape(str(path.absolute()))}. --deal 1\n", dialogue.out)


def test_enter_plays_what_the_play_command_advises():
    dialogue = coach(*DEFENDING, "C3, C6, CK", "more", "")
    position = ("--trump", "H", "--declarer", "next", "--auction", "85", "--plays", "C3, C6, CK")
    assert baopen("play", HAND, *position, *FEW, "--details").out in dialogue.out
    advised = baopen("play", HAND, *position, *FEW, "--format", "json").json["choices"][0]["cards"]
    assert str(saved()[0].plays[-1]) == advised
    assert "Trick 1, next seat (declarer)" in prompts(dialogue)


def test_a_forced_play_is_offered_without_a_simulation():
    dialogue = coach(*DEFENDING, "D6 D6, D4 D5, D8 D9", "")
    assert dialogue.out.partition("Play ♦3 3: it is the only play\n")[2].startswith("Trick 1, your play")
    assert "Trick 1 goes to the next seat, with 5 points." in dialogue.prose


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("", "Type the cards played"),
        ("C6, YY", "Trick 1, play 3"),
        ("C6 C6", "needs 1 in reply"),
        ("SA", "SA"),
        ("C6, C7, D7", "must follow suit"),
        ("C6, C7, CK", "CK"),
        ("> C3", "Trick 1, play 2"),
    ],
)
def test_a_wrong_play_is_refused_and_loses_nothing(line, problem):
    dialogue = coach(*DEFENDING, "C3", line)
    assert dialogue.err.count("Error: ") == 1
    assert problem in dialogue.err.partition("Error: ")[2]
    assert list(map(str, saved()[0].plays)) == ["C3"]


def test_plays_that_no_deal_fits_are_refused():
    # Three seats without a trump would leave more of them than the bury can hold.
    dialogue = coach(*DECLARING, BURY, "BJ", "S3, S4, S6")
    assert "no way of dealing the unseen cards" in dialogue.err
    assert len(saved()[0].plays) == 1


def test_a_throw_can_be_said_to_have_failed_afterwards():
    dialogue = coach(*DECLARING, f"hearts {BURY}", "DK D3", "HK HK H9 H9", "> H9 H9")
    assert "The throw DK D3 cannot have stood. If it failed" in dialogue.err
    assert "If that throw failed, type > and what stood." in dialogue.prose
    assert list(map(str, saved()[0].plays)) == ["HK HK H9 H9 > H9 H9"]


def test_undo_goes_back_through_every_stage():
    asked = prompts(coach(*DECLARING, "spades", BURY, "BJ", "S3", *["undo"] * 8))
    assert asked[8:] == asked[8::-1] != []


def test_a_finished_deal_that_is_mended_is_saved_once():
    *entries, last = entries_of(game_declared_by(2))
    coach(*entries, last, "undo", last)
    assert [record.score for record in saved()] == [game_declared_by(2).score]


@pytest.mark.parametrize("typed", [["spades", BURY], [f"spades, {BURY}"], ["黑桃 梅8543 方10764"]])
def test_the_users_own_trump_and_bury_are_scored_and_saved(typed):
    dialogue = coach(*DECLARING, *typed)
    assert "With hearts there are 16 trumps, and with spades only 10" in dialogue.prose
    assert float(re.search(r"That costs your account ([\d.]+) ±", dialogue.prose)[1]) > 0
    assert (saved()[0].trump, saved()[0].bury, saved()[0].kitty) == ("S", *map(parse_cards, (BURY, KITTY)))


def test_eight_cards_are_the_bury_under_the_advised_trump():
    poor = "BJ LJ HA HK HK HQ HQ SA"
    dialogue = coach(*DECLARING, "SQ SQ C8 C5 C4 C3 D7 D6", "C8 C5", "clover", poor)
    assert dialogue.err.count("Error: ") == 3
    assert float(re.search(r"That costs your account ([\d.]+) ±", dialogue.prose)[1]) > 0
    assert "The better bury keeps the trumps BJ LJ ♥A K K Q Q" in dialogue.prose


def test_enter_takes_the_advised_trump_and_bury():
    assert "Right: that is the advice." in coach(*DECLARING, "").lines
    best = baopen("bury", HAND, "--kitty", KITTY, "--auction", 85, *FEW, "--format", "json").json["choices"][
        0
    ]
    assert (saved()[0].trump, str(saved()[0].bury)) == (best["trump"], best["bury"])


@pytest.mark.parametrize("leaving", [["new", HAND], [HAND]])
def test_starting_another_deal_saves_this_one(leaving):
    dialogue = coach(*DEFENDING, "C3", *leaving, *DEFENDING[1:], "C6", "quit")
    assert [str(record.plays[0]) for record in saved()] == ["C3", "C6"]
    assert re.findall(r"--deal (\d)", dialogue.out) == ["1", "2"]


@pytest.mark.parametrize("stop", [1, 2, 3, 4, 5, 7])
def test_a_deal_left_at_any_line_can_be_resumed(stop):
    game = game_declared_by(0)
    entries = entries_of(game)
    assert "baopen coach --resume" in coach(*entries[:stop]).err
    assert "Error" not in coach(*entries[stop:], options=["--resume"]).err
    assert saved()[-1] == game.record()


def test_there_may_be_nothing_to_resume():
    coach(*entries_of(game_declared_by(2)))
    assert "no unfinished deal" in baopen("coach", "--resume").err


def test_the_coach_and_the_page_share_their_deals():
    coach(*DEFENDING, "C3")
    with serving(Path("my data")) as address, Client(address) as page:
        (row,) = page.ask("history")["followed"]
        deal = page.ask(f"followed/{row['id']}")
        entry = {"revision": deal["revision"], "entries": [{"kind": "text", "text": "C6"}]}
        assert page.ask(f"followed/{deal['id']}/entries", entry)["refused"] is None
    coach("C7", options=["--resume"])
    assert list(map(str, saved()[-1].plays)) == ["C3", "C6", "C7"]


def test_a_deal_is_saved_under_the_rules_of_the_run():
    coach(*DEFENDING, options=["--rule", "twos_in_tractors=false"])
    assert not saved()[0].rules.twos_in_tractors


def test_a_named_file_keeps_its_deals():
    held = game_declared_by(0).record().to_json().encode()  # without a line end
    Path("deals.jsonl").write_bytes(held)
    dialogue = coach(*DEFENDING, options=["--record", "deals.jsonl"])
    assert "  baopen review deals.jsonl --deal 2" in dialogue.lines
    assert Path("deals.jsonl").read_bytes().startswith(held + b"\n")
    assert len(saved("deals.jsonl")) == 2


@pytest.mark.parametrize("held", ["declarer: me\n", "[]", '{"name": 1}', "\xff"])
def test_a_file_of_anything_else_is_left_alone(held):
    Path("notes.txt").write_text(held, "latin-1")
    assert "nothing is added to it" in coach(*DEFENDING, options=["--record", "notes.txt"]).err
    assert Path("notes.txt").read_text("latin-1") == held
    assert len(saved()) == 1


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a full disk")
def test_a_full_disk_sends_the_deal_to_the_data_folder():
    assert "the disk is full" in coach(*DEFENDING, options=["--record", "/dev/full"]).err
    assert len(saved()) == 1


def test_a_deal_that_cannot_be_saved_is_printed_and_the_coach_goes_on():
    Path("my data").touch()
    dialogue = coach(*DEFENDING, "C3", "new")
    assert "Cannot write" in dialogue.err
    assert dialogue.lines[-1] == "Hand 0/25>"
    Path("deal.txt").write_text(re.search("declarer: .*(?=Next deal)", dialogue.out, re.DOTALL)[0], "utf-8")
    assert list(map(str, saved("deal.txt")[0].plays)) == ["C3"]


@pytest.mark.parametrize("word", ["help", "帮助", "幫助"])
def test_every_prompt_has_its_own_help(word):
    def helps(entries, options=()):
        dialogue = coach(*(line for entry in entries for line in (word, entry)), options=options)
        assert "Error" not in dialogue.err
        return set(re.findall(rf"> {word}\n  (.*)", dialogue.out))

    assert len(helps([*DECLARING, "hearts", BURY, "new", *DEFENDING])) == 8
    assert len(helps(["", "hearts", "", ""], ["--quiz", "--seed", "5"])) == 4


def test_more_shows_the_tricks_and_the_unseen_cards_on_another_turn():
    shown = coach(*DEFENDING, "CK, C6, C7, C5", "more").prose
    assert "Trick 1 next seat ♣K, opposite ♣6, previous seat ♣7, me ♣5" in shown
    assert "Points declarer 15, defenders 0" in shown
    assert "♣A K Q Q J J 10 10 9 9 8 7 6 5 4 3 3" in shown


def test_enter_skips_the_quizs_bury_after_a_trump_is_named():
    dialogue = coach("hearts", "", options=["--topic", "bury", "--seed", "5"])
    assert (dialogue.err, dialogue.out.count("You declare at")) == ("", 2)


def test_the_quiz_marks_a_play_and_refuses_an_illegal_one():
    quiz = ("--quiz", "--topic", "play", "--seed", "5", "--deals", "2000")  # enough for intervals
    hand = parse_cards(re.search(r"  Hand (.*)What do", coach(options=quiz).out, re.DOTALL)[1])
    dialogue = coach(hand, *reversed(list(hand)), options=quiz)
    assert "You cannot" in dialogue.err
    assert re.search(r"Plays answered: \d+, at a mean cost of \S+ ±", dialogue.prose)
    assert re.search(r"\n *yours ", dialogue.out)


def test_a_quiz_has_no_deals_to_record():
    assert baopen("coach", "--quiz", "--record", "deals.jsonl").status == 2


def test_a_bury_takes_a_few_lines_until_more_is_asked_for():
    brief, full = coach(*DECLARING), coach(*DECLARING, "more")
    asked = max(at for at, line in enumerate(brief.lines) if line.startswith("Your trump and bury"))
    kitty = max(at for at, line in enumerate(brief.lines) if line.lstrip().startswith("8/8"))
    assert asked - kitty <= 14
    assert len(full.lines) > len(brief.lines) + 20


def test_the_first_prompt_arrives_over_a_pipe_before_anything_is_typed():
    command = [sys.executable, "-m", "baopen_cli", "coach", "--lang", "en"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as running:
        watchdog = threading.Timer(60, running.kill)
        watchdog.start()
        heard = b""
        while b"0/25>" not in heard and (more := running.stdout.read1()):
            heard += more
        watchdog.cancel()
    assert heard.endswith(b"0/25>")
