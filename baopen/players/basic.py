"""The `basic` player, which buries and plays by a club player's rules of thumb."""

from baopen.cards import KITTY_SIZE
from baopen.compiler.bits import either, highest_bit, lowest_bit, select
from baopen.compiler.jit import inlined, outlined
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
from baopen.engine.table import DECLARER, Table, opponents_of, seats_shown, seats_to_play, unseen_cards
from baopen.engine.tractors import has_tractor, longest_tractor
from baopen.engine.tricks import rank_in_trick
from baopen.players.picks import CHEAP, HIGH, RICH, WINNING, cheapest, discards, master_ranks, match_lead

# Rules of thumb, not tuned: `basic` is a fixed yardstick.
TRUMPS_TO_DRAW = 6
TRUMPS_TO_GUARD_KITTY = 13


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
def _ruffers(table: Table, suit: int) -> int:
    return seats_shown(table.voids, suit) & ~seats_shown(table.voids, TRUMP_SUIT)


@inlined
def _lead(table: Table, hand: Planes, unseen: Planes) -> Planes:
    """Cashes side winners, then draws trumps or leads for a partner's ruff, and else exits cheaply."""
    opponents = opponents_of(table.turn)
    unruffed = partner_ruffs = 0
    for suit in range(TRUMP_SUIT):
        ruffers = _ruffers(table, suit)
        unruffed |= select(ruffers & opponents, 0, suit_mask(suit))
        partner_ruffs |= select(ruffers & ~opponents & ~(1 << table.turn), suit_mask(suit), 0)
    masters = master_ranks(unseen.once)
    winners = (hand.once & masters & unruffed) | (hand.twice & master_ranks(unseen.twice) & unruffed)
    if winners:
        return within(hand, winners & suit_mask(suit_of(winners)))
    drawing = (
        table.turn == DECLARER and count_in(hand, TRUMPS) >= TRUMPS_TO_DRAW and (unseen.once & TRUMPS) != 0
    )
    pairs = hand.twice & (DECK if drawing else SIDES)
    if pairs:
        top = highest_bit(pairs)
        pairs &= suit_mask(suit_of(top))
        if has_tractor(pairs, table.options):
            top = longest_tractor(pairs, table.options)
        return Planes(top, top)
    if drawing:
        top_trumps = hand.once & TRUMPS & masters
        spare_master = top_trumps & (top_trumps - 1)  # one is kept for the last trick
        return one_card(either(lowest_bit(spare_master), cheapest(within(hand, TRUMPS))))
    exits = hand.once & unruffed
    return one_card(cheapest(within(hand, either(either(exits & partner_ruffs, exits), DECK))))


@inlined
def _is_safe(table: Table, unseen: Planes, rank: int) -> bool:
    """Whether a play of this rank is likely to hold against the opponents still to come."""
    later = seats_to_play(table) & opponents_of(table.turn)
    rivals = select(table.lead_pairs, unseen.twice, unseen.once) & above(rank)
    ruffers = later & _ruffers(table, table.lead_suit)
    if rank > SIDES and table.lead_suit != TRUMP_SUIT:
        return ruffers == 0 or rivals == 0
    return later == 0 or (ruffers == 0 and (rivals & suit_mask(table.lead_suit)) == 0)


@inlined
def _follow(table: Table, hand: Planes, unseen: Planes) -> Planes:
    """Feeds a partner's safe trick; else wins, safely if points are at stake; else plays low."""
    held = within(hand, suit_mask(table.lead_suit))
    partner_wins = (table.turn != DECLARER) & (table.winner != DECLARER)
    style = RICH if partner_wins and _is_safe(table, unseen, table.winning_rank) else CHEAP
    pool = held if held.once else within(hand, TRUMPS)
    enough = count(pool) >= table.lead_size
    if style == CHEAP and enough and pool.once & above(table.winning_rank):
        fallback = NO_CARDS
        for attempt in WINNING, HIGH:
            play = match_lead(table, pool, attempt)
            rank = rank_in_trick(table, play)
            if rank <= table.winning_rank:
                break
            if _is_safe(table, unseen, rank):
                return play
            if attempt == WINNING and not partner_wins and fives_in(play, DECK) == 0:
                fallback = play
            if table.trick_fives == 0 and play.once & TRUMPS:
                break
        if fallback.once:
            return fallback
    if held.once and enough:
        return match_lead(table, held, style)
    return add(held, discards(remove(hand, held), table.lead_size - count(held), style, DECK))


@inlined
def basic_play(table: Table, hand: Planes, buried: Planes) -> Planes:
    unseen = unseen_cards(table, hand, buried)
    return _follow(table, hand, unseen) if table.position else _lead(table, hand, unseen)
