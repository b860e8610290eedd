"""Starts a server of CDP on a free loopback port: this project's, Lightpanda or Chromium."""

import contextlib
import os
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

START_S = 60
CHROMIUM = [
    "--headless",
    "--no-sandbox",
    "--no-first-run",
    "--disable-gpu",
    "--disable-back-forward-cache",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def arguments(binary: str, port: int, profile: str) -> list[str]:
    """The engine is known by the name of its executable."""
    match Path(binary).name:
        case "chromium":
            return [*CHROMIUM, f"--remote-debugging-port={port}", f"--user-data-dir={profile}", "about:blank"]
        case "lightpanda":
            return ["serve", "--host", "127.0.0.1", "--port", str(port), "--load-resources", "stylesheet"]
    return ["cdp", "--listen", f"127.0.0.1:{port}"]


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextlib.contextmanager
def serving(binary: str) -> Iterator[tuple[str, int]]:
    """Gives the server's URL and the id of its process."""
    with socket.create_server(("127.0.0.1", 0)) as reserved:
        port = reserved.getsockname()[1]
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile,
        subprocess.Popen(
            [binary, *arguments(binary, port, profile)],
            env={
                "PATH": os.environ["PATH"],
                "HOME": profile,
                "TMPDIR": tempfile.gettempdir(),
                "LIGHTPANDA_DISABLE_TELEMETRY": "true",
            },
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        ) as server,
    ):
        try:
            deadline = time.monotonic() + START_S
            while not is_listening(port):
                if server.poll() is not None or time.monotonic() > deadline:
                    raise SystemExit(f"{binary} did not start to listen")
                time.sleep(0.02)
            yield f"http://127.0.0.1:{port}", server.pid
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(server.pid, signal.SIGKILL)
