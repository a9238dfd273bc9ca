import { extent, ticks } from "./chart-axes.js";
import { make } from "./dom.js";

const HEIGHT = 260;
const [TOP, RIGHT, BOTTOM] = [28, 12, 40];
const CHARACTER = 6.5;

function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.flat());
  return element;
}

const widthOf = (text) => CHARACTER * (text.length + (text.match(/[^ -\u2e7f]/g)?.length ?? 0));
const along =
  ([least, most], from, to) =>
  (value) =>
    from + ((value - least) / (most - least)) * (to - from);

/** Bars lie on their side, so that long names can be read. */
export function barList({ marks, x, y }) {
  const sizes = marks.map((mark) => mark.y);
  const [least, most] = [Math.min(0, ...sizes), Math.max(0, ...sizes)];
  const share = (size) => (100 * size) / (most - least || 1);
  const bar = ({ y: size, label, value }) =>
    make(
      "",
      { role: "listitem" },
      make("span", { title: label }, label),
      make(
        "span",
        {},
        make("i", { style: `margin-left: ${share(Math.min(size, 0) - least)}%; width: ${share(Math.abs(size))}%` }),
      ),
      make("span", { title: value }, value),
    );
  const head = make(
    ".hive-chart-head",
    { "aria-hidden": true },
    make("span", {}, x.title),
    make("span", {}, y.title),
    make("span"),
  );
  return make(".hive-chart-bars", { role: "list", "aria-label": `${y.title} by ${x.title}` }, head, marks.map(bar));
}

const SHAPES = {
  dots: (marks, toX, toY) =>
    marks.map(({ x, y }) =>
      svg("circle", { class: "hive-chart-dot", cx: toX(x), cy: toY(y), r: marks.length > 300 ? 2 : 3.5 }),
    ),
  ranges: (marks, toX, toY, width) =>
    marks.map(({ x, y }) => {
      const across = { x: toX(x), width: Math.max(1, toX(x + width) - toX(x) - 1) };
      return svg("rect", { ...across, y: toY(Math.max(y, 0)), height: Math.max(1, Math.abs(toY(y) - toY(0))) });
    }),
  line(marks, toX, toY) {
    const points = (field) => marks.map((mark) => `${toX(mark.x)},${toY(mark[field])}`);
    return [
      "low" in marks[0] ? svg("polygon", { points: [...points("low"), ...points("high").reverse()].join(" ") }) : [],
      svg("polyline", { points: points("y").join(" ") }),
      marks.length <= 60 ? marks.map(({ x, y }) => svg("circle", { cx: toX(x), cy: toY(y), r: 2.5 })) : [],
    ].flat();
  },
};

/** Labels of the x axis, moved inside the picture, and without those that would overlap. */
function labelsAlong(candidates, toX, width) {
  let free = 0;
  return candidates.flatMap(([place, text]) => {
    const half = widthOf(text) / 2;
    const middle = Math.max(half, Math.min(toX(place), width - half));
    if (middle - half < free) return [];
    free = middle + half + 10;
    return [
      svg("line", { x1: toX(place), x2: toX(place), y1: HEIGHT - BOTTOM, y2: HEIGHT - BOTTOM + 4 }),
      svg("text", { x: middle, y: HEIGHT - BOTTOM + 16, "text-anchor": "middle" }, text),
    ];
  });
}

export function plot({ shape, marks, x, y, width: rangeWidth = 0 }, width) {
  const heights = marks.flatMap((mark) => [mark.low ?? mark.y, mark.high ?? mark.y]);
  const ys = extent(shape === "ranges" ? [0, ...heights] : heights, y.scale);
  const xs = extent(
    marks.flatMap((mark) => [mark.x, mark.x + rangeWidth]),
    x.scale,
  );
  const yTicks = ticks(y.scale, ys, 6);
  const left = 10 + Math.max(0, ...yTicks.map(([, text]) => widthOf(text)));
  const inset = shape === "ranges" ? 0 : 8;
  const [toX, toY] = [along(xs, left + inset, width - RIGHT), along(ys, HEIGHT - BOTTOM - inset, TOP)];
  const ordinal = () => marks.map((mark) => [mark.x, mark.label.split(" to ")[0].replace(/^(.{20}).+/su, "$1…")]);
  const xTicks = x.scale === "ordinal" ? ordinal() : ticks(x.scale, xs, Math.max(6, (width - left) / 70));
  const picture = svg(
    "svg",
    { width, height: HEIGHT, role: "img", tabindex: 0, "aria-label": `${y.title} by ${x.title}` },
    yTicks.flatMap(([place, text]) => [
      svg("line", { class: "hive-chart-rule", x1: left, x2: width, y1: toY(place), y2: toY(place) }),
      svg("text", { x: left - 6, y: toY(place) + 4, "text-anchor": "end" }, text),
    ]),
    svg("line", { x1: left, x2: width, y1: HEIGHT - BOTTOM, y2: HEIGHT - BOTTOM }),
    labelsAlong(xTicks, toX, width),
    svg("text", { class: "hive-chart-title", x: 0, y: 14 }, y.title),
    svg("text", { class: "hive-chart-title", x: width, y: HEIGHT - 6, "text-anchor": "end" }, x.title),
    svg("g", {}, SHAPES[shape](marks, toX, toY, rangeWidth)),
  );
  const spots = marks.map((mark) => ({ ...mark, x: toX(mark.x + rangeWidth / 2), y: toY(mark.y) }));
  return make("", {}, picture, readout(picture, spots, shape === "dots", x.title, y.title));
}

/** The exact values of the mark that is nearest to the pointer, or that the arrow keys have reached. */
function readout(picture, spots, looksUpAndDown, xTitle, yTitle) {
  const tip = make(".hive-chart-tip", { role: "tooltip", "aria-live": "polite", hidden: "" });
  const ring = svg("circle", { class: "hive-chart-ring", r: 0 });
  let current = -1;
  picture.append(ring);
  spots.sort((one, other) => one.x - other.x);

  function show(at) {
    current = at;
    tip.hidden = at < 0;
    ring.setAttribute("r", at < 0 ? 0 : 4.5);
    if (at < 0) return;
    const { x, y, label, value } = spots[at];
    ring.setAttribute("transform", `translate(${x} ${y})`);
    tip.textContent = `${xTitle}: ${label}\n${yTitle}: ${value}`;
    tip.style.left = `${Math.max(0, Math.min(x - tip.offsetWidth / 2, picture.clientWidth - tip.offsetWidth))}px`;
    tip.style.top = `${y > tip.offsetHeight + 10 ? y - tip.offsetHeight - 10 : y + 10}px`;
  }

  picture.onpointermove = ({ clientX, clientY }) => {
    const { left, top } = picture.getBoundingClientRect();
    const distances = spots.map(({ x, y }) => Math.hypot(left + x - clientX, looksUpAndDown ? top + y - clientY : 0));
    show(distances.indexOf(Math.min(...distances)));
  };
  picture.onpointerleave = picture.onblur = () => show(-1);
  picture.onkeydown = (event) => {
    const to = { ArrowLeft: current - 1, ArrowRight: current + 1, Home: 0, End: spots.length }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    show(Math.max(0, Math.min(to, spots.length - 1)));
  };
  return tip;
}
