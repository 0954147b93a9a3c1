import os
import signal
import socket
import sys

import pytest

from baopen.advice.table.build import bid_table
from baopen.errors import InputError
from baopen.players.learned.weights_file import save_weights
from baopen.players.player import Player
from baopen.players.styles import shipped_weights
from baopen.simulation.cluster import ClusterError
from baopen.simulation.games import simulate
from baopen.simulation.runner import Runner
from tests.simulation.loopback_cluster import LOOPBACK, NOT_INSTALLED, LoopbackCluster, confine

pytest.importorskip("distributed")


def process_id(_: int) -> int:
    return os.getpid()


@pytest.fixture(scope="module", autouse=True)
def client_hosts():
    """Confines this process too. An audit hook cannot be removed, so it is emptied afterwards."""
    hosts = set()
    hooks = [confine(hosts.add)]
    sys.addaudithook(lambda event, arguments: [hook(event, arguments) for hook in hooks])
    yield hosts
    hooks.clear()
    assert hosts <= {LOOPBACK}


@pytest.fixture(scope="module")
def cluster(tmp_path_factory, client_hosts):
    with LoopbackCluster(tmp_path_factory.mktemp("cluster")) as cluster:
        cluster.add_worker()
        yield cluster
        assert cluster.hosts() == client_hosts == {LOOPBACK}


def test_a_cluster_gives_the_same_results_as_threads(cluster) -> None:
    assert bid_table(deals=9000, scheduler=cluster.address) == bid_table(deals=9000)
    there, here = [], []
    assert simulate(deals=250, on_record=there.append, scheduler=cluster.address) == simulate(
        deals=250, on_record=here.append
    )
    assert there == here


def test_a_users_own_weights_reach_the_workers(cluster, tmp_path) -> None:
    path = tmp_path / "mine.npz"
    save_weights(shipped_weights().with_rows(shipped_weights().rows // 2), path)
    player = Player(path)
    path.unlink()  # Workers on other machines cannot see the file.
    there = simulate(deals=500, player=player, scheduler=cluster.address)
    assert there == simulate(deals=500, player=player)
    assert there.auctions != simulate(deals=500).auctions


def test_a_worker_killed_mid_run_changes_nothing(cluster) -> None:
    doomed = cluster.add_worker()

    def kill_after_first_chunk(done: int, total: int) -> None:
        if 0 < done < total:
            doomed.kill()

    with Runner(scheduler=cluster.address) as runner:
        assert doomed.pid in set(runner.map(process_id, range(40)))
        runner.on_progress = kill_after_first_chunk
        result = simulate(deals=48_000, player="basic", runner=runner)
    assert doomed.wait(60) != 0
    assert result == simulate(deals=48_000, player="basic")


def test_a_jobs_own_error_reaches_the_user(cluster) -> None:
    with Runner(scheduler=cluster.address) as runner:
        with pytest.raises(InputError, match="threads"):
            list(runner.map(Runner, [0]))
        with pytest.raises(ClusterError, match="ValueError"):
            list(runner.map(int, ["x"]))


@pytest.mark.slow
def test_a_cluster_that_cannot_be_used_says_why(tmp_path, monkeypatch) -> None:
    monkeypatch.setattr("baopen.simulation.cluster.WORKER_SECONDS", 0.2)
    monkeypatch.setattr("baopen.simulation.cluster.RECOUNT_SECONDS", 0.1)
    with LoopbackCluster(tmp_path) as cluster:
        with pytest.raises(ClusterError, match="no workers"):
            simulate(deals=10, scheduler=cluster.address)

        bare = cluster.add_worker(NOT_INSTALLED)
        with pytest.raises(ClusterError, match="cannot load baopen"):
            simulate(deals=10, scheduler=cluster.address)
        bare.kill()

        good = cluster.add_worker()
        with Runner(scheduler=cluster.address) as runner:
            assert list(runner.map(abs, [-1])) == [1]
            older = cluster.add_worker(version="0.0.1")
            with pytest.raises(ClusterError, match=r"version 0\.0\.1"):
                simulate(deals=10, scheduler=cluster.address)
            good.kill()  # Only the worker that joined after the check is left.
            with pytest.raises(ClusterError, match=r"version 0\.0\.1"):
                list(runner.map(abs, [-1]))

            older.kill()
            older.wait()
            with pytest.raises(ClusterError, match="no workers"):
                list(runner.map(abs, [-1]))

            cluster.scheduler.kill()
            cluster.scheduler.wait()
            with pytest.raises(ClusterError, match="was lost"):
                list(runner.map(abs, [-1]))
        assert cluster.hosts() == {LOOPBACK}


@pytest.mark.slow
@pytest.mark.skipif(not hasattr(signal, "SIGSTOP"), reason="needs a way to freeze a process")
def test_a_frozen_scheduler_or_worker_is_given_up_on(tmp_path, monkeypatch) -> None:
    monkeypatch.setattr("baopen.simulation.cluster.RECOUNT_SECONDS", 0.1)
    with LoopbackCluster(tmp_path) as cluster:
        worker = cluster.add_worker()
        with Runner(scheduler=cluster.address) as runner:
            assert list(runner.map(abs, [-1])) == [1]
            monkeypatch.setattr("baopen.simulation.cluster.ANSWER_SECONDS", 2)
            worker.send_signal(signal.SIGSTOP)
            with pytest.raises(ClusterError, match=r"A worker .* does not answer"):
                simulate(deals=10, scheduler=cluster.address)
            worker.send_signal(signal.SIGCONT)

            cluster.scheduler.send_signal(signal.SIGSTOP)
            with pytest.raises(ClusterError, match="was lost"):
                list(runner.map(abs, [-1]))
        monkeypatch.setattr("baopen.simulation.cluster.CONNECT_SECONDS", 0.2)
        with pytest.raises(ClusterError, match="Cannot reach"):
            simulate(deals=10, scheduler=cluster.address)
        assert cluster.hosts() == {LOOPBACK}


def test_an_unreachable_scheduler_is_named(monkeypatch) -> None:
    monkeypatch.setattr("baopen.simulation.cluster.CONNECT_SECONDS", 0.2)
    with socket.socket() as closed:
        closed.bind((LOOPBACK, 0))  # Held but not listening, so that nothing else can take the port.
        address = f"tcp://{LOOPBACK}:{closed.getsockname()[1]}"
        with pytest.raises(ClusterError, match=f"Cannot reach a Dask scheduler at {address}"):
            simulate(deals=10, scheduler=address)


@pytest.mark.parametrize("address", ["", LOOPBACK, f"tcp://{LOOPBACK}:99999", f"http://{LOOPBACK}:0"])
def test_a_malformed_address_is_refused(address) -> None:
    with pytest.raises(InputError, match="tcp://HOST:PORT"):
        simulate(deals=10, scheduler=address)
