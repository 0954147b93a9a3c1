"""What do I call now, and how high do I go?"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Unpack

from baopen.advice.answering import Drafts, records_wanted, sample_cautions
from baopen.advice.bid_plans import PASSING, BidChoice, Prices, is_contested, price_chunks, price_plans
from baopen.advice.chart import place_on_chart
from baopen.advice.figures import FEWEST_SOUND_DEALS, NO_GAP
from baopen.advice.hidden_hands import HiddenHands
from baopen.advice.results import BidAdvice, BidOption, CallOption, Spread, WeakerCeiling, seat_calls
from baopen.cards import HAND_SIZE, Cards
from baopen.game.auction import auction_for_bid
from baopen.messages import Message, message
from baopen.notation import Call, card_warnings, parse_exactly
from baopen.notation.facts import Given, parse_facts
from baopen.players.styles import LEVELS
from baopen.simulation.runner import Chunk, Interrupted, Runner
from baopen.simulation.settings import RunInfo, RunOptions, start_run

BID_DEALS = 12_000
WEAKER_LEVEL = "level2"
FEWEST_DEALS_THAT_STAND = 50  # With fewer, the make rate and the score at the ceiling draw a warning.
TAIL = 0.1  # the share of deals that a spread leaves out at each end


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
    given the best answer so far, now and then. The first such draft is the strategy's, and has no figures.
    """
    cards = parse_exactly(hand, HAND_SIZE, message("advice.the_hand"))
    so_far = auction_for_bid(auction, high, passed)
    facts = parse_facts(given)
    records = records_wanted(records)
    with start_run(options, BID_DEALS) as (settings, runner):
        hidden = HiddenHands.after(so_far, cards, settings, facts)
        return answer_bid(hidden, runner, list(card_warnings(hand)), records, on_answer)


def answer_bid(
    hidden: HiddenHands,
    runner: Runner,
    warnings: Sequence[Message] = (),
    records: int = 0,
    on_answer: Callable[[BidAdvice], object] | None = None,
) -> BidAdvice:
    """Chooses a plan on some deals, and then prices it and its alternatives on fresh ones."""
    drafts, budget = Drafts(on_answer, runner), hidden.settings.deals

    def options_from(playouts: int) -> _Options:
        return _Options(BidChoice.of(hidden, playouts, runner), runner, warnings)

    drafts.offer(lambda: options_from(0).advice(), extra_playouts=0)
    options, prices = options_from(budget), None
    chunks = partial(price_chunks, hidden.auction, budget - BidChoice.share_of(budget))
    with suppress(Interrupted):
        prices = runner.tally(
            options.price, chunks(), lambda sums: drafts.offer(partial(options.advice, sums))
        )
    played = islice(options.choice.records(chunks()), min(records, prices.dealt if prices else 0))
    return replace(options.advice(prices), records=tuple(played))


class _Options:
    """The plans that an answer lists: the advice, and one for each ceiling and for each call."""

    def __init__(self, choice: BidChoice, runner: Runner, warnings: Sequence[Message]) -> None:
        self.choice, self._auction = choice, choice.hidden.auction
        self._runner, self._warnings = runner, warnings
        bidding, bids = choice.bidding, self._auction.open_bids
        self._by_ceiling = {
            bid: choice.going_up_to(bid, bidding.call if bidding.call <= bid else bids[0]) for bid in bids
        }
        self._by_ceiling[bidding.up_to[0]] = bidding
        self._by_call = {plan.call_now: plan for plan in (PASSING, *map(bidding.opening_with, bids))}
        self._plans = list(dict.fromkeys([choice.best, *self._by_ceiling.values(), *self._by_call.values()]))
        self._featured = choice.best.ceilings[0] or bids[0]
        self._usual_scores = choice.usual_scores(self._featured, TAIL)
        self.price = partial(price_plans, choice.hidden, self._plans, self._usual_scores)

    def advice(self, prices: Prices | None = None) -> BidAdvice:
        """Without `prices`, the advice has no figures."""
        hidden, best, prices = self.choice.hidden, self.choice.best, prices or self.price(Chunk(0, 0))
        calls = tuple(self._call_option(call, prices) for call in self._by_call)
        passing = calls[0]
        weaker = WeakerCeiling(WEAKER_LEVEL, self.choice.for_level(LEVELS[WEAKER_LEVEL]).ceilings[0])
        return BidAdvice(
            hand=hidden.known,
            auction=seat_calls(self._auction),
            order_assumed=not self._auction.order_known,
            contested=is_contested(self._auction),
            call=best.call_now,
            ceiling=best.ceilings[0],
            up_to=best.ceilings,
            value=prices.value.estimate(0),
            declares=prices.declares.rate(0),
            pass_value=passing.value,
            pass_behind=passing.behind,
            pass_tied=best != PASSING and not passing.behind.clearly_positive,
            bids=tuple(self._bid_option(bid, prices) for bid in self._by_ceiling),
            calls=calls,
            spread=self._spread(prices),
            effective_deals=round(prices.value.effective_size(0)),
            weaker=weaker if hidden.settings.player.is_standard else None,
            chart=place_on_chart(hidden.known, self._auction, hidden.settings),
            given=hidden.facts,
            occurs=hidden.occurs,
            run=RunInfo.of(hidden.settings, self._runner, warnings=self._cautions(prices)),
        )

    def _cautions(self, prices: Prices) -> Iterator[Message]:
        yield from (*self._warnings, *self.choice.hidden.cautions())
        if not prices.dealt:
            return
        effective = round(prices.value.effective_size(0))
        at_ceiling = self._bid_option(self._featured, prices)
        yield from sample_cautions(prices.dealt, effective)
        is_rare = at_ceiling.effective_deals < FEWEST_DEALS_THAT_STAND or at_ceiling.stands.mean < 0.001
        if self.choice.best != PASSING and effective >= FEWEST_SOUND_DEALS and is_rare:
            yield message("advice.seldom_stands", bid=at_ceiling.bid)

    def _call_option(self, call: Call, prices: Prices) -> CallOption:
        column = self._plans.index(self._by_call[call])
        behind = prices.behind.estimate(column) if column else NO_GAP
        return CallOption(call, prices.value.estimate(column), behind)

    def _bid_option(self, bid: int, prices: Prices) -> BidOption:
        column, place = self._plans.index(self._by_ceiling[bid]), self._auction.open_bids.index(bid)
        behind = prices.behind.estimate(column) if column else NO_GAP
        could_matter = is_contested(self._auction) or place == 0
        return BidOption(
            bid=bid,
            make=prices.make.rate(place),
            score=prices.score.estimate(place),
            value=prices.value.estimate(column),
            behind=behind,
            stands=prices.stands.rate(place),
            effective_deals=round(prices.score.effective_size(place)),
            tied=column > 0 and could_matter and not behind.clearly_positive,
        )

    def _spread(self, prices: Prices) -> Spread | None:
        """The range of scores comes from the choosing deals, and the share within it from the fresh ones."""
        scores, share = self._usual_scores, prices.within.rate(self._auction.open_bids.index(self._featured))
        return Spread(self._featured, scores[0], scores[-1], share) if scores and not share.rough else None
