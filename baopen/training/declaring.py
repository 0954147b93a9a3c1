"""Gradients for trump, bury and worth: a deal is played with the player's own bury and with a few others."""

import numpy as np

from baopen.cards import SEATS, SUITS
from baopen.compiler.bits import draw
from baopen.compiler.jit import inlined, kernel, large_kernel
from baopen.engine.dealing import KITTY, below, deal_cards, random_cards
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
from baopen.engine.table import DECLARER, options_of
from baopen.messages import message
from baopen.players.bidding import Bidder
from baopen.players.declaring import Declarer
from baopen.players.false_cards import false_bury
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
from baopen.players.learned.declare_tables import (
    FIRST_TRUMP_ROW,
    FIRST_WORTH_ROW,
)
from baopen.players.learned.network import (
    VALUE_UNIT,
    RowLists,
    RowLists2D,
    RowLists3D,
    extend_list,
    start_list,
    value_of_list,
)
from baopen.players.picks import PLAIN
from baopen.players.seat import Policy
from baopen.players.styles import Tastes
from baopen.rules import USUAL_BID, Rules
from baopen.simulation.playout import Outcomes, begin
from baopen.training.hands import freak_hands, strong_hands
from baopen.training.learner import GradientBatch, row_lists

# These are set by hand, like the constants of `learner`.
TRIES = 4
NOISE = 12 * VALUE_UNIT // POINTS_PER_VALUE  # 12 points: enough to reorder a suit's better choices
FREAK_HANDS = 0.1
SLAMS_BEGIN, SLAMS_HALVE_WEIGHT = 140, 60  # in worth: slams make the scores of strong hands noisy
FAR_BEHIND = 40  # points
TRUMP_SAMPLES = 100  # a step: they hold no luck, so few will do
ANY_TRUMP_ONE_IN, SWAP_ONE_IN = 16, 3
SEARCHED_SWAPS = 60


def declaring_gradients(
    player: Policy, defenders: tuple[Policy, ...], tastes: Tastes, rules: Rules, keys: Ints
) -> GradientBatch:
    """The bury net learns the differences in score between the tries, and the worth net the score itself."""
    size, options, bidder = len(keys), options_of(rules), Bidder(player.weights)
    freaks = freak_hands(keys, FREAK_HANDS)
    hands = np.where(freaks[:, :1], freaks, strong_hands(bidder, keys))
    deals = np.repeat(deal_cards(keys, hands), TRIES, axis=0)
    try_keys = np.repeat(keys, TRIES)
    trumps, values = np.empty((2, size * TRIES), np.int64)
    buries, bury_lists = np.empty((size * TRIES, 2), np.int64), row_lists(size * TRIES, BURY_TERMS)
    cards = joined(deals[:, 0], deals[:, KITTY])
    _propose(cards, try_keys, options, player.number, trumps, buries, values, bury_lists)
    batch, _ = begin(
        deals, try_keys, [(player,), *[defenders] * (SEATS - 1)], rules, DECLARER, trumps, buries
    )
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
    # Every try tells of the score of the player's own bury, once its guessed gap is taken off.
    worth_gradients = sample_weights * (USUAL_BID + guesses[:, 0] + mean_errors - worth)
    trump_lists, trump_gradients = _trump_gradients(player, cards[::TRIES][:TRUMP_SAMPLES].copy(), options)
    rows = np.concatenate([bury_lists.reshape(len(bury_gradients), -1), worth_lists, trump_lists])
    return GradientBatch(
        rows,
        np.concatenate([bury_gradients, worth_gradients, trump_gradients]).astype(np.float32),
        size * TRIES,
    )


def searched_buries(player: Policy, rules: Rules, deals: Ints, keys: Ints) -> tuple[Ints, Ints]:
    """Seat 0's trumps and buries, after a search of the swaps that the player's bury net prefers.

    That net learns what any bury scores against today's defenders. So the search finds what the advice's
    would, false cards included, and keeps up as the defenders learn to answer it.
    """
    cards = joined(deals[:, DECLARER], deals[:, KITTY])
    trumps, buries = Declarer((Policy(player.weights),)).choose_buries(cards, None, rules)
    _search_swaps(cards, keys, options_of(rules), player.number, trumps, buries)
    return trumps, buries


def _trump_gradients(player: Policy, cards: Ints, options: int) -> tuple[RowLists, Floats]:
    """The trump net learns how far each trump's best bury is behind the best of all, unless far behind."""
    estimates, values = np.empty((2, len(cards), len(SUITS)), np.int64)
    listed = row_lists(len(cards), len(SUITS))
    _weigh_trumps(cards, options, player.number, estimates, values, listed)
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
    """A bury that the shortlists may not hold, since searches rate those too."""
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


@large_kernel(message("compiler.bury_lessons"))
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
        extend_list(listed[i], start_list(listed[i], FIRST_WORTH_ROW), worth_rows(load(hands, i), options))


@large_kernel(message("compiler.trump_lessons"))
def _weigh_trumps(
    cards: Ints2D, options: int, weights: int, estimates: Ints2D, values: Ints2D, listed: RowLists3D
) -> None:
    for i in range(len(cards)):
        for trump in range(len(SUITS)):
            hand = with_trump(load(cards, i), trump)
            extend_list(
                listed[i, trump],
                start_list(listed[i, trump], FIRST_TRUMP_ROW),
                trump_estimate_rows(hand, options),
            )
            estimates[i, trump] = value_of_list(listed[i, trump], weights)
            values[i, trump] = best_bury(hand, options, weights, NO_NOISE)[0]
