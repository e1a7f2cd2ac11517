// How long the card has been looked at, and how long the person has gone without a break.

const BREAK_MS = 5 * 60_000;
const STORED = "miwake:stint";

let looked = 0;
let since = performance.now();

document.addEventListener("visibilitychange", () => {
  if (document.hidden) looked += performance.now() - since;
  since = performance.now();
});

export function startLooking() {
  looked = 0;
  since = performance.now();
}

export const secondsLooked = () => Math.round(looked + performance.now() - since) / 1000;

// Call it at each answer. True once the stint has lasted that long, which starts the next.
export function breakIsDue(minutes) {
  if (!minutes) return false;
  const now = Date.now();
  const stint = JSON.parse(sessionStorage.getItem(STORED));
  const start = stint && now - stint.last < BREAK_MS ? stint.start : now;
  const due = now - start >= minutes * 60_000;
  sessionStorage.setItem(STORED, JSON.stringify({ start: due ? now : start, last: now }));
  return due;
}
