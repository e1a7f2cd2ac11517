// The review screen's cards for submitted posts, which are restored or deleted.
//
// Such a card has data-post, data-api and, if the post is hidden, data-held. Each `.part` of its text can get a label:
// it has data-start and data-end, and in data-restore and data-delete the label's key that goes with each action.

import { element, part } from "./elements.js";

export const isPost = (card) => Boolean(card?.dataset.post);
export const labelButton = (key) => [...part("labels").children].find((button) => button.value === key);

const partsOf = (card) => [...card.querySelectorAll(".part")];
const verdictButton = (action) => part("verdicts").querySelector(`[data-action="${action}"]`);
const labelOf = ({ dataset }, action) => dataset.picked || dataset[action];

// What a label's key applies to.
function aimedAt(card) {
  const parts = partsOf(card);
  const chosen = parts.filter((each) => each.ariaCurrent);
  return chosen.length ? chosen : parts.filter((each) => parts.length === 1 || each.matches(".suspect"));
}

// The same key again takes the choice back.
export function pick(card, key) {
  if (!aimedAt(card).length) movePick(card, 1);
  const parts = aimedAt(card);
  const again = parts.every((each) => each.dataset.picked === key);
  for (const each of parts) each.dataset.picked = again ? "" : key;
}

export function pickAt(card, chosen) {
  const parts = partsOf(card);
  if (parts.length < 2) return false;
  for (const each of parts) each.ariaCurrent = each === chosen ? "true" : null;
  chosen.scrollIntoView({ block: "nearest" });
  return true;
}

export function movePick(card, step) {
  const parts = partsOf(card);
  const at = parts.findIndex((each) => each.ariaCurrent);
  return pickAt(card, parts.at(at < 0 ? Math.min(step, 0) : (at + step) % parts.length));
}

export const labelsFor = (card, action) =>
  partsOf(card)
    .filter((each) => labelOf(each, action))
    .map((each) => ({ start: each.dataset.start, end: each.dataset.end, label: labelOf(each, action) }));

export function verdictName(card, action) {
  const button = verdictButton(action);
  return button.dataset["held" in card.dataset ? "held" : "shown"] ?? button.firstChild.textContent;
}

function chip(key) {
  const label = labelButton(key);
  const made = element("span", { className: "chip" }, label?.dataset.name ?? key);
  made.style.cssText = label?.style.cssText ?? "";
  return made;
}

export function drawVerdicts(card, ready) {
  part("verdicts").hidden = part("relabel").hidden = !isPost(card);
  if (!isPost(card)) return;
  for (const action of ["restore", "delete"]) {
    const button = verdictButton(action);
    const keys = new Set(labelsFor(card, action).map(({ label }) => label));
    button.disabled = !ready;
    button.firstChild.textContent = verdictName(card, action);
    button.lastChild.replaceChildren(...(keys.size ? [...keys].map(chip) : [part("relabel").dataset.none]));
  }
  const aimed = aimedAt(card);
  for (const button of part("labels").children) {
    button.ariaPressed = aimed.length > 0 && aimed.every((each) => each.dataset.picked === button.value);
  }
  // As an attribute, so that the name is no part of the post's text.
  for (const each of partsOf(card)) {
    const label = labelButton(labelOf(each, "delete"));
    each.dataset.name = label?.dataset.name ?? "";
    each.style.cssText = label?.style.cssText ?? "";
  }
}
