// SVG attributes as objects. Nothing animates, so `animVal` is always `baseVal`.
// https://svgwg.org/svg2-draft/types.html#DOMInterfacesForReflectingSVGAttributes

const { lengthOf } = import.meta;

const XLINK = "http://www.w3.org/1999/xlink";

/** The element and the attribute's name that each object reflects. */
const sources = new WeakMap();

class Reflector {
  constructor(element, name) {
    sources.set(this, [element, name]);
  }
}

function read(reflector) {
  const [element, name] = sources.get(reflector);
  return element.getAttribute(name) ?? element.getAttributeNS(XLINK, name) ?? "";
}

function write(reflector, value) {
  const [element, name] = sources.get(reflector);
  if (element.hasAttributeNS(XLINK, name) && !element.hasAttribute(name)) element.setAttributeNS(XLINK, name, value);
  else element.setAttribute(name, value);
}

class Animated extends Reflector {
  get animVal() {
    return this.baseVal;
  }
}

function numbersIn(text) {
  return (text?.match(/[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?/gi) ?? []).map(Number);
}

export class SVGAnimatedString extends Animated {
  get baseVal() {
    return read(this);
  }

  set baseVal(value) {
    write(this, value);
  }
}

export class SVGLength extends Reflector {
  get value() {
    return lengthOf(...sources.get(this));
  }

  set value(value) {
    write(this, Number(value));
  }

  get valueInSpecifiedUnits() {
    return parseFloat(read(this)) || 0;
  }

  get valueAsString() {
    return read(this) || "0";
  }

  set valueAsString(value) {
    write(this, value);
  }
}

export class SVGAnimatedLength extends Animated {
  get baseVal() {
    return new SVGLength(...sources.get(this));
  }
}

export class SVGAnimatedRect extends Animated {
  get baseVal() {
    return new DOMRect(...numbersIn(read(this)));
  }
}

export class SVGTransform {
  constructor(matrix) {
    this.setMatrix(matrix);
  }

  setMatrix(matrix) {
    this.matrix = DOMMatrix.fromMatrix(matrix);
  }

  setTranslate(x, y) {
    this.matrix = new DOMMatrix().translate(x, y);
  }

  setScale(x, y) {
    this.matrix = new DOMMatrix().scale(x, y);
  }

  setRotate(angle, x, y) {
    this.matrix = new DOMMatrix().translate(x, y).rotate(angle).translate(-x, -y);
  }
}

/** Deviation: its items are copies, so changing one does not change the attribute. */
export class SVGTransformList extends Reflector {
  get numberOfItems() {
    return [...this].length;
  }

  get length() {
    return this.numberOfItems;
  }

  *[Symbol.iterator]() {
    for (const step of read(this).match(/\w+\s*\([^)]*\)/g) ?? []) {
      try {
        yield new SVGTransform(new DOMMatrix(step));
      } catch {
        // As in the standard, what cannot be parsed transforms nothing.
      }
    }
  }

  getItem(index) {
    const item = [...this][index];
    if (!item) throw new DOMException("The index is outside the list.", "IndexSizeError");
    return item;
  }

  appendItem(item) {
    write(this, `${read(this)} ${item.matrix}`.trim());
    return item;
  }

  initialize(item) {
    this.clear();
    return this.appendItem(item);
  }

  clear() {
    write(this, "");
  }

  createSVGTransformFromMatrix(matrix) {
    return new SVGTransform(matrix);
  }

  consolidate() {
    const matrices = Array.from(this, (item) => item.matrix);
    return matrices.length > 0 ? new SVGTransform(matrices.reduce((a, b) => a.multiply(b))) : null;
  }
}

export class SVGAnimatedTransformList extends Animated {
  get baseVal() {
    return new SVGTransformList(...sources.get(this));
  }
}
