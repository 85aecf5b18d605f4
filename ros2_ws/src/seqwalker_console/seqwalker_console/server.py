"""The web server: the page's files, the guard on every request, and the listening socket."""

import errno
import socket
from functools import partial
from mimetypes import guess_type
from pathlib import Path
from urllib.parse import parse_qsl

from aiohttp import web
from aiohttp.typedefs import Handler

from seqwalker.errors import InputError
from seqwalker.limits import MIB
from seqwalker_console.access import Access

STATIC = Path(__file__).with_name("static")
SIGN_IN = "/sign-in"
PUBLIC = SIGN_IN, "/console.css", "/icon.svg"
"""What the sign-in page needs. All else takes the token, if there is one."""
BODY_BYTES = MIB // 4
"""Room for the longest instruction, with every character escaped."""
SPARE_PORTS = 20
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'self'; "
        "frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def make_app(access: Access, routes: list[web.RouteDef]) -> web.Application:
    """The page's files are read once, and each has its own route: no request names a path."""

    @web.middleware
    async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            access.require_own_site(request)
            if access.admits(request) or request.path in PUBLIC:
                return await handler(request)
            if request.path == "/":
                return _sign_in_page()
            return _error(401, "this needs the console's token")
        except InputError as error:
            return _error(400, str(error))
        except TimeoutError as error:
            return _error(503, str(error))
        except web.HTTPError as error:
            return _error(error.status, error.reason)

    async def sign_in(request: web.Request) -> web.Response:
        form = dict(parse_qsl((await request.read()).decode(errors="replace")))
        if not access.is_token(form.get("token", "")):
            return _sign_in_page(is_retry=True)
        access.sign_in(response := web.Response(status=303, headers={"Location": "/"}))
        return response

    app = web.Application(middlewares=[guard], client_max_size=BODY_BYTES)
    app.on_response_prepare.append(_add_headers)
    app.add_routes([*routes, web.post(SIGN_IN, sign_in)])
    files = {f"/{one.name}": one for one in STATIC.iterdir() if one.suffix != ".html"}
    for path, file in (files | {"/": STATIC / "index.html"}).items():
        kind = "text/javascript" if file.suffix == ".js" else guess_type(file)[0]
        app.router.add_get(path, partial(_serve, file.read_bytes(), kind))
    return app


def listen(host: str, port: int) -> socket.socket:
    """At that port or, where other robots have taken it, at one of the next, or else at any."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for one in range(port, min(port + SPARE_PORTS, 2**16)):
        try:
            return socket.create_server((host, one), family=family)
        except OSError as error:
            if error.errno not in (errno.EADDRINUSE, errno.EACCES):
                raise
    return socket.create_server((host, 0), family=family)


async def _serve(content: bytes, kind: str | None, _: web.Request) -> web.Response:
    return web.Response(body=content, content_type=kind, charset="utf-8")


def _sign_in_page(*, is_retry: bool = False) -> web.Response:
    page = (STATIC / "sign-in.html").read_text("utf-8")
    page = page.replace('role="alert" hidden', 'role="alert"') if is_retry else page
    return web.Response(status=401, text=page, content_type="text/html")


def _error(status: int, message: str) -> web.Response:
    return web.json_response({"error": message}, status=status)


async def _add_headers(_: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(HEADERS)
    if response.status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
