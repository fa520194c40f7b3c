// What an agent knows of the other agents and of the items, and what it does not.

import { badge, element, seconds, setText } from "fireteam/elements.js";
import { signalsOf } from "fireteam/teamwork.js";

function ofAgent(game, memory, frame) {
  const ago = `${seconds(game, game.update(frame) - memory.sensedAt(frame))} ago`;
  return {
    seen: "in view",
    remembered: ago,
    heard: `heard ${ago}`,
    unknown: "unknown",
  }[memory.knowledge(frame)];
}

export function addRow(list, ...label) {
  const value = element("span", "value");
  const row = element("li", "", element("span", "about", ...label), value);
  list.append(row);
  return (text, isKnown) => {
    setText(value, text);
    row.classList.toggle("unknown", !isKnown);
  };
}

/** Fills the list, and gives a function that brings it up to a frame. */
export function showKnowledge(list, { game, lineup }, agent) {
  list.replaceChildren();
  const others = lineup.flatMap((other) => {
    if (other === agent) return [];
    const number = game.agents.indexOf(other);
    const memory = agent.memories[number];
    const set = addRow(list, badge(other));
    return (frame) => {
      const text = other.alive(frame) ? ofAgent(game, memory, frame) : "dead";
      const target = agent.target(frame) === number ? ["target"] : [];
      const heard = other.side === agent.side ? signalsOf(other, frame) : [];
      set([text, ...target, ...heard].join(" · "), memory.knowledge(frame) !== "unknown");
    };
  });
  const items = [...new Set(game.items.map((item) => item.kind))].map((kind) => {
    const tracks = agent.knowsItem.filter((_, number) => game.items[number].kind === kind);
    const set = addRow(list, kind);
    return (frame) => {
      const found = tracks.filter((knows) => knows(frame)).length;
      set(`found ${found} of ${tracks.length}`, found > 0);
    };
  });
  return (frame) => {
    for (const refresh of [...others, ...items]) refresh(frame);
  };
}
