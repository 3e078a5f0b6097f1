//! Block order and dominators. Both follow every edge of the graph, also those that can never be taken.

use super::{Block, Function, Inst};

const UNREACHABLE: u32 = u32::MAX;

/// The shape of a function's control flow. It stays valid through every edit.
#[derive(Clone)]
pub struct Cfg {
    reverse_postorder: Vec<Block>,
    dominator_order: Vec<Block>,
    nodes: Vec<Node>,
}

#[derive(Clone, Copy)]
struct Node {
    rank: u32,
    parent: Option<Block>,
    /// The stretch of `dominator_order` that this block dominates.
    tree_start: u32,
    tree_size: u32,
}

/// A depth-first search from the entry.
struct Search {
    preorder: Vec<Block>,
    postorder: Vec<Block>,
    /// The position in `preorder`, by block.
    number: Vec<u32>,
    /// The position of the parent, by position.
    parent: Vec<u32>,
}

impl Search {
    /// Later blocks are searched first, so that the reverse postorder stays close to the layout, where
    /// the blocks of a loop lie together.
    fn new(function: &Function) -> Self {
        let count = function.blocks().len();
        let mut search = Self {
            preorder: Vec::new(),
            postorder: Vec::new(),
            number: vec![UNREACHABLE; count],
            parent: Vec::new(),
        };
        // An entry with no parent closes its block.
        let mut stack: Vec<_> = function.blocks().take(1).map(|entry| (entry, Some(0))).collect();
        while let Some((block, parent)) = stack.pop() {
            let Some(parent) = parent else {
                search.postorder.push(block);
                continue;
            };
            if search.number[block.index()] == UNREACHABLE {
                let number = search.preorder.len() as u32;
                search.number[block.index()] = number;
                search.preorder.push(block);
                search.parent.push(parent);
                stack.push((block, None));
                let start = stack.len();
                stack.extend(function.successors(block).iter().map(|&successor| (successor, Some(number))));
                stack[start..].sort_unstable();
            }
        }
        search
    }

    /// The immediate dominator of each block, both as positions in `preorder`, by the semi-NCA method.
    fn immediate_dominators(&self, function: &Function) -> Vec<u32> {
        let count = self.preorder.len();
        let mut semi: Vec<u32> = (0..count as u32).collect();
        let (mut best, mut ancestor, mut path) = (semi.clone(), self.parent.clone(), Vec::new());
        for node in (1..count).rev() {
            for predecessor in function.predecessors(self.preorder[node]) {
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
        let search = Search::new(function);
        let unreachable = Node { rank: UNREACHABLE, parent: None, tree_start: UNREACHABLE, tree_size: 0 };
        let mut nodes = vec![unreachable; function.blocks().len()];
        for (block, dominator) in search.preorder.iter().zip(search.immediate_dominators(function)).skip(1) {
            nodes[block.index()].parent = Some(search.preorder[dominator as usize]);
        }
        for block in &search.postorder {
            nodes[block.index()].tree_size += 1;
            let Node { parent, tree_size, .. } = nodes[block.index()];
            parent.inspect(|parent| nodes[parent.index()].tree_size += tree_size);
        }
        let mut reverse_postorder = search.postorder;
        reverse_postorder.reverse();
        let mut dominator_order = reverse_postorder.clone();
        let mut next_child = vec![0; nodes.len()];
        for (rank, &block) in reverse_postorder.iter().enumerate() {
            let node = &mut nodes[block.index()];
            node.rank = rank as u32;
            node.tree_start = node.parent.map_or(0, |parent| next_child[parent.index()]);
            node.parent.inspect(|parent| next_child[parent.index()] += node.tree_size);
            next_child[block.index()] = node.tree_start + 1;
            dominator_order[node.tree_start as usize] = block;
        }
        Self { reverse_postorder, dominator_order, nodes }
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
        let Node { tree_start, tree_size, .. } = self.nodes[block.index()];
        self.dominator_order.get(tree_start as usize..).map_or(&[], |rest| &rest[..tree_size as usize])
    }

    /// The position of `block` in [`Cfg::reverse_postorder`].
    pub fn rank(&self, block: Block) -> Option<usize> {
        let rank = self.nodes[block.index()].rank;
        (rank != UNREACHABLE).then_some(rank as usize)
    }

    /// Whether the edge goes against [`Cfg::reverse_postorder`]. Every cycle has such an edge.
    pub fn is_back_edge(&self, from: Block, to: Block) -> bool {
        matches!((self.rank(from), self.rank(to)), (Some(from), Some(to)) if from >= to)
    }

    /// The parent of `block` in the dominator tree.
    pub fn immediate_dominator(&self, block: Block) -> Option<Block> {
        self.nodes[block.index()].parent
    }

    /// Whether every path to `block` passes `dominator`. False if the entry does not lead to both.
    pub fn dominates(&self, dominator: Block, block: Block) -> bool {
        let node = &self.nodes[dominator.index()];
        self.nodes[block.index()].tree_start.wrapping_sub(node.tree_start) < node.tree_size
    }

    /// Whether every path to `inst` passes `dominator` first.
    pub fn inst_dominates(&self, function: &Function, dominator: Inst, inst: Inst) -> bool {
        let (above, below) = (function.block_of(dominator), function.block_of(inst));
        if above == below { function.precedes(dominator, inst) } else { self.dominates(above, below) }
    }
}
