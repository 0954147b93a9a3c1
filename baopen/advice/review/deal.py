"""Going through one seat's decisions in a deal."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache, partial
from io import StringIO
from itertools import islice
from typing import TypeVar, Unpack

import numpy as np

from baopen.advice.likely import LikelyHands, under_rules
from baopen.advice.review.judging import judge_bury, judge_call, judge_play, suspected_loss
from baopen.advice.review.result import ERRORS, Decision, DecisionStage, ResultStanding, Review
from baopen.advice.solve import with_open_cards
from baopen.cards import SEATS, SUITS, Cards
from baopen.engine.dealing import deal_keys
from baopen.engine.planes import in_natural_layout
from baopen.errors import InputError, check_type
from baopen.game.auction import USER, Auction, checked_seat
from baopen.game.card_play import trick_of
from baopen.game.record import DealRecord
from baopen.game.replay import DealError, Replay, other_fillings, replay_record
from baopen.game.typed_deals import read_typed_deals
from baopen.game.view import View
from baopen.limits import MAX_SEED
from baopen.messages import Message, message
from baopen.notation import parse_seat
from baopen.players.guessing.certain import BURY, check_possible
from baopen.rules import USUAL_BID, Rules, account_of, checked_rules
from baopen.simulation.intervals import sum_of
from baopen.simulation.playout import play_out
from baopen.simulation.runner import Chunk, Interrupted, Runner, cut
from baopen.simulation.settings import RunInfo, RunOptions, Settings, search_kernels, start_run
from baopen.simulation.tallies import Weighted

REVIEW_DEALS = 32_000
MOST_STANDING_DEALS = 8000
OTHER_FILLINGS = 3
Judges = dict[tuple[DecisionStage, int], partial[Decision]]
_T = TypeVar("_T")


def review(
    record: DealRecord | Replay | str,
    seat: int | str = USER,
    *,
    number: int = 1,
    on_error: Callable[[Decision], object] | None = None,
    **options: Unpack[RunOptions],
) -> Review:
    """Judges each call, bury and play of a seat by what it knew then, with at most `deals` playouts each.

    `record` may be the text of one typed deal, which is read under `rules` unless it names its own. A deal
    with a revoke is reviewed up to the revoke. `number` is the deal's number in its file. A cancelled review
    raises `Interrupted`, since part of a review has no verdict. The likeliest errors are judged first, and
    `on_error` is given each error as it is found.
    """
    replay, seat = _replay_of(record, checked_rules(options.get("rules"))), parse_seat(seat)
    if isinstance(record, str):
        options["rules"] = None
    options = under_rules(replay.record.rules, options)
    if replay.record.declarer is not None:
        # Refuses a seat whose hand is unknown, and plays that no hidden cards could fit.
        check_possible(replay.view(seat, len(replay.history)))
    judges = _judges(replay, seat)
    refilled = cache(lambda: [_judges(other, seat) for other in other_fillings(replay, OTHER_FILLINGS)])
    outcome = None if replay.deal else replay.record.score
    with start_run(options, REVIEW_DEALS, *search_kernels(guessing=True)) as (settings, runner):
        # A separate seed for each decision makes the losses independent, so their intervals can be added.
        *seeds, last_seed = deal_keys(settings.seed, "review", 0, len(judges) + 1).tolist()
        seed_of = dict(zip(judges, seeds, strict=True))
        judged: dict[tuple[DecisionStage, int], Decision] = {}
        played, total = 0, (len(judges) + (outcome is not None)) * settings.deals

        def run(work: Callable[[Settings, Runner], _T], seed: int) -> _T:
            nonlocal played
            step = runner.stage(len(judged) * settings.deals, total)
            result = work(replace(settings, seed=seed & MAX_SEED), step)
            played += step.done
            if runner.cancelled:
                raise Interrupted
            return result

        for move in sorted(judges, key=lambda move: -suspected_loss(move[0], judges[move].args, settings)):
            judge, seed = judges[move], seed_of[move]
            made = run(judge, seed)
            if made.is_error and replay.assumed:
                others = (other.get(move) for other in refilled())
                differing = [other for other in others if not other or other.args != judge.args]
                again = (run(other, seed) if other else None for other in differing)
                made = _confirmed_by(made, again)
            judged[move] = made
            if on_error and made.is_error:
                on_error(made)
        standing = None
        if outcome is not None:
            standing = run(partial(_standing_of, replay.view(seat, 0), outcome), last_seed)

    decisions = [judged[move] for move in judges]
    score, declarer = replay.record.score, replay.record.declarer
    account = 0 if declarer is None else None if score is None else account_of(score, seat == declarer)
    par = sum_of([decisions[0].value, *(made.gain for made in decisions[1:])]) if decisions else None
    loss = sum_of([made.loss for made in decisions])
    return Review(
        deal=number,
        seat=seat,
        declarer=declarer,
        score=score,
        account=account,
        decisions=tuple(decisions),
        par=par,
        loss=loss,
        luck=None if par is None or account is None else account - par.mean + loss.mean,
        notes=tuple(_notes(replay, seat)),
        assumed=replay.assumed,
        standing=standing,
        open_cards=with_open_cards(replay.deal) if replay.deal and not replay.assumed else None,
        replay=replay,
        run=RunInfo.of(settings, runner, played),
    )


def _replay_of(record: DealRecord | Replay | str, rules: Rules) -> Replay:
    check_type("record", record, DealRecord, Replay, str)
    if isinstance(record, Replay):
        return record
    if not isinstance(record, str):
        return replay_record(record, 1, forgive=True)
    text = StringIO(record.removeprefix("\N{BYTE ORDER MARK}"), newline=None)
    deals = list(islice(read_typed_deals(text, message("review.the_text"), rules), 2))
    if len(deals) != 1:
        raise InputError("review.one_deal")
    return deals[0].up_to_revoke() if isinstance(deals[0], DealError) else deals[0]


def _dealt_hand(record: DealRecord, seat: int) -> Cards | None:
    return None if seat == record.declarer and record.kitty is None else record.hands[seat]


def _judges(replay: Replay, seat: int) -> Judges:
    """A judge for each decision that can be judged, by its stage and move."""
    judges: Judges = {}
    if (auction := replay.auction) and (dealt := _dealt_hand(replay.record, seat)):
        for move, (caller, call) in enumerate(zip(auction.callers, auction.calls, strict=True)):
            if caller == seat:
                before = Auction(auction.calls[:move], auction.first_bidder).seen_from(seat)
                judges["call", move] = partial(judge_call, dealt, before, call)
    if seat == replay.record.declarer:
        judges["bury", 0] = partial(judge_bury, replay.view(seat, 0))
    for move, turn in enumerate(replay.history):
        if turn.seat == seat:
            judges["play", move] = partial(judge_play, replay.view(seat, move), turn.attempted)
    return judges


def _confirmed_by(error: Decision, others: Iterable[Decision | None]) -> Decision:
    """Keeps an error only if it is an error under every other filling of the x's, at its mildest grade.

    None among `others` means that another seat made the move under that filling.
    """
    for other in others:
        if other is None or not other.is_error:
            return replace(error, grade="fine", kind=None, reasons=(), habit=None, depends_on_x=True)
        error = replace(error, grade=min(error.grade, other.grade, key=ERRORS.__getitem__))
    return error


def _notes(replay: Replay, seat: int) -> Iterator[Message]:
    """How the deal was read, and what could not be judged."""
    if replay.revoke:
        yield message("review.up_to_revoke", trick=trick_of(len(replay.history)), problem=replay.revoke)
    yield from replay.remarks
    if replay.auction is None:
        yield message("review.no_auction")
    elif _dealt_hand(replay.record, seat) is None:
        yield message("review.no_dealt_hand")


def _standing_of(view: View, score: int, settings: Settings, runner: Runner) -> ResultStanding:
    """How a noted score compares with simulated scores, for a deal whose tricks were not all noted.

    `view` is the seat's before the opening lead, so the trump and a declarer's bury are the real ones.
    """
    hidden = LikelyHands.of(view, settings)
    deals = hidden.group * max(1, min(settings.deals, MOST_STANDING_DEALS) // hidden.group)
    chunks = cut(deals, size=128 * hidden.group)
    tally = runner.tally(partial(_outcomes, view, score, settings, hidden), chunks)
    lower, same, higher = map(tally.rate, range(3))
    return ResultStanding(lower=lower, same=same, higher=higher, score=tally.estimate(3))


def _outcomes(view: View, score: int, settings: Settings, hidden: LikelyHands, chunk: Chunk) -> Weighted:
    trump, own = SUITS.index(view.trump), (view.seat - checked_seat(view.declarer)) % SEATS
    drawn, keys, _ = hidden.draw("standing", chunk)
    deals = in_natural_layout(drawn, trump)
    players = [settings.player if seat == own else settings.opponents for seat in range(SEATS)]
    played = play_out(deals, keys, players, view.rules, trump=trump, bury=deals[:, BURY])
    scores = played.score(view.bid or USUAL_BID)
    values = np.column_stack([scores < score, scores == score, scores > score, scores])
    # Only whole groups of deals are independent.
    means = values.reshape(-1, hidden.group, values.shape[1]).mean(axis=1)
    return Weighted.of(means, np.ones((len(means), 1)))
