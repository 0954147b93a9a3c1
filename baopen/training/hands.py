"""The hands of training. Users ask about strong and freak ones far more often than shuffles give them."""

import numpy as np

from baopen.cards import BIT_OF, HAND_SIZE, SEATS, SUITS
from baopen.engine.dealing import deal_cards, uniforms
from baopen.engine.planes import Ints
from baopen.players.bidding import Bidder

HANDS_TO_PICK_FROM = 3 * SEATS
# The most that each leaning adds to a card's log odds. Together they reach 25 trumps and 12 pairs.
LONG_SUIT, SECOND_SUIT, TOP_TRUMPS, HIGH_RANKS, PAIRS = 3.0, 3.0, 3.0, 2.0, 4.0

_BITS = np.array(list(BIT_OF.values()))
_ALWAYS_TRUMP = BIT_OF["S2"] <= _BITS
_IN_SUIT = np.array([[name[0] == suit for name in BIT_OF] for suit in SUITS]) & ~_ALWAYS_TRUMP
_HEIGHT = np.where(_ALWAYS_TRUMP, 1, _BITS % BIT_OF["H3"] / BIT_OF["SA"])


def freak_hands(keys: Ints, share: float) -> Ints:
    """Gives that share of the deals a long, two-suited, high or paired hand, and the rest no cards."""
    chosen = uniforms(keys, "freak", 1)[:, 0] < share
    draws = uniforms(keys[chosen], "freak cards", 7 + 3 * len(_BITS))
    first, second, long_suit, second_suit, tops, high, paired = draws[:, :7].T[:, :, None]
    per_face, *copies = np.split(draws[:, 7:], 3, axis=1)
    log_odds = (
        LONG_SUIT * long_suit * _IN_SUIT[(len(SUITS) * first[:, 0]).astype(int)]
        + SECOND_SUIT * second_suit**2 * _IN_SUIT[(len(SUITS) * second[:, 0]).astype(int)]
        + TOP_TRUMPS * tops * _ALWAYS_TRUMP
        + HIGH_RANKS * high**2 * _HEIGHT
        + PAIRS * paired**2 * per_face
    )
    # Taking the top scores after Gumbel noise draws cards by their odds, without replacement.
    scores = np.hstack([log_odds - np.log(-np.log(copy)) for copy in copies])
    held = (np.argsort(np.argsort(-scores)) < HAND_SIZE).reshape(-1, 2, len(_BITS))
    hands = np.zeros((len(keys), 2), np.int64)
    hands[chosen] = np.stack([held.any(axis=1), held.all(axis=1)], axis=1) @ (1 << _BITS)
    return hands


def strong_hands(bidder: Bidder, keys: Ints) -> Ints:
    """Each is the best of a few, from one up to HANDS_TO_PICK_FROM."""
    draws = uniforms(keys, "hands", HANDS_TO_PICK_FROM // SEATS + 1)
    pool = deal_cards((draws[:, 1:].ravel() * 2**62).astype(np.int64))[:, :SEATS].reshape(len(keys), -1, 2)
    allowed = np.arange(HANDS_TO_PICK_FROM) < HANDS_TO_PICK_FROM * draws[:, :1] ** 2
    best = np.where(allowed, bidder.worth(pool), -np.inf).argmax(axis=1)
    hands: Ints = pool[np.arange(len(keys)), best]
    return hands
