// What scripts written for Chrome use, through Playwright and Puppeteer: node features.mjs ENDPOINT [PART_OF_A_NAME]

import { deepEqual, equal, match, ok, rejects } from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { chromium } from "playwright-core";
import puppeteer from "puppeteer-core";

const [endpoint, only = ""] = process.argv.slice(2);
const TIMEOUT_MS = Number(process.env.TIMEOUT_MS ?? 30000);

// `/page?HTML` serves that HTML.
const site = createServer(async (request, response) => {
  const { pathname, search } = new URL(request.url, "http://site");
  const html = { "content-type": "text/html; charset=utf-8" };
  const answer = (status, headers, body) => response.writeHead(status, headers).end(body);
  const query = decodeURIComponent(search.slice(1));
  const body = Buffer.concat(await request.toArray()).toString();
  if (pathname === "/page") answer(200, html, `<!doctype html>${query}`);
  else if (pathname === "/echo") answer(200, { "content-type": "application/json" }, JSON.stringify({ ...request.headers, body }));
  else if (pathname === "/moved") answer(302, { location: query, "set-cookie": "hop=1" });
  else if (pathname === "/file") answer(200, { "content-disposition": 'attachment; filename="stock.csv"' }, "a,b");
  else if (pathname === "/slow") setTimeout(answer, 300, 200, html, "slow");
  else if (pathname === "/broken") request.socket.destroy();
  else if (pathname !== "/private") answer(404, html, "<h1>Missing</h1>");
  else if (request.headers.authorization === `Basic ${btoa("ada:sesame")}`) answer(200, html, "<h1>Private</h1>");
  else answer(401, { ...html, "www-authenticate": 'Basic realm="stock"' }, "Who?");
}).listen(0, "127.0.0.1");
await once(site, "listening");
const origin = `http://127.0.0.1:${site.address().port}`;
const url = (html) => `${origin}/page?${encodeURIComponent(html).replaceAll("'", "%27")}`;
const echoed = (page) => page.evaluate(async () => (await fetch("/echo")).json());

// Each gets a page in a new context, which has the options that follow the function.
const PLAYWRIGHT = {
  async "history and reload"(page) {
    await page.goto(url("<title>One</title>"));
    await page.goto(url("<title>Two</title><a href=#end>End</a><input>"));
    await page.click("a");
    await page.waitForURL(/#end$/);
    await page.goBack();
    equal((await page.goBack()).status(), 200);
    equal(await page.title(), "One");
    await page.goForward();
    await page.fill("input", "typed");
    await page.reload({ waitUntil: "networkidle" });
    deepEqual([await page.title(), await page.inputValue("input")], ["Two", ""]);
    await page.evaluate(() => history.pushState(null, "", "/pushed"));
    await page.waitForURL("**/pushed");
  },
  async "statuses, redirects and failures"(page) {
    equal((await page.goto(`${origin}/nowhere`)).status(), 404);
    const response = await page.goto(`${origin}/moved?/echo`);
    equal(response.request().redirectedFrom().url(), `${origin}/moved?/echo`);
    equal((await response.json()).cookie, "hop=1");
    equal((await response.request().allHeaders()).cookie, "hop=1");
    await rejects(page.goto(`${origin}/broken`), /net::ERR_/);
  },
  async "a page that leaves as it loads"(page) {
    await page.goto(url(`<script>location.replace("/slow")</script>`), { waitUntil: "commit" });
    await page.waitForURL("**/slow");
    await page.goto(url(`<meta http-equiv=refresh content="1;url=/nowhere">`));
    await page.getByText("Missing").waitFor();
  },
  async "content that the script sets"(page) {
    await page.setContent("<p>Set</p><script>document.title = 'Ran'</script>");
    deepEqual([await page.innerText("p"), await page.title()], ["Set", "Ran"]);
    await page.addScriptTag({ content: "var added = 1" });
    await page.addStyleTag({ content: "p { display: none }" });
    deepEqual([await page.evaluate("added"), await page.isVisible("p")], [1, false]);
    await page.goto("data:text/html,<p>Data</p>");
    match(await page.content(), /<p>Data<\/p>/);
  },
  async "values, handles and errors"(page) {
    const value = { date: new Date(5), big: 2n, nan: NaN, list: [undefined, -0], pattern: /a/g, text: "é😀" };
    deepEqual(await page.evaluate((value) => value, value), value);
    const handle = await page.evaluateHandle(() => ({ a: [1], b: document.body }));
    deepEqual([...(await handle.getProperties()).keys()], ["a", "b"]);
    ok((await handle.getProperty("b")).asElement());
    await rejects(page.evaluate(() => Promise.reject(new RangeError("far"))), /RangeError: far/);
    await page.evaluate(() => void setTimeout(() => (window.late = 3), 50));
    equal(await (await page.waitForFunction(() => window.late)).jsonValue(), 3);
  },
  async "bindings, scripts for new documents and the console"(page) {
    await page.exposeFunction("double", (number) => number * 2);
    await page.addInitScript(() => (window.early = document.readyState));
    const [message, error] = [page.waitForEvent("console"), page.waitForEvent("pageerror")];
    await page.goto(url("<script>console.warn('low', {a: 1}); throw new TypeError('bad')</script>"));
    deepEqual(await page.evaluate(async () => [early, await double(4)]), ["loading", 8]);
    deepEqual([(await message).type(), (await message).text()], ["warning", "low {a: 1}"]);
    deepEqual([(await error).name, (await error).message], ["TypeError", "bad"]);
  },
  async "selectors ignore what the page redefines"(page) {
    await page.goto(url(`<button onclick="this.append('ed')">Press</button><script>
      Element.prototype.getBoundingClientRect = Document.prototype.querySelectorAll = Array.prototype.push = Map = null</script>`));
    await page.click("button");
    equal(await page.locator("button").innerText(), "Pressed");
  },
  async forms(page) {
    await page.goto(url(`<form method=post action=/echo><input name=a value=old><textarea name=b></textarea>
      <input type=checkbox name=c><select name=d><option>x<option>y</select><input type=date name=e><button>Go</button></form>
      <div contenteditable>old</div>`));
    await page.fill("div", "new");
    equal(await page.innerText("div"), "new");
    await page.click("[name=a]");
    await page.keyboard.press("Control+a");
    await page.keyboard.type("Ab é");
    await page.keyboard.press("Backspace");
    await page.keyboard.press("Tab");
    await page.keyboard.type("1\n2");
    await page.check("[name=c]");
    await page.selectOption("select", "y");
    await page.fill("[name=e]", "2020-02-03");
    const [response] = await Promise.all([page.waitForResponse("**/echo"), page.click("button")]);
    equal((await response.json()).body, "a=Ab+&b=1%0D%0A2&c=on&d=y&e=2020-02-03");
  },
  async "the mouse"(page) {
    await page.goto(url(`<style>#menu a { display: none } #menu:hover a { display: block }</style>
      <div id=menu>Menu<a href=#item>Item</a></div><div style="height: 3000px"></div>
      <p ondblclick="this.append(' twice')" oncontextmenu="this.append(' right')">Far</p>`));
    await page.hover("#menu");
    await page.click("text=Item");
    await page.dblclick("p");
    await page.click("p", { button: "right" });
    equal(await page.innerText("p"), "Far twice right");
    await page.mouse.wheel(0, -9000);
    await page.waitForFunction(() => scrollY === 0);
  },
  async "drag and drop"(page) {
    await page.goto(url(`<p draggable=true ondragstart="event.dataTransfer.setData('text', 'crate')">Crate</p>
      <h1 ondragover="return false" ondrop="this.append(event.dataTransfer.getData('text'))">Hold:</h1>`));
    await page.dragAndDrop("p", "h1");
    equal(await page.innerText("h1"), "Hold:crate");
  },
  async "frames and shadow trees"(page) {
    const inner = url(`<button onclick="this.append('ed')">Press</button>`).replace("127.0.0.1", "localhost");
    await page.goto(url(`<h1>Top</h1><iframe name=inner src="${inner}"></iframe><iframe srcdoc="<input>"></iframe>
      <div><template shadowrootmode=open><a href=#in>Shadow</a></template></div>`));
    await page.frameLocator("[name=inner]").getByRole("button").click();
    equal(await page.frame("inner").innerText("button"), "Pressed");
    await page.frameLocator("[srcdoc]").locator("input").fill("typed");
    equal(await page.frameLocator("[srcdoc]").locator("input").inputValue(), "typed");
    equal((await page.frame("inner").goto(new URL("/nowhere", inner).href)).status(), 404);
    await page.getByText("Shadow").click();
    await Promise.all([page.waitForEvent("framedetached"), page.$eval("iframe", (frame) => frame.remove())]);
    equal(page.frames().length, 2);
  },
  async "pop-ups"(page) {
    const child = url(`<button onclick="opener.document.title = 'Told'; window.close()">Done</button>`);
    await page.goto(url(`<a target=_blank href=/nowhere>Link</a><button onclick="window.open('${child}')">Open</button>`));
    const [linked] = await Promise.all([page.waitForEvent("popup"), page.click("a")]);
    equal(await linked.innerText("h1"), "Missing");
    await linked.close();
    const [opened] = await Promise.all([page.waitForEvent("popup"), page.click("button")]);
    await Promise.all([opened.waitForEvent("close"), opened.click("button").catch(() => {})]);
    equal(await page.title(), "Told");
  },
  async dialogs(page) {
    page.on("dialog", (dialog) => (dialog.type() === "prompt" ? dialog.accept(`${dialog.message()}!`) : dialog.dismiss()));
    deepEqual(await page.evaluate(() => [prompt("Name"), confirm("Sure?"), alert("Done")]), ["Name!", false, undefined]);
  },
  async "uploads and downloads"(page) {
    await page.goto(url(`<input type=file><a href=/file>Get</a>
      <button onclick="Object.assign(document.createElement('a'), {href: window.URL.createObjectURL(new Blob(['made'])), download: 'm.txt'}).click()">Make</button>`));
    const chosen = () => page.$eval("input", async ({ files: [file] }) => [file.name, (await file.text()).slice(0, 7)]);
    await page.setInputFiles("input", { name: "a.txt", mimeType: "text/plain", buffer: Buffer.from("given") });
    deepEqual(await chosen(), ["a.txt", "given"]);
    const [chooser] = await Promise.all([page.waitForEvent("filechooser"), page.click("input")]);
    await chooser.setFiles(import.meta.filename);
    deepEqual(await chosen(), ["features.mjs", "// What"]);
    for (const [control, expected] of [["a", ["stock.csv", "a,b"]], ["button", ["m.txt", "made"]]]) {
      const [download] = await Promise.all([page.waitForEvent("download"), page.click(control)]);
      deepEqual([download.suggestedFilename(), readFileSync(await download.path(), "utf8")], expected);
    }
  },
  async routes(page) {
    await page.route("**/made", (route) => route.fulfill({ contentType: "text/html", body: "<h1>Made</h1>" }));
    await page.route("**/slow", (route) => route.abort());
    await page.route("**/echo", (route) => route.continue({ method: "POST", postData: "changed" }));
    await page.goto(`${origin}/made`);
    equal(await page.innerText("h1"), "Made");
    equal((await echoed(page)).body, "changed");
    await rejects(page.evaluate(() => fetch("/slow")), /TypeError/);
  },
  async "kinds of request"(page) {
    const kinds = {};
    page.on("request", (request) => (kinds[new URL(request.url()).pathname] = request.resourceType()));
    await page.goto(url(`<link rel=stylesheet href=/s><script src=/j></script><script>
      fetch("/f"); var request = new XMLHttpRequest(); request.open("GET", "/x"); request.send()</script>`), { waitUntil: "networkidle" });
    deepEqual(["/page", "/s", "/j", "/f", "/x"].map((path) => kinds[path]), ["document", "stylesheet", "script", "fetch", "xhr"]);
  },
  async "cookies and storage move to another context"(page) {
    await page.goto(`${origin}/moved?/page`);
    await page.evaluate(() => localStorage.setItem("kept", "yes"));
    const storageState = await page.context().storageState();
    for (const [options, expected] of [[{ storageState }, ["hop=1", "yes"]], [{}, ["", null]]]) {
      const other = await page.context().browser().newPage(options);
      await other.goto(url(""));
      deepEqual(await other.evaluate(() => [document.cookie, localStorage.getItem("kept")]), expected);
      await other.close();
    }
  },
  emulation: [
    async (page) => {
      await page.goto(url("<style>@media (max-width: 500px) { p { display: none } }</style><p>Wide</p>"));
      const seen = () => [
        innerWidth,
        navigator.userAgent,
        navigator.language,
        (1234.5).toLocaleString(),
        new Date(0).getHours(),
        Intl.DateTimeFormat().resolvedOptions().timeZone,
        matchMedia("(prefers-color-scheme: dark)").matches,
      ];
      deepEqual(await page.evaluate(seen), [400, "mine", "de-DE", "1.234,5", 9, "Asia/Tokyo", true]);
      const { "user-agent": agent, "accept-language": language, extra } = await echoed(page);
      deepEqual([agent, language, extra], ["mine", "de-DE", "1"]);
      equal(await page.isVisible("p"), false);
      await page.evaluate(() => (matchMedia("(min-width: 800px)").onchange = ({ matches }) => (window.isWide = matches)));
      await page.setViewportSize({ width: 900, height: 500 });
      await page.locator("p").waitFor();
      await page.waitForFunction("window.isWide");
      const locate = () => new Promise((resolve, reject) => navigator.geolocation.getCurrentPosition(({ coords }) => resolve(coords.latitude), reject));
      equal(await page.evaluate(locate), 48);
      await page.context().setOffline(true);
      await rejects(echoed(page), /TypeError/);
    },
    {
      viewport: { width: 400, height: 600 },
      userAgent: "mine",
      locale: "de-DE",
      timezoneId: "Asia/Tokyo",
      colorScheme: "dark",
      extraHTTPHeaders: { extra: "1" },
      geolocation: { latitude: 48, longitude: 2 },
      permissions: ["geolocation"],
      ignoreHTTPSErrors: true,
    },
  ],
  "a login for HTTP": [
    async (page) => equal((await page.goto(`${origin}/private`)).status(), 200),
    { httpCredentials: { username: "ada", password: "sesame" } },
  ],
  "scripts turned off": [
    async (page) => {
      await page.goto(url("<title>Plain</title><script>document.title = 'Ran'</script><a href=/nowhere>On</a>"));
      equal(await page.title(), "Plain");
      await page.click("a");
      equal(await page.innerText("h1"), "Missing");
    },
    { javaScriptEnabled: false },
  ],
  async "a fake clock"(page) {
    await page.clock.install({ time: 0 });
    await page.goto(url("<script>setTimeout(() => (document.title = new Date().getUTCFullYear()), 3600000)</script>"));
    await page.clock.fastForward("02:00:00");
    equal(await page.title(), "1970");
  },
  async "the accessibility snapshot"(page) {
    await page.goto(url("<h1>Stock</h1><label>Name <input value=ada></label><p hidden>No</p>"));
    equal(await page.locator("body").ariaSnapshot(), '- heading "Stock" [level=1]\n- text: Name\n- textbox "Name": ada');
  },
};

const PUPPETEER = {
  async "navigation and frames"(page) {
    await page.goto(url(`<iframe src="${url("<a href=/nowhere>On</a>")}"></iframe>`), { waitUntil: "networkidle2" });
    const frame = await (await page.$("iframe")).contentFrame();
    const [response] = await Promise.all([frame.waitForNavigation(), frame.click("a")]);
    equal(response.status(), 404);
    equal((await page.goto(`${origin}/moved?/slow`)).request().redirectChain().length, 1);
    await page.goBack();
    await page.setContent("<p>Set</p>");
    equal(await page.$eval("::-p-xpath(//p)", (node) => node.textContent), "Set");
  },
  async "interception and logins"(page) {
    await page.authenticate({ username: "ada", password: "sesame" });
    await page.setRequestInterception(true);
    page.on("request", (request) => (request.url().endsWith("/echo") ? request.respond({ body: "[1]" }) : request.continue()));
    equal((await page.goto(`${origin}/private`)).status(), 200);
    deepEqual(await echoed(page), [1]);
  },
  async "controls, files and accessibility"(page) {
    await page.exposeFunction("double", (number) => number * 2);
    await page.goto(url("<title>T</title><select><option>x<option>y</select><input type=file><button disabled>Go</button>"));
    deepEqual(await page.select("select", "y"), ["y"]);
    const [chooser] = await Promise.all([page.waitForFileChooser(), page.click("input")]);
    await chooser.accept([import.meta.filename]);
    equal(await page.$eval("input", async ({ files }) => files[0].name + (await double(2))), "features.mjs4");
    const { role, name, disabled } = (await page.accessibility.snapshot()).children.at(-1);
    deepEqual([role, name, disabled], ["button", "Go", true]);
  },
  async "cookies and devices"(page) {
    await page.emulate({ userAgent: "mine", viewport: { width: 320, height: 480, deviceScaleFactor: 2, isMobile: true, hasTouch: true } });
    await page.browserContext().setCookie({ name: "given", value: "1", domain: "127.0.0.1" });
    await page.goto(url('<meta name=viewport content="width=device-width">'));
    deepEqual(await page.evaluate(() => [document.cookie, innerWidth, devicePixelRatio]), ["given=1", 320, 2]);
  },
};

async function check(client, cases, newContext) {
  for (const [name, entry] of Object.entries(cases).filter(([name]) => `${client}: ${name}`.includes(only))) {
    const [test, options] = [entry].flat();
    const context = await newContext(options);
    try {
      const page = await context.newPage();
      page.setDefaultTimeout(TIMEOUT_MS);
      await test(page);
    } catch (error) {
      process.exitCode = 1;
      console.log(`FAIL ${client}: ${name}\n${error.stack}`);
    }
    await context.close();
  }
}

const playwright = await chromium.connectOverCDP(endpoint);
await check("Playwright", PLAYWRIGHT, (options) => playwright.newContext(options));
await playwright.close();
const browser = await puppeteer.connect({ browserURL: endpoint });
await check("Puppeteer", PUPPETEER, () => browser.createBrowserContext());
await browser.disconnect();
site.closeAllConnections();
site.close();
