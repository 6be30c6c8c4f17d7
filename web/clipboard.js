// The clipboard, in secure and insecure contexts. Its events reach the app as the keys Cut, Copy and Paste,
// so that they stay in order with the other keys of the same frame.

import { dispatchKey } from "./keyboard.js";

const pastedTexts = [];

export const takePastedText = () => pastedTexts.shift();

export function copyToClipboard(text) {
  const promptToCopy = () => prompt("Copy this:", text);
  if (navigator.clipboard) {
    navigator.clipboard.writeText(text).catch(promptToCopy);
  } else if (!copyWithExecCommand(text)) {
    promptToCopy();
  }
}

// A page on plain http has no `navigator.clipboard`. Returns whether `text` was copied.
function copyWithExecCommand(text) {
  const setClipboardData = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  addEventListener("copy", setClipboardData, { capture: true });
  const isCopied = document.execCommand("copy");
  removeEventListener("copy", setClipboardData, { capture: true });
  return isCopied;
}

// Stopping `event` hides it from the listeners of bevy_egui, which would deliver it a second time.
function dispatchAsKey(event, key) {
  event.stopImmediatePropagation();
  dispatchKey(key);
}

document.addEventListener("cut", (event) => dispatchAsKey(event, "Cut"));
document.addEventListener("copy", (event) => dispatchAsKey(event, "Copy"));
document.addEventListener("paste", (event) => {
  // The default action would also insert the text into the focused textarea.
  event.preventDefault();
  pastedTexts.push(event.clipboardData.getData("text/plain").replaceAll("\r\n", "\n"));
  dispatchAsKey(event, "Paste");
});
