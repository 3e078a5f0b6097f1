//! Finds the cheapest instructions that make a value from one [field](crate::rewrite::fields) of one register.
//!
//! This stands for the patterns of masks, shifts, extensions, extracts, rotations and byte swaps, whatever
//! instructions they are spelled with. Each candidate's definitions are run on the supplier's bits before it is taken.

use super::{Code, cost};
use crate::rewrite::fields::{self, Supplier};
use crate::rewrite::{Builder, Cost, Rule};
use bittracker::lattice::{Cell, Layer};
use bittracker::mir::{Operand, VReg};
use bittracker::semantics::low_mask;
use bittracker::target::generic::*;
use bittracker::target::{Opcode, Type};
use smallvec::SmallVec;

const ROOTS: &[Opcode] = &[
    G_AND,
    G_OR,
    G_XOR,
    G_SHL,
    G_LSHR,
    G_ASHR,
    G_ZEXT,
    G_SEXT,
    G_TRUNC,
    G_SEXT_INREG,
    G_UBFX,
    G_SBFX,
    G_ROTL,
    G_ROTR,
    G_FSHL,
    G_FSHR,
    G_BSWAP,
    G_ADD,
    G_SUB,
    G_MUL,
    G_UMULH,
    G_UDIV,
    G_UREM,
];

pub(super) const RULES: &[Rule] = &[
    Rule::new("field", "cheaper instructions put the same bits in the register")
        .on(ROOTS)
        .on_moves()
        .builds(exact),
    Rule::new("used-field", "cheaper instructions put the same demanded bits there")
        .on(ROOTS)
        .on_moves()
        .builds(relaxed)
        .relaxed(),
];

/// One instruction on the value so far.
#[derive(Clone, Copy)]
enum Step {
    /// An extension or truncation to this width.
    Resize(Opcode, u32),
    /// A shift or `G_ROTR`.
    Shift(Opcode, u32),
    /// `G_AND`, `G_OR` or `G_XOR` with a constant.
    Mask(Opcode, u64),
    /// `G_SEXT_INREG` from this width.
    Sign(u32),
    /// `G_UBFX` or `G_SBFX`, with the lowest bit and the width.
    Extract(Opcode, u32, u32),
    Swap,
}

type Recipe = SmallVec<[Step; 4]>;

impl Step {
    fn opcode(self) -> Opcode {
        match self {
            Self::Resize(opcode, _)
            | Self::Shift(opcode, _)
            | Self::Mask(opcode, _)
            | Self::Extract(opcode, ..) => opcode,
            Self::Sign(_) => G_SEXT_INREG,
            Self::Swap => G_BSWAP,
        }
    }

    /// What its definition makes of `cell`.
    fn run(self, b: &Builder, cell: &Cell) -> Option<Cell> {
        let (ty, amount) = (Type::scalar(cell.width()), Shape::Input(Type::scalar(8)));
        let (result, input) = (Shape::Result(ty), Shape::Input(ty));
        let (shapes, constants): (&[Shape], _) = match self {
            Self::Resize(_, to) => (&[Shape::Result(Type::scalar(to)), input], [0, 0]),
            Self::Shift(_, by) => (&[result, input, amount], [by.into(), 0]),
            Self::Mask(_, mask) => (&[result, input, input], [mask, 0]),
            Self::Sign(size) => (&[result, input, Shape::Number(size.into())], [0, 0]),
            Self::Extract(_, low, size) => (&[result, input, amount, amount], [low.into(), size.into()]),
            Self::Swap => (&[result, input], [0, 0]),
        };
        let (definition, mut transfer) = (definition(self.opcode(), shapes)?, b.editor.transfer.borrow_mut());
        transfer.forward(definition, |position, width| match position {
            1 => cell.clone(),
            _ => Cell::constant(constants[position - 2], width),
        });
        // No fact names this register, so the bits that the step computes match nothing.
        Some(transfer.result(definition, 0, VReg::new(b.function.regs().len())))
    }

    /// Its cost on a value of `width` bits. The last step writes the root's result.
    fn cost(self, b: &Builder, width: u32, is_last: bool) -> Cost {
        let size = Operand::Imm(if let Self::Sign(size) = self { size.into() } else { 0 });
        let operands = [if is_last { Operand::write(b.result) } else { size }, size];
        match self {
            Self::Shift(..) | Self::Extract(..) if !is_last => cost::shift(b.target(), Type::scalar(width)),
            _ => cost::of(b.target(), Code { function: b.function, pending: None }, self.opcode(), &operands),
        }
    }

    /// No use of it costs less than this.
    fn least_cost(self) -> Cost {
        match self {
            Self::Resize(G_TRUNC | G_ANYEXT, _) => 0,
            Self::Resize(..) | Self::Shift(G_SHL, _) => cost::ABSORBED,
            Self::Sign(_) => cost::EXTENSION,
            _ => cost::INSTRUCTION,
        }
    }

    /// Whether it may be emitted on a value of `width` bits.
    fn is_legal(self, b: &Builder, width: u32) -> bool {
        let (ty, opcode) = (Type::scalar(width), self.opcode());
        match self {
            Self::Resize(_, to) => b.allows(opcode, &[Type::scalar(to), ty]),
            Self::Shift(..) => b.allows(opcode, &[ty, b.amount_type(ty)]),
            Self::Extract(..) => extract_amount_type(b, opcode, ty).is_some(),
            Self::Mask(..) | Self::Sign(_) | Self::Swap => b.allows(opcode, &[ty]),
        }
    }

    fn emit(self, b: &Builder, input: VReg) -> Option<VReg> {
        let ty = b.type_of(input);
        Some(match self {
            Self::Resize(opcode, to) => b.typed(opcode, Type::scalar(to), &[input]),
            Self::Shift(opcode, by) => b.shift(opcode, input, by),
            Self::Mask(opcode, mask) => b.with_constant(opcode, input, mask),
            Self::Sign(size) => b.make(G_SEXT_INREG, ty, [Operand::read(input), Operand::Imm(size.into())]),
            Self::Extract(opcode, low, size) => {
                let amount = extract_amount_type(b, opcode, ty)?;
                b.op(opcode, &[input, b.int(amount, low.into()), b.int(amount, size.into())])
            }
            Self::Swap => b.op(G_BSWAP, &[input]),
        })
    }
}

/// Each step with the width of its input, given that of the first.
fn with_widths(recipe: &Recipe, first: u32) -> impl Iterator<Item = (Step, u32)> {
    recipe.iter().scan(first, |width, &step| {
        let next = if let Step::Resize(_, to) = step { to } else { *width };
        Some((step, std::mem::replace(width, next)))
    })
}

fn extract_amount_type(b: &Builder, opcode: Opcode, ty: Type) -> Option<Type> {
    [ty, Type::scalar(32)].into_iter().find(|&amount| b.allows(opcode, &[ty, amount]))
}

struct Search<'b, 'e, 'a> {
    b: &'b Builder<'e, 'a>,
    /// Only its demanded bits have entries.
    target: Cell,
    demanded: u64,
    /// What the next candidate must cost less than.
    bound: Cost,
    best: Option<(VReg, Recipe)>,
}

fn exact(b: &Builder) -> Option<VReg> {
    // These cost no more than any other way to get their bits from the register in which those began.
    let is_cheapest =
        matches!(b.opcode, G_AND | G_OR | G_XOR | G_SHL | G_LSHR | G_ASHR | G_ZEXT | G_SEXT | G_TRUNC);
    let input = b.function.operands(b.inst).get(1)?.used()?.reg;
    let layers = b.editor.facts().cell(b.result).layers();
    if is_cheapest && layers.iter().all(|layer| layer.reg == input) { None } else { find(b) }
}

fn relaxed(b: &Builder) -> Option<VReg> {
    // If all bits are demanded, the exact sweep has looked already.
    if b.editor.demanded(b.result) == low_mask(b.ty.bits()) { None } else { find(b) }
}

fn find(b: &Builder) -> Option<VReg> {
    if !b.ty.is_scalar() || b.width() > 64 {
        return None;
    }
    let reg = b.editor.moved_result(b.inst)?;
    let (demanded, mut suppliers) = (b.editor.demanded(reg), SmallVec::<[Supplier; 8]>::new());
    let target = b.editor.facts().cell(reg).restricted(demanded);
    if target.layers().is_empty() {
        return None;
    }
    let bound = fields::suppliers(b.editor, b.inst, reg, |supplier| suppliers.push(supplier));
    let mut search = Search { b, target, demanded, bound, best: None };
    for supplier in suppliers {
        if supplier.kept_cost < search.bound
            && b.type_of(supplier.reg).is_scalar()
            && has_origins(b.editor.facts().cell(supplier.reg), &search.target)
            && let Some(cell) = b.cell(supplier.reg)
        {
            search.try_supplier(supplier, &cell);
        }
    }
    let (source, recipe) = search.best?;
    recipe.into_iter().try_fold(source, |value, step| step.emit(b, value))
}

/// Whether `source` has bits of each register that `target` has bits of.
fn has_origins(source: &Cell, target: &Cell) -> bool {
    target.layers().iter().all(|layer| source.layers().iter().any(|own| own.reg == layer.reg))
}

impl Search<'_, '_, '_> {
    /// Whether the target has any bits that copies of a sign could give and zeros could not.
    fn may_repeat_sign(&self) -> bool {
        self.target.ones() != 0 || !matches!(self.target.layers(), [only] if !only.splat)
    }

    /// The work is done at the width of the result, or at that of a wider supplier.
    fn try_supplier(&mut self, supplier: Supplier, cell: &Cell) {
        let (from, to) = (cell.width(), self.target.width());
        let resizes: &[Opcode] = match from.cmp(&to) {
            std::cmp::Ordering::Less if self.may_repeat_sign() => &[G_ANYEXT, G_ZEXT, G_SEXT],
            std::cmp::Ordering::Less => &[G_ANYEXT, G_ZEXT],
            std::cmp::Ordering::Equal => &[],
            std::cmp::Ordering::Greater => &[G_TRUNC],
        };
        let mut distances = fields::distances(&self.target, cell);
        let is_opposite = |layer: &Layer| {
            self.target.layers().iter().any(|own| own.reg == layer.reg && own.inverted != layer.inverted)
        };
        if distances.is_empty() && cell.layers().iter().any(is_opposite) {
            distances = fields::distances(&self.target, &cell.complement());
        }
        for distance in distances {
            for &resize in resizes {
                self.try_moves(supplier, cell, distance, Some(Step::Resize(resize, to)), None);
            }
            if from >= to {
                self.try_moves(
                    supplier,
                    cell,
                    distance,
                    None,
                    (from > to).then_some(Step::Resize(G_TRUNC, to)),
                );
            }
        }
    }

    /// Offers each way to bring bits `distance` positions up, between the resizes `first` and `last`.
    fn try_moves(
        &mut self,
        supplier: Supplier,
        cell: &Cell,
        distance: i32,
        first: Option<Step>,
        last: Option<Step>,
    ) {
        let (by, width) =
            (distance.unsigned_abs(), if first.is_some() { self.target.width() } else { cell.width() });
        let least = supplier.kept_cost + first.map_or(0, Step::least_cost);
        // Undefined bits that are demanded must be replaced.
        let defined = cell.width().saturating_add_signed(distance);
        let is_spoilt =
            matches!(first, Some(Step::Resize(G_ANYEXT, _))) && self.demanded & !low_mask(defined) != 0;
        if is_spoilt && least + cost::EXTENSION >= self.bound {
            return;
        }
        let least_move = match distance {
            ..0 => cost::INSTRUCTION,
            0 => 0,
            1.. => cost::ABSORBED,
        };
        if by >= width || least + least_move >= self.bound {
            return;
        }
        let top = self.demanded.checked_ilog2().unwrap_or(0);
        let unsigned_size = 64 - (self.demanded & !self.target.zeros()).leading_zeros();
        let signed_size =
            65 - (self.demanded & !self.target.positions_of(self.target.bit(top))).leading_zeros();
        let is_scattered = self.target.layers().len() >= 2 && matches!(width, 16 | 32 | 64);
        let has_signs = self.may_repeat_sign();
        let mut offer = |is_apt: bool, steps: &[Step]| {
            if is_apt && least + steps.iter().map(|step| step.least_cost()).sum::<Cost>() < self.bound {
                self.offer(
                    supplier,
                    cell,
                    first.into_iter().chain(steps.iter().copied()).chain(last).collect(),
                );
            }
        };
        if distance < 0 {
            let ways = [(G_LSHR, G_UBFX, unsigned_size), (G_ASHR, G_SBFX, signed_size)];
            for &(shift, extract, size) in &ways[..if has_signs { 2 } else { 1 }] {
                offer(true, &[Step::Shift(shift, by)]);
                offer(size > 0 && by + size < width, &[Step::Extract(extract, by, size)]);
            }
            return;
        }
        let steps = [Step::Sign(signed_size.saturating_sub(by)), Step::Shift(G_SHL, by)];
        let steps = &steps[..if by > 0 { 2 } else { 1 }];
        offer(true, &steps[1..]);
        offer(has_signs && by < signed_size && signed_size < width, steps);
        offer(is_scattered && by > 0, &[Step::Shift(G_ROTR, width - by)]);
        offer(is_scattered && by % 16 == 8, &[Step::Swap]);
    }

    /// Considers `recipe`, followed by a mask if that mends what it gets wrong.
    fn offer(&mut self, supplier: Supplier, source: &Cell, mut recipe: Recipe) {
        let b = self.b;
        let cost = |recipe: &Recipe| {
            let steps = with_widths(recipe, source.width()).zip(1..);
            supplier.kept_cost
                + steps.map(|((step, width), count)| step.cost(b, width, count == recipe.len())).sum::<Cost>()
        };
        let mut total = cost(&recipe);
        if total >= self.bound {
            return;
        }
        let Some(cell) = recipe.iter().try_fold(source.clone(), |cell, step| step.run(b, &cell)) else {
            return;
        };
        let wrong = self.demanded & !cell.agreement(&self.target);
        if wrong != 0 {
            if total + cost::INSTRUCTION >= self.bound {
                return;
            }
            let Some(mask) = self.mask(wrong, cell.disagreement(&self.target)) else { return };
            recipe.push(mask);
            total = cost(&recipe);
        }
        if total < self.bound
            && with_widths(&recipe, source.width()).all(|(step, width)| step.is_legal(b, width))
            && b.editor.shares_poison(supplier.reg, b.result)
        {
            (self.bound, self.best) = (total, Some((supplier.reg, recipe)));
        }
    }

    /// The mask that sets the positions `wrong` right, of which `opposite` hold the complement.
    /// Of those that clear bits, one run of ones is the likeliest to
    /// fit in an instruction.
    fn mask(&self, wrong: u64, opposite: u64) -> Option<Step> {
        let kept = self.demanded & !self.target.zeros();
        let run = |from: u32| low_mask(64 - kept.leading_zeros()) & !low_mask(from);
        let masks = [0xff, 0xffff, 0xffff_ffff, run(0), run(kept.trailing_zeros()), kept];
        match masks.into_iter().find(|mask| mask & wrong == 0 && kept & !mask == 0) {
            Some(mask) => Some(Step::Mask(G_AND, mask)),
            None if wrong & !self.target.ones() == 0 => Some(Step::Mask(G_OR, self.target.ones())),
            None => (wrong & !opposite == 0)
                .then_some(Step::Mask(G_XOR, if wrong == self.demanded { u64::MAX } else { wrong })),
        }
    }
}
