"""`pyragym web`: listening, saying where, and serving until Ctrl-C."""

import contextlib
import ipaddress
import os
import secrets
import socket
import sys
import threading
import webbrowser
from collections.abc import Sequence
from pathlib import Path
from types import FrameType
from urllib.parse import urlsplit

import psutil
import segno
import uvicorn

from pyragym.envs.errors import UserError
from pyragym.web.application import load_api, make_application
from pyragym.web.guard import Access

FOLDER = Path("replays", "web")
USUAL_PORT = 8731
_LOOPBACK = "127.0.0.1"
_MOST_CONNECTIONS = 200


def serve(
    replays: Sequence[str],
    labelled: Sequence[str],
    host: str | None,
    port: int | None,
    opens_browser: bool,
) -> None:
    api = load_api(FOLDER, replays, labelled)
    if replays or labelled:
        api.result()  # which refuses a mistake in them, before any page is opened
    _check_writable(FOLDER)
    access = _access_for(host)
    with _listen(_LOOPBACK if host is None or access.proxy else host, port) as listener:
        # Or the body of each reply would wait 40 ms for the browser to acknowledge its head.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        addresses = _addresses(listener, access)
        if host and access.proxy:
            addresses.insert(0, f"{host.rstrip('/')}/?token={access.token}")
        _announce(addresses, access)
        if opens_browser:  # on a thread, as a browser for the terminal does not return
            first_screen = addresses[0] + ("#/watch" if replays else "")
            threading.Thread(target=webbrowser.open, args=[first_screen], daemon=True).start()
        config = uvicorn.Config(
            make_application(api, access),
            log_level="warning",
            lifespan="off",
            ws="none",
            proxy_headers=False,
            limit_concurrency=_MOST_CONNECTIONS,
        )
        _Server(config).run([listener])


class _Server(uvicorn.Server):
    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """At once. Every game is on disk already, and nothing can interrupt a compiled search."""
        os._exit(128 + sig)


def _access_for(host: str | None) -> Access:
    if host is None:
        return Access()
    if "://" not in host:
        return Access(host, secrets.token_urlsafe(16))
    address = urlsplit(host.lower())
    if address.scheme not in ("http", "https") or not address.hostname or address.query:
        raise UserError(f"write a proxy's address as https://NAME/PATH, not {host!r}")
    origin = f"{address.scheme}://{address.netloc.removesuffix(':443')}"
    return Access(address.hostname, secrets.token_urlsafe(16), origin)


def _check_writable(folder: Path) -> None:
    with contextlib.suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise UserError(f"cannot save games in {folder} here; start in a folder that is writable")


def _listen(host: str, port: int | None) -> socket.socket:
    """Without a port, the usual one, so that an open tab finds a restarted server; or any."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, USUAL_PORT if port is None else port), family=family)
    except (OSError, TypeError) as error:  # the latter for a name that no host could have
        if port is None:
            return _listen(host, 0)
        raise UserError(f"cannot listen on {host!r}, port {port}: {error}") from None


def _addresses(listener: socket.socket, access: Access) -> list[str]:
    """Where a browser finds the server, the likeliest first."""
    bound, port = listener.getsockname()[:2]
    hosts = [bound]
    if ipaddress.ip_address(bound).is_unspecified:
        hosts = _network_addresses(listener.family) or ["localhost"]
    query = f"?token={access.token}" if access.token else ""
    return [f"http://{f'[{host}]' if ':' in host else host}:{port}/{query}" for host in hosts]


def _network_addresses(family: socket.AddressFamily) -> list[str]:
    """This machine's. A home's Wi-Fi usually has 192.168, and 172 is usually a container's."""
    everything = (each for listed in psutil.net_if_addrs().values() for each in listed)
    own = [ipaddress.ip_address(each.address) for each in everything if each.family == family]
    reachable = [str(each) for each in own if not (each.is_loopback or each.is_link_local)]
    return sorted(reachable, key=lambda each: (each[:8] != "192.168.", each[:4] == "172."))


def _announce(addresses: Sequence[str], access: Access) -> None:
    print(f"pyragym is at {addresses[0]}")
    for other in addresses[1:]:
        print(f"      and at {other}")
    if access.token:
        print("Anyone with that address can play here. On a phone in the same network, scan this:")
        has_blocks = (sys.stdout.encoding or "").lower().startswith("utf")
        segno.make(addresses[0], error="l").terminal(border=2, compact=has_blocks)
    print(f"Games are saved in {FOLDER}. Stop with Ctrl-C.", flush=True)
