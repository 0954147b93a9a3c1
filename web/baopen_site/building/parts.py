"""The engine's files. Each is made once for its sources, and kept in a work folder."""

import hashlib
import json
import lzma
from functools import partial
from pathlib import Path

from baopen.sources import source_digest
from baopen_site.building import archives
from baopen_site.building.downloads import download
from baopen_site.building.kernels import kernel_library, made

HERE = Path(__file__).parent
SOURCES = ("**/*.py", "**/*.pyi", "**/*.toml", "**/*.json*", "templates/*")
RUNTIME_FILES = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm")
# A browser holds the dictionary in memory. Bytecode and WebAssembly have no alignment for `pb` to use.
COMPRESSION = {"id": lzma.FILTER_LZMA2, "preset": 9 | lzma.PRESET_EXTREME, "dict_size": 4 << 20, "pb": 0}


def digest_of(*contents: bytes) -> str:
    return hashlib.sha256(b"".join(contents)).hexdigest()[:16]


def downloaded(work: Path) -> Path:
    return made(work / source_digest(HERE, "pins.toml", "downloads.py") / "downloads", download)


def engine_parts(work: Path) -> dict[str, bytes]:
    """Each by the name that the worker knows it by, and compressed."""
    downloads = downloaded(work)
    pyodide = downloads / "node_modules" / "pyodide"
    theirs = downloads.parent / source_digest(HERE, "archives.py", "bytecode.js")
    kernels = kernel_library(work / source_digest(HERE, "kernels.py"))
    sources = (source_digest(folder, *SOURCES).encode() for folder in archives.OUR_PACKAGES)
    ours = theirs / digest_of(kernels.read_bytes(), *sources)
    players = theirs / source_digest(archives.OUR_PACKAGES[0], "**/*.npz")
    files = [
        *(pyodide / name for name in RUNTIME_FILES),
        made(theirs / "pyodide-lock.json", partial(_lock_without_packages, pyodide)),
        made(theirs / "python_stdlib.zip", partial(archives.standard_library, pyodide)),
        made(theirs / "libraries.bundle", partial(archives.libraries, downloads / "python", pyodide)),
        made(ours / "baopen.bundle", partial(archives.own_packages, kernels, pyodide)),
        made(players / "weights.bundle", archives.weights),
    ]
    return {
        file.name: made(file.with_name(f"{file.name}.xz"), partial(_compress, file)).read_bytes()
        for file in files
    }


def _lock_without_packages(pyodide: Path, lock: Path) -> None:
    listed = json.loads((pyodide / "pyodide-lock.json").read_bytes())
    lock.write_text(json.dumps(listed | {"packages": {}}), encoding="utf-8")


def _compress(file: Path, compressed: Path) -> None:
    compressed.write_bytes(lzma.compress(file.read_bytes(), check=lzma.CHECK_CRC32, filters=[COMPRESSION]))
