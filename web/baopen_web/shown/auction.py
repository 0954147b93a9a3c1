"""The calls so far, and those that can come next."""

from baopen.game.auction import Auction
from baopen_reports.wording.phrases import Voice
from baopen_web.replies import Json


def shown_auction(auction: Auction, say: Voice) -> Json:
    calls = [
        {"seat": seat, "words": say.ceiling(call if isinstance(call, int) else None)}
        for seat, call in zip(auction.callers, auction.calls, strict=True)
    ]
    return {"calls": calls, "turn": auction.turn, "openBids": auction.open_bids}
