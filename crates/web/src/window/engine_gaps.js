// Runs in every new realm, so it stays short.
(function (now, createWide, accessorsOf) {
  "use strict";
  const { construct, defineProperty, getOwnPropertyDescriptor } = Reflect;

  // Dates follow page time, which may have skipped ahead.
  Date.now = now;
  globalThis.Date = Date.prototype.constructor = new Proxy(Date, {
    construct: (Real, args, target) => construct(Real, args.length ? args : [now()], target),
    apply: (Real) => String(new Real(now())),
  });

  // The engine has room for 254 groups. `wide` lists the expressions with more, once there is one.
  let wide;
  const createRegExp = (Real, args, target) => {
    if (wide?.has(args[0])) args = [args[0].source, args[1] ?? args[0].flags];
    try {
      return construct(Real, args, target === Guarded ? Real : target);
    } catch (error) {
      if (error?.message !== "too many captures") throw error;
      const regexp = createWide(Real, target, args[0], args[1] ?? "");
      (wide ??= new WeakSet()).add(regexp);
      return regexp;
    }
  };
  const Guarded = new Proxy(RegExp, {
    construct: createRegExp,
    apply: (Real, _, args) =>
      args[1] === undefined && args[0] instanceof Real && args[0].constructor === Guarded
        ? args[0]
        : createRegExp(Real, args, Real),
  });
  globalThis.RegExp = RegExp.prototype.constructor = Guarded;

  // The engine turns an accessor that a proxy's trap describes into a constant `undefined`.
  for (const owner of [Object, Reflect]) {
    const describe = owner.getOwnPropertyDescriptor;
    owner.getOwnPropertyDescriptor = {
      getOwnPropertyDescriptor(object, key) {
        const found = describe(object, key);
        const pair = found?.writable === false && found.value === undefined && accessorsOf(object, key);
        return pair ? { get: pair[0], set: pair[1], enumerable: found.enumerable, configurable: found.configurable } : found;
      },
    }.getOwnPropertyDescriptor;
  }

  // A stack can hold the functions of another origin.
  Error.prepareStackTrace = (_, sites) => sites;
  Object.getPrototypeOf(new Error().stack[0]).getFunction = function getFunction() {};
  Error.prepareStackTrace = undefined;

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
