#!/usr/bin/env python3
"""Time and memory of servers of CDP, as Puppeteer opens, reads and closes pages through one connection.

A page has a style sheet, and a script that fetches 100 products and lists them. Each engine is a
new process for each run, and they take turns. Memory is the summed PSS of its processes.
Needs `npm ci` in conformance/cdp. The last line holds the figures as JSON.
"""

import argparse
import contextlib
import json
import os
import re
import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

CONFORMANCE = Path(__file__).parent.parent / "conformance"
sys.path[:0] = [str(CONFORMANCE), str(CONFORMANCE / "cdp")]

import engines  # noqa: E402

from harness import Handler, Page, Pages, Site, executable, script  # noqa: E402

ITEMS = 100
SAMPLE_S = 0.1
IDLE_S = 5
LISTING = """fetch("/products").then((response) => response.json()).then((products) => {
  for (const { id, name, price } of products) {
    const item = document.querySelector("ul").appendChild(document.createElement("li"));
    item.innerHTML = `<a href="/product/${id}">${name}</a> <span class="price">${price.toFixed(2)}</span>`;
  }
});"""
PAGES: Pages = {
    "/shop": "<!doctype html><title>Shop</title><link rel=stylesheet href=/shop.css><h1>Shop</h1>"
    + "<p>Rope, lanterns and <a href=/about>brass</a> for small boats.</p>" * 50
    + "<ul></ul><script src=/shop.js></script>",
    "/shop.css": Page("li { display: flex; gap: 1em } .price { font-weight: bold }", "text/css"),
    "/shop.js": script(LISTING),
    "/products": Page(
        json.dumps([{"id": n, "name": f"Product {n}", "price": n * 1.5} for n in range(ITEMS)]),
        "application/json",
    ),
}


def usage(root: int) -> tuple[float, float]:
    """Megabytes now, and CPU seconds so far, of a process and its descendants."""
    pids, kilobytes, ticks = [root], 0, 0
    for pid in pids:
        with contextlib.suppress(OSError, IndexError):  # It has just ended.
            process = Path(f"/proc/{pid}")
            pids += [int(n) for task in process.glob("task/*/children") for n in task.read_text().split()]
            ticks += sum(map(int, (process / "stat").read_text().rpartition(")")[2].split()[11:15]))
            kilobytes += int(re.findall(r"Pss:\s*(\d+)", (process / "smaps_rollup").read_text())[0])
    return kilobytes / 1024, ticks / os.sysconf("SC_CLK_TCK")


def visit(endpoint: str, site: Site, pages: int) -> "subprocess.Popen[str]":
    command = [
        "node",
        str(CONFORMANCE / "cdp/visit.mjs"),
        endpoint,
        site.url("/shop"),
        str(pages),
        str(ITEMS),
    ]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


def race(binary: str, site: Site) -> dict[str, float]:
    with engines.serving(binary) as (endpoint, pid), ThreadPoolExecutor() as pool:
        client, peak = visit(endpoint, site, 100), 0.0
        finished = pool.submit(client.communicate)
        while not finished.done():
            peak = max(peak, usage(pid)[0])
            time.sleep(SAMPLE_S)
        if client.returncode:
            sys.exit(f"{binary} did not serve all the pages")
        return {"seconds": float(finished.result()[0]) / 1000, "peak_mb": peak, "cpu_seconds": usage(pid)[1]}


def soak(binary: str, site: Site, pages: int) -> dict[str, object]:
    with engines.serving(binary) as (endpoint, pid), visit(endpoint, site, pages) as client:
        sizes = [round(usage(pid)[0], 1) for _ in client.stdout or []]
        if client.wait():
            sys.exit(f"{binary} did not serve all the pages")
        before = usage(pid)[1]
        time.sleep(IDLE_S)
        return {"mb_every_100_pages": sizes, "idle_cpu_seconds": round(usage(pid)[1] - before, 2)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("binary", type=executable)
    parser.add_argument("--lightpanda", type=executable, help="an executable of that name")
    parser.add_argument("--chromium", action="store_true", help="the one on PATH")
    parser.add_argument("--runs", type=int, default=3, help="of 100 pages; the figures are medians")
    parser.add_argument("--soak", type=int, default=2000, metavar="PAGES", help="0 to leave it out")
    options = parser.parse_args()
    given = {
        "ours": options.binary,
        "lightpanda": options.lightpanda,
        "chromium": options.chromium and "chromium",
    }
    binaries = {name: binary for name, binary in given.items() if binary}
    results: dict[str, object] = {}
    Handler.disable_nagle_algorithm = True  # Else the site, not the engine, would set the pace.
    with Site(PAGES) as site:
        runs = [{name: race(binary, site) for name, binary in binaries.items()} for _ in range(options.runs)]
        for name in binaries if runs else []:
            figures = runs[0][name]
            results[name] = {
                key: round(statistics.median(run[name][key] for run in runs), 2) for key in figures
            }
            print(name, results[name], flush=True)
        if options.soak:
            results["soak"] = soak(options.binary, site, options.soak)
    print(json.dumps(results))


if __name__ == "__main__":
    main()
