// What the viewer shows of a user's game, which has only decisions, and perhaps places.

import { bodySize, drawBadge, drawBody, drawGrave, drawTrails } from "fireteam/agents.js";
import { placeOf, toward } from "fireteam/brush.js";
import { moment, setText } from "fireteam/elements.js";
import { addRow } from "fireteam/knowledge.js";
import { chartOf } from "fireteam/readings.js";
import { lastAtMost } from "fireteam/tracks.js";

const KIND_COLOURS = ["orange", "item", "healing", "red"];
const TRAIL_SECONDS = 2;

/** Something has left if it is silent, until `end`, for longer than it ever was before. */
function lastFrameOf(frames, end, last) {
  const longest = frames.reduce((most, at, n) => Math.max(most, at - (frames[n - 1] ?? at)), 0);
  return longest && end - frames.at(-1) > longest ? frames.at(-1) + longest : last;
}

/** Adds the tracks that say who is in the game. Any agent may come late, and leave early. */
export function addPresence(game) {
  const last = game.frames - 1;
  const kinds = [...new Set(game.others.map((other) => other.kind))];
  for (const other of game.others) {
    other.colour = KIND_COLOURS[kinds.indexOf(other.kind) % KIND_COLOURS.length];
    other.isAlone = game.others.every((each) => each === other || each.kind !== other.kind);
  }
  game.placed = [...game.others, ...game.agents].filter((body) => body.placed);
  const lastPlaced = Math.max(...game.placed.map((body) => body.placed.at(-1)));
  const lastDecided = Math.max(...game.agents.map((agent) => agent.decided.at(-1)));
  for (const body of [...game.others, ...game.agents]) {
    const { placed, decided = placed } = body;
    const first = Math.min(decided[0], placed?.[0] ?? last);
    // An agent that the game still places may only have nothing new to decide.
    const [frames, end] = placed?.length > 1 ? [placed, lastPlaced] : [decided, lastDecided];
    body.leaves = Math.max(lastFrameOf(frames, end, last), decided.at(-1));
    const isOut = (frame) => body.stretches && actionOf(body, frame)[0] === null;
    body.alive = (frame) => frame >= first && frame <= body.leaves && !isOut(frame);
    body.hasDecided = (frame) => frame >= decided[0];
  }
}

export function actionOf(agent, frame) {
  return agent.stretches.findLast(([, since]) => since <= frame) ?? [];
}

export function drawPlaced(brush, player) {
  const { game, frame } = player;
  const size = bodySize(game, brush.pixel);
  const seen = game.placed.filter((body) => frame >= body.placed[0]);
  const here = seen.filter((body) => body.alive(frame));
  drawTrails(brush, player, here, TRAIL_SECONDS * game.updatesPerSecond);
  for (const body of seen.filter((each) => !each.alive(frame))) {
    drawGrave(brush, body, placeOf(body, frame), size);
  }
  // The team's words come first, in case there is no room for all.
  for (const body of here.toReversed()) {
    const words = body.kind ?? actionOf(body, frame)[0];
    const label = [toward(placeOf(body, frame), Math.PI / 2, size * 2.1), words, size * 1.25];
    if (words && brush.hasRoomFor(...label)) brush.label(...label, brush.colours[body.colour]);
  }
  for (const body of here.filter((each) => !each.isAlone)) {
    const place = placeOf(body, frame);
    drawBody(brush, body, place, size, { fill: brush.colours[body.colour] });
    drawBadge(brush, body, place, size, brush.colours.floor);
    if (body === player.agent) brush.circle(place, size * 1.25, { stroke: brush.colours.ink });
  }
  // The only one of a kind, such as a ball, needs no number, and must not be lost in a crowd.
  for (const body of here.filter((each) => each.isAlone)) {
    const style = { fill: brush.colours[body.colour], stroke: brush.colours.floor };
    drawBody(brush, body, placeOf(body, frame), size * 0.6, style);
  }
}

/** Gives a function that brings the inspector's words up to a frame. */
export function aboutTraced({ reason, subject, list }, { game }, agent) {
  list.replaceChildren();
  const rows = Object.entries(agent.sensors).map(([name, text]) => {
    const set = addRow(list, name);
    list.lastChild.append(chartOf(text, agent.decided, game.frames - 1));
    return [set, text];
  });
  return (frame) => {
    const [action, since] = actionOf(agent, frame);
    const decided = moment(game, agent.decided[lastAtMost(agent.decided, frame)]);
    const words = agent.alive(frame)
      ? `Its tree has chosen ${action} since ${moment(game, since)}.`
      : "It is out of the game. This was its last decision.";
    setText(reason, agent.hasDecided(frame) ? words : "Has yet to decide.");
    setText(subject, `What it read at ${decided}, and over the whole game`);
    list.style.setProperty("--now", frame / (game.frames - 1));
    subject.hidden = list.hidden = !agent.hasDecided(frame);
    for (const [set, text] of rows) set(text(frame) || "not given", text(frame));
  };
}
