// The slider, the clock, and the latest events in words.

import { moment, setText } from "fireteam/elements.js";

const SECONDS_AN_EVENT_IS_TOLD = 4;
// Where one frame has several events, they are told in this order.
const KINDS = ["capture", "kill", "flag", "signal", "pickup"];

function connectSlider(slider, player) {
  slider.max = player.last;
  slider.addEventListener("input", () => player.seek(slider.valueAsNumber));
  slider.addEventListener("pointerdown", ({ button }) => player.hold(button === 0));
  // The pointer may be let go anywhere. A finger that starts to scroll the page cancels it.
  for (const end of ["pointerup", "pointercancel"]) {
    window.addEventListener(end, () => player.hold(false));
  }
  player.onChange(() => {
    slider.value = player.frame;
    slider.ariaValueText = moment(player.game, player.update);
  });
}

/** Gives each frame that has events, in order, with their texts. */
function captionsOf(player) {
  const byFrame = Map.groupBy(player.game.events, (event) => player.frameAfter(event.update));
  return [...byFrame].map(([frame, events]) => ({
    frame,
    texts: events
      .toSorted((one, other) => KINDS.indexOf(one.kind) - KINDS.indexOf(other.kind))
      .map((event) => event.text),
  }));
}

export function connectTimeline(root, player) {
  const { game } = player;
  connectSlider(root.querySelector(".slider"), player);
  const captions = captionsOf(player);
  const [clock, caption] = [".clock", ".caption"].map((part) => root.querySelector(part));
  player.onChange(() => {
    const { frame, update } = player;
    setText(clock, moment(game, update) + (game.isTraced ? "" : ` · update ${update}`));
    const latest = captions.findLast((each) => each.frame <= frame);
    const age = latest ? update - game.update(latest.frame) : Infinity;
    const ending = frame === player.last && game.ending ? [game.ending] : [];
    const oldest = ending.length ? 0 : SECONDS_AN_EVENT_IS_TOLD * game.updatesPerSecond;
    setText(caption, [...ending, ...(age <= oldest ? latest.texts : [])].join(" · "));
  });
}
