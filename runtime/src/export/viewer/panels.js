// What the side panel shows: the overview, a state, steps, a path, a walk or search results.

import { button, clipped, counted, html, paged, svg } from "./dom.js";
import { drawShape, newShape } from "./drawing.js";
import { differenceTable, fieldTree } from "./fields.js";
import { DEAD_END, ERROR } from "./graph.js";
/** @import { App } from "./app.js" */
/** @import { Child } from "./dom.js" */
/** @import { Arrow } from "./view.js" */

/** The kinds of state: a name, a tone and a meaning. @type {Record<string, string[]>} */
export const KINDS = {
  initial: ["Initial", "", "where runs start"],
  accepting: ["Accepting", "good", "a test may end here"],
  choice: ["Choice", "", "the system decides"],
  stopped: ["Stopped", "warn", "a bound cut it off"],
  "dead-end": ["Dead end", "bad", "stuck without accepting"],
  error: ["Error", "bad", "the model failed"],
};

/** @param {string} text @param {string} tone */
export function chip(text, tone) {
  return html("span", { class: `chip ${tone}` }, text);
}

/** @param {string} title @param {Child[]} children */
function section(title, ...children) {
  return html("section", {}, html("h3", {}, title), ...children);
}

/** A section for a list, unless that is empty. @template T @param {string} title @param {T[]} items @param {(item: T) => Child} show */
function listed(title, items, show) {
  return items.length > 0 && section(title, paged(items, show));
}

/** @param {string} text @param {string} aside @param {() => void} action */
function listItem(text, aside, action) {
  const item = button(html("span", {}, clipped(text, 200)), action, { class: "item" });
  item.append(html("span", { class: "faint" }, aside));
  return item;
}

/** @param {string} text */
function note(text) {
  return html("p", { class: "faint" }, text);
}

/** @param {App} app @param {number} state */
function stateItem(app, state) {
  const fields = app.graph
    .probesAndFields(state)
    .slice(0, 6)
    .map((id) => app.graph.entry(id));
  const values = fields
    .filter(({ value }) => value)
    .map(({ name, value }) => `${name.split(".").pop()}=${value}`);
  const text = app.graph.data.faults[state]?.[0].split("\n")[0] ?? clipped(values.join(" "), 80);
  return listItem(text, `S${state}`, () => app.showState(state));
}

/** @param {App} app @param {Arrow} arrow @param {() => void} action */
function arrowItem(app, arrow, action = () => app.showArrows([arrow])) {
  return listItem(
    app.view.text(arrow),
    `S${app.graph.source(arrow[0])} → S${app.view.end(arrow)}`,
    action,
  );
}

/** @param {App} app @param {string | null | undefined} place */
function sourceOf(app, place) {
  const excerpt = place && app.graph.data.excerpts[place];
  return (
    Boolean(place) &&
    section(
      "Source",
      html("div", { class: "code faint" }, place ?? ""),
      excerpt ? html("pre", {}, excerpt) : false,
    )
  );
}

function legend() {
  const sample = (/** @type {SVGElement} */ content) =>
    svg("svg", { viewBox: "-48 -21 84 42", width: 68, height: 34 }, content);
  const line = (/** @type {string} */ name) =>
    sample(svg("g", { class: `link ${name}` }, svg("path", { class: "line", d: "M-24 0H24" })));
  const meaning = (/** @type {string} */ name, /** @type {string} */ text) =>
    html("span", {}, name, html("span", { class: "faint" }, `: ${text}`));
  const states = Object.entries(KINDS).flatMap(([kind, [name, , text]]) => [
    sample(drawShape(newShape([kind], "S1"))),
    meaning(name, text),
  ]);
  const steps = [
    line(""),
    meaning("Call", "the tester chooses it"),
    line("observable"),
    meaning("Event or return", "the system does"),
  ];
  return section("Legend", html("div", { class: "legend" }, ...states, ...steps));
}

/** @param {App} app */
function testRun(app) {
  const { overlay } = app.graph.data;
  if (!overlay) return [];
  const covered = new Set(overlay.covered);
  const missed = [...Array(app.graph.stepCount).keys()].filter((step) => !covered.has(step));
  const fails = overlay.failingTrace.length > 0;
  return [
    section(
      "Test run",
      html(
        "p",
        {},
        `It covered ${covered.size.toLocaleString("en")} of ${counted(app.graph.stepCount, "step")}.`,
      ),
      note(
        "Steps that ran are green, and the others grey and dotted. A failing trace is thick and red.",
      ),
      Boolean(overlay.message) && html("pre", { class: "fault" }, overlay.message ?? ""),
      fails &&
        button("Show the failing trace", () => app.showPath("Failing trace", overlay.failingTrace)),
    ),
    listed("Not covered", missed, (step) => arrowItem(app, [step])),
  ];
}

/** @param {App} app @returns {Child[]} */
export function overviewPanel(app) {
  const { graph } = app;
  const { stoppedBy, variety } = graph.data;
  const spread = variety.map(({ field, values }) =>
    html(
      "tr",
      {},
      html("td", {}, field),
      html("td", {}, html("meter", { value: values, max: variety[0].values })),
      html("td", {}, values.toLocaleString("en")),
    ),
  );
  return [
    html("h2", {}, "Overview"),
    note("Click a state or a step for its details. Shift-click a second state to compare the two."),
    ...testRun(app),
    stoppedBy.length > 0 &&
      section(
        "Why is it so big?",
        html(
          "p",
          {},
          `${stoppedBy.join(" and ")} stopped the exploration.`,
          spread.length > 0 && " These fields take the most values:",
        ),
        html("table", { id: "variety" }, ...spread),
      ),
    listed(
      "Errors",
      graph.statesWhere((state) => graph.has(state, ERROR)),
      (state) => stateItem(app, state),
    ),
    listed(
      "Dead ends",
      graph.statesWhere((state) => graph.has(state, DEAD_END) && !graph.has(state, ERROR)),
      (state) => stateItem(app, state),
    ),
    legend(),
  ];
}

/** @param {App} app @param {number} state @returns {Child[]} */
function stateContents(app, state) {
  const { graph } = app;
  const fault = graph.data.faults[state];
  return [
    fault && html("pre", { class: "fault" }, fault[0]),
    sourceOf(app, fault?.[1]),
    graph.probes(state).length > 0 && section("Probes", fieldTree(graph, graph.probes(state))),
    graph.fields(state).length > 0 && section("Fields", fieldTree(graph, graph.fields(state))),
  ];
}

/** @param {App} app @param {number} state */
function stateChips(app, state) {
  const kinds = [
    ...(app.graph.data.initial.includes(state) ? ["initial"] : []),
    ...app.graph.kinds(state),
  ];
  return html(
    "div",
    { class: "row" },
    ...kinds.map((kind) => chip(KINDS[kind][0], KINDS[kind][1])),
  );
}

/** @param {App} app @param {number} state @returns {Child[]} */
export function statePanel(app, state) {
  const path = app.view.pathTo(state);
  const description = app.graph.description(state);
  return [
    html("h2", {}, `State S${state}`),
    stateChips(app, state),
    html(
      "div",
      { class: "row" },
      path.length > 0 &&
        button("Shortest path", () => app.showPath(`Shortest path to S${state}`, path)),
      button("Compare…", () => app.awaitComparison(state)),
      button("Walk on", () => app.showWalk(state, [])),
    ),
    ...stateContents(app, state),
    Boolean(description) &&
      !app.graph.has(state, ERROR) &&
      section("Control state", html("div", { class: "code" }, description)),
    listed("Steps from here", app.view.arrowsFrom(state), (arrow) => arrowItem(app, arrow)),
  ];
}

/** @param {App} app @param {number} node @returns {Child[]} */
export function groupPanel(app, node) {
  const column = app.settings.groupColumn;
  const members = app.view.members(node);
  return [
    html("h2", {}, `${column} = ${app.graph.valueIn(node, column)}`),
    listed(counted(members.length, "state"), members, (state) => stateItem(app, state)),
  ];
}

/** @param {App} app @param {number} first @param {number | undefined} second @returns {Child[]} */
export function comparisonPanel(app, first, second) {
  if (second === undefined)
    return [html("h2", {}, `Compare S${first}`), note("Click another state, or search for one.")];
  return [html("h2", {}, `S${first} and S${second}`), differenceTable(app.graph, first, second)];
}

/** @param {App} app @param {Arrow[]} arrows @returns {Child[]} */
export function arrowsPanel(app, arrows) {
  if (arrows.length > 1)
    return [
      html("h2", {}, counted(arrows.length, "step")),
      paged(arrows, (arrow) => arrowItem(app, arrow)),
    ];
  const [arrow] = arrows;
  const labels = arrow.map((step) => app.graph.label(step));
  const ends = [app.graph.source(arrow[0]), app.view.end(arrow)];
  const code = (/** @type {string} */ text) => html("div", { class: "code" }, text);
  return [
    html("h2", {}, "Step"),
    html("pre", {}, labels.map((label) => label.text).join("\n")),
    html(
      "div",
      { class: "row" },
      ...ends.map((state, end) =>
        button(`${end ? "To" : "From"} S${state}`, () => app.showState(state)),
      ),
    ),
    listed(
      "Constraints",
      labels.flatMap((label) => label.constraints ?? []),
      code,
    ),
    listed(
      "Requirements",
      labels.flatMap((label) => label.requirements ?? []),
      ({ id, assumed }) => code(assumed ? `${id} (assumed)` : id),
    ),
    ...[...new Set(labels.map((label) => label.source))].map((place) => sourceOf(app, place)),
    section("Changes", differenceTable(app.graph, ends[0], ends[1])),
  ];
}

/** @param {App} app @param {string} title @param {number[]} steps @returns {Child[]} */
export function pathPanel(app, title, steps) {
  const arrows = app.view.arrowsAlong(steps);
  return [
    html("h2", {}, title),
    listed(counted(arrows.length, "step"), arrows, (arrow) => arrowItem(app, arrow)),
    ...stateContents(app, app.view.end(steps)),
  ];
}

/** @param {App} app @param {number} start @param {Arrow[]} trail @returns {Child[]} */
export function walkPanel(app, start, trail) {
  const last = trail.at(-1);
  const state = last ? app.view.end(last) : start;
  const goBack = (/** @type {number} */ length) => () =>
    app.showWalk(start, trail.slice(0, length));
  const next = (/** @type {Arrow} */ arrow) =>
    listItem(app.view.text(arrow), `→ S${app.view.end(arrow)}`, () =>
      app.showWalk(start, [...trail, arrow]),
    );
  return [
    html("h2", {}, `Walk: at S${state}`),
    stateChips(app, state),
    html(
      "div",
      { class: "row" },
      last && button("Back", goBack(-1)),
      last && button("Restart", goBack(0)),
    ),
    listed("Take a step", app.view.arrowsFrom(state), next) || note("No step leaves this state."),
    last &&
      section(
        "Changed by the last step",
        differenceTable(app.graph, app.graph.source(last[0]), state),
      ),
    ...stateContents(app, state),
    listed("So far", [...trail.entries()], ([position, arrow]) =>
      arrowItem(app, arrow, goBack(position + 1)),
    ),
  ];
}

/** @param {App} app @param {{states: number[], steps: number[]}} found @returns {Child[]} */
export function searchPanel(app, { states, steps }) {
  return [
    html("h2", {}, "Search"),
    note(states.length + steps.length > 0 ? "Enter goes to the next match." : "Nothing matches."),
    listed(counted(states.length, "state"), states, (state) => stateItem(app, state)),
    listed(counted(steps.length, "step"), steps, (step) => arrowItem(app, [step])),
  ];
}
