import { button, make } from "./dom.js";
import { mount as mountGrid } from "./grid.js";
import { Viewer } from "./plan.js";

/** The rows, and beside them the diagram. On a narrow page each is a tab. */
export function mount(host, state, ask) {
  const rows = make(".hive-query-rows");
  const diagram = make(".hive-query-diagram");
  const tabs = ["Rows", "Diagram"].map((name) => button(name, () => openTab(name), { role: "tab" }));
  const folder = button("", () => fold(query.dataset.folded !== "true"));
  folder.classList.add("hive-query-folder");
  const tablist = make(".hive-tabs.hive-query-tabs", { role: "tablist" }, tabs);
  const query = make(".hive-query", {}, tablist, make(".hive-query-panes", {}, rows, diagram, folder));

  function openTab(name) {
    query.dataset.tab = name;
    for (const tab of tabs) tab.setAttribute("aria-selected", tab.textContent === name);
  }

  function fold(isFolded) {
    query.dataset.folded = isFolded;
    folder.textContent = isFolded ? "Diagram ‹" : "›";
    folder.title = folder.ariaLabel = isFolded ? "Show the diagram" : "Fold the diagram away";
  }

  // It is drawn when it first comes into view, which is after the rows.
  const watcher = new IntersectionObserver(
    async (changes) => {
      if (!changes.some((change) => change.isIntersecting)) return;
      watcher.disconnect();
      diagram.append(make(".hive-note", {}, "Drawing…"));
      try {
        const viewer = new Viewer(await ask("plan"), (name, values) => ask("plan question", { name, values }));
        diagram.replaceChildren(viewer.element);
        diagram.style.setProperty("--natural-width", `${viewer.canvas.wantedWidth(580)}px`);
      } catch (error) {
        diagram.replaceChildren(make(".hive-note", {}, `No diagram: ${error.message}`));
      }
    },
    { rootMargin: "1000px" },
  );

  openTab("Rows");
  fold(state.isFolded);
  host.append(query);
  watcher.observe(diagram);
  mountGrid(rows, state.grid, (name, values) => ask(`grid ${name}`, values));
}
