// The canvas: its size, the order of its layers, and clicks on it.

import {
  bodySize,
  drawAgents,
  drawGraves,
  drawLabels,
  drawMemories,
  drawTrails,
} from "fireteam/agents.js";
import { Brush, placeOf } from "fireteam/brush.js";
import { drawCones } from "fireteam/cones.js";
import { PAPER, SCREEN } from "fireteam/palettes.js";
import {
  drawCarriers,
  drawFlags,
  drawFloor,
  drawItems,
  drawStands,
  drawWalls,
} from "fireteam/scenery.js";
import { drawShots } from "fireteam/shots.js";
import { drawHealing, drawSignals } from "fireteam/teamwork.js";
import { drawPlaced } from "fireteam/traced.js";

// A finger on a moving target needs room.
const BODIES_WITHIN_REACH = 3;
const LAYERS = [
  drawCones,
  (brush, { game }) => drawWalls(brush, game.map),
  drawStands,
  drawItems,
  drawTrails,
  drawShots,
  drawGraves,
  drawMemories,
  drawHealing,
  drawSignals,
  drawCarriers,
  drawLabels,
  drawAgents,
  drawFlags,
];

function draw(canvas, player, colours = SCREEN) {
  if (!canvas.clientWidth) return;
  const { map } = player.game;
  const context = canvas.getContext("2d");
  context.setTransform(canvas.width / map.width, 0, 0, canvas.height / map.height, 0, 0);
  context.lineCap = "round";
  context.lineJoin = "round";
  const brush = new Brush(context, colours, map.width, canvas.clientWidth);
  drawFloor(brush, map);
  for (const layer of player.game.isTraced ? [drawPlaced] : LAYERS) layer(brush, player);
}

function agentAt(canvas, event, { game, frame }) {
  const pixel = game.map.width / canvas.clientWidth;
  const distances = game.agents.map((agent) => {
    const [x, y] = agent.x ? placeOf(agent, frame) : [Infinity, Infinity];
    return Math.hypot(x - event.offsetX * pixel, y - event.offsetY * pixel);
  });
  const least = Math.min(...distances);
  const isWithinReach = least <= BODIES_WITHIN_REACH * bodySize(game, pixel);
  return isWithinReach ? game.agents[distances.indexOf(least)] : null;
}

export function connectField(root, player) {
  const canvas = root.querySelector("canvas");
  canvas.parentNode.hidden = !player.game.map;
  if (!player.game.map) return;
  root.style.setProperty("--aspect", player.game.map.width / player.game.map.height);
  new ResizeObserver(() => {
    canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
    canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
    draw(canvas, player);
  }).observe(canvas);
  canvas.addEventListener("click", (event) => player.select(agentAt(canvas, event, player)));
  player.onChange(() => draw(canvas, player));
  window.addEventListener("beforeprint", () => {
    player.pauseAt(player.frame);
    draw(canvas, player, PAPER);
  });
  window.addEventListener("afterprint", () => draw(canvas, player));
}
