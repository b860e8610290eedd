// Web Locks, among the frames of one origin in this page. https://w3c.github.io/web-locks/

import { queueTask } from "../events/helpers.js";
import { INTERNAL, checkInternal, deferred, domException, isActive, sharedByOrigin, toEnum } from "../idl/idl.js";

/** The origin's requests, oldest first, as `{ name, mode, held, grant, fail, isAlive }`. */
const requests = (sharedByOrigin().lockRequests ??= []);

function isGrantable(request) {
  const conflicts = ({ name, mode }) => name === request.name && [mode, request.mode].includes("exclusive");
  return !requests.slice(0, requests.indexOf(request)).some(conflicts);
}

function grantWaiting() {
  for (const request of requests.filter((request) => !request.held && isGrantable(request))) {
    request.held = true;
    queueTask(request.grant);
  }
}

function release(request) {
  if (requests.includes(request)) requests.splice(requests.indexOf(request), 1);
  grantWaiting();
}

export class Lock {
  #request;

  constructor(token = undefined, request = undefined) {
    checkInternal(token);
    this.#request = request;
  }

  get name() {
    return this.#request.name;
  }

  get mode() {
    return this.#request.mode;
  }
}

export class LockManager {
  constructor(token = undefined) {
    checkInternal(token);
  }

  async request(name, options, callback = undefined) {
    if (callback === undefined) [options, callback] = [{}, options];
    const { mode = "exclusive", ifAvailable, steal, signal } = options ?? {};
    signal?.throwIfAborted();
    // A removed frame or an ended worker never lets go by itself.
    requests.filter(({ isAlive }) => !isAlive()).forEach(release);
    const { promise, resolve, reject } = deferred();
    const run = async (lock) => callback(lock);
    const request = {
      name: `${name}`,
      mode: toEnum(mode, ["exclusive", "shared"], "LockMode"),
      held: false,
      grant: () => run(new Lock(INTERNAL, request)).finally(() => release(request)).then(resolve, reject),
      fail: reject,
      isAlive: isActive,
    };
    if (steal) {
      const holders = requests.filter((other) => other.held && other.name === request.name);
      requests.unshift(request);
      for (const holder of holders) {
        holder.fail(domException("AbortError", "The lock was stolen."));
        release(holder);
      }
    } else requests.push(request);
    if (ifAvailable && !isGrantable(request)) {
      release(request);
      return run(null);
    }
    signal?.addEventListener("abort", () => {
      if (request.held) return;
      reject(signal.reason);
      release(request);
    });
    grantWaiting();
    return promise;
  }

  async query() {
    const list = (held) => requests.filter((request) => request.held === held).map(({ name, mode }) => ({ name, mode }));
    return { held: list(true), pending: list(false) };
  }
}

export const locks = new LockManager(INTERNAL);
