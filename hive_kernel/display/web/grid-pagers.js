import { button, grouped, make } from "./dom.js";
import { textBox } from "./grid-filters.js";

const MANY_COLUMNS = 20;

/** One that is `disabled` would drop the keyboard's focus on reaching the last page. */
function arrow(sign, label, act) {
  const element = button(sign, () => element.ariaDisabled === "true" || act(), { "aria-label": label, title: label });
  return element;
}

export function rowPager(sizes, request, turn) {
  let shown;
  const back = [arrow("«", "First page", () => request({ start: 0 })), arrow("‹", "Previous page", () => turn(-1))];
  const on = [arrow("›", "Next page", () => turn(1)), arrow("»", "Last page", () => request({ start: shown.height }))];
  const jump = () => {
    const page = Number.parseInt(number.value.normalize("NFKC").replaceAll(",", ""), 10);
    request({ start: page > 0 ? Math.min((page - 1) * shown.size, shown.height) : shown.start });
  };
  const number = make("input.hive-input", { "aria-label": "Page", inputmode: "numeric", onchange: jump });
  const pages = make("span.hive-note");
  const size = make(
    "select.hive-input",
    { "aria-label": "Rows on a page", onchange: () => request({ size: Number(size.value) }) },
    sizes.map((each) => make("option", { value: each }, `${each} a page`)),
  );
  const element = make(
    "nav.hive-toolbar.hive-grid-pager",
    { "aria-label": "Pages" },
    back,
    number,
    pages,
    on,
    make(".hive-spacer"),
    size,
  );
  return {
    element,
    show(page) {
      shown = page;
      const last = Math.max(1, Math.ceil(page.height / page.size));
      element.hidden = last === 1 && (page.height <= sizes[0] || element.hidden || !number.value);
      number.value = page.start / page.size + 1;
      number.style.width = `calc(${String(last).length}ch + 20px)`;
      pages.textContent = `of ${grouped(last)}`;
      size.value = page.size;
      for (const each of back) each.ariaDisabled = page.start === 0;
      for (const each of on) each.ariaDisabled = page.start + page.size >= page.height;
    },
  };
}

/** A wide result shows some of its columns at a time, and finds them by name. */
export function columnPager(columns, atOnce, showColumns) {
  if (columns.length <= MANY_COLUMNS) return null;
  let [found, start] = [[...columns.keys()], 0];
  const note = make("span.hive-note", { role: "status" });
  const back = arrow("‹", "Previous columns", () => go(start - atOnce));
  const on = arrow("›", "Next columns", () => go(start + atOnce));
  const box = textBox({ placeholder: "Find columns", "aria-label": "Find columns" }, (text) => {
    found = [...columns.keys()].filter((at) => columns[at].name.toLowerCase().includes(text.trim().toLowerCase()));
    go(0);
  });

  function describe() {
    const end = Math.min(start + atOnce, found.length);
    const range =
      found.length > atOnce
        ? `Columns ${grouped(start + 1)}–${grouped(end)} of ${grouped(found.length)}`
        : `${found.length} of ${grouped(columns.length)} columns`;
    note.textContent = found.length ? range : "No column has that in its name.";
    back.hidden = on.hidden = found.length <= atOnce;
    [back.ariaDisabled, on.ariaDisabled] = [start === 0, end === found.length];
  }

  function go(to) {
    start = to;
    describe();
    if (found.length) showColumns(found.slice(start, start + atOnce));
  }

  describe();
  return make(".hive-toolbar.hive-grid-pager", {}, box, make(".hive-spacer"), note, back, on);
}
