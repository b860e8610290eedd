"""Tabs and pop-ups, what may be embedded, what crosses between origins, and pages that keep asking."""

import base64
import hashlib

from harness import OPEN, START, Case, Page, Pages, Step, Want, has, like, redirect, script

RUN = ("run", START)
OUT = "<!doctype html><title>Parent</title><p id=out></p>"
LISTENS = OUT + "<script>onmessage = event => out.textContent += event.data</script>"
NAME_OF_ERROR = "const tried = act => { try { return String(act()) } catch (error) { return error.name } };"
CODE = "out.textContent += 'ran '"
DIGEST = "sha256-" + base64.b64encode(hashlib.sha256(CODE.encode()).digest()).decode()
WRONG_DIGEST = "sha256-" + base64.b64encode(bytes(32)).decode()
ONE_TAB: Step = ("call", "tabs", {}, {"tabs": [{"current": True}]})


def shows(text: str) -> Step:
    return ("call", "wait_for", {"text": text, "timeout_ms": 3000}, {"ok": True})


def at_most(count: int) -> Want:
    return Want(f"at most {count} requests", lambda got: 0 < len(got) <= count)


def framed(code: str, attributes: str = "", origin: str = "{other}") -> dict[str, str]:
    """The frame reports the value of each expression in the list `code`, or the name of its error."""
    report = f"<script>{NAME_OF_ERROR} parent.postMessage('Saw ' + [{code}].map(tried), '*')</script>"
    return {START: f"{LISTENS}<iframe {attributes} src={origin}/frame></iframe>", "/frame": report}


def opens(features: str, landing: str) -> dict[str, str]:
    button = f'<button onclick="window.opened = window.open({features})">Open</button>'
    return {START: LISTENS + button, "/window": landing}


def refuses_frames(**headers: str) -> Page:
    return Page("<p>Account of Ann", headers={name.replace("_", "-"): text for name, text in headers.items()})


EMBEDDED: Pages = {
    START: "<h1>Portal</h1>"
    + "".join(
        f"<iframe src={source}></iframe>" for source in ("/deny", "{other}/same", "{other}/csp", "/open")
    ),
    "/deny": refuses_frames(X_Frame_Options="DENY"),
    "/same": refuses_frames(X_Frame_Options="sameorigin"),
    "/csp": refuses_frames(Content_Security_Policy="frame-ancestors 'self'"),
    "/open": Page(
        "<p>Tide table", headers={"X-Frame-Options": "DENY", "Content-Security-Policy": "frame-ancestors *"}
    ),
}
NO_ACCOUNT: Step = ("call", "snapshot", {}, like("Tide table", never="Account of Ann"))
FORM = """<form action=/sent><input name=boat>
<select name=port><option>Oban<option>Barra</select><button>Go</form>"""

CASES = [
    Case(
        "windows",
        "tabs share cookies, and each has its own history and refs",
        {START: Page("<a href=/next>Next</a>", headers={"Set-Cookie": "crew=ann; Path=/"})},
        [
            *(OPEN, ("hold", "a"), ("attempt", "tabs", {"open": "{site}/second"})),
            ("header", "/second", "cookie", "crew=ann"),
            ("call", "back", {}, {"ok": False}),
            ("call", "click", {"ref": "{held}"}, {"ok": False, "error": like("t1")}),
            ("call", "tabs", {"close": "t2"}, {"tabs": [{"tab": "t1", "current": True}]}),
            ("call", "click", {"ref": "{held}"}, {"ok": True}),
        ],
    ),
    Case(
        "windows",
        "a tab past the limit is refused, naming the flag",
        "<h1>One</h1>",
        [OPEN, ("reply", "tabs", {"open": "{site}/two"}, {"error": {"message": like("max-tabs")}}), ONE_TAB],
        flags=["--max-tabs", "1"],
    ),
    Case(
        "windows",
        "scripts: tabs share localStorage and not sessionStorage",
        "<h1>Log</h1>",
        [
            *(RUN, ("attempt", "eval", {"code": "localStorage.a = sessionStorage.a = 'kept'"})),
            ("attempt", "tabs", {"open": "{site}" + START}),
            ("call", "eval", {"code": "[localStorage.a, sessionStorage.a ?? null]"}, ["kept", None]),
        ],
    ),
    Case(
        "windows",
        "scripts: a window that no action asked for is blocked and reported",
        OUT + "<script>out.textContent = String(open('/advert'))</script>",
        [
            RUN,
            ("result", {"refused": has(like("window"))}),
            ("text", "#out", "null"),
            ("sent", "/advert", []),
        ],
    ),
    Case(
        "windows",
        "scripts: noopener cuts the tie both ways",
        opens(
            "'/window', '_blank', 'noopener'", OUT + "<script>out.textContent = 'Opener ' + opener</script>"
        ),
        [
            *(RUN, ("click", "button"), ("text", "#out", "Opener null")),
            *(("attempt", "tabs", {"select": "t1"}), ("call", "eval", {"code": "opened === null"}, True)),
        ],
    ),
    Case(
        "windows",
        "scripts: an opener that polls sees its window close",
        {
            START: OUT
            + "<button id=go>Open</button><script>go.onclick = () => { const login = open('{other}/window');"
            "setInterval(() => { if (login.closed) out.textContent = 'Closed' }, 500) }</script>",
            "/window": "<button onclick='window.close()'>Allow</button>",
        },
        [RUN, ("click", "button"), ("click", "button"), shows("Closed"), ONE_TAB],
    ),
    Case(
        "windows",
        "scripts: a blank window is written into, and then sent on by its opener",
        {
            START: OUT + "<button id=go>Open</button><script>go.onclick = async () => { const next = open();"
            "next.document.write('Wait'); await fetch('/ask'); next.location = '/report' }</script>",
            "/report": "<h1>Report</h1>",
        },
        [RUN, ("click", "button"), shows("Report"), ("text", "h1", "Report")],
    ),
    Case(
        "windows",
        "scripts: a window of another origin cannot read its opener",
        opens(
            "'{other}/window'",
            f"{OUT}<script>{NAME_OF_ERROR} out.textContent = [() => "
            "opener.document, () => opener.location.host,"
            "() => opener.opened, () => Object.getPrototypeOf(opener)].map(tried)</script>",
        ),
        [RUN, ("click", "button"), ("text", "#out", "SecurityError,SecurityError,SecurityError,null")],
    ),
    *(
        Case(
            "windows",
            f"{name}back restores what was typed and chosen",
            FORM + "<a href=/away>Away</a>",
            [
                *(start, ("type", "input", "Tern"), ("type", "select", "Barra"), ("click", "a")),
                *(("attempt", "back", {}), ("click", "button")),
                ("sent", "/sent", ["GET /sent?boat=Tern&port=Barra"]),
            ],
        )
        for name, start in (("", OPEN), ("scripts: ", RUN))
    ),
    Case("embedding", "a page that refuses frames is not shown in one", EMBEDDED, [OPEN, NO_ACCOUNT]),
    Case("embedding", "scripts: nor with scripts on", EMBEDDED, [RUN, NO_ACCOUNT]),
    Case(
        "embedding",
        "scripts: a script or sheet whose digest is wrong is not used",
        {
            START: f"{OUT}<script src=/a.js integrity={DIGEST}></script><script "
            f"src=/a.js integrity={WRONG_DIGEST}"
            " onerror=\"out.textContent += 'refused'\"></script><link "
            f"rel=stylesheet href=/a.css integrity={DIGEST}>"
            f"<script type=module src=/a.js?2 integrity={WRONG_DIGEST}></script>",
            "/a.js": script(CODE),
            "/a.css": Page("p{display:none}", "text/css"),
        },
        [RUN, ("text", "#out", "ran refused"), ("call", "snapshot", {}, like("ran refused"))],
    ),
    Case(
        "embedding",
        "scripts: a sandboxed frame has no cookies, storage, parent, top or windows",
        framed(
            "() => document.cookie, () => localStorage.a, () => parent.document, "
            "() => void (top.location = '/away'),"
            "() => open('/away'), () => origin",
            "sandbox=allow-scripts",
            "{site}",
        ),
        [RUN, ("text", "#out", like(r"^Saw (SecurityError,){3}\w+,null,null$")), ("sent", "/away", [])],
    ),
    Case(
        "embedding",
        "scripts: a frame without allow-scripts runs none, nor does a frame inside it",
        {
            START: "<iframe sandbox src=/a></iframe>",
            "/a": "<script>fetch('/ran')</script><iframe sandbox=allow-scripts src=/b></iframe>",
            "/b": "<body onload=\"fetch('/ran')\"><script src=/ran></script>",
        },
        [RUN, ("sent", "/b", ["GET /b"]), ("sent", "/ran", [])],
    ),
    Case(
        "crossing",
        "scripts: nothing that a frame gets from a foreign window leads into it",
        framed(
            "...[parent.postMessage, parent.close, parent.location.replace, parent.focus,"
            "Object.getOwnPropertyDescriptor(parent, 'location')]"
            ".map(thing => () => thing.constructor.constructor('return document.title')()),"
            "() => frameElement, () => parent.frames[0] === window, () => parent.then, () => parent.name"
        ),
        [RUN, ("text", "#out", "Saw ,,,,,null,true,undefined,SecurityError")],
    ),
    Case(
        "crossing",
        "scripts: a frame cannot run code in its parent through a javascript: URL",
        framed("() => parent.location = 'javascript:out.textContent += document.title'"),
        [RUN, shows("Saw"), ("text", "#out", like("^Saw", never="Parent"))],
    ),
    Case(
        "crossing",
        "scripts: ports, errors and blobs arrive as the receiver's own objects",
        {
            START: OUT + "<script>onmessage = ({data, ports}) => { const own = thing =>"
            "thing.constructor.constructor === Function; ports[0].onmessage = event =>"
            "out.textContent = 'Saw ' + [...data, ports[0], event, event.data].map(own) }</script>"
            "<iframe src={other}/frame></iframe>",
            "/frame": "<script>const {port1, port2} = new MessageChannel(); port1.postMessage({});"
            "parent.postMessage([new Error(), new Blob(), new Map(), /a/, new "
            "Uint8Array(1)], '*', [port2])</script>",
        },
        [RUN, shows("Saw"), ("text", "#out", "Saw " + ",".join(["true"] * 8))],
    ),
    Case(
        "crossing",
        "scripts: a window that was kept while it was of our origin gives nothing of its next document",
        {
            START: f"{OUT}<iframe src=/first></iframe><script>{NAME_OF_ERROR} onload = () => {{"
            "const kept = frames[0], frame = document.querySelector('iframe'); frame.onload = () =>"
            "out.textContent = 'Saw ' + [() => kept.secret, () => frame.contentDocument].map(tried);"
            "kept.location = '/moves' }</script>",
            "/moves": redirect("{other}/last"),
            "/last": "<script>var secret = 'kelp'</script>",
        },
        [RUN, shows("Saw"), ("text", "#out", like("^Saw .*,null$", never="kelp"))],
    ),
    Case(
        "crossing",
        "scripts: broadcasts, blob URLs and messages for another origin stay where they belong",
        {
            START: f"{LISTENS}<iframe src={{other}}/frame></iframe><script>onload = () => {{"
            "new BroadcastChannel('c').postMessage('kelp'); frames[0].postMessage('kelp', location.origin);"
            "frames[0].postMessage(URL.createObjectURL(new Blob(['kelp'])), '*') }</script>",
            "/frame": "<script>const tell = text => parent.postMessage(text, '*');"
            "new BroadcastChannel('c').onmessage = event => tell(event.data); onmessage = ({data}) =>"
            "data === 'kelp' ? tell(data) : fetch(data).then(got => "
            "got.text()).then(tell, () => tell('Refused'))"
            "</script>",
        },
        [RUN, shows("Refused"), ("text", "#out", "Refused")],
    ),
    *(
        Case(
            "asking",
            f"scripts: one wait does not flood the server of {name}",
            {START: f"<h1>Board</h1>{html}", "/ask": answer},
            [
                ("attempt", "navigate", {"url": "{site}" + START, "exec_scripts": True}),
                ("attempt", "wait_for", {"text": "Never", "timeout_ms": 4000}),
                ("sent", target, at_most(60)),
            ],
        )
        for name, html, answer, target in (
            ("a page that reloads at once", "<script>location.reload()</script>", "", START),
            ("a page that goes to itself", "<script>onload = () => history.go(0)</script>", "", START),
            ("a page that refreshes", "<meta http-equiv=refresh content=2>", "", START),
            (
                "a frame that reloads",
                "<iframe src=/ask></iframe>",
                "<script>setTimeout(() => location.reload(), 300)</script>",
                "/ask",
            ),
            (
                "a frame that refreshes",
                "<iframe src=/ask></iframe>",
                "<meta http-equiv=refresh content=1>",
                "/ask",
            ),
            ("a poll", "<script>setInterval(() => fetch('/ask'), 300)</script>", "", "/ask"),
            (
                "an event stream that ends",
                "<script>new EventSource('/ask')</script>",
                Page("data: 1\n\n", "text/event-stream"),
                "/ask",
            ),
        )
    ),
]
