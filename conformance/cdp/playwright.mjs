// Signs in and scrapes with Playwright: node playwright.mjs ENDPOINT SHOP

import { chromium } from "playwright-core";

const [endpoint, shop] = process.argv.slice(2);
const browser = await chromium.connectOverCDP(endpoint);
const page = await browser.newPage();
await page.goto(shop);
await page.getByLabel("Name").fill("ada");
await page.getByLabel("Password").pressSequentially("sesame");
await page.getByRole("button", { name: "Sign in" }).click();
await page.getByRole("button", { name: "More" }).click();
await page.getByRole("listitem").nth(3).waitFor();
console.log(JSON.stringify(await page.getByRole("listitem").allInnerTexts()));
await browser.close();
