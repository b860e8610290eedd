#!/usr/bin/env python3
"""Run `batch` over 1,000 and then 10,000 URLs: every URL must get its row, in about the same memory."""

import json
import subprocess
import tempfile
import time
from pathlib import Path

from common import Site, environment, make_parser

ALLOWED_GROWTH_MB = 8
PAGE = "<title>Notes</title><main><h1>Notes</h1>" + "<p>A line about the <a href=/tide>tide</a>." * 10


def peak_megabytes(binary: str, urls: list[str]) -> float:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "urls.txt").write_text("\n".join(urls))
        command = [binary, "batch", "urls.txt", "--output", "rows.jsonl", "--per-host", "8"]
        peak_kb = 0
        with subprocess.Popen(command, cwd=folder, env=environment()) as batch:
            # The peak that wait4 reports would include this process, from which the child was forked.
            while batch.poll() is None:
                status = Path(f"/proc/{batch.pid}/status").read_text().partition("VmHWM:")[2]
                peak_kb = int(status.split()[0]) if status else peak_kb
                time.sleep(0.05)
        rows = [json.loads(line) for line in Path(folder, "rows.jsonl").read_bytes().splitlines()]
    assert sorted(row["url"] for row in rows if not row["error"]) == sorted(urls)
    return peak_kb / 1024


def main() -> None:
    binary = make_parser(__doc__, cases=False).parse_args().binary
    with Site({"*": PAGE}) as site:
        few, many = (peak_megabytes(binary, [site.url(f"/{n}") for n in range(k)]) for k in (1_000, 10_000))
    print(f"batch: {few:.1f} MB for 1,000 URLs, {many:.1f} MB for 10,000")
    assert many - few <= ALLOWED_GROWTH_MB


if __name__ == "__main__":
    main()
