//! Finds the one formula that all the lanes of a vector compute.
//!
//! It goes from the result to the inputs with a *selection*: for each lane, the place of the bits that it needs. A move only
//! changes those places, so shuffles leave no trace. Where every lane has its bits from the same kind of instruction,
//! that instruction's definition joins the formula. Where they do not, the last selection that lay in registers in a
//! regular [layout](super::layout) becomes an input.

use super::code::{Code, File, Operation, Place, Register, Step, single};
use super::formula::{Formula, Formulas, Input, Origin, Reading};
use super::layout::{DEALS, Layout, WIDTHS};
use super::wiring::Kind;
use crate::rewrite::Editor;
use bittracker::mir::{Block, Inst, VReg, Value};
use bittracker::semantics::low_mask;
use bittracker::target::Role;
use bittracker::target::hexagon::INT_REGS;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use std::rc::Rc;

/// How many instructions deep a formula may be, and how many steps back one lifting may take in all.
const DEPTH: u32 = 64;
const STEPS: u32 = 1500;

type Selection = Vec<Place>;

/// The registers that hold an input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Leaf {
    pub layout: Layout,
    /// Each with its first lane. A scalar has one.
    pub registers: SmallVec<[(u32, Value); 4]>,
}

/// How an instruction of the original computes part of the formula. The search can always do the same.
#[derive(Clone)]
pub(super) struct Precedent {
    pub formula: Formula,
    pub reading: Reading,
    pub inputs: SmallVec<[Formula; 4]>,
}

pub(super) struct Lifted {
    pub formula: Formula,
    pub leaves: Vec<Leaf>,
    /// How many lanes the computation needs so that each of its inputs fills registers.
    pub lanes: u32,
    /// The first of those that the vector has.
    pub start: u32,
    pub precedents: Vec<Precedent>,
    /// The instructions of the block that it has seen through.
    pub covered: Vec<Inst>,
}

/// Where the code being lifted stands.
#[derive(Clone, Copy)]
pub(super) struct Scope {
    pub block: Block,
    /// Whether it is in a loop, out of which LLVM will lift what does not change.
    pub hoists: bool,
    /// Whether arithmetic that several instructions read stays as it is.
    pub keeps_shared: bool,
}

pub(super) struct Lifter<'a, 'e> {
    editor: &'a Editor<'e>,
    code: &'a mut Code,
    formulas: &'a mut Formulas,
    scope: Scope,
    lifted: Lifted,
    known: FxHashMap<(Selection, u32, bool), Option<Formula>>,
    steps: u32,
    depth: u32,
    /// Whether the way here has left the block. Only what is the same in every lane is followed there.
    is_outside: bool,
    /// Whether the way here has passed no arithmetic.
    is_top: bool,
}

/// What follows a selection.
enum Next {
    Moved(Selection),
    Apart,
    Computed,
}

impl<'a, 'e> Lifter<'a, 'e> {
    pub fn new(editor: &'a Editor<'e>, code: &'a mut Code, formulas: &'a mut Formulas, scope: Scope) -> Self {
        let (formula, leaves, precedents, covered) =
            (formulas.constant(0), Vec::new(), Vec::new(), Vec::new());
        let lifted = Lifted { formula, leaves, lanes: 0, start: 0, precedents, covered };
        let known = FxHashMap::default();
        Self {
            editor,
            code,
            formulas,
            scope,
            lifted,
            known,
            steps: 0,
            depth: 0,
            is_outside: false,
            is_top: true,
        }
    }

    /// The formula for the elements of `width` bits at these places.
    pub fn lift(mut self, selection: Selection, width: u32) -> Option<Lifted> {
        self.lifted.lanes = selection.len() as u32;
        self.lifted.formula = match self.code.register(self.editor, selection[0].reg).file {
            File::Predicate => {
                let mask = self.mask(&selection, width / 8)?;
                self.formulas.wrap(mask, 1, false)
            }
            _ => self.value(selection, width)?,
        };
        let formulas = &*self.formulas;
        let unused = !formulas[self.lifted.formula].inputs;
        self.lifted
            .precedents
            .retain(|it| it.inputs.iter().all(|&input| formulas[input].inputs & unused == 0));
        let mut seen = FxHashSet::default();
        self.lifted.covered.retain(|&inst| seen.insert(inst));
        let is_constant = formulas.as_constant(self.lifted.formula).is_some();
        (is_constant || !self.lifted.covered.is_empty()).then_some(self.lifted)
    }

    /// A formula with the `width` bits at each place.
    fn value(&mut self, selection: Selection, width: u32) -> Option<Formula> {
        let key = (selection, width, self.is_outside);
        if let Some(&known) = self.known.get(&key) {
            return known;
        }
        let outer = (self.depth, self.is_outside, self.is_top);
        let value = self.followed(key.0.clone(), width);
        (self.depth, self.is_outside, self.is_top) = outer;
        self.known.insert(key, value);
        value
    }

    /// The same for bits of predicates. They must all be equal, as they are after a compare.
    fn mask(&mut self, selection: &[Place], width: u32) -> Option<Formula> {
        let first = self.value(selection.to_vec(), 1)?;
        for offset in 1..width {
            self.value(moved_up(selection, offset), 1).filter(|&other| other == first)?;
        }
        let condition = self.formulas.wrap(first, 1, false);
        Some(self.formulas.affine(condition, -1, 0))
    }

    fn followed(&mut self, mut selection: Selection, width: u32) -> Option<Formula> {
        // Each selection on the way, with how much had been covered when it was reached.
        let mut trail = Vec::new();
        let (covered, precedents) = (self.lifted.covered.len(), self.lifted.precedents.len());
        let deeper = loop {
            if let Some(value) = self.constant(&selection, width) {
                break Some(self.formulas.constant(value.into()));
            }
            (self.steps, self.depth) = (self.steps + 1, self.depth + 1);
            let here = (self.lifted.covered.len(), self.is_outside);
            let next = (self.steps < STEPS && self.depth < DEPTH).then(|| self.next(&selection, width));
            let value = match next {
                Some(Next::Moved(sources)) => {
                    trail.push((std::mem::replace(&mut selection, sources), here));
                    continue;
                }
                Some(Next::Apart) => self.halves(&selection, width),
                Some(Next::Computed) => self.computed(&selection, width),
                None => None,
            };
            trail.push((selection, here));
            break value;
        };
        if deeper.is_some() {
            return deeper.map(|value| self.formulas.low(value, width));
        }
        self.lifted.precedents.truncate(precedents);
        for (selection, (covered, is_outside)) in trail.into_iter().rev() {
            if let Some(input) = self.input(&selection, width, is_outside) {
                self.lifted.covered.truncate(covered);
                return Some(input);
            }
        }
        self.lifted.covered.truncate(covered);
        None
    }

    /// Calls `visit` on each place with its register, until it gives `None`.
    fn each(
        &mut self,
        selection: &[Place],
        mut visit: impl FnMut(&mut Self, &Register, Place) -> Option<()>,
    ) -> Option<()> {
        let mut recent = SmallVec::<[(VReg, Rc<Register>); 8]>::new();
        selection.iter().try_for_each(|&place| {
            let at = recent.iter().position(|known| known.0 == place.reg).unwrap_or_else(|| {
                recent.push((place.reg, self.code.register(self.editor, place.reg)));
                recent.len() - 1
            });
            visit(self, &recent[at].1, place)
        })
    }

    fn constant(&mut self, selection: &[Place], width: u32) -> Option<u64> {
        let first = self.code.register(self.editor, selection[0].reg).constant(selection[0].bit, width)?;
        self.each(selection, |_, register, place| {
            (register.constant(place.bit, width)? == first).then_some(())
        })?;
        Some(first)
    }

    fn pass_through(&mut self, operation: &Operation) {
        if self.editor.function().block_of(operation.inst) != self.scope.block {
            self.is_outside = true;
        } else if !self.lifted.covered.iter().rev().take(4).any(|&inst| inst == operation.inst) {
            self.lifted.covered.push(operation.inst);
        }
    }

    fn next(&mut self, selection: &[Place], width: u32) -> Next {
        let (mut sources, mut has_moved, mut last) = (Vec::with_capacity(selection.len()), false, None);
        let stays_together = self.each(selection, |lifter, register, place| {
            let mut source = place;
            if let Some(operation) = &register.operation {
                match lifter.code.step(lifter.editor, operation, place.bit, width) {
                    Step::From(from) => (source, has_moved) = (from, true),
                    Step::Apart => return None,
                    Step::Computed => {}
                }
                if source != place && last.replace(operation.inst) != Some(operation.inst) {
                    lifter.pass_through(operation);
                }
            }
            sources.push(source);
            Some(())
        });
        match stays_together {
            None => Next::Apart,
            Some(()) if has_moved => Next::Moved(sources),
            Some(()) => Next::Computed,
        }
    }

    fn halves(&mut self, selection: &[Place], width: u32) -> Option<Formula> {
        let half = Some(width / 2).filter(|&half| half >= 8)?;
        let (low, high) =
            (self.value(selection.to_vec(), half)?, self.value(moved_up(selection, half), half)?);
        let low = self.formulas.wrap(low, half, false);
        Some(self.formulas.add(low, high, 1 << half))
    }

    fn computed(&mut self, selection: &[Place], width: u32) -> Option<Formula> {
        let first = self.code.register(self.editor, selection[0].reg);
        let wiring = &first.operation.as_ref()?.wiring;
        let (spot, is_logic) = (wiring.spot(selection[0].bit), wiring.kind == Kind::Logic);
        let (lane_width, offset) = if is_logic { (width, 0) } else { (wiring.width, spot.offset) };
        if wiring.kind == Kind::Move || offset + width > lane_width {
            return None;
        }
        let mut last = None;
        self.each(selection, |lifter, register, place| {
            let operation = register.operation.as_ref().filter(|it| Rc::ptr_eq(&it.wiring, wiring))?;
            if last.replace(operation.inst) != Some(operation.inst) {
                if lifter.scope.keeps_shared && !lifter.is_top && lifter.is_shared(place.reg) {
                    return None;
                }
                lifter.pass_through(operation);
            }
            let own = wiring.spot(place.bit);
            (own.result == spot.result && (is_logic || own.offset == offset)).then_some(())
        })?;
        self.is_top = false;
        let mut inputs = SmallVec::new();
        for (input, input_width) in wiring.definition.map().input_widths().enumerate() {
            let mut sources = Vec::with_capacity(selection.len());
            self.each(selection, |_, register, place| {
                sources.push(register.operation.as_ref()?.source(input, input_width, place.bit)?);
                Some(())
            })?;
            let read = wiring.input_width(input_width, lane_width);
            inputs.push(match self.code.register(self.editor, sources[0].reg).file {
                // A predicate that picks among bytes has a bit for each.
                File::Predicate if is_logic && input_width == 1 => self.mask(&sources, width / 8)?,
                File::Predicate => self.mask(&sources, read)?,
                _ => self.value(sources, read)?,
            });
        }
        let reading = wiring.reading(spot.result, lane_width);
        let formula = self.formulas.read(reading, &inputs)?;
        self.lifted.precedents.push(Precedent { formula, reading, inputs });
        Some(self.formulas.shift(formula, offset))
    }

    /// Whether two instructions read the same part of `reg`.
    fn is_shared(&self, reg: VReg) -> bool {
        let function = self.editor.function();
        let parts = function.width(reg).div_ceil(function.attributes().cpu.vector_bits);
        let is_copied_on = |inst| {
            function.role(inst) == Role::Copy && function.results(inst).any(|it| function.use_count(it) > 1)
        };
        function.use_count(reg) > parts || function.real_uses(reg).any(|at| is_copied_on(at.inst))
    }

    /// The bits at `selection` as a field of an input.
    fn input(&mut self, selection: &[Place], width: u32, is_outside: bool) -> Option<Formula> {
        let (function, first) = (self.editor.function(), selection[0]);
        let (origin, leaf, offset, most) = match self.code.register(self.editor, first.reg).file {
            File::Other => {
                if first.bit != 0
                    || !self.editor.is_in(first.reg, INT_REGS)
                    || selection.iter().any(|&it| it != first)
                {
                    return None;
                }
                let is_invariant =
                    self.scope.hoists && function.block_of(function.def(first.reg)?) != self.scope.block;
                let registers = SmallVec::from_slice(&[(0, first.reg.into())]);
                let most = !self.editor.facts().cell(first.reg).zeros() as u32;
                (
                    Origin::Scalar { is_invariant },
                    Leaf { layout: Layout { width: 32, deals: 0 }, registers },
                    0,
                    most,
                )
            }
            _ if is_outside => return None,
            File::Predicate => {
                let (leaf, _) =
                    self.regular(selection, File::Predicate, 8).filter(|it| it.0.layout.width == 8)?;
                (Origin::Predicate, leaf, 0, 1)
            }
            File::Vector => {
                let (leaf, offset) = self.regular(selection, File::Vector, width)?;
                let most = low_mask(leaf.layout.width) as u32;
                (Origin::Vector, leaf, offset, most)
            }
        };
        let (layout, leaves) = (leaf.layout, &mut self.lifted.leaves);
        let index = leaves.iter().position(|other| *other == leaf).unwrap_or_else(|| {
            leaves.push(leaf);
            leaves.len() - 1
        });
        if index >= u64::BITS as usize {
            return None;
        }
        let input = self.formulas.input(Input { index: index as u16, origin, layout, most });
        let field = match origin {
            Origin::Scalar { .. } if most >> 31 != 0 => {
                self.formulas.wrap(input, 33 - self.editor.facts().cell(first.reg).sign_bits(), true)
            }
            _ => self.formulas.shift(input, offset),
        };
        Some(self.formulas.low(field, width))
    }

    /// The registers whose elements hold `selection` in a regular layout, and its offset in each element. The lanes in
    /// the leaf are numbered from the start of the selection, and so may be negative.
    fn regular(&mut self, selection: &[Place], file: File, width: u32) -> Option<(Leaf, u32)> {
        let (editor, count) = (self.editor, selection.len() as u32);
        let vector_bits = editor.function().attributes().cpu.vector_bits;
        let place = |lane: u32| {
            let (value, bit) = single(editor, selection[lane as usize]);
            (value, if file == File::Predicate { 8 * bit } else { bit })
        };
        let (register, bit) = place(0);
        let deals = (0..DEALS as u32).find(|deals| place(1 << deals).0 == register)?;
        let stride = place(1 << deals).1.checked_sub(bit).filter(|stride| WIDTHS.contains(stride))?;
        let (layout, offset) = (Layout { width: stride, deals }, bit % stride);
        let (span, start) = (layout.span(vector_bits), (bit / stride) << deals);
        let shared = span.min(self.lifted.lanes);
        if offset + width > stride || start % count != 0 || start % shared != self.lifted.start % shared {
            return None;
        }
        let mut registers = SmallVec::<[(u32, Value); 4]>::new();
        for lane in 0..count {
            let (register, bit) = place(lane);
            let first = layout.first_lane(start + lane, vector_bits).wrapping_sub(start);
            match registers.iter().find(|known| known.0 == first) {
                _ if bit != (((start + lane) % span) >> deals) * stride + offset => return None,
                Some(known) if known.1 != register => return None,
                Some(_) => {}
                None if super::code::file(editor, register.reg) == file => registers.push((first, register)),
                None => return None,
            }
        }
        if span > self.lifted.lanes {
            (self.lifted.lanes, self.lifted.start) = (span, start);
        }
        Some((Leaf { layout, registers }, offset))
    }
}

fn moved_up(selection: &[Place], bits: u32) -> Selection {
    selection.iter().map(|&place| Place { bit: place.bit + bits, ..place }).collect()
}
