"""The plays worth trying: the fast player's choice, its other candidates, and legal plays close to those."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from baopen.cards import SEATS, SUITS, Cards
from baopen.compiler.bits import lowest_bit, lowest_index, popcount, select
from baopen.compiler.jit import inlined, kernel, outlined
from baopen.compiler.structs import on_stack
from baopen.engine.equivalents import note_equivalents
from baopen.engine.planes import (
    Floats,
    Ints,
    Ints2D,
    Ints3D,
    Planes,
    above,
    add,
    count,
    count_in,
    in_natural_layout,
    in_trump_layout,
    load,
    one_card,
    only_if,
    remove,
    store,
    suit_mask,
    suit_of,
    within,
)
from baopen.engine.state import PublicState, States, new_hands, unseen_cards
from baopen.engine.tractors import tractor_tops, tractor_under
from baopen.engine.tricks import LEGAL, fault_of, lead_that_stands, rank_in_trick
from baopen.game.view import View
from baopen.players.basic import random_play
from baopen.players.learned.decide import evaluate_alone, net_of, new_decision_batch, offer
from baopen.players.learned.network import VALUE_UNIT
from baopen.players.learned.weights import Weights
from baopen.players.manners import natural_choice
from baopen.players.picks import SMALL, master_ranks
from baopen.players.seat import Policy, kind_of_turn
from baopen.players.styles import shipped_weights
from baopen.players.turn import (
    FORCED,
    TurnToPlay,
    cards_in,
    claim_of,
    new_turn,
    only_follow,
    play_at,
    set_play,
    start_turn,
)

MOST_PLAYS = 600
HOPELESS_THROW, UNLIKELY_THROW = 0.04, 0.25  # chances of standing
THROW_TEST_DEALS = 96
RANDOM_FOLLOWS = 16  # these reach the tractors that no small change does


class Plays(NamedTuple):
    """The player's own play, then the rest in order of the net's `values`, in nats. No two are equivalent."""

    cards: Ints
    values: Floats
    shortlisted: NDArray[np.bool_]  # among the net's candidates, the only plays that it was trained on
    is_claim: bool  # the first is sure to win all the rest
    is_only: bool = False  # no other play is legal, not even an equivalent one

    @property
    def fewest_points(self) -> int:
        """The fewest points in any of the plays. Both layouts have the point cards at the same bits."""
        return min(Cards.from_planes(play).points for play in self.cards)


class _Listing:
    forms: Annotated[Ints, (MOST_PLAYS, 2)]
    lower_equal: Annotated[Ints, (64,)]  # for each card held, the next one down that is equivalent, or 0
    size: int
    has_choice: int  # some legal play has other cards than the first


_new_listing = on_stack(_Listing)


def as_planes(view: View, *plays: Cards) -> Ints:
    """Planes [play, 2] in the layout of the view's trump."""
    return in_trump_layout([play.planes for play in plays], SUITS.index(view.trump))


def as_cards(view: View, play: Ints) -> Cards:
    """The inverse of `as_planes`, for one play."""
    return Cards.from_planes(in_natural_layout(play, SUITS.index(view.trump)))


def list_plays(view: View, weights: Weights | None, own: Cards) -> Plays:
    """Lists the plays of the seat on turn. Without `weights`, the shipped ones make the shortlist."""
    cards, values = np.empty((MOST_PLAYS, 2), np.int64), np.zeros(MOST_PLAYS, np.int64)
    seen, address = as_planes(view, view.hand, view.bury, own), (weights or shipped_weights()).address
    size, shortlisted, *flags = _list_plays(view.states.copy(), seen, address, cards, values)
    order = np.array([0, *1 + np.argsort(-values[1:size], kind="stable")])
    return Plays(cards[order], values[order] / VALUE_UNIT, order < shortlisted, *flags)


def without_hopeless_throws(view: View, listed: Plays, guess: Callable[[int], Ints]) -> Plays:
    """Replaces each throw that almost never stands with the lead that it would force. `guess` draws deals.

    A throw that is merely unlikely to stand comes after its forced lead, and so has to beat it clearly.
    """
    if view.on_table or listed.is_claim or (np.bitwise_count(listed.cards[:, 0]) == 1).all():
        return listed
    deals = guess(THROW_TEST_DEALS)
    stood = np.empty((len(listed.cards), len(deals), 2), np.int64)
    _find_what_stands(view.states.copy(), deals, listed.cards, stood)
    places: list[int] = []
    cards: list[Sequence[int]] = []
    for place, (play, outcomes) in enumerate(zip(listed.cards.tolist(), stood.tolist(), strict=True)):
        counts = Counter(map(tuple, outcomes))
        stands = counts.pop(tuple(play), 0) / len(deals)
        tried = [counts.most_common(1)[0][0]] * (stands < UNLIKELY_THROW) if counts else []
        tried += [play] * (stands >= HOPELESS_THROW)
        places, cards = places + [place] * len(tried), cards + tried
    kept, columns = distinct_plays(view, np.array(cards, np.int64))
    sources = [places[columns.index(column)] for column in range(len(kept))]
    return listed._replace(cards=kept, values=listed.values[sources], shortlisted=listed.shortlisted[sources])


def natural_plays(view: View, plays: Ints) -> Ints:
    """Each play, but with the lowest cards that would do in place of any false card."""
    natural = plays.copy()
    _make_natural(view.states.copy(), as_planes(view, view.hand, view.bury), natural)
    return natural


def false_cards_among(view: View, plays: Ints) -> NDArray[np.bool_]:
    """Whether each play gives up a higher card than it needs to. A card that is equivalent is no higher."""
    return np.asarray((_forms(view, plays) != _forms(view, natural_plays(view, plays))).any(axis=1))


def without_false_cards(view: View, listed: Plays) -> Plays:
    """The first play stays in any case, since a race measures all the others from it."""
    kept = ~false_cards_among(view, listed.cards)
    kept[0] = True
    return listed._replace(
        cards=listed.cards[kept], values=listed.values[kept], shortlisted=listed.shortlisted[kept]
    )


def forced_play(view: View, policy: Policy) -> Cards | None:
    """The policy's play if all legal plays are equivalent, or else None. It takes no simulation."""
    own = policy.play(view)
    return own if len(list_plays(view, policy.weights, own).cards) == 1 else None


def is_only_play(view: View, play: Cards) -> bool:
    """Whether no other cards are legal, not even equivalent ones."""
    return list_plays(view, None, play).is_only


def distinct_plays(view: View, plays: Ints) -> tuple[Ints, list[int]]:
    """Drops each legal play that is equivalent to an earlier one. Also gives each play's new index."""
    listed = _forms(view, plays).tolist()
    firsts = [listed.index(form) for form in listed]
    kept = sorted(set(firsts))
    return plays[kept], [kept.index(first) for first in firsts]


def _forms(view: View, plays: Ints) -> Ints:
    forms = np.empty_like(plays)
    _find_forms(view.states.copy(), as_planes(view, view.hand, view.bury), plays, forms)
    return forms


@outlined
def _start_listing(listing: _Listing, state: PublicState, hand: Planes, buried: Planes) -> None:
    live = unseen_cards(state, hand, buried).once | select(state.position, state.winning_rank, 0)
    listing.size = listing.has_choice = 0
    note_equivalents(listing.lower_equal, hand, live, state.options)


@inlined
def _exchanged(plane: int, both: int) -> int:
    return plane ^ both if popcount(plane & both) == 1 else plane


@outlined
def _lowest_form(listing: _Listing, play: Planes) -> Planes:
    """The play in the lowest of equivalent cards. Equivalent plays have the same lowest form."""
    cards = play.once
    while cards:
        card = lowest_bit(cards)
        lower = listing.lower_equal[lowest_index(card)]
        cards ^= card
        if lower and count_in(play, lower) < count_in(play, card):
            play = Planes(_exchanged(play.once, card | lower), _exchanged(play.twice, card | lower))
            cards = play.once
    return play


@outlined
def _add_play(listing: _Listing, plays: Ints, state: PublicState, hand: Planes, play: Planes) -> None:
    """Adds a play, if it is legal and new."""
    if listing.size == MOST_PLAYS or fault_of(state, hand, play) != LEGAL:
        return
    listing.has_choice |= listing.size > 0 and (plays[0, 0] != play.once or plays[0, 1] != play.twice)
    form = _lowest_form(listing, play)
    for place in range(listing.size):
        if listing.forms[place, 0] == form.once and listing.forms[place, 1] == form.twice:
            return
    store(listing.forms, listing.size, form)
    store(plays, listing.size, play)
    listing.size += 1


@inlined
def _is_doomed(lead: Planes, unseen: Planes) -> bool:
    """Whether a throw has a single below an unseen card, and so stands only if all such cards are buried."""
    single = lowest_bit(lead.once & ~lead.twice)
    return count(lead) > 1 and single != 0 and (unseen.once & suit_mask(suit_of(single)) & above(single)) != 0


@inlined
def _list_other_leads(
    listing: _Listing, plays: Ints, state: PublicState, hand: Planes, unseen: Planes
) -> None:
    """Every single, pair and tractor, and each shortlisted throw with a card more or fewer."""
    shortlisted, cards = listing.size, hand.once
    while cards:
        card = lowest_bit(cards)
        cards ^= card
        _add_play(listing, plays, state, hand, one_card(card))
        _add_play(listing, plays, state, hand, Planes(card, card))
        for place in range(shortlisted):
            lead = load(plays, place)
            if lead.once & (lead.once - 1) and suit_of(lead.once) == suit_of(card):
                changed = within(lead, ~card) if lead.once & card else add(lead, within(hand, card))
                if not _is_doomed(changed, unseen):
                    _add_play(listing, plays, state, hand, changed)
    for length in range(2, popcount(hand.twice) + 1):
        tops = tractor_tops(hand.twice, length, state.options)
        while tops:
            tractor = tractor_under(lowest_bit(tops), length, hand.twice)
            _add_play(listing, plays, state, hand, Planes(tractor, tractor))
            tops &= tops - 1


@inlined
def _list_other_follows(listing: _Listing, plays: Ints, state: PublicState, hand: Planes) -> None:
    """Each shortlisted follow with one card, or one pair, changed for another."""
    for place in range(listing.size):
        play = load(plays, place)
        outs, rest = play.once, remove(hand, play)
        while outs:
            out, ins = lowest_bit(outs), rest.once
            outs ^= out
            while ins:
                card = lowest_bit(ins)
                ins ^= card
                _add_play(listing, plays, state, hand, add(remove(play, one_card(out)), one_card(card)))
                if play.twice & out and rest.twice & card:
                    _add_play(listing, plays, state, hand, add(within(play, ~out), Planes(card, card)))
    for key in range(RANDOM_FOLLOWS if state.lead_tractors else 0):
        _add_play(listing, plays, state, hand, random_play(state, hand, key))


@inlined
def _value_plays(turn: TurnToPlay, net: int, forced: Planes, plays: Ints, values: Ints) -> None:
    """Asks the net for each play's value. As with its own candidates, the `forced` cards are left out."""
    decisions = new_decision_batch()
    for place in range(len(plays)):
        set_play(turn, remove(load(plays, place), forced))
        turn.forced[0], turn.forced[1] = forced
        evaluate_alone(decisions, net, turn)
        values[place] = decisions.values[0, 0]


@kernel
def _list_plays(
    states: States, seen: Ints2D, weights: int, plays: Ints2D, values: Ints
) -> tuple[int, int, bool, bool]:
    return list_and_value(states[0], seen, weights, plays, values)


@inlined
def list_and_value(
    state: PublicState, seen: Ints2D, weights: int, plays: Ints2D, values: Ints
) -> tuple[int, int, bool, bool]:
    """`seen` is the hand, the bury and the play to list first. It counts the plays, and the shortlisted."""
    hand, buried, own = load(seen, 0), load(seen, 1), load(seen, 2)
    listing, turn = _new_listing(), new_turn()
    _start_listing(listing, state, hand, buried)
    start_turn(turn, state, hand, buried)
    claim = only_if(state.position == 0, claim_of(state, hand, buried))
    _add_play(listing, plays, state, hand, own)
    _add_play(listing, plays, state, hand, claim)
    kind = kind_of_turn(state, hand, buried, False)
    net = net_of(weights, state.turn, kind)
    if kind == FORCED:
        set_play(turn, only_follow(state, hand))
    else:
        offer(net, turn, 1, kind)
    for place in range(turn.offered):
        _add_play(listing, plays, state, hand, play_at(turn, place))
    shortlisted = listing.size
    if state.position:
        _list_other_follows(listing, plays, state, hand)
    else:
        _list_other_leads(listing, plays, state, hand, unseen_cards(state, hand, buried))
    if listing.size > 1:
        _value_plays(turn, net, cards_in(turn.forced), plays[: listing.size], values)
    is_claim = claim.once == own.once and claim.twice == own.twice
    return listing.size, shortlisted, is_claim, listing.has_choice == 0


@kernel
def _find_forms(states: States, seen: Ints2D, plays: Ints2D, forms: Ints2D) -> None:
    listing = _new_listing()
    _start_listing(listing, states[0], load(seen, 0), load(seen, 1))
    for place in range(len(plays)):
        store(forms, place, _lowest_form(listing, load(plays, place)))


@kernel
def _make_natural(states: States, seen: Ints2D, plays: Ints2D) -> None:
    """Replaces false cards in losing follows, and in leads of one small loser. Elsewhere rank matters."""
    state, hand, to_beat = states[0], load(seen, 0), states[0].winning_rank
    small_losers = SMALL & ~master_ranks(unseen_cards(state, hand, load(seen, 1)).once)
    for place in range(len(plays)):
        play = load(plays, place)
        if state.position == 0 and count(play) == 1:
            store(plays, place, natural_choice(hand, play, small_losers))
        elif state.position and rank_in_trick(state, play) <= to_beat:
            natural = natural_choice(hand, play, ~play.twice)
            if fault_of(state, hand, natural) == LEGAL and rank_in_trick(state, natural) <= to_beat:
                store(plays, place, natural)


@kernel
def _find_what_stands(states: States, deals: Ints3D, leads: Ints2D, stood: Ints3D) -> None:
    hands = new_hands()
    for deal in range(len(deals)):
        for seat in range(SEATS):
            store(hands.cards, seat, load(deals[deal], seat))
        for lead in range(len(leads)):
            store(stood[lead], deal, lead_that_stands(states[0], hands, load(leads, lead)))
