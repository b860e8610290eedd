"""Signs in and scrapes as a model would, by the refs of Playwright MCP: playwright_mcp.py ENDPOINT SHOP"""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

endpoint, shop = sys.argv[1:]
scratch = tempfile.TemporaryDirectory()
server = subprocess.Popen(
    ["node", Path(__file__).parent / "node_modules/@playwright/mcp/cli.js", "--cdp-endpoint", endpoint],
    cwd=scratch.name,
    stdin=subprocess.PIPE,
    stdout=subprocess.PIPE,
    text=True,
)


def send(**message: Any) -> None:
    print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)


def request(method: str, **params: Any) -> Any:
    send(id=1, method=method, params=params)
    assert server.stdout
    return next(answer["result"] for answer in map(json.loads, server.stdout) if answer.get("id") == 1)


def tool(name: str, **arguments: Any) -> str:
    result = request("tools/call", name=f"browser_{name}", arguments=arguments)
    assert not result.get("isError"), result
    return "\n".join(block["text"] for block in result["content"])


def ref(role: str, name: str) -> str:
    snapshot = tool("snapshot")
    found = re.search(rf'{role} "{name}".*\[ref=(\w+)\]', snapshot)
    assert found, snapshot
    return found[1]


with scratch, server:
    client = {"name": "check", "version": "1"}
    request("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
    send(method="notifications/initialized")
    tool("navigate", url=shop)
    tool("type", target=ref("textbox", "Name"), text="ada")
    tool("type", target=ref("textbox", "Password"), text="sesame", submit=True)
    tool("wait_for", text="More")
    tool("click", target=ref("button", "More"))
    tool("wait_for", text="chart")
    print(json.dumps(re.findall(r"listitem \[ref=\w+\]: (.*)", tool("snapshot"))))
