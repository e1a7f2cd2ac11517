// Calls `handle(key)` once a press, with a lower-case letter, a digit, "?", "backspace" or "escape".
// `handle` returns true if it used the key.

export function onHotkey(handle) {
  addEventListener("keydown", (event) => {
    if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    // A closed dialog's field keeps the focus until the next frame.
    if (event.target.closest("input, textarea, select") && !event.target.closest("dialog:not([open])")) return;
    const key = keyOf(event);
    if (key && handle(key)) event.preventDefault();
  });
}

function keyOf(event) {
  const typed = event.key.normalize("NFKC").toLowerCase();
  if (/^([a-z0-9?]|backspace|escape)$/.test(typed)) return typed;
  // An IME reports "Process" or kana, and other layouts their own letters: go by the key's place.
  if (event.shiftKey) return event.code === "Slash" ? "?" : null;
  return event.code.match(/^(?:Key|Digit|Numpad)(\w)$|^(Backspace)$/)?.slice(1).join("").toLowerCase();
}
