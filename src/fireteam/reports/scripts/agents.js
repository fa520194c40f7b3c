// Draws the agents: trails, bodies, graves, and where the selected one remembers the others.

import { FADED, placeOf, toward } from "fireteam/brush.js";

const TRAIL_UPDATES = 120;
const TRAIL_PIECES = 12;

export function bodySize(game, pixel) {
  return Math.max(game.radius, 8 * pixel);
}

export function drawBody(brush, agent, place, size, style) {
  if (agent.colour === "blue") brush.circle(place, size, style);
  else brush.square(place, size * 0.95, style);
}

export function drawBadge(brush, { badge }, place, size, colour) {
  brush.text(place, badge, size * (badge.length > 1 ? 1.1 : 1.4), colour);
}

export function drawTrails(brush, player, bodies = player.game.agents, span = TRAIL_UPDATES) {
  const { update } = player;
  const frames = Array.from({ length: TRAIL_PIECES + 1 }, (_, piece) =>
    player.frameAt(update - (piece * span) / TRAIL_PIECES),
  );
  for (const agent of bodies) {
    const stroke = brush.colours[agent.colour];
    for (let piece = 0; piece < TRAIL_PIECES; piece++) {
      const ends = frames.slice(piece, piece + 2);
      if (!ends.every(agent.alive)) break;
      const points = ends.map((frame) => placeOf(agent, frame));
      brush.line(points, { stroke, width: 2, alpha: 0.55 * (1 - piece / TRAIL_PIECES) });
    }
  }
}

/** A dotted line joins the selected agent's grave to where its killer stood. */
function drawKiller(brush, player, size) {
  const { game, frame, agent } = player;
  const then = player.lastFrameAlive(agent);
  const grave = placeOf(agent, frame);
  brush.circle(grave, size * 1.3, { stroke: brush.colours.ink, width: 2 });
  if (!agent.alive(then)) return;
  const killer = game.agents[agent.death.killer(frame)];
  const stroke = brush.colours[killer.colour];
  brush.line([placeOf(killer, then), grave], { stroke, width: 1.5, dash: [1, 4] });
  brush.circle(placeOf(killer, then), size / 3, { fill: stroke });
}

export function drawGrave(brush, agent, place, size) {
  const stroke = brush.colours[agent.colour];
  for (const angle of [Math.PI / 4, -Math.PI / 4]) {
    const ends = [-0.8, 0.8].map((reach) => toward(place, angle, reach * size));
    brush.line(ends, { stroke, width: 2.5 });
  }
  brush.label(toward(place, 0, size * 2.1), agent.badge, size * 1.4, stroke);
}

export function drawGraves(brush, player) {
  const { game, frame } = player;
  const size = bodySize(game, brush.pixel);
  for (const agent of game.agents.filter((each) => !each.alive(frame))) {
    if (agent === player.agent) drawKiller(brush, player, size);
    drawGrave(brush, agent, placeOf(agent, frame), size);
  }
}

export function drawMemories(brush, { game, frame, observer }) {
  const size = bodySize(game, brush.pixel);
  observer?.memories.forEach((memory, number) => {
    if (memory.knowledge(frame) !== "remembered") return;
    const other = game.agents[number];
    const [place, stroke] = [placeOf(memory, frame), brush.colours[other.colour]];
    drawBody(brush, other, place, size, { fill: brush.colours.floor, stroke, dash: [3, 3] });
    drawBadge(brush, other, place, size, stroke);
  });
}

function drawHealth(brush, [x, y], size, share, alpha) {
  const bar = (part) => (path) =>
    path.rect(x - size * 1.3, y - size * 1.9, size * 2.6 * part, size * 0.36);
  brush.paint({ fill: brush.colours.solid, alpha }, bar(1));
  brush.paint({ fill: brush.colours.ink, alpha }, bar(share));
}

export function isCarrier(game, agent, frame) {
  return game.flags.some((flag) => game.agents[flag.carrier(frame)] === agent);
}

/** A carrier runs home, whatever its role. */
function roleOf(game, agent, frame) {
  return isCarrier(game, agent, frame) ? "carrier" : agent.role?.(frame);
}

export function drawLabels(brush, { game, frame }) {
  const size = bodySize(game, brush.pixel);
  // A carrier's words come first, in case there is no room for all.
  const inOrder = game.agents.toSorted(
    (one, other) => isCarrier(game, other, frame) - isCarrier(game, one, frame),
  );
  for (const agent of inOrder.filter((each) => each.alive(frame))) {
    // A small field has no room for classes and roles, which the cards also give.
    const kinds = brush.isCramped ? [] : [agent.className, roleOf(game, agent, frame)];
    const words = [...kinds, game.itemLabels[agent.weapon(frame)]].filter(Boolean).join(" ");
    const place = toward(placeOf(agent, frame), Math.PI / 2, size * 2.1);
    const label = [place, words, size * 1.25];
    if (words && brush.hasRoomFor(...label)) brush.label(...label, brush.colours.item);
  }
}

export function drawAgents(brush, { game, frame, observer }) {
  const size = bodySize(game, brush.pixel);
  game.agents.forEach((agent, number) => {
    if (!agent.alive(frame)) return;
    const place = placeOf(agent, frame);
    const body = (scale, style) => drawBody(brush, agent, place, size * scale, style);
    const isUnknown =
      agent !== observer && observer?.memories[number].knowledge(frame) === "unknown";
    const alpha = isUnknown ? FADED : 1;
    const barrel = [size, size * 1.7].map((reach) => toward(place, agent.facing(frame), reach));
    brush.line(barrel, { stroke: brush.colours.ink, width: 2.5, alpha });
    body(1, { fill: brush.colours.floor });
    body(1, { fill: brush.colours[agent.colour], alpha });
    if (agent === observer) body(1.25, { stroke: brush.colours.ink, width: 2 });
    drawBadge(brush, agent, place, size, isUnknown ? brush.colours.item : brush.colours.floor);
    drawHealth(brush, place, size, agent.health(frame) / agent.fullHealth, alpha);
  });
}
