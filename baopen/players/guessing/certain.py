"""What a seat knows for certain: the history of a deal, and the bounds that it puts on the other piles.

Nothing here restates a rule. The engine simply judges a past turn again, with guessed cards.
"""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, islice
from random import Random
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from baopen.cards import HAND_SIZE, KITTY_SIZE, SEATS, SUITS
from baopen.compiler.bits import lowest_bit
from baopen.compiler.jit import inlined, kernel, outlined
from baopen.compiler.structs import layout_of, on_stack
from baopen.engine.planes import (
    NO_CARDS,
    SUIT_MASKS,
    Ints,
    Ints2D,
    Ints3D,
    Planes,
    add,
    count,
    in_trump_layout,
    load,
    one_card,
    remove,
    store,
    suit_mask,
    suit_of,
)
from baopen.engine.state import (
    DECLARER,
    STATE_LAYOUT,
    States,
    new_hands,
    options_of,
    start_deal,
    unseen_cards,
)
from baopen.engine.tricks import LEGAL, fault_of, lead_that_stands, make_follow, make_lead
from baopen.errors import InputError
from baopen.game.auction import checked_seat
from baopen.game.view import View
from baopen.rules import BID_STEP, LOWEST_BID

BURY = SEATS
PILES = SEATS + 1
MOST_TURNS = SEATS * HAND_SIZE
NO_AUCTION, NO_SUCH_CALL, FIRST_LEVEL = range(3)
LEVEL = 2 * BID_STEP
MOST_ATTEMPTS = 20_000  # some seconds; only a history that is impossible in a tangled way comes near


class History(NamedTuple):
    """`states` and `later` have a row for the start of each turn, and a last one for now."""

    attempted: Ints2D
    stood: Ints2D
    states: States
    later: Ints3D  # [turn, seat]: all that the seat plays from that turn on
    calls: Ints2D  # [seat]: the levels of the bids reached and refused; only the declarer's row is filled


def empty_history(turns: int) -> History:
    plays = np.zeros((2, turns, 2), np.int64)
    later, calls = np.zeros((turns + 1, SEATS, 2), np.int64), np.zeros((SEATS, 2), np.int64)
    return History(plays[0], plays[1], np.zeros(turns + 1, STATE_LAYOUT), later, calls)


def declarers_calls(bid: int | None, boldness: int = 0) -> tuple[int, int]:
    """The declarer's row of `History.calls`. `bid` won the auction, or is None if the auction is unknown."""
    if bid is None:
        return NO_AUCTION, NO_AUCTION
    return FIRST_LEVEL + max(0, bid - boldness - LOWEST_BID) // LEVEL, NO_SUCH_CALL


@inlined
def retrace(history: History, options: int) -> None:
    """Fills `states` and `later` from the plays."""
    attempted, stood, states, later, _ = history
    no_hands = new_hands()
    for seat in range(SEATS):
        store(no_hands.cards, seat, NO_CARDS)
        store(later[len(stood)], seat, NO_CARDS)
    start_deal(states[0], options, HAND_SIZE)
    for turn in range(len(stood)):
        states[turn + 1] = states[turn]
        if states[turn].position:
            make_follow(states[turn + 1], no_hands, load(stood, turn))
        else:
            make_lead(states[turn + 1], no_hands, load(attempted, turn), load(stood, turn))
    for turn in range(len(stood) - 1, -1, -1):
        for seat in range(SEATS):
            played = load(stood, turn) if seat == states[turn].turn else NO_CARDS
            store(later[turn], seat, add(load(later[turn + 1], seat), played))


# TOO_STRONG: the seat would have had to follow otherwise, or a lesser part of the throw would have failed.
# TOO_WEAK: nobody could have beaten the part that did fail. More cards only move a turn toward TOO_STRONG.
FITS, TOO_STRONG, TOO_WEAK = range(3)


class Knowledge:
    """Each pile holds at least its `least`, and at most its `most`. For a visible pile they are equal."""

    least: Annotated[Ints, (PILES, 2)]
    most: Annotated[Ints, (PILES, 2)]
    sizes: Annotated[Ints, (PILES,)]
    hidden_piles: int  # a bit for each
    # Tractors and failed throws bind several cards at once, so these turns are judged for every guess.
    open_turns: Annotated[Ints, (MOST_TURNS,)]
    open_count: int


class Piles:
    cards: Annotated[Ints, (PILES, 2)]


OneKnowledge = Annotated[NDArray[np.void], Knowledge]
new_knowledge, new_piles = on_stack(Knowledge), on_stack(Piles)


@inlined
def _suit_led(history: History, turn: int) -> int:
    """The mask of the only cards that bear on a turn."""
    return suit_mask(suit_of(history.stood[turn - history.states[turn].position, 0]))


@inlined
def _forced_first(part: Planes, other: Planes) -> bool:
    """Whether a throw in which both parts are beaten must play `part`."""
    if count(part) != count(other):
        return count(part) < count(other)
    return lowest_bit(part.once) < lowest_bit(other.once)


@outlined
def _judge_turn(history: History, turn: int, piles: Ints) -> int:
    """FITS, TOO_STRONG or TOO_WEAK, if the piles hold these cards now."""
    state, hands, stood = history.states[turn], new_hands(), load(history.stood, turn)
    for seat in range(SEATS):
        store(hands.cards, seat, add(load(piles, seat), load(history.later[turn], seat)))
    if state.position:
        return FITS if fault_of(state, load(hands.cards, state.turn), stood) == LEGAL else TOO_STRONG
    would_stand = lead_that_stands(state, hands, load(history.attempted, turn))
    if would_stand.once == stood.once and would_stand.twice == stood.twice:
        return FITS
    return TOO_STRONG if _forced_first(would_stand, stood) else TOO_WEAK


@kernel
def _judge_turns(history: History, piles: Ints2D, verdicts: Ints) -> None:
    for turn in range(len(verdicts)):
        verdicts[turn] = _judge_turn(history, turn, piles)


@inlined
def open_turns_fit(history: History, known: Knowledge, piles: Ints, moved: int) -> bool:
    """Whether piles that did fit the open turns still do, after the cards of the mask `moved` were moved."""
    for place in range(known.open_count):
        turn = known.open_turns[place]
        if _suit_led(history, turn) & moved and _judge_turn(history, turn, piles) != FITS:
            return False
    return True


@inlined
def _rule_out(history: History, turn: int, known: Knowledge, seat: int) -> None:
    """Takes from a seat's `most` each card, and each pair, that would alone have changed the turn."""
    probe = new_piles()
    for pile in range(SEATS):
        store(probe.cards, pile, NO_CARDS)
    cards = known.most[seat, 0] & _suit_led(history, turn)
    while cards:
        card = lowest_bit(cards)
        cards ^= card
        for copy in range(2):
            store(probe.cards, seat, Planes(card, card * copy))
            if known.most[seat, copy] & card and _judge_turn(history, turn, probe.cards) == TOO_STRONG:
                known.most[seat, copy] &= ~card
                known.most[seat, 1] &= ~card


@inlined
def _learn_from(history: History, turn: int, known: Knowledge) -> None:
    state, attempted = history.states[turn], load(history.attempted, turn)
    if state.position == 0:
        shown = remove(attempted, load(history.later[turn], state.turn))
        known.least[state.turn, 0] |= shown.once
        known.least[state.turn, 1] |= shown.twice
    is_throw = state.position == 0 and attempted.once & (attempted.once - 1)
    for seat in range(SEATS):
        is_bound = seat != state.turn if is_throw else seat == state.turn and state.position > 0
        if is_bound and (known.hidden_piles >> seat) & 1:
            _rule_out(history, turn, known, seat)


@outlined
def gather_knowledge(history: History, seat: int, hand: Planes, buried: Planes, known: Knowledge) -> None:
    turns = len(history.stood)
    unseen = unseen_cards(history.states[turns], hand, buried)
    known.hidden_piles = 0
    for pile in range(PILES):
        in_sight = pile == seat or (pile == BURY and seat == DECLARER)
        known.hidden_piles |= (not in_sight) << pile
        seen = buried if pile == BURY else hand
        store(known.least, pile, seen if in_sight else NO_CARDS)
        store(known.most, pile, seen if in_sight else unseen)
    for pile in range(SEATS):
        known.sizes[pile] = history.states[0].cards_left - count(load(history.later[0], pile))
    known.sizes[BURY] = KITTY_SIZE
    for turn in range(turns):
        _learn_from(history, turn, known)
    known.open_count = 0
    for turn in range(turns):
        known.open_turns[known.open_count] = turn
        weakest, strongest = _judge_turn(history, turn, known.least), _judge_turn(history, turn, known.most)
        known.open_count += weakest != FITS or strongest != FITS


@kernel
def _study(history: History, options: int, seat: int, seen: Ints2D, known: OneKnowledge) -> None:
    retrace(history, options)
    gather_knowledge(history, seat, load(seen, 0), load(seen, 1), known[0])


def pile_of(view: View, step: int = 0) -> int:
    """The pile of the view's seat, or of the seat so many steps after it."""
    return (view.seat + step - checked_seat(view.declarer)) % SEATS


def knowledge_of(view: View) -> tuple[History, OneKnowledge]:
    history, known = empty_history(len(view.history)), np.zeros(1, layout_of(Knowledge))
    trump = SUITS.index(view.trump)
    plays = [(attempted.planes, stood.planes) for _, attempted, stood in view.history]
    history.attempted[:], history.stood[:] = in_trump_layout(plays, trump).reshape(-1, 2, 2).swapaxes(0, 1)
    seen = in_trump_layout([view.hand.planes, view.bury.planes], trump)
    _study(history, options_of(view.rules), pile_of(view), seen, known)
    return history, known


def possible_cards(view: View) -> Ints:
    """The planes of all that each pile may hold, as far as the plays prove."""
    return np.asarray(knowledge_of(view)[1]["most"][0])


class Bounds(NamedTuple):
    least: tuple[Planes, ...]
    most: tuple[Planes, ...]


def _each_card(plane: int) -> Iterator[int]:
    while plane:
        yield plane & -plane
        plane &= plane - 1


def _size(cards: Planes) -> int:
    return cards.once.bit_count() + cards.twice.bit_count()


def _holds(cards: Planes, part: Planes) -> bool:
    return not remove(part, cards).once


def _changed(piles: tuple[Planes, ...], pile: int, cards: Planes) -> tuple[Planes, ...]:
    return (*piles[:pile], cards, *piles[pile + 1 :])


class Dealer:
    """Finds a deal of the unplayed cards that fits a history.

    Bounds on single cards make a flow problem. A turn that constrains several cards at once is handled only
    when a deal breaks it, by trying each tighter bound that could mend it. So the search is complete, and
    nearly always takes one step.
    """

    def __init__(self, history: History, known: OneKnowledge, seed: int) -> None:
        self.history, self.sizes, self.luck = history, known["sizes"][0].tolist(), Random(seed)
        self.unplayed = Planes(*history.states[["unplayed_once", "unplayed_twice"]][-1].item())

    def deal(self, bounds: Bounds) -> Ints | None:
        attempts = islice(self._attempts(bounds), MOST_ATTEMPTS)
        return next((piles for piles in attempts if piles is not None), None)

    def _attempts(self, bounds: Bounds) -> Iterator[Ints | None]:
        piles = self._within(bounds)
        if piles is None:
            yield None
            return
        remedies = [
            list(self._weaker(turn, bounds, piles) if verdict == TOO_STRONG else self._stronger(turn, bounds))
            for turn, verdict in enumerate(self._verdicts(piles).tolist())
            if verdict != FITS
        ]
        yield None if remedies else np.array(piles, np.int64)
        fewest = min(remedies, key=len, default=[])
        for tighter in self.luck.sample(fewest, len(fewest)):
            yield from self._attempts(tighter)

    def _within(self, bounds: Bounds) -> tuple[Planes, ...] | None:
        piles, left = list(bounds.least), self.unplayed
        for least, most, size in zip(*bounds, self.sizes, strict=True):
            if not (_holds(left, least) and _holds(most, least) and _size(least) <= size):
                return None
            left = remove(left, least)
        room = [size - _size(cards) for size, cards in zip(self.sizes, piles, strict=True)]
        cards = [*_each_card(left.once), *_each_card(left.twice)]
        self.luck.shuffle(cards)
        order = self.luck.sample(range(PILES), PILES)
        for card in cards:
            if not _place(card, piles, room, bounds, order):
                return None
        return tuple(piles)

    def _verdicts(self, piles: tuple[Planes, ...]) -> Ints:
        verdicts = np.empty(len(self.history.stood), np.int64)
        _judge_turns(self.history, np.array(piles, np.int64), verdicts)
        return verdicts

    def _suit(self, turn: int) -> int:
        return next(mask for mask in SUIT_MASKS if mask & self.history.stood[turn - turn % SEATS, 0])

    def _weaker(self, turn: int, bounds: Bounds, piles: tuple[Planes, ...]) -> Iterator[Bounds]:
        """Strips the deal to the few cards that break the turn. Any deal that fits lacks one of them."""
        suit = self._suit(turn)
        for seat in range(SEATS):
            spare = remove(piles[seat], bounds.least[seat])
            for card in *_each_card(spare.twice & suit), *_each_card(spare.once & suit):
                without = _changed(piles, seat, remove(piles[seat], one_card(card)))
                if self._verdicts(without)[turn] == TOO_STRONG:
                    piles = without
        for seat, most in enumerate(bounds.most[:SEATS]):
            for card in _each_card(remove(piles[seat], bounds.least[seat]).once & suit):
                fewer = Planes(most.once & ~(card & ~piles[seat].twice), most.twice & ~card)
                yield bounds._replace(most=_changed(bounds.most, seat, fewer))

    def _stronger(self, turn: int, bounds: Bounds) -> Iterator[Bounds]:
        """Each way for a seat to have held something that beats the failed part of a throw."""
        failed, suit = Planes(*self.history.stood[turn].tolist()), self._suit(turn)
        for seat, least in enumerate(bounds.least[:SEATS]):
            played = Planes(*self.history.later[turn, seat].tolist())
            possible = add(bounds.most[seat], played)
            ranks = _each_card((possible.twice if failed.twice else possible.once) & suit)
            for plane in map(sum, combinations(ranks, failed.once.bit_count())):
                held = remove(Planes(plane, plane if failed.twice else 0), played)
                more = _changed(bounds.least, seat, Planes(least.once | held.once, least.twice | held.twice))
                if self._verdicts(more)[turn] == FITS:
                    yield bounds._replace(least=more)


def _place(card: int, piles: list[Planes], room: list[int], bounds: Bounds, order: list[int]) -> bool:
    """Gives a card to a pile with room. A full pile may take it too, if it can pass one on in turn."""
    paths: list[tuple[int, list[tuple[int, int]]]] = [(card, [])]
    unreached = list(order)
    for offered, path in paths:  # grows as it goes, breadth first
        for pile in unreached[:]:
            if taken := offered & remove(bounds.most[pile], piles[pile]).once:
                longer = [*path, (taken & -taken, pile)]
                if room[pile]:
                    room[pile] -= 1
                    _pass_along(longer, piles)
                    return True
                unreached.remove(pile)
                paths.append((remove(piles[pile], bounds.least[pile]).once, longer))
    return False


def _pass_along(path: list[tuple[int, int]], piles: list[Planes]) -> None:
    giver = None
    for card, taker in path:
        if giver is not None:
            piles[giver] = remove(piles[giver], one_card(card))
        piles[taker] = add(piles[taker], one_card(card))
        giver = taker


def first_deal(history: History, known: OneKnowledge, seed: int = 0) -> Ints | None:
    least, most = (tuple(map(Planes._make, known[name][0].tolist())) for name in Bounds._fields)
    return Dealer(history, known, seed).deal(Bounds(least, most))


def check_possible(view: View) -> None:
    """Refuses plays that no deal of the unseen cards fits, and names the first after which none does."""

    def fits_none(turn: int) -> bool:
        own = [stood for seat, _, stood in view.history[turn + 1 :] if seat == view.seat]
        earlier = replace(view, hand=sum(own, view.hand), history=view.history[: turn + 1])
        return first_deal(*knowledge_of(earlier)) is None

    if first_deal(*knowledge_of(view)) is not None:
        return
    turn = bisect_left(range(len(view.history) - 1), True, key=fits_none)
    seat, attempted, stood = view.history[turn]
    key = "guessing.no_follow"
    if turn % SEATS == 0:
        key = "guessing.no_throw" if attempted == stood else "guessing.no_failure"
    raise InputError(key, trick=turn // SEATS + 1, seat=(seat - view.seat) % SEATS, cards=str(attempted))
