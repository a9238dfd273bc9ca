import { button, make } from "./dom.js";

const PAUSE = 250;
const HINTS = {
  number: ["> 5", "5, > 5, != 5, 1..10, null, not null"],
  time: ["2024-05", "2024-05, >= 2024-05-01 12:00, 2023..2024, null, not null"],
  text: ["contains", "part, !part, = whole, = '', > m, /regex/, null, not null"],
  nested: ["contains", "part, !part, = [], /regex/, null, not null"],
  boolean: ["true", "true, false, null, not null"],
  other: ["not null", "> value, first..last, null, not null"],
};

/** It reports its text after a pause or at Enter, and never while an input method is composing. */
export function textBox(attributes, report) {
  let timer;
  const schedule = (event, delay = PAUSE) => {
    clearTimeout(timer);
    if (!event.isComposing) timer = setTimeout(() => report(box.value.toWellFormed()), delay);
  };
  const box = make("input.hive-input", {
    type: "text",
    autocomplete: "off",
    spellcheck: false,
    oninput: schedule,
    oncompositionend: schedule,
    onkeydown: (event) => event.key === "Enter" && schedule(event, 0),
    ...attributes,
  });
  return box;
}

export function filterBox(column, report) {
  const [placeholder, examples] = HINTS[column.kind];
  return textBox(
    { placeholder, size: 6, title: `For example: ${examples}`, "aria-label": `Filter ${column.name}` },
    report,
  );
}

/** The search of all columns, and how each filter was read. It shows filters whose boxes are out of sight. */
export function filterBar(columns, setFilter, setSearch) {
  const search = textBox({ placeholder: "Search all columns", "aria-label": "Search all columns" }, setSearch);
  const chips = make(".hive-grid-chips");
  const problems = make(".hive-grid-problem", { role: "alert" });
  const bar = make(".hive-grid-filters", {}, search, chips);
  const chip = (text, remove) =>
    button([make("span", {}, text), "×"], remove, { "aria-label": `Remove the filter ${text}`, title: text });
  return {
    element: make("", {}, bar, problems),
    show({ meanings, problems: bad, view }, isOpen) {
      search.hidden = !(isOpen || view.search);
      bar.hidden = search.hidden && !meanings.length;
      chips.replaceChildren(
        ...meanings.map(([at, meaning]) => chip(`${columns[at].name} ${meaning}`, () => setFilter(at, ""))),
      );
      problems.textContent = bad
        .map(([at, why]) => `The filter of ${columns[at].name} is not applied. ${why}`)
        .join("\n");
    },
  };
}
