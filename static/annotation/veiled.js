// A post outside the labelling screen, blurred and masked as its reader asked. Its button lifts one, then the other.

import { part } from "./elements.js";
import { maskIn, setWords } from "./masking.js";

// A custom element, so that it works however its page brings it in.
customElements.define(
  "veiled-text",
  class extends HTMLElement {
    connectedCallback() {
      const [text, button] = this.children;
      const draw = (masking) => {
        const hidesWords = maskIn(text, masking) && masking;
        text.classList.toggle("blurred", text.inert);
        button.hidden = !text.inert && !hidesWords;
        button.textContent = button.dataset[text.inert ? "text" : "words"];
      };
      button.onclick = () => {
        const blurred = text.inert;
        text.inert = false;
        draw(blurred);
      };
      setWords(JSON.parse(part("veiled-words").textContent));
      draw(true);
    }
  },
);
