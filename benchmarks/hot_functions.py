#!/usr/bin/env python3
"""Print the linker script that puts the functions of the static path side by side. Needs valgrind and nm.

Linux maps code in pieces of 64 KB, so scattered functions make most of the executable resident. The script
first names the very instances that ran. Their hashes change with the compiler and the lock file, so it then
names the functions without hashes, which packs half as well. A name that has gone costs nothing.

    cargo rustc --profile dist --package unbrowser --bin unbrowser -- -C strip=none
    benchmarks/hot_functions.py target/dist/unbrowser > crates/unbrowser/hot_functions.ld
"""

import argparse
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "conformance"))

from harness import Page, Site, clean_env, executable
from speed import listing, over_rpc

ARTICLE = Path(__file__).parent.parent / "crates/adapters/src/demo/samples/article.html"
PIECE_BYTES = 64 * 1024


def stem(symbol: str) -> str:
    """What the instances of a generic function have in common, in this build and the next."""
    return re.sub(r"(?<=17h)[0-9a-f]{16}E.*|\.\d+$", "", symbol)


def functions_run(binary: str, page: Page) -> set[str]:
    with tempfile.TemporaryDirectory() as home, Site({"/": page}) as site:
        command, given = over_rpc(binary)(site.url("/"))
        profile = Path(home, "profile")
        valgrind = ["valgrind", "--tool=callgrind", "--demangle=no", f"--callgrind-out-file={profile}"]
        subprocess.run(
            valgrind + command, input=given, env=clean_env(home), capture_output=True, text=True, check=True
        )
        return set(re.findall(r"^c?fn=\(\d+\) ([^'\n]+)", profile.read_text(), re.MULTILINE))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("binary", type=executable, help="with its symbols")
    binary = parser.parse_args().binary
    listed = subprocess.check_output(["nm", "--print-size", binary], text=True)
    symbols = re.findall(r"^(\w+) (\w+) [tT] (\S+)$", listed, re.MULTILINE)
    if not symbols:
        sys.exit(f"{binary} has no symbols")
    run = functions_run(binary, listing(1000)) | functions_run(binary, Page(ARTICLE.read_bytes()))
    # Identical functions share an address, and any of their names may be the one that the linker keeps.
    addresses_run = {address for address, _, symbol in symbols if symbol in run}
    sizes, hot = Counter[str](), Counter[str]()
    mixed = set[str]()
    for address, size, symbol in symbols:
        sizes[stem(symbol)] += int(size, 16)
        if address in addresses_run:
            hot[stem(symbol)] += 1
        else:
            mixed.add(stem(symbol))
    exact = {
        re.sub(r"\.\d+$", "", symbol) if stem(symbol) in mixed else stem(symbol)
        for address, _, symbol in symbols
        if address in addresses_run
    }
    # A name takes all its instances along, which may cost more than the pieces that it saves.
    loose = {name for name in mixed if sizes[name] < hot[name] * PIECE_BYTES}
    print("/* Written by benchmarks/hot_functions.py, which says why. */")
    print("SECTIONS { .text.hot : {")
    for names in (exact | {"unlikely."}, loose):
        print("*(", *(f".text.{name}*" for name in sorted(names)), ")", sep="\n")
    print("} } INSERT BEFORE .text;")


if __name__ == "__main__":
    main()
