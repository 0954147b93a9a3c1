"""The quiz of the terminal and the page. It grows harder with success, and asks missed questions again."""

import secrets
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace

from baopen.advice.review.result import Decision
from baopen.coaching.questions import (
    DIFFICULTIES,
    EASY,
    HARD,
    MISTAKES,
    Question,
    difficulty_of,
    simulated_question,
)
from baopen.errors import InputError
from baopen.game.auction import USER, Auction, auction_won_by
from baopen.game.card_play import NO_CARDS
from baopen.game.replay import Replay, replay_record
from baopen.game.view import View
from baopen.players.styles import VARIED
from baopen.rules import USUAL_BID
from baopen.simulation.settings import RunOptions, player_of
from baopen.store.deals import Answered, Practice
from baopen.store.folder import Store, deals_that_count, new_id
from baopen.store.reviews import stored_review

SEEDS = 1_000_000
RIGHT_TO_RISE, WRONG_TO_FALL = 3, 2  # answers in a row
AGAIN_AFTER = 3  # other questions of the topic


@dataclass(frozen=True)
class Standing:
    """A user's record in one topic. The `missed` seeds have not been answered rightly since."""

    solved: int
    missed: list[int]
    due: list[int]  # those of them whose time has come
    difficulty: int


def _answers_in(topic: str, store: Store) -> list[Answered]:
    return [each for practice in store.all(Practice) for each in practice.answers if each.topic == topic]


def standing_in(topic: str, store: Store) -> Standing:
    answers = _answers_in(topic, store)
    latest = {answer.seed: place for place, answer in enumerate(answers)}
    missed = [answers[place].seed for place in sorted(latest.values()) if not answers[place].is_right]
    difficulty, run = EASY, 0  # A run of misses counts down.
    for answer in answers:
        if difficulty_of(answer.seed) == difficulty:
            run = max(run, 0) + 1 if answer.is_right else min(run, 0) - 1
        if run in (RIGHT_TO_RISE, -WRONG_TO_FALL):
            difficulty, run = min(difficulty + 1, HARD) if run > 0 else max(difficulty - 1, EASY), 0
    due = [seed for seed in missed if latest[seed] + AGAIN_AFTER < len(answers)]
    return Standing(len(latest) - len(missed), missed, due, difficulty)


def note_answer(store: Store, question: Question, is_right: bool, asking: str) -> None:
    """`asking` names this one asking of the question, so that only the first answer to it counts."""
    with store.lock:
        practice = (store.all(Practice) or [Practice(id=new_id())])[-1]
        if not any(answer.asking == asking for answer in practice.answers):
            answer = Answered(question.topic, question.seed, is_right, asking)
            store.put(replace(practice, answers=[*practice.answers, answer]))


@dataclass(frozen=True)
class Quiz:
    """`more_deals` gives any deals of the user's own that are not in the store."""

    store: Store
    options: RunOptions
    more_deals: Callable[[], Iterable[Replay]] = tuple

    def question(self, topic: str, seed: int) -> Question:
        if topic != MISTAKES:
            player = player_of(self.options.get("player"), VARIED)
            return simulated_question(topic, seed, player, self.options)
        for question in self.mistakes():
            if question.seed == seed:
                return question
        raise InputError("practice.mistake_gone")

    def next_question(self, topic: str, not_seeds: Collection[int] = ()) -> Question | None:
        """One that was missed, if any is due, or else a new one. Only the user's mistakes can run out."""
        standing = standing_in(topic, self.store)
        if topic == MISTAKES:
            return self._next_mistake(standing, not_seeds)
        fresh = len(DIFFICULTIES) * secrets.randbelow(SEEDS // len(DIFFICULTIES)) + standing.difficulty + 1
        return self.question(topic, next((seed for seed in standing.due if seed not in not_seeds), fresh))

    def _next_mistake(self, standing: Standing, not_seeds: Collection[int]) -> Question | None:
        asked, waiting = {answer.seed for answer in _answers_in(MISTAKES, self.store)}, None
        for question in self.mistakes():
            if question.seed in not_seeds:
                continue
            if question.seed not in asked or question.seed in standing.due:
                return question
            waiting = waiting or (question if question.seed in standing.missed else None)
        return waiting

    def mistakes(self) -> Iterator[Question]:
        """The errors in the user's own deals, the latest first. A deal is reviewed when it is reached."""
        seen = set()
        for name, replay in self._own_deals():
            if (record := replay.record.to_json()) in seen:
                continue
            seen.add(record)
            for error in stored_review(self.store, name, replay, **self.options | {"rules": None}).errors:
                seed = zlib.crc32(f"{record} {error.stage} {error.move}".encode())
                yield Question(MISTAKES, seed, _view_at(error, replay), mistake=error)
        if not seen:
            raise InputError("practice.no_own_deals")

    def _own_deals(self) -> Iterator[tuple[str | None, Replay]]:
        for deal in reversed(deals_that_count(self.store)):
            yield deal.id, replay_record(deal.record(), 1)
        yield from ((None, replay) for replay in self.more_deals())


def _view_at(error: Decision, replay: Replay) -> View:
    if error.stage == "play":
        return replay.view(USER, error.move)
    record = replay.record
    auction = replay.auction or auction_won_by(USER, [record.bid or USUAL_BID])
    if error.stage == "call":
        auction = Auction(auction.calls[: error.move], auction.first_bidder)
    kitty = (record.kitty or replay.view(USER, 0).bury) if error.stage == "bury" else NO_CARDS
    return View.before_play(USER, error.hand - kitty, kitty, auction, record.rules)
