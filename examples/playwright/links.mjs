// Lists a page's links with Playwright, after its scripts have run.
//
//     unbrowser cdp &
//     npm install playwright-core
//     node links.mjs https://example.com

import { chromium } from "playwright-core";

const [url, endpoint = "http://127.0.0.1:9222"] = process.argv.slice(2);

const browser = await chromium.connectOverCDP(endpoint); // in place of chromium.launch()
const page = await browser.newPage();
await page.goto(url, { waitUntil: "networkidle" });
console.log(await page.title());
for (const link of await page.getByRole("link").all()) {
  console.log(`${await link.innerText()}\t${await link.getAttribute("href")}`);
}
await browser.close();
