// The header and the toolbar, which change the view's settings.

import { button, byId, counted, html, shortName } from "./dom.js";
import { KINDS, chip } from "./panels.js";
/** @import { App } from "./app.js" */

/** @param {string} text @param {boolean} isChecked @param {(isChecked: boolean) => void} change */
function checkbox(text, isChecked, change) {
  const input = html("input", { type: "checkbox" });
  input.checked = isChecked;
  input.addEventListener("change", () => change(input.checked));
  return html("label", {}, input, text);
}

/** @param {string} text @param {string[][]} options Values and their texts. @param {string} chosen @param {(value: string) => void} change */
function dropdown(text, options, chosen, change) {
  const select = html("select", {});
  for (const [value, name] of options) select.append(html("option", { value }, name));
  select.value = chosen;
  select.addEventListener("change", () => change(select.value));
  return html("label", {}, text, select);
}

/** @param {string} title @param {HTMLElement[]} entries */
function menu(title, entries) {
  return html(
    "details",
    { class: "menu", name: "menu" },
    html("summary", {}, title),
    html("div", {}, ...entries),
  );
}

/** Builds the toolbar from the settings as they are. @param {App} app */
export function showToolbar(app) {
  const { graph, settings } = app;
  /** @param {string} text @param {"collapsesCalls" | "showsArguments" | "showsRequirements" | "errorPathsOnly"} name */
  const toggle = (text, name) =>
    checkbox(text, settings[name], (isChecked) => app.change({ [name]: isChecked }));
  const columns = graph.columns().map((name) => [name, shortName(name)]);
  const actions = [...new Set(graph.actions)]
    .filter(Boolean)
    .sort()
    .map((action) =>
      checkbox(action, !settings.hiddenActions.has(action), (isChecked) => {
        settings.hiddenActions[isChecked ? "delete" : "add"](action);
        app.change({});
      }),
    );
  const tools = [
    button("Walk", () => app.showWalk(app.view.initial[0] ?? graph.data.initial[0], [])),
    menu("Steps", [
      toggle("Collapse calls", "collapsesCalls"),
      toggle("Arguments", "showsArguments"),
      toggle("Requirements", "showsRequirements"),
    ]),
    menu("Actions", actions),
  ];
  const choices = [];
  if (graph.data.isSuite) {
    const tests = graph.data.initial.map((state, test) => [
      String(test),
      `${test + 1} (S${state})`,
    ]);
    choices.push(
      dropdown("Test", [["-1", "all"], ...tests], String(settings.test), (test) =>
        app.change({ test: Number(test) }),
      ),
    );
  }
  if (columns.length > 0) {
    choices.push(
      dropdown("Label", [["", "number"], ...columns], settings.labelColumn, (labelColumn) =>
        app.change({ labelColumn }),
      ),
      dropdown("Group", [["", "none"], ...columns], settings.groupColumn, (groupColumn) =>
        app.change({ groupColumn }),
      ),
    );
  }
  tools[0].toggleAttribute("disabled", graph.data.initial.length === 0);
  if (app.errorCount > 0) choices.push(toggle("Error paths only", "errorPathsOnly"));
  byId("controls").replaceChildren(...tools, ...choices);
}

/** @param {App} app */
export function showHeader(app) {
  const { counts, stoppedBy, isSuite, initial } = app.graph.data;
  const sizes = [counted(counts.states, "state"), counted(counts.transitions, "transition")];
  if (isSuite) sizes.unshift(counted(initial.length, "test"));
  byId("summary").append(
    sizes.join(" · "),
    stoppedBy.length > 0 ? chip(`stopped by ${stoppedBy[0]}`, "warn") : chip("complete", "good"),
  );
  if (app.errorCount > 0) byId("summary").append(chip(counted(app.errorCount, "error"), "bad"));

  const search = /** @type {HTMLInputElement} */ (byId("search"));
  const kind = /** @type {HTMLSelectElement} */ (byId("search-kind"));
  kind.append(
    html("option", { value: "" }, "Anything"),
    ...Object.entries(KINDS).map(([value, [name]]) => html("option", { value }, name)),
  );
  let timer = 0;
  const find = () => {
    clearTimeout(timer);
    timer = 0;
    app.search(search.value, kind.value);
  };
  search.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(find, 150);
  });
  search.addEventListener("keydown", ({ key }) => {
    if (key !== "Enter") return;
    if (timer) find();
    app.showNextMatch();
  });
  kind.addEventListener("change", find);
}

/** @param {App} app */
export function bindCommands(app) {
  const switchTheme = () => {
    const { style } = document.documentElement;
    const isDark = style.colorScheme
      ? style.colorScheme === "dark"
      : matchMedia("(prefers-color-scheme: dark)").matches;
    style.colorScheme = isDark ? "light" : "dark";
  };
  /** The id of a button, its key, and what both do. @type {[string, string, () => void][]} */
  const commands = [
    ["home", "Escape", () => app.showOverview()],
    ["search", "/", () => byId("search").focus()],
    ["zoom-in", "+", () => app.camera.zoom(1.4)],
    ["zoom-out", "-", () => app.camera.zoom(1 / 1.4)],
    ["zoom-fit", "0", () => app.camera.fit()],
    ["theme", "", switchTheme],
  ];
  for (const [id, , action] of commands) byId(id).addEventListener("click", action);
  addEventListener("keydown", (event) => {
    const command = commands.find(([, key]) => key === event.key);
    if (!command || event.ctrlKey || event.metaKey || event.target === byId("search")) return;
    event.preventDefault();
    command[2]();
  });
  addEventListener("pointerdown", ({ target }) => {
    const open = document.querySelector(".menu[open]");
    if (target instanceof Node && !open?.contains(target)) open?.removeAttribute("open");
  });
}
