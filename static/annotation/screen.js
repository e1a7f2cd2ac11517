// Draws the labelling screen. Users' text only ever goes in through textContent.

export const part = (id) => document.getElementById(id);

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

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
  for (const button of part("labels").children) {
    button.disabled = !card;
    button.ariaPressed = Number(button.value) === card?.answer.label_id;
  }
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
  return fresh;
}

const postText = (text) => element("p", { className: "post", lang: "ja" }, text);

function drawPost(card) {
  part("title").textContent = card.title;
  part("number").textContent = card.number === null ? "" : `No. ${card.number}`;
  part("replies").replaceChildren(...card.replies.map(repliedPost));
  for (const piece of ["before", "text", "after"]) part(piece).textContent = card[piece];
  part("post").classList.toggle("dimmed", Boolean(card.before || card.after));
  part("stage").scrollTop = 0;
  if (card.replies.length || card.before) part("text").scrollIntoView({ block: "nearest" });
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
  const kind = [...(part("kinds")?.children ?? [])].find((button) => button.dataset.kind === card.answer.detail);
  return [
    label && coloured(element("span", { className: "chip" }, nameOf(label), kind ? ` · ${kind.dataset.name}` : ""), label),
    card.answer.skipped && element("span", { className: "badge" }, part("last").dataset.skipped),
    card.answer.flagged && element("span", { className: "badge warning" }, part("flagged").textContent),
    element("span", { className: "excerpt", lang: "ja" }, card.text.slice(0, 200)),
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
  part("finished").hidden = !queue.exhausted;
  const count = outbox.unsent().length;
  const sending = part("sending");
  sending.textContent = count ? fill(sending.dataset.unsent, { count }) : sending.dataset.saved;
  sending.classList.toggle("unsent", count > 0 && trouble !== null);
  part("refused").replaceChildren(...outbox.refused().map((record) => refusal(record, queue)));
  if (!status) return;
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
