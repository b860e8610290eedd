// The tracks of a media element. Players build their menus from them; no track file is ever fetched.
// https://html.spec.whatwg.org/multipage/media.html#text-track-api

import { INTERNAL, builtin, checkInternal, defineInterface } from "../idl/idl.js";

const EventTarget = builtin("EventTarget");
/** The track of each `track` element, and the list of each media element. */
const tracks = new WeakMap();
const lists = new WeakMap();

export class TextTrack extends EventTarget {
  mode = "disabled";
  cues = [];
  activeCues = [];

  constructor(token = undefined, description = undefined) {
    checkInternal(token);
    Object.assign(super(), description);
  }

  addCue(cue) {
    this.cues.push(cue);
  }

  removeCue(cue) {
    this.cues = this.cues.filter((other) => other !== cue);
  }
}
defineInterface(TextTrack, { events: ["cuechange"] });

export class TextTrackList extends EventTarget {
  constructor(token = undefined) {
    checkInternal(token);
    super();
    Object.defineProperty(this, "length", { value: 0, writable: true });
  }

  getTrackById(id) {
    return [...this].find((track) => track.id === id) ?? null;
  }

  [Symbol.iterator]() {
    return Array.prototype.values.call(this);
  }
}
defineInterface(TextTrackList, { events: ["addtrack", "change", "removetrack"] });

export function track(element) {
  const { id, kind, label, srclang: language } = element;
  if (!tracks.has(element)) tracks.set(element, new TextTrack(INTERNAL, { id, kind, label, language }));
  return tracks.get(element);
}

/** Deviation: the list follows the `track` elements only as often as it is asked for. */
export function textTracks(media) {
  if (!lists.has(media)) lists.set(media, { list: new TextTrackList(INTERNAL), added: [] });
  const { list, added } = lists.get(media);
  const declared = [...media.children].filter((child) => child.localName === "track").map(track);
  Array.prototype.splice.call(list, 0, list.length, ...declared, ...added);
  return list;
}

export function addTextTrack(media, kind, label = "", language = "") {
  textTracks(media);
  lists.get(media).added.push(new TextTrack(INTERNAL, { id: "", kind, label, language, mode: "hidden" }));
  return [...textTracks(media)].at(-1);
}
