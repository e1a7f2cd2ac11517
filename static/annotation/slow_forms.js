// A form whose answer takes long shows that it is at work, and is sent once.

import { element } from "./elements.js";

addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || !("slow" in form.dataset)) return;
  if (form.ariaBusy) return event.preventDefault();
  form.ariaBusy = true;
  form.append(element("progress", { ariaLabel: event.submitter.textContent }));
  // The form is read after this event, and a disabled button's name would be left out.
  setTimeout(() => (event.submitter.disabled = true));
});
