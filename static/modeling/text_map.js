// The map of an attribution run's texts. A click on a text lists its author's misses.

import { plain, plot } from "./plot.js";

// There are more authors than colours, so a shape and a name tell them apart too.
const SHAPES = ["circle", "square", "diamond", "triangle-up", "triangle-down", "pentagon", "star"];
const MOST_NAMED = 40;

const authors = JSON.parse(document.getElementById("map-data").textContent);
const points = authors.flatMap((author, number) => author.points.map((point, at) => ({ ...point, author, number, at })));
const named = authors.length <= MOST_NAMED;
const bare = { visible: false };

const describe = (colours) => ({
  traces: [
    {
      x: points.map((point) => point.x),
      y: points.map((point) => point.y),
      mode: named ? "markers+text" : "markers",
      text: points.map((point) => (point.at && !point.missed ? "" : plain(point.author.name))),
      textposition: "top center",
      textfont: { color: colours.text },
      cliponaxis: false,
      hovertext: points.map((point) => plain(point.author.name)),
      hoverinfo: "text",
      marker: {
        size: named ? 11 : 7,
        color: points.map((point) => point.author.colour),
        symbol: points.map((point) => (point.missed ? "x" : SHAPES[point.number % SHAPES.length])),
        line: { width: 0.5, color: colours.surface },
      },
    },
  ],
  x: bare,
  y: bare,
  layout: { margin: { l: 24, r: 24, t: 16, b: 8 }, hovermode: "closest" },
});

plot(document.getElementById("text-map"), describe, ({ pointIndex }) => {
  location.href = `?${new URLSearchParams({ author: points[pointIndex].key })}#misses`;
});
