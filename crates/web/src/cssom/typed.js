// The part of the Typed OM that reads computed styles. https://drafts.css-houdini.org/css-typed-om/

const { valueBeforeLayout } = import.meta;

const texts = new WeakMap();

export class CSSStyleValue {
  toString() {
    return texts.get(this);
  }
}

export class CSSKeywordValue extends CSSStyleValue {
  constructor(value) {
    super();
    this.value = String(value);
  }

  toString() {
    return this.value;
  }
}

export class CSSNumericValue extends CSSStyleValue {}

export class CSSUnitValue extends CSSNumericValue {
  #unit;

  constructor(value, unit) {
    super();
    this.value = Number(value);
    this.#unit = String(unit).toLowerCase();
  }

  get unit() {
    return this.#unit;
  }

  toString() {
    return this.value + ({ number: "", percent: "%" }[this.#unit] ?? this.#unit);
  }
}

/** https://drafts.css-houdini.org/css-typed-om/#reification */
function reify(text) {
  const [, number, unit] = /^(-?[\d.]+)([a-z]*|%)$/.exec(text) ?? [];
  if (number) return new CSSUnitValue(number, unit === "%" ? "percent" : unit || "number");
  if (/^[a-z-]+$/i.test(text)) return new CSSKeywordValue(text);
  const value = new CSSStyleValue();
  texts.set(value, text);
  return value;
}

export class StylePropertyMapReadOnly {
  #element;

  constructor(element) {
    if (!(element instanceof Element)) throw new TypeError("Illegal constructor");
    this.#element = element;
  }

  get size() {
    return getComputedStyle(this.#element).length;
  }

  get(property) {
    if (!String(property).startsWith("--") && !CSS.supports(property, "initial")) {
      throw new TypeError(`Invalid propertyName: ${property}`);
    }
    const text = this.#element.isConnected && valueBeforeLayout(this.#element, property);
    return text ? reify(text) : undefined;
  }

  getAll(property) {
    return [this.get(property) ?? []].flat();
  }

  has(property) {
    return this.get(property) !== undefined;
  }

  *keys() {
    yield* getComputedStyle(this.#element);
  }

  *values() {
    for (const property of this.keys()) yield this.getAll(property);
  }

  *entries() {
    for (const property of this.keys()) yield [property, this.getAll(property)];
  }

  [Symbol.iterator]() {
    return this.entries();
  }

  forEach(visit, receiver) {
    for (const [property, values] of this) visit.call(receiver, values, property, this);
  }
}

export function computedStyleMap(element) {
  return new StylePropertyMapReadOnly(element);
}
