// The field's colours. Blue meets orange or vermilion, after Okabe and Ito: pairs that every kind
// of colour blindness keeps apart. The sides also differ in shape.
//
// Text is never made transparent. Every colour from `blue` on has a contrast of 4.5 to 1 with
// the floor.

export const SCREEN = {
  floor: "#141a23",
  grid: "#1b232f",
  solid: "#2c3747",
  wall: "#7d8ca3",
  blue: "#56b4e9",
  orange: "#f0a020",
  red: "#f26b43",
  healing: "#5fd6a8",
  item: "#c9d3e0",
  dim: "#8b98ac",
  ink: "#ffffff",
};

export const PAPER = {
  floor: "#ffffff",
  grid: "#eef1f5",
  solid: "#d5dbe4",
  wall: "#66738a",
  blue: "#0072b2",
  orange: "#a86400",
  red: "#c4400f",
  healing: "#007a57",
  item: "#2c3747",
  dim: "#66738a",
  ink: "#000000",
};
