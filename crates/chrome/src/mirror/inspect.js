// What a snapshot leaves out of a document, as a list of [fact, element, ...details].
(() => {
  const facts = [];
  for (const roots = [document]; roots.length; ) {
    const root = roots.pop();
    const matching = (selector) => root.querySelectorAll(selector);
    for (const element of matching("*")) {
      if (element.shadowRoot) {
        facts.push(["host", element]);
        roots.push(element.shadowRoot);
      }
      if (!element.checkVisibility()) {
        const { display } = getComputedStyle(element);
        if (display && display !== "inline") facts.push(["display", element, display]);
      }
    }
    for (const slot of matching("slot")) if (slot.assignedNodes?.().length) facts.push(["filled", slot]);
    for (const template of matching("template")) facts.push(["template", template, template.innerHTML]);
    for (const element of matching(":focus")) facts.push(["focus", element]);
    for (const element of matching("dialog:modal")) facts.push(["modal", element]);
    for (const element of matching(":popover-open")) facts.push(["popover", element]);
    for (const element of matching("input[type=checkbox]:indeterminate")) facts.push(["indeterminate", element]);
    for (const element of matching(":invalid")) {
      if (element.validity?.customError) facts.push(["error", element, element.validationMessage]);
    }
    for (const input of matching("input[type=file]")) {
      if (input.files.length) facts.push(["files", input, ...Array.from(input.files, (file) => file.name)]);
    }
  }
  if (document.designMode === "on") facts.push(["editable", document]);
  if (document.compatMode === "BackCompat") facts.push(["quirks", document]);
  return facts;
})();
