// The charts of a goal, drawn again whenever the form has fetched another.

import { plain, plot } from "./plot.js";
import { UNIT, chance, line } from "./curves.js";

const byId = (id) => document.getElementById(id);
const bars = (values, intervals, colours) => ({
  array: intervals.map(([, high], at) => high - values[at]),
  arrayminus: intervals.map(([low], at) => values[at] - low),
  color: colours.muted,
  thickness: 1,
  width: 3,
});

function drawTradeOff(chart, { colour, trade_off: curve, expected, own, share }) {
  const { x, y, threshold } = chart.dataset;
  const hover = `${x} %{x:.1f}<br>${y} %{y:.1f}`;
  const point = ({ flags, misses }, name, marker) => (
    { x: [flags.value], y: [misses.value], name: plain(name), mode: "markers", marker, hovertemplate: hover }
  );
  // The long tail, where nearly everything is flagged, would squeeze the part that matters.
  const reach = Math.min(1000, Math.max(2 * expected.flags.value, 1.2 * own.flags.value, 3000 * share));
  plot(chart, (colours) => ({
    traces: [
      line([0, ...curve.flags], [1000 * share, ...curve.misses], { color: colour, width: 2.5 }, {
        customdata: [1, ...curve.threshold],
        hovertemplate: `${hover}<br>${threshold} %{customdata:.3f}<extra></extra>`,
      }),
      point(own, chart.dataset.own, { symbol: "circle-open", size: 11, color: colours.text }),
      {
        ...point(expected, chart.dataset.chosen, { size: 10, color: colours.text }),
        error_x: bars([expected.flags.value], [expected.flags.interval], colours),
        error_y: bars([expected.misses.value], [expected.misses.interval], colours),
      },
    ],
    x: { range: [-0.015 * reach, 1.015 * reach] },
    y: { rangemode: "tozero" },
  }));
}

function drawCalibration(chart, { colour, bins }) {
  const column = (name) => bins.map((bin) => bin[name]);
  const { x, y, count } = chart.dataset;
  plot(chart, (colours) => ({
    traces: [
      chance([0, 1], colours),
      line(column("score"), column("share"), { color: colour, width: 2 }, {
        mode: "lines+markers",
        marker: { size: 7 },
        error_y: bars(column("share"), column("interval"), colours),
        customdata: column("count"),
        hovertemplate: `${x} %{x}<br>${y} %{y}<br>${count} %{customdata:,}<extra></extra>`,
      }),
    ],
    x: UNIT,
    y: UNIT,
  }));
}

function draw() {
  if (!byId("goal-data")) return;
  const data = JSON.parse(byId("goal-data").textContent);
  drawTradeOff(byId("chart-trade-off"), data);
  drawCalibration(byId("chart-calibration"), data);
}

// Changing a kind's number chooses that kind.
byId("goal-form").addEventListener("input", ({ target }) => {
  const radio = target.closest(".choice")?.querySelector("[type=radio]");
  if (radio) radio.checked = true;
});
addEventListener("htmx:afterSettle", ({ target }) => target.id === "goal-charts" && draw());
draw();
