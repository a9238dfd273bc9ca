import { button, counted, grouped, make } from "./dom.js";
import { latestOnly } from "./grid-asking.js";

const TOKEN = /"(?:[^"\\]|\\.)*"|\[\]|\{\}|[[\]{},:]/gs;
const CONTROL = /([^\P{Cc}\t\n])/u;

/** A value, with NULL set apart, and with a picture for each control character, such as Hive's \001. */
export function valueNodes(text) {
  if (text === null) return make("i.hive-null", {}, "NULL");
  if (text === "NULL") return make("q", {}, text);
  return text.split(CONTROL).map((piece, at) => {
    if (at % 2 === 0) return piece;
    return make("span.hive-control", {}, `\\${piece.charCodeAt(0).toString(8).padStart(3, "0")}`);
  });
}

/** By its brackets. JSON.parse would round the numbers, and refuse a map whose keys are not text. */
function indented(text) {
  let depth = 0;
  const lineBreak = () => `\n${"  ".repeat(Math.max(0, Math.min(depth, 40)))}`;
  return text.replace(TOKEN, (token) => {
    if (token === "[" || token === "{") depth++;
    if (token === "]" || token === "}") depth--;
    if (token.length > 1) return token;
    return "]}".includes(token) ? lineBreak() + token : token + (token === ":" ? " " : lineBreak());
  });
}

/** One cell's whole value, under the table. */
export function valuePanel(columns, ask, copy, returnFocus) {
  const askValue = latestOnly((values) => ask("value", values));
  let isWanted = false;
  const close = () => {
    if (element.contains(document.activeElement)) returnFocus();
    [element.hidden, isWanted] = [true, false];
  };
  const onkeydown = (event) => {
    if (event.key !== "Escape") return;
    event.preventDefault();
    close();
  };
  const element = make("section.hive-grid-value", { "aria-label": "Value", hidden: "", onkeydown });

  async function open(row, at) {
    isWanted = true;
    const { text, length, hex, isCut } = await askValue({ row, column: at });
    if (!isWanted) return;
    const { name, type, kind } = columns[at];
    const size = text !== null && counted(length, hex === null ? "character" : "byte");
    const facts = [`row ${grouped(row + 1)}`, size, isCut && "cut here; Copy takes it all"];
    const body = make("pre", { tabindex: 0 }, valueNodes(text && kind === "nested" ? indented(text) : text));
    element.replaceChildren(
      make(
        ".hive-toolbar",
        {},
        make("b", {}, name),
        make("span.hive-note", {}, facts.filter(Boolean).join(" · ")),
        make(".hive-spacer"),
        button("Copy", () => copy({ start: row, size: 1, columns: [at] })),
        button("×", close, { "aria-label": "Close" }),
      ),
      make(".hive-type", {}, type),
      body,
      hex ? make("pre.hive-note", { tabindex: 0 }, hex) : "",
    );
    element.hidden = false;
    body.focus({ preventScroll: true });
    element.scrollIntoView({ block: "nearest" });
  }

  return { element, open, close };
}
