"""`SmartClient`: one call from a URL or a query to something an agent can use."""

from __future__ import annotations

import re
from typing import Any

from ._client import Client
from ._protocol import UnbrowserError
from .results import Bundle, SearchResult

# One word that has a scheme, or starts with a dotted host name, localhost or a path.
URL_LIKE = re.compile(r"(https?://\S+|(localhost|[\w-]+(\.[\w-]+)+)(:\d+)?([/?#]\S*)?|/\S*)", re.IGNORECASE)
BRAVE_IS_BUSY = re.compile(r"Brave Search.*(rate limit|HTTP 503)")


class SmartClient(Client):
    """A `Client` with the entry points of unbrowser 0.0.21's class of this name."""

    def search(self, query: str, engine: str = "brave", count: int = 10) -> Any:
        """A list of results; with another `engine`, that engine's page."""
        return self.search_brave(query, count) if engine == "brave" else super().search(query, engine)

    def search_brave(self, query: str, count: int = 10) -> list[SearchResult]:
        """Results from the configured service, or from DuckDuckGo when Brave's rate limit is reached."""
        try:
            return self.web_search(query, count)
        except UnbrowserError as error:
            if not BRAVE_IS_BUSY.match(str(error)):
                raise
            return self.web_search(query, count, "duckduckgo")

    entry_search = search_brave

    def navigate_auto(
        self,
        url: str,
        goal: str | None = None,
        exec_scripts: bool = False,
        discover_limit: int = 12,
        cards_limit: int = 10,
        include_page_model: bool = False,
        timeout: float = 8.0,
    ) -> Bundle:
        """The `open` tool, for a URL that may be relative or lack a scheme.

        `timeout` is ignored: the whole call is bounded by the client's `timeout_ms`.
        """
        if "://" not in url:
            url = self.make_absolute_url(url) if self._conversation.has_page else f"https://{url}"
        return self.open(
            url,
            goal=goal,
            exec_scripts=exec_scripts,
            discover_limit=discover_limit,
            cards_limit=cards_limit,
            include_page_model=include_page_model,
        )

    entry_navigate = navigate_auto

    def run(self, task: str, **options: Any) -> Any:
        """Opens `task` if it looks like a URL, and otherwise searches for it."""
        task = task.strip()
        if not URL_LIKE.fullmatch(task):
            return self.search(task, **options)
        names_a_host = "://" not in task and not task.startswith("/")
        return self.navigate_auto(f"https://{task}" if names_a_host else task, **options)

    def help(self, topic: str | None = None) -> dict[str, Any]:
        """`{group: {tool: {when, example}}}`, for every tool or those of one topic."""
        overview = super().help()
        tools = {tool["name"]: tool for tool in (super().help(topic) if topic else overview)["tools"]}
        groups = {
            group: {
                name: {"when": tools[name]["description"], "example": tools[name]["example"]}
                for name in names
                if name in tools
            }
            for group, names in overview["catalog"].items()
        }
        return {group: members for group, members in groups.items() if members}


def run(task: str, **options: Any) -> Any:
    """`SmartClient.run` in a session of its own."""
    with SmartClient() as client:
        return client.run(task, **options)
