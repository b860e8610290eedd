// https://streams.spec.whatwg.org/#transferrable-streams
//
// A stream stays where it is, and is piped through a channel to or from a new one in the receiving realm.

import { deferred, domException, INTERNAL } from "../idl/idl.js";
import { createEndpoints, disentangle, post, receive, unpack } from "../messaging/endpoint.js";
import { pipe } from "./pipe.js";
import { markHandled, promising, resolved, upon } from "./promises.js";
import { onDemand, oneByOne } from "./queue.js";
import { sources, streamOf } from "./readable.js";
import { Sink } from "./sink.js";
import { DefaultSource } from "./source.js";
import { pairs, TransformStream } from "./transform.js";
import { sinks, writableOf } from "./writable.js";

/** If the value cannot be cloned, the other side learns of that too. */
function tell(endpoint, type, value = undefined) {
  try {
    post(endpoint, { type, value });
  } catch (error) {
    post(endpoint, { type: "error", value: error });
    disentangle(endpoint);
    throw error;
  }
}

const tellLast = (endpoint, type, value = undefined) =>
  promising(() => {
    tell(endpoint, type, value);
    disentangle(endpoint);
    return resolved();
  });

function sourceFrom(endpoint) {
  const source = new DefaultSource(onDemand);
  receive(endpoint, (message) => {
    const { type, value } = unpack(message);
    if (type === "chunk") return source.enqueue(value);
    if (type === "close") source.close();
    else source.error(value);
    disentangle(endpoint);
  });
  return source.begin({
    pull: () => resolved(tell(endpoint, "pull")),
    cancel: (reason) => tellLast(endpoint, "error", reason),
  });
}

function sinkInto(endpoint) {
  const sink = new Sink(oneByOne);
  let controller;
  let demand = deferred();
  receive(endpoint, (message) => {
    const { type, value } = unpack(message);
    if (type === "error") controller.error(value);
    demand.resolve();
  });
  return sink.begin({
    start: (given) => {
      controller = given;
    },
    write: (chunk) =>
      upon(demand.promise, () => {
        demand = deferred();
        tell(endpoint, "chunk", chunk);
      }),
    close: () => tellLast(endpoint, "close"),
    abort: (reason) => tellLast(endpoint, "error", reason),
  });
}

function checkUnlocked(...holders) {
  if (holders.some(Boolean)) throw domException("DataCloneError", "A locked stream cannot be transferred.");
}

/** Each locks a stream, and gives the endpoints that stand for it. */
export const senders = {
  ReadableStream(stream) {
    checkUnlocked(sources.of(stream).reader);
    const [near, far] = createEndpoints();
    markHandled(pipe(sources.of(stream), sinkInto(near), {}));
    return [far];
  },
  WritableStream(stream) {
    checkUnlocked(sinks.of(stream).writer);
    const [near, far] = createEndpoints();
    markHandled(pipe(sourceFrom(near), sinks.of(stream), {}));
    return [far];
  },
  TransformStream(stream) {
    const { readable, writable } = pairs.of(stream);
    checkUnlocked(sources.of(readable).reader, sinks.of(writable).writer);
    return [...senders.ReadableStream(readable), ...senders.WritableStream(writable)];
  },
};

export const receivers = {
  ReadableStream: (endpoint) => streamOf(sourceFrom(endpoint)),
  WritableStream: (endpoint) => writableOf(sinkInto(endpoint)),
  TransformStream: (reading, writing) =>
    new TransformStream(INTERNAL, {
      readable: receivers.ReadableStream(reading),
      writable: receivers.WritableStream(writing),
    }),
};
