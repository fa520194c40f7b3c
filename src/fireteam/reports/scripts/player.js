// Where a replay is, whether it is playing, and who is selected. Every part of the viewer
// changes this, and is told when it changes.

import { lastAtMost } from "fireteam/tracks.js";

export const SPEEDS = [0.25, 0.5, 1, 2, 4, 8];
// After a hidden tab comes back, play goes on from where it was.
const LONGEST_TICK = 100;

/** Classes are best seen side by side. Otherwise a tree with a test in it has most to show. */
function firstToShow({ trees }, lineup) {
  if (lineup[0].className && trees.length > 1) return null;
  return lineup.find((agent) => trees[agent.tree]?.lines.length > 1) ?? lineup[0];
}

export class Player {
  frame = 0;
  playing = false;
  speed = 2;
  #isHeld = false;
  #listeners = [];
  #updates;
  #clock;
  #request;

  constructor(game) {
    this.game = game;
    this.last = game.frames - 1;
    // The agents in the order of their badges, which puts ours first.
    this.lineup = game.agents.toSorted((one, other) => one.number - other.number);
    // The selected agent, or null.
    this.agent = firstToShow(game, this.lineup);
    this.#updates = Array.from({ length: game.frames }, (_, frame) => game.update(frame));
  }

  get update() {
    return this.#updates[this.frame];
  }

  /** The agent through whose knowledge the map is shown: the selected one, while it lives. */
  get observer() {
    return this.agent?.alive(this.frame) ? this.agent : null;
  }

  onChange(listener) {
    this.#listeners.push(listener);
    listener();
  }

  frameAt(update) {
    return lastAtMost(this.#updates, update);
  }

  /** The first frame that shows what happened in the update. */
  frameAfter(update) {
    return Math.min(this.frameAt(update - 1) + 1, this.last);
  }

  /** This frame, or for a dead agent the one before it died. */
  lastFrameAlive(agent) {
    return agent.alive(this.frame) ? this.frame : this.frameAt(agent.death.update(this.frame) - 1);
  }

  seek(frame) {
    this.frame = Math.min(Math.max(frame, 0), this.last);
    this.#clock = this.update;
    this.#tell();
  }

  pauseAt(frame) {
    this.playing = false;
    cancelAnimationFrame(this.#request);
    this.seek(frame);
  }

  toggle() {
    if (this.playing) {
      this.pauseAt(this.frame);
      return;
    }
    this.playing = true;
    this.seek(this.frame === this.last ? 0 : this.frame);
    this.#request = requestAnimationFrame((time) => this.#tick(time, time));
  }

  /** Time stands still while the slider is held, and then goes on if it was running. */
  hold(isHeld) {
    this.#isHeld = isHeld;
  }

  setSpeed(speed) {
    this.speed = speed ?? this.speed;
    this.#tell();
  }

  select(agent) {
    this.agent = agent;
    this.#tell();
  }

  #tick(time, before) {
    const elapsed = this.#isHeld ? 0 : Math.min(time - before, LONGEST_TICK) / 1000;
    this.#clock += elapsed * this.speed * this.game.updatesPerSecond;
    this.frame = this.frameAt(this.#clock);
    this.playing = this.frame < this.last || this.#isHeld;
    if (this.playing) this.#request = requestAnimationFrame((next) => this.#tick(next, time));
    this.#tell();
  }

  #tell() {
    for (const listener of this.#listeners) listener();
  }
}
