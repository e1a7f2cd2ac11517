// The error browser's keys. Each presses a control of the current error, so the mouse can do the same.

import { onHotkey } from "../annotation/keys.js";

const rows = () => [...document.querySelectorAll(".tested, .only-error")];
const current = () => document.querySelector(".tested.current, .only-error");

function choose(row) {
  current()?.classList.remove("current");
  row.classList.add("current");
}

function go(row) {
  choose(row);
  row.focus({ preventScroll: true });
  row.scrollIntoView({ block: row.offsetHeight > innerHeight ? "start" : "nearest" });
  // So that Back from Try it returns to this error.
  if (row.id) history.replaceState(history.state, "", `#${row.id}`);
}

function move(step) {
  const all = rows();
  if (!current()) {
    const inView = all.find((row) => row.getBoundingClientRect().bottom > 0);
    return inView && go(inView);
  }
  const next = all[all.indexOf(current()) + step];
  if (next) return go(next);
  const link = document.querySelector(`a[rel=${step > 0 ? "next" : "prev"}]`);
  if (link) location.assign(link.href + (step > 0 ? "#first" : "#last"));
}

function controlOf(row, key) {
  const special = { c: ".correction [aria-pressed=true]", s: "[data-open]" };
  return row?.querySelector(special[key] ?? `[data-key="${key}"], [data-action="${key}"]`);
}

// By row, the label key pressed while an earlier one was being saved. htmx would drop it with the old buttons.
const waiting = new Map();

onHotkey((key) => {
  if (key === "j" || key === "k") {
    move(key === "j" ? 1 : -1);
    return true;
  }
  const row = current();
  const control = controlOf(row, key);
  if (!control) return false;
  const { top, bottom } = row.getBoundingClientRect();
  // A key must not change a label that has been scrolled out of sight.
  if (bottom < 0 || top > innerHeight) go(row);
  else if (control.closest(".correction.htmx-request")) waiting.set(row, key);
  else control.click();
  return true;
});

function show(form, shown) {
  form.hidden = !shown;
  form.closest(".actions").querySelector(`[data-action=${form.dataset.openedBy}]`).ariaExpanded = shown;
  if (shown) form.querySelector("input").focus();
  else current()?.focus({ preventScroll: true });
}

addEventListener("click", ({ target }) => {
  const opener = target.closest("[data-action][aria-expanded]");
  if (opener) show(opener.closest(".actions").querySelector(`[data-opened-by=${opener.dataset.action}]`), true);
});

// A field closes at once, and comes back with its text if that was not saved.
addEventListener("htmx:beforeSend", ({ detail: { elt: form, xhr } }) => {
  if (!form.matches("[data-opened-by]")) return;
  const field = form.querySelector("input");
  const typed = field.value;
  field.value = "";
  show(form, false);
  xhr.addEventListener("loadend", () => {
    if (xhr.status === 200) return;
    field.value ||= typed;
    show(form, true);
  });
});

// A click focuses its row too.
addEventListener("focusin", ({ target }) => {
  const row = target.closest(".tested");
  if (row) choose(row);
});

addEventListener("keydown", (event) => {
  if (event.isComposing || event.keyCode === 229) return;
  if (event.key === "Enter" && event.target.matches("#filters input")) {
    event.preventDefault();
    // Leaving the field sends the form, and frees the keys.
    event.target.blur();
  }
  if (event.key !== "Escape" || !event.target.matches("input, select")) return;
  const form = event.target.closest("[data-opened-by]");
  event.target.blur();
  if (form) show(form, false);
});

// The address names only the filters in use.
addEventListener("htmx:configRequest", ({ detail }) => {
  if (detail.elt.id !== "filters") return;
  for (const [name, value] of [...detail.formData]) if (!value) detail.formData.delete(name);
});

addEventListener("htmx:afterSettle", ({ target }) => {
  const row = target.closest(".tested, .only-error");
  if (!waiting.has(row) || row.querySelector(".correction.htmx-request")) return;
  const key = waiting.get(row);
  waiting.delete(row);
  controlOf(row, key)?.click();
});

const named = location.hash.slice(1);
const start = { first: rows()[0], last: rows().at(-1) }[named] ?? rows().find((row) => named && row.id === named);
if (start) go(start);
