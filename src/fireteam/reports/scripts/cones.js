// Draws view cones. They end at walls, but only for the eye: what an agent sees is recorded.

import { placeOf, toward } from "fireteam/brush.js";

const RAYS_IN_A_CIRCLE = 360;

function distanceToWall([x, y], angle, sight, segments) {
  const [rayX, rayY] = [Math.cos(angle), Math.sin(angle)];
  let nearest = sight;
  for (const [[startX, startY], [endX, endY]] of segments) {
    const startSide = rayX * (startY - y) - rayY * (startX - x);
    const endSide = rayX * (endY - y) - rayY * (endX - x);
    if (startSide * endSide > 0) continue;
    const area = (startX - x) * (endY - startY) - (startY - y) * (endX - startX);
    const distance = area / (endSide - startSide);
    if (distance >= 0 && distance < nearest) nearest = distance;
  }
  return nearest;
}

export function drawCones(brush, { game, frame, agent: selected }) {
  const rays = Math.ceil((RAYS_IN_A_CIRCLE * game.fov) / (2 * Math.PI));
  for (const agent of game.agents.filter((each) => each.alive(frame))) {
    const [sight, colour] = [agent.sight, brush.colours[agent.colour]];
    const eye = placeOf(agent, frame);
    const edge = Array.from({ length: rays + 1 }, (_, ray) => {
      const angle = agent.facing(frame) + game.fov * (ray / rays - 0.5);
      return toward(eye, angle, distanceToWall(eye, angle, sight, game.map.segments));
    });
    // The others' cones fade with distance, or together they would hide the floor.
    const fading = brush.context.createRadialGradient(...eye, 0, ...eye, sight);
    fading.addColorStop(0, `${colour}ff`);
    fading.addColorStop(0.3, `${colour}60`);
    fading.addColorStop(1, `${colour}${agent === selected ? "50" : "18"}`);
    brush.polygon([eye, ...edge], { fill: fading, alpha: agent === selected ? 0.28 : 0.1 });
    if (agent === selected) brush.polygon([eye, ...edge], { stroke: colour, alpha: 0.45 });
  }
}
