// The edits of `DOM` and `DOMStorage`. They run in a world of their own, so the page sees them as it would see a script's,
// and cannot redefine what they call. Each takes the node and the command's parameters.
({
  setAttributeValue: (node, { name, value }) => node.setAttribute(name, value),
  removeAttribute: (node, { name }) => node.removeAttribute(name),
  setNodeValue: (node, { value }) => void (node.nodeValue = value),
  removeNode: (node) => node.remove(),
  moveTo: (node, _, parent, before = null) => parent.insertBefore(node, before),
  copyTo: (node, _, parent, before = null) => parent.insertBefore(node.cloneNode(true), before),

  focus(node) {
    node.focus();
    if (node.getRootNode().activeElement !== node) throw new TypeError("Element is not focusable");
  },

  setAttributesAsText(node, { text, name }) {
    const template = document.createElement("template");
    template.innerHTML = `<span ${text}></span>`;
    if (name) node.removeAttribute(name);
    for (const attribute of template.content.firstChild.attributes) node.setAttribute(attribute.name, attribute.value);
  },

  setNodeName(node, { name }) {
    const renamed = node.ownerDocument.createElementNS(node.namespaceURI, name);
    for (const attribute of node.attributes) renamed.setAttributeNode(attribute.cloneNode());
    renamed.append(...node.childNodes);
    node.replaceWith(renamed);
    return renamed;
  },

  setOuterHTML(node, { outerHTML }) {
    if (node === document || node === document.documentElement) {
      document.open();
      document.write(outerHTML);
      document.close();
    } else {
      const range = document.createRange();
      range.selectNode(node);
      node.replaceWith(range.createContextualFragment(outerHTML));
    }
  },

  useStorage(_, { isLocal, method, args }) {
    const storage = isLocal ? localStorage : sessionStorage;
    if (method !== "entries") return storage[method](...args);
    const keys = Array.from({ length: storage.length }, (_, index) => storage.key(index));
    return keys.map((key) => [key, storage.getItem(key)]);
  },

  // Calls `report(type, target, attributeName, added, removed)` for each change.
  watch(node, _, report) {
    const observer = new MutationObserver((records) => {
      for (const { type, target, attributeName, addedNodes, removedNodes } of records) {
        report(type, target, attributeName, [...addedNodes], [...removedNodes]);
      }
    });
    observer.observe(node, { subtree: true, childList: true, attributes: true, characterData: true });
  },
});
