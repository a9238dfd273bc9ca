import { make } from "./dom.js";
import { cursor } from "./grid-cursor.js";
import { valueNodes } from "./grid-value.js";

const MOST_LINES = 6;

/** A page of rows. The head is kept between pages, so that a filter's box keeps its focus and what is being composed. */
export function table(columns, actions) {
  const [names, filters, summaries, body] = [make("tr"), make("tr"), make("tr"), make("tbody")];
  const grid = make(
    "table",
    {
      role: "grid",
      "aria-label": "Result",
      "aria-readonly": true,
      "aria-multiselectable": true,
      "aria-colcount": columns.length,
    },
    make("thead", {}, names, filters),
    make("tbody.hive-grid-summaries", {}, summaries),
    body,
  );
  const nothing = make(".hive-note.hive-grid-nothing", {}, "No row passes the filters.");
  const element = make(".hive-grid", { style: `--hive-columns: ${columns.length}` }, grid, nothing);
  const place = cursor(grid, names, body, actions);
  let shown = {};

  const classesOf = ({ kind, isLaidOut }) =>
    (kind === "number" ? ".hive-number" : "") + (isLaidOut || kind === "nested" ? ".hive-code" : "");

  function heading(at) {
    const { name, type } = columns[at];
    return make(
      `th${classesOf(columns[at])}`,
      {
        role: "columnheader",
        "aria-colindex": at + 1,
        tabindex: -1,
        title: `${name} ${type}\nClick to sort. Shift keeps the other keys.`,
      },
      make(".hive-grid-name", {}, make("span", {}, name), make("span.hive-grid-arrow", { "aria-hidden": true })),
      make(".hive-type", {}, type),
    );
  }

  function cell(at, text) {
    const lines = text?.split("\n") ?? [];
    const nodes = valueNodes(lines.length > MOST_LINES ? `${lines.slice(0, MOST_LINES).join("\n")}…` : text);
    return make(`td${classesOf(columns[at])}`, { role: "gridcell", "aria-colindex": at + 1, tabindex: -1 }, nodes);
  }

  function markSort(head, at, sort) {
    const rank = sort.findIndex(([column]) => column === at);
    const descends = sort[rank]?.[1];
    head.ariaSort = rank < 0 ? null : descends ? "descending" : "ascending";
    const mark = rank < 0 ? "" : (descends ? "↓" : "↑") + (sort.length > 1 ? rank + 1 : "");
    head.querySelector(".hive-grid-arrow").textContent = mark;
  }

  function showRows(page) {
    const hadFocus = body.contains(document.activeElement) || names.contains(document.activeElement);
    if (String(page.columns) === String(shown.columns)) {
      // A column never narrows, so that it stays under the pointer from page to page.
      const widths = [...names.cells].map((head) => head.getBoundingClientRect().width);
      for (const head of names.cells) head.style.minWidth = `${widths[head.cellIndex]}px`;
    } else {
      names.replaceChildren(...page.columns.map(heading));
      element.scrollLeft = 0;
    }
    for (const head of names.cells) markSort(head, page.columns[head.cellIndex], page.view.sort);
    const row = (_, number) =>
      make(
        "tr",
        { "aria-rowindex": page.start + number + 2 },
        page.columns.map((at, n) => cell(at, page.texts[n][number])),
      );
    body.replaceChildren(...page.texts[0].map(row));
    grid.ariaRowCount = page.height + 1;
    nothing.hidden = page.height > 0 || !(page.meanings.length || page.view.search);
    if (page.start !== shown.start) element.scrollTop = 0;
    shown = page;
    place.restore(page, hadFocus);
  }

  /** One element under each name, or none at all. */
  function showUnder(row, contents) {
    row.hidden = !contents;
    if (!contents || (contents.length === row.cells.length && contents.every((each) => row.contains(each)))) return;
    row.replaceChildren(...contents.map((each) => make("td", {}, each)));
  }

  names.ariaRowIndex = 1;
  return {
    element,
    focus: place.focus,
    show(page, filterBoxes, summaryBoxes) {
      if (page !== shown) showRows(page);
      showUnder(filters, filterBoxes);
      showUnder(summaries, summaryBoxes);
    },
  };
}
