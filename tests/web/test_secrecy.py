"""Until a deal ends, nothing that the browser is sent depends on a card it cannot see, or on the seed."""

from dataclasses import replace

import pytest

import baopen
from baopen.store.folder import Store
from tests.web.serving import (
    Client,
    finished,
    game_of,
    is_my_choice,
    positions,
    reaching,
    serving,
    stored_deal,
)

SEED = 123_456_789_012


def twin_of(stored):
    """The same deal from the user's chair, with another seed and the hidden cards elsewhere."""
    game, stored = game_of(stored), replace(stored, seed=1)
    if game.deal is None:
        mine, *others = stored.hands
        if game.declarer == 0:
            return replace(stored, hands=[mine, *others[1:], others[0]])
        pool = " ".join([stored.kitty, *others]).split()
        hands = [" ".join(pool[start : start + 25]) for start in (0, 25, 50)]
        return replace(stored, hands=[mine, *hands], kitty=" ".join(pool[75:]))
    ((held, bury),) = baopen.likely_deals(game.view(0), 1, seed=1)
    played = [[turn.stood for turn in game.deal.history if turn.seat == seat] for seat in range(4)]
    hands = [str(sum(plays, hand)) for hand, plays in zip(held, played, strict=True)]
    if game.declarer == 0:
        return replace(stored, hands=[stored.hands[0], *hands[1:]])
    moves = list(stored.moves)
    moves[len(game.auction.calls)] = f"{game.deal.trump} {bury}"
    return replace(stored, hands=hands, kitty=str(bury), moves=moves)


@pytest.fixture
def twin_client(tmp_path):
    with serving(tmp_path / "twin") as address, Client(address) as client:
        yield client


@pytest.mark.parametrize("call", ["250", "pass"])
def test_the_hidden_cards_could_be_anywhere(client, twin_client, tmp_path, monkeypatch, call):
    monkeypatch.setattr("baopen.Player.call", lambda _, view: "pass" if view.auction.high else 85)
    start = client.start(seed=SEED, first=0)
    stages = set()
    for deal in positions(client, tmp_path, client.act(start, "move", move=call)):
        if not deal["ending"]:
            Store(tmp_path / "twin").save(twin_of(stored_deal(tmp_path, deal)))
            assert twin_client.opened(deal) == deal
            if deal["stage"] not in stages:
                assert twin_client.ask("history") == client.ask("history")
            stages.add(deal["stage"])
    assert {"bury", "play"} <= stages
    assert deal["ending"]["share"]["seed"] == str(SEED)


def test_a_hint_knows_no_more_than_the_seat(client, twin_client, tmp_path):
    deal = reaching(client, tmp_path, client.as_declarer(seed=SEED), is_my_choice)
    Store(tmp_path / "twin").save(twin_of(stored_deal(tmp_path, deal)))
    assert twin_client.act(deal, "hint") == client.act(deal, "hint")


def test_an_unfinished_deal_has_no_review_replay_successor_or_record(client):
    deal = client.as_declarer(seed=SEED)
    assert [client.refused(deal, action, moves=0)[0] for action in ("review", "replay", "next")] == [400] * 3
    assert client.get("/records").text == ""


def test_the_seed_of_one_deal_says_nothing_of_the_next(client, tmp_path):
    def seed_of_next():
        end = finished(client, tmp_path, client.start(seed=3))
        return stored_deal(tmp_path, client.act(end, "next")).seed

    assert seed_of_next() != seed_of_next()
