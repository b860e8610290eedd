// Runs in every new realm, so it stays short.
(function (now) {
  "use strict";
  const { construct, defineProperty, getOwnPropertyDescriptor } = Reflect;

  // Dates follow page time, which may have skipped ahead.
  Date.now = now;
  globalThis.Date = Date.prototype.constructor = new Proxy(Date, {
    construct: (Real, args, target) => construct(Real, args.length ? args : [now()], target),
    apply: (Real) => String(new Real(now())),
  });

  // In V8 a stack begins with the error's name and message.
  const heading = Error.prototype.toString;
  const headed = (error, stack) =>
    typeof stack === "string" && (stack === "" || stack.startsWith("    at "))
      ? `${heading.call(error)}\n${stack}`.trimEnd()
      : stack;
  const { get, set } = getOwnPropertyDescriptor(Error.prototype, "stack");
  defineProperty(Error.prototype, "stack", {
    get() {
      return headed(this, get.call(this));
    },
    set,
  });
  const capture = Error.captureStackTrace;
  Error.captureStackTrace = function captureStackTrace(target, above = captureStackTrace) {
    capture(target, above);
    target.stack = headed(target, target.stack);
  };

  // Pages take this for a sign of Firefox.
  delete globalThis.InternalError;
});
