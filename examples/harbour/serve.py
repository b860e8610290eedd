#!/usr/bin/env python3
"""A small site for the guide and the examples: serve.py [PORT]. Its password is tide-42."""

import json
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs

PAGES = {"/": "handbook.html", "/login": "login.html", "/berths": "berths.html", "/chart": "chart.html"}
COOKIE = "aboard=yes"


class Harbour(BaseHTTPRequestHandler):
    def answer(self, status: int, body: bytes = b"", kind: str = "text/html", **headers: str) -> None:
        self.send_response(status)
        for name, value in {"Content_Type": kind, "Content_Length": str(len(body)), **headers}.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self) -> None:
        if self.path == "/berths" and COOKIE not in self.headers.get("Cookie", ""):
            self.answer(303, Location="/login")
        elif self.path == "/api/berths":
            self.answer(200, json.dumps(["North 4", "South 11"]).encode(), "application/json")
        elif self.path in PAGES:
            self.answer(200, (Path(__file__).parent / PAGES[self.path]).read_bytes())
        else:
            self.answer(404, b"<h1>No such page</h1>")

    def do_POST(self) -> None:
        form = parse_qs(self.rfile.read(int(self.headers.get("Content-Length", 0))).decode())
        if self.path == "/api/bookings":
            self.answer(201)
        elif form.get("password") == ["tide-42"]:
            self.answer(303, Location="/berths", Set_Cookie=COOKIE)
        else:
            self.answer(401, b"<h1>Wrong password</h1><a href=/login>Try again</a>")

    def log_message(self, format: str, *args: object) -> None:
        pass


if __name__ == "__main__":
    server = ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1]) if sys.argv[1:] else 8940), Harbour)
    print(f"http://127.0.0.1:{server.server_port}", flush=True)
    server.serve_forever()
