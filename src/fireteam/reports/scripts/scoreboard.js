// In capture the flag: each side's score, its state, and the split in force. Ours comes first.

import { element, seconds, setText } from "fireteam/elements.js";

function addSide(board, player, side, whose) {
  const { game } = player;
  const parts = ["score", "state", "split", "orders"].map((name) => element("span", name));
  const [score, state, split, orders] = parts;
  const name = element("span", "commander", `${side.name} (${whose}): ${side.commander}`);
  board.append(element("div", `side ${side.colour}`, name, ...parts));
  player.onChange(() => {
    const { frame, update } = player;
    setText(score, String(side.score(frame)));
    setText(state, side.state(frame));
    const filled = Object.entries(side.split).filter(([, agents]) => agents(frame) > 0);
    // Agents that trees drive take no orders.
    const wait = side.ordersDueAt ? side.ordersDueAt(frame) - update : 0;
    setText(split, filled.map(([role, agents]) => `${agents(frame)} ${role}`).join(", "));
    setText(orders, wait > 0 && update > 0 ? `orders in ${seconds(game, wait)}` : "");
  });
}

export function connectScoreboard(root, player) {
  const { flags, sides, ours } = player.game;
  if (flags.length === 0) return;
  const board = root.querySelector(".scoreboard");
  addSide(board, player, sides[ours], "ours");
  addSide(board, player, sides[1 - ours], "theirs");
}
