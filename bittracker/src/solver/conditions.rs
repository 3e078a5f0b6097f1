//! Which comparisons hold where: on an edge, in the blocks that an edge dominates, and in the arms of a select.
//!
//! They depend only on the code, so they are found before the solver starts.

use super::comparisons::{self, Comparison, Comparisons, Side};
use crate::mir::{Block, Cfg, Function, Inst, VReg, Value};
use crate::semantics::{Goal, NodeId, Op};
use crate::target::Role;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// How many comparisons of one register are kept for a block, the nearest first, and for the widening of a PHI.
const KEPT: usize = 4;
/// How many copies a comparison is carried back through.
const COPIES: usize = 4;

#[derive(Clone, Default)]
pub(super) struct Conditions {
    /// By block. Each starts as a copy of its dominator's, which a persistent map makes cheap.
    blocks: Vec<im::HashMap<Value, Comparisons, FxBuildHasher>>,
    edges: FxHashMap<(Block, Block), Comparisons>,
    /// For the first arm and for the second.
    selects: FxHashMap<(Inst, NodeId), [Comparisons; 2]>,
    /// What each register is compared with, anywhere.
    partners: FxHashMap<VReg, Vec<Comparison>>,
    /// The registers whose refined values depend on each.
    dependents: FxHashMap<VReg, Vec<VReg>>,
}

impl Conditions {
    pub fn new(function: &Function, cfg: &Cfg) -> Self {
        let mut conditions =
            Self { blocks: vec![im::HashMap::default(); function.blocks().len()], ..Self::default() };
        for &block in cfg.reverse_postorder() {
            conditions.enter(function, cfg, block);
            function.insts(block).for_each(|inst| conditions.add_selects(function, inst));
            let edges = if function.successors(block).len() > 1 {
                comparisons::on_edges(function, block)
            } else {
                None
            };
            for (to, comparisons) in edges.into_iter().flatten() {
                let comparisons = conditions.register(function, &comparisons);
                conditions.edges.insert((block, to), comparisons);
            }
        }
        function
            .blocks()
            .flat_map(|block| function.phis(block))
            .for_each(|phi| conditions.add_steps(function, phi));
        conditions
    }

    pub fn in_block(&self, block: Block, value: Value) -> &[Comparison] {
        self.blocks
            .get(block.index())
            .and_then(|known| known.get(&value))
            .map_or(&[], |comparisons| comparisons)
    }

    /// Those that the edge adds to what holds in `from`.
    pub fn on_edge(&self, from: Block, to: Block) -> &[Comparison] {
        self.edges.get(&(from, to)).map_or(&[], |comparisons| comparisons)
    }

    pub fn in_arms(&self, inst: Inst, select: NodeId) -> Option<&[Comparisons; 2]> {
        self.selects.get(&(inst, select))
    }

    /// The first few comparisons of `reg`, wherever they hold.
    pub fn partners(&self, reg: VReg) -> &[Comparison] {
        self.partners.get(&reg).map_or(&[], |all| &all[..all.len().min(KEPT)])
    }

    /// The registers whose uses must be looked at again when the value of `reg` changes.
    pub fn dependents(&self, reg: VReg) -> &[VReg] {
        self.dependents.get(&reg).map_or(&[], |dependents| dependents)
    }

    fn enter(&mut self, function: &Function, cfg: &Cfg, block: Block) {
        let Some(dominator) = cfg.immediate_dominator(block) else { return };
        let mut known = self.blocks[dominator.index()].clone();
        let mut ways_in = function.predecessors(block).iter().filter(|&&from| !cfg.dominates(block, from));
        if let (Some(&from), None) = (ways_in.next(), ways_in.next()) {
            for &comparison in self.on_edge(from, block) {
                let comparisons = known.entry(comparison.value).or_default();
                comparisons.truncate(KEPT - 1);
                comparisons.insert(0, comparison);
            }
        }
        self.blocks[block.index()] = known;
    }

    /// The value of a [`step`] on its edge depends on both sides of each comparison of `phi` there.
    fn add_steps(&mut self, function: &Function, phi: Inst) {
        let Some(reg) = function.results(phi).next() else { return };
        for (input, from) in function.phi_inputs(phi) {
            let Some(next) = input.input().filter(|&next| step(function, reg, next).is_some()) else {
                continue;
            };
            let on_edge = self.edges.get(&(from, function.block_of(phi))).into_iter().flatten();
            for comparison in on_edge.filter(|comparison| comparison.value == reg.into()) {
                self.dependents.entry(reg).or_default().push(next.reg);
                if let Side::Value(other) = comparison.other {
                    self.dependents.entry(other.reg).or_default().push(next.reg);
                }
            }
        }
    }

    fn add_selects(&mut self, function: &Function, inst: Inst) {
        let Some(definition) = function.definition(inst) else { return };
        for operation in definition.operations(Goal::Outputs) {
            let is_operand = |&arm: &NodeId| matches!(definition.node(arm).op, Op::Operand(_));
            if let (Op::Select, [condition, arms @ ..]) = (operation.op, operation.args())
                && arms.iter().any(is_operand)
                && let Some(arms) = comparisons::of_node(function, inst, *condition)
            {
                let arms = arms.map(|comparisons| self.register(function, &comparisons));
                self.selects.insert((inst, operation.node), arms);
            }
        }
    }

    /// Notes `comparisons`, and returns them with the same of the registers that theirs are copies of.
    fn register(&mut self, function: &Function, comparisons: &[Comparison]) -> Comparisons {
        let original = |&copy: &Value| {
            let def = function
                .def(copy.reg)
                .filter(|&def| function.role(def) == Role::Copy && copy.sub.is_none())?;
            let source = function.operands(def)[1].input()?;
            let is_defined = function.role(function.def(source.reg)?) != Role::Undefined;
            (is_defined && function.width(source) == function.width(copy)).then_some(source)
        };
        let mut all = Comparisons::new();
        for comparison in comparisons {
            for value in std::iter::successors(Some(comparison.value), original).take(1 + COPIES) {
                all.push(Comparison { value, ..*comparison });
                self.partners.entry(value.reg).or_default().push(Comparison { value, ..*comparison });
                if let Side::Value(other) = comparison.other {
                    let dependents = self.dependents.entry(other.reg).or_default();
                    if !dependents.iter().rev().take(1 + COPIES).any(|&reg| reg == value.reg) {
                        dependents.push(value.reg);
                    }
                }
            }
        }
        all
    }
}

/// The instruction that computes `next`, as its first result, from the PHI that writes `reg`.
pub(super) fn step(function: &Function, reg: VReg, next: Value) -> Option<Inst> {
    let def =
        function.def(next.reg).filter(|&def| next.sub.is_none() && function.definition(def).is_some())?;
    let operands = function.operands(def);
    let reads_phi = operands.iter().any(|operand| operand.input() == Some(reg.into()));
    (reads_phi && operands[0].defined() == Some(next.reg)).then_some(def)
}
