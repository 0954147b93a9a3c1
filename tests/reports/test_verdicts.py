"""A review's words fit its figures."""

import re
from dataclasses import replace

import pytest

import baopen
from baopen import Estimate, Game, Player
from baopen.advice.review.totals import TableReview
from baopen_reports.pages.review import page_in_pieces
from baopen_reports.wording.phrases import Voice
from baopen_reports.wording.review import grade_in_words, verdict_of, who_lost
from tests.positions import RELEASED_PLAYER

RANDOM, STEADY = Player("random"), Player(RELEASED_PLAYER)
SAY = Voice("en")


def reviews_of(seed, careless_declarer):
    game = Game(seed)
    while not game.finished:
        is_careless = game.stage != "call" and (game.turn == game.declarer) == careless_declarer
        (RANDOM if is_careless else STEADY).take_turn(game)
    return [baopen.review(game.record(), seat, deals=1500) for seat in range(4)]


@pytest.fixture(scope="module")
def thrown_away():
    return reviews_of(8, careless_declarer=True)


@pytest.fixture(scope="module")
def declarers(thrown_away):
    return thrown_away[thrown_away[0].declarer]


def about(mean):
    return Estimate(mean, mean - 5, mean + 5)


@pytest.mark.parametrize(
    ("loss", "luck", "headline"),
    [
        (98, 92, "Lucky, but with"),
        (98, -92, "Both bad luck and bad play"),
        (98, -40, "The play mattered more than the luck"),
        (20, -90, "Mostly bad luck"),
        (98, None, "errors so far"),
    ],
)
def test_a_verdict_blames_the_play_or_the_luck_only_if_it_was_far_the_greater(
    declarers, loss, luck, headline
):
    assert headline in verdict_of(replace(declarers, loss=about(loss), luck=luck), SAY).headline


def test_no_loss_is_shown_below_zero_and_the_figures_still_add_up(declarers):
    made = replace(declarers.decisions[-2], grade="fine", loss=about(-4.4))
    review = replace(declarers, decisions=(made,), par=about(100), loss=made.loss, luck=-14.4, account=90)
    assert "-4.4" not in "".join(page_in_pieces(review, "en"))
    assert "came to -10.0. So it got +90" in " ".join(verdict_of(review, SAY).remarks)


def test_only_a_declarer_is_told_first_that_its_figures_are_three_times_the_score(thrown_away):
    for review in thrown_away:
        assert ("3 times" in verdict_of(review, SAY).remarks[0]) == (review.seat == review.declarer)


def test_a_play_is_called_forced_only_if_no_other_is_legal(thrown_away):
    words = {
        grade_in_words(made, SAY)
        for review in thrown_away
        for made in review.decisions
        if made.grade == "forced" and made.chosen == made.hand
    }
    assert words == {"forced"}
    made = replace(thrown_away[0].decisions[-1], grade="forced", only_choice=False)
    assert grade_in_words(made, SAY) == "any is the same"


def test_a_declarer_who_plays_at_random_lost_it(thrown_away):
    table = TableReview.of(thrown_away)
    assert table.most_at_fault.seat == table.declarer
    shown = who_lost(table, SAY)
    assert "The declarer's errors" in shown.title
    *causes, result = (float(re.search(r"[-+]?[\d.]+", row.cells[1])[0]) for row in shown.rows)
    assert sum(causes) == pytest.approx(result, abs=0.3)
    assert "Who lost deal 1?" in "".join(page_in_pieces(thrown_away, "en"))


def test_defenders_who_play_at_random_lost_it():
    table = TableReview.of(reviews_of(4, careless_declarer=False))
    assert table.most_at_fault.seat != table.declarer


def test_nobody_is_blamed_until_all_four_seats_are_reviewed(thrown_away):
    assert TableReview.of(thrown_away[:3]) is None
