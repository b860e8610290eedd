// https://w3c.github.io/IndexedDB/#cursor-interface

import {
  INTERNAL,
  checkInternal,
  defineInterface,
  domException,
  enforceRange,
  requireArguments,
  toEnum,
} from "../idl/idl.js";
import { boundsOfKey, dataError, decodeKey, encodeKey, toBounds } from "./keys.js";
import { LAST } from "./map.js";
import { Request, invalidState } from "./request.js";

const DIRECTIONS = ["next", "nextunique", "prev", "prevunique"];

/** The state behind `facade`, the `IDBCursor` that scripts see. */
class Cursor {
  /** Where it stands, as `Tables.find` gives it. */
  record = null;
  /** What scripts see of the record. */
  current = {};
  moving = false;
  /** What is left to visit. */
  #bounds;

  constructor(source, query, direction, hasValue) {
    Object.assign(this, { source, direction, hasValue, backwards: direction.startsWith("prev") });
    this.#bounds = toBounds(query);
    this.facade = new (hasValue ? IDBCursorWithValue : IDBCursor)(INTERNAL, this);
    this.request = new Request(source.facade, source.transaction.facade);
  }

  checkSource() {
    this.source.transaction.checkActive();
    this.source.checkExists();
  }

  /** Gives the cursor, if it stands on a record. */
  check() {
    this.checkSource();
    if (this.moving || !this.record)
      throw invalidState("The cursor is being iterated or has iterated past its end.");
    return this;
  }

  checkWritable() {
    this.source.transaction.checkWritable();
    if (!this.hasValue) throw invalidState("The cursor is a key cursor.");
    return this.check();
  }

  /** Whether it visits records that have the same key. */
  get hasDuplicates() {
    return this.source.table !== this.source.store && !this.direction.endsWith("unique");
  }

  /** The record's place in its table. */
  get place() {
    const { key, primaryKey } = this.record;
    return this.hasDuplicates ? key + primaryKey : key;
  }

  /** Skips whatever comes before `place`. */
  skipTo(place) {
    const [from, before] = this.#bounds;
    if (this.backwards ? place >= this.place : place <= this.place)
      throw dataError("The key is not ahead of the cursor.");
    if (this.backwards && place + LAST < before) this.#bounds[1] = place + LAST;
    if (!this.backwards && place > from) this.#bounds[0] = place;
  }

  move(count) {
    this.moving = true;
    this.request.done = false;
    this.source.transaction.enqueue((tables) => {
      do this.#step(tables);
      while (--count > 0 && this.record);
      this.moving = false;
      const { record } = this;
      const value = record && this.hasValue ? tables.valueOf(this.source.store, record) : undefined;
      this.current = record
        ? { key: decodeKey(record.key), primaryKey: decodeKey(record.primaryKey), value }
        : {};
      return record && this.facade;
    }, this.request);
  }

  #step(tables) {
    const find = (bounds, backwards) =>
      tables.find(this.source.table, bounds, { backwards, limit: 1 })[0] ?? null;
    this.record = find(this.#bounds, this.backwards);
    if (!this.record) return;
    if (this.direction === "prevunique") this.record = find([this.record.key, LAST], false);
    if (this.backwards) this.#bounds[1] = this.place;
    else this.#bounds[0] = this.place + LAST;
  }
}

export function openCursor(source, query, direction, hasValue) {
  source.check();
  const cursor = new Cursor(source, query, toEnum(direction, DIRECTIONS, "IDBCursorDirection"), hasValue);
  cursor.move(1);
  return cursor.request.facade;
}

let cursorOf;

export class IDBCursor {
  #cursor;

  constructor(token = undefined, cursor = null) {
    checkInternal(token);
    this.#cursor = cursor;
  }

  get source() {
    return this.#cursor.source.facade;
  }

  get direction() {
    return this.#cursor.direction;
  }

  get key() {
    return this.#cursor.current.key;
  }

  get primaryKey() {
    return this.#cursor.current.primaryKey;
  }

  get request() {
    return this.#cursor.request.facade;
  }

  advance(count) {
    count = enforceRange(count);
    if (count === 0) throw new TypeError("The count must be at least 1.");
    this.#cursor.check().move(count);
  }

  continue(key = undefined) {
    const cursor = this.#cursor.check();
    if (key !== undefined) {
      const place = encodeKey(key);
      if (place === cursor.record.key) throw dataError("The key is not ahead of the cursor.");
      cursor.skipTo(place);
    }
    cursor.move(1);
  }

  continuePrimaryKey(key, primaryKey) {
    requireArguments(arguments, 2, "continuePrimaryKey");
    const cursor = this.#cursor;
    cursor.checkSource();
    if (!cursor.hasDuplicates) throw domException("InvalidAccessError", "The cursor has no duplicate keys.");
    cursor.check().skipTo(encodeKey(key) + encodeKey(primaryKey));
    cursor.move(1);
  }

  update(value) {
    requireArguments(arguments, 1, "update");
    const { source, record } = this.#cursor.checkWritable();
    const given = source.store.keyPath === null ? decodeKey(record.primaryKey) : undefined;
    const [stored, key] = source.toRecord(value, given);
    if (key !== record.primaryKey) throw dataError("The value's key differs from the cursor's.");
    return source.write((tables, store) => decodeKey(tables.put(store, key, stored, true)), this);
  }

  delete() {
    const { source, record } = this.#cursor.checkWritable();
    return source.write((tables, store) => tables.delete(store, boundsOfKey(record.primaryKey)), this);
  }

  static {
    cursorOf = (cursor) => cursor.#cursor;
  }
}
defineInterface(IDBCursor);

export class IDBCursorWithValue extends IDBCursor {
  get value() {
    return cursorOf(this).current.value;
  }
}
defineInterface(IDBCursorWithValue);
