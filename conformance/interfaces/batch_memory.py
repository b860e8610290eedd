#!/usr/bin/env python3
"""Run `batch` and `crawl` over some pages, and then over ten times as many. Linux only.

Every page must get its row. `batch` must stay in about the same memory, and `crawl` may add only the URLs
that it has seen.
"""

import json
import subprocess
import tempfile
import time
from pathlib import Path

from common import Page, Request, Site, environment, make_parser

NOISE_MB = 8
# An entry of the set of seen URLs while its table grows, and the text of a URL that waits.
BYTES_PER_URL = 200
LINKS = 10
TEXT = "<title>Notes</title><main><h1>Notes</h1>" + "<p>A line about the <a href=/0>tide</a>." * 10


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
            # The peak that wait4 reports would include this process, from which the child was forked.
            while run.poll() is None:
                status = Path(f"/proc/{run.pid}/status").read_text().partition("VmHWM:")[2]
                peak_kb = int(status.split()[0]) if status else peak_kb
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
