import { make, save } from "./dom.js";

const HEARTBEAT = 1500;

/** What anywidget calls. The widget stands in for its static copy for as long as it lives. */
export function widget(mount) {
  return {
    render({ model, el }) {
      const host = make(".hive-output.hive-live.tex2jax_ignore.mathjax_ignore", {
        // Keys typed here are not the notebook's commands, such as `a` for a new cell.
        "data-lm-suppress-shortcuts": "true",
        onkeydown: (event) => event.key === "Escape" || event.stopPropagation(),
      });
      el.append(make("style", {}, `[data-hive-copy="${model.get("copy")}"] { display: none }`), host);
      return mount(host, model.get("state"), asker(model));
    },
  };
}

function asker(model) {
  const waiting = new Map();
  model.on("msg:custom", ({ id, answer, error, file }, buffers) => {
    if (!waiting.has(id)) return; // another view asked
    if (file) save(file, buffers[0]);
    waiting.get(id)[error ? "reject" : "resolve"](error ? new Error(error) : answer);
  });
  return (question, values = {}) => {
    const id = String(Math.random());
    let timer;
    return new Promise((resolve, reject) => {
      const check = () => model.widget_manager?.kernel === null && reject(new Error("The kernel has stopped."));
      timer = setInterval(check, HEARTBEAT);
      waiting.set(id, { resolve, reject });
      model.send({ id, question, values });
    }).finally(() => {
      clearInterval(timer);
      waiting.delete(id);
    });
  };
}
