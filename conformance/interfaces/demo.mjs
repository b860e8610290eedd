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
    await use(demo);
  } finally {
    demo.kill();
  }
}

const shows = (page, selector, text) => page.locator(selector, { hasText: text }).waitFor();
const choose = (page, name) => page.getByRole("button", { name: new RegExp(`^${name}`) }).click();

async function checkSamples(page) {
  await shows(page, "#view", /^200 "/);
  await shows(page, "#saving", "% fewer");
  if (screenshot) await page.screenshot({ path: screenshot, fullPage: true, animations: "disabled" });
  await choose(page, "Markdown");
  await shows(page, "#view", /^# The machine that adds up the tides/);

  await choose(page, "Shop");
  await choose(page, "Map");
  await shows(page, "#view", '"title": "Deck gear');
  await choose(page, "App");
  await shows(page, "#reason", "Nearly empty");
  await choose(page, "Agent");
  await shows(page, "#view", "! thin_shell");
  await choose(page, "Snapshot");
  await page.getByRole("switch").check();
  await shows(page, "#view", "Book a crossing");
  await choose(page, "Bot check");
  await shows(page, "#reason", "Blocked by a bot check");
}

async function checkAddress(page) {
  await page.goBack();
  await shows(page, "#view", "Book a crossing");
  await page.reload();
  await shows(page, "#view", "Book a crossing");
  await shows(page, "#sources [aria-pressed=true]", "App");
  await shows(page, "#views [aria-pressed=true]", "Snapshot");
  await page.goBack();
  await shows(page, "#reason", "Nearly empty");
  assert(!(await page.getByRole("switch").isChecked()));
  await page.goto(new URL("?source=x&view=constructor", page.url()).href);
  await shows(page, "#view", /^200 "/);
}

async function checkNarrowScreen(page) {
  await page.setViewportSize({ width: 320, height: 640 });
  for (const source of ["Shop", "App", "Bot check", "Article"]) {
    await choose(page, source);
    await page.locator("main[aria-busy=false]").waitFor();
    for (const view of ["Agent", "Markdown", "Snapshot", "Map"]) {
      await choose(page, view);
      // The card clips what overflows it, so the page's own width would not tell.
      const clipped = await page.evaluate(() =>
        [...document.querySelectorAll("html, main, section, .address, .bar, pre")]
          .filter((box) => box.scrollWidth > box.clientWidth)
          .map((box) => box.cloneNode().outerHTML),
      );
      assert.deepEqual(clipped, [], `${source}, ${view}`);
    }
  }
}

async function checkSlowAndGone(page, demo) {
  await shows(page, "#reason", "Ready to read");
  demo.kill("SIGSTOP");
  try {
    await choose(page, "Shop");
    await choose(page, "Bot check");
    assert.match(await page.textContent("#reason"), /loading…/i);
    for (const stale of ["#view", "#outline", "#url", "#next"]) assert.equal(await page.textContent(stale), "");
    assert(await page.locator("#saving").isHidden());
    await shows(page, "#reason", "Still loading");
  } finally {
    demo.kill("SIGCONT");
  }
  await shows(page, "#reason", "Blocked by a bot check");

  await page.route("**/sources/*", (route) => route.abort(), { times: 1 });
  await choose(page, "Shop");
  await choose(page, "Try again");
  await shows(page, "#view", "Deck gear");

  demo.kill("SIGKILL");
  await once(demo, "exit");
  await choose(page, "Article");
  await shows(page, "#hint", "server is gone");
  assert(await page.locator("#view").isHidden());
}

async function checkTextStaysText(page) {
  await choose(page, "Markdown");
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
  await withDemo(page, [], async () => {
    await checkSamples(page);
    await checkAddress(page);
    await checkNarrowScreen(page);
  });
  const source = `http://127.0.0.1:${site.address().port}/`;
  await withDemo(page, ["--allow-private", "--source", source], () => checkTextStaysText(page));
  assert.deepEqual(errors, []);
  await withDemo(page, [], (demo) => checkSlowAndGone(page, demo));
  assert.deepEqual(errors.filter((error) => !error.includes("net::ERR_")), []);
  console.log("demo: verdicts, the address, 320 pixels, a slow or lost server, and page text as text");
} finally {
  await browser.close();
  site.close();
}
