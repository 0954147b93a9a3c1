"""How well some cards fit a noted deal, and simulated annealing for those that the note leaves open.

Seats count from the declarer, and cards are in the natural layout. The cards lie in *piles*:

    0-3    what each seat holds after the trick under way
    4      the bury
    5-7    the plays that the trick under way still lacks
    8 on   two for each play: what stood, and the attempt if that was a failed throw
"""

from typing import NamedTuple

from baopen.cards import HAND_SIZE, SEATS, SMALL_RANKS, SUIT_STRIDE
from baopen.compiler.bits import draw, lowest_bit, lowest_index, popcount
from baopen.compiler.jit import inlined, kernel, outlined
from baopen.engine.dealing import below, random_bit
from baopen.engine.planes import (
    ACES,
    DECK,
    NO_CARDS,
    ONE_SUIT,
    TRUMPS,
    Ints,
    Ints2D,
    Planes,
    above,
    add,
    count,
    count_in,
    load,
    one_card,
    ranks,
    remove,
    store,
    suit_mask,
    suit_of,
    with_trump,
)
from baopen.engine.scoring import outcome_of, price_of
from baopen.engine.state import DECLARER, Hands, PublicState, States, new_hands, start_deal
from baopen.engine.tractors import longest_tractor
from baopen.engine.tricks import LEGAL, SUIT_DUE, fault_of, lead_that_stands, make_follow, make_lead

BURY, LACKING, FIRST_PLAY = 4, 5, 8
SMALL_CARDS = ranks(SMALL_RANKS)
# What a listed hand is. The kitty's row comes after those of the seats.
NOT_LISTED, AT_START, HELD_NOW, WITH_BURY = range(4)
KITTY_ROW = SEATS
NO_SCORE = 1  # Scores are multiples of 5.
# What each assumption costs. A rank costs less than any of them, and a fault more.
RANK = 16
FAULT, THROW, PAIR, OTHER_TURN, WIN = (RANK * cost for cost in (120, 100, 56, 48, 16))
FIRST_TEMPERATURE = 28 * RANK


class Evidence(NamedTuple):
    """All that a note says, apart from the cards in the piles."""

    plays: Ints2D  # [play]: a bit for each seat that may have made it, and whether it has an x
    pairs: Ints  # [play]: how many pairs it shows
    listed: Ints2D  # [seat or KITTY_ROW]: what is listed, the planes of its known cards, its x's in each suit
    trump: int
    options: int
    bid: int
    score: int
    turns: int  # a bit for each seat that is expected to be next
    whole: bool  # whether the piles hold the unseen cards too


class Misfit(NamedTuple):
    """`faults` break a rule or contradict the note. `oddities` are choices that few players would make."""

    faults: int
    assumptions: int
    oddities: int


@inlined
def _third_copies(cards: Planes, more: Planes) -> int:
    return popcount(cards.twice & more.once) + popcount(cards.once & more.twice)


@inlined
def _union(cards: Planes, more: Planes) -> Planes:
    return Planes(cards.once | more.once, cards.twice | more.twice)


@inlined
def _small_count(listed: Ints, row: int) -> int:
    return int(listed[row, 3] + listed[row, 4] + listed[row, 5] + listed[row, 6])


@outlined
def _matches(listed: Ints, row: int, cards: Planes) -> int:
    """How many of these cards a listed hand or kitty accounts for."""
    others = remove(cards, Planes(listed[row, 1], listed[row, 2]))
    matched = count(cards) - count(others)
    for suit in range(4):
        small = SMALL_CARDS & (ONE_SUIT << (SUIT_STRIDE * suit))
        matched += min(count_in(others, small), listed[row, 3 + suit])
    return matched


@inlined
def _attempt(piles: Ints, play: int) -> Planes:
    row = FIRST_PLAY + 2 * play
    return load(piles, row + (piles[row + 1, 0] != 0))


@inlined
def _out_of_turn(note: Evidence, state: PublicState, play: int) -> int:
    """A leader who is named leads anyway, so that one wrong winner does not unseat every later play."""
    allowed = note.plays[play, 0]
    wrong: int = 1 - ((allowed >> state.turn) & 1)
    if state.position == 0 and popcount(allowed) == 1:
        state.turn = lowest_index(allowed)
    return wrong


@outlined
def _make(state: PublicState, hands: Hands, play: Planes) -> None:
    if state.position:
        make_follow(state, hands, play)
    else:
        make_lead(state, hands, play, play)


@outlined
def _seat_plays(note: Evidence, piles: Ints, state: PublicState, played: Hands, shown: Hands) -> Misfit:
    """Finds who made each play, and with it the cards that each seat has `played` or `shown`."""
    start_deal(state, note.options, HAND_SIZE)
    nobody, faults, assumptions, small_wins = new_hands(), 0, 0, False
    for seat in range(SEATS):
        store(nobody.cards, seat, NO_CARDS)
        store(played.cards, seat, NO_CARDS)
        store(shown.cards, seat, NO_CARDS)
    for play in range(len(note.pairs)):
        faults += _out_of_turn(note, state, play)
        seat, leads, rank = state.turn, state.position == 0, state.winning_rank
        stood, attempt = load(piles, FIRST_PLAY + 2 * play), _attempt(piles, play)
        before = load(played.cards, seat)
        faults += _third_copies(before, attempt)
        store(shown.cards, seat, _union(load(shown.cards, seat), add(before, attempt)))
        store(played.cards, seat, add(before, stood))
        cards = with_trump(stood, note.trump)
        _make(state, nobody, cards)
        has_small = note.plays[play, 1] > 0
        if leads or state.winning_rank > rank:
            small_wins = has_small
            assumptions += WIN * (has_small and not leads)
        if has_small:
            assumptions += PAIR * (popcount(attempt.twice) - note.pairs[play])
        if has_small and leads and cards.once & (cards.once - 1):
            is_tractor = longest_tractor(cards.twice, note.options) == cards.once
            assumptions += -PAIR * popcount(cards.twice) // 2 if is_tractor else THROW
        assumptions += WIN * (small_wins and state.position == 0)
    return Misfit(faults, assumptions + OTHER_TURN * (1 - ((note.turns >> state.turn) & 1)), 0)


@outlined
def _gather_hands(
    note: Evidence, piles: Ints, state: PublicState, played: Hands, shown: Hands, begun: Ints
) -> Misfit:
    """Finds what each seat began with, and compares that with the hands and the kitty that are listed.

    Each seat's entry in `shown` becomes the cards that its listed hand stands for.
    """
    bury, faults, assumptions, oddities = load(piles, BURY), 0, 0, 0
    seen, defenders = bury, NO_CARDS
    for seat in range(SEATS):
        kind, known = note.listed[seat, 0], Planes(note.listed[seat, 1], note.listed[seat, 2])
        gone, left = load(played.cards, seat), load(piles, seat)
        extra = bury if kind == WITH_BURY else NO_CARDS
        to_come = (seat - state.turn) & 3
        if state.position and to_come < SEATS - state.position:
            left = add(left, load(piles, LACKING + to_come))
        if not note.whole:
            listed = known if kind == HELD_NOW else remove(remove(known, extra), gone)
            left = _union(listed, remove(load(shown.cards, seat), gone))
        hand = add(gone, left)
        store(begun, seat, hand)
        faults += _third_copies(gone, left) + _third_copies(seen, hand) + max(0, count(hand) - HAND_SIZE)
        seen = add(seen, hand)
        defenders = defenders if seat == DECLARER else add(defenders, hand)
        if kind != NOT_LISTED:
            meant = left if kind == HELD_NOW else add(hand, extra)
            store(shown.cards, seat, meant)
            size = count(known) + _small_count(note.listed, seat) if note.whole else 0
            faults += max(size, count(meant)) - _matches(note.listed, seat, meant)
            assumptions += PAIR // 2 * popcount(meant.twice & ~known.twice)
    faults += note.listed[KITTY_ROW, 0] - _matches(
        note.listed, KITTY_ROW, remove(Planes(DECK, DECK), defenders)
    )
    if state.cards_left == 0:
        buried = with_trump(remove(Planes(DECK, DECK), add(defenders, load(begun, DECLARER))), note.trump)
        price = price_of(outcome_of(state, buried), note.options)
        faults += note.score != NO_SCORE and note.score != price.base - price.bid_factor * note.bid
        oddities = count_in(buried, TRUMPS | ACES)
    return Misfit(faults, assumptions, oddities)


@inlined
def _throw_faults(state: PublicState, hands: Hands, attempt: Planes, stood: Planes, all_known: bool) -> int:
    """A throw that is beaten counts the cards that beat it, so that moving any one of them is progress."""
    if not attempt.once & (attempt.once - 1):
        return count(remove(stood, attempt))
    forced = lead_that_stands(state, hands, attempt)
    if count(forced) > count(stood):
        return int(all_known) + count(remove(stood, attempt))
    if forced.once == stood.once and forced.twice == stood.twice:
        return 0
    higher, beaters = suit_mask(suit_of(forced.once)) & above(lowest_bit(forced.once)), 0
    for step in range(1, SEATS):
        hand = load(hands.cards, (state.turn + step) & 3)
        beaters += popcount(hand.twice & higher) if forced.twice else count_in(hand, higher)
    return max(1, beaters) if count(forced) < count(stood) else 1


@outlined
def _judge_plays(note: Evidence, piles: Ints, state: PublicState, hands: Hands, begun: Ints) -> Misfit:
    all_known, faults, oddities = note.whole or state.cards_left == 0, 0, 0
    start_deal(state, note.options, HAND_SIZE)
    for seat in range(SEATS):
        store(hands.cards, seat, with_trump(load(begun, seat), note.trump))
    for play in range(len(note.pairs)):
        _out_of_turn(note, state, play)
        seat, follows = state.turn, state.position > 0
        stood = with_trump(load(piles, FIRST_PLAY + 2 * play), note.trump)
        attempt, hand = with_trump(_attempt(piles, play), note.trump), load(hands.cards, seat)
        fault, kept, led = fault_of(state, hand, attempt), remove(hand, stood), suit_mask(state.lead_suit)
        if fault >= SUIT_DUE:
            faults += count_in(kept, led) if fault == SUIT_DUE else popcount(hand.twice & ~stood.twice & led)
        elif fault != LEGAL:
            faults += max(1, count(remove(attempt, hand)))
        elif not follows:
            faults += _throw_faults(state, hands, attempt, stood, all_known)
        state.unlikely[seat] = 0
        _make(state, hands, stood)
        oddities += follows and (state.unlikely[seat] & kept.once) != 0
    return Misfit(faults, 0, oddities)


@outlined
def _misfit(note: Evidence, piles: Ints, state: PublicState, begun: Ints, shown: Hands) -> Misfit:
    played = new_hands()
    seated = _seat_plays(note, piles, state, played, shown)
    gathered = _gather_hands(note, piles, state, played, shown, begun)
    judged = _judge_plays(note, piles, state, played, begun)
    faults = seated.faults + gathered.faults + judged.faults
    return Misfit(faults, seated.assumptions + gathered.assumptions, gathered.oddities + judged.oddities)


@inlined
def _exchange(piles: Ints, slots: Ints, slot: int, card: int) -> int:
    """Puts another card into a slot, and returns what its rank costs more."""
    pile, old = slots[slot, 0], slots[slot, 2]
    store(piles, pile, add(remove(load(piles, pile), one_card(old)), one_card(card)))
    slots[slot, 2] = card
    return int(slots[slot, 3]) * (lowest_index(card) % SUIT_STRIDE - lowest_index(old) % SUIT_STRIDE)


@inlined
def _partner(slots: Ints, slot: int, key: int) -> int:
    """A slot to swap cards with, or the same slot if a few tries find none."""
    for attempt in range(16):
        other = below(draw(key, attempt), len(slots))
        fits = slots[slot, 1] & slots[other, 2] and slots[other, 1] & slots[slot, 2]
        if fits and slots[slot, 0] != slots[other, 0] and not _is_attempt(slots[other, 0]):
            return other
    return slot


@inlined
def _is_attempt(pile: int) -> bool:
    return pile > FIRST_PLAY and (pile & 1) == 1


@kernel
def anneal(
    note: Evidence, piles: Ints2D, slots: Ints2D, steps: int, key: int, best: Ints2D, states: States
) -> tuple[int, int, int]:
    """Moves cards between slots, and returns the least `Misfit` on the way; with no steps, that of the piles.

    A slot is its pile, the mask of the cards that it may hold, its card, and the cost of one rank more.
    `best` gets the piles of that state, then what each listed hand stands for, then the declarer's hand.
    """
    state, begun, meant = states[0], new_hands().cards, new_hands()
    least = now = _misfit(note, piles, state, begun, meant)
    rank_cost = least_cost = 0
    cooling = max(1, steps * 3 // 4)  # The steps after these only go downhill.
    for step in range(-1, steps):
        if step >= 0:
            bits = draw(key, step)
            slot = below(bits, len(slots))
            old, other = slots[slot, 2], slot
            if _is_attempt(slots[slot, 0]):  # Its cards are in other piles too, so it swaps with none.
                new = random_bit(slots[slot, 1] & ~piles[slots[slot, 0], 1] | old, draw(bits, 0))
            else:
                other = _partner(slots, slot, bits)
                new = slots[other, 2]
            if (
                new == old
                or piles[slots[slot, 0], 1] & new
                or (other != slot and piles[slots[other, 0], 1] & old)
            ):
                continue
            change = _exchange(piles, slots, slot, new)
            change += _exchange(piles, slots, other, old) if other != slot else 0
            after = _misfit(note, piles, state, begun, meant)
            worse = FAULT * (after.faults - now.faults) + after.assumptions - now.assumptions + change
            # The index of the lowest random bit is at least n with a chance of 2 ** -n.
            if worse * cooling > FIRST_TEMPERATURE * max(0, cooling - step) * lowest_index(draw(bits, 99)):
                _exchange(piles, slots, other, new)
                _exchange(piles, slots, slot, old)
                continue
            now, rank_cost = after, rank_cost + change
            if (now.faults, now.assumptions + rank_cost) >= (least.faults, least.assumptions + least_cost):
                continue
        least, least_cost = now, rank_cost
        for pile in range(len(piles)):
            store(best, pile, load(piles, pile))
        for seat in range(SEATS):
            store(best, len(piles) + seat, load(meant.cards, seat))
        store(best, len(piles) + SEATS, load(begun, DECLARER))
    return least.faults, least.assumptions, least.oddities
