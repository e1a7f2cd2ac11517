// The review queue's line to the server. Requests go one at a time and in order, and each is sent until answered.

export class Line {
  waiting = 0;
  #last = Promise.resolve();

  // `onTrouble` gets "offline", "signed-out" or null.
  constructor(csrf, onTrouble) {
    Object.assign(this, { csrf, onTrouble });
  }

  // Runs `step` after all earlier ones.
  after(step) {
    this.#last = this.#last.then(step).catch(reportError);
  }

  // As `after`, for what would be lost if the page were closed now.
  save(step) {
    this.waiting++;
    this.after(() => step().finally(() => this.waiting--));
  }

  send(address, body, options = {}) {
    const form = body instanceof URLSearchParams;
    // Signing in again changes the token.
    const token = document.cookie.match(/(?:^|; )miwake_csrf=(\w+)/)?.[1] ?? this.csrf;
    const headers = { "X-CSRFToken": token, ...(form ? {} : { "Content-Type": "application/json" }) };
    return fetch(address, { method: "POST", headers, body: form ? body : JSON.stringify(body), ...options });
  }

  // Whether it was accepted, and the answer's text.
  async post(address, body) {
    for (;;) {
      try {
        const response = await this.send(address, body, { signal: AbortSignal.timeout(30_000) });
        const { ok, status, redirected } = response;
        const text = await response.text();
        const trouble = status >= 500 ? "offline" : redirected || [401, 403].includes(status) ? "signed-out" : null;
        this.onTrouble(trouble);
        if (!trouble) return { ok, text };
      } catch {
        this.onTrouble("offline");
      }
      await new Promise((resume) => setTimeout(resume, 2000));
    }
  }
}
