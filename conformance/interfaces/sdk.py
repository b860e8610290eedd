#!/usr/bin/env python3
"""Log in with the official MCP SDK clients: on stdio and over `serve`, in both generations of the protocol.

Needs `mcp` from PyPI, and `npm ci` in this folder.
"""

import asyncio
import json
import re
import subprocess
from pathlib import Path
from typing import Any

import httpx2
from common import environment, listening, login_site, make_parser
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

TOKEN = "a-token-for-this-check"
CROWD = 100
GENERATIONS = {"legacy": "2025-11-25", "auto": "2026-07-28"}


class Agent:
    """Calls tools as a model would, passing back the session handle once it is given one."""

    def __init__(self, client: Client) -> None:
        self.client = client
        self.shared: dict[str, str] = {}

    async def call(self, tool: str, **arguments: Any) -> Any:
        result = await self.client.call_tool(tool, arguments | self.shared)
        texts = [block.text for block in result.content if block.type == "text"]
        assert not result.is_error, texts
        if handle := re.search(r'pass session "(\w+)"', texts[-1]):
            self.shared["session"] = handle[1]
        return json.loads(texts[0])


async def log_in(server: Any, mode: str, site: str, user: str, everyone: asyncio.Barrier) -> None:
    async with Client(server, mode=mode) as client:
        assert client.protocol_version == GENERATIONS[mode], client.protocol_version
        assert {"navigate", "fill"} <= {tool.name for tool in (await client.list_tools()).tools}
        agent = Agent(client)
        await agent.call("navigate", url=site)
        await agent.call("fill", fields={"Name": user, "Password": "sesame"}, submit=True)
        await everyone.wait()
        page = await agent.call("navigate", url=f"{site}/account")
        assert page["blockmap"]["headings"][0]["text"] == f"user={user}", page


async def check(binary: str, site: str, url: str) -> None:
    async def over_http(mode: str, user: str, everyone: asyncio.Barrier) -> None:
        headers = {"Authorization": f"Bearer {TOKEN}"}
        async with httpx2.AsyncClient(headers=headers, timeout=120, trust_env=False) as http:
            await log_in(streamable_http_client(url, http_client=http), mode, site, user, everyone)

    stdio = StdioServerParameters(command=binary, args=["--mcp", "--mcp-profile", "core"], env=environment())
    for mode, revision in GENERATIONS.items():
        await log_in(stdio, mode, site, "ann", asyncio.Barrier(1))
        everyone = asyncio.Barrier(CROWD)
        await asyncio.gather(*(over_http(mode, f"user{n}", everyone) for n in range(CROWD)))
        print(f"Python SDK, {revision}: a login on stdio, and {CROWD} at once over HTTP")


def main() -> None:
    binary = make_parser(__doc__, cases=False).parse_args().binary
    with login_site() as site, listening(binary, "serve", "--allow-private", "--token", TOKEN) as (url, _):
        asyncio.run(check(binary, site.names["site"], url))
        script = Path(__file__).with_suffix(".mjs")
        subprocess.run(
            ["node", script, binary, site.names["site"], url, TOKEN], env=environment(), check=True
        )


if __name__ == "__main__":
    main()
