import { counted, grouped, make, markup } from "./dom.js";

const CONTEXT = 400; // characters of SQL on each side of a mark

export const number = (digits) => (digits === null ? "" : grouped(BigInt(digits)));

/** How far an estimate was off, where that is tenfold or more. */
export function miss({ estimated, actual }) {
  if (estimated === null || actual === null) return null;
  const ratio = Math.max(actual, 1) / Math.max(estimated, 1);
  const times = Math.floor(Math.max(ratio, 1 / ratio));
  return times >= 10 && make("span.hive-miss", {}, `${grouped(times)}× ${ratio > 1 ? "more" : "fewer"}`);
}

/** All that is known about one operator or stage. `rows` promises the HTML of its first rows. */
export function details(plan, at, rows) {
  const operator = plan.operators[at];
  const [first, end] = operator.lines;
  const lines = plan.text.split("\n").slice(first, end);
  const margin = lines.reduce((least, line) => Math.min(least, line.search(/\S|$/)), 200);
  const place = operator.isStage ? [operator.stage, operator.title] : [operator.title, operator.stage];
  return make(
    ".hive-details",
    {},
    make("h3", {}, place[0], " ", make("span.hive-note", {}, place[1])),
    make("p", {}, operator.explanation),
    plan.advice.filter((advice) => advice.at === at).map((advice) => markup(advice.html)),
    counts(operator),
    section("SQL", sql(plan.sources, operator.spans)),
    rows && section("First rows out", awaited(rows)),
    section("Attributes", pairs(operator.attributes.filter(([name, value]) => value && name !== "Statistics"))),
    section("Columns in", pairs(operator.reads)),
    section("Columns out", pairs(operator.makes)),
    !operator.isStage &&
      section(
        end - first > 1 ? `Hive's text, lines ${first + 1} to ${end}` : `Hive's text, line ${end}`,
        lines.length && make("pre", {}, lines.map((line) => line.slice(margin)).join("\n")),
      ),
  );
}

function section(title, content) {
  return content ? make("section", { "aria-label": title }, make("h4", {}, title), content) : null;
}

function counts(operator) {
  const rows = (digits) => counted(BigInt(digits), "row");
  const figure = (name, value) => make("span", {}, name, " ", make("b", {}, value));
  const { estimated, actual, size } = operator;
  return make(
    ".hive-counts",
    {},
    estimated !== null && figure("Estimated", `${rows(estimated)}, ${size}`),
    actual !== null && figure("Actual", rows(actual)),
    miss(operator),
  );
}

function pairs(items) {
  const rows = items.map(([name, value]) => [make("dt", {}, name), make("dd", {}, value)]);
  return rows.length ? make("dl", {}, rows) : null;
}

/** The statement with the operator's part marked. A view's text is another source. */
function sql(sources, spans) {
  const blocks = [...new Set(spans.map(([source]) => source))].map((source) => {
    const characters = [...sources[source]]; // Python counts code points
    const text = (start, end) => characters.slice(start, end).join("");
    const gap = (start, end, before, after) =>
      end - start > before + after + 1 ? `${text(start, start + before)}…${text(end - after, end)}` : text(start, end);
    const pieces = [];
    let done = 0;
    for (const [, start, end] of spans.filter((span) => span[0] === source).sort((a, b) => a[1] - b[1])) {
      if (end <= done) continue;
      pieces.push(gap(done, Math.max(start, done), done ? CONTEXT : 0, CONTEXT));
      pieces.push(make("mark", {}, gap(Math.max(start, done), end, CONTEXT, CONTEXT)));
      done = end;
    }
    return make("pre.hive-sql", {}, pieces, gap(done, characters.length, CONTEXT, 0));
  });
  return blocks.length ? blocks : null;
}

function awaited(promise) {
  const place = make("div", {}, make(".hive-note", {}, "Running the statement up to here…"));
  promise.then(
    ({ html }) => place.replaceChildren(markup(html)),
    (error) => place.replaceChildren(make(".hive-note", {}, error.message)),
  );
  return place;
}
