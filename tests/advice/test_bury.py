from functools import partial
from itertools import combinations, product

import numpy as np
import pytest

import baopen
from baopen import Cards
from baopen.advice.bury.candidates import BuryCandidates, ScoreModel, cards_of, without_repeats
from baopen.advice.bury.search import STREAM, BuryEvaluator, BuryFigures, BurySearch
from baopen.advice.figures import PARTS, parts_of_score
from baopen.advice.hidden_hands import HiddenHands
from baopen.advice.play.purposes import height
from baopen.game.auction import Auction
from baopen.game.refusals import suit_of
from baopen.rules import ScoreCase
from baopen.simulation.runner import Chunk
from baopen.simulation.settings import Settings
from baopen.simulation.tallies import Weighted
from tests.advice.hands import FAIR, FLAT, KITTY, renamed
from tests.positions import RELEASED_PLAYER

CARDS = FAIR + KITTY
FOLLY = "BJ LJ H2 S2 HA SA SA CA"


@pytest.fixture(scope="module")
def advice():
    return baopen.advise_bury(FAIR, KITTY, tries=[FOLLY, ("D", KITTY)], deals=30_000)


def test_choices_are_legal_and_really_different(advice):
    assert [choice.rank for choice in advice.choices] == [1, 2, 3, 4]
    for choice in advice.choices:
        assert len(choice.bury) == 8
        assert choice.kept + choice.bury == CARDS
    for one, other in combinations(advice.choices, 2):
        assert (one.trump, one.voids) != (other.trump, other.voids) or len(one.bury - other.bury) >= 2
    assert advice.best.trump == "H"
    assert advice.opening_lead <= advice.best.kept


def test_gaps_are_paired_with_the_first_choice(advice):
    assert advice.best.behind == baopen.Estimate(0, 0, 0)
    for choice in (*advice.choices[1:], *advice.tried):
        assert choice.behind.mean == pytest.approx(advice.best.score.mean - choice.score.mean)
        assert choice.tied == (choice.behind.low <= 0)


def test_the_users_buries_are_placed_in_the_order_given(advice):
    folly, in_diamonds = advice.tried
    assert (folly.bury, folly.trump, folly.rank) == (baopen.parse_cards(FOLLY), "H", 5)
    assert folly.behind.low > 30
    assert folly.reasons[-1].key.startswith("advice.behind_on_")
    assert "buries 5 trumps" in map(str, folly.reasons)
    assert (in_diamonds.trump, in_diamonds.bury) == ("D", KITTY)


def test_top_and_a_try_that_is_no_better_leave_the_first_choice_alone(advice):
    again = baopen.advise_bury(CARDS, tries=[advice.best.bury], top=1, deals=30_000)
    assert (again.best.trump, again.best.bury) == (advice.best.trump, advice.best.bury)
    assert again.choices == again.tried


def test_reasons_state_the_voids_and_the_points():
    bury = "CA CK CT C7 C6 C4 S3 S4"
    (tried,) = baopen.advise_bury(CARDS, trump="hearts", tries=[bury], deals=500).tried
    lost = f"{tried.chances.lost_kitty.mean:.0%}"
    assert list(map(str, tried.reasons[:2])) == ["voids clubs", f"buries 20 points, lost in {lost} of deals"]
    assert all(reason.render("zh-TW") for reason in tried.reasons)


def test_a_fixed_trump_binds_every_choice():
    advice = baopen.advise_bury(CARDS, trump="S", tries=[KITTY], top=20, deals=1000)
    assert len({choice.bury for choice in advice.choices}) == 20
    assert {choice.trump for choice in (*advice.choices, *advice.tried, advice.builtin)} == {"S"}


def test_the_search_beats_a_player_that_buries_badly():
    advice = baopen.advise_bury(CARDS, player="random", top=1, deals=20_000)
    assert advice.builtin.behind.low > 0


def test_a_safer_bury_is_pointed_out_only_when_it_is_clear(advice):
    assert advice.safer is None or advice.safer.make.mean > advice.best.make.mean
    ask = partial(baopen.advise_bury, CARDS, top=1, deals=2000)
    in_diamonds = ask(trump="D", tries=[("H", advice.best.bury)])
    assert in_diamonds.safer == in_diamonds.tried[0]
    assert in_diamonds.safer_by.low > 0
    assert ask(deals=1).safer is None


def track_of(cards, **options):
    return BuryEvaluator.of(HiddenHands.after(Auction(), cards, Settings.of(options, default_deals=1)), 100)


def rows(*buries, trump=1):
    return np.array([[trump, *baopen.parse_cards(bury).planes] for bury in buries])


def test_a_deal_either_chooses_the_safer_bury_or_tests_it():
    figures = track_of(CARDS).measure("test", rows(KITTY, FOLLY), Chunk(0, 90, replays=2))
    assert figures.make_gap.w[0].tolist() == [[30, 60], [30, 60]]
    assert figures.make_gap.wx[0, 1].sum() == pytest.approx(figures.make.wx[0] - figures.make.wx[1])


def test_the_bury_chosen_as_safer_must_pass_on_the_other_deals():
    def safer(choosing, testing):
        gains = np.array([[0, 0], *zip(choosing, testing, strict=True)])
        gap = Weighted.of(
            -(np.arange(1000)[:, None, None, None] < gains).astype(int), np.ones((1000, 1, 1, 1))
        )
        return BuryFigures(1000, *[gap] * 6).safer(0, 1, 2)

    assert safer(choosing=(200, 100), testing=(0, 300)) == (None, None)
    column, gain = safer(choosing=(200, 100), testing=(50, 300))
    assert (column, gain.mean) == (1, pytest.approx(0.05))


def test_the_best_bury_with_a_void_is_listed_beside_those_without():
    hand, kitty = "BJ LJ S:AK92 H:AKQQ9952 C:A864 D:KJ87332", "S:A5 H:K10 C:K3 D:106"
    choices = baopen.advise_bury(hand, kitty, bid=120, deals=20_000, player=RELEASED_PLAYER).choices
    assert {("H", ()), ("H", ("C",))} <= {(choice.trump, choice.voids) for choice in choices}


def test_a_plan_is_another_shape_or_two_cards_that_matter():
    ranked = rows(
        "S3 S4 S5 S8 D3 D6 D8 D9",
        "S3 S4 S5 S8 D3 D6 D8 C4",  # one card from the first
        "S3 S4 S5 S8 D3 D6 CK CT",  # 20 points more
        "CA CK CT C7 C6 C4 S3 S4",  # voids clubs
        "CA CK CT C7 C6 C4 D3 D6",
    )
    ranked = np.vstack([ranked, rows("S3 S4 S5 S8 D3 D6 D8 D9", trump=2)])
    burier = BuryCandidates(baopen.Player(), CARDS, baopen.Rules())
    assert burier.best_of_each_shape(ranked).tolist() == [0, 3, 5]
    assert burier.with_other_ideas(ranked, [0, 3], 3) == [0, 2, 3]
    assert burier.with_other_ideas(ranked, [0], 20) == [0, 2, 3, 4, 5]


@pytest.mark.parametrize("rules", [baopen.Rules(), baopen.Rules(special_scores_subtract_bid=True)])
def test_the_parts_of_a_score_add_up_and_keep_slams_apart_from_no_points(rules):
    bury = baopen.parse_cards("S8 H7 H4 C9 C6 D3 D3 S3")
    evaluator = track_of(FLAT + bury, rules=rules)
    outcomes = evaluator.play(evaluator.hidden.draw("test", Chunk(0, 300)), rows(bury))
    parts = dict(zip(PARTS, parts_of_score(outcomes, 100).T, strict=True))
    assert (sum(parts.values()) == outcomes.score(100)).all()
    assert ((parts["no_points"] < 0) == (outcomes.case == ScoreCase.NO_POINTS)).all()
    assert parts["no_points"].any()
    assert not (parts["slam"].any() or parts["half_slam"].any())


def test_a_hopeless_hand_is_told_of_the_risk_of_no_points():
    cards = FLAT + baopen.parse_cards("S8 H7 H4 C9 C6 D3 D3 S3")
    advice = baopen.advise_bury(cards, tries=[("D", "D:J9876433")], top=1, deals=3000)
    reasons = [reason.key for reason in advice.tried[0].reasons]
    assert "advice.no_points" in reasons
    assert reasons[-1] == "advice.behind_on_no_points"


def test_the_auction_gives_the_bid_and_weighs_the_deals():
    contested = baopen.advise_bury(CARDS, auction="130 135", top=1, deals=10_000)
    unopposed = baopen.advise_bury(CARDS, auction="pass pass pass 135", top=1, deals=10_000)
    assert contested.bid == 135
    assert contested.auction[1].seat == 0
    assert contested.builtin.score.mean < unopposed.builtin.score.low


def test_renaming_suits_changes_nothing_beyond_noise(advice):
    other = baopen.advise_bury(renamed(CARDS), deals=30_000)
    assert other.best.trump == "C"
    assert other.best.score.mean == pytest.approx(advice.best.score.mean, abs=3 * advice.best.score.margin)


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ({"tries": [KITTY, "BJ BJ S5 S3 CK C4 D5 D8"]}, "number 2: BJ cannot"),
        ({"tries": ["S5 S3"]}, "8 cards in your bury number 1"),
        ({"tries": [KITTY] * 21}, "At most 20"),
        ({"kitty": "SA H3 S5 S3 CK C4 D5 D8"}, "2 of SA"),
        ({"kitty": None}, "33 cards"),
        ({"auction": "85 90", "bid": 100}, "100"),
        ({"top": 0}, "from 1 to 20"),
    ],
)
def test_bad_questions_are_refused(arguments, complaint):
    with pytest.raises(baopen.InputError, match=complaint):
        baopen.advise_bury(FAIR, **{"kitty": KITTY, **arguments})


def natural(bury, cards=CARDS, trump="H"):
    """The bury with each card changed for a lower single of its suit and points, as long as there is one."""
    for gone, kept in product(bury, cards - bury):
        alike = (
            suit_of(gone, trump) == suit_of(kept, trump)
            and Cards.of([gone]).points == Cards.of([kept]).points
        )
        if alike and height(kept, trump) < height(gone, trump) and (cards - bury).count(kept) == 1:
            return natural(bury - Cards.of([gone]) + Cards.of([kept]), cards, trump)
    return bury


def test_swaps_are_the_natural_forms_of_the_buries_one_card_away():
    bury = baopen.parse_cards("SA SA HQ S5 S3 CK C4 D5")
    swaps = BuryCandidates(baopen.Player(), CARDS, baopen.Rules()).swaps(np.array([[1, *bury.planes]]))
    one = baopen.parse_cards
    expected = {bury - one(taken) + one(put) for taken in bury for put in CARDS - bury} - {bury}
    assert sorted(map(str, map(cards_of, swaps))) == sorted(str(natural(bury)) for bury in expected)


def test_playouts_teach_about_buries_that_were_not_played():
    burier = BuryCandidates(baopen.Player(), CARDS, baopen.Rules())
    buries = without_repeats(burier.swaps(np.array([[1, *KITTY.planes]])))
    keeps_ten = np.array([not cards_of(row).count("CT") for row in buries])
    truth = burier.rate(buries) + 10 * keeps_ten
    model = ScoreModel(burier, reference=0)
    model.learn(buries[::2], truth[::2], 900 * np.eye(len(buries[::2])), deals=5000)
    learned = (model.worth(buries) - burier.rate(buries))[1::2]
    assert learned[keeps_ten[1::2]].mean() - learned[~keeps_ten[1::2]].mean() == pytest.approx(10, abs=2)


def test_the_players_own_bury_goes_first_if_it_scores_the_same_on_every_deal():
    cards = "BJ BJ LJ LJ S2 S2 H2 H2 C2 C2 D2 D2 H:AAKKQQJJ1010998877 C:643 D:74"
    advice = baopen.advise_bury(cards, deals=20_000)
    assert advice.choices[1].behind.never_varied
    assert (advice.best.trump, advice.best.bury) == (advice.builtin.trump, advice.builtin.bury)


@pytest.mark.parametrize("cards", [CARDS, "LJ LJ S2 C2 S:AQJ10963 H:KJ98443 C:AKJ97653 D:AKQJ863"])
def test_every_choice_keeps_the_higher_of_two_cards_that_are_alike(cards):
    for choice in baopen.advise_bury(cards, deals=20_000).choices:
        assert choice.bury == natural(choice.bury, choice.kept + choice.bury, choice.trump)


@pytest.mark.parametrize(("gains", "is_advised"), [((5, 5, 5, 5), True), ((40, 40, 0.5, 40), False)])
def test_a_false_card_is_advised_only_if_it_gains_against_every_style(monkeypatch, gains, is_advised):
    def false_card(self, first):
        swaps = self._swaps(first)[0]
        return swaps[(self.made_natural(swaps) == first).all(axis=1)][:1]

    estimates = [baopen.Estimate(gain, gain - 1, gain + 1) for gain in gains]
    monkeypatch.setattr(BuryCandidates, "false_card", false_card)
    monkeypatch.setattr(BuryEvaluator, "gains_by_style", lambda *_: iter(estimates))
    monkeypatch.setattr(BuryFigures, "first_not_behind", lambda *_, **__: 0)
    best = baopen.advise_bury(CARDS, top=1, deals=20_000).best
    assert (best.bury != natural(best.bury)) == is_advised == ("false card" in str(best.reasons[0]))


@pytest.mark.parametrize("deals", [300, 8000])
def test_a_try_that_is_clearly_better_than_the_searchs_bury_comes_first(monkeypatch, advice, deals):
    monkeypatch.setattr(BurySearch, "best_plans", lambda *_: rows(FOLLY))
    again = baopen.advise_bury(CARDS, tries=[("H", advice.best.bury)], player="basic", deals=deals)
    assert again.best.bury != baopen.parse_cards(FOLLY)
    assert not any(other.behind.clearly_negative for other in (*again.choices, *again.tried, again.builtin))


def test_the_records_are_deals_that_the_figures_come_from(monkeypatch):
    measured, measure = set(), BuryEvaluator.measure

    def noting_the_deals(self, stream, buries, chunk):
        if stream == STREAM:
            measured.update(map(tuple, self.hidden.draw(stream, chunk).cards[:, 1].tolist()))
        return measure(self, stream, buries, chunk)

    monkeypatch.setattr(BuryEvaluator, "measure", noting_the_deals)
    hand, kitty = "BJ LJ S:AK92 H:AKQQ9952 C:A864 D:KJ87332", "S:A5 H:K10 C:K3 D:106"
    advice = baopen.advise_bury(hand, kitty, auction="85 90 pass pass 95", deals=8000, records=1000)
    assert {record.hands[1].planes for record in advice.records} <= measured
    assert len(advice.records) >= len(measured) - 1
