import { counted, grouped, make } from "./dom.js";

/** What stands under each name. Columns are asked for in turn, so that paging need not wait for all of them. */
export function summaries(columns, ask, setFilter) {
  let boxes = new Map();
  let filtered;
  let pending = [];
  let isAsking = false;

  async function askInTurn() {
    if (isAsking) return;
    isAsking = true;
    while (pending.length) {
      const { box, column, view } = pending.shift();
      if (!box.ariaBusy) continue;
      const choose = (filter) => setFilter(column, filter);
      const parts = await ask("summary", { view, column }).then(
        (summary) => [picture(summary, choose), figures(summary)],
        (error) => [make(".hive-grid-problem", {}, error.message)],
      );
      box.replaceChildren(...parts);
      box.ariaBusy = null;
    }
    isAsking = false;
  }

  /** Until its answer comes, a box holds a faded copy of the last one, so that the rows do not jump. */
  function newBox(at, before) {
    const attributes = { role: "group", "aria-label": `Summary of ${columns[at].name}`, "aria-busy": true };
    return make(".hive-summary", attributes, before ? [...before.children] : "…");
  }

  return {
    of({ view, columns: visible }) {
      const key = JSON.stringify([view.filters, view.search]);
      if (key !== filtered) boxes = new Map([...boxes].map(([at, box]) => [at, newBox(at, box)]));
      filtered = key;
      for (const at of visible) if (!boxes.has(at)) boxes.set(at, newBox(at));
      pending = visible.map((column) => ({ box: boxes.get(column), column, view }));
      askInTurn();
      return visible.map((at) => boxes.get(at));
    },
    stop() {
      pending = [];
    },
  };
}

function picture({ histogram, commonest }, choose) {
  const bars = histogram ?? commonest;
  if (!bars.length) return make(".hive-commonest", {}, "No value repeats");
  const most = Math.max(...bars.map((bar) => bar?.rows ?? 0));
  const draw = (bar) => {
    if (!bar) return make("span");
    const title = `${bar.label ?? bar.filter}: ${counted(bar.rows, "row")}`;
    const onclick = () => bar.filter && choose(bar.filter);
    return make(
      "button",
      {
        type: "button",
        tabindex: -1,
        title,
        "aria-label": title,
        style: `--hive-share: ${(100 * bar.rows) / most}%`,
        onclick,
      },
      commonest && [make("span", {}, bar.label), make("span", {}, grouped(bar.rows))],
    );
  };
  return make(histogram ? ".hive-histogram" : ".hive-commonest", {}, bars.map(draw));
}

function figures(summary) {
  return make(
    "dl",
    {},
    summary.figures.map(([name, figure]) => [make("dt", {}, name), make("dd", { title: figure }, figure)]),
  );
}
