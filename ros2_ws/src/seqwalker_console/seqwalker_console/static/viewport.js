// Which part of the map is in view, moved by mouse, touch or keyboard. The map has y up, in metres.

const LEAST_SPAN_M = 7;
const MARGIN_PX = 20;
const SCALES = [2, 400]; // In pixels a metre.
const DRAG_PX = 6; // A press that moves less is a click.
const KEY_PX = 20;

export class Viewport {
  x = 0;
  y = 0;
  scale = 50;
  #isFitted = true;
  #bounds = null;
  #pointers = new Map();
  #movedPx = 0;

  /** `onchange` is called when the view has moved, and `onpick` with a point that was clicked. */
  constructor(element, onchange, onpick) {
    Object.assign(this, { element, onchange, width: 1, height: 1 });
    new ResizeObserver(([{ contentRect: { width, height } }]) => {
      Object.assign(this, { width, height });
      this.#isFitted ? this.fit() : onchange();
    }).observe(element);
    element.onpointerdown = (event) => {
      if (event.button) return;
      element.setPointerCapture(event.pointerId);
      this.#movedPx = this.#pointers.size ? Infinity : 0;
      this.#pointers.set(event.pointerId, this.#pixel(event));
    };
    element.onpointermove = (event) => this.#pointers.has(event.pointerId) && this.#drag(event);
    element.onpointercancel = (event) => this.#pointers.delete(event.pointerId);
    element.onpointerup = element.onpointercancel;
    element.onclick = (event) => this.#movedPx < DRAG_PX && onpick(this.toMap(this.#pixel(event)));
    element.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.zoom(Math.exp(-Math.sign(event.deltaY) * Math.min(Math.abs(event.deltaY), 100) / 500), this.#pixel(event));
    }, { passive: false });
    element.onkeydown = (event) => {
      const step = event.shiftKey ? 5 * KEY_PX : KEY_PX;
      const action = {
        ArrowLeft: () => this.pan(step, 0),
        ArrowRight: () => this.pan(-step, 0),
        ArrowUp: () => this.pan(0, step),
        ArrowDown: () => this.pan(0, -step),
        "+": () => this.zoom(1.25),
        "=": () => this.zoom(1.25),
        "-": () => this.zoom(0.8),
        Enter: () => onpick([this.x, this.y]),
      }[event.key];
      if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      action();
    };
  }

  /** From the map to the screen, as an SVG transform. */
  get transform() {
    return `translate(${this.toScreen([0, 0])}) scale(${this.scale} ${-this.scale})`;
  }

  toScreen([x, y]) {
    return [this.width / 2 + (x - this.x) * this.scale, this.height / 2 - (y - this.y) * this.scale];
  }

  toMap([left, top]) {
    return [this.x + (left - this.width / 2) / this.scale, this.y - (top - this.height / 2) / this.scale];
  }

  /** The view follows the map as it grows, until the user moves it. */
  follow(bounds) {
    this.#bounds = bounds;
    if (this.#isFitted) this.fit();
  }

  /** Keep the view still, as while the user is pointing at it. */
  hold() {
    this.#isFitted = false;
  }

  fit() {
    const [[left, bottom], [right, top]] = this.#bounds ?? [[0, 0], [0, 0]];
    const margin = Math.min(MARGIN_PX, this.height / 24);
    const scale = (pixels, span) => (pixels - 2 * margin) / Math.max(span, LEAST_SPAN_M);
    this.scale = Math.max(SCALES[0], Math.min(scale(this.width, right - left), scale(this.height, top - bottom)));
    [this.x, this.y, this.#isFitted] = [(left + right) / 2, (bottom + top) / 2, true];
    this.onchange();
  }

  /** Bring a point to the middle, if it is out of view. */
  reveal(point) {
    const [left, top] = this.toScreen(point);
    const isInside = left > 0 && left < this.width && top > 0 && top < this.height;
    if (!isInside) this.pan(this.width / 2 - left, this.height / 2 - top);
  }

  pan(rightPx, downPx) {
    this.x -= rightPx / this.scale;
    this.y += downPx / this.scale;
    this.hold();
    this.onchange();
  }

  zoom(factor, about = [this.width / 2, this.height / 2]) {
    const fixed = this.toMap(about);
    this.scale = Math.min(Math.max(this.scale * factor, SCALES[0]), SCALES[1]);
    const [left, top] = this.toScreen(fixed);
    this.pan(about[0] - left, about[1] - top);
  }

  #pixel(event) {
    const { left, top } = this.element.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  #drag(event) {
    const [from, to] = [this.#pointers.get(event.pointerId), this.#pixel(event)];
    const other = [...this.#pointers].find(([id]) => id !== event.pointerId)?.[1];
    this.#pointers.set(event.pointerId, to);
    this.#movedPx += distance(from, to);
    if (other) this.zoom(distance(to, other) / Math.max(distance(from, other), 1), other);
    else if (this.#movedPx >= DRAG_PX) this.pan(to[0] - from[0], to[1] - from[1]);
  }
}

export const distance = (one, other) => Math.hypot(one[0] - other[0], one[1] - other[1]);
