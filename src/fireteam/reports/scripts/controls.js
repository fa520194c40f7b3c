// The buttons and the keys.

import { setText } from "fireteam/elements.js";
import { SPEEDS } from "fireteam/player.js";

const KEYS = {
  " ": "toggle",
  ArrowLeft: "back",
  ArrowRight: "forward",
  "Shift ArrowLeft": "secondBack",
  "Shift ArrowRight": "secondForward",
  Home: "start",
  End: "end",
  p: "previousEvent",
  n: "nextEvent",
  "-": "slower",
  "+": "faster",
  "=": "faster",
  a: "nextAgent",
  Escape: "nobody",
};

function actionsOn(player) {
  const { game, lineup } = player;
  const events = game.events.map((event) => player.frameAfter(event.update));
  // With lanes, each change of the selected agent's action counts as an event too.
  const marked = () => [...events, ...(player.agent?.stretches ?? []).map(([, frame]) => frame)];
  const before = () => marked().filter((frame) => frame < player.frame);
  const after = () => marked().filter((frame) => frame > player.frame);
  const skip = (updates) => player.pauseAt(player.frameAt(player.update + updates));
  const shiftSpeed = (by) => player.setSpeed(SPEEDS[SPEEDS.indexOf(player.speed) + by]);
  return {
    toggle: () => player.toggle(),
    back: () => player.pauseAt(player.frame - 1),
    forward: () => player.pauseAt(player.frame + 1),
    secondBack: () => skip(-game.updatesPerSecond),
    secondForward: () => skip(game.updatesPerSecond),
    start: () => player.pauseAt(0),
    end: () => player.pauseAt(player.last),
    previousEvent: () => player.pauseAt(Math.max(0, ...before())),
    nextEvent: () => player.pauseAt(Math.min(player.last, ...after())),
    slower: () => shiftSpeed(-1),
    faster: () => shiftSpeed(1),
    nextAgent: () => player.select(lineup[(lineup.indexOf(player.agent) + 1) % lineup.length]),
    nobody: () => player.select(null),
  };
}

function actionForKey(event, actions, player) {
  if (event.ctrlKey || event.metaKey || event.altKey) return null;
  // Whoever moves about with Tab expects the space bar to press what has the focus.
  if (event.key === " " && event.target.matches("button, summary")) return null;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const numbered = player.lineup.find((agent) => String(agent.number) === key);
  if (numbered) return () => player.select(numbered);
  return actions[(event.shiftKey && KEYS[`Shift ${key}`]) || KEYS[key]];
}

/** `keyboard` is the element whose key presses count: the whole page, or this viewer alone. */
export function connectControls(root, keyboard, player) {
  const actions = actionsOn(player);
  for (const button of root.querySelectorAll("[data-action]")) {
    button.addEventListener("click", actions[button.dataset.action]);
  }
  keyboard.addEventListener("keydown", (event) => {
    const action = actionForKey(event, actions, player);
    if (!action) return;
    event.preventDefault();
    action();
  });
  // After a click with a pointer, the space bar should play, and not press that button again.
  root.addEventListener("click", (event) => {
    if (event.detail > 0 && !event.target.closest("select")) root.focus({ preventScroll: true });
  });

  const speed = root.querySelector(".speed");
  speed.append(...SPEEDS.map((value) => new Option(`${value}×`, value)));
  speed.addEventListener("change", () => player.setSpeed(Number(speed.value)));
  const toggle = root.querySelector(".toggle");
  player.onChange(() => {
    if (Number(speed.value) !== player.speed) speed.value = player.speed;
    setText(toggle, player.playing ? "Pause" : "Play");
  });
}
