// An agent's tree, with the way to its latest decision lit, and the values that it went by.

import { element, setText } from "fireteam/elements.js";
import { Listing } from "fireteam/listing.js";

/** Fills the box, and gives a function that brings it up to a frame. */
export function showTree(box, { lines }, agent) {
  const texts = [];
  const listing = new Listing(box, lines, (row, number) => {
    const test = agent.tests[number];
    if (test) texts.push([row.querySelector(".verdict"), test]);
    for (const word of row.querySelectorAll(".sensor")) {
      if (!Object.hasOwn(agent.sensors, word.textContent)) continue;
      const reading = element("span", "reading");
      texts.push([reading, agent.sensors[word.textContent]]);
      word.append(reading);
    }
  });
  return (frame) => {
    const hasDecided = agent.hasDecided(frame);
    for (const [target, text] of texts) setText(target, hasDecided ? text(frame) : "");
    listing.light(hasDecided ? [agent.fires(frame)] : []);
  };
}
