import { make, markup } from "./dom.js";
import { Viewer } from "./plan.js";

/** Two viewers. Choosing an operator in one chooses its counterpart in the other. */
export function mount(host, { findings, heads, sides, places, texts }, ask) {
  const viewers = sides.map((plan, side) => {
    const onSelect = (at) => {
      const counterpart = places[side][at] ? places[1 - side].indexOf(places[side][at]) : -1;
      const [own, other] = [viewers[side], viewers[1 - side]];
      if (counterpart < 0) other.deselect(true);
      else other.select(counterpart, own.tab, true);
    };
    return new Viewer(plan, (name, values) => ask(`${side} ${name}`, values), { onSelect });
  });
  const pair = viewers.map((viewer, side) => make("div", {}, markup(heads[side]), viewer.element));
  host.append(markup(findings), make(".hive-pair", {}, pair), markup(texts));
}
