// The items that this tab holds, and the conversation with the server that sends answers and brings more.

import { Outbox, randomName } from "./outbox.js";

const ANSWERS_AT_ONCE = 100;
const RETRY_MS = 1500;
const LOOK_AGAIN_MS = 5000;
const TIMEOUT_MS = 15000;

export function post(url, body, options) {
  // Signing in again, in any tab, changes the token.
  const token = document.cookie.match(/\bmiwake_csrf=(\w+)/)?.[1] ?? "";
  const headers = { "Content-Type": "application/json", "X-CSRFToken": token };
  return fetch(url, { method: "POST", headers, body: JSON.stringify(body), redirect: "error", ...options });
}

export class Queue {
  // The first is on the screen.
  cards;
  // The server's latest reply: labels, progress and the version of the guidelines.
  status = null;
  // "offline", "signed-out", "no-access" or null.
  trouble = null;
  // The server's own words on why it cannot store answers now.
  cause = "";
  // By practice item.
  feedback = new Map();
  #setup;
  #onChange;
  #tab = randomName();
  #busy = false;
  #stale = false;
  #timer;
  #waiting = [];

  constructor(setup, onChange) {
    this.#setup = setup;
    this.#onChange = onChange;
    this.cards = setup.first;
    this.outbox = new Outbox(setup.outbox, setup.now);
    addEventListener("online", () => this.sync());
    addEventListener("focus", () => this.sync());
    addEventListener("pagehide", () => this.#send(this.outbox.unsent(), { closing: true }, { keepalive: true }).catch(() => {}));
  }

  get exhausted() {
    return !this.cards.length && this.status?.held.length === 0 && !this.outbox.unsent().length;
  }

  // Asks for the cards anew, since what is blurred has changed.
  refresh() {
    this.#stale = true;
    this.sync();
  }

  putFirst(card) {
    this.cards = [card, ...this.cards.filter((other) => other.item !== card.item)];
  }

  // Splits the sentence on the screen at a place or, without one, joins it with the next. Throws the cause of a refusal.
  async recut(at) {
    await this.flushed();
    const [card, next] = this.cards;
    const response = await post(`${this.#setup.itemsUrl}${card.item}/cut/`, { tab: this.#tab, at }).catch(() => null);
    if (!response?.ok) throw new Error(response?.status === 422 ? (await response.json()).detail : "");
    const made = await response.json();
    const gone = [card, !at && next?.post === card.post && next];
    this.cards = [...made, ...this.cards.filter((old) => !gone.includes(old) && !made.some((one) => one.item === old.item))];
    this.sync();
  }

  // Waits for the next task, so that the new item is drawn before anything is sent.
  sync(delay = 0) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#exchange(), delay);
  }

  // Resolves once the server has heard every answer, or cannot be reached.
  flushed() {
    this.sync();
    return new Promise((resolve) => this.#waiting.push(resolve));
  }

  async #exchange() {
    if (this.#busy) return;
    this.#busy = true;
    const records = this.outbox.unsent().slice(0, ANSWERS_AT_ONCE);
    const holding = this.cards.map((card) => card.item);
    const stale = this.#stale;
    let cause = "";
    try {
      const signal = AbortSignal.timeout(TIMEOUT_MS);
      const response = await this.#send(records, { holding: stale ? [] : holding, opening: !this.status }, { signal });
      if (response.ok) this.#accept(await response.json(), records, holding);
      if (response.ok && stale) this.#stale = false;
      if (response.status === 503) cause = (await response.json()).detail ?? "";
      this.trouble = response.ok ? null : ({ 401: "signed-out", 403: "signed-out", 404: "no-access" }[response.status] ?? "offline");
    } catch {
      this.trouble = "offline";
    }
    this.cause = cause;
    this.#busy = false;
    const more = !this.trouble && this.outbox.unsent().length;
    if (!more) this.#waiting.splice(0).forEach((resolve) => resolve());
    if (this.trouble) this.sync(RETRY_MS);
    else if (more || this.#stale) this.sync();
    else if (!this.cards.length) this.sync(this.status.held.length ? 0 : LOOK_AGAIN_MS);
    this.#onChange();
  }

  #send(records, fields, options) {
    const answers = records.slice(0, ANSWERS_AT_ONCE).map((record) => record.answer);
    return post(this.#setup.queueUrl, { tab: this.#tab, annotator: this.#setup.annotator, answers, ...fields }, options);
  }

  #accept(reply, records, holding) {
    for (const record of records) {
      const reason = reply.refused[record.answer.entry];
      if (reason) this.outbox.refuse(record, reason);
      else this.outbox.remove(record);
    }
    this.outbox.setClock(reply.now);
    this.status = reply;
    for (const one of reply.feedback) this.feedback.set(one.item, one);
    for (const { item, blurred, replies } of reply.cards) {
      Object.assign(this.cards.find((card) => card.item === item) ?? {}, { blurred, replies });
    }
    // Only the daily cap takes away the item on the screen. Nothing takes one whose undo the server has yet to hear of.
    const stays = (card) => !reply.capped || card.answer.label_id || card.answer.skipped;
    const unsent = new Set(this.outbox.unsent().map((record) => record.answer.item));
    const lost = (item) => holding.includes(item) && !reply.held.includes(item) && !unsent.has(item);
    this.cards = this.cards.filter((card, place) => (place === 0 && stays(card)) || !lost(card.item));
    const known = new Set([...unsent, ...this.cards.map((card) => card.item)]);
    this.cards.push(...reply.cards.filter((card) => !known.has(card.item)));
  }
}
