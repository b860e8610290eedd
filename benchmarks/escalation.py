#!/usr/bin/env python3
"""Time the way from a page that the native engine cannot finish to its content in Chrome. Needs Chromium.

Each round is a new process, which loads such a page with `--engine auto` twice: Chrome is cold the first
time, and warm the second. The native attempt is included, and is also timed alone.
"""

import argparse
import statistics
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "conformance"))

from harness import Site, Stdio, clean_env, executable

PAGE = """<!doctype html><title>Studio</title><div id=root></div><script>
root.innerHTML = `<h1>Mixing at ${new OfflineAudioContext(1, 8, 8000).sampleRate}</h1>`</script>"""
LOADS = {"native failure": "native", "cold Chrome": "auto", "warm Chrome": "auto"}


def load(rpc: Stdio, url: str, engine: str) -> float:
    started = time.perf_counter()
    page = rpc("navigate", url=url, auto_scripts=True, engine=engine)
    elapsed = time.perf_counter() - started
    assert (page["escalation"] is None) == (engine == "auto"), page["escalation"]
    return elapsed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=executable)
    parser.add_argument("--rounds", type=int, default=11)
    options = parser.parse_args()
    times: dict[str, list[float]] = {name: [] for name in LOADS}
    with Site({"/": PAGE}) as site, tempfile.TemporaryDirectory() as home:
        for _ in range(options.rounds):
            with Stdio([options.binary], clean_env(home)) as rpc:
                for name, engine in LOADS.items():
                    times[name].append(load(rpc, site.url("/"), engine))
    for name, measured in times.items():
        print(f"{name}: {statistics.median(measured) * 1000:.0f} ms, the median of {options.rounds}")


if __name__ == "__main__":
    main()
