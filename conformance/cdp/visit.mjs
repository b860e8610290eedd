// For benchmarks/cdp.py: loads pages through one Puppeteer connection, and counts the items of each.
// node visit.mjs ENDPOINT URL PAGES ITEMS. It prints the milliseconds so far after every hundredth page.

import { equal } from "node:assert/strict";
import puppeteer from "puppeteer-core";

const [endpoint, url, pages, items] = process.argv.slice(2);
const browser = await puppeteer.connect({ browserURL: endpoint });
const context = await browser.createBrowserContext();
const start = performance.now();
for (let number = 1; number <= pages; number++) {
  const page = await context.newPage();
  await page.goto(`${url}?${number}`);
  await page.waitForFunction(() => document.querySelector("li"), { polling: "mutation" });
  equal(await page.evaluate(() => [...document.querySelectorAll("li a")].map((link) => link.href).length), +items);
  await page.close();
  if (number % 100 === 0) console.log(performance.now() - start);
}
await browser.disconnect();
