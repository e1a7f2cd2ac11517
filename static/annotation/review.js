// The review queue. A few cases are held ready, so a key press shows the next one at once.

import { element, part } from "./elements.js";
import { onHotkey } from "./keys.js";
import { Line } from "./rulings.js";

const setup = part("review").dataset;
const line = new Line(setup.csrf, (trouble) => {
  for (const kind of ["offline", "signed-out"]) part(kind).hidden = trouble !== kind;
});
const tool = (action) => document.querySelector(`[data-action="${action}"]`);
const labelButton = (key) => [...part("labels").children].find((button) => button.value === key);

let hand = [];
// What was done, oldest first: the card and, unless it was skipped, its label and the server's change.
const done = [];
let sizes = null;
let refilling = false;
// The label whose kind is being asked for.
let choosing = null;

const itemOf = (card) => card.dataset.item;
const lastRuling = () => (done.at(-1)?.label ? done.at(-1) : null);

function summary({ card, label, kind, kept }) {
  const words = part("last").parentElement.dataset;
  const mark = label
    ? element("span", { className: "chip" }, label.dataset.name, kind ? ` · ${kind.dataset.name}` : "")
    : element("span", { className: "badge" }, words.skipped);
  if (label) mark.style.cssText = label.style.cssText;
  const text = card.querySelector(".sentence").textContent.slice(0, 200);
  return [
    mark,
    ...(kept ? [element("span", { className: "badge success" }, words.kept)] : []),
    element("span", { className: "excerpt", lang: "ja" }, text),
  ];
}

function draw() {
  const [card] = hand;
  part("case").hidden = !card;
  if (card !== part("case").firstChild) {
    part("case").replaceChildren(...hand.slice(0, 1));
    card?.querySelector(".sentence").scrollIntoView({ block: "nearest" });
  }
  for (const button of part("labels").children) {
    button.disabled = !card;
    button.ariaPressed = button.value === card?.dataset.label;
  }
  part("kinds").hidden = !choosing;
  tool("confirm").disabled = !labelButton(card?.dataset.label);
  tool("skip").disabled = tool("history").disabled = !card;
  tool("undo").disabled = !done.length;
  tool("keep").hidden = !lastRuling();
  part("last").replaceChildren(...(done.length ? summary(done.at(-1)) : []));
  part("finished").hidden = Boolean(card) || refilling || !sizes;
  if (!sizes) return;
  for (const place of document.querySelectorAll("[data-size]")) {
    place.textContent = sizes[place.dataset.size].toLocaleString("en");
  }
  part("elsewhere").hidden = !sizes[setup.reason];
  part("none-left").hidden = !part("elsewhere").hidden;
}

function refill() {
  if (refilling) return;
  refilling = true;
  line.after(async () => {
    // A ruling that is still on its way is passed as well, or its item would be handed out again.
    const away = () => done.filter((step) => !step.answered).map((step) => itemOf(step.card));
    const passed = away().slice(-5000).join(",");
    const turn = done.length;
    const { ok, text } = await line.post(setup.cases, new URLSearchParams({ reason: setup.reason, passed }));
    refilling = false;
    if (!ok) return location.reload();
    const reply = new DOMParser().parseFromString(text, "text/html");
    sizes = { "": 0 };
    for (const { dataset, value } of reply.querySelectorAll("data")) sizes[""] += sizes[dataset.reason] = Number(value);
    // What is on the screen stays there.
    const shown = hand.slice(0, 1);
    const known = [...shown.map(itemOf), ...away()];
    hand = [...shown, ...[...reply.querySelectorAll(".case")].filter((card) => !known.includes(itemOf(card)))];
    if (turn !== done.length) refill();
    draw();
  });
}

async function call(step, action, body) {
  const { ok, text } = await line.post(`${setup.api}${itemOf(step.card)}/${action}/`, body);
  const reply = text ? JSON.parse(text) : {};
  if (ok) return reply;
  const notice = part("refusal").content.firstElementChild.cloneNode(true);
  const excerpt = step.card.querySelector(".sentence").textContent.slice(0, 30);
  notice.querySelector("[data-reason]").textContent = `${excerpt} — ${reply.detail ?? text}`;
  notice.querySelector("button").onclick = () => notice.remove();
  part("refused").append(notice);
}

function advance(step) {
  done.push(step);
  hand.shift();
  choosing = null;
  refill();
  draw();
}

function rule(label, kind) {
  const step = { card: hand[0], label, kind };
  const { ruling, annotation } = step.card.dataset;
  line.save(async () => {
    const body = { label: label.value, detail: kind?.value ?? "", seen: { ruling, annotation } };
    step.change = (await call(step, "ruling", body))?.change;
    step.answered = true;
    if (!step.change && done.includes(step)) done.splice(done.indexOf(step), 1);
    draw();
  });
  advance(step);
}

function choose(button) {
  if (!hand.length) return;
  if (choosing) return rule(choosing, button);
  if (!("kinds" in button.dataset)) return rule(button);
  choosing = button;
  draw();
}

const actions = {
  confirm() {
    const label = choosing ?? labelButton(hand[0]?.dataset.label);
    if (label) rule(label);
  },
  skip: () => hand.length && advance({ card: hand[0] }),
  undo() {
    const step = choosing ? null : done.pop();
    choosing = null;
    if (step) {
      hand = [step.card, ...hand.filter((card) => itemOf(card) !== itemOf(step.card))];
      if (step.label) line.save(async () => step.change && call(step, "ruling/undo", { change: step.change }));
      refill();
    }
    draw();
  },
  history: () => hand.length && open(hand[0].dataset.history),
  guidelines() {
    tool("guidelines").dispatchEvent(new Event("opened"));
    part("guidelines-dialog").showModal();
  },
  keep() {
    const step = lastRuling();
    if (!step) return;
    const form = part("keep-dialog").querySelector("form");
    form.reset();
    form.onsubmit = ({ submitter }) => {
      const body = Object.fromEntries(new FormData(form));
      if (!submitter.value) return;
      line.save(async () => {
        step.kept = step.change && (await call(step, "keep", body));
        draw();
      });
    };
    part("keep-item").replaceChildren(...summary(step));
    part("keep-dialog").showModal();
  },
};
const KEYS = { u: "undo", backspace: "undo", s: "skip", h: "history", g: "guidelines", c: "keep" };

onHotkey((key) => {
  if (document.querySelector("dialog[open]")) return false;
  const button = [...part(choosing ? "kinds" : "labels").children].find((each) => each.dataset.key === key);
  const action = choosing && key === "escape" ? "undo" : KEYS[key];
  if (button) choose(button);
  else if (action) actions[action]();
  return Boolean(button || action);
});

addEventListener("keydown", ({ key, repeat, target, isComposing }) => {
  const control = target.closest("a, button, input, summary") && !target.closest("dialog:not([open])");
  if (key === "Enter" && !(repeat || isComposing || control || document.querySelector("dialog[open]"))) actions.confirm();
});

part("review").addEventListener("click", ({ target, detail }) => {
  const button = target.closest("button");
  if (button?.dataset.action) actions[button.dataset.action]();
  else if (button?.dataset.name) choose(button);
  // After a click, Enter must keep the label and not press that button again.
  if (button && detail) button.blur();
});

addEventListener("beforeunload", (event) => line.waiting && event.preventDefault());
addEventListener("pagehide", () => line.send(setup.cases, new URLSearchParams({ closing: "on" }), { keepalive: true }));
// An empty queue fills up as the team works.
setInterval(() => hand.length || document.hidden || refill(), 10_000);
refill();
draw();
