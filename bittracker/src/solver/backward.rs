//! Sparse propagation from uses to definitions.
//!
//! It knows nothing of dead edges: code behind one requires its inputs like any other. Debug instructions require
//! nothing. If the work passes a bound that is linear in the function's size, every value becomes unknown.

use super::Backward;
use crate::mir::{Cfg, Function, Inst, InstFlags, Operand, RegFlags, VReg, Value};
use crate::semantics::{Op, Operation};
use crate::target::Role;
use fixedbitset::FixedBitSet;

/// How many times the solver may return to each instruction, on average.
const VISITS_PER_INST: usize = 256;
/// How many operands an update may look at to find that less is required, for each register that it starts from.
const RELAXING_WORK: usize = 96;

/// For every virtual register, the meet of what its uses require.
#[derive(Clone)]
pub struct BackwardSolution<V> {
    values: Vec<V>,
    /// The instructions whose requirements are in `values`.
    settled: FixedBitSet,
    /// Those that have been settled, and are no longer.
    again: Vec<Inst>,
    changed: Vec<VReg>,
    /// Scratch space, by node.
    nodes: Vec<V>,
    /// Scratch space for what one instruction requires, by the position of the operand.
    required: Vec<(usize, V)>,
}

impl<V: Clone + PartialEq> BackwardSolution<V> {
    /// Solves `function`.
    pub fn new<A: Backward<Value = V>>(analysis: &mut A, function: &Function, cfg: &Cfg) -> Self {
        let (values, settled, again, changed, nodes, required) = Default::default();
        let mut solution = Self { values, settled, again, changed, nodes, required };
        solution.grow(analysis, function);
        let unreachable = function.blocks().filter(|&block| cfg.rank(block).is_none());
        for block in unreachable.chain(cfg.reverse_postorder().iter().rev().copied()) {
            for inst in function.insts_backward(block) {
                solution.settle(analysis, function, inst, false);
            }
        }
        solution.finish(analysis, function, false);
        solution
    }

    /// Brings the solution up to date after edits. `edited` lists each instruction that is new, is erased, or may
    /// require something else of its inputs, and `released` each register that has lost a use in another way.
    ///
    /// All that is newly required is found. What is no longer required is followed only for a bounded distance, and not
    /// round a loop, so a new solution may say more.
    pub fn update<A: Backward<Value = V>>(
        &mut self,
        analysis: &mut A,
        function: &Function,
        edited: impl IntoIterator<Item = Inst>,
        released: impl IntoIterator<Item = VReg>,
    ) {
        self.grow(analysis, function);
        self.changed.clear();
        let mut doubtful: Vec<VReg> = released.into_iter().collect();
        for inst in edited {
            doubtful.extend(inputs(function, inst));
            if !function.flags(inst).has(InstFlags::ERASED) {
                self.settle(analysis, function, inst, true);
            }
        }
        self.finish(analysis, function, true);
        doubtful.sort_unstable();
        doubtful.dedup();
        let mut work = 0;
        let allowance = RELAXING_WORK * doubtful.len();
        let mut next = 0;
        while let Some(&reg) = doubtful.get(next).filter(|_| work < allowance) {
            next += 1;
            if self.relax(analysis, function, reg, &mut work) {
                doubtful.extend(function.def(reg).into_iter().flat_map(|def| inputs(function, def)));
            }
        }
    }

    /// The registers whose values the last update changed. One may be listed more than once.
    pub fn changed(&self) -> &[VReg] {
        &self.changed
    }

    /// The value of `reg`, unless it is newer than the solution.
    #[inline]
    pub fn value(&self, reg: VReg) -> Option<&V> {
        self.values.get(reg.index())
    }

    fn grow<A: Backward<Value = V>>(&mut self, analysis: &A, function: &Function) {
        let new_regs = (self.values.len()..function.regs().len()).map(VReg::new);
        self.values.extend(new_regs.map(|reg| analysis.unvisited(function.width(reg))));
        self.settled.grow(function.inst_count());
    }

    fn finish<A: Backward<Value = V>>(&mut self, analysis: &mut A, function: &Function, is_update: bool) {
        for _ in 0..VISITS_PER_INST * function.inst_count() {
            let Some(inst) = self.again.pop() else { return };
            self.settle(analysis, function, inst, is_update);
        }
        log::debug!("{}: too much work, so every register is taken to be required", function.name());
        self.values = function.regs().map(|reg| analysis.unknown(function.width(reg))).collect();
        self.changed.extend(function.regs());
        self.settled.extend(self.again.drain(..).map(Inst::index));
    }

    /// Adds what `inst` requires to its inputs.
    fn settle<A: Backward<Value = V>>(
        &mut self,
        analysis: &mut A,
        function: &Function,
        inst: Inst,
        is_update: bool,
    ) {
        self.settled.insert(inst.index());
        self.find_required(analysis, function, inst);
        let operands = function.operands(inst);
        for (position, required) in &self.required {
            let Some(Value { reg, .. }) = operands[*position].input() else { continue };
            let old = &self.values[reg.index()];
            let mut new = analysis.meet(old, required);
            if new == *old {
                continue;
            }
            if let Some(def) = function.def(reg).filter(|def| self.settled.contains(def.index())) {
                self.settled.remove(def.index());
                self.again.push(def);
                if function.role(def) == Role::Phi {
                    new = analysis.widen(old, new);
                }
            }
            self.values[reg.index()] = new;
            if is_update {
                self.changed.push(reg);
            }
        }
    }

    /// Gives `reg` what its uses require now, and says whether that is less than it had.
    fn relax<A: Backward<Value = V>>(
        &mut self,
        analysis: &mut A,
        function: &Function,
        reg: VReg,
        work: &mut usize,
    ) -> bool {
        let (mut value, limit) = (analysis.unvisited(function.width(reg)), *work + RELAXING_WORK);
        for at in function.uses(reg) {
            *work += function.operands(at.inst).len();
            if *work > limit || value == self.values[reg.index()] {
                return false;
            }
            self.find_required(analysis, function, at.inst);
            for (_, required) in self.required.iter().filter(|required| required.0 == at.operand) {
                value = analysis.meet(&value, required);
            }
        }
        let is_less = value != self.values[reg.index()];
        if is_less {
            self.values[reg.index()] = value;
            self.changed.push(reg);
        }
        is_less
    }

    /// Fills `self.required` with what `inst` requires of the whole registers that it reads.
    #[inline]
    fn find_required<A: Backward<Value = V>>(&mut self, analysis: &mut A, function: &Function, inst: Inst) {
        let Self { values, nodes, required, .. } = self;
        let operands = function.operands(inst);
        required.clear();
        if operands.iter().all(|operand| operand.input().is_none()) {
            return;
        }
        let result = |reg: VReg| values[reg.index()].clone();
        requirements(analysis, function, inst, nodes, result, |analysis, position, width, value| {
            if let Some(input) = operands[position].input() {
                required.push((position, of_whole(analysis, function, input, width, value)));
            }
        });
    }
}

fn inputs(function: &Function, inst: Inst) -> impl Iterator<Item = VReg> {
    function.operands(inst).iter().filter_map(|operand| Some(operand.input()?.reg))
}

/// What is required of a register when `required` is of the low `width` bits of its part `input`.
#[inline]
fn of_whole<A: Backward>(
    analysis: &A,
    function: &Function,
    input: Value,
    width: u32,
    required: &A::Value,
) -> A::Value {
    let (low, whole) = (function.span(input).0, function.width(input.reg));
    if low == 0 && width == whole {
        return required.clone();
    }
    if low + width > whole {
        return analysis.unknown(whole);
    }
    let [value, ..] = analysis.transfer(&Operation::new(Op::Slice(low as u8), width, whole), required);
    value
}

/// Passes `require` the position of each input of `inst`, the width at which it is read and what is required of it,
/// given what is required of each `result`. A position may come more than once. `nodes` is scratch space.
#[inline]
pub(super) fn requirements<A: Backward>(
    analysis: &mut A,
    function: &Function,
    inst: Inst,
    nodes: &mut Vec<A::Value>,
    result: impl Fn(VReg) -> A::Value,
    mut require: impl FnMut(&A, usize, u32, &A::Value),
) {
    let operands = function.operands(inst);
    let (mut explained, mut passed_on) = (0, None);
    match (function.definition(inst), function.role(inst)) {
        (_, Role::Debug) => return,
        (Some(definition), role) => {
            analysis.prepare(inst, definition);
            let analysis = &*analysis;
            let observed = |id| analysis.observed(inst, definition.node(id).width);
            nodes.clear();
            nodes.extend(definition.nodes().iter().map(|node| analysis.unvisited(node.width)));
            for (&id, operand) in definition.results().iter().zip(operands) {
                let value = operand.defined().map_or_else(|| observed(id), &result);
                nodes[id.index()] = analysis.meet(&nodes[id.index()], &value);
            }
            for id in definition.effects() {
                nodes[id.index()] = analysis.meet(&nodes[id.index()], &observed(id));
            }
            definition.read_backward(
                nodes,
                |operation, value| analysis.transfer(operation, value),
                |a, b| analysis.meet(a, b),
                |position, width, value| require(analysis, position, width, value),
            );
            explained = explicit_count(function, inst, role);
        }
        (None, Role::Phi) => passed_on = function.results(inst).next().map(result),
        (None, _) => {}
    }
    for (position, operand) in operands.iter().enumerate().skip(explained) {
        if let Some(input) = operand.input() {
            let width = function.width(input);
            match &passed_on {
                Some(value) => require(analysis, position, width, value),
                None => require(analysis, position, width, &analysis.observed(inst, width)),
            }
        }
    }
}

/// How many operands come before the implicit ones, which are no part of a definition.
fn explicit_count(function: &Function, inst: Inst, role: Role) -> usize {
    if role == Role::Ordinary && !function.opcode(inst).is_generic() {
        return function.info(inst).operands.len();
    }
    let is_implicit =
        |operand: &&Operand| matches!(operand, Operand::Reg { flags, .. } if flags.has(RegFlags::IMPLICIT));
    function.operands(inst).iter().take_while(|operand| !is_implicit(operand)).count()
}
