// A small chart of one sensor's readings over a whole game, which shows how a decision came about.

import { element } from "fireteam/elements.js";

const TRUTHS = { yes: 1, no: 0 };

/** `text` gives a frame's reading as it is shown. One that is no number leaves a gap. */
export function chartOf(text, frames, last) {
  const values = frames.map((frame) => TRUTHS[text(frame)] ?? Number.parseFloat(text(frame)));
  const known = values.filter(Number.isFinite);
  const least = Math.min(0, ...known);
  const span = Math.max(0, ...known) - least || 1;
  const steps = values.map((value, at) => {
    if (!Number.isFinite(value)) return "";
    const height = (1 - (value - least) / span).toFixed(3);
    const move = Number.isFinite(values[at - 1]) ? "L" : "M";
    return `${move}${frames[at]} ${height}H${frames[at + 1] ?? frames[at] + 1}`;
  });
  const chart = element("span", "readings");
  const box = `viewBox="0 0 ${last} 1" preserveAspectRatio="none"`;
  chart.innerHTML = `<svg ${box} aria-hidden="true"><path d="${steps.join("")}"/></svg>`;
  return chart;
}
