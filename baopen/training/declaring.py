"""Gradients for trump, bury and worth: a deal is played with the player's own bury and with a few others."""

import numpy as np

from baopen.cards import BIT_OF, HAND_SIZE, SEATS, SUITS
from baopen.compiler.bits import draw
from baopen.compiler.jit import inlined, kernel
from baopen.engine.dealing import KITTY, below, deal_cards, random_cards, uniforms
from baopen.engine.planes import (
    SIDES,
    Floats,
    Ints,
    Ints2D,
    Planes,
    add,
    count,
    joined,
    load,
    natural,
    remove,
    store,
    suit_mask,
    suit_of,
    with_trump,
    within,
)
from baopen.engine.state import DECLARER, options_of
from baopen.players.bidding.bidder import Bidder
from baopen.players.declaring import Declarer
from baopen.players.learned.declare import (
    ANY_TRUMP,
    BURY_TERMS,
    NO_NOISE,
    POINTS_PER_UNIT,
    POINTS_PER_VALUE,
    Noise,
    best_bury,
    bury_value,
    learned_declaration,
    list_bury_terms,
    trump_estimate_rows,
    value_of_terms,
    worth_rows,
)
from baopen.players.learned.declare_features import FIRST_TRUMP_ROW, FIRST_WORTH_ROW
from baopen.players.learned.network import (
    VALUE_UNIT,
    RowLists,
    RowLists2D,
    RowLists3D,
    start_list,
    value_of_list,
)
from baopen.players.manners import false_bury
from baopen.players.picks import PLAIN
from baopen.players.seat import Policy
from baopen.players.styles import Tastes
from baopen.rules import USUAL_BID, Rules
from baopen.simulation.playout import Outcomes, begin
from baopen.training.learner import GradientBatch, row_lists

# These are set by hand, like the constants of `learner`.
TRIES = 4
NOISE = 12 * VALUE_UNIT // POINTS_PER_VALUE  # 12 points: enough to reorder a suit's better choices
FREAK_HANDS = 0.1
SLAMS_BEGIN, SLAMS_HALVE_WEIGHT = 140, 60  # in worth: slams make the scores of strong hands noisy
FAR_BEHIND = 40  # points
TRUMP_SAMPLES = 100  # for each step: their targets involve no playout, so few will do
ANY_TRUMP_ONE_IN, SWAP_ONE_IN = 16, 3
SEARCHED_SWAPS = 60
HANDS_TO_PICK_FROM = 3 * SEATS
# The most that each bias adds to a card's log odds in a freak hand.
# Together they reach 25 trumps and 12 pairs.
LONG_SUIT, SECOND_SUIT, TOP_TRUMPS, HIGH_RANKS, PAIRS = 3.0, 3.0, 3.0, 2.0, 4.0

_BITS = np.array(list(BIT_OF.values()))
_ALWAYS_TRUMP = BIT_OF["S2"] <= _BITS
_IN_SUIT = np.array([[name[0] == suit for name in BIT_OF] for suit in SUITS]) & ~_ALWAYS_TRUMP
_HEIGHT = np.where(_ALWAYS_TRUMP, 1, _BITS % BIT_OF["H3"] / BIT_OF["SA"])


def freak_hands(keys: Ints, share: float) -> Ints:
    """A long, two-suited, high or paired hand for this `share` of the deals, and no cards for the rest."""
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


def _strong_hands(bidder: Bidder, keys: Ints) -> Ints:
    """For each key, the best of a random number of hands, from one up to HANDS_TO_PICK_FROM."""
    draws = uniforms(keys, "hands", HANDS_TO_PICK_FROM // SEATS + 1)
    pool = deal_cards((draws[:, 1:].ravel() * 2**62).astype(np.int64))[:, :SEATS].reshape(len(keys), -1, 2)
    allowed = np.arange(HANDS_TO_PICK_FROM) < HANDS_TO_PICK_FROM * draws[:, :1] ** 2
    best = np.where(allowed, bidder.worth(pool), -np.inf).argmax(axis=1)
    hands: Ints = pool[np.arange(len(keys)), best]
    return hands


def declaring_gradients(
    player: Policy, defenders: tuple[Policy, ...], tastes: Tastes, rules: Rules, keys: Ints
) -> GradientBatch:
    """The bury net learns the differences in score between the tries, and the worth net the score itself."""
    size, options, bidder = len(keys), options_of(rules), Bidder(player.weights)
    freaks = freak_hands(keys, FREAK_HANDS)
    hands = np.where(freaks[:, :1], freaks, _strong_hands(bidder, keys))
    deals = np.repeat(deal_cards(keys, hands), TRIES, axis=0)
    try_keys = np.repeat(keys, TRIES)
    trumps, values = np.empty((2, size * TRIES), np.int64)
    buries, bury_lists = np.empty((size * TRIES, 2), np.int64), row_lists(size * TRIES, BURY_TERMS)
    cards = joined(deals[:, 0], deals[:, KITTY])
    _propose(cards, try_keys, options, player.number, trumps, buries, values, bury_lists)
    line_up = [(player,), *[defenders] * (SEATS - 1)]
    batch, _ = begin(deals, try_keys, line_up, rules, DECLARER, trumps, buries)
    outcomes = Outcomes.of(batch.finish())
    scores = outcomes.score(USUAL_BID)

    guesses = POINTS_PER_UNIT * values.reshape(size, TRIES)
    errors = scores.reshape(size, TRIES) - guesses
    mean_errors = errors.mean(axis=1)
    liking = tastes.ten_buried_points * outcomes.buried_points.reshape(size, TRIES) / 10
    errors += liking - liking.mean(axis=1, keepdims=True)
    worth = bidder.worth(hands)
    sample_weights = 1 / (1 + np.maximum(worth - SLAMS_BEGIN, 0) / SLAMS_HALVE_WEIGHT)
    bury_gradients = np.repeat(sample_weights[:, None] * (errors - mean_errors[:, None]), BURY_TERMS)
    worth_lists = row_lists(size)
    _list_worth_rows(hands, options, worth_lists)
    # Every try estimates the score of the player's own bury, once their predicted gap is taken off.
    worth_gradients = sample_weights * (USUAL_BID + guesses[:, 0] + mean_errors - worth)
    trump_lists, trump_gradients = _trump_gradients(player, cards[::TRIES][:TRUMP_SAMPLES].copy(), options)
    rows = np.concatenate([bury_lists.reshape(len(bury_gradients), -1), worth_lists, trump_lists])
    gradients = np.concatenate([bury_gradients, worth_gradients, trump_gradients])
    return GradientBatch(rows, gradients.astype(np.float32), size * TRIES)


def searched_buries(player: Policy, rules: Rules, deals: Ints, keys: Ints) -> tuple[Ints, Ints]:
    """Seat 0's trumps and buries, after a search of the swaps that the player's bury net prefers.

    That net learns what any bury scores against the current defenders. So this search finds what the
    bury advice would, false cards included, and keeps up as the defenders learn to answer it.
    """
    cards = joined(deals[:, DECLARER], deals[:, KITTY])
    trumps, buries = Declarer((Policy(player.weights),)).choose_buries(cards, None, rules)
    _search_swaps(cards, keys, options_of(rules), player.number, trumps, buries)
    return trumps, buries


def _trump_gradients(player: Policy, cards: Ints, options: int) -> tuple[RowLists, Floats]:
    """The trump net learns how far each trump's best bury is behind the best of all, unless far behind."""
    estimates, values = np.empty((2, len(cards), len(SUITS)), np.int64)
    listed = row_lists(len(cards), len(SUITS))
    _evaluate_trumps(cards, options, player.number, estimates, values, listed)
    best = np.arange(len(cards)), values.argmax(axis=1)
    guessed, true = (
        np.maximum(POINTS_PER_UNIT * (part - part[best][:, None]), -FAR_BEHIND)
        for part in (estimates, values)
    )
    gradients = true - guessed
    gradients[best] = -gradients.sum(axis=1)
    return listed.reshape(gradients.size, -1), gradients.ravel()


@inlined
def _swap_some(cards: Planes, buried: Planes, key: int) -> Planes:
    """Swaps a few buried cards at random, since searches also rate buries that no shortlist holds."""
    kept, kind = remove(cards, buried), below(draw(key, -2), 8)
    if kind < 2:
        return false_bury(cards, buried, PLAIN, key)
    if kind < 4:  # within one suit
        freed = random_cards(buried, 1, draw(key, -1))
        taken = random_cards(within(kept, suit_mask(suit_of(freed.once))), 1, key)
        return add(remove(buried, freed), taken) if taken.once else buried
    taken = random_cards(within(kept, -1 if below(key, 8) == 0 else SIDES), 1 + ((key >> 40) & 1), key)
    return add(remove(buried, random_cards(buried, count(taken), draw(key, -1))), taken)


@kernel
def _search_swaps(
    cards: Ints2D, keys: Ints, options: int, weights: int, trumps: Ints, buries: Ints2D
) -> None:
    for i in range(len(cards)):
        hand, best = with_trump(load(cards, i), trumps[i]), with_trump(load(buries, i), trumps[i])
        best_value = bury_value(hand, best, options, weights)
        for step in range(SEARCHED_SWAPS):
            buried = _swap_some(hand, best, draw(keys[i], step))
            value = bury_value(hand, buried, options, weights)
            if value > best_value:
                best, best_value = buried, value
        store(buries, i, natural(best, trumps[i]))


@kernel
def _propose(
    cards: Ints2D,
    keys: Ints,
    options: int,
    weights: int,
    trumps: Ints,
    buries: Ints2D,
    values: Ints,
    listed: RowLists3D,
) -> None:
    for i in range(len(cards)):
        attempt = i % TRIES
        key = draw(keys[i], -2 - attempt)
        swap = attempt > 0 and below(draw(key, 0), SWAP_ONE_IN) == 0
        any_trump = attempt > 0 and below(draw(key, 1), ANY_TRUMP_ONE_IN) == 0
        noise = Noise(NOISE if attempt > 0 and not swap else 0, key)
        trump, buried = learned_declaration(
            load(cards, i), key & 3 if any_trump else ANY_TRUMP, options, weights, noise
        )
        hand, buried = with_trump(load(cards, i), trump), with_trump(buried, trump)
        if swap:
            buried = _swap_some(hand, buried, draw(key, 2))
        list_bury_terms(listed[i], hand, buried, options)
        trumps[i], values[i] = trump, value_of_terms(listed[i], weights)
        store(buries, i, natural(buried, trump))


@kernel
def _list_worth_rows(hands: Ints2D, options: int, listed: RowLists2D) -> None:
    for i in range(len(hands)):
        start_list(listed[i], FIRST_WORTH_ROW, worth_rows(load(hands, i), options))


@kernel
def _evaluate_trumps(
    cards: Ints2D, options: int, weights: int, estimates: Ints2D, values: Ints2D, listed: RowLists3D
) -> None:
    for i in range(len(cards)):
        for trump in range(len(SUITS)):
            hand = with_trump(load(cards, i), trump)
            start_list(listed[i, trump], FIRST_TRUMP_ROW, trump_estimate_rows(hand, options))
            estimates[i, trump] = value_of_list(listed[i, trump], weights)
            values[i, trump] = best_bury(hand, options, weights, NO_NOISE)[0]
