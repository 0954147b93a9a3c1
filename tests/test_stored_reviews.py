"""A review that is kept comes back whole, and only for the same question."""

import pytest

import baopen
from baopen.game.replay import replay_record
from baopen.store import reviews
from baopen.store.folder import Store

DEAL = "0123456789abcdef"


@pytest.fixture(scope="module")
def replay():
    game = baopen.Game(3, first_bidder=0)
    game.call(250)
    while not game.finished:
        baopen.Player("random" if game.turn == 0 else "default").take_turn(game)
    return replay_record(game.record())


def test_a_kept_review_takes_no_simulation(replay, tmp_path, monkeypatch):
    made = reviews.stored_review(Store(tmp_path), DEAL, replay, deals=600)
    monkeypatch.setattr(reviews, "review", None)
    assert made.errors and reviews.stored_review(Store(tmp_path), DEAL, replay, deals=600) == made


def test_another_budget_or_a_damaged_file_is_reviewed_again(replay, tmp_path):
    store = Store(tmp_path)
    first = reviews.stored_review(store, DEAL, replay, deals=100)
    assert reviews.stored_review(store, DEAL, replay, deals=200) != first
    (file,) = tmp_path.glob("reviews/*")
    file.write_text(file.read_text()[:100])
    assert reviews.stored_review(store, DEAL, replay, deals=100) == first
