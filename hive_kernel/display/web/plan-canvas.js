import { button, make, markup } from "./dom.js";
import { Overview } from "./plan-overview.js";

const PIXELS_PER_POINT = 4 / 3;
const MARGINS = 72; // so that the zoom buttons cover no box
const [LEAST_SCALE, SQUEEZED, LEAST_READABLE, FITTED, MOST_SCALE] = [0.05, 0.58, 0.7, 0.9, 3];

const numberOf = (shape) => Number(shape.getAttribute("class").match(/hive-at-(\d+)/)[1]);

/** The diagram in a frame that pans and zooms. The wheel scrolls, as on the rest of the page, unless Ctrl is down. */
export class Canvas {
  constructor({ onSelect, onToggle }) {
    this.frame = make(".hive-canvas", {
      tabindex: 0,
      role: "application",
      "aria-label": "Plan diagram. Arrow keys choose an operator, Enter collapses its stage, + and - zoom, 0 fits.",
      onpointerdown: (event) => this.startDrag(event),
      onwheel: (event) => this.wheel(event),
      onclick: (event) => {
        const shape = event.target.closest("[class*='hive-at-']");
        if (this.wasDragged || !shape) return;
        (event.target.classList.contains("hive-handle") ? onToggle : onSelect)(numberOf(shape));
      },
      ondblclick: (event) => {
        const shape = event.target.closest("[class*='hive-at-']");
        if (shape && !event.target.classList.contains("hive-handle")) onToggle(numberOf(shape), true);
      },
    });
    const controls = [
      button("+", () => this.zoom(1.25), { "aria-label": "Zoom in", title: "Zoom in (Ctrl and the wheel)" }),
      button("−", () => this.zoom(0.8), { "aria-label": "Zoom out", title: "Zoom out (Ctrl and the wheel)" }),
      button("Fit", () => this.fit(), { title: "Show the whole plan" }),
    ];
    this.overview = new Overview(this.frame);
    this.element = make(".hive-canvas-frame", {}, this.frame, this.overview.element, make(".hive-zoom", {}, controls));
    this.scale = 1;
    // It has no size until it is in the page, and follows that size until the reader zooms.
    new ResizeObserver(() => (this.isZoomed ? this.overview.follow() : this.fit(LEAST_READABLE))).observe(this.frame);
  }

  show(html) {
    this.frame.replaceChildren(...markup(html).childNodes);
    this.svg = this.frame.querySelector("svg");
    this.overview.show(this.svg);
    if (!this.svg) return;
    const { width, height } = this.svg.viewBox.baseVal;
    [this.width, this.height] = [width * PIXELS_PER_POINT, height * PIXELS_PER_POINT];
    for (const name of this.svg.querySelectorAll(":is(.hive-stage-box, .hive-box) > text:first-of-type")) {
      name.classList.toggle("hive-handle", /^[▸▾]/.test(name.textContent));
    }
    if (this.isZoomed) this.setScale(this.scale);
    else this.fit(LEAST_READABLE);
  }

  /** The height at which all of it shows at its largest. */
  wantedHeight() {
    return this.svg ? Math.ceil(this.height * FITTED) + 4 : 0;
  }

  /** In a frame of this height. */
  wantedWidth(height) {
    return this.svg
      ? Math.ceil(this.width * Math.max(LEAST_READABLE, Math.min(FITTED, height / this.height))) + MARGINS
      : 0;
  }

  setScale(scale) {
    this.scale = Math.min(MOST_SCALE, Math.max(LEAST_SCALE, scale));
    Object.assign(this.svg.style, { width: `${this.width * this.scale}px`, height: `${this.height * this.scale}px` });
    this.overview.follow();
  }

  /** With a least scale, a large plan shows its top at a size that can be read. */
  fit(least = 0) {
    const { frame } = this;
    if (!this.svg || !frame.offsetWidth) return;
    this.isZoomed = !least;
    const across = (frame.offsetWidth - MARGINS) / this.width;
    const whole = Math.min(FITTED, across, (frame.offsetHeight - 4) / this.height);
    // A little smaller is better than cut off at the side.
    this.setScale(Math.max(across < SQUEEZED ? least : Math.min(least, across), whole));
    const first = this.svg.querySelector(".hive-box.hive-selected");
    if (first) this.reveal(first);
    else if (least) this.reveal([...this.svg.querySelectorAll(".hive-box")].sort((a, b) => top(a) - top(b))[0]);
  }

  /** The point under the pointer, or the middle, stays where it is. */
  zoom(factor, event) {
    if (!this.svg) return;
    this.isZoomed = true;
    const frame = this.frame.getBoundingClientRect();
    const [x, y] = [event?.clientX ?? frame.x + frame.width / 2, event?.clientY ?? frame.y + frame.height / 2];
    const before = this.svg.getBoundingClientRect();
    this.setScale(this.scale * factor);
    const after = this.svg.getBoundingClientRect();
    const grown = after.width / before.width;
    this.frame.scrollBy(after.x + (x - before.x) * grown - x, after.y + (y - before.y) * grown - y);
  }

  wheel(event) {
    if (!(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    this.zoom(Math.exp(-Math.max(-30, Math.min(30, event.deltaY)) / 150), event);
  }

  startDrag(start) {
    this.wasDragged = false;
    if (start.pointerType !== "mouse" || start.button) return;
    if (start.target === this.frame && start.offsetX > this.frame.clientWidth) return; // on the scroll bar
    if (start.target === this.frame && start.offsetY > this.frame.clientHeight) return;
    const { scrollLeft, scrollTop } = this.frame;
    const drag = new AbortController();
    const move = ({ clientX, clientY }) => {
      const [dx, dy] = [clientX - start.clientX, clientY - start.clientY];
      this.wasDragged ||= Math.hypot(dx, dy) > 4;
      if (this.wasDragged) this.frame.scrollTo(scrollLeft - dx, scrollTop - dy);
    };
    window.addEventListener("pointermove", move, { signal: drag.signal });
    window.addEventListener("pointerup", () => drag.abort(), { signal: drag.signal });
  }

  /** Gives a class to the shapes with these numbers, and takes it from the others. */
  mark(name, numbers) {
    for (const shape of this.frame.querySelectorAll(".hive-box, .hive-stage-box")) {
      shape.classList.toggle(name, numbers.includes(numberOf(shape)));
    }
  }

  shape(number) {
    return this.frame.querySelector(`:is(.hive-box, .hive-stage-box).hive-at-${number}`);
  }

  /** Scrolls the frame, and never the page. */
  reveal(shape) {
    if (!shape) return;
    const [box, frame] = [shape.getBoundingClientRect(), this.frame.getBoundingClientRect()];
    const shift = (start, size, frameStart, frameSize) =>
      start >= frameStart && start + size <= frameStart + frameSize
        ? 0
        : start - frameStart - Math.max(8, (frameSize - size) / 2);
    const { clientWidth, clientHeight } = this.frame;
    this.frame.scrollBy(shift(box.x, box.width, frame.x, clientWidth), shift(box.y, box.height, frame.y, clientHeight));
  }
}

const top = (shape) => shape.getBBox().y;
