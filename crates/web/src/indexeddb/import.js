// Builds the databases that a state file brought, in Playwright's form, when a page first asks for any.

import { toStored } from "../clone/clone.js";
import { encodeKey, evaluateKeyPath } from "./keys.js";
import { IMPORTED, createJournal, commit, startingWith, write } from "./map.js";
import { Tables } from "./tables.js";

const CONSTANTS = { null: null, NaN, Infinity, "-Infinity": -Infinity, "-0": -0 };
const TYPED_ARRAYS = {
  i8: Int8Array,
  ui8: Uint8Array,
  ui8c: Uint8ClampedArray,
  i16: Int16Array,
  ui16: Uint16Array,
  i32: Int32Array,
  ui32: Uint32Array,
  f32: Float32Array,
  f64: Float64Array,
  bi64: BigInt64Array,
  bui64: BigUint64Array,
};
const PLAIN = { writable: true, enumerable: true, configurable: true };

export function buildImported() {
  const journal = createJournal();
  for (const [place, text] of startingWith(journal, IMPORTED)) {
    const database = JSON.parse(text);
    const tables = new Tables(database.name);
    // First, so that the quota is not charged for both forms.
    write(journal, place, null);
    commit(journal);
    try {
      build(tables, database);
      tables.commit();
    } catch (error) {
      tables.rollBack();
      reportError(new Error(`The imported database '${database.name}' cannot be used: ${error.message}`));
    }
  }
}

function build(tables, { version, stores }) {
  const schema = { version, lastId: 0, stores: [] };
  const table = ({ name, keyPath = null, keyPathArray }) => ({
    id: ++schema.lastId,
    name,
    keyPath: keyPathArray ?? keyPath,
  });
  const index = (given) => ({ ...table(given), unique: !!given.unique, multiEntry: !!given.multiEntry });
  const field = (record, name) => (name in record ? record[name] : decode(record[`${name}Encoded`], []));
  tables.dropDatabase();
  for (const given of stores) {
    const store = { ...table(given), autoIncrement: !!given.autoIncrement, indexes: (given.indexes ?? []).map(index) };
    schema.stores.push(store);
    for (const record of given.records ?? []) {
      const value = field(record, "value");
      const key = store.keyPath === null ? field(record, "key") : evaluateKeyPath(value, store.keyPath);
      tables.put(store, encodeKey(key), toStored(value), true);
    }
  }
  tables.writeSchema(schema);
}

/** Playwright has written containers both as `["o", name, value]` and as `{ o: [{ k, v }], id }`. */
function decode(value, containers) {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return decodeContainer(value, containers);
  if ("a" in value) return decodeContainer(["a", ...value.a], containers);
  if ("o" in value) return decodeContainer(["o", ...value.o.flatMap(({ k, v }) => [k, v])], containers);
  if ("ref" in value) return containers[value.ref - 1];
  if ("d" in value) return new Date(value.d ?? NaN);
  if ("bi" in value) return BigInt(value.bi);
  if ("r" in value) return new RegExp(value.r.p, value.r.f);
  if ("e" in value) return Object.assign(new Error(value.e.m), { name: value.e.n, stack: value.e.s });
  if ("ab" in value) return Uint8Array.fromBase64(value.ab.b).buffer;
  if ("ta" in value) return new TYPED_ARRAYS[value.ta.k](Uint8Array.fromBase64(value.ta.b).buffer);
  return CONSTANTS[value.v];
}

function decodeContainer([kind, ...items], containers) {
  const container = new { a: Array, s: Set, m: Map, o: Object }[kind]();
  containers.push(container);
  for (let at = 0; at < items.length; ) {
    const next = () => decode(items[at++], containers);
    if (kind === "a") container.push(next());
    else if (kind === "s") container.add(next());
    else if (kind === "m") container.set(next(), next());
    else Object.defineProperty(container, next(), { value: next(), ...PLAIN });
  }
  return container;
}
