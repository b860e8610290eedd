"""Real server applications, set up in a folder and served on loopback for the length of a check."""

import contextlib
import socketserver
import threading
from collections.abc import Callable, Iterator
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer
from wsgiref.types import WSGIApplication

USER, PASSWORD = "admin", "made-up-tide-41"


class Server(socketserver.ThreadingMixIn, WSGIServer):
    daemon_threads = True
    request_queue_size = 64


class Quiet(WSGIRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        pass


@contextlib.contextmanager
def serving(make: Callable[[str], WSGIApplication]) -> Iterator[str]:
    """Serves the application that `make` builds for an origin, and yields that origin."""
    with Server(("127.0.0.1", 0), Quiet) as server:
        origin = f"http://127.0.0.1:{server.server_port}"
        server.set_app(make(origin))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield origin
        finally:
            server.shutdown()
