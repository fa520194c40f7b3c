// Shows the team that is chosen on a gallery's map, with its replay if it has one.

const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

const buttons = [...document.querySelectorAll(".gallery button[data-team]")];
const cells = buttons.filter((button) => button.matches(".cell"));
const teams = [...document.querySelectorAll(".gallery .team")];

function choose(chosen) {
  const shown = teams[chosen.dataset.team];
  for (const button of buttons) button.setAttribute("aria-pressed", button === chosen);
  for (const team of teams) team.hidden = team !== shown;
  for (const replay of document.querySelectorAll(".replay")) {
    replay.hidden = replay.dataset.play !== shown.dataset.play;
    // A hidden replay would otherwise play on unseen.
    const toggle = replay.querySelector(".toggle");
    if (replay.hidden && toggle.textContent === "Pause") toggle.click();
  }
}

/** The nearest cell in a direction, by preference in the same row or column. */
function neighbour(cell, [right, up]) {
  const distance = (other) => {
    const [x, y] = ["column", "row"].map((name) => other.dataset[name] - cell.dataset[name]);
    const [ahead, aside] = [x * right + y * up, Math.abs(x * up + y * right)];
    return ahead > 0 ? ahead + cells.length * aside : Infinity;
  };
  const ahead = cells.filter((other) => distance(other) < Infinity);
  return ahead.sort((a, b) => distance(a) - distance(b))[0] ?? cell;
}

for (const button of buttons) button.addEventListener("click", () => choose(button));
for (const cell of cells) {
  cell.addEventListener("keydown", (event) => {
    if (!STEPS[event.key] || event.altKey || event.metaKey) return;
    event.preventDefault();
    const next = neighbour(cell, STEPS[event.key]);
    next.focus();
    choose(next);
  });
}
