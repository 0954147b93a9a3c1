"""Positions in the play of the cards, for the tests of guessing and of advice on play."""

from pathlib import Path
from random import Random

import baopen
from baopen import Cards, Deal, Player, parse_cards
from baopen.cards import DECK
from tests.oracle.deal import clumped_hands, shuffled_hands

RELEASED = Path(__file__).parent / "released" / "851e7f6"
# For a test that needs a deal to go a certain way, whatever weights are shipped.
RELEASED_PLAYER = Path(__file__).parent / "released" / "afd8aee" / "player.npz"


def deal_under_way(seed, turns, player="default", rules=None, clumped=False):
    """A deal after so many plays, or just before its last trick ends."""
    luck = Random(seed)
    hands, kitty = (clumped_hands if clumped else shuffled_hands)(luck)
    hands, kitty, declarer = [Cards.of(hand) for hand in hands], Cards.of(kitty), luck.randrange(4)
    players = Player(player, seed=seed)
    deal = Deal(hands, kitty, declarer, 100, *players.declare(hands[declarer] + kitty), rules)
    while len(deal.history) < turns and all(deal.hands):
        deal.play(players.play(deal.view()))
    return deal


def replayed(view, hands, bury, shift=0):
    """A deal that has had the view's plays and now holds these cards, with all seats moved on by `shift`."""
    hands = list(hands)
    for seat, _, stood in view.history:
        hands[seat] += stood
    moved = [hands[(seat - shift) % 4] for seat in range(4)]
    deal = Deal(moved, bury, (view.declarer + shift) % 4, view.bid, view.trump, bury, view.rules)
    for _, attempted, stood in view.history:
        assert deal.play(attempted) == stood
    return deal


def ending(trump, hands, bury, plays=(), seed=1):
    """A deal in which seat 0 declares, and is on lead when the `hands` are what is left.

    The other cards are dealt and played at random until that happens, and so suggest little.
    """
    hands, bury = [parse_cards(hand) for hand in hands], parse_cards(bury)
    rest, luck = list(DECK - sum(hands, bury)), Random(seed)
    while True:
        luck.shuffle(rest)
        spare = [Cards.of(rest[seat::4]) for seat in range(4)]
        deal = Deal([hand + more for hand, more in zip(hands, spare, strict=True)], bury, 0, 100, trump, bury)
        if _play_only(deal, spare, luck) and deal.turn == 0:
            for play in plays:
                deal.play(play)
            return deal


def _play_only(deal, spare, luck):
    while spare[deal.turn]:
        seat = deal.turn
        for card in luck.sample(list(spare[seat]), len(spare[seat])):
            try:
                spare[seat] -= deal.play(card)
                break
            except baopen.IllegalPlay:
                continue
        else:
            return False
    return True


USUAL_TRAINING = {"trim": False, "style": "default", "against": []}  # settings that older checkpoints lack
