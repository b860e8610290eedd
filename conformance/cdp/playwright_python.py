"""Signs in and scrapes with Playwright for Python: playwright_python.py ENDPOINT SHOP"""

import json
import sys

from playwright.sync_api import expect, sync_playwright

endpoint, shop = sys.argv[1:]
with sync_playwright() as playwright:
    page = playwright.chromium.connect_over_cdp(endpoint).contexts[0].pages[0]
    page.goto(shop)
    page.get_by_label("Name").fill("ada")
    page.get_by_label("Password").fill("sesame")
    page.get_by_label("Password").press("Enter")
    page.get_by_role("button", name="More").click()
    expect(page.get_by_role("listitem")).to_have_count(4, timeout=30_000)
    print(json.dumps(page.get_by_role("listitem").all_inner_texts()))
