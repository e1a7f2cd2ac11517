// While it is on, swaps the pair on the screen for the server's copy with the writers' habits marked.

import { part } from "./elements.js";
import { drawVeil } from "./exposure.js";

let on = false;

export function toggleHabits(card) {
  on = !on;
  document.querySelector("[data-action=habits]").ariaPressed = on;
  part("pair").classList.toggle("with-habits", on);
  showHabits(card);
}

export async function showHabits(card) {
  if (!on || !card) return;
  const response = await fetch(part("pair").dataset.habits.replace(/0\/habits\/$/, `${card.item}/habits/`)).catch(() => null);
  const fragment = response?.ok && new DOMParser().parseFromString(await response.text(), "text/html");
  if (!fragment || Number(part("card").dataset.item) !== card.item) return;
  for (const name of ["references", "questioned", "summary"]) {
    part(name).replaceChildren(...(fragment.querySelector(`[data-${name}]`)?.children ?? []));
  }
  drawVeil(card);
}
