// Where a row of tabs is wider than the screen, brings the current one into view.

for (const tab of document.querySelectorAll(".tabs > [aria-current]")) {
  const [row, own] = [tab.parentElement, tab].map((each) => each.getBoundingClientRect());
  tab.parentElement.scrollLeft += own.left - row.left - (row.width - own.width) / 2;
}
