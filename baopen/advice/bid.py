"""What do I call now, and how high do I go?"""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Unpack

import numpy as np

from baopen.advice.bid_prices import Prices, advised_records, is_contested, price_ceilings, price_chunks
from baopen.advice.hidden_hands import HiddenHands
from baopen.advice.remarks import FEWEST_SOUND_DEALS, auction_cautions, sample_cautions
from baopen.advice.results import BidAdvice, BidOption, seat_calls
from baopen.advice.sample_records import first_records, records_wanted
from baopen.cards import HAND_SIZE, SEATS, Cards
from baopen.game.auction import Auction, auction_for_bid
from baopen.messages import Message, message
from baopen.notation import PASS, card_warnings, parse_exactly
from baopen.simulation.settings import RunInfo, RunOptions, start_run
from baopen.simulation.tallies import Weighted

BID_DEALS = 100_000
# At each step of the bidding, the player's own opinion of the hand counts for this many simulated deals.
# It is set by hand; benchmarks/ceiling_regret.py measures a change.
OPINION_DEALS = 20


def advise_bid(
    hand: str | Cards,
    auction: str | Iterable[str | int] | None = None,
    *,
    high: str | int | None = None,
    passed: str | int | None = None,
    records: int = 0,
    **options: Unpack[RunOptions],
) -> BidAdvice:
    """Price passing and every ceiling for `hand`, whose turn it is after the calls of `auction`.

    Without the calls, give the `high` bid and how many have `passed`. `records` asks for that many of the
    deals played, with the user following the advice.
    """
    cards = parse_exactly(hand, HAND_SIZE, message("advice.the_hand"))
    so_far = auction_for_bid(auction, high, passed)
    records = records_wanted(records)
    with start_run(options, BID_DEALS) as (settings, runner):
        hidden = HiddenHands.after(so_far, cards, settings)
        prices = runner.tally(partial(price_ceilings, hidden), price_chunks(so_far, settings.deals))

    ceilings = (None, *so_far.open_bids)
    best = choose_ceiling(prices.choosing, hidden)
    bids = tuple(_options(prices, so_far, best))
    effective = round(prices.value.effective_size(best))
    warnings = [*card_warnings(hand), *auction_cautions(hidden), *sample_cautions(prices.dealt, effective)]
    if best and effective >= FEWEST_SOUND_DEALS:
        warnings += _standing_cautions(bids[best - 1])
    pass_behind = prices.gap(best, 0)
    replay = partial(advised_records, hidden, ceilings[best])
    return BidAdvice(
        hand=cards,
        auction=seat_calls(so_far),
        order_assumed=not so_far.order_known,
        contested=is_contested(so_far),
        call=so_far.open_bids[0] if best else PASS,
        ceiling=ceilings[best],
        value=prices.value.estimate(best),
        declares=prices.declares.rate(best),
        pass_value=prices.value.estimate(0),
        pass_behind=pass_behind,
        pass_tied=best > 0 and pass_behind.low <= 0,
        bids=bids,
        effective_deals=effective,
        run=RunInfo.of(settings, runner, warnings=warnings),
        records=first_records(records, price_chunks(so_far, runner.done), replay),
    )


def choose_ceiling(values: Weighted, hidden: HiddenHands) -> int:
    """The column of the best ceiling.

    Few deals or none tell some ceilings apart: those above every rival, those between the user's turns, and
    all of them on a tiny budget. There the player's own limit decides. A point of bid is worth three to the
    declarer and one to a defender, so each step below the limit gains four times its distance from it.
    """
    auction = hidden.auction
    limit = float(hidden.settings.player.limit(np.array([hidden.known.planes]))[0])
    opinion = np.cumsum([0.0, *(SEATS * (limit - bid) for bid in auction.open_bids)])
    merit = values.means[: len(opinion)] * values.effective_size(0) + OPINION_DEALS * opinion
    # With every rival out, the lowest bid wins and there is nothing to go up to.
    return int(np.argmax(merit if is_contested(auction) else merit[:2]))


def _options(prices: Prices, auction: Auction, best: int) -> Iterator[BidOption]:
    for index, bid in enumerate(auction.open_bids):
        column = index + 1
        behind = prices.gap(best, column)
        could_matter = is_contested(auction) or index == 0
        yield BidOption(
            bid=bid,
            make=prices.make.rate(index),
            score=prices.score.estimate(index),
            value=prices.value.estimate(column),
            behind=behind,
            stands=prices.stands.rate(index),
            effective_deals=round(prices.score.effective_size(index)),
            tied=column != best and could_matter and behind.low <= 0,
        )


def _standing_cautions(option: BidOption) -> Iterator[Message]:
    if option.effective_deals < FEWEST_SOUND_DEALS or option.stands.mean < 0.001:
        yield message("advice.seldom_stands", bid=option.bid)
