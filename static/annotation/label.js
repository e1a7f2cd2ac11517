// The labelling screen: what each key and button does.

import { onHotkey } from "./keys.js";
import { post, Queue } from "./queue.js";
import { drawCard, drawLabels, drawStatus, element, nameOf, part, summary } from "./screen.js";

const KEYS = { u: "undo", backspace: "undo", s: "skip", f: "flag", h: "history", g: "guidelines", "?": "help" };
const NOTICE_MS = 8000;

const setup = JSON.parse(part("setup").textContent);
const queue = new Queue(setup, afterSync);
// What Undo takes back: each answered card, with the answer it had before.
const answered = [];
let labels = [];
let guidelineRead = setup.guidelineRead;
let guidelineOffered = guidelineRead;

const offered = () => labels.filter((label) => !label.retired);

function draw() {
  drawCard(queue.cards[0]);
  part("last").replaceChildren(...(answered.length ? summary(answered.at(-1).card, labels) : []));
  drawStatus(queue);
}

function afterSync() {
  const { status } = queue;
  if (status && JSON.stringify(status.labels) !== JSON.stringify(labels)) {
    part("labels-changed").hidden = !labels.length;
    setTimeout(() => (part("labels-changed").hidden = true), NOTICE_MS);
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
    queue.outbox.add({ ...answer, item: card.item, guideline_version: guidelineRead }, gist);
  } catch {
    part("no-storage").hidden = false;
    return false;
  }
  card.answer = answer;
  queue.sync();
  return true;
}

function answerAndAdvance(changes) {
  const card = queue.cards[0];
  const before = card?.answer;
  if (!card || !record(card, changes)) return;
  answered.push({ card: queue.cards.shift(), before });
  draw();
}

const give = (labelId) => answerAndAdvance({ label_id: labelId, skipped: false });

async function fillFrom(request, show) {
  const response = await request.catch(() => null);
  if (response?.ok) await show(response);
  else queue.sync();
}

const actions = {
  skip: () => answerAndAdvance({ label_id: null, skipped: true }),

  undo() {
    const last = answered.at(-1);
    if (!last || !record(last.card, { label_id: last.before.label_id, skipped: last.before.skipped })) return;
    queue.putFirst(answered.pop().card);
    draw();
  },

  flag() {
    const card = queue.cards[0];
    if (!card) return;
    const dialog = part("flag-dialog");
    part("flag-note").value = card.answer.note;
    part("unflag").hidden = !card.answer.flagged;
    dialog.onsubmit = ({ submitter }) => {
      const flagged = submitter.value === "flag";
      if (submitter.value) record(card, { flagged, note: flagged ? part("flag-note").value : "" });
      draw();
    };
    dialog.showModal();
  },

  history: () =>
    fillFrom(queue.flushed().then(() => fetch(setup.historyUrl)), async (response) => {
      const line = (card) => {
        const onclick = () => {
          queue.putFirst(card);
          draw();
        };
        return element("button", { onclick }, ...summary(card, labels));
      };
      part("history").replaceChildren(...(await response.json()).map(line));
      part("history-dialog").showModal();
    }),

  async guidelines() {
    await fillFrom(post(setup.guidelinesUrl), async (response) => {
      part("guidelines").innerHTML = await response.text();
      guidelineRead = guidelineOffered = Number(part("guidelines").querySelector("[data-version]").dataset.version);
    });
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
  if (label) give(label.id);
  else actions[KEYS[key]]?.();
  return label || key in KEYS;
});

document.querySelector(".desk").addEventListener("click", (event) => {
  const button = event.target.closest("#labels button, [data-action]");
  if (!button) return;
  if (button.value) give(Number(button.value));
  else actions[button.dataset.action]();
  // After a click, Space or Enter must not repeat it on the next item.
  if (event.detail) button.blur();
});

// A focused button repeats while Enter is held.
addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && event.preventDefault());
addEventListener("beforeunload", (event) => queue.trouble === "offline" && queue.outbox.unsent().length && event.preventDefault());

history.replaceState(null, "", setup.address);
queue.sync();
