// What the observers share.

/** Gives a class read-only attributes, and returns a function that makes an instance from their values. */
export function defineFields(Class, names) {
  const values = new WeakMap();
  for (const name of names) {
    Object.defineProperty(Class.prototype, name, {
      get() {
        return values.get(this)?.[name];
      },
      configurable: true,
    });
  }
  return (fields) => {
    const instance = new Class();
    values.set(instance, fields);
    return instance;
  };
}

export function requireElement(target) {
  if (target?.nodeType !== Node.ELEMENT_NODE) throw new TypeError("parameter 1 is not of type 'Element'.");
}
