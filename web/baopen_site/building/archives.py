"""The Python that the worker runs, as archives of bytecode: a phone would take seconds to compile it."""

import json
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
from baopen.players.styles import STYLES, shipped_file

OUR_PACKAGES = [Path(package.__path__[0]) for package in (baopen, baopen_reports, baopen_web, baopen_site)]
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
UNUSED_IN_OURS = "backend building charts server static training *.npz"


def standard_library(pyodide: Path, archive: Path) -> None:
    """Python imports from the zip, which is not compressed. The same sources give the same bytes."""
    with TemporaryDirectory() as folder, ZipFile(archive, "w") as packed:
        shutil.unpack_archive(pyodide / "python_stdlib.zip", folder)
        for name, content in _compiled(Path(folder).iterdir(), UNUSED_IN_PYTHON, pyodide).items():
            packed.writestr(ZipInfo(name), content)


def libraries(installed: Path, pyodide: Path, bundle: Path) -> None:
    _write_bundle(_compiled(installed.iterdir(), UNUSED_IN_LIBRARIES, pyodide), bundle)


def own_packages(kernels: Path, pyodide: Path, bundle: Path) -> None:
    _write_bundle(_compiled([*OUR_PACKAGES, kernels], UNUSED_IN_OURS, pyodide), bundle)


def weights(bundle: Path) -> None:
    """They have a bundle of their own, so that the worker can free it once they are loaded."""
    files, root = map(shipped_file, STYLES), OUR_PACKAGES[0].parent
    _write_bundle({file.relative_to(root).as_posix(): file.read_bytes() for file in files}, bundle)


def _write_bundle(files: dict[str, bytes], bundle: Path) -> None:
    """For `writeBundle` in python.js, which is ten times as fast as Python's unzipping there."""
    sizes = json.dumps({name: len(content) for name, content in files.items()})
    bundle.write_bytes(b"".join([f"{sizes}\n".encode(), *files.values()]))


def _compiled(sources: Iterable[Path], unused: str, pyodide: Path) -> dict[str, bytes]:
    """The files that are needed, by their paths, with bytecode in place of Python."""
    ignored = shutil.ignore_patterns(*NEVER_NEEDED.split(), *unused.split())
    with TemporaryDirectory() as name:
        folder = Path(name)
        for source in sources:
            if source.is_dir() and not ignored(source.parent, [source.name]):
                shutil.copytree(source, folder / source.name, ignore=ignored)
            elif not ignored(source.parent, [source.name]):
                shutil.copy(source, folder)
        subprocess.run(["node", COMPILER, pyodide.absolute(), folder], check=True)
        kept = (path for path in sorted(folder.rglob("*")) if path.is_file() and path.suffix != ".py")
        return {path.relative_to(folder).as_posix(): path.read_bytes() for path in kept}
