#!/usr/bin/env python3
"""Lists the names that Chromium has and we lack: absent.py BINARY. Needs playwright and chromium."""

import http.server
import json
import shutil
import subprocess
import sys
import threading
from pathlib import Path

from playwright.sync_api import sync_playwright

OUTPUT = Path(__file__).parents[1] / "src/absent/names.txt"
# Each global, with the members of an interface or a namespace. Event handlers and constants stop no script.
SURVEY = """(() => {
  const own = (object) =>
    Object.getOwnPropertyNames(object ?? {}).filter((name) => !/^on|^[A-Z_\\d]+$/.test(name));
  const members = (name) =>
    (/^[A-Z]|^console$/.test(name) ? [...own(self[name]), ...own(self[name]?.prototype)] : []);
  return Object.getOwnPropertyNames(self)
    .filter((name) => !/^on/.test(name))
    .map((name) => [name, members(name)]);
})()"""
MISSING = """(%s).flatMap(([name, members]) => {
  if (!(name in self)) return [name];
  const has = (member) => member in Object(self[name]) || member in Object(self[name]?.prototype);
  return members.filter((member) => !has(member)).map((member) => `${name}.${member}`);
})"""


class Blank(http.server.BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()


def main() -> None:
    # Loopback is a secure context, where Chromium shows everything.
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Blank)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    url = f"http://127.0.0.1:{server.server_port}/"
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(url)
        survey = page.evaluate(SURVEY)
    calls = [
        ("navigate", {"url": url, "exec_scripts": True}),
        ("eval", {"code": MISSING % json.dumps(survey)}),
    ]
    requests = "".join(
        json.dumps({"id": 1, "method": name, "params": params}) + "\n" for name, params in calls
    )
    replies = subprocess.run([sys.argv[1]], input=requests, text=True, capture_output=True, check=True).stdout
    names = json.loads(replies.splitlines()[-1])["result"]
    OUTPUT.write_text("".join(f"{name}\n" for name in sorted(set(names)) if not name.startswith("__")))


if __name__ == "__main__":
    main()
