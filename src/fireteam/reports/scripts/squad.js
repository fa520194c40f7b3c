// While nobody is selected: every tree at once, with each agent's badge beside what it chose.

import { badge, element } from "fireteam/elements.js";
import { Listing } from "fireteam/listing.js";

/** Adds the tree to the panel, and gives a function that brings it up to a frame. */
function addTree(panel, { name, lines }, agents) {
  const box = element("div", "tree");
  const places = [];
  const listing = new Listing(box, lines, (row) => {
    places.push(row.appendChild(element("span", "choosers")));
  });
  const badges = () => agents.map((agent) => badge(agent));
  panel.append(element("p", "function", ...badges(), element("code", "", name)));
  const [{ className, traits }] = agents;
  if (className === name) panel.append(element("p", "traits soft", traits));
  panel.append(box);
  const choosers = badges();
  return (frame) => {
    const actions = [];
    agents.forEach((agent, index) => {
      if (agent.alive(frame) && agent.hasDecided(frame)) {
        const place = places[agent.fires(frame)];
        if (choosers[index].parentNode !== place) place.append(choosers[index]);
        actions.push(agent.fires(frame));
      } else choosers[index].remove();
    });
    listing.light(actions);
  };
}

export function connectSquad(root, player) {
  const { game } = player;
  const panel = root.querySelector(".squad");
  const driven = player.lineup.filter((agent) => agent.fires);
  let parts = null;
  player.onChange(() => {
    if (player.agent) return;
    parts ??= [...new Set(driven.map((agent) => agent.tree))].map((tree) => {
      const agents = driven.filter((agent) => agent.tree === tree);
      return addTree(panel, game.trees[tree], agents);
    });
    for (const refresh of parts) refresh(player.frame);
  });
}
