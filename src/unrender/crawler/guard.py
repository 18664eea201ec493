"""Which addresses a site may send us to. Its scripts and files must not reach into the user's own network."""

import socket
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import urlsplit

from unrender.crawler.addresses import PORTS, host_and_port
from unrender.crawler.errors import NoPageError
from unrender.crawler.messages import Request

_HOLDS_IPV4 = ip_network("::/8")  # in its last 32 bits: the mapped, compatible and NAT64 addresses


class Guard:
    def __init__(self, start: str) -> None:
        port = urlsplit(start).port
        self._own_ports = {port} if port else set(PORTS.values())
        self.own_address = ""
        """Where the site first answered; empty behind a proxy."""

    def allowed_address(self, request: Request) -> str:
        """An IP address of the request's host that may be connected to."""
        host, port = host_and_port(request.url)
        try:
            found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        except (OSError, UnicodeError) as error:
            raise NoPageError(f"{request.url}: the host's address cannot be found") from error
        # A site that is itself inside a network may keep its robots.txt or sitemap on a neighbour.
        may_be_private = request.purpose == "file" and bool(self.own_address) and not _is_public(self.own_address)
        for address in (str(each[4][0]) for each in found):
            if may_be_private or _is_public(address) or (address == self.own_address and port in self._own_ports):
                return address
        raise NoPageError(f"{request.url}: this is a private address, and not the site's own")


def _is_public(text: str) -> bool:
    address = ip_address(text)
    if isinstance(address, IPv6Address):
        if address.is_site_local:
            return False
        address = IPv4Address(address.packed[-4:]) if address in _HOLDS_IPV4 else address.sixtofour or address
    return address.is_global and not address.is_multicast
