// Small helpers for building the page. Text only ever goes in as text.

export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/** Leaves equal text alone, so that a selection in it survives the next frame. */
export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

/** Words a span of time. */
export function seconds(game, updates) {
  return `${(updates / game.updatesPerSecond).toFixed(1)} s`;
}

/** Words a moment as the tables do, in seconds since the game began. Each update differs. */
export function moment(game, update) {
  if (!game.clock) return `${(update / game.updatesPerSecond).toFixed(2)} s`;
  const { start, step, unit } = game.clock;
  const time = start + update * step;
  return unit === "s" ? `${time.toFixed(2)} s` : `${unit || "time"} ${Number(time.toPrecision(7))}`;
}

export function badge(agent) {
  return element("span", `badge ${agent.colour}`, agent.badge);
}
