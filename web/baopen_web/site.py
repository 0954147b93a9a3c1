"""What all requests to one server share."""

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from baopen.advice.review.result import Review
from baopen.messages import language_of
from baopen.rules import Rules
from baopen.simulation.runner import Runner
from baopen_web.deals.store import Store
from baopen_web.warm_up import WarmUp

REVIEWS_KEPT = 32


class RecentReviews:
    """The last few reviews, so that going back to one, or changing the language, takes no new simulation."""

    def __init__(self) -> None:
        self._latest: deque[tuple[str, Review]] = deque(maxlen=REVIEWS_KEPT)

    def get(self, name: str) -> Review | None:
        return dict(self._latest.copy()).get(name)

    def add(self, name: str, review: Review) -> None:
        if self.get(name) is None:
            self._latest.append((name, review))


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
    reviews: RecentReviews = field(default_factory=RecentReviews)
    warm_up: WarmUp = field(default_factory=WarmUp)

    def language_for(self, chosen: str | None, browsers: Iterable[str]) -> str:
        """The language `chosen` on the page, or that of `--lang`, or the browser's, or the terminal's."""
        tags = [chosen or "", *(() if self.lang_was_given else browsers)]
        return next(filter(None, map(language_of, tags)), self.lang)
