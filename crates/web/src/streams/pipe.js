// https://streams.spec.whatwg.org/#readable-stream-pipe-to

import { deferred } from "../idl/idl.js";
import { ReadableStreamDefaultReader } from "./readable.js";
import { WritableStreamDefaultWriter, sinkOf, unlocked } from "./writable.js";

/** Throws at once if either stream is locked. */
export function pipe(readable, writable, { preventClose, preventAbort, preventCancel, signal }) {
  const sink = unlocked(sinkOf(writable));
  const reader = new ReadableStreamDefaultReader(readable);
  const writer = new WritableStreamDefaultWriter(writable);
  const outcome = deferred();
  let stopping = false;
  let lastWrite;

  /** Lets what was read be written, then runs `action`. `failure` is `{ error }` or null. */
  const stop = async (failure, action) => {
    if (stopping) return;
    stopping = true;
    try {
      await lastWrite;
      await action();
    } catch (error) {
      failure = { error };
    }
    reader.releaseLock();
    writer.releaseLock();
    signal?.removeEventListener("abort", onAbort);
    if (failure) outcome.reject(failure.error);
    else outcome.resolve();
  };
  const abortWriter = (error) => preventAbort || writer.abort(error);
  const cancelReader = (error) => preventCancel || reader.cancel(error);
  const onSinkFailure = (error) => stop({ error }, () => cancelReader(error));
  const onAbort = () =>
    stop({ error: signal.reason }, async () => {
      await abortWriter(signal.reason);
      await cancelReader(signal.reason);
    });

  const pump = async () => {
    for (;;) {
      await writer.ready;
      if (stopping) return;
      const { value, done } = await reader.read();
      if (done) break;
      lastWrite = writer.write(value).catch(() => {});
    }
    await stop(null, () => {
      if (sink.state === "errored") throw sink.storedError;
      return preventClose || writer.close();
    });
  };

  if (signal?.aborted) onAbort();
  else if (sink.isClosing) onSinkFailure(new TypeError("The destination is closed."));
  signal?.addEventListener("abort", onAbort);
  reader.closed.catch((error) => stop({ error }, () => abortWriter(error)));
  writer.closed.catch(onSinkFailure);
  // Whatever stops the pump also rejects one of the `closed` promises above.
  pump().catch(() => {});
  return outcome.promise;
}
