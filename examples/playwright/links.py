"""Lists a page's links with Playwright, after its scripts have run.

unbrowser cdp &
pip install playwright        # no `playwright install`: it needs no browser
python links.py https://example.com
"""

import sys

from playwright.sync_api import sync_playwright

url, endpoint = sys.argv[1], sys.argv[2] if len(sys.argv) > 2 else "http://127.0.0.1:9222"

with sync_playwright() as playwright:
    browser = playwright.chromium.connect_over_cdp(endpoint)  # in place of chromium.launch()
    page = browser.new_page()
    page.goto(url, wait_until="networkidle")
    print(page.title())
    for link in page.get_by_role("link").all():
        print(f"{link.inner_text()}\t{link.get_attribute('href')}")
    browser.close()
