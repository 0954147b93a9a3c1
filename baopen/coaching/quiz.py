"""The quiz of the terminal and the page. It grows harder with success, and asks missed questions again.

A topic and a seed always give the same question. The seed sets its difficulty.
"""

import secrets
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from random import Random

import numpy as np

from baopen.advice.play.advise import advise_play
from baopen.advice.playbook.habits import HABITS
from baopen.advice.playbook.standard import Occasion, occasions_at_bury, occasions_in_play
from baopen.advice.review.result import Decision
from baopen.cards import SEATS, Cards
from baopen.coaching.puzzles import Puzzle, find_puzzle
from baopen.engine.dealing import KITTY, deal_cards, deal_keys
from baopen.errors import InputError
from baopen.game.auction import USER, Auction, auction_won_by
from baopen.game.bulk_auctions import calls_in, hold_auctions
from baopen.game.card_play import NO_CARDS
from baopen.game.game import Deal
from baopen.game.position import view_after
from baopen.game.replay import Replay, replay_record
from baopen.game.view import View
from baopen.messages import suggestion
from baopen.notation import Play
from baopen.players.player import Player
from baopen.players.search.plays import list_plays
from baopen.players.styles import VARIED
from baopen.quoting import quoted
from baopen.rules import HIGHEST_BID, USUAL_BID, Rules, checked_rules
from baopen.simulation.settings import RunOptions, player_of
from baopen.store.deals import Answered, Practice
from baopen.store.folder import Store, deals_that_count, new_id
from baopen.store.reviews import stored_review

TOPICS = ("call", "bury", "play", "ending")  # A habit's name is a topic too, and so is MISTAKES.
MISTAKES = "mistakes"
DIFFICULTIES = EASY, MEDIUM, HARD = range(3)
FEWEST_CARDS = 3  # With fewer in hand there is little to think about.
# Up to this many positions get a short simulation, until one has this many points at stake.
POSITIONS_SCREENED, SCREENING_DEALS, CLEAR_STAKE = 24, 1500, 2.0
DEALS_SEARCHED = 2000  # for each question on a habit
SEEDS = 1_000_000
RIGHT_TO_RISE, WRONG_TO_FALL = 3, 2  # answers in a row
AGAIN_AFTER = 3  # other questions of the topic


def difficulty_of(seed: int) -> int:
    return (seed - 1) % len(DIFFICULTIES)


@dataclass(frozen=True)
class Question:
    """The user is to move in the `view`. A question has at most one of the last three."""

    topic: str
    seed: int
    view: View
    puzzle: Puzzle | None = None
    occasion: Occasion | None = None  # of a habit
    mistake: Decision | None = None  # that the user made here in a deal

    @property
    def difficulty(self) -> int | None:
        return difficulty_of(self.seed) if self.topic in TOPICS else None


def simulated_question(topic: str, seed: int, player: Player, options: RunOptions) -> Question:
    rules = checked_rules(options.get("rules"))
    if topic == "ending":
        puzzle = find_puzzle(seed, difficulty_of(seed), rules)
        return Question(topic, seed, puzzle.deal.view(), puzzle=puzzle)
    if topic == "play":
        return Question(topic, seed, _play_that_matters(player, seed, options))
    if topic in TOPICS:
        calling, burying = _call_and_bury(player, seed, rules)
        return Question(topic, seed, calling if topic == "call" else burying)
    return _drill(checked_habit(topic), player, seed, rules)


def _call_and_bury(player: Player, seed: int, rules: Rules, number: int = 0) -> tuple[View, View]:
    """An easy hand opens the auction. A hard one is only the second best of its deal."""
    chance, difficulty = Random(f"hand {seed} {number}"), difficulty_of(seed)
    first_bidder = USER if difficulty == EASY else chance.randrange(1, SEATS)
    hands, kitty, won, limit = _deal(player, seed, "quiz", number, int(difficulty == HARD), first_bidder)
    turns = [Auction(won.calls[:at], first_bidder) for at, seat in enumerate(won.callers) if seat == USER]
    # Beyond its limit a hand would have passed already.
    contested = [turn for turn in turns if turn.high and turn.high <= limit]
    so_far = turns[0] if difficulty == EASY or not contested else chance.choice(contested)
    calling, burying = (View.before_play(USER, hands[USER], kitty, calls, rules) for calls in (so_far, won))
    return calling, burying


def _play_that_matters(player: Player, seed: int, options: RunOptions) -> View:
    """The hand-written player errs in a medium question, and the fast one in a hard. Odd seeds declare."""
    chance, difficulty = Random(f"play {seed}"), difficulty_of(seed)

    def positions() -> Iterator[View]:
        for number in range(DEALS_SEARCHED):
            views = _choices_in_play(player, seed, number, options.get("rules"))
            on_side = [view for view in views if view.declares == (seed % 2 == 1)]
            yield from chance.sample(on_side, len(on_side))

    screening = options | {"deals": min(options.get("deals") or SCREENING_DEALS, SCREENING_DEALS)}
    stakes = []
    for view in islice(positions(), POSITIONS_SCREENED):
        advice = advise_play(view, top=3, tries=[Player("basic").play(view)], **screening)
        stakes.append(((advice.choices[-1], advice.tried[0], advice.builtin)[difficulty].behind.low, view))
        if stakes[-1][0] >= CLEAR_STAKE:
            break
    return _from_its_chair(max(stakes, key=lambda stake: stake[0])[1])


def _deal(
    player: Player, seed: int, stream: str, number: int, rank: int, first_bidder: int
) -> tuple[tuple[Cards, ...], Cards, Auction, int]:
    """The hands, the kitty, the auction, and the ceiling of seat 0's own hand.

    Seat 0 gets the hand of this `rank`, and outbids rivals who bid as usual.
    """
    dealt = deal_cards(deal_keys(seed, stream, number, 1))[0]
    chair = player.bidder.worth(dealt[:SEATS]).argsort()[::-1][rank]
    planes = dealt[[(chair + seat) % SEATS for seat in range(SEATS)]]
    thresholds = np.array([player.bidder.strategy.thresholds] * SEATS)
    thresholds[USER], thresholds[1:, :, -1] = -np.inf, np.inf
    (calls,) = hold_auctions(player.bidder.strength(planes)[None], thresholds, first_bidder).calls
    auction, limit = Auction(tuple(calls_in(calls)), first_bidder), int(player.bidder.ceilings(planes)[USER])
    return tuple(map(Cards.from_planes, planes)), Cards.from_planes(dealt[KITTY]), auction, limit


def _choices_in_play(player: Player, seed: int, number: int, rules: Rules | None) -> Iterator[View]:
    """Each turn of a simulated deal at which the seat has different plays to choose from."""
    hands, kitty, auction, _ = _deal(player, seed, "quiz play", number, 0, (seed + number) % SEATS)
    trump, bury = player.declare(hands[USER] + kitty, rules=rules)
    deal = Deal(hands, kitty, USER, auction.high or HIGHEST_BID, trump, bury, rules, auction)
    while not deal.finished:
        view = deal.view()
        play = player.play(view)
        if len(view.hand) >= FEWEST_CARDS and len(list_plays(view, player.weights, play).cards) > 1:
            yield view
        deal.play(play)


def _from_its_chair(view: View) -> View:
    """The same view of a deal that seat 0 declared, with the seats renumbered so that it is the user's."""
    return view_after(
        view.hand,
        str(view.trump),
        declarer=-view.seat % SEATS,
        bury=view.bury,
        auction=view.auction.calls if view.auction else None,
        plays=[Play(attempted, stood) for _, attempted, stood in view.history],
        rules=view.rules,
    )


def checked_habit(name: str) -> str:
    if name not in HABITS:
        raise InputError("playbook.no_such_habit", name=quoted(name), hint=suggestion(name, HABITS))
    return name


def _drill(habit: str, player: Player, seed: int, rules: Rules) -> Question:
    """A simulated deal at a moment when the habit's choice comes up."""
    for number in range(DEALS_SEARCHED):
        if HABITS[habit].moment == "bury":
            _, view = _call_and_bury(player, seed, rules, number)
            for occasion in occasions_at_bury(view.hand, player.declare(view)[0], [habit]):
                return Question(habit, seed, view, occasion=occasion)
        else:
            for view in _choices_in_play(player, seed, number, rules):
                for occasion in occasions_in_play(view, [habit]):
                    return Question(habit, seed, _from_its_chair(view), occasion=occasion)
    raise InputError("playbook.never_comes_up", name=habit, deals=DEALS_SEARCHED)


class Standing:
    """A user's record in one topic.

    The `missed` seeds have not been answered rightly since, and those of them whose time has come are `due`.
    """

    def __init__(self, topic: str, store: Store) -> None:
        answers = [one for practice in store.all(Practice) for one in practice.answers if one.topic == topic]
        latest = {answer.seed: place for place, answer in enumerate(answers)}
        self.asked = latest.keys()
        self.missed = [answers[at].seed for at in sorted(latest.values()) if not answers[at].is_right]
        self.due = [seed for seed in self.missed if latest[seed] + AGAIN_AFTER < len(answers)]
        self.solved = len(self.asked) - len(self.missed)
        difficulty, run = EASY, 0  # A run of misses counts down.
        for answer in answers:
            if difficulty_of(answer.seed) == difficulty:
                run = max(run, 0) + 1 if answer.is_right else min(run, 0) - 1
            if run in (RIGHT_TO_RISE, -WRONG_TO_FALL):
                difficulty, run = min(difficulty + 1, HARD) if run > 0 else max(difficulty - 1, EASY), 0
        self.difficulty = difficulty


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
        standing = Standing(topic, self.store)
        if topic == MISTAKES:
            return self._next_mistake(standing, not_seeds)
        fresh = len(DIFFICULTIES) * secrets.randbelow(SEEDS // len(DIFFICULTIES)) + standing.difficulty + 1
        return self.question(topic, next((seed for seed in standing.due if seed not in not_seeds), fresh))

    def _next_mistake(self, standing: Standing, not_seeds: Collection[int]) -> Question | None:
        waiting = None
        for question in self.mistakes():
            if question.seed in not_seeds:
                continue
            if question.seed not in standing.asked or question.seed in standing.due:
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
