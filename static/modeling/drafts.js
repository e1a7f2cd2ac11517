// Checks the draft when the writer pauses. Not htmx, which reloads the page, and loses the draft, on sign-out.

const PAUSE = 400;
const [form, draft, outcome, unchecked] = ["draft-form", "draft", "outcome", "unchecked"].map((id) =>
  document.getElementById(id),
);
let timer, request;

function cancel() {
  clearTimeout(timer);
  request?.abort();
  outcome.removeAttribute("aria-busy");
}

async function check() {
  cancel();
  const { signal } = (request = new AbortController());
  outcome.setAttribute("aria-busy", "true");
  const body = new URLSearchParams(new FormData(form));
  const html = await fetch(form.action, { method: "POST", body, signal })
    .then((response) => response.text())
    .catch(() => "");
  if (signal.aborted) return;
  const page = new DOMParser().parseFromString(html, "text/html");
  const answered = page.getElementById("outcome") !== null;
  // Hints on an earlier draft must not pass for hints on this one.
  outcome.hidden = !answered;
  unchecked.hidden = answered;
  outcome.removeAttribute("aria-busy");
  if (!answered) return;
  for (const id of ["summary", "findings", "draft-help"]) {
    const [shown, fresh] = [document.getElementById(id), page.getElementById(id)];
    // A screen reader would repeat a summary that was replaced by the same one.
    if (!shown.isEqualNode(fresh)) shown.replaceChildren(...fresh.childNodes);
  }
}

function checkAfterPause({ isComposing }) {
  cancel();
  if (!isComposing) timer = setTimeout(check, PAUSE);
}

draft.addEventListener("input", checkAfterPause);
draft.addEventListener("compositionend", checkAfterPause);
form.addEventListener("submit", (event) => {
  event.preventDefault();
  check();
});
