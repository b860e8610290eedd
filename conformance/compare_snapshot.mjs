#!/usr/bin/env node
// Compares `snapshot` with Chromium's accessibility tree on each app of the app suite, once loaded.
import { spawn } from 'node:child_process';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { prepare, serve } from './apps/site.mjs';

const USAGE = 'usage: node compare_snapshot.mjs BINARY [--only NAME,NAME] [--chromium PATH] [--verbose]';
const CHROMIUM_FLAGS = ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost'];
const QUIET_MS = 700;

const CONTROLS = new Set(`button checkbox combobox link listbox menuitem menuitemcheckbox menuitemradio option radio
  searchbox slider spinbutton switch tab textbox treeitem`.split(/\s+/));
const PLACES = new Set(`alertdialog banner complementary contentinfo dialog grid heading main menu navigation region
  search table tablist tabpanel tree`.split(/\s+/));
const STATES = ['checked', 'disabled', 'expanded', 'pressed', 'selected'];
// Chromium's own roles for native controls that ARIA has none for.
const ALIASES = { DisclosureTriangle: 'button', DisclosureTriangleGrouped: 'button', Date: 'textbox' };
const QUOTED = /"(?:[^"\\]|\\.)*"/g;

const words = (string) => string.match(/[\p{L}\p{N}]+/gu) ?? [];
const squeeze = (string) => string.replace(/\s+/g, ' ').trim();
const unquote = (string) => squeeze(string.slice(1, -1).replace(/\\[nt]/g, ' ').replace(/\\(.)/g, '$1'));

/** What both sides are reduced to: a key for each control and each place, and the words shown. */
class Facts {
  controls = [];
  places = [];
  words = [];

  add(role, name, states) {
    if (CONTROLS.has(role)) this.controls.push([role, JSON.stringify(name), ...states].join(' '));
    // A heading's text is compared as words, since ours lies below it when it holds a link.
    if (PLACES.has(role)) this.places.push(role === 'heading' ? role : `${role} ${JSON.stringify(name)}`);
  }
}

async function ours(binary, url) {
  const child = spawn(binary, [], { stdio: ['pipe', 'pipe', 'ignore'] });
  const calls = [{ method: 'navigate', params: { url, exec_scripts: true } }, { method: 'snapshot' }];
  child.stdin.end(calls.map((call, id) => JSON.stringify({ id, ...call }) + '\n').join(''));
  const snapshot = JSON.parse((await text(child.stdout)).trim().split('\n').at(-1)).result ?? '';
  const facts = new Facts();
  let collapsedAt = Infinity; // Chromium leaves out what is collapsed.
  for (const line of snapshot.split('\n')) {
    const [, indent, role, name, rest] = line.match(/^( *)(\w*) ?("(?:[^"\\]|\\.)*")?(.*)$/);
    if (indent.length > collapsedAt) continue;
    collapsedAt = role === 'collapsed' ? indent.length : Infinity;
    const flags = rest.replace(QUOTED, '').split(' ');
    facts.add(role, unquote(name ?? '""'), STATES.filter((state) => flags.includes(state)));
    facts.words.push(...(line.match(QUOTED) ?? []).flatMap((quoted) => words(unquote(quoted))));
  }
  return { facts, bytes: Buffer.byteLength(snapshot) };
}

async function chromiumNodes(page) {
  const cdp = await page.context().newCDPSession(page);
  const frameIds = (tree) => [tree.frame.id, ...(tree.childFrames ?? []).flatMap(frameIds)];
  const { frameTree } = await cdp.send('Page.getFrameTree');
  const trees = frameIds(frameTree).map((frameId) => cdp.send('Accessibility.getFullAXTree', { frameId }));
  return (await Promise.all(trees)).flatMap((tree) => tree.nodes);
}

async function theirs(browser, url, mustLoad) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 900 }, locale: 'en-US', timezoneId: 'UTC' });
  await page.goto(url);
  await page.getByText(mustLoad[0]).first().waitFor({ state: 'attached', timeout: 5000 }).catch(() => {});
  await sleep(QUIET_MS);
  const nodes = await chromiumNodes(page);
  await page.close();
  // The options of a `select` are part of its line in a snapshot.
  const popups = new Set(nodes.filter((node) => node.role?.value === 'MenuListPopup').map((node) => node.nodeId));
  const facts = new Facts();
  for (const node of nodes.filter((node) => !node.ignored && !popups.has(node.parentId))) {
    const [role, name] = [ALIASES[node.role.value] ?? node.role.value, squeeze(node.name?.value ?? '')];
    const isSet = (state) => node.properties?.some((p) => p.name === state && String(p.value.value) === 'true');
    facts.add(role, name, STATES.filter(isSet));
    if (role === 'StaticText') facts.words.push(...words(name));
  }
  return facts;
}

/** The items of `a` that `b` does not cover, as multisets. */
function subtract(a, b) {
  const left = new Map();
  for (const item of b) left.set(item, (left.get(item) ?? 0) + 1);
  return a.filter((item) => left.set(item, (left.get(item) ?? 0) - 1).get(item) < 0);
}

const percent = (part, whole) => (whole ? `${((100 * part) / whole).toFixed(1)}%` : '-');

async function main() {
  const { values: options, positionals: [binary] } = parseArgs({
    allowPositionals: true,
    options: {
      only: { type: 'string' },
      chromium: { type: 'string', default: '/usr/bin/chromium' },
      verbose: { type: 'boolean' },
    },
  });
  if (!binary) throw new Error(USAGE);
  const { apps, require } = await prepare(path.join(import.meta.dirname, 'apps'), options.only?.split(','));
  const browser = await require('playwright-core').chromium.launch({
    executablePath: options.chromium,
    args: CHROMIUM_FLAGS,
  });
  const totals = Object.fromEntries(['controls', 'places', 'words'].map((kind) => [kind, { both: 0, want: 0, got: 0 }]));
  const sizes = [];
  for (const app of apps) {
    const site = await serve(app);
    const want = await theirs(browser, site.url, app.mustLoad);
    const { facts: got, bytes } = await ours(path.resolve(binary), site.url);
    site.close();
    sizes.push(bytes);
    const [counts, details] = [[], []];
    for (const [kind, total] of Object.entries(totals)) {
      const missing = subtract(want[kind], got[kind]);
      total.both += want[kind].length - missing.length;
      total.want += want[kind].length;
      total.got += got[kind].length;
      counts.push(`${kind} ${want[kind].length - missing.length}/${want[kind].length}`.padEnd(18));
      const extra = kind === 'words' ? [] : subtract(got[kind], want[kind]);
      for (const [label, items] of Object.entries({ missing, extra })) {
        if (items.length) details.push(`    ${label} ${kind}: ${[...new Set(items)].slice(0, 10).join('; ')}`);
      }
    }
    console.log(app.name.padEnd(18), ...counts, `${bytes} bytes`);
    if (options.verbose && details.length) console.log(details.join('\n'));
  }
  await browser.close();
  for (const [kind, { both, want, got }] of Object.entries(totals)) {
    // Our words include names and values, which are no text nodes in Chromium's tree.
    const precision = kind === 'words' ? '' : `, precision ${percent(both, got)}`;
    console.log(`${kind}: recall ${percent(both, want)} of ${want}${precision}`);
  }
  console.log(`median snapshot: ${sizes.sort((a, b) => a - b)[sizes.length >> 1]} bytes`);
}

await main().catch((error) => {
  console.error(error.message);
  process.exit(2);
});
