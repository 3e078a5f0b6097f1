// The control-flow graph, in layers. An edge to the next layer is a curve. The others run in lanes beside
// the layers that they pass, forward on the right and backward on the left, so none crosses a block.
/* global html, svg, blockTitle */
/* exported Graph */

const NODE = { width: 92, height: 20, characters: 14 };
const PITCH = { x: 102, y: 48, lane: 7 };
const MARGIN = 16;
// Finding lanes takes time in the number of blocks times the number of layers.
const MOST_BLOCKS = 5000;

// Every block, each before its successors except round loops.
function reversePostorder(blocks) {
  const seen = new Set();
  const trees = [];
  for (const root of blocks.keys()) {
    const finished = [];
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

// Puts each block one layer below its lowest forward predecessor, and near the middle of those above it.
function placeNodes(blocks) {
  const nodes = new Map(reversePostorder(blocks).map((number, rank) => [number, { rank, layer: 0, above: [] }]));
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
  const pull = (node) => node.above.reduce((sum, from) => sum + from.x, 0) / (node.above.length || 1);
  for (const layer of layers) {
    layer.sort((left, right) => pull(left) - pull(right));
    layer.forEach((node, index) => {
      node.x = (index - (layer.length - 1) / 2) * PITCH.x;
      node.y = node.layer * PITCH.y;
    });
  }
  return { nodes, halfWidths: layers.map((layer) => (layer.length * PITCH.x) / 2) };
}

// Gives a lane to each edge that needs one, the short ones innermost. Edges with one target and one
// direction share theirs. Returns how far the drawing reaches on each side.
function assignLanes(edges, halfWidths) {
  const lanes = new Map();
  for (const edge of edges.filter(({ from, to }) => to.layer !== from.layer + 1)) {
    const { from, to } = edge;
    const side = to.layer > from.layer ? 1 : -1;
    const key = `${side} ${to.rank}`;
    if (!lanes.has(key)) lanes.set(key, { side, top: Infinity, bottom: 0 });
    edge.lane = lanes.get(key);
    edge.lane.top = Math.min(edge.lane.top, from.layer, to.layer);
    edge.lane.bottom = Math.max(edge.lane.bottom, from.layer, to.layer);
  }
  const taken = new Map([-1, 1].map((side) => [side, [...halfWidths]]));
  for (const lane of [...lanes.values()].sort((a, b) => a.bottom - a.top - (b.bottom - b.top))) {
    const distance = Math.max(...taken.get(lane.side).slice(lane.top, lane.bottom + 1)) + PITCH.lane;
    taken.get(lane.side).fill(distance, lane.top, lane.bottom + 1);
    lane.x = lane.side * distance;
  }
  return { left: Math.max(...taken.get(-1)), right: Math.max(...taken.get(1)) };
}

function edgePath({ from, to, lane }) {
  const start = from.y + NODE.height;
  if (!lane) return `M${from.x},${start} C${from.x},${start + 14} ${to.x},${to.y - 20} ${to.x},${to.y}`;
  const aside = lane.side * (NODE.width / 3);
  return `M${from.x + aside},${start} v7 H${lane.x} V${to.y - 12} H${to.x + aside} V${to.y}`;
}

class Graph {
  // `address` gives the URL of a place in the page.
  constructor(viewport, address) {
    this.viewport = viewport;
    this.address = address;
  }

  show(blocks) {
    if (blocks.size === 0 || blocks.size > MOST_BLOCKS) {
      this.viewport.replaceChildren(html("p", { class: "hint" }, `Only graphs of 1 to ${MOST_BLOCKS} blocks are drawn.`));
      return;
    }
    const { nodes, halfWidths } = placeNodes(blocks);
    const edges = [...blocks.values()].flatMap(({ number, successors }) =>
      successors.map((edge) => ({ ...edge, number, from: nodes.get(number), to: nodes.get(edge.block) })));
    const { left, right } = assignLanes(edges, halfWidths);
    const [width, height] = [left + right + 2 * MARGIN, halfWidths.length * PITCH.y + MARGIN];
    const arrow = { id: "arrow", markerUnits: "userSpaceOnUse", markerWidth: 6, markerHeight: 6, refX: 6, refY: 3 };
    const drawEdge = (edge) => svg("path", {
      class: ["edge", !edge.executable && "dead"], d: edgePath(edge), "data-blocks": `${edge.number} ${edge.block}`,
    });
    this.viewport.replaceChildren(svg("svg", { width, height, viewBox: `${-left - MARGIN} ${-MARGIN} ${width} ${height}` },
      svg("marker", { ...arrow, orient: "auto" }, svg("path", { d: "M0,0 L6,3 L0,6" })),
      edges.map(drawEdge),
      [...blocks.values()].map((block) => this.drawNode(block, nodes.get(block.number)))));
  }

  drawNode(block, { x, y }) {
    const title = blockTitle(block);
    const label = title.length > NODE.characters ? `${title.slice(0, NODE.characters - 1)}…` : title;
    const href = this.address({ block: block.number });
    return svg("a", { class: ["node", !block.reached && "dead"], href, "data-blocks": block.number },
      svg("title", {}, title),
      svg("rect", { x: x - NODE.width / 2, y, width: NODE.width, height: NODE.height, rx: 3 }),
      svg("text", { x, y: y + 14 }, label));
  }

  // Marks a block and its edges, and brings it to the middle.
  focus(number) {
    this.viewport.querySelectorAll(".current").forEach((element) => element.classList.remove("current"));
    for (const element of this.viewport.querySelectorAll(`[data-blocks~="${number}"]`)) {
      element.classList.add("current");
      if (element.matches(".node")) element.scrollIntoView({ block: "center", inline: "center" });
    }
  }
}
