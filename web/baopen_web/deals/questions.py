"""Which question a deal asks, as far as it has been entered."""

from baopen.cards import KITTY_SIZE, Cards
from baopen.game.auction import USER, Auction, auction_for_bury
from baopen.game.progress import DealInProgress
from baopen.game.view import View


def is_out_of_the_auction(deal: DealInProgress) -> bool:
    """Whether the user can no longer declare."""
    return USER in (deal.auction or Auction()).passed or deal.declarer not in (USER, None)


def lack_of(deal: DealInProgress) -> str | None:
    """The catalogue key that says why there is no call or bury to advise on."""
    if deal.wanted == "hand":
        return "web.enter_hand"
    if is_out_of_the_auction(deal):
        return "web.not_declarer"
    if len(deal.kitty) == KITTY_SIZE:
        return None if (deal.auction or Auction()).high_bidder in (USER, None) else "web.enter_own_bid"
    if deal.kitty or deal.wanted == "kitty":
        return "web.enter_kitty"
    return None if deal.turn == USER else "web.enter_calls"


def view_asked(deal: DealInProgress) -> View | None:
    """All 33 cards ask for the bury, though the closing passes or the whole auction were left out."""
    if deal.declaration:
        return deal.view() if deal.turn == USER else None
    if lack_of(deal):
        return None
    if not deal.kitty:
        return deal.view()
    auction = auction_for_bury(deal.auction.calls) if deal.auction and deal.auction.high else None
    cards, bid = deal.hands[USER] + deal.kitty, auction.high if auction else None
    return View(USER, cards, Cards(), USER, bid, None, deal.rules, auction=auction, kitty=deal.kitty)
