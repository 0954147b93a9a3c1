"""Reviewing a played deal."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

import baopen
from baopen import Estimate, Game, InputError, Player, Rules
from baopen.advice.review.result import grade_of
from baopen.advice.review.totals import SeatTotals, gap_of
from baopen.cards import DECK
from baopen.game.record_files import read_records
from baopen.players.styles import LEVELS
from baopen.simulation.runner import Interrupted
from tests.advice.hands import checked_json
from tests.positions import RELEASED_PLAYER

DEFAULT, RANDOM, STEADY = Player(), Player("random"), Player(RELEASED_PLAYER)
CASES = Path(__file__).parents[1] / "cases"
TYPED = (CASES / "typed_deal.txt").read_text(encoding="utf-8")
(RECORDED,) = (replay.record for replay in read_records(CASES / "typed_deal.jsonl"))
FEW = 3000


def finished(game, weak_seat=None, player=DEFAULT):
    while not game.finished:
        (RANDOM if game.turn == weak_seat and game.stage != "call" else player).take_turn(game)
    return game


@pytest.fixture(scope="module")
def careless():
    """A declarer who buries and plays at random."""
    declarer = finished(Game(4)).declarer
    return baopen.review(finished(Game(4), declarer).record(), declarer, deals=FEW)


def test_a_review_sums_its_decisions_in_the_seats_account(careless):
    assert careless.account == 3 * careless.score
    first, *later = careless.decisions
    assert careless.par.mean == pytest.approx(first.value.mean + sum(made.gain.mean for made in later))
    assert careless.loss.mean == pytest.approx(sum(made.loss.mean for made in careless.decisions))
    assert careless.loss.low > 100


def test_errors_are_told_as_they_are_found_and_the_likeliest_come_first(careless):
    found = []
    again = baopen.review(careless.replay, careless.seat, deals=FEW, on_error=found.append)
    assert again == careless
    assert sorted(found, key=lambda error: -error.loss.mean) == careless.errors
    half = len(found) // 2
    assert sum(error.loss.mean for error in found[:half]) > sum(error.loss.mean for error in found[half:])
    assert found != [made for made in careless.decisions if made.is_error]


def test_a_sure_slam_that_is_buried_away_is_all_loss_and_no_luck(tmp_path):
    hand = baopen.parse_cards("BJ BJ LJ LJ S22 C22 D22 H22 H:AAKKQQJJTT998")
    kitty = baopen.parse_cards("H:87766554")
    rest = list(DECK - hand - kitty)
    game = Game(
        hands=[hand, *(baopen.Cards.of(rest[seat::3]) for seat in range(3))], kitty=kitty, first_bidder=0
    )
    game.call(250)
    game.declare("H", kitty)  # With points in the bury, only a half slam is left.
    # Without the auction, the review begins when the declarer has seen the kitty.
    record = finished(game).record().to_dict() | {
        "format": "baopen-deal/2",
        "auction": None,
        "first_bidder": None,
    }
    (tmp_path / "deal").write_text(json.dumps(record), encoding="utf-8")
    review = baopen.review(next(iter(read_records(tmp_path / "deal"))).record, deals=FEW)
    assert (review.par.mean, review.account) == (1500, 750)
    assert (review.loss.mean, review.luck) == pytest.approx((750, 0))


def test_what_the_defenders_give_away_is_the_declarers_luck():
    usual, gifted = finished(Game(4), player=STEADY), Game(4)
    while not gifted.finished:
        defends = gifted.stage == "play" and gifted.turn != gifted.declarer
        (RANDOM if defends else STEADY).take_turn(gifted)
    before, after = (baopen.review(game.record(), game.declarer, deals=FEW) for game in (usual, gifted))
    assert after.decisions[0].value == before.decisions[0].value
    assert after.luck > max(0, before.luck) + 100


def test_every_decision_of_the_seat_is_there_in_order(careless):
    replay, stages = careless.replay, [made.stage for made in careless.decisions]
    assert stages == ["call"] * replay.auction.callers.count(careless.seat) + ["bury"] + ["play"] * len(
        replay.tricks
    )
    plays = [made for made in careless.decisions if made.stage == "play"]
    assert [made.chosen for made in plays] == [
        turn.attempted for turn in replay.history if turn.seat == careless.seat
    ]
    assert [made.trick for made in plays] == list(range(1, len(plays) + 1))
    assert plays[-1].grade == "forced" or len(plays[-1].hand) > 1
    assert set(json.loads(checked_json(careless))["decisions"][0]) >= {
        "stage",
        "trick",
        "chosen",
        "best",
        "loss",
        "grade",
    }


def test_an_error_has_a_clear_loss_a_better_choice_and_a_reason(careless):
    assert careless.errors[0].stage == "bury"
    assert len(careless.errors) > 3
    for made in careless.decisions:
        assert (
            made.is_error
            == (made.loss.low > 0 and made.loss.mean >= 3)
            == bool(made.reasons)
            == bool(made.kind)
        )
        assert (made.grade in ("best", "forced")) == (made.chosen == made.best)


@pytest.mark.parametrize(
    ("loss", "margin", "grade"),
    [
        (2.9, 1, "fine"),
        (3, 1, "inaccuracy"),
        (10, 1, "mistake"),
        (30, 1, "blunder"),
        (50, 50, "fine"),
        (-9, 1, "fine"),
    ],
)
def test_grades_follow_the_loss_unless_its_interval_reaches_zero(loss, margin, grade):
    assert grade_of(Estimate(loss, loss - margin, loss + margin)) == grade


def test_no_decision_is_judged_with_hindsight():
    """The same deal, cut short so that the other hands are unknown, gets the same judgements."""
    whole = baopen.review(TYPED, deals=FEW)
    hand = RECORDED.hands[0]
    cut_short = TYPED.split("\n7.")[0].replace("主牌：黑桃", f"主牌：黑桃\n手牌：{hand}")
    part = baopen.review(cut_short, deals=FEW, threads=1)
    assert part.decisions == whole.decisions[:6]
    assert (part.score, part.luck, whole.score) == (None, None, RECORDED.score)
    with pytest.raises(InputError, match="hand"):
        baopen.review(cut_short, "next", deals=FEW)


def test_what_cannot_be_judged_is_skipped_with_a_note():
    typed, recorded = baopen.review(TYPED, deals=200), baopen.review(RECORDED, deals=200)
    assert [note.key for note in typed.notes] == ["review.no_auction"]
    assert {made.stage for made in typed.decisions} == {"play"}
    assert (recorded.notes, recorded.decisions[0].stage) == ((), "call")
    heard = TYPED.replace("叫分：110", "叫分过程：" + " ".join(map(str, RECORDED.auction)))
    declarer = baopen.review(heard, "上家", deals=200)
    assert [note.key for note in declarer.notes] == ["review.no_dealt_hand"]
    assert declarer.decisions[0].stage == "bury"


def first_call(seed, call):
    game = Game(seed, first_bidder=0)
    game.call(call)
    return baopen.review(finished(game).record(), deals=FEW).decisions[0]


def test_calls_are_judged_and_so_are_jumps():
    worth = {seed: Player().bidder.worth([Game(seed).dealt[0].planes])[0] for seed in range(60)}
    weak, strong = min(worth, key=worth.get), max(worth, key=worth.get)
    judged = [
        first_call(*case)
        for case in ((strong, "pass"), (strong, 85), (strong, 250), (weak, 130), (weak, "pass"))
    ]
    assert [(made.best, made.kind) for made in judged] == [
        (85, "underbid"),
        (85, None),
        (85, "jump"),
        ("pass", "overbid"),
        ("pass", None),
    ]


def test_a_passed_out_deal_has_only_its_call():
    game = Game(2)
    for _ in range(4):
        game.call("pass")
    review = baopen.review(game.record(), deals=FEW)
    assert (len(review.decisions), review.score, review.account) == (1, None, 0)


def test_totals_count_each_part_of_the_game_and_the_errors_that_recur(careless):
    totals = SeatTotals()
    for review in careless, careless, baopen.review(RECORDED, deals=200):
        totals.add(review)
    assert {phase: lost.deals for phase, lost in totals.phases.items()} == {
        "bidding": 3,
        "burying": 2,
        "declaring": 2,
        "defending": 1,
    }
    assert totals.phases["burying"].mean.mean == pytest.approx(careless.errors[0].loss.mean)
    habit = next(habit for habit in totals.habits if habit.kind == careless.errors[0].kind)
    assert (habit.times, habit.loss.mean) == (2, pytest.approx(2 * careless.errors[0].loss.mean))


def test_a_deal_counts_toward_a_level_by_what_it_loses_beyond_default(careless):
    usual = finished(Game(4)).record()
    assert gap_of(baopen.review(usual, usual.declarer, deals=400)) == 0
    assert gap_of(careless) > LEVELS["level1"].gap
    assert gap_of(baopen.review(usual, deals=100, player="basic")) is None


@pytest.mark.parametrize(
    ("gaps", "named"),
    [
        ([30] * 9, None),
        ([-5, 5] * 5, ("default", "default", "default")),
        ([0, 56] * 5, ("level3", "level2", "default")),
        ([500, 600] * 5, ("level1", "level1", "level1")),
    ],
)
def test_the_level_is_the_nearest_and_its_range_follows_the_interval(gaps, named):
    totals = SeatTotals()
    for gap in [*gaps, None]:
        totals.add_losses([], gap)
    fit = totals.level
    assert (fit and (fit.player, fit.weakest, fit.strongest)) == named


def test_progress_runs_once_through_the_deal_and_cancelling_gives_no_half_verdict():
    seen = []
    with baopen.Runner(threads=1, on_progress=lambda *progress: seen.append(progress)) as runner:
        review = baopen.review(RECORDED, deals=400, runner=runner)
    assert seen == sorted(seen)
    assert seen[-1][1] == 400 * len(review.decisions)
    with (
        baopen.Runner(threads=1, on_progress=lambda done, _: done > 900 and runner.cancel()) as runner,
        pytest.raises(Interrupted),
    ):
        baopen.review(RECORDED, deals=400, runner=runner)


@pytest.mark.parametrize(
    ("record", "keywords", "complaint"),
    [
        ("", {}, "exactly one"),
        (TYPED + TYPED, {}, "exactly one"),
        (TYPED.replace("♠J3", "♠J"), {}, "line 6"),
        (5, {}, "record"),
        (RECORDED, {"seat": 4}, "4"),
        (RECORDED, {"rules": Rules(twos_in_tractors=False)}, "own rules"),
        (replace(RECORDED, score=5), {}, "score"),
    ],
)
def test_bad_questions_are_refused(record, keywords, complaint):
    with pytest.raises(InputError, match=complaint):
        baopen.review(record, **keywords)


def test_a_declarers_play_has_the_same_cost_in_play_and_in_review():
    game = baopen.Game(3, first_bidder=0)
    game.push(250)
    baopen.Player().take_turn(game)
    view = game.view()
    blunder = list(view.hand.in_suit(None, view.trump))[-1]
    (tried,) = baopen.advise(view, tries=[blunder], deals=8000).tried
    game.play(blunder)
    made = baopen.review(game.record(), deals=8000).decisions[-1]
    assert tried.cost.mean == pytest.approx(3 * tried.behind.mean)
    assert made.loss.mean == pytest.approx(tried.cost.mean, abs=1.5 * (made.loss.margin + tried.cost.margin))
