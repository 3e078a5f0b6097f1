//! One instruction on terms: its results, and what it asks of memory and the machine.

use super::hexagon::{self, Addressing, Mode};
use super::terms::{Term, Terms, Uninterpreted};
use bittracker::mir::{Function, Inst, InstFlags, MiFlags, Operand, RegFlags, VReg, Value};
use bittracker::semantics::{Definition, Op};
use bittracker::target::{OpcodeFlags, Role};
use smallvec::SmallVec;

/// Arithmetic with a longer definition is left uninterpreted: addresses and counters never need it.
const LONGEST_DEFINITION: usize = 16;

/// A term for each operand. Those of results and blocks mean nothing.
pub type Inputs = SmallVec<[Term; 6]>;

/// What an instruction does besides computing its results.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    None,
    /// It reads a physical register, or writes one that nothing reads.
    Incidental,
    /// It must run, but only a barrier can tell when: it sets a sticky flag, or prefetches.
    Sticky,
    Load,
    Store,
    /// It keeps its place among all other effects.
    Barrier,
}

pub fn effect(function: &Function, inst: Inst) -> Effect {
    let flags = function.info(inst).flags;
    let of_opcode = if hexagon::is_prefetch(function, inst) {
        Effect::Sticky
    } else if changes_machine(function, inst) || function.flags(inst).intersects(InstFlags::ORDERED) {
        Effect::Barrier
    } else if flags.intersects(OpcodeFlags::STORE) {
        Effect::Store
    } else if flags.intersects(OpcodeFlags::LOAD) {
        Effect::Load
    } else if flags.intersects(OpcodeFlags::RAISES)
        && !function.mi_flags(inst).intersects(MiFlags::NO_FP_EXCEPT)
    {
        Effect::Sticky
    } else {
        Effect::None
    };
    let of_operands = function.operands(inst).iter().map(|operand| match *operand {
        Operand::Physical { flags, .. }
            if flags.intersects(RegFlags::DEF) && !flags.intersects(RegFlags::DEAD) =>
        {
            Effect::Sticky
        }
        Operand::Physical { .. } => Effect::Incidental,
        _ => Effect::None,
    });
    of_operands.fold(of_opcode, Effect::max)
}

/// Whether the instruction may change what a read of a physical register gives, or where control goes.
pub fn changes_machine(function: &Function, inst: Inst) -> bool {
    let (info, opaque) = (function.info(inst), OpcodeFlags::SIDE_EFFECTS.union(OpcodeFlags::CALL));
    let writes_register = function.operands(inst).iter().any(|operand| match *operand {
        Operand::Physical { name, flags, .. } => {
            flags.intersects(RegFlags::DEF) && !hexagon::is_sticky(function.text(name))
        }
        _ => false,
    });
    let is_opaque = info.flags.intersects(opaque) && !hexagon::is_prefetch(function, inst);
    writes_register
        || is_opaque
        || info.flags.intersects(OpcodeFlags::TERMINATOR)
        || matches!(info.role, Role::InlineAsm | Role::Label)
        || function.flags(inst).intersects(InstFlags::BUNDLED)
}

/// The width of the terms for `value`. A vector takes part in no arithmetic, so any width will do for it.
pub fn width(function: &Function, value: impl Into<Value>) -> u32 {
    let value = value.into();
    if hexagon::is_vector(function, value.reg) { 64 } else { function.width(value) }
}

/// The term for `operand`, given that of the whole virtual register that it reads, if it reads one.
pub fn operand(terms: &mut Terms, function: &Function, operand: &Operand, register: Option<Term>) -> Term {
    match (*operand, register) {
        (Operand::Reg { value: Value { sub: None, .. }, .. }, Some(whole)) => whole,
        (Operand::Reg { value: value @ Value { reg, sub: Some(sub) }, .. }, Some(whole)) => {
            if hexagon::is_vector(function, reg) {
                return terms.call(Uninterpreted::Part(sub), &[whole], 64);
            }
            let (low, width) = function.span(value);
            terms.apply(Op::Slice(low as u8), &[whole], width)
        }
        (Operand::Reg { value, flags, .. }, None) if !flags.intersects(RegFlags::DEF) => {
            terms.call(Uninterpreted::Undefined, &[], width(function, value))
        }
        (Operand::Reg { .. } | Operand::Block(_), _) => terms.constant(0, 64),
        (Operand::Imm(number), _) => terms.constant(number as u64, 64),
        (Operand::SubIndex(sub), _) => terms.call(Uninterpreted::Part(sub), &[], 64),
        (Operand::Physical { name, .. } | Operand::Frame { name, .. }, _)
        | (Operand::Symbol(name) | Operand::Other(name), _) => {
            terms.call(Uninterpreted::Text(function.text(name).into()), &[], 32)
        }
    }
}

/// The bytes that an access may touch.
#[derive(Clone, Copy)]
pub struct Extent {
    pub address: Term,
    pub bytes: u64,
    /// The address is rounded down to a multiple of this.
    pub rounding: u64,
}

/// An instruction with terms for its operands.
pub struct Instruction<'a> {
    pub function: &'a Function,
    pub inst: Inst,
    pub inputs: Inputs,
}

impl Instruction<'_> {
    fn definition(&self) -> Option<&'static Definition> {
        let is_scalar = self.function.operands(self.inst).iter().all(|operand| match *operand {
            Operand::Reg { value, .. } => !hexagon::is_vector(self.function, value.reg),
            Operand::Physical { flags, .. } => flags.intersects(RegFlags::IMPLICIT),
            _ => true,
        });
        let accesses =
            self.function.info(self.inst).flags.intersects(OpcodeFlags::LOAD.union(OpcodeFlags::STORE));
        let definition = self.function.definition(self.inst)?;
        (is_scalar && (accesses || definition.nodes().len() <= LONGEST_DEFINITION)).then_some(definition)
    }

    /// The term of each node of `definition`.
    fn nodes(&self, terms: &mut Terms, definition: &Definition, answer: Term) -> SmallVec<[Term; 16]> {
        let mut nodes = SmallVec::<[Term; 16]>::new();
        for node in definition.nodes() {
            let args: SmallVec<[Term; 3]> = node.args().iter().map(|arg| nodes[arg.index()]).collect();
            nodes.push(match node.op {
                Op::Operand(position) => terms.resize(self.inputs[usize::from(position)], node.width),
                Op::Load => terms.call(Uninterpreted::Answer, &[answer], node.width),
                op => terms.apply(op, &args, node.width),
            });
        }
        nodes
    }

    /// One bit: whether this branch is taken.
    pub fn condition(&self, terms: &mut Terms) -> Option<Term> {
        let (definition, nothing) = (self.definition()?, terms.constant(0, 64));
        Some(self.nodes(terms, definition, nothing)[definition.branch()?.index()])
    }

    fn word(&self, terms: &mut Terms, position: usize) -> Option<Term> {
        Some(terms.resize(*self.inputs.get(position)?, 32))
    }

    /// The address of an access that has no definition, and how many operands from its base on make it.
    fn address(&self, terms: &mut Terms, addressing: &Addressing) -> Option<(Term, usize)> {
        let (base, next) = (self.word(terms, addressing.base)?, self.word(terms, addressing.base + 1)?);
        Some(match addressing.mode {
            Mode::Offset => (terms.add(base, next), 2),
            Mode::Indexed => {
                let amount = self.word(terms, addressing.base + 2)?;
                let index = terms.apply(Op::Shl, &[next, amount], 32);
                (terms.add(base, index), 3)
            }
            Mode::PostIncrement | Mode::PredicatedPostIncrement => (base, 1),
        })
    }

    /// A term that two instructions share only if they ask the same of memory and the machine, and the bytes
    /// that this one touches. The term holds the address, but not the base and offset that make it up.
    pub fn request(&self, terms: &mut Terms) -> (Term, Option<Extent>) {
        let (mut args, mut extent) = (self.inputs.clone(), None);
        if let Some(definition) = self.definition() {
            let nothing = terms.constant(0, 64);
            let nodes = self.nodes(terms, definition, nothing);
            let load = definition.nodes().iter().find(|node| node.op == Op::Load);
            let store = definition.store().map(|store| (store.address, definition.node(store.value).width));
            if let Some((address, bits)) = store.or(load.map(|load| (load.args()[0], load.width))) {
                let address = nodes[address.index()];
                let stored = definition.store().map(|store| nodes[store.value.index()]);
                args = [address].into_iter().chain(stored).collect();
                extent = Some(Extent { address, bytes: (bits / 8).into(), rounding: 1 });
            }
        } else if let Some(addressing) = hexagon::addressing(self.function, self.inst)
            && let Some((address, count)) = self.address(terms, &addressing)
        {
            args[addressing.base..addressing.base + count].fill(address);
            extent = Some(Extent { address, bytes: addressing.bytes, rounding: addressing.rounding });
        }
        (terms.call(Uninterpreted::Request(self.function.opcode(self.inst)), &args, 64), extent)
    }

    /// The term of each virtual register that the instruction writes. `answer` stands for all that it learns
    /// from memory and the machine, and must determine the request.
    pub fn results(&self, terms: &mut Terms, answer: Option<Term>) -> SmallVec<[(VReg, Term); 2]> {
        let (function, inst) = (self.function, self.inst);
        let results = function.results(inst);
        if let Some(definition) = self.definition()
            && definition.results().len() == function.results(inst).count()
        {
            let answer = answer.unwrap_or_else(|| terms.constant(0, 64));
            let nodes = self.nodes(terms, definition, answer);
            let values = results.zip(definition.results());
            return values
                .map(|(reg, node)| (reg, terms.resize(nodes[node.index()], width(function, reg))))
                .collect();
        }
        let addressing = hexagon::addressing(function, inst);
        let last = function.results(inst).last();
        let results = results.enumerate().map(|(position, reg)| {
            let name = Uninterpreted::Result(function.opcode(inst), position);
            let term = match (&addressing, answer) {
                (Some(Addressing { mode: Mode::PostIncrement, base, .. }), _) if Some(reg) == last => {
                    let [base, step] = [*base, base + 1].map(|at| self.word(terms, at));
                    base.zip(step).map(|(base, step)| terms.add(base, step))
                }
                (Some(Addressing { mode: Mode::PredicatedPostIncrement, .. }), _) if Some(reg) == last => {
                    None
                }
                (_, Some(answer)) => Some(terms.call(name.clone(), &[answer], width(function, reg))),
                _ if function.role(inst) == Role::Copy && hexagon::is_vector(function, reg) => {
                    self.inputs.get(1).copied().filter(|&source| terms.width(source) == 64)
                }
                _ => None,
            };
            (reg, term.unwrap_or_else(|| terms.call(name, &self.inputs, width(function, reg))))
        });
        results.collect()
    }
}
