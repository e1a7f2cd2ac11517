// The four charts of one class, and the marks that follow the slider.

import { PAD, UNIT, chance, hover, line } from "./curves.js";
import { plain, plot } from "./plot.js";

const MOST_HISTOGRAMS = 5;
const [sweep, histograms, precision, roc] = ["sweep", "histograms", "precision", "roc"].map((name) =>
  document.getElementById(`chart-${name}`),
);

const sum = (values) => values.reduce((total, value) => total + value, 0);

function histogramSeries(data, classes, index) {
  const series = classes.map((each, at) => ({ ...each, counts: data.histograms[at] }));
  if (series.length <= MOST_HISTOGRAMS) return series.filter((each) => each.support);
  const counts = series[index].counts.map((own, bin) => sum(data.histograms.map((row) => row[bin])) - own);
  return [{ name: histograms.dataset.others, colour: "#7f7f7f", counts, support: sum(counts) }, series[index]];
}

function key({ name, colour }) {
  const span = Object.assign(document.createElement("span"), { className: "key", textContent: name });
  span.style.setProperty("--label", colour);
  return span;
}

export function drawCharts(data, classes, index, goToStop) {
  const own = { color: classes[index].colour, width: 2.5 };
  const along = (name) => data.figures[name].map((row) => row[index]);
  const recall = along("recall");
  // Where nothing is flagged there is no precision to draw.
  const defined = along("precision").map((value, stop) => (recall[stop] || data.false_positive_rate[stop] ? value : null));
  const describeSweep = (colours) => ({
    traces: [
      line(data.stops, defined, { color: colours.text, width: 1.25, dash: "5px,4px" }, { name: sweep.dataset.precision }),
      line(data.stops, recall, { color: colours.muted, width: 1.5, dash: "2px,3px" }, { name: sweep.dataset.recall }),
      line(data.stops, along("f1"), own, { name: "F1" }),
    ],
    x: UNIT,
    y: UNIT,
    layout: { hovermode: "x unified" },
  });
  plot(sweep, describeSweep, (point) => goToStop(point.pointIndex));

  const series = histogramSeries(data, classes, index);
  document.getElementById("histogram-keys").replaceChildren(...series.map(key));
  plot(histograms, () => ({
    traces: series.map(({ name, colour, counts, support }) => ({
      type: "bar",
      name: plain(name),
      x: counts.map((_, bin) => (bin + 0.5) / counts.length),
      y: counts.map((count) => count / support),
      customdata: counts,
      hovertemplate: "%{customdata:,} (%{y:.1%})",
      marker: { color: colour, line: { width: 0 } },
    })),
    x: { ...UNIT, showgrid: false, hoverformat: ".2f" },
    y: { tickformat: ".0%", nticks: 6 },
    layout: { barmode: "group", bargap: 0.15, hovermode: "x unified" },
  }));

  const { curve } = data;
  const prevalence = classes[index].support / sum(classes.map((each) => each.support));
  plot(precision, (colours) => ({
    traces: [chance([prevalence, prevalence], colours), line(curve.recall, curve.precision, own, hover(precision))],
    x: UNIT,
    y: UNIT,
  }));
  document.getElementById("roc-area").textContent = curve.auc === null ? "" : `AUC ${curve.auc.toFixed(3)}`;
  plot(roc, (colours) => ({
    traces: [chance([0, 1], colours), line([0, ...curve.false_positive_rate], [0, ...curve.recall], own, hover(roc))],
    x: UNIT,
    y: UNIT,
  }));
}

export function markCharts(data, index, stop) {
  const mark = (chart, x, y = 0) => {
    const { style } = chart.lastElementChild;
    style.setProperty("--x", (x + PAD) / (1 + 2 * PAD));
    style.setProperty("--y", (y + PAD) / (1 + 2 * PAD));
  };
  const recall = data.figures.recall[stop][index];
  mark(sweep, data.stops[stop]);
  mark(histograms, data.stops[stop]);
  mark(precision, recall, data.figures.precision[stop][index]);
  mark(roc, data.false_positive_rate[stop], recall);
}
