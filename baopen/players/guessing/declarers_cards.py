"""How well the declarer's guessed cards hang together, for a defender's guesses.

The other two nets judge one card or one length at a time. They cannot see that a bury without points goes
with a hand that may slam, or that a declarer who holds only winners would have claimed already. This net
judges the hand and the bury whole. Points are in fives.
"""

from typing import NamedTuple

from baopen.cards import SEATS
from baopen.compiler.bits import highest_bit, popcount
from baopen.compiler.jit import inlined, outlined
from baopen.compiler.rows import ROW_BYTES, Rows, add_rows, no_rows, value_of
from baopen.engine.planes import (
    ACES,
    DECK,
    JOKERS,
    SIDES,
    TRUMPS,
    TWOS,
    Ints,
    Planes,
    above,
    add,
    count_in,
    fives_in,
    load,
    remove,
    suit_mask,
    suit_of,
)
from baopen.engine.table import DECLARER
from baopen.players.guessing.facts import pile_facts
from baopen.players.guessing.features import FIRST_DECLARER_ROW, declarer_rows
from baopen.players.guessing.history import BURY, History
from baopen.players.learned.play_facts import side_suits_of
from baopen.players.picks import master_ranks


class Course(NamedTuple):
    """How the deal has gone so far."""

    reached: int
    stage: int
    cards_left: int
    race: int  # the declarer has no points, no trump points, all the trump points, only some, or every point
    last_lead: int  # the declarer's: none, a side loser, a side winner, a trump loser or a trump winner
    led_several: int
    led_this_trick: int


@inlined
def course_of(history: History) -> Course:
    table, last_lead, led_several = history.tables[-1], 0, 0
    for turn in range(0, len(history.stood), SEATS):
        then, lead = history.tables[turn], load(history.stood, turn)
        if then.turn == DECLARER:
            unplayed = then.unplayed_twice if lead.twice else then.unplayed_once
            is_winner = not unplayed & suit_mask(suit_of(lead.once)) & above(highest_bit(lead.once))
            last_lead = 1 + is_winner + 2 * ((lead.once & TRUMPS) != 0)
            led_several = int(popcount(lead.once) > 1)
    race = (
        2 + (table.defender_trump_fives > 0) if table.declarer_trump_fives else int(table.declarer_fives > 0)
    )
    of_pile = pile_facts(history, DECLARER)
    return Course(
        reached=of_pile.reached,
        stage=of_pile.stage,
        cards_left=int(table.cards_left),
        race=4 if table.declarer_fives and not table.defender_fives else race,
        last_lead=last_lead,
        led_several=led_several,
        led_this_trick=int(table.turn == table.position),
    )


class DeclarersCards(NamedTuple):
    """`first_` features are of the hand before the opening lead, and `buried_` ones of the bury."""

    first_trumps: int
    first_trump_pairs: int
    first_top_trumps: int  # 2s and jokers
    first_jokers: int
    first_trump_points: int
    first_side_losers: int  # single cards that a defender could beat
    first_side_pairs: int
    first_side_suits: int
    first_side_points: int
    buried_points: int
    buried_winners: int
    buried_pairs: int  # broken or whole
    trumps: int
    their_trumps: int  # the defenders'
    winning_trumps: int
    trump_points: int
    side_losers: int
    losing_pairs: int
    side_winners: int
    losing_points: int


@inlined
def declarers_rows(history: History, course: Course, piles: Ints) -> Rows:
    hand, buried = load(piles, DECLARER), load(piles, BURY)
    first, theirs = (
        add(hand, load(history.later[0], DECLARER)),
        add(add(load(piles, 1), load(piles, 2)), load(piles, 3)),
    )
    first_masters = master_ranks(remove(remove(Planes(DECK, DECK), first), buried).once)
    masters, pair_masters = master_ranks(theirs.once), master_ranks(theirs.twice)
    cards = DeclarersCards(
        first_trumps=count_in(first, TRUMPS),
        first_trump_pairs=popcount(first.twice & TRUMPS),
        first_top_trumps=count_in(first, TWOS | JOKERS),
        first_jokers=count_in(first, JOKERS),
        first_trump_points=fives_in(first, TRUMPS),
        first_side_losers=popcount(first.once & ~first.twice & SIDES & ~first_masters),
        first_side_pairs=popcount(first.twice & SIDES),
        first_side_suits=side_suits_of(first.once),
        first_side_points=fives_in(first, SIDES),
        buried_points=fives_in(buried, DECK),
        buried_winners=count_in(buried, first_masters | ACES),
        buried_pairs=popcount(buried.twice | (buried.once & first.once)),
        trumps=count_in(hand, TRUMPS),
        their_trumps=count_in(theirs, TRUMPS),
        winning_trumps=count_in(hand, TRUMPS & masters),
        trump_points=fives_in(hand, TRUMPS),
        side_losers=popcount(hand.once & ~hand.twice & SIDES & ~masters),
        losing_pairs=popcount(hand.twice & SIDES & ~pair_masters),
        side_winners=count_in(hand, SIDES & masters),
        losing_points=fives_in(hand, SIDES & ~masters),
    )
    return declarer_rows((course, cards))


@outlined
def declarers_odds(history: History, course: Course, piles: Ints, nets: int) -> int:
    """The log weight of the declarer's cards in a guess. `nets` is the address of the nets that guess."""
    net = nets + ROW_BYTES * FIRST_DECLARER_ROW
    return value_of(add_rows(no_rows(), net, declarers_rows(history, course, piles)), net)
