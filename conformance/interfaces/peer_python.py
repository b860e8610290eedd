#!/usr/bin/env python3
"""Run unbrowser 0.0.21's own Python package on our executable. Needs `pyunbrowser==0.0.21` importable."""

import importlib
import os

from common import login_site, make_parser


def main() -> None:
    os.environ["UNBROWSER_BIN"] = make_parser(__doc__, cases=False).parse_args().binary
    peer = importlib.import_module("unbrowser")
    assert (peer.__version__, peer.find_binary()) == ("0.0.21", os.environ["UNBROWSER_BIN"])
    with login_site() as site:
        with peer.Client(shim_mode="enhanced") as client:
            client.navigate(site.url("/"))
            client.type(client.query("[name=user]")[0]["ref"], "ann")
            client.type(client.query("[name=password]")[0]["ref"], "sesame")
            assert client.submit(client.query("form")[0]["ref"])["url"] == site.url("/account")
            assert (client.text("h1"), client.eval("document.title")) == ("user=ann", "Account")
        with peer.SmartClient() as smart:
            bundle = smart.navigate_auto(site.url("/"), goal="account", include_page_model=True)
    assert not [key for key in bundle if key.endswith(("_error", "_timeout"))], bundle
    assert (bundle["status"], bundle["escalation"]) == (200, None), bundle
    assert site.url("/account") in [route["url"] for route in bundle["discover"]["routes"]], bundle
    print("pyunbrowser 0.0.21: Client logs in, and SmartClient.navigate_auto gives a whole bundle")


if __name__ == "__main__":
    main()
