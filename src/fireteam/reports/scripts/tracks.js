// Reads a replay as `_tracks.py` packed it.

/** The index of the last of the rising numbers that is at most `limit`, or else 0. */
export function lastAtMost(numbers, limit) {
  let low = 0;
  let high = numbers.length - 1;
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (numbers[middle] <= limit) low = middle;
    else high = middle - 1;
  }
  return low;
}

function runningSums(steps) {
  let sum = 0;
  return steps.map((step) => {
    sum += step;
    return sum;
  });
}

/** A track becomes a function from a frame to its value in that frame. */
function trackOf(packed) {
  const frames = runningSums(packed.gaps);
  const values = runningSums(packed.steps).map((whole) =>
    packed.labels ? packed.labels[whole] : whole / packed.scale,
  );
  return (frame) => values[lastAtMost(frames, frame)];
}

/** As a reviver for `JSON.parse`, this would be called for each of a track's many numbers. */
function withTracks(data) {
  if (data === null || typeof data !== "object") return data;
  if (data.gaps) return trackOf(data);
  for (const key of Object.keys(data)) data[key] = withTracks(data[key]);
  return data;
}

export async function unpack(text) {
  const bytes = Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return withTracks(await new Response(stream).json());
}
