"""A text of deals that the user pasted or uploaded."""

from collections.abc import Iterator
from dataclasses import dataclass

from baopen.game.record_files import deal_numbered, parse_records
from baopen.game.replay import DealError, Replay
from baopen.messages import Message, message
from baopen.rules import Rules
from baopen_web.deals.formats import Kept


@dataclass(frozen=True, kw_only=True)
class PastedText(Kept):
    """`name` is its file's, if it had one, and `rules` are for the deals that name none."""

    FORMAT = "baopen-page-pasted/1"
    FOLDER = "pasted"

    name: str
    text: str
    rules: dict[str, bool | str]
    count: int = 0  # of its deals

    def deals(self) -> Iterator[Replay | DealError]:
        return parse_records(self.text, self._source, Rules.from_dict(self.rules))

    def deal(self, number: int) -> Replay:
        """Counts from 1. A deal with a revoke ends before it."""
        return deal_numbered(number, self.deals(), self._source, forgive=True)

    @property
    def _source(self) -> Message | str:
        return self.name or message("review.the_text")
