// Points are stamped straight into the pixels, which is far quicker than a path for each.

import { isLit } from "./geometry.js";

const PHASES = 3; // positions within a pixel, along each axis, that have a stamp of their own

export class Points {
  constructor({ xy }, viewport, size) {
    const { scale, left, top, width, height } = viewport;
    const radius = viewport.pixels(size) / 2;
    const reach = Math.ceil(radius + 1);
    const count = xy.length / 2;
    Object.assign(this, { viewport, radius, shown: 0, stamps: stampsFor(radius, reach, width) });
    [this.index, this.pixel, this.phase] = [new Uint32Array(count), new Uint32Array(count), new Uint8Array(count)];
    for (let i = 0; i < count; i++) {
      const x = xy[2 * i] * scale - left;
      const y = xy[2 * i + 1] * scale - top;
      if (x < reach || y < reach || x >= width - reach || y >= height - reach) continue;
      this.index[this.shown] = i;
      this.pixel[this.shown] = (y | 0) * width + (x | 0);
      this.phase[this.shown++] = (((y % 1) * PHASES) | 0) * PHASES + (((x % 1) * PHASES) | 0);
    }
  }

  /** A generator, like the lines' drawing, but one that never needs to pause. */
  *draw(canvas, { classes, lit, dimmed }, colours) {
    const context = canvas.getContext("2d");
    const image = (this.image ??= context.createImageData(canvas.width, canvas.height));
    const pixels = new Uint32Array(image.data.buffer).fill(0);
    const palette = Uint32Array.from(colours, packed);
    if (lit) {
      this.stamp(pixels, palette, classes, lit, false);
      for (let alpha = 3; alpha < image.data.length; alpha += 4) image.data[alpha] *= dimmed;
    }
    this.stamp(pixels, palette, classes, lit, true);
    context.putImageData(image, 0, 0);
  }

  stamp(pixels, palette, classes, lit, wanted) {
    const { index, pixel, phase, stamps, shown } = this;
    for (let k = 0; k < shown; k++) {
      if (isLit(lit, index[k]) !== wanted) continue;
      const colour = palette[classes ? classes[index[k]] : 0];
      const stamp = stamps[phase[k]];
      for (let s = 0; s < stamp.length; s += 2) {
        const at = pixel[k] + stamp[s];
        const cover = stamp[s + 1];
        const below = pixels[at];
        pixels[at] = cover === 255 || below === 0 ? colour | (cover << 24) : blend(colour, cover, below);
      }
    }
  }

  /** The point nearest to a place on the canvas, or -1. */
  pick(x, y) {
    const { width, ratio } = this.viewport;
    let [best, least] = [-1, (this.radius + 4 * ratio) ** 2];
    for (let k = 0; k < this.shown; k++) {
      const row = (this.pixel[k] / width) | 0;
      const squared = (this.pixel[k] - row * width + 0.5 - x) ** 2 + (row + 0.5 - y) ** 2;
      if (squared <= least) [best, least] = [this.index[k], squared];
    }
    return best;
  }
}

/** For each phase, pairs of a pixel's offset and how much of it the dot covers. */
function stampsFor(radius, reach, width) {
  return Array.from({ length: PHASES ** 2 }, (_, phase) => {
    const x = ((phase % PHASES) + 0.5) / PHASES;
    const y = (Math.floor(phase / PHASES) + 0.5) / PHASES;
    const stamp = [];
    for (let dy = -reach; dy <= reach; dy++) {
      for (let dx = -reach; dx <= reach; dx++) {
        const cover = Math.min(radius + 0.5 - Math.hypot(dx + 0.5 - x, dy + 0.5 - y), 1);
        if (cover > 0.08) stamp.push(dy * width + dx, Math.round(255 * cover));
      }
    }
    return Int32Array.from(stamp);
  });
}

/** "#rrggbb" as the low three bytes of a pixel. */
function packed(colour) {
  const value = parseInt(colour.slice(1), 16);
  return (value >> 16) | (value & 0xff00) | ((value & 0xff) << 16);
}

/** Lay a partly covering colour over a pixel. Red and blue share one multiplication. */
function blend(colour, cover, below) {
  const alpha = cover + ((((below >>> 24) * (255 - cover)) / 255) | 0);
  const over = ((cover << 8) / alpha) | 0;
  const redBlue = (Math.imul(colour & 0xff00ff, over) + Math.imul(below & 0xff00ff, 256 - over)) >>> 8;
  const green = ((colour & 0xff00) * over + (below & 0xff00) * (256 - over)) >>> 8;
  return (redBlue & 0xff00ff) | (green & 0xff00) | (alpha << 24);
}
