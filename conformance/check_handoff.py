#!/usr/bin/env python3
"""A login on Django's admin, with some localStorage, moves to Chromium and back. Needs chromium on PATH."""

import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from harness import Stdio, Tally, clean_env, compare, executable, make_parser
from servers import PASSWORD, USER, django_admin, serving

Move = Callable[[Stdio, Browser, str, Path], object]

FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
WRITE = "localStorage.setItem('berth', 'Pier №4')"
READ = "[document.querySelector('#content h1').textContent, localStorage.getItem('berth')]"
LOGGED_IN = ["Site administration", "Pier №4"]


def to_chromium(ours: Stdio, chromium: Browser, url: str, state: Path) -> object:
    ours("navigate", url=url)
    ours("fill", fields={"Username": USER, "Password": PASSWORD}, submit=True)
    ours("eval", code=WRITE)
    ours("state_export", path=str(state))
    page = chromium.new_context(storage_state=state).new_page()
    page.goto(url)
    return page.evaluate(READ)


def from_chromium(ours: Stdio, chromium: Browser, url: str, state: Path) -> object:
    page = chromium.new_context().new_page()
    page.goto(url)
    page.get_by_label("Username").fill(USER)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Log in").click()
    page.wait_for_url(url)
    page.evaluate(WRITE)
    page.context.storage_state(path=state)
    ours("state_import", path=str(state))
    ours("navigate", url=url)
    return ours("eval", code=READ)


def main() -> int:
    binary, tally = make_parser(__doc__, cases=False).parse_args().binary, Tally()
    with (
        tempfile.TemporaryDirectory() as home,
        serving(lambda _: django_admin.make(Path(home))) as origin,
        sync_playwright() as playwright,
    ):
        chromium = playwright.chromium.launch(executable_path=executable("chromium"), args=FLAGS)

        def check(move: Move) -> None:
            with Stdio([binary], clean_env(home)) as ours:
                state = Path(home, f"{move.__name__}.json")
                problem = compare(lambda: move(ours, chromium, f"{origin}/admin/", state), LOGGED_IN)
                tally.add("hand-off", move.__name__, problem)

        check(to_chromium)
        check(from_chromium)
    return tally.finish()


if __name__ == "__main__":
    sys.exit(main())
