import { make } from "./dom.js";

const [WIDEST, TALLEST, THINNEST] = [170, 130, 20];

/** A thumbnail of a diagram that is much larger than its frame, with the part in view marked. A drag moves that. */
export class Overview {
  constructor(frame) {
    this.frame = frame;
    this.window = make("div");
    this.element = make(".hive-overview", {
      hidden: "",
      "aria-hidden": "true",
      onpointerdown: (event) => {
        this.element.setPointerCapture(event.pointerId);
        this.moveTo(event);
      },
      onpointermove: (event) => this.element.hasPointerCapture(event.pointerId) && this.moveTo(event),
    });
    frame.addEventListener("scroll", () => this.follow());
  }

  show(svg) {
    this.svg = svg;
    this.element.hidden = true;
    if (!svg) return;
    const copy = svg.cloneNode(true);
    for (const text of copy.querySelectorAll("text")) text.remove();
    for (const shape of copy.querySelectorAll("[class]")) shape.removeAttribute("class");
    const { width, height } = svg.viewBox.baseVal;
    const scale = Math.min(WIDEST / width, TALLEST / height);
    const side = (length) => `${Math.max(THINNEST, length * scale)}px`;
    copy.style.cssText = `width: ${side(width)}; height: ${side(height)}`;
    copy.setAttribute("preserveAspectRatio", "none");
    this.element.replaceChildren(make(".hive-diagram", {}, copy), this.window);
  }

  follow() {
    if (!this.svg) return;
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = this.frame;
    const { width, height } = this.svg.getBoundingClientRect();
    this.element.hidden = width < 1.4 * clientWidth && height < 1.4 * clientHeight;
    const share = (part, whole) => `${Math.min(100, (100 * part) / whole)}%`;
    Object.assign(this.window.style, {
      left: share(scrollLeft, width),
      top: share(scrollTop, height),
      width: share(clientWidth, width),
      height: share(clientHeight, height),
    });
  }

  moveTo({ clientX, clientY }) {
    const { frame } = this;
    const { x, y, width, height } = this.element.getBoundingClientRect();
    const left = ((clientX - x) / width) * frame.scrollWidth - frame.clientWidth / 2;
    frame.scrollTo(left, ((clientY - y) / height) * frame.scrollHeight - frame.clientHeight / 2);
  }
}
