"""Guessed deals fit all that the seat knows, follow the model's odds, and are near the truth."""

from collections import Counter
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

import baopen
from baopen import Cards, InputError, Player, Rules, likely_deals, parse_cards
from baopen.compiler.jit import kernel
from baopen.engine.dealing import deal_keys
from baopen.engine.planes import Ints, Ints2D, in_trump_layout
from baopen.game.position import view_after
from baopen.players.guessing.features import GUESSING
from baopen.players.guessing.guesser import Guesser, GuessModel
from baopen.players.guessing.odds import PLACES, count_terms
from baopen.players.learned.network import VALUE_UNIT
from baopen.players.learned.weights import PackedNets
from tests.oracle.game import Game, Options, without
from tests.oracle.tricks import judge
from tests.positions import RELEASED_PLAYER, deal_under_way, replayed
from tests.released.test_851e7f6 import HERE as RELEASED

HAND = "BJ LJ S:AK92 H:AKQQ9952 C:A864 D:KJ87332"
HOUSE_RULES = {"twos_in_tractors": False, "drawn_joker_tractor": "lowest"}


def check_under_the_oracle(view, hands, bury, options):
    assert hands[view.seat] == view.hand
    assert len(bury) == 8
    assert not view.bury or bury == view.bury
    whole = replayed(view, hands, bury)
    while len(whole.history) % 4:
        whole.play(Player("random").play(whole.view()))
    held = [
        [*hand, *(card for turn in view.history if turn.seat == seat for card in turn.stood)]
        for seat, hand in enumerate(hands)
    ]
    for first in range(0, len(view.history), 4):
        turns = whole.history[first : first + 4]
        lead, _ = judge(
            Game(view.trump, options),
            [held[turn.seat] for turn in turns],
            [list(turn.attempted) for turn in turns],
        )
        assert Cards.of(lead.cards) == view.history[first].stood
        for turn in turns:
            held[turn.seat] = without(held[turn.seat], list(turn.stood))


@pytest.mark.parametrize(
    ("player", "clumped", "rules"),
    [
        ("default", False, {}),
        ("random", False, {}),
        ("random", True, {}),
        ("basic", True, {}),
        ("random", True, HOUSE_RULES),
    ],
)
def test_every_guess_replays_its_history_under_the_oracle(player, clumped, rules):
    for seed in range(40):
        deal = deal_under_way(seed, seed * 3 // 2, player, Rules(**rules), clumped)
        view = deal.view(seed % 4)
        for hands, bury in likely_deals(view, 24, seed=seed, threads=1)[::6]:
            check_under_the_oracle(view, hands, bury, Options(**rules))


@pytest.mark.parametrize("clumped", [False, True])
def test_every_legal_history_gets_a_guess_and_no_true_card_is_ruled_out(clumped):
    for seed in range(250):
        deal = deal_under_way(seed, seed % 70, "random", clumped=clumped)
        known = Guesser.of(deal.view(), Player().fast).known[0]
        piles = [*deal.hands[deal.declarer :], *deal.hands[: deal.declarer], deal.bury]
        truth = in_trump_layout([pile.planes for pile in piles], "SHCD".index(deal.trump))
        assert not (truth & ~known["most"]).any()
        assert not (known["least"] & ~truth).any()


@kernel
def terms_of(piles: Ints2D, counts: Ints) -> None:
    count_terms(piles, counts, 1)


def every_deal(cards, sizes):
    if not sizes:
        yield ()
        return
    for chosen in combinations(range(len(cards)), sizes[0]):
        rest = [card for place, card in enumerate(cards) if place not in chosen]
        for others in every_deal(rest, sizes[1:]):
            yield Cards.of(cards[place] for place in chosen), *others


def test_the_chain_draws_each_deal_as_often_as_listing_them_all_says():
    positions = (deal_under_way(seed, turns) for seed in range(60) for turns in range(44, 72, 4))
    endings = {deal.hands: deal for deal in positions if {len(hand) for hand in deal.hands} == {2}}
    assert len(endings) >= 8
    for deal in list(endings.values())[:8]:
        view = deal.view(deal.declarer)
        guesser, exact = Guesser.of(view, baopen.Player().fast), Counter()
        unseen = [card for seat, hand in enumerate(deal.hands) if seat != view.seat for card in hand]
        for others, ways in Counter(every_deal(unseen, [2, 2, 2])).items():
            piles = [view.hand, *others]
            try:
                replayed(view, [piles[(seat - view.seat) % 4] for seat in range(4)], view.bury)
            except (InputError, AssertionError):
                continue
            planes = in_trump_layout([pile.planes for pile in (*piles, view.bury)], "SHCD".index(view.trump))
            counts = np.zeros(PLACES, np.int64)
            terms_of(planes, counts)
            exact[planes.tobytes()] = int(counts @ guesser.odds), ways
        best = max(odds for odds, _ in exact.values())
        weights = {key: ways * np.exp((odds - best) / VALUE_UNIT) for key, (odds, ways) in exact.items()}
        drawn = Counter(planes.tobytes() for planes in guesser.draw(deal_keys(1, "exact", 0, 8000)))
        assert drawn.keys() <= weights.keys()
        for key, weight in weights.items():
            assert drawn[key] / 8000 == pytest.approx(weight / sum(weights.values()), abs=0.035)


def test_a_failed_throw_shows_the_throwers_cards_and_that_somebody_beat_it():
    view = view_after(HAND, "C", declarer="previous", plays="DQ DQ D9 D9 D4 D4 > D4 D4")
    guesses = likely_deals(view, 400)
    assert all(parse_cards("DQ DQ D9 D9") <= hands[3] for hands, _ in guesses)
    beaters = [parse_cards(f"D{rank} D{rank}") for rank in "56TA"]
    holders = Counter(
        seat for hands, _ in guesses for seat in (1, 2) if any(pair <= hands[seat] for pair in beaters)
    )
    assert min(holders[1], holders[2]) > 100
    assert all(any(pair <= hands[seat] for pair in beaters for seat in (1, 2)) for hands, _ in guesses)


def test_a_throw_that_stood_buries_what_would_have_beaten_it():
    view = view_after(HAND, "C", declarer="previous", plays="HJ HJ HT HT")
    assert any(hands[1].count("HA") for hands, _ in likely_deals(view, 200))
    view = view_after(HAND.replace("S:AK92", "S:5432"), "C", declarer="previous", plays="SA SQ")
    assert not any(
        hands[seat].count(card)
        for hands, _ in likely_deals(view, 200)
        for seat in (1, 2)
        for card in ("SK", "SA")
    )


@pytest.mark.parametrize(
    ("plays", "complaint"),
    [
        ("SA, H3, H4, H6", r"Trick 1 cannot be right.*previous seat play H6"),
        ("DK, DA, D4, D5, SA SK SK > SA", r"Trick 2 cannot be right.*throw SA SK SK by next seat"),
    ],
)
def test_an_impossible_history_names_its_trick_and_play(plays, complaint):
    hand = "BJ LJ S:A932 H:AKQQ9952 C:A864 D:KJ87332"
    bury = "C3 C3 C5 C7 C7 C9 CJ CJ"
    with pytest.raises(InputError, match=complaint):
        likely_deals(view_after(hand, "C", bury=bury, plays=plays), 1)


def trumps_of(guesses, seat, trump):
    return np.mean([len(hands[seat].in_suit(None, trump)) for hands, _ in guesses])


def test_a_high_bid_shows_trumps_and_the_bury_holds_none():
    low, high = (
        likely_deals(view_after(HAND, "C", declarer="next", auction=calls, plays="S8, SA, S3"), 800)
        for calls in ("pass 85 pass pass", "pass 140 145 pass 150 155 pass")
    )
    assert trumps_of(high, 1, "C") > trumps_of(low, 1, "C") + 0.5
    assert np.mean([len(bury.in_suit(None, "C")) for _, bury in high]) < 0.1


def test_a_defender_counts_the_declarers_trumps_without_bias():
    errors = []
    for number in range(150):
        game, player = baopen.Game(77, number=number), Player()
        while not game.finished and (game.stage != "play" or len(game.deal.history) < 1 + number % 30):
            player.take_turn(game)
        if game.stage == "play":
            guesses = likely_deals(game.view((game.declarer + 1) % 4), 32, threads=1)
            truth = len(game.hands[game.declarer].in_suit(None, game.deal.trump))
            errors.append(trumps_of(guesses, game.declarer, game.deal.trump) - truth)
    assert abs(np.mean(errors)) < 0.3
    assert np.std(errors) < 1.3


def test_guesses_depend_on_the_seed_but_not_on_the_threads_or_the_count():
    view = deal_under_way(3, 21).view()
    guesses = likely_deals(view, 700, threads=1)
    assert guesses == likely_deals(view, 999, threads=3)[:700] != likely_deals(view, 700, seed=2)
    assert list(likely_deals(view, 0)) == []


def judge_no_bury(monkeypatch):
    """Leaves the guesses to the nets that judge one card or length at a time."""
    monkeypatch.setattr(Guesser, "_model", property(lambda self: GuessModel(self.odds, self.calls, 0)))


@pytest.mark.slow
def test_older_weights_borrow_the_shipped_guesses_and_training_gives_their_own(tmp_path):
    view, older = deal_under_way(3, 21).view(), Player(RELEASED / "player.npz")
    assert older.weights.guessing is None
    assert likely_deals(view, 16, player=older) == likely_deals(view, 16)

    for name, threads in ("one.npz", 1), ("three.npz", 3):
        baopen.train(tmp_path / name, start=older, roles="guesses", deals=2600, threads=threads)
    assert (tmp_path / "one.npz").read_bytes() == (tmp_path / "three.npz").read_bytes()
    taught = Player(tmp_path / "one.npz")
    assert taught.fingerprint == older.fingerprint
    opening = view_after(HAND, "C", declarer="next", plays="S8")
    heads_alone = np.zeros_like(taught.weights.guessing.rows)
    heads_alone[[rows.start for rows in GUESSING.net_rows.values()]] = 1
    untaught = Player(
        "none", weights=replace(older.weights, guessing=PackedNets.of_rows(GUESSING, heads_alone))
    )
    shuffled, learnt = (
        trumps_of(likely_deals(opening, 400, player=who), 1, "C") for who in (untaught, taught)
    )
    assert shuffled == pytest.approx(27 * 24 / 82, abs=0.5)
    assert learnt > shuffled + 2


def test_bad_questions_are_refused(tmp_path):
    view = deal_under_way(3, 21).view()
    for arguments, keywords, complaint in [
        ((baopen.Game().view(), 5), {}, "auction"),
        (("SA", 5), {}, "View"),
        ((view, -1), {}, "-1"),
        ((view, 5), {"rules": Rules(twos_in_tractors=False)}, "own rules"),
    ]:
        with pytest.raises(InputError, match=complaint):
            likely_deals(*arguments, **keywords)
    with pytest.raises(InputError, match="--from"):
        baopen.train(tmp_path / "new.npz", roles="guesses")


def shortfall_of_guessed_buries():
    """How far a defender's guessed buries are rated below the best from the same cards."""
    player, shortfalls = Player(RELEASED_PLAYER), []
    for seed in range(100):
        view = (deal := deal_under_way(seed, 1)).view()
        played, trump = deal.history[0].stood, "SHCD".index(deal.trump)
        for hands, bury in likely_deals(view, 16, player=player)[::4]:
            cards = hands[deal.declarer] + played + bury
            buries = np.array([player.declare(cards, trump=deal.trump)[1].planes, bury.planes])
            shortfalls.append(-np.diff(player.declarer.rate_buries(cards.planes, trump, buries))[0])
    return np.mean(shortfalls)


def test_a_defender_guesses_better_buries_than_single_cards_and_lengths_would_give(monkeypatch):
    judged = shortfall_of_guessed_buries()
    judge_no_bury(monkeypatch)
    assert judged < 0.75 * shortfall_of_guessed_buries()
