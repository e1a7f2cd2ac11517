// The labelling screen: what each key and button does.

import { askWhereToCut } from "./cutting.js";
import { showHabits, toggleHabits } from "./habits.js";
import { onHotkey } from "./keys.js";
import { post, Queue } from "./queue.js";
import { drawCard, drawLabels, drawStatus, element, flash, nameOf, part, summary } from "./screen.js";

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

const offered = () => labels.filter((label) => !label.retired);

function draw() {
  if (part("kinds")) part("kinds").hidden = !pending;
  if (drawCard(queue.cards[0])) showHabits(queue.cards[0]);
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
  if (status?.guideline_version > guidelineOffered && !document.querySelector("dialog[open]")) {
    guidelineOffered = status.guideline_version;
    actions.guidelines();
  }
}

// Stores the answer before anything else happens. False if the browser could not.
function record(card, changes) {
  const answer = { ...card.answer, ...changes };
  const label = labels.find((label) => label.id === answer.label_id);
  const gist = `${label ? `${nameOf(label)}: ` : ""}${[...card.text.slice(0, 80)].slice(0, 40).join("")}`;
  try {
    queue.outbox.add({ ...changes, item: card.item, guideline_version: guidelineRead }, gist);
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
  for (const card of queue.cards.slice(0, count)) {
    const before = card.answer;
    if (!record(card, changes)) break;
    step.push({ card: queue.cards.shift(), before });
  }
  if (step.length) answered.push(step);
  pending = null;
  draw();
}

function give(label) {
  if (!queue.cards.length) return;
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
  if (!queue.cards.length) return;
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
    queue.cards.shift();
    dropPending();
  },

  rest() {
    const none = offered().find((label) => label.key === "none");
    const others = queue.cards.findIndex((card) => card.post !== queue.cards[0].post);
    if (none) answerAndAdvance({ label_id: none.id, detail: "", skipped: false }, others < 0 ? Infinity : others);
  },

  split: () => queue.cards.length && askWhereToCut(queue.cards[0].text, recut),
  merge: () => recut(),
  habits: () => toggleHabits(queue.cards[0]),

  undo() {
    if (pending) return dropPending();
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
      guidelineRead = guidelineOffered = Number(part("guidelines").querySelector("[data-version]").dataset.version);
    }
    if (part("guidelines").children.length) part("guidelines-dialog").showModal();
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
  else if (label && !pending && !recutting) give(label);
  else if (button) press(button);
  return Boolean(label || button);
});

function press({ value, dataset }) {
  if (recutting) return;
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

// A focused button repeats while Enter is held.
addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && event.preventDefault());
addEventListener("beforeunload", (event) => queue.trouble === "offline" && queue.outbox.unsent().length && event.preventDefault());

history.replaceState(null, "", setup.address);
queue.sync();
