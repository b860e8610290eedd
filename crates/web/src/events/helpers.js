// Events and tasks for the APIs that are written in JavaScript.

const { getHandler, setHandler } = import.meta;

// fire(target, event) dispatches the event as trusted, and gives false if it was cancelled.
// setParent(target, parent) makes the target's events travel through the parent.
// queueFiring(steps) runs a generator in a task. Each `yield [target, event]` dispatches a trusted event with no
// script on the stack, so that microtasks run after every listener, and gives `{ cancelled, threw }`.
export const { fire, setParent, queueFiring, queueTask, reportError } = import.meta;

// Gives a subclass of EventTarget an `on` attribute for each type of event.
export function defineHandlers(Class, types) {
  for (const type of types) {
    Object.defineProperty(Class.prototype, `on${type}`, {
      get() {
        return getHandler(this, type);
      },
      set(handler) {
        setHandler(this, type, handler);
      },
      enumerable: true,
      configurable: true,
    });
  }
}
