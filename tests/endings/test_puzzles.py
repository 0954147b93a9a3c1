"""Puzzles, and the quiz that remembers them."""

import re
from dataclasses import replace

import pytest

import baopen
from baopen.coaching.puzzles import GOALS
from baopen.coaching.quiz import EASY, HARD, MEDIUM, Question, Quiz, Standing, difficulty_of, note_answer
from baopen.store.folder import Store, new_id
from tests.cli.running import baopen as command
from tests.endings.agreement import plays_that_reach_the_goal


@pytest.fixture
def quiz(tmp_path):
    return Quiz(Store(tmp_path), {})


def suits_and_points(play, trump):
    trumps = play.in_suit(None, trump)
    return tuple(
        sorted((trump if card in trumps else card[0], baopen.Cards.of([card]).points) for card in play)
    )


def test_a_puzzle_has_one_solution_which_is_not_the_obvious_play(quiz):
    puzzles = [quiz.question("ending", seed).puzzle for seed in range(1, 26, 3)]
    assert {puzzle.goal for puzzle in puzzles} == set(GOALS)
    for puzzle in puzzles:
        (right,) = puzzle.right_plays()
        by_the_oracle = plays_that_reach_the_goal(puzzle)
        assert right in by_the_oracle
        assert len({suits_and_points(play, puzzle.deal.trump) for play in by_the_oracle}) == 1
        assert baopen.Player("basic").play(puzzle.deal.view()) not in by_the_oracle


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_right_plays_reach_the_goal_and_a_wrong_one_is_refuted(quiz, seed):
    puzzle, plays = quiz.question("ending", seed).puzzle, []
    assert puzzle.deal.history == quiz.question("ending", seed).puzzle.deal.history
    while not (attempt := puzzle.attempt(plays)).deal.finished:
        plays.append(puzzle.best_line(attempt.deal)[0])
    failed = puzzle.attempt([baopen.Player("basic").play(puzzle.deal.view())])

    def is_reached(deal):
        return {"make": deal.score >= 0, "beat": deal.score < 0, "kitty": deal.outcome.last_trick}[
            puzzle.goal
        ]

    assert attempt.wrong_at is None and is_reached(attempt.deal)
    assert failed.wrong_at == len(puzzle.deal.history) and not is_reached(failed.deal)


def answered(quiz, *results):
    """The difficulty of each question that is asked, as the user gets these right or wrong."""
    for number, is_right in enumerate(results):
        seed = 3 * (number + 1) + Standing("call", quiz.store).difficulty + 1
        note_answer(quiz.store, Question("call", seed, None), is_right, new_id())
        yield difficulty_of(seed)


def test_questions_grow_harder_with_success_and_easier_with_failure(quiz):
    results = [True] * 7 + [False] * 3
    assert list(answered(quiz, *results)) == [EASY] * 3 + [MEDIUM] * 3 + [HARD] * 3 + [MEDIUM]
    assert Standing("bury", quiz.store).difficulty == EASY


def test_a_missed_question_comes_back_until_it_is_solved(quiz):
    note_answer(quiz.store, missed := quiz.next_question("call"), False, "first")
    note_answer(quiz.store, missed, True, "first")  # A second try does not count.
    assert Standing("call", quiz.store).due == []
    list(answered(quiz, True, True, True))
    assert quiz.next_question("call") == missed
    note_answer(quiz.store, missed, True, "second")
    standing = Standing("call", quiz.store)
    assert (standing.solved, standing.missed) == (4, [])


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_the_terminal_shows_a_wrong_play_its_refutation(quiz, lang, tmp_path, monkeypatch):
    monkeypatch.setenv("BAOPEN_DATA_DIR", str(tmp_path))
    wrong = baopen.Player("basic").play(quiz.question("ending", 2).view)
    done = command("coach", "--topic", "ending", "--seed", 2, "--lang", lang, typed=[str(wrong)])
    assert re.search("Why it fails.*The solution|为什么不行.*正解", done.prose)
    assert Standing("ending", quiz.store).missed == [2]


def test_the_replies_do_not_depend_on_what_was_tried_before(quiz):
    used = quiz.question("ending", 2).puzzle
    (right,) = used.right_plays()
    first = replace(used).attempt([right]).deal.history
    used.attempt([baopen.Player("basic").play(used.deal.view())])
    used.best_line(used.deal)
    assert used.attempt([right]).deal.history == first
