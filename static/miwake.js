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
addEventListener("htmx:afterRequest", ({ detail }) => {
  const { status } = detail.xhr;
  if (status) trouble.hidden = status < 400 || status === 422;
});
addEventListener("htmx:sendError", () => (trouble.hidden = false));
