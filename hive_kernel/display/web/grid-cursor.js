import { isChord } from "./dom.js";

const HEAD = -1;
const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

const within = (value, least, most) => Math.max(least, Math.min(value, most));
const ordered = (one, other) => [Math.min(one, other), Math.max(one, other)];

/** The focused cell, and the block that is selected from the anchor to it. Rows count from the top of the page. */
export function cursor(grid, names, body, { sortBy, copy, turnTo, open, filter }) {
  let page;
  let here = { row: HEAD, column: 0 };
  let anchor = here;
  let rowOnArrival;

  const cellAt = ({ row, column }) => (row === HEAD ? names : body.rows[row]).cells[column];

  function placeOf(target) {
    const cell = target.closest("[role=gridcell], [role=columnheader]");
    return cell && { row: cell.parentNode === names ? HEAD : cell.parentNode.sectionRowIndex, column: cell.cellIndex };
  }

  function block() {
    const [top, bottom] = ordered(anchor.row, here.row);
    const [left, right] = ordered(anchor.column, here.column);
    return { top: Math.max(top, 0), bottom, left, right };
  }

  function moveTo({ row, column }, extend) {
    here = { row: within(row, HEAD, body.rows.length - 1), column: within(column, 0, names.cells.length - 1) };
    if (!extend) anchor = here;
    for (const cell of grid.querySelectorAll("[aria-selected], [tabindex='0']"))
      [cell.ariaSelected, cell.tabIndex] = [null, -1];
    const { top, bottom, left, right } = block();
    for (const each of [...body.rows].slice(top, bottom + 1)) {
      for (const cell of [...each.cells].slice(left, right + 1)) cell.ariaSelected = true;
    }
    cellAt(here).tabIndex = 0;
  }

  function focus() {
    cellAt(here).focus({ preventScroll: true });
    cellAt(here).style.scrollMarginTop = `${grid.tHead.offsetHeight}px`;
    cellAt(here).scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  /** To a row of the whole result, on whichever page it is. */
  function goToRow(wanted) {
    const row = within(wanted, 0, page.height - 1);
    if (row >= page.start && row < page.start + page.size) return moveTo({ ...here, row: row - page.start });
    rowOnArrival = row % page.size;
    turnTo(row);
  }

  function step([down, right], extend) {
    const row = here.row + down;
    if (row === body.rows.length && row > 0 && !extend) goToRow(page.start + row);
    else if (row === HEAD && down < 0 && page.start > 0 && !extend) goToRow(page.start - 1);
    else moveTo({ row, column: here.column + right }, extend);
  }

  function copyBlock() {
    const { top, bottom, left, right } = block();
    if (bottom === HEAD) return;
    copy({ start: page.start + top, size: bottom - top + 1, columns: page.columns.slice(left, right + 1) });
  }

  function selectAll() {
    anchor = { row: body.rows.length - 1, column: names.cells.length - 1 };
    moveTo({ row: 0, column: 0 }, true);
  }

  function commandOf(event) {
    const { key, shiftKey, altKey } = event;
    const [row, at] = [page.start + here.row, page.columns[here.column]];
    if (isChord(event)) {
      return !altKey && { c: copyBlock, a: selectAll, Home: () => goToRow(0), End: () => goToRow(page.height) }[key];
    }
    if (key in STEPS) return () => step(STEPS[key], shiftKey);
    const sort = () => sortBy(at, shiftKey);
    const enter = here.row === HEAD ? sort : () => open(row, at);
    const inHeadOr = (rows) => () => (here.row === HEAD ? turnTo(page.start + rows) : goToRow(row + rows));
    return {
      Enter: enter,
      " ": enter,
      s: sort,
      S: sort,
      "/": () => filter(at),
      Home: () => moveTo({ ...here, column: 0 }, shiftKey),
      End: () => moveTo({ ...here, column: Infinity }, shiftKey),
      PageUp: inHeadOr(-page.size),
      PageDown: inHeadOr(page.size),
    }[key];
  }

  function on(type, act) {
    grid.addEventListener(type, (event) => {
      const place = placeOf(event.target);
      if (place) act(event, place);
    });
  }

  on("keydown", (event) => {
    const command = commandOf(event);
    if (!command) return;
    event.preventDefault();
    command();
    if (placeOf(document.activeElement)) focus();
  });
  on("mousedown", (event, place) => moveTo(place, event.shiftKey && place.row !== HEAD));
  on("mouseover", (event, place) => {
    if (event.buttons !== 1 || anchor.row === HEAD || !body.contains(document.activeElement)) return;
    moveTo(place, true);
    cellAt(here).focus({ preventScroll: true });
  });
  on("focusin", (event, place) => event.target === cellAt(here) || moveTo(place));
  on("click", (event, { row, column }) => row === HEAD && sortBy(page.columns[column], event.shiftKey));
  on("dblclick", (_, { row, column }) => row === HEAD || open(page.start + row, page.columns[column]));

  return {
    focus,
    restore(shown, hadFocus) {
      page = shown;
      moveTo({ ...here, row: rowOnArrival ?? here.row });
      rowOnArrival = undefined;
      if (hadFocus) focus();
    },
  };
}
