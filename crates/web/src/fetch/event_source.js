// https://html.spec.whatwg.org/multipage/server-sent-events.html

import { builtin, defineInterface, domException, fire, requireArguments, toDictionary } from "../idl/idl.js";
import { abortRequest, resolveUrl, sendRequest } from "./network.js";

const [CONNECTING, OPEN, CLOSED] = [0, 1, 2];
/** Reconnecting follows a timer, and timers may run early, so a server's shorter wish is not followed. */
const MIN_RETRY_MS = 3000;

export class EventSource extends builtin("EventTarget") {
  #url;
  #withCredentials;
  #state = CONNECTING;
  #exchange;
  #retryMs = MIN_RETRY_MS;
  #lastEventId = "";

  constructor(url, init = undefined) {
    requireArguments(arguments, 1, "EventSource");
    super();
    this.#url = resolveUrl(url);
    if (this.#url === null) throw domException("SyntaxError", `Cannot open an EventSource to '${url}'.`);
    this.#withCredentials = Boolean(toDictionary(init).withCredentials);
    this.#connect();
  }

  get url() {
    return this.#url;
  }

  get withCredentials() {
    return this.#withCredentials;
  }

  get readyState() {
    return this.#state;
  }

  close() {
    this.#state = CLOSED;
    abortRequest(this.#exchange);
  }

  #connect() {
    if (this.#state === CLOSED) return;
    const headers = [["accept", "text/event-stream"]];
    if (this.#lastEventId) headers.push(["last-event-id", this.#lastEventId]);
    const credentials = this.#withCredentials ? "include" : "same-origin";
    let parse;
    this.#exchange = sendRequest(
      { url: this.#url, method: "GET", headers, credentials, cache: "no-store" },
      {
        head: ({ status, url, mimeType }) => {
          if (status !== 200 || mimeType !== "text/event-stream") {
            this.close();
            fire(this, "error");
            return;
          }
          parse = this.#createParser(new (builtin("URL"))(url).origin);
          this.#state = OPEN;
          fire(this, "open");
        },
        chunk: (bytes) => parse(bytes),
        end: () => {
          this.#state = CONNECTING;
          fire(this, "error");
          setTimeout(() => this.#connect(), this.#retryMs);
        },
      },
    );
  }

  /** Gives a function to feed one connection's bytes to. */
  #createParser(origin) {
    const decoder = new (builtin("TextDecoder"))();
    let [unfinished, afterReturn, data, type] = ["", false, [], ""];
    const readLine = (line) => {
      const [, field, value] = /^([^:]*):? ?(.*)$/s.exec(line);
      if (line === "") {
        const init = { data: data.join("\n"), origin, lastEventId: this.#lastEventId };
        if (data.length > 0 && this.#state === OPEN) fire(this, type || "message", init, "MessageEvent");
        [data, type] = [[], ""];
      } else if (field === "data") data.push(value);
      else if (field === "event") type = value;
      else if (field === "id" && !value.includes("\0")) this.#lastEventId = value;
      else if (field === "retry" && /^\d+$/.test(value)) this.#retryMs = Math.max(+value, MIN_RETRY_MS);
    };
    return (bytes) => {
      const text = decoder.decode(bytes, { stream: true });
      const lines = (afterReturn && text[0] === "\n" ? text.slice(1) : text).split(/\r\n?|\n/);
      afterReturn = text.endsWith("\r");
      lines[0] = unfinished + lines[0];
      unfinished = lines.pop();
      lines.forEach(readLine);
    };
  }
}
defineInterface(EventSource, {
  constants: { CONNECTING, OPEN, CLOSED },
  events: ["open", "message", "error"],
});
