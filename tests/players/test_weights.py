"""Weights files: they come back whole, and a bad one is refused with its reason."""

import json
import pickle
import zipfile
import zlib
from dataclasses import replace

import numpy as np
import pytest

from baopen import InputError, Player, Rules, compare
from baopen.compiler.jit import kernel
from baopen.engine.planes import Ints
from baopen.players.bidding.strategy import standard_strategy
from baopen.players.learned.network import (
    END,
    FIRST_TABLE_ROW,
    MAX_WEIGHT,
    QUANTIZED_STEP,
    VALUE_UNIT,
    value_of_list,
)
from baopen.players.learned.weights_file import load_weights, save_weights, write_archive
from baopen.players.styles import STYLES, shipped_file, shipped_weights
from baopen.store.formats import PLAYER
from tests.cli.running import FEW, HAND, baopen
from tests.positions import RELEASED, RELEASED_PLAYER

SHIPPED = shipped_file("default")
TABLES = shipped_weights().layout.table_starts


@kernel
def value_in_bytes(listed: Ints, weights: int) -> int:
    return value_of_list(listed, weights)


def altered(path, rows=None, **changes):
    """The shipped weights in the first format, which has them in one array."""
    with zipfile.ZipFile(SHIPPED) as archive:
        header = json.loads(archive.read("header.json")) | {"format": "baopen-player/1", "tables": TABLES}
    stored = shipped_weights().rows if rows is None else rows
    write_archive(path, header | changes, {"rows": stored})
    return path


def test_the_shipped_weights_are_small_and_for_the_standard_rules():
    for style in STYLES:
        assert len(zlib.compress(shipped_file(style).read_bytes())) <= 2_000_000
        assert shipped_weights(style).rules == Rules()


def test_a_saved_player_comes_back_the_same_and_travels_without_its_file(tmp_path):
    rules = Rules(twos_in_tractors=False)
    weights = replace(
        shipped_weights().with_rows(-shipped_weights().rows),
        strategy=standard_strategy().weakened(7.5),
        rules=rules,
    )
    save_weights(weights, tmp_path / "mine.npz")
    sent = pickle.dumps(Player(tmp_path / "mine.npz"))
    (tmp_path / "mine.npz").unlink()
    arrived = pickle.loads(sent).weights
    assert (arrived.rows == weights.rows).all()
    assert (arrived.strategy, arrived.rules) == (weights.strategy, rules)
    assert arrived.fingerprint == weights.fingerprint != shipped_weights().fingerprint


def test_tables_are_found_by_name_wherever_they_lie_and_a_missing_one_is_zero(tmp_path):
    rows, tables = shipped_weights().rows, shipped_weights().layout.table_rows
    dropped = tables["bury/big_jokers:3 side_aces:7"]
    kept = [(name, place) for name, place in tables.items() if place != dropped]
    moved = np.concatenate([np.ones((3, rows.shape[1]), np.int16), rows])
    path = altered(tmp_path / "older.npz", moved, tables={name: place.start + 3 for name, place in kept})
    expected = rows.copy()
    expected[dropped] = 0
    assert (Player(path).weights.rows == expected).all()


def candidate_sets(weights):
    return {name: net.candidate_set for name, net in weights.layout.play_nets.items()}


def test_a_file_names_its_kinds_of_play_whatever_its_tables_hold(tmp_path):
    for weights in shipped_weights(), load_weights(RELEASED / "player.npz"):
        for fill in 0, 1:
            save_weights(weights.with_rows(np.full_like(weights.rows, fill)), tmp_path / "flat.npz")
            assert candidate_sets(Player(tmp_path / "flat.npz").weights) == candidate_sets(weights)


def test_in_the_second_format_a_role_that_was_never_retrained_keeps_the_first_kinds_of_play(tmp_path):
    with np.load(RELEASED_PLAYER) as stored:
        header, arrays = json.loads(stored["header.json"]), {name: stored[name] for name in ("lows", "highs")}
    del header["guessing_tables"]
    for net in "declarer_lead", "declarer_follow":
        first = header["tables"][f"{net}/cards_left:12 unseen_trumps:12 trumps:4"]
        for array in arrays.values():
            array[first : first + 12 * 12 * 4] = 0
    assert header["format"] == "baopen-player/2"
    write_archive(tmp_path / "half.npz", header, arrays)
    assert list(candidate_sets(Player(tmp_path / "half.npz").weights).values()) == [1, 1, 2, 2]


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"format": "baopen-player/99"}, "has the format baopen-player/99"),
        ({"tables": TABLES | {"worth/moon_phase:8": 0}}, "moon_phase"),
        ({"tables": TABLES | {"defender_lead/moon_phase:8": 0}}, "moon_phase"),
        ({"tables": TABLES | {"defender_lead/its_trumps:8": 0}}, "its_trumps"),
        ({"tables": TABLES | {"defender_lead/takes:2": 0}}, "takes"),
        ({"tables": TABLES | {f"defender_lead/seat:{size}": 0 for size in range(1, 40)}}, "seat"),
        ({"tables": TABLES | {"defender_lead/seat:999999 trumps:999999": 0}}, "damaged"),
        ({"tables": TABLES | {"defender_lead/seat:0": 0}}, "damaged"),
        ({"tables": TABLES | {"defender_lead/seat": 0}}, "damaged"),
        ({"repertoires": dict.fromkeys(shipped_weights().layout.play_nets, 99)}, "damaged"),
        ({"repertoires": {"defender_lead": 1}}, "damaged"),
        ({"tables": TABLES | {"worth/head": 10**9}}, "damaged"),
        ({"format": PLAYER.name}, "damaged"),
        ({"format": "baopen-player/3"}, "damaged"),
        ({"tables": {}}, "damaged"),
        ({"tables": []}, "damaged"),
        ({"margins": [0]}, "damaged"),
        ({"margins": [float("nan")] * 7}, "damaged"),
        ({"rules": {"wild": True}}, "wild"),
        ({"rows": np.zeros((5, 3), np.int16)}, "damaged"),
        ({"rows": shipped_weights().rows.astype(float)}, "damaged"),
        ({"rows": shipped_weights().rows | 0x4000}, "damaged"),
    ],
)
def test_a_misshapen_file_is_refused(tmp_path, changes, reason):
    with pytest.raises(InputError, match=reason):
        Player(altered(tmp_path / "odd.npz", **changes))


@pytest.mark.parametrize(
    "change", [{"terms": [1]}, {"leans": {"wild": 1}}, {"base": float("nan")}, {"base": "1"}]
)
def test_a_misshapen_strategy_is_refused(tmp_path, change):
    with np.load(SHIPPED) as stored:
        header = json.loads(stored["header.json"]) | {"strategy": vars(replace(standard_strategy())) | change}
        write_archive(
            tmp_path / "odd.npz", header, {name: stored[name] for name in stored.keys() - {"header.json"}}
        )
    with pytest.raises(InputError, match="damaged"):
        Player(tmp_path / "odd.npz")


@pytest.mark.parametrize("net", ["bury", "defender_lead", "card_odds"])
@pytest.mark.parametrize("change", [lambda rows: rows[:-1], lambda rows: rows[:, :5], np.float32, np.ravel])
def test_a_misshapen_net_is_refused(tmp_path, net, change):
    with np.load(SHIPPED) as stored:
        header = json.loads(stored["header.json"])
        arrays = {name: stored[name] for name in stored.keys() - {"header.json"}}
    write_archive(tmp_path / "odd.npz", header, arrays | {net: change(arrays[net])})
    with pytest.raises(InputError, match="damaged"):
        Player(tmp_path / "odd.npz")


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-999], lambda data: data[:5000] + data[5001:]]
)
def test_a_damaged_file_exits_2_and_is_named(tmp_path, damage):
    path = tmp_path / "hurt.npz"
    path.write_bytes(damage(SHIPPED.read_bytes()))
    done = baopen("bid", HAND, "--player", path, *FEW)
    assert (done.status, done.out) == (2, "")
    assert "hurt.npz" in done.err.replace("\n", "")


def test_pickled_arrays_are_never_loaded(tmp_path):
    path = tmp_path / "pickled.npz"
    np.savez(path, rows=np.array([{"a": 1}], dtype=object))
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("header.json", json.dumps({"format": "baopen-player/1"}))
    with pytest.raises(InputError, match="damaged"):
        Player(path)


def test_a_file_that_unpacks_to_a_huge_size_is_refused(tmp_path):
    path = tmp_path / "huge.npz"
    np.savez_compressed(path, rows=np.zeros(60_000_000, np.int16))
    with pytest.raises(InputError) as refusal:
        Player(path)
    assert refusal.value.key == "files.unpacks_too_large"


def test_other_rules_get_one_warning_and_an_answer():
    done = baopen("evaluate", HAND, "--rule", "twos_in_tractors=false", "--format", "json", *FEW)
    (warning,) = done.json["warnings"]
    assert "twos_in_tractors=true" in warning
    assert done.err.count("trained under") == 1


def test_a_misspelt_player_gets_a_suggestion():
    with pytest.raises(InputError, match=r"no player basik.*basic\?"):
        Player("basik")


def test_weights_so_large_that_a_value_could_overflow_are_refused():
    with pytest.raises(InputError, match="overflow"):
        shipped_weights().with_rows(np.full_like(shipped_weights().rows, MAX_WEIGHT))


def test_a_value_in_bytes_is_that_of_the_stored_weights_but_for_rounding():
    weights, rng = load_weights(RELEASED_PLAYER), np.random.default_rng(1)
    rows = weights.layout.net_rows["defender_follow"]
    for _ in range(20):
        chosen = rng.integers(rows.start + FIRST_TABLE_ROW, rows.stop, 40)
        exact = weights.rows[rows.start].astype(int) @ np.maximum(weights.rows[chosen].sum(axis=0), 0)
        found = value_in_bytes(np.array([rows.start, *chosen, END]), weights.address)
        assert found / VALUE_UNIT == pytest.approx(exact / VALUE_UNIT, abs=0.3)


def test_quantized_nets_stay_quantized_in_a_file_and_play_about_as_well(tmp_path):
    fine = load_weights(RELEASED_PLAYER)
    save_weights(fine.made_quantized(["defender_follow", "bury"]), path := tmp_path / "coarse.npz")
    quantized = load_weights(path)
    assert [name for name, net in quantized.layout.play_nets.items() if net.is_quantized] == [
        "defender_follow"
    ]
    changed = [
        net for net, rows in fine.layout.net_rows.items() if (fine.rows[rows] != quantized.rows[rows]).any()
    ]
    assert changed == ["defender_follow"]
    assert not (
        quantized.rows[quantized.layout.net_rows["defender_follow"][FIRST_TABLE_ROW:]] % QUANTIZED_STEP
    ).any()
    match = compare(path, RELEASED_PLAYER, deals=30_000)
    assert match.as_declarer.mean == 0
    assert 0 < abs(match.as_defenders.mean) < 1
