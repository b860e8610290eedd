#!/usr/bin/env python3
"""Run `batch` and `crawl` over some pages, and then over ten times as many. Linux only.

Every page must get its row. `batch` must stay in about the same memory, and `crawl` may add only the URLs
that it has seen. The page processes count too.
"""

import contextlib
import json
import subprocess
import tempfile
import time
from pathlib import Path

from common import Page, Request, Site, children, environment, make_parser

NOISE_MB = 8
# An entry of the set of seen URLs while its table grows, and the text of a URL that waits.
BYTES_PER_URL = 200
LINKS = 10
TEXT = "<title>Notes</title><main><h1>Notes</h1>" + "<p>A line about the <a href=/0>tide</a>." * 10


def own_kilobytes(pid: int) -> int:
    """Without the executable, which the processes share."""
    status = Path(f"/proc/{pid}/status").read_text().partition("RssAnon:")[2]
    return int(status.split()[0]) if status else 0


def peak_megabytes(binary: str, command: str, count: int) -> float:
    def page(request: Request) -> Page:
        number = int(request.target[1:])
        children = range(number * LINKS + 1, min((number + 1) * LINKS + 1, count))
        return Page(TEXT + "".join(f"<p><a href=/{child}>Page {child}</a>" for child in children))

    with Site({"/robots.txt": Page(status=404), "*": page}) as site, tempfile.TemporaryDirectory() as folder:
        urls = [site.url(f"/{n}") for n in range(count)]
        Path(folder, "urls.txt").write_text("\n".join(urls))
        source = ["urls.txt"] if command == "batch" else [urls[0], "--max-pages", str(count)]
        arguments = [binary, command, *source, "--output", "rows.jsonl", "--per-host", "8"]
        peak_kb = 0
        with subprocess.Popen(arguments, cwd=folder, env=environment()) as run:
            while run.poll() is None:
                with contextlib.suppress(OSError):  # a thread or a process has just ended
                    peak_kb = max(peak_kb, sum(map(own_kilobytes, {run.pid, *children(run.pid)})))
                time.sleep(0.05)
        with Path(folder, "rows.jsonl").open("rb") as rows:
            assert sorted(row["url"] for row in map(json.loads, rows) if not row["error"]) == sorted(urls)
    return peak_kb / 1024


def main() -> None:
    parser = make_parser(__doc__, cases=False)
    parser.add_argument("--pages", type=int, default=10_000, help="in the larger run")
    options = parser.parse_args()
    counts = (options.pages // 10, options.pages)
    added = counts[1] - counts[0]
    for command, allowed in (("batch", 0), ("crawl", BYTES_PER_URL * added / 2**20)):
        few, many = (peak_megabytes(options.binary, command, count) for count in counts)
        print(
            f"{command}: {few:.1f} MB for {counts[0]:,} pages, {many:.1f} MB for {counts[1]:,}: "
            f"{(many - few) * 2**20 / added:.0f} bytes more for each"
        )
        assert many - few <= NOISE_MB + allowed


if __name__ == "__main__":
    main()
