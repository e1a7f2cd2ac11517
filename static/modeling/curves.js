// What the charts of precision, recall and the like have in common.

// A little room, so that a line along an edge is not cut in half.
export const PAD = 0.015;
export const UNIT = { range: [-PAD, 1 + PAD], dtick: 0.2 };

export const line = (x, y, style, more) => ({ x, y, mode: "lines", line: { simplify: false, ...style }, ...more });
export const chance = (y, colours) => line([0, 1], y, { color: colours.muted, width: 1, dash: "dot" }, { hoverinfo: "skip" });
export const hover = ({ dataset }) => ({ hovertemplate: `${dataset.x} %{x}<br>${dataset.y} %{y}<extra></extra>` });
