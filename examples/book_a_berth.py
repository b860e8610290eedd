"""Signs in to the sample site and books a berth. Start harbour/serve.py first."""

import sys

from unbrowser import Client

site = sys.argv[1] if sys.argv[1:] else "http://127.0.0.1:8940"

with Client() as browser:
    browser.navigate(f"{site}/login", auto_scripts=True)
    signed_in = browser.fill({"Boat": "Tern", "Password": "tide-42"}, submit=True)
    if not signed_in["ok"] or signed_in["escalation"]:
        raise SystemExit(f"could not sign in: {signed_in.get('error') or signed_in['escalation']}")
    receipt = browser.click(browser.query("li button")[0]["ref"])
    print(*receipt["changes"]["appeared"])
