"""What all requests to one server share."""

from collections import deque
from dataclasses import dataclass, field

from baopen.advice.review.result import Review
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
    """One server's state. `lang`, `rules` and `deals` hold where a request names none."""

    store: Store
    runner: Runner
    lang: str = "en"
    rules: Rules = field(default_factory=Rules)
    deals: int | None = None
    key: str | None = None
    reviews: RecentReviews = field(default_factory=RecentReviews)
    warm_up: WarmUp = field(default_factory=WarmUp)
