"""Reviews of notes that have no tricks, forgotten cards, or a revoke."""

from dataclasses import replace

import pytest

import baopen
from baopen.advice.review import deal as reviewing
from baopen.advice.review.result import NO_LOSS, Decision
from baopen.game.position import view_after
from baopen_reports.wording.phrases import Voice
from baopen_reports.wording.review import verdict_of
from tests.test_notes import MINE, NOTES, REVOKED, SMALL
from tests.test_typed_deals import BURY, HAND, KEYS, KITTY, WHOLE

NO_TRICKS = f"{MINE}auction: 85 90 110\nhand: {WHOLE['hands'][3]}\nkitty: {KITTY}\nbury: {BURY}\n"


def words(review, lang="en"):
    verdict = verdict_of(review, Voice(lang))
    return " ".join((verdict.headline, *verdict.remarks))


def test_a_note_without_tricks_places_its_result():
    low, high = (baopen.review(f"{NO_TRICKS}result: {score}", deals=2000) for score in (-100, 140))
    assert [made.stage for made in low.decisions] == ["call", "bury"]
    assert (low.score, low.account) == (-100, -300)
    assert low.luck == pytest.approx(low.account - low.par.mean + low.loss.mean)
    assert low.standing.lower.high < 0.5 < high.standing.lower.low
    assert sum(
        part.mean for part in (low.standing.lower, low.standing.same, low.standing.higher)
    ) == pytest.approx(1)
    # The bury's own judge plays other deals.
    bury, mean = low.decisions[-1], low.standing.score
    assert abs((bury.value.mean - bury.loss.mean) / 3 - mean.mean) < 2 * (mean.margin + bury.value.margin / 3)
    assert "before the play" in words(low)
    assert "luck and play together" in words(low)
    assert baopen.review(NO_TRICKS, deals=100).standing is None


def test_a_defender_can_place_a_result_too():
    review = baopen.review(f"{KEYS}hand: {HAND}\n结果：0", deals=400)
    assert (review.decisions, review.to_dict()["standing"].keys()) == (
        (),
        {"lower", "same", "higher", "score"},
    )
    assert "这一局庄家得 0" in words(review, "zh")


def test_calls_are_not_judged_on_the_hand_after_the_bury():
    review = baopen.review(NOTES["kitty_is_the_bury"], "previous", deals=50)
    assert {made.stage for made in review.decisions} == {"bury", "play"}
    assert "was read as the cards that were buried" in words(review)


def test_a_review_goes_as_far_as_a_revoke():
    review = baopen.review(REVOKED, deals=50)
    assert [made.trick for made in review.decisions] == [1, 2, 3, 4, 5]
    assert "stops in trick 6, before a revoke" in words(review)


def test_answers_say_what_they_assumed():
    review = baopen.review(SMALL, deals=50)
    advice = baopen.advise(view_after(HAND, "S", declarer=3, plays=SMALL[SMALL.index("1. ") :]), deals=50)
    for answer in review, advice:
        assert [(one["trick"], one["noted"]) for one in answer.to_dict()["assumed"]] == [
            (2, "Sx Sx"),
            (5, "CA Cx Cx Cx"),
        ]
    assert "(trick 5, previous seat)" in words(review)


def test_an_error_must_hold_under_other_fillings(monkeypatch):
    first = baopen.review(SMALL, deals=8).replay

    why = baopen.Message("review.the_text")

    def judge(view, made, settings, runner):
        """Trick 3 is a blunder whatever the x's were, and trick 6 only with those first assumed."""
        is_error = view.trick == 3 or (view.trick == 6 and view.assumed == first.assumed)
        fine = Decision(
            stage="play",
            trick=view.trick,
            move=0,
            hand=view.hand,
            chosen=made,
            best=made,
            loss=NO_LOSS,
            grade="fine",
            value=NO_LOSS,
        )
        return replace(fine, grade="blunder", kind="keep", reasons=(why, why)) if is_error else fine

    monkeypatch.setattr(reviewing, "judge_play", judge)
    review = baopen.review(SMALL, deals=8)
    assert [made.trick for made in review.errors] == [3]
    assert [made.trick for made in review.decisions if made.depends_on_x] == [6]
    assert "not counted as an error" in words(review)
