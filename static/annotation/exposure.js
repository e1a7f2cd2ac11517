// A person's settings for seeing less abuse, and the veil that they draw over the card.

import { part } from "./elements.js";
import { maskIn, masked, setWords } from "./masking.js";
import { post } from "./queue.js";

const setup = JSON.parse(part("setup").textContent);

export const settings = {};
adopt(setup.exposure);

function adopt(saved) {
  Object.assign(settings, saved);
  setWords(settings.masked_words);
}

// Throws the cause of a refusal.
export async function saveSettings(changes) {
  const response = await post(setup.exposureUrl, changes, { method: "PATCH" }).catch(() => null);
  if (!response?.ok) throw new Error(response?.status === 422 ? (await response.json()).detail : "");
  adopt(await response.json());
}

export function editSettings(onSaved) {
  const form = part("exposure-form");
  const fields = form.elements;
  for (const name of ["blur", "stop_at_cap"]) fields[name].value = String(settings[name]);
  for (const name of ["daily_cap", "break_minutes"]) fields[name].value = settings[name] || "";
  fields.masked_words.value = settings.masked_words.join("\n");
  part("exposure-problem").hidden = true;
  form.onsubmit = async (event) => {
    if (!event.submitter.value) return;
    event.preventDefault();
    try {
      await saveSettings({
        blur: fields.blur.value,
        masked_words: fields.masked_words.value.split(/[\n,、，]/),
        daily_cap: Number(fields.daily_cap.value),
        stop_at_cap: fields.stop_at_cap.value === "true",
        break_minutes: Number(fields.break_minutes.value),
      });
    } catch ({ message }) {
      Object.assign(part("exposure-problem"), { hidden: false, textContent: message || part("problem").dataset.offline });
      return;
    }
    part("exposure-dialog").close();
    onSaved();
  };
  part("exposure-dialog").showModal();
}

// Of a card or a replied-to post.
export const blurs = (shown) => settings.blur === "everything" || (settings.blur === "likely" && shown.blurred);

// The start of a card's text, or null if it should not be read in passing.
export function excerpt(card, label, length) {
  if (blurs(card) || (settings.blur !== "nothing" && label?.harmful)) return null;
  return [...masked(card.text.slice(0, 2 * length + 100))[0]].slice(0, length).join("");
}

// What the person has chosen to see of the post on the screen. It lasts through that post's sentences.
let lifted = {};
// What the next press of Space lifts: "text", "context", "words" or nothing.
let layer;

export const unreadable = () => layer === "text";

export function drawVeil(card) {
  const post = card && (card.post ?? `pair ${card.item}`);
  if (post !== lifted.post) lifted = { post };
  const text = Boolean(card && blurs(card) && !lifted.text);
  const context = (card?.replies ?? []).map((reply) => blurs(reply) && !lifted.context);
  const blur = (element, on) => {
    element.classList.toggle("blurred", on);
    // Or a screen reader would read it out.
    element.ariaHidden = on;
  };
  for (const element of document.querySelectorAll("#title, #post, #references, #questioned, #summary")) blur(element, text);
  context.forEach((on, place) => blur(part("replies").children[place], on || text));
  const texts = card && settings.masked_words.length ? [...part("card").querySelectorAll(".post, #title, #summary")] : [];
  const words = texts.filter((element) => maskIn(element, !lifted.words)).length && !lifted.words;
  layer = text ? "text" : context.includes(true) ? "context" : words ? "words" : null;
  part("reveal").hidden = !layer;
  if (layer) part("reveal-what").textContent = part("reveal").dataset[layer];
}

export function liftVeil() {
  if (layer) lifted[layer] = true;
  if (layer === "text") lifted.context = true;
}

export function dropVeil() {
  lifted = {};
  maskIn(part("card"), false);
}
