// Uses the demo page in Chromium: node demo.mjs BINARY [SCREENSHOT.png]
// Needs `npm ci` in this folder, and `chromium` on PATH or named by CHROMIUM.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

const [binary, screenshot] = process.argv.slice(2);
const QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"];
const MARKUP = '<img id="injected" src=x onerror="document.title = 1">';

async function withDemo(page, flags, use) {
  const demo = spawn(binary, ["demo", "--listen", "127.0.0.1:0", ...flags], { stdio: ["ignore", "ignore", "pipe"] });
  try {
    const [line] = await once(createInterface(demo.stderr), "line");
    await page.goto(JSON.parse(line).data.url);
    await use();
  } finally {
    demo.kill();
  }
}

const shows = (page, selector, text) => page.locator(selector, { hasText: text }).waitFor();
const choose = (page, name) => page.getByRole("button", { name }).click();

async function checkSamples(page) {
  await shows(page, "#view", "# The machine that adds up the tides");
  await shows(page, "#saving", "% fewer");
  if (screenshot) await page.screenshot({ path: screenshot, fullPage: true, animations: "disabled" });

  await choose(page, "Shop");
  await choose(page, "BlockMap");
  await shows(page, "#view", '"title": "Deck gear');
  await choose(page, "App shell");
  await shows(page, "#reason", "thin_shell");
  await choose(page, "Snapshot");
  await page.getByLabel("Run scripts").check();
  await shows(page, "#view", "Book a crossing");
  await choose(page, "Challenge");
  await shows(page, "#reason", "challenge");

  await page.setViewportSize({ width: 375, height: 700 });
  assert(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), "it overflows a phone");
}

async function checkTextStaysText(page) {
  await shows(page, "#view", MARKUP);
  assert.equal(await page.locator("#injected").count(), 0);
}

const escaped = MARKUP.replaceAll("<", "&lt;");
const site = createServer((_, response) => {
  response.setHeader("Content-Type", "text/html").end(`<title>${escaped}</title><h1>${escaped}</h1><pre>${escaped}`);
});
await once(site.listen(0, "127.0.0.1"), "listening");

const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath, args: QUIET });
try {
  const page = await browser.newPage({ viewport: { width: 1280, height: 980 } });
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  await withDemo(page, [], () => checkSamples(page));
  const source = `http://127.0.0.1:${site.address().port}/`;
  await withDemo(page, ["--allow-private", "--source", source], () => checkTextStaysText(page));
  assert.deepEqual(errors, []);
  console.log("demo: every sample shows its verdict, and page text stays text");
} finally {
  await browser.close();
  site.close();
}
