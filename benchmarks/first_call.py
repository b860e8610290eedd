#!/usr/bin/env python3
"""Measure what a page process costs: the time from starting the executable to its first page.

JSON-RPC runs the page in the one process, and `--mcp` in a confined child. So the difference bounds the
child's cost from above: it also holds MCP's handshake and the cutting of its reply.
"""

import argparse
import statistics
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "conformance"))

from harness import Site, Stdio, clean_env, executable

RUNS = 100
CLIENT = {
    "protocolVersion": "2025-06-18",
    "capabilities": {},
    "clientInfo": {"name": "timer", "version": "1"},
}


def first_page_ms(command: list[str], url: str, env: dict[str, str]) -> float:
    started = time.perf_counter()
    with Stdio(command, env, timeout_s=60) as call:
        if "--mcp" in command:
            call("initialize", **CLIENT)
            reply = call("tools/call", name="navigate", arguments={"url": url})
        else:
            reply = call("navigate", url=url)
        elapsed = time.perf_counter() - started
    assert "Tides" in str(reply), reply
    return elapsed * 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("binary", type=executable, nargs="+", help="several are compared in one run")
    commands = [[binary, *flags] for binary in parser.parse_args().binary for flags in ([], ["--mcp"])]
    with Site({"/": "<title>Tides</title><p>High at six."}) as site, tempfile.TemporaryDirectory() as home:
        url, env = site.url("/"), clean_env(home)
        rounds = [[first_page_ms(command, url, env) for command in commands] for _ in range(RUNS)]
    for command, times in zip(commands, zip(*rounds, strict=True), strict=True):
        print(f"{' '.join(command)}: median {statistics.median(times):.1f} ms, least {min(times):.1f} ms")


if __name__ == "__main__":
    main()
