import { isChord, make, markup, save } from "./dom.js";

const DISCONNECTED = "The kernel that made this output has gone. Run the cell again.";
// With Ctrl, these are habits from a spreadsheet or a text box, by which the notebook would move or merge cells.
const EDITING_KEYS = /^([yz]|Arrow.*|Backspace)$/i;

/** What anywidget calls. The widget stands in for its static copy for as long as it lives. */
export function widget(mount) {
  return {
    render({ model, el }) {
      const host = make("div");
      const output = make(
        ".hive-output.hive-live.tex2jax_ignore.mathjax_ignore",
        { onkeydown: shareKey },
        markup(model.get("lead")),
        host,
      );
      el.append(output);
      mount(host, model.get("state"), asker(model, el));
      el.append(make("style", {}, `[data-hive-copy="${model.get("copy")}"] { display: none }`));
      return () => el.replaceChildren(); // JupyterLab keeps a view after its output has gone
    },
  };
}

/** The notebook gets the chords that nothing here took, such as Ctrl-S, but no plain key, such as `a` for a new cell. */
function shareKey(event) {
  const isFree = !event.defaultPrevented && !event.isComposing;
  if (isFree && event.key === "Escape") event.currentTarget.closest(".jp-Cell")?.focus({ preventScroll: true });
  if (!isFree || !isChord(event) || EDITING_KEYS.test(event.key)) event.stopPropagation();
}

function asker(model, el) {
  const waiting = new Map();
  model.on("msg:custom", ({ id, answer, error, file }, buffers) => {
    const promise = waiting.get(id);
    if (!waiting.delete(id)) return; // another view asked
    if (file) save(file, buffers[0]);
    if (error) promise.reject(new Error(error));
    else promise.resolve(answer);
  });
  model.on("change:answers", () => {
    const answers = model.get("answers");
    for (const { question, resolve } of waiting.values()) if (question in answers) resolve(answers[question]);
  });
  model.on("comm_live_update", () => {
    for (const { reject } of waiting.values()) reject(new Error(DISCONNECTED));
    waiting.clear();
  });
  return (question, values = {}) =>
    new Promise((resolve, reject) => {
      if (question in model.get("answers")) return resolve(model.get("answers")[question]);
      if (el.closest(".jupyter-widgets-disconnected")) throw new Error(DISCONNECTED);
      const id = String(Math.random());
      try {
        model.send({ id, question, values });
      } catch {
        throw new Error(DISCONNECTED);
      }
      waiting.set(id, { question, resolve, reject });
    });
}
