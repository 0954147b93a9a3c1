"""What all requests to one server share."""

from dataclasses import dataclass, field

from baopen.rules import Rules
from baopen.simulation.runner import Runner
from baopen_web.deals.store import Store
from baopen_web.recent_reviews import RecentReviews
from baopen_web.warm_up import WarmUp


@dataclass(frozen=True)
class Site:
    """`lang`, `rules` and `deals` hold where a request names none; no `deals` means each question's usual."""

    store: Store
    runner: Runner
    lang: str = "en"
    rules: Rules = field(default_factory=Rules)
    deals: int | None = None
    key: str | None = None
    reviews: RecentReviews = field(default_factory=RecentReviews)
    warm_up: WarmUp = field(default_factory=WarmUp)
