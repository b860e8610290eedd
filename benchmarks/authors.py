#!/usr/bin/env python3
"""Count the test pages of mozilla/readability whose author `document` gives: authors.py BINARY PAGES.

PAGES is its folder test/test-pages. Only pages with an expected byline count. An author is the same if it has
the byline's words, without "By", and right if one holds the other.
"""

import json
import re
import subprocess
import sys
from pathlib import Path


def words(text: str | None) -> str:
    return " ".join(re.findall(r"\w+", (text or "").lower())).removeprefix("by ")


def author(binary: str, page: Path) -> str | None:
    command = [binary, "document", str(page), "--no-stylesheets", "--max-frames", "0"]
    found: str | None = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["author"]
    return found


def main(binary: str, pages: str) -> None:
    counts = {"pages": 0, "same": 0, "right": 0}
    for folder in sorted(Path(pages).iterdir()):
        expected = words(json.loads((folder / "expected-metadata.json").read_bytes()).get("byline"))
        if not expected:
            continue
        found = words(author(binary, folder / "source.html"))
        is_right = bool(found) and (f" {found} " in f" {expected} " or f" {expected} " in f" {found} ")
        counts["pages"] += 1
        counts["same"] += found == expected
        counts["right"] += is_right
        if found != expected:
            print(f"{folder.name}: {found!r}, expected {expected!r}")
    print(json.dumps(counts))


if __name__ == "__main__":
    main(*sys.argv[1:])
