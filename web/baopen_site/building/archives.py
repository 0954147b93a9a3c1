"""The Python that the worker runs, as archives of bytecode: a phone would take seconds to compile it."""

import shutil
import subprocess
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile, ZipInfo

import baopen
import baopen_reports
import baopen_site
import baopen_web

COMPILER = Path(__file__).with_name("bytecode.js")
# What no handler imports, by the names of its files and folders.
NEVER_NEEDED = "__pycache__ py.typed *.dist-info bin tests *.h *.c *.a *.pxd *.pyx *.ini *.pc *.md"
UNUSED_IN_PYTHON = """
    _pydatetime.py _pyio.py _pyrepl argparse.py bdb.py client.py cookiejar.py cookies.py cProfile.py dbm
    doctest.py email ftplib.py imaplib.py mailbox.py multiprocessing optparse.py pdb.py pickletools.py
    plistlib.py poplib.py profile.py pstats.py pydoc.py server.py smtplib.py socketserver.py sqlite3 unittest
    wsgiref xml xmlrpc
"""
UNUSED_IN_LIBRARIES = """
    f2py fft polynomial random testing _pyinstaller _examples include *_tests.*.so lapack_lite.*.so _simd.*.so
    _speedups.*.so _speedups.*.pyd *.pyi
"""
UNUSED_IN_OURS = "backend building charts server static training"


def standard_library(pyodide: Path, archive: Path) -> None:
    with TemporaryDirectory() as folder:
        shutil.unpack_archive(pyodide / "python_stdlib.zip", folder)
        _pack(Path(folder).iterdir(), UNUSED_IN_PYTHON, pyodide, archive)


def libraries(installed: Path, pyodide: Path, archive: Path) -> None:
    _pack(installed.iterdir(), UNUSED_IN_LIBRARIES, pyodide, archive)


def own_packages(kernels: Path, pyodide: Path, archive: Path) -> None:
    packages = [Path(package.__path__[0]) for package in (baopen, baopen_reports, baopen_web, baopen_site)]
    _pack([*packages, kernels], UNUSED_IN_OURS, pyodide, archive)


def _pack(sources: Iterable[Path], unused: str, pyodide: Path, archive: Path) -> None:
    """The archive is not compressed, and the same sources give the same bytes."""
    ignored = shutil.ignore_patterns(*NEVER_NEEDED.split(), *unused.split())
    with TemporaryDirectory() as name, ZipFile(archive, "w") as packed:
        folder = Path(name)
        for source in sources:
            if source.is_dir() and not ignored(source.parent, [source.name]):
                shutil.copytree(source, folder / source.name, ignore=ignored)
            elif not ignored(source.parent, [source.name]):
                shutil.copy(source, folder)
        subprocess.run(["node", COMPILER, pyodide.absolute(), folder], check=True)
        for path in sorted(folder.rglob("*")):
            if path.is_file() and path.suffix != ".py":
                packed.writestr(ZipInfo(path.relative_to(folder).as_posix()), path.read_bytes())
