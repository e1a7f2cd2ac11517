// The threshold slider. The server works out the figures at every stop; this only shows them.

import { drawCharts, markCharts } from "./threshold_charts.js";

const byId = (id) => document.getElementById(id);
const all = (selector) => [...document.querySelectorAll(selector)];
const run = JSON.parse(byId("slider-data").textContent);
const slider = byId("threshold");
const panel = byId("threshold-panel");
const [figures, cells, readouts, links] = ["figure", "cell", "readout", "items"].map((name) => all(`[data-${name}]`));

// Unlike toFixed, Intl rounds halves as the server's templates do.
const format = (options) => new Intl.NumberFormat("en", options).format;
const rate = format({ minimumFractionDigits: 3, maximumFractionDigits: 3 });
const change = format({ minimumFractionDigits: 3, maximumFractionDigits: 3, signDisplay: "exceptZero" });
const exact = format({ minimumFractionDigits: 3, maximumFractionDigits: 10 });
const count = format();

let { thresholds } = run;
let data, index, counts, asking;

const chosenLabel = () => panel.querySelector("[name=label]:checked").value;
const isMoved = () => thresholds.some((value, at) => Math.abs(value - run.own[at]) > 1e-12);

// Text that is written again is laid out again, and most figures stay the same from one stop to the next.
function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

function withThresholds(address) {
  const url = new URL(address, location);
  if (isMoved()) url.searchParams.set("thresholds", thresholds.join());
  else url.searchParams.delete("thresholds");
  return url;
}

function show() {
  const stop = slider.valueAsNumber;
  const at = data.stops[stop];
  thresholds = data.thresholds[stop];
  byId("thresholds").value = thresholds.join();
  byId("dashboard").classList.toggle("moved", isMoved());
  byId("own-threshold").disabled = byId("save-threshold").disabled = !isMoved();
  // Naive Bayes can have its best threshold at 0.99997, which must not read as 1.000.
  const written = at < 0.005 || at > 0.995 ? exact(at) : rate(at);
  byId("threshold-value").value = slider.ariaValueText = written;
  byId("threshold-value").classList.toggle("long", written.length > 6);

  for (const figure of figures) {
    const values = data.figures[figure.dataset.figure][stop];
    const named = figure.dataset.class ? values[figure.dataset.class] : values;
    const [value, up, down] = "complement" in figure.dataset ? [1 - named, "error", "success"] : [named, "success", "error"];
    const difference = change(value - figure.dataset.stored);
    write(figure.firstElementChild, rate(value));
    write(figure.lastElementChild, difference.replace("-", "−").replace(/^0/, "±0"));
    figure.lastElementChild.className = `change ${{ "+": up, "-": down }[difference[0]] ?? ""}`;
  }
  for (const cell of cells) {
    const items = counts.get(cell.dataset.cell)?.[stop] ?? 0;
    const support = Math.max(run.classes[parseInt(cell.dataset.cell)].support, 1);
    write(cell.firstElementChild, count(items));
    write(cell.lastElementChild, `${Math.round((100 * items) / support)}%`);
    cell.style.setProperty("--share", items / support);
  }
  for (const readout of readouts) {
    write(readout.lastElementChild, rate(data.figures[readout.dataset.readout][stop][index]));
  }
  markCharts(data, index, stop);
}

function relink() {
  for (const readout of readouts) readout.search = new URLSearchParams({ [readout.dataset.side]: data.label });
  for (const link of links) link.href = withThresholds(link.href);
}

// Once the slider rests. The address keeps its state, so that Back and a shared link return to it.
function remember() {
  relink();
  const url = withThresholds(run.page);
  url.searchParams.set("label", chosenLabel());
  history.replaceState(null, "", url);
}

function goToStop(stop) {
  slider.value = stop;
  show();
  remember();
}

async function load(wanted) {
  asking?.abort();
  const { signal } = (asking = new AbortController());
  const query = new URLSearchParams({ label: chosenLabel(), thresholds: wanted });
  try {
    const response = await fetch(`${run.curves}?${query}`, { signal });
    if (!response.ok) throw new Error(response.statusText);
    data = await response.json();
  } catch {
    if (!signal.aborted) byId("trouble").hidden = false;
    return;
  }
  index = data.labels.indexOf(data.label);
  counts = new Map(data.confusion.map((cell) => [`${cell.truth},${cell.predicted}`, cell.counts]));
  panel.style.setProperty("--label", run.classes[index].colour);
  Object.assign(slider, { max: data.stops.length - 1, value: data.start, disabled: false });
  byId("best-threshold").disabled = false;
  show();
  relink();
  drawCharts(data, run.classes, index, goToStop);
}

slider.addEventListener("input", show);
slider.addEventListener("change", remember);
panel.querySelector(".choices").addEventListener("change", () => load(thresholds).then(remember));
byId("best-threshold").addEventListener("click", () => goToStop(data.best));
byId("own-threshold").addEventListener("click", () => load(run.own).then(remember));
byId("saved-thresholds").addEventListener("click", ({ target }) => {
  if (target.dataset.thresholds) load(target.dataset.thresholds).then(remember);
});
load(thresholds);
