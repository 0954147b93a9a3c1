"""Self-play makes a player stronger, and an interrupted run ends as an unbroken one does."""

import numpy as np
import pytest

import baopen
from baopen import Cards, InputError, Player, Rules, Runner
from baopen.engine.dealing import deal_keys
from baopen.players.counts import count_features
from baopen.players.learned.layout import PLAYING
from baopen.players.learned.network import END, table_of
from baopen.players.learned.weights import PackedNets, Weights
from baopen.players.styles import STYLES, Tastes
from baopen.training import self_play
from baopen.training.card_play import Lesson, judged_gradients, played_gradients
from baopen.training.critic import Critic
from baopen.training.declaring import declaring_gradients, freak_hands
from baopen.training.learner import Learner, carried_over
from baopen.training.self_play import SEATS_OF
from baopen.training.train import checkpoint_of
from tests.cli.running import baopen as command
from tests.positions import RELEASED

SHORT = 50_000


@pytest.mark.slow
def test_a_short_run_beats_its_starting_point_in_both_roles(tmp_path):
    baopen.train(tmp_path / "new.npz", deals=500_000, seed=3)
    untrained = Player(
        "untrained",
        weights=Weights(
            PackedNets.of_rows(PLAYING, Learner.starting_from(None, 3, PLAYING).rounded), Rules()
        ),
    )
    match = baopen.compare(tmp_path / "new.npz", untrained, deals=9000, seed=4)
    assert match.as_declarer.low > 10
    assert match.as_defenders.low > 10


@pytest.mark.slow
@pytest.mark.parametrize("fewest_for_a_critic", [0, SHORT * 2])
def test_an_interrupted_run_resumes_to_the_same_bytes_on_other_threads(
    tmp_path, monkeypatch, fewest_for_a_critic
):
    monkeypatch.setattr(self_play, "FEWEST_DEALS_FOR_A_CRITIC", fewest_for_a_critic)
    monkeypatch.setattr(self_play, "STEPS_A_ROUND", 2)
    whole, broken = tmp_path / "whole.npz", tmp_path / "broken.npz"
    baopen.train(whole, deals=SHORT, threads=1)

    with Runner(2, on_progress=lambda done, _: done > SHORT * 0.6 and runner.cancel()) as runner:
        stopped = baopen.train(broken, deals=SHORT, runner=runner)
    assert stopped.run.partial
    assert stopped.file == checkpoint_of(broken)
    assert not broken.exists()

    saved = stopped.file.read_bytes()
    with pytest.raises(InputError, match="seed=1"):
        baopen.train(broken, deals=SHORT, seed=2)
    assert stopped.file.read_bytes() == saved

    assert baopen.train(broken, deals=SHORT, threads=3).resumed == stopped.run.deals > 0
    assert broken.read_bytes() == whole.read_bytes()
    assert not stopped.file.exists()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("roles", "changed"),
    [
        ("defenders", {"defender_lead", "defender_follow", "defender_discard"}),
        ("declarer", {"declarer_lead", "declarer_follow", "bury", "worth", "trump"}),
    ],
)
def test_training_one_role_leaves_the_other_alone_and_records_the_rules(tmp_path, roles, changed):
    rules = Rules(drawn_joker_tractor="lowest")
    baopen.train(tmp_path / "one.npz", start="default", roles=roles, rate=0.1, deals=SHORT, rules=rules)
    before, after = Player().weights, Player(tmp_path / "one.npz").weights
    carried = carried_over(before.rows, before.layout, after.layout)
    assert {
        net for net, rows in after.layout.net_rows.items() if (carried[rows] != after.rows[rows]).any()
    } == changed
    assert after.rules == rules


@pytest.mark.parametrize("trim", [False, True])
def test_older_weights_gain_todays_tables_and_lose_their_own_only_if_trimmed(trim):
    older = Player(RELEASED / "player.npz").weights.layout
    renewed = older.renewed(["defender_lead", "defender_discard", "bury"], trim).play_nets
    assert renewed["declarer_lead"] is older.play_nets["declarer_lead"]
    for name, source in ("defender_lead", "defender_lead"), ("defender_discard", "defender_follow"):
        kept = set() if trim else set(older.play_nets[source].names)
        assert set(renewed[name].names) == set(PLAYING.play_nets[name].names) | kept
        assert renewed[name].candidate_set == PLAYING.play_nets[name].candidate_set


def test_a_new_critic_agrees_with_its_player_and_playouts_teach_it_what_the_player_cannot_see():
    player, weights = Player(), Player().weights
    critic = Critic.starting_from(weights.rows, weights.layout, weights.layout, 1)

    def lesson():
        return Lesson(
            player.fast,
            player.policies,
            player.policies,
            SEATS_OF["defenders"],
            Rules(),
            2.0,
            critic.packed(),
        )

    def disagreement():
        (batch,) = judged_gradients(lesson(), deal_keys(1, "judged", 0, 300))
        return np.abs(batch.gradients).sum()

    at_first = disagreement()
    for step in range(20):
        _, batch = played_gradients(lesson(), deal_keys(1, "played", 100 * step, 100))
        critic.learn([batch], weights.layout.nets, 0.01)
    assert disagreement() > 5 * at_first


def test_a_style_cannot_tell_apart_what_it_ignores_and_runs_on_the_same_kernels(tmp_path):
    baopen.train(tmp_path / "counter.npz", style="counter", against=["basic"], deals=SHORT)
    for weights in Player(tmp_path / "counter.npz").weights, Player("counter").weights:
        rows, tied = weights.rows, 0
        for name, place in weights.layout.table_rows.items():
            table = table_of(name.partition("/")[2]) if ":" in name else {}
            for axis in (at for at, feature in enumerate(table) if feature in STYLES["counter"].ignores):
                assert not np.ptp(rows[place].reshape(*table.values(), -1), axis=axis).any()
                tied += rows[place].any()
        assert tied > 10
        assert weights.layout.kernels == Player().weights.layout.kernels


def test_the_players_rank_as_they_should_and_none_beats_itself():
    assert baopen.compare("default", "basic", deals=6000).edge.low > 20
    assert baopen.compare("basic", "random", deals=6000).edge.low > 20
    assert baopen.compare("default", "default", deals=600).edge.mean == 0


def test_the_commands_train_and_compare(tmp_path):
    out = tmp_path / "mine.npz"
    assert command("train", "--out", out, "--deals", "1000", "--format", "json").json["file"] == str(out)
    assert "is weaker than default" in command("compare", out, "default", "--deals", "900").prose
    match = command("compare", "default", out, "--deals", "900", "--format", "json").json
    assert match["edge"]["mean"] == pytest.approx(
        match["as_declarer"]["mean"] + match["as_defenders"]["mean"]
    )
    assert match["deals"] == 900

    kept = out.read_bytes()
    for bad in (
        ("--from", out),
        ("--from", "basic"),
        ("--rate", "0"),
        ("--style", "wild"),
        ("--against", "search"),
    ):
        assert command("train", "--out", out, "--deals", "1000", *bad).status == 2
    assert out.read_bytes() == kept


def test_freak_hands_are_whole_hands_and_reach_the_extremes():
    hands = freak_hands(deal_keys(1, "freaks", 0, 4000), 0.5)
    freaks = hands[hands[:, 0] != 0]
    assert len(freaks) == pytest.approx(2000, abs=150)
    assert {len(Cards.from_planes(hand)) for hand in freaks} == {25}
    counts = count_features(freaks)
    assert (counts["trumps"].max(), counts["jokers"].max()) == (25, 4)
    assert counts["pairs"].max() >= 11


def test_the_rows_that_dealt_hands_reach_are_trained():
    """Quantized rounding leaves zeros of a few rows that training hardly moved."""
    player, keys = Player(), deal_keys(2, "reached", 0, 1500)
    (lessons,) = played_gradients(
        Lesson(player.fast, player.policies, player.policies, SEATS_OF["all"], Rules(), 0.7), keys[:300]
    )
    for lists, most_zeros in (
        (lessons.rows, 0.001),
        (declaring_gradients(player.fast, player.policies, Tastes(), Rules(), keys).rows, 0),
    ):
        reached = lists[np.cumsum(lists == END, axis=1) == 0]
        assert len(reached) > 100_000
        assert np.mean(~player.weights.rows[np.unique(reached)].any(axis=1)) <= most_zeros
