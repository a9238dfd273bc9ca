import { make } from "./dom.js";
import { miss, number } from "./plan-details.js";

// Both lists give each piece the number of its operator as `data-at`.

/** Hive's text, in one block for each run of lines that belong together. */
export function textList(plan) {
  const lines = plan.text.trimEnd().split("\n");
  const owners = lines.map(() => null);
  for (const [at, operator] of plan.operators.entries()) owners.fill(at, ...operator.lines);
  const blocks = [];
  for (let start = 0, end = 1; end <= lines.length; end++) {
    if (end < lines.length && owners[end] === owners[start]) continue;
    blocks.push(make("span", { "data-at": owners[start] }, `${lines.slice(start, end).join("\n")}\n`));
    start = end;
  }
  return make("pre.hive-text", {}, blocks);
}

/** A row for each operator, with a bar for the rows that leave it. */
export function operatorList(plan) {
  const hasActual = plan.operators.some((operator) => operator.actual !== null);
  const rowsOf = (operator) => Number(operator.actual ?? operator.estimated ?? 0);
  const most = Math.max(1, ...plan.operators.map(rowsOf));
  const heads = ["Operator", "Est. rows", hasActual && "Actual", "Est. size"].filter(Boolean);
  const row = (operator, at) => {
    if (operator.isStage) {
      const name = make("td", { colspan: heads.length }, make("b", {}, operator.stage), " ", operator.title);
      return make("tr.hive-stage-row", { "data-at": at }, name);
    }
    const bar = { style: `--share: ${(100 * rowsOf(operator)) / most}%` };
    const flags = operator.flags.map((flag) => make("span.hive-miss", {}, flag));
    const name = [operator.title, " ", flags, miss(operator), " ", make("span.hive-note", {}, operator.summary)];
    return make(
      "tr",
      { "data-at": at },
      make("td", { title: operator.summary }, name),
      make("td", hasActual ? {} : bar, number(operator.estimated)),
      hasActual && make("td", bar, number(operator.actual)),
      make("td", {}, operator.size),
    );
  };
  const head = make(
    "tr",
    {},
    heads.map((name) => make("th", {}, name)),
  );
  return make("table.hive-operators", {}, make("thead", {}, head), make("tbody", {}, plan.operators.map(row)));
}
