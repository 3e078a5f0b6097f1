//! Block order and dominators. Both follow every edge of the graph, also those that can never be taken.
//!
//! A block with an [early exit](Function::early_exit) counts as two nodes. Its *head* ends with that instruction and
//! leads to the landing pads or `asm goto` labels. Its *tail* is the rest, and leads to the other successors.

use super::{Block, Function, Inst};

const UNREACHABLE: u32 = u32::MAX;

/// The shape of a function's control flow. It stays valid through every edit.
#[derive(Clone)]
pub struct Cfg {
    reverse_postorder: Vec<Block>,
    dominator_order: Vec<Block>,
    /// By block.
    early_exits: Vec<Option<Inst>>,
    /// By part.
    nodes: Vec<Node>,
}

/// The head or the tail of a block. A block with no early exit is all head.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Part(u32);

impl Part {
    fn head(block: Block) -> Self {
        Self(2 * block.index() as u32)
    }

    fn tail(block: Block) -> Self {
        Self(Self::head(block).0 + 1)
    }

    fn is_head(self) -> bool {
        self.0.is_multiple_of(2)
    }

    fn block(self) -> Block {
        Block::new(self.index() / 2)
    }

    fn index(self) -> usize {
        self.0 as usize
    }
}

/// The edges between parts.
struct Graph<'f> {
    function: &'f Function,
    early_exits: &'f [Option<Inst>],
}

impl Graph<'_> {
    /// The part in which the edge between two blocks starts.
    fn source(&self, from: Block, to: Block) -> Part {
        let is_late = self.early_exits[from.index()].is_some() && !self.function.is_entered_indirectly(to);
        if is_late { Part::tail(from) } else { Part::head(from) }
    }

    fn successors(&self, part: Part) -> impl Iterator<Item = Part> {
        let block = part.block();
        let has_tail = part.is_head() && self.early_exits[block.index()].is_some();
        let blocks =
            self.function.successors(block).iter().filter(move |&&to| self.source(block, to) == part);
        blocks.map(|&to| Part::head(to)).chain(has_tail.then_some(Part::tail(block)))
    }

    fn predecessors(&self, part: Part) -> impl Iterator<Item = Part> {
        let block = part.block();
        let (blocks, head) = if part.is_head() {
            (self.function.predecessors(block), None)
        } else {
            (&[][..], Some(Part::head(block)))
        };
        blocks.iter().map(move |&from| self.source(from, block)).chain(head)
    }
}

#[derive(Clone, Copy)]
struct Node {
    rank: u32,
    parent: Option<Part>,
    /// The stretch of `dominator_order` that this part dominates.
    tree_start: u32,
    tree_size: u32,
}

/// A depth-first search from the entry.
struct Search {
    preorder: Vec<Part>,
    postorder: Vec<Part>,
    /// The position in `preorder`, by part.
    number: Vec<u32>,
    /// The position of the parent, by position.
    parent: Vec<u32>,
}

impl Search {
    /// Later blocks are searched first, so that the reverse postorder stays close to the layout, where
    /// the blocks of a loop lie together.
    fn new(graph: &Graph) -> Self {
        let count = graph.function.blocks().len();
        let mut search = Self {
            preorder: Vec::with_capacity(count),
            postorder: Vec::with_capacity(count),
            number: vec![UNREACHABLE; 2 * count],
            parent: Vec::with_capacity(count),
        };
        // An entry with no parent closes its part.
        let mut stack: Vec<_> =
            graph.function.blocks().take(1).map(|entry| (Part::head(entry), Some(0))).collect();
        while let Some((part, parent)) = stack.pop() {
            let Some(parent) = parent else {
                search.postorder.push(part);
                continue;
            };
            if search.number[part.index()] == UNREACHABLE {
                let number = search.preorder.len() as u32;
                search.number[part.index()] = number;
                search.preorder.push(part);
                search.parent.push(parent);
                stack.push((part, None));
                let start = stack.len();
                stack.extend(graph.successors(part).map(|successor| (successor, Some(number))));
                stack[start..].sort_unstable();
            }
        }
        search
    }

    /// The immediate dominator of each part, both as positions in `preorder`, by the semi-NCA method.
    fn immediate_dominators(&self, graph: &Graph) -> Vec<u32> {
        let count = self.preorder.len();
        let mut semi: Vec<u32> = (0..count as u32).collect();
        let (mut best, mut ancestor, mut path) = (semi.clone(), self.parent.clone(), Vec::new());
        for node in (1..count).rev() {
            for predecessor in graph.predecessors(self.preorder[node]) {
                let from = self.number[predecessor.index()];
                if from == UNREACHABLE {
                    continue;
                }
                let mut top = from as usize;
                while ancestor[top] as usize > node {
                    path.push(top);
                    top = ancestor[top] as usize;
                }
                while let Some(below) = path.pop() {
                    (best[below], ancestor[below]) = (best[below].min(best[top]), ancestor[top]);
                    top = below;
                }
                semi[node] = semi[node].min(best[from as usize]);
            }
            best[node] = semi[node];
        }
        let mut dominator = self.parent.clone();
        for node in 1..count {
            while dominator[node] > semi[node] {
                dominator[node] = dominator[dominator[node] as usize];
            }
        }
        dominator
    }
}

impl Cfg {
    /// Orders the blocks of `function` and finds their dominators.
    pub fn new(function: &Function) -> Self {
        let early_exits: Vec<_> = function.blocks().map(|block| function.early_exit(block)).collect();
        let graph = Graph { function, early_exits: &early_exits };
        let search = Search::new(&graph);
        let unreachable = Node { rank: UNREACHABLE, parent: None, tree_start: UNREACHABLE, tree_size: 0 };
        let mut nodes = vec![unreachable; search.number.len()];
        for (part, dominator) in search.preorder.iter().zip(search.immediate_dominators(&graph)).skip(1) {
            nodes[part.index()].parent = Some(search.preorder[dominator as usize]);
        }
        for part in &search.postorder {
            nodes[part.index()].tree_size += u32::from(part.is_head());
            if let Node { parent: Some(parent), tree_size, .. } = nodes[part.index()] {
                nodes[parent.index()].tree_size += tree_size;
            }
        }
        let block_count = nodes.first().map_or(0, |entry| entry.tree_size as usize);
        let mut reverse_postorder = Vec::with_capacity(block_count);
        let mut dominator_order = vec![Block::new(0); block_count];
        let mut next_child = vec![0; nodes.len()];
        for &part in search.postorder.iter().rev() {
            let node = &mut nodes[part.index()];
            node.tree_start = 0;
            if let Some(parent) = node.parent {
                node.tree_start = next_child[parent.index()];
                next_child[parent.index()] += node.tree_size;
            }
            next_child[part.index()] = node.tree_start + u32::from(part.is_head());
            if part.is_head() {
                node.rank = reverse_postorder.len() as u32;
                reverse_postorder.push(part.block());
                dominator_order[node.tree_start as usize] = part.block();
            }
        }
        Self { reverse_postorder, dominator_order, early_exits, nodes }
    }

    fn head(&self, block: Block) -> &Node {
        &self.nodes[Part::head(block).index()]
    }

    /// The blocks that the entry leads to, each before its successors except round loops.
    pub fn reverse_postorder(&self) -> &[Block] {
        &self.reverse_postorder
    }

    /// The same blocks in a preorder of the dominator tree.
    pub fn dominator_order(&self) -> &[Block] {
        &self.dominator_order
    }

    /// The stretch of [`Cfg::dominator_order`] that `block` dominates, itself first.
    pub fn dominated(&self, block: Block) -> &[Block] {
        let Node { tree_start, tree_size, .. } = *self.head(block);
        self.dominator_order.get(tree_start as usize..).map_or(&[], |rest| &rest[..tree_size as usize])
    }

    /// The position of `block` in [`Cfg::reverse_postorder`].
    pub fn rank(&self, block: Block) -> Option<usize> {
        let rank = self.head(block).rank;
        (rank != UNREACHABLE).then_some(rank as usize)
    }

    /// Whether the edge goes against [`Cfg::reverse_postorder`]. Every cycle has such an edge.
    pub fn is_back_edge(&self, from: Block, to: Block) -> bool {
        matches!((self.rank(from), self.rank(to)), (Some(from), Some(to)) if from >= to)
    }

    /// The parent of `block` in the dominator tree.
    pub fn immediate_dominator(&self, block: Block) -> Option<Block> {
        self.head(block).parent.map(Part::block)
    }

    /// Whether every path to `block` enters `dominator`. False if the entry does not lead to both. Such a path may
    /// leave `dominator` early, so ask [`Cfg::inst_dominates_block`] whether an instruction has run.
    pub fn dominates(&self, dominator: Block, block: Block) -> bool {
        self.part_dominates(Part::head(dominator), block)
    }

    fn part_dominates(&self, dominator: Part, block: Block) -> bool {
        let node = &self.nodes[dominator.index()];
        self.head(block).tree_start.wrapping_sub(node.tree_start) < node.tree_size
    }

    /// Whether every path to the start of `block` passes `dominator`.
    pub fn inst_dominates_block(&self, function: &Function, dominator: Inst, block: Block) -> bool {
        let home = function.block_of(dominator);
        let is_late = self.early_exits[home.index()].is_some_and(|exit| function.precedes(exit, dominator));
        home != block && self.part_dominates(if is_late { Part::tail(home) } else { Part::head(home) }, block)
    }

    /// Whether every path to `inst` passes `dominator` first.
    pub fn inst_dominates(&self, function: &Function, dominator: Inst, inst: Inst) -> bool {
        let block = function.block_of(inst);
        if function.block_of(dominator) == block {
            return function.precedes(dominator, inst);
        }
        self.inst_dominates_block(function, dominator, block)
    }

    /// Whether a PHI of `to` may read a result of `dominator` on the edge from `from`. For an edge that leaves early,
    /// the PHI's copy will stand before the early exit, and so cannot read what that writes.
    pub fn inst_dominates_edge(&self, function: &Function, dominator: Inst, from: Block, to: Block) -> bool {
        if function.block_of(dominator) != from {
            return self.inst_dominates_block(function, dominator, from);
        }
        match self.early_exits[from.index()] {
            Some(exit) if function.is_entered_indirectly(to) => function.precedes(dominator, exit),
            _ => true,
        }
    }
}
