"""Running the library's simulations as the shared options ask."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Self, TypeVar

from baopen.errors import InputError
from baopen.rules_file import load_rules
from baopen.simulation.runner import Interrupted, Runner, deals_for_seconds
from baopen_cli.language import say
from baopen_cli.options import Options
from baopen_cli.process import Status
from baopen_cli.screen import note
from baopen_cli.waiting import wait_for

if TYPE_CHECKING:
    from baopen.players.player import Player
    from baopen.simulation.settings import RunInfo, RunOptions

T = TypeVar("T")


class Simulator:
    """Checks the shared options once, and then runs any number of simulations under them.

    with Simulator(options) as simulator:
        result = simulator.run(partial(baopen.evaluate, hand))
    return simulator.status
    """

    def __init__(self, options: Options) -> None:
        self._seconds = options.get("seconds")
        if self._seconds and options.get("deals"):
            raise InputError("cli.not_together", first="--deals", second="--seconds")
        rules = load_rules(options.get("rules"), options.get("rule", ()))
        self.runner = Runner(options.get("threads"), options.get("scheduler"))
        self.player = _load_player(options.get("player") or "varied")
        opponents = options.get("opponents")
        self.settings: RunOptions = {
            "deals": options.get("deals"),
            "seed": options.get("seed"),
            "player": self.player,
            "opponents": _load_player(opponents) if opponents else None,
            "boldness": options.get("boldness"),
            "rules": rules,
            "runner": self.runner,
        }

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.runner.__exit__(*exception)

    @property
    def status(self) -> Status:
        return Status.INTERRUPTED if self.runner.cancelled else Status.SUCCESS

    def run(self, work: Callable[..., T], pilot: Callable[..., object] | None = None) -> T:
        """Calls `work(**RunOptions)`. For `--seconds`, the first run times it, or `pilot` if given."""
        try:
            if self._seconds and self.settings["deals"] is None:
                self._choose_deals(pilot or work, self._seconds)
            self.runner.expect(0)
            return wait_for(partial(work, **self.settings), self.runner)
        except Interrupted:
            raise KeyboardInterrupt from None

    def say_how_to_resume(self, stopped: "RunInfo") -> Status:
        """Gives the exit status. A run that an earlier release began has a warning that it cannot go on."""
        from baopen.advice.checkpoint import OUTDATED

        if any(warning.key == OUTDATED for warning in stopped.warnings):
            return Status.BAD_INPUT
        note(
            say(
                "cli.table_resumes_timed" if self._seconds else "cli.table_resumes",
                deals=self.settings["deals"],
            )
        )
        return self.status

    def _choose_deals(self, pilot: Callable[..., object], seconds: float) -> None:
        deals = wait_for(lambda: deals_for_seconds(lambda n: pilot(**{**self.settings, "deals": n}), seconds))
        self.settings["deals"] = deals
        note(say("cli.deals_for_seconds", seconds=seconds, deals=deals))


def _load_player(name: str) -> "Player":
    def load() -> "Player":
        from baopen.players.player import Player

        return Player(name)

    return wait_for(load)
