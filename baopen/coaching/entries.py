"""A deal that the user enters: what a typed line adds, which cards can come next, and what it asks."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from baopen.cards import DECK, HAND_SIZE, KITTY_SIZE, SEATS, SMALL_RANKS, SUITS, Cards
from baopen.engine.planes import in_natural_layout
from baopen.errors import InputError
from baopen.game.auction import USER, Auction, auction_for_bid, auction_for_bury, checked_seat
from baopen.game.card_play import forcible_parts, trick_of
from baopen.game.game import Declaration
from baopen.game.position import check_play
from baopen.game.progress import DealInProgress
from baopen.game.refusals import side_suit, suit_of
from baopen.game.view import View
from baopen.notation import SpokenCalls, parse_bury, parse_calls, parse_seat, parse_suit
from baopen.notation.cards import count_noted, noted_cards, parse_held
from baopen.notation.grammar import SMALL
from baopen.notation.marks import SEAT_NAMES
from baopen.notation.noted_plays import read_plays
from baopen.notation.plays import THROW_FAILED, Play
from baopen.players.guessing.certain import check_possible, possible_cards
from baopen.quoting import quoted

_AFTER_TRUMP = re.compile(r"[\s,;，；]+")


def with_hand(deal: DealInProgress, hand: Cards, kitty: Cards) -> DealInProgress:
    return replace(deal, hands=(hand, *deal.hands[1:]), kitty=kitty)


def with_cards(deal: DealInProgress, added: Cards) -> DealInProgress:
    """More of the hand or, once that is whole, of the kitty."""
    hand = deal.hands[USER]
    room = HAND_SIZE - len(hand) or KITTY_SIZE - len(deal.kitty)
    if not added:
        raise InputError("coach.cards_wanted", count=room)
    if len(added) > room:
        raise InputError("coach.too_many", added=len(added), room=room)
    if deal.wanted == "hand":
        return with_hand(deal, hand + added, deal.kitty)
    return replace(deal, kitty=deal.kitty + added)


def with_opening(deal: DealInProgress, line: str) -> DealInProgress:
    """The seat that calls first, or else the calls that came before the user's first turn."""
    with suppress(InputError):
        return replace(deal, first_bidder=parse_seat(line or USER))
    try:
        auction = auction_for_bid(line)
    except InputError:
        raise InputError("coach.not_a_seat", found=quoted(line)) from None
    return replace(deal, first_bidder=auction.first_bidder, moves=auction.calls)


def with_calls(deal: DealInProgress, line: str) -> DealInProgress:
    calls = parse_calls(line)
    if not calls:
        raise InputError("coach.call_wanted")
    SpokenCalls(line).check_first_caller(deal.turn or USER)
    return deal.after(*calls)


def with_declaration(deal: DealInProgress, line: str, advised: Declaration | None) -> DealInProgress:
    """A trump, and the user's bury. If some are `advised`, they may come one at a time, or be left out."""
    if deal.declarer != USER:
        if not line:
            raise InputError("coach.trump_wanted")
        return deal.after(Declaration(parse_suit(line)))
    first, *rest = _AFTER_TRUMP.split(line, maxsplit=1)
    if advised is None:
        return deal.after(Declaration(parse_suit(first), read_bury("".join(rest), deal.view().hand)))
    if not line:
        return deal.after(advised)
    trump = advised.trump
    if deal.wanted == "declaration":
        if _is_suit(line):
            return deal.after(Declaration(parse_suit(line)))
        # In "红桃 A K 梅花 5", the first word is the suit of some cards.
        if _is_suit(first) and count_noted(rest[0]):
            trump, line = parse_suit(first), rest[0]
        elif not count_noted(line) and not any(map(str.isdigit, line)) and not rest:
            raise InputError("coach.declaration_wanted", found=quoted(line))
    return deal.after(Declaration(trump, read_bury(parse_held(line, trump), deal.view().hand)))


def with_plays(deal: DealInProgress, line: str, default: Cards | None = None) -> DealInProgress:
    """One or more plays, all or none of which are taken. `> CARDS` says what stood of the last throw."""
    if THROW_FAILED.match(line) and throw_may_fail(deal):
        deal, line = deal.undo(), f"{deal.noted_plays[-1]} {line}"
    elif default and (not line or THROW_FAILED.match(line)):
        line = f"{default} {line}"
    earlier = deal.noted_plays
    for reading in read_plays(line, str(deal.view().trump), earlier):
        try:
            return _after_plays(deal, reading[len(earlier) :])
        except InputError as error:
            refusal = error
    raise refusal


def _after_plays(deal: DealInProgress, plays: Sequence[Play]) -> DealInProgress:
    if not plays:
        raise InputError("coach.play_wanted")
    try:
        after = deal.after(*plays)
    except InputError:
        # The user's own play is refused in words for its player.
        if deal.turn == USER and not plays[0].has_small and plays[0].name in ("", SEAT_NAMES[USER]):
            check_play(deal.view(), plays[0].attempted.known)
        raise
    if after.wanted:
        _check_possible(after.view())
    return after


def throw_may_fail(deal: DealInProgress) -> bool:
    """Whether the last play is a throw that nobody has followed yet, entered as if it stood."""
    if deal.declaration is None or len(deal.plays) % SEATS != 1 or (lead := deal.noted_plays[-1]).failed:
        return False
    if lead.has_small:
        return len(lead.stood) > 1
    return bool(forcible_parts(lead.stood.known, deal.declaration.trump, deal.rules))


def _check_possible(view: View) -> None:
    """Refuses plays that no deal of the unseen cards fits."""
    try:
        check_possible(view)
    except InputError as error:
        last_trick = trick_of(len(view.history) - 1)
        if error.key == "guessing.no_throw" and error.arguments.get("trick") == last_trick:
            raise InputError("coach.throw_must_fail", cards=error.arguments["cards"]) from None
        raise


def read_bury(text: str | Cards, held: Cards) -> Cards:
    bury = parse_bury(text)
    if not bury <= held:
        raise InputError("playing.illegal_not_held", missing=str(bury - held))
    return bury


def _is_suit(text: str) -> bool:
    with suppress(InputError):
        return bool(parse_suit(text))
    return False


def cards_on_offer(deal: DealInProgress) -> Counter[str]:
    """The most copies of each card that the seat to play could hold. A small club is `Cx`."""
    view = deal.view()
    if view.assumed:
        return _on_offer_whatever_the_small_ones(deal)
    pile = (checked_seat(view.turn) - checked_seat(view.declarer)) % SEATS
    possible = Cards.from_planes(in_natural_layout(possible_cards(view)[pile], SUITS.index(view.trump)))
    return Counter(possible) + _small_ones(possible)


def _on_offer_whatever_the_small_ones(deal: DealInProgress) -> Counter[str]:
    """An x may yet turn out to be another card, so only what was seen, and the voids, are certain."""
    view, trump = deal.view(), str(deal.view().trump)
    voids = set()
    for at, (seat, _, stood) in enumerate(view.history):
        led = side_suit(view.history[at - at % SEATS].stood, trump)
        if seat == view.turn and stood.in_suit(led, trump) != stood:
            voids.add(led)
    seen = noted_cards([*view.hand, *view.bury, *(card for play in deal.noted_plays for card in play.stood)])
    possible = Cards.of(card for card in DECK - seen.known if suit_of(card, trump) not in voids)
    smalls = _small_ones(possible) - Counter(suit + SMALL for suit in seen.small)
    left = (card for card in possible if card[1] not in SMALL_RANKS or smalls[card[0] + SMALL])
    return Counter(left) + smalls


def _small_ones(cards: Cards) -> Counter[str]:
    return Counter(card[0] + SMALL for card in cards if card[1] in SMALL_RANKS)


def parts_that_may_stand(throw: Cards, deal: DealInProgress) -> list[Cards]:
    """What is led if this lead fails, for each way in which it can."""
    trump = str(deal.view().trump)
    parts = forcible_parts(throw.known, trump, deal.rules)
    if throw.small and len(throw) > 1:
        parts[1] = noted_cards([throw.small[0] + SMALL])
    return [parts[size] for size in sorted(parts)]


def possible_winners(deal: DealInProgress) -> list[int]:
    """The seats that may have won the trick that has just ended, if its x's leave that open."""
    trick = [play.stood for play in deal.noted_plays[-SEATS:]]
    if len(deal.noted_plays) % SEATS or not (smalls := "".join(play.small for play in trick)):
        return []
    low = {suit + rank for suit in smalls for rank in (SMALL, "5", *SMALL_RANKS)}
    seats = [turn.seat for turn in deal.view().history[-SEATS:]]
    rivals = [seat for seat, play in zip(seats, trick, strict=True) if low.issuperset(play)]
    if deal.view().tricks[-1].winner not in rivals:
        return []
    winners = [seat for seat in rivals if _may_have_won(deal, seat)]
    return winners if len(winners) > 1 else []


def _may_have_won(deal: DealInProgress, seat: int) -> bool:
    with suppress(InputError):
        return deal.won_by(seat).view().tricks[-1].winner == seat
    return False


def is_out_of_the_auction(deal: DealInProgress) -> bool:
    """Whether the user can no longer declare."""
    return USER in (deal.auction or Auction()).passed or deal.declarer not in (USER, None)


def view_asked(deal: DealInProgress) -> View | None:
    """The view to advise on, if any. All 33 cards ask for the bury, even without the end of the auction."""
    if deal.wanted in ("hand", "kitty"):
        return None
    if deal.declaration or not deal.kitty:
        return deal.view() if deal.turn == USER else None
    if is_out_of_the_auction(deal) or (deal.auction or Auction()).high_bidder not in (USER, None):
        return None
    auction = auction_for_bury(deal.auction.calls) if deal.auction and deal.auction.high else None
    cards, bid = deal.hands[USER] + deal.kitty, auction.high if auction else None
    return View(USER, cards, Cards(), USER, bid, None, deal.rules, auction=auction, kitty=deal.kitty)
