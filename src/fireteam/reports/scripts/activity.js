// What an agent does, or how it died, in words.

import { isCarrier } from "fireteam/agents.js";
import { moment } from "fireteam/elements.js";
import { patientOf, signalsOf } from "fireteam/teamwork.js";

const ROLES = {
  attack: "Attacks: goes for their flag, or else their carrier or their base.",
  escort: "Escorts: stays by our carrier, and without one attacks.",
  roam: "Roams: collects weapons and health, and fights whoever it meets.",
  defend: "Defends: watches our stand, and chases a carrier that it senses.",
};
// These are the choices that can be impossible, each with the reason, now and in the past.
const OBSTACLES = [
  [/^get_/, "it knows of none that is there now", "it knew of none that was there"],
  [/ally|regroup/, "it does not know where an ally is", "it did not know where an ally was"],
  [
    /target|enemy|flee|keep_distance/,
    "it does not know where its target is",
    "it did not know where its target was",
  ],
];

/** Gives the reason why the agent explores in place of what it chose, if it does. */
function obstacle(agent, frame) {
  if (agent.goal(frame) !== "explore") return undefined;
  const found = OBSTACLES.find(([choices]) => choices.test(agent.choice(frame)));
  return found && { now: found[1], past: found[2] };
}

/** Gives the role that a commander gave the agent, if one leads it. */
function orderOf(agent, frame) {
  return agent.fires ? undefined : agent.role?.(frame);
}

/** A word or two, for a card. */
export function taskOf(agent, frame) {
  if (!agent.alive(frame)) return "dead";
  if (!agent.hasDecided(frame)) return orderOf(agent, frame) ?? "undecided";
  const choice = obstacle(agent, frame) ? "explore" : agent.choice(frame);
  return orderOf(agent, frame) ?? choice.replace("position_", "");
}

function decision(agent, frame) {
  if (!agent.hasDecided(frame)) return "Has yet to decide.";
  const chose = `${agent.fires ? "Its tree" : "The script"} chose ${agent.choice(frame)}`;
  const reason = obstacle(agent, frame);
  return reason ? `${chose}, but ${reason.now}, so it explores.` : `${chose}.`;
}

export function activityOf(game, agent, frame) {
  const carries = isCarrier(game, agent, frame);
  const [patient, signals] = [patientOf(game, agent, frame), signalsOf(agent, frame)];
  const order = orderOf(agent, frame);
  const duty = carries ? "It runs home." : ROLES[order];
  return [
    carries && "Carries their flag.",
    order ? duty : decision(agent, frame),
    patient && `It heals ${patient.name}.`,
    signals.length > 0 && `It signals ${signals.join(" and ")}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

function lastDecision(agent, frame) {
  const [order, reason] = [orderOf(agent, frame), obstacle(agent, frame)];
  if (order) return `Its last order was to ${order}.`;
  const chose = `Its last decision was ${agent.choice(frame)}`;
  return reason ? `${chose}, but ${reason.past}, so it was exploring.` : `${chose}.`;
}

/** `lastAlive` is the frame before the death. */
export function deathOf(game, agent, frame, lastAlive) {
  const { killer, weapon, update } = agent.death;
  const culprit = game.agents[killer(frame)];
  const ally = culprit.side === agent.side ? "its ally " : "";
  const means = culprit === agent ? "its own" : `${ally}${culprit.name} with the`;
  return [
    `Killed by ${means} ${weapon(frame)} at ${moment(game, update(frame))}.`,
    isCarrier(game, agent, lastAlive) && "It was carrying their flag.",
    lastDecision(agent, lastAlive),
  ]
    .filter(Boolean)
    .join(" ");
}
