"""Serves web-platform-tests on loopback, with the little of wptserve that the listed files need."""

import contextlib
import re
import threading
from functools import partial
from html import escape
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

CSP = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:"
TYPES = {".js": "text/javascript", ".xht": "application/xhtml+xml", ".xml": "application/xml"}
# Results are collected one by one, so a file that never completes keeps the subtests it passed.
REPORT_JS = b"""(function () {
  var subtests = new Set(), done = false, error = "";
  self.__wpt = function (inFull) {
    var finished = 0, rows = [];
    subtests.forEach(function (test) {
      var isFinished = test.phase >= test.phases.HAS_RESULT;
      if (isFinished) finished++;
      var problem = !isFinished ? "unfinished" : test.status ? String(test.message) : null;
      if (inFull) rows.push([test.name, problem]);
    });
    return JSON.stringify({ done: done, error: error, finished: finished, subtests: rows });
  };
  setup({ output: false, explicit_timeout: true });
  add_test_state_callback(function (test) { subtests.add(test); });
  add_result_callback(function (test) { subtests.add(test); });
  add_completion_callback(function (tests, harness) {
    done = true;
    if (harness.status !== 0) error = String(harness.message);
  });
})();"""
ANY_GLOBAL = """<script>self.GLOBAL = {
  isWindow: () => true, isWorker: () => false, isShadowRealm: () => false };</script>"""


def wrap(script: Path) -> bytes:
    """The page that wptserve generates for a .any.js or .window.js test."""
    meta = re.findall(r"^// *META: *(\w+)=(.*?)\s*$", script.read_text("utf-8"), re.MULTILINE)
    sources = ["/resources/testharness.js", "/resources/testharnessreport.js"]
    sources += [value for key, value in meta if key == "script"]
    lines = ["<!doctype html><meta charset=utf-8>"]
    lines += [f"<title>{escape(value)}</title>" for key, value in meta if key == "title"]
    lines += [ANY_GLOBAL] if script.name.endswith(".any.js") else []
    lines += [f'<script src="{escape(source)}"></script>' for source in sources]
    lines += [f'<div id=log></div><script src="{escape(script.name)}"></script>']
    return "\n".join(lines).encode()


class Handler(SimpleHTTPRequestHandler):
    def read(self, file: Path) -> bytes:
        if file == Path(self.directory, "resources/testharnessreport.js"):
            return REPORT_JS
        if file.name.endswith((".any.html", ".window.html")) and not file.exists():
            return wrap(file.with_suffix(".js"))
        # Lightpanda's fork of WPT disables some files by appending .skip to their names.
        return (file if file.exists() else Path(f"{file}.skip")).read_bytes()

    def do_GET(self) -> None:
        file = Path(self.translate_path(self.path))
        try:
            status, kind, body = 200, TYPES.get(file.suffix) or self.guess_type(file), self.read(file)
        except (OSError, ValueError):
            status, kind, body = 404, "text/plain", b"not found"
        with contextlib.suppress(ConnectionError):
            self.send_response(status)
            self.send_header("Content-Type", kind)
            self.send_header("Content-Length", str(len(body)))
            self.send_header("Content-Security-Policy", CSP)
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 128


def serve(root: Path) -> int:
    """Starts serving until the process ends, and gives the port."""
    server = Server(("127.0.0.1", 0), partial(Handler, directory=str(root.resolve())))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server.server_port
