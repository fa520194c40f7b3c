// The marks above the slider. Deaths have a row of their own, in which no two overlap.

import { element, moment } from "fireteam/elements.js";

const WIDEST = 14;
// However many deaths there are, they leave some of their row empty, so each stays near its time.
const MOST_OF_THE_ROW = 0.8;

/** Moves rising places as little as it can, so that they are `gap` apart and within the width. */
function spaced(places, gap, width) {
  const groups = [];
  for (const place of places) {
    let group = { first: place, size: 1 };
    const fit = () => Math.max(Math.min(group.first, width - (group.size - 1) * gap), 0);
    while (groups.length && groups.at(-1).start + groups.at(-1).size * gap > fit()) {
      const { first, size } = groups.pop();
      const total = first * size + (group.first - size * gap) * group.size;
      group = { first: total / (size + group.size), size: size + group.size };
    }
    groups.push({ ...group, start: fit() });
  }
  return groups.flatMap(({ start, size }) =>
    Array.from({ length: size }, (_, index) => start + index * gap),
  );
}

function nearestTo({ clientX, clientY }, marks) {
  const distances = marks.map((mark) => {
    const { x, y, width, height } = mark.getBoundingClientRect();
    return Math.hypot(x + width / 2 - clientX, y + height / 2 - clientY);
  });
  return distances.indexOf(Math.min(...distances));
}

export function connectMarks(root, player) {
  const { game } = player;
  const strip = root.querySelector(".marks");
  const deaths = [];
  const marks = game.events.map((event) => {
    const mark = element("span", `mark ${event.kind} ${game.sides[event.side].colour}`);
    const share = player.frameAfter(event.update) / player.last;
    mark.title = `${moment(game, event.update)}: ${event.text}`;
    mark.style.left = `${100 * share}%`;
    if (event.kind === "kill") {
      mark.dataset.badge = game.agents[event.victim].badge;
      deaths.push({ mark, share });
    }
    return strip.appendChild(mark);
  });
  const layOut = () => {
    const width = strip.clientWidth;
    const gap = Math.min(WIDEST, (MOST_OF_THE_ROW * width) / deaths.length);
    const wanted = deaths.map(({ share }) => share * width);
    spaced(wanted, gap, width).forEach((left, index) => {
      Object.assign(deaths[index].mark.style, { left: `${left}px`, width: `${gap}px` });
    });
  };
  new ResizeObserver(layOut).observe(strip);
  // Marks are too small for a finger, so a click anywhere on their strip goes to the nearest.
  strip.addEventListener("click", (click) => {
    const { target } = click;
    const event = game.events[target === strip ? nearestTo(click, marks) : marks.indexOf(target)];
    if (!event) return;
    player.pauseAt(player.frameAfter(event.update));
    if (event.kind === "kill") player.select(game.agents[event.victim]);
  });
}
