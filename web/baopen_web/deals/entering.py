"""What each tap, and each typed text, does to a deal that is being followed."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from baopen.advice.coaching import entries
from baopen.advice.coaching.offers import cards_on_offer, of_one_suit, parts_that_may_stand
from baopen.cards import DECK, HAND_SIZE, KITTY_SIZE, Cards
from baopen.errors import InputError
from baopen.game.auction import USER, checked_seat, seat_name
from baopen.game.progress import DealInProgress, Declaration
from baopen.messages import Message, message
from baopen.notation import card_warnings, parse_cards, parse_seat, parse_suit
from baopen.notation.cards import cards_in_order
from baopen.notation.names import SEAT_NAMES
from baopen.notation.noted_cards import NotedCards, count_noted
from baopen.notation.plays import END_OF_PLAY
from baopen.notation.words import SMALL
from baopen.rules import Rules
from baopen.rules_file import with_settings
from baopen_web.deals.followed import FollowedDeal
from baopen_web.deals.questions import is_out_of_the_auction


class Entered(NamedTuple):
    """The deal after an entry, and what the user should know of how it was read."""

    deal: FollowedDeal
    remarks: tuple[Message, ...] = ()


def after_entry(deal: FollowedDeal, kind: str, text: str) -> Entered:
    if kind == "text":
        return _after_text(deal, text.strip())
    if kind == "play":
        return _after_play(deal, text)
    if kind not in _TAPS:
        raise InputError("web.bad_request")
    return _without_stray_kitty(deal, _TAPS[kind](deal, text))


def is_next_hand(deal: FollowedDeal, text: str) -> bool:
    """Whether a text is the hand of another deal. A hand that is not whole yet is only replaced."""
    is_under_way = deal.wanted != "hand" or deal.progress.first_bidder is not None
    may_be_plays = deal.wanted == "play" and END_OF_PLAY.search(text)
    return is_under_way and not may_be_plays and count_noted(text) in (HAND_SIZE, HAND_SIZE + KITTY_SIZE)


def keys_on_offer(deal: FollowedDeal) -> Counter[str]:
    """The most copies of each card that the pile which is being tapped in can have."""
    progress = deal.progress
    if deal.wanted in ("hand", "kitty"):
        return Counter(DECK - (progress.kitty if deal.wanted == "hand" else progress.hands[USER]))
    if deal.wanted != "play" or progress.turn == USER:
        return Counter()
    offered, view = cards_on_offer(progress), progress.view()
    return (
        offered if view.on_table or not deal.picked else of_one_suit(offered, deal.picked[0], str(view.trump))
    )


def cards_due(deal: FollowedDeal) -> int | None:
    """The size of the pile that is being tapped in. A lead has none."""
    if deal.wanted == "play":
        on_table = deal.progress.view().on_table
        return len(on_table[0].stood) if on_table else None
    return HAND_SIZE if deal.wanted == "hand" else KITTY_SIZE if deal.wanted == "kitty" else None


def dealt_and_drawn(text: str) -> tuple[Cards, Cards]:
    """A hand, which may go on into its kitty."""
    cards = cards_in_order(text)
    return Cards.of(cards[:HAND_SIZE]), Cards.of(cards[HAND_SIZE:])


def _add(deal: FollowedDeal, card: str) -> FollowedDeal:
    """A follow is entered with its last card."""
    if deal.wanted in ("hand", "kitty"):
        return deal.after(_with_more(deal, Cards.of([card])))
    if deal.wanted in ("first_bidder", "call"):
        raise InputError("web.hand_is_whole")
    _expect(deal, "play")
    turn = checked_seat(deal.progress.turn)
    if (
        deal.picked.count(card)
        >= (Counter(deal.progress.view().hand) if turn == USER else keys_on_offer(deal))[card]
    ):
        raise _not_on_offer(deal, card, turn)
    deal = replace(deal, picked=[*deal.picked, card])
    return _play(deal, "") if len(deal.picked) == cards_due(deal) else deal


def _not_on_offer(deal: FollowedDeal, card: str, seat: int) -> InputError:
    if seat != USER and deal.picked.count(card) < cards_on_offer(deal.progress)[card]:
        return InputError("web.lead_of_one_suit")
    if card.endswith(SMALL):
        return InputError("web.no_small_left", seat=seat_name(seat))
    return InputError("web.cannot_hold", seat=seat_name(seat), card=str(Cards.of([card])))


def _remove(deal: FollowedDeal, card: str) -> FollowedDeal:
    """Takes a card off the play that is being tapped in, or else off the kitty or the hand."""
    progress = deal.progress
    if card in deal.picked:
        at = deal.picked.index(card)
        return replace(deal, picked=deal.picked[:at] + deal.picked[at + 1 :])
    if progress.declaration:
        raise InputError("web.not_now")
    wrong = Cards.of([card])
    if deal.wanted != "hand" and wrong <= progress.kitty:
        return deal.after(replace(progress, kitty=progress.kitty - wrong))
    if not wrong <= progress.hands[USER]:
        raise InputError("playing.illegal_not_held", missing=card)
    return deal.after(_with_hand(progress, progress.hands[USER] - wrong))


def _swap(deal: FollowedDeal, text: str) -> FollowedDeal:
    """Mends one of the user's cards at any stage. The text is the wrong card, and then the right one."""
    progress, (wrong, _, right) = deal.progress, text.partition(" ")
    out, into = Cards.of([wrong]), Cards.of([right])
    if out <= progress.hands[USER]:
        return deal.after(_with_hand(progress, progress.hands[USER] - out + into))
    if out <= progress.kitty:
        return deal.after(replace(progress, kitty=progress.kitty - out + into))
    raise InputError("playing.illegal_not_held", missing=wrong)


def _first(deal: FollowedDeal, seat: str) -> FollowedDeal:
    _expect(deal, "first_bidder")
    return deal.after(replace(deal.progress, first_bidder=parse_seat(seat)))


def _call(deal: FollowedDeal, call: str) -> FollowedDeal:
    _expect(deal, "call")
    return deal.after(entries.with_calls(deal.progress, call))


def _declare(deal: FollowedDeal, text: str) -> FollowedDeal:
    """The text is the trump, and then the bury if that is the user's."""
    _expect(deal, "declaration")
    progress, (trump, _, bury) = deal.progress, text.partition(" ")
    if progress.declarer != USER:
        return deal.after(entries.with_trump(progress, text))
    return deal.after(
        progress.after(Declaration(parse_suit(trump), entries.read_bury(bury, progress.view().hand)))
    )


def _after_play(deal: FollowedDeal, cards: str) -> Entered:
    """A throw that cannot have stood waits on the table, for the user to say what was led instead."""
    try:
        return Entered(_play(deal, cards))
    except InputError:
        if deal.wanted == "play" and not cards_due(deal):
            thrown = replace(deal, picked=list(parse_cards(cards)) or deal.picked)
            for part in parts_that_may_stand(NotedCards.of(thrown.picked), deal.progress):
                with suppress(InputError):
                    _fail(thrown, str(part))
                    return Entered(thrown, (message("web.throw_must_fail"),))
        raise


def _play(deal: FollowedDeal, cards: str) -> FollowedDeal:
    """Plays these cards, or else those that were tapped in."""
    _expect(deal, "play")
    progress, play = deal.progress, cards or " ".join(deal.picked)
    if play and progress.view().assumed and not progress.view().on_table:
        # Other ranks for the x's could give the last trick to another seat, unless the leader is named.
        play = f"{SEAT_NAMES[checked_seat(progress.turn)]}: {play}"
    return deal.after(entries.with_plays(progress, play))


def _fail(deal: FollowedDeal, stood: str) -> FollowedDeal:
    """Says what stood of the throw that is being tapped in, or that was just entered."""
    if deal.picked:
        return _play(deal, f"{' '.join(deal.picked)} > {stood}")
    _expect(deal, "play")
    return deal.after(entries.with_plays(deal.progress, f"> {stood}"))


def _set_rules(deal: FollowedDeal, settings: str) -> FollowedDeal:
    return deal.after(replace(deal.progress, rules=with_settings(Rules(), settings.split())))


_TAPS: dict[str, Callable[[FollowedDeal, str], FollowedDeal]] = {
    "add": _add,
    "remove": _remove,
    "swap": _swap,
    "first": _first,
    "call": _call,
    "declare": _declare,
    "fail": _fail,
    "rules": _set_rules,
    "undo": lambda deal, _: deal.undone(),
}


def _after_text(deal: FollowedDeal, text: str) -> Entered:
    """A text is what the coach's prompt would take at this point."""
    progress = deal.progress
    if deal.wanted == "play":
        return Entered(deal.after(entries.with_plays(progress, text)))
    if deal.wanted == "declaration":
        return Entered(_declare(deal, text))
    # Cards with a slip among them are still cards, so that the error names the slip.
    if deal.wanted in ("first_bidder", "call") and not any(map(count_noted, (text, *text.split()))):
        read = entries.with_calls if deal.wanted == "call" else entries.with_opening
        return _without_stray_kitty(deal, deal.after(read(progress, text)))
    if deal.wanted is None:
        raise InputError("game.stage_finished")
    cards, remarks = parse_cards(text), tuple(card_warnings(text))
    if deal.wanted == "hand" and len(cards) in (HAND_SIZE, HAND_SIZE + KITTY_SIZE):
        hand, kitty = dealt_and_drawn(text)
        progress = replace(progress, hands=(hand, *progress.hands[1:]), kitty=kitty)
    elif deal.wanted in ("hand", "kitty"):
        return Entered(deal.after(_with_more(deal, cards)), remarks)
    elif len(cards) == KITTY_SIZE:
        progress = replace(progress, kitty=cards)
    else:
        raise InputError("web.neither_hand_nor_kitty", count=len(cards))
    if progress.kitty:
        remarks += (message("web.read_as_kitty", cards=str(progress.kitty)),)
    entered = _without_stray_kitty(deal, deal.after(progress))
    return Entered(entered.deal, entered.remarks or remarks)


def _with_more(deal: FollowedDeal, cards: Cards) -> DealInProgress:
    progress = deal.progress
    pile = progress.hands[USER] if deal.wanted == "hand" else progress.kitty
    room = (cards_due(deal) or 0) - len(pile)
    if not 0 < len(cards) <= room:
        raise InputError("web.no_room", count=len(cards), room=room)
    return entries.with_cards(progress, str(cards))


def _with_hand(progress: DealInProgress, hand: Cards) -> DealInProgress:
    return replace(progress, hands=(hand, *progress.hands[1:]))


def _without_stray_kitty(before: FollowedDeal, deal: FollowedDeal) -> Entered:
    """A kitty that was entered early cannot stay once the user is out of the auction."""
    progress = deal.progress
    if not (progress.kitty and is_out_of_the_auction(progress)):
        return Entered(deal)
    return Entered(before.after(replace(progress, kitty=Cards())), (message("web.kitty_dropped"),))


def _expect(deal: FollowedDeal, wanted: str) -> None:
    """On a slow link, a tap can be meant for a stage that the deal has left."""
    if deal.wanted != wanted:
        raise InputError("web.not_now")
