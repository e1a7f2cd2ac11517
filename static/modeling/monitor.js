// The live filter's charts over time.

import { plain, plot } from "./plot.js";

const BLUE = "#0072b2";
const data = document.getElementById("periods");

if (data) {
  const all = JSON.parse(data.textContent);
  // A young filter is not squeezed into the right-hand edge.
  const periods = all.slice(Math.min(Math.max(all.findIndex((period) => period.posts), 0), Math.max(all.length - 7, 0)));
  const { byHour } = document.querySelector(".monitor-charts").dataset;
  // Without the offset, Plotly shows the server's own clock.
  const x = periods.map((period) => period.start.slice(0, 19));
  const half = byHour ? 1_800_000 : 43_200_000;
  const range = [Date.parse(`${x[0]}Z`) - half, Date.parse(`${x.at(-1)}Z`) + half].map((time) => new Date(time).toISOString());
  const time = { type: "date", range, tickformat: byHour ? "%H:%M" : "%m/%d", hoverformat: byHour ? "%m/%d %H:%M" : "%Y-%m-%d", nticks: 7, showgrid: false };
  const percent = { tickformat: "~%", hoverformat: ".1%" };
  const line = (read) => ({ y: periods.map(read), mode: "lines+markers", line: { color: BLUE, width: 2 }, marker: { size: 5 } });
  const dotted = (read, { muted }) => ({ ...line(read), line: { color: muted, width: 1.5, dash: "dot" }, marker: { size: 3 } });
  const share = (name, { muted }) => ({
    ...line((period) => period[name]?.value ?? null),
    error_y: {
      array: periods.map(({ [name]: each }) => each && each.high - each.value),
      arrayminus: periods.map(({ [name]: each }) => each && each.value - each.low),
      color: muted,
      thickness: 1,
      width: 2,
    },
  });
  const minutes = (seconds) => (seconds === null ? null : seconds / 60);

  // Each gives its y axis, its own trace and perhaps a second one.
  const charts = {
    volume: () => [{ hoverformat: ",d" }, { y: periods.map((period) => period.posts), type: "bar", marker: { color: BLUE } }],
    held: (colours) => [percent, line((period) => period.held_share), dotted(({ watched, posts }) => (watched ? watched / posts : null), colours)],
    overturned: (colours) => [percent, share("overturned", colours)],
    missed: (colours) => [percent, share("missed", colours)],
    wait: (colours) => [{ hoverformat: ".1f" }, line((period) => minutes(period.median_wait)), dotted((period) => minutes(period.longest_wait), colours)],
    drift: (colours, { run }) => [
      {},
      line((period) => period.drift),
      { ...dotted((period) => period.mean_risk, colours), text: periods.map((period) => (period.run ? `${plain(run)} ${period.run}` : "")) },
    ],
  };
  for (const [name, make] of Object.entries(charts)) {
    const chart = document.getElementById(`chart-${name}`);
    plot(chart, (colours) => {
      const [y, ...traces] = make(colours, chart.dataset);
      const names = [chart.dataset.name, chart.dataset.other];
      const top = Math.max(...traces.flatMap(({ y, error_y }) => y.map((value, at) => value + (error_y?.array[at] ?? 0)))) || 1;
      return {
        traces: traces.map((trace, at) => ({ x, name: plain(names[at]), ...trace })),
        x: time,
        y: { range: [-0.03 * top, 1.1 * top], nticks: 5, ...y },
        layout: { hovermode: "x unified" },
      };
    });
  }
}
