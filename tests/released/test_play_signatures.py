"""Players play as they did, card for card."""

from pathlib import Path

import pytest

import baopen
from baopen.simulation.playout import play_signature

HERE = Path(__file__).parent


@pytest.mark.parametrize(
    ("player", "signature"),
    [
        ("basic", "be55fc88"),
        ("random", "2427d62a"),
        # This is how afd8aee played these two files. Their own release played the first as f0fcf4bd.
        (HERE / "851e7f6" / "player.npz", "d0081713"),
        (HERE / "851e7f6" / "beginner.npz", "66af4d3b"),
        (HERE / "afd8aee" / "player.npz", "4cc226a3"),
    ],
)
def test_a_released_player_plays_as_it_did(player, signature):
    assert play_signature(baopen.Player(player)) == signature
