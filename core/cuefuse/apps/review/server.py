"""Serves a review session to this machine's browser, and to no other machine or web page."""

import json
import mimetypes
import re
import secrets
import socket
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from http import HTTPStatus
from pathlib import Path
from typing import Any

from werkzeug import Request, Response
from werkzeug.exceptions import HTTPException
from werkzeug.serving import BaseWSGIServer, WSGIRequestHandler, make_server
from werkzeug.utils import send_file

from cuefuse.apps.review.label_file import ChangedElsewhereError
from cuefuse.apps.review.session import ReviewSession
from cuefuse.base.errors import CuefuseError

LOOPBACK = "127.0.0.1"
USUAL_PORT = 28338
MAX_EDIT_BYTES = 16 * 2**20
HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",  # each page states the rest of its policy
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}

_ROUTE = re.compile(r"(\d{1,9})/(\w*)", re.ASCII)


@contextmanager
def review_server(session: ReviewSession, *, port: int | None = None) -> Iterator[tuple[BaseWSGIServer, str]]:
    """Yield the server and the index's address, which alone reveals the random token that everything lies under."""
    token = secrets.token_urlsafe(24)

    @Request.application
    def application(request: Request) -> Response:
        response = _response(session, request, token)
        response.headers.update(HEADERS)
        return response

    with closing(session):
        with _listening(port) as listener:
            server = make_server(LOOPBACK, 0, application, True, request_handler=_Unlogged, fd=listener.fileno())
        with server:
            yield server, f"http://{LOOPBACK}:{server.port}/{token}/"


def _listening(port: int | None) -> socket.socket:
    """Port 0 is any free one. With none, the usual one is tried first, as a browser keeps unsaved edits by port."""
    if port is None:
        with suppress(OSError):
            return socket.create_server((LOOPBACK, USUAL_PORT))
    try:
        return socket.create_server((LOOPBACK, port or 0))
    except OSError as error:
        raise CuefuseError(f"port {port} cannot be used: {error.strerror}. Choose another.") from error


class _Unlogged(WSGIRequestHandler):
    def log(self, type: str, message: str, *args: Any) -> None:
        """Requests are not logged, as each holds the token."""


def _response(session: ReviewSession, request: Request, token: str) -> Response:
    """Host stops a web page that points its own name at this machine, and Origin stops the rest."""
    host, (given, _, path) = request.headers.get("Host", ""), request.path.removeprefix("/").partition("/")
    is_ours = host.partition(":")[0] in (LOOPBACK, "localhost")  # any port, for the sake of SSH tunnels
    is_from_our_page = request.headers.get("Origin", f"http://{host}") == f"http://{host}"
    if not (is_ours and is_from_our_page and secrets.compare_digest(given.encode(), token.encode())):
        return _text("Open the address that `cuefuse review` printed.", HTTPStatus.FORBIDDEN)
    try:
        return _answer(session, request, path)
    except HTTPException as error:
        return _text(error.name, HTTPStatus(error.code or 400))
    except ChangedElsewhereError as error:
        return _text(str(error), HTTPStatus.PRECONDITION_FAILED)
    except (CuefuseError, OSError) as error:
        return _text(str(error), HTTPStatus.CONFLICT)


def _answer(session: ReviewSession, request: Request, path: str) -> Response:
    route = _ROUTE.fullmatch(path)
    number, name = (int(route[1]), route[2]) if route else (-1, path)
    entry = session.entries[number] if 0 <= number < len(session.entries) else None
    match request.method, name:
        case "GET", "" | "listing" if not route:
            return _text(session.index(f"{name or 'index'}.html", by_name="by-name" in request.args), kind="text/html")
        case "PUT", "model" if not route:
            session.adapt()
            return _json({})
        case "GET", "" if entry:
            return _text(session.page(number, is_waiting="waiting" in request.args), kind="text/html")
        case "GET", "alive" if entry:
            return _json({})
        case "GET", "media" if entry and (media := entry.recording.media):
            return _media(media, request)
        case "GET", "copy" if entry and entry.copy_path.exists():
            return _media(entry.copy_path, request)
        case "PUT", "copy" if entry:
            return _json(entry.make_copy())
        case "PUT", "labels" if entry:
            if not 0 < (request.content_length or 0) <= MAX_EDIT_BYTES:
                raise CuefuseError(f"an edit must state its length, of {MAX_EDIT_BYTES // 2**20} MB at most.")
            return _json(entry.save(request.get_data()))
    return _text("There is no such page.", HTTPStatus.NOT_FOUND)


def _text(text: str, status: HTTPStatus = HTTPStatus.OK, *, kind: str = "text/plain") -> Response:
    return Response(text.encode(errors="replace"), status, mimetype=kind)


def _json(answer: dict[str, Any]) -> Response:
    return _text(json.dumps(answer), kind="application/json")


def _media(path: Path, request: Request) -> Response:
    """Its name is kept out of the headers, since it need not be valid Unicode."""
    kind = mimetypes.guess_type(path.name)[0] or ""
    kind = kind if kind.startswith(("audio/", "video/")) else "application/octet-stream"
    return send_file(path, request.environ, kind, download_name="media", etag=False)
