// The demo page. Everything from a source is set as text, never as markup.

const byId = (id) => document.getElementById(id);
const state = { source: 0, view: "markdown", inspection: null, latestRequest: null };

// What to highlight in each view. The name of the group that matches is the CSS class.
const HIGHLIGHTS = {
  outline: /(?<ref>\be:\d+)|(?<literal>"[^"\n]*")/g,
  snapshot: /(?<ref>\be:\d+)|(?<literal>"[^"\n]*")/g,
  markdown: /(?<heading>^#{1,6} .*)|(?<faint>(?<=\])\([^)\s]*\)|\||-{3,})/gm,
  blockmap: /(?<ref>"e:\d+")|(?<faint>"\w+":)|(?<literal>"(?:[^"\\]|\\.)*")/g,
};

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

function showView() {
  press(byId("views"), (button) => button.dataset.view === state.view);
  const content = state.inspection?.[state.view] ?? "";
  const text = typeof content === "string" ? content : JSON.stringify(content, null, 2);
  showText(byId("view"), text, HIGHLIGHTS[state.view]);
}

function showVerdict(tone, reason, hint, nextTools = []) {
  byId("result").dataset.tone = tone;
  byId("reason").textContent = reason;
  byId("hint").textContent = hint;
  byId("next").replaceChildren(...nextTools.map(({ tool, when }) => element("li", { title: when }, tool)));
}

function showTokens({ html_tokens: html, markdown_tokens: markdown, escalation }) {
  for (const [name, value] of Object.entries({ html, markdown })) {
    Object.assign(byId(`${name}-bar`), { max: Math.max(html, markdown, 1), value });
    byId(`${name}-tokens`).textContent = value.toLocaleString("en");
  }
  // A page that did not load is short, but that is no saving.
  const saved = Math.round(100 - (100 * markdown) / html);
  byId("saving").textContent = escalation || !(saved > 0) ? markdown.toLocaleString("en") : `${saved}% fewer`;
}

function showInspection(inspection) {
  const { escalation, next_tools: nextTools } = inspection;
  byId("status").textContent = inspection.status;
  byId("url").textContent = inspection.url;
  byId("time").textContent = inspection.elapsed_ms.toFixed(inspection.elapsed_ms < 10 ? 1 : 0);
  if (escalation) {
    const tone = escalation.severity === "high" ? "bad" : "warn";
    showVerdict(tone, escalation.reason, escalation.hint, nextTools);
  } else {
    showVerdict("good", "Ready to read", "Nothing is blocked or missing. The next tools to try:", nextTools);
  }
  showTokens(inspection);
}

function showFailure(message) {
  byId("status").textContent = byId("url").textContent = "";
  showVerdict("failed", "Not loaded", message);
}

async function getJson(path) {
  const answer = await (await fetch(path, { credentials: "omit" })).json();
  if (answer.error) throw new Error(answer.error);
  return answer;
}

async function inspect() {
  press(byId("sources"), (_, index) => index === state.source);
  byId("result").ariaBusy = true;
  const request = getJson(`sources/${state.source}?scripts=${byId("scripts").checked}`);
  state.latestRequest = request;
  const [{ value, reason }] = await Promise.allSettled([request]);
  if (state.latestRequest !== request) return;

  state.inspection = value;
  if (value) showInspection(value);
  else showFailure(reason.message);
  showText(byId("outline"), value?.outline ?? "", HIGHLIGHTS.outline);
  showView();
  byId("result").ariaBusy = false;
}

function sourceButton({ name, about }, index) {
  const onclick = () => {
    state.source = index;
    inspect();
  };
  return element("button", { onclick }, element("strong", {}, name), element("span", {}, about));
}

byId("scripts").addEventListener("change", inspect);
for (const button of byId("views").children) {
  button.addEventListener("click", () => {
    state.view = button.dataset.view;
    showView();
  });
}
byId("sources").append(...(await getJson("sources")).map(sourceButton));
await inspect();
