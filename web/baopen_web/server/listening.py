"""Claiming a data folder and a port, serving the page there, and the addresses at which a phone finds it."""

import asyncio
import errno
import re
import socket
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from ipaddress import IPv4Address
from pathlib import Path

import filelock
import ifaddr
import uvicorn

from baopen.errors import BaopenError, InputError
from baopen.files.reading import reason
from baopen.files.writing import check_folder
from baopen.quoting import printable
from baopen_web.server.app import create_app
from baopen_web.site import Site

# The adapters of virtual machines, containers, tunnels and hotspots, as Windows, macOS and Linux name them.
_VIRTUAL = re.compile(
    r"virtual|vmware|hyper-v|vethernet|loopback|vpn|tunnel|tailscale|zerotier|wireguard"
    r"|^(vmnet|vbox|docker|br-|bridge|veth|virbr|lx[cd]|cni|podman|u?tun|tap|wg|zt|ppp)",
    re.IGNORECASE,
)


def lan_addresses() -> list[str]:
    """The likeliest first."""
    found = [
        (adapter.nice_name, IPv4Address(ip.ip))
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if ip.is_IPv4
    ]
    usable = [(name, ip) for name, ip in found if not (ip.is_loopback or ip.is_link_local)]
    if not usable:
        raise BaopenError("web.no_network")
    return [str(ip) for _, ip in sorted(usable, key=lambda pair: _doubts(*pair))]


def _doubts(adapter: str, ip: IPv4Address) -> tuple[bool, ...]:
    """The gravest first. A computer at .1 is the gateway of a network that it has made itself."""
    is_gateway, is_home_router = str(ip).endswith(".1"), str(ip).startswith("192.168.")
    return bool(_VIRTUAL.search(adapter)), is_gateway, not ip.is_private, not is_home_router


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
