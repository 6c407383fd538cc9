"""How the server is reached: on loopback, on the home network or through a proxy. The settings are built from this."""

import re
import socket
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from pathlib import Path
from urllib.parse import urlsplit

import ifaddr
from django.core.exceptions import ImproperlyConfigured

from smarthome.config import HOST_NAME, Config

LOOPBACK = ("127.0.0.1", "::1")
EVERY_INTERFACE = ("0.0.0.0", "::")
# Routers use the first most, and container bridges the last.
HOME_RANGES = [ip_network(each) for each in ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")]


@dataclass(frozen=True)
class Network:
    listen: str
    names: tuple[str, ...]  # what the server is called besides loopback, the one to show first
    public_url: str
    proxies: tuple[str, ...]  # those whose forwarded headers are believed
    lan: bool
    cert: Path | None
    key: Path | None

    @property
    def has_authority(self) -> bool:
        return self.lan and self.cert is None

    @property
    def is_https(self) -> bool:
        return self.lan or self.public_url.startswith("https:")

    @property
    def allowed_hosts(self) -> list[str]:
        names = ("localhost", *LOOPBACK, *self.names, urlsplit(self.public_url).hostname)
        return [as_in_url(name) for name in names if name]

    def url(self, port: int) -> str:
        if self.lan:
            return f"https://{as_in_url(self.names[0])}:{port}"
        name = LOOPBACK[0] if self.listen in EVERY_INTERFACE else self.listen
        return self.public_url or f"http://{as_in_url(name)}:{port}"


def network_from(config: Config) -> Network:
    cert, key, listen = config.smarthome_cert, config.smarthome_key, config.smarthome_listen
    if (cert or key) and not (cert and config.smarthome_lan):
        raise ImproperlyConfigured("SMARTHOME_CERT: give your own certificate as `serve --lan --cert FILE --key FILE`.")
    names = [*config.smarthome_hosts, listen]
    if config.smarthome_lan:
        listen = listen or home_address()
        is_nameless = listen in EVERY_INTERFACE and not config.smarthome_hosts
        names += [home_address() if is_nameless else listen, multicast_name()]
    proxies = tuple(map(str, config.smarthome_proxies)) or (LOOPBACK if config.smarthome_public_url else ())
    unique = tuple(dict.fromkeys(name for name in names if name not in ("", *EVERY_INTERFACE)))
    return Network(listen or LOOPBACK[0], unique, config.smarthome_public_url, proxies, config.smarthome_lan, cert, key)


def home_address() -> str:
    addresses = [
        ip_address(each.ip) for adapter in ifaddr.get_adapters() for each in adapter.ips if isinstance(each.ip, str)
    ]
    for private in HOME_RANGES:
        for address in addresses:
            if address in private:
                return str(address)
    raise ImproperlyConfigured("--lan: this computer has no address on a home network. Name one with --host.")


def multicast_name() -> str:
    """Never the bare name: an authority for a computer called "dev" could vouch for every site under .dev."""
    label = socket.gethostname().partition(".")[0].lower()
    return f"{label if re.fullmatch(HOST_NAME, label) else 'smarthome'}.local"


def address_in(name: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(name)
    except ValueError:
        return None


def as_in_url(name: str) -> str:
    return f"[{name}]" if ":" in name else name
