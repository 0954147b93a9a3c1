"""Going through one seat's decisions in a deal."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from io import StringIO
from itertools import islice
from typing import Unpack

from baopen.advice.likely import under_rules
from baopen.advice.review.judging import judge_bury, judge_call, judge_play
from baopen.advice.review.result import Decision, Review
from baopen.engine.dealing import deal_keys
from baopen.errors import InputError, check_type
from baopen.game.auction import USER, Auction
from baopen.game.record import DealRecord, PartialRecord
from baopen.game.record_files import replay_record
from baopen.game.replay import Replay
from baopen.game.typed_deals import read_typed_deals
from baopen.limits import MAX_SEED
from baopen.messages import Message, message
from baopen.notation import Call, parse_seat
from baopen.players.guessing.guesser import check_possible
from baopen.rules import Rules, checked_rules
from baopen.settlement import account_of
from baopen.simulation.intervals import sum_of
from baopen.simulation.runner import Interrupted, Runner
from baopen.simulation.settings import RunInfo, RunOptions, Settings, start_run

REVIEW_DEALS = 32_000
Judge = Callable[[Settings, Runner], Decision]


def review(
    record: DealRecord | PartialRecord | Replay | str,
    seat: int | str = USER,
    *,
    number: int = 1,
    **options: Unpack[RunOptions],
) -> Review:
    """Judges each call, the bury and each play of a seat by what it knew then, with `deals` for each at most.

    `record` may be the text of one typed deal, which is read under `rules` unless it names its own.
    `number` is the deal's in its file. A cancelled review raises `Interrupted`: half has no verdict.
    """
    replay, seat = _replay_of(record, checked_rules(options.get("rules"))), parse_seat(seat)
    if isinstance(record, str):
        options["rules"] = None
    options = under_rules(replay.record.rules, options)
    judges, notes = _judges(replay, seat)
    with start_run(options, REVIEW_DEALS) as (settings, runner):
        decisions: list[Decision] = []
        played, total = 0, len(judges) * settings.deals
        # Seeds of their own make the losses independent, so that their intervals add up.
        for judge, seed in zip(
            judges, deal_keys(settings.seed, "review", 0, len(judges)).tolist(), strict=True
        ):
            before = len(decisions) * settings.deals
            step = runner.stage(before, total)
            decisions.append(judge(replace(settings, seed=seed & MAX_SEED), step))
            played += step.done
            if runner.cancelled:
                raise Interrupted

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
        notes=tuple(notes),
        replay=replay,
        run=RunInfo.of(settings, runner, played),
    )


def _replay_of(record: DealRecord | PartialRecord | Replay | str, rules: Rules) -> Replay:
    check_type("record", record, DealRecord, PartialRecord, Replay, str)
    if isinstance(record, Replay):
        return record
    if not isinstance(record, str):
        return replay_record(record, 1)
    text = StringIO(record.removeprefix("\N{BYTE ORDER MARK}"), newline=None)
    deals = list(islice(read_typed_deals(text, message("review.the_text"), rules), 2))
    if len(deals) != 1:
        raise InputError("review.one_deal")
    return deals[0]


def _judges(replay: Replay, seat: int) -> tuple[list[Judge], list[Message]]:
    """A judge for each decision that can have one, and a note for each kind that cannot."""
    record, auction = replay.record, replay.auction
    judges: list[Judge] = []
    notes = []
    dealt = None if seat == record.declarer and record.kitty is None else record.hands[seat]
    if record.declarer is not None:
        # Refuses a seat whose hand is unknown, and plays that no hidden cards could fit.
        check_possible(replay.view(seat, len(replay.history)))
    if auction is None or dealt is None:
        notes.append(message("review.no_auction" if auction is None else "review.no_dealt_hand"))
    else:
        judges += [partial(judge_call, dealt, *turn) for turn in _turns_to_call(auction, seat)]
    if seat == record.declarer:
        judges.append(partial(judge_bury, replay.view(seat, 0)))
    for move, turn in enumerate(replay.history):
        if turn.seat == seat:
            judges.append(partial(judge_play, replay.view(seat, move), turn.attempted))
    return judges, notes


def _turns_to_call(auction: Auction, seat: int) -> Iterator[tuple[Auction, Call]]:
    for move, (caller, call) in enumerate(zip(auction.callers, auction.calls, strict=True)):
        if caller == seat:
            yield Auction(auction.calls[:move], auction.first_bidder).seen_from(seat), call
