"""Following deals at a real table, for the coach's prompt and the page alike.

An entry is a typed text or a tap. Each can be undone, and each changes the deal only if all of it is legal.
"""

import re
import time
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TypeAlias

from baopen.cards import DECK, HAND_SIZE, KITTY_SIZE, Cards
from baopen.coaching import entries
from baopen.coaching.mending import with_card_mended, with_move_mended
from baopen.errors import BaopenError, InputError
from baopen.game.auction import USER, checked_seat, next_first_bidder, seat_name
from baopen.game.game import Declaration
from baopen.game.progress import DealInProgress
from baopen.game.refusals import suit_of
from baopen.messages import Message, message
from baopen.notation import Call, card_warnings, parse_bid, parse_cards, parse_count, parse_seat
from baopen.notation.cards import cards_in_order, count_noted, noted_cards
from baopen.notation.grammar import SMALL
from baopen.notation.marks import SEAT_NAMES
from baopen.notation.plays import END_OF_PLAY
from baopen.quoting import printable
from baopen.rules import BID_STEP, Rules, account_of
from baopen.rules_file import with_settings
from baopen.store.deals import Ending, FollowedDeal
from baopen.store.folder import NoSuchDeal, Store, id_from

LONGEST_PAUSE = 6 * 60 * 60  # seconds between two deals of one evening
LONGEST_NAME, MOST_OF_A_HAND = 12, 18
WHOLE_HANDS = HAND_SIZE, HAND_SIZE + KITTY_SIZE  # without the kitty, and with it

Advised: TypeAlias = Call | Declaration | Cards | None


class Session:
    """One deal after another. `deal` is the one under way, and `save` stores all that has changed."""

    def __init__(self, store: Store, deal: FollowedDeal, *, knows_first_bidder: bool = False) -> None:
        """If it `knows_first_bidder`, the rules say who calls first after a finished deal of the evening."""
        self.store, self.deal, self._knows_first_bidder = store, deal, knows_first_bidder
        self._left: dict[str, FollowedDeal] = {}  # for a later deal, and not stored yet
        self._finished: FollowedDeal | None = None  # the last that was left with its score

    def enter(
        self, kind: str, text: str = "", advised: Advised = None, name: str = ""
    ) -> tuple[Message, ...]:
        """Takes an entry, which may lead on to the next deal or back to the one before. Returns any remarks.

        An empty text stands for what was `advised`. A next deal gets its id from the entry's `name`, so a
        request that is sent again leads to the same deal.
        """
        deal = self.deal
        remarks: tuple[Message, ...] = ()
        if kind == "undo" and not deal.can_undo:
            self._go_back()
            return ()
        if kind in ("undo", "redo"):
            self.deal = deal.undone() if kind == "undo" else deal.redone()
            return (message("web.score_withdrawn"),) if deal.is_in_totals and not self.deal.ending else ()
        if kind not in ("new", "new_evening") and not (kind == "text" and _is_next_hand(deal, text)):
            entry = _Entry(deal, advised)
            self.deal = replace(entry.take(kind, text), redo_steps=[])
            return entry.remarks
        if deal.is_blank and kind == "new":
            return ()
        following = self._following(id_from(f"{deal.id} {deal.revision} {name}"), kind != "new_evening")
        if kind == "text":
            entry = _Entry(following)
            following = entry.take(kind, text)
            following = replace(following, undo_steps=[]) if following.previous else following
            key = "web.next_hand" if following.previous else "web.next_hand_after_end"
            remarks = message(key), *entry.remarks
        self.deal, self._left[deal.id], self._finished = following, deal, deal if deal.ending else None
        return remarks

    def _following(self, deal_id: str, may_share_evening: bool) -> FollowedDeal:
        """Undo leads back only to an unfinished deal, so a tap too many takes no score out of History."""
        deal, progress = self.deal, self.deal.progress
        rules, ending = progress.rules, deal.ending
        previous = None if ending or deal.is_blank else deal.id
        if not may_share_evening or deal.is_guest or time.time() > deal.changed + LONGEST_PAUSE:
            return blank_deal(deal_id, rules, previous)
        first = None
        if self._knows_first_bidder and ending and {ending.declarer, progress.first_bidder} != {None}:
            first = next_first_bidder(progress.first_bidder or USER, ending.declarer, ending.score)
        following = FollowedDeal.beginning(deal_id, DealInProgress(first_bidder=first, rules=rules), previous)
        return replace(following, evening=deal.evening, names=deal.names)

    def reopen(self) -> tuple[Message, ...]:
        """From a blank deal, takes back the last entry of the deal that ended just before it."""
        if not (self.deal.is_blank and self._finished):
            raise InputError("coach.nothing_to_undo")
        finished, self._finished = self._finished, None
        self.deal = self._take_up(finished.id)
        return self.enter("undo")

    def _go_back(self) -> None:
        """Returns to the deal that was left for this one, which becomes blank."""
        deal = self.deal
        if not deal.previous or (previous := self._take_up(deal.previous)).ending:
            raise InputError("coach.nothing_to_undo")
        blank = deal.after(DealInProgress(rules=deal.progress.rules))
        self.deal, self._left[deal.id] = previous, replace(blank, undo_steps=[], previous=None, touched=0.0)

    def _take_up(self, deal_id: str) -> FollowedDeal:
        if deal_id in self._left:
            return self._left.pop(deal_id)
        if not self.store.has(FollowedDeal, deal_id):
            raise InputError("coach.nothing_to_undo")
        return self.store.load(FollowedDeal, deal_id)

    def save(self, request: str = "") -> None:
        """`request` names the entries since the last save, so that a repeat of them can be recognized."""
        for left in list(self._left.values()):
            self._store_if_changed(left)
            del self._left[left.id]
        now, deal = time.time(), replace(self.deal, is_guest=self.deal.is_guest and not self.deal.picked)
        touched = 0.0 if deal.is_guest else now
        self.deal = self.store.save(
            replace(deal, revision=deal.revision + 1, changed=now, touched=touched, last_request=request)
        )

    def _store_if_changed(self, deal: FollowedDeal) -> None:
        """A new version of a deal that was merely left would undo its deletion on another device."""
        with suppress(NoSuchDeal):
            if self.store.load(FollowedDeal, deal.id) == deal:
                return
        self.store.save(deal)

    def catch_up(self) -> bool:
        """Takes over what another program has entered in this deal meanwhile, and says if there was any."""
        with suppress(BaopenError, OSError):
            if (stored := self.store.load(FollowedDeal, self.deal.id)).revision > self.deal.revision:
                self.deal = stored
                return True
        return False


def blank_deal(deal_id: str, rules: Rules, previous: str | None = None) -> FollowedDeal:
    return FollowedDeal.beginning(deal_id, DealInProgress(rules=rules), previous)


def _is_next_hand(deal: FollowedDeal, text: str) -> bool:
    """Whether a text is the hand of another deal. A hand that is not whole yet is only replaced."""
    is_under_way = deal.wanted != "hand" or bool(deal.progress.moves)
    return is_under_way and _resembles_a_hand(deal, text) and count_noted(text) in WHOLE_HANDS


def _resembles_a_hand(deal: FollowedDeal, text: str) -> bool:
    """Whether a text has about a hand's worth of cards, even with a slip among them."""
    if deal.wanted == "play" and END_OF_PLAY.search(text):
        return False
    has_suits = re.search("[SHCD♠♥♣♦黑红紅梅方]", text)
    ranks = len(re.findall("10|[2-9AKQJT王]", text)) if has_suits else 0
    return max(count_noted(text), ranks) >= MOST_OF_A_HAND


def keys_on_offer(deal: FollowedDeal) -> Counter[str]:
    """The most copies of each card that the pile which is being tapped in can have."""
    progress = deal.progress
    if deal.wanted in ("hand", "kitty"):
        return Counter(DECK - (progress.kitty if deal.wanted == "hand" else progress.hands[USER]))
    if deal.wanted != "play" or progress.turn == USER:
        return Counter()
    offered, view = entries.cards_on_offer(progress), progress.view()
    if not deal.picked or view.on_table:
        return offered
    suit = partial(suit_of, trump=str(view.trump))  # A lead is of one suit.
    return Counter({card: copies for card, copies in offered.items() if suit(card) == suit(deal.picked[0])})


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


class _Entry:
    """Reads one entry into a deal. The method `on_KIND` takes that kind, and returns the changed deal.

    `remarks` then holds what the user should know of how it was read.
    """

    def __init__(self, deal: FollowedDeal, advised: Advised = None) -> None:
        self.deal, self.progress, self.advised = deal, deal.progress, advised
        self.remarks: tuple[Message, ...] = ()

    def take(self, kind: str, text: str) -> FollowedDeal:
        if self.deal.is_closed and kind not in ("close", "name"):
            raise InputError("game.stage_finished")
        if not hasattr(self, f"on_{kind}"):
            raise InputError("web.bad_request")
        entered: FollowedDeal = getattr(self, f"on_{kind}")(text)
        return entered if kind in ("text", "play") else self._without_stray_kitty(entered)

    def _without_stray_kitty(self, entered: FollowedDeal) -> FollowedDeal:
        """A kitty that was entered early cannot stay once the user is out of the auction."""
        progress = entered.progress
        if entered.is_closed or not (progress.kitty and entries.is_out_of_the_auction(progress)):
            return entered
        self.remarks = (message("web.kitty_dropped"),)
        return self.deal.after(replace(progress, kitty=Cards()))

    def _expect(self, *wanted: str) -> None:
        """On a slow link, a tap can be meant for a stage that the deal has left."""
        if self.deal.wanted not in wanted:
            raise InputError("web.not_now")

    def on_text(self, text: str) -> FollowedDeal:
        try:
            return self._read(text.strip())
        except InputError:
            if self.deal.wanted != "hand" and _resembles_a_hand(self.deal, text):
                raise InputError("web.neither_hand_nor_kitty", count=len(parse_cards(text))) from None
            raise

    def _read(self, text: str) -> FollowedDeal:
        """Reads a text as whatever the deal wants next. During the auction, eight cards are the kitty."""
        deal, progress, advised = self.deal, self.progress, self.advised
        if deal.wanted == "play":
            if deal.winner is not None and text and not re.search("[:：]", text):
                text = f"{SEAT_NAMES[deal.winner]}: {text}"
            default = advised if isinstance(advised, Cards) else None
            return deal.after(entries.with_plays(progress, text, default))
        if deal.wanted in ("declaration", "bury"):
            return self.on_declare(text)
        # Cards with a slip among them are still cards, so that the error names the slip.
        if deal.wanted in ("first_bidder", "call") and not any(map(count_noted, (text, *text.split()))):
            read = entries.with_calls if deal.wanted == "call" else entries.with_opening
            return self._without_stray_kitty(deal.after(read(progress, text or str(advised or ""))))
        if deal.wanted is None:
            raise InputError("game.stage_finished")
        cards, self.remarks = parse_cards(text), tuple(card_warnings(text))
        if deal.wanted == "hand" and len(cards) in WHOLE_HANDS:
            progress = entries.with_hand(progress, *dealt_and_drawn(text))
        elif deal.wanted in ("hand", "kitty"):
            return deal.after(entries.with_cards(progress, cards))
        elif len(cards) == KITTY_SIZE:
            progress = replace(progress, kitty=cards)
        else:
            raise InputError("web.neither_hand_nor_kitty", count=len(cards))
        if progress.kitty:
            self.remarks += (message("web.read_as_kitty", cards=str(progress.kitty)),)
        return self._without_stray_kitty(deal.after(progress))

    def on_add(self, card: str) -> FollowedDeal:
        """A follow is entered with its last card."""
        deal, progress = self.deal, self.progress
        if deal.wanted in ("hand", "kitty"):
            return deal.after(entries.with_cards(progress, Cards.of([card])))
        if deal.wanted in ("first_bidder", "call"):
            raise InputError("web.hand_is_whole")
        self._expect("play")
        turn, picked = checked_seat(progress.turn), [*deal.picked, card]
        offered = Counter(progress.view().hand) if turn == USER else keys_on_offer(deal)
        if picked.count(card) <= offered[card]:
            is_whole = len(picked) == cards_due(deal)
            return self._play(" ".join(picked)) if is_whole else replace(deal, picked=picked)
        if turn != USER and picked.count(card) <= entries.cards_on_offer(progress)[card]:
            raise InputError("web.lead_of_one_suit")
        if card.endswith(SMALL):
            raise InputError("web.no_small_left", seat=seat_name(turn))
        raise InputError("web.cannot_hold", seat=seat_name(turn), card=str(Cards.of([card])))

    def on_remove(self, card: str) -> FollowedDeal:
        """Takes a card off the play that is being tapped in, or else off the kitty or the hand."""
        deal, progress = self.deal, self.progress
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
        return deal.after(entries.with_hand(progress, progress.hands[USER] - wrong, progress.kitty))

    def on_swap(self, text: str) -> FollowedDeal:
        """Mends one of the user's cards at any stage. The text is the wrong card, and then the right one."""
        wrong, _, right = text.partition(" ")
        return self.deal.after(with_card_mended(self.progress, wrong, right))

    def on_mend(self, text: str) -> FollowedDeal:
        """The text is a move's place, what is wrong in it, and what is right."""
        if len(words := text.split()) != 3:
            raise InputError("web.bad_request")
        mended = self.deal.after(with_move_mended(self.progress, parse_count(words[0]), words[1], words[2]))
        return replace(mended, picked=self.deal.picked if mended.progress.turn == self.progress.turn else [])

    def on_winner(self, seat: str) -> FollowedDeal:
        if parse_seat(seat) not in entries.possible_winners(self.progress):
            raise InputError("web.not_now")
        return self.deal.won_by(parse_seat(seat))

    def on_close(self, text: str) -> FollowedDeal:
        """The text is the declarer's seat, the bid and the score; or nothing, if all four passed."""
        if not text:
            return self.deal.closed(Ending(declarer=None, bid=None, trump=None, account=0))
        if not (found := re.fullmatch(r"(\d) (\d+) (-?\d{1,3})", text)) or int(found[3]) % BID_STEP:
            raise InputError("web.bad_score")
        declarer, bid, declaration = parse_seat(found[1]), parse_bid(found[2]), self.progress.declaration
        trump = declaration.trump if declaration and declarer == self.progress.declarer else None
        account = account_of(int(found[3]), declarer == USER)
        return self.deal.closed(Ending(declarer=declarer, bid=bid, trump=trump, account=account))

    def on_name(self, text: str) -> FollowedDeal:
        seat, _, name = text.partition(" ")
        names = list(self.deal.names)
        names[parse_seat(seat)] = printable(name.strip())[:LONGEST_NAME]
        return replace(self.deal, names=names)

    def on_rules(self, settings: str) -> FollowedDeal:
        return self.deal.after(replace(self.progress, rules=with_settings(Rules(), settings.split())))

    def on_first(self, seat: str) -> FollowedDeal:
        self._expect("first_bidder")
        return self.on_mend_first(seat)

    def on_mend_first(self, seat: str) -> FollowedDeal:
        return self.deal.after(replace(self.progress, first_bidder=parse_seat(seat)))

    def on_call(self, call: str) -> FollowedDeal:
        self._expect("call")
        return self.deal.after(entries.with_calls(self.progress, call))

    def on_declare(self, text: str) -> FollowedDeal:
        """The text is the trump, and then the bury if that is the user's."""
        self._expect("declaration", "bury")
        advised = self.advised if isinstance(self.advised, Declaration) else None
        return self.deal.after(entries.with_declaration(self.progress, text, advised))

    def on_play(self, cards: str) -> FollowedDeal:
        """Plays these cards, or else those that were tapped in.

        A throw that cannot have stood waits on the table, for the user to say what was led instead.
        """
        try:
            return self._play(cards or " ".join(self.deal.picked))
        except InputError:
            if self.deal.wanted == "play" and not cards_due(self.deal):
                thrown = replace(self.deal, picked=list(parse_cards(cards)) or self.deal.picked)
                for part in entries.parts_that_may_stand(noted_cards(thrown.picked), self.progress):
                    with suppress(InputError):
                        _Entry(thrown).on_fail(str(part))
                        self.remarks = (message("web.throw_must_fail"),)
                        return thrown
            raise

    def on_fail(self, stood: str) -> FollowedDeal:
        """Says what stood of the throw that is being tapped in, or that was just entered."""
        if self.deal.picked:
            return self._play(f"{' '.join(self.deal.picked)} > {stood}")
        self._expect("play")
        return self.deal.after(entries.with_plays(self.progress, f"> {stood}"))

    def _play(self, play: str) -> FollowedDeal:
        self._expect("play")
        if play and self.progress.view().assumed and not self.progress.view().on_table:
            # Other ranks for the x's could give the last trick to another seat, unless the leader is named.
            play = f"{SEAT_NAMES[checked_seat(self.progress.turn)]}: {play}"
        return self.deal.after(entries.with_plays(self.progress, play))
