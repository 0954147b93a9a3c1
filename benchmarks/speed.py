"""Cards played a second on one core, beside OpenSpiel's spades and the plain-Python oracle.

Needs the extra `bench`. The contestants take turns, so a busy moment slows them alike; medians are shown.
A playout ends at a sure claim, and the cards that are left then do not count as played.
"""

import random
import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
import pyspiel

from baopen.cards import HAND_SIZE, SEATS
from baopen.engine.dealing import deal_cards, deal_keys
from baopen.players.player import Player
from baopen.simulation.playout import begin, play_out, play_signature
from baopen.simulation.runner import CHUNK_DEALS
from benchmarks.common import sizes
from benchmarks.deal_costs import cost_of_stages
from tests.oracle.deal import play_random_deal

CARDS_A_DEAL = SEATS * HAND_SIZE
SPIEL_ROLLOUTS = 1000
PEER = "OpenSpiel spades, random"


class Work(NamedTuple):
    cards: int  # For the peer these are actions, which include its four bids.
    deals: int


Trial = Callable[[], Work]
Contestant = Callable[[int], Trial]  # sets up a round's trial, off the clock


def cards_played(player: Player, keys: np.ndarray, declarers: np.ndarray) -> int:
    """A claim ends a playout with its cards still in the hands."""
    batch, _ = begin(deal_cards(keys), keys, [player.policies] * SEATS, None, declarers)
    batch.finish()
    return CARDS_A_DEAL * len(keys) - int(np.bitwise_count(batch.games.hands["cards"]).sum())


def our_playouts(player: Player, number: int) -> Trial:
    """Whole deals: the shuffle, the trump and bury of the strongest hand, and the card play."""
    keys = deal_keys(1, "speed", number * CHUNK_DEALS, CHUNK_DEALS)
    declarers = player.bidder.worth(deal_cards(keys)[:, :SEATS]).argmax(axis=1)
    cards = cards_played(player, keys, declarers)

    def trial() -> Work:
        fresh = deal_keys(1, "speed", number * CHUNK_DEALS, CHUNK_DEALS)
        play_out(deal_cards(fresh), fresh, [player] * SEATS, None, declarers)
        return Work(cards, CHUNK_DEALS)

    return trial


def spiel_rollouts(number: int) -> Trial:
    game, chance = pyspiel.load_game("spades"), random.Random(number)
    dealt = game.new_initial_state()
    while dealt.is_chance_node():
        dealt.apply_action(chance.choice(dealt.legal_actions()))
    finished = dealt.clone()
    while not finished.is_terminal():
        finished.apply_action(chance.choice(finished.legal_actions()))
    evaluator = pyspiel.RandomRolloutEvaluator(SPIEL_ROLLOUTS, number)
    bot = pyspiel.MCTSBot(game, evaluator, 2.0, 1, 10, False, number, False)

    def trial() -> Work:
        bot.mcts_search(dealt)
        return Work(SPIEL_ROLLOUTS * (finished.move_number() - dealt.move_number()), SPIEL_ROLLOUTS)

    return trial


def oracle_deals(number: int) -> Trial:
    chance = random.Random(number)

    def trial() -> Work:
        for _ in range(5):
            play_random_deal(chance)
        return Work(5 * CARDS_A_DEAL, 5)

    return trial


def main() -> None:
    size = sizes(__doc__, rounds=30)

    players = {name: Player(name) for name in ("default", "basic")}
    contestants: dict[str, Contestant] = {
        name: partial(our_playouts, player) for name, player in players.items()
    }
    contestants |= {PEER: spiel_rollouts, "oracle, random": oracle_deals}
    rates: dict[str, list[np.ndarray]] = {name: [] for name in contestants}
    for number in range(size.rounds):
        for name, contestant in contestants.items():
            trial = contestant((size.seed - 1) * size.rounds + number)
            start = time.perf_counter()
            rates[name].append(np.divide(trial(), time.perf_counter() - start))
    print(f"{'':26}{'cards a second':>16}{'deals a second':>16}{'cards a deal':>14}{'to OpenSpiel':>14}")
    for name, measured in rates.items():
        cards, deals = np.transpose(measured)
        ratio = np.median(cards / np.transpose(rates[PEER])[0])
        per_second = f"{np.median(cards):16,.0f}{np.median(deals):16,.0f}"
        print(f"{name:26}{per_second}{np.mean(cards / deals):14.1f}{ratio:14.3g}")

    print("\nMicroseconds a deal of the default player")
    for stage, cost in cost_of_stages(players["default"], size.rounds).items():
        print(f"  {stage:12}{cost:6.2f}")
    print("\nSignatures:", ", ".join(f"{name} {play_signature(player)}" for name, player in players.items()))


if __name__ == "__main__":
    main()
