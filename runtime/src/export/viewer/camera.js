// Pan and zoom, by pointer, wheel and pinch, and the small map of where one is.

import { byId } from "./dom.js";

/** Below this scale labels cannot be read, and are left out. */
const FAR_SCALE = 0.35;
const READABLE_SCALE = 0.9;
const FIT_MARGIN = 48;

/** @typedef {{x: number, y: number}} Point */

export class Camera {
  constructor() {
    this.canvas = byId("canvas");
    this.x = this.y = 0;
    this.scale = 1;
    this.bounds = { left: 0, top: 0, right: 0, bottom: 0 };
    /** True from a drag until the next press, so that its release is not taken for a click. */
    this.hasDragged = false;
    /** @type {Map<number, Point>} */
    this.pointers = new Map();
    this.canvas.addEventListener("pointerdown", (event) => {
      this.hasDragged = false;
      this.pointers.set(event.pointerId, this.pointOf(event));
    });
    byId("map").addEventListener("pointerdown", (event) => this.followMap(event));
    byId("map").addEventListener("pointermove", (event) => this.followMap(event));
    addEventListener("pointermove", (event) => this.drag(event));
    addEventListener("pointerup", (event) => this.pointers.delete(event.pointerId));
    addEventListener("pointercancel", (event) => this.pointers.delete(event.pointerId));
    this.canvas.addEventListener(
      "wheel",
      (event) => {
        event.preventDefault();
        const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
        this.zoom(Math.exp(-pixels / (event.ctrlKey ? 150 : 500)), this.pointOf(event));
      },
      { passive: false },
    );
  }

  /** Takes on a new drawing. @param {Camera["bounds"]} bounds @param {string} outline */
  frame(bounds, outline) {
    const { left, top, right, bottom } = (this.bounds = bounds);
    byId("map").setAttribute("viewBox", `${left} ${top} ${right - left} ${bottom - top}`);
    byId("map-outline").setAttribute("d", outline);
  }

  /** @param {PointerEvent} event */
  followMap(event) {
    const matrix = /** @type {SVGSVGElement} */ (event.currentTarget).getScreenCTM();
    if (!event.buttons || !matrix) return;
    this.pin(
      new DOMPoint(event.clientX, event.clientY).matrixTransform(matrix.inverse()),
      this.middle,
    );
  }

  updateMap() {
    const from = this.inScene({ x: 0, y: 0 });
    const to = this.inScene({ x: 2 * this.middle.x, y: 2 * this.middle.y });
    const { left, top, right, bottom } = this.bounds;
    byId("map-window").setAttribute("d", `M${from.x} ${from.y}H${to.x}V${to.y}H${from.x}z`);
    byId("map").classList.toggle(
      "needless",
      from.x <= left && from.y <= top && to.x >= right && to.y >= bottom,
    );
  }

  get middle() {
    return { x: this.canvas.clientWidth / 2, y: this.canvas.clientHeight / 2 };
  }

  /** @param {MouseEvent} event */
  pointOf(event) {
    const box = this.canvas.getBoundingClientRect();
    return { x: event.clientX - box.left, y: event.clientY - box.top };
  }

  /** @param {PointerEvent} event */
  drag(event) {
    const from = this.pointers.get(event.pointerId);
    if (!from) return;
    const to = this.pointOf(event);
    const apart = (/** @type {Point} */ a, /** @type {Point} */ b) =>
      Math.hypot(a.x - b.x, a.y - b.y);
    if (!this.hasDragged && apart(from, to) < 4) return;
    this.hasDragged = true;
    const other = [...this.pointers.values()].find((point) => point !== from);
    this.pointers.set(event.pointerId, to);
    if (other) this.zoom(apart(to, other) / apart(from, other), other);
    else this.pin(this.inScene(from), to);
  }

  /** @param {Point} point */
  inScene(point) {
    return { x: (point.x - this.x) / this.scale, y: (point.y - this.y) / this.scale };
  }

  /** @param {Point} point */
  onScreen(point) {
    return { x: point.x * this.scale + this.x, y: point.y * this.scale + this.y };
  }

  /** Moves a point of the scene to a point of the screen. @param {Point} point @param {Point} place */
  pin(point, place) {
    this.x = place.x - point.x * this.scale;
    this.y = place.y - point.y * this.scale;
    const scene = byId("scene");
    scene.setAttribute("transform", `translate(${this.x} ${this.y}) scale(${this.scale})`);
    scene.classList.toggle("far", this.scale < FAR_SCALE);
    this.updateMap();
  }

  /** @param {number} factor @param {Point} place What stays where it is. */
  zoom(factor, place = this.middle) {
    const point = this.inScene(place);
    this.scale = Math.min(Math.max(this.scale * factor, 0.005), 4);
    this.pin(point, place);
  }

  fit() {
    const { left, top, right, bottom } = this.bounds;
    const room = (/** @type {number} */ half) => Math.max(2 * (half - FIT_MARGIN), 1);
    this.scale = Math.min(
      room(this.middle.x) / Math.max(right - left, 1),
      room(this.middle.y) / Math.max(bottom - top, 1),
      1.3,
    );
    this.pin({ x: (left + right) / 2, y: (top + bottom) / 2 }, this.middle);
  }

  /** Shows the whole drawing if that can be read, or else its start. @param {Point | undefined} start */
  open(start) {
    this.fit();
    if (!start || this.scale > 0.55) return;
    this.scale = READABLE_SCALE;
    this.pin(start, { x: this.middle.x, y: 1.5 * FIT_MARGIN });
  }

  /** Brings a point into sight, unless it is there already. @param {Point} point */
  show(point) {
    const [{ x, y }, middle] = [this.onScreen(point), this.middle];
    const isInSight =
      Math.abs(x - middle.x) < middle.x - FIT_MARGIN &&
      Math.abs(y - middle.y) < middle.y - FIT_MARGIN;
    if (isInSight && this.scale >= FAR_SCALE) return;
    if (this.scale < FAR_SCALE) this.scale = READABLE_SCALE;
    const { left, top, right, bottom } = this.bounds;
    /** As near to `at` as is possible without showing much beside the drawing.
     * @param {number} at @param {number} low @param {number} high @param {number} half */
    const within = (at, low, high, half) => {
      const reach = Math.min((half - 1.5 * FIT_MARGIN) / this.scale, (high - low) / 2);
      return Math.min(Math.max(at, low + reach), high - reach);
    };
    this.pin(
      { x: within(point.x, left, right, middle.x), y: within(point.y, top, bottom, middle.y) },
      middle,
    );
  }
}
