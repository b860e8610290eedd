// The origin's ordered map of strings, which outlives the page; see mod.rs. A key's first letter says whose it is.

export const { commit, createJournal, read, rollBack, scan, write } = import.meta;

export const [SCHEMAS, DATA, CACHE_NAMES, CACHE_ENTRIES, IMPORTED] = "sdcei";

/** Sorts after the start of any key, so `key + LAST` follows everything that begins with `key`. */
export const LAST = "\uffff";

/** The `[key, value]` pairs whose keys begin with `prefix`. */
export const startingWith = (journal, prefix) => scan(journal, prefix, prefix + LAST, false, Infinity);

export function erase(journal, prefix) {
  for (const [key] of startingWith(journal, prefix)) write(journal, key, null);
}
