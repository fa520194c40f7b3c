// Starts each viewer on the page.

import { connectControls } from "fireteam/controls.js";
import { connectField } from "fireteam/field.js";
import { connectInspector } from "fireteam/inspector.js";
import { connectLanes } from "fireteam/lanes.js";
import { connectMarks } from "fireteam/marks.js";
import { Player } from "fireteam/player.js";
import { connectRoster } from "fireteam/roster.js";
import { connectScoreboard } from "fireteam/scoreboard.js";
import { connectSquad } from "fireteam/squad.js";
import { connectTimeline } from "fireteam/timeline.js";
import { addPresence } from "fireteam/traced.js";
import { unpack } from "fireteam/tracks.js";

const PARTS = [
  connectField,
  connectTimeline,
  connectMarks,
  connectScoreboard,
  connectInspector,
  connectSquad,
];

for (const root of document.querySelectorAll(".viewer")) {
  const game = await unpack(root.querySelector(".recording").textContent);
  if (game.isTraced) addPresence(game);
  const player = new Player(game);
  const fillsThePage = root.classList.contains("alone");
  root.classList.toggle("with-flags", game.flags.length > 0);
  root.classList.toggle("traced", Boolean(game.isTraced));
  for (const connect of [...PARTS, game.isTraced ? connectLanes : connectRoster])
    connect(root, player);
  connectControls(root, fillsThePage ? document.body : root, player);
  root.classList.add("ready");
  if (fillsThePage && !matchMedia("(prefers-reduced-motion: reduce)").matches) player.toggle();
}
