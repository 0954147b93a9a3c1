"""The hand-written players.

`basic` buries and plays by a club player's rules of thumb. With `random`, every legal play and bury can come
up, failing throws too.
"""

from baopen.cards import KITTY_SIZE
from baopen.compiler.bits import draw, either, highest_bit, lowest_bit, popcount, select
from baopen.compiler.jit import inlined, outlined
from baopen.engine.dealing import below, random_bit, random_cards
from baopen.engine.planes import (
    ACES,
    BIG_JOKER,
    DECK,
    NO_CARDS,
    POINT_CARDS,
    SIDES,
    TRUMP_SUIT,
    TRUMPS,
    Planes,
    above,
    add,
    count,
    count_in,
    fives_in,
    one_card,
    remove,
    suit_mask,
    suit_of,
    within,
)
from baopen.engine.state import DECLARER, PublicState, opponents_of, seats_shown, seats_to_play, unseen_cards
from baopen.engine.tractors import best_arrangement, has_tractor, longest_tractor
from baopen.engine.tricks import rank_in_trick
from baopen.players.picks import (
    CHEAP,
    HIGH,
    RICH,
    WINNING,
    cheapest,
    discards,
    master_ranks,
    match_lead,
    tractors_due,
)

# Rules of thumb, not tuned: `basic` is a fixed yardstick.
TRUMPS_TO_DRAW = 6
TRUMPS_TO_GUARD_KITTY = 13
# For `random`
ARRANGEMENT_TRIES = 8
SINGLE_LEAD, PAIRS_LEAD, ANY_LEAD = range(3)


@outlined
def basic_bury(cards: Planes) -> Planes:
    """Keeps trumps, aces and pairs; voids short suits; hides loose points if the last trick looks safe."""
    guarded = (cards.once & BIG_JOKER) != 0 or count_in(cards, TRUMPS) >= TRUMPS_TO_GUARD_KITTY
    kept = cards
    while count(cards) - count(kept) < KITTY_SIZE:
        room = KITTY_SIZE - count(cards) + count(kept)
        losers = kept.once & SIDES & ~ACES & ~kept.twice
        shortest, shortest_size = 0, count(cards)
        for suit in range(TRUMP_SUIT):
            size = count_in(kept, suit_mask(suit))
            if losers & suit_mask(suit) and size < shortest_size:
                shortest, shortest_size = suit_mask(suit), size
        if shortest_size <= room and not kept.once & shortest & ACES:
            kept = within(kept, ~shortest)
        else:
            pool = losers & shortest
            card = lowest_bit(either(pool & (POINT_CARDS if guarded else ~POINT_CARDS), pool))
            kept = remove(kept, one_card(either(card, cheapest(kept))))
    return remove(cards, kept)


@inlined
def _ruffers(state: PublicState, suit: int) -> int:
    return seats_shown(state.voids, suit) & ~seats_shown(state.voids, TRUMP_SUIT)


@inlined
def _lead(state: PublicState, hand: Planes, unseen: Planes) -> Planes:
    """Cashes side winners, then draws trumps or leads for a partner's ruff, and else exits cheaply."""
    opponents = opponents_of(state.turn)
    unruffed = partner_ruffs = 0
    for suit in range(TRUMP_SUIT):
        ruffers = _ruffers(state, suit)
        unruffed |= select(ruffers & opponents, 0, suit_mask(suit))
        partner_ruffs |= select(ruffers & ~opponents & ~(1 << state.turn), suit_mask(suit), 0)
    masters = master_ranks(unseen.once)
    winners = (hand.once & masters & unruffed) | (hand.twice & master_ranks(unseen.twice) & unruffed)
    if winners:
        return within(hand, winners & suit_mask(suit_of(winners)))
    drawing = (
        state.turn == DECLARER and count_in(hand, TRUMPS) >= TRUMPS_TO_DRAW and (unseen.once & TRUMPS) != 0
    )
    pairs = hand.twice & (DECK if drawing else SIDES)
    if pairs:
        top = highest_bit(pairs)
        pairs &= suit_mask(suit_of(top))
        if has_tractor(pairs, state.options):
            top = longest_tractor(pairs, state.options)
        return Planes(top, top)
    if drawing:
        top_trumps = hand.once & TRUMPS & masters
        spare_master = top_trumps & (top_trumps - 1)  # one is kept for the last trick
        return one_card(either(lowest_bit(spare_master), cheapest(within(hand, TRUMPS))))
    exits = hand.once & unruffed
    return one_card(cheapest(within(hand, either(either(exits & partner_ruffs, exits), DECK))))


@inlined
def _is_safe(state: PublicState, unseen: Planes, rank: int) -> bool:
    """Whether a play of this rank is likely to hold against the opponents still to come."""
    later = seats_to_play(state) & opponents_of(state.turn)
    rivals = select(state.lead_pairs, unseen.twice, unseen.once) & above(rank)
    ruffers = later & _ruffers(state, state.lead_suit)
    if rank > SIDES and state.lead_suit != TRUMP_SUIT:
        return ruffers == 0 or rivals == 0
    return later == 0 or (ruffers == 0 and (rivals & suit_mask(state.lead_suit)) == 0)


@inlined
def _follow(state: PublicState, hand: Planes, unseen: Planes) -> Planes:
    """Feeds a partner's safe trick; else wins, safely if points are at stake; else plays low."""
    held = within(hand, suit_mask(state.lead_suit))
    partner_wins = (state.turn != DECLARER) & (state.winner != DECLARER)
    style = RICH if partner_wins and _is_safe(state, unseen, state.winning_rank) else CHEAP
    pool = held if held.once else within(hand, TRUMPS)
    enough = count(pool) >= state.lead_size
    if style == CHEAP and enough and pool.once & above(state.winning_rank):
        fallback = NO_CARDS
        for attempt in WINNING, HIGH:
            play = match_lead(state, pool, attempt)
            rank = rank_in_trick(state, play)
            if rank <= state.winning_rank:
                break
            if _is_safe(state, unseen, rank):
                return play
            if attempt == WINNING and not partner_wins and fives_in(play, DECK) == 0:
                fallback = play
            if state.trick_fives == 0 and play.once & TRUMPS:
                break
        if fallback.once:
            return fallback
    if held.once and enough:
        return match_lead(state, held, style)
    return add(held, discards(remove(hand, held), state.lead_size - count(held), style, DECK))


@inlined
def basic_play(state: PublicState, hand: Planes, buried: Planes) -> Planes:
    unseen = unseen_cards(state, hand, buried)
    return _follow(state, hand, unseen) if state.position else _lead(state, hand, unseen)


@outlined
def _some_of(cards: Planes, number: int, key: int) -> Planes:
    return random_cards(cards, number, key)


@outlined
def random_bury(cards: Planes, key: int) -> Planes:
    return _some_of(cards, KITTY_SIZE, key)


@outlined
def _random_lead(hand: Planes, key: int) -> Planes:
    card = random_bit(hand.once, draw(key, 0))
    held = within(hand, suit_mask(suit_of(card)))
    shape = below(draw(key, 1), 3)
    if shape == PAIRS_LEAD and held.twice:
        number = 1 + below(draw(key, 2), popcount(held.twice))
        pairs = _some_of(one_card(held.twice), number, draw(key, 3)).once
        return Planes(pairs, pairs)
    if shape == ANY_LEAD:
        return _some_of(held, 1 + below(draw(key, 2), count(held)), draw(key, 3))
    return one_card(card)


@outlined
def _pairs_due(state: PublicState, pairs: int, key: int) -> int:
    number = min(state.lead_pairs, popcount(pairs))
    due = best_arrangement(pairs, state.lead_tractors, state.options)
    for attempt in range(ARRANGEMENT_TRIES):
        chosen = _some_of(one_card(pairs), number, draw(key, attempt)).once
        if best_arrangement(chosen, state.lead_tractors, state.options) == due:
            return chosen
    chosen = tractors_due(state.lead_tractors, pairs, state.options, key & 1)
    return chosen | _some_of(one_card(pairs ^ chosen), number - popcount(chosen), key).once


@outlined
def random_play(state: PublicState, hand: Planes, key: int) -> Planes:
    if state.position == 0:
        return _random_lead(hand, key)
    held = within(hand, suit_mask(state.lead_suit))
    if count(held) <= state.lead_size:
        return add(held, _some_of(remove(hand, held), state.lead_size - count(held), key))
    pairs = _pairs_due(state, held.twice, draw(key, 0))
    singles = _some_of(within(held, ~pairs), state.lead_size - 2 * popcount(pairs), draw(key, 1))
    return add(Planes(pairs, pairs), singles)
