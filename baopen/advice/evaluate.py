"""How good are these 25 cards?"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Unpack

import numpy as np

from baopen.advice.answering import counted, records_wanted, sample_cautions, suit_name
from baopen.advice.bid import BID_DEALS
from baopen.advice.bid_plans import BidChoice
from baopen.advice.chart import chart_applies, counted_hand, place_on_chart
from baopen.advice.hidden_hands import HiddenHands
from baopen.advice.results import BidOutlook, Evaluation, PointsShare, TrumpOutlook
from baopen.cards import HAND_SIZE, SEATS, SUITS, Cards
from baopen.engine.dealing import deal_cards, deal_keys
from baopen.engine.planes import Ints
from baopen.engine.state import options_of
from baopen.game.auction import Auction, auction_for_bury
from baopen.messages import Message, message
from baopen.notation import card_warnings, parse_exactly
from baopen.notation.facts import Given, parse_facts
from baopen.players.counts import count_features
from baopen.players.player import Player
from baopen.rules import BIDS, USUAL_BID, ScoreCase, is_made
from baopen.simulation.contracts import chances, score_shares
from baopen.simulation.intervals import rate_interval
from baopen.simulation.playout import play_out
from baopen.simulation.runner import Chunk, cut
from baopen.simulation.settings import RunInfo, RunOptions, Settings, start_run
from baopen.simulation.tallies import Grouped, Groups, Moments, Tally, Weighted
from baopen.simulation.versus import OtherRules, VersusTally, other_settings, versus_cautions

EVALUATE_DEALS = 80_000
PERCENTILE_DEALS = 10_000
STREAM = "evaluate"
POINTS = range(0, 201, 5)
_COUNTED = ("trumps", "jokers", "twos", "pairs", "tractors", "aces")


@dataclass(frozen=True)
class _Findings(Tally):
    score: Moments  # This and the next two are by bid.
    make: Moments
    reach: Moments
    points: Moments
    cases: Ints
    lost_kitties: int
    score_by_trump: Weighted
    make_by_trump: Weighted
    points_seen: Ints
    scores_seen: Grouped
    versus: VersusTally


def evaluate(
    hand: str | Cards,
    *,
    given: Given = None,
    versus: OtherRules = None,
    records: int = 0,
    **options: Unpack[RunOptions],
) -> Evaluation:
    """Let `hand` take the kitty and declare against random hands, and price every bid.

    The ceilings are what `advise_bid` gives the first bidder with the same options, from playouts outside
    the budget. `given` are facts about unseen cards. `versus`, such as
    "twos_in_tractors=false", plays the same deals again under those rules. `records` asks for that many of
    the deals played, recorded at a bid of 100.
    """
    cards = parse_exactly(hand, HAND_SIZE, message("advice.the_hand"))
    facts = parse_facts(given)
    records = records_wanted(records)
    with start_run(options, EVALUATE_DEALS) as (settings, runner):
        other = other_settings(settings, versus)
        hidden = HiddenHands.after(Auction(), cards, settings, facts)
        bid_budget = BID_DEALS if settings.may_stop_early else settings.deals
        plan = BidChoice.of(hidden, bid_budget, runner.aside()).best
        tally = runner.tally(partial(_examine, hidden, other), cut(settings.deals))
        played = tally.points.count
        warnings = [*card_warnings(hand), *sample_cautions(played, played), *versus_cautions(settings, other)]
        run = RunInfo.of(settings, runner, warnings=warnings)

    counts = count_features(np.array([cards.planes], np.int64), options_of(settings.rules))
    features = {name: int(held[0]) for name, held in counts.items()}
    long_suit = SUITS[features.pop("suit")]
    words = {name: counted(name, features[name]) for name in _COUNTED}
    bids = tuple(
        BidOutlook(bid, tally.make.rate(i), tally.score.estimate(i), tally.reach.rate(i))
        for i, bid in enumerate(BIDS)
    )
    usual = bids[BIDS.index(USUAL_BID)]
    recorded = islice(hidden.each_deal(STREAM, cut(played)), records)
    return Evaluation(
        hand=cards,
        ceiling=plan.ceilings[0],
        up_to=plan.ceilings,
        count=counted_hand(cards, settings.rules),
        count_applies=chart_applies(settings),
        chart=place_on_chart(cards, Auction(), settings),
        percentile=_percentile(settings.player, cards),
        features=features,
        long_suit=long_suit,
        description=Message("advice.features", {**features, **words, "suit": suit_name(long_suit)}),
        make=usual.make,
        score=usual.score,
        points=tally.points.estimate(),
        break_even=max((row.bid for row in bids if row.score.mean >= 0), default=None),
        chances=chances(tally.cases.tolist(), tally.lost_kitties),
        trumps=tuple(sorted(_trumps(tally), key=lambda outlook: -outlook.deals)),
        bids=bids,
        distribution=tuple(
            PointsShare(points, seen, rate_interval(seen, played))
            for points, seen in zip(POINTS, tally.points_seen.tolist(), strict=True)
        ),
        scores=score_shares(tally.scores_seen),
        versus=tally.versus.summary(other.rules) if other else None,
        given=facts,
        occurs=hidden.occurs,
        run=run,
        records=tuple(hidden.record(deal, auction_for_bury([USUAL_BID])) for deal in recorded),
    )


def _examine(hidden: HiddenHands, other: Settings | None, chunk: Chunk) -> _Findings:
    deals = hidden.draw(STREAM, chunk)
    outcomes = play_out(deals.cards, deals.keys, hidden.settings.seats, hidden.settings.rules)
    scores = outcomes.score(np.array(BIDS)[:, None]).T
    usual = outcomes.score(USUAL_BID)
    again = play_out(deals.cards, deals.keys, other.seats, other.rules) if other else outcomes
    named = outcomes.trump[:, None] == np.arange(len(SUITS))
    return _Findings(
        score=Moments.of(scores),
        make=Moments.of(is_made(scores)),
        reach=Moments.of(outcomes.points[:, None] >= BIDS),
        points=Moments.of(outcomes.points),
        cases=np.bincount(outcomes.case, minlength=len(ScoreCase)),
        lost_kitties=int(np.count_nonzero(~outcomes.last_trick)),
        score_by_trump=Weighted.of(usual[:, None], named),
        make_by_trump=Weighted.of(is_made(usual[:, None]), named),
        points_seen=np.bincount(outcomes.points // POINTS.step, minlength=len(POINTS)),
        scores_seen=Groups(usual).sums(),
        versus=VersusTally.of(usual, again.score(USUAL_BID)),
    )


def _trumps(tally: _Findings) -> Iterator[TrumpOutlook]:
    for index, suit in enumerate(SUITS):
        named = round(tally.score_by_trump.w[index])
        make = tally.make_by_trump.rate(index) if named else None
        score = tally.score_by_trump.estimate(index) if named else None
        yield TrumpOutlook(suit, named, rate_interval(named, tally.points.count), make, score)


def _percentile(player: Player, hand: Cards) -> float:
    """Ranks a hand in one fixed sample, so that the seed does not matter. Ties count half."""
    others = player.bidder.worth(deal_cards(deal_keys(0, "percentile", 0, PERCENTILE_DEALS))[:, :SEATS])
    worth = player.bidder.worth(np.array([hand.planes], np.int64))
    return round(50 * float((others < worth).mean() + (others <= worth).mean()), 1)
