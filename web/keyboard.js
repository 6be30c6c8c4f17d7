// Delivers text, shortcuts and clipboard commands to the canvas as one ordered stream of keyboard events.
//
// A browser composes dead keys and input methods only in an editable element. So while the app edits text,
// a transparent textarea has the DOM focus, and its events are dispatched again on the canvas.

const canvas = document.querySelector("#app");
const textarea = document.querySelector("#text-input");

// The `keyCode` of a key that an input method has consumed.
const IME_KEY_CODE = 229;

let isTextInputActive = false;

// `cursorX` and `cursorY` are in CSS pixels. The text under composition is shown at that position.
export function setTextInput(isActive, cursorX, cursorY) {
  // bevy_egui has its own input element for the on-screen keyboard of a touch device.
  isTextInputActive = isActive && !matchMedia("(pointer: coarse)").matches;
  textarea.style.translate = `${cursorX}px ${cursorY}px`;
  updateFocus();
}

function updateFocus() {
  if (isTextInputActive && document.activeElement === canvas) {
    textarea.focus({ preventScroll: true });
  } else if (!isTextInputActive && document.activeElement === textarea) {
    canvas.focus();
  }
}

// Dispatches a press and a release of the logical key `key` on the canvas.
export function dispatchKey(key) {
  canvas.dispatchEvent(new KeyboardEvent("keydown", { key }));
  canvas.dispatchEvent(new KeyboardEvent("keyup", { key }));
}

function hasShortcutModifier(event) {
  // Windows reports AltGr as Ctrl+Alt.
  const isAltGraph = event.getModifierState("AltGraph") || (event.ctrlKey && event.altKey);
  return event.metaKey || (event.ctrlKey && !isAltGraph);
}

// Whether the browser turns the keydown `event` into text, which then arrives as an input event.
function isTextKey(event) {
  if (event.isComposing || event.keyCode === IME_KEY_CODE || event.key === "Dead") return true;
  return [...event.key].length === 1 && !hasShortcutModifier(event);
}

function forwardKeyEvent(event) {
  const isCancelled = !canvas.dispatchEvent(new KeyboardEvent(event.type, event));
  if (isCancelled) event.preventDefault();
}

function flushText() {
  const text = textarea.value;
  textarea.value = "";
  for (const character of text) {
    dispatchKey(character === "\n" ? "Enter" : character);
  }
}

textarea.addEventListener("keydown", (event) => {
  if (!isTextKey(event)) forwardKeyEvent(event);
});
textarea.addEventListener("keyup", forwardKeyEvent);
textarea.addEventListener("input", (event) => {
  if (!event.isComposing) flushText();
});
textarea.addEventListener("compositionstart", () => textarea.classList.add("composing"));
textarea.addEventListener("compositionend", () => {
  textarea.classList.remove("composing");
  flushText();
});

// The app resets its modifier keys when it loses the focus, so it must see both elements as one.
canvas.addEventListener("focus", updateFocus);
canvas.addEventListener("blur", (event) => {
  if (event.relatedTarget === textarea) event.stopImmediatePropagation();
}, { capture: true });
for (const type of ["focus", "blur"]) {
  textarea.addEventListener(type, (event) => {
    if (event.relatedTarget !== canvas) canvas.dispatchEvent(new FocusEvent(type));
  });
}

// The canvas cancels every key, but the clipboard, reloading and zooming need the browser's default action.
addEventListener("keydown", (event) => {
  const browserKeys = event.ctrlKey || event.metaKey ? /^[cvxlr0=+-]$/i : /^F(5|11|12)$/;
  if (browserKeys.test(event.key)) event.preventDefault = () => {};
}, { capture: true });
