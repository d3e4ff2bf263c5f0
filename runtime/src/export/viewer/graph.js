// The explored graph, as mvm wrote it into the page. States, steps and entries are numbers.

/**
 * @typedef {object} Label
 * @property {"call" | "return" | "event" | "check"} kind
 * @property {string} text
 * @property {string[]} [constraints]
 * @property {{id: string, assumed: boolean}[]} [requirements]
 * @property {string} [source] A key of `excerpts`.
 */

/**
 * @typedef {object} Data
 * @property {string} machine
 * @property {boolean} isSuite
 * @property {{states: number, transitions: number}} counts
 * @property {string[]} stoppedBy
 * @property {{field: string, values: number, states: number}[]} variety
 * @property {number[]} initial
 * @property {number[]} flags By state.
 * @property {number[]} details For each state its description, and entries for its fields and probes.
 * @property {Record<number, [string, string | null]>} faults The message and its source.
 * @property {number[]} steps Source, label and target of each, ordered by source.
 * @property {Label[]} labels
 * @property {string[]} strings
 * @property {number[][]} entries Name, type and value in `strings`, then earlier entries as parts.
 * @property {Record<string, string>} excerpts
 * @property {{covered: number[], failingTrace: number[], message: string | null} | null} overlay
 */

/** @typedef {{name: string, type: string, value: string, parts: number[]}} Entry */

export const ACCEPTING = 1;
export const ERROR = 2;
export const DEAD_END = 4;
export const STOPPED = 0b111111000;

/** The name of a label's action; empty for a check. @param {Label} label */
function actionOf(label) {
  if (label.kind === "check") return "";
  return /^\w+ (?:new )?(?:[^\s#(/]+#\d+\.)?([^(/]*)/.exec(label.text)?.[1] ?? label.text;
}

export class Graph {
  /** @param {Data} data */
  constructor(data) {
    this.data = data;
    this.stateCount = data.flags.length;
    this.stepCount = data.steps.length / 3;
    this.actions = data.labels.map(actionOf);
    this.firstSteps = new Int32Array(this.stateCount + 1);
    for (let step = 0; step < this.stepCount; step++) this.firstSteps[this.source(step) + 1]++;
    for (let state = 0; state < this.stateCount; state++) {
      this.firstSteps[state + 1] += this.firstSteps[state];
    }
  }

  /** @param {number} step */
  source(step) {
    return this.data.steps[3 * step];
  }

  /** @param {number} step */
  labelId(step) {
    return this.data.steps[3 * step + 1];
  }

  /** @param {number} step */
  target(step) {
    return this.data.steps[3 * step + 2];
  }

  /** @param {number} step */
  label(step) {
    return this.data.labels[this.labelId(step)];
  }

  /** @param {number} state @param {number} flags */
  has(state, flags) {
    return (this.data.flags[state] & flags) !== 0;
  }

  /** @param {number} state */
  stepsFrom(state) {
    const steps = [];
    for (let step = this.firstSteps[state]; step < this.firstSteps[state + 1]; step++)
      steps.push(step);
    return steps;
  }

  /** @param {number} state */
  degree(state) {
    return this.firstSteps[state + 1] - this.firstSteps[state];
  }

  /** @param {number} state */
  isInsideCall(state) {
    return this.degree(state) > 0 && this.label(this.firstSteps[state]).kind === "return";
  }

  /** The kinds that `state` is of, named as in the style sheet. @param {number} state */
  kinds(state) {
    const isObservable = (/** @type {number} */ step) => this.label(step).kind !== "call";
    const kinds = [];
    if (this.has(state, ACCEPTING)) kinds.push("accepting");
    if (this.has(state, ERROR)) kinds.push("error");
    else if (this.has(state, DEAD_END)) kinds.push("dead-end");
    if (this.has(state, STOPPED)) kinds.push("stopped");
    if (this.degree(state) > 1 && this.stepsFrom(state).some(isObservable)) kinds.push("choice");
    return kinds;
  }

  /** @param {(state: number) => boolean} test */
  statesWhere(test) {
    const states = [];
    for (let state = 0; state < this.stateCount; state++) if (test(state)) states.push(state);
    return states;
  }

  /** For each state, 1 if an error state can be reached from it. */
  leadingToErrors() {
    const firstInto = new Int32Array(this.stateCount).fill(-1);
    const nextInto = new Int32Array(this.stepCount);
    for (let step = 0; step < this.stepCount; step++) {
      nextInto[step] = firstInto[this.target(step)];
      firstInto[this.target(step)] = step;
    }
    const leads = new Uint8Array(this.stateCount);
    const queue = this.statesWhere((state) => this.has(state, ERROR));
    for (const state of queue) {
      if (leads[state]) continue;
      leads[state] = 1;
      for (let step = firstInto[state]; step >= 0; step = nextInto[step])
        queue.push(this.source(step));
    }
    return leads;
  }

  /** @param {number} state */
  description(state) {
    return this.data.strings[this.data.details[3 * state]];
  }

  /** @param {number} state */
  fields(state) {
    return this.data.entries[this.data.details[3 * state + 1]].slice(3);
  }

  /** @param {number} state */
  probes(state) {
    return this.data.entries[this.data.details[3 * state + 2]].slice(3);
  }

  /** @param {number} state */
  probesAndFields(state) {
    return [...this.probes(state), ...this.fields(state)];
  }

  /** @param {number} id @returns {Entry} */
  entry(id) {
    const [name, type, value, ...parts] = this.data.entries[id];
    const { strings } = this.data;
    return { name: strings[name], type: strings[type], value: strings[value], parts };
  }

  /** The names of the probes and fields by which states can be labelled or grouped. */
  columns() {
    const ids = this.data.initial.slice(0, 1).flatMap((state) => this.probesAndFields(state));
    const entries = ids.map((id) => this.entry(id));
    return entries.filter((entry) => entry.value).map((entry) => entry.name);
  }

  /** @param {number} state @param {string} column */
  valueIn(state, column) {
    const { entries, strings } = this.data;
    const id = this.probesAndFields(state).find((other) => strings[entries[other][0]] === column);
    return id === undefined ? "" : strings[entries[id][2]];
  }

  /** The states and steps that hold `query`; `name=value` finds a field. @param {string} query */
  search(query) {
    const plain = (/** @type {string} */ text) => text.toLowerCase().replace(/\s*=+\s*/g, "=");
    const wanted = plain(query.trim());
    const holds = (/** @type {string} */ text) => plain(text).includes(wanted);
    // With a name, `count=1` is not to find `count=10`.
    const fits =
      wanted.includes("=") && !wanted.endsWith("=")
        ? (/** @type {string} */ text) => plain(text).endsWith(wanted)
        : holds;
    const entries = new Uint8Array(this.data.entries.length);
    for (let id = 0; id < entries.length; id++) {
      const { name, value, parts } = this.entry(id);
      entries[id] = Number(parts.some((part) => entries[part]) || fits(`${name}=${value}`));
    }
    const strings = this.data.strings.map(holds);
    const states = this.statesWhere((state) => {
      const [description, fields, probes] = this.data.details.slice(3 * state, 3 * state + 3);
      const fault = this.data.faults[state];
      if (!wanted || wanted === `s${state}` || (fault && holds(fault[0]))) return true;
      return Boolean(strings[description] || entries[fields] || entries[probes]);
    });
    const labels = this.data.labels.map(
      (label) => wanted && (holds(label.text) || label.requirements?.some(({ id }) => holds(id))),
    );
    const steps = [];
    for (let step = 0; step < this.stepCount; step++)
      if (labels[this.labelId(step)]) steps.push(step);
    return { states, steps };
  }
}
