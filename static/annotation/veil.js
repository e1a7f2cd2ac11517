// A person's blur and masked words, on the review screen. They are set on the labelling screen.

import { part } from "./elements.js";
import { maskIn, masked, setWords } from "./masking.js";

const settings = JSON.parse(part("exposure").textContent);
setWords(settings.masked_words);

const blurs = (card) => settings.blur === "everything" || (settings.blur === "likely" && "abuse" in card.dataset);
const textsOf = (card) => [...card.querySelectorAll(".post, .post-meta[lang], .note")];

let shown;
let lifted = {};
// What the next press of Space lifts: "text", "words" or nothing.
let layer;

export const unreadable = () => layer === "text";

export function lift() {
  if (layer) lifted[layer] = true;
}

export function drawVeil(card) {
  if (card !== shown) [shown, lifted] = [card, {}];
  const text = Boolean(card && blurs(card) && !lifted.text);
  const texts = card ? textsOf(card) : [];
  for (const each of texts) {
    each.classList.toggle("blurred", text);
    // Or a screen reader would read it out.
    each.ariaHidden = text;
  }
  const words = texts.filter((each) => maskIn(each, !lifted.words)).length && !lifted.words;
  layer = text ? "text" : words ? "words" : null;
  part("reveal").hidden = !layer;
  if (layer) part("reveal-what").textContent = part("reveal").dataset[layer];
}

// The start of a card's text, or null if it should not be read in passing.
export function excerptOf(card, length) {
  if (blurs(card)) return null;
  return [...masked(card.querySelector(".sentence").textContent.slice(0, 2 * length + 100))[0]].slice(0, length).join("");
}
