"""The deals that the user has played or followed, at the coach's prompt or on the page."""

from collections.abc import Iterator

from baopen.data_folder import data_folder
from baopen.errors import InputError
from baopen.game.record_files import replay_record, replays_and_errors
from baopen.game.replay import Replay
from baopen.messages import Message
from baopen_cli.screen import warn
from baopen_web.deals.followed import FollowedDeal
from baopen_web.deals.played import PlayedDeal
from baopen_web.deals.store import Store


def own_deals() -> list[Replay]:
    """The latest first. In each the user has seat 0. One that cannot be read is named, and left out."""
    return [replay for _, replay in sorted(_with_times(), key=lambda pair: pair[0])][::-1]


def _with_times() -> Iterator[tuple[float, Replay]]:
    store = Store(folder := data_folder())
    problems: list[Message] = []
    on_the_page: list[PlayedDeal | FollowedDeal] = [
        *store.all(PlayedDeal, problems.append),
        *store.all(FollowedDeal, problems.append),
    ]
    warn(problems)
    yield from ((deal.started, replay_record(deal.record(), 1)) for deal in on_the_page if deal.is_in_totals)
    for path in folder.glob("coach-*.jsonl"):
        try:
            for replay in replays_and_errors(path):
                if isinstance(replay, Replay):
                    yield path.stat().st_mtime, replay
                else:
                    warn([replay.message])
        except InputError as error:
            warn([error.message])
