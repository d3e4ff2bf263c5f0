// Ties the viewer together: what is drawn, what is marked, and what the panel shows.

import { Camera } from "./camera.js";
import { bindCommands, showHeader, showToolbar } from "./controls.js";
import { byId, counted } from "./dom.js";
import { Drawing } from "./drawing.js";
import { Graph } from "./graph.js";
import {
  arrowsPanel,
  comparisonPanel,
  groupPanel,
  overviewPanel,
  pathPanel,
  searchPanel,
  statePanel,
  walkPanel,
} from "./panels.js";
import { View } from "./view.js";
/** @import { Child } from "./dom.js" */
/** @import { Arrow, Settings } from "./view.js" */

/** How many states one click adds to a partial drawing, and how many of a path's last steps. */
const EXPANSION = 25;
const MOST_PATH_STEPS = 300;

/** A suite with more states than this opens at its first test. */
const SMALL_SUITE = 40;

export class App {
  /** @param {Graph} graph */
  constructor(graph) {
    const { isSuite, counts, faults, overlay } = graph.data;
    this.graph = graph;
    this.errorCount = Object.keys(faults).length;
    this.camera = new Camera();
    /** @type {Settings} */
    this.settings = {
      collapsesCalls: true,
      showsArguments: true,
      showsRequirements: false,
      errorPathsOnly: false,
      hiddenActions: new Set(),
      groupColumn: "",
      labelColumn: "",
      test: isSuite && !overlay && counts.states > SMALL_SUITE ? 0 : -1,
    };
    this.view = new View(graph, this.settings);
    this.shown = this.view.opening();
    this.drawing = this.draw();
    /** @type {Parameters<Drawing["mark"]>[0]} */
    this.marks = {};
    /** @type {number | undefined} The state that waits for another to be compared with. */
    this.compared = undefined;
    /** @type {{states: number[], steps: number[], next: number}} */
    this.matches = { states: [], steps: [], next: 0 };
  }

  start() {
    showHeader(this);
    showToolbar(this);
    bindCommands(this);
    const canvas = byId("canvas");
    canvas.addEventListener(
      "click",
      (event) => {
        if (this.camera.hasDragged) event.stopPropagation();
        else if (event.target === canvas) this.showOverview();
      },
      { capture: true },
    );
    this.reveal(this.graph.data.overlay?.failingTrace ?? []);
    this.openDrawing();
  }

  openDrawing() {
    this.camera.open(this.drawing.shapes.get(this.view.initial[0])?.item);
    this.showOverview();
  }

  /** @param {Partial<Settings>} changes */
  change(changes) {
    this.view = new View(this.graph, Object.assign(this.settings, changes));
    this.shown = this.view.opening();
    this.drawing = this.draw();
    this.openDrawing();
  }

  draw() {
    const drawing = new Drawing(this.view, this.shown, {
      onNode: (node, event) => this.clickNode(node, event.shiftKey),
      onExpand: (node) => this.expand(node),
      onArrows: (arrows) => this.showArrows(arrows),
    });
    this.camera.frame(drawing.bounds, drawing.outline());
    const total = this.view.nodes.length;
    const empty = this.settings.errorPathsOnly
      ? "No path leads to an error here."
      : "The graph is empty.";
    const partial = `The graph is large, so this is ${counted(this.shown.size, "state")} of it. Click a + for more, or search.`;
    byId("notice").textContent = total === 0 ? empty : this.shown.size < total ? partial : "";
    return drawing;
  }

  /** Draws more nodes, and keeps `anchor` where it is on the screen. @param {number[]} nodes @param {number} anchor */
  add(nodes, anchor) {
    if (nodes.every((node) => this.shown.has(node))) return;
    const before = this.drawing.shapes.get(anchor)?.item;
    for (const node of nodes) this.shown.add(node);
    this.drawing = this.draw();
    this.drawing.mark(this.marks);
    const after = this.drawing.shapes.get(anchor)?.item;
    if (before && after) this.camera.pin(after, this.camera.onScreen(before));
  }

  /** @param {number} node */
  expand(node) {
    const targets = [...this.view.linksFrom(node).keys()];
    this.add(targets.filter((target) => !this.shown.has(target)).slice(0, EXPANSION), node);
  }

  /** Draws the states along some steps. @param {number[]} steps */
  reveal(steps) {
    const { graph, view } = this;
    const states = steps
      .slice(-MOST_PATH_STEPS)
      .flatMap((step) => [graph.source(step), graph.target(step)]);
    const nodes = states
      .filter((state) => view.includes(state) && !view.isPassed(state))
      .map((state) => view.nodeOf(state));
    this.add(nodes, nodes[0]);
  }

  /** Brings a state into sight, lifting the filters if they hide it. @param {number} state */
  goTo(state) {
    if (!this.view.includes(state)) {
      this.change({ errorPathsOnly: false, hiddenActions: new Set(), test: -1 });
      showToolbar(this);
    }
    const { graph, view } = this;
    const node = view.nodeOf(view.isPassed(state) ? graph.source(view.arrivals[state]) : state);
    if (!this.shown.has(node)) {
      this.reveal(view.pathTo(node));
      this.add([node], node);
    }
    const shape = this.drawing.shapes.get(node);
    if (shape) this.camera.show(shape.item);
  }

  /** @param {Child[]} panel @param {App["marks"]} marks */
  present(panel, marks) {
    this.marks = marks;
    this.drawing.mark(marks);
    byId("panel").replaceChildren(...panel.flatMap((child) => (child ? [child] : [])));
    byId("panel").scrollTop = 0;
  }

  showOverview() {
    this.compared = undefined;
    this.present(overviewPanel(this), {});
  }

  /** @param {number} node @param {boolean} compares */
  clickNode(node, compares) {
    if (compares) this.compared ??= this.marks.selected?.[0];
    if (this.settings.groupColumn) this.present(groupPanel(this, node), { selected: [node] });
    else this.showState(node);
  }

  /** @param {number} state */
  showState(state) {
    const first = this.compared;
    this.compared = undefined;
    this.goTo(state);
    if (first === undefined) this.present(statePanel(this, state), { selected: [state] });
    else this.present(comparisonPanel(this, first, state), { selected: [first, state] });
  }

  /** @param {number} state */
  awaitComparison(state) {
    this.compared = state;
    this.present(comparisonPanel(this, state, undefined), { selected: [state] });
  }

  /** @param {Arrow[]} arrows */
  showArrows(arrows) {
    const [first] = arrows;
    const isOnScreen = this.drawing.links.some((link) => link.arrows.includes(first));
    if (!isOnScreen) {
      this.goTo(this.view.end(first));
      this.goTo(this.graph.source(first[0]));
    }
    this.present(arrowsPanel(this, arrows), { steps: arrows.flat() });
  }

  /** @param {string} title @param {number[]} steps */
  showPath(title, steps) {
    const end = this.view.end(steps);
    this.reveal(steps);
    this.goTo(end);
    this.present(pathPanel(this, title, steps), { selected: [end], steps });
  }

  /** @param {number} start @param {Arrow[]} trail */
  showWalk(start, trail) {
    const steps = trail.flat();
    const state = steps.length > 0 ? this.view.end(steps) : start;
    this.reveal(steps);
    this.goTo(state);
    this.expand(this.view.nodeOf(state));
    this.present(walkPanel(this, start, trail), { selected: [state], steps });
  }

  /** @param {string} query @param {string} kind Of the states to find; empty for any, and steps. */
  search(query, kind) {
    const { graph } = this;
    this.matches = { states: [], steps: [], next: 0 };
    if (!query.trim() && !kind) return this.showOverview();
    const initial = new Set(graph.data.initial);
    const isOfKind = (/** @type {number} */ state) =>
      kind === "initial" ? initial.has(state) : graph.kinds(state).includes(kind);
    const found = graph.search(query);
    this.matches.states = found.states.filter(
      (state) => !this.view.isPassed(state) && (!kind || isOfKind(state)),
    );
    this.matches.steps = kind ? [] : found.steps;
    this.present(searchPanel(this, this.matches), this.matches);
  }

  showNextMatch() {
    const { states, steps } = this.matches;
    if (states.length + steps.length === 0) return;
    const position = this.matches.next++ % (states.length + steps.length);
    if (position < states.length) this.showState(states[position]);
    else this.showArrows([[steps[position - states.length]]]);
  }
}

new App(new Graph(JSON.parse(byId("data").textContent ?? ""))).start();
