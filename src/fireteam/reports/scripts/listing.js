// A tree's text, in which the ways to some actions are lit. A large tree folds the rest away.

import { element } from "fireteam/elements.js";

const MOST_LINES_UNFOLDED = 14;

export class Listing {
  #box;
  #lines;
  #rows;
  #refold = element("button", "refold", "Fold the unlit branches");
  #opened = new Set();
  #way = new Set();
  #actions = null;

  /** Fills the box. `decorate` is given each line's row and number, and may add to the row. */
  constructor(box, lines, decorate = () => {}) {
    this.#box = box;
    this.#lines = lines;
    this.#rows = lines.map(({ indent, tokens }, number) => {
      const words = tokens.map(([text, kind]) => element("span", kind, text));
      const row = element("div", "line", element("span", "verdict"), element("code", "", ...words));
      row.style.setProperty("--indent", indent);
      decorate(row, number);
      return row;
    });
    this.#refold.addEventListener("click", () => {
      this.#opened.clear();
      this.#fold();
    });
    box.classList.toggle("large", lines.length > MOST_LINES_UNFOLDED);
    box.replaceChildren(this.#refold, ...this.#rows);
  }

  /** Lights the way from the first line to each of these. */
  light(actions) {
    if (String(actions) === this.#actions) return;
    this.#actions = String(actions);
    this.#way.clear();
    for (const action of actions) {
      for (let line = action; line !== null; line = this.#lines[line].parent) this.#way.add(line);
    }
    this.#rows.forEach((row, line) => {
      row.classList.toggle("way", this.#way.has(line));
      row.classList.toggle("fires", actions.includes(line));
    });
    this.#fold();
    if (actions.length) this.#keepInSight(this.#rows[actions[0]]);
  }

  #fold() {
    for (const button of this.#box.querySelectorAll(".fold")) button.remove();
    for (const row of this.#rows) row.classList.remove("folded");
    this.#refold.hidden = this.#opened.size === 0;
    if (!this.#box.classList.contains("large") || this.#way.size === 0) return;
    // A button is as tall as a line, so nothing is gained by folding just one.
    for (const run of this.#unlitRuns().filter(({ length }) => length > 1)) {
      for (const line of run) this.#rows[line].classList.add("folded");
      this.#rows[run[0]].before(this.#opener(run));
    }
  }

  #unlitRuns() {
    const runs = [[]];
    for (const line of this.#rows.keys()) {
      if (this.#way.has(line) || this.#opened.has(line)) runs.push([]);
      else runs.at(-1).push(line);
    }
    return runs;
  }

  #opener(run) {
    const button = element("button", "fold", `⋯ ${run.length} lines`);
    button.style.setProperty("--indent", this.#lines[run[0]].indent);
    button.addEventListener("click", () => {
      for (const line of run) this.#opened.add(line);
      this.#fold();
    });
    return button;
  }

  #keepInSight(row) {
    const box = this.#box;
    const margin = Math.min(2 * row.offsetHeight, (box.clientHeight - row.offsetHeight) / 2);
    const lowest = row.offsetTop + row.offsetHeight + margin - box.clientHeight;
    box.scrollTop = Math.min(Math.max(box.scrollTop, lowest), row.offsetTop - margin);
  }
}
