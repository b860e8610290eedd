"""A method for each tool. Written by python/generate.py: do not edit."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, cast

from . import results as r


class Tools(ABC):
    @abstractmethod
    def call(self, method: str, /, **params: Any) -> Any: ...

    def navigate(
        self,
        url: str,
        exec_scripts: bool | None = None,
        include_ascii: bool | None = None,
        auto_scripts: bool | None = None,
        headers: Mapping[str, Any] | None = None,
        html: str | None = None,
        query: str | None = None,
        engine: str | None = None,
    ) -> r.Nav:
        """Load a URL: what is there, with refs, and any fault."""
        result = self.call(
            "navigate",
            url=url,
            exec_scripts=exec_scripts,
            include_ascii=include_ascii,
            auto_scripts=auto_scripts,
            headers=headers,
            html=html,
            query=query,
            engine=engine,
        )
        return cast("r.Nav", result)

    def open(
        self,
        url: str,
        goal: str | None = None,
        exec_scripts: bool | None = None,
        discover_limit: int = 12,
        cards_limit: int = 10,
        include_page_model: bool | None = None,
        engine: str | None = None,
    ) -> r.Bundle:
        """Load a URL: its start as Markdown, routes, cards, advice."""
        result = self.call(
            "open",
            url=url,
            goal=goal,
            exec_scripts=exec_scripts,
            discover_limit=discover_limit,
            cards_limit=cards_limit,
            include_page_model=include_page_model,
            engine=engine,
        )
        return cast("r.Bundle", result)

    def web_search(self, query: str, count: int = 5, engine: str | None = None) -> list[r.SearchResult]:
        """Search the web: title, URL and snippet."""
        result = self.call("search", query=query, count=count, engine=engine)
        return cast("list[r.SearchResult]", result)

    def read(
        self,
        url: str | None = None,
        selector: str | None = None,
        ref: str | None = None,
        outline: bool | None = None,
        section: str | None = None,
        full: bool | None = None,
        include_hidden: bool | None = None,
        exec_scripts: bool | None = None,
        query: str | None = None,
        max_chars: int | None = None,
        pages: str | None = None,
        links: bool | None = None,
        images: bool | None = None,
        engine: str | None = None,
    ) -> str:
        """The main content as Markdown, or the passages that answer `query`."""
        result = self.call(
            "read",
            url=url,
            selector=selector,
            ref=ref,
            outline=outline,
            section=section,
            full=full,
            include_hidden=include_hidden,
            exec_scripts=exec_scripts,
            query=query,
            max_chars=max_chars,
            pages=pages,
            links=links,
            images=images,
            engine=engine,
        )
        return cast("str", result)

    def document(
        self,
        url: str | None = None,
        selector: str | None = None,
        ref: str | None = None,
        outline: bool | None = None,
        section: str | None = None,
        full: bool | None = None,
        include_hidden: bool | None = None,
        exec_scripts: bool | None = None,
        query: str | None = None,
        max_chars: int | None = None,
        pages: str | None = None,
        links: bool | None = None,
        images: bool | None = None,
        engine: str | None = None,
    ) -> r.Document:
        """The content with its title, author, dates and links."""
        result = self.call(
            "document",
            url=url,
            selector=selector,
            ref=ref,
            outline=outline,
            section=section,
            full=full,
            include_hidden=include_hidden,
            exec_scripts=exec_scripts,
            query=query,
            max_chars=max_chars,
            pages=pages,
            links=links,
            images=images,
            engine=engine,
        )
        return cast("r.Document", result)

    def snapshot(
        self,
        interactive: bool | None = None,
        ref: str | None = None,
        selector: str | None = None,
        url: str | None = None,
        include_hidden: bool | None = None,
        exec_scripts: bool | None = None,
    ) -> str:
        """The accessibility tree: role, name, state and ref per line."""
        result = self.call(
            "snapshot",
            interactive=interactive,
            ref=ref,
            selector=selector,
            url=url,
            include_hidden=include_hidden,
            exec_scripts=exec_scripts,
        )
        return cast("str", result)

    def query(self, selector: str) -> list[r.Match]:
        """Elements matching a CSS selector: ref, tag, attrs, text."""
        result = self.call("query", selector=selector)
        return cast("list[r.Match]", result)

    def click(
        self,
        ref: str,
        count: int | None = None,
        button: str | None = None,
        modifiers: Sequence[Any] | None = None,
        files: Sequence[Any] | None = None,
        confirm: bool | None = None,
        prompt: str | None = None,
    ) -> r.Receipt:
        """Click an element. Follows links, submits forms, toggles boxes."""
        result = self.call(
            "click",
            ref=ref,
            count=count,
            button=button,
            modifiers=modifiers,
            files=files,
            confirm=confirm,
            prompt=prompt,
        )
        return cast("r.Receipt", result)

    def fill(
        self,
        fields: Mapping[str, Any],
        submit: bool | None = None,
        form: str | None = None,
        confirm: bool | None = None,
        prompt: str | None = None,
    ) -> r.Receipt:
        """Set form fields {label, name or ref: value}; optionally submit."""
        result = self.call("fill", fields=fields, submit=submit, form=form, confirm=confirm, prompt=prompt)
        return cast("r.Receipt", result)

    def type(self, ref: str, text: str, confirm: bool | None = None, prompt: str | None = None) -> r.Receipt:
        """Replace a field's value, or pick a select's option."""
        result = self.call("type", ref=ref, text=text, confirm=confirm, prompt=prompt)
        return cast("r.Receipt", result)

    def submit(self, ref: str, confirm: bool | None = None, prompt: str | None = None) -> r.Receipt:
        """Submit a form."""
        result = self.call("submit", ref=ref, confirm=confirm, prompt=prompt)
        return cast("r.Receipt", result)

    def press(
        self,
        key: str,
        ref: str | None = None,
        confirm: bool | None = None,
        prompt: str | None = None,
    ) -> r.Receipt:
        """Press a key, such as Enter, Tab or Escape."""
        result = self.call("press", key=key, ref=ref, confirm=confirm, prompt=prompt)
        return cast("r.Receipt", result)

    def hover(self, ref: str, confirm: bool | None = None, prompt: str | None = None) -> r.Receipt:
        """Move the pointer over an element."""
        result = self.call("hover", ref=ref, confirm=confirm, prompt=prompt)
        return cast("r.Receipt", result)

    def drag(self, ref: str, to: str, confirm: bool | None = None, prompt: str | None = None) -> r.Receipt:
        """Drag one element onto another."""
        result = self.call("drag", ref=ref, to=to, confirm=confirm, prompt=prompt)
        return cast("r.Receipt", result)

    def scroll(
        self,
        ref: str | None = None,
        pages: float | None = None,
        confirm: bool | None = None,
        prompt: str | None = None,
    ) -> r.Receipt:
        """Scroll to wake lazy content."""
        result = self.call("scroll", ref=ref, pages=pages, confirm=confirm, prompt=prompt)
        return cast("r.Receipt", result)

    def activate(
        self,
        ref: str | None = None,
        text: str | None = None,
        confirm: bool | None = None,
        prompt: str | None = None,
    ) -> r.Activation:
        """Click by ref or visible text, and classify the effect."""
        result = self.call("activate", ref=ref, text=text, confirm=confirm, prompt=prompt)
        return cast("r.Activation", result)

    def wait_for(
        self,
        text: str | None = None,
        selector: str | None = None,
        gone: bool | None = None,
        timeout_ms: int = 10000,
        confirm: bool | None = None,
        prompt: str | None = None,
    ) -> r.Receipt:
        """Wait until text or a selector is in the page."""
        result = self.call(
            "wait_for",
            text=text,
            selector=selector,
            gone=gone,
            timeout_ms=timeout_ms,
            confirm=confirm,
            prompt=prompt,
        )
        return cast("r.Receipt", result)

    def settle(self, max_ms: int = 2000, max_iters: int = 50) -> r.Settled:
        """Let pending timers and requests finish."""
        result = self.call("settle", max_ms=max_ms, max_iters=max_iters)
        return cast("r.Settled", result)

    def eval(self, code: str) -> Any:
        """Run JavaScript in the page; returns the last value."""
        result = self.call("eval", code=code)
        return result

    def back(
        self,
        resubmit: bool | None = None,
        confirm: bool | None = None,
        prompt: str | None = None,
    ) -> r.Receipt:
        """Go to the previous page."""
        result = self.call("back", resubmit=resubmit, confirm=confirm, prompt=prompt)
        return cast("r.Receipt", result)

    def forward(
        self,
        resubmit: bool | None = None,
        confirm: bool | None = None,
        prompt: str | None = None,
    ) -> r.Receipt:
        """Go to the next page, after back."""
        result = self.call("forward", resubmit=resubmit, confirm=confirm, prompt=prompt)
        return cast("r.Receipt", result)

    def reload(
        self,
        exec_scripts: bool | None = None,
        resubmit: bool | None = None,
        confirm: bool | None = None,
        prompt: str | None = None,
        engine: str | None = None,
    ) -> r.Receipt:
        """Load the page again."""
        result = self.call(
            "reload",
            exec_scripts=exec_scripts,
            resubmit=resubmit,
            confirm=confirm,
            prompt=prompt,
            engine=engine,
        )
        return cast("r.Receipt", result)

    def tabs(
        self,
        open: str | None = None,
        select: str | None = None,
        close: str | None = None,
        engine: str | None = None,
    ) -> r.Tabs:
        """List the tabs, after opening, selecting or closing one."""
        result = self.call("tabs", open=open, select=select, close=close, engine=engine)
        return cast("r.Tabs", result)

    def logs(
        self,
        filter: str | None = None,
        kind: str | None = None,
        all: bool | None = None,
        limit: int = 50,
    ) -> list[r.LogLine]:
        """The page's console, errors and requests, newest last."""
        result = self.call("logs", filter=filter, kind=kind, all=all, limit=limit)
        return cast("list[r.LogLine]", result)

    def query_debug(self, selector: str, limit: int = 10) -> r.QueryDebug:
        """Why a selector misses, and what the page has."""
        result = self.call("query_debug", selector=selector, limit=limit)
        return cast("r.QueryDebug", result)

    def query_text(
        self,
        text: str,
        selector: str | None = None,
        exact: bool | None = None,
        limit: int = 20,
        include_hidden: bool | None = None,
    ) -> list[r.Element]:
        """Elements that hold a visible text."""
        result = self.call(
            "query_text",
            text=text,
            selector=selector,
            exact=exact,
            limit=limit,
            include_hidden=include_hidden,
        )
        return cast("list[r.Element]", result)

    def find_text(
        self,
        text: str,
        selector: str | None = None,
        exact: bool | None = None,
        limit: int = 20,
        include_hidden: bool | None = None,
        context_chars: int = 80,
    ) -> list[r.TextMatch]:
        """Find visible text, with context and refs."""
        result = self.call(
            "find_text",
            text=text,
            selector=selector,
            exact=exact,
            limit=limit,
            include_hidden=include_hidden,
            context_chars=context_chars,
        )
        return cast("list[r.TextMatch]", result)

    def text_around(
        self,
        ref: str | None = None,
        text: str | None = None,
        selector: str | None = None,
        context_chars: int = 400,
    ) -> r.TextAround:
        """The text before and after a ref or a text."""
        result = self.call("text_around", ref=ref, text=text, selector=selector, context_chars=context_chars)
        return cast("r.TextAround", result)

    def text(self, selector: str | None = None) -> str | None:
        """Raw textContent of the first match."""
        result = self.call("text", selector=selector)
        return cast("str | None", result)

    def text_main(self, include_hidden: bool | None = None) -> str:
        """The main content as plain text."""
        result = self.call("text_main", include_hidden=include_hidden)
        return cast("str", result)

    def text_clean(
        self,
        selector: str | None = None,
        max_chars: int | None = None,
        include_hidden: bool | None = None,
    ) -> str:
        """Visible text of a selection or the main content."""
        result = self.call(
            "text_clean",
            selector=selector,
            max_chars=max_chars,
            include_hidden=include_hidden,
        )
        return cast("str", result)

    def blockmap(self) -> r.BlockMap:
        """The page map as it is now."""
        result = self.call("blockmap")
        return cast("r.BlockMap", result)

    def body(self) -> str:
        """The source of the last response."""
        result = self.call("body")
        return cast("str", result)

    def extract(self, strategy: str | None = None) -> r.Extract:
        """Structured data embedded in the page."""
        result = self.call("extract", strategy=strategy)
        return cast("r.Extract", result)

    def extract_table(
        self,
        selector: str | None = None,
        include_hidden: bool | None = None,
    ) -> r.Table | None:
        """A table as headers and rows."""
        result = self.call("extract_table", selector=selector, include_hidden=include_hidden)
        return cast("r.Table | None", result)

    def table_to_json(
        self,
        selector: str | None = None,
        include_hidden: bool | None = None,
    ) -> r.Table | None:
        """As extract_table; by default the first table."""
        result = self.call("table_to_json", selector=selector, include_hidden=include_hidden)
        return cast("r.Table | None", result)

    def extract_list(
        self,
        item_selector: str,
        fields: Mapping[str, Any],
        limit: int = 1000,
    ) -> list[dict[str, str | None]]:
        """One record per matching item, by field selectors."""
        result = self.call("extract_list", item_selector=item_selector, fields=fields, limit=limit)
        return cast("list[dict[str, str | None]]", result)

    def extract_cards(
        self,
        selector: str | None = None,
        kind: str | None = None,
        limit: int = 50,
    ) -> list[r.Card]:
        """Repeated items with title, URL and price."""
        result = self.call("extract_cards", selector=selector, kind=kind, limit=limit)
        return cast("list[r.Card]", result)

    def page_model(
        self,
        goal: str | None = None,
        types: Sequence[Any] | None = None,
        limit: int = 50,
    ) -> r.PageModel:
        """Forms, cards, tables and links, ranked for a goal."""
        result = self.call("page_model", goal=goal, types=types, limit=limit)
        return cast("r.PageModel", result)

    def route_discover(self, goal: str | None = None, limit: int = 30) -> r.Routes:
        """Links and search URLs, ranked for a goal."""
        result = self.call("route_discover", goal=goal, limit=limit)
        return cast("r.Routes", result)

    def discover(
        self,
        url: str | None = None,
        goal: str | None = None,
        exec_scripts: bool | None = None,
        same_origin: bool | None = None,
        include_network: bool = True,
        limit: int = 50,
        debug: bool | None = None,
        engine: str | None = None,
    ) -> r.Discovery:
        """Routes, forms and API endpoints of a page."""
        result = self.call(
            "discover",
            url=url,
            goal=goal,
            exec_scripts=exec_scripts,
            same_origin=same_origin,
            include_network=include_network,
            limit=limit,
            debug=debug,
            engine=engine,
        )
        return cast("r.Discovery", result)

    def network_stores(
        self,
        limit: int = 20,
        host: str | None = None,
        nav_id: str | None = None,
    ) -> list[r.Capture]:
        """JSON responses to the page's fetch and XHR calls."""
        result = self.call("network_stores", limit=limit, host=host, nav_id=nav_id)
        return cast("list[r.Capture]", result)

    def network_extract(
        self,
        query: str | None = None,
        types: Sequence[Any] | None = None,
        host: str | None = None,
        nav_id: str | None = None,
        limit: int = 50,
    ) -> r.NetworkObjects:
        """Objects in captured JSON, ranked for a query."""
        result = self.call("network_extract", query=query, types=types, host=host, nav_id=nav_id, limit=limit)
        return cast("r.NetworkObjects", result)

    def network_stores_clear(self) -> r.Done:
        """Forget all captured responses."""
        result = self.call("network_stores_clear")
        return cast("r.Done", result)

    def download(self, url: str | None = None, ref: str | None = None, path: str | None = None) -> r.Download:
        """Save a URL, a link, or the page's latest file."""
        result = self.call("download", url=url, ref=ref, path=path)
        return cast("r.Download", result)

    def screenshot(
        self,
        path: str | None = None,
        ref: str | None = None,
        full: bool | None = None,
    ) -> r.Screenshot:
        """A PNG of the page or of an element. Needs Chrome."""
        result = self.call("screenshot", path=path, ref=ref, full=full)
        return cast("r.Screenshot", result)

    def cookies_set(self, cookies: Sequence[Any], url: str | None = None) -> r.CookiesAdded:
        """Add cookies: Set-Cookie strings or objects."""
        result = self.call("cookies_set", cookies=cookies, url=url)
        return cast("r.CookiesAdded", result)

    def cookies_get(self) -> list[r.Cookie]:
        """List all cookies, with values."""
        result = self.call("cookies_get")
        return cast("list[r.Cookie]", result)

    def cookies_clear(self) -> r.Done:
        """Delete all cookies."""
        result = self.call("cookies_clear")
        return cast("r.Done", result)

    def state_export(self, path: str | None = None) -> r.State:
        """Cookies and storage as Playwright storageState."""
        result = self.call("state_export", path=path)
        return cast("r.State", result)

    def state_import(self, path: str | None = None, state: Mapping[str, Any] | None = None) -> r.State:
        """Load a login: storageState, cookies.txt or cookie JSON."""
        result = self.call("state_import", path=path, state=state)
        return cast("r.State", result)

    def report_outcome(
        self,
        navigation_id: str,
        success: bool,
        quality: float | None = None,
        error: str | None = None,
        task_id: str | None = None,
        task_class: str | None = None,
    ) -> r.Done:
        """Log how a navigation served its task."""
        result = self.call(
            "report_outcome",
            navigation_id=navigation_id,
            success=success,
            quality=quality,
            error=error,
            task_id=task_id,
            task_class=task_class,
        )
        return cast("r.Done", result)

    def help(self, topic: str | None = None) -> dict[str, Any]:
        """List all tools, or explain a tool or group with examples."""
        result = self.call("help", topic=topic)
        return cast("dict[str, Any]", result)
