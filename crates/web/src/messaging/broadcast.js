// https://html.spec.whatwg.org/multipage/web-messaging.html#broadcasting-to-other-browsing-contexts

import { queueTask } from "../events/helpers.js";
import {
  builtin,
  defineInterface,
  domException,
  origin,
  requireArguments,
  sharedByOrigin,
} from "../idl/idl.js";
import { deliver, pack } from "./endpoint.js";

/** The open channels of this origin's frames and workers, as `{ name, receive }`. */
const members = (sharedByOrigin().broadcastChannels ??= new Set());

export class BroadcastChannel extends builtin("EventTarget") {
  #member;

  constructor(name) {
    requireArguments(arguments, 1, "BroadcastChannel");
    super();
    const receive = (message) =>
      queueTask(() => members.has(this.#member) && deliver(message, this, origin()));
    this.#member = { name: `${name}`, receive };
    members.add(this.#member);
  }

  get name() {
    return this.#member.name;
  }

  postMessage(value) {
    requireArguments(arguments, 1, "postMessage");
    if (!members.has(this.#member)) throw domException("InvalidStateError", "Channel is closed");
    const message = pack(value);
    for (const member of members) {
      if (member !== this.#member && member.name === this.#member.name) member.receive(message);
    }
  }

  close() {
    members.delete(this.#member);
  }
}
defineInterface(BroadcastChannel, { events: ["message", "messageerror"] });
