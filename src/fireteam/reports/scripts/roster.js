// A card for each agent, with its health, its class or weapon, and its goal. A click selects it.

import { taskOf } from "fireteam/activity.js";
import { isCarrier } from "fireteam/agents.js";
import { badge, element, setText } from "fireteam/elements.js";

export function connectRoster(root, player) {
  const theirs = player.lineup.filter((agent) => agent.side !== player.game.ours);
  for (const agent of player.lineup) {
    const [health, kind, task] = ["health", "kind", "task"].map((name) => element("span", name));
    const card = element("button", "card", badge(agent), health, kind, task);
    card.title = agent.name;
    card.classList.toggle("new-row", agent === theirs[0] && theirs.length > 1);
    card.addEventListener("click", () => player.select(agent));
    root.querySelector(".roster").append(card);
    player.onChange(() => {
      const { frame } = player;
      card.ariaPressed = agent === player.agent;
      card.classList.toggle("dead", !agent.alive(frame));
      card.style.setProperty("--share", agent.health(frame) / agent.fullHealth);
      setText(health, String(agent.health(frame)));
      setText(kind, agent.className || agent.weapon(frame));
      const carries = isCarrier(player.game, agent, frame);
      card.classList.toggle("carrier", carries);
      setText(task, carries ? "has the flag" : taskOf(agent, frame));
    });
  }
}
