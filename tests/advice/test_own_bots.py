"""Advice that would suit only one bot is not given. `own_bots.jsonl` holds deals in which it once was."""

from dataclasses import replace
from pathlib import Path

import pytest

import baopen
from baopen import Cards, Estimate, Game
from baopen.advice.figures import holds_in_general
from baopen.advice.play.evaluator import PlayEvaluator
from baopen.advice.review.totals import TableReview
from baopen.engine.planes import in_natural_layout, in_trump_layout
from baopen.game.position import view_after
from baopen.game.record_files import read_records
from baopen.players.search.plays import natural_plays
from baopen.players.search.race import Race
from baopen_reports.wording.phrases import Voice
from baopen_reports.wording.review import who_lost

RECORDS = [replay.record for replay in read_records(Path(__file__).parents[1] / "cases" / "own_bots.jsonl")]
HAND = "BJ LJ S:AK92 H:AKQQ9952 C:A864 D:KJ87332"


def view_at(record, trick):
    game = Game.from_record(record, len(record.auction) + 1 + 4 * (trick - 1))
    return game.view()


def about(*means):
    return [Estimate(mean, mean - 1, mean + 1) for mean in means]


@pytest.fixture(scope="module")
def reviews_of_the_first():
    return [baopen.review(RECORDS[0], seat, deals=6000) for seat in range(4)]


def test_a_natural_bury_is_no_blunder(reviews_of_the_first):
    (bury,) = (made for made in reviews_of_the_first[3].decisions if made.stage == "bury")
    assert bury.grade != "blunder"


@pytest.mark.parametrize(
    ("loss", "luck", "words"),
    [(98, -92, "Both bad luck and bad play"), (20, -90, "Mostly bad luck"), (0, -90, "luck")],
)
def test_the_headline_and_who_lost_it_give_one_verdict(reviews_of_the_first, loss, luck, words):
    *defenders, declarer = reviews_of_the_first
    graded = tuple(replace(made, grade="mistake" if loss else "best") for made in declarer.decisions[-1:])
    clean = tuple(replace(made, grade="best") for made in declarer.decisions[:-1])
    declarer = replace(declarer, decisions=clean + graded, loss=about(loss)[0], luck=luck)
    title = who_lost(TableReview.of([*defenders, declarer]), Voice("en")).title
    assert declarer.verdict == {98: "faulty_and_unlucky", 20: "faulty_unlucky", 0: "clean_unlucky"}[loss]
    assert words in title
    assert ("Nobody" in title) == (not declarer.errors)


def test_the_declarer_keeps_a_trump_for_the_last_trick():
    view = view_at(RECORDS[1], 8)
    for play in baopen.Player().play(view), baopen.advise_play(view, deals=8000).best.cards:
        assert (view.hand - play).in_suit(None, view.trump)


def test_one_sure_winner_is_not_said_to_be_harder_to_beat_than_another():
    advice = baopen.advise_play(view_at(RECORDS[2], 9), tries=["HJ", "HK", "H5"], deals=8000)
    assert {choice.wins_trick.mean for choice in advice.tried} == {1}
    assert not {choice.kind for choice in advice.tried} & {"throw", "lead_pair", "cash", "win_oftener"}


@pytest.mark.parametrize(
    ("gains", "holds"),
    [
        ((4, 5, 3, 6), True),
        ((9, 8, -1, 7), True),
        ((360, 2, 2, 2), False),
        ((9, 9, 0, 0), False),
        ((5,), True),
        ((-5,), False),
    ],
)
def test_a_gain_holds_in_general_only_if_all_styles_but_one_show_it(gains, holds):
    assert holds_in_general(about(*gains)) == holds


@pytest.mark.parametrize(
    ("plays", "play", "natural"),
    [
        ("DA", "DJ", "D7"),  # The 3s are a pair.
        ("DA", "DK", "DK"),  # It has other points.
        ("D4", "DJ", "DJ"),  # It takes the trick.
        ("DA DA", "D3 D3", "D3 D3"),
        ("CA CA", "C8 C6", "C6 C4"),
    ],
)
def test_the_natural_play_throws_the_lowest_single_of_equal_points(plays, play, natural):
    view = view_after(HAND.replace("C:A864", "C:Q864"), "H", declarer="previous", plays=plays)
    found = natural_plays(view, in_trump_layout([baopen.parse_cards(play).planes], 1))
    assert Cards.from_planes(in_natural_layout(found, 1)[0]) == baopen.parse_cards(natural)


@pytest.mark.parametrize(("gains", "advised"), [((5, 5, 5, 5), "DJ"), ((40, 40, 0.5, 40), "D7")])
def test_a_false_card_is_played_only_if_it_gains_against_every_style(monkeypatch, gains, advised):
    view = view_after(HAND, "H", declarer="previous", plays="DA")
    monkeypatch.setattr(Race, "ranking", lambda _: in_trump_layout([baopen.parse_cards("DJ").planes], 1))
    monkeypatch.setattr(PlayEvaluator, "gains_by_style", lambda *_: iter(about(*gains)))
    monkeypatch.setattr("baopen.advice.figures.Figures.first_not_behind", lambda *_, **__: 0)
    advice = baopen.advise_play(view, deals=16_000)
    assert (str(advice.best.cards), "false card" in str(advice.purpose)) == (advised, advised == "DJ")


def test_a_late_figure_holds_no_later_blunder_of_the_fast_player():
    """After ♣2 ♦A, the fast player would throw the ♦K on a lost trick and score -45. It need not."""
    deal = Game.from_record(RECORDS[0]).deal
    fifteenth, sixteenth = (
        next(deal.view(3, at) for at in range(4 * trick - 4, 4 * trick) if deal.history[at].seat == 3)
        for trick in (15, 16)
    )
    (made,) = baopen.advise_play(fifteenth, tries=[fifteenth.hand - sixteenth.hand]).tried
    assert made.score.mean == pytest.approx(baopen.advise_play(sixteenth).best.score.mean, abs=1)
