#!/usr/bin/env python3
"""Whole tasks over MCP's core profile, on Django's admin and Roundup, with scripts off and on.

The agent here knows only what the replies tell it. Each task's calls and reply bytes are printed.
"""

import json
import re
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from harness import Stdio, Tally, clean_env, make_parser
from servers import PASSWORD, USER, django_admin, roundup_tracker, serving

HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "tasks", "version": "1"}}
PAPERS = b"Seaworthy until June.\n"


class Agent:
    def __init__(self, mcp: Stdio, scripts: bool) -> None:
        mcp("initialize", **HELLO)
        mcp.write(json.dumps({"jsonrpc": "2.0", "method": "notifications/initialized"}))
        self.mcp, self.scripts = mcp, scripts
        self.listed = {tool["name"] for tool in mcp("tools/list")["tools"]}
        self.calls = self.bytes = 0

    def text(self, tool: str, /, **arguments: Any) -> str:
        assert tool in self.listed, f"{tool} is not in the core profile"
        result = self.mcp("tools/call", name=tool, arguments=arguments)
        assert not result.get("isError"), result
        self.calls += 1
        self.bytes += sum(len(block["text"].encode()) for block in result["content"])
        return str(result["content"][0]["text"])

    def call(self, tool: str, /, **arguments: Any) -> Any:
        result = json.loads(self.text(tool, **arguments))
        assert isinstance(result, list) or result.get("ok", True), result
        return result

    def open(self, url: str) -> None:
        assert self.call("navigate", url=url, exec_scripts=self.scripts)["escalation"] is None

    def click_link(self, text: str) -> Any:
        found = self.call("find_text", text=text, selector="a", exact=True, limit=1)
        assert found, f"no link says {text}"
        return self.call("click", ref=found[0]["ref"])

    def fill(self, fields: dict[str, Any]) -> str:
        """Submits a form, and returns the text that the answer added."""
        return " ".join(self.call("fill", fields=fields, submit=True)["changes"].get("appeared", []))


def expect(text: str, pattern: str, never: str = "(?!)") -> None:
    assert re.search(pattern, text) and not re.search(never, text), f"wanted /{pattern}/ in: {text[:1500]}"


def on_django(agent: Agent, origin: str, name: str) -> Iterator[str]:
    agent.open(f"{origin}/admin/")
    agent.fill({"Username": USER, "Password": PASSWORD})
    yield "log in"
    agent.click_link("Boats")
    agent.fill({"Search": "Tern"})
    expect(agent.text("read"), "Tern 095", never="Gull|Tern 100")
    yield "search"
    agent.click_link("2")
    expect(agent.text("read"), "Tern 100", never="Tern 095")
    yield "next page"
    agent.click_link("Add boat")
    expect(agent.text("snapshot", interactive=True), "Papers")
    expect(agent.fill({"Name": "Tern 000", "Rig": "Ketch", "Papers": "papers.txt"}), "already exists")
    yield "meet a validation error"
    expect(agent.fill({"Name": name, "Papers": "papers.txt"}), "added successfully")
    assert django_admin.stored(name) == ("ketch", PAPERS)
    yield "recover and create"


def on_roundup(agent: Agent, origin: str, name: str, tracker: Path) -> Iterator[str]:
    agent.open(origin)
    expect(agent.fill({"__login_name": USER, "__login_password": PASSWORD}), f"Welcome {USER}")
    yield "log in"
    agent.fill({"@search_text": "leak"})
    first = agent.text("read")
    expect(first, "Leak in hull", never="Rust")
    yield "search"
    agent.click_link("next >>")
    seen = {*re.findall(r"Leak in hull \d+", first + agent.text("read"))}
    assert len(seen) == 60, f"the two pages show {len(seen)} of 60 issues"
    yield "next page"
    agent.click_link("Create New")
    expect(agent.text("snapshot", interactive=True), "urgent")
    expect(agent.fill({"title": name, "@file": "papers.txt"}), "priority not supplied")
    yield "meet a validation error"
    expect(agent.fill({"priority": "urgent", "@file": "papers.txt"}), r"issue \d+ created")
    assert roundup_tracker.stored(tracker, name) == ("urgent", PAPERS)
    yield "recover and create"


def run(tally: Tally, area: str, agent: Agent, tasks: Iterator[str]) -> None:
    try:
        for task in tasks:
            print(f"{area:<22}{task:<26}{agent.calls:>3} calls{agent.bytes:>7} bytes")
            agent.calls = agent.bytes = 0
            tally.add(area, task, "")
    except AssertionError as error:
        tally.add(area, "the next task", f"{error!s:.2000}" or "an assertion failed")


def main() -> int:
    binary, tally = make_parser(__doc__, cases=False).parse_args().binary, Tally()
    with tempfile.TemporaryDirectory() as home:
        folder, tracker = Path(home), Path(home, "tracker")
        (folder / "papers.txt").write_bytes(PAPERS)
        command = [binary, "--mcp", "--mcp-profile", "core", "--files", home]
        with (
            serving(lambda _: django_admin.make(folder)) as django,
            serving(lambda origin: roundup_tracker.make(tracker, origin)) as roundup,
        ):
            for scripts, mode, name in (False, "static", "Petrel"), (True, "scripts", "Puffin"):
                with Stdio(command, clean_env(home)) as mcp:
                    agent = Agent(mcp, scripts)
                    run(tally, f"django, {mode}", agent, on_django(agent, django, name))
                    run(tally, f"roundup, {mode}", agent, on_roundup(agent, roundup, name, tracker))
    return tally.finish()


if __name__ == "__main__":
    sys.exit(main())
