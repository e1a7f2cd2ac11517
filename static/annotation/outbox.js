// Answers wait here, in the browser's storage, until the server has acknowledged them.
// Each has a key of its own, so two tabs never overwrite one another's.

export function randomName() {
  // crypto.randomUUID does not exist over plain HTTP.
  return Array.from(crypto.getRandomValues(new Uint32Array(3)), (part) => part.toString(36)).join("");
}

export class Outbox {
  #prefix;
  #clockOffset = 0;
  #lastGiven = 0;

  constructor(prefix, serverTime) {
    this.#prefix = prefix;
    this.setClock(serverTime);
  }

  // Answers are ordered by the server's clock, since one person may use two computers.
  setClock(serverTime) {
    this.#clockOffset = Date.parse(serverTime) - Date.now();
  }

  add(answer, summary) {
    this.#lastGiven = Math.max(this.#lastGiven + 1, Date.now() + this.#clockOffset);
    const given = new Date(this.#lastGiven).toISOString();
    this.#store({ answer: { ...answer, entry: randomName(), given }, summary });
  }

  unsent() {
    return this.#all().filter((record) => !record.reason);
  }

  refused() {
    return this.#all().filter((record) => record.reason);
  }

  refuse(record, reason) {
    this.#store({ ...record, reason });
  }

  remove(record) {
    localStorage.removeItem(this.#prefix + record.answer.entry);
  }

  #store(record) {
    localStorage.setItem(this.#prefix + record.answer.entry, JSON.stringify(record));
  }

  #all() {
    return Object.keys(localStorage)
      .filter((key) => key.startsWith(this.#prefix))
      .map((key) => JSON.parse(localStorage.getItem(key)))
      .filter(Boolean)
      .sort((one, other) => Date.parse(one.answer.given) - Date.parse(other.answer.given));
  }
}
