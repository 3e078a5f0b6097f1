//! Finds the cheapest instructions that make a value from one [field](crate::rewrite::fields) of one register.
//!
//! This stands for the patterns of masks, shifts, extensions, extracts, rotations and byte swaps, whatever
//! instructions they are spelled with. Each candidate is run on the supplier's bits before it is taken.

use super::{Draft, Pattern, price};
use crate::Rule;
use crate::rewrite::Cost;
use crate::rewrite::fields::{self, Supplier};
use bittracker::lattice::{Bit, Cell, Layer};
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
    G_SELECT,
];

pub(super) const PATTERNS: &[Pattern] = &[
    Pattern::new(Rule::new("field", "cheaper instructions put the same bits in the register"), ROOTS, find),
    Pattern::new(
        Rule::new("used-field", "cheaper instructions put the same demanded bits there"),
        ROOTS,
        find,
    )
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

/// The low `kept` entries of `cell`, with what the extension `opcode` puts above them up to `width`.
fn extended(cell: &Cell, kept: u32, opcode: Opcode, width: u32) -> Cell {
    let above = match opcode {
        G_ZEXT => Bit::Zero,
        G_SEXT => cell.bit(kept - 1),
        _ => Bit::Unvisited,
    };
    if width <= kept { cell.slice(0, width) } else { cell.slice(0, kept).extended(above, width) }
}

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

    fn run(self, cell: &Cell) -> Cell {
        let width = cell.width();
        let field = |low, size, is_signed| {
            extended(&cell.slice(low, size), size, if is_signed { G_SEXT } else { G_ZEXT }, width)
        };
        match self {
            Self::Resize(opcode, to) => extended(cell, width, opcode, to),
            Self::Shift(G_SHL, by) => Cell::constant(0, width).with(&cell.slice(0, width - by), by),
            Self::Shift(G_ROTR, by) => field(by, width - by, false).with(&cell.slice(0, by), width - by),
            Self::Shift(opcode, by) => field(by, width - by, opcode == G_ASHR),
            Self::Mask(opcode, mask) => {
                Cell::from_bits((0..width).map(|at| match (opcode, mask >> at & 1) {
                    (G_AND, 0) => Bit::Zero,
                    (G_OR, 1) => Bit::One,
                    (G_XOR, 1) => !cell.bit(at),
                    _ => cell.bit(at),
                }))
            }
            Self::Sign(size) => field(0, size, true),
            Self::Extract(opcode, low, size) => field(low, size, opcode == G_SBFX),
            Self::Swap => Cell::from_bits((0..width).map(|at| cell.bit(at ^ (width - 8)))),
        }
    }

    /// Its price on a value of `width` bits, if it may be emitted. The last step writes the root's result.
    fn price(self, d: &Draft, width: u32, is_last: bool) -> Option<Cost> {
        let (ty, opcode) = (Type::scalar(width), self.opcode());
        let (is_legal, constants) = match self {
            Self::Resize(_, to) => (d.allows(opcode, &[Type::scalar(to), ty]), 0),
            Self::Shift(..) => (d.allows(opcode, &[ty, d.selector.amount_type(d.function, ty)]), 1),
            Self::Extract(..) => (extract_amount_type(d, opcode, ty).is_some(), 2),
            Self::Mask(..) => (d.allows(opcode, &[ty]), 1),
            Self::Sign(_) | Self::Swap => (d.allows(opcode, &[ty]), 0),
        };
        let size = Operand::Imm(if let Self::Sign(size) = self { size.into() } else { 0 });
        let operands = [if is_last { Operand::write(d.result) } else { size }, size];
        is_legal.then(|| price::of(d.function, opcode, &operands) + constants * price::CONSTANT)
    }

    fn emit(self, d: &Draft, input: VReg) -> Option<VReg> {
        let ty = d.type_of(input);
        Some(match self {
            Self::Resize(opcode, to) => d.typed(opcode, Type::scalar(to), &[input]),
            Self::Shift(opcode, by) => d.shift(opcode, input, by),
            Self::Mask(opcode, mask) => d.with_constant(opcode, input, mask),
            Self::Sign(size) => d.make(G_SEXT_INREG, ty, [Operand::read(input), Operand::Imm(size.into())]),
            Self::Extract(opcode, low, size) => {
                let amount = extract_amount_type(d, opcode, ty)?;
                d.op(opcode, &[input, d.int(amount, low.into()), d.int(amount, size.into())])
            }
            Self::Swap => d.op(G_BSWAP, &[input]),
        })
    }
}

fn extract_amount_type(d: &Draft, opcode: Opcode, ty: Type) -> Option<Type> {
    [ty, Type::scalar(32)].into_iter().find(|&amount| d.allows(opcode, &[ty, amount]))
}

struct Search<'d, 'e, 'a> {
    d: &'d Draft<'e, 'a>,
    /// Only its wanted bits have entries.
    target: Cell,
    wanted: u64,
    /// What the next candidate must cost less than.
    bound: Cost,
    best: Option<(VReg, Recipe)>,
}

fn find(d: &Draft) -> Option<VReg> {
    let reg = d.editor.moved_result(d.inst).filter(|_| d.ty.is_scalar() && d.width() <= 64)?;
    let (wanted, mut suppliers) = (d.editor.demanded(reg), SmallVec::<[Supplier; 8]>::new());
    let bound = fields::suppliers(d.editor, d.inst, reg, |supplier| suppliers.push(supplier));
    let mut search =
        Search { d, target: d.editor.facts().cell(reg).restricted(wanted), wanted, bound, best: None };
    for supplier in suppliers.into_iter().filter(|it| d.type_of(it.reg).is_scalar()) {
        let is_safe = || d.editor.shares_poison(supplier.reg, reg);
        if let Some(cell) = d.cell(supplier.reg).filter(|cell| !cell.layers().is_empty() && is_safe()) {
            search.try_supplier(supplier, &cell);
        }
    }
    let (source, recipe) = search.best?;
    recipe.into_iter().try_fold(source, |value, step| step.emit(d, value))
}

impl Search<'_, '_, '_> {
    /// The work is done at the width of the result, or at that of a wider supplier.
    fn try_supplier(&mut self, supplier: Supplier, cell: &Cell) {
        let (from, to) = (cell.width(), self.target.width());
        let resizes: &[Opcode] = match from.cmp(&to) {
            std::cmp::Ordering::Less => &[G_ANYEXT, G_ZEXT, G_SEXT],
            std::cmp::Ordering::Equal => &[],
            std::cmp::Ordering::Greater => &[G_TRUNC],
        };
        let mut distances = fields::distances(&self.target, cell);
        let is_opposite = |layer: &Layer| {
            self.target.layers().iter().any(|own| own.reg == layer.reg && own.inverted != layer.inverted)
        };
        if distances.is_empty() && cell.layers().iter().any(is_opposite) {
            distances = fields::distances(&self.target, &Step::Mask(G_XOR, u64::MAX).run(cell));
        }
        for distance in distances {
            for &resize in resizes {
                for steps in self.moves(distance, to) {
                    self.offer(supplier, cell, [Step::Resize(resize, to)].into_iter().chain(steps).collect());
                }
            }
            for mut steps in self.moves(distance, from).into_iter().filter(|_| from >= to) {
                steps.extend((from > to).then_some(Step::Resize(G_TRUNC, to)));
                self.offer(supplier, cell, steps);
            }
        }
    }

    /// The ways to bring bits `distance` positions up in a value of `width` bits.
    fn moves(&self, distance: i32, width: u32) -> SmallVec<[Recipe; 4]> {
        let (by, top) = (distance.unsigned_abs(), self.wanted.checked_ilog2().unwrap_or(0));
        let unsigned_size = 64 - (self.wanted & !self.target.zeros()).leading_zeros();
        let signed_size =
            65 - (self.wanted & !self.target.positions_of(self.target.bit(top))).leading_zeros();
        let is_scattered = self.target.layers().len() >= 2 && matches!(width, 16 | 32 | 64);
        let mut ways = SmallVec::new();
        let mut add =
            |is_apt: bool, steps: &[Step]| ways.extend((is_apt && by < width).then(|| steps.into()));
        if distance < 0 {
            for (shift, extract, size) in [(G_LSHR, G_UBFX, unsigned_size), (G_ASHR, G_SBFX, signed_size)] {
                add(true, &[Step::Shift(shift, by)]);
                add(size > 0 && by + size < width, &[Step::Extract(extract, by, size)]);
            }
            return ways;
        }
        let raise = &[Step::Shift(G_SHL, by)][..usize::from(by > 0)];
        add(true, raise);
        add(
            by < signed_size && signed_size < width,
            &[&[Step::Sign(signed_size.saturating_sub(by))], raise].concat(),
        );
        add(is_scattered && by > 0, &[Step::Shift(G_ROTR, width.saturating_sub(by))]);
        add(is_scattered && by > 0, &[Step::Swap]);
        ways
    }

    /// Considers `recipe`, followed by a mask if that mends what it gets wrong.
    fn offer(&mut self, supplier: Supplier, source: &Cell, mut recipe: Recipe) -> Option<()> {
        let price = |recipe: &Recipe| {
            let (mut cost, mut width) = (supplier.kept_cost, source.width());
            for (at, &step) in recipe.iter().enumerate() {
                cost += step.price(self.d, width, at + 1 == recipe.len())?;
                width = if let Step::Resize(_, to) = step { to } else { width };
            }
            Some(cost).filter(|&cost| cost < self.bound)
        };
        let mut cost = price(&recipe)?;
        let wrong = |cell: &Cell| self.wanted & !cell.agreement(&self.target);
        let cell = recipe.iter().fold(source.clone(), |cell, step| step.run(&cell));
        if wrong(&cell) != 0 {
            let mask = self.mask(wrong(&cell), cell.disagreement(&self.target))?;
            recipe.push(mask);
            cost = price(&recipe).filter(|_| wrong(&mask.run(&cell)) == 0)?;
        }
        (self.bound, self.best) = (cost, Some((supplier.reg, recipe)));
        Some(())
    }

    /// The mask that sets the positions `wrong` right, of which `opposite` hold the complement.
    /// Of those that clear bits, one run of ones is the likeliest to
    /// fit in an instruction.
    fn mask(&self, wrong: u64, opposite: u64) -> Option<Step> {
        let kept = self.wanted & !self.target.zeros();
        let run = |from: u32| low_mask(64 - kept.leading_zeros()) & !low_mask(from);
        let masks = [0xff, 0xffff, 0xffff_ffff, run(0), run(kept.trailing_zeros()), kept];
        match masks.into_iter().find(|mask| mask & wrong == 0 && kept & !mask == 0) {
            Some(mask) => Some(Step::Mask(G_AND, mask)),
            None if wrong & !self.target.ones() == 0 => Some(Step::Mask(G_OR, self.target.ones())),
            None => (wrong & !opposite == 0)
                .then_some(Step::Mask(G_XOR, if wrong == self.wanted { u64::MAX } else { wrong })),
        }
    }
}
