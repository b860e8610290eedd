// What is done to an element by script: where Chrome takes no input for it, or a user's could not reach it.
// These run in our isolated world, whose globals the page does not see. Each takes the element first.
(() => {
  // What one call leaves for the next.
  const state = (globalThis[Symbol.for("state")] ??= {});

  const TYPED = ["text", "search", "url", "tel", "email", "password", "number"];
  const isField = (element) => element.localName === "textarea" || element.localName === "input";
  const takesKeys = (element) =>
    element.isContentEditable || element.localName === "textarea" || (isField(element) && TYPED.includes(element.type));
  const isEmpty = (editor) => !(isField(editor) ? editor.value : editor.textContent.replace(/[\ufeff\u200b\n]/g, ""));
  const parentOf = (node) => node.assignedSlot ?? node.parentElement ?? node.getRootNode().host;

  function ancestry(element) {
    return element ? [element, ...ancestry(parentOf(element))] : [];
  }

  function focused(root) {
    return root.activeElement?.shadowRoot?.activeElement ? focused(root.activeElement.shadowRoot) : root.activeElement;
  }

  function announce(control) {
    control.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
    control.dispatchEvent(new Event("change", { bubbles: true }));
  }

  function attributes(element) {
    return Array.from(element.attributes, ({ name, value }) => [name, value]);
  }

  // The mouse

  function isUnderMouse(element) {
    // In quirks mode, `:hover` by itself matches only links.
    return element.matches(":is(:hover)");
  }

  function centre(element) {
    element.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
  }

  function middleOf(element) {
    const { x, y, width, height } = element.getBoundingClientRect();
    return { clientX: x + width / 2, clientY: y + height / 2 };
  }

  function isUnderBackdrop(element) {
    const SHARE = 0.95;
    const { clientX, clientY } = middleOf(element);
    const within = (at, size) => Math.min(Math.max(at, 0), size - 1);
    const isBackdrop = (other) =>
      getComputedStyle(other).position === "fixed" &&
      other.offsetWidth >= innerWidth * SHARE &&
      other.offsetHeight >= innerHeight * SHARE &&
      !ancestry(element).includes(other);
    return document.elementsFromPoint(within(clientX, innerWidth), within(clientY, innerHeight)).some(isBackdrop);
  }

  function fire(element, type, init) {
    const Type = type.startsWith("pointer") || type === "click" ? PointerEvent : MouseEvent;
    const bubbles = !type.endsWith("enter");
    const common = {
      bubbles,
      cancelable: bubbles,
      composed: true,
      view: window,
      pointerType: "mouse",
      isPrimary: true,
    };
    return element.dispatchEvent(new Type(type, { ...common, ...middleOf(element), ...init }));
  }

  function hover(element) {
    for (const step of ["over", "enter", "move"]) for (const kind of ["pointer", "mouse"]) fire(element, kind + step);
  }

  function click(element, how, count) {
    hover(element);
    for (let detail = 1; detail <= count; detail++) {
      const init = { ...how, detail };
      const down = { ...init, buttons: [1, 4, 2][how.button] };
      fire(element, "pointerdown", down);
      const list = element.localName === "option" && element.closest("select");
      if (fire(element, "mousedown", down)) (list || element).focus({ preventScroll: true });
      if (list) {
        const kept = list.multiple && (how.ctrlKey || how.metaKey) ? [...list.selectedOptions] : [];
        const chosen = kept.includes(element) ? kept.filter((option) => option !== element) : [...kept, element];
        select(
          list,
          chosen.map((option) => option.index),
        );
      }
      for (const type of ["pointerup", "mouseup", ["click", "auxclick", "contextmenu"][how.button]])
        fire(element, type, init);
    }
    if (count === 2) fire(element, "dblclick", { ...how, detail: 2 });
  }

  // Controls

  function focus(element) {
    const isHost = (node) => !node.parentElement?.isContentEditable;
    const target = element.isContentEditable ? ancestry(element).find(isHost) : element;
    if (!document.hasFocus()) window.focus();
    target.focus();
  }

  function blur(element) {
    if (ancestry(focused(document)).includes(element)) focused(document).blur();
  }

  function select(list, places) {
    const chosen = () => Array.from(list.selectedOptions, (option) => option.index).join();
    const before = chosen();
    list.focus();
    if (list.multiple) for (const option of list.options) option.selected = places.includes(option.index);
    else list.selectedIndex = places[0];
    if (chosen() !== before) announce(list);
  }

  function setValue(field, value) {
    field[isField(field) ? "value" : "textContent"] = value;
    announce(field);
  }

  function setFiles(input, ...files) {
    const transfer = new DataTransfer();
    for (const [name, type, bytes] of files) {
      transfer.items.add(new File([Uint8Array.from(atob(bytes), (byte) => byte.charCodeAt())], name, { type }));
    }
    input.files = transfer.files;
    announce(input);
  }

  function submit(form, submitter) {
    HTMLFormElement.prototype.requestSubmit.call(form, submitter);
  }

  // Typing

  // The field to which the page has passed the focus, as a search box does to that of its dialog.
  // Text that is already in another field is not typed over.
  function editorFor(field) {
    const other = focused(document);
    if (other && takesKeys(other) && !ancestry(field).includes(other) && (isEmpty(other) || !field.checkVisibility())) {
      return other;
    }
    if (!ancestry(field).includes(other)) focus(field);
    return field;
  }

  function beginTyping(editor) {
    const holder = editor.getRootNode().activeElement;
    const hasFocus = holder === editor || (editor.isContentEditable && ancestry(editor).includes(holder));
    // In an empty block, a block editor takes the shortcut to mean all its blocks.
    const needsShortcut =
      editor.localName === "textarea" || (holder === editor && !isField(editor) && !isEmpty(editor));
    state.typing = { before: editor.value };
    if (needsShortcut) {
      const note = (event) => {
        if (event.key !== "a") return;
        state.typing.shortcut = event;
        removeEventListener("keydown", note, true);
      };
      addEventListener("keydown", note, true);
    } else if (hasFocus && takesKeys(editor)) {
      if (isField(editor)) editor.select();
      else if (holder !== editor) getSelection().selectAllChildren(editor);
    }
    return {
      takesKeys: hasFocus && takesKeys(editor),
      isField: isField(editor),
      isEmpty: isEmpty(editor),
      needsShortcut,
      isMac: navigator.platform.startsWith("Mac"),
    };
  }

  function tookShortcut() {
    return Boolean(state.typing.shortcut?.defaultPrevented);
  }

  // Gives whether the page took the text.
  function paste(editor, text) {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    return !editor.dispatchEvent(
      new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true, composed: true }),
    );
  }

  // The field keeps the focus, so its `change` is sent now, and Chrome's own on leaving it is held back.
  function endTyping(editor) {
    if (!isField(editor) || editor.value === state.typing.before || editor.getRootNode().activeElement !== editor)
      return;
    editor.dispatchEvent(new Event("change", { bubbles: true }));
    const [root, edited] = [editor.getRootNode(), new AbortController()];
    const options = { capture: true, signal: edited.signal };
    const holdBack = (event) => {
      if (!event.isTrusted || event.target !== editor) return;
      event.stopImmediatePropagation();
      edited.abort();
    };
    (root === document ? window : root).addEventListener("change", holdBack, options);
    editor.addEventListener("input", () => edited.abort(), options);
  }

  // Scrolling

  function isPane(element) {
    return (
      element.scrollHeight > element.clientHeight + 1 && /auto|scroll|overlay/.test(getComputedStyle(element).overflowY)
    );
  }

  // The pane that takes up most of `element`, if one does.
  function paneIn(element, area) {
    const inside = [element, ...(element.shadowRoot ?? element).querySelectorAll("*")];
    const sizeOf = (pane) => pane.clientWidth * pane.clientHeight;
    return inside.filter((pane) => sizeOf(pane) >= area && isPane(pane)).sort((a, b) => sizeOf(b) - sizeOf(a))[0];
  }

  function planScroll(element, screens) {
    // A longer way is covered in this many longer strides.
    const MAX_STEPS = 30;
    // A feed that grows ahead of the reader has no end, so "the end" is at most this many times as far as it seemed.
    const GROWTH = 2;
    const page = document.scrollingElement ?? document.documentElement;
    const isPage = element === document.documentElement || element === document.body;
    const own = isPage
      ? (page.scrollHeight <= innerHeight + 1 && paneIn(document.documentElement, 1)) || page
      : paneIn(element, (element.offsetWidth * element.offsetHeight) / 2);
    const pane = own ?? ancestry(element).find((node) => node !== document.body && isPane(node)) ?? page;
    const screen = Math.max(pane === page ? innerHeight : pane.clientHeight, 1);
    const room = pane.scrollHeight - pane.clientHeight - pane.scrollTop;
    const goal = !own && screens === null ? element : null;
    const top = pane === page ? 0 : pane.getBoundingClientRect().y;
    const screensAway = goal ? Math.trunc((goal.getBoundingClientRect().y - top) / screen) : screens;
    const left = screensAway === null ? GROWTH * room + screen : screensAway * screen;
    const stride = Math.max(screen, Math.min(Math.abs(left), left < 0 ? pane.scrollTop : room) / MAX_STEPS);
    if (own && !isPage) element.scrollIntoView({ block: "nearest", behavior: "instant" });
    state.journey = { pane, goal, left, stride, steps: GROWTH * MAX_STEPS };
  }

  // One stride. Gives whether there are more.
  function scrollOn() {
    const { pane, goal, left, stride } = state.journey;
    const [deltaY, before] = [Math.min(Math.max(left, -stride), stride), pane.scrollTop];
    state.journey.left -= deltaY;
    const target = pane === document.scrollingElement ? (document.body ?? pane) : pane;
    const wheel = new WheelEvent("wheel", { deltaY, bubbles: true, cancelable: true, composed: true });
    const isOurs = deltaY === 0 || target.dispatchEvent(wheel);
    if (isOurs) pane.scrollBy({ top: deltaY, behavior: "instant" });
    const isAtEnd =
      pane.scrollTop === before || (deltaY > 0 && pane.scrollTop + pane.clientHeight >= pane.scrollHeight - 1);
    const goesOn = state.journey.left !== 0 && state.journey.steps-- > 0 && !(isOurs && isAtEnd);
    if (!goesOn) goal?.scrollIntoView({ block: "nearest", behavior: "instant" });
    return goesOn;
  }

  return {
    attributes,
    isUnderMouse,
    centre,
    isUnderBackdrop,
    hover,
    click,
    focus,
    blur,
    select,
    setValue,
    setFiles,
    submit,
    editorFor,
    beginTyping,
    tookShortcut,
    paste,
    endTyping,
    planScroll,
    scrollOn,
  };
})();
