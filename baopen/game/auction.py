"""The auction: whose turn it is, when it ends, and who bids first in the next deal."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from baopen.cards import SEATS
from baopen.errors import InputError
from baopen.messages import Message, message
from baopen.notation import PASS, Call, parse_bid, parse_call, parse_calls, parse_count
from baopen.quoting import quoted
from baopen.rules import BIDS, HIGHEST_BID, USUAL_BID

USER = 0
# Seats as the user sees them, in the order of play.
RELATIVE_SEATS = ("me", "next", "opposite", "previous")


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
        if self.first_bidder not in range(SEATS):
            raise InputError("auction.not_seat", found=quoted(self.first_bidder))
        calls = parse_calls(self.calls)
        callers: list[int] = []
        passed: set[int] = set()
        turn: int | None = self.first_bidder
        high = high_bidder = None
        for number, call in enumerate(calls, 1):
            if turn is None:
                key = "auction.after_highest" if high == HIGHEST_BID else "auction.after_end"
                raise InputError(key, number=number, call=call_name(call), last=number - 1)
            callers.append(turn)
            if call == PASS:
                passed.add(turn)
            elif high is not None and call <= high:
                raise InputError("auction.not_higher", number=number, bid=call, high=high)
            else:
                high, high_bidder = call, turn
            seats_on = [(turn + step) % SEATS for step in range(1, SEATS)]
            rivals = [seat for seat in seats_on if seat not in passed and seat != high_bidder]
            turn = rivals[0] if rivals and high != HIGHEST_BID else None
        state = {"calls": calls, "callers": tuple(callers), "turn": turn, "passed": frozenset(passed)}
        for name, value in {**state, "high": high, "high_bidder": high_bidder}.items():
            object.__setattr__(self, name, value)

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

    def after(self, call: str | int) -> "Auction":
        """This auction with one more call, by the seat whose turn it is."""
        return Auction((*self.calls, parse_call(call)), self.first_bidder, self.order_known)

    def seen_from(self, seat: int) -> "Auction":
        """The same calls with the seats renumbered, so that `seat` is the user's."""
        return Auction(self.calls, (self.first_bidder - seat) % SEATS, self.order_known)

    def next_first_bidder(self, score: int = 0) -> int:
        """Who bids first in the next deal, once the declarer of this one has scored `score`."""
        if self.declarer is None:
            return (self.first_bidder + 1) % SEATS
        return self.declarer if score >= 0 else (self.declarer + 1) % SEATS

    def __str__(self) -> str:
        return " ".join(map(str, self.calls))


def seat_name(seat: int) -> Message:
    """我, 下家, 对家 or 上家: what the user, in seat 0, calls `seat`."""
    return message(f"auction.{RELATIVE_SEATS[seat]}")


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
    declarer = auction.high_bidder
    while not auction.finished:
        auction = auction.after(PASS)
    return auction.seen_from(declarer)


def declared_bid(auction: Auction | None, bid: str | int | None) -> int:
    """The bid that a declarer plays for: the auction's last, or `bid`, or the usual one."""
    given = None if bid is None else parse_bid(bid)
    won = auction.high if auction else None
    if given and won and given != won:
        raise InputError("auction.bid_conflict", bid=given, high=won)
    return won or given or USUAL_BID
