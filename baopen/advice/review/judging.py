"""Judging one decision from what its seat knew, in at most `settings.deals` playouts."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from baopen.advice.answering import counted, suit_name
from baopen.advice.bid import BID_DEALS, answer_bid
from baopen.advice.bury.advise import BuryQuestion, Try, answer_bury
from baopen.advice.bury.candidates import BuryCandidates
from baopen.advice.figures import holds_in_general
from baopen.advice.hidden_hands import HiddenHands
from baopen.advice.likely import LikelyHands
from baopen.advice.play.evaluator import FIGURES_STREAM, PlayEvaluator
from baopen.advice.play.reasons import PlayReasons
from baopen.advice.playbook.standard import Occasion, habit_broken, occasions_at_bury, occasions_in_play
from baopen.advice.results import BidAdvice, PlayChoice
from baopen.advice.review.result import ERRORS, Decision, DecisionStage, grade_of
from baopen.cards import SUITS, Cards
from baopen.engine.state import options_of
from baopen.game.auction import Auction, auction_for_bury, declared_bid
from baopen.game.bulk_auctions import next_call
from baopen.game.view import View
from baopen.messages import Message, message
from baopen.notation import PASS, Call
from baopen.players.counts import count_features
from baopen.players.guessing.guesser import DRAWS_A_CHAIN
from baopen.players.learned.network import POINTS_A_NAT
from baopen.players.search.plays import as_cards, as_planes, distinct_plays, list_plays, without_false_cards
from baopen.players.search.race import Race
from baopen.rules import account_of
from baopen.simulation.intervals import Estimate, sum_of
from baopen.simulation.runner import Runner
from baopen.simulation.settings import Settings

# Shares of a play's budget. Every play is raced and screened. A suspected error is raced again, and the
# winner is tested against each style. The figures shown come last, from deals not used for any choice.
SCREENING_RACE, SCREENING, FEW_FIGURES = 0.12, 0.04, 0.04
CONFIRMING_RACE, PROOF, CONFIRMING_FIGURES = 0.34, 0.2, 0.3
CALL_SCREENING = 4000  # playouts; only a call that these advise against is judged on more
USUAL_WRONG_CALL = 5.0  # roughly what a call against the strategy costs in account
FEWEST_FIGURES = 400  # playouts, if the budget allows; fewer would give no interval


def suspected_loss(stage: DecisionStage, asked: tuple[Any, ...], settings: Settings) -> float:
    """A guess at what a decision cost, with no playouts. `asked` are the first arguments of its judge."""
    player = settings.player
    if stage == "call":
        hand, auction, call = asked
        strength = player.bidder.strength(np.array([hand.planes], np.int64))[0]
        usual_call = next_call(auction, strength, player.bidder.strategy.thresholds)
        return 0 if call == usual_call else USUAL_WRONG_CALL
    view, stake = asked[0], abs(account_of(1, asked[0].declares))
    if stage == "play":
        values = list_plays(view, player.weights, asked[1]).values
        return float(stake * POINTS_A_NAT * (values.max() - values[0]))
    buries = BuryCandidates(player, view.hand + view.bury, settings.rules)
    usual, made = buries.rate(np.vstack([buries.own(None), [SUITS.index(view.trump), *view.bury.planes]]))
    return float(stake * (usual - made))


def judge_call(hand: Cards, auction: Auction, call: Call, settings: Settings, runner: Runner) -> Decision:
    """`auction` is seen from the caller. A bid is assumed to be followed by the best plan's raises."""

    def advised(playouts: int, seed: int) -> BidAdvice:
        return answer_bid(
            HiddenHands.after(auction, hand, replace(settings, deals=playouts, seed=seed)), runner
        )

    budget = BID_DEALS if settings.may_stop_early else settings.deals
    advice = advised(min(budget, CALL_SCREENING), settings.seed ^ 1)
    if advice.call != call and (left := min(budget, settings.deals - runner.done)) > CALL_SCREENING:
        advice = advised(left, settings.seed)
    chosen = next(option for option in advice.calls if option.call == call)
    decision = Decision(
        stage="call",
        move=len(auction.calls),
        hand=hand,
        chosen=call,
        best=advice.call,
        loss=chosen.behind,
        grade="best",
        value=advice.value,
    )
    kind = _kind_of_error(call, advice.call)
    bid = advice.call if kind in ("underbid", "no_jump") else call
    declaring = next((option for option in advice.bids if option.bid == bid), advice.bids[0])
    contrast = message(
        f"reasons.{kind}",
        bid=bid,
        call=advice.call,
        ceiling=advice.ceiling,
        chance=declaring.make.mean,
        score=declaring.score.mean,
    )
    worth = message("reasons.by_account", value=advice.value.mean, instead=chosen.value.mean)
    return _graded(decision, kind, contrast, worth, _strength_of(hand, settings))


def _kind_of_error(chosen: Call, best: Call) -> str:
    if chosen == PASS or best == PASS:
        return "underbid" if chosen == PASS else "overbid"
    return "jump" if chosen > best else "no_jump"


def _strength_of(hand: Cards, settings: Settings) -> Message:
    counts = count_features(np.array([hand.planes], np.int64), options_of(settings.rules))
    held = {name: counted(name, int(counts[name][0])) for name in ("trumps", "jokers", "pairs")}
    return message("reasons.hand_holds", suit=suit_name(SUITS[counts["suit"][0]]), **held)


def judge_bury(view: View, settings: Settings, runner: Runner) -> Decision:
    """`view` is the declarer's, before the opening lead."""
    cards, tried = view.hand + view.bury, Try(SUITS.index(view.trump), view.bury)
    auction = auction_for_bury(view.auction.calls) if view.auction else Auction()
    question = BuryQuestion(
        held=cards, bid=declared_bid(auction, view.bid), auction=auction, tries=[tried], is_review=True
    )
    advice = answer_bury(question, settings, runner)
    best, (chosen,), stake = advice.best, advice.tried, account_of(1, declares=True)
    decision = Decision(
        stage="bury",
        move=0,
        hand=cards,
        chosen=chosen.bury,
        best=best.bury,
        chosen_trump=chosen.trump,
        best_trump=best.trump,
        loss=chosen.cost,
        gain=advice.builtin.cost,
        grade="best",
        value=best.score.times(stake),
    )
    graded = _graded(decision, chosen.kind, *chosen.why_not)
    return _with_habit(graded, occasions_at_bury(cards, str(view.trump)), view)


def judge_play(view: View, made: Cards, settings: Settings, runner: Runner) -> Decision:
    """Every play is screened cheaply. One that may be an error is raced and measured again on fresh deals."""
    hidden, stake = LikelyHands.of(view, settings), account_of(1, view.declares)
    unsearched = PlayEvaluator.of(hidden, view, settings)
    listed, fast = unsearched.list_plays(made), settings.player.fast.play(view)
    evaluator = unsearched.with_later_plays(listed, settings.deals, runner)
    budget = settings.deals - runner.done

    def measured(best: Cards, share: float, stream: str) -> tuple[PlayChoice, ...]:
        """The figures of the best play, the one made, and the fast player's."""
        plays, columns = distinct_plays(view, as_planes(view, best, made, fast))
        playouts = int(share * budget) * min(len(plays), 2) // 2
        figures, _ = evaluator.figures(plays, playouts, runner, stream)
        reasons = PlayReasons(view, listed, figures, hidden.group, best)
        return tuple(map(reasons.describe, (best, made, fast), columns))

    def raced(evaluator: PlayEvaluator, share: float) -> Cards:
        """The race starts from the play made, which stays the best unless another clearly beats it."""
        race = Race(without_false_cards(view, listed), int(share * budget), DRAWS_A_CHAIN)
        evaluator.run(race, runner)
        return as_cards(view, race.ranking()[0])

    share = min(max(FEW_FIGURES, FEWEST_FIGURES / budget), CONFIRMING_FIGURES)
    better = raced(evaluator, SCREENING_RACE)
    if better != made and _may_be_an_error(measured(better, SCREENING, "screening")[1].cost):
        again = replace(evaluator, hidden=replace(hidden, seed=~settings.seed))
        better = raced(again, CONFIRMING_RACE)
        proof = evaluator.gains_by_style(as_planes(view, better, made), int(PROOF * budget), runner)
        better = better if better == made or holds_in_general(proof) else made
        share = share if better == made else CONFIRMING_FIGURES
    best, chosen, usual = measured(better, share, FIGURES_STREAM)
    gain = usual.cost
    if evaluator is not unsearched and made != fast:
        # The par assumes fast play from here on. The later choices add their own gains when they come.
        figures, _ = unsearched.figures(
            as_planes(view, made, fast), min(FEWEST_FIGURES, budget // 20), runner
        )
        gain = sum_of([chosen.cost, figures.gap.estimate((0, 1)).times(abs(stake))])
    decision = Decision(
        stage="play",
        trick=view.trick,
        move=len(view.history),
        hand=view.hand,
        chosen=made,
        best=best.cards,
        loss=chosen.cost,
        gain=gain,
        grade="best" if len(listed.cards) > 1 else "forced",
        value=best.score.times(stake),
        only_choice=listed.is_only,
    )
    return _with_habit(_graded(decision, chosen.kind, *chosen.why_not), occasions_in_play(view), view)


def _with_habit(made: Decision, occasions: Iterable[Occasion], view: View) -> Decision:
    if not made.is_error:
        return made
    trump = str(view.trump)
    assert isinstance(made.chosen, Cards) and isinstance(made.best, Cards)
    broken = habit_broken(occasions, (made.chosen, trump), (made.best, made.best_trump or trump))
    return replace(made, habit=broken.habit.name) if broken else made


def _may_be_an_error(cost: Estimate) -> bool:
    return cost.rough or cost.high >= min(ERRORS.values())


def _graded(decision: Decision, kind: str | None, *reasons: Message) -> Decision:
    if (decision.chosen, decision.chosen_trump) == (decision.best, decision.best_trump):
        return decision
    graded = replace(decision, grade=grade_of(decision.loss))
    return replace(graded, kind=kind, reasons=reasons) if graded.is_error else graded
