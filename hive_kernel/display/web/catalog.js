import { tablePanel } from "./catalog-table.js";
import { button, grouped, isChord, make } from "./dom.js";

const TYPING_PAUSE = 200;

export function mount(host, state, ask) {
  let listing;
  let rows = [];
  let active; // the key of the row that takes the focus
  let selected; // the table in the panel
  let searches = 0;
  let timer;
  const panel = tablePanel(ask);
  const status = make("span.hive-note", { role: "status" });
  const tree = make(".hive-catalog-tree", { role: "tree", "aria-label": "Databases and tables", onkeydown: onKey });
  const search = make("input.hive-input", {
    type: "search",
    value: state.search,
    placeholder: "Search tables, columns, comments",
    "aria-label": "Search the catalog",
    oninput: () => {
      clearTimeout(timer);
      timer = setTimeout(() => load("databases"), TYPING_PAUSE);
    },
    onkeydown: (event) => event.key === "ArrowDown" && !event.isComposing && moveTo(rows[0], event),
  });
  const refresh = button("Refresh", () => load("refresh"));
  host.append(
    make(
      ".hive-catalog",
      {},
      make(".hive-toolbar", {}, search, status, make(".hive-spacer"), refresh),
      make(".hive-catalog-panes", {}, tree, panel.element),
    ),
  );
  list(state);

  async function asking(work) {
    status.textContent = "Loading…";
    try {
      await work();
      status.textContent = "";
    } catch (error) {
      status.textContent = error.message;
    }
  }

  function load(question) {
    const number = ++searches;
    return asking(async () => {
      const answer = await ask(question, { search: search.value.trim() });
      if (number !== searches) return;
      const wereOpen = question === "refresh" ? listing.databases.filter((each) => each.isOpen) : [];
      list(answer, question === "refresh");
      const again = listing.databases.filter((each) => wereOpen.some(({ name }) => name === each.name));
      await Promise.all(again.map((database) => setOpen(database, true)));
    });
  }

  function list(answer, keepsTable) {
    listing = { ...answer, databases: answer.databases.map((each) => ({ ...each, isOpen: Boolean(each.tables) })) };
    draw();
    const first = rows.find((row) => row.table);
    const same = rows.find((row) => row.key === selected?.key);
    select(keepsTable ? (selected ?? first) : (same ?? first));
  }

  function select(row) {
    selected = row;
    active = row?.key;
    if (row) panel.show(row.database.name, row.table.name, listing.search);
    else
      panel.say(listing.search ? `Nothing matches “${listing.search}”.` : "Choose a table, or make one and refresh.");
    mark();
  }

  async function setOpen(database, isOpen) {
    if (isOpen && !database.tables) await fetchTables(database);
    database.isOpen = isOpen;
    draw();
  }

  async function fetchTables(database) {
    const known = database.tables ?? [];
    const page = await ask("tables", { database: database.name, search: listing.search, start: known.length });
    Object.assign(database, { count: page.count, tables: [...known, ...page.tables] });
  }

  async function showMore(database) {
    const next = database.tables.length;
    await fetchTables(database);
    active = [database.name, database.tables[next]?.name].filter(Boolean).join(".");
    draw();
  }

  function activate(row) {
    active = row.key;
    if (row.table) select(row);
    else asking(() => (row.isMore ? showMore(row.database) : setOpen(row.database, !row.database.isOpen)));
  }

  function draw() {
    const hadFocus = tree.contains(document.activeElement);
    rows = listing.databases.flatMap(rowsOf);
    for (const row of rows) row.element = elementOf(row);
    const cut = listing.isCut ? [make(".hive-note", {}, "There are more databases. Search to find their tables.")] : [];
    tree.replaceChildren(...rows.map((row) => row.element), ...cut);
    const current = mark();
    if (hadFocus) current?.element.focus();
  }

  function mark() {
    const current = rows.find((row) => row.key === active) ?? rows[0];
    for (const row of rows) {
      row.element.tabIndex = row === current ? 0 : -1;
      if (row.table) row.element.setAttribute("aria-selected", row.key === selected?.key);
    }
    return current;
  }

  function elementOf(row) {
    const { database, table, isMore } = row;
    const item = (selector, attributes, name, aside) =>
      make(
        `.hive-catalog-row.${selector}`,
        { role: "treeitem", "aria-level": 2, onclick: () => activate(row), ...attributes },
        make("span.hive-catalog-name", { title: name }, name),
        make("span.hive-catalog-aside", {}, aside),
      );
    if (table) return item("hive-catalog-leaf", {}, table.name, table.match || (table.kind !== "table" && table.kind));
    if (isMore) {
      const left = grouped(database.count - database.tables.length);
      return item("hive-catalog-more", {}, "Show more", `${left} left`);
    }
    const count = `${database.name === listing.current ? "in use · " : ""}${grouped(database.count)}`;
    return item("hive-catalog-database", { "aria-level": 1, "aria-expanded": database.isOpen }, database.name, count);
  }

  function moveTo(row, event) {
    event.preventDefault();
    if (!row) return;
    active = row.key;
    mark().element.focus();
  }

  function onKey(event) {
    const at = rows.findIndex((row) => row.element === event.target);
    if (at < 0 || isChord(event)) return;
    const row = rows[at];
    const isDatabase = !row.table && !row.isMore;
    const toggles = isDatabase && event.key === (row.database.isOpen ? "ArrowLeft" : "ArrowRight");
    const destinations = {
      ArrowDown: rows[at + 1],
      ArrowUp: rows[at - 1],
      ArrowRight: isDatabase ? rows[at + 1] : row,
      ArrowLeft: rows.find((each) => each.database === row.database),
      Home: rows[0],
      End: rows.at(-1),
    };
    if (toggles || event.key === "Enter" || event.key === " ") {
      event.preventDefault();
      activate(row);
    } else if (event.key in destinations) {
      moveTo(destinations[event.key], event);
    } else if (event.key === "/") {
      event.preventDefault();
      search.focus();
    }
  }
}

function rowsOf(database) {
  const tables = database.isOpen ? database.tables : [];
  const more = database.isOpen && tables.length < database.count;
  return [
    { key: database.name, database },
    ...tables.map((table) => ({ key: `${database.name}.${table.name}`, database, table })),
    ...(more ? [{ key: `${database.name}…`, database, isMore: true }] : []),
  ];
}
