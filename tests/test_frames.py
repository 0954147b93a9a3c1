"""The frames against the records, from a simulation, from files, and as an export."""

import doctest
from collections import Counter
from dataclasses import asdict
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import baopen
from baopen.game.record_files import write_records
from baopen.rules import OPTIONS
from tests.cli.running import HAND, KITTY
from tests.cli.running import baopen as command
from tests.oracle.game import Game, Options
from tests.oracle.shapes import pairs_in, parts_of, tractors_in

ROOT = Path(__file__).parents[1]
RELEASED = ROOT / "tests" / "released" / "fc01a8e"
NAMES = "deals", "seats", "tricks"


def records_of(**options):
    records = []
    baopen.simulate(on_record=records.append, **options)
    return records


def rows_of(frame, deal):
    rows = frame[frame.deal == deal].astype(object)
    return rows.where(rows.notna(), None).to_dict("records")


def expected_tricks(record):
    game = baopen.Game.from_record(record)
    history, oracle = game.deal.history, Game(record.trump, Options(**asdict(record.rules)))
    tricks = [history[at : at + 4] for at in range(0, len(history), 4)]
    winners = [trick[0].seat for trick in tricks[1:]] + [game.deal.turn]
    for trick, winner in zip(tricks, winners, strict=True):
        leader, attempted, lead = trick[0]
        parts, is_trumps = parts_of(oracle, list(lead)), lead.in_suit(None, record.trump) == lead
        winning = next(play.stood for play in trick if play.seat == winner)
        yield {
            "leader": leader,
            "winner": winner,
            "suit": "trumps" if is_trumps else next(iter(lead))[0],
            "size": len(lead),
            "shape": "throw" if len(parts) > 1 else {1: "single", 2: "pair"}.get(len(lead), "tractor"),
            "points": sum(play.stood.points for play in trick),
            "ruffed": not is_trumps and bool(winning.in_suit(None, record.trump)),
            "failed_throw": attempted != lead,
        }


def expected_features(hand, trump, rules):
    sides = [hand.in_suit(suit, trump) for suit in "SHCD" if suit != trump]
    trumps, ranks = hand.in_suit(None, trump), Counter(card[1] for card in hand if card not in ("BJ", "LJ"))
    oracle, jokers = Game(trump, Options(**asdict(rules))), hand.count("BJ") + hand.count("LJ")
    runs = [run for suit in (trumps, *sides) for run in tractors_in(oracle, pairs_in(list(suit)))]
    return {
        "trumps": len(trumps),
        "jokers": jokers,
        "big_jokers": hand.count("BJ"),
        "twos": ranks["2"],
        "pairs": len(pairs_in(list(hand))),
        "trump_pairs": len(pairs_in(list(trumps))),
        "side_pairs": sum(len(pairs_in(list(side))) for side in sides),
        "aces": ranks["A"],
        "side_aces": ranks["A"] - hand.count(trump + "A"),
        "high_cards": jokers + ranks["A"] + ranks["K"],
        "points": hand.points,
        "second_suit": max(map(len, sides)),
        "shortest_suit": min(map(len, sides)),
        "voids": sum(not side for side in sides),
        "singletons": sum(len(side) == 1 for side in sides),
        "longest_tractor": max((len(run) for run in runs if len(run) > 1), default=0),
    }


@settings(max_examples=12, deadline=None, derandomize=True)
@given(
    seed=st.integers(0, 10**6),
    player=st.sampled_from(["varied", "basic", "random"]),
    rules=st.builds(baopen.Rules, **{name: st.sampled_from(values) for name, values in OPTIONS.items()}),
)
def test_the_frames_agree_with_the_records_of_the_same_seed(seed, player, rules):
    options = {"deals": 12, "seed": seed, "player": player, "rules": rules}
    frames = baopen.deal_frames(tricks=True, **options)
    for number, record in enumerate(records_of(**options), 1):
        game, (deal,) = baopen.Game.from_record(record), rows_of(frames.deals, number)
        for name in "first_bidder", "declarer", "bid", "trump":
            assert deal[name] == getattr(record, name)
        for seat, row in enumerate(rows_of(frames.seats, number)):
            assert (row["seat"], row["declares"]) == (seat, seat == record.declarer)
            assert row["account"] == game.accounts[seat]
            assert row.items() >= expected_features(record.hands[seat], row["long_suit"], rules).items()
        tricks = rows_of(frames.tricks, number)
        if record.declarer is None:
            assert (deal["score"], deal["made"], tricks) == (None, None, [])
            continue
        assert (deal["score"], deal["made"]) == (record.score, record.score >= 0)
        assert rows_of(frames.seats, number)[record.declarer]["highest_bid"] == record.bid
        expected = list(expected_tricks(record))
        assert tricks == [{"deal": number, "trick": at, **trick} for at, trick in enumerate(expected, 1)]
        won = sum(trick["points"] for trick in expected if trick["winner"] == record.declarer)
        assert (deal["trick_points"], deal["buried_points"]) == (won, record.bury.points)
        assert deal["kitty_lost"] == (expected[-1]["winner"] != record.declarer)
        assert deal["points"] == won + record.bury.points * (not deal["kitty_lost"])


def test_a_file_of_records_gives_the_frames_of_its_simulation(tmp_path):
    write_records(tmp_path / "games.jsonl", records_of(deals=200))
    read, simulated = baopen.read_frames(tmp_path / "games.jsonl"), baopen.deal_frames(200, tricks=True)
    assert set(read.deals.pop("source")) == {"file"}
    assert set(simulated.deals.pop("source")) == {"simulated"}
    for name in NAMES:
        pd.testing.assert_frame_equal(getattr(read, name), getattr(simulated, name))


def test_what_a_note_does_not_say_is_missing():
    frames = baopen.read_frames(ROOT / "tests" / "cases" / "typed_deal.txt")
    (deal,) = rows_of(frames.deals, 1)
    assert (deal["declarer"], deal["bid"], deal["trump"], deal["first_bidder"]) == (3, 110, "S", None)
    assert frames.seats.trumps.isna().tolist() == [False, False, False, True]
    assert frames.tricks["size"].sum() == 25


def test_historys_export_gives_the_deals_that_count_and_the_pasted_ones():
    frames = baopen.read_frames(RELEASED / "history.jsonl")
    assert {"played", "pasted"} <= set(frames.deals.source)
    assert len(frames.seats) == 4 * len(frames.deals)


@pytest.mark.parametrize("text", ["", "hello", '{"format": "baopen-page-deal/2"}'])
def test_a_file_without_deals_is_refused(text, tmp_path):
    (tmp_path / "deals.txt").write_text(text)
    with pytest.raises(baopen.InputError):
        baopen.read_frames(tmp_path / "deals.txt")


@pytest.mark.parametrize("form", ["csv", "parquet"])
def test_an_export_holds_the_frames(form, tmp_path):
    options = "--deals", "4100", "--player", "basic", "--given", "any: BJ BJ"
    done = command("simulate", *options, "--export", str(tmp_path / "out"), "--export-format", form)
    assert done.status == 0, done.err
    frames = baopen.deal_frames(4100, player="basic", given="any: BJ BJ", tricks=True)
    for name in NAMES:
        path, frame = tmp_path / "out" / f"{name}.{form}", getattr(frames, name)
        found = pd.read_csv(path, dtype=dict(frame.dtypes)) if form == "csv" else pd.read_parquet(path)
        pd.testing.assert_frame_equal(found.astype({"deal": "int32"}), frame)
    assert (frames.seats.query("seat > 0").groupby("deal").big_jokers.max() == 2).all()


def test_without_pyarrow_the_message_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setattr("baopen.frames.find_spec", lambda name: None)
    done = command("simulate", "--export", str(tmp_path / "out"), "--export-format", "parquet")
    assert (done.status, "pyarrow" in done.err, list(tmp_path.glob("out/*"))) == (2, True, [])


@pytest.mark.parametrize(
    ("facts", "cause"),
    [
        ("me: trumps>=24", "5,000"),
        ("me: jokers>=5", "4"),
        ("me: trmups>=12", "trumps"),
        ("me: BJ BJ; next: BJ", "conflict"),
    ],
)
def test_facts_that_cannot_be_dealt_are_refused_with_their_cause(facts, cause):
    with pytest.raises(baopen.InputError, match=cause):
        baopen.simulate(given=facts)


def test_facts_about_features_hold_in_every_deal_and_say_how_often_they_do():
    frames = baopen.deal_frames(300, given="me: trumps>=12; 我: 没有王", player="basic")
    assert len(frames.seats.query("seat == 0 and trumps >= 12 and jokers == 0")) == 300
    plain = baopen.deal_frames(20_000, player="basic").seats
    share = baopen.estimate((plain.trumps >= 12) & (plain.jokers == 0))
    assert frames.simulation.occurs.mean == pytest.approx(share.mean, abs=2 * share.margin)


RESULTS = {
    "evaluate": lambda: baopen.evaluate(HAND, deals=300),
    "bid": lambda: baopen.advise_bid(HAND, deals=300),
    "bury": lambda: baopen.advise_bury(HAND, KITTY, deals=300),
    "simulate": lambda: baopen.simulate(deals=300),
    "table": lambda: baopen.bid_table("jokers", deals=3000),
    "compare": lambda: baopen.compare("basic", "random", deals=100),
    "review": lambda: baopen.review(records_of(deals=1)[0], deals=50),
    "frames": lambda: baopen.deal_frames(300),
}


@pytest.mark.parametrize("name", RESULTS)
def test_a_notebook_shows_a_result_as_its_report(name):
    result = RESULTS[name]()
    assert repr(result).startswith(f"<{type(result).__name__}: ")
    assert len(repr(result)) < 200
    assert "table" in result._repr_html_()
    if name not in ("compare", "review"):
        assert result.to_figure("zh").axes


def test_the_page_on_data_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    results = doctest.testfile(str(ROOT / "docs" / "data.md"), module_relative=False, encoding="utf-8")
    assert (results.attempted > 10, results.failed) == (True, 0)
    assert len(list(tmp_path.glob("*.png"))) == 3
