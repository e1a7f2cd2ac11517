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

onHotkey((key) => {
  if (key === "j" || key === "k") {
    move(key === "j" ? 1 : -1);
    return true;
  }
  const selector = { c: ".correction [aria-pressed=true]", s: "[data-open]" }[key];
  const control = current()?.querySelector(selector ?? `[data-key="${key}"], [data-action="${key}"]`);
  if (!control) return false;
  // A key must not change a label that has been scrolled out of sight.
  const { top, bottom } = current().getBoundingClientRect();
  if (bottom < 0 || top > innerHeight) go(current());
  else control.click();
  return true;
});

addEventListener("click", ({ target }) => {
  const row = target.closest(".tested");
  if (row) choose(row);
  const opener = target.closest("[data-action][aria-expanded]");
  if (!opener) return;
  const form = opener.closest(".actions").querySelector(`[data-opened-by=${opener.dataset.action}]`);
  form.hidden = false;
  opener.ariaExpanded = "true";
  form.querySelector("input").focus();
});

addEventListener("focusin", ({ target }) => {
  const row = target.closest(".tested");
  if (row) choose(row);
});

addEventListener("keydown", (event) => {
  if (event.isComposing || event.keyCode === 229) return;
  if (event.key === "Enter" && event.target.matches("#filters input")) {
    event.preventDefault();
    event.target.form.requestSubmit();
    event.target.blur();
  }
  if (event.key !== "Escape" || !event.target.matches("input, select")) return;
  const form = event.target.closest("[data-opened-by]");
  event.target.blur();
  if (!form) return;
  form.hidden = true;
  form.closest(".actions").querySelector(`[data-action=${form.dataset.openedBy}]`).ariaExpanded = "false";
  current()?.focus({ preventScroll: true });
});

// The address names only the filters in use.
addEventListener("htmx:configRequest", ({ detail }) => {
  if (detail.elt.id !== "filters") return;
  for (const [name, value] of [...detail.formData]) if (!value) detail.formData.delete(name);
});

// The field that had the focus has just been replaced.
addEventListener("htmx:afterSettle", () => {
  if (document.activeElement === document.body) current()?.focus({ preventScroll: true });
});

const named = location.hash.slice(1);
const start = { first: rows()[0], last: rows().at(-1) }[named] ?? rows().find((row) => named && row.id === named);
if (start) go(start);
