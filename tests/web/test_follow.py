"""Following a real deal: what each entry does, and what is stored."""

from collections import Counter

import pytest

import baopen
from baopen.cards import SEATS
from baopen.messages import text
from baopen.notation import parse_cards
from baopen_reports.wording.phrases import exact_score
from tests.cli.running import HAND, KITTY
from tests.web.serving import BEFORE_THE_LEAD, Client, as_small_ones, cards_of, link_to, serving, whole_deal
from tests.web.test_ask import assert_same_figures


@pytest.fixture
def client(shared_client):
    return shared_client


@pytest.fixture
def blank(client):
    return client.enter(client.ask("followed"), "new_evening")


def at_move(client, moves, chair=0):
    return client.ask("followed", link_to(whole_deal(chair), moves))


def taps(cards):
    return [f"add {card}" for card in cards]


def random_game(seed):
    """Its players throw, and fail, far more often than any bot."""
    game, player = baopen.Game(seed, first_bidder=seed % SEATS), baopen.Player("random", seed)
    game.call(250)
    while not game.finished:
        player.take_turn(game)
    return game


@pytest.mark.parametrize(("seed", "forgetful"), [(seed, seed >= SEATS) for seed in range(6)])
def test_every_real_card_is_on_offer_and_the_deal_ends_with_its_score(client, blank, seed, forgetful):
    """A forgetful user taps x for each small card that neither leads nor wins."""
    game = random_game(seed)
    deal = client.enter(blank, f"text {game.dealt[0]}", f"first {game.declarer}", "call 250")
    own = [*taps(game.kitty), f"declare {game.deal.trump} {game.deal.bury}"]
    deal = client.enter(deal, *(own if game.declarer == 0 else [f"declare {game.deal.trump}"]))
    winners = [turn.seat for turn in game.deal.history[SEATS::SEATS]]
    for at, (seat, attempted, stood) in enumerate(game.deal.history):
        assert (deal["refused"], deal["position"]["turn"], bool(deal["asks"])) == (None, seat, seat == 0)
        if seat == 0:
            deal = client.enter(deal, f"play {attempted}")
        else:
            assert Counter(attempted) <= Counter(deal["offered"])
            is_forgotten = forgetful and at % SEATS and winners[at // SEATS :][:1] not in ([], [seat])
            deal = client.enter(deal, *taps(as_small_ones(attempted) if is_forgotten else attempted))
        if stood != attempted:
            assert str(stood) in [failure["value"] for failure in deal["failures"]]
            deal = client.enter(deal, f"fail {stood}")
        elif seat and at % SEATS == 0:
            deal = client.enter(deal, "play")
    assert deal["ending"]["headline"].endswith(f"{exact_score(game.accounts[0])} for you")
    assert deal["ending"]["lastTrick"] == ("Bury saved" if game.deal.outcome.last_trick else "Bury lost")


@pytest.mark.parametrize("club", ["C8", "Cx"])
def test_a_seat_that_has_shown_a_void_is_offered_none_of_that_suit(client, club):
    # In trick 6 the previous seat ruffs a club, and so it leads to trick 7.
    offered = client.enter(at_move(client, BEFORE_THE_LEAD + 20), f"text {club}, CA, H2, D3")["offered"]
    assert [card for card in offered if card.startswith("C")] == ["C2"]
    assert {"Dx", "DQ"} <= offered.keys()


def test_a_lead_is_kept_to_one_suit(client):
    deal = client.enter(at_move(client, BEFORE_THE_LEAD), "add DA", "add CA")
    assert deal["refused"]["error"] == text("web.lead_of_one_suit", "en")
    assert {card[0] for card in deal["offered"]} == {"D"}


def test_a_trick_that_an_x_may_have_won_says_so(client):
    start = client.enter(at_move(client, BEFORE_THE_LEAD), "undo", "declare S")
    unsure = client.enter(start, "add Cx", "play", "play C7", "add Cx", "add Cx")
    assert unsure["prompt"] == "Who won that trick?" and len(unsure["winners"]) > 1
    assert cards_of(unsure["position"]["trick"]["plays"][0]["cards"]) == ["Cx"]
    sure = client.enter(unsure, "undo", "add CA")
    assert (sure["winners"], sure["position"]["turn"]) == ([], 2)


def test_every_entry_is_undone_in_turn(client, blank):
    entries = [f"text {HAND}", "first 3", "call 85", "call 250", *taps(parse_cards(KITTY)), "swap BJ SQ"]
    entries += ["rules twos_in_tractors=false", f"declare H {KITTY}", "play SA", "add S3", "text S4, S6"]
    deal, seen = blank, []
    for entry in entries:
        seen.append((deal["link"], deal["picked"]))
        deal = client.enter(deal, entry)
        assert deal["refused"] is None
    for before in reversed(seen):
        deal = client.enter(deal, "undo")
        assert (deal["link"], deal["picked"]) == before


def test_a_card_of_the_hand_is_mended_during_the_play(client):
    deal = client.enter(at_move(client, BEFORE_THE_LEAD + 6), "swap C3 C4")
    assert deal["position"]["trick"]["number"] == 2
    assert "C4" in cards_of(deal["position"]["hand"])
    assert client.enter(deal, "swap SJ SQ")["refused"]


def test_entries_stop_at_the_first_that_is_refused(client, blank):
    deal = client.enter(blank, "add BJ", "add BJ", "add BJ", "add LJ")
    assert (deal["picked"], deal["refused"]["entry"]) == (["BJ", "BJ"], 2)


@pytest.mark.parametrize("entry", ["add", "add ZZ", "add Sx", "remove SA", "first 9", "swap", "fail", "what"])
def test_a_senseless_entry_is_refused_and_changes_nothing(client, blank, entry):
    deal = client.enter(blank, entry)
    assert deal["refused"]
    assert deal["link"] == blank["link"]


def test_typed_calls_say_who_called_first(client, blank):
    deal = client.enter(blank, f"text {HAND}", "text 85 不叫 90")
    answer = client.ask(f"followed/{deal['id']}/advice", {"seed": 5})
    assert_same_figures(answer, "bid", HAND, "--auction", "85 pass 90", "--seed", 5)


def test_a_second_hand_gets_the_commands_opening_bid(client):
    first = client.ask("followed", {"hand": str(whole_deal().hands[0]), "calls": "85 pass 90", "first": 1})
    second = client.enter(first, f"text {HAND}", "first 0")
    assert_same_figures(client.ask(f"followed/{second['id']}/advice", {}), "bid", HAND)
    assert client.ask(f"followed/{first['id']}")["link"] == first["link"]


def test_a_play_has_the_figures_of_the_command_at_the_levels_given(client):
    deal = at_move(client, BEFORE_THE_LEAD + 1)
    answer = client.ask(f"followed/{deal['id']}/advice", {"player": "level2", "opponents": "level1"})
    position = (
        "--trump",
        "S",
        "--declarer",
        "previous",
        "--auction",
        deal["link"]["calls"],
        "--plays",
        "S2 S2",
    )
    levels = "--player", "level2", "--opponents", "level1"
    assert_same_figures(answer, "play", deal["link"]["hand"], *position, *levels)


def test_33_pasted_cards_say_which_are_the_kitty(client, blank):
    deal = client.enter(blank, f"text {HAND} {KITTY}")
    assert "taken as the kitty" in deal["remarks"][0]
    assert (deal["asks"], parse_cards(deal["link"]["kitty"])) == ("bury", parse_cards(KITTY))
    assert client.enter(deal, "first 0", "call pass")["remarks"] == [text("web.kitty_dropped", "en")]


def test_a_deal_that_all_pass_ends(client, blank):
    deal = client.enter(blank, f"text {HAND}", "first 2", *["call pass"] * SEATS)
    assert (deal["ending"]["remarks"], deal["canReview"]) == ([text("web.passed_out", "en")], False)


def test_a_new_server_goes_on_in_the_middle_of_a_play(tmp_path):
    with serving(tmp_path) as address, Client(address) as client:
        deal = client.enter(at_move(client, BEFORE_THE_LEAD + 2), "add Sx")
    with serving(tmp_path) as address, Client(address) as client:
        assert client.ask("followed") == deal


def test_a_deal_is_played_again_against_the_bots_with_guesses_for_the_unseen_cards(client):
    deal = at_move(client, BEFORE_THE_LEAD + 10)
    again = client.opened(client.ask(f"followed/{deal['id']}/replay", {"moves": BEFORE_THE_LEAD + 5}))
    then = at_move(client, BEFORE_THE_LEAD + 5)["position"]
    assert [again[key] for key in ("turn", "hand", "trick")] == [0, then["hand"], then["trick"]]


def test_a_slip_in_cards_that_are_typed_during_the_auction_is_named(client):
    deal = client.enter(client.ask("followed", {"hand": HAND, "first": 1}), "text 黑桃AK 红挑QQ")
    assert deal["refused"]["place"]["position"] > len("黑桃AK")
