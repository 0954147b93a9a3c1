"""Deals played by the oracle, in the library's types, and the shared cases."""

import json
from dataclasses import asdict
from pathlib import Path
from random import Random
from typing import Any

import baopen
from baopen.cards import Cards
from baopen.game.record import DealRecord
from baopen.rules import Rules
from tests.oracle import deal as oracle
from tests.oracle.game import SUITS, USUAL_OPTIONS, Game, Options

AUCTION = (85, "pass", 90, "pass", "pass")
DECLARER, BID = 2, 90


def load_cases(name: str) -> list[dict[str, Any]]:
    return json.loads((Path(__file__).parent / "cases" / f"{name}.json").read_text(encoding="utf-8"))


def random_record(seed: int, options: Options = USUAL_OPTIONS, clumped: bool = False) -> DealRecord:
    rng = Random(seed)
    hands, kitty = oracle.clumped_hands(rng) if clumped else oracle.shuffled_hands(rng)
    trump, bury = rng.choice(SUITS), rng.sample(hands[DECLARER] + kitty, 8)
    deal = oracle.play_out_at_random(rng, oracle.Deal(Game(trump, options), hands, kitty, DECLARER, bury))
    return DealRecord(
        rules=Rules(**asdict(options)),
        hands=tuple(map(Cards.of, hands)),
        kitty=Cards.of(kitty),
        first_bidder=0,
        auction=AUCTION,
        declarer=DECLARER,
        bid=BID,
        trump=trump,
        bury=Cards.of(bury),
        plays=tuple(map(Cards.of, deal.plays)),
        score=oracle.score(deal.outcome(), BID, options)[2],
    )


def oracle_deal(record: DealRecord) -> oracle.Deal:
    """The record's deal in the oracle, before the first lead."""
    game = Game(record.trump, Options(**record.rules.to_dict()))
    hands = [list(hand) for hand in record.hands]
    return oracle.Deal(game, hands, list(record.kitty), record.declarer, list(record.bury))


def random_game(seed: int, rules: Rules | None = None, declarer: int = DECLARER) -> baopen.Game:
    """A finished game of the `random` player, who often fails a throw."""
    game, player = baopen.Game(seed, rules, first_bidder=(declarer - DECLARER) % 4), baopen.Player("random")
    for call in AUCTION:
        game.call(call)
    while not game.finished:
        player.take_turn(game)
    return game
