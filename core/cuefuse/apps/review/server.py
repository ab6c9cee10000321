"""Serves a review session to this machine's browser, and to no other machine or web page."""

import json
import mimetypes
import os
import re
import secrets
import socket
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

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
_RANGE = re.compile(r"bytes=(\d{0,18})-(\d{0,18})", re.ASCII)


class ReviewServer(ThreadingHTTPServer):
    """Everything lies under a random token, which only `url`, the index's address, reveals. Port 0 is any free one.

    With no port it tries the usual one first, since a browser keeps unsaved edits by port.
    """

    allow_reuse_address = os.name == "posix"  # on Windows it would let two servers share a port

    def __init__(self, session: ReviewSession, *, port: int | None = None) -> None:
        self.session, self.token, self._port = session, secrets.token_urlsafe(24), port
        try:
            super().__init__((LOOPBACK, port or 0), _Handler)
        except OSError as error:
            raise CuefuseError(f"port {port} cannot be used: {error.strerror}. Choose another.") from error

    @property
    def url(self) -> str:
        return f"http://{LOOPBACK}:{self.server_port}/{self.token}/"

    def server_bind(self) -> None:
        """Unlike HTTPServer's own, it asks no name server what this address is called."""
        try:
            self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, self.allow_reuse_address)
            self.socket.bind((LOOPBACK, USUAL_PORT if self._port is None else self._port))
        except OSError:
            if self._port is not None:
                raise
            self.socket.bind((LOOPBACK, 0))
        self.server_address = self.socket.getsockname()
        self.server_port = self.server_address[1]

    def server_close(self) -> None:
        super().server_close()
        self.session.close()


class _Handler(BaseHTTPRequestHandler):
    server: ReviewServer

    def handle(self) -> None:
        with suppress(ConnectionError):  # a player drops its connection at every seek
            super().handle()

    def log_message(self, format: str, *args: Any) -> None:
        """Requests are not logged, as each holds the token."""

    def do_GET(self) -> None:
        if (path := self._admitted_path()) is None:
            return self._send_text(HTTPStatus.FORBIDDEN, "Open the address that `cuefuse review` printed.")
        try:
            return self._answer(path, query=self.path.partition("?")[2])
        except ConnectionError:
            raise
        except ChangedElsewhereError as error:
            return self._send_text(HTTPStatus.PRECONDITION_FAILED, str(error))
        except (CuefuseError, OSError) as error:
            return self._send_text(HTTPStatus.CONFLICT, str(error))

    do_PUT = do_GET

    def _answer(self, path: str, query: str) -> None:
        session, route = self.server.session, _ROUTE.fullmatch(path)
        number, name = (int(route[1]), route[2]) if route else (-1, path)
        entry = session.entries[number] if 0 <= number < len(session.entries) else None
        match self.command, name:
            case "GET", "" | "listing" if not route:
                page = session.index(f"{name or 'index'}.html", by_name=query == "by-name")
                self._send_text(HTTPStatus.OK, page, "text/html")
            case "PUT", "model" if not route:
                session.adapt()
                self._send_json({})
            case "GET", "" if entry:
                self._send_text(HTTPStatus.OK, session.page(number, is_waiting=query == "waiting"), "text/html")
            case "GET", "alive" if entry:
                self._send_json({})
            case "GET", "media" if entry and (media := entry.recording.media):
                self._send_file(media)
            case "GET", "copy" if entry and entry.copy_path.exists():
                self._send_file(entry.copy_path)
            case "PUT", "copy" if entry:
                self._send_json(entry.make_copy())
            case "PUT", "labels" if entry:
                self._send_json(entry.save(self._body()))
            case _:
                self._send_text(HTTPStatus.NOT_FOUND, "There is no such page.")

    def _admitted_path(self) -> str | None:
        """What follows the token. Host stops a web page that points its own name at this machine; Origin, the rest."""
        host = self.headers.get("Host", "")
        is_ours = host.partition(":")[0] in (LOOPBACK, "localhost")  # any port, for the sake of SSH tunnels
        is_from_our_page = self.headers.get("Origin", f"http://{host}") == f"http://{host}"
        token, _, path = self.path.partition("?")[0].removeprefix("/").partition("/")
        has_token = secrets.compare_digest(token.encode(), self.server.token.encode())
        return path if is_ours and is_from_our_page and has_token else None

    def _body(self) -> bytes:
        length = self.headers.get("Content-Length", "")
        if not re.fullmatch(r"[0-9]{1,9}", length) or int(length) > MAX_EDIT_BYTES:
            raise CuefuseError(f"an edit must state its length, of {MAX_EDIT_BYTES // 2**20} MB at most.")
        return self.rfile.read(int(length))

    def _send_headers(self, status: HTTPStatus, kind: str, length: int, more: dict[str, str]) -> None:
        self.send_response(status)
        for name, value in (HEADERS | {"Content-Type": kind, "Content-Length": str(length)} | more).items():
            self.send_header(name, value)
        self.end_headers()

    def _send_text(self, status: HTTPStatus, text: str, kind: str = "text/plain") -> None:
        body = text.encode(errors="replace")
        self._send_headers(status, f"{kind}; charset=utf-8", len(body), {})
        self.wfile.write(body)

    def _send_json(self, answer: dict[str, Any]) -> None:
        self._send_text(HTTPStatus.OK, json.dumps(answer), "application/json")

    def _send_file(self, path: Path) -> None:
        """The whole file, or the one range of bytes that is asked for."""
        size = path.stat().st_size
        kind = mimetypes.guess_type(path.name)[0] or ""
        kind = kind if kind.startswith(("audio/", "video/")) else "application/octet-stream"
        status, start, end, headers = HTTPStatus.OK, 0, size, {"Accept-Ranges": "bytes"}
        if (asked := _RANGE.fullmatch(self.headers.get("Range", ""))) and any(asked.groups()):
            start = int(asked[1]) if asked[1] else max(size - int(asked[2]), 0)
            end = min(int(asked[2]) + 1, size) if all(asked.groups()) else size
            if start >= end:
                status = HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE
                return self._send_headers(status, kind, 0, {"Content-Range": f"bytes */{size}"})
            status, headers["Content-Range"] = HTTPStatus.PARTIAL_CONTENT, f"bytes {start}-{end - 1}/{size}"
        with path.open("rb") as file:
            self._send_headers(status, kind, end - start, headers)
            self.connection.sendfile(file, start, end - start)
        return None
