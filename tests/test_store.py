"""Three devices that follow deals, undo, delete and sync at random."""

from dataclasses import replace
from itertools import permutations
from pathlib import Path
from random import Random

import pytest

from baopen import DealInProgress, InputError
from baopen.store.deals import Deletion, FollowedDeal, read_line
from baopen.store.folder import Store, counted_and_others, new_id
from tests.cli.running import HAND


class Memory(dict):
    """A file system."""

    exists, read, remove = dict.__contains__, dict.__getitem__, dict.pop

    def find(self, folder, suffix):
        return [path for path in self if (path.parent, path.suffix) == (folder, suffix)]

    def write(self, path, text):
        self[path] = text.encode()


def device(*exports):
    store = Store(Path(), Memory())
    for export in exports:
        store.merge(read_line(line, "export") for line in export)
    return store


def versions(store):
    return {(deal.identity, deal.marks): deal.state for deal in store.all(FollowedDeal)}


def counted(store):
    return {deal.identity: deal.state for deal in counted_and_others(store.all(FollowedDeal))[0]}


def act(store, chance):
    deals = store.all(FollowedDeal)
    action = chance.choice(["new", "call", "call", "call", "undo", "delete", "bring back"])
    if action == "new" or not deals:
        # Ids are few, so that devices give the same one to different deals.
        deal_id = f"{chance.randrange(4):016x}"
        progress = DealInProgress([HAND, "", "", ""], first_bidder=chance.randrange(4))
        store.save(
            FollowedDeal.beginning(new_id() if store.has(FollowedDeal, deal_id) else deal_id, progress)
        )
    elif action == "bring back":
        store.undo_deletion()
    elif action == "delete":
        store.delete([chance.choice(deals).identity])
    elif (deal := chance.choice(deals)).undo_steps and action == "undo":
        store.save(deal.undone())
    elif deal.wanted == "call":
        bid = (deal.progress.auction.high or 80) + chance.choice([5, 10])
        store.save(deal.after(deal.progress.after(str(bid) if bid < 150 else "pass")))


@pytest.mark.parametrize("seed", range(25))
def test_merging_is_idempotent_and_commutative_and_loses_nothing(seed):
    chance, devices, old_exports, made = Random(seed), [device() for _ in range(3)], [], {}
    for _ in range(60):
        store = chance.choice(devices)
        if old_exports and chance.random() < 0.3:
            store.merge(read_line(line, "export") for line in chance.choice(old_exports[-6:]))
        else:
            act(store, chance)
        made |= versions(store) | {(gone.identity, gone.marks): None for gone in store.all(Deletion)}
        old_exports.append(list(store.exported()))

    exports = [list(store.exported()) for store in devices]
    merged = [device(*order) for order in permutations(exports)] + [device(*exports, *old_exports, *exports)]
    for store in devices:
        store.merge(read_line(line, "export") for export in exports for line in export)
    # All that stays is what nobody changed or deleted in full view of it.
    latest = {
        (identity, marks): state
        for (identity, marks), state in made.items()
        if state and not any(identity == other and marks < later for other, later in made)
    }
    for store in merged + devices:
        assert versions(store) == latest
        assert counted(store) == counted(merged[0])
    assert counted(merged[0]).keys() == {identity for identity, _ in latest}


def test_an_export_leaves_out_the_cards_of_what_was_deleted():
    store = device()
    store.save(FollowedDeal.beginning(new_id(), DealInProgress([HAND, "", "", ""])))
    store.delete()
    [deletion] = store.all(Deletion)
    assert [read_line(line, "export") for line in store.exported()] == [replace(deletion, lines=[])]
    assert deletion.lines


@pytest.mark.parametrize("key", ["hands", "kitty", "first_bidder", "moves", "rules"])
@pytest.mark.parametrize("wrong", [1.5, [[1]], {"a": []}])
def test_a_deal_in_progress_with_a_value_of_the_wrong_type_is_refused(key, wrong):
    for damage in {key: wrong}, {"moves": None}:
        with pytest.raises(InputError):
            DealInProgress.from_dict(DealInProgress().to_dict() | damage)
