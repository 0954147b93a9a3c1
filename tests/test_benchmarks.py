"""Every benchmark runs on a tiny budget, and prints its figures. No time is judged."""

import re
import shlex
from importlib import import_module
from pathlib import Path

import pytest

from benchmarks import scaling
from tests.cli.running import baopen as command

ROOT = Path(__file__).parents[1]
# These serve the others, and `in_browser` is among the tests of the site.
SHARED = {"common", "deal_costs", "in_browser", "timed_questions", "written_notes"}
NUMBER = r"[-+]?\d[\d,]*(?:\.\d+)?"
# The options of each benchmark, and words that it must print, in which # stands for a number.
RUNS = {
    "ablation": (
        "--only tables --sample 20 --drop 1 --deals 300 --rounds 1",
        ["# tables; one costs #", "Without 1 tables: loses # ± #, and takes #"],
    ),
    "advice_coverage": (
        "--runs 2 --hands 1 --deals 100",
        ["bid: pass_value: #%", "bury: its make rate: #% (#% to #%) of 2 runs"],
    ),
    "agreement": (
        "--openings 2 --opening-deals 300 --games 10 --later-deals 40",
        ["Without the auction, play less bury: # ± #", "Defender's score, predicted less real: # ± #"],
    ),
    "auction": ("--deals 3000 --rounds 1", ["A best reply", ": # ±#"]),
    "bid_calibration": ("--games 30 --deals 40", ["30 games: bias # ± #", "p = #"]),
    "bury_challenge": (
        "--hands 1 --deals 1000 --random 10 --playouts 1000 --judge 100",
        ["game 0: best of # swaps # ± #; best of # random # ± #"],
    ),
    "bury_plans": (
        "--unsearched-hands 1 --hands 2 --deals 1000 --times 2 --judge 100",
        ["loses to the advice: mean #", "2 times the budget: mean #", "listed in # of #"],
    ),
    "ceilings": (
        "--turns 2 --shift-hands 1 --deals 100 --times 9 --judge 300 --shift-deals 100",
        ["9 times the budget: mean #", "#% stay within 5", "--boldness -20 mean #"],
    ),
    "cluster_overhead": ("--tasks 40 --chunks 1", ["in the worker: # ms", "on 64 cores: # minutes"]),
    "endings": (
        "--checks 3 --endings 2 --cards 5 --games 6 --deals 400 --puzzles 1",
        [
            "oracle agree: endings 3",
            "5 cards, n = 2: median # s",
            "Both, predicted less real: mean #",
            "1 puzzles have one",
        ],
    ),
    "forgotten_cards": (
        "--positions 3 --deals 200 --judge 400",
        ["differs in # of 3", "from the full note: mean #", "median # s"],
    ),
    "levels": (
        "--deals 300 --rounds 1 --hands 2 --bid-deals 100 --games 2 --review-deals 50",
        [
            "level2 is named #",
            "fit level1 # as declarer # ± #",
            "gaps level4 as declarer #",
            "Their distance: mean #",
        ],
    ),
    "frames": ("--deals 800", ["with tricks: # s, # times", "8,000 deals: # MB", "30 deals: #% covered"]),
    "guesses": ("--games 20", ["log loss a card: guesses #, shuffle #", "seats are basic"]),
    # Its "first bid" would compile the whole engine again.
    "interfaces": (
        f"--checkout '{ROOT}' --only library --only command --only server --inputs 1 --sizes small "
        "--features 'whole deals,bid,bury,late play,review,subclass,write records,read records,frames'",
        [
            "library subclass small # s, slowest # s; the other # s; #",
            "command frames small # s",
            "server bury small #",
        ],
    ),
    "missed_points": ("--deals 12 --top 1", ["# de"]),
    "oracle_agreement": ("--tricks 100 --games 2", ["The engine and the oracle agree"]),
    "playbook": ("--turns 2 --judge 200", ["The chart loses to the advice: mean #"]),
    "play_regret": (
        "--positions 2 --deals 200 --times 2 --judge 600 --review-deals 400",
        ["Loss of the advice: mean #", "of the best plays: # of 6"],
    ),
    "review_truth": ("--deals 2 --review-deals 100", ["all, 2 deals: losses found # ± #, real losses #"]),
    "scaling": ("--only wide-rows --only threads --scale 0.001", ["50 rows: # s, # MB", "are # times one"]),
    "search_strength": ("--deals 2", ["in all # ± #; # decisions a deal, # ms each"]),
    "serve_load": ("--games 2 --seconds 1", ["# MB", "positions: #", "errors: 0"]),
    "slips": ("--notes 4", ["swap: named first in # of 1", "In all: # of 4", "longest # s"]),
    "styles": (
        "--deals 1500 --buries 2 --plays 3 --errors 1 --judge-deals 40",
        [
            "counter: # ± #; percent of opening leads in trumps #",
            "buries, n = 2: shown # ± #, left #",
            "errors, n = #",
        ],
    ),
    "speed": (
        "--rounds 1",
        ["default # # # #", "basic # # 100.0 #", "network #", "Signatures: default"],
    ),
    "whole_table": ("--player level1 --deals 6", ["level1: gifts a deal: mean #", "score changes: mean #"]),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", sorted({path.stem for path in ROOT.glob("benchmarks/*.py")} - SHARED))
def test_a_benchmark_prints_its_figures(name, monkeypatch, capsys):
    assert name in RUNS, "Give the new benchmark a tiny budget in RUNS."
    if name == "speed":
        pytest.importorskip("pyspiel", reason="OpenSpiel is not installed; it is in the extra `bench`")
    options, phrases = RUNS[name]
    monkeypatch.setattr("sys.argv", [name, *shlex.split(options)])
    import_module(f"benchmarks.{name}").main()
    printed = " ".join(capsys.readouterr().out.split())
    for phrase in phrases:
        assert re.search(NUMBER.join(map(re.escape, phrase.split("#"))), printed), (phrase, printed)
    assert not re.search(r"\b(nan|inf)\b", printed), printed


@pytest.mark.parametrize("name", scaling.CASES)
def test_each_command_that_scaling_times_runs(name, tmp_path, monkeypatch):
    case = scaling.CASES[name]
    monkeypatch.chdir(tmp_path)
    case.prepare(2, tmp_path)
    done = command(*case.command.format(2).split())
    assert done.status == case.status, done.err


def test_speed_counts_the_cards_that_were_played_before_a_claim():
    pytest.importorskip("pyspiel", reason="OpenSpiel is not installed; it is in the extra `bench`")
    speed = import_module("benchmarks.speed")
    claiming, never_claiming = (speed.our_playouts(speed.Player(name), 0)() for name in ("default", "basic"))
    assert never_claiming.cards == 100 * never_claiming.deals
    assert 50 * claiming.deals < claiming.cards < 99 * claiming.deals
