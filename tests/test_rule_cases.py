"""The worked cases of tests/cases, put to the engine and to the oracle alike."""

import pytest

from baopen.engine.scoring import Outcome
from baopen.errors import IllegalPlay
from baopen.game.card_play import judge_trick
from baopen.game.game import settle
from baopen.notation import parse_cards
from baopen.rules import Rules
from tests.oracle import deal as oracle
from tests.oracle.game import Game, Options
from tests.oracle.tricks import Illegal, judge
from tests.sample_deals import load_cases

OUTCOME_KEYS = ("trick_points", "trick_trump_points", "buried_points", "buried_trump_points", "last_trick")
each_trick = pytest.mark.parametrize("case", load_cases("tricks"), ids=lambda case: case["why"])
each_score = pytest.mark.parametrize("case", load_cases("scores"), ids=lambda case: case["why"])


@each_trick
def test_engine_judges_the_trick(case):
    arguments = (case["trump"], case["hands"], case["plays"], Rules(**case["rules"]))
    if "illegal" in case:
        with pytest.raises(IllegalPlay) as refusal:
            judge_trick(*arguments)
        assert refusal.value.seat == case["illegal"]
    else:
        trick = judge_trick(*arguments)
        assert (trick.lead, trick.winner) == (parse_cards(case["lead"]), case["winner"])


@each_trick
def test_oracle_judges_the_trick(case):
    game = Game(case["trump"], Options(**case["rules"]))
    hands, plays = ([cards.split() for cards in case[key]] for key in ("hands", "plays"))
    if "illegal" in case:
        with pytest.raises(Illegal) as refusal:
            judge(game, hands, plays)
        assert refusal.value.seat == case["illegal"]
    else:
        lead, winner = judge(game, hands, plays)
        assert (sorted(lead.cards), winner) == (sorted(case["lead"].split()), case["winner"])


@each_score
def test_engine_scores_the_deal(case):
    outcome = Outcome(**{key: case[key] for key in OUTCOME_KEYS})
    assert settle(outcome, case["bid"], Rules(**case["rules"])).score == case["score"]


@each_score
def test_oracle_scores_the_deal(case):
    outcome = oracle.Outcome(**{key: case[key] for key in OUTCOME_KEYS})
    assert oracle.score(outcome, case["bid"], Options(**case["rules"]))[2] == case["score"]
