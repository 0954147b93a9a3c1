"""Weighing one decision from what its seat knew. Each takes the playouts that `settings.deals` allows."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from baopen.advice.bid import choose_plan
from baopen.advice.bid_plans import PASSING, BidPlan, PlanValues
from baopen.advice.bid_prices import price_bids, price_chunks
from baopen.advice.bury.advise import advise_bury
from baopen.advice.hidden_hands import HiddenHands
from baopen.advice.likely import LikelyHands
from baopen.advice.play.evaluator import PlayEvaluator, PlayFigures
from baopen.advice.play.reasons import describe, purpose_of
from baopen.advice.review.result import ERRORS, NO_LOSS, Decision, grade_of
from baopen.cards import SUITS, Cards
from baopen.engine.planes import Ints, in_natural_layout
from baopen.game.auction import Auction
from baopen.game.view import View
from baopen.messages import Message, message
from baopen.notation import PASS, Call
from baopen.players.guessing.guesser import DRAWS_A_CHAIN
from baopen.players.search.lines import Lines
from baopen.players.search.plays import Plays, list_plays
from baopen.players.search.race import Race
from baopen.settlement import account_of
from baopen.simulation.intervals import Estimate
from baopen.simulation.runner import Runner
from baopen.simulation.settings import Settings

# Shares of a play's budget: a race and fresh figures for every play, and the same again for a suspect.
SCREENING, CONFIRMING = (0.14, 0.04), (0.42, 0.4)


def judge_call(hand: Cards, auction: Auction, call: Call, settings: Settings, runner: Runner) -> Decision:
    """`auction` is seen from the caller. A bid is taken to be followed by raises up to the best ceiling."""
    hidden = HiddenHands.after(auction, hand, settings)
    prices = runner.tally(partial(price_bids, hidden), price_chunks(auction, settings.deals))
    best = choose_plan(prices.choosing, hidden)
    chosen = PASSING if call == PASS else best.opening_with(int(call))
    values = PlanValues(prices.shown, auction, [best, chosen])
    decision = Decision(
        stage="call",
        move=len(auction.calls),
        hand=hand,
        chosen=call,
        best=PASS if best == PASSING else best.call,
        loss=values.behind(best, chosen),
        grade="best",
        value=values.value(best).estimate(),
    )
    return _graded(decision, _kind_of_error(chosen, best), _case_for(best, auction.open_bids[0]))


def _kind_of_error(chosen: BidPlan, best: BidPlan) -> str:
    if PASSING in (chosen, best):
        return "underbid" if chosen == PASSING else "overbid"
    return "jump" if chosen.call > best.call else "no_jump"


def _case_for(best: BidPlan, lowest: int) -> Message:
    if best == PASSING:
        return message("review.worth_no_bid", bid=lowest)
    if best.call == lowest:
        return message("review.worth_up_to", ceiling=best.ceiling)
    return message("review.worth_a_jump", call=best.call, ceiling=best.ceiling)


def judge_bury(view: View, settings: Settings, runner: Runner) -> Decision:
    """`view` is the declarer's, before the opening lead."""
    cards, calls = view.hand + view.bury, view.auction.calls if view.auction else None
    tried = str(view.trump), view.bury
    advice = advise_bury(
        cards, bid=view.bid, auction=calls, tries=[tried], top=1, runner=runner, **vars(settings)
    )
    best, (chosen,), stake = advice.best, advice.tried, account_of(1, declares=True)
    return _graded(
        Decision(
            stage="bury",
            move=0,
            hand=cards,
            chosen=chosen.bury,
            best=best.bury,
            chosen_trump=chosen.trump,
            best_trump=best.trump,
            loss=chosen.behind.times(stake),
            grade="best",
            value=best.score.times(stake),
        ),
        "bury" if chosen.trump == best.trump else "trump",
        *best.reasons[:2],
        *chosen.reasons[-1:],
    )


class _Trial(NamedTuple):
    """The best play and then the one made, or that alone if it is the best; and their fresh figures."""

    plays: Ints
    figures: PlayFigures


def judge_play(view: View, made: Cards, settings: Settings, runner: Runner) -> Decision:
    """Every play is screened cheaply. One that may be an error is raced and measured again on fresh deals."""
    listed, stake = list_plays(view, settings.player.weights, made), account_of(1, view.declares)
    hidden, lines = (
        LikelyHands.of(view, settings),
        Lines.of(view, settings.player.fast, settings.opponents.fast),
    )
    plays, figures = _try(PlayEvaluator(hidden, lines), listed, SCREENING, settings.deals, runner)
    if len(plays) > 1 and _may_be_an_error(figures.gap.estimate(1).times(abs(stake))):
        again = PlayEvaluator(replace(hidden, seed=~settings.seed), lines)
        plays, figures = _try(again, listed, CONFIRMING, settings.deals, runner)
    best = Cards.from_planes(in_natural_layout(plays[0], SUITS.index(view.trump)))
    decision = Decision(
        stage="play",
        trick=view.trick,
        move=len(view.history),
        hand=view.hand,
        chosen=made,
        best=best,
        loss=figures.gap.estimate(1).times(abs(stake)) if len(plays) > 1 else NO_LOSS,
        grade="best" if len(listed.cards) > 1 else "forced",
        value=figures.score.estimate(0).times(stake),
    )
    purpose, last = purpose_of(view, best, figures), len(plays) - 1
    if purpose == purpose_of(view, made, figures, last):
        purpose = "keep"
    behind = describe(view, made, figures, last, hidden.group).reasons[-1]
    return _graded(decision, purpose, message(f"playing.to_{purpose}"), behind)


def _may_be_an_error(loss: Estimate) -> bool:
    return loss.rough or loss.high >= min(ERRORS.values())


def _try(
    evaluator: PlayEvaluator, listed: Plays, shares: tuple[float, float], deals: int, runner: Runner
) -> _Trial:
    """The play made runs as the race's own, so it stays the best unless another clearly beats it."""
    racing, measuring = (int(share * deals) for share in shares)
    race = Race(listed, racing, DRAWS_A_CHAIN)
    evaluator.run(race, runner)
    best = race.ranking()[0]
    plays = listed.cards[:1] if (best == listed.cards[0]).all() else np.array([best, listed.cards[0]])
    return _Trial(plays, evaluator.figures(plays, measuring * len(plays) // 2, runner)[0])


def _graded(decision: Decision, kind: str, *reasons: Message) -> Decision:
    if (decision.chosen, decision.chosen_trump) == (decision.best, decision.best_trump):
        return decision
    graded = replace(decision, grade=grade_of(decision.loss))
    return replace(graded, kind=kind, reasons=reasons) if graded.is_error else graded
