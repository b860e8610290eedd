// `adoptedStyleSheets` as an observable array: https://webidl.spec.whatwg.org/#idl-observable-array

const { adopt } = import.meta;

export function observeAdopted(root, sheets = []) {
  const observed = (change) => (target, key, descriptor) => {
    const changed = Object.assign([], target);
    change(changed, key, descriptor);
    // `splice` and `shift` leave holes on the way. This throws, before any change, on what is not a sheet.
    adopt(root, changed.filter(() => true));
    return change(target, key, descriptor);
  };
  return new Proxy(sheets, {
    set: observed((target, key, value) => Reflect.set(target, key, value)),
    deleteProperty: observed((target, key) => Reflect.deleteProperty(target, key)),
  });
}
