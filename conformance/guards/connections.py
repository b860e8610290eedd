"""Connections that are kept between requests."""

import threading
import time

from harness import START, Case, Page, Request

IDLE_LIMIT_S = 4.8
connection = threading.local()  # The site has a thread for each.


def impatient(_: Request) -> Page:
    """Stands for a server that closes an idle connection just as a request arrives on it."""
    now = time.monotonic()
    idle, connection.last_used = now - getattr(connection, "last_used", now), now
    return Page(
        "<h1>Lost</h1>" if idle > IDLE_LIMIT_S else "<h1>Served</h1>", headers={"Connection": "keep-alive"}
    )


CASES = [
    Case(
        "connections",
        "one that has been idle for as long as servers allow is not used again",
        {START: impatient, "/pause": Page("<h1>Later</h1>", delay=5)},
        [("open", START), ("open", "{other}/pause"), ("open", START), ("text", "h1", "Served")],
        timeout_s=20,
    )
]
