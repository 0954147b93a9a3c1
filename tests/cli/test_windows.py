"""What only Windows does: files that others hold, and its console. `.ci/platforms.py` runs these."""

import subprocess
import sys
import time
from pathlib import Path

import pytest

from baopen.files.writing import write_text
from tests.cli.running import HAND, PATIENCE_SECONDS, baopen

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows")

# Prints whether text for a new console is styled, and whether that console now obeys escape codes.
ON_A_CONSOLE = """
import ctypes, msvcrt, os, sys
from ctypes import wintypes
from baopen_cli.screen import Screen

kernel, mode = ctypes.windll.kernel32, wintypes.DWORD()
# Like a console's standard output, it is open for reading too.
with open(os.open("CONOUT$", os.O_RDWR), "w") as console:
    handle = wintypes.HANDLE(msvcrt.get_osfhandle(console.fileno()))
    assert kernel.SetConsoleMode(handle, 3)
    if sys.argv[1] == "refuses":
        kernel.SetConsoleMode = lambda *_: 0
    screen = Screen(console)
    kernel.GetConsoleMode(handle, ctypes.byref(mode))
    print(screen.is_terminal, screen.styled, bool(mode.value & 4))
"""


def test_a_file_that_a_scanner_has_open_is_replaced_once_it_lets_go(monkeypatch):
    file = Path("out.csv")
    file.write_text("old")
    with file.open() as scanner:
        with pytest.raises(PermissionError):
            file.unlink()
        monkeypatch.setattr(time, "sleep", lambda _: scanner.close())
        write_text(file, "new")
        assert scanner.closed
    assert (file.read_text(), [path.name for path in Path().iterdir()]) == ("new", ["out.csv"])


def test_a_workbook_that_is_open_is_noticed_before_the_run():
    with Path("bid_success.xlsx").open("w"):
        refused = baopen("table", "--out", ".", "--deals", "1e11")
    assert refused.status == 2
    assert "bid_success.xlsx: another program, such as Excel, has it open" in refused.err
    assert [path.name for path in Path().iterdir()] == ["bid_success.xlsx"]


def test_a_name_that_windows_forbids_is_noticed_before_the_run():
    refused = baopen("bid", HAND, "--deals", "1e11", "--report", "what?.html")
    assert refused.status == 2
    assert "holds a character" in refused.err


@pytest.mark.parametrize(("console", "styled"), [("obeys", "True"), ("refuses", "False")])
def test_the_console_gets_escape_codes_only_once_it_obeys_them(console, styled):
    command = [sys.executable, "-c", ON_A_CONSOLE, console]
    hidden_console = {"creationflags": subprocess.CREATE_NO_WINDOW, "timeout": PATIENCE_SECONDS}
    done = subprocess.run(command, input="", capture_output=True, text=True, **hidden_console)
    assert done.stdout.split() == ["True", styled, styled], done.stderr
