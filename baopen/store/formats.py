"""Every format that baopen stores, with one upgrade for each old version.

A reader calls `upgraded` as it opens a file, so no other code knows of old versions. To change a format,
append an upgrade to it here. Files that each release wrote are in tests/released.
"""

import hashlib
import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import Any, TypeAlias

from baopen.errors import InputError
from baopen.quoting import quoted

# A file's JSON. That of an .npz file is its header, with its arrays under the key "arrays".
Stored: TypeAlias = dict[str, Any]


@dataclass(frozen=True)
class Format:
    """Each of the `upgrades` gives the next version, beginning from version `first`."""

    kind: str
    upgrades: tuple[Callable[[Stored], Stored], ...] = ()
    first: int = 1

    @cached_property
    def names(self) -> list[str]:
        """Of all its versions, the oldest first."""
        return [f"baopen-{self.kind}/{self.first + later}" for later in range(len(self.upgrades) + 1)]

    @property
    def name(self) -> str:
        """Of the version that is written today."""
        return self.names[-1]

    def check(self, name: object) -> None:
        if name not in self.names:
            raise InputError("files.unknown_format", found=quoted(name), known=self.name)

    def upgraded(self, name: str, stored: Stored) -> Stored:
        """What was stored in the version of this `name`, in today's version."""
        for upgrade in self.upgrades[self.names.index(name) :]:
            stored = upgrade(stored)
        return stored


# All three kinds of record are written today, each where the one before it cannot hold the deal.
WHOLE_DEAL, PARTIAL_DEAL, NOTED_DEAL = (Format("deal", first=version) for version in (1, 2, 3))
DEAL_IN_PROGRESS = Format("deal-in-progress")
RULES = Format("rules")
TABLE = Format("table")


def _without(dropped: str, stored: Stored) -> Stored:
    return {key: value for key, value in stored.items() if key != dropped}


def _with_gap(deal: Stored) -> Stored:
    """Version 2 keeps the gap that a review found, which counts toward the user's level."""
    return {"gap": None} | deal


def _with_history(deal: Stored, versions: Iterable[object], **more: object) -> Stored:
    """Gives a deal an identity, and a history in which each of these earlier `versions` has its mark."""
    marks = (hashlib.sha256(json.dumps(each, sort_keys=True).encode()).hexdigest()[:8] for each in versions)
    # Two devices could give one id to different deals, but not at the very same time.
    identity = f"{deal['id']} {deal['started']}"
    return deal | {"identity": identity, "history": " ".join(dict.fromkeys(marks))} | more


def _played_with_history(deal: Stored) -> Stored:
    """Version 3 has a history. Each move made a version, and so did each aid."""
    versions = [*accumulate(deal["moves"], initial=""), *deal["aids"]]
    return _with_history(deal, versions, touched=deal["started"], left=None)


def _followed_with_history(deal: Stored) -> Stored:
    """Version 2 has a history. Undoing the entries one by one gives the earlier versions."""
    states = [deal["state"]]
    for step in reversed(deal["undo_steps"]):
        state = states[-1] | step
        if type(state["moves"]) is int:
            state["moves"] = states[-1]["moves"][: step["moves"]]
        states.append(state)
    return _with_history(deal, [*reversed(states), *deal["picked"]], touched=deal["changed"], is_guest=False)


def _followed_in_an_evening(deal: Stored) -> Stored:
    """In version 3 a deal belongs to an evening, can be closed with only its result, and has a redo."""
    added = {"names": [""] * 4, "is_closed": False, "redo_steps": [], "winner": None}
    return deal | added | {"evening": deal["identity"]}


def _pasted_with_history(pasted: Stored) -> Stored:
    """Version 2 has a history. A text never changes, and has the same id on every device."""
    return pasted | {"identity": pasted["id"], "history": "pasted"}


PLAYED_DEAL = Format("page-deal", (_with_gap, _played_with_history))
FOLLOWED_DEAL = Format("page-followed", (_followed_with_history, _followed_in_an_evening))
PASTED_TEXT = Format("page-pasted", (_pasted_with_history,))
DELETED_DEAL = Format("page-deleted")
PRACTICE = Format("practice")


_FIRST_COUNT = "trumps,jokers,big_jokers,twos,pairs,trump_pairs,tractors,aces"


def _with_count(settings: Stored, usual_features: str = _FIRST_COUNT) -> Stored:
    """Version 2 holds the weights of its count. Version 1 at most named the features."""
    features = str(settings.get("weighed", usual_features)).split(",")
    return _without("weighed", settings) | {"count": dict.fromkeys(features)}


def _playbook_with_count(settings: Stored) -> Stored:
    """Version 2 also says how the weaker players play, among whom each habit is checked."""
    return {"checked_among": ""} | _with_count(settings, f"{_FIRST_COUNT},second_suit,extra_length")


TABLE_CHECKPOINT = Format("table-checkpoint", (_with_count,))
PLAYBOOK_CHECKPOINT = Format("playbook-checkpoint", (_playbook_with_count,))


def _in_two_bytes(player: Stored) -> Stored:
    """Version 2 has the low and the high byte of each weight in two arrays, and may guess hidden cards."""
    rows = player["arrays"]["rows"].astype("i2", casting="equiv")
    lows = rows.astype("i1")
    highs = ((rows - lows) >> 8).astype("i1")
    return _without("guessing_tables", player) | {"arrays": {"lows": lows, "highs": highs}}


def _candidate_sets(tables: dict[str, int], *arrays: Any) -> Stored:
    """Version 3 names each net's candidate set. A net had the second set if it had learnt a certain table."""

    def has_learnt(net: str) -> bool:
        first = tables.get(f"{net}/cards_left:12 unseen_trumps:12 trumps:4")
        return first is not None and any(rows[first : first + 12 * 12 * 4].any() for rows in arrays)

    return {"repertoires": {net: 2 if has_learnt(net) else 1 for net in _nets_of(tables)}, "coarse": []}


def _with_candidate_sets(player: Stored) -> Stored:
    return _candidate_sets(player["tables"], player["arrays"]["lows"], player["arrays"]["highs"]) | player


def _with_an_array_a_net(player: Stored) -> Stored:
    """In version 4 each net has an array, in which `tables` give their first rows.

    A net may come packed, and the player may have a strategy for bids.
    """
    arrays: Stored = {}
    for prefix in ("", "guessing_") if "guessing_tables" in player else ("",):
        lows, highs = (
            player["arrays"][prefix + byte].astype("i1", casting="no") for byte in ("lows", "highs")
        )
        rows = (highs.astype("i2") << 8) + lows.reshape(highs.shape)
        arrays |= dict.fromkeys(_nets_of(player[f"{prefix}tables"]), rows)
    return player | {"arrays": arrays, "packed": [], "strategy": None}


def _nets_of(tables: dict[str, int]) -> set[str]:
    return {table.partition("/")[0] for table in tables}


PLAYER = Format("player", (_in_two_bytes, _with_candidate_sets, _with_an_array_a_net))


def _with_tables(checkpoint: Stored) -> Stored:
    """Version 2 says where its tables lie. Version 1 only counted its rows."""
    tables = json.loads(Path(__file__).with_name("checkpoint_1_tables.json").read_bytes())
    return checkpoint | {"tables": tables, "settings": _without("rows", checkpoint["settings"])}


def _with_trim(checkpoint: Stored) -> Stored:
    """Version 3 names the candidate sets, as that of a player does, and has the setting `trim`."""
    sets = _candidate_sets(checkpoint["tables"], checkpoint["arrays"]["weights"])
    return sets | checkpoint | {"settings": {"trim": False} | checkpoint["settings"]}


def _with_style(checkpoint: Stored) -> Stored:
    """Version 4 has a style, and players to train against."""
    return checkpoint | {"settings": {"style": "default", "against": []} | checkpoint["settings"]}


TRAINING_CHECKPOINT = Format("training-checkpoint", (_with_tables, _with_trim, _with_style))

FORMER_MARGINS_AT = (50, 75, 100, 125, 150, 200, 300)  # the worths at which a player's `margins` are given
# The players that earlier releases shipped, by fingerprint. Their checkpoints know them by no other name.
FORMER_PLAYERS = {
    "3cc4142ece1b7dc6": "default",
    "e5f435babb29158d": "default",
    "c198a9128e5260b1": "default",
    "3d088ccb1d6b5216": "level1",
    "cd22a031a3c1f4fa": "level2",
    "416c6a142a985588": "level3",
    "96e4b74b0e33e466": "level4",
}
