"""What the checks of the ways in share: a site with a login, and a running `serve` or `demo`."""

import contextlib
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import parse_qs

sys.path.insert(0, str(Path(__file__).parent.parent))

from harness import Page, Request, Site, clean_env, make_parser, redirect

__all__ = ["Page", "Request", "Site", "children", "environment", "listening", "login_site", "make_parser"]

FORM = """<title>Sign in</title><h1>Sign in</h1><form method="post" action="/session">
<label>Name <input name="user"></label><label>Password <input name="password" type="password"></label>
<button>Sign in</button></form><a href="/account">Your account</a>"""


def sign_in(request: Request) -> Page:
    fields = parse_qs(request.body.decode())
    if fields.get("password") != ["sesame"]:
        return Page("<h1>Wrong password</h1>", status=403)
    return redirect("/account", 303, f"user={fields['user'][0]}; HttpOnly")


def account(request: Request) -> Page:
    return Page(f"<title>Account</title><h1>{request.headers.get('cookie', 'nobody')}</h1>")


def login_site() -> Site:
    """Any name signs in with the password "sesame"; the `h1` of /account shows the cookies."""
    return Site({"/": FORM, "/session": sign_in, "/account": account})


def environment() -> dict[str, str]:
    return clean_env(tempfile.gettempdir())


@contextlib.contextmanager
def listening(binary: str, *arguments: str) -> Iterator[tuple[str, subprocess.Popen[bytes]]]:
    """Starts a server on a free loopback port, and gives its URL and its process."""
    command = [binary, *arguments, "--listen", "127.0.0.1:0"]
    with subprocess.Popen(command, env=environment(), stderr=subprocess.PIPE) as server:
        try:
            assert server.stderr
            yield json.loads(server.stderr.readline())["data"]["url"], server
        finally:
            server.kill()


def children(pid: int) -> set[int]:
    return {
        int(c)
        for task in Path(f"/proc/{pid}/task").iterdir()
        for c in (task / "children").read_text().split()
    }
