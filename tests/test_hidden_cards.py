"""Hidden hands come from a fair shuffle, and no player's choice depends on them."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest
from scipy import stats

from baopen.cards import BIT_OF, DECK, SUITS, Cards
from baopen.engine.dealing import deal_cards, deal_keys
from baopen.game.record import DealRecord
from baopen.players.player import Player
from baopen.rules import Rules
from baopen.simulation.playout import play_out
from tests.agreement import engine_deal
from tests.oracle.game import FACES, without
from tests.oracle.tricks import Illegal, standing_lead
from tests.sample_deals import oracle_deal, random_record

DEALS = 20_000
SIZES = np.array([25, 25, 25, 25, 8])
SMALLEST_P = 1e-5  # some hundreds of seeded comparisons are made


def copies_dealt(known_size):
    """How many of each face each pile got, [deal, pile, face], and how many of each were unknown."""
    known = Cards.of(Random(known_size).sample(list(DECK), known_size))
    dealt = deal_cards(deal_keys(5, "fair", 0, DEALS), np.array(known.planes) if known_size else None)
    bits = np.array([BIT_OF[face] for face in FACES])
    copies = ((dealt[:, :, 0, None] >> bits) & 1) + ((dealt[:, :, 1, None] >> bits) & 1)
    return copies, np.array([2 - known.count(face) for face in FACES])


def fits_shuffle(counts, unseen, among, pile_size):
    """The p-value of how many of `among` cards a pile got, against drawing it from the unseen cards."""
    expected = stats.hypergeom.pmf(np.arange(among + 1), unseen, among, pile_size) * len(counts)
    common = np.flatnonzero(expected > 10)
    observed = np.bincount(np.clip(counts, common[0], common[-1]), minlength=among + 1)[common]
    pooled = np.bincount(np.clip(np.arange(among + 1), common[0], common[-1]), expected)[common]
    return stats.chisquare(observed, pooled).pvalue


@pytest.mark.parametrize(
    ("known_size", "hidden_piles"), [(0, [0, 1, 2, 3, 4]), (25, [1, 2, 3, 4]), (33, [1, 2, 3])]
)
def test_hidden_hands_are_distributed_as_under_a_fair_shuffle(known_size, hidden_piles):
    copies, unknown = copies_dealt(known_size)
    assert (copies.sum(axis=1) == 2).all()
    assert (copies.sum(axis=2) == SIZES).all()
    assert (copies[:, hidden_piles].sum(axis=1) == unknown).all()
    # Single faces show a biased place or too many pairs; suits show clumps and voids.
    groups = [[index] for index in np.flatnonzero(unknown)]
    groups += [[index for index, face in enumerate(FACES) if face[0] == suit] for suit in SUITS]
    for pile in hidden_piles:
        for group in groups:
            counts = copies[:, pile, group].sum(axis=1)
            assert fits_shuffle(counts, 108 - known_size, unknown[group].sum(), SIZES[pile]) > SMALLEST_P


def stood_leads(record, played):
    """The leads that stood in the first `played` plays, or None if the oracle finds one of them illegal."""
    slow, leads = oracle_deal(record), []
    for start in range(0, played, 4):
        trick = [list(play) for play in record.plays[start : min(start + 4, played)]]
        try:
            leads.append(sorted(slow.play_trick(trick + [[]] * (4 - len(trick))).cards))
        except Illegal as illegal:
            if illegal.seat < len(trick):
                return None
            leads.append(sorted(standing_lead(slow.game, trick[0], slow.hands_from_leader()[1:]).cards))
    return leads


def redealt(rng, record, deal, played):
    """The record with unplayed cards swapped among the piles that the seat to play cannot see."""
    hidden = {seat: list(hand) for seat, hand in enumerate(deal.hands) if seat != deal.turn}
    if deal.turn != record.declarer:
        hidden["bury"] = list(record.bury)
    leads = stood_leads(record, played)
    for _ in range(8):
        first, second = (
            rng.sample([pile for pile in hidden if hidden[pile]] * 2, 2) if any(hidden.values()) else (0, 0)
        )
        if first == second:
            continue
        given, taken = rng.choice(hidden[first]), rng.choice(hidden[second])
        swapped = exchanged(record, {first: (given, taken), second: (taken, given)})
        if stood_leads(swapped, played) == leads:
            record = swapped
            hidden[first] = [*without(hidden[first], [given]), taken]
            hidden[second] = [*without(hidden[second], [taken]), given]
    return record


def exchanged(record, trades):
    """The record after each pile (a seat, or "bury") has given one card and taken another."""
    piles = dict(enumerate(map(list, record.hands))) | {"bury": list(record.bury)}
    piles[record.declarer] = without(piles[record.declarer] + list(record.kitty), piles["bury"])
    for pile, (given, taken) in trades.items():
        piles[pile] = [*without(piles[pile], [given]), taken]
    bury = Cards.of(piles.pop("bury"))
    hands = [Cards.of(hand) for hand in piles.values()]
    if record.declarer not in trades and "bury" not in trades:
        hands[record.declarer] = record.hands[record.declarer]
        return replace(record, hands=tuple(hands))
    return replace(record, hands=tuple(hands), kitty=bury, bury=bury)


def test_redealing_the_unseen_cards_never_changes_a_choice():
    rng, changed = Random(3), 0
    for seed in range(8):
        record = random_record(seed)
        deal = engine_deal(record)
        for played, play in enumerate(record.plays):
            if rng.random() < 0.3:
                other = redealt(rng, record, deal, played)
                twin = engine_deal(other)
                for earlier in record.plays[:played]:
                    twin.play(earlier)
                changed += list(twin.hands) != list(deal.hands)
                assert twin.view().states.tobytes() == deal.view().states.tobytes()
                for name in ("random", "basic", "default"):
                    assert Player(name, seed=1).play(twin.view()) == Player(name, seed=1).play(deal.view())
            deal.play(play)
    assert changed > 100


@pytest.mark.parametrize("name", ["basic", "default"])
def test_in_simulations_only_a_seat_whose_cards_changed_can_be_first_to_deviate(name):
    rng, count, players = Random(4), 300, [Player(name)] * 4
    keys = deal_keys(6, "redeal", 0, count)
    dealt = deal_cards(keys)
    first = play_out(dealt, keys, players, Rules(), record=True)
    records, redeals, traders = [], dealt.copy(), []
    for index in range(count):
        *hands, kitty = map(Cards.from_planes, dealt[index])
        bury = Cards.from_planes(first.bury[index])
        record = DealRecord(Rules(), tuple(hands), kitty, 0, (), 0, 100, SUITS[first.trump[index]], bury)
        piles = {0: hands[0] + kitty - bury, 1: hands[1], 2: hands[2], 3: hands[3], "bury": bury}
        one, two = rng.sample(list(piles), 2)
        given, taken = rng.choice(list(piles[one])), rng.choice(list(piles[two]))
        other = exchanged(record, {one: (given, taken), two: (taken, given)})
        redeals[index] = [pile.planes for pile in (*other.hands, other.kitty)]
        records.append((record, other))
        traders.append({0 if pile == "bury" else pile for pile in (one, two)})
    buries = np.array([other.bury.planes for _, other in records])
    second = play_out(redeals, keys, players, Rules(), trump=first.trump, bury=buries, record=True)

    shared_plays = 0
    for index, (record, other) in enumerate(records):
        deal, twin = engine_deal(record), engine_deal(other)
        for play, twin_play in zip(
            *(next(each.contracts([index]))[2] for each in (first, second)), strict=False
        ):
            if play != twin_play:
                assert deal.turn in traders[index]
                break
            if deal.play(play) != twin.play(play):
                break  # a throw fared differently, for all to see
            shared_plays += 1
    assert shared_plays > 10 * count
