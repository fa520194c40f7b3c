// A lane for each agent of a user's game, with its actions over time, and a list of the marks.

import { badge, element, moment } from "fireteam/elements.js";
import { SCREEN } from "fireteam/palettes.js";

// These are after Okabe and Ito, and light enough for dark text.
const COLOURS = ["#56b4e9", "#f0a020", "#5fd6a8", "#f0e442", "#e39ac4", "#f26b43", "#c9d3e0"];

function colourOf(index) {
  return COLOURS[index] ?? `hsl(${index * 137.5} 55% 76%)`;
}

function addLane(lanes, player, agent, actions) {
  const { game, last } = player;
  const strip = element("div", "strip");
  agent.stretches.forEach(([action, since], index) => {
    if (action === null) return;
    const until = agent.stretches[index + 1]?.[1] ?? agent.leaves;
    const stretch = strip.appendChild(element("span", "stretch", action));
    stretch.title = `${agent.name}: ${action}, from ${moment(game, since)}`;
    stretch.style.left = `${(100 * since) / last}%`;
    stretch.style.width = `${(100 * (until - since)) / last}%`;
    stretch.style.background = colourOf(actions.indexOf(action));
  });
  strip.addEventListener("click", ({ clientX }) => {
    const { left, width } = strip.getBoundingClientRect();
    player.pauseAt(Math.round((last * (clientX - left)) / width));
  });
  const button = element("button", "", badge(agent));
  button.title = button.ariaLabel = agent.name;
  const lane = lanes.appendChild(element("div", "lane", button, strip));
  lane.addEventListener("click", () => player.select(agent));
  player.onChange(() => {
    button.ariaPressed = agent === player.agent;
  });
}

function listOfMarks(player) {
  const { game } = player;
  const rows = game.events.map(({ update, text }) => {
    const row = element("button", "", element("span", "soft", moment(game, update)), text);
    row.addEventListener("click", () => player.pauseAt(update));
    return row;
  });
  return element("div", "events", ...rows);
}

export function connectLanes(root, player) {
  const { game, lineup } = player;
  const lanes = root.querySelector(".lanes");
  const taken = lineup.flatMap((agent) => agent.stretches.map(([action]) => action));
  const actions = [...new Set(taken.filter(Boolean))].sort();
  for (const agent of lineup) addLane(lanes, player, agent, actions);
  root.style.setProperty("--lanes", lineup.length);
  player.onChange(() => lanes.style.setProperty("--now", player.frame / player.last));
  const keys = actions.map((action, index) => {
    const key = element("span", "stretch", action);
    key.style.background = colourOf(index);
    return key;
  });
  for (const [kind, colour] of new Map(game.others.map((other) => [other.kind, other.colour]))) {
    const swatch = element("span", "swatch");
    swatch.style.background = SCREEN[colour];
    keys.push(element("span", "kind", swatch, kind));
  }
  root.querySelector(".roster").replaceWith(element("p", "key", ...keys), listOfMarks(player));
  if (game.notice) lanes.before(element("p", "cut", game.notice));
}
