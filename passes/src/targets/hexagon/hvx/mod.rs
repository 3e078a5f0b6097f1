//! Rewrites HVX code by what its lanes compute. docs/hvx.md describes the method.
//!
//! | Step | Files |
//! |---|---|
//! | Follow bytes and lanes back through the code | `wiring`, `code`, `layout` |
//! | Find the formula of a vector's lanes, and simplify it | `lift`, `formula` |
//! | Choose instructions for that by their definitions | `catalogue`, `matching`, `ways`, `search` |
//! | Or one instruction for a chain of byte moves | `permute` |
//! | Write them, and keep them if the block costs less | `roots`, `emit`, `batch`, `cost` |

mod batch;
mod catalogue;
mod code;
mod cost;
mod emit;
mod formula;
mod layout;
mod lift;
mod matching;
mod permute;
mod roots;
mod search;
mod ways;
mod wiring;

use crate::rewrite::{BuiltIn, Editor, Rule};
use batch::{Ledger, Proposal};
use bittracker::mir::{Block, Inst, Use, VReg};
use bittracker::target::Role;
use code::File;
use fixedbitset::FixedBitSet;
use lift::Scope;
use roots::{Meaning, Planner, Recipe, Root};
use rustc_hash::{FxHashMap, FxHashSet};

const LANES: Rule = Rule::new("hvx-lanes", "each lane computes the same from the same inputs");
const MOVES: Rule = Rule::new("hvx-moves", "each byte comes from the same place");

pub(super) fn pass() -> BuiltIn {
    BuiltIn::whole("hvx", "choose HVX instructions anew from what the lanes compute", &[LANES, MOVES], run)
        .once()
}

/// Later blocks come first, so that the constants which only they read are gone by the time that their own block is seen.
fn run(editor: &mut Editor) {
    let function = editor.function();
    let is_vector = |&reg: &VReg| code::file(editor, reg) != File::Other;
    let mut blocks: Vec<Block> = function
        .regs()
        .filter(is_vector)
        .filter_map(|reg| Some(function.block_of(function.def(reg)?)))
        .collect();
    if blocks.is_empty() {
        return;
    }
    editor.renew_facts();
    blocks.retain(|&block| editor.facts().is_reached(block) && editor.function().early_exit(block).is_none());
    blocks.sort_by_key(|&block| std::cmp::Reverse(editor.cfg().rank(block)));
    blocks.dedup();
    let (mut planner, in_loops) = (Planner::default(), blocks_in_loops(editor));
    for block in blocks {
        let hoists = !editor.function().attributes().optimize_size
            && editor.cfg().rank(block).is_some_and(|it| in_loops[it]);
        let scope = Scope { block, hoists, keeps_shared: false };
        let ledger = Ledger::new(editor, scope);
        Rewriter {
            editor,
            planner: &mut planner,
            scope,
            ledger,
            queued: FxHashSet::default(),
            next: Vec::new(),
        }
        .run();
    }
}

/// The ranks of the blocks that lie between the two ends of a back edge.
fn blocks_in_loops(editor: &Editor) -> FixedBitSet {
    let (function, cfg) = (editor.function(), editor.cfg());
    let (mut ranks, mut end) = (FixedBitSet::with_capacity(function.blocks().len()), None);
    for (rank, &block) in cfg.reverse_postorder().iter().enumerate() {
        end = function.predecessors(block).iter().map(|&from| cfg.rank(from)).fold(end, Option::max);
        ranks.set(rank, end >= Some(rank));
    }
    ranks
}

/// Rewrites one block. It starts from the vectors that leave the block's arithmetic, as by a store. The inputs of their
/// formulas are the next roots, if the block computes them.
struct Rewriter<'r, 'e> {
    editor: &'r mut Editor<'e>,
    planner: &'r mut Planner,
    scope: Scope,
    ledger: Ledger,
    queued: FxHashSet<VReg>,
    next: Vec<VReg>,
}

impl Rewriter<'_, '_> {
    fn run(mut self) {
        let insts: Vec<Inst> = self.editor.function().insts(self.scope.block).collect();
        let inner: FxHashSet<Inst> = insts
            .iter()
            .copied()
            .filter(|&it| self.planner.code.operation(self.editor, it).is_some())
            .collect();
        let results = insts
            .iter()
            .filter(|inst| inner.contains(inst))
            .filter_map(|&inst| self.editor.sole_result(inst));
        let mut roots: Vec<Root> =
            results.flat_map(|reg| self.roots(reg, |at| !inner.contains(&at.inst))).collect();
        while !roots.is_empty() {
            for group in self.groups(roots) {
                self.rewrite(group);
            }
            let next = std::mem::take(&mut self.next);
            roots = next
                .into_iter()
                .filter(|&reg| self.editor.function().def(reg).is_some_and(|def| inner.contains(&def)))
                .flat_map(|reg| self.roots(reg, |_| true))
                .collect();
        }
    }

    /// A root for each part of `reg` that has a wanted read.
    fn roots(&self, reg: VReg, is_wanted: impl Fn(Use) -> bool) -> Vec<Root> {
        let (function, mut roots) = (self.editor.function(), Vec::<Root>::new());
        for at in function.real_uses(reg).filter(|&at| is_wanted(at)) {
            let (Some(value), Some(def)) =
                (function.operands(at.inst)[at.operand].input(), function.def(reg))
            else {
                continue;
            };
            match roots.iter_mut().find(|root| root.value == value) {
                Some(root) => root.reads.push(at),
                None => roots.push(Root { value, def, reads: [at].into_iter().collect() }),
            }
        }
        roots
    }

    /// Roots that share instructions must be rewritten together, or those would stay.
    fn groups(&mut self, roots: Vec<Root>) -> Vec<Vec<(Root, Option<Meaning>)>> {
        let (mut parents, mut owners, mut members) = (Vec::new(), FxHashMap::default(), Vec::new());
        let leader = |parents: &mut Vec<usize>, mut at: usize| {
            while parents[at] != at {
                (parents[at], at) = (parents[parents[at]], parents[at]);
            }
            at
        };
        for (index, root) in roots.into_iter().enumerate() {
            let meaning = self.planner.meaning(self.editor, &root, self.scope);
            parents.push(index);
            for &inst in meaning
                .iter()
                .flat_map(|it| &it.lifted.covered)
                .filter(|&&inst| !self.ledger.is_hoisted(inst))
            {
                let [own, other] =
                    [index, *owners.entry(inst).or_insert(index)].map(|at| leader(&mut parents, at));
                parents[own.max(other)] = own.min(other);
            }
            members.push((root, meaning));
        }
        let mut groups: Vec<Vec<_>> = members.iter().map(|_| Vec::new()).collect();
        for (index, member) in members.into_iter().enumerate() {
            groups[leader(&mut parents, index)].push(member);
        }
        groups.retain(|group| !group.is_empty());
        groups
    }

    /// Tries the whole formulas first. Those lose what the original shares, so the next attempt leaves that as it is.
    fn rewrite(&mut self, group: Vec<(Root, Option<Meaning>)>) {
        let is_shared = group.len() > 1;
        let mut left = self.attempt(group, self.scope);
        if is_shared && !left.is_empty() {
            let scope = Scope { keeps_shared: true, ..self.scope };
            let group = left
                .into_iter()
                .map(|root| (root.clone(), self.planner.meaning(self.editor, &root, scope)))
                .collect();
            left = self.attempt(group, scope);
        }
        for root in left {
            let inputs: Vec<VReg> = self
                .editor
                .function()
                .operands(root.def)
                .iter()
                .filter_map(|it| Some(it.input()?.reg))
                .collect();
            match self.planner.by_moves(self.editor, &root) {
                Some(recipe) => _ = self.propose(vec![Proposal { root, recipe }]),
                None if self.editor.function().role(root.def) != Role::Ordinary || !is_shared => {
                    self.queue(inputs)
                }
                None => {}
            }
        }
    }

    /// Returns the roots that stay as they are.
    fn attempt(&mut self, group: Vec<(Root, Option<Meaning>)>, scope: Scope) -> Vec<Root> {
        let (mut proposals, mut left) = (Vec::new(), Vec::new());
        for (root, meaning) in group {
            // Moves are best where what they move is not computed here, since no formula could reach further.
            let is_final = |planner: &mut Planner, recipe: &Recipe| {
                planner
                    .inputs(recipe)
                    .into_iter()
                    .all(|reg| planner.code.register(self.editor, reg).operation.is_none())
            };
            let moves =
                self.planner.by_moves(self.editor, &root).filter(|recipe| is_final(self.planner, recipe));
            match moves.or_else(|| self.planner.by_lanes(self.editor, meaning?, scope)) {
                Some(recipe) => proposals.push(Proposal { root, recipe }),
                None => left.push(root),
            }
        }
        left.extend(self.propose(proposals));
        left
    }

    fn propose(&mut self, proposals: Vec<Proposal>) -> Vec<Root> {
        let inputs: Vec<VReg> = proposals.iter().flat_map(|it| self.planner.inputs(&it.recipe)).collect();
        self.queue(inputs);
        let mut left = Vec::new();
        for batch in batch::split(self.editor, self.planner, proposals) {
            let has_lanes = batch.proposals.iter().any(|it| matches!(it.recipe, Recipe::Lanes(..)));
            if !batch.apply(
                self.editor,
                if has_lanes { &LANES } else { &MOVES },
                self.planner,
                &mut self.ledger,
            ) {
                left.extend(batch.proposals.into_iter().map(|it| it.root));
            }
        }
        left
    }

    fn queue(&mut self, regs: Vec<VReg>) {
        self.next.extend(regs.into_iter().filter(|&reg| self.queued.insert(reg)));
    }
}
