// Draws the floor, the walls, the items and the flags.

import { FADED, placeOf } from "fireteam/brush.js";

const SQUARES_ACROSS = 20;

export function drawFloor(brush, { width, height }) {
  brush.paint({ fill: brush.colours.floor }, (path) => path.rect(0, 0, width, height));
  const side = Math.max(width, height) / SQUARES_ACROSS;
  brush.paint({ stroke: brush.colours.grid }, (path) => {
    for (let x = side; x < width; x += side) path.rect(x, 0, 0, height);
    for (let y = side; y < height; y += side) path.rect(0, y, width, 0);
  });
}

export function drawWalls(brush, { solids, lines }) {
  for (const corners of solids) {
    brush.polygon(corners, { fill: brush.colours.solid, stroke: brush.colours.wall, width: 1.5 });
  }
  for (const points of lines) brush.line(points, { stroke: brush.colours.wall, width: 3 });
}

export function drawItems(brush, { game, frame, observer }) {
  const size = Math.max(game.radius * 1.2, 8 * brush.pixel);
  game.items.forEach((item, number) => {
    const place = [item.x, item.y];
    if (!item.there(frame)) {
      brush.circle(place, size, { stroke: brush.colours.wall, dash: [2, 3], alpha: FADED });
      return;
    }
    const isKnown = !observer || observer.knowsItem[number](frame);
    const style = isKnown
      ? { fill: brush.colours.solid, stroke: brush.colours.item }
      : { fill: brush.colours.floor, stroke: brush.colours.solid };
    brush.circle(place, size, style);
    const label = game.itemLabels[item.kind];
    const height = (label.length === 1 ? 1.7 : 0.95) * size;
    brush.text(place, label, height, isKnown ? brush.colours.item : brush.colours.dim);
  });
}

export function drawStands(brush, { game }) {
  game.flags.forEach((flag, side) => {
    const style = { stroke: brush.colours[game.sides[side].colour], width: 1.5, alpha: 0.7 };
    brush.circle(flag.stand, Math.max(game.radius * 2.2, 9 * brush.pixel), style);
  });
}

/** A carrier stands in a disc of the colour of the flag that it has. */
export function drawCarriers(brush, { game, frame }) {
  const radius = Math.max(game.radius * 2.6, 17 * brush.pixel);
  game.flags.forEach((flag, side) => {
    const carrier = game.agents[flag.carrier(frame)];
    if (!carrier) return;
    const [place, fill] = [placeOf(carrier, frame), brush.colours[game.sides[side].colour]];
    brush.circle(place, radius, { fill, alpha: 0.6 });
    brush.circle(place, radius, { stroke: brush.colours.ink, width: 2 });
  });
}

export function drawFlags(brush, { game, frame }) {
  game.flags.forEach((flag, side) => {
    const carrier = game.agents[flag.carrier(frame)];
    const size = Math.max(game.radius * 3, 15 * brush.pixel) * (carrier ? 1.4 : 1);
    const [x, ground] = placeOf(carrier ?? flag, frame);
    const foot = carrier ? ground - size / 3 : ground + size / 3;
    // A dropped flag leans.
    const top = [x + (flag.place(frame) === "dropped" ? size / 2 : 0), foot - size];
    const tip = [top[0] + size * 0.75, top[1] + size / 4];
    const cloth = [top, tip, [(x + top[0]) / 2, foot - size / 2]];
    brush.polygon(cloth, {
      fill: brush.colours[game.sides[side].colour],
      stroke: brush.colours.floor,
    });
    brush.line([[x, foot], top], { stroke: brush.colours.ink, width: 1.5 });
  });
}
