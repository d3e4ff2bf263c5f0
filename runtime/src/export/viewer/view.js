// The graph as the user has chosen to see it: filtered, with calls collapsed and states grouped.
// A node is a state, or for a group its first state.

import { clipped } from "./dom.js";
/** @import { Graph } from "./graph.js" */

/**
 * @typedef {object} Settings
 * @property {boolean} collapsesCalls
 * @property {boolean} showsArguments
 * @property {boolean} showsRequirements
 * @property {boolean} errorPathsOnly
 * @property {Set<string>} hiddenActions
 * @property {string} groupColumn The probe or field whose value groups states, if any.
 * @property {string} labelColumn The one whose value labels them.
 * @property {number} test The position of the only initial state to show, or -1.
 */

/** A step, or a call with its return. @typedef {number[]} Arrow */

/** A graph larger than this opens at its initial state. */
const MOST_NODES = 400;
const MOST_ARROWS = 2500;
const OPENING_NODES = 12;

const UNREACHED = -2;

export class View {
  /** @param {Graph} graph @param {Settings} settings */
  constructor(graph, settings) {
    this.graph = graph;
    this.settings = settings;
    /** @type {Uint8Array | undefined} With error paths only, which states are on one. */
    this.leads = settings.errorPathsOnly ? graph.leadingToErrors() : undefined;
    this.isHidden = graph.actions.map((action) => settings.hiddenActions.has(action));
    const initial = settings.test < 0 ? graph.data.initial : [graph.data.initial[settings.test]];
    this.initial = initial.filter((state) => !this.leads || this.leads[state]);
    /** @type {Int32Array} The last step of a shortest path to each state, or -1 for an initial one. */
    this.arrivals = new Int32Array(graph.stateCount).fill(UNREACHED);
    /** The states in view, nearest first. */
    this.states = [...this.initial];
    for (const state of this.initial) this.arrivals[state] = -1;
    for (const state of this.states) {
      for (let step = graph.firstSteps[state]; step < graph.firstSteps[state + 1]; step++) {
        if (this.includes(graph.target(step)) || !this.allows(step)) continue;
        this.arrivals[graph.target(step)] = step;
        this.states.push(graph.target(step));
      }
    }
    /** @type {Map<number, number[]>} The states of the group that each state is in. */
    this.groups = new Map();
    if (settings.groupColumn) this.group();
    /** Nearest first. */
    this.nodes = this.states.filter(
      (state) => !this.isPassed(state) && this.nodeOf(state) === state,
    );
  }

  group() {
    /** @type {Map<string, number[]>} */
    const byValue = new Map();
    for (const state of this.states.filter((other) => !this.isPassed(other))) {
      const value = this.graph.valueIn(state, this.settings.groupColumn);
      const members = byValue.get(value) ?? [];
      members.push(state);
      byValue.set(value, members);
      this.groups.set(state, members);
    }
  }

  /** @param {number} state */
  includes(state) {
    return this.arrivals[state] !== UNREACHED;
  }

  /** @param {number} step */
  allows(step) {
    const { graph, leads } = this;
    return !this.isHidden[graph.labelId(step)] && (!leads || leads[graph.target(step)]);
  }

  /** @param {number} state */
  stepsFrom(state) {
    return this.graph.stepsFrom(state).filter((step) => this.allows(step));
  }

  /** True for a state between a call and a return that are drawn as one. @param {number} state */
  isPassed(state) {
    const { graph, settings } = this;
    const arrival = this.arrivals[state];
    if (arrival < 0 || graph.data.flags[state] || !graph.isInsideCall(state)) return false;
    const collapses =
      settings.groupColumn || (settings.collapsesCalls && graph.degree(state) === 1);
    return Boolean(collapses) && graph.label(arrival).kind === "call";
  }

  /** @param {number} node */
  members(node) {
    return this.groups.get(node) ?? [node];
  }

  /** @param {number} state */
  nodeOf(state) {
    return this.members(state)[0];
  }

  /** @param {number} state @returns {Arrow[]} */
  arrowsFrom(state) {
    return this.stepsFrom(state).flatMap((step) => {
      const target = this.graph.target(step);
      return this.isPassed(target)
        ? this.stepsFrom(target).map((answer) => [step, answer])
        : [[step]];
    });
  }

  /** @param {Arrow} arrow */
  end(arrow) {
    return this.graph.target(arrow[arrow.length - 1]);
  }

  /** The arrows of a node, by the node that they lead to. @param {number} node */
  linksFrom(node) {
    /** @type {Map<number, Arrow[]>} */
    const links = new Map();
    for (const arrow of this.members(node).flatMap((state) => this.arrowsFrom(state))) {
      const target = this.nodeOf(this.end(arrow));
      if (!links.get(target)?.push(arrow)) links.set(target, [arrow]);
    }
    return links;
  }

  /** The steps of a shortest path. @param {number} state */
  pathTo(state) {
    const steps = [];
    for (let step = this.arrivals[state]; step >= 0; step = this.arrivals[this.graph.source(step)])
      steps.push(step);
    return steps.reverse();
  }

  /** Joins each call of a path with its return. @param {number[]} steps */
  arrowsAlong(steps) {
    /** @type {Arrow[]} */
    const arrows = [];
    for (const step of steps) {
      if (arrows.length > 0 && this.isPassed(this.graph.source(step)))
        arrows[arrows.length - 1].push(step);
      else arrows.push([step]);
    }
    return arrows;
  }

  /** The nodes to draw at first. */
  opening() {
    const { nodes } = this;
    const links = () => nodes.reduce((sum, node) => sum + this.linksFrom(node).size, 0);
    return new Set(
      nodes.length <= MOST_NODES && links() <= MOST_ARROWS ? nodes : nodes.slice(0, OPENING_NODES),
    );
  }

  /** @param {number} node */
  kinds(node) {
    const kinds = new Set(this.members(node).flatMap((state) => this.graph.kinds(state)));
    if (this.settings.groupColumn) kinds.delete("choice");
    if (this.members(node).some((state) => this.arrivals[state] === -1)) kinds.add("initial");
    return [...kinds];
  }

  /** @param {number} node */
  caption(node) {
    const { groupColumn, labelColumn } = this.settings;
    const value = (/** @type {string} */ column) => clipped(this.graph.valueIn(node, column), 32);
    if (groupColumn) return `${value(groupColumn)} ×${this.members(node).length}`;
    return (labelColumn && value(labelColumn)) || `S${node}`;
  }

  /** `F(1)/true` for a call with its return. @param {Arrow} arrow */
  text(arrow) {
    const labels = arrow.map((step) => this.graph.label(step));
    const [first, answer] = labels;
    let text = answer
      ? first.text.replace(/^call /, "") + answer.text.replace(/^[^/]*/, "")
      : first.text;
    if (!this.settings.showsArguments && first.kind !== "check") {
      text = (answer ? "" : `${first.kind} `) + this.graph.actions[this.graph.labelId(arrow[0])];
    }
    const notes = labels.flatMap((label) => [
      ...(this.settings.showsArguments ? (label.constraints ?? []) : []),
      ...(this.settings.showsRequirements ? (label.requirements ?? []).map(({ id }) => id) : []),
    ]);
    return notes.length > 0 ? `${text} [${notes.join(", ")}]` : text;
  }
}
