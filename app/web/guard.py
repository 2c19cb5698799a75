"""Who may reach the server. Any page that its user visits can send requests to a local port."""

import ipaddress
import re
import secrets
from dataclasses import dataclass

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_COOKIE_SECONDS = 7 * 24 * 3600
_HOST = re.compile(r"(?P<name>[\w.-]+|\[[0-9A-Fa-f:.]+\])(:(?P<port>[0-9]{1,5}))?", re.ASCII)
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",  # or a hand could stay in the browser
}


@dataclass(frozen=True)
class Access:
    """With neither, the server is for this machine alone."""

    host: str | None = None  # the name or address in --host
    token: str | None = None
    proxy: str | None = None  # its origin, if --host was the address of one

    def allows_host(self, name: str) -> bool:
        """Someone else's name that was pointed at this machine is refused (DNS rebinding)."""
        try:
            return ipaddress.ip_address(name).is_loopback or self.token is not None
        except ValueError:
            return name in ("localhost", self.host and self.host.lower())

    def own_origins(self, host_header: str) -> list[str]:
        """A proxy under the name in --host may serve our page by HTTPS."""
        origins = [f"http://{host_header}", *filter(None, [self.proxy])]
        if self.host and host_header.partition(":")[0].lower() == self.host.lower():
            origins.append(f"https://{host_header}")
        return origins

    def allows_token(self, given: str) -> bool:
        return self.token is None or secrets.compare_digest(given.encode(), self.token.encode())


@dataclass(frozen=True)
class Guard:
    app: ASGIApp
    access: Access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        if scope["type"] == "http":
            respond = self._intercept(Request(scope)) or self.app
            await respond(scope, receive, send_with_headers)
        elif scope["type"] == "lifespan":
            await self.app(scope, receive, send)

    def _intercept(self, request: Request) -> Response | None:
        headers, path = request.headers, request.scope["path"]
        host = _HOST.fullmatch(headers.get("host", ""))
        if not (host and self.access.allows_host(host["name"].strip("[]").lower())):
            return _refusal(403, "this server does not answer to that host name")
        origins = self.access.own_origins(host[0])
        is_from_elsewhere = headers.get("sec-fetch-site", "none") not in ("same-origin", "none")
        if headers.get("origin", origins[0]) not in origins or (is_from_elsewhere and path != "/"):
            return _refusal(403, "this server answers only its own page")

        cookie = f"pyragym-{host['port']}"  # a browser shares cookies among the ports of a host
        token = request.query_params.get("token", "")
        if self.access.token and self.access.allows_token(token):
            welcome = RedirectResponse("./", 303)  # without the token, and under a proxy's path
            welcome.set_cookie(
                cookie, token, max_age=_COOKIE_SECONDS, httponly=True, samesite="lax"
            )
            return welcome
        if not self.access.allows_token(request.cookies.get(cookie, "")):
            return _refusal(
                401, "open the whole address that pyragym web printed, or scan its code"
            )
        return None


def _refusal(status: int, reason: str) -> Response:
    return JSONResponse({"error": reason}, status)
