// https://w3c.github.io/IndexedDB/#object-store-interface and https://w3c.github.io/IndexedDB/#index-interface

import { fromStored, toStored } from "../clone/clone.js";
import { INTERNAL, checkInternal, defineInterface, domException, toDictionary } from "../idl/idl.js";
import { openCursor } from "./cursor.js";
import { dataError, decodeKey, encodeKey, evaluateKeyPath, toBounds, toKeyPath } from "./keys.js";
import { DOMStringList, invalidState } from "./request.js";
import { constraintError } from "./tables.js";
import { findTable } from "./transaction.js";

/** A store or an index (`table`), as one transaction sees it. */
class Source {
  constructor(facade, transaction, store, table) {
    Object.assign(this, { facade, transaction, store, table });
  }

  /** The list that the table is in, until it is deleted. */
  get siblings() {
    return this.table === this.store ? this.transaction.connection.schema.stores : this.store.indexes;
  }

  /** Gives the transaction. */
  check() {
    if (!this.siblings.includes(this.table))
      throw invalidState("The object store or index has been deleted.");
    this.transaction.checkActive();
    return this.transaction;
  }

  request(operation) {
    return this.check().request(this.facade, operation);
  }

  write(operation) {
    this.check().checkWritable();
    return this.request(operation);
  }

  /** A request for `finish` of the records that match, each taken through `pick`. */
  read(query, limit, pick, finish = (all) => all) {
    this.check();
    const bounds = toBounds(query);
    return this.request((tables) => {
      const records = tables.find(this.table, bounds, { limit: limit || Infinity });
      return finish(records.map((record) => pick(record, tables, this.store)));
    });
  }
}

const pickValue = (record, tables, store) => tables.valueOf(store, record);
const pickKey = (record) => decodeKey(record.primaryKey);
const first = (all) => all[0];

function required(query) {
  if (query == null) throw dataError("No key or key range specified.");
  return query;
}

/** What stores and indexes have in common. */
function defineSource(constructor, sourceOf) {
  const members = {
    get name() {
      return sourceOf(this).table.name;
    },
    set name(name) {
      const source = sourceOf(this);
      source.check().checkUpgrading();
      if (source.table.name !== `${name}`) source.table.name = unusedName(source.siblings, name);
    },
    get keyPath() {
      return sourceOf(this).table.keyPath?.slice() ?? null;
    },
    get(query) {
      return sourceOf(this).read(required(query), 1, pickValue, first);
    },
    getKey(query) {
      return sourceOf(this).read(required(query), 1, pickKey, first);
    },
    getAll(query = null, count = 0) {
      return sourceOf(this).read(query, count, pickValue);
    },
    getAllKeys(query = null, count = 0) {
      return sourceOf(this).read(query, count, pickKey);
    },
    count(query = null) {
      return sourceOf(this).read(query, 0, Boolean, (all) => all.length);
    },
    openCursor(query = null, direction = "next") {
      return openCursor(sourceOf(this), query, direction, true);
    },
    openKeyCursor(query = null, direction = "next") {
      return openCursor(sourceOf(this), query, direction, false);
    },
  };
  Object.defineProperties(constructor.prototype, Object.getOwnPropertyDescriptors(members));
  defineInterface(constructor);
}

export function unusedName(tables, name) {
  if (tables.some((table) => table.name === `${name}`))
    throw constraintError(`The name '${name}' is in use.`);
  return `${name}`;
}

/** The encoded key of a new record; `null` if it is to be generated. */
export function keyOfRecord({ keyPath, autoIncrement }, stored, given) {
  if (keyPath !== null && given !== undefined) throw dataError("The object store uses in-line keys.");
  const key = keyPath === null ? given : evaluateKeyPath(fromStored(stored), keyPath);
  if (key !== undefined) return encodeKey(key);
  if (!autoIncrement) throw dataError("The record has no key, and the object store has no key generator.");
  return null;
}

export class IDBObjectStore {
  #source;
  /** The `IDBIndex` of each index that has been asked for. */
  #handles = new Map();

  constructor(token = undefined, transaction = null, store = null) {
    checkInternal(token);
    this.#source = new Source(this, transaction, store, store);
  }

  get indexNames() {
    return new DOMStringList(this.#source.store.indexes);
  }

  get transaction() {
    return this.#source.transaction.facade;
  }

  get autoIncrement() {
    return this.#source.store.autoIncrement;
  }

  put(value, key = undefined) {
    return this.#put(value, key, true);
  }

  add(value, key = undefined) {
    return this.#put(value, key, false);
  }

  delete(query) {
    const bounds = toBounds(required(query));
    return this.#source.write((tables) => tables.delete(this.#source.store, bounds));
  }

  clear() {
    return this.#source.write((tables) => tables.clear(this.#source.store));
  }

  index(name) {
    const { transaction, store } = this.#source;
    if (transaction.state === "finished") throw invalidState("The transaction has finished.");
    const index = findTable(store.indexes, name);
    if (!this.#handles.has(index))
      this.#handles.set(index, new IDBIndex(INTERNAL, this, this.#source, index));
    return this.#handles.get(index);
  }

  createIndex(name, keyPath, options = undefined) {
    const { transaction, store } = this.#source;
    transaction.checkUpgrading();
    const { unique, multiEntry } = toDictionary(options);
    const index = {
      name: unusedName(store.indexes, name),
      keyPath: toKeyPath(keyPath),
      unique: !!unique,
      multiEntry: !!multiEntry,
    };
    if (multiEntry && Array.isArray(index.keyPath)) {
      throw domException("InvalidAccessError", "A multiEntry index cannot have several key paths.");
    }
    index.id = ++transaction.connection.schema.lastId;
    store.indexes.push(index);
    transaction.enqueue((tables) => tables.buildIndex(store, index));
    return this.index(name);
  }

  deleteIndex(name) {
    const { transaction, store } = this.#source;
    transaction.checkUpgrading();
    const [index] = store.indexes.splice(store.indexes.indexOf(findTable(store.indexes, name)), 1);
    transaction.enqueue((tables) => tables.clear(index));
  }

  #put(value, given, overwrite) {
    const { store } = this.#source;
    this.#source.check().checkWritable();
    const stored = toStored(value);
    const key = keyOfRecord(store, stored, given);
    return this.#source.request((tables) => decodeKey(tables.put(store, key, stored, overwrite)));
  }

  static {
    defineSource(this, (store) => store.#source);
  }
}

export class IDBIndex {
  #source;
  #objectStore;

  constructor(token = undefined, objectStore = null, { transaction, store } = {}, index = null) {
    checkInternal(token);
    this.#objectStore = objectStore;
    this.#source = new Source(this, transaction, store, index);
  }

  get objectStore() {
    return this.#objectStore;
  }

  get multiEntry() {
    return this.#source.table.multiEntry;
  }

  get unique() {
    return this.#source.table.unique;
  }

  static {
    defineSource(this, (index) => index.#source);
  }
}
