// Lines and arrows. Drawing pauses between batches, so that a large network never blocks a pan.

import { isLit } from "./geometry.js";

const SEGMENTS_PER_FRAME = 12_000;
const SEGMENTS_PER_PATH = 250; // one huge path strokes more slowly than many small ones

export class Lines {
  constructor({ xy, offsets }, viewport, size, hasHeads) {
    Object.assign(this, { xy, offsets, viewport, hasHeads, width: viewport.pixels(size) });
    const { scale, left, top, width, height } = viewport;
    const shown = new Uint32Array(offsets.length - 1);
    let count = 0;
    for (let line = 0; line < shown.length; line++) {
      let west = Infinity, north = Infinity, east = -Infinity, south = -Infinity;
      for (let v = offsets[line]; v < offsets[line + 1]; v++) {
        const x = xy[2 * v] * scale - left;
        const y = xy[2 * v + 1] * scale - top;
        west = Math.min(west, x);
        east = Math.max(east, x);
        north = Math.min(north, y);
        south = Math.max(south, y);
      }
      const isVisible = east >= 0 && south >= 0 && west <= width && north <= height;
      if (isVisible && east - west + south - north > 0.7) shown[count++] = line;
    }
    this.shown = shown.subarray(0, count);
  }

  x(vertex) {
    return this.xy[2 * vertex] * this.viewport.scale - this.viewport.left;
  }

  y(vertex) {
    return this.xy[2 * vertex + 1] * this.viewport.scale - this.viewport.top;
  }

  *draw(canvas, { classes, lit, dimmed }, colours) {
    const context = canvas.getContext("2d");
    const ends = this.width > 1.5 ? "round" : "butt";
    Object.assign(context, { lineWidth: this.width, lineCap: ends, lineJoin: ends === "round" ? ends : "bevel" });
    const groups = Array.from({ length: 2 * colours.length }, () => []);
    for (const line of this.shown) {
      groups[(isLit(lit, line) ? colours.length : 0) + (classes ? classes[line] : 0)].push(line);
    }
    let inFrame = 0;
    for (const [group, lines] of groups.entries()) {
      context.globalAlpha = group < colours.length ? dimmed : 1;
      context.strokeStyle = colours[group % colours.length];
      for (let next = 0; next < lines.length; ) {
        let inPath = 0;
        context.beginPath();
        while (next < lines.length && inPath < SEGMENTS_PER_PATH) inPath += this.trace(context, lines[next++]);
        context.stroke();
        inFrame += inPath;
        if (inFrame > SEGMENTS_PER_FRAME) {
          inFrame = 0;
          yield;
        }
      }
    }
  }

  /** Add a line to the path, less the vertices too close to see, and count its segments. */
  trace(context, line) {
    const first = this.offsets[line];
    const last = this.offsets[line + 1] - 1;
    let x = this.x(first), y = this.y(first), segments = 0;
    context.moveTo(x, y);
    for (let v = first + 1; v <= last; v++) {
      const dx = this.x(v) - x;
      const dy = this.y(v) - y;
      if (v < last && Math.abs(dx) + Math.abs(dy) < 2) continue;
      context.lineTo((x += dx), (y += dy));
      segments++;
    }
    if (this.hasHeads) this.traceHead(context, last);
    return segments;
  }

  /** The head sits along the last segment, where no dot hides it, and shrinks on a short one. */
  traceHead(context, last) {
    const [dx, dy] = [this.x(last - 1) - this.x(last), this.y(last - 1) - this.y(last)];
    const barb = Math.min(4 * this.viewport.ratio + 2 * this.width, Math.hypot(dx, dy) / 3);
    if (barb < 2) return;
    const [x, y, back] = [this.x(last) + 0.35 * dx, this.y(last) + 0.35 * dy, Math.atan2(dy, dx)];
    context.moveTo(x + barb * Math.cos(back + 0.45), y + barb * Math.sin(back + 0.45));
    context.lineTo(x, y);
    context.lineTo(x + barb * Math.cos(back - 0.45), y + barb * Math.sin(back - 0.45));
  }

  /** The line nearest to a place on the canvas, or -1. */
  pick(x, y) {
    let [best, least] = [-1, this.width / 2 + 4 * this.viewport.ratio];
    for (const line of this.shown) {
      for (let v = this.offsets[line] + 1; v < this.offsets[line + 1]; v++) {
        const [start, end] = [L.point(this.x(v - 1), this.y(v - 1)), L.point(this.x(v), this.y(v))];
        const distance = L.LineUtil.pointToSegmentDistance(L.point(x, y), start, end);
        if (distance <= least) [best, least] = [line, distance];
      }
    }
    return best;
  }
}
