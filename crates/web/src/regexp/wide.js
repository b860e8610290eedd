// A match does not depend on which groups capture, apart from those that the pattern refers back to. So a wide
// pattern becomes several that each capture a slice of its groups: the first finds the match, and the others
// repeat it in place. The engine's own matcher does the work, and so stays within the script's time limit.

const MAX_GROUPS = 254;
/** Each slice compiles the whole pattern, so the cost grows with the square of this. V8 allows 32,767. */
const MAX_WIDE_GROUPS = 16_000;

const { apply, construct, defineProperty } = Reflect;
const TOKEN = /\\[1-9]\d*|\\k<[^>]+>|\\[^]|\(\?<[^=!>][^>]*>|\(\??|\[|\]|[^\\()[\]]+|[^]/g;

/** Texts, `{ group }` where a group opens, and `{ references }` where the pattern refers back. */
function parse(source, nestsClasses) {
  const [tokens, names] = [[], new Map()];
  let [count, depth] = [0, 0];
  for (const text of source.match(TOKEN)) {
    if (text === "[") depth = nestsClasses ? depth + 1 : 1;
    if (text === "]" && depth > 0) depth--;
    const name = text.startsWith("(?<") ? text.slice(3, -1) : undefined;
    if (depth > 0) tokens.push(text);
    else if (text === "(" || name) {
      tokens.push({ group: ++count });
      if (name) names.set(name, [...(names.get(name) ?? []), count]);
    } else tokens.push(/^\\[1-9k]./.test(`${text} `) ? { text } : text);
  }
  const resolve = ({ text }) => {
    if (text[1] !== "k") return text.slice(1) <= count ? { references: [Number(text.slice(1))] } : text;
    if (names.size === 0) return text;
    if (!names.has(text.slice(3, -1))) throw new SyntaxError("group name not defined");
    return { references: names.get(text.slice(3, -1)) };
  };
  return { tokens: tokens.map((token) => (token.text ? resolve(token) : token)), names, count };
}

/** The pattern in which only `groups`, which are in order, capture. */
function keeping(tokens, groups) {
  const places = new Map(groups.map((group, index) => [group, index + 1]));
  const write = (token) => {
    if (typeof token === "string") return token;
    if (token.group) return places.has(token.group) ? "(" : "(?:";
    return `(?:${token.references.map((group) => `\\${places.get(group)}`).join("")})`;
  };
  return tokens.map(write).join("");
}

function slice({ tokens, count }) {
  const needed = new Set(tokens.flatMap((token) => token.references ?? []));
  const size = MAX_GROUPS - needed.size;
  if (count > MAX_WIDE_GROUPS || count / size > MAX_WIDE_GROUPS / 100 || size < 1) {
    throw new SyntaxError("Invalid regular expression: Too many captures");
  }
  const others = Array.from({ length: count }, (_, index) => index + 1).filter((group) => !needed.has(group));
  return Array.from({ length: Math.ceil(others.length / size) }, (_, index) =>
    [...needed, ...others.slice(index * size, (index + 1) * size)].sort((a, b) => a - b),
  );
}

export function createWide(Real, target, pattern, flags) {
  [pattern, flags] = [`${pattern}`, `${flags}`];
  const parsed = parse(pattern, flags.includes("v"));
  const slices = slice(parsed);
  const regexp = construct(Real, [keeping(parsed.tokens, slices[0]), flags], target);
  const inPlace = `${flags.replace(/[gy]/g, "")}y`;
  const repeats = slices.slice(1).map((groups) => new Real(keeping(parsed.tokens, groups), inPlace));
  const execSlice = Real.prototype.exec;

  const gather = (lists) => {
    const all = new Array(parsed.count + 1).fill(undefined);
    all[0] = lists[0][0];
    slices.forEach((groups, at) => groups.forEach((group, index) => (all[group] = lists[at][index + 1])));
    return all;
  };
  const named = (all) => {
    if (parsed.names.size === 0) return undefined;
    const found = { __proto__: null };
    for (const [name, groups] of parsed.names) {
      found[name] = groups.map((group) => all[group]).find((capture) => capture !== undefined);
    }
    return found;
  };
  function exec(text) {
    const first = apply(execSlice, regexp, [text]);
    if (first === null) return null;
    const { index, input } = first;
    const repeat = (other) => apply(execSlice, Object.assign(other, { lastIndex: index }), [input]);
    const matches = [first, ...repeats.map(repeat)];
    const match = gather(matches);
    Object.assign(match, { index, input, groups: named(match) });
    if (first.indices) {
      match.indices = gather(matches.map((each) => each.indices));
      match.indices.groups = named(match.indices);
    }
    return match;
  }
  defineProperty(regexp, "exec", { value: exec, writable: true, configurable: true });
  defineProperty(regexp, "source", { value: pattern, configurable: true });
  return regexp;
}
