"""The address to hand to people: the one that was set, or else one that the server listens on."""

from ipaddress import ip_address

import ifaddr
from django.core.exceptions import ImproperlyConfigured

from config.services import split_url

EVERY_INTERFACE = ("0.0.0.0", "::")
THIS_MACHINE = ("localhost", "127.0.0.1", "[::1]")


def site_address(setting: str) -> tuple[str, str]:
    """The origin and the host of MIWAKE_URL, spelt as a browser sends them."""
    if not setting:
        return "", ""
    parts = split_url(setting, "http", "https")
    if not (parts and parts.hostname and parts.netloc.isascii()) or any(
        (parts.path.strip("/"), parts.query, parts.fragment, parts.username)
    ):
        raise ImproperlyConfigured("MIWAKE_URL must look like https://miwake.example.org, with no path.")
    host, usual = _bracketed(parts.hostname), {"http": 80, "https": 443}[parts.scheme]
    return f"{parts.scheme}://{host}" + ("" if parts.port in (None, usual) else f":{parts.port}"), host


def reachable_url(host: str, port: int) -> str:
    return f"http://{_bracketed(_network_address() if host in EVERY_INTERFACE else host)}:{port}"


def _bracketed(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def _network_address() -> str:
    for adapter in ifaddr.get_adapters():
        for ip in adapter.ips:
            if ip.is_IPv4 and not ((address := ip_address(str(ip.ip))).is_loopback or address.is_link_local):
                return str(address)
    return "127.0.0.1"
