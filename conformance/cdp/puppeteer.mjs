// Signs in and scrapes with Puppeteer: node puppeteer.mjs ENDPOINT SHOP

import puppeteer from "puppeteer-core";

const [endpoint, shop] = process.argv.slice(2);
const browser = await puppeteer.connect({ browserURL: endpoint });
const page = await (await browser.createBrowserContext()).newPage();
await page.goto(shop);
await page.type("[name=user]", "ada");
await page.locator("::-p-aria(Password)").fill("sesame");
await Promise.all([page.waitForNavigation({ waitUntil: "networkidle0" }), page.keyboard.press("Enter")]);
await page.locator("::-p-text(More)").click();
await page.waitForSelector("li:nth-child(4)", { visible: true });
console.log(JSON.stringify(await page.$$eval("li", (items) => items.map((item) => item.innerText))));
await browser.disconnect();
