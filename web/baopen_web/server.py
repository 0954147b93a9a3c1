"""Listening on a port, and serving the application there."""

import errno
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from ipaddress import IPv4Address

import ifaddr
import uvicorn

from baopen.errors import BaopenError, InputError
from baopen.files.reading import reason
from baopen_web.app import create_app
from baopen_web.site import Site

LOOPBACK = "127.0.0.1"
EVERY_ADDRESS = "0.0.0.0"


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


def lan_addresses() -> list[str]:
    """This computer's addresses on its networks, with those that home routers give out first."""
    found = [IPv4Address(ip.ip) for adapter in ifaddr.get_adapters() for ip in adapter.ips if ip.is_IPv4]
    usable = [str(address) for address in found if not (address.is_loopback or address.is_link_local)]
    if not usable:
        raise BaopenError("web.no_network")
    return sorted(usable, key=lambda address: (not address.startswith("192.168."), address))


@contextmanager
def serving(site: Site, listener: socket.socket) -> Iterator[threading.Thread]:
    """Serves from a thread that nothing waits for: compiling cannot be interrupted, and moves are on disk."""
    config = uvicorn.Config(create_app(site), log_config=None, access_log=False, lifespan="off", ws="none")
    server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
    thread.start()
    try:
        yield thread
    finally:
        server.should_exit = True
