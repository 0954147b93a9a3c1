"""The auction: whose turn it is, when it ends, and who bids first in the next deal.

`bulk_auctions` has the same rules for arrays of deals.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from numbers import Real

from baopen.cards import SEATS
from baopen.errors import InputError
from baopen.messages import Message, message
from baopen.notation import PASS, Call, SpokenCalls, parse_bid, parse_call, parse_calls, parse_count
from baopen.notation.marks import SEAT_NAMES
from baopen.quoting import quoted
from baopen.rules import BIDS, HIGHEST_BID, USUAL_BID, Bidding, is_made

USER = 0


def checked_seat(seat: object) -> int:
    for number in range(SEATS):
        if isinstance(seat, Real) and seat == number:
            return number
    raise InputError("auction.not_seat", found=quoted(seat))


@dataclass(frozen=True)
class Auction:
    """Legal calls from `first_bidder` on. `callers[i]` is the seat that made `calls[i]`.

    `order_known` is false when the calls only stand in for a high bid and a number of passes.
    """

    calls: tuple[Call, ...] = ()
    first_bidder: int = 0
    order_known: bool = True
    callers: tuple[int, ...] = field(init=False)
    turn: int | None = field(init=False)  # None once finished
    high: int | None = field(init=False)
    high_bidder: int | None = field(init=False)
    passed: frozenset[int] = field(init=False)

    def __post_init__(self) -> None:
        calls, callers = parse_calls(self.calls), []
        state = Bidding(checked_seat(self.first_bidder))
        for number, call in enumerate(calls, 1):
            if state.turn is None:
                key = "auction.after_highest" if state.high == HIGHEST_BID else "auction.after_end"
                raise InputError(key, number=number, call=call_name(call), last=number - 1)
            if call != PASS and state.high is not None and call <= state.high:
                raise InputError("auction.not_higher", number=number, bid=call, high=state.high)
            callers.append(state.turn)
            state = state.after(state.turn, call)
        checked = {"calls": calls, "callers": tuple(callers), "first_bidder": int(self.first_bidder)}
        vars(self).update(checked | state._asdict())

    @property
    def finished(self) -> bool:
        return self.turn is None

    @property
    def declarer(self) -> int | None:
        """The winner of a finished auction; None before the end, and when all four passed."""
        return self.high_bidder if self.finished else None

    @property
    def open_bids(self) -> tuple[int, ...]:
        return () if self.finished else tuple(bid for bid in BIDS if bid > (self.high or 0))

    def after(self, *calls: str | int) -> "Auction":
        """This auction with more calls, each by the seat whose turn it is."""
        return Auction((*self.calls, *map(parse_call, calls)), self.first_bidder, self.order_known)

    def seen_from(self, seat: int) -> "Auction":
        """The same calls with the seats renumbered, so that `seat` is the user's."""
        return Auction(self.calls, (self.first_bidder - seat) % SEATS, self.order_known)

    def next_first_bidder(self, score: int = 0) -> int:
        """Who bids first in the next deal, once the declarer of this one has scored `score`."""
        return next_first_bidder(self.first_bidder, self.declarer, score)

    def __str__(self) -> str:
        return " ".join(map(str, self.calls))


def next_first_bidder(first_bidder: int, declarer: int | None, score: int) -> int:
    if declarer is None:
        return (first_bidder + 1) % SEATS
    return declarer if is_made(score) else (declarer + 1) % SEATS


def seat_name(seat: int) -> Message:
    """我, 下家, 对家 or 上家: what the user, in seat 0, calls `seat`."""
    return message(f"auction.{SEAT_NAMES[seat]}")


def seat_in_prose(seat: int) -> Message:
    """A seat for a sentence, such as "you" or "the next seat", where `seat_name` gives a label."""
    return message(f"history.seat_{SEAT_NAMES[seat]}")


def call_name(call: Call) -> Message | str:
    return message("auction.pass") if call == PASS else str(call)


def auction_for_bid(
    calls: str | Iterable[str | int] | None = None,
    high: str | int | None = None,
    passed: str | int | None = None,
) -> Auction:
    """An auction in which the next turn is the user's (seat 0).

    Given only the `high` bid and how many have `passed`, the passes are taken to have come after that bid,
    which assumes the least about those hands.
    """
    SpokenCalls(calls).check_own_turn()
    listed = parse_calls(() if calls is None else calls)
    order_known = high is None and passed is None
    if not order_known:
        if listed:
            raise InputError("auction.two_descriptions")
        passes: list[Call] = [PASS] * parse_count(0 if passed is None else passed, highest=SEATS - 1)
        listed = tuple(passes) if high is None else (parse_bid(high), *passes)
    auction = Auction(listed, order_known=order_known or high is None)
    if auction.turn is None:
        if auction.high is None:
            raise InputError("auction.all_passed")
        raise InputError("auction.finished", calls=str(auction), high=auction.high)
    return auction.seen_from(auction.turn)


def auction_for_bury(calls: str | Iterable[str | int]) -> Auction:
    """A finished auction whose last bid is the user's (seat 0). The closing passes may be left out."""
    auction = Auction(parse_calls(calls))
    if auction.high_bidder is None:
        raise InputError("auction.no_bid")
    closing = 0 if auction.finished else SEATS - 1 - len(auction.passed)
    return auction.after(*[PASS] * closing).seen_from(auction.high_bidder)


def auction_won_by(declarer: int, calls: Auction | str | Iterable[str | int]) -> Auction:
    """A finished auction. Bare calls are seated so that the last bid is the `declarer`'s."""
    auction = calls if isinstance(calls, Auction) else auction_for_bury(calls).seen_from(-declarer)
    if auction.declarer is None:
        raise InputError("game.auction_unfinished", calls=str(auction))
    if auction.declarer != declarer:
        raise InputError("game.other_declarer", winner=auction.declarer, given=declarer)
    return auction


def auction_as_told(declarer: int, calls: str | Iterable[str | int]) -> Auction:
    """The auction that `declarer` won, in the user's words. Any seats that those name must agree."""
    listed = parse_calls(calls)
    if all(call == PASS for call in listed):
        raise InputError("auction.nobody_bid")
    auction = auction_won_by(declarer, listed)
    SpokenCalls(calls).check_last_bidder(declarer)
    return auction


def declared_bid(auction: Auction | None, bid: str | int | None) -> int:
    """The bid that a declarer plays for: the auction's last, or `bid`, or the usual one."""
    given = None if bid is None else parse_bid(bid)
    won = auction.high if auction else None
    if given and won and given != won:
        raise InputError("auction.bid_conflict", bid=given, high=won)
    return won or given or USUAL_BID
