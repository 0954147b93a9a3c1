"""A Monte Carlo strategy analyzer for Suzhou Baofen (苏州包分).

Each public name is imported when it is first used, so that `import baopen` does not wait for numba.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from baopen.version import __version__ as __version__

if TYPE_CHECKING:
    from baopen.advice.advise import advise as advise
    from baopen.advice.bid import advise_bid as advise_bid
    from baopen.advice.bury.advise import advise_bury as advise_bury
    from baopen.advice.compare import Comparison as Comparison
    from baopen.advice.compare import compare as compare
    from baopen.advice.evaluate import evaluate as evaluate
    from baopen.advice.likely import likely_deals as likely_deals
    from baopen.advice.play.advise import advise_play as advise_play
    from baopen.advice.results import BidAdvice as BidAdvice
    from baopen.advice.results import BuryAdvice as BuryAdvice
    from baopen.advice.results import Evaluation as Evaluation
    from baopen.advice.results import PlayAdvice as PlayAdvice
    from baopen.advice.review.deal import review as review
    from baopen.advice.review.result import Review as Review
    from baopen.advice.table.build import bid_table as bid_table
    from baopen.advice.table.result import BidTable as BidTable
    from baopen.cards import Cards as Cards
    from baopen.errors import BaopenError as BaopenError
    from baopen.errors import IllegalPlay as IllegalPlay
    from baopen.errors import InputError as InputError
    from baopen.game.deal import Deal as Deal
    from baopen.game.game import Game as Game
    from baopen.game.play import judge_trick as judge_trick
    from baopen.game.progress import DealInProgress as DealInProgress
    from baopen.game.record import DealRecord as DealRecord
    from baopen.game.view import View as View
    from baopen.messages import Message as Message
    from baopen.notation import parse_cards as parse_cards
    from baopen.players.player import Player as Player
    from baopen.rules import Rules as Rules
    from baopen.simulation.games.simulate import Simulation as Simulation
    from baopen.simulation.games.simulate import simulate as simulate
    from baopen.simulation.intervals import Estimate as Estimate
    from baopen.simulation.runner import Runner as Runner
    from baopen.training.train import Training as Training
    from baopen.training.train import train as train

_MODULE_OF = {
    "advise": "advice.advise",
    "DealInProgress": "game.progress",
    "advise_bid": "advice.bid",
    "advise_bury": "advice.bury.advise",
    "Comparison": "advice.compare",
    "compare": "advice.compare",
    "evaluate": "advice.evaluate",
    "likely_deals": "advice.likely",
    "advise_play": "advice.play.advise",
    "PlayAdvice": "advice.results",
    "BidAdvice": "advice.results",
    "BuryAdvice": "advice.results",
    "Evaluation": "advice.results",
    "review": "advice.review.deal",
    "Review": "advice.review.result",
    "bid_table": "advice.table.build",
    "BidTable": "advice.table.result",
    "Cards": "cards",
    "BaopenError": "errors",
    "IllegalPlay": "errors",
    "InputError": "errors",
    "Deal": "game.deal",
    "DealRecord": "game.record",
    "Game": "game.game",
    "View": "game.view",
    "judge_trick": "game.play",
    "Message": "messages",
    "parse_cards": "notation",
    "Player": "players.player",
    "Rules": "rules",
    "Simulation": "simulation.games.simulate",
    "simulate": "simulation.games.simulate",
    "Estimate": "simulation.intervals",
    "Runner": "simulation.runner",
    "Training": "training.train",
    "train": "training.train",
}

if not TYPE_CHECKING:
    # Hidden from type checkers, which would otherwise accept any misspelt name.
    __all__ = ["__version__", *_MODULE_OF]

    def __getattr__(name: str) -> object:
        if name not in _MODULE_OF:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *_MODULE_OF})
