"""Where the server listens, and the address that the players are given."""

import errno
import fcntl
import socket
import struct
import sys
from contextlib import suppress
from ipaddress import IPv4Address

from pasch_rules import Refused
from pasch_rules.language import _
from pasch_rules.text import cited
from pasch_sessions.storage.files import cause

LOOPBACK, EVERYWHERE = "127.0.0.1", "0.0.0.0"
_UNSPECIFIED = (EVERYWHERE, "::")
# Always the same, so that a link still leads here on the next evening.
PORT = 7274
_SIOCGIFADDR = 0x8915 if sys.platform == "linux" else 0xC0206921
# Containers, virtual machines and tunnels, which no phone at the table is in.
_VIRTUAL = ("br-", "bridge", "docker", "tailscale", "tun", "utun", "vbox", "virbr", "vmnet", "wg")


class PortInUse(Refused):
    pass


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=256)
    except (OSError, TypeError, UnicodeError) as error:
        if isinstance(error, OSError) and error.errno == errno.EADDRINUSE:
            raise PortInUse(_("Port {port} is in use. Name another one.", port=port)) from None
        why = cause(error) if isinstance(error, OSError) else str(error)
        message = _(
            "Cannot serve on {host}, port {port}: {cause}.", host=cited(host), port=port, cause=why
        )
        raise Refused(message) from None


def own_addresses() -> dict[str, IPv4Address]:
    """By interface. The system is asked, and nothing is sent."""
    found = {}
    with socket.socket() as asking:
        for _index, name in socket.if_nameindex():
            # An interface may have no address.
            with suppress(OSError):
                answer = fcntl.ioctl(asking, _SIOCGIFADDR, struct.pack("256s", name.encode()))
                found[name] = IPv4Address(answer[20:24])
    return found


def lan_address() -> str:
    """The one of this machine's addresses that a home network most likely has."""
    ranked = [
        (name.startswith(_VIRTUAL), address.is_link_local, not address.is_private, str(address))
        for name, address in own_addresses().items()
        if not address.is_loopback
    ]
    if not ranked:
        raise Refused(_("This machine is in no network."))
    return min(ranked, key=lambda rank: rank[:-1])[-1]


def url_of(host: str, port: int) -> str:
    if host in _UNSPECIFIED:
        host = lan_address()
    return f"http://{joined(host, port)}/"


def joined(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
