"""A recorded deal with all four hands, so that it can be played again from any point."""

from baopen.advice.likely import likely_deals
from baopen.advice.review.result import Decision
from baopen.cards import SEATS, Cards
from baopen.game.auction import Auction, auction_won_by, checked_seat
from baopen.game.progress import DealInProgress, Declaration
from baopen.game.record import DealRecord
from baopen.game.replay import Replay
from baopen.game.shown_cards import played_by
from baopen.rules import USUAL_BID


def laid_open(replay: Replay, seat: int) -> DealInProgress:
    """The deal from the chair of `seat`, which becomes the user's. Cards that were never seen are guessed."""
    record, auction = replay.record, _auction(replay)
    if isinstance(record, DealRecord):
        hands, kitty, bury = list(record.hands), record.kitty, record.bury
    else:
        hands, bury = _after_the_bury(replay, seat)
        drawn = hands[record.declarer] + bury
        kitty = record.kitty if record.kitty and record.kitty <= drawn else bury
        hands[record.declarer] = drawn - kitty
    declared = [Declaration(record.trump, bury)] if record.trump else []
    moves = *auction.calls, *declared, *(turn.attempted for turn in replay.history)
    first_bidder = auction.seen_from(seat).first_bidder
    return DealInProgress(hands[seat:] + hands[:seat], kitty, first_bidder, moves, record.rules)


def moves_before(decision: Decision, replay: Replay) -> int:
    """How many moves of the deal laid open come before a reviewed decision."""
    calls = len(_auction(replay).calls)
    return decision.move + {"call": 0, "bury": calls, "play": calls + 1}[decision.stage]


def _auction(replay: Replay) -> Auction:
    """If it was not noted, the declarer is taken to have opened with the winning bid."""
    record = replay.record
    return replay.auction or auction_won_by(checked_seat(record.declarer), [record.bid or USUAL_BID])


def _after_the_bury(replay: Replay, seat: int) -> tuple[list[Cards], Cards]:
    """The hands with which the play began, and the bury."""
    played = [played_by(other, replay.history) for other in range(SEATS)]
    if replay.deal:
        return played, replay.deal.bury
    ((held, bury),) = likely_deals(replay.view(seat, len(replay.history)), 1, threads=1)
    return [hand + gone for hand, gone in zip(held, played, strict=True)], bury
