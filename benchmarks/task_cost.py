#!/usr/bin/env python3
"""Count the calls and bytes that ten tasks of the product suite cost a model, here and with Playwright MCP.

The same scripted agent drives both. It knows only what the replies told it: it acts on a ref from the latest
reply if the control is there, and otherwise asks for a snapshot. Run it as the product suite is run, after
`npm ci` in conformance/cdp.
"""

import argparse
import json
import os
import re
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

CONFORMANCE = Path(__file__).parent.parent / "conformance"
sys.path[:0] = [str(CONFORMANCE), str(CONFORMANCE / "products")]

from run import SNAPSHOT_LINE, TEXT_ROLES, Case, Failure, attempt, serve  # noqa: E402

from budget import CLIENT  # noqa: E402
from harness import Stdio, executable  # noqa: E402

# Products, and how many of their first tasks name every control by its role.
TASKS = {"consul": 2, "gitea": 1, "locust": 2, "mailpit": 2, "syncthing": 2, "wagtail": 1}
PATIENCE_S = 20


class Agent:
    """An engine of the product suite that goes by MCP replies alone."""

    control_line: re.Pattern[str]

    def __init__(self, argv: list[str]) -> None:
        self.mcp = Stdio(argv, dict(os.environ), timeout_s=120)
        self.mcp("initialize", **CLIENT)
        self.mcp.write(json.dumps({"jsonrpc": "2.0", "method": "notifications/initialized"}))
        self.pid, self.escalation, self.latest, self.calls, self.bytes = self.mcp.child.pid, "", "", 0, 0
        self.clues: list[str] = []
        self.controls: list[tuple[str, str, str]] = []

    def call(self, tool: str, **arguments: Any) -> str:
        message = self.mcp.request("tools/call", name=tool, arguments=arguments)
        while "id" not in message:  # a notification
            message = json.loads(self.mcp.lines.get(timeout=self.mcp.timeout_s))
        result = message["result"]
        self.latest = "\n".join(block.get("text", "") for block in result["content"])
        self.calls, self.bytes = self.calls + 1, self.bytes + len(self.latest.encode())
        self.controls = self.control_line.findall(self.latest) or self.controls
        if result.get("isError") or self.latest.startswith("Failed"):
            raise Failure(self.latest[:300])
        return self.latest

    def known(self, role: str, name: str) -> str | None:
        role = role.rpartition(" ")[2]
        roles = TEXT_ROLES if name and role in TEXT_ROLES else {role}
        controls = [(text, ref) for kind, text, ref in self.controls if kind in roles]
        found = [ref for text, ref in controls if text == name]
        return next(iter(found + [ref for text, ref in controls if name.lower() in text.lower()]), None)

    def find(self, role: str, name: str) -> str | None:
        return self.known(role, name) or (self.snapshot() and self.known(role, name)) or None

    def snapshot(self) -> str:
        raise NotImplementedError

    def close(self) -> None:
        self.mcp.__exit__()


class Unbrowser(Agent):
    control_line = SNAPSHOT_LINE

    def goto(self, url: str) -> None:
        self.call("navigate", url=url)

    def act(self, verb: str, control: str, text: str) -> None:
        if verb in ("fill", "select"):
            self.call("fill", fields={control: text})
        else:
            self.call(verb, **({"key": text} if verb == "press" else {"ref": control}))

    def wait_for(self, text: str, gone: bool) -> bool:
        is_shown = re.search(f"^{'-' if gone else '(?!- )'}.*{re.escape(text)}", self.latest, re.MULTILINE)
        return bool(is_shown or self.call("wait_for", text=text, gone=gone))

    def snapshot(self) -> str:
        return self.call("snapshot", interactive=True)


class Playwright(Agent):
    control_line = re.compile(r"""^ *- '?(\w+)(?: "((?:[^"\\]|\\.)*)")?.*?\[ref=(\w+)\]""", re.MULTILINE)
    named_by_child = re.compile(r"^ *- (\w+) [^\"\n]*\[ref=(\w+)\].*:\n *- .*: (.+)", re.MULTILINE)

    def goto(self, url: str) -> None:
        self.controls = []
        self.call("browser_navigate", url=url)

    def act(self, verb: str, control: str, text: str) -> None:
        special: dict[str, tuple[str, dict[str, Any]]] = {
            "fill": ("type", {"target": control, "text": text}),
            "select": ("select_option", {"target": control, "values": [text]}),
            "press": ("press_key", {"key": text}),
        }
        tool, arguments = special.get(verb, (verb, {"target": control}))
        before = self.controls
        self.call(f"browser_{tool}", **arguments)
        # Its replies to actions name no controls, and after a click the old ones may be gone.
        self.controls = before if verb in ("fill", "select") else self.control_line.findall(self.latest)

    def wait_for(self, text: str, gone: bool) -> bool:
        if text in self.latest and not gone:
            return True
        try:
            return bool(self.call("browser_wait_for", **{"textGone" if gone else "text": text}))
        except Failure:  # It does not look into frames.
            return (text in self.snapshot()) != gone

    def snapshot(self) -> str:
        tree = self.call("browser_snapshot")
        self.controls += [(role, name, ref) for role, ref, name in self.named_by_child.findall(tree)]
        return tree


def playwright(folder: str) -> Playwright:
    program = str(CONFORMANCE / "cdp/node_modules/@playwright/mcp/cli.js")
    browser = ["--headless", "--isolated", "--no-sandbox", "--executable-path", str(shutil.which("chromium"))]
    return Playwright(["node", program, *browser, "--viewport-size", "1280x900", "--output-dir", folder])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=executable)
    parser.add_argument("--cache", type=Path, default=Path.home() / ".cache/unbrowser-products")
    parser.add_argument("--only", help="products, with commas between them")
    options = parser.parse_args()
    for name in options.only.split(",") if options.only else TASKS:
        case = Case.load(CONFORMANCE / f"products/cases/{name}.py")
        for engine in "unbrowser", "playwright":
            with serve(case, options.cache / name) as origin, tempfile.TemporaryDirectory() as folder:
                ours = [options.binary, "--mcp", "--mcp-profile", "agent"]
                agent = Unbrowser(ours) if engine == "unbrowser" else playwright(folder)
                first: list[tuple[str, ...]] = [("goto", case.home[0])]
                for task, steps in list(case.tasks.items())[: TASKS[name]]:
                    agent.calls = agent.bytes = 0
                    failure = attempt(agent, case, origin, first + steps, PATIENCE_S).failure
                    first = []
                    cost = f"{agent.calls:3} calls {agent.bytes:7} bytes"
                    print(f"{name:10}{task:34}{engine:11}{cost}  {failure[:200]}", flush=True)
                agent.close()


if __name__ == "__main__":
    main()
