// The panel for the selected agent: what it does, why, and what it knows.
// For a dead one, it shows how it died, and its last decision and knowledge.

import { activityOf, deathOf } from "fireteam/activity.js";
import { badge, element, setText } from "fireteam/elements.js";
import { showKnowledge } from "fireteam/knowledge.js";
import { aboutTraced } from "fireteam/traced.js";
import { showTree } from "fireteam/tree.js";

function kitOf(agent, frame) {
  const health = `${agent.health(frame)} of ${agent.fullHealth} health`;
  const rounds = agent.rounds(frame) < 0 ? "" : `, ${agent.rounds(frame)} rounds`;
  return `${agent.alive(frame) ? health : "dead"}, ${agent.weapon(frame)}${rounds}`;
}

/** Gives a function that brings the panel's words up to the player's frame. */
function aboutRecorded({ kit, reason, subject, list }, player, agent) {
  const refreshKnowledge = showKnowledge(list, player, agent);
  return (frame) => {
    const alive = agent.alive(frame);
    const lastAlive = player.lastFrameAlive(agent);
    setText(kit, kitOf(agent, frame));
    setText(reason, (alive ? activityOf : deathOf)(player.game, agent, frame, lastAlive));
    setText(subject, alive ? "What it knows" : "What it knew when it died");
    // An agent may have died before the replay begins.
    subject.hidden = list.hidden = !agent.alive(lastAlive);
    refreshKnowledge(lastAlive);
  };
}

export function connectInspector(root, player) {
  const { game } = player;
  const panel = root.querySelector(".inspector");
  const [name, reason, box, subject, list] = ["name", "reason", "tree", "subject", "knowledge"].map(
    (part) => panel.querySelector(`.${part}`),
  );
  const kit = element("span", "kit soft");
  const about = game.isTraced ? aboutTraced : aboutRecorded;
  let shown, refreshWords, refreshTree;
  player.onChange(() => {
    const { agent, frame } = player;
    panel.classList.toggle("empty", !agent);
    if (!agent) return;
    if (agent !== shown) {
      shown = agent;
      name.replaceChildren(badge(agent), agent.name, kit);
      box.hidden = !agent.fires;
      refreshWords = about({ kit, reason, subject, list }, player, agent);
      refreshTree = agent.fires && showTree(box, game.trees[agent.tree], agent);
    }
    refreshWords(frame);
    refreshTree?.(frame);
  });
}
