// Bounds, lengths and coordinate systems of SVG elements. Each export is a method, with `this` first.
// https://svgwg.org/svg2-draft/coords.html

import { lengthOf, numbersIn } from "./attributes.js";
import { between, flatten } from "./path.js";

/** The share of a line of text that is above its baseline. */
const ASCENT = 0.8;

const rectangle = (x, y, width, height) => `M${x} ${y}h${width}v${height}h${-width}z`;

function textOutline(element) {
  const { width, height } = element.getBoundingClientRect();
  const shift = { middle: width / 2, end: width }[element.getAttribute("text-anchor")] ?? 0;
  return rectangle(lengthOf(element, "x") - shift, lengthOf(element, "y") - height * ASCENT, width, height);
}

/** An element's outline as path data, or `null` for a container. */
function outline(element) {
  const lengths = (...names) => names.map((name) => lengthOf(element, name));
  const ellipse = (x, y, rx, ry) => `M${x + rx} ${y}a${rx} ${ry} 0 0 1 ${-2 * rx} 0 ${rx} ${ry} 0 0 1 ${2 * rx} 0`;
  switch (element.localName) {
    case "path":
      return element.getAttribute("d") ?? "";
    case "rect":
    case "image":
    case "use":
    case "foreignObject":
      return rectangle(...lengths("x", "y", "width", "height"));
    case "circle":
      return ellipse(...lengths("cx", "cy", "r", "r"));
    case "ellipse":
      return ellipse(...lengths("cx", "cy", "rx", "ry"));
    case "line":
      return `M${lengths("x1", "y1", "x2", "y2")}`;
    case "polyline":
    case "polygon":
      return `M${numbersIn(element.getAttribute("points"))}${element.localName === "polygon" ? "z" : ""}`;
    default:
      return element instanceof SVGTextContentElement ? textOutline(element) : null;
  }
}

const ownMatrix = (element) => element.transform?.baseVal.consolidate()?.matrix;

/** Points whose bounds are those of what the element draws, in its own coordinates. */
function hull(element) {
  const data = outline(element);
  if (data !== null) return flatten(data).flat();
  return [...element.children].flatMap((child) => {
    if (!(child instanceof SVGGraphicsElement) || ["defs", "symbol"].includes(child.localName)) return [];
    const [points, m] = [hull(child), ownMatrix(child)];
    return m ? points.map(([x, y]) => [m.a * x + m.c * y + m.e, m.b * x + m.d * y + m.f]) : points;
  });
}

export function getBBox(element) {
  const points = element.checkVisibility() ? hull(element) : [];
  if (points.length === 0) return new DOMRect();
  const extreme = (choose) => points.reduce((a, b) => [choose(a[0], b[0]), choose(a[1], b[1])]);
  const [[left, top], [right, bottom]] = [extreme(Math.min), extreme(Math.max)];
  return new DOMRect(left, top, right - left, bottom - top);
}

function* segments(element) {
  for (const points of flatten(outline(element))) {
    for (let at = 1; at < points.length; at++) {
      const [from, to] = [points[at - 1], points[at]];
      yield [from, to, Math.hypot(to[0] - from[0], to[1] - from[1])];
    }
  }
}

export function getTotalLength(element) {
  return [...segments(element)].reduce((total, [, , length]) => total + length, 0);
}

export function getPointAtLength(element, distance) {
  let [point, left] = [[0, 0], Math.max(distance, 0)];
  for (const [from, to, length] of segments(element)) {
    point = left < length ? between(from, to, left / length) : to;
    if ((left -= length) < 0) break;
  }
  return new DOMPoint(...point);
}

/** Fits the `viewBox` into the element's box, centred, as the default `preserveAspectRatio` does. */
function viewBoxMatrix(svg) {
  const [view, width, height] = [svg.viewBox.baseVal, lengthOf(svg, "width"), lengthOf(svg, "height")];
  if (!(view.width > 0 && view.height > 0)) return new DOMMatrix();
  const scale = Math.min(width / view.width, height / view.height);
  const shift = (size, start, extent) => size / 2 - (start + extent / 2) * scale;
  return new DOMMatrix([scale, 0, 0, scale, shift(width, view.x, view.width), shift(height, view.y, view.height)]);
}

export function getCTM(element) {
  const matrix = new DOMMatrix();
  for (let node = element; node instanceof SVGElement; node = node.parentNode) {
    matrix.preMultiplySelf(node.localName === "svg" ? viewBoxMatrix(node) : ownMatrix(node));
  }
  return matrix;
}

export function getScreenCTM(element) {
  const { x, y } = (element.ownerSVGElement ?? element).getBoundingClientRect();
  return new DOMMatrix().translateSelf(x, y).multiplySelf(getCTM(element));
}

export function getComputedTextLength(element) {
  return element.getBoundingClientRect().width;
}

export function getNumberOfChars(element) {
  return element.textContent.length;
}

export function getSubStringLength(element, start, count) {
  const all = getNumberOfChars(element);
  return all && (getComputedTextLength(element) * Math.max(Math.min(count, all - start), 0)) / all;
}
