#!/usr/bin/env python3
"""Whether one session stays flat in memory, threads and descriptors. Linux only.

It makes 5,000 navigations, static and scripted in turn, then re-renders one React page 2,000 times.
The exit status is 1 if the last sample of either run is well above the one taken after warming up.
"""

import argparse
import os
import re
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "conformance"))

from harness import Page, Pages, Site, Stdio, clean_env, executable, script

SAMPLES = 5
SLACK = (5, 2, 8)  # megabytes, threads, descriptors
ROWS = "".join(f"<li><a href=/p/{n}>Item {n}</a> words about it" for n in range(200))
BUSY = """fetch("/data").then(r => r.json()).then(items => {
    const list = document.querySelector("ul");
    for (const item of items) list.appendChild(document.createElement("li")).append(item);
});
new MutationObserver(() => {}).observe(document.body, { childList: true, subtree: true });
addEventListener("click", () => document.title);
setInterval(() => { localStorage.seen = Date.now() }, 500);
customElements.define("x-a", class extends HTMLElement {
    connectedCallback() { this.attachShadow({ mode: "open" }) }
});
"""
# React's packages are CommonJS modules, each of which only needs `exports` and `require`.
REACT_FILES = {
    "scheduler": "scheduler/cjs/scheduler.production.js",
    "react": "react/cjs/react.production.js",
    "react-dom": "react-dom/cjs/react-dom.production.js",
    "react-dom/client": "react-dom/cjs/react-dom-client.production.js",
}
APP = """const { createElement: h, useState } = require("react");
function App() {
    const [round, setRound] = useState(0);
    const row = n => h("li", { key: `${round}-${n}`, onClick() {} }, h("b", null, "Row "), `${round}-${n}`);
    return h("main", null, h("button", { onClick: () => setRound(round + 1) }, "Next"), h("h1", null, round),
        h("ul", null, Array.from({ length: 50 }, (_, n) => row(n))));
}
require("react-dom/client").createRoot(document.getElementById("root")).render(h(App));"""


def pages(modules: Path) -> Pages:
    bundle = "const modules = {}, require = name => modules[name];" + "".join(
        f"(exports => {{{(modules / file).read_text()}\n}})(modules['{name}'] = {{}});"
        for name, file in REACT_FILES.items()
    )
    return {
        "/page": Page(
            f"<h1>List</h1><x-a></x-a><ul>{ROWS}</ul>"
            "<iframe src=/frame></iframe><script src=/busy.js></script>",
            headers={"Set-Cookie": "sid=1"},
        ),
        "/busy.js": script(BUSY),
        "/data": Page('["a", "b"]', "application/json"),
        "/react": "<div id=root></div><script src=/react.js></script>",
        "/react.js": Page((bundle + APP).encode(), "text/javascript"),
    }


def sample(pid: int) -> tuple[float, int, int]:
    status = Path(f"/proc/{pid}/status").read_text()
    memory, threads = (int(re.findall(rf"{name}:\s+(\d+)", status)[0]) for name in ("VmRSS", "Threads"))
    return round(memory / 1024, 1), threads, len(os.listdir(f"/proc/{pid}/fd"))


def stays_flat(name: str, rpc: Stdio, count: int, step: Callable[[int], None]) -> bool:
    samples = []
    for n in range(1, count + 1):
        step(n)
        rpc.replies.clear()
        if n % (count // SAMPLES) == 0:
            samples.append(sample(rpc.child.pid))
            print("{:<12}{:>6}: {} MB, {} threads, {} descriptors".format(name, n, *samples[-1]))
    return all(
        last <= first + slack for first, last, slack in zip(samples[0], samples[-1], SLACK, strict=True)
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=executable)
    parser.add_argument("node_modules", type=Path, help="a folder that holds react and react-dom 19")
    parser.add_argument("--navigations", type=int, default=5000)
    parser.add_argument("--renders", type=int, default=2000)
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as home,
        Site(pages(options.node_modules)) as site,
        Stdio([options.binary], clean_env(home)) as rpc,
    ):

        def navigate(n: int) -> None:
            nav = rpc("navigate", url=site.url(f"/page?{n}"), exec_scripts=n % 2 == 0)
            assert nav["escalation"] is None and not (nav["scripts"] or {}).get("errors"), nav
            assert "Item 199" in rpc("text_main")

        def render(n: int) -> None:
            rpc("click", ref=rpc.ref("button"))
            assert rpc("text", selector="h1") == str(n)

        flat = [stays_flat("navigations", rpc, options.navigations, navigate)]
        rpc("navigate", url=site.url("/react"), exec_scripts=True)
        flat.append(stays_flat("re-renders", rpc, options.renders, render))
    print("flat" if all(flat) else "GROWING")
    return 0 if all(flat) else 1


if __name__ == "__main__":
    sys.exit(main())
