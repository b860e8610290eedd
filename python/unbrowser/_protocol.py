"""JSON-RPC as both clients speak it, without any I/O."""

import json
import os
import warnings
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote_plus, urljoin

RESULT_PAGES = {
    "ddg": "https://html.duckduckgo.com/html/?q=",
    "bing": "https://www.bing.com/search?q=",
    "brave": "https://search.brave.com/search?q=",
}


class UnbrowserError(Exception):
    """A call failed. `kind` is the server's `error.data.kind`, or `process` if there is no child."""

    def __init__(self, message: str, kind: str = "process", code: int | None = None) -> None:
        super().__init__(message)
        self.kind = kind
        self.code = code


class Conversation:
    """Pairs each reply with its request, and remembers the page's URL and why the session ended."""

    def __init__(self) -> None:
        self._last_id = 0
        self._url: str | None = None
        self.ended: str | None = None

    def end(self, reason: str) -> UnbrowserError:
        self.ended = self.ended or reason
        return UnbrowserError(f"{self.ended}; start a new client")

    def request(self, method: str, params: Mapping[str, Any]) -> bytes:
        if self.ended:
            raise self.end(self.ended)
        self._last_id += 1
        given = {name: value for name, value in params.items() if value is not None}
        message = {"id": self._last_id, "method": method, "params": given}
        return json.dumps(message, allow_nan=False, default=os.fspath).encode() + b"\n"

    def result(self, line: bytes) -> Any:
        if not line.endswith(b"\n"):
            raise self.end("the unbrowser process ended")
        reply = json.loads(line)
        # A request that could not be read is answered without its id.
        if reply["id"] not in (self._last_id, None):
            raise self.end("the unbrowser process answered another request")
        if error := reply.get("error"):
            raise UnbrowserError(error["message"], error["data"]["kind"], error["code"])
        if warning := reply.get("warning"):
            warnings.warn(warning, RuntimeWarning, stacklevel=4)
        return reply["result"]

    def follow(self, method: str, result: Any) -> None:
        """Notes the URL that a result reports. Only `eval` returns what the page chooses."""
        if method == "eval" or not isinstance(result, dict):
            return
        for report in (result if "status" in result else None, result.get("after"), result.get("changes")):
            if isinstance(report, dict) and report.get("url"):
                self._url = report["url"]

    @property
    def has_page(self) -> bool:
        return self._url is not None

    def absolute_url(self, href: str) -> str:
        if not href:
            raise UnbrowserError("the href is empty", "invalid_params")
        if self._url is None and "://" not in href:
            raise UnbrowserError(f"there is no page to resolve {href!r} against; navigate first", "no_page")
        return urljoin(self._url or "", href)


def results_page(query: str, engine: str) -> str:
    if engine not in RESULT_PAGES:
        raise UnbrowserError(f"unknown engine {engine!r}; use {', '.join(RESULT_PAGES)}", "invalid_params")
    return RESULT_PAGES[engine] + quote_plus(query)
