import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest

from baopen.errors import BaopenError, InputError
from baopen.files.reading import read_bytes
from baopen.files.writing import (
    check_destination,
    check_folder,
    draft_in,
    without_drafts,
    write_text,
    write_together,
    writing_text,
)
from baopen.limits import MEGABYTE

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX links, modes or resource limits")


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "out.csv"
    path.write_text("old")
    return path


def assert_untouched(old):
    assert list(old.parent.iterdir()) == [old]
    assert old.read_text() == "old"


def test_a_file_appears_only_when_whole(old):
    with writing_text(old) as stream:
        stream.write("手牌\r\n")
        stream.flush()
        assert old.read_text() == "old"
    assert old.read_bytes() == "手牌\r\n".encode()
    assert list(old.parent.iterdir()) == [old]


@pytest.mark.parametrize("trouble", [KeyboardInterrupt(), ConnectionResetError(errno.ECONNRESET, "")])
def test_trouble_midway_leaves_the_old_file(old, trouble):
    with pytest.raises(type(trouble)), writing_text(old) as stream:
        stream.write("half")
        raise trouble
    assert_untouched(old)


def test_a_full_disk_is_reported_and_loses_nothing(old, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(BaopenError, match=r"out\.csv: the disk is full") as caught:
        write_text(old, "new")
    assert not isinstance(caught.value, InputError)
    assert_untouched(old)


@posix_only
def test_a_write_that_the_system_cuts_short(old):
    script = """
import resource, sys
from baopen.errors import BaopenError
from baopen.files.writing import write_text
resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
for size in (2000, 200_000):
    try:
        write_text(sys.argv[1], "x" * size)
    except BaopenError as error:
        print(error.key)
"""
    run = subprocess.run([sys.executable, "-c", script, old], capture_output=True, text=True)
    assert (run.stdout.split(), run.stderr) == (["files.unwritable"] * 2, "")
    assert_untouched(old)


@posix_only
def test_links_and_modes_survive(old):
    old.chmod(0o600)
    link = old.with_name("link.csv")
    link.symlink_to(old)
    write_text(link, "new")
    assert (link.is_symlink(), old.read_text(), old.stat().st_mode & 0o777) == (True, "new", 0o600)
    with pytest.raises(InputError, match="one of the inputs"):
        check_destination(link, [old])


@pytest.mark.parametrize("name", ["missing/out.csv", "out.csv/inside", ".", "x" * 300, "a\0b"], ids=range(5))
def test_a_bad_destination_is_found_early(old, name):
    with pytest.raises(InputError, match="Cannot write"):
        check_destination(old.parent / name)
    assert_untouched(old)


def test_an_input_is_never_a_destination(old, monkeypatch):
    monkeypatch.chdir(old.parent)
    assert check_destination(old, [None, "-", "other.csv"]) == old
    with pytest.raises(InputError, match="one of the inputs"):
        check_destination("./out.csv", [old])
    with pytest.raises(InputError, match="standard input"):
        check_destination("-")
    with old.open() as redirected, pytest.raises(InputError, match="one of the inputs"):
        monkeypatch.setattr(sys, "stdin", redirected)
        check_destination(old, ["-"])
    assert_untouched(old)


@pytest.fixture
def refusals(monkeypatch):
    """How many more times each file name cannot be moved or replaced, as when another program holds it."""
    left, replace = {}, os.replace

    def replace_unless_held(source, target):
        for name in {Path(source).name, Path(target).name}:
            if left.get(name):
                left[name] -= 1
                raise PermissionError(errno.EACCES, "")
        replace(source, target)

    monkeypatch.setattr(Path, "replace", replace_unless_held)
    return left


def test_a_file_that_is_held_for_a_moment_is_waited_for(old, refusals):
    refusals[old.name] = 3
    check_destination(old)
    refusals[old.name] = 3
    write_text(old, "new")
    assert (old.read_text(), list(old.parent.iterdir())) == ("new", [old])


def test_a_file_that_stays_held_is_found_early_and_left_alone(old, refusals, monkeypatch):
    monkeypatch.setattr("baopen.files.writing.LOCK_TIMEOUT", 0)
    monkeypatch.setattr("baopen.files.writing.CHECK_TIMEOUT", 0)
    refusals[old.name] = 2
    with pytest.raises(InputError, match=r"out\.csv: .*another program"):
        check_destination(old)
    with pytest.raises(InputError, match=r"out\.csv: .*another program"):
        write_text(old, "new")
    assert_untouched(old)


def test_a_set_of_files_is_replaced_together_or_not_at_all(old, refusals, monkeypatch):
    monkeypatch.setattr("baopen.files.writing.LOCK_TIMEOUT", 0)
    files = {old: b"new", old.with_name("second"): b"2", old.with_name("third"): b"3"}

    def interrupted():
        yield from files.items()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write_together(interrupted())
    assert_untouched(old)

    refusals["third"] = 1
    with pytest.raises(InputError, match="third"):
        write_together(files.items())
    assert_untouched(old)

    write_together(files.items())
    assert {path: path.read_bytes() for path in old.parent.iterdir()} == files


def test_drafts_that_are_still_open_can_be_cleared_away(old):
    with draft_in(old.parent) as (draft, _):
        assert draft.exists()
        with without_drafts():
            assert_untouched(old)


def test_folders_are_made(old):
    assert list(check_folder(old.parent / "a" / "b").iterdir()) == []
    with pytest.raises(InputError, match="where a folder is needed"):
        check_folder(old)


def test_files_that_cannot_be_read(old):
    with pytest.raises(InputError, match=r"nowhere\.txt: no such file"):
        read_bytes(old.with_name("nowhere.txt"))
    with pytest.raises(InputError, match="Cannot read"):
        read_bytes(old.parent)
    old.write_bytes(bytes(MEGABYTE + 1))
    with pytest.raises(InputError, match="limit of 1 MB"):
        read_bytes(old, MEGABYTE)
