"""A quiz: its questions, and what each answer costs. The same seed and number give the same question."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Literal, NamedTuple

import numpy as np

from baopen.advice.answering import explanation
from baopen.advice.play.advise import advise_play
from baopen.advice.playbook.habits import HABITS
from baopen.advice.playbook.habits.in_one_position import Occasion, occasions_at_bury, occasions_in_play
from baopen.advice.results import BidAdvice, BuryAdvice, BuryChoice, PlayAdvice
from baopen.cards import SEATS, Cards
from baopen.engine.dealing import KITTY, deal_cards, deal_keys
from baopen.errors import InputError
from baopen.game.auction import USER, Auction
from baopen.game.bulk_auctions import calls_in, hold_auctions
from baopen.game.game import Deal
from baopen.game.position import view_after
from baopen.game.view import View
from baopen.messages import Message, message, suggestion
from baopen.notation import PASS, Call, Play
from baopen.players.player import Player
from baopen.players.search.plays import list_plays
from baopen.quoting import quoted
from baopen.rules import HIGHEST_BID, Rules
from baopen.simulation.intervals import Estimate, sum_of
from baopen.simulation.settings import RunOptions

OPENING_EVERY = 3  # hands; in the others the auction is under way
FEWEST_CARDS = 3  # With fewer in hand there is little to think about.
# Up to this many positions of a deal get a short simulation, until one has this many points at stake.
POSITIONS_SCREENED, SCREENING_DEALS, CLEAR_STAKE = 8, 3000, 3.0


class QuizHand(NamedTuple):
    """The user calls after `so_far`, and buries after `won`, which goes on from it."""

    hand: Cards
    kitty: Cards
    so_far: Auction
    won: Auction


class _QuizDeal(NamedTuple):
    """A deal from the chair of the seat that is to win the auction; `limit` is that hand's own ceiling."""

    hands: tuple[Cards, ...]
    kitty: Cards
    auction: Auction
    limit: int


def quiz_hand(player: Player, seed: int, number: int) -> QuizHand:
    """The best hand of a deal and the second best by turns, as most others simply pass."""
    chance = Random(f"hand {seed} {number}")
    opens = number % OPENING_EVERY == 1
    first_bidder = USER if opens else chance.randrange(1, SEATS)
    hands, kitty, won, limit = _deal(player, seed, "quiz", number, (number - 1) % 2, first_bidder)
    turns = [Auction(won.calls[:at], first_bidder) for at, seat in enumerate(won.callers) if seat == USER]
    # Beyond its limit a hand would have passed already.
    contested = [turn for turn in turns if turn.high and turn.high <= limit]
    return QuizHand(hands[USER], kitty, turns[0] if opens or not contested else chance.choice(contested), won)


def quiz_position(player: Player, seed: int, number: int, options: RunOptions) -> View:
    """A position from a simulated deal in which the choice matters: as declarer and defender by turns."""
    chance = Random(f"play {seed} {number}")
    views = list(choices_in_play(player, seed, number, options.get("rules"), chance.randrange(SEATS)))
    chance.shuffle(views)
    declares = number % 2 == 1
    on_side = [view for view in views if (view.declares) == declares] or views
    screening = options | {"deals": min(options.get("deals") or SCREENING_DEALS, SCREENING_DEALS)}
    stakes = []
    for view in on_side[:POSITIONS_SCREENED]:
        stakes.append(advise_play(view, top=3, **screening).choices[-1].behind.low)
        if stakes[-1] >= CLEAR_STAKE:
            break
    return from_its_chair(on_side[stakes.index(max(stakes))])


def _deal(player: Player, seed: int, stream: str, number: int, rank: int, first_bidder: int) -> _QuizDeal:
    """Seat 0 gets the hand of this `rank`, and outbids rivals who bid as usual."""
    dealt = deal_cards(deal_keys(seed, stream, number, 1))[0]
    chair = player.bidder.worth(dealt[:SEATS]).argsort()[::-1][rank]
    planes = dealt[[(chair + seat) % SEATS for seat in range(SEATS)]]
    thresholds = np.array([player.bidder.strategy.thresholds] * SEATS)
    thresholds[USER], thresholds[1:, :, -1] = -np.inf, np.inf
    (calls,) = hold_auctions(player.bidder.strength(planes)[None], thresholds, first_bidder).calls
    auction, limit = Auction(tuple(calls_in(calls)), first_bidder), int(player.bidder.ceilings(planes)[USER])
    return _QuizDeal(tuple(map(Cards.from_planes, planes)), Cards.from_planes(dealt[KITTY]), auction, limit)


def choices_in_play(
    player: Player, seed: int, number: int, rules: Rules | None, first_bidder: int
) -> Iterator[View]:
    """Each turn of a simulated deal at which the seat has different plays to choose from."""
    hands, kitty, auction, _ = _deal(player, seed, "quiz play", number, 0, first_bidder)
    trump, bury = player.declare(hands[USER] + kitty, rules=rules)
    deal = Deal(hands, kitty, USER, auction.high or HIGHEST_BID, trump, bury, rules, auction)
    while not deal.finished:
        view = deal.view()
        play = player.play(view)
        if len(view.hand) >= FEWEST_CARDS and len(list_plays(view, player.weights, play).cards) > 1:
            yield view
        deal.play(play)


def from_its_chair(view: View) -> View:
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


DEALS_SEARCHED = 2000  # for each question


class Drill(NamedTuple):
    question: QuizHand | View
    occasion: Occasion


def checked_habit(name: str) -> str:
    if name not in HABITS:
        raise InputError("playbook.no_such_habit", name=quoted(name), hint=suggestion(name, HABITS))
    return name


def drill(habit: str, player: Player, seed: int, number: int, rules: Rules | None) -> Drill:
    """A simulated deal at a moment when the habit's choice comes up."""
    for deal in range(number * DEALS_SEARCHED, (number + 1) * DEALS_SEARCHED):
        if HABITS[habit].moment == "bury":
            dealt = quiz_hand(player, seed, 2 * deal + 1)  # the best hand of its deal
            trump, _ = player.declare(held := dealt.hand + dealt.kitty, rules=rules)
            for occasion in occasions_at_bury(held, trump, [habit]):
                return Drill(dealt, occasion)
        else:
            for view in choices_in_play(player, seed, deal, rules, deal % SEATS):
                for occasion in occasions_in_play(view, [habit]):
                    return Drill(from_its_chair(view), occasion)
    raise InputError("playbook.never_comes_up", name=habit, deals=DEALS_SEARCHED)


class Mark(NamedTuple):
    """`misjudged` holds sentences, and is empty unless the choice is clearly worse than the advice."""

    kind: Literal["ceiling", "bury", "play"]
    cost: Estimate
    best: bool
    tied: bool
    misjudged: tuple[Message, ...] = ()


def mark_ceiling(advice: BidAdvice, call: Call) -> Mark:
    """A ceiling that is already outbid is a pass, and with every rival out any other is the lowest bid."""
    lowest = advice.bids[0].bid
    ceiling = None if call == PASS or call < lowest else call if advice.contested else lowest
    best, tied = ceiling == advice.ceiling, ceiling in advice.tied_ceilings
    misjudged = () if best or tied else (_ceiling_error(ceiling, advice.ceiling),)
    return Mark("ceiling", advice.cost_of(ceiling), best, tied, misjudged)


def _ceiling_error(yours: int | None, advised: int | None) -> Message:
    if advised is None:
        return message("coach.should_pass")
    if yours is None:
        return message("coach.should_bid", ceiling=advised)
    key = "coach.too_high" if yours > advised else "coach.too_low"
    return message(key, gap=abs(yours - advised), ceiling=advised)


def mark_bury(advice: BuryAdvice, trump: str, bury: Cards) -> Mark | None:
    """Marks a trump and bury, or gives None if the advice has not measured them."""
    for yours in (*advice.choices, *advice.tried, advice.builtin):
        if (yours.trump, yours.bury) == (trump, bury):
            best = yours == advice.best
            misjudged = (explanation(yours.why_not), *_swap(yours, advice.best)) if yours.why_not else ()
            return Mark("bury", yours.cost, best, yours.tied, misjudged)
    return None


def _swap(yours: BuryChoice, best: BuryChoice) -> Iterator[Message]:
    """The rest of a bury follows from its trump, so only buries under the same one are compared."""
    if yours.trump == best.trump and yours.kind != "bury":
        yield message("coach.swap", keep=str(yours.bury - best.bury), instead=str(best.bury - yours.bury))


def mark_play(advice: PlayAdvice) -> Mark:
    """The answer is the one play that was tried."""
    (yours,) = advice.tried
    if yours.behind.clearly_positive:
        return Mark("play", yours.cost, best=False, tied=False, misjudged=(explanation(yours.why_not),))
    return Mark("play", yours.cost, best=not yours.tied, tied=yours.tied)


def mean_cost(marks: Sequence[Mark]) -> Estimate:
    """Each cost was measured on deals of its own, so their errors are independent."""
    return sum_of([mark.cost for mark in marks]).times(1 / len(marks))
