"""What all requests to one server share."""

from collections import deque
from collections.abc import Iterable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import partial
from typing import Generic, TypeVar

import baopen
from baopen.advice.review.result import Review
from baopen.coaching.quiz import Question
from baopen.compiler.building import has_compiled
from baopen.limits import MEGABYTE
from baopen.messages import language_of
from baopen.players.player import Player
from baopen.rules import LOWEST_BID, Rules
from baopen.simulation.runner import Runner
from baopen.simulation.workers import in_background
from baopen.store.folder import Store

Item = TypeVar("Item")

MAX_BODY_BYTES = MEGABYTE
MAX_UPLOAD_BYTES = MAX_BODY_BYTES // 2  # which leaves room for its encoding
MAX_IMPORT_BYTES = 64 * MEGABYTE  # the one larger body: part of a history
RECENT_KEPT = 32
TOKEN_DEALS = 200


class WarmUp:
    """Loads, or on a first run compiles, every kernel that the page needs, while it is already served."""

    _work: Future[None] | None = None

    def start(self, runner: Runner) -> None:
        self._work = in_background(partial(_use_every_kernel, runner))

    @property
    def is_compiling(self) -> bool:
        return has_compiled.is_set() and self._work is not None and not self._work.done()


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


class Recent(Generic[Item]):
    """The last few things of a kind, by name."""

    def __init__(self) -> None:
        self._latest: deque[tuple[str, Item]] = deque(maxlen=RECENT_KEPT)

    def get(self, name: str) -> Item | None:
        return dict(self._latest.copy()).get(name)

    def add(self, name: str, item: Item) -> None:
        if self.get(name) is None:
            self._latest.append((name, item))


@dataclass(frozen=True)
class Site:
    """One server's state. `rules` and `deals` hold where a request names none.

    `lang` is the terminal's. `phone_addresses` hold the `key`, and the likeliest is first.
    """

    store: Store
    runner: Runner
    lang: str = "en"
    lang_was_given: bool = False
    rules: Rules = field(default_factory=Rules)
    deals: int | None = None
    key: str | None = None
    phone_addresses: Sequence[str] = ()
    reviews: Recent[Review] = field(default_factory=Recent)
    questions: Recent[Question] = field(default_factory=Recent)
    warm_up: WarmUp = field(default_factory=WarmUp)

    def language_for(self, chosen: str | None, browsers: Iterable[str]) -> str:
        """The language `chosen` on the page, or that of `--lang`, or the browser's, or the terminal's."""
        tags = [chosen or "", *(() if self.lang_was_given else browsers)]
        return next(filter(None, map(language_of, tags)), self.lang)
