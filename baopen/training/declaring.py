"""Lessons in trump, bury and worth: one deal is played with the player's own bury and with a few others."""

import numpy as np

from baopen.cards import SEATS, SUITS
from baopen.engine.chance import below, draw, random_cards
from baopen.engine.jit import inlined, kernel
from baopen.engine.options import options_of
from baopen.engine.planes import (
    NO_CARDS,
    POINT_CARDS,
    SIDES,
    Ints,
    Planes,
    add,
    count,
    load,
    natural,
    remove,
    store,
    with_trump,
    within,
)
from baopen.engine.shuffle import KITTY
from baopen.players.batches import joined
from baopen.players.counts import longest_suit
from baopen.players.learned.declare import ANY_TRUMP, POINTS_PER_VALUE, Doubt, bury_value, learned_declaration
from baopen.players.learned.declare_facts import kept_facts, strength_facts
from baopen.players.learned.features import (
    FIRST_BURY_ROW,
    FIRST_WORTH_ROW,
    kept_rows,
    pointless_bury_rows,
    strength_rows,
)
from baopen.players.learned.network import VALUE_UNIT
from baopen.players.player import POINTS_PER_UNIT, Player
from baopen.rules import USUAL_BID, Rules
from baopen.simulation.dealing import deal_cards, uniforms
from baopen.simulation.playout import play_out
from baopen.training.lessons import END, Lessons, RowLists, extend_list, row_lists, start_list

TRIES = 4
TERMS = len(SUITS) + 1
DOUBT = 12 * VALUE_UNIT // POINTS_PER_VALUE
HANDS_TO_PICK_FROM = 3 * SEATS
ANY_TRUMP_ONE_IN, SWAP_ONE_IN = 16, 4


def declaring_lessons(player: Player, rules: Rules, keys: Ints) -> Lessons:
    """The bury net learns the differences in score between the tries, and the worth net the score itself."""
    size, options = len(keys), options_of(rules)
    hands = _varied_hands(player, keys)
    deals = np.repeat(deal_cards(keys, hands), TRIES, axis=0)
    try_keys = np.repeat(keys, TRIES)
    trumps, values = np.empty((2, size * TRIES), np.int64)
    buries, bury_rows = np.empty((size * TRIES, 2), np.int64), row_lists(size * TRIES, TERMS)
    _propose(
        joined(deals[:, 0], deals[:, KITTY]),
        try_keys,
        options,
        player.mind,
        trumps,
        buries,
        values,
        bury_rows,
    )
    scores = play_out(deals, try_keys, [player] * SEATS, rules, trump=trumps, bury=buries).score(USUAL_BID)

    guesses = POINTS_PER_UNIT * values.reshape(size, TRIES)
    errors = scores.reshape(size, TRIES) - guesses
    mean_errors = errors.mean(axis=1)
    bury_pulls = np.repeat(errors - mean_errors[:, None], TERMS)
    worth_rows = row_lists(size)
    _list_worth_rows(hands, options, worth_rows)
    # Every try tells of the score of the player's own bury, once its guessed gap is taken off.
    worth_pulls = USUAL_BID + guesses[:, 0] + mean_errors - player.worth(hands)
    rows = np.concatenate([bury_rows.reshape(len(bury_pulls), -1), worth_rows])
    return Lessons(rows, np.concatenate([bury_pulls, worth_pulls]).astype(np.float32), size * TRIES)


def _varied_hands(player: Player, keys: Ints) -> Ints:
    """Each is the best of a few, so that strong hands are common. Their rivals are dealt afresh."""
    luck = uniforms(keys, "hands", HANDS_TO_PICK_FROM // SEATS + 1)
    pool = deal_cards((luck[:, 1:].ravel() * 2**62).astype(np.int64))[:, :SEATS].reshape(len(keys), -1, 2)
    allowed = np.arange(HANDS_TO_PICK_FROM) < HANDS_TO_PICK_FROM * luck[:, :1] ** 2
    best = np.where(allowed, player.worth(pool), -np.inf).argmax(axis=1)
    hands: Ints = pool[np.arange(len(keys)), best]
    return hands


@inlined
def _swap_some(cards: Planes, buried: Planes, key: int) -> Planes:
    """A bury that the shortlists may not hold, since searches rate those too."""
    taken = random_cards(
        within(remove(cards, buried), -1 if below(key, 8) == 0 else SIDES), 1 + (key >> 40 & 1), key
    )
    return add(remove(buried, random_cards(buried, count(taken), draw(key, -1))), taken)


@inlined
def _list_bury_rows(listed: RowLists, cards: Planes, buried: Planes, options: int) -> None:
    facts = strength_facts(cards, options)
    for term in range(TERMS):
        size = extend_list(listed[term], start_list(listed[term], FIRST_BURY_ROW), strength_rows((facts,)))
        if term < len(SUITS):
            extend_list(listed[term], size, kept_rows((kept_facts(remove(cards, buried), buried, term),)))
        elif buried.once & POINT_CARDS:
            listed[term, 1] = END
        else:
            extend_list(listed[term], size, pointless_bury_rows((facts,)))


@kernel
def _propose(
    cards: Ints,
    keys: Ints,
    options: int,
    weights: int,
    trumps: Ints,
    buries: Ints,
    values: Ints,
    listed: RowLists,
) -> None:
    for i in range(len(cards)):
        attempt = i % TRIES
        key = draw(keys[i], -2 - attempt)
        swap = attempt > 0 and below(draw(key, 0), SWAP_ONE_IN) == 0
        any_trump = attempt > 0 and below(draw(key, 1), ANY_TRUMP_ONE_IN) == 0
        doubt = Doubt(DOUBT if attempt > 0 and not swap else 0, key)
        trump, buried = learned_declaration(
            load(cards, i), key & 3 if any_trump else ANY_TRUMP, options, weights, doubt
        )
        hand, buried = with_trump(load(cards, i), trump), with_trump(buried, trump)
        if swap:
            buried = _swap_some(hand, buried, draw(key, 2))
        trumps[i], values[i] = trump, bury_value(hand, buried, options, weights)
        store(buries, i, natural(buried, trump))
        _list_bury_rows(listed[i], hand, buried, options)


@kernel
def _list_worth_rows(hands: Ints, options: int, listed: RowLists) -> None:
    for i in range(len(hands)):
        cards = with_trump(load(hands, i), longest_suit(load(hands, i)))
        size = start_list(listed[i], FIRST_WORTH_ROW)
        size = extend_list(listed[i], size, strength_rows((strength_facts(cards, options),)))
        for suit in range(len(SUITS)):
            size = extend_list(listed[i], size, kept_rows((kept_facts(cards, NO_CARDS, suit),)))
