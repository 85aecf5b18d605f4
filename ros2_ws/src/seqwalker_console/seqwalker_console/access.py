"""Who may use the console: the checks on each request's `Host`, `Origin` and token."""

import hmac
import os
import secrets
import socket
from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import sha256
from ipaddress import ip_address
from pathlib import Path
from typing import Self

from aiohttp import web
from yarl import URL

from seqwalker.errors import InputError, refusing
from seqwalker.storage import replacing

LOOPBACK = "127.0.0.1"
TOKEN_VARIABLE = "SEQWALKER_CONSOLE_TOKEN"
LEAST_TOKEN = 16
TOKEN_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"
"""None that could be taken for another. Twenty of them hold 99 bits."""
SIGNED_IN_S = 90 * 86400


@dataclass(frozen=True)
class Access:
    """The names by which the console may be reached, and the token that it then asks for."""

    names: frozenset[str] = frozenset({"localhost"})
    """Besides the address at which a request arrives."""
    token: str = ""

    @classmethod
    def of(cls, host: str, names: Iterable[str], token_file: Path) -> Self:
        """On loopback under no other name, there is no token unless the environment gives one."""
        known, token = {one.lower() for one in names}, os.environ.get(TOKEN_VARIABLE, "").strip()
        if not is_loopback(host):
            own = socket.gethostname().lower()
            known |= {own, f"{own}.local"}
        token = token or (_stored_token(token_file) if known else "")
        if (token or known) and not (len(token) >= LEAST_TOKEN and token.isprintable()):
            raise InputError(f"the console's token needs at least {LEAST_TOKEN} characters")
        return cls(frozenset({"localhost", *known}), token)

    def require_own_site(self, request: web.Request) -> None:
        """Another site's page can send requests here, or point its own name at this address."""
        host, origin = request.headers.get("Host", ""), request.headers.get("Origin")
        arrived_at, *_ = request.get_extra_info("sockname") or [""]
        name = _name_in(host)
        if not (name in self.names or is_loopback(name) or (name and name == arrived_at)):
            raise web.HTTPForbidden(reason="Unexpected Host: launch with console_names:=NAME")
        is_foreign = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
        is_link = request.path == "/" and request.headers.get("Sec-Fetch-Dest") == "document"
        if origin not in (None, f"http://{host}", f"https://{host}") or (
            is_foreign and not is_link
        ):
            raise web.HTTPForbidden(reason="Another site may not use the console")

    def admits(self, request: web.Request) -> bool:
        scheme, _, given = request.headers.get("Authorization", "").partition(" ")
        if not self.token or (scheme.lower() == "bearer" and self.is_token(given)):
            return True
        name, value = self._cookie
        return _is_same(request.cookies.get(name, ""), value)

    def is_token(self, given: str) -> bool:
        return _is_same(given.strip(), self.token)

    def sign_in(self, response: web.StreamResponse) -> None:
        response.set_cookie(*self._cookie, max_age=SIGNED_IN_S, httponly=True, samesite="Strict")

    @property
    def _cookie(self) -> tuple[str, str]:
        """Cookies know no ports, so two robots on one computer need two names."""
        digest = sha256(b"cookie" + self.token.encode()).hexdigest()
        return f"seqwalker_{digest[:8]}", digest[8:]


def is_loopback(address: str) -> bool:
    try:
        return ip_address(address).is_loopback
    except ValueError:
        return False


def _name_in(host: str) -> str:
    try:
        url = URL(f"//{host}")
        return "" if url.user or url.path_qs.strip("/") else url.host or ""
    except ValueError:
        return ""


def _is_same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), secret.encode())


def _stored_token(path: Path) -> str:
    """It is made once, so that a phone stays signed in from one launch to the next."""
    if not path.exists():
        groups = ("".join(secrets.choice(TOKEN_LETTERS) for _ in range(5)) for _ in range(4))
        with replacing(path, private=True) as scratch:
            scratch.write_text("-".join(groups) + "\n")
    with refusing(f"{path} cannot be read", OSError, UnicodeError):
        return path.read_text("utf-8-sig").strip()
