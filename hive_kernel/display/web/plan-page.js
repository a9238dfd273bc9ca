import { adviceCards } from "./advice.js";
import { firstTab, Viewer } from "./plan.js";

/** Of the layouts that the file carries, the nearest one in which the stage just clicked has changed. */
function nearest(drawings, { collapsed, changed }) {
  const differing = (drawing) =>
    [...collapsed, ...drawing.collapsed].filter(
      (name) => collapsed.includes(name) !== drawing.collapsed.includes(name),
    );
  const fitting = drawings.filter((drawing) => !differing(drawing).includes(changed));
  return fitting.reduce((best, drawing) => (differing(drawing).length < differing(best).length ? drawing : best));
}

export function open(plan, drawings) {
  const viewer = new Viewer(plan, async (_, wanted) => nearest(drawings, wanted), {
    tab: firstTab(plan),
    hasKernel: false,
  });
  document.querySelector("main").replaceChildren(...adviceCards(viewer), viewer.element);
}
