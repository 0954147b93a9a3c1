"""What do I call now, and how high do I go?"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Unpack

import numpy as np

from baopen.advice.answering import (
    DRAFT_PLAYOUTS,
    FEWEST_SOUND_DEALS,
    Drafts,
    auction_cautions,
    first_records,
    records_wanted,
    sample_cautions,
)
from baopen.advice.bid_prices import (
    PASSING,
    BidPlan,
    PlanSums,
    PlanValues,
    Prices,
    advised_records,
    is_contested,
    price_bids,
    price_chunks,
    spread_at,
)
from baopen.advice.hidden_hands import HiddenHands
from baopen.advice.playbook.standard_chart import place_on_chart
from baopen.advice.results import BidAdvice, BidOption, CallOption, WeakerCeiling, seat_calls
from baopen.cards import HAND_SIZE, SEATS, Cards
from baopen.game.auction import Auction, auction_for_bid
from baopen.messages import Message, message
from baopen.notation import PASS, Call, card_warnings, parse_exactly
from baopen.notation.facts import Fact, Given, parse_facts
from baopen.players.search.race import expected_gain
from baopen.players.styles import LEVELS, NO_HANDICAP, Level
from baopen.rules import account_of
from baopen.simulation.intervals import Z
from baopen.simulation.runner import CHUNK_DEALS, Runner
from baopen.simulation.settings import RunInfo, RunOptions, start_run

BID_DEALS = 80_000
# Without a budget, a run may stop after these playouts. The earliest stops apply only to a pass.
STOPS_FOR_A_PASS, STOPS = (4000, 12_000), (24_000, 32_000, 44_000, 60_000)
SETTLED_LOSS = 0.1  # the most that any other ceiling may still be expected to gain, in account
# At each step of the bidding, the player's own opinion of the hand counts for this many simulated deals.
# It is set by hand; benchmarks/ceilings.py measures a change.
OPINION_DEALS = 20
# A jump must gain this many points of account at the low end of its interval. Smaller gains come from the
# fixed order of the simulated rivals' raises, which people would not follow.
LEAST_JUMP_GAIN = 1.0
WEAKER_LEVEL = "level2"


def advise_bid(
    hand: str | Cards,
    auction: str | Iterable[str | int] | None = None,
    *,
    high: str | int | None = None,
    passed: str | int | None = None,
    given: Given = None,
    records: int = 0,
    on_answer: Callable[[BidAdvice], object] | None = None,
    **options: Unpack[RunOptions],
) -> BidAdvice:
    """Price every call and every ceiling for `hand`, whose turn it is after the calls of `auction`.

    Without the calls, give the `high` bid and how many have `passed`. `given` are facts about unseen cards.
    `records` asks for that many of the deals played, with the user following the advice. `on_answer` is
    given the best answer so far, now and then.
    """
    cards = parse_exactly(hand, HAND_SIZE, message("advice.the_hand"))
    so_far = auction_for_bid(auction, high, passed)
    facts = parse_facts(given)
    records = records_wanted(records)
    with start_run(options, BID_DEALS) as (settings, runner):
        hidden = HiddenHands.after(so_far, cards, settings, facts)
        drafts, warnings = Drafts(on_answer, runner), list(card_warnings(hand))

        def first_draft() -> BidAdvice:
            prices = price_bids(hidden, next(price_chunks(so_far, DRAFT_PLAYOUTS)))
            return _advice(hidden, facts, prices, warnings, runner)

        def is_enough(prices: Prices) -> bool:
            if is_settled(prices.choosing, hidden, runner.done):
                return True
            drafts.offer(lambda: _advice(hidden, facts, prices, warnings, runner))
            return False

        if settings.deals > CHUNK_DEALS:
            drafts.offer(first_draft)
        prices = runner.tally(partial(price_bids, hidden), price_chunks(so_far, settings.deals), is_enough)
    advice = _advice(hidden, facts, prices, warnings, runner)
    replay = partial(
        advised_records,
        hidden,
        PASSING if advice.ceiling is None else BidPlan(int(advice.call), advice.ceiling),
    )
    return replace(advice, records=first_records(records, price_chunks(so_far, runner.done), replay))


def is_settled(choosing: PlanSums, hidden: HiddenHands, playouts: int) -> bool:
    """Whether a run can stop here. It reads only the choosing deals, so the shown intervals stay valid."""
    if not hidden.settings.may_stop_early or playouts not in (*STOPS_FOR_A_PASS, *STOPS):
        return False
    plans, values = _steady_plans(choosing, hidden)
    best = _best_of(plans, values, hidden)
    if (best != PASSING and playouts not in STOPS) or values.value(
        best
    ).effective_size() < FEWEST_SOUND_DEALS:
        return False
    gains = (values.behind(plan, best) for plan in plans)
    return all(expected_gain(gain.mean, gain.margin / Z) <= SETTLED_LOSS for gain in gains)


def _advice(
    hidden: HiddenHands,
    facts: tuple[Fact, ...],
    prices: Prices,
    input_warnings: Iterable[Message],
    runner: Runner,
) -> BidAdvice:
    so_far = hidden.auction
    best = choose_plan(prices.choosing, hidden)
    by_ceiling = [_going_up_to(bid, best, so_far) for bid in so_far.open_bids]
    by_call: dict[Call, BidPlan] = {PASS: PASSING}
    by_call |= {bid: best.opening_with(bid) for bid in so_far.open_bids}
    values = PlanValues(prices.shown, so_far, [*by_ceiling, *by_call.values()])
    bids = tuple(_options(prices, values, so_far, by_ceiling, best))
    calls = tuple(
        CallOption(call, values.value(plan).estimate(), values.behind(best, plan))
        for call, plan in by_call.items()
    )
    passes, passing = best == PASSING, calls[0]
    place = 0 if passes else so_far.open_bids.index(best.ceiling)
    effective = round(values.value(best).effective_size())
    warnings = [*input_warnings, *auction_cautions(hidden), *sample_cautions(prices.dealt, effective)]
    if not passes and effective >= FEWEST_SOUND_DEALS:
        warnings += _standing_cautions(bids[place])
    return BidAdvice(
        hand=hidden.known,
        auction=seat_calls(so_far),
        order_assumed=not so_far.order_known,
        contested=is_contested(so_far),
        call=PASS if passes else best.call,
        ceiling=None if passes else best.ceiling,
        value=values.value(best).estimate(),
        declares=values.declares(best).rate(),
        pass_value=passing.value,
        pass_behind=passing.behind,
        pass_tied=not passes and not passing.behind.clearly_positive,
        bids=bids,
        calls=calls,
        spread=spread_at(bids[place].bid, place, prices.choosing_scores, prices.shown_scores),
        effective_deals=effective,
        weaker=_for_weaker_player(prices.choosing, hidden),
        chart=place_on_chart(hidden.known, so_far, hidden.settings),
        given=facts,
        run=RunInfo.of(hidden.settings, runner, warnings=warnings),
    )


def _going_up_to(ceiling: int, best: BidPlan, auction: Auction) -> BidPlan:
    """A plan that starts with the advised call if the ceiling allows, so the advice is among the plans."""
    return BidPlan(best.call if best != PASSING and best.call <= ceiling else auction.open_bids[0], ceiling)


def _options(
    prices: Prices, values: PlanValues, auction: Auction, plans: Iterable[BidPlan], best: BidPlan
) -> Iterator[BidOption]:
    for index, plan in enumerate(plans):
        behind = values.behind(best, plan)
        could_matter = is_contested(auction) or index == 0
        yield BidOption(
            bid=plan.ceiling,
            make=prices.make.rate(index),
            score=prices.score.estimate(index),
            value=values.value(plan).estimate(),
            behind=behind,
            stands=prices.stands.rate(index),
            effective_deals=round(prices.score.effective_size(index)),
            tied=plan != best and could_matter and not behind.clearly_positive,
        )


def _standing_cautions(option: BidOption) -> Iterator[Message]:
    if option.effective_deals < FEWEST_SOUND_DEALS or option.stands.mean < 0.001:
        yield message("advice.seldom_stands", bid=option.bid)


def choose_plan(sums: PlanSums, hidden: HiddenHands) -> BidPlan:
    """Chooses minimum raises up to the best ceiling, unless a jump clearly gains on them."""
    steady = _best_of(*_steady_plans(sums, hidden), hidden)
    jumps = [steady.opening_with(bid) for bid in hidden.auction.open_bids[1:]]
    values = PlanValues(sums, hidden.auction, [steady, *jumps])
    if values.value(steady).effective_size() < FEWEST_SOUND_DEALS:
        return steady
    gains = {jump: values.behind(jump, steady).low for jump in jumps}
    paying = [jump for jump, gain in gains.items() if gain >= LEAST_JUMP_GAIN]
    return max(paying, key=gains.__getitem__, default=steady)


def _for_weaker_player(sums: PlanSums, hidden: HiddenHands) -> WeakerCeiling | None:
    """The ceiling after subtracting the level's usual loss on the same deals, with no more playouts."""
    if not hidden.settings.player.is_standard:
        return None
    plan = _best_of(*_steady_plans(sums, hidden), hidden, LEVELS[WEAKER_LEVEL])
    return WeakerCeiling(WEAKER_LEVEL, None if plan == PASSING else plan.ceiling)


def _steady_plans(sums: PlanSums, hidden: HiddenHands) -> tuple[list[BidPlan], PlanValues]:
    """Passing, and then minimum raises up to each ceiling."""
    auction = hidden.auction
    # With every rival out, the lowest bid wins and there is nothing to go up to.
    bids = auction.open_bids if is_contested(auction) else auction.open_bids[:1]
    plans = [PASSING, *(BidPlan(bids[0], ceiling) for ceiling in bids)]
    return plans, PlanValues(sums, auction, plans)


def _best_of(
    plans: list[BidPlan], values: PlanValues, hidden: HiddenHands, level: Level = NO_HANDICAP
) -> BidPlan:
    """The best plan, by the simulated values and a prior from the player's own limit.

    The prior decides where few deals or none tell ceilings apart: above every rival, between the user's
    turns, and on a tiny budget. A point of bid is worth three to the declarer and one to a defender, so each
    step below the limit gains four times its distance from the limit.
    """
    # By declaring, a level loses its own loss three times, and is spared its third of the defenders'.
    handicap = account_of(1, declares=True) * level.as_declarer - level.as_defenders / (SEATS - 1)
    means = np.array([values.value(plan).means - handicap * values.declares(plan).means for plan in plans])
    limit = (
        float(hidden.settings.player.limit(np.array([hidden.known.planes], np.int64))[0]) - handicap / SEATS
    )
    opinion = np.cumsum([0.0, *(SEATS * (limit - plan.ceiling) for plan in plans[1:])])
    return plans[int(np.argmax(means * values.value(PASSING).effective_size() + OPINION_DEALS * opinion))]
