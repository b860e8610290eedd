#!/usr/bin/env python3
"""Run the shell transcripts of the README and the guide, and the examples: guide.py BINARY [--update]."""

import difflib
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parent.parent.parent
TRANSCRIPT = re.compile(r"(?<=```console\n).*?(?=```)", re.DOTALL)
SHOWN_ORIGIN = "http://127.0.0.1:8940"


def output_of(command: str, origin: str, env: dict[str, str]) -> str:
    done = subprocess.run(
        command.replace(SHOWN_ORIGIN, origin),
        shell=True,
        cwd=ROOT,
        env=env,
        text=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        timeout=60,
        check=False,
    )
    return done.stdout.replace(origin, SHOWN_ORIGIN)


def is_true(page: Path, origin: str, env: dict[str, str], update: bool) -> bool:
    def replay(transcript: re.Match[str]) -> str:
        commands = re.findall(r"^\$ (.*)", transcript[0], re.MULTILINE)
        return "".join(f"$ {command}\n{output_of(command, origin, env)}" for command in commands)

    written = page.read_text()
    real = TRANSCRIPT.sub(replay, written)
    if update:
        page.write_text(real)
    sys.stdout.writelines(difflib.unified_diff(written.splitlines(True), real.splitlines(True), page.name))
    return update or real == written


def main() -> int:
    binary, update = Path(sys.argv[1]).resolve(), "--update" in sys.argv
    serve = [sys.executable, str(ROOT / "examples/harbour/serve.py"), "0"]
    with (
        tempfile.TemporaryDirectory() as home,
        subprocess.Popen(serve, stdout=subprocess.PIPE, text=True) as site,
    ):
        assert site.stdout
        origin = site.stdout.readline().strip()
        Path(home, "unbrowser").symlink_to(binary)
        env = os.environ | {
            "PATH": f"{home}:{os.environ['PATH']}",
            "PYTHONPATH": str(ROOT / "python"),
            "UNBROWSER_SESSION_DIR": home,
        }
        try:
            verdicts = [is_true(ROOT / page, origin, env, update) for page in ("README.md", "docs/guide.md")]
        finally:
            output_of("unbrowser session stop work", origin, env)
            site.terminate()
    print("guide:", "true" if all(verdicts) else "stale; run with --update, and read the prose again")
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
