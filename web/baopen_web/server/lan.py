"""The addresses at which a phone may reach this computer."""

import re
from ipaddress import IPv4Address

import ifaddr

from baopen.errors import BaopenError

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
