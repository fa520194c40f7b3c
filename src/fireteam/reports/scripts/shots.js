// Draws shots, from where the engine began and ended each.

const UPDATES_TO_FADE = 14;
const TAIL_UPDATES = 2.5;

export function drawShots(brush, { game, update }) {
  for (const [firedAt, endedAt, kind, shooter, startX, startY, endX, endY] of game.shots) {
    if (firedAt > update) break;
    if (update >= endedAt + UPDATES_TO_FADE) continue;
    const { pellets, instant, blast } = game.weapons[kind];
    const stroke = brush.colours[game.agents[shooter].colour];
    const alpha = 1 - Math.max(update - endedAt, 0) / UPDATES_TO_FADE;
    const placeAt = (when) => {
      const share = Math.min(Math.max((when - firedAt) / Math.max(endedAt - firedAt, 1), 0), 1);
      return [startX + share * (endX - startX), startY + share * (endY - startY)];
    };
    if (instant) {
      const style = pellets > 1 ? { width: 0.7, alpha: alpha / 2 } : { width: 2.5, alpha };
      brush.line([placeAt(firedAt), placeAt(update)], { stroke, ...style });
    } else if (update < endedAt) {
      brush.line([placeAt(update - TAIL_UPDATES), placeAt(update)], { stroke, width: 2 });
      if (blast) brush.circle(placeAt(update), 3 * brush.pixel, { fill: brush.colours.ink });
    }
    if (blast && update >= endedAt) {
      brush.circle([endX, endY], blast, {
        fill: stroke,
        stroke: brush.colours.ink,
        alpha: alpha / 2,
      });
    }
  }
}
