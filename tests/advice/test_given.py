"""Deals made for given facts, against the obvious method: deal as usual, and keep those that fit."""

from math import comb

import numpy as np
import pytest

import baopen
from baopen import Cards, InputError, parse_cards
from baopen.advice.hidden_hands import HiddenHands
from baopen.cards import BIT_OF, DECK, SUITS
from baopen.engine.dealing import deal_cards, deal_keys
from baopen.game.auction import auction_for_bid
from baopen.notation.facts import parse_facts
from baopen.simulation.runner import cut
from baopen.simulation.settings import Settings
from baopen.simulation.shuffles import FittingShuffles
from tests.advice.hands import FAIR, FLAT, KITTY, checked_json
from tests.positions import deal_under_way, replayed

NEXT, OPPOSITE, PREVIOUS, IN_KITTY = 1, 2, 3, 4
OTHERS = NEXT, OPPOSITE, PREVIOUS
PLAIN = {suit: DECK.in_suit(suit, None).once for suit in SUITS}


def fitting(known, given):
    return FittingShuffles.of(known, parse_facts(given), Settings.of({}, default_deals=1))


def count(deals, pile, mask):
    return np.bitwise_count(deals[:, pile] & mask).sum(axis=1, dtype=np.int64)


def any_of(tests):
    return np.any(list(tests), axis=0)


def copies(deals, pile, card):
    return count(deals, pile, 1 << BIT_OF[card])


def traits(deals):
    """[deal, trait]: each pile's copies of each card, its pairs, and its length in each suit."""
    masks = [*(1 << bit for bit in BIT_OF.values()), *PLAIN.values()]
    counts = [count(deals, pile, mask) for pile in range(5) for mask in masks]
    return np.column_stack([*counts, np.bitwise_count(deals[..., 1])]).astype(np.float32)


def assert_alike(direct, kept, alike_in_runs_of=1):
    """Among 295 traits, chance alone passes 4.5 standard errors in one test of 500."""
    assert len(kept) > 1000
    one, other = traits(direct), traits(kept)
    error = np.sqrt(alike_in_runs_of * np.vstack([one, other]).var(axis=0) * (1 / len(one) + 1 / len(other)))
    assert (np.abs(one.mean(axis=0) - other.mean(axis=0)) <= 4.5 * error + 1e-6).all()


@pytest.mark.parametrize(
    ("known", "given", "fits"),
    [
        (FLAT, "next: BJ BJ", lambda deals: copies(deals, NEXT, "BJ") == 2),
        # Placing one copy and shuffling the rest would give the pair too often.
        (FLAT, "next: BJ", lambda deals: copies(deals, NEXT, "BJ") >= 1),
        (FAIR, "opposite: H<=1", lambda deals: count(deals, OPPOSITE, PLAIN["H"]) <= 1),
        (
            FAIR,
            "previous: S>=7; previous: SQ; kitty: no C; next: no DA DA; next: S<=5",
            lambda deals: (
                (count(deals, PREVIOUS, PLAIN["S"]) >= 7)
                & (copies(deals, PREVIOUS, "SQ") >= 1)
                & (count(deals, IN_KITTY, PLAIN["C"]) == 0)
                & (copies(deals, NEXT, "DA") < 2)
                & (count(deals, NEXT, PLAIN["S"]) <= 5)
            ),
        ),
        (FLAT, "any: BJ BJ", lambda deals: any_of(copies(deals, seat, "BJ") == 2 for seat in OTHERS)),
        (FLAT, "next: jokers>=3", lambda deals: copies(deals, NEXT, "BJ") + copies(deals, NEXT, "LJ") >= 3),
        # With no cards known, the deals are those of `simulate` and `table`.
        (
            Cards(),
            "me: BJ; next: BJ SA",
            lambda deals: (
                (copies(deals, 0, "BJ") * copies(deals, NEXT, "BJ") * copies(deals, NEXT, "SA")) > 0
            ),
        ),
        (Cards(), "me: BJ LJ", lambda deals: copies(deals, 0, "BJ") * copies(deals, 0, "LJ") > 0),
        (
            Cards(),
            "me: no jokers; any: H<=2",
            lambda deals: (
                (copies(deals, 0, "BJ") + copies(deals, 0, "LJ") == 0)
                & any_of(count(deals, seat, PLAIN["H"]) <= 2 for seat in OTHERS)
            ),
        ),
        (
            FAIR + KITTY,
            "next: D=4; opposite: no BJ LJ",
            lambda deals: (
                (count(deals, NEXT, PLAIN["D"]) == 4)
                & (copies(deals, OPPOSITE, "BJ") + copies(deals, OPPOSITE, "LJ") == 0)
            ),
        ),
    ],
)
def test_shuffles_for_facts_match_plain_rejection(known, given, fits):
    direct = fitting(known, given)(deal_keys(1, "direct", 0, 10_000))
    plain = deal_cards(deal_keys(1, "plain", 0, 200_000), np.array(known.planes))
    assert fits(direct).all()
    assert fitting(known, given).occurs.mean == pytest.approx(fits(plain).mean(), rel=0.05)
    assert_alike(direct, plain[fits(plain)][:20_000])
    for deal in direct[:20]:
        piles = [Cards.from_planes(pile) for pile in deal]
        assert (list(map(len, piles)), sum(piles, Cards())) == ([25, 25, 25, 25, 8], DECK)


def test_the_ways_counted_give_the_exact_chance():
    assert fitting(FLAT, "next: BJ BJ").occurs.mean == pytest.approx(25 * 24 / (83 * 82))
    assert fitting(FLAT, "opposite: no H").occurs.mean == pytest.approx(comb(83 - 18, 25) / comb(83, 25))


def test_facts_too_rare_for_rejection_are_dealt_at_once():
    given = "next: BJ BJ LJ LJ H2 H2; next: no C; opposite: S>=17; previous: no D; kitty: H=8"
    deals = fitting(FLAT, given)(deal_keys(1, "rare", 0, 500))
    assert all(parse_cards("BJ BJ LJ LJ H2 H2") <= Cards.from_planes(hand) for hand in deals[:, NEXT])
    for pile, suit, length in (NEXT, "C", 0), (OPPOSITE, "S", 17), (PREVIOUS, "D", 0), (IN_KITTY, "H", 8):
        assert (count(deals, pile, PLAIN[suit]) == length).all()
    assert len(np.unique(deals, axis=0)) == 500


def test_facts_and_an_auction_together_match_rejection():
    def drawn(given):
        settings = Settings.of({}, default_deals=1)
        hidden = HiddenHands.after(auction_for_bid("85 pass 100"), FAIR, settings, parse_facts(given))
        chunks = [hidden.draw("test", chunk) for chunk in cut(6000 if given else 20_000)]
        return (np.concatenate(part) for part in zip(*chunks, strict=True))

    cards, _, limits, weights = drawn(None)
    expected = np.average(limits, axis=0, weights=weights * copies(cards, OPPOSITE, "BJ"))
    cards, _, limits, weights = drawn("opposite: BJ")
    assert copies(cards, OPPOSITE, "BJ").all()
    assert np.average(limits, axis=0, weights=weights) == pytest.approx(expected, abs=0.08 * limits.std())


@pytest.mark.parametrize(
    ("given", "named"),
    [
        (["next: BJ BJ"], [0]),
        (["next: DA", "下家: 大王", "kitty: no S", "opposite: BJ"], [1, 3]),
        (["next: no H", "opposite: LJ", "next: HA"], [0, 2]),
        (["next: S>=10", "previous: C=3", "opposite: S>=10"], [0, 2]),
        (["next: S>=5", "next: S<=4"], [0, 1]),
        (["next: no S", "next: no H", "next: no C", "next: D<=5"], [0, 1, 2, 3]),
        (["kitty: S>=9", "next: BJ"], [0]),
        (["next: LJ", "me: BJ"], [1]),
        (["next: LJ", "any: jokers>=5"], [1]),
    ],
)
def test_facts_that_cannot_hold_are_refused_by_name(given, named):
    with pytest.raises(InputError) as refusal:
        fitting(FAIR, given)
    assert [place for place, fact in enumerate(given) if f'"{fact}"' in str(refusal.value)] == named


def test_bury_deals_for_the_facts_and_has_seen_the_kitty():
    advice = baopen.advise_bury(FAIR, KITTY, given=["下家: 大王 小王"], records=5, deals=500)
    assert all(parse_cards("BJ LJ") <= record.hands[NEXT] for record in advice.records)
    assert [(record.hands[0], record.kitty) for record in advice.records] == [(FAIR, KITTY)] * 5
    assert '"given": ["next: BJ LJ"]' in checked_json(advice)
    with pytest.raises(InputError, match="can see"):
        baopen.advise_bury(FAIR, KITTY, given="kitty: BJ")


def from_own_chair(view, guesses):
    return guesses.planes[:, [*((view.seat + step) % 4 for step in range(4)), IN_KITTY]]


def true_facts(deal, view):
    """A card, a length and a missing card of the deal, as facts and as a test of guesses."""
    hands = [deal.hands[(view.seat + step) % 4] for step in range(4)]
    card = next(iter(hands[NEXT]))
    trumps = DECK.in_suit(None, view.trump).once
    length = len(hands[OPPOSITE].in_suit(None, view.trump))
    missing = list(hands[OPPOSITE] - hands[PREVIOUS] - hands[PREVIOUS])[-1]
    given = [f"next: {card}", f"opposite: {view.trump}={length}", f"previous: no {missing}"]
    return (
        given,
        lambda deals: (
            (copies(deals, NEXT, card) > 0)
            & (count(deals, OPPOSITE, trumps) == length)
            & (copies(deals, PREVIOUS, missing) == 0)
        ),
    )


@pytest.mark.parametrize("declares", [True, False])
def test_guesses_for_facts_match_plain_rejection(declares):
    deal = deal_under_way(3, 30, "basic")
    view = deal.view((deal.declarer + (not declares)) % 4)
    given, fits = true_facts(deal, view)
    direct = from_own_chair(view, baopen.likely_deals(view, 4000, given=given))
    plain = from_own_chair(view, baopen.likely_deals(view, 80_000 if declares else 200_000, seed=2))
    assert fits(direct).all()
    assert_alike(direct, plain[fits(plain)], alike_in_runs_of=2)


@pytest.mark.parametrize("seed", range(6))
def test_true_facts_are_never_refused_and_guesses_still_fit_the_plays(seed):
    deal = deal_under_way(seed, 8 * seed, "random", clumped=True)
    view = deal.view((deal.declarer + 1) % 4)
    sides = [suit for suit in SUITS if suit != view.trump]
    piles = {str(step): deal.hands[(view.seat + step) % 4] for step in (NEXT, PREVIOUS)} | {
        "kitty": deal.bury
    }

    def lengths(cards):
        return [len(cards.in_suit(suit, view.trump)) for suit in sides]

    given = [
        f"{holder}: {suit}={length}"
        for holder, cards in piles.items()
        for suit, length in zip(sides, lengths(cards), strict=True)
    ]
    for hands, bury in baopen.likely_deals(view, 64, given=given)[::8]:
        guessed = hands[(view.seat + NEXT) % 4], hands[(view.seat + PREVIOUS) % 4], bury
        assert list(map(lengths, guessed)) == list(map(lengths, piles.values()))
        assert replayed(view, hands, bury).hands == hands


def test_play_shows_a_given_void_as_known_and_refuses_what_the_plays_deny():
    deal = deal_under_way(3, 4, "basic")
    view = deal.view()
    advice = baopen.advise_play(view, given="next: no trumps", deals=400)
    trumps = advice.holdings[0]
    assert (trumps.seat, trumps.suit, trumps.known_void, trumps.length.mean) == (1, "trumps", True, 0)
    assert advice.to_dict()["given"] == ["next: no trumps"]

    played = next(iter(view.history[0].stood))
    with pytest.raises(InputError, match=f'"next: {played} {played}" cannot be true.*plays so far'):
        baopen.advise_play(view, given=["opposite: trumps>=1", f"next: {played} {played}"])
    with pytest.raises(InputError, match='conflict: "next: trumps>=20", "opposite: trumps>=17"'):
        baopen.likely_deals(deal.view(deal.declarer), given=["next: trumps>=20", "opposite: trumps>=17"])
    with pytest.raises(InputError, match="can see"):
        baopen.likely_deals(deal.view(deal.declarer), given="kitty: BJ")
