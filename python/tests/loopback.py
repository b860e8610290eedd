"""A site for the tests, on loopback."""

import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from unittest import TestCase, mock

HOME = """<title>Home</title><main><h1>{}</h1><p>Welcome to the harbour office.</p>
<a href="/next">Next page</a><table><tr><th>Boat</th></tr><tr><td>Tern</td></tr></table>
<form action="/login"><label>Name <input name="user"></label><button>Sign in</button></form></main>"""
RESULTS = {
    "/search": '{"results": [{"url": "https://tides.test/", "title": "Tides", "content": "High water"}]}',
    "/ddg": '<div id="links"><div class="web-result"><h2><a href="https://ducks.test/">Ducks</a></h2>',
}


class Handler(BaseHTTPRequestHandler):
    server: "Site"

    def do_GET(self) -> None:
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        path, _, query = self.path.partition("?")
        if path == "/never":
            self.server.stalled.set()
            self.server.closed.wait()
            return
        cookie = query if path == "/login" else self.headers.get("Cookie", "nobody")
        self.send_response(429 if path == "/busy" else 200)
        self.send_header("Content-Type", "application/json" if path == "/search" else "text/html")
        if path == "/login":
            self.send_header("Set-Cookie", cookie)
        self.end_headers()
        self.wfile.write(RESULTS.get(path, HOME.format(cookie)).encode())

    do_POST = do_GET

    def log_message(self, format: str, *args: object) -> None:
        pass


class Site(ThreadingHTTPServer):
    """Every page shows the cookies. `/login?A=B` sets one, `/busy` is a 429, `/never` stalls."""

    def __init__(self, test: TestCase) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.stalled, self.closed = threading.Event(), threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        # A key in the developer's environment would send the searches to the real service.
        kept = {k: v for k, v in os.environ.items() if "BRAVE_" not in k and not k.upper().endswith("_PROXY")}
        environment = mock.patch.dict(os.environ, kept, clear=True)
        environment.start()
        for cleanup in (environment.stop, self.server_close, self.shutdown, self.closed.set):
            test.addCleanup(cleanup)
