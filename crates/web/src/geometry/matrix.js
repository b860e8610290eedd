// Points and matrices: https://drafts.fxtf.org/geometry/
// Deviation: a matrix that is parsed from a string is flattened to two dimensions.

const { parseTransform } = import.meta;

/** The numbers of each point and matrix. A matrix's are in column-major order. */
const numbers = new WeakMap();

function defineNumbers(ReadOnly, Mutable, indices) {
  for (const [name, index] of Object.entries(indices)) {
    function get() {
      return numbers.get(this)[index];
    }
    function set(value) {
      numbers.get(this)[index] = Number(value);
    }
    Object.defineProperty(ReadOnly.prototype, name, { get, configurable: true });
    Object.defineProperty(Mutable.prototype, name, { get, set, configurable: true });
  }
}

const pick = (source, names) => Object.fromEntries(names.map((name) => [name, source[name]]));

export class DOMPointReadOnly {
  constructor(x = 0, y = 0, z = 0, w = 1) {
    numbers.set(this, [x, y, z, w].map(Number));
  }

  static fromPoint({ x, y, z, w } = {}) {
    return new this(x, y, z, w);
  }

  matrixTransform(matrix) {
    return DOMMatrix.fromMatrix(matrix).transformPoint(this);
  }

  toJSON() {
    return pick(this, ["x", "y", "z", "w"]);
  }
}

export class DOMPoint extends DOMPointReadOnly {}

defineNumbers(DOMPointReadOnly, DOMPoint, { x: 0, y: 1, z: 2, w: 3 });

const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
const FLAT = { a: 0, b: 1, c: 4, d: 5, e: 12, f: 13 };
const FLAT_INDICES = Object.values(FLAT);
const CELLS = Object.fromEntries(IDENTITY.map((_, index) => [`m${(index >> 2) + 1}${(index & 3) + 1}`, index]));

const identityWith = (cells) => Object.assign([...IDENTITY], cells);
const radians = (degrees) => (degrees * Math.PI) / 180;

/** A matrix times each column of `columns`. */
function product(matrix, columns) {
  return columns.map((_, index) => {
    const [row, column] = [index & 3, index & ~3];
    return [0, 1, 2, 3].reduce((sum, k) => sum + matrix[k * 4 + row] * columns[column + k], 0);
  });
}

/** Gauss-Jordan elimination. A singular matrix gives `NaN` throughout. */
function inverted(matrix) {
  const rows = [0, 4, 8, 12].map((at) => [...matrix.slice(at, at + 4), ...IDENTITY.slice(at, at + 4)]);
  for (let k = 0; k < 4; k++) {
    const best = rows.slice(k).reduce((a, b) => (Math.abs(b[k]) > Math.abs(a[k]) ? b : a));
    if (!best[k]) return IDENTITY.map(() => NaN);
    rows[rows.indexOf(best)] = rows[k];
    const pivot = best.map((cell) => cell / best[k]);
    rows.forEach((row, at) => (rows[at] = at === k ? pivot : row.map((cell, i) => cell - row[k] * pivot[i])));
  }
  return rows.flatMap((row) => row.slice(4));
}

function cellsOf(init) {
  const isSequence = typeof init !== "string" && init?.[Symbol.iterator];
  const given = isSequence ? Array.from(init, Number) : parseTransform(`${init}`);
  if (!given) throw new DOMException(`Failed to parse '${init}'.`, "SyntaxError");
  if (given.length === 6) return identityWith(Object.fromEntries(FLAT_INDICES.map((at, index) => [at, given[index]])));
  if (given.length === 16) return given;
  throw new TypeError("The sequence must contain 6 elements for a 2D matrix or 16 elements for a 3D matrix.");
}

export class DOMMatrixReadOnly {
  constructor(init = IDENTITY) {
    numbers.set(this, cellsOf(init));
  }

  static fromMatrix(other = {}) {
    const cells = [...IDENTITY];
    for (const [name, index] of Object.entries({ ...FLAT, ...CELLS })) cells[index] = other[name] ?? cells[index];
    return new this(cells);
  }

  static fromFloat32Array(array) {
    return new this(array);
  }

  static fromFloat64Array(array) {
    return new this(array);
  }

  get is2D() {
    return numbers.get(this).every((cell, index) => cell === IDENTITY[index] || FLAT_INDICES.includes(index));
  }

  get isIdentity() {
    return numbers.get(this).every((cell, index) => cell === IDENTITY[index]);
  }

  inverse() {
    return new DOMMatrix(inverted(numbers.get(this)));
  }

  flipX() {
    return this.scale(-1, 1);
  }

  flipY() {
    return this.scale(1, -1);
  }

  scaleNonUniform(x = 1, y = 1) {
    return this.scale(x, y);
  }

  transformPoint(point) {
    return new DOMPoint(...product(numbers.get(this), numbers.get(DOMPoint.fromPoint(point))));
  }

  toFloat32Array() {
    return Float32Array.from(numbers.get(this));
  }

  toFloat64Array() {
    return Float64Array.from(numbers.get(this));
  }

  toJSON() {
    return pick(this, [...Object.keys({ ...FLAT, ...CELLS }), "is2D", "isIdentity"]);
  }

  toString() {
    const cells = numbers.get(this);
    return this.is2D ? `matrix(${FLAT_INDICES.map((at) => cells[at]).join(", ")})` : `matrix3d(${cells.join(", ")})`;
  }
}

function append(matrix, cells) {
  numbers.set(matrix, product(numbers.get(matrix), cells));
  return matrix;
}

export class DOMMatrix extends DOMMatrixReadOnly {
  multiplySelf(other) {
    return append(this, numbers.get(DOMMatrix.fromMatrix(other)));
  }

  preMultiplySelf(other) {
    numbers.set(this, numbers.get(DOMMatrix.fromMatrix(other).multiplySelf(this)));
    return this;
  }

  translateSelf(x = 0, y = 0, z = 0) {
    return append(this, identityWith({ 12: x, 13: y, 14: z }));
  }

  scaleSelf(x = 1, y = x, z = 1, originX = 0, originY = 0, originZ = 0) {
    append(this.translateSelf(originX, originY, originZ), identityWith({ 0: x, 5: y, 10: z }));
    return this.translateSelf(-originX, -originY, -originZ);
  }

  rotateSelf(x = 0, y, z) {
    if (y === undefined && z === undefined) [x, z] = [0, x];
    // Each angle, with the two axes that it turns into each other.
    for (const [angle = 0, from, to] of [[z, 0, 1], [y, 2, 0], [x, 1, 2]]) {
      const [sin, cos] = [Math.sin(radians(angle)), Math.cos(radians(angle))];
      append(this, identityWith({ [from * 5]: cos, [to * 5]: cos, [from * 4 + to]: sin, [to * 4 + from]: -sin }));
    }
    return this;
  }

  skewXSelf(angle = 0) {
    return append(this, identityWith({ 4: Math.tan(radians(angle)) }));
  }

  skewYSelf(angle = 0) {
    return append(this, identityWith({ 1: Math.tan(radians(angle)) }));
  }

  invertSelf() {
    numbers.set(this, inverted(numbers.get(this)));
    return this;
  }

  setMatrixValue(list) {
    numbers.set(this, cellsOf(String(list)));
    return this;
  }
}

defineNumbers(DOMMatrixReadOnly, DOMMatrix, { ...FLAT, ...CELLS });

for (const name of ["multiply", "translate", "scale", "rotate", "skewX", "skewY"]) {
  const inPlace = DOMMatrix.prototype[`${name}Self`];
  DOMMatrixReadOnly.prototype[name] = function (...args) {
    return inPlace.apply(new DOMMatrix(numbers.get(this)), args);
  };
}

export { DOMMatrix as WebKitCSSMatrix, DOMMatrix as SVGMatrix, DOMPoint as SVGPoint };
