// The charts of "Take it away": another label's curves, and PNG made from the SVG.

// 300 dots an inch at the width of a paper's page.
const SCALE = 4;

const choice = document.getElementById("label");
choice?.addEventListener("change", () => {
  const query = `?${new URLSearchParams({ label: choice.value })}`;
  for (const figure of document.querySelectorAll(".drawings figure")) {
    const link = figure.querySelector("a");
    link.search = query;
    figure.querySelector("img").src = link.href;
  }
  history.replaceState(null, "", query);
});

addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-png]");
  if (!button) return;
  const image = Object.assign(new Image(), { src: button.closest("figure").querySelector("a").href });
  const failed = await image.decode().then(() => false, () => true);
  document.getElementById("trouble").hidden = !failed;
  if (failed) return;
  const canvas = new OffscreenCanvas(image.naturalWidth * SCALE, image.naturalHeight * SCALE);
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  const href = URL.createObjectURL(await canvas.convertToBlob());
  Object.assign(document.createElement("a"), { href, download: button.dataset.png }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
});
