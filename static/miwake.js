// What every page gets.

// The Enter that confirms an IME conversion must not submit the form.
addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.keyCode === 229 && !event.isComposing) event.preventDefault();
});

addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

addEventListener("click", (event) => {
  const button = event.target.closest("[data-copy]");
  if (!button) return;
  document.getElementById(button.dataset.copy).select();
  // navigator.clipboard does not exist over plain HTTP.
  if (document.execCommand("copy")) button.textContent = button.dataset.copied;
});

const trouble = document.getElementById("trouble");
const usualTrouble = trouble.textContent;
function showTrouble(cause) {
  const textContent = cause || usualTrouble;
  // Polling would otherwise have a screen reader repeat it.
  if (trouble.textContent !== textContent) trouble.textContent = textContent;
  trouble.hidden = false;
}
addEventListener("htmx:afterRequest", ({ detail: { xhr } }) => {
  if (!xhr.status) return;
  if (xhr.status < 400 || xhr.status === 422) trouble.hidden = true;
  else showTrouble(xhr.getResponseHeader("Miwake-Outage") && xhr.responseText);
});
addEventListener("htmx:sendError", () => showTrouble());

// Safari's Tab key passes over a box that scrolls, so its text could not be read without a mouse.
const BOXES = ".post, .excerpt, .questioned, .texts > section, .flush, .scroll, pre";
function letKeysScroll() {
  const boxes = [...document.querySelectorAll(`:is(${BOXES}):not([tabindex])`)];
  const scrolling = boxes.filter((box) => box.scrollHeight > box.clientHeight || box.scrollWidth > box.clientWidth);
  for (const box of scrolling) box.tabIndex = 0;
}
for (const change of ["load", "htmx:afterSettle", "toggle"]) addEventListener(change, letKeysScroll, true);
addEventListener("keydown", ({ key }) => key === "Tab" && letKeysScroll());
