#!/usr/bin/env python3
"""Write the clients' method for each tool, from the executable's own table: generate.py BINARY."""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

PACKAGE = Path(__file__).parent / "unbrowser"
WIDTH = 110
# `search` was taken by unbrowser 0.0.21, where it opens a results page.
METHOD_NAMES = {"search": "web_search"}
PARAMETER_TYPES = {
    "string": "str",
    "integer": "int",
    "number": "float",
    "boolean": "bool",
    "array": "Sequence[Any]",
    "object": "Mapping[str, Any]",
}
RESULT_TYPES = {
    "r.Nav": "navigate",
    "r.Bundle": "open",
    "r.Document": "document",
    "list[r.SearchResult]": "search",
    "str": "read snapshot text_main text_clean body",
    "str | None": "text",
    "list[r.Match]": "query",
    "r.QueryDebug": "query_debug",
    "list[r.Element]": "query_text",
    "list[r.TextMatch]": "find_text",
    "r.TextAround": "text_around",
    "r.BlockMap": "blockmap",
    "r.Receipt": "click fill type submit press hover drag scroll back forward reload wait_for",
    "r.Tabs": "tabs",
    "list[r.LogLine]": "logs",
    "r.Activation": "activate",
    "r.Settled": "settle",
    "Any": "eval",
    "r.Extract": "extract",
    "r.Table | None": "extract_table table_to_json",
    "list[dict[str, str | None]]": "extract_list",
    "list[r.Card]": "extract_cards",
    "r.PageModel": "page_model",
    "r.Routes": "route_discover",
    "r.Discovery": "discover",
    "list[r.Capture]": "network_stores",
    "r.NetworkObjects": "network_extract",
    "r.Download": "download",
    "r.Screenshot": "screenshot",
    "r.CookiesAdded": "cookies_set",
    "list[r.Cookie]": "cookies_get",
    "r.Done": "network_stores_clear cookies_clear report_outcome",
    "r.State": "state_export state_import",
    "dict[str, Any]": "help",
}
HEADER = '''"""A method for each tool. Written by python/generate.py: do not edit."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, cast

from . import results as r


class {name}(ABC):
    @abstractmethod
    {define} call(self, method: str, /, **params: Any) -> Any: ...
'''


def read_table(binary: str) -> list[Any]:
    """Each tool's one-line description, with its full schema."""

    def ask(topics: list[str | None]) -> list[Any]:
        requests = "".join(json.dumps({"method": "help", "params": {"topic": t}}) + "\n" for t in topics)
        done = subprocess.run([binary], input=requests.encode(), capture_output=True, check=True)
        return [json.loads(line)["result"]["tools"] for line in done.stdout.splitlines()]

    [tools] = ask([None])
    details = ask([tool["name"] for tool in tools])
    return [
        tool | {"inputSchema": about[0]["inputSchema"]} for tool, about in zip(tools, details, strict=True)
    ]


def parameter(name: str, schema: dict[str, Any], required: bool) -> str:
    kind = PARAMETER_TYPES.get(schema.get("type", ""), "Any")
    if required:
        return f"{name}: {kind}"
    default = schema.get("default")
    if default is None:
        return f"{name}: {kind} | None = None"
    return f"{name}: {kind} = {json.dumps(default) if isinstance(default, str) else default}"


def wrapped(indent: str, start: str, items: list[str], end: str) -> str:
    one_line = f"{indent}{start}{', '.join(items)}{end}"
    if len(one_line) <= WIDTH:
        return one_line
    return "\n".join([indent + start, *(f"{indent}    {item}," for item in items), indent + end])


def method(tool: dict[str, Any], is_async: bool) -> str:
    name, schema = tool["name"], tool["inputSchema"]
    required = schema.get("required", [])
    names = sorted(schema["properties"], key=lambda key: key not in required)
    parameters = [parameter(key, schema["properties"][key], key in required) for key in names]
    [result] = [kind for kind, tools in RESULT_TYPES.items() if name in tools.split()]
    define, wait = ("async def", "await ") if is_async else ("def", "")
    returned = "result" if result == "Any" else f'cast("{result}", result)'
    return "\n".join(
        [
            wrapped(
                " " * 4, f"{define} {METHOD_NAMES.get(name, name)}(", ["self", *parameters], f") -> {result}:"
            ),
            f'        """{tool["description"]}"""',
            wrapped(
                " " * 8, f"result = {wait}self.call(", [f'"{name}"', *(f"{key}={key}" for key in names)], ")"
            ),
            f"        return {returned}\n",
        ]
    )


def modules(binary: str) -> dict[Path, str]:
    table = read_table(binary)
    flavours = [("_tools.py", "Tools", "def", False), ("_async_tools.py", "AsyncTools", "async def", True)]
    return {
        PACKAGE / file: "\n".join(
            [HEADER.format(name=name, define=define), *(method(t, is_async) for t in table)]
        )
        for file, name, define, is_async in flavours
    }


if __name__ == "__main__":
    for path, source in modules(sys.argv[1]).items():
        path.write_text(source, encoding="utf-8")
