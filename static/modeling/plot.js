// Plotly in the page's look. It is several megabytes, so it loads only once the figures are on screen.

const MARGIN = { l: 46, r: 10, t: 10, b: 38 };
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
function palette() {
  const probe = document.body.appendChild(document.createElement("span"));
  const colours = {};
  for (const name of ["text", "muted", "line", "surface"]) {
    probe.style.color = `var(--${name})`;
    colours[name] = getComputedStyle(probe).color;
  }
  probe.remove();
  return colours;
}

/** Draws in a `.chart`. `describe(colours)` gives {traces, x, y, layout}; `onClick` gets the point clicked. */
export async function plot(chart, describe, onClick) {
  const Plotly = await plotly();
  const colours = palette();
  const { traces, x, y, layout } = describe(colours);
  const axis = (title, settings) => ({
    title: { text: plain(title ?? ""), standoff: 6, font: { size: 11 } },
    fixedrange: true,
    zeroline: false,
    gridcolor: colours.line,
    hoverformat: ".3f",
    ...settings,
  });
  const canvas = chart.firstElementChild;
  await Plotly.react(
    canvas,
    traces,
    {
      margin: { ...MARGIN, autoexpand: false },
      font: { family: getComputedStyle(chart).fontFamily, size: 11, color: colours.muted },
      paper_bgcolor: "rgba(0,0,0,0)",
      plot_bgcolor: "rgba(0,0,0,0)",
      hoverlabel: { bgcolor: colours.surface, bordercolor: colours.line, font: { color: colours.text }, namelength: 30 },
      showlegend: false,
      xaxis: axis(chart.dataset.x, x),
      yaxis: axis(chart.dataset.y, y),
      ...layout,
    },
    { displayModeBar: false, responsive: true },
  );
  canvas.removeAllListeners("plotly_click");
  if (onClick) canvas.on("plotly_click", ({ points }) => onClick(points[0]));
  for (const [side, size] of Object.entries(MARGIN)) chart.style.setProperty(`--${side}`, `${size}px`);
  chart.classList.add("drawn");
  redraws.set(chart, () => plot(chart, describe, onClick));
}

matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => redraws.forEach((redraw) => redraw()));
