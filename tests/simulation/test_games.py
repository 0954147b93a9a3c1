import itertools
import json

import numpy as np
import pytest

from baopen.errors import InputError
from baopen.game.auction import Auction
from baopen.game.record_files import read_records, write_records
from baopen.rules import Rules
from baopen.simulation.games import ROW_COLUMNS, play_games, simulate
from baopen.simulation.runner import Chunk, Runner, cut
from baopen.simulation.settings import Settings

# Shy rivals pass deals out; reckless ones all stop at 250, so that the first bidder decides who declares.
TABLES = [{}, {"boldness": -40, "opponents": "basic"}, {"boldness": 165}]


@pytest.fixture(scope="module")
def games():
    records, rows = [], []
    rules = Rules(twos_in_tractors=False, special_scores_subtract_bid=True)
    options = {"deals": 450, "seed": 3, "rules": rules, "player": "basic", "boldness": -30}
    return simulate(on_record=records.append, on_row=rows.append, **options), records, rows, options


def test_records_replay_under_the_rules(games, tmp_path) -> None:
    _, records, _, _ = games
    write_records(tmp_path / "games.jsonl", records[:80])
    assert [replay.record for replay in read_records(tmp_path / "games.jsonl")] == records[:80]


def test_each_first_bidder_follows_from_the_deal_before(games) -> None:
    _, records, _, _ = games
    for deal, following in itertools.pairwise(records):
        auction = Auction(deal.auction, deal.first_bidder)
        assert (auction.finished, auction.declarer, auction.high) == (True, deal.declarer, deal.bid)
        assert following.first_bidder == auction.next_first_bidder(deal.score or 0)
    assert {None if deal.score is None else deal.score >= 0 for deal in records} == {None, True, False}


@pytest.mark.parametrize("table", TABLES)
def test_stretches_played_apart_join_into_the_one_sequence(table) -> None:
    settings = Settings.of(table, 300)
    whole = play_games(settings, Chunk(0, 300))
    parts = [play_games(settings, chunk) for chunk in cut(300, size=7)]
    assert np.array_equal(np.concatenate([part.first_bidder for part in parts]), whole.first_bidder)
    assert np.array_equal(np.concatenate([part.played.score for part in parts]), whole.played.score)


def test_the_opening_first_bidder_is_drawn_by_the_seed() -> None:
    openers = {play_games(Settings.of({"seed": seed}, 1), Chunk(0, 1)).first_bidder[0] for seed in range(40)}
    assert openers == {0, 1, 2, 3}


def test_the_summary_and_accounts_agree_with_the_records(games) -> None:
    result, records, _, _ = games
    gains = [[(deal.score or 0) * (3 if s == deal.declarer else -1) for s in range(4)] for deal in records]
    running = np.cumsum([[0] * 4, *gains], axis=0)
    assert [standing.deal for standing in result.standings] == list(range(0, 451, 3))
    assert all(standing.accounts == tuple(running[standing.deal]) for standing in result.standings)
    assert [seat.account for seat in result.seats] == list(running[-1])

    played = [deal for deal in records if deal.declarer is not None]
    summary = result.auctions
    assert summary.passed_out.mean == pytest.approx(1 - len(played) / 450)
    assert summary.bid.mean == pytest.approx(np.mean([deal.bid for deal in played]))
    assert [bar.score for bar in summary.scores for _ in range(bar.deals)] == sorted(d.score for d in played)
    for winning in summary.winning_bids:
        scores = np.array([deal.score for deal in played if deal.bid == winning.bid])
        expected = len(scores), np.mean(scores >= 0), scores.mean()
        assert (winning.deals, winning.make.mean, winning.score.mean) == pytest.approx(expected)


def test_rows_describe_the_same_deals(games) -> None:
    result, records, rows, _ = games
    assert {tuple(row) for row in rows} == {ROW_COLUMNS}
    for number, (row, deal) in enumerate(zip(rows, records, strict=True), 1):
        assert (row["deal"], row["bid"], row["trump"], row["score"]) == (
            number,
            deal.bid,
            deal.trump,
            deal.score,
        )
        if deal.declarer is not None:
            hand = deal.hands[deal.declarer]
            assert (row["hand"], row["points"], row["buried_points"]) == (
                str(hand),
                hand.points,
                deal.bury.points,
            )
    played, chances = [row for row in rows if row["bid"]], result.auctions.chances
    assert chances.lost_kitty.mean == pytest.approx(np.mean([not row["last_trick"] for row in played]))
    swept = np.mean([row["case"] == "all_trump_points" for row in played])
    assert chances.all_trump_points.mean == pytest.approx(swept)


def test_neither_threads_nor_streaming_change_the_result(games) -> None:
    result, _, _, options = games
    assert simulate(threads=1, **options) == result
    assert simulate(deals=9000, threads=1) == simulate(deals=9000, threads=3) != simulate(deals=9000, seed=2)


def test_a_cancelled_run_is_the_start_of_the_whole_one() -> None:
    with Runner(on_progress=lambda done, _: done and runner.cancel()) as runner:
        cut_short = simulate(deals=10**9, runner=runner)
    whole = simulate(deals=cut_short.run.deals)
    assert (cut_short.run.partial, whole.run.partial) == (True, False)
    assert (cut_short.auctions, cut_short.seats) == (whole.auctions, whole.seats)
    assert cut_short.standings[-1] == whole.standings[-1]


def test_a_run_in_which_nobody_bids_still_has_a_result() -> None:
    runs = (simulate(deals=1, seed=seed, player="basic", boldness=-165) for seed in range(200))
    result = next(run for run in runs if run.auctions.played == 0)
    assert json.loads(json.dumps(result.to_dict(), allow_nan=False))["passed_out"]["mean"] == 1
    assert result.to_frame().empty


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("deals", 0),
        ("deals", 2.5),
        ("deals", 10**13),
        ("seed", -1),
        ("seed", "x"),
        ("boldness", float("nan")),
    ],
)
def test_impossible_options_are_named(name, value) -> None:
    with pytest.raises(InputError, match=name):
        simulate(**{name: value})


def test_a_misspelt_keyword_is_not_ignored() -> None:
    with pytest.raises(TypeError, match="sede"):
        simulate(sede=4)
