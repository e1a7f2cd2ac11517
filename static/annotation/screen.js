// Draws the labelling screen. Users' text only ever goes in through textContent.

import { element, part } from "./elements.js";
import { drawVeil, excerpt, unreadable } from "./exposure.js";

export const nameOf = (label) => label[`name_${document.documentElement.lang}`];

function coloured(made, label) {
  made.style.setProperty("--label", label.colour);
  return made;
}

function fill(template, values) {
  return template.replace(/\{(\w+)\}/g, (_, name) => values[name].toLocaleString("en"));
}

let shown;

// True if it is another card than before.
export function drawCard(card) {
  part("card").hidden = !card;
  if (card) {
    part("flagged").hidden = !card.answer.flagged;
    part("note").textContent = card.answer.note;
  }
  // Redrawing the same text would drop the reader's selection and scroll position.
  const fresh = card && card !== shown;
  if (fresh) {
    part("card").dataset.item = card.item;
    (part("pair") ? drawPair : drawPost)(card);
  }
  shown = card;
  drawVeil(card);
  // After the veil, whose button takes room from the stage.
  if (fresh && (card.replies.length || card.before)) part("text").scrollIntoView({ block: "nearest" });
  for (const button of part("labels").children) {
    button.disabled = !answerable(card);
    button.ariaPressed = Number(button.value) === card?.answer.label_id;
  }
  return fresh;
}

export const practised = (card) => Boolean(card?.practice && card.answer.label_id);

// Nobody labels what they cannot read, or a practice item whose answer they have been told.
export const answerable = (card) => Boolean(card) && !unreadable() && !practised(card);

function chip(labels, id, detail) {
  const label = labels.find((label) => label.id === id);
  const kind = [...(part("kinds")?.children ?? [])].find((button) => button.dataset.kind === detail);
  return label ? coloured(element("span", { className: "chip" }, nameOf(label), kind ? ` · ${kind.dataset.name}` : ""), label) : "";
}

export function drawHint(card, labels) {
  const { suggestion, votes = [] } = card?.hint ?? {};
  const group = (name, ids) => (ids.length ? [element("span", {}, part("hint").dataset[name]), ...ids.map((id) => chip(labels, id))] : []);
  part("hint").hidden = !card?.hint;
  part("hint").replaceChildren(...group("suggestion", suggestion ? [suggestion] : []), ...group("votes", votes));
}

export function drawFeedback(card, feedback, labels) {
  part("feedback").hidden = !practised(card);
  if (!practised(card)) return;
  const { waiting, right, wrong } = part("verdict").dataset;
  part("verdict").replaceChildren(...(feedback ? [feedback.right ? right : wrong, chip(labels, feedback.label_id, feedback.detail)] : [waiting]));
  part("explanation").textContent = feedback?.explanation ?? "";
  part("feedback").classList.toggle("success", feedback?.right === true);
  part("feedback").classList.toggle("warning", feedback?.right === false);
}

const postText = (text) => element("p", { className: "post", lang: "ja" }, text);

function drawPost(card) {
  part("title").textContent = card.title;
  part("number").textContent = card.number === null ? "" : `No. ${card.number}`;
  part("replies").replaceChildren(...card.replies.map(repliedPost));
  for (const piece of ["before", "text", "after"]) part(piece).textContent = card[piece];
  part("post").classList.toggle("dimmed", Boolean(card.before || card.after));
  part("stage").scrollTop = 0;
}

function drawPair(card) {
  for (const [side, texts] of [["references", card.references], ["questioned", [card.text]], ["summary", []]]) {
    part(side).replaceChildren(...texts.map(postText));
    part(side).scrollTop = 0;
  }
}

function repliedPost({ number, text }) {
  return element(
    "div",
    { className: "replied" },
    element("p", { className: "post-meta" }, `No. ${number}`),
    postText(text),
  );
}

export function drawLabels(labels) {
  const button = (label) => {
    const key = label.hotkey && element("kbd", {}, label.hotkey.toUpperCase());
    return coloured(element("button", { value: label.id }, nameOf(label), key), label);
  };
  part("labels").replaceChildren(...labels.map(button));
}

// A card in one line: its answer, then the start of its text.
export function summary(card, labels) {
  const label = labels.find((label) => label.id === card.answer.label_id);
  const text = excerpt(card, label, 200);
  return [
    chip(labels, card.answer.label_id, card.answer.detail),
    card.answer.skipped && element("span", { className: "badge" }, part("last").dataset.skipped),
    card.answer.flagged && element("span", { className: "badge warning" }, part("flagged").textContent),
    text === null ? element("span", { className: "muted" }, part("last").dataset.blurred) : element("span", { className: "excerpt", lang: "ja" }, text),
  ].filter(Boolean);
}

const timers = new Map();

// Shows a notice for a few seconds.
export function flash(notice) {
  notice.hidden = false;
  clearTimeout(timers.get(notice));
  timers.set(notice, setTimeout(() => (notice.hidden = true), 6000));
}

export function drawStatus(queue) {
  const { status, trouble, outbox } = queue;
  for (const kind of ["offline", "signed-out", "no-access"]) part(kind).hidden = trouble !== kind;
  part("cause").textContent = queue.cause;
  part("explained").hidden = !queue.cause;
  part("unreachable").hidden = Boolean(queue.cause);
  part("finished").hidden = !queue.exhausted || status.capped;
  part("resting").hidden = !queue.exhausted || !status.capped;
  const count = outbox.unsent().length;
  const sending = part("sending");
  sending.textContent = count ? fill(sending.dataset.unsent, { count }) : sending.dataset.saved;
  sending.classList.toggle("unsent", count > 0 && trouble !== null);
  part("refused").replaceChildren(...outbox.refused().map((record) => refusal(record, queue)));
  if (!status) return;
  part("capped").hidden = !status.capped || queue.exhausted;
  part("practice").hidden = !queue.cards[0]?.practice || !status.practice_left;
  part("practice").textContent = fill(part("practice").dataset.text, status);
  part("count").textContent = fill(part("count").dataset.text, status);
  Object.assign(part("progress"), { max: status.total, value: status.done });
  part("elsewhere").hidden = status.done === status.total;
}

function refusal(record, queue) {
  const notice = part("refusal").content.cloneNode(true);
  notice.querySelector("[data-reason]").textContent = `${record.summary} — ${record.reason}`;
  notice.querySelector("button").onclick = () => {
    queue.outbox.remove(record);
    drawStatus(queue);
  };
  return notice;
}
