// Draws some nodes of a view as SVG, and marks parts of that drawing.

import { byId, clipped, counted, svg } from "./dom.js";
import { layOut, newItem } from "./layout.js";
/** @import { Item, Route } from "./layout.js" */
/** @import { Arrow, View } from "./view.js" */

/** @typedef {{item: Item, kinds: string[], caption: string, width: number, height: number}} Shape */
/** One line of a label. @typedef {{text: string, arrows: Arrow[]}} Line */
/** @typedef {Route & {from: Shape, to: Shape, arrows: Arrow[], lines: Line[], ports: number[]}} Link */

/**
 * @typedef {object} Listener
 * @property {(node: number, event: MouseEvent) => void} onNode
 * @property {(node: number) => void} onExpand
 * @property {(arrows: Arrow[]) => void} onArrows
 */

const CHARACTER_WIDTH = 6.7;
const LINE_HEIGHT = 14;
const MOST_LINES = 4;
const ROW_LENGTH = 26;
const MOST_ROWS = 3;
const LOOP_WIDTH = 26;

/** @param {string[]} kinds @param {string} caption @returns {Shape} */
export function newShape(kinds, caption) {
  const isDiamond = kinds.includes("choice");
  const width = caption.length * 7.3 + (isDiamond ? 44 : 28);
  const height = isDiamond ? 40 : 30;
  return { item: newItem(width / 2, width / 2, height), kinds, caption, width, height };
}

/** @param {Shape} shape @param {number} inset @param {string} name */
function outline({ kinds, width, height }, inset, name) {
  const [x, y] = [width / 2 - inset, height / 2 - inset];
  const polygon = (/** @type {number[]} */ ...points) =>
    svg("polygon", { class: name, points: points.join(" ") });
  if (kinds.includes("error")) {
    const [a, b] = [x - 9, y - 9];
    return polygon(a, -y, x, -b, x, b, a, y, -a, y, -x, b, -x, -b, -a, -y);
  }
  if (kinds.includes("choice")) return polygon(0, -y, x - inset, 0, 0, y, inset - x, 0);
  return svg("rect", {
    class: name,
    x: -x,
    y: -y,
    width: 2 * x,
    height: 2 * y,
    rx: kinds.includes("dead-end") ? 0 : y,
  });
}

/** @param {Shape} shape */
export function drawShape(shape) {
  const { kinds, item, width } = shape;
  return svg(
    "g",
    { class: `state ${kinds.join(" ")}`, transform: `translate(${item.x} ${item.y})` },
    kinds.includes("initial") && svg("path", { class: "entry", d: `M${-width / 2 - 18} 0h17` }),
    outline(shape, 0, "halo"),
    outline(shape, 0, "outline"),
    kinds.includes("accepting") && outline(shape, 3, "outline"),
    svg("text", {}, shape.caption),
  );
}

/** Where a line meets the top or bottom of `shape`. @param {Shape} shape @param {number} across @param {Item} toward */
function portOf({ item, kinds, width, height }, across, toward) {
  const radius = height / 2;
  const intoCap = Math.max(Math.abs(across) - (width / 2 - radius), 0);
  const reach = kinds.includes("choice")
    ? radius * (1 - (2 * Math.abs(across)) / width)
    : Math.sqrt(radius ** 2 - intoCap ** 2);
  return { x: item.x + across, y: item.y + Math.sign(toward.y - item.y) * reach };
}

/** Breaks a long label after its signs, since width is what drawings run out of. @param {string} text */
function wrapped(text) {
  const rows = [""];
  for (const piece of clipped(text, 2 * MOST_ROWS * ROW_LENGTH).split(/(?<=[(,| ])|(?=\/)/)) {
    const last = rows.length - 1;
    const fits = rows[last].length + piece.length <= ROW_LENGTH || rows[last].length < 6;
    if (fits || rows.length === MOST_ROWS) rows[last] += piece;
    else rows.push(` ${piece}`);
  }
  return rows.map((row) => clipped(row, ROW_LENGTH + 4));
}

/** @param {Link} link */
function pathOf({ from, to, items, ports }) {
  if (from === to) {
    const [x, y] = [from.item.x + from.width / 2, from.item.y];
    return `M${x - 5} ${y - 7}C${x + LOOP_WIDTH} ${y - 24} ${x + LOOP_WIDTH} ${y + 24} ${x - 3} ${y + 7}`;
  }
  let at = portOf(from, ports[0], items[1]);
  let path = `M${at.x} ${at.y}`;
  /** @param {number} x @param {number} y */
  const curveTo = (x, y) => (path += `C${at.x} ${(at.y + y) / 2} ${x} ${(at.y + y) / 2} ${x} ${y}`);
  const way = Math.sign(items[1].y - from.item.y);
  for (const { x, y, height } of items.slice(1, -1)) {
    if (from.item.layer === to.item.layer) {
      const turn = to.item.x > from.item.x ? 6 : -6;
      curveTo(x - turn, y - 3);
      path += `c0 9 ${2 * turn} 9 ${2 * turn} 0`;
      at = { x: x + turn, y: y - 3 };
    } else {
      curveTo(x, y - (way * height) / 2);
      at = { x, y: y + (way * height) / 2 };
      path += `V${at.y}`;
    }
  }
  // The line ends straight, so that its tip points at the state.
  const end = portOf(to, ports[1], items[items.length - 2]);
  curveTo(end.x, end.y + 7 * Math.sign(at.y - end.y));
  return `${path}V${end.y}`;
}

/** Spreads the lines on each side of each node, in the order of their other ends. @param {Link[]} links */
function assignPorts(links) {
  const ends = links.flatMap((link) => [
    { link, end: 0, shape: link.from, toward: link.items[1] },
    { link, end: 1, shape: link.to, toward: link.items[link.items.length - 2] },
  ]);
  for (const [shape, ofShape] of Map.groupBy(ends, (end) => end.shape)) {
    for (const side of Map.groupBy(ofShape, (end) => end.toward.layer).values()) {
      const places = [...new Set(side.map((end) => end.toward))].sort((a, b) => a.x - b.x);
      const gap = Math.min(10, (shape.width * 0.7) / places.length);
      for (const { link, end, toward } of side)
        link.ports[end] = gap * (places.indexOf(toward) - (places.length - 1) / 2);
    }
  }
}

export class Drawing {
  /** @param {View} view @param {Set<number>} nodes @param {Listener} listener */
  constructor(view, nodes, listener) {
    this.view = view;
    this.listener = listener;
    this.shapes = new Map(
      [...nodes].map((node) => [node, newShape(view.kinds(node), view.caption(node))]),
    );
    /** @type {Link[]} */
    this.links = [];
    const unshown = new Map(
      [...this.shapes].map(([node, shape]) => [node, this.addLinks(node, shape)]),
    );
    const shapes = [...this.shapes.values()];
    const roots = shapes
      .filter((shape) => shape.kinds.includes("initial"))
      .map((shape) => shape.item);
    for (const root of roots) root.left += 18;
    const routes = this.links.filter((link) => link.from !== link.to);
    this.bounds = layOut(
      shapes.map((shape) => shape.item),
      routes,
      roots,
    );
    assignPorts(routes);

    const { overlay } = view.graph.data;
    this.covered = overlay && new Set(overlay.covered);
    this.failing = new Set(overlay?.failingTrace);
    this.linkElements = this.links.map((link) => this.drawLink(link));
    this.nodeElements = new Map(
      [...this.shapes].map(([node, shape]) => [
        node,
        this.drawNode(node, shape, unshown.get(node) ?? 0),
      ]),
    );
    byId("scene").replaceChildren(...this.linkElements, ...this.nodeElements.values());
  }

  /** Returns how many of the node's successors are not drawn. @param {number} node @param {Shape} from */
  addLinks(node, from) {
    let unshown = 0;
    for (const [target, arrows] of this.view.linksFrom(node)) {
      const to = this.shapes.get(target);
      if (!to) {
        unshown++;
        continue;
      }
      const lines = this.linesOf(arrows);
      const width = Math.max(...lines.map((line) => line.text.length)) * CHARACTER_WIDTH;
      const label = newItem(from === to ? 0 : 6, width + 10, lines.length * LINE_HEIGHT);
      if (from === to) {
        from.item.right += LOOP_WIDTH + width;
        from.item.height = Math.max(from.height, label.height);
      }
      this.links.push({
        from,
        to,
        source: from.item,
        target: to.item,
        label,
        items: [],
        arrows,
        lines,
        ports: [0, 0],
      });
    }
    if (unshown > 0) from.item.height = Math.max(from.item.height, from.height + 20);
    return unshown;
  }

  /** @param {Arrow[]} arrows @returns {Line[]} */
  linesOf(arrows) {
    const byText = Map.groupBy(arrows, (arrow) => this.view.text(arrow));
    const lines = [...byText].map(([text, alike]) => ({
      text: clipped(text, ROW_LENGTH + 10),
      arrows: alike,
    }));
    if (lines.length === 1)
      return wrapped(this.view.text(arrows[0])).map((text) => ({ text, arrows }));
    if (lines.length <= MOST_LINES) return lines;
    const rest = lines.splice(MOST_LINES - 1);
    return [
      ...lines,
      { text: `and ${counted(rest.length, "more")}`, arrows: rest.flatMap((line) => line.arrows) },
    ];
  }

  /** How a test run went on `arrows`, as a class of the style sheet. @param {Arrow[]} arrows */
  outcome(arrows) {
    const { covered, failing } = this;
    if (!covered) return "";
    if (arrows.some((arrow) => failing.has(arrow[0]))) return "failing";
    return arrows.some((arrow) => arrow.every((step) => covered.has(step)))
      ? "covered"
      : "uncovered";
  }

  /** @param {Link} link */
  drawLink(link) {
    const { from, to, label, lines, arrows } = link;
    const isObservable = arrows.every(([step]) =>
      ["return", "event"].includes(this.view.graph.label(step).kind),
    );
    const x =
      from === to
        ? from.item.x + from.width / 2 + LOOP_WIDTH - 2
        : label.x + (from.item.layer === to.item.layer ? 10 : 5);
    const top = (from === to ? from.item.y : label.y) - ((lines.length - 1) * LINE_HEIGHT) / 2;
    const d = pathOf(link);
    const element = svg(
      "g",
      { class: `link ${isObservable ? "observable" : ""} ${this.outcome(arrows)}` },
      svg("path", { class: "grip", d }),
      svg("path", { class: "line", d }),
      ...lines.map((line, row) =>
        svg("text", { x, y: top + row * LINE_HEIGHT, class: this.outcome(line.arrows) }, line.text),
      ),
    );
    element.addEventListener("click", ({ target }) => {
      const row = [...element.querySelectorAll("text")].findIndex((text) => text === target);
      this.listener.onArrows(lines[row]?.arrows ?? arrows);
    });
    return element;
  }

  /** @param {number} node @param {Shape} shape @param {number} unshown */
  drawNode(node, shape, unshown) {
    const element = drawShape(shape);
    element.dataset.state = String(node);
    element.addEventListener("click", (event) => this.listener.onNode(node, event));
    if (unshown > 0) {
      const text = `+${unshown}`;
      const width = text.length * 6.2 + 12;
      const more = svg(
        "g",
        { class: "more", transform: `translate(${shape.width / 2 - 6} ${shape.height / 2})` },
        svg("title", {}, `Show ${counted(unshown, "more")}`),
        svg("rect", { x: -width / 2, y: -8, width, height: 16, rx: 8 }),
        svg("text", {}, text),
      );
      more.addEventListener("click", (event) => {
        event.stopPropagation();
        this.listener.onExpand(node);
      });
      element.append(more);
    }
    return element;
  }

  /** The whole drawing as one path of straight lines, for the map. */
  outline() {
    const point = (/** @type {Item} */ { x, y }) => `${Math.round(x)} ${Math.round(y)}`;
    return this.links.map(({ from, to }) => `M${point(from.item)}L${point(to.item)}`).join("");
  }

  /** @param {{selected?: number[], states?: number[], steps?: number[]}} marks */
  mark(marks) {
    const nodesOf = (/** @type {number[]} */ states = []) =>
      new Set(states.map((state) => this.view.nodeOf(state)));
    const [selected, marked, steps] = [
      nodesOf(marks.selected),
      nodesOf(marks.states),
      new Set(marks.steps),
    ];
    for (const [node, element] of this.nodeElements) {
      element.classList.toggle("selected", selected.has(node));
      element.classList.toggle("marked", marked.has(node));
    }
    const near = new Set([...selected].map((node) => this.shapes.get(node)));
    const isMarked = (/** @type {Arrow[]} */ arrows) =>
      arrows.some((arrow) => arrow.some((step) => steps.has(step)));
    this.links.forEach((link, position) => {
      const element = this.linkElements[position];
      element.classList.toggle("marked", isMarked(link.arrows));
      element.classList.toggle("near", near.has(link.from) || near.has(link.to));
      element
        .querySelectorAll("text")
        .forEach((text, row) => text.classList.toggle("marked", isMarked(link.lines[row].arrows)));
    });
  }
}
