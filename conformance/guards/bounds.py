"""Each default limit, just below and far above, with 4 GiB of address space."""

from harness import OPEN, START, Case, Page, Pages, Request, Step, between, like, redirect

MIB = 1 << 20
NAVIGATE, RUN = ("navigate", {"url": "{site}" + START}), ("run", START)
WHOLE = ("result", {"escalation": None})
TIME_TO_SPARE = {"UNBROWSER_SCRIPT_EVAL_BUDGET_MS": "50000", "UNBROWSER_TIMEOUT_MS": "55000"}


def bounded(name: str, pages: str | Page | Pages, *steps: Step) -> Case:
    steps = (("limit_memory",), *steps, ("open", "/next"), ("text", "h1", "Landed"))
    return Case("bounds", name, pages, steps, TIME_TO_SPARE, timeout_s=60)


def in_both_modes(check: Step) -> list[Step]:
    return [OPEN, check, RUN, check]


def cut_by(flag: str) -> Step:
    return ("mentions", f'"partial_result"|{flag}', ['"partial_result"', flag])


def scripted(source: str) -> str:
    return f"<p>Before</p><script>{source}</script>"


def redirects(count: int) -> Pages:
    def hop(request: Request) -> Page:
        left = int(request.target.partition("?")[2] or count)
        return redirect(f"{START}?{left - 1}") if left else Page("<p>Arrived</p>")

    return {START: hop}


def repeat(count: int, statement: str) -> str:
    return scripted(f"for (let i = 0; i < {count}; i++) {statement}")


def attributes(count: int) -> str:
    return f"<p {' '.join(f'a{n}=1' for n in range(count))}>Kept</p>"


FETCH = "fetch('data:,').then(() => fetch('/r' + i)).catch(() => {})"
FRAME = "document.body.append(document.createElement('iframe'))"
WORKER = "try { new Worker('/w.js') } catch {}"
HOLD = "(window.kept ??= []).push(new Uint8Array(1 << 20))"
STORE = "localStorage['k' + i] = 'x'.repeat(100000)"
COOKIES = {START: Page("<p>Set</p>", headers={"Set-Cookie": [f"c{n}=1" for n in range(90)]})}
LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
SPANS = "<table><tr><th>A<tr>" + "<td colspan=9000000 rowspan=9000000>x" * 200 + "<tr><td>y" * 5000
SHEET = Page("@import '/s.css'; @import '/s.css?again'; b { display: none }", "text/css")

CASES = [
    bounded("a body of 31 MiB", Page(b"<p>" + b"word " * (31 * MIB // 5)), OPEN, WHOLE),
    bounded("20 redirects", redirects(20), OPEN, ("text", "p", "Arrived")),
    bounded("2,000 redirects", redirects(2000), ("error_kind", *NAVIGATE, "too_many_redirects")),
    bounded(
        "endless refreshes",
        {"*": lambda request: Page(f"<meta http-equiv=refresh content='0;url={request.target}x'>")}
        | {"/next": "<h1>Landed</h1>"},
        ("error_kind", *NAVIGATE, "too_many_redirects"),
    ),
    bounded("1,900,000 nodes", "<i>x</i>" * 950_000, OPEN, WHOLE),
    bounded("8,000,000 nodes", "<br>" * 8_000_000, OPEN, cut_by("--max-nodes")),
    bounded("500 attributes", attributes(500), OPEN, WHOLE),
    bounded("1,000,000 attributes", attributes(1_000_000), OPEN, ("text", "p", "Kept")),
    bounded("spans in the millions", SPANS, OPEN, ("attempt", "table_to_json", {}), ("attempt", "read", {})),
    bounded(
        "XML entities that expand to terabytes",
        Page(f'<!DOCTYPE a [<!ENTITY e0 "ha">{LAUGHS}]><a><b>Kept</b>&e12;</a>', "application/xml"),
        OPEN,
        ("text", "b", "Kept"),
    ),
    bounded(
        "a sheet that imports itself",
        {START: "<link rel=stylesheet href=/s.css><p>Shown <b>hidden</b>", "/s.css": SHEET},
        *in_both_modes(("call", "text_main", {}, "Shown")),
    ),
    bounded(
        "frames that include themselves",
        {"*": lambda request: Page("<p>Top</p>" + f"<iframe src={request.target}x></iframe>" * 5)}
        | {"/next": "<h1>Landed</h1>"},
        *in_both_modes(("call", "snapshot", {}, like("Top"))),
    ),
    bounded("scripts: 1,990 requests", repeat(1990, FETCH), RUN, WHOLE),
    bounded("scripts: 50,000 requests", repeat(50_000, FETCH), RUN, cut_by("--max-requests")),
    bounded("scripts: 99 frames", repeat(99, FRAME), RUN, WHOLE),
    bounded("scripts: 20,000 frames", repeat(20_000, FRAME), RUN, cut_by("--max-frames")),
    *(
        bounded(
            f"scripts: {count} workers",
            {START: repeat(count, WORKER), "/w.js": Page("", "text/javascript")},
            RUN,
            outcome,
        )
        for count, outcome in ((16, WHOLE), (5000, cut_by("--max-workers")))
    ),
    bounded("scripts: a heap of 480 MiB", repeat(480, HOLD), RUN, WHOLE),
    bounded("scripts: a heap of 50 GiB", repeat(50_000, HOLD), RUN, cut_by("--max-script-heap-bytes")),
    bounded(
        "scripts: 4.9 million stored characters",
        repeat(49, STORE),
        RUN,
        ("result", {"scripts": {"errors": []}}),
    ),
    bounded(
        "scripts: 5,000 million stored characters",
        repeat(50_000, STORE),
        RUN,
        ("result", {"scripts": {"errors": [like("QuotaExceededError")]}}),
    ),
    bounded("90 cookies", COOKIES, OPEN, ("call", "cookies_get", {}, lambda jar: len(jar) == 90)),
    bounded(
        "scripts: 100,000 cookies",
        repeat(100_000, "document.cookie = `c${i}=1`"),
        RUN,
        ("call", "cookies_get", {}, lambda jar: between(100, 3300)(len(jar))),
    ),
]
