"""Taking in the deals of another device, without losing any of one's own."""

from dataclasses import replace
from typing import Literal

from baopen_web.deals.formats import Kept, OwnDeal
from baopen_web.deals.moving import aided
from baopen_web.deals.played import PlayedDeal
from baopen_web.deals.store import Store, id_from

Merged = Literal["added", "updated", "known"]


def merge(store: Store, incoming: Kept) -> Merged:
    """Of two copies of a deal, the one that is further on stays. If they went different ways, both do."""
    kind = type(incoming)
    with store.locked(incoming.id):
        if not store.has(kind, incoming.id):
            store.save(incoming)
            return "added"
        stored = store.load(kind, incoming.id)
        if not (isinstance(incoming, OwnDeal) and isinstance(stored, OwnDeal)):
            return "known"
        if _goes_on_from(incoming, stored) and _is_further(incoming, stored):
            store.save(_in_place_of(stored, incoming))
            return "updated"
        if _goes_on_from(stored, incoming):
            return "known"
    return merge(store, _branch(incoming, stored))


def _goes_on_from(later: OwnDeal, earlier: OwnDeal) -> bool:
    return later.course[: len(earlier.course)] == earlier.course


def _is_further(one: OwnDeal, other: OwnDeal) -> bool:
    return (len(one.course), one.losses is not None) > (len(other.course), other.losses is not None)


def _in_place_of(stored: OwnDeal, incoming: OwnDeal) -> OwnDeal:
    """A tab that still shows the stored one must find that it is behind."""
    return replace(incoming, revision=max(stored.revision + 1, incoming.revision))


def _branch(deal: OwnDeal, stored: OwnDeal) -> OwnDeal:
    """Its id follows from where the two part, so a later import finds it. The same cards count only once."""
    steps = enumerate(zip(deal.course, stored.course, strict=False))
    parting = next(f"{place} {step}" for place, (step, other) in steps if step != other)
    branch = replace(deal, id=id_from(f"{deal.id} {parting}"))
    return aided(branch, "replay") if isinstance(branch, PlayedDeal) else branch
