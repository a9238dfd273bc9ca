/**
 * One question at a time, of which only the newest gets its answer. The promise of one that was overtaken never
 * settles, so what awaits it cannot draw something stale.
 */
export function latestOnly(ask) {
  let newest;
  let previous = Promise.resolve();
  return (values) =>
    new Promise((resolve, reject) => {
      newest = resolve;
      const ifNewest = (act) => (outcome) => newest === resolve && act(outcome);
      previous = previous.then(ifNewest(() => ask(values).then(ifNewest(resolve), ifNewest(reject))));
    });
}

/** `navigator.clipboard` is missing on a server reached by plain http. */
export function toClipboard(text) {
  const write = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
    event.stopPropagation();
  };
  window.addEventListener("copy", write, true);
  const isDone = document.execCommand("copy");
  window.removeEventListener("copy", write, true);
  if (!isDone) throw new Error("The browser refused to copy. Open the cell, and select its text.");
}
