#!/usr/bin/env python3
"""Whether every reading tool grows linearly from a 400 KB page to a 4 MB one, in time and in memory.

Each figure is the best of three fresh processes. Ten times the page should cost about ten times as much;
a row that costs over twenty times is marked, and makes the exit status 1.

The jobs that follow grow in their own way, by fields or by depth, and are measured in CPU time.
"""

import argparse
import json
import re
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

sys.path.insert(0, str(Path(__file__).parent.parent / "conformance"))

from harness import Page, Site, Stdio, clean_env, executable

SIZES = (400_000, 4_000_000)
WORST_RATIO = 20
NOISE_MS = 5  # a small page's time below this says little
SHAPES: dict[str, tuple[str, Callable[[int], str], str]] = {  # the start, the repeated part, the end
    "wide": (
        "<main>",
        lambda n: f'<div class=card><h3><a href="/p/{n}">Item {n}</a></h3><p>Words about it. ${n}.99</div>',
        "</main>",
    ),
    "deep": ("", lambda n: f"<div><a href=/{n}>Level</a> {n}" * 400 + "</div>" * 400, ""),
    "tables": (
        "<table><tr><th>A<th>B<th>C",
        lambda n: f"<tr><td rowspan=2>{n}<td>Item<td><a href=/{n}>c</a><tr><td colspan=2>d",
        "</table>",
    ),
    "forms": (
        "<form>",
        lambda n: (
            f"<label for=f{n}>Item {n}</label><input id=f{n} name=f{n}><input type=radio name=r value={n}>"
            f"<select name=s{n}><option>a<option>b</select>"
        ),
        "<button>Go</button></form>",
    ),
    "styles": (
        "",
        lambda n: (
            f"<style>.c{n} > b{{display:none}} div .d{n}{{visibility:hidden}}</style>"
            f'<div class=c{n} style="color:red">Item {n} <b>x</b></div>'
        ),
        "",
    ),
}
PLAIN = "blockmap body text text_main text_clean read snapshot extract table_to_json extract_cards page_model"
CALLS: dict[str, dict[str, Any]] = {name: {} for name in PLAIN.split()} | {
    "query": {"selector": "*"},
    "query_debug": {"selector": "div a:last-child"},
    "query_text": {"text": "item"},
    "find_text": {"text": "item"},
    "text_around": {"text": "absent"},
    "extract_list": {"item_selector": "div, tr", "fields": {"link": "a @href"}},
    "route_discover": {"goal": "item"},
    "discover": {"goal": "item"},
    "fill": {"fields": {"Item 1": "x"}},
    "activate": {"text": "Item 1"},
}


def fields(count: int, attributes: str = "") -> str:
    row = (
        "<p><label for=t{0}>Text {0}</label><input id=t{0} name=t{0} {1}>"
        "<label><input type=checkbox name=b{0} {1}>Box {0}</label>"
        "<label>Size {0}<select name=s{0}><option>a<option>b</select></label>"
    )
    rows = "".join(row.format(n, attributes) for n in range(count))
    return f"<form method=post>{rows}<button>Go</button></form>"


def every_field(count: int) -> dict[str, Any]:
    values = {"Text": "x", "Box": True, "Size": "b"}
    return {"fields": {f"{kind} {n}": value for n in range(count) for kind, value in values.items()}}


def nested(start: str, end: str) -> Callable[[int], str]:
    return lambda depth: (start * depth + end * depth) * 40


class Job(NamedTuple):
    small_size: int
    page: Callable[[int], str]
    tool: str
    params: Callable[[int], dict[str, Any]] = lambda _: {}


JOBS = {
    "every field": Job(100, fields, "fill", every_field),
    "invalid fields": Job(300, lambda count: fields(count, "required"), "submit"),
    "deep blocks": Job(50, nested("<div><a href=/>Level</a> text", "</div>"), "snapshot"),
    "deep tree": Job(25, nested("<div role=treeitem>Branch<div role=group>", "</div></div>"), "snapshot"),
    "deep groups": Job(
        25, nested("<fieldset><div><input><button>x</button>", "</div></fieldset>"), "snapshot"
    ),
}


def build(shape: str, size: int) -> Page:
    start, part, end = SHAPES[shape]
    parts: list[str] = []
    length = 0
    while length < size:
        parts.append(part(len(parts)))
        length += len(parts[-1])
    return Page(f"<!doctype html><title>{shape}</title>{start}{''.join(parts)}{end}".encode())


def measure(binary: str, env: dict[str, str], url: str, tool: str) -> tuple[float, float]:
    """Milliseconds in the tool, and the peak megabytes of a process that opened the page and called it."""
    with Stdio([binary], env, timeout_s=60) as rpc:
        for method, params in {"navigate": {"url": url}, tool: CALLS.get(tool, {"url": url})}.items():
            rpc("cookies_get")  # waits until the last reply is freed, which is not this tool's cost
            start = time.perf_counter()
            rpc.write(json.dumps({"id": 1, "method": method, "params": params}))
            reply = rpc.lines.get(timeout=60)
            elapsed = time.perf_counter() - start
            assert b'"result"' in reply[:40], reply[:300]
        peak = re.findall(r"VmHWM:\s+(\d+)", Path(f"/proc/{rpc.child.pid}/status").read_text())
        return elapsed * 1000, int(peak[0]) / 1024


def cpu_ms(binary: str, env: dict[str, str], job: Job, count: int, scripts: bool) -> float:
    page = Page(f"<!doctype html><title>Job</title>{job.page(count)}".encode())
    with Site({"/": page}) as site, Stdio([binary], env, timeout_s=60) as rpc:

        def spent() -> float:
            threads = Path(f"/proc/{rpc.child.pid}/task").glob("*/schedstat")
            return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e6

        rpc("navigate", url=site.url("/"), exec_scripts=scripts)
        params = job.params(count)
        if job.tool == "submit":
            params["ref"] = rpc("query", selector="form")[0]["ref"]
        before = spent()
        result = rpc(job.tool, **params)
        assert job.tool != "fill" or result["ok"], result["error"]
        return spent() - before


def steep_jobs(binary: str, env: dict[str, str], runs: int) -> int:
    marked = 0
    for name, job in JOBS.items():
        for scripts in False, True:
            small, large = (
                min(cpu_ms(binary, env, job, job.small_size * times, scripts) for _ in range(runs))
                for times in (1, 10)
            )
            steep = large / max(small, NOISE_MS) > WORST_RATIO
            marked += steep
            label = f"{job.tool}, {name}{', scripts' * scripts}"
            print(f"{label:<34}{small:7.1f} ->{large:7.1f} ms of CPU{'  STEEP' * steep}", flush=True)
    return marked


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=executable)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--jobs-only", action="store_true", help="leave out the large pages")
    options, marked = parser.parse_args(), 0
    pages = {f"/{shape}/{size}": build(shape, size) for shape in SHAPES for size in SIZES}
    with tempfile.TemporaryDirectory() as home, Site(pages) as site:

        def best(shape: str, size: int, tool: str) -> tuple[float, float]:
            url = site.url(f"/{shape}/{size}")
            return min(measure(options.binary, clean_env(home), url, tool) for _ in range(options.runs))

        for shape in [] if options.jobs_only else SHAPES:
            for tool in ["navigate", *CALLS]:
                (small_ms, small_mb), (ms, mb) = (best(shape, size, tool) for size in SIZES)
                steep = max(ms / max(small_ms, NOISE_MS), mb / small_mb) > WORST_RATIO
                marked += steep
                figures = f"{small_ms:7.1f} ->{ms:7.1f} ms {small_mb:5.0f} ->{mb:5.0f} MB"
                print(f"{shape:<7}{tool:<15}{figures}{'  STEEP' if steep else ''}", flush=True)
        marked += steep_jobs(options.binary, clean_env(home), options.runs)
    print(f"{marked} steep")
    return 1 if marked else 0


if __name__ == "__main__":
    sys.exit(main())
