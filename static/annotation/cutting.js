// The dialog in which a sentence is cut in two: by the slider, its arrow keys, or a click on the text.

import { element, part } from "./elements.js";

export function askWhereToCut(text, onCut) {
  // By code point, as the server counts.
  const letters = [...text];
  if (letters.length < 2) return;
  const slider = part("cut-at");
  const moveTo = (at) => {
    slider.value = at;
    part("cut-text").querySelector(".cut")?.classList.remove("cut");
    part("cut-text").children[slider.valueAsNumber].classList.add("cut");
    slider.focus();
  };
  part("cut-text").replaceChildren(...letters.map((letter, at) => element("span", { onclick: () => moveTo(at) }, letter)));
  slider.max = letters.length - 1;
  slider.oninput = () => moveTo(slider.valueAsNumber);
  slider.onkeydown = (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    part("cut-here").click();
  };
  part("split-dialog").onsubmit = ({ submitter }) => submitter.value && onCut(slider.valueAsNumber);
  part("split-dialog").showModal();
  const pause = letters.slice(0, -1).findIndex((letter) => /[\s、，,。．…]/.test(letter));
  moveTo(pause < 0 ? letters.length >> 1 : pause + 1);
}
