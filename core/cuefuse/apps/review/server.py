"""Serves a review session to this machine's browser, and to no other machine or web page."""

import json
import mimetypes
import re
import secrets
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from socketserver import TCPServer
from typing import Any

from cuefuse.apps.review.session import ReviewSession
from cuefuse.base.errors import CuefuseError

LOOPBACK = "127.0.0.1"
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
    """Everything lies under a random token, which only `url` reveals. Port 0 takes any free one."""

    def __init__(self, session: ReviewSession, *, port: int = 0) -> None:
        self.session, self.token = session, secrets.token_urlsafe(24)
        try:
            super().__init__((LOOPBACK, port), _Handler)
        except OSError as error:
            raise CuefuseError(f"port {port} cannot be used: {error.strerror}. Choose another.") from error

    @property
    def url(self) -> str:
        return f"http://{LOOPBACK}:{self.server_port}/{self.token}/{'0/' if len(self.session.recordings) == 1 else ''}"

    def server_bind(self) -> None:
        TCPServer.server_bind(self)  # HTTPServer's own would also ask a name server what this address is called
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
        session = self.server.session
        if (path := self._admitted_path()) is None:
            return self._send_text(HTTPStatus.FORBIDDEN, "Open the address that `cuefuse review` printed.")
        route = _ROUTE.fullmatch(path)
        number, name = (int(route[1]), route[2]) if route and int(route[1]) < len(session.recordings) else (-1, None)
        try:
            match self.command, name:
                case "GET", None if not path:
                    self._send_text(HTTPStatus.OK, session.index(), "text/html")
                case "GET", "":
                    self._send_text(HTTPStatus.OK, session.page(number), "text/html")
                case "GET", "media" if media := session.recordings[number].media:
                    self._send_file(media)
                case "GET", "copy" if session.copy_path(number).exists():
                    self._send_file(session.copy_path(number))
                case "PUT", "copy":
                    self._send_text(HTTPStatus.OK, json.dumps(session.make_copy(number)), "application/json")
                case "PUT", "labels":
                    self._send_text(HTTPStatus.OK, json.dumps(session.save(number, self._body())), "application/json")
                case _:
                    self._send_text(HTTPStatus.NOT_FOUND, "There is no such page.")
        except ConnectionError:
            raise
        except (CuefuseError, OSError) as error:
            if name == "":
                self._send_text(HTTPStatus.CONFLICT, session.index(base="../", problem=str(error)), "text/html")
            else:
                self._send_text(HTTPStatus.CONFLICT, str(error))

    do_PUT = do_GET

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
