"""The address to hand to people, given the one that the server listens on."""

from ipaddress import ip_address

import ifaddr

EVERY_INTERFACE = ("0.0.0.0", "::")


def reachable_url(host: str, port: int) -> str:
    if host in EVERY_INTERFACE:
        host = _network_address()
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _network_address() -> str:
    for adapter in ifaddr.get_adapters():
        for ip in adapter.ips:
            if ip.is_IPv4 and not ((address := ip_address(str(ip.ip))).is_loopback or address.is_link_local):
                return str(address)
    return "127.0.0.1"
