// Shows what a state holds, as a tree, and what differs between two states.

import { html, paged, shortName } from "./dom.js";
/** @import { Entry, Graph } from "./graph.js" */

const MOST_DIFFERENCES = 200;

/** Parts are built when their node is first opened. @param {Graph} graph @param {number[]} ids @returns {HTMLElement} */
export function fieldTree(graph, ids) {
  return paged(ids, (id) => {
    const { name, type, value, parts } = graph.entry(id);
    const text = [
      html(
        "span",
        { class: "name", title: `${type} ${name}` },
        shortName(name),
        name && value && " = ",
      ),
      value,
    ];
    if (parts.length === 0) return html("div", { class: "field" }, ...text);
    const node = html("details", { class: "field" }, html("summary", {}, ...text));
    node.addEventListener("toggle", () => node.append(fieldTree(graph, parts)), { once: true });

    return node;
  });
}

/** Entries by name; a repeated name is numbered. @param {Graph} graph @param {number[]} ids */
function byName(graph, ids) {
  /** @type {Map<string, number>} */
  const named = new Map();
  ids.forEach((id, position) => {
    const { name } = graph.entry(id);
    named.set(!name || named.has(name) ? `${name}[${position}]` : name, id);
  });
  return named;
}

/** The innermost fields that differ: a path and two values each. @param {Graph} graph @param {number[]} states */
function differences(graph, states) {
  const rows = [];
  const [first, second] = states.map((state) => graph.description(state));
  if (first !== second) rows.push(["control state", first, second]);
  const shown = (/** @type {Entry | undefined} */ entry) => (entry ? entry.value || "…" : "absent");
  /** @param {string} path @param {number[][]} sides */
  const compare = (path, sides) => {
    const [left, right] = sides.map((ids) => byName(graph, ids));
    for (const name of new Set([...left.keys(), ...right.keys()])) {
      // Equal trees are one entry, so their numbers tell.
      if (left.get(name) === right.get(name) || rows.length >= MOST_DIFFERENCES) continue;
      const [a, b] = [left.get(name), right.get(name)].map((id) =>
        id === undefined ? id : graph.entry(id),
      );
      const inner = path && !name.startsWith("[") ? `${path}.${name}` : path + shortName(name);
      const found = rows.length;
      const isBrief = a?.value !== b?.value && shown(a).length + shown(b).length < 40;
      if (a && b && !isBrief) compare(inner, [a.parts, b.parts]);
      if (rows.length === found) rows.push([inner, shown(a), shown(b)]);
    }
  };
  compare(
    "",
    states.map((state) => graph.probesAndFields(state)),
  );
  return rows;
}

/** @param {Graph} graph @param {number} first @param {number} second */
export function differenceTable(graph, first, second) {
  const rows = differences(graph, [first, second]);
  if (rows.length === 0)
    return html(
      "p",
      { class: "faint" },
      "No field differs. States can also differ in how far a scenario has come.",
    );
  return html(
    "table",
    {},
    html("tr", {}, ...["Field", `S${first}`, `S${second}`].map((text) => html("th", {}, text))),
    ...rows.map(([path, before, after]) =>
      html(
        "tr",
        {},
        html("td", {}, path),
        html("td", { class: "before" }, before),
        html("td", { class: "after" }, after),
      ),
    ),
    rows.length >= MOST_DIFFERENCES &&
      html("caption", { class: "faint" }, `The first ${rows.length} differences`),
  );
}
