import { adviceCards } from "./advice.js";
import { button, isChord, make } from "./dom.js";
import { Canvas } from "./plan-canvas.js";
import { details } from "./plan-details.js";
import { operatorList, textList } from "./plan-lists.js";

const TABS = { details: "Details", text: "Hive's text", operators: "Operators" };

export function mount(host, plan, ask) {
  const viewer = new Viewer(plan, ask, { tab: firstTab(plan) });
  host.append(...adviceCards(viewer), viewer.element);
}

/** A plan so large that it starts collapsed needs the whole width. */
export const firstTab = (plan) => (plan.drawing.collapsed.length ? null : "text");

/** The diagram, with a panel for one operator's details, Hive's text, or the list of operators. */
export class Viewer {
  /** A page without a kernel has neither rows nor exports. */
  constructor(plan, ask, { tab = null, hasKernel = true, onSelect = () => {} } = {}) {
    Object.assign(this, { plan, ask, hasKernel, onSelect, selected: null, found: [], realNames: true });
    this.canvas = new Canvas({ onSelect: (at) => this.choose(at), onToggle: (...asked) => this.toggle(...asked) });
    this.canvas.frame.addEventListener("keydown", (event) => this.key(event));
    this.lists = {};
    this.rows = new Map();
    this.panel = make(".hive-panel", {
      tabindex: 0,
      role: "tabpanel",
      onclick: ({ target }) => {
        const at = target.closest("[data-at]")?.dataset.at;
        if (at && getSelection().isCollapsed) this.select(Number(at));
      },
      ondblclick: ({ target }) => target.closest("tr[data-at]") && this.openTab("details"),
    });
    this.body = make(".hive-viewer-body", {}, this.canvas.element, this.panel);
    this.failure = make(".hive-warning", { role: "alert", hidden: "" });
    this.element = make(".hive-viewer", {}, this.toolbar(), this.failure, this.body);
    this.show(plan.drawing);
    this.openTab(tab);
  }

  toolbar() {
    this.search = make("input.hive-input", {
      type: "search",
      placeholder: "Search",
      "aria-label": "Search the plan",
      oninput: () => this.find(),
      onkeydown: (event) => {
        if (event.key !== "Enter" || event.isComposing) return;
        event.preventDefault();
        this.findNext(event.shiftKey ? -1 : 1);
      },
    });
    this.status = make("span.hive-note", { role: "status" });
    this.collapser = button("", () => this.draw(this.collapsed.length ? [] : this.plan.collapsible));
    this.collapser.hidden = this.plan.collapsible.length < 2;
    this.tabs = Object.entries(TABS).map(([name, label]) =>
      button(label, () => this.openTab(this.tab === name ? null : name), { role: "tab", "data-tab": name }),
    );
    const tabs = make(".hive-tabs", { role: "tablist" }, this.tabs);
    return make(".hive-toolbar", {}, this.search, this.collapser, this.status, make(".hive-spacer"), tabs, this.menu());
  }

  menu() {
    const names = button("Show Hive's column names", () => {
      this.realNames = !this.realNames;
      names.textContent = this.realNames ? "Show Hive's column names" : "Show real column names";
      this.draw(this.collapsed);
    });
    const saving = (kind) => () =>
      this.asked("export", { kind, collapsed: this.collapsed, real_names: this.realNames });
    const exports = ["svg", "dot", "html"].map((kind) => button(`Save as ${kind.toUpperCase()}`, saving(kind)));
    const whole = button("Full screen", () =>
      document.fullscreenElement ? document.exitFullscreen() : this.element.requestFullscreen(),
    );
    const items = [document.fullscreenEnabled && whole, this.hasKernel && [names, exports]];
    const close = () => menu.removeAttribute("open");
    const menu = make(
      "details.hive-menu",
      { onfocusout: (event) => menu.contains(event.relatedTarget) || close() },
      make("summary.hive-button", { "aria-label": "More", title: "Export, names, full screen" }, "⋯"),
      // Safari gives a pressed button no focus, which would close the menu before the click.
      make("div", { onclick: close, onmousedown: (event) => event.preventDefault() }, items),
    );
    return menu;
  }

  /** The answer, or nothing and a line that says why. */
  async asked(question, values) {
    try {
      this.failure.hidden = true;
      return await this.ask(question, values);
    } catch (error) {
      Object.assign(this.failure, { hidden: false, textContent: error.message });
    }
  }

  show({ collapsed, html }) {
    this.collapsed = collapsed;
    this.collapser.textContent = collapsed.length ? "Expand all" : "Collapse all";
    this.canvas.show(html);
    this.tallest = Math.max(this.tallest ?? 0, this.canvas.wantedHeight());
    this.body.style.setProperty("--natural-height", `${this.tallest}px`);
    this.body.style.setProperty("--natural-width", `${this.canvas.wantedWidth(760)}px`);
    this.markAll();
  }

  async draw(collapsed, changed) {
    const turn = Symbol();
    this.turn = turn;
    const values = { collapsed, real_names: this.realNames };
    const drawing = await this.asked("draw", this.hasKernel ? values : { collapsed, changed });
    if (drawing && this.turn === turn) this.show(drawing);
  }

  /** Collapses or expands the stage that holds this operator. */
  async toggle(at, onlyOpen = false) {
    const { stage } = this.plan.operators[at];
    const isCollapsed = this.collapsed.includes(stage);
    if (!this.plan.collapsible.includes(stage) || (onlyOpen && !isCollapsed)) return;
    await this.draw(isCollapsed ? this.collapsed.filter((name) => name !== stage) : [...this.collapsed, stage], stage);
    this.canvas.reveal(this.canvas.shape(this.stageOf(at)));
  }

  stageOf(at) {
    return this.plan.operators.findLastIndex((operator, other) => operator.isStage && other <= at);
  }

  /** A click in the diagram. */
  choose(at) {
    this.select(at, "details");
  }

  async select(at, tab = this.tab, isEcho = false) {
    this.selected = at;
    this.openTab(tab);
    if (!isEcho) this.onSelect(at);
    if (at === null) return;
    if (!this.plan.operators[at].isStage) await this.toggle(at, true);
    this.canvas.reveal(this.canvas.shape(at) ?? this.canvas.shape(this.stageOf(at)));
  }

  deselect(isEcho = false) {
    this.select(null, this.tab === "details" ? null : this.tab, isEcho);
  }

  openTab(name) {
    const isSame = name === this.tab && name !== "details";
    this.tab = name;
    for (const tab of this.tabs) tab.setAttribute("aria-selected", tab.dataset.tab === name);
    this.tabs[0].hidden = this.selected === null;
    this.panel.hidden = !name;
    this.panel.setAttribute("aria-label", TABS[name] ?? "");
    if (name && !isSame) {
      this.panel.replaceChildren(this.content(name));
      this.panel.scrollTo(0, 0);
    }
    this.markAll();
    const piece = this.panel.querySelector(".hive-selected");
    const above = piece && piece.getBoundingClientRect().y - this.panel.getBoundingClientRect().y;
    if (piece && (above < 24 || above > this.panel.clientHeight - 24)) this.panel.scrollBy(0, above - 80);
  }

  content(name) {
    if (name !== "details") {
      this.lists[name] ??= (name === "text" ? textList : operatorList)(this.plan);
      return this.lists[name];
    }
    const at = this.selected;
    return details(this.plan, at, this.hasKernel && this.plan.operators[at].hasRows && this.rowsOf(at));
  }

  /** Asks only if the reader stays on the operator for a moment, and then only once. */
  async rowsOf(at) {
    if (!this.rows.has(at)) await new Promise((resolve) => setTimeout(resolve, 150));
    if (this.selected === at && !this.rows.has(at)) this.rows.set(at, this.ask("rows", { at }));
    return this.rows.get(at) ?? { html: "" };
  }

  markAll() {
    const marks = { "hive-selected": this.selected === null ? [] : [this.selected], "hive-found": this.found };
    for (const [name, numbers] of Object.entries(marks)) {
      const hidden = numbers.filter((at) => !this.canvas.shape(at));
      this.canvas.mark(name, [...numbers, ...hidden.map((at) => this.stageOf(at))]);
      for (const piece of this.panel.querySelectorAll("[data-at]")) {
        piece.classList.toggle(name, numbers.includes(Number(piece.dataset.at)));
      }
    }
  }

  find() {
    const wanted = this.search.value.trim().toLowerCase();
    const lines = this.plan.text.split("\n");
    const words = (operator) =>
      operator.isStage
        ? [operator.stage, operator.title]
        : [operator.title, operator.summary, operator.flags, operator.attributes, lines.slice(...operator.lines)];
    const matches = (operator) => words(operator).join("\n").toLowerCase().includes(wanted);
    this.found = wanted ? this.plan.operators.flatMap((operator, at) => (matches(operator) ? [at] : [])) : [];
    this.element.classList.toggle("hive-searching", Boolean(wanted));
    this.status.textContent = wanted ? `${this.found.length} found` : "";
    this.markAll();
    this.canvas.reveal(this.canvas.frame.querySelector(".hive-box.hive-found"));
  }

  findNext(step) {
    if (!this.found.length) return;
    const place = this.found.indexOf(this.selected);
    const next =
      (place < 0 ? Math.min(step, 0) + this.found.length : place + step + this.found.length) % this.found.length;
    this.status.textContent = `${next + 1} of ${this.found.length}`;
    this.select(this.found[next]);
  }

  /** The next stage or operator that has a shape of its own. */
  move(step) {
    const shown = [...this.plan.operators.keys()].filter((at) => this.canvas.shape(at) || at === this.selected);
    const next = shown[shown.indexOf(this.selected) + step];
    if (next !== undefined) this.select(next, this.tab ?? "details");
  }

  key(event) {
    const actions = {
      ArrowDown: () => this.move(1),
      ArrowUp: () => this.move(-1),
      Enter: () => this.selected !== null && this.toggle(this.selected),
      Escape: this.selected !== null && (() => this.deselect()),
      "+": () => this.canvas.zoom(1.25),
      "=": () => this.canvas.zoom(1.25),
      "-": () => this.canvas.zoom(0.8),
      0: () => this.canvas.fit(),
      "/": () => this.search.focus(),
    };
    if (!actions[event.key] || isChord(event)) return;
    event.preventDefault();
    actions[event.key]();
  }
}
