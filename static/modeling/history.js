// The chart of F1 across runs. A project with one run has none.

import { plain, plot } from "./plot.js";

const chart = document.getElementById("chart-history");

if (chart) {
  const runs = JSON.parse(document.getElementById("history-data").textContent);
  const x = runs.numbers;
  const describe = (colours) => ({
    traces: [
      ...runs.labels.map(({ name, colour, f1 }) => (
        { x, y: f1, name: plain(name), mode: "lines+markers", line: { color: colour, width: 1.25 }, marker: { size: 5 } }
      )),
      {
        x,
        y: runs.macro_f1,
        name: chart.dataset.macro,
        mode: "lines+markers",
        line: { color: colours.text, width: 2 },
        marker: { size: 7 },
        hovertemplate: "%{y:.3f}",
        error_y: {
          array: runs.intervals.map(([, high], at) => high - runs.macro_f1[at]),
          arrayminus: runs.intervals.map(([low], at) => runs.macro_f1[at] - low),
          color: colours.muted,
          thickness: 1,
          width: 3,
        },
      },
      {
        x,
        y: runs.macro_f1.map((value, at) => (runs.active[at] ? value : null)),
        mode: "markers",
        marker: { symbol: "circle-open", size: 16, color: colours.text },
        hoverinfo: "skip",
      },
    ],
    x: { dtick: Math.ceil(x.length / 10), hoverformat: "d", showgrid: false },
    y: { nticks: 5, tickformat: ".2f" },
    layout: { hovermode: "x unified" },
  });
  plot(chart, describe, (point) => location.assign(runs.addresses[point.pointIndex]));
}
