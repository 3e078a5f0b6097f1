// The control-flow graph, on a grid of layers and columns. An edge to the next layer is a curve. The others
// run in the gutter beside their target, forward on its right and backward on its left, so none crosses a block.
/* global html, svg, blockTitle */
/* exported Graph */

const NODE = { width: 92, height: 20, characters: 14 };
const PITCH = { x: 118, y: 48 };
// Where the lanes of a gutter lie, from its middle.
const LANES = [0, 5, -5, 10, -10];
const MARGIN = 16;
// Every block is an element, and more would slow each step.
const MOST_BLOCKS = 5000;

// Every block, each before its successors except round loops.
/** @type {(blocks: Map<number, Block>) => number[]} */
function reversePostorder(blocks) {
  const seen = new Set();
  const trees = [];
  for (const root of blocks.keys()) {
    const finished = [];
    /** @type {[number, boolean][]} */
    const stack = [[root, false]];
    while (stack.length > 0) {
      const [number, isClosing] = stack.pop();
      if (isClosing) {
        finished.push(number);
      } else if (!seen.has(number)) {
        seen.add(number);
        stack.push([number, true]);
        blocks.get(number).successors.forEach((edge) => stack.push([edge.block, false]));
      }
    }
    trees.push(finished.reverse());
  }
  return trees.flat();
}

// Puts each block one layer below its lowest forward predecessor, and near the column of those above it.
/** @type {(blocks: Map<number, Block>) => Map<number, Box>} */
function placeNodes(blocks) {
  /** @type {Map<number, Box>} */
  const nodes = new Map(reversePostorder(blocks).map((number, rank) =>
    [number, { rank, layer: 0, above: /** @type {Box[]} */ ([]) }]));
  /** @type {Box[][]} */
  const layers = [];
  for (const [number, node] of nodes) {
    (layers[node.layer] = layers[node.layer] || []).push(node);
    for (const to of blocks.get(number).successors.map((edge) => nodes.get(edge.block))) {
      if (to.rank > node.rank) {
        to.layer = Math.max(to.layer, node.layer + 1);
        to.above.push(node);
      }
    }
  }
  /** @type {(node: Box) => number} */
  const pull = (node) => node.above.reduce((sum, from) => sum + from.x, 0) / (node.above.length || 1);
  for (const layer of layers) {
    layer.sort((left, right) => pull(left) - pull(right));
    let last = -Infinity;
    const columns = layer.map((node) => (last = Math.max(last + 1, Math.round(pull(node) / PITCH.x))));
    // Crowding only pushes to the right, so the layer moves back by the mean of that.
    const pushed = layer.reduce((sum, node, index) => sum + columns[index] - pull(node) / PITCH.x, 0);
    layer.forEach((node, index) => {
      node.x = (columns[index] - Math.round(pushed / layer.length)) * PITCH.x;
      node.y = node.layer * PITCH.y;
    });
  }
  return nodes;
}

// Gives a lane to each edge that needs one. Edges with one target and one
// direction share theirs. In a full gutter, some overlap.
/** @type {(edges: Arrow[]) => void} */
function assignLanes(edges) {
  /** @type {Map<string, Lane>} */
  const lanes = new Map();
  for (const edge of edges.filter(({ from, to }) => to.layer !== from.layer + 1)) {
    const { from, to } = edge;
    const side = to.layer > from.layer ? 1 : -1;
    const key = `${side} ${to.rank}`;
    if (!lanes.has(key)) lanes.set(key, { side, x: to.x + (side * PITCH.x) / 2, top: Infinity, bottom: 0 });
    edge.lane = lanes.get(key);
    edge.lane.top = Math.min(edge.lane.top, from.layer, to.layer);
    edge.lane.bottom = Math.max(edge.lane.bottom, from.layer, to.layer);
  }
  // The lowest layer that each lane is taken to.
  /** @type {Map<number, number>} */
  const taken = new Map();
  const takenTo = (/** @type {number} */ x) => taken.get(x) ?? -1;
  for (const lane of [...lanes.values()].sort((a, b) => a.top - b.top)) {
    const choices = LANES.map((offset) => lane.x + offset);
    lane.x = choices.find((x) => takenTo(x) < lane.top) ?? choices.sort((a, b) => takenTo(a) - takenTo(b))[0];
    taken.set(lane.x, Math.max(takenTo(lane.x), lane.bottom));
  }
}

/** @type {(edge: Arrow) => string} */
function edgePath({ from, to, lane }) {
  const start = from.y + NODE.height;
  if (!lane) return `M${from.x},${start} C${from.x},${start + 14} ${to.x},${to.y - 20} ${to.x},${to.y}`;
  const aside = lane.side * (NODE.width / 3);
  return `M${from.x + aside},${start} v7 H${lane.x} V${to.y - 12} H${to.x + aside} V${to.y}`;
}

class Graph {
  // `address` gives the URL of a place in the page.
  /** @param {HTMLElement} viewport @param {(changes: Move) => string} address */
  constructor(viewport, address) {
    this.viewport = viewport;
    this.address = address;
  }

  /** @type {(blocks: Map<number, Block>) => void} */
  show(blocks) {
    if (blocks.size === 0 || blocks.size > MOST_BLOCKS) {
      this.viewport.replaceChildren(html("p", { class: "hint" }, `Only graphs of 1 to ${MOST_BLOCKS} blocks are drawn.`));
      return;
    }
    const nodes = placeNodes(blocks);
    const edges = [...blocks.values()].flatMap(({ number, successors }) =>
      successors.map((edge) => ({ ...edge, number, from: nodes.get(number), to: nodes.get(edge.block) })));
    assignLanes(edges);
    const [xs, ys] = [[...nodes.values()].map((node) => node.x), [...nodes.values()].map((node) => node.y)];
    const left = Math.min(...xs) - PITCH.x / 2 - MARGIN;
    const [width, height] = [Math.max(...xs) + PITCH.x / 2 + MARGIN - left, Math.max(...ys) + PITCH.y + MARGIN];
    const arrow = { id: "arrow", markerUnits: "userSpaceOnUse", markerWidth: 6, markerHeight: 6, refX: 6, refY: 3 };
    /** @type {(edge: Arrow) => SVGElement} */
    const drawEdge = (edge) => svg("path", {
      class: ["edge", !edge.executable && "dead"], d: edgePath(edge), "data-blocks": `${edge.number} ${edge.block}`,
    });
    this.viewport.replaceChildren(svg("svg", { width, height, viewBox: `${left} ${-MARGIN} ${width} ${height}` },
      svg("marker", { ...arrow, orient: "auto" }, svg("path", { d: "M0,0 L6,3 L0,6" })),
      edges.map(drawEdge),
      [...blocks.values()].map((block) => this.drawNode(block, nodes.get(block.number)))));
  }

  /** @type {(block: Block, box: Box) => SVGElement} */
  drawNode(block, { x, y }) {
    const title = blockTitle(block);
    const label = title.length > NODE.characters ? `bb.${block.number}` : title;
    const href = this.address({ block: block.number });
    return svg("a", { class: ["node", !block.reached && "dead"], href, "data-blocks": block.number },
      svg("title", {}, title),
      svg("rect", { x: x - NODE.width / 2, y, width: NODE.width, height: NODE.height, rx: 3 }),
      svg("text", { x, y: y + 14 }, label));
  }

  // Marks a block and its edges, and brings it to the middle.
  /** @type {(number: number) => void} */
  focus(number) {
    this.viewport.querySelectorAll(".current").forEach((element) => element.classList.remove("current"));
    for (const element of this.viewport.querySelectorAll(`[data-blocks~="${number}"]`)) {
      element.classList.add("current");
      if (element.matches(".node")) {
        // scrollIntoView would also scroll the window, where the panels stand below the code.
        const [node, frame] = [element.getBoundingClientRect(), this.viewport.getBoundingClientRect()];
        this.viewport.scrollBy(node.x - frame.x + (node.width - frame.width) / 2, node.y - frame.y + (node.height - frame.height) / 2);
      }
    }
  }
}
