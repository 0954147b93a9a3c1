"""The last few reviews, so that going back to one, or changing the language, takes no new simulation."""

import threading

from baopen.advice.review.result import Review

KEPT = 32


class RecentReviews:
    def __init__(self) -> None:
        self._reviews: dict[str, Review] = {}
        self._changing = threading.Lock()

    def get(self, name: str) -> Review | None:
        return self._reviews.get(name)

    def add(self, name: str, review: Review) -> None:
        with self._changing:
            self._reviews[name] = review
            if len(self._reviews) > KEPT:
                del self._reviews[next(iter(self._reviews))]
