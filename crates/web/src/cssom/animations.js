// Web Animations, as timing only: an animation runs for its duration on the page's clock, then finishes.
// One that fills forwards then leaves its last keyframe in force. https://drafts.csswg.org/web-animations-1/

import { defineHandlers, fire } from "../events/helpers.js";

const { setAnimated } = import.meta;
const { setTimeout, clearTimeout, performance } = globalThis;
const now = performance.now.bind(performance);

const DEFAULT_TIMING = {
  delay: 0,
  direction: "normal",
  duration: "auto",
  easing: "linear",
  endDelay: 0,
  fill: "auto",
  iterationStart: 0,
  iterations: 1,
};
const NOT_PROPERTIES = ["offset", "computedOffset", "easing", "composite"];

/** The animations that are running or paused. */
const current = new Set();
/** The animation of each effect. */
const owners = new WeakMap();

/** For each element, the declarations that its finished animations keep in force, oldest first. */
const fills = new WeakMap();
/** As browsers remove the animations that later ones replace, only so many count. */
const MAX_FILLS = 16;

function setFill(element, animation, keyframe) {
  const own = fills.get(element) ?? new Map();
  if (!own.delete(animation) && !keyframe) return;
  const dashed = (name) => (name.startsWith("--") ? name : name.replace(/[A-Z]/g, "-$&").toLowerCase());
  const declarations = Object.entries(keyframe ?? {}).filter(([name]) => !NOT_PROPERTIES.includes(name));
  if (keyframe) own.set(animation, declarations.map(([name, value]) => `${dashed(name)}:${value};`).join(""));
  if (own.size > MAX_FILLS) own.delete(own.keys().next().value);
  fills.set(element, own);
  setAnimated(element, [...own.values()].join(""));
}

export class AnimationTimeline {
  get currentTime() {
    return now();
  }
}

export class DocumentTimeline extends AnimationTimeline {}

const documentTimeline = new DocumentTimeline();

export class AnimationEffect {
  #timing = { ...DEFAULT_TIMING };

  getTiming() {
    return { ...this.#timing };
  }

  updateTiming(timing) {
    for (const key in DEFAULT_TIMING) this.#timing[key] = timing?.[key] ?? this.#timing[key];
    // Setting the rate makes the animation work out its end again.
    const animation = owners.get(this);
    animation?.updatePlaybackRate(animation.playbackRate);
  }

  getComputedTiming() {
    const { delay, endDelay, iterations, fill } = this.#timing;
    const duration = Number(this.#timing.duration) || 0;
    const activeDuration = duration && duration * iterations;
    const localTime = owners.get(this)?.currentTime ?? null;
    const done = activeDuration ? Math.min(Math.max(localTime - delay, 0), activeDuration) / duration : iterations;
    const currentIteration = Math.max(Math.min(Math.floor(done), Math.ceil(iterations) - 1), 0);
    return {
      ...this.#timing,
      duration,
      activeDuration,
      endTime: Math.max(delay + activeDuration + endDelay, 0),
      fill: fill === "auto" ? "none" : fill,
      localTime,
      progress: localTime === null ? null : done - currentIteration,
      currentIteration: localTime === null ? null : currentIteration,
    };
  }
}

/** Turns `{opacity: [0, 1]}` into a list of keyframes, and copies a list. */
function keyframeList(keyframes) {
  if (keyframes?.[Symbol.iterator]) return Array.from(keyframes, (keyframe) => ({ ...keyframe }));
  const tracks = Object.entries(keyframes ?? {}).map(([name, values]) => [name, [values].flat()]);
  const length = Math.max(0, ...tracks.map(([, values]) => values.length));
  const frame = (index) => tracks.map(([name, values]) => [name, values[Math.min(index, values.length - 1)]]);
  return Array.from({ length }, (_, index) => Object.fromEntries(frame(index)));
}

export class KeyframeEffect extends AnimationEffect {
  #keyframes;

  constructor(target, keyframes, options) {
    super();
    const isCopy = target instanceof KeyframeEffect;
    this.target = isCopy ? target.target : target;
    this.pseudoElement = options?.pseudoElement ?? null;
    this.setKeyframes(isCopy ? target.getKeyframes() : keyframes);
    this.updateTiming(isCopy ? target.getTiming() : typeof options === "number" ? { duration: options } : options);
  }

  getKeyframes() {
    return keyframeList(this.#keyframes);
  }

  setKeyframes(keyframes) {
    this.#keyframes = keyframeList(keyframes);
  }
}

export class Animation extends EventTarget {
  id = "";
  #effect = null;
  #state = "idle";
  #rate = 1;
  /** The animation's time at the moment `#since`. */
  #time = null;
  #since = 0;
  #timer;
  #finished = Promise.withResolvers();

  constructor(effect = null, timeline = documentTimeline) {
    super();
    this.timeline = timeline;
    this.effect = effect;
  }

  get effect() {
    return this.#effect;
  }

  set effect(effect) {
    this.#effect = effect;
    if (effect) owners.set(effect, this);
  }

  get playState() {
    return this.#state;
  }

  get pending() {
    return false;
  }

  get ready() {
    return Promise.resolve(this);
  }

  get finished() {
    return this.#finished.promise;
  }

  get currentTime() {
    return this.#state === "running" ? this.#time + (now() - this.#since) * this.#rate : this.#time;
  }

  set currentTime(time) {
    this.#enter({ idle: "paused", finished: "running" }[this.#state] ?? this.#state, Number(time));
  }

  get startTime() {
    return this.#state === "idle" || this.#state === "paused" ? null : this.#since - this.#time / this.#rate;
  }

  set startTime(time) {
    if (time !== null) this.#enter("running", (now() - time) * this.#rate);
  }

  get playbackRate() {
    return this.#rate;
  }

  set playbackRate(rate) {
    this.updatePlaybackRate(rate);
  }

  updatePlaybackRate(rate) {
    const time = this.currentTime;
    this.#rate = Number(rate);
    if (this.#state === "running") this.#enter("running", time);
  }

  play() {
    const restarts = this.#state === "idle" || this.#state === "finished";
    this.#enter("running", restarts ? (this.#rate < 0 ? this.#endTime() : 0) : this.currentTime);
  }

  pause() {
    this.#enter("paused", this.currentTime ?? 0);
  }

  reverse() {
    this.updatePlaybackRate(-this.#rate);
    this.play();
  }

  finish() {
    if (this.#state === "finished") return;
    if (this.#goal() === Infinity) throw new DOMException("Cannot finish an endless animation.", "InvalidStateError");
    this.#enter("finished", this.#goal());
    this.#finished.resolve(this);
    this.#announce("finish");
  }

  cancel() {
    if (this.#state === "idle") return;
    this.#finished.promise.catch(() => {});
    this.#finished.reject(new DOMException("The user aborted a request.", "AbortError"));
    this.#finished = Promise.withResolvers();
    this.#enter("idle", null);
    this.#announce("cancel");
  }

  /** Nothing is ever replaced, so every animation persists already. */
  persist() {}

  commitStyles() {
    const keyframe = this.#lastKeyframe() ?? {};
    const { style } = this.#effect?.target ?? {};
    for (const [name, value] of Object.entries(keyframe)) {
      if (name.startsWith("--")) style?.setProperty(name, value);
      else if (style && !NOT_PROPERTIES.includes(name)) style[name] = value;
    }
  }

  #lastKeyframe() {
    const { direction = "", iterations } = this.#effect?.getTiming() ?? {};
    const turnsBack = this.#rate < 0 || (direction.startsWith("alternate") && iterations % 2 === 0);
    return this.#effect?.getKeyframes().at(direction.endsWith("reverse") === turnsBack ? -1 : 0);
  }

  #fill() {
    const { target, pseudoElement } = this.#effect ?? {};
    if (!target || pseudoElement) return;
    const fillsNow = ["both", this.#rate < 0 ? "backwards" : "forwards"].includes(this.#effect.getTiming().fill);
    setFill(target, this, this.#state === "finished" && fillsNow ? this.#lastKeyframe() : undefined);
  }

  #endTime() {
    return this.#effect?.getComputedTiming().endTime ?? 0;
  }

  #goal() {
    return this.#rate < 0 ? 0 : this.#endTime();
  }

  #enter(state, time) {
    if (this.#state === "finished" && state !== "finished") this.#finished = Promise.withResolvers();
    [this.#state, this.#time, this.#since] = [state, time, now()];
    current[state === "running" || state === "paused" ? "add" : "delete"](this);
    this.#fill();
    clearTimeout(this.#timer);
    const remaining = (this.#goal() - time) / this.#rate;
    if (state === "running" && Number.isFinite(remaining)) this.#timer = setTimeout(() => this.finish(), remaining);
  }

  #announce(type) {
    const event = Object.assign(new Event(type), { currentTime: this.#time, timelineTime: now() });
    setTimeout(() => fire(this, event));
  }
}

defineHandlers(Animation, ["finish", "cancel", "remove"]);

export function animate(element, keyframes, options) {
  const animation = new Animation(new KeyframeEffect(element, keyframes, options));
  animation.id = options?.id ?? "";
  animation.play();
  return animation;
}

export function getAnimations(root, options) {
  const isDeep = options?.subtree || !(root instanceof Element);
  const isWanted = (target) => target === root || (isDeep && root.contains(target));
  return [...current, ...(fills.get(root)?.keys() ?? [])].filter((animation) => isWanted(animation.effect?.target ?? null));
}

export function timeline() {
  return documentTimeline;
}
