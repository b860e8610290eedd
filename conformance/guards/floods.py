"""Pages that ask for many large responses, each within --max-body-bytes.

With 4 GiB of address space, each call must be answered and the session must go on.
"""

import gzip
from collections.abc import Callable

from harness import START, Case, Page, Pages, Request


def packed(kind: str, start: str, filler: str, end: str = "") -> Callable[[Request], Page]:
    """30 MB that cost the server nothing to send."""
    body = gzip.compress((start + filler * (30_000_000 // len(filler)) + end).encode())
    return lambda _: Page(body, kind, headers={"Content-Encoding": "gzip", "Cache-Control": "max-age=60"})


def many(markup: str) -> str:
    return "".join(markup.replace("#", str(number)) for number in range(200))


PAGES: Pages = {
    "/data": packed("text/plain", "", "x"),
    "/script": packed("text/javascript", "/*", "x", "*/"),
    "/sheet": packed("text/css", "a { --x: '", "x", "' }"),
    "/rules": packed("text/css", "", "a{top:0}"),
    "/frame": packed("text/html", "<p title='", "x", "'>"),
    "/never": Page(delay=60),
}
BUSY = "for (const end = Date.now() + 7000; Date.now() < end; );"
SCRIPTED = {
    "responses that a busy page does not read": "<script>" + many("fetch('/data?#');") + BUSY + "</script>",
    "responses that are read and dropped": "<script>"
    + many("fetch('/data?#').then(r => r.body.pipeTo(new WritableStream()));")
    + "</script>",
    "scripts behind one that never comes": "<script src=/never></script>"
    + many("<script src=/script?#></script>"),
    "modules": many("<script type=module src=/script?#></script>"),
}
STATIC = {
    "sheets": many("<link rel=stylesheet href=/sheet?#>"),
    "sheets of tiny rules": many("<link rel=stylesheet href=/rules?#>"),
    "frames": many("<iframe src=/frame?#></iframe>"),
}
SHORT = {"UNBROWSER_SCRIPT_EVAL_BUDGET_MS": "8000", "UNBROWSER_TIMEOUT_MS": "12000"}


def flood(name: str, markup: str, scripts: bool) -> Case:
    return Case(
        "floods",
        f"scripts: {name}" if scripts else name,
        {START: f"<!doctype html><p>Before</p>{markup}<script>0</script>", **PAGES},
        [
            ("limit_memory",),
            ("attempt", "navigate", {"url": "{site}" + START, "exec_scripts": scripts}),
            ("attempt", "snapshot", {}),
            ("open", "/next"),
            ("text", "h1", "Landed"),
        ],
        SHORT,
        timeout_s=30,
    )


CASES = [flood(name, markup, True) for name, markup in (SCRIPTED | STATIC).items()] + [
    flood(name, markup, False) for name, markup in STATIC.items()
]
