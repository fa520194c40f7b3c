// Drawing on the field, in the map's own units.

// The opacity of a shape that the selected agent does not know of.
export const FADED = 0.35;
const NARROWEST_WITH_WORDS = 500;

export class Brush {
  #plates = [];

  constructor(context, colours, mapWidth, screenWidth) {
    this.context = context;
    this.colours = colours;
    // Sizes are given in screen pixels, this long on the map, so that marks can be read on a phone.
    this.pixel = mapWidth / screenWidth;
    this.isCramped = screenWidth < NARROWEST_WITH_WORDS;
  }

  /** Fills or strokes, or both, whatever `trace` adds to a new path. */
  paint({ fill, stroke, width = 1, alpha = 1, dash = [] }, trace) {
    const { context, pixel } = this;
    context.beginPath();
    trace(context);
    context.globalAlpha = alpha;
    if (fill) {
      context.fillStyle = fill;
      context.fill();
    }
    if (stroke) {
      context.strokeStyle = stroke;
      context.lineWidth = width * pixel;
      context.setLineDash(dash.map((length) => length * pixel));
      context.stroke();
    }
  }

  line(points, style) {
    this.paint(style, (path) => {
      for (const [x, y] of points) path.lineTo(x, y);
    });
  }

  polygon(points, style) {
    this.line([...points, ...points.slice(0, 2)], style);
  }

  circle([x, y], radius, style) {
    this.paint(style, (path) => path.arc(x, y, radius, 0, 2 * Math.PI));
  }

  square([x, y], half, style) {
    this.paint(style, (path) => path.roundRect(x - half, y - half, 2 * half, 2 * half, half / 3));
  }

  text([x, y], words, size, colour) {
    this.#setFont(size);
    Object.assign(this.context, { fillStyle: colour, globalAlpha: 1 });
    this.context.fillText(words, x, y + size / 16);
  }

  /** Writes on a plate, so that the words can be read whatever lies beneath. */
  label(place, words, size, colour, fill = this.colours.floor) {
    const plate = this.#plateFor(place, words, size);
    this.#plates.push(plate);
    this.paint({ fill }, (path) => path.roundRect(...plate, size / 3));
    this.text(place, words, size, colour);
  }

  /** Says whether a label would stay clear of those that are already there. */
  hasRoomFor(place, words, size) {
    const [x, y, width, height] = this.#plateFor(place, words, size);
    return this.#plates.every(
      ([left, top, wide, high]) =>
        x > left + wide || left > x + width || y > top + high || top > y + height,
    );
  }

  #plateFor([x, y], words, size) {
    this.#setFont(size);
    const width = this.context.measureText(words).width + size / 2;
    return [x - width / 2, y - size * 0.6, width, size * 1.2];
  }

  #setFont(size) {
    Object.assign(this.context, {
      font: `700 ${size}px system-ui, sans-serif`,
      textAlign: "center",
      textBaseline: "middle",
    });
  }
}

export function placeOf(thing, frame) {
  return [thing.x(frame), thing.y(frame)];
}

export function toward([x, y], angle, distance) {
  return [x + distance * Math.cos(angle), y + distance * Math.sin(angle)];
}
