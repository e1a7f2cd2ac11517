// Two runs' curves, one over the other.

import { UNIT, chance, hover, line } from "./curves.js";
import { plain, plot } from "./plot.js";

const byId = (id) => document.getElementById(id);

function draw() {
  if (!byId("curves-data")) return;
  const curves = JSON.parse(byId("curves-data").textContent);
  const names = [...document.querySelectorAll("[data-run]")].map((key) => plain(key.textContent));
  const colour = byId("curves").dataset.colour;
  const overlay = (chart, points, more) =>
    plot(chart, (colours) => {
      const styles = [{ color: colour, width: 2.5 }, { color: colours.text, width: 1.25, dash: "5px,4px" }];
      const lines = curves.map((curve, at) => line(...points(curve), styles[at], { name: names[at], ...hover(chart) }));
      return { traces: [...more(colours), ...lines], x: UNIT, y: UNIT };
    });
  overlay(byId("chart-precision"), (curve) => [curve.recall, curve.precision], () => []);
  overlay(
    byId("chart-roc"),
    (curve) => [[0, ...curve.false_positive_rate], [0, ...curve.recall]],
    (colours) => [chance([0, 1], colours)],
  );
}

addEventListener("htmx:afterSettle", draw);
draw();
