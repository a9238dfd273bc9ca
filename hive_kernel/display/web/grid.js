import { chartPanel } from "./chart.js";
import { button, counted, grouped, make } from "./dom.js";
import { latestOnly, toClipboard } from "./grid-asking.js";
import { filterBar, filterBox } from "./grid-filters.js";
import { columnPager, rowPager } from "./grid-pagers.js";
import { valuePanel } from "./grid-value.js";
import { summaries } from "./summary.js";
import { table } from "./table.js";

const FEW_ROWS = 10;

/** `wanted` is what the user last asked for, and `shown` what the kernel last answered. All else follows `shown`. */
export function mount(host, state, ask) {
  const { columns, total } = state;
  const { start, size, columns: visible } = state.page;
  let wanted = { view: { sort: [], filters: [], search: "" }, start, size, columns: visible };
  let shown = { ...state.page, view: wanted.view };

  const failure = make(".hive-grid-problem", { role: "alert" });
  const count = make("span.hive-note", { role: "status" });
  const fail = (error) => failure.replaceChildren(error.message);
  const askShown = (question, values) => ask(question, { view: shown.view, ...values });
  const askPage = latestOnly((values) => ask("page", values));

  async function request(change) {
    wanted = { ...wanted, ...change };
    const { view } = wanted;
    root.setAttribute("aria-busy", true);
    try {
      shown = { ...(await askPage(wanted)), view };
      wanted.start = shown.start;
      failure.replaceChildren();
      opened.close();
      draw();
    } catch (error) {
      wanted = { view: shown.view, start: shown.start, size: shown.size, columns: shown.columns };
      fail(error);
    }
    root.removeAttribute("aria-busy");
  }

  const arrange = (change) => request({ view: { ...wanted.view, ...change }, start: 0 });

  /** Ascending, then descending, then as the query gave them. */
  function sortBy(at, keepsOthers) {
    const now = wanted.view.sort.find(([column]) => column === at);
    const sort = new Map(keepsOthers ? wanted.view.sort : []).set(at, Boolean(now));
    if (now?.[1]) sort.delete(at);
    arrange({ sort: [...sort] });
  }

  function filterBy(at, text) {
    const others = wanted.view.filters.filter(([column]) => column !== at);
    arrange({ filters: text.trim() ? [...others, [at, text]] : others });
  }

  const boxes = new Map();
  function boxOf(at) {
    if (!boxes.has(at))
      boxes.set(
        at,
        filterBox(columns[at], (text) => filterBy(at, text)),
      );
    return boxes.get(at);
  }

  function setFilter(at, text) {
    boxOf(at).value = text;
    filterBy(at, text);
  }

  const copy = (cells) =>
    askShown("copy", cells)
      .then(({ text }) => toClipboard(text))
      .then(() => flash("Copied"), fail);

  function flash(message) {
    const note = make("span.hive-grid-flash", {}, message);
    count.append(note);
    setTimeout(() => note.remove(), 1500);
  }

  const rows = table(columns, {
    sortBy,
    copy,
    turnTo: (start) => request({ start }),
    open: (row, column) => opened.open(row, column).catch(fail),
    filter(at) {
      if (!isOn(tools.filter)) tools.filter.click();
      boxOf(at).focus();
    },
  });
  const opened = valuePanel(columns, askShown, copy, rows.focus);
  const summary = summaries(columns, ask, setFilter);
  const chart = chartPanel(columns, ask);
  const filters = filterBar(columns, setFilter, (search) => arrange({ search }));
  const pager = rowPager(state.pageSizes, request, (pages) => request({ start: wanted.start + pages * wanted.size }));
  const columnBar = columnPager(columns, state.columnsAtOnce, (columns) => request({ columns }));

  const isOn = (toggle) => toggle.ariaPressed === "true";
  function toggle(label) {
    const flip = () => {
      element.ariaPressed = !isOn(element);
      draw();
    };
    const element = button(label, flip, { "aria-pressed": false });
    return element;
  }

  function download(label, suffix, title) {
    const save = async () => {
      if (element.ariaBusy) return;
      element.ariaBusy = true;
      await askShown("export", { suffix }).catch(fail);
      element.ariaBusy = null;
    };
    const element = button(`↓ ${label}`, save, { title, "aria-label": `Export ${label}` });
    return element;
  }

  const tools = {
    filter: toggle("Filter"),
    summary: toggle("Summary"),
    chart: toggle("Chart"),
    csv: download(
      "CSV",
      "csv",
      "All rows, as sorted and filtered. Text that starts like a formula gets an apostrophe.",
    ),
    parquet: download("Parquet", "parquet", "All rows, as sorted and filtered, with their types."),
  };
  const toolbar = make(".hive-grid-tools", { role: "group", "aria-label": "Tools" }, total > 0 && Object.values(tools));
  const root = make(
    `.hive-result${total <= FEW_ROWS ? ".hive-few-rows" : ""}`,
    {},
    columnBar,
    rows.element,
    pager.element,
    make(".hive-toolbar", {}, count, make(".hive-spacer"), toolbar),
    failure,
    filters.element,
    opened.element,
    chart.element,
  );

  function draw() {
    const all = counted(total, "row");
    const isFiltered = shown.meanings.length > 0 || shown.view.search;
    count.textContent = (isFiltered ? `${grouped(shown.height)} of ${all}` : all) + state.mappers;
    for (const [at, box] of boxes) box.ariaInvalid = shown.problems.some(([column]) => column === at);
    rows.show(shown, isOn(tools.filter) && shown.columns.map(boxOf), isOn(tools.summary) && summary.of(shown));
    if (!isOn(tools.summary)) summary.stop();
    filters.show(shown, isOn(tools.filter));
    pager.show(shown);
    chart.show(isOn(tools.chart) && shown.view);
  }

  host.append(root);
  draw();
}
