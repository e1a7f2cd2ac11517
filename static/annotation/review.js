// The review queue. A few cases are held ready, so a key press shows the next one at once.

import { element, part } from "./elements.js";
import { onHotkey } from "./keys.js";
import { drawVerdicts, isPost, labelButton, labelsFor, movePick, pick, pickAt, verdictName } from "./moderating.js";
import { Line } from "./rulings.js";
import { drawVeil, excerptOf, lift, unreadable } from "./veil.js";

const setup = part("review").dataset;
const line = new Line(setup.csrf, (trouble) => {
  for (const kind of ["offline", "signed-out"]) part(kind).hidden = trouble !== kind;
});
const tool = (action) => document.querySelector(`[data-action="${action}"]`);

let hand = [];
// What was done, oldest first: the card and, unless it was skipped, its label or action and the server's change.
const done = [];
let sizes = null;
let refilling = false;
// The label whose kind is being asked for.
let choosing = null;

const nameOf = (card) => (isPost(card) ? `post ${card.dataset.post}` : card.dataset.item);
const ready = () => hand.length > 0 && !unreadable();
const lastRuling = () => (done.at(-1)?.label ? done.at(-1) : null);

function summary({ card, label, kind, kept, action }) {
  const words = part("last").parentElement.dataset;
  const mark = label
    ? element("span", { className: "chip" }, label.dataset.name, kind ? ` · ${kind.dataset.name}` : "")
    : element("span", { className: `badge ${{ restore: "success", delete: "error" }[action] ?? ""}` }, action ? verdictName(card, action) : words.skipped);
  if (label) mark.style.cssText = label.style.cssText;
  return [
    mark,
    ...(kept ? [element("span", { className: "badge success" }, words.kept)] : []),
    element("span", { className: "excerpt", lang: "ja" }, excerptOf(card, 200) ?? words.blurred),
  ];
}

function draw() {
  const [card] = hand;
  part("case").hidden = !card;
  if (card !== part("case").firstChild) {
    part("case").replaceChildren(...hand.slice(0, 1));
    (card?.querySelector(".part.suspect") ?? card?.querySelector(".sentence"))?.scrollIntoView({ block: "nearest" });
  }
  drawVeil(card);
  for (const button of part("labels").children) {
    button.disabled = !ready();
    button.ariaPressed = button.value === card?.dataset.label;
  }
  drawVerdicts(card, ready());
  part("kinds").hidden = !choosing;
  tool("confirm").hidden = tool("history").hidden = isPost(card);
  tool("confirm").disabled = !ready() || !labelButton(card?.dataset.label);
  tool("skip").disabled = tool("history").disabled = !card;
  tool("undo").disabled = !done.length;
  tool("keep").hidden = !lastRuling();
  part("last").replaceChildren(...(done.length ? summary(done.at(-1)) : []));
  part("finished").hidden = Boolean(card) || refilling || !sizes;
  if (!sizes) return;
  for (const place of document.querySelectorAll("[data-size]")) {
    const [{ size: key }, tab] = [place.dataset, place.parentElement];
    place.textContent = (sizes[key] ?? 0).toLocaleString("en");
    // With the live filter's tabs, there is no room for empty ones.
    tab.hidden = "held" in sizes && !(sizes[key] || tab.ariaCurrent || ["", "held"].includes(key));
  }
  part("elsewhere").hidden = !sizes[setup.only];
  part("none-left").hidden = !part("elsewhere").hidden;
}

function refill() {
  if (refilling) return;
  refilling = true;
  line.after(async () => {
    // A ruling that is still on its way is passed as well, or its item would be handed out again.
    const away = () => done.filter((step) => !step.answered).map((step) => step.card);
    const passed = (kind) => away().flatMap((card) => card.dataset[kind] ?? []).slice(-5000).join(",");
    const asked = { only: setup.only, passed: passed("item"), passed_posts: passed("post") };
    const turn = done.length;
    const { ok, text } = await line.post(setup.cases, new URLSearchParams(asked));
    refilling = false;
    if (!ok) return location.reload();
    const reply = new DOMParser().parseFromString(text, "text/html");
    sizes = { "": 0 };
    for (const { dataset, value } of reply.querySelectorAll("data")) sizes[""] += sizes[dataset.tab] = Number(value);
    // What is on the screen stays there.
    const shown = hand.slice(0, 1);
    const known = [...shown, ...away()].map(nameOf);
    hand = [...shown, ...[...reply.querySelectorAll(".case")].filter((card) => !known.includes(nameOf(card)))];
    if (turn !== done.length) refill();
    draw();
  });
}

async function call(step, action, body) {
  const { api, item } = step.card.dataset;
  const { ok, text } = await line.post(`${api ?? `${setup.api}${item}/`}${action}/`, body);
  const reply = text ? JSON.parse(text) : {};
  if (ok) return reply;
  const notice = part("refusal").content.firstElementChild.cloneNode(true);
  const excerpt = excerptOf(step.card, 30) ?? part("last").parentElement.dataset.blurred;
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
  const { ruling, annotation } = hand[0].dataset;
  send({ card: hand[0], label, kind }, { label: label.value, detail: kind?.value ?? "", seen: { ruling, annotation } });
}

function moderate(action) {
  if (ready() && isPost(hand[0])) send({ card: hand[0], action }, { action, labels: labelsFor(hand[0], action) });
}

function send(step, body) {
  line.save(async () => {
    step.change = (await call(step, "ruling", body))?.[step.action ? "cursor" : "change"];
    step.answered = true;
    if (!step.change && done.includes(step)) done.splice(done.indexOf(step), 1);
    draw();
  });
  advance(step);
}

function choose(button) {
  if (!ready()) return;
  if (isPost(hand[0])) {
    pick(hand[0], button.value);
    return draw();
  }
  if (choosing) return rule(choosing, button);
  if (!("kinds" in button.dataset)) return rule(button);
  choosing = button;
  draw();
}

const actions = {
  confirm() {
    const label = choosing ?? labelButton(hand[0]?.dataset.label);
    if (label && ready()) rule(label);
  },
  restore: () => moderate("restore"),
  delete: () => moderate("delete"),
  reveal() {
    lift();
    draw();
  },
  skip: () => hand.length && advance({ card: hand[0] }),
  undo() {
    const step = choosing ? null : done.pop();
    choosing = null;
    if (step) {
      hand = [step.card, ...hand.filter((card) => nameOf(card) !== nameOf(step.card))];
      const body = () => ({ [step.action ? "cursor" : "change"]: step.change });
      if (step.label || step.action) line.save(async () => step.change && call(step, "ruling/undo", body()));
      refill();
    }
    draw();
  },
  history: () => hand[0]?.dataset.history && open(hand[0].dataset.history),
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
const KEYS = { u: "undo", backspace: "undo", s: "skip", h: "history", g: "guidelines", c: "keep", r: "restore" };
KEYS[tool("delete").dataset.key] = "delete";

onHotkey((key) => {
  if (document.querySelector("dialog[open]")) return false;
  const button = [...part(choosing ? "kinds" : "labels").children].find((each) => each.dataset.key === key);
  const action = choosing && key === "escape" ? "undo" : KEYS[key];
  if (button) choose(button);
  else if (action) actions[action]();
  return Boolean(button || action);
});

addEventListener("keydown", (event) => {
  const { key, code, repeat, target, isComposing } = event;
  const control = target.closest("a, button, input, summary") && !target.closest("dialog:not([open])");
  if (isComposing || control || document.querySelector("dialog[open]")) return;
  const step = { ArrowUp: -1, ArrowDown: 1 }[key];
  if (key === "Enter" && !repeat) actions.confirm();
  else if (code === "Space" && !repeat && !part("reveal").hidden) actions.reveal();
  else if (step && isPost(hand[0]) && movePick(hand[0], step)) draw();
  else return;
  event.preventDefault();
});

part("review").addEventListener("click", ({ target, detail }) => {
  const button = target.closest("button");
  if (button?.dataset.action) actions[button.dataset.action]();
  else if (button?.dataset.name) choose(button);
  else if (target.closest(".part") && pickAt(hand[0], target.closest(".part"))) draw();
  // After a click, Enter must keep the label and not press that button again.
  if (button && detail) button.blur();
});

addEventListener("beforeunload", (event) => line.waiting && event.preventDefault());
addEventListener("pagehide", () => line.send(setup.cases, new URLSearchParams({ closing: "on" }), { keepalive: true }));
// An empty queue fills up as the team works.
setInterval(() => hand.length || document.hidden || refill(), 3000);
refill();
draw();
