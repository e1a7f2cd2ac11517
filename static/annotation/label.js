// The labelling screen: what each key and button does.

import { askWhereToCut } from "./cutting.js";
import { element, part } from "./elements.js";
import { blurs, dropVeil, editSettings, excerpt, liftVeil, saveSettings, settings } from "./exposure.js";
import { showHabits, toggleHabits } from "./habits.js";
import { onHotkey } from "./keys.js";
import { maskIn } from "./masking.js";
import { post, Queue } from "./queue.js";
import { answerable, drawCard, drawFeedback, drawHint, drawLabels, drawStatus, flash, nameOf, practised, summary } from "./screen.js";
import { breakIsDue, secondsLooked, startLooking } from "./timing.js";

const KEYS = { u: "undo", backspace: "undo", s: "skip", f: "flag", h: "history", g: "guidelines", "?": "help", r: "rest", c: part("pair") ? "habits" : "split", m: "merge" };

const setup = JSON.parse(part("setup").textContent);
const queue = new Queue(setup, afterSync);
// What Undo takes back: for each key press, the cards that it answered, with the answers they had before.
const answered = [];
let labels = [];
// The label that waits for its kind.
let pending = null;
let recutting = false;
let guidelineRead = setup.guidelineRead;
let guidelineOffered = guidelineRead;
let noticeDue = !settings.notice_read;
// Until the content notice is on the screen, no key does anything.
let unwarned = noticeDue;
let practising = false;

const offered = () => labels.filter((label) => !label.retired);

function draw() {
  if (part("kinds")) part("kinds").hidden = !pending;
  const [card] = queue.cards;
  drawHint(card, labels);
  drawFeedback(card, queue.feedback.get(card?.item), labels);
  if (drawCard(card)) {
    showHabits(card);
    startLooking();
    if (practising && !card.practice && !queue.status?.practice_left) flash(part("practice-over"));
    practising = card.practice;
  }
  part("last").replaceChildren(...(answered.length ? summary(answered.at(-1).at(-1).card, labels) : []));
  drawStatus(queue);
}

function afterSync() {
  const { status } = queue;
  if (status && JSON.stringify(status.labels) !== JSON.stringify(labels)) {
    if (labels.length) flash(part("labels-changed"));
    labels = status.labels;
    drawLabels(offered());
  }
  draw();
  if (status && (noticeDue || status.guideline_version > guidelineOffered) && !document.querySelector("dialog[open]")) {
    guidelineOffered = status.guideline_version;
    noticeDue = false;
    actions.guidelines();
  }
}

// Stores the answer before anything else happens. False if the browser could not.
function record(card, changes, shown = {}) {
  const answer = { ...card.answer, ...changes };
  const label = labels.find((label) => label.id === answer.label_id);
  const gist = `${label ? `${nameOf(label)}: ` : ""}${excerpt(card, label, 40) ?? part("last").dataset.blurred}`;
  try {
    queue.outbox.add({ ...changes, ...shown, blurred: blurs(card), hinted: Boolean(card.hint), item: card.item, guideline_version: guidelineRead }, gist);
  } catch {
    part("no-storage").hidden = false;
    return false;
  }
  card.answer = answer;
  queue.sync();
  return true;
}

function answerAndAdvance(changes, count = 1) {
  const step = [];
  const cards = queue.cards.slice(0, count);
  const seconds = secondsLooked() / cards.length;
  for (const card of cards) {
    const before = card.answer;
    // A practice item stays for its feedback, and cannot be undone.
    if (!record(card, changes, { seconds }) || practised(card)) break;
    step.push({ card: queue.cards.shift(), before });
  }
  if (step.length) answered.push(step);
  pending = null;
  draw();
  if (breakIsDue(settings.break_minutes)) part("break-dialog").showModal();
}

function give(label) {
  if (!answerable(queue.cards[0])) return;
  if (label.key !== setup.labelWithKinds) return answerAndAdvance({ label_id: label.id, detail: "", skipped: false });
  pending = label;
  draw();
  part("text").scrollIntoView({ block: "nearest" });
}

function dropPending() {
  pending = null;
  draw();
}

async function recut(at) {
  if (!answerable(queue.cards[0])) return;
  recutting = true;
  await queue.recut(at).catch(({ message }) => {
    part("problem").textContent = message || part("problem").dataset.offline;
    flash(part("problem"));
  });
  recutting = false;
  dropPending();
}

const actions = {
  skip() {
    if (!queue.cards[0]?.answer.label_id) return answerAndAdvance({ skipped: true });
    // An item called back from the history keeps its label.
    actions.next();
  },

  next() {
    queue.cards.shift();
    queue.sync();
    dropPending();
  },

  reveal() {
    liftVeil();
    draw();
  },

  exposure() {
    editSettings(() => {
      dropVeil();
      // Blurred until the server says otherwise.
      for (const card of queue.cards) for (const shown of [card, ...card.replies]) shown.blurred = true;
      maskIn(part("guidelines"));
      queue.refresh();
      draw();
    });
  },

  rest() {
    const none = offered().find((label) => label.key === "none");
    const others = queue.cards.findIndex((card) => card.post !== queue.cards[0].post);
    if (none && answerable(queue.cards[0])) answerAndAdvance({ label_id: none.id, detail: "", skipped: false }, others < 0 ? Infinity : others);
  },

  split: () => answerable(queue.cards[0]) && askWhereToCut(part("text").textContent, recut),
  merge: () => recut(),
  habits: () => toggleHabits(queue.cards[0]),

  undo() {
    if (pending) return dropPending();
    if (practised(queue.cards[0])) return;
    // After a reload, only the server remembers what came last.
    if (!answered.length) return actions.history();
    for (const { card, before } of answered.pop().reverse()) {
      if (record(card, { label_id: before.label_id, detail: before.detail, skipped: before.skipped })) queue.putFirst(card);
    }
    draw();
  },

  flag() {
    const card = queue.cards[0];
    if (!card) return;
    const dialog = part("flag-dialog");
    // A note that was being typed survives an Esc that was meant for the IME.
    if (dialog.card !== card) part("flag-note").value = card.answer.note;
    dialog.card = card;
    part("unflag").hidden = !card.answer.flagged;
    dialog.onsubmit = ({ submitter }) => {
      const flagged = submitter.value === "flag";
      if (submitter.value) record(card, { flagged, note: flagged ? part("flag-note").value : "" });
      draw();
    };
    dialog.showModal();
  },

  async history() {
    await queue.flushed();
    const response = await fetch(setup.historyUrl).catch(() => null);
    const cards = response?.ok ? await response.json() : answered.flat().map(({ card }) => card).reverse();
    const line = (card) => {
      const onclick = () => {
        queue.putFirst(card);
        // An empty answer changes nothing, and brings the feedback again.
        if (practised(card) && !queue.feedback.has(card.item)) record(card, {});
        dropPending();
      };
      return element("button", { onclick }, ...summary(card, labels));
    };
    part("history").replaceChildren(...cards.map(line));
    part("history-dialog").showModal();
  },

  async guidelines() {
    const response = await post(setup.guidelinesUrl).catch(() => null);
    if (response?.ok) {
      part("guidelines").innerHTML = await response.text();
      maskIn(part("guidelines"));
      guidelineRead = guidelineOffered = Number(part("guidelines").querySelector("[data-version]").dataset.version);
    }
    if (part("guidelines").children.length || !part("content-notice").hidden) part("guidelines-dialog").showModal();
    unwarned = false;
  },

  help: () => part("help-dialog").showModal(),
};

onHotkey((key) => {
  const open = document.querySelector("dialog[open]");
  if (open) {
    if (open.id === `${KEYS[key]}-dialog`) open.close();
    return false;
  }
  const label = offered().find((label) => label.hotkey === key);
  const button = pending && /\d/.test(key) ? part("kinds").children[key - 1] : document.querySelector(`[data-action=${KEYS[key]}]`);
  if (key === "escape") dropPending();
  else if (label && !pending && !recutting && !unwarned) give(label);
  else if (button) press(button);
  return Boolean(label || button);
});

function press({ value, dataset }) {
  if (recutting || unwarned) return;
  if (dataset.kind) answerAndAdvance({ label_id: pending.id, detail: dataset.kind, skipped: false });
  else if (dataset.action) actions[dataset.action]();
  else give(labels.find((label) => label.id === Number(value)));
}

document.querySelector(".desk").addEventListener("click", (event) => {
  const button = event.target.closest("#labels button, [data-kind], [data-action]");
  if (!button) return;
  press(button);
  // After a click, Space or Enter must not repeat it on the next item.
  if (event.detail) button.blur();
});

// Every letter that is free may be a label's key.
addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
  const spaceIsFree = !event.target.closest("a, button") || event.target.closest("dialog");
  const selector = { Space: spaceIsFree && "#reveal:not([hidden]), #feedback:not([hidden]) button", Comma: "[data-action=exposure]" }[event.code];
  // The last, so that Space goes on from feedback even while a word is masked.
  const button = selector && [...document.querySelectorAll(selector)].at(-1);
  if (!button) return;
  event.preventDefault();
  if (!event.repeat) press(button);
});

part("notice-settings").onclick = actions.exposure;
for (const name of ["guidelines", "break"]) part(`${name}-dialog`).addEventListener("close", startLooking);
part("guidelines-dialog").addEventListener("close", () => {
  if (part("content-notice").hidden) return;
  part("content-notice").hidden = true;
  document.querySelector(".desk").classList.remove("unwarned");
  // If this fails, the notice is only shown once more.
  saveSettings({ notice_read: true }).catch(() => {});
});

// A focused button repeats while Enter is held.
addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && event.preventDefault());
addEventListener("beforeunload", (event) => queue.trouble === "offline" && queue.outbox.unsent().length && event.preventDefault());

history.replaceState(null, "", setup.address);
queue.sync();
