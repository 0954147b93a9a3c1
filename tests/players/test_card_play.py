"""What the learned player knows of a deal, and what it may choose from."""

import numpy as np

import baopen
from baopen import Cards, Player, parse_cards
from baopen.cards import DECK, SUITS
from baopen.compiler.jit import kernel
from baopen.engine.planes import Ints2D, load, natural, store, with_trump
from baopen.engine.state import States
from baopen.players.learned.decide import net_of, offer
from baopen.players.seat import kind_of_turn
from baopen.players.turn import FORCED, MAX_CANDIDATES, new_turn, play_at, start_turn

TWOS = "S2 S2 H2 H2 C2 C2 D2 D2"


@kernel
def list_candidates(states: States, known: Ints2D, trump: int, weights: int, plays: Ints2D) -> int:
    hand, buried = with_trump(load(known, 0), trump), with_trump(load(known, 1), trump)
    turn, kind = new_turn(), kind_of_turn(states[0], hand, buried, False)
    if kind == FORCED:
        return 0
    start_turn(turn, states[0], hand, buried)
    offer(net_of(weights, states[0].turn, kind), turn, 1, kind)
    for place in range(turn.offered):
        store(plays, place, natural(play_at(turn, place), trump))
    return turn.offered


def offered_to(view):
    known, plays = np.array([view.hand.planes, view.bury.planes]), np.empty((MAX_CANDIDATES, 2), np.int64)
    size = list_candidates(view.states.copy(), known, SUITS.index(view.trump), Player().fast.number, plays)
    return [Cards.from_planes(play) for play in plays[:size]]


def test_a_play_of_mixed_suits_counts_the_declarers_trumps_as_trumps():
    hands = [
        "S3 H:AAKKQQJJTT998877665544 C3 D3",
        "S:AAKKQQJJTT9988776655443 H3 D3",
        "C:AAKKQQJJTT9988776655443 H3 BJ",
        "D:AAKKQQJJTT998877665544 BJ LJ LJ",
    ]
    deal = baopen.Deal(hands, TWOS, 0, 100, "H", TWOS)
    for play in "S3", "SA", "C3", "D4", "SK SK", "C4 C4", "D5 D5", "C3 H4":
        deal.play(play)
    state = deal.view().states[0]
    # Hearts as trump take the place of diamonds, so the layout's D4 is the trump 4.
    played = Cards(state["declarer_played_once"], state["declarer_played_twice"])
    assert played == parse_cards("S3 H3 D4")


def test_a_defender_may_throw_a_pointless_trump_to_keep_points_from_the_declarer():
    hands = [
        "C:AAKKQQJJTT998877665544 C3 D3 D3",
        "S:KKTT55 H:AAQQJJ99887766443 BJ LJ",
        "S:AAQQJJ998877664433 H:KKTT553",
        "D:AAKKQQJJTT998877665544 C3 BJ LJ",
    ]
    deal = baopen.Deal(hands, TWOS, 0, 100, "H", TWOS)
    deal.play("CA CA CK")
    assert any(play.points == 0 for play in offered_to(deal.view()))
    assert any(play.points == 30 for play in offered_to(deal.view()))


def test_a_card_thrown_and_points_withheld_are_signs():
    hands = [
        "S:AKQJT9876543 H:AKQJT9876543 BJ",
        "S:AKQJT9876543 H:AKQJT9876543 BJ",
        "C:AKQJT9876543 D:AKQJT9876543 LJ",
        "C:AKQJT9876543 D:AKQJT9876543 LJ",
    ]
    deal = baopen.Deal(hands, TWOS, 0, 100, "D", TWOS)
    for play in "S3", "SA", "C7":
        deal.play(play)
    unlikely = deal.view().states[0]["unlikely"][2]
    assert Cards(unlikely & DECK.once) == parse_cards("S:AKQJT9876543 H:KT5 C:KT6543")
