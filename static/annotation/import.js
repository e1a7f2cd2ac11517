// Choosing files, or dropping them anywhere on the page, leads straight to the preview.

const form = document.getElementById("upload");

if (form) {
  const input = form.elements.files;
  const problem = document.getElementById("problem");
  const sending = document.getElementById("sending");

  const send = () => {
    const files = [...input.files];
    const megabytes = files.reduce((sum, file) => sum + file.size, 0) / 2 ** 20;
    // The server would refuse these too, but only after a long upload.
    problem.hidden = megabytes <= form.dataset.megabytes && files.length <= form.dataset.mostFiles;
    if (!problem.hidden) {
      problem.textContent = form.dataset.tooMuch;
      input.value = "";
    } else if (files.length) {
      form.requestSubmit();
    }
  };
  const carriesFiles = (event) => event.dataTransfer.types.includes("Files");

  input.addEventListener("change", send);
  form.addEventListener("submit", () => (sending.hidden = false));
  addEventListener("dragover", (event) => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    form.classList.add("dragging");
  });
  addEventListener("dragleave", () => form.classList.remove("dragging"));
  addEventListener("drop", (event) => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    form.classList.remove("dragging");
    input.files = event.dataTransfer.files;
    send();
  });
  // After Back, choosing the same file again must count as a change.
  addEventListener("pageshow", () => {
    input.value = "";
    sending.hidden = true;
  });
}
