import { barList, plot } from "./chart-plot.js";
import { button, make } from "./dom.js";
import { latestOnly } from "./grid-asking.js";

const KINDS = { bar: "Bar", line: "Line", scatter: "Scatter" };
const MEASURES = ["sum", "mean", "min", "max"];

/** The choices of a chart, and the picture of the kernel's answer. Its controls are made when it is first opened. */
export function chartPanel(columns, ask) {
  const askChart = latestOnly((values) => ask("chart", values));
  const controls = make(".hive-toolbar");
  const picture = make(".hive-chart-picture");
  const notes = make("figcaption.hive-note", { role: "status" });
  const element = make("figure.hive-chart", { "aria-label": "Chart", hidden: "" }, controls, picture, notes);
  const choice = {};
  const picked = {};
  let view;
  let chart;

  const ofKinds = (...kinds) => [...columns.keys()].filter((at) => kinds.includes(columns[at].kind));

  /** What the user picked, where this kind can draw it, and else a fair guess. */
  function settle() {
    const isScatter = choice.kind === "scatter";
    const xs = isScatter ? ofKinds("number", "time") : [...columns.keys()];
    const ys = isScatter ? xs : [null, ...ofKinds("number")];
    const likely = { bar: ofKinds("text", "boolean"), line: ofKinds("time"), scatter: ofKinds("number") }[choice.kind];
    choice.x = [picked.x, ...likely, ...xs].find((at) => xs.includes(at)) ?? 0;
    const others = ofKinds("number").filter((at) => at !== choice.x);
    choice.y = [picked.y, others.at(-1), ...ys].find((at) => ys.includes(at)) ?? null;
    const named = (at) => [at, at === null ? "count of rows" : columns[at].name];
    fill(selects.x, xs.map(named), choice.x);
    fill(selects.y, ys.map(named), choice.y);
    choice.measure = picked.measure ?? (choice.kind === "line" ? "mean" : "sum");
    selects.measure.value = JSON.stringify(choice.measure);
    selects.measure.parentNode.hidden = isScatter || choice.y === null;
    for (const each of kinds) each.ariaPressed = each.value === choice.kind;
  }

  function fill(select, options, chosen) {
    select.replaceChildren(
      ...options.map(([value, text]) => new Option(text, JSON.stringify(value), false, value === chosen)),
    );
  }

  function choose(name, value) {
    choice[name] = picked[name] = value;
    settle();
    update();
  }

  const kinds = Object.entries(KINDS).map(([kind, label]) =>
    button(label, () => choose("kind", kind), { value: kind }),
  );
  const select = (name, label) =>
    make("select.hive-input", {
      "aria-label": label,
      onchange: (event) => choose(name, JSON.parse(event.target.value)),
    });
  const selects = { x: select("x", "X column"), y: select("y", "Y column"), measure: select("measure", "Aggregate") };

  function begin() {
    choice.kind = ofKinds("time").length && !ofKinds("text").length ? "line" : "bar";
    selects.measure.append(...MEASURES.map((each) => new Option(each, JSON.stringify(each))));
    const labelled = (text, control) => make("label", {}, text, control);
    controls.append(
      make("", { role: "group", "aria-label": "Kind of chart" }, kinds),
      labelled("x", selects.x),
      labelled("y", selects.y),
      labelled("", selects.measure),
    );
    settle();
    // Drawing changes the height, which an observer's own callback may not do.
    new ResizeObserver(() => requestAnimationFrame(draw)).observe(controls);
  }

  function draw() {
    if (!picture.clientWidth) return;
    picture.replaceChildren(chart ? (chart.shape === "bars" ? barList : plot)(chart, picture.clientWidth) : "");
  }

  async function update() {
    picture.ariaBusy = true;
    try {
      chart = await askChart({ view, ...choice });
      notes.textContent = chart.notes.join(" ");
    } catch (error) {
      chart = null;
      notes.textContent = error.message;
    }
    picture.ariaBusy = null;
    draw();
  }

  return {
    element,
    show(shownView) {
      element.hidden = !shownView;
      if (!shownView || shownView === view) return;
      if (!view) begin();
      view = shownView;
      update();
    },
  };
}
