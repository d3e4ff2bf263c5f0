// A layered layout, top to bottom. Nodes lie on the even layers and labels on the odd ones; lines
// that cross a layer get a place in it, which those with the same target share.

/**
 * Something with a place in a layer. It reaches `left` and `right` from `x`.
 * @typedef {object} Item
 * @property {number} left
 * @property {number} right
 * @property {number} height
 * @property {number} layer
 * @property {number} x
 * @property {number} y
 * @property {Item[]} above
 * @property {Item[]} below
 */

/** `items` becomes the way from source to target. @typedef {{source: Item, target: Item, label: Item, items: Item[]}} Route */

const ORDER_SWEEPS = 10;
const PLACE_SWEEPS = 24;
const ITEM_GAP = 14;

/** A slight pull to the middle keeps a tall drawing from leaning. */
const CENTRING = 0.985;

/** @param {number} left @param {number} right @param {number} height @returns {Item} */
export function newItem(left, right, height) {
  return { left, right, height, layer: -1, x: 0, y: 0, above: [], below: [] };
}

/**
 * Gives every item its `x` and `y`, and returns the bounds of them all.
 * @param {Item[]} nodes With those that are to be on top first.
 * @param {Route[]} routes
 * @param {Item[]} roots
 */
export function layOut(nodes, routes, roots) {
  assignLayers(nodes, routes, roots);
  const layers = fillLayers(nodes, routes);
  order(layers);
  placeAcross(layers);
  const bottom = placeDown(layers);
  const left = Math.min(0, ...layers.map(([first]) => (first ? first.x - first.left : 0)));
  const ends = layers.flatMap((layer) => layer.slice(-1)).map((last) => last.x + last.right);
  return { left, top: 0, right: Math.max(0, ...ends), bottom };
}

/** Without cycles all lines run down; with them a node's layer is its distance from the roots.
 * @param {Item[]} nodes @param {Route[]} routes @param {Item[]} roots */
function assignLayers(nodes, routes, roots) {
  const outgoing = Map.groupBy(routes, (route) => route.source);
  const waiting = new Map(nodes.map((node) => [node, 0]));
  for (const { target } of routes) waiting.set(target, (waiting.get(target) ?? 0) + 1);
  const sorted = nodes.filter((node) => waiting.get(node) === 0);
  for (const node of sorted) {
    node.layer = Math.max(node.layer, 0);
    for (const { target } of outgoing.get(node) ?? []) {
      target.layer = Math.max(target.layer, node.layer + 2);
      waiting.set(target, (waiting.get(target) ?? 0) - 1);
      if (waiting.get(target) === 0) sorted.push(target);
    }
  }
  if (sorted.length === nodes.length) return;

  for (const node of nodes) node.layer = -1;
  for (const starts of [roots, ...nodes.map((node) => [node])]) {
    const queue = starts.filter((node) => node.layer < 0);
    for (const node of queue) node.layer = 0;
    for (const node of queue) {
      for (const { target } of outgoing.get(node) ?? []) {
        if (target.layer >= 0) continue;
        target.layer = node.layer + 2;
        queue.push(target);
      }
    }
  }
}

/** @param {Item[]} nodes @param {Route[]} routes */
function fillLayers(nodes, routes) {
  /** @type {Item[][]} */
  const layers = [];
  /** @param {Item} item @param {number} layer */
  const add = (item, layer) => {
    while (layers.length <= layer) layers.push([]);
    item.layer = layer;
    item.x = layers[layer].push(item);
    return item;
  };
  for (const node of nodes) add(node, node.layer);
  for (const [target, incoming] of Map.groupBy(routes, (route) => route.target)) {
    /** @type {Item[]} The places of the lines to `target`, by layer. */
    const shared = [];
    for (const route of incoming) {
      let layer = route.source.layer + (target.layer < route.source.layer ? -1 : 1);
      route.items = [route.source, add(route.label, layer)];
      while ((layer += Math.sign(target.layer - layer)) !== target.layer) {
        route.items.push((shared[layer] ??= add(newItem(0, 0, 0), layer)));
      }
      route.items.push(target);
      route.items.slice(1).forEach((item, before) => join(route.items[before], item));
    }
  }
  return layers;
}

/** @param {Item} a @param {Item} b */
function join(a, b) {
  const [upper, lower] = a.layer < b.layer ? [a, b] : [b, a];
  if (upper.below.includes(lower)) return;
  upper.below.push(lower);
  lower.above.push(upper);
}

/** @param {Item[]} items @param {number} otherwise */
function meanX(items, otherwise) {
  return items.length > 0 ? items.reduce((sum, item) => sum + item.x, 0) / items.length : otherwise;
}

/** Sorts each layer by where its neighbours are, to lessen crossings. @param {Item[][]} layers */
function order(layers) {
  for (let sweep = 0; sweep <= ORDER_SWEEPS; sweep++) {
    const isDown = sweep % 2 === 0;
    for (const layer of isDown ? layers : layers.toReversed()) {
      const isFirst = layer === layers[0] && sweep === 0;
      for (const item of layer)
        item.x = isFirst ? item.x : meanX(isDown ? item.above : item.below, item.x);
      layer.sort((a, b) => a.x - b.x);
      layer.forEach((item, position) => (item.x = (position + 0.5) / layer.length));
    }
  }
}

/** @param {Item[][]} layers */
function placeAcross(layers) {
  for (const layer of layers) pack(layer, () => 0);
  for (let sweep = 0; sweep < PLACE_SWEEPS; sweep++) {
    for (const layer of sweep % 2 ? layers.toReversed() : layers) {
      // The first sweeps follow one side, which spreads a tree out; the later ones balance both.
      const side = sweep % 2 ? "below" : "above";
      pack(
        layer,
        (item) => CENTRING * meanX(sweep < 4 ? item[side] : [...item.above, ...item.below], item.x),
      );
    }
  }
}

/** Puts a layer's items as near to their wishes as their order allows, by pooling those that
 * would overlap. @param {Item[]} layer @param {(item: Item) => number} wish */
function pack(layer, wish) {
  /** @type {{count: number, sum: number}[]} */
  const pools = [];
  let offset = 0;
  const offsets = layer.map((item, position) => {
    if (position > 0) offset += layer[position - 1].right + ITEM_GAP + item.left;
    const pool = { count: 1, sum: wish(item) - offset };
    for (
      let last;
      (last = pools.at(-1)) && last.sum / last.count > pool.sum / pool.count;
      pools.pop()
    ) {
      pool.count += last.count;
      pool.sum += last.sum;
    }
    pools.push(pool);
    return offset;
  });
  const shifts = pools.flatMap(({ count, sum }) => Array(count).fill(sum / count));
  layer.forEach((item, position) => (item.x = offsets[position] + shifts[position]));
}

/** Every item gets its layer's middle, and a line's place also its height. @param {Item[][]} layers */
function placeDown(layers) {
  let top = 0;
  for (const layer of layers) {
    const height = layer.reduce((most, item) => Math.max(most, item.height), 0);
    let slant = 0;
    for (const item of layer) {
      item.y = top + height / 2;
      if (item.height === 0 || item.layer % 2) item.height = height;
      for (const next of item.below) slant = Math.max(slant, Math.abs(next.x - item.x));
    }
    // Lines that go far sideways need more room to be told apart.
    top += height + Math.min(18 + slant * 0.11, 200);
  }
  return top;
}
