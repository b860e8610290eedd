#!/usr/bin/env python3
"""Install the last commit in each documented way, outside the checkout, and load a page with the result.

Each way compiles the project. Set CARGO_TARGET_DIR to share the work, and use --debug to shorten it.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from common import Site

PROJECT = Path(__file__).resolve().parents[2]
USE_THE_CLIENT = "import sys, unbrowser; print(unbrowser.navigate(sys.argv[1])['blockmap']['title'])"


def output(*command: str | Path, given: str = "") -> str:
    environment = {
        name: value for name, value in os.environ.items() if name not in ("UNBROWSER_BIN", "PYTHONPATH")
    }
    return subprocess.check_output(
        command, input=given, text=True, env=environment, cwd=tempfile.gettempdir()
    )


def install(way: str, prefix: Path, debug: bool) -> None:
    if way == "cargo":
        options = ["--locked", "--root", str(prefix), *["--debug"] * debug]
        output("cargo", "install", "--git", PROJECT.as_uri(), "unbrowser", *options)
        return
    output(sys.executable, "-m", "venv", prefix)
    pip, options = prefix / "bin/pip", ["--config-settings=build-args=--profile=dev"] * debug
    if way == "git":
        output(pip, "install", f"git+{PROJECT.as_uri()}", *options)
    else:
        output(pip, "wheel", PROJECT, "--wheel-dir", prefix, *options)
        output(pip, "install", "--no-index", *prefix.glob("unbrowser_rs-*.whl"))


def check(prefix: Path, url: str) -> None:
    assert not (prefix / "bin/unbrowser").read_bytes().startswith(b"#!"), "the command is a script"
    assert json.loads(output(prefix / "bin/unbrowser", "navigate", url))["blockmap"]["title"] == "Installed"
    listing = output(
        prefix / "bin/unbrowser-smart", given='{"jsonrpc": "2.0", "id": 1, "method": "tools/list"}'
    )
    assert {tool["name"] for tool in json.loads(listing)["result"]["tools"]} == {"search", "open", "help"}
    if (python := prefix / "bin/python").exists():
        assert output(python, "-c", USE_THE_CLIENT, url) == "Installed\n"
        assert list(prefix.glob("lib/*/site-packages/unbrowser/py.typed"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--only", default="wheel,git,cargo", metavar="WAY[,WAY]", help="of %(default)s")
    parser.add_argument("--debug", action="store_true", help="build without optimisation")
    options = parser.parse_args()
    with Site({"/": "<title>Installed</title><p>Hello"}) as site:
        for way in options.only.split(","):
            if way not in ("wheel", "git", "cargo"):
                parser.error(f"there is no way called {way}")
            with tempfile.TemporaryDirectory() as prefix:
                install(way, Path(prefix), options.debug)
                check(Path(prefix), site.url("/"))
            print(f"install: {way} works")


if __name__ == "__main__":
    main()
