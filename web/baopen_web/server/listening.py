"""Claiming a data folder and a port, and serving the application there."""

import asyncio
import errno
import socket
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

import filelock
import uvicorn

from baopen.errors import InputError
from baopen.files.reading import reason
from baopen.files.writing import check_folder
from baopen.quoting import printable
from baopen_web.server.app import create_app
from baopen_web.site import Site

LOOPBACK = "127.0.0.1"
EVERY_ADDRESS = "0.0.0.0"


def claim(folder: Path) -> AbstractContextManager[object]:
    """Keeps any other server off the folder until the block ends, or this process does."""
    try:
        return filelock.FileLock(check_folder(folder) / "serve.lock").acquire(blocking=False)
    except filelock.Timeout:
        raise InputError("web.folder_busy", folder=printable(str(folder))) from None


def listen(port: int, *, lan: bool = False) -> socket.socket:
    try:
        listener = socket.create_server((EVERY_ADDRESS if lan else LOOPBACK, port))
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError("web.port_busy", port=port) from None
        raise InputError("web.port_refused", port=port, reason=reason(error)) from None
    # Connections inherit this. Without it, each small answer waits some 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


@contextmanager
def serving(site: Site, listener: socket.socket) -> Iterator[threading.Thread]:
    """Serves from a thread that nothing waits for: compiling cannot be interrupted, and moves are on disk."""
    config = uvicorn.Config(create_app(site), log_config=None, access_log=False, lifespan="off", ws="none")
    server = uvicorn.Server(config)

    def run() -> None:
        # The default loop of Windows stops accepting after one dropped connection (python/cpython#93821).
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as loop:
            loop.run(server.serve([listener]))

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    try:
        yield thread
    finally:
        server.should_exit = True
