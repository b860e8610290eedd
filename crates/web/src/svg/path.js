// Flattens path data to straight segments: https://svgwg.org/svg2-draft/paths.html#PathData

import { numbersIn } from "./attributes.js";

const STEPS_PER_CURVE = 24;
const ARGUMENTS = { m: 2, l: 2, h: 1, v: 1, c: 6, s: 4, q: 4, t: 2, a: 7, z: 0 };

const sample = (pointAt) => Array.from({ length: STEPS_PER_CURVE }, (_, step) => pointAt((step + 1) / STEPS_PER_CURVE));

export const between = ([x0, y0], [x1, y1], t) => [x0 + (x1 - x0) * t, y0 + (y1 - y0) * t];

function bezierAt(points, t) {
  return points.length === 1 ? points[0] : bezierAt(points.slice(1).map((end, at) => between(points[at], end, t)), t);
}

/** https://svgwg.org/svg2-draft/implnote.html#ArcConversionEndpointToCenter, for an ellipse that is not rotated. */
function arc(from, to, [radiusX, radiusY, , isLarge, sweeps]) {
  const [x, y] = [(from[0] - to[0]) / 2 / radiusX, (from[1] - to[1]) / 2 / radiusY];
  const reach = Math.hypot(x, y);
  if (!(reach > 0 && reach < Infinity)) return [to];
  const scale = Math.max(reach, 1);
  const offset = (isLarge === sweeps ? -1 : 1) * Math.sqrt(Math.max(1 / reach ** 2 - 1, 0));
  const start = Math.atan2(y + offset * x, x - offset * y);
  const small = 2 * Math.asin(reach / scale);
  const angle = (isLarge ? 2 * Math.PI - small : small) * (sweeps ? 1 : -1);
  return sample((t) => [
    from[0] + radiusX * scale * (Math.cos(start + angle * t) - Math.cos(start)),
    from[1] + radiusY * scale * (Math.sin(start + angle * t) - Math.sin(start)),
  ]);
}

function* commands(data) {
  for (const [, letter, text] of data.matchAll(/([mlhvcsqtaz])([^mlhvcsqtaz]*)/gi)) {
    const [name, values] = [letter.toLowerCase(), numbersIn(text)];
    const [count, isRelative] = [ARGUMENTS[name], name === letter];
    if (name === "z") yield [name, [], isRelative];
    for (let at = 0; count > 0 && at + count <= values.length; at += count) {
      yield [name === "m" && at > 0 ? "l" : name, values.slice(at, at + count), isRelative];
    }
  }
}

/** The subpaths, each a list of `[x, y]`. */
export function flatten(data) {
  const subpaths = [];
  let [pen, control] = [[0, 0], null];
  for (const [name, values, isRelative] of commands(data)) {
    const [x, y] = isRelative ? pen : [0, 0];
    const point = (at) => [x + values[at], y + values[at + 1]];
    if (name === "m" || subpaths.length === 0) subpaths.push([]);
    const subpath = subpaths.at(-1);
    const controls = "st".includes(name) ? [between(control ?? pen, pen, 2)] : [];
    if ("csqt".includes(name)) {
      for (let at = 0; at < values.length; at += 2) controls.push(point(at));
      subpath.push(...sample((t) => bezierAt([pen, ...controls], t)));
    } else if (name === "a") subpath.push(...arc(pen, point(5), values));
    else if (name === "h") subpath.push([x + values[0], pen[1]]);
    else if (name === "v") subpath.push([pen[0], y + values[0]]);
    else subpath.push(name === "z" ? (subpath[0] ?? pen) : point(0));
    [pen, control] = [subpath.at(-1), controls.at(-2)];
  }
  return subpaths;
}
