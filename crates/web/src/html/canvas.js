// The 2D context of a canvas that has no pixels: it keeps its state and estimates the size of text.
// https://html.spec.whatwg.org/multipage/canvas.html#2dcontext

import { ImageData } from "./image_data.js";

const { needsPixels, textWidth } = import.meta;

// Proportions of a typical sans-serif face, in ems.
const ASCENT = 0.9;
const DESCENT = 0.2;
const PIXELS_PER = { px: 1, pt: 4 / 3, em: 16, rem: 16 };

const INITIAL_STATE = {
  direction: "ltr",
  fillStyle: "#000000",
  filter: "none",
  font: "10px sans-serif",
  globalAlpha: 1,
  globalCompositeOperation: "source-over",
  imageSmoothingEnabled: true,
  imageSmoothingQuality: "low",
  letterSpacing: "0px",
  lineCap: "butt",
  lineDashOffset: 0,
  lineJoin: "miter",
  lineWidth: 1,
  miterLimit: 10,
  shadowBlur: 0,
  shadowColor: "rgba(0, 0, 0, 0)",
  shadowOffsetX: 0,
  shadowOffsetY: 0,
  strokeStyle: "#000000",
  textAlign: "start",
  textBaseline: "alphabetic",
  wordSpacing: "0px",
};

const PATH_METHODS = [
  "arc", "arcTo", "bezierCurveTo", "closePath", "ellipse", "lineTo", "moveTo", "quadraticCurveTo", "rect", "roundRect",
];
const GEOMETRY_METHODS = [
  "beginPath", "clearRect", "clip", "resetTransform", "rotate", "scale", "setTransform", "transform", "translate",
];
const PAINTING_METHODS = [
  "drawImage", "fill", "fillRect", "fillText", "putImageData", "stroke", "strokeRect", "strokeText",
];

/** Adds methods whose only effect would be on pixels. */
function addDrawing(Class, names, draw = () => {}) {
  for (const name of names) {
    Class.prototype[name] = function () {
      draw(this);
    };
  }
}

export class CanvasGradient {}
addDrawing(CanvasGradient, ["addColorStop"]);

export class CanvasPattern {}
addDrawing(CanvasPattern, ["setTransform"]);

export class Path2D {}
addDrawing(Path2D, [...PATH_METHODS, "addPath"]);

export class TextMetrics {}

export class CanvasRenderingContext2D {
  #canvas;
  #state = { ...INITIAL_STATE };
  #saved = [];

  static {
    for (const name of Object.keys(INITIAL_STATE)) {
      Object.defineProperty(this.prototype, name, {
        configurable: true,
        get() {
          return this.#state[name];
        },
        set(value) {
          this.#state[name] = value;
        },
      });
    }
    addDrawing(this, [...PATH_METHODS, ...GEOMETRY_METHODS]);
    addDrawing(this, PAINTING_METHODS, (context) => context.#canvas.isConnected && needsPixels());
  }

  constructor(canvas) {
    if (!(canvas instanceof HTMLCanvasElement)) throw new TypeError("Illegal constructor");
    this.#canvas = canvas;
  }

  get canvas() {
    return this.#canvas;
  }

  save() {
    this.#saved.push({ ...this.#state });
  }

  restore() {
    this.#state = this.#saved.pop() ?? this.#state;
  }

  reset() {
    this.#state = { ...INITIAL_STATE };
    this.#saved = [];
  }

  setLineDash(segments) {
    this.#state.lineDash = [...segments];
  }

  getLineDash() {
    return [...(this.#state.lineDash ?? [])];
  }

  getTransform() {
    return new DOMMatrix();
  }

  measureText(text) {
    const [, size = 10, unit = "px"] = /([\d.]+)(px|pt|r?em)/.exec(this.#state.font) ?? [];
    const em = size * PIXELS_PER[unit];
    const width = textWidth(String(text), em);
    return Object.assign(new TextMetrics(), {
      width,
      actualBoundingBoxLeft: 0,
      actualBoundingBoxRight: width,
      actualBoundingBoxAscent: ASCENT * em,
      actualBoundingBoxDescent: DESCENT * em,
      fontBoundingBoxAscent: ASCENT * em,
      fontBoundingBoxDescent: DESCENT * em,
    });
  }

  createImageData(width, height) {
    return width instanceof ImageData ? new ImageData(width.width, width.height) : new ImageData(width, height);
  }

  getImageData(_x, _y, width, height) {
    return new ImageData(width, height);
  }

  createLinearGradient() {
    return new CanvasGradient();
  }

  createRadialGradient() {
    return new CanvasGradient();
  }

  createConicGradient() {
    return new CanvasGradient();
  }

  createPattern() {
    return new CanvasPattern();
  }

  isPointInPath() {
    return false;
  }

  isPointInStroke() {
    return false;
  }
}

export function createContext(canvas) {
  return new CanvasRenderingContext2D(canvas);
}
