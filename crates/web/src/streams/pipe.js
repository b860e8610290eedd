// https://streams.spec.whatwg.org/#readable-stream-pipe-to

import { deferred, toAbortSignal, toDictionary } from "../idl/idl.js";
import { ignore, markHandled, resolved, upon } from "./promises.js";
import { Reader } from "./source.js";
import { Writer } from "./sink.js";
import { sinks } from "./writable.js";

/** Throws at once if an argument is wrong or a stream is locked. */
export function pipeTo(source, writable, options) {
  const sink = sinks.of(writable);
  const { preventAbort, preventCancel, preventClose, signal } = toDictionary(options);
  if (signal !== undefined) toAbortSignal(signal);
  if (sink.writer) throw new TypeError("Cannot pipe to a locked stream.");
  return pipe(source, sink, { preventAbort, preventCancel, preventClose, signal });
}

export function pipe(source, sink, { preventAbort, preventCancel, preventClose, signal }) {
  const reader = new Reader(source);
  const writer = new Writer(sink);
  const outcome = deferred();
  let stopping = false;
  let lastWrite;
  source.disturbed = true;

  /** `failure` is `{ error }` or null. */
  const finish = (failure) => {
    writer.release();
    reader.release();
    signal?.removeEventListener("abort", onAbort);
    if (failure) outcome.reject(failure.error);
    else outcome.resolve();
  };
  const afterWrites = (proceed) => {
    const awaited = lastWrite;
    upon(awaited, () => (awaited === lastWrite ? proceed() : afterWrites(proceed)));
  };
  /** Lets what was read be written, then runs `action`, if it is a function. */
  const stop = (failure, action) => {
    if (stopping) return;
    stopping = true;
    const proceed = () => {
      if (!action) return finish(failure);
      upon(
        action(),
        () => finish(failure),
        (error) => finish({ error }),
      );
    };
    if (sink.state === "writable" && !sink.isClosing) afterWrites(proceed);
    else proceed();
  };
  const onAbort = () => {
    const error = signal.reason;
    stop({ error }, async () => {
      const aborted = !preventAbort && sink.state === "writable" && sink.abort(error);
      const cancelled = !preventCancel && source.state === "readable" && source.cancel(error);
      markHandled(cancelled);
      await aborted;
      await cancelled;
    });
  };
  const onSourceError = (error) => stop({ error }, !preventAbort && (() => sink.abort(error)));
  const onSinkError = (error) => stop({ error }, !preventCancel && (() => source.cancel(error)));
  const closeSink = () => {
    if (sink.isClosing || sink.state === "closed") return resolved();
    return sink.state === "errored" ? writer.closed.promise : sink.close();
  };
  const onSourceClosed = () => stop(null, !preventClose && closeSink);

  // What ends the reading or the writing also settles a `closed` promise, which is watched below.
  const pump = () => upon(writer.ready.promise, () => void (stopping || reader.read(request)), ignore);
  const write = async (chunk) => {
    // The source's `enqueue` must not call the sink.
    await undefined;
    const written = writer.sink && writer.write(chunk);
    pump();
    await written;
  };
  const request = { chunk: (chunk) => (lastWrite = upon(write(chunk), ignore, ignore)), close: ignore, error: ignore };

  if (signal?.aborted) onAbort();
  else signal?.addEventListener("abort", onAbort);
  if (source.state === "errored") onSourceError(source.storedError);
  if (sink.state === "errored") onSinkError(sink.storedError);
  if (source.state === "closed") onSourceClosed();
  if (sink.isClosing || sink.state === "closed") onSinkError(new TypeError("The destination is closed."));
  upon(reader.closed.promise, onSourceClosed, onSourceError);
  upon(writer.closed.promise, ignore, onSinkError);
  pump();
  return outcome.promise;
}
