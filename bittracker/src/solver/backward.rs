//! Sparse propagation from uses to definitions.
//!
//! It knows nothing of dead edges: code behind one requires its inputs like any other. Debug instructions require
//! nothing. If the work passes a bound that is linear in the function's size, every value becomes unknown.

use super::Backward;
use crate::mir::{Cfg, Function, Inst, InstFlags, Operand, RegFlags, VReg, Value};
use crate::semantics::{Computation, Op, OperandWord, Operation, word_count, word_width};
use crate::target::Role;
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// How many times the solver may return to each instruction, on average.
const VISITS_PER_INST: usize = 256;
/// How many operands an update may look at to find that less is required, for each register that it starts from.
const RELAXING_WORK: usize = 96;

/// For every virtual register, the meet of what its uses require.
#[derive(Clone)]
pub struct BackwardSolution<V> {
    values: Words<V>,
    /// The instructions whose requirements are in `values`.
    settled: FixedBitSet,
    /// Those that have been settled, and are no longer.
    again: Vec<Inst>,
    changed: Vec<VReg>,
    /// Scratch space, by node.
    nodes: Vec<V>,
    /// Scratch space for what one instruction requires, by the position of the operand and the word of its register.
    required: Vec<(OperandWord, V)>,
}

/// A value for each word of each register.
#[derive(Clone)]
struct Words<V> {
    /// By register. For a wide one it is unvisited while all its words are, and otherwise unknown.
    narrow: Vec<V>,
    wide: FxHashMap<VReg, Vec<V>>,
}

impl<V: Clone + PartialEq> Words<V> {
    #[inline]
    fn get(&self, function: &Function, reg: VReg) -> &[V] {
        if function.width(reg) <= 64 {
            std::slice::from_ref(&self.narrow[reg.index()])
        } else {
            &self.wide[&reg]
        }
    }

    #[inline]
    fn set<A: Backward<Value = V>>(
        &mut self,
        analysis: &A,
        function: &Function,
        reg: VReg,
        index: u32,
        value: V,
    ) {
        let width = function.width(reg);
        if width <= 64 {
            self.narrow[reg.index()] = value;
        } else if let Some(row) = self.wide.get_mut(&reg) {
            row[index as usize] = value;
            let is_unvisited =
                (0..).zip(&*row).all(|(at, word)| *word == analysis.unvisited(word_width(width, at)));
            self.narrow[reg.index()] =
                if is_unvisited { analysis.unvisited(64) } else { analysis.unknown(64) };
        }
    }

    /// Gives each word of each new register what `value` gives for its width.
    fn grow(&mut self, function: &Function, value: impl Fn(u32) -> V) {
        let new_regs = (self.narrow.len()..function.regs().len()).map(VReg::new);
        self.narrow.extend(new_regs.clone().map(|reg| value(function.width(reg).min(64))));
        for reg in new_regs.filter(|&reg| function.width(reg) > 64) {
            self.wide.insert(reg, widths(function.width(reg)).map(&value).collect());
        }
    }
}

/// The widths of the words of `width` bits.
fn widths(width: u32) -> impl Iterator<Item = u32> {
    (0..word_count(width)).map(move |index| word_width(width, index))
}

impl<V: Clone + PartialEq> BackwardSolution<V> {
    /// Solves `function`.
    pub fn new<A: Backward<Value = V>>(analysis: &mut A, function: &Function, cfg: &Cfg) -> Self {
        let (narrow, wide, settled, again, changed, nodes, required) = Default::default();
        let mut solution = Self { values: Words { narrow, wide }, settled, again, changed, nodes, required };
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
            if !function.flags(inst).intersects(InstFlags::ERASED) {
                self.settle(analysis, function, inst, true);
            }
        }
        self.finish(analysis, function, true);
        doubtful.sort_unstable();
        doubtful.dedup();
        let mut work = 0;
        let allowance = RELAXING_WORK * doubtful.len();
        let mut next = 0;
        while work < allowance
            && let Some(&reg) = doubtful.get(next)
        {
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

    /// The value of `reg`, unless it is newer than the solution. For a register of more than 64 bits it is unvisited if
    /// all its [words](Self::words) are, and otherwise unknown.
    #[inline]
    pub fn value(&self, reg: VReg) -> Option<&V> {
        self.values.narrow.get(reg.index())
    }

    /// The value of each 64-bit word of `reg`, from the lowest up, unless it is newer than the solution.
    #[inline]
    pub fn words(&self, function: &Function, reg: VReg) -> Option<&[V]> {
        (reg.index() < self.values.narrow.len()).then(|| self.values.get(function, reg))
    }

    fn grow<A: Backward<Value = V>>(&mut self, analysis: &A, function: &Function) {
        self.values.grow(function, |width| analysis.unvisited(width));
        self.settled.grow(function.inst_count());
    }

    fn finish<A: Backward<Value = V>>(&mut self, analysis: &mut A, function: &Function, is_update: bool) {
        for _ in 0..VISITS_PER_INST * function.inst_count() {
            let Some(inst) = self.again.pop() else { return };
            self.settle(analysis, function, inst, is_update);
        }
        log::debug!("{}: too much work, so every register is taken to be required", function.name());
        self.values.narrow.clear();
        self.values.grow(function, |width| analysis.unknown(width));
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
        let operands = function.operands(inst);
        // Nothing can be added to an input of which everything is required already.
        let is_saturated = |Value { reg, .. }| {
            function.width(reg) <= 64
                && self.values.narrow[reg.index()] == analysis.unknown(function.width(reg))
        };
        if operands.iter().filter_map(Operand::input).all(is_saturated) {
            return;
        }
        self.find_required(analysis, function, inst);
        for (place, required) in &self.required {
            let Some(Value { reg, .. }) = operands[place.operand].input() else { continue };
            let old = &self.values.get(function, reg)[place.word as usize];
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
            self.values.set(analysis, function, reg, place.word, new);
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
        let mut words: SmallVec<[V; 1]> =
            widths(function.width(reg)).map(|width| analysis.unvisited(width)).collect();
        let limit = *work + RELAXING_WORK;
        for at in function.uses(reg) {
            *work += function.operands(at.inst).len();
            if *work > limit || words[..] == *self.values.get(function, reg) {
                return false;
            }
            self.find_required(analysis, function, at.inst);
            for (place, required) in self.required.iter().filter(|required| required.0.operand == at.operand)
            {
                words[place.word as usize] = analysis.meet(&words[place.word as usize], required);
            }
        }
        let is_less = words[..] != *self.values.get(function, reg);
        if is_less {
            (0..).zip(words).for_each(|(index, word)| self.values.set(analysis, function, reg, index, word));
            self.changed.push(reg);
        }
        is_less
    }

    /// Fills `self.required` with what `inst` requires of the words of the registers that it reads.
    #[inline]
    fn find_required<A: Backward<Value = V>>(&mut self, analysis: &mut A, function: &Function, inst: Inst) {
        let Self { values, nodes, required, .. } = self;
        let operands = function.operands(inst);
        required.clear();
        let result = |reg: VReg, index: u32| values.get(function, reg)[index as usize].clone();
        requirements(analysis, function, inst, nodes, result, |analysis, place, width, value| {
            if let Some(input) = operands[place.operand].input() {
                of_register(analysis, function, input, (place.word, width), value, |word, value| {
                    required.push((OperandWord { word, ..place }, value));
                });
            }
        });
    }
}

fn inputs(function: &Function, inst: Inst) -> impl Iterator<Item = VReg> {
    function.operands(inst).iter().filter_map(|operand| Some(operand.input()?.reg))
}

/// Passes `require` what is required of words of a register, when `required` is of the low `width` bits of the word at
/// `index` of its part `input`.
#[inline]
pub(super) fn of_register<A: Backward>(
    analysis: &A,
    function: &Function,
    input: Value,
    (index, width): (u32, u32),
    required: &A::Value,
    mut require: impl FnMut(u32, A::Value),
) {
    let whole = function.width(input.reg);
    if input.sub.is_none() && width == whole {
        return require(0, required.clone());
    }
    let start = function.span(input).0 + 64 * index;
    let (low, available) = (start % 64, word_width(whole, start / 64));
    if !function.is_tracked(input) || low + width > available {
        return (0..).zip(widths(whole)).for_each(|(index, width)| require(index, analysis.unknown(width)));
    }
    let [value, ..] = analysis.transfer(&Operation::new(Op::Slice(low as u8), width, available), required);
    require(start / 64, value);
}

/// Passes `require` each word of each input of `inst`, the width at which it is read and what is required of it, given
/// what is required of each word of each `result`. A word may come more than once. `nodes` is scratch space.
#[inline]
pub(super) fn requirements<A: Backward>(
    analysis: &mut A,
    function: &Function,
    inst: Inst,
    nodes: &mut Vec<A::Value>,
    result: impl Fn(VReg, u32) -> A::Value,
    mut require: impl FnMut(&A, OperandWord, u32, &A::Value),
) {
    let (operands, role) = (function.operands(inst), function.role(inst));
    let mut pull = |computation: Computation| {
        analysis.prepare(inst, computation);
        let (analysis, definition) = (&*analysis, computation.definition);
        let observed = |id| analysis.observed(inst, definition.node(id).width);
        nodes.clear();
        nodes.extend(definition.nodes().iter().map(|node| analysis.unvisited(node.width)));
        for (id, place) in computation.results() {
            let reg = operands.get(place.operand).and_then(Operand::defined);
            let value = reg.map_or_else(|| observed(id), |reg| result(reg, place.word));
            nodes[id.index()] = analysis.meet(&nodes[id.index()], &value);
        }
        for id in definition.effects() {
            nodes[id.index()] = analysis.meet(&nodes[id.index()], &observed(id));
        }
        definition.read_backward(
            nodes,
            |operation, value| analysis.transfer(operation, value),
            |a, b| analysis.meet(a, b),
            |index, width, value| require(analysis, computation.input(index), width, value),
        );
    };
    let mut control = None;
    let explained = match function.definition(inst) {
        Some(definition) => {
            pull(definition.into());
            explicit_count(function, inst, role)
        }
        None if role == Role::Debug => return,
        None if let Some(definition) = function.vector_definition(inst) => {
            control = definition.control();
            if definition.needs_control() {
                0
            } else {
                definition.computations().for_each(pull);
                control.map_or_else(|| explicit_count(function, inst, role), |control| control.operand)
            }
        }
        None => 0,
    };
    let phi = if role == Role::Phi { function.results(inst).next() } else { None };
    for (operand, input) in operands.iter().enumerate().skip(explained) {
        let Some(input) = input.input() else { continue };
        let width = match control {
            Some(control) if control.operand == operand => control.width,
            _ => function.width(phi.map_or(input, Value::from)),
        };
        for (word, width) in (0..).zip(widths(width)) {
            let value = phi.map_or_else(|| analysis.observed(inst, width), |phi| result(phi, word));
            require(analysis, OperandWord { operand, word }, width, &value);
        }
    }
}

/// How many operands come before the implicit ones, which are no part of a definition.
fn explicit_count(function: &Function, inst: Inst, role: Role) -> usize {
    if role == Role::Ordinary && !function.opcode(inst).is_generic() {
        return function.info(inst).operands.len();
    }
    let is_implicit = |operand: &&Operand| matches!(operand, Operand::Reg { flags, .. } if flags.intersects(RegFlags::IMPLICIT));
    function.operands(inst).iter().take_while(|operand| !is_implicit(operand)).count()
}
