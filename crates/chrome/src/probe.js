// Runs before each document's own scripts, in their world: only there can timers be seen. It leaves a function
// that tells whether the document is still at work.
(() => {
  const KEY = Symbol.for("unbrowser.probe");
  if (KEY in window) return;

  // Without it, an editor such as Monaco takes text through a field, which `fill` can find and read back.
  delete window.EditContext;

  // A chain of timers that is older than this is a clock, a poll or an animation.
  const CHAIN_LIMIT_MS = 1500;
  const SLOW_INTERVAL_MS = 1000;
  // A timer that is set this soon after another ran continues its chain, as `await sleep()` in a loop does.
  const SAME_TASK_MS = 2;
  const TWEEN_GAP_MS = 100;
  // A hidden frame is never painted.
  const PAINT_PATIENCE_MS = 250;

  const now = performance.now.bind(performance);
  const requestFrame = requestAnimationFrame.bind(window);
  const timers = new Map();
  let chain = null;
  let chainSeen = -Infinity;

  const wrap = (owner, name, apply) => (owner[name] = new Proxy(owner[name], { apply }));
  for (const [name, repeats] of [
    ["setTimeout", false],
    ["setInterval", true],
  ]) {
    wrap(window, name, (set, self, [callback, delay, ...rest]) => {
      if (typeof callback !== "function") return Reflect.apply(set, self, [callback, delay, ...rest]);
      const wait = Math.max(Number(delay) || 0, 0);
      const isChained = now() - chainSeen < SAME_TASK_MS;
      const timer = { due: now() + wait, born: isChained ? chain : now(), isFirst: !repeats && !isChained };
      function run(...args) {
        if (repeats) timer.due = now() + wait;
        else timers.delete(id);
        [chain, chainSeen] = [timer.born, Infinity];
        try {
          return Reflect.apply(callback, this, args);
        } finally {
          chainSeen = now();
        }
      }
      const id = Reflect.apply(set, self, [run, delay, ...rest]);
      if (!repeats || wait < SLOW_INTERVAL_MS) timers.set(id, timer);
      return id;
    });
  }
  for (const name of ["clearTimeout", "clearInterval"]) {
    wrap(window, name, (clear, self, args) => {
      timers.delete(args[0]);
      return Reflect.apply(clear, self, args);
    });
  }

  // IndexedDB answers from another process, with no timer or request to show for it.
  const databaseWork = new Set();
  for (const [owner, name, endings] of [
    [IDBFactory.prototype, "open", ["success", "error", "blocked"]],
    [IDBDatabase.prototype, "transaction", ["complete", "abort"]],
  ]) {
    wrap(owner, name, (begin, self, args) => {
      const work = Reflect.apply(begin, self, args);
      databaseWork.add(work);
      for (const ending of endings) work.addEventListener(ending, () => databaseWork.delete(work));
      return work;
    });
  }

  let changed = false;
  // Scripts animate through `style`, often without end. So that counts only while it is young.
  let [tweenBorn, tweenSeen] = [-Infinity, -Infinity];
  function note(records) {
    changed ||= records.some((record) => record.attributeName !== "style");
    if (!records.some((record) => record.attributeName === "style")) return;
    if (now() - tweenSeen > TWEEN_GAP_MS) tweenBorn = now();
    tweenSeen = now();
  }
  const observer = new MutationObserver(note);
  observer.observe(document, { subtree: true, childList: true, characterData: true, attributes: true });

  let paintAsked = null;
  // `horizon` is how much longer the caller would wait. `fresh` begins a wait.
  function probe(horizon, fresh) {
    note(observer.takeRecords());
    const time = now();
    const isHolding = ({ due, born, isFirst }) => due - time < horizon && (isFirst || due - born < CHAIN_LIMIT_MS);
    const isEnding = (animation) =>
      animation.playState === "running" &&
      animation.effect?.getComputedTiming().endTime - animation.currentTime < horizon;
    if (window === top && (fresh || changed) && paintAsked === null) {
      paintAsked = time;
      requestFrame(() => (paintAsked = null));
    }
    const isTweening = time - tweenSeen < TWEEN_GAP_MS && time - tweenBorn < CHAIN_LIMIT_MS;
    const report = {
      timers: [...timers.values()].filter(isHolding).length,
      busy:
        changed ||
        isTweening ||
        databaseWork.size > 0 ||
        time - (paintAsked ?? -Infinity) < PAINT_PATIENCE_MS ||
        document.getAnimations().some(isEnding),
      changed,
    };
    changed = false;
    return report;
  }
  Object.defineProperty(window, KEY, { value: probe });
})();
