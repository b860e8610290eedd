// The value of an evaluation as JSON, in the shapes that the native engine gives, followed by the elements in it.
// The `ref` of each is its place in that list, after a mark.
async (result) => {
  const MAX_TEXT_CHARS = 200;
  const elements = [];
  const isA = (value, type) =>
    value instanceof type || Object.prototype.toString.call(value) === `[object ${type.name}]`;
  function describeNode(node) {
    const text = [...(node.textContent ?? "").trim().slice(0, 2 * MAX_TEXT_CHARS)].slice(0, MAX_TEXT_CHARS).join("");
    if (node.nodeType !== Node.ELEMENT_NODE) return { node: node.constructor.name, text };
    const shown = ({ name, value }) => [name, name === "value" && node.type === "password" ? "[REDACTED]" : value];
    const attrs = Object.fromEntries(Array.from(node.attributes, shown));
    return { ref: `\0${elements.indexOf(node) + 1 || elements.push(node)}`, tag: node.localName, attrs, text };
  }
  function describe(_, value) {
    if (typeof value === "bigint") return String(value);
    if (typeof value !== "object" || value === null) return value;
    if (value.window === value) return "[object Window]";
    if (value.nodeType && typeof value.cloneNode === "function") return describeNode(value);
    if (isA(value, Error)) return `${value.name}: ${value.message}`;
    return !Array.isArray(value) && typeof value[Symbol.iterator] === "function" ? [...value] : value;
  }
  return [JSON.stringify(await result, describe) ?? "null", ...elements];
};
