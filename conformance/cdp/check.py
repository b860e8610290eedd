#!/usr/bin/env python3
"""Each client signs in to a shop and scrapes its two pages, over CDP.

With `chromium` for BINARY they drive Chromium, which must pass too.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path

import engines
import shop

HERE = Path(__file__).parent
# Each takes the server's URL and the shop's, and prints the rows as JSON.
CLIENTS: dict[str, list[str | Path]] = {
    "playwright-node": ["node", HERE / "playwright.mjs"],
    "playwright-python": [sys.executable, HERE / "playwright_python.py"],
    "puppeteer": ["node", HERE / "puppeteer.mjs"],
    "playwright-mcp": [sys.executable, HERE / "playwright_mcp.py"],
    "scrapy-playwright": [sys.executable, HERE / "scrapy_spider.py"],
}
TIMEOUT_S = 600


def passes(name: str, binary: str) -> bool:
    with engines.serving(binary) as (endpoint, _), shop.site() as site:
        if name == "features":
            return subprocess.call(["node", HERE / "features.mjs", endpoint], timeout=TIMEOUT_S) == 0
        command = [*CLIENTS[name], endpoint, site.url("/")]
        done = subprocess.run(command, stdout=subprocess.PIPE, timeout=TIMEOUT_S, check=False)
        if done.returncode == 0 and json.loads(done.stdout) == shop.ROWS:
            return site.sent("/session") == ["POST /session user=ada&password=sesame"]
        print(f"{name} printed {done.stdout!r}")
        return False


def main() -> int:
    names = [*CLIENTS, "features"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("--only", default=",".join(names), help="default: %(default)s")
    options = parser.parse_args()
    if unknown := set(options.only.split(",")) - set(names):
        parser.error(f"no such client: {', '.join(sorted(unknown))}")
    failures = 0
    for name in options.only.split(","):
        passed = passes(name, options.binary)
        failures += not passed
        print(f"{name}: {'passed' if passed else 'FAILED'}", flush=True)
    return min(failures, 1)


if __name__ == "__main__":
    sys.exit(main())
