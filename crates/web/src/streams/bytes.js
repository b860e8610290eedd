// Byte streams, which can fill a reader's own buffer: https://streams.spec.whatwg.org/#rbs-controller-class

import { Brand, INTERNAL, checkInternal, defineInterface, enforceRange, tagOf } from "../idl/idl.js";
import { Queue } from "./queue.js";
import { Source } from "./source.js";

/** Checks that `view` is a view, and unless `mayBeEmpty`, that it has bytes. */
export function checkView(view, mayBeEmpty = false) {
  if (!ArrayBuffer.isView(view)) throw new TypeError("The value is not an ArrayBufferView.");
  if (view.buffer.detached) throw new TypeError("The view's buffer has been detached.");
  if (view.byteLength === 0 && !mayBeEmpty) throw new TypeError("The view must not be empty.");
}

/** A buffer that is being filled for a read: the standard's pull-into descriptor. */
class Target {
  filled = 0;
  /** Whether the reader that asked has been released. */
  orphaned = false;

  /** Takes over the view's buffer. */
  constructor(view, min) {
    this.View = globalThis[tagOf(view)];
    this.elementSize = this.View.BYTES_PER_ELEMENT ?? 1;
    this.minimum = min * this.elementSize;
    this.offset = view.byteOffset;
    this.length = view.byteLength;
    this.capacity = view.buffer.byteLength;
    this.buffer = view.buffer.transfer();
  }

  get room() {
    return new Uint8Array(this.buffer, this.offset + this.filled, this.length - this.filled);
  }

  /** A copy of the last `size` bytes that were written. */
  tail(size) {
    return new Uint8Array(this.buffer, this.offset + this.filled - size, size).slice();
  }

  get result() {
    return new this.View(this.buffer.transfer(), this.offset, this.filled / this.elementSize);
  }
}

export class ByteSource extends Source {
  isBytes = true;
  controller = new ReadableByteStreamController(INTERNAL, this);
  /** `{ bytes }`, which shrinks as it is read. */
  #chunks = new Queue();
  #queuedBytes = 0;
  #targets = new Queue();
  /** `{ source, view, facade }` for the first target, once asked for. */
  #request = null;
  #highWaterMark;
  #autoAllocateSize;

  constructor(highWaterMark = 0, autoAllocateSize = undefined) {
    super();
    this.#highWaterMark = highWaterMark;
    this.#autoAllocateSize = autoAllocateSize;
  }

  get desiredSize() {
    if (this.state === "readable") return this.#highWaterMark - this.#queuedBytes;
    return this.state === "closed" ? 0 : null;
  }

  get request() {
    if (!this.#request && this.#targets.length > 0) {
      this.#request = { source: this, view: this.#targets.peek().room, facade: null };
      this.#request.facade = new ReadableStreamBYOBRequest(INTERNAL, this.#request);
    }
    return this.#request;
  }

  enqueue(chunk) {
    if (!this.isOpen) return;
    const { byteOffset, byteLength } = chunk;
    const bytes = new Uint8Array(chunk.buffer.transfer(), byteOffset, byteLength);
    const target = this.#targets.peek();
    if (target) {
      if (target.buffer.detached) throw new TypeError("The BYOB request's buffer has been detached.");
      this.#invalidateRequest();
      target.buffer = target.buffer.transfer();
      if (target.orphaned) this.#requeue(target);
    }
    if (this.reader?.isByob) {
      this.#push(bytes);
      this.#commit(this.#fillTargets());
    } else {
      while (this.waitingReads > 0 && this.#queuedBytes > 0) this.serve(this.reader.requests.shift());
      if (this.waitingReads === 0) this.#push(bytes);
      else {
        if (this.#targets.length > 0) this.#targets.shift();
        this.reader.requests.shift().chunk(bytes);
      }
    }
    this.pullIfNeeded();
  }

  close() {
    if (!this.isOpen) return;
    if (this.#queuedBytes > 0) return void (this.closeRequested = true);
    const target = this.#targets.peek();
    if (target && target.filled % target.elementSize !== 0) throw this.#failMidElement();
    this.finish();
  }

  /** Closes it, and ends the reads that wait with views of their own. */
  closeAndRespond() {
    this.close();
    if (this.state === "closed" && this.#targets.length > 0) this.respond(0);
  }

  serve(request) {
    if (this.#queuedBytes > 0) {
      const { bytes } = this.#chunks.shift();
      this.#queuedBytes -= bytes.length;
      this.#afterReading();
      return request.chunk(bytes);
    }
    try {
      if (this.#autoAllocateSize) this.#targets.push(new Target(new Uint8Array(this.#autoAllocateSize), 1));
    } catch (error) {
      return request.error(error);
    }
    this.reader.requests.push(request);
    this.pullIfNeeded();
  }

  serveInto(request, view, min) {
    let target;
    try {
      target = new Target(view, min);
    } catch (error) {
      return request.error(error);
    }
    const isFirst = this.#targets.length === 0;
    if (isFirst && this.state === "closed") return request.close(target.result);
    if (isFirst && this.#queuedBytes > 0) {
      if (this.#fill(target)) {
        this.#afterReading();
        return request.chunk(target.result);
      }
      if (this.closeRequested) return request.error(this.#failMidElement());
    }
    this.#targets.push(target);
    this.reader.requests.push(request);
    if (isFirst) this.pullIfNeeded();
  }

  /** The source has written `size` bytes into the request's view, or into `view`, which has taken its place. */
  respond(size, view = null) {
    const target = this.#targets.peek();
    if ((size === 0) !== (this.state === "closed"))
      throw new TypeError("The number of bytes written must be zero if, and only if, the stream is closed.");
    if (view && view.byteOffset !== target.offset + target.filled)
      throw new RangeError("The view must start where the BYOB request's does.");
    if (view && view.buffer.byteLength !== target.capacity)
      throw new RangeError("The view's buffer must be as large as the BYOB request's.");
    if (target.filled + size > target.length) throw new RangeError("More bytes were written than the view holds.");
    target.buffer = (view ?? target).buffer.transfer();
    this.#invalidateRequest();
    target.filled += size;
    if (this.state === "closed") this.#respondWhenClosed(target);
    else this.#respondWhenReadable(target);
    this.pullIfNeeded();
  }

  reset() {
    this.#invalidateRequest();
    this.#targets.drain();
    this.#chunks.drain();
    this.#queuedBytes = 0;
  }

  /** The source may still be writing to the first target. */
  readerReleased() {
    const first = this.#targets.peek();
    if (!first) return;
    first.orphaned = true;
    this.#targets.drain();
    this.#targets.push(first);
  }

  #respondWhenClosed(target) {
    if (target.orphaned) this.#targets.shift();
    const count = this.reader?.isByob ? this.waitingReads : 0;
    this.#commit(Array.from({ length: count }, () => this.#targets.shift()));
  }

  #respondWhenReadable(target) {
    if (target.orphaned) {
      this.#requeue(target);
      return this.#commit(this.#fillTargets());
    }
    if (target.filled < target.minimum) return;
    this.#targets.shift();
    const remainder = target.filled % target.elementSize;
    if (remainder > 0) this.#push(target.tail(remainder));
    target.filled -= remainder;
    this.#commit([target, ...this.#fillTargets()]);
  }

  #push(bytes) {
    this.#chunks.push({ bytes });
    this.#queuedBytes += bytes.length;
  }

  /** Keeps what was written for a released reader. */
  #requeue(target) {
    if (target.filled > 0) this.#push(target.tail(target.filled));
    this.#targets.shift();
  }

  /** Moves queued bytes into the target, and tells whether it has enough. */
  #fill(target) {
    const reach = Math.min(target.filled + this.#queuedBytes, target.length);
    const aligned = reach - (reach % target.elementSize);
    const isReady = aligned >= target.minimum;
    const goal = isReady ? aligned : reach;
    while (target.filled < goal) {
      const chunk = this.#chunks.peek();
      const size = Math.min(goal - target.filled, chunk.bytes.length);
      target.room.set(chunk.bytes.subarray(0, size));
      if (size === chunk.bytes.length) this.#chunks.shift();
      else chunk.bytes = chunk.bytes.subarray(size);
      this.#queuedBytes -= size;
      target.filled += size;
    }
    return isReady;
  }

  /** Takes out the targets that the queued bytes suffice for. */
  #fillTargets() {
    const ready = [];
    while (this.#targets.length > 0 && this.#queuedBytes > 0) {
      if (this.#fill(this.#targets.peek())) ready.push(this.#targets.shift());
    }
    return ready;
  }

  #commit(targets) {
    for (const target of targets) {
      // Resolving a read can run a page's `then` getter, which may have ended the others.
      if (this.waitingReads === 0) return;
      const request = this.reader.requests.shift();
      if (this.state === "closed") request.close(target.result);
      else request.chunk(target.result);
    }
  }

  #afterReading() {
    if (this.#queuedBytes === 0 && this.closeRequested) this.finish();
    else this.pullIfNeeded();
  }

  #invalidateRequest() {
    if (this.#request) this.#request.source = this.#request.view = null;
    this.#request = null;
  }

  #failMidElement() {
    const error = new TypeError("The stream ended before the view had enough bytes.");
    this.error(error);
    return error;
  }
}

const controllers = new Brand("ReadableByteStreamController");

export class ReadableByteStreamController {
  constructor(token = undefined, source = null) {
    checkInternal(token);
    controllers.set(this, source);
  }

  get byobRequest() {
    return controllers.of(this).request?.facade ?? null;
  }

  get desiredSize() {
    return controllers.of(this).desiredSize;
  }

  close() {
    controllers.of(this).checkOpen("close");
    controllers.of(this).close();
  }

  enqueue(chunk) {
    const source = controllers.of(this);
    checkView(chunk);
    source.checkOpen("enqueue a chunk into");
    source.enqueue(chunk);
  }

  error(error = undefined) {
    controllers.of(this).error(error);
  }
}
defineInterface(ReadableByteStreamController);

export class ReadableStreamBYOBRequest {
  #request;

  constructor(token = undefined, request = null) {
    checkInternal(token);
    this.#request = request;
  }

  get view() {
    return this.#request.view;
  }

  respond(bytesWritten) {
    const size = enforceRange(bytesWritten, Number.MAX_SAFE_INTEGER);
    const source = this.#source();
    checkView(this.#request.view, true);
    source.respond(size);
  }

  respondWithNewView(view) {
    checkView(view, true);
    this.#source().respond(view.byteLength, view);
  }

  #source() {
    if (!this.#request.source) throw new TypeError("The BYOB request has been answered.");
    return this.#request.source;
  }
}
defineInterface(ReadableStreamBYOBRequest);
