// How databases lie in their origin's ordered map:
//
//   SCHEMAS + name                          the schema, as JSON
//   DATA + name + store id + key            a record's value
//   DATA + name + index id + key + primary  the primary key
//   DATA + name + [store id]                the store's next generated key
//
// A schema is `{ version, lastId, stores }`; a store `{ id, name, keyPath, autoIncrement, indexes }`;
// an index `{ id, name, keyPath, unique, multiEntry }`.

import { fromStored, toStored } from "../clone/clone.js";
import { domException } from "../idl/idl.js";
import { decodeKey, encodeKey, evaluateKeyPath, injectKey, tryEncodeKey } from "./keys.js";
import { DATA, LAST, SCHEMAS, commit, createJournal, erase, read, rollBack, scan, startingWith, write } from "./map.js";

const MAX_GENERATED_KEY = 2 ** 53;
const EVERYTHING = ["", LAST];

export const constraintError = (message) => domException("ConstraintError", message);

export function listDatabases() {
  return startingWith(createJournal(), SCHEMAS).map(([key, schema]) => ({
    name: decodeKey(key.slice(1)),
    version: JSON.parse(schema).version,
  }));
}

/** One transaction's view of a database. Keys are encoded, and values are as `toStored` makes them. */
export class Tables {
  #journal = createJournal();
  #name;

  constructor(name) {
    this.#name = encodeKey(name);
  }

  commit() {
    commit(this.#journal);
  }

  rollBack() {
    rollBack(this.#journal);
  }

  readSchema() {
    return JSON.parse(read(this.#journal, SCHEMAS + this.#name)) ?? { version: 0, lastId: 0, stores: [] };
  }

  writeSchema(schema) {
    write(this.#journal, SCHEMAS + this.#name, JSON.stringify(schema));
  }

  dropDatabase() {
    write(this.#journal, SCHEMAS + this.#name, null);
    erase(this.#journal, DATA + this.#name);
  }

  /** The `{ key, primaryKey, value }` of a store or an index within `bounds`. An index gives no values. */
  find(table, [from, before], { backwards = false, limit = Infinity } = {}) {
    const prefix = this.#prefix(table.id);
    return scan(this.#journal, prefix + from, prefix + before, backwards, limit).map(([place, value]) => {
      const key = place.slice(prefix.length);
      return table.indexes
        ? { key, primaryKey: key, value }
        : { key: key.slice(0, -value.length), primaryKey: value };
    });
  }

  /** The script value of something that `find` gave. */
  valueOf(store, { primaryKey, value }) {
    return fromStored(value ?? read(this.#journal, this.#prefix(store.id) + primaryKey));
  }

  /** Stores a record, generating its key if that is null. Returns the key. */
  put(store, key, stored, overwrite) {
    const counter = this.#prefix([store.id]);
    const next = store.autoIncrement ? Number(read(this.#journal, counter) ?? 1) : Infinity;
    const value = store.indexes.length > 0 || key === null ? fromStored(stored) : null;
    if (key === null) {
      if (next > MAX_GENERATED_KEY) throw constraintError("The key generator has run out.");
      key = encodeKey(next);
      if (store.keyPath !== null) {
        injectKey(value, store.keyPath, next);
        stored = toStored(value);
      }
    }
    const place = this.#prefix(store.id) + key;
    const exists = read(this.#journal, place) !== null;
    if (exists && !overwrite) throw constraintError("Key already exists in the object store.");
    for (const index of store.indexes) this.#checkUnique(index, key, value);
    if (exists) this.delete(store, [key, key + LAST]);
    write(this.#journal, place, stored);
    for (const index of store.indexes) this.#writeEntries(index, key, value, key);
    const number = store.autoIncrement && decodeKey(key);
    if (typeof number === "number" && number >= next)
      write(this.#journal, counter, `${number < MAX_GENERATED_KEY ? Math.floor(number) + 1 : Infinity}`);
    return key;
  }

  delete(store, bounds) {
    for (const record of this.find(store, bounds)) {
      const value = store.indexes.length > 0 && fromStored(record.value);
      for (const index of store.indexes) this.#writeEntries(index, record.key, value, null);
      write(this.#journal, this.#prefix(store.id) + record.key, null);
    }
  }

  /** Empties an index, or a store and its indexes. */
  clear(table) {
    for (const { id } of [table, ...(table.indexes ?? [])]) erase(this.#journal, this.#prefix(id));
  }

  buildIndex(store, index) {
    for (const record of this.find(store, EVERYTHING)) {
      const value = fromStored(record.value);
      this.#checkUnique(index, record.key, value);
      this.#writeEntries(index, record.key, value, record.key);
    }
  }

  #prefix(id) {
    return DATA + this.#name + encodeKey(id);
  }

  #checkUnique(index, primaryKey, value) {
    const isTaken = (key) =>
      this.find(index, [key, key + LAST]).some((entry) => entry.primaryKey !== primaryKey);
    if (index.unique && indexKeys(index, value).some(isTaken)) {
      throw constraintError(`Unable to add key to index '${index.name}': it is not unique.`);
    }
  }

  #writeEntries(index, primaryKey, value, entry) {
    for (const key of indexKeys(index, value))
      write(this.#journal, this.#prefix(index.id) + key + primaryKey, entry);
  }
}

function indexKeys({ keyPath, multiEntry }, value) {
  const found = evaluateKeyPath(value, keyPath);
  return (multiEntry && Array.isArray(found) ? found : [found])
    .map((key) => tryEncodeKey(key))
    .filter(Boolean);
}
