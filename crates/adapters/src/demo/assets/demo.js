// The demo page. Everything from a source is set as text, never as markup.

const byId = (id) => document.getElementById(id);
const SLOW_MS = 3000;
const GONE_MS = 120_000;

// In a `highlight`, the name of the group that matches is the CSS class.
const REFS = /(?<ref>\be:\d+)|(?<literal>"[^"\n]*")/g;
const VIEWS = {
  agent: {
    caption: "An agent's first reply: where it is, how the text starts, and the likeliest things to click or fill.",
    highlight: /(?<heading>^(?:#{1,6}|!) .*)|(?<ref>\be:\d+)|(?<faint>^\(.*\)$)/gm,
  },
  markdown: {
    caption: "The main text, without menus or banners. Marks such as # keep its headings, lists and links.",
    highlight: /(?<heading>^#{1,6} .*)|(?<faint>(?<=\])\([^)\s]*\)|\||-{3,})/gm,
  },
  snapshot: { caption: "Everything on the page, as a screen reader would name it.", highlight: REFS },
  blockmap: {
    caption: "The outline as JSON, for programs. The manual calls it the BlockMap.",
    highlight: /(?<ref>"e:\d+")|(?<faint>"\w+":)|(?<literal>"(?:[^"\\]|\\.)*")/g,
  },
};

// Each reason for which a page is not good as it is, in a visitor's words.
const REASONS = {
  challenge: ["Blocked by a bot check", "The site asks for proof of a human. unbrowser says so, and never solves it."],
  thin_shell: ["Nearly empty", "The page's scripts are meant to fill it in, and have not done so."],
  auth_required: ["Needs a login", "The site refused to show this page."],
  not_found: ["No such page", "The site has nothing at this address."],
  rate_limited: ["Asked to wait", "The site wants fewer requests."],
  server_error: ["The site failed", "Its server had an error. It may work later."],
  http_error: ["Request refused", "The site's server rejected the request."],
  unsupported_js_feature: ["A script failed", "The page was not finished. It may need a full browser."],
  partial_result: ["Incomplete", "Part of the page did not arrive, or was over a limit."],
  needs_real_browser: ["Needs a full browser", "The content is drawn as pixels, which unbrowser does not do."],
};

/** The latest load: the `path` that it asks for, its `controller`, and its `inspection` once that has come. */
let load = {};

/** The address holds all that the visitor has chosen, so that reload, Back and sharing work. */
function chosen() {
  const query = new URLSearchParams(location.search);
  const view = Object.hasOwn(VIEWS, query.get("view")) ? query.get("view") : "agent";
  const source = /^\d{1,9}$/.test(query.get("source")) ? Number(query.get("source")) : 0;
  return { source, scripts: query.get("scripts") === "true", view };
}

function choose(change) {
  const search = `?${new URLSearchParams({ ...chosen(), ...change })}`;
  if (search !== `?${new URLSearchParams(chosen())}`) history.pushState(null, "", search);
  show();
}

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function showText(pane, text, pattern) {
  pane.replaceChildren();
  let shown = 0;
  for (const match of text.matchAll(pattern)) {
    const className = Object.keys(match.groups).find((name) => match.groups[name]);
    pane.append(text.slice(shown, match.index), element("span", { className }, match[0]));
    shown = match.index + match[0].length;
  }
  pane.append(text.slice(shown));
  pane.scrollTop = 0;
}

function press(container, isPressed) {
  [...container.children].forEach((button, index) => {
    button.setAttribute("aria-pressed", isPressed(button, index));
  });
}

function showPanes() {
  const { view } = chosen();
  press(byId("views"), (button) => button.dataset.view === view);
  byId("caption").textContent = VIEWS[view].caption;
  const content = load.inspection?.[view] ?? "";
  const text = typeof content === "string" ? content : JSON.stringify(content, null, 2);
  showText(byId("view"), text, VIEWS[view].highlight);
  showText(byId("outline"), load.inspection?.outline ?? "", REFS);
}

function showVerdict(tone, reason, hint, { status = "", url = "", next_tools: nextTools = [] } = {}) {
  byId("result").dataset.tone = tone;
  byId("result").ariaBusy = tone === "waiting";
  for (const [id, text] of Object.entries({ status, url, reason, hint })) byId(id).textContent = text;
  const tools = nextTools.map(({ tool, when }) => element("code", { title: when }, tool));
  byId("next").replaceChildren(tools.length ? "Tools to try next:" : "", ...tools);
}

function showTokens({ html_tokens: html, markdown_tokens: markdown, agent_tokens: agent, escalation }) {
  for (const [name, value] of Object.entries({ html, markdown, agent })) {
    Object.assign(byId(`${name}-bar`), { max: Math.max(html, markdown, agent, 1), value });
    byId(`${name}-tokens`).textContent = value.toLocaleString("en");
  }
  // A page that did not load is short, but that is no saving.
  const saved = Math.round(100 - (100 * markdown) / html);
  byId("saving").textContent = escalation || !(saved > 0) ? markdown.toLocaleString("en") : `${saved}% fewer`;
}

function showInspection(inspection) {
  const { escalation } = inspection;
  byId("time").textContent = inspection.elapsed_ms.toFixed(inspection.elapsed_ms < 10 ? 1 : 0);
  if (escalation) {
    const [reason, hint] = REASONS[escalation.reason] ?? [escalation.reason, escalation.hint];
    showVerdict(escalation.severity === "high" ? "bad" : "warn", reason, hint, inspection);
  } else {
    showVerdict("good", "Ready to read", "Nothing is blocked or missing.", inspection);
  }
  showTokens(inspection);
}

/** What the server says of a source that it could not load. Any other failure is the server's own. */
class SourceError extends Error {}

async function getJson(path, signal) {
  const answer = await (await fetch(path, { credentials: "omit", signal })).json();
  if (answer.error) throw new SourceError(answer.error);
  return answer;
}

function pressSource() {
  press(byId("sources"), (_, index) => index === chosen().source);
}

function showSources(sources) {
  const button = ({ name, about }, source) =>
    element("button", { onclick: () => choose({ source }) }, element("strong", {}, name), element("span", {}, about));
  byId("sources").replaceChildren(...sources.map(button));
  pressSource();
}

async function inspect(path) {
  load.controller?.abort();
  const own = { path, controller: new AbortController() };
  load = own;
  showVerdict("waiting", "Loading…", "");
  showPanes();
  const signal = AbortSignal.any([own.controller.signal, AbortSignal.timeout(GONE_MS)]);
  const slow = setTimeout(showVerdict, SLOW_MS, "waiting", "Still loading…", "The page or the demo's server is slow.");
  signal.onabort = () => clearTimeout(slow);
  try {
    if (!byId("sources").hasChildNodes()) showSources(await getJson("sources", signal));
    own.inspection = await getJson(path, signal);
    if (load === own) showInspection(own.inspection);
  } catch (error) {
    if (load !== own) return;
    if (error instanceof SourceError) showVerdict("failed", "Not loaded", error.message);
    else showVerdict("failed", "No answer", "The demo's server is gone. Is “unbrowser demo” still running?");
  } finally {
    clearTimeout(slow);
  }
  showPanes();
}

function show() {
  const { source, scripts } = chosen();
  const path = `sources/${source}?scripts=${scripts}`;
  byId("scripts").checked = scripts;
  pressSource();
  if (path === load.path) showPanes();
  else inspect(path);
}

byId("scripts").addEventListener("change", (event) => choose({ scripts: event.target.checked }));
byId("retry").addEventListener("click", () => inspect(load.path));
for (const button of byId("views").children) {
  button.addEventListener("click", () => choose({ view: button.dataset.view }));
}
addEventListener("popstate", show);
show();
