"""Released players play as they did, card for card, and a version names one way to play."""

from pathlib import Path

import pytest

import baopen
from baopen.simulation.playout import play_signature

HERE = Path(__file__).parent
# How the default player of each version plays. Lines are only ever added.
DEFAULT_SIGNATURES = [
    ("0.1.0", "f0fcf4bd"),  # 851e7f6
    ("0.1.0", "4cc226a3"),  # afd8aee
    ("0.2.0", "4cc226a3"),
    ("0.3.0", "022fd809"),
    ("0.4.0", "98d02c3f"),
]


def test_the_version_changes_when_the_default_player_does():
    signature = play_signature(baopen.Player("default"))
    listed = [known for version, known in DEFAULT_SIGNATURES if version == baopen.__version__]
    assert listed == [signature], f"Raise the version, and add a line for it with {signature}."


@pytest.mark.parametrize(
    ("player", "signature"),
    [
        ("basic", "b895d0b3"),
        ("random", "929c83a9"),
        # This is how afd8aee played these two files. Their own release played the first a little differently.
        (HERE / "851e7f6" / "player.npz", "a5aa7aba"),
        (HERE / "851e7f6" / "beginner.npz", "05841684"),
        (HERE / "afd8aee" / "player.npz", "99e620b0"),
        (HERE / "fc01a8e" / "player.npz", "5b1c3dc5"),
    ],
)
def test_a_released_player_plays_its_cards_as_it_did(player, signature):
    assert play_signature(baopen.Player(player), bids=False) == signature
