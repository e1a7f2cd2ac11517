// Plotly in the page's look. It is several megabytes, so it loads only once the figures are on screen.

const MARGIN = { l: 46, r: 10, t: 10, b: 38 };
const FILE = { width: 720, height: 440, margin: { l: 64, r: 24, t: 24, b: 56 } };
const MOST_IN_LEGEND = 12;
const redraws = new Map();
let loading;

function plotly() {
  return (loading ??= new Promise((resolve, reject) => {
    const script = document.createElement("script");
    script.src = document.querySelector("meta[name=plotly]").content;
    script.onload = () => resolve(window.Plotly);
    script.onerror = reject;
    document.head.append(script);
  }));
}

/** Plotly reads its strings as a kind of HTML. */
export const plain = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

// Plotly cannot read light-dark(), so an element resolves each colour.
function palette(scheme = "") {
  const probe = document.body.appendChild(document.createElement("span"));
  probe.style.colorScheme = scheme;
  const colours = {};
  for (const name of ["text", "muted", "line", "surface"]) {
    probe.style.color = `var(--${name})`;
    colours[name] = getComputedStyle(probe).color;
  }
  probe.remove();
  return colours;
}

function figure(chart, describe, colours, size = 11) {
  const { traces, x, y, layout } = describe(colours);
  const axis = (title, settings) => ({
    title: { text: plain(title ?? ""), standoff: 6, font: { size } },
    fixedrange: true,
    zeroline: false,
    gridcolor: colours.line,
    hoverformat: ".3f",
    ...settings,
  });
  return {
    data: traces,
    layout: {
      margin: { ...MARGIN, autoexpand: false },
      font: { family: getComputedStyle(chart).fontFamily, size, color: colours.muted },
      paper_bgcolor: "rgba(0,0,0,0)",
      plot_bgcolor: "rgba(0,0,0,0)",
      hoverlabel: { bgcolor: colours.surface, bordercolor: colours.line, font: { color: colours.text }, namelength: 30 },
      showlegend: false,
      xaxis: axis(chart.dataset.x, x),
      yaxis: axis(chart.dataset.y, y),
      ...layout,
    },
  };
}

// A file has no page around it, so it is drawn afresh: on white, at one size, and with a legend of its own.
function download(chart, describe, format) {
  const colours = palette("light");
  const { data, layout } = figure(chart, describe, colours, 14);
  const named = data.filter((trace) => trace.name).length;
  const file = {
    data: data.map((trace) => ({ showlegend: Boolean(trace.name), ...trace })),
    layout: { ...layout, margin: FILE.margin, paper_bgcolor: colours.surface, showlegend: named > 1 && named <= MOST_IN_LEGEND },
  };
  const place = decodeURIComponent(location.pathname).split("/").filter(Boolean).slice(1);
  const filename = [...place, chart.id.replace(/^chart-/, "")].filter(Boolean).join("-");
  return window.Plotly.downloadImage(file, { format, filename, width: FILE.width, height: FILE.height, scale: format === "png" ? 3 : 1 });
}

function offerDownloads(chart, describe) {
  chart.querySelector(".downloads")?.remove();
  const buttons = Object.assign(document.createElement("span"), { className: "downloads" });
  for (const format of ["svg", "png"]) {
    const textContent = `↓ ${format.toUpperCase()}`;
    const onclick = () => download(chart, describe, format);
    buttons.append(Object.assign(document.createElement("button"), { type: "button", className: "quiet", textContent, onclick }));
  }
  chart.firstElementChild.after(buttons);
}

/** Draws in a `.chart`. `describe(colours)` gives {traces, x, y, layout}; `onClick` gets the point clicked. */
export async function plot(chart, describe, onClick) {
  const Plotly = await plotly();
  for (const old of redraws.keys()) {
    if (old.isConnected) continue;
    Plotly.purge(old.firstElementChild);
    redraws.delete(old);
  }
  if (!chart.isConnected) return;
  const { data, layout } = figure(chart, describe, palette());
  const canvas = chart.firstElementChild;
  await Plotly.react(canvas, data, layout, { displayModeBar: false, responsive: true });
  canvas.removeAllListeners("plotly_click");
  if (onClick) canvas.on("plotly_click", ({ points }) => onClick(points[0]));
  for (const [side, size] of Object.entries(MARGIN)) chart.style.setProperty(`--${side}`, `${size}px`);
  offerDownloads(chart, describe);
  chart.classList.add("drawn");
  redraws.set(chart, () => plot(chart, describe, onClick));
}

matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => redraws.forEach((redraw) => redraw()));
