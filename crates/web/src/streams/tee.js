// Two streams from one: https://streams.spec.whatwg.org/#readable-stream-tee

import { deferred, load, viewOf } from "../idl/idl.js";
import { ignore, upon } from "./promises.js";
import { oneByOne } from "./queue.js";
import { DefaultSource, Reader } from "./source.js";

/** The two `Source`s. */
export const tee = (source) => new Tee(source).branches;

class Tee {
  branches;
  #source;
  #reader;
  #reading = false;
  /** Which branches pulled during the read under way. */
  #waiting = [false, false];
  /** By branch, the reason for which it was cancelled. */
  #reasons = new Map();
  #cancelled = deferred();

  constructor(source) {
    this.#source = source;
    const create = () => (source.isBytes ? new (load("streams/bytes.js").ByteSource)() : new DefaultSource(oneByOne));
    this.#lock(false);
    this.branches = [0, 1].map((index) =>
      create().begin({ start: ignore, pull: () => this.#pull(index), cancel: (reason) => this.#cancel(index, reason) }),
    );
  }

  #lock(isByob) {
    this.#reader?.release();
    const reader = (this.#reader = new Reader(this.#source, isByob));
    upon(reader.closed.promise, ignore, (error) => {
      if (reader !== this.#reader) return;
      for (const branch of this.branches) branch.error(error);
      this.#end();
    });
  }

  #pull(index) {
    if (this.#reading) return void (this.#waiting[index] = true);
    this.#reading = true;
    const view = this.#source.isBytes ? this.branches[index].request?.view : undefined;
    if (this.#reader.isByob !== Boolean(view)) this.#lock(Boolean(view));
    const filled = view ? this.branches[index] : null;
    const request = {
      // A microtask later, so that an error of the source reaches the branches before any chunk after it.
      chunk: (chunk) => void upon(undefined, () => this.#share(chunk, filled)),
      close: (empty) => this.#close(empty, filled),
      error: () => void (this.#reading = false),
    };
    this.#reader.read(request, view);
  }

  /** `filled` is the branch whose own view was read into, if any. */
  #share(chunk, filled) {
    this.#waiting = [false, false];
    const owner = filled ?? this.branches[0];
    const copy = this.#source.isBytes ? viewOf(chunk).slice() : chunk;
    for (const branch of filled ? [filled, ...this.branches.filter((other) => other !== filled)] : this.branches) {
      if (branch !== filled) branch.enqueue(branch === owner ? chunk : copy);
      else if (branch.isOpen) branch.respond(chunk.byteLength, chunk);
    }
    this.#reading = false;
    if (this.#waiting.includes(true)) this.#pull(this.#waiting.indexOf(true));
  }

  #close(empty, filled) {
    this.#reading = false;
    const open = this.branches.filter((branch) => branch.isOpen);
    for (const branch of open) {
      try {
        branch.close();
      } catch {
        // It ended within an element of its reader's view, and has been errored.
      }
    }
    for (const branch of open.filter((branch) => branch.isBytes && branch.state === "closed" && branch.request)) {
      if (branch !== filled) branch.respond(0);
      else if (empty) branch.respond(0, empty);
    }
    this.#end();
  }

  #cancel(index, reason) {
    this.#reasons.set(index, reason);
    if (this.#reasons.size === 2)
      this.#cancelled.resolve(this.#source.cancel([this.#reasons.get(0), this.#reasons.get(1)]));
    return this.#cancelled.promise;
  }

  #end() {
    if (this.#reasons.size < 2) this.#cancelled.resolve();
  }
}
