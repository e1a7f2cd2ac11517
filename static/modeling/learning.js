// The learning curve, with its interval as a band.

import { plot } from "./plot.js";

document.getElementById("curve-job")?.addEventListener("job-ended", () => location.reload());

const chart = document.getElementById("chart-learning");

if (chart) {
  const { points, baseline } = JSON.parse(document.getElementById("curve-data").textContent);
  const x = points.map((point) => point.labels);
  const edge = (side) => ({ x, y: points.map((point) => point.interval[side]), mode: "lines", line: { width: 0 }, hoverinfo: "skip" });
  plot(chart, (colours) => ({
    traces: [
      edge(0),
      { ...edge(1), fill: "tonexty", fillcolor: "rgba(128, 128, 128, 0.2)" },
      { x, y: x.map(() => baseline), mode: "lines", line: { color: colours.muted, dash: "dot", width: 1.5 }, hoverinfo: "skip" },
      {
        x,
        y: points.map((point) => point.macro_f1),
        mode: "lines+markers",
        line: { color: colours.text, width: 2 },
        marker: { size: 7 },
        hovertemplate: "%{x:,d}: %{y:.3f}<extra></extra>",
      },
    ],
    x: { rangemode: "tozero", tickformat: ",d", showgrid: false },
    y: { nticks: 6, tickformat: ".2f" },
  }));
}
