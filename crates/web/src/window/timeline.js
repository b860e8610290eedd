// Marks, measures and their observers. https://w3c.github.io/user-timing/

import { queueTask } from "../events/helpers.js";

const { now, timeOrigin } = import.meta;

// Pages that mark every render would otherwise fill the heap.
const MAX_ENTRIES = 1000;
const MILESTONES = `navigationStart fetchStart domainLookupStart domainLookupEnd connectStart connectEnd
  requestStart responseStart responseEnd domLoading domInteractive domContentLoadedEventStart
  domContentLoadedEventEnd domComplete loadEventStart loadEventEnd`.split(/\s+/);

let entries = [];
const observers = new Map();

export class PerformanceEntry {
  #fields;
  constructor(fields) {
    this.#fields = fields;
  }
  get name() {
    return this.#fields.name;
  }
  get entryType() {
    return this.#fields.entryType;
  }
  get startTime() {
    return this.#fields.startTime;
  }
  get duration() {
    return this.#fields.duration;
  }
  toJSON() {
    return { ...this.#fields };
  }
}

export class PerformanceMark extends PerformanceEntry {
  constructor(name, options) {
    super({ name: `${name}`, entryType: "mark", startTime: options?.startTime ?? now(), duration: 0 });
    this.detail = options?.detail ?? null;
  }
}

export class PerformanceMeasure extends PerformanceEntry {}

export class PerformanceNavigationTiming extends PerformanceEntry {}

/** A window's own load. Its phases are not timed, so each is given as its start. */
const loads = !globalThis.document ? [] : [
  Object.assign(
    new PerformanceNavigationTiming({ name: location.href, entryType: "navigation", startTime: 0, duration: 0 }),
    Object.fromEntries(MILESTONES.map((name) => [name, 0])),
    { type: "navigate", redirectCount: 0, serverTiming: [] },
  ),
];

export class PerformanceObserverEntryList {
  #entries;
  constructor(entries) {
    this.#entries = entries;
  }
  getEntries() {
    return this.#entries.toSorted((a, b) => a.startTime - b.startTime);
  }
  getEntriesByType(type) {
    return this.getEntries().filter((entry) => entry.entryType === type);
  }
  getEntriesByName(name, type) {
    return (type ? this.getEntriesByType(type) : this.getEntries()).filter((entry) => entry.name === name);
  }
}

export class PerformanceObserver {
  #callback;
  constructor(callback) {
    this.#callback = callback;
  }
  static get supportedEntryTypes() {
    return ["mark", "measure"];
  }
  observe({ type, entryTypes = [type], buffered }) {
    const watch = observers.get(this) ?? { types: [], pending: [], callback: this.#callback };
    watch.types.push(...entryTypes);
    observers.set(this, watch);
    if (buffered) for (const entry of getEntriesByType(type)) deliver(this, watch, entry);
  }
  disconnect() {
    this.takeRecords();
    observers.delete(this);
  }
  takeRecords() {
    return observers.get(this)?.pending.splice(0) ?? [];
  }
}

function deliver(observer, watch, entry) {
  if (watch.pending.push(entry) > 1) return;
  queueTask(() => {
    const records = watch.pending.splice(0);
    if (records.length) watch.callback.call(observer, new PerformanceObserverEntryList(records), observer);
  });
}

function record(entry) {
  if (entries.push(entry) > MAX_ENTRIES) entries.shift();
  for (const [observer, watch] of observers) {
    if (watch.types.includes(entry.entryType)) deliver(observer, watch, entry);
  }
  return entry;
}

function timeOf(mark) {
  if (typeof mark !== "string") return mark;
  const found = entries.findLast((entry) => entry.entryType === "mark" && entry.name === mark);
  if (found) return found.startTime;
  if (MILESTONES.includes(mark) || entries.length === MAX_ENTRIES) return 0;
  throw new DOMException(`The mark '${mark}' does not exist.`, "SyntaxError");
}

export function measure(name, from, to) {
  const options = typeof from === "object" && from ? from : { start: from };
  const [start, end] = [timeOf(options.start), timeOf(options.end ?? to)];
  const startTime = start ?? (end !== undefined && options.duration ? end - options.duration : 0);
  const duration = options.duration ?? (end ?? now()) - startTime;
  const entry = new PerformanceMeasure({ name: `${name}`, entryType: "measure", startTime, duration });
  entry.detail = options.detail ?? null;
  return record(entry);
}

function clear(type, name) {
  entries = entries.filter((entry) => entry.entryType !== type || (name !== undefined && entry.name !== name));
}

const all = () => new PerformanceObserverEntryList([...loads, ...entries]);

export const mark = (name, options) => record(new PerformanceMark(name, options));
export const clearMarks = (name) => clear("mark", name);
export const clearMeasures = (name) => clear("measure", name);
export const getEntries = () => all().getEntries();
export const getEntriesByType = (type) => all().getEntriesByType(type);
export const getEntriesByName = (name, type) => all().getEntriesByName(name, type);

export const timing = () => Object.fromEntries(MILESTONES.map((name) => [name, Math.floor(timeOrigin())]));
export const navigation = () => ({ type: 0, redirectCount: 0 });
