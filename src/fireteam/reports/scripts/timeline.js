// The slider, its marks, the clock, and the latest event in words.

import { element, moment, setText } from "fireteam/elements.js";

const SECONDS_AN_EVENT_IS_TOLD = 4;

function connectSlider(slider, player) {
  slider.max = player.last;
  slider.addEventListener("input", () => player.seek(slider.valueAsNumber));
  slider.addEventListener("pointerdown", ({ button }) => player.hold(button === 0));
  // The pointer may be let go anywhere. A finger that starts to scroll the page cancels it.
  for (const end of ["pointerup", "pointercancel"]) {
    window.addEventListener(end, () => player.hold(false));
  }
  player.onChange(() => {
    slider.value = player.frame;
    slider.ariaValueText = moment(player.game, player.update);
  });
}

/** Marks are too small for a finger, so a click anywhere on their strip goes to the nearest. */
function connectMarks(strip, player) {
  const { game } = player;
  const marks = game.events.map((event) => {
    const mark = element("span", `mark ${event.kind} ${game.sides[event.side].colour}`);
    mark.title = `${moment(game, event.update)}: ${event.text}`;
    mark.style.left = `${(100 * player.frameAfter(event.update)) / player.last}%`;
    if (event.kind === "kill") mark.dataset.badge = game.agents[event.victim].badge;
    return strip.appendChild(mark);
  });
  const nearestTo = (x) => {
    const distances = marks.map((mark) => {
      const { left, right } = mark.getBoundingClientRect();
      return Math.abs((left + right) / 2 - x);
    });
    return distances.indexOf(Math.min(...distances));
  };
  strip.addEventListener("click", ({ target, clientX }) => {
    const event = game.events[target === strip ? nearestTo(clientX) : marks.indexOf(target)];
    if (!event) return;
    player.pauseAt(player.frameAfter(event.update));
    if (event.kind === "kill") player.select(game.agents[event.victim]);
  });
}

export function connectTimeline(root, player) {
  const { game } = player;
  connectSlider(root.querySelector(".slider"), player);
  connectMarks(root.querySelector(".marks"), player);
  const [clock, caption] = [".clock", ".caption"].map((part) => root.querySelector(part));
  player.onChange(() => {
    const { frame, update } = player;
    setText(clock, moment(game, update) + (game.isTraced ? "" : ` · update ${update}`));
    const latest = game.events.findLast((event) => event.update <= update);
    const isFresh = update - latest?.update < SECONDS_AN_EVENT_IS_TOLD * game.updatesPerSecond;
    setText(caption, (frame === player.last && game.ending) || (isFresh ? latest.text : ""));
  });
}
