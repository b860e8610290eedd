#!/usr/bin/env python3
"""Hold 200 sessions in `serve` while some run endless scripts and some are killed, stopped or cancelled.

The others must lose no call, and those must keep their logins.
Then SIGTERM must let a running call finish, and leave no process. Linux only.
"""

import http.client
import json
import os
import re
import signal
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from common import Page, children, listening, login_site, make_parser

SESSIONS, ENDLESS, KILLED, ROUNDS = 200, 4, 10, 3
TIMEOUT_MS = "10000"
META = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": {},
}


class Session:
    def __init__(self, url: str, user: str) -> None:
        self.host, self.user, self.handle = urlsplit(url).netloc, user, ""

    def send(self, tool: str, **arguments: Any) -> http.client.HTTPConnection:
        params = {"name": tool, "arguments": arguments | {"session": self.handle}, "_meta": META}
        headers = {
            "Content-Type": "application/json",
            "Accept": "application/json, text/event-stream",
            "MCP-Protocol-Version": "2026-07-28",
            "Mcp-Method": "tools/call",
            "Mcp-Name": tool,
        }
        connection = http.client.HTTPConnection(self.host, timeout=60)
        message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
        connection.request("POST", "/mcp", json.dumps(message), headers)
        return connection

    def call(self, tool: str, **arguments: Any) -> str:
        return text_of(self.send(tool, **arguments))

    def log_in(self, site: str) -> None:
        [self.handle] = re.findall(r'pass session "(\w+)"', self.call("navigate", url=site))
        self.call("fill", fields={"Name": self.user, "Password": "sesame"}, submit=True)

    def visit(self, site: str) -> float:
        """Seconds to load a page, which must show this session's own login."""
        start = time.perf_counter()
        reply = self.call("navigate", url=f"{site}/account")
        assert f'"user={self.user}"' in reply, reply
        return time.perf_counter() - start


def text_of(connection: http.client.HTTPConnection) -> str:
    content = json.load(connection.getresponse())["result"]["content"]
    connection.close()
    return "\n".join(block["text"] for block in content)


def is_running(pid: int) -> bool:
    try:
        return "zombie" not in Path(f"/proc/{pid}/status").read_text()
    except OSError:
        return False


def wait_until(condition: Any, failure: str) -> None:
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline, failure
        time.sleep(0.02)


def main() -> None:
    binary = make_parser(__doc__, cases=False).parse_args().binary
    flags = ["serve", "--allow-private", "--timeout-ms", TIMEOUT_MS]
    with login_site() as site, listening(binary, *flags) as (url, server), ThreadPoolExecutor(24) as pool:
        origin = site.names["site"]
        site.pages = {**site.pages, "/slow": Page("<h1>Late</h1>", delay=1), "/never": Page(delay=100)}
        sessions = [Session(url, f"user{n}") for n in range(SESSIONS)]
        stopped, cancelled, *others = sessions
        killed, endless, healthy = others[:KILLED], others[KILLED:][:ENDLESS], others[KILLED + ENDLESS :]

        # One at a time at first, to learn which process is whose.
        stopped.log_in(origin)
        [to_stop] = children(server.pid)
        list(pool.map(lambda session: session.log_in(origin), killed))
        to_kill = children(server.pid) - {to_stop}
        list(pool.map(lambda session: session.log_in(origin), [cancelled, *endless, *healthy]))
        everyone = children(server.pid)
        assert len(everyone) == SESSIONS, len(everyone)

        spinning = [session.send("eval", code="for (;;) {}") for session in endless]
        doomed = [session.send("navigate", url=f"{origin}/never") for session in killed]
        abandoned = cancelled.send("navigate", url=f"{origin}/never")
        wait_until(lambda: len(site.sent("/never")) == KILLED + 1, "the slow calls did not start")
        os.kill(to_stop, signal.SIGSTOP)
        stuck = stopped.send("cookies_get")
        visits = pool.map(lambda session: session.visit(origin), healthy * ROUNDS)
        abandoned.close()
        for pid in to_kill:
            os.kill(pid, signal.SIGKILL)
        seconds = list(visits)

        assert all("crashed or was killed" in text_of(call) for call in doomed)
        assert all("Error" in text_of(call) for call in spinning)
        assert "--timeout-ms" in text_of(stuck)
        for session in [cancelled, stopped, *killed, *endless]:
            session.visit(origin)

        last = healthy[0].send("navigate", url=f"{origin}/slow")
        wait_until(lambda: site.sent("/slow"), "the last call did not start")
        server.terminate()
        assert "Late" in text_of(last) and server.wait(20) == 0
        wait_until(lambda: not any(map(is_running, everyone)), "a session outlived the server")
    median = statistics.median(seconds) * 1000
    print(f"serve: {SESSIONS} sessions; {len(seconds)} other calls, none lost, median {median:.0f} ms")


if __name__ == "__main__":
    main()
