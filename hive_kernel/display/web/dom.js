/** An element. Strings among the children stay text; `onclick` and the like are listeners. */
export function make(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== null && value !== undefined) element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

export function button(label, onclick, attributes = {}) {
  return make("button.hive-button", { type: "button", onclick, ...attributes }, label);
}

export function save(name, content) {
  const address = URL.createObjectURL(new Blob([content]));
  make("a", { href: address, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}

/** An element for HTML that the kernel wrote, and in which it escaped the user's text. */
export function markup(html) {
  const element = make("div");
  element.innerHTML = html;
  return element;
}

/** Whether a key has Ctrl or the like, or is the Shift-Enter that runs a cell. */
export const isChord = (event) =>
  event.ctrlKey || event.metaKey || event.altKey || (event.shiftKey && event.key === "Enter");

export const grouped = (number) => number.toLocaleString("en");

export const counted = (count, noun) => `${grouped(count)} ${noun}${Number(count) === 1 ? "" : "s"}`;
