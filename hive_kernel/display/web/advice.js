import { button, markup } from "./dom.js";

/** Each piece of advice, as a way to its operator. */
export function adviceCards(viewer) {
  return viewer.plan.advice.map(({ at, html }) => {
    const card = markup(html).firstChild;
    const place = card.querySelector(".hive-place");
    place.replaceChildren(button(place.textContent, () => viewer.choose(at), { title: "Show the operator" }));
    return card;
  });
}
