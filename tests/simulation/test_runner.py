import itertools
import multiprocessing
import os
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import accumulate

import pytest

import baopen
from baopen.errors import InputError
from baopen.simulation.runner import Chunk, Interrupted, Pool, Runner, cut, cut_evenly, deals_for_seconds
from tests.cli.running import HAND, KITTY


def numbers(chunk: Chunk) -> list[int]:
    return list(range(chunk.first, chunk.first + chunk.count))


def test_chunks_cover_their_range_once_and_count_replays() -> None:
    chunks = list(cut(25, first=100, replays=3, size=30))
    assert chunks == [Chunk(100, 10, 3), Chunk(110, 10, 3), Chunk(120, 5, 3)]
    assert sum(chunk.deals for chunk in chunks) == 75
    assert list(cut(2, replays=50, size=30)) == [Chunk(0, 1, 50), Chunk(1, 1, 50)]


def test_results_come_in_order_when_the_first_chunk_finishes_last() -> None:
    others_done = threading.Semaphore(0)

    def job(chunk: Chunk) -> list[int]:
        if chunk.first == 0:
            assert all(others_done.acquire(timeout=60) for _ in range(3))
        others_done.release()
        return numbers(chunk)

    with Runner(threads=2) as runner:
        assert runner.tally(job, cut(40, size=10)) == list(range(40))


def test_chunks_are_drawn_only_a_little_ahead_of_the_results() -> None:
    endless = itertools.count()
    with Runner(threads=2) as runner:
        assert list(itertools.islice(runner.map(abs, endless), 50)) == list(range(50))
    assert next(endless) < 60


def test_progress_counts_deals_towards_the_total() -> None:
    seen = []
    with Runner(on_progress=lambda done, total: seen.append((done, total))) as runner:
        runner.expect(55, done=5)
        runner.tally(numbers, cut(25, replays=2, size=20))
    assert seen == [(5, 55), (25, 55), (45, 55), (55, 55)]


def test_cancelling_gives_an_unbroken_prefix_and_later_stages_one_chunk(monkeypatch) -> None:
    monkeypatch.setattr("baopen.simulation.runner.GRACE_SECONDS", 60)
    with Runner(threads=3, on_progress=lambda done, _: done >= 30 and runner.cancel()) as runner:
        assert runner.tally(numbers, cut(10**12, size=10)) == list(range(30))
        assert runner.cancelled
        assert runner.tally(numbers, cut(1000, size=10)) == list(range(10))


def test_cancelling_does_not_wait_for_a_chunk_that_never_ends() -> None:
    release = threading.Event()

    def stuck(chunk: Chunk) -> list[int]:
        runner.cancel()
        release.wait(60)
        return numbers(chunk)

    with Runner(threads=1) as runner, pytest.raises(Interrupted):
        runner.tally(stuck, cut(100, size=10))
    release.set()


def test_a_failing_job_raises_in_the_caller() -> None:
    with Runner() as runner, pytest.raises(ZeroDivisionError):
        list(runner.map(lambda number: 1 / number, [2, 1, 0, -1]))


@pytest.mark.parametrize("threads", [0, -1, 10**6, 1.5])
def test_impossible_thread_counts_are_refused(threads) -> None:
    with pytest.raises(InputError, match="threads"):
        Runner(threads)


@pytest.mark.parametrize(("seconds", "deals"), [(10, 970_000), (3600, 360_000_000), (0.01, 2000)])
def test_the_pilot_allows_for_fixed_costs_and_ignores_compilation(seconds, deals) -> None:
    costs = []

    def run(count: int) -> None:
        costs.append((0.3 if costs else 40) + count / 100_000)

    assert deals_for_seconds(run, seconds, clock=lambda: sum(costs)) == deals


@pytest.mark.parametrize("seconds", [0, -1, float("nan"), float("inf")])
def test_the_pilot_refuses_impossible_times(seconds) -> None:
    with pytest.raises(InputError, match="seconds"):
        deals_for_seconds(abs, seconds)


def test_questions_that_share_a_runner_each_spend_their_own_budget() -> None:
    ask = partial(baopen.advise_bury, HAND, KITTY, deals=20_000)
    both_under_way = threading.Barrier(2, timeout=300)

    def meet(done: int, total: int) -> None:
        if done == 0:
            both_under_way.wait()

    with Runner(threads=2, on_progress=meet) as runner, ThreadPoolExecutor(2) as askers:
        answers = list(askers.map(lambda seed: ask(seed=seed, runner=runner), (1, 2)))
    assert answers == [ask(seed=1), ask(seed=2)]


def test_a_branch_is_cancelled_alone_or_with_its_trunk() -> None:
    with Runner(threads=1) as runner:
        with runner.branch(lambda done, _: done and stopped.cancel()) as stopped:
            assert baopen.evaluate(HAND, deals=10**9, runner=stopped).run.partial
        assert not baopen.evaluate(HAND, deals=100, runner=runner).run.partial
        other = runner.branch()
        runner.cancel()
        assert other.cancelled


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system has no fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_used_runner_works_in_a_forked_child() -> None:
    def use() -> None:
        assert runner.tally(numbers, cut(40, size=10)) == list(range(40))

    with Runner(threads=1) as runner:
        use()
        child = multiprocessing.get_context("fork").Process(target=use, daemon=True)
        child.start()
        child.join(60)
        use()
    assert child.exitcode == 0


def test_a_pool_that_had_a_cluster_refuses_after_a_fork(monkeypatch) -> None:
    monkeypatch.setattr("baopen.simulation.cluster.Cluster", lambda address: object())
    pool = Pool()
    pool.workers(1, "a scheduler")
    pool.forget_parent()
    with pytest.raises(baopen.BaopenError, match="new Runner in the child"):
        pool.workers(1, "a scheduler")


@pytest.mark.parametrize(("count", "replays", "group"), [(1, 1, 1), (704, 2, 8), (2504, 2, 8), (9001, 3, 1)])
def test_a_stage_is_cut_into_one_chunk_or_an_even_number_of_like_ones(count, replays, group):
    chunks = list(cut_evenly(count, replays=replays, group=group))
    sizes = [chunk.count for chunk in chunks]
    assert [chunk.first for chunk in chunks] == [0, *accumulate(sizes[:-1])] and sum(sizes) == count
    assert len(chunks) == {1: 1, 704: 1, 2504: 2, 9001: 8}[count]
    assert max(sizes) - min(sizes) <= group * len(sizes) and not any(size % group for size in sizes)
