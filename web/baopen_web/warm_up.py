"""Loading, or on a first run compiling, every kernel that the page needs, while it is already served."""

import threading

import baopen
from baopen.compiler.cache import on_compile
from baopen.messages import Message
from baopen.players.player import Player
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
    player.call(game.view())
    for call in "85", "pass", "pass", "pass":
        game.call(call)
    player.take_turn(game)
    opening = game.view()
    while not game.finished:
        player.take_turn(game)
    baopen.advise_play(opening, deals=TOKEN_DEALS, runner=runner)
    baopen.advise_bid(game.dealt[0], "85", deals=TOKEN_DEALS, runner=runner)
    baopen.advise_bury(game.dealt[0], game.kitty, deals=TOKEN_DEALS, runner=runner)
