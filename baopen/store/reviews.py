"""Reviews are kept beside their deals, so that they reopen at once.

A kept review only saves work. One that was made by another release or for other moves is simply made again,
so its file has no format to upgrade.
"""

import hashlib
import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import fields, is_dataclass
from typing import Any, Unpack

from baopen.advice.review.deal import REVIEW_DEALS, review
from baopen.advice.review.result import Decision, ResultStanding, Review
from baopen.advice.solve import LastChange, OpenCards
from baopen.cards import Cards
from baopen.errors import BaopenError
from baopen.game.auction import USER
from baopen.game.replay import Replay
from baopen.game.view import Assumption
from baopen.messages import Message
from baopen.players.player import NAMES
from baopen.rules import Rules
from baopen.simulation.intervals import Estimate, RoughEstimate
from baopen.simulation.settings import RunInfo, RunOptions, Settings
from baopen.store.folder import Store
from baopen.version import __version__

_PARTS = Decision, ResultStanding, OpenCards, LastChange, Assumption, RunInfo, Rules, Cards, Message
KINDS = {kind.__name__: kind for kind in (*_PARTS, Estimate, RoughEstimate)}


def stored_review(
    store: Store,
    deal_id: str | None,
    replay: Replay,
    seat: int = USER,
    number: int = 1,
    on_error: Callable[[Decision], object] | None = None,
    **options: Unpack[RunOptions],
) -> Review:
    """Reviews a deal, unless the store has that review already. Without a `deal_id` nothing is kept."""
    if deal_id is None:
        return review(replay, seat, number=number, on_error=on_error, **options)
    settings = Settings.of(options, REVIEW_DEALS)
    players = (one.name if one.name in NAMES else one.fingerprint for one in settings.seats[:2])
    run = settings.deals, settings.seed, settings.boldness, *players
    question = f"{__version__} {run} {replay.record.to_json()} {replay.remarks}"
    asked = hashlib.sha256(question.encode()).hexdigest()
    place = deal_id, f"{number}-{seat}"
    with suppress(BaopenError, ValueError, LookupError, TypeError):
        kept = json.loads(store.read_review(*place))
        if kept["asked"] == asked:
            return Review(**_unpacked(kept["review"]), replay=replay)
    made = review(replay, seat, number=number, on_error=on_error, **options)
    parts = _packed({name: part for name, part in vars(made).items() if name != "replay"})
    with suppress(BaopenError):  # The review can still be read if the folder is full.
        store.keep_review(*place, json.dumps({"asked": asked, "review": parts}, separators=(",", ":")))
    return made


def _packed(value: Any) -> Any:
    """A dataclass becomes a list of its name and its values. A tuple's list starts with None."""
    if is_dataclass(value):
        return [type(value).__name__, *(_packed(getattr(value, part.name)) for part in fields(value))]
    if isinstance(value, dict):
        return {key: _packed(part) for key, part in value.items()}
    return [None, *map(_packed, value)] if isinstance(value, tuple) else value


def _unpacked(data: Any) -> Any:
    if isinstance(data, dict):
        return {key: _unpacked(part) for key, part in data.items()}
    if not isinstance(data, list):
        return data
    name, *values = map(_unpacked, data)
    if name is None:
        return tuple(values)
    return KINDS[name](**{part.name: value for part, value in zip(fields(KINDS[name]), values, strict=True)})
