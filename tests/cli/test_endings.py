"""Real processes: terminals, Ctrl-C, closed pipes and full disks."""

import json
import os
import select
import signal
import subprocess
from concurrent.futures import wait
from contextlib import contextmanager
from pathlib import Path

import pytest

from baopen.simulation.runner import Runner
from baopen_cli import simulator
from tests.cli.running import COMMAND, FEW, HAND, PATIENCE_SECONDS, baopen, baopen_process, hear_signals

pty = pytest.importorskip("pty", reason="needs a Unix terminal")
ENDLESS = ("--deals", "1e11")


class Terminal:
    """A running command with some of its streams on a terminal."""

    def __init__(self, process, keyboard):
        self.process, self.keyboard, self.shown = process, keyboard, b""

    def wait_for(self, words):
        while words.encode() not in self.shown:
            assert select.select([self.keyboard], [], [], PATIENCE_SECONDS)[0], self.shown
            self.shown += os.read(self.keyboard, 1 << 16)

    def interrupt(self, then_type=b""):
        """Ctrl-C; returns what was written to standard output."""
        self.process.send_signal(signal.SIGINT)
        os.write(self.keyboard, then_type)
        out, _ = self.process.communicate(timeout=PATIENCE_SECONDS)
        assert self.process.returncode == 130
        return out


@contextmanager
def on_terminal(*arguments, streams=("stderr",), **variables):
    keyboard, screen = pty.openpty()
    process = subprocess.Popen(
        [*COMMAND, *arguments],
        **{"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE} | dict.fromkeys(streams, screen),
        env=os.environ | {"TERM": "xterm"} | variables,
        encoding="utf-8",
        preexec_fn=hear_signals,
    )
    os.close(screen)
    try:
        yield Terminal(process, keyboard)
    finally:
        process.kill()
        process.communicate()
        os.close(keyboard)


def test_ctrl_c_gives_the_result_so_far_and_keeps_its_records():
    arguments = ("simulate", *ENDLESS, "--format", "json", "--record", "deals.jsonl", "--chart", "games.png")
    with on_terminal(*arguments) as terminal:
        terminal.wait_for("deals a second")
        result = json.loads(terminal.interrupt())
        terminal.wait_for("this result is partial")
    assert result["partial"]
    assert 0 < result["deals"] == len(Path("deals.jsonl").read_text().splitlines())
    assert [path.name for path in Path().iterdir()] == ["deals.jsonl"]


def test_ctrl_c_marks_a_partial_answer_under_its_first_line():
    with on_terminal("bid", HAND, *ENDLESS) as terminal:
        terminal.wait_for("deals a second")
        assert terminal.interrupt().splitlines()[1] == "Stopped early: this result is partial."


def test_ctrl_c_keeps_an_earlier_table_and_a_checkpoint():
    Path("bid_success.csv").write_text("finished earlier")
    with on_terminal("table", "--out", ".", *ENDLESS) as terminal:
        terminal.wait_for("deals a second")
        assert "partial" in terminal.interrupt()
        terminal.wait_for("same command again")
    assert Path("bid_success.csv").read_text() == "finished earlier"
    assert Path("bid_success.partial.csv").read_text(encoding="utf-8-sig").startswith("trumps,jokers,bid,")
    assert list(Path().glob("checkpoint*"))


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_killed_run_leaves_no_draft_and_the_old_file(name):
    Path("deals.jsonl").write_text("earlier")
    with on_terminal("simulate", *ENDLESS, "--record", "deals.jsonl") as terminal:
        terminal.wait_for("deals a second")
        assert len(list(Path().glob(".*.part"))) == 1
        terminal.process.send_signal(signal.Signals[name])
        assert terminal.process.wait(PATIENCE_SECONDS) == -signal.Signals[name]
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"deals.jsonl": "earlier"}


def test_a_first_run_says_that_it_compiles_and_can_be_stopped(tmp_path_factory):
    cache = str(tmp_path_factory.mktemp("cache"))
    with on_terminal("simulate", *ENDLESS, "--record", "deals.jsonl", BAOPEN_CACHE_DIR=cache) as terminal:
        terminal.wait_for("compiling")
        assert terminal.interrupt() == ""
        terminal.wait_for("Stopped.")
    assert b"Traceback" not in terminal.shown
    assert list(Path().iterdir()) == []


def test_ctrl_c_leaves_the_prompt():
    with on_terminal("coach", streams=("stdin", "stdout", "stderr")) as terminal:
        terminal.wait_for("0/25>")
        os.write(terminal.keyboard, "黑桃AAK\n".encode())
        terminal.wait_for("3/25>")
        # A signal just after the prompt is drawn is not noticed by readline until the line ends.
        terminal.interrupt(then_type=b"\n")
        terminal.wait_for("Stopped.")


def test_ctrl_c_saves_the_coachs_deal():
    arguments = ("coach", *FEW, "--record", "deals.jsonl")
    with on_terminal(*arguments, streams=("stdin", "stdout", "stderr")) as terminal:
        os.write(terminal.keyboard, f"{HAND}\n1\n85 p p p\nhearts\nC3\n".encode())
        terminal.wait_for("Trick 1, opposite>")
        terminal.interrupt(then_type=b"\n")
        terminal.wait_for("baopen review deals.jsonl --deal 1")
    assert json.loads(Path("deals.jsonl").read_text())["plays"] == ["C3"]


@pytest.mark.parametrize(("variables", "styled"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_a_terminal_gets_styles_unless_no_color_is_set(variables, styled):
    with on_terminal("rules", streams=("stdout",), **variables) as terminal:
        terminal.wait_for("rules.toml")
    assert (b"\x1b" in terminal.shown) == styled


def test_messages_that_nobody_reads_do_not_stop_the_work():
    reader, writer = os.pipe()
    os.close(reader)
    arguments = ["evaluate", HAND, "--deals", "10", "--record", "deals.jsonl"]
    ended = subprocess.run([*COMMAND, *arguments], stdout=subprocess.PIPE, stderr=writer)
    os.close(writer)
    assert ended.returncode == 0
    assert b"Deals 10," in ended.stdout


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_is_one_line_and_status_1():
    with Path("/dev/full").open("w") as full:
        on_stdout = baopen_process("rules", "--format", "json", stdout=full)
    for ended in (on_stdout, baopen("simulate", *FEW, "--record", "/dev/full")):
        assert ended.status == 1
        assert ended.err.count("Error: ") == 1
        assert "disk is full" in ended.err.splitlines()[-1]


def test_a_fault_of_ours_is_one_line_unless_debugging(monkeypatch):
    monkeypatch.setattr("baopen_cli.options.load_rules", lambda *_: 1 / 0)
    ended = baopen("rules")
    assert (ended.status, ended.err.count("\n")) == (1, 1)
    assert "ZeroDivisionError" in ended.err
    monkeypatch.setenv("BAOPEN_DEBUG", "1")
    with pytest.raises(ZeroDivisionError):
        baopen("rules")


def test_a_first_ctrl_c_raises_nothing_inside_a_wait(monkeypatch):
    runner, waits = Runner(threads=1), []

    def wait_with_ctrl_c(futures, _seconds):
        if not waits:
            signal.raise_signal(signal.SIGINT)
        waits.append(runner.cancelled)
        return wait(futures)

    runner.expect(10, done=1)
    monkeypatch.setattr(simulator, "wait", wait_with_ctrl_c)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        assert simulator.wait_for(lambda: "so far", runner) == "so far"
    finally:
        assert signal.signal(signal.SIGINT, before) is signal.default_int_handler
    assert waits == [True, True]
