import { button, grouped, make } from "./dom.js";

const KINDS = { external: "external table", temporary: "temporary table", frame: "registered frame" };

/** The catalog browser's right side: one table. An answer that comes after another table was chosen is dropped. */
export function tablePanel(ask) {
  const element = make(".hive-catalog-panel", { role: "region", "aria-label": "The table", tabindex: 0 });
  let shown = 0;

  function say(text) {
    shown++;
    element.removeAttribute("aria-busy");
    element.replaceChildren(make(".hive-catalog-empty", {}, text));
  }

  async function show(database, name, search) {
    const number = ++shown;
    const fail = (error) => number === shown && say(error.message);
    element.setAttribute("aria-busy", "true");
    const table = await ask("table", { database, name }).catch(fail);
    if (number !== shown) return;
    const size = make("dd", {}, "…");
    const facts = table.facts.map(([label, fact]) => [make("dt", {}, label), make("dd", {}, fact)]);
    const hasSize = table.isPartitioned || !["view", "frame"].includes(table.kind);
    const partitions = partitionList((values) => ask("files", { database, name, ...values }), size, fail);
    const tabs = [[`Columns (${grouped(table.columnCount)})`, columnList(table, search)]];
    if (table.isPartitioned) tabs.push(["Partitions", partitions.element]);
    if (table.query) tabs.push(["Query", make("pre", {}, table.query)]);
    const body = make(
      "div",
      {},
      make(".hive-catalog-title", {}, make("b", {}, table.name), make("span", {}, KINDS[table.kind] ?? table.kind)),
      table.comment && make(".hive-catalog-comment", {}, table.comment),
      make("dl", {}, hasSize && [make("dt", {}, "Size"), size], facts),
      tabbed(tabs),
    );
    element.replaceChildren(body);
    element.removeAttribute("aria-busy");
    element.scrollTop = 0;
    if (hasSize) partitions.turnTo(0);
  }

  return { element, say, show };
}

function tabbed(tabs) {
  const choose = (chosen) => {
    for (const [at, [, content]] of tabs.entries()) {
      buttons[at].setAttribute("aria-pressed", at === chosen);
      content.hidden = at !== chosen;
    }
  };
  const buttons = tabs.map(([label], at) => button(label, () => choose(at)));
  choose(0);
  return [make(".hive-toolbar", {}, buttons), tabs.map(([, content]) => content)];
}

function columnList(table, search) {
  const matches = (text) => search && text.toLowerCase().includes(search.toLowerCase());
  const rows = table.columns.map(({ name, depth, type, comment, isKey }) =>
    make(
      matches(name) || matches(comment) ? "tr.hive-catalog-match" : "tr",
      {},
      make(
        "td.hive-catalog-code",
        { style: `padding-left: ${8 + 16 * depth}px` },
        name,
        isKey && make("span.hive-catalog-key", {}, "partition key"),
      ),
      make("td.hive-catalog-code.hive-catalog-type", {}, type),
      make("td.hive-catalog-remark", {}, comment),
    ),
  );
  const head = ["Name", "Type", "Comment"].map((label) => make("th", {}, label));
  const more = table.more > 0 && make(".hive-note", {}, `${grouped(table.more)} more. DESCRIBE lists them all.`);
  return make("div", {}, grid(head, make("tbody", {}, rows)), more);
}

function partitionList(askPage, size, fail) {
  let page = { start: 0, step: 0 };
  let asked = 0;
  const body = make("tbody");
  const range = make("span.hive-note");
  const back = button("Previous", () => turnTo(page.start - page.step), { disabled: "" });
  const on = button("Next", () => turnTo(page.start + page.step), { disabled: "" });
  const filter = make("input.hive-input", {
    type: "search",
    placeholder: "Filter partitions",
    "aria-label": "Filter partitions",
    oninput: () => turnTo(0),
  });

  async function turnTo(start) {
    const number = ++asked;
    const answer = await askPage({ search: filter.value.trim(), start }).catch((error) => void fail(error));
    if (!answer || number !== asked) return;
    page = answer;
    const end = start + page.partitions.length;
    size.textContent = page.size;
    range.textContent = page.count ? `${grouped(start + 1)}–${grouped(end)} of ${grouped(page.count)}` : "None";
    back.disabled = start === 0;
    on.disabled = end >= page.count;
    body.replaceChildren(...page.partitions.map(partitionRow));
  }

  const head = [make("th", {}, "Partition"), ["Rows", "Files", "Size"].map((label) => amount("th", label))];
  const toolbar = make(".hive-toolbar", {}, filter, make(".hive-spacer"), range, back, on);
  return { element: make("div", {}, toolbar, grid(head, body)), turnTo };
}

function partitionRow({ name, rows, files, bytes }) {
  const amounts = [rows || "unknown", files, bytes].map((text) => amount("td", text));
  return make("tr", {}, make("td.hive-catalog-code", {}, name), amounts);
}

const amount = (tag, text) => make(`${tag}.hive-catalog-amount`, {}, text);
const grid = (head, body) => make("table", {}, make("thead", {}, make("tr", {}, head)), body);
