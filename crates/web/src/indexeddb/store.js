// https://w3c.github.io/IndexedDB/#object-store-interface and https://w3c.github.io/IndexedDB/#index-interface

import { fromStored, toStored } from "../clone/clone.js";
import {
  Brand,
  INTERNAL,
  checkInternal,
  defineInterface,
  domException,
  enforceRange,
  requireArguments,
  toDictionary,
} from "../idl/idl.js";
import { openCursor } from "./cursor.js";
import { dataError, decodeKey, encodeKey, evaluateKeyPath, injectKey, toBounds, toKeyPath } from "./keys.js";
import { invalidState } from "./request.js";
import { namesOf } from "./string_list.js";
import { constraintError } from "./tables.js";
import { findTable } from "./transaction.js";

/** A store or an index (`table`), as one transaction sees it. */
class Source {
  /** The handle of each index that has been asked for. */
  handles = new Map();

  constructor(facade, transaction, store, table) {
    Object.assign(this, { facade, transaction, store, table, keyPath: table.keyPath?.slice() ?? null });
  }

  /** The list that the table is in, until it is deleted. */
  get siblings() {
    return this.table === this.store ? this.transaction.connection.schema.stores : this.store.indexes;
  }

  checkExists() {
    if (!this.siblings.includes(this.table))
      throw invalidState("The object store or index has been deleted.");
  }

  /** Gives the transaction. */
  check() {
    this.checkExists();
    this.transaction.checkActive();
    return this.transaction;
  }

  /** A request for `operation(tables, store)`. An index that is made or deleted later does not affect it. */
  write(operation, facade = this.facade) {
    const store = { ...this.store };
    return this.transaction.request(facade, (tables) => operation(tables, store));
  }

  /** A request for `finish` of the records that match, each taken through `pick`. */
  read(query, limit, pick, finish = (all) => all) {
    const [transaction, bounds] = [this.check(), toBounds(query)];
    return transaction.request(this.facade, (tables) => {
      const records = tables.find(this.table, bounds, { limit: limit || Infinity });
      return finish(records.map((record) => pick(record, tables, this.store)));
    });
  }

  readOne(query, pick) {
    this.check();
    return this.read(required(query), 1, pick, (all) => all[0]);
  }

  /** The value as it is stored, and its encoded key, which is `null` if it is to be generated. */
  toRecord(value, given) {
    const { keyPath, autoIncrement } = this.store;
    if (keyPath !== null && given !== undefined) throw dataError("The object store uses in-line keys.");
    const noKey = () => dataError("The record has no key, and the object store has no key generator.");
    if (keyPath === null && given === undefined && !autoIncrement) throw noKey();
    const ownKey = given === undefined ? null : encodeKey(given);
    const stored = this.transaction.whileInactive(() => toStored(value));
    this.transaction.checkActive();
    if (keyPath === null) return [stored, ownKey];
    const copy = fromStored(stored);
    const key = evaluateKeyPath(copy, keyPath);
    if (key !== undefined) return [stored, encodeKey(key)];
    if (!autoIncrement) throw noKey();
    // It throws if there is no place for the key.
    injectKey(copy, keyPath, 0);
    return [stored, null];
  }
}

const pickValue = (record, tables, store) => tables.valueOf(store, record);
const pickKey = (record) => decodeKey(record.primaryKey);

function required(query) {
  if (query == null) throw dataError("No key or key range specified.");
  return query;
}

/** What stores and indexes have in common. */
function defineSource(constructor, sources) {
  const members = {
    get name() {
      return sources.of(this).table.name;
    },
    set name(name) {
      const source = sources.of(this);
      name = `${name}`;
      if (source.table === source.store) source.checkExists();
      source.transaction.checkUpgrading();
      source.transaction.checkActive();
      source.checkExists();
      if (source.table.name !== name) source.table.name = unusedName(source.siblings, name);
    },
    get keyPath() {
      return sources.of(this).keyPath;
    },
    get(query) {
      requireArguments(arguments, 1, "get");
      return sources.of(this).readOne(query, pickValue);
    },
    getKey(query) {
      requireArguments(arguments, 1, "getKey");
      return sources.of(this).readOne(query, pickKey);
    },
    getAll(query = null, count = 0) {
      return sources.of(this).read(query, enforceRange(count), pickValue);
    },
    getAllKeys(query = null, count = 0) {
      return sources.of(this).read(query, enforceRange(count), pickKey);
    },
    count(query = null) {
      return sources.of(this).read(query, 0, Boolean, (all) => all.length);
    },
    openCursor(query = null, direction = "next") {
      return openCursor(sources.of(this), query, direction, true);
    },
    openKeyCursor(query = null, direction = "next") {
      return openCursor(sources.of(this), query, direction, false);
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

const stores = new Brand("IDBObjectStore");

function writable(objectStore) {
  const source = stores.of(objectStore);
  source.check().checkWritable();
  return source;
}

function upgrading(objectStore) {
  const source = stores.of(objectStore);
  source.transaction.checkUpgrading();
  source.check();
  return source;
}

function put(source, value, given, overwrite) {
  const [stored, key] = source.toRecord(value, given);
  return source.write((tables, store) => decodeKey(tables.put(store, key, stored, overwrite)));
}

function handleOf(source, index) {
  if (!source.handles.has(index)) source.handles.set(index, new IDBIndex(INTERNAL, source, index));
  return source.handles.get(index);
}

export class IDBObjectStore {
  constructor(token = undefined, transaction = null, store = null) {
    checkInternal(token);
    stores.set(this, new Source(this, transaction, store, store));
  }

  get indexNames() {
    return namesOf(stores.of(this).store.indexes);
  }

  get transaction() {
    return stores.of(this).transaction.facade;
  }

  get autoIncrement() {
    return stores.of(this).store.autoIncrement;
  }

  put(value, key = undefined) {
    return put(writable(this), value, key, true);
  }

  add(value, key = undefined) {
    return put(writable(this), value, key, false);
  }

  delete(query) {
    requireArguments(arguments, 1, "delete");
    const [source, bounds] = [writable(this), toBounds(required(query))];
    return source.write((tables, store) => tables.delete(store, bounds));
  }

  clear() {
    return writable(this).write((tables, store) => tables.clear(store));
  }

  index(name) {
    const source = stores.of(this);
    source.checkExists();
    if (source.transaction.state === "finished") throw invalidState("The transaction has finished.");
    return handleOf(source, findTable(source.store.indexes, name));
  }

  // A store's list of indexes is replaced rather than changed, so that queued requests keep theirs.
  createIndex(name, keyPath, options = undefined) {
    requireArguments(arguments, 2, "createIndex");
    const source = upgrading(this);
    const { transaction, store } = source;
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
    store.indexes = [...store.indexes, index];
    transaction.enqueue((tables) => tables.buildIndex(store, index));
    return handleOf(source, index);
  }

  deleteIndex(name) {
    const { transaction, store } = upgrading(this);
    const index = findTable(store.indexes, name);
    store.indexes = store.indexes.filter((other) => other !== index);
    transaction.enqueue((tables) => tables.clear(index));
  }
}
defineSource(IDBObjectStore, stores);

const indexes = new Brand("IDBIndex");

export class IDBIndex {
  constructor(token = undefined, owner = null, index = null) {
    checkInternal(token);
    const source = new Source(this, owner.transaction, owner.store, index);
    indexes.set(this, Object.assign(source, { objectStore: owner.facade }));
  }

  get objectStore() {
    return indexes.of(this).objectStore;
  }

  get multiEntry() {
    return indexes.of(this).table.multiEntry;
  }

  get unique() {
    return indexes.of(this).table.unique;
  }
}
defineSource(IDBIndex, indexes);
