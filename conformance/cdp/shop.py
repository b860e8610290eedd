"""A shop whose stock only a script shows, and only to a user who has signed in with the password "sesame"."""

import json
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from harness import Page, Request, Site, redirect

ROWS = ["Anchor 120", "Storm lantern 48", "Brass bell 35", "Côte chart 9"]
PAGE_SIZE = 2

FORM = """<!doctype html><title>Sign in</title><h1>Sign in</h1><form method="post" action="/session">
<label>Name <input name="user"></label> <label>Password <input name="password" type="password"></label>
<button>Sign in</button></form>"""
STOCK = """<!doctype html><title>Stock</title><h1>Stock</h1><ul></ul><button id="more" hidden>More</button>
<script type="module">
let page = 0;
async function load() {
  more.hidden = true;
  const { rows, last } = await (await fetch(`/rows?${page++}`)).json();
  await new Promise((resolve) => setTimeout(resolve, 50));
  for (const row of rows) document.querySelector("ul").appendChild(document.createElement("li")).append(row);
  more.hidden = last;
}
more.onclick = load;
load();
</script>"""


def sign_in(request: Request) -> Page:
    if not request.body.endswith(b"&password=sesame"):
        return Page("<h1>Wrong password</h1>", status=403)
    return redirect("/stock", 303, "signed=in; HttpOnly")


def rows(request: Request) -> Page:
    if request.headers.get("cookie") != "signed=in":
        return Page(status=401)
    end = (int(request.target.partition("?")[2]) + 1) * PAGE_SIZE
    return Page(
        json.dumps({"rows": ROWS[end - PAGE_SIZE : end], "last": end >= len(ROWS)}), "application/json"
    )


def site() -> Site:
    return Site({"/": FORM, "/session": sign_in, "/stock": STOCK, "/rows": rows})
