// Healing and signals: who does which now, and how they are drawn.

import { bodySize } from "fireteam/agents.js";
import { placeOf, toward } from "fireteam/brush.js";

const UPDATES_IN_A_PULSE = 40;

export function patientOf(game, agent, frame) {
  return game.agents[agent.patient(frame)];
}

export function signalsOf(agent, frame) {
  return Object.keys(agent.signals).filter((name) => agent.signals[name](frame));
}

export function drawHealing(brush, { game, frame }) {
  const [size, stroke] = [bodySize(game, brush.pixel), brush.colours.healing];
  for (const healer of game.agents) {
    const patient = patientOf(game, healer, frame);
    if (!patient) continue;
    brush.line([placeOf(healer, frame), placeOf(patient, frame)], { stroke, width: 4 });
    brush.circle(placeOf(patient, frame), size * 1.5, { stroke, width: 2.5 });
  }
}

export function drawSignals(brush, { game, frame, update }) {
  const size = bodySize(game, brush.pixel);
  const pulse = (update % UPDATES_IN_A_PULSE) / UPDATES_IN_A_PULSE;
  for (const agent of game.agents) {
    const words = signalsOf(agent, frame).map((name) => `${name}!`);
    if (words.length === 0) continue;
    const [place, stroke] = [placeOf(agent, frame), brush.colours[agent.colour]];
    brush.circle(place, size * (1.5 + 3 * pulse), { stroke, width: 1.5, alpha: 1 - pulse });
    const label = [toward(place, -Math.PI / 2, size * 3), words.join(" "), size * 1.25];
    if (brush.hasRoomFor(...label)) brush.label(...label, brush.colours.floor, stroke);
  }
}
