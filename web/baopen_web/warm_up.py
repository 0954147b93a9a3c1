"""Loading, or on a first run compiling, every kernel that the page needs, while it is already served."""

import threading

import baopen
from baopen.compiler.cache import on_compile
from baopen.messages import Message
from baopen.players.player import Player
from baopen.rules import LOWEST_BID
from baopen.simulation.runner import Runner

TOKEN_DEALS = 200


class WarmUp:
    def __init__(self) -> None:
        self.compiling: Message | None = None  # the part that is being compiled, if any
        self._finished = False

    def start(self, runner: Runner) -> None:
        on_compile(self._hear)
        threading.Thread(target=self._run, args=(runner,), daemon=True).start()

    def _hear(self, part: Message | None) -> None:
        if part and not self._finished:
            self.compiling = part

    def _run(self, runner: Runner) -> None:
        try:
            _use_every_kernel(runner)
        finally:
            self._finished, self.compiling = True, None


def _use_every_kernel(runner: Runner) -> None:
    """What a game needs comes first."""
    game, player = baopen.Game(first_bidder=0), Player()
    first_views: dict[str, baopen.View] = {}
    game.call(LOWEST_BID)
    while not game.finished:
        first_views.setdefault(game.stage, game.view())
        player.take_turn(game)
    for view in reversed(first_views.values()):
        baopen.advise(view, deals=TOKEN_DEALS, runner=runner)
