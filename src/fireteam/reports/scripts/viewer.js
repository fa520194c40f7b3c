// Starts each viewer on the page.

import { connectControls } from "fireteam/controls.js";
import { connectField } from "fireteam/field.js";
import { connectInspector } from "fireteam/inspector.js";
import { Player } from "fireteam/player.js";
import { connectRoster } from "fireteam/roster.js";
import { connectScoreboard } from "fireteam/scoreboard.js";
import { connectSquad } from "fireteam/squad.js";
import { connectTimeline } from "fireteam/timeline.js";
import { unpack } from "fireteam/tracks.js";

const PARTS = [
  connectField,
  connectTimeline,
  connectScoreboard,
  connectRoster,
  connectInspector,
  connectSquad,
];

for (const root of document.querySelectorAll(".viewer")) {
  const player = new Player(await unpack(root.querySelector(".recording").textContent));
  const fillsThePage = root.classList.contains("alone");
  root.classList.toggle("with-flags", player.game.flags.length > 0);
  for (const connect of PARTS) connect(root, player);
  connectControls(root, fillsThePage ? document.body : root, player);
  root.classList.add("ready");
  if (fillsThePage && !matchMedia("(prefers-reduced-motion: reduce)").matches) player.toggle();
}
