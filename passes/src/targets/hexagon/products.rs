//! Products that portable C, or LLVM's legalizer, spells in pieces, and that one multiply computes.

use super::chains::{self, Chain, Link, Shape};
use super::cost::{NOTICEABLE, WORD};
use super::fusion::catalogue;
use super::fusion::form::View;
use super::fusion::formula::Leaf;
use super::opcodes::*;
use super::synthesis::{self, sources::Source};
use crate::rewrite::{Editor, Rule, Sequence};
use bittracker::lattice::{Bit, Cell, Range};
use bittracker::mir::{Inst, Operand, VReg, Value};
use bittracker::semantics::{Op, low_mask};
use bittracker::target::hexagon::{DOUBLE_REGS, INT_REGS, ISUB_HI, ISUB_LO};
use bittracker::target::{Opcode, OpcodeInfo};
use smallvec::SmallVec;

pub(super) const BY_HALVES: Rule = Rule::new(
    "product-by-halves",
    "two products of the halves of a word add up to the top of its one product",
)
.when(multiplies)
.edits(by_halves);
pub(super) const SIGNED: Rule =
    Rule::new("signed-product", "the unsigned product is corrected for the signs of its factors")
        .on(&[DPMPYUU])
        .edits(signed);
pub(super) const HALFWORDS: Rule =
    Rule::new("rounded-product", "a multiply of halfwords can double and round its product")
        .when(multiplies)
        .edits(rounded);

/// How many users of an unsigned product are looked at.
const FEW: usize = 4;

fn multiplies(opcode: Opcode, _: &OpcodeInfo) -> bool {
    catalogue::form(opcode)
        .is_some_and(|form| form.width == 32 && form.terms.iter().any(|it| it.product() == Some(Op::Mul)))
}

fn sole_user(editor: &Editor, inst: Inst) -> Option<Inst> {
    editor.function().sole_user(editor.sole_result(inst)?)
}

/// Replaces `end` by `chain`, after what `sequence` has.
fn rebuild(editor: &mut Editor, rule: &Rule, end: Inst, chain: &Chain, mut sequence: Sequence) -> Option<()> {
    let word = chain.emit((editor, end), (Shape::Line, &|_| 0), &mut sequence)?;
    chains::assign(&mut sequence, editor.sole_result(end)?, word);
    (editor.gain(&[end], &sequence) > NOTICEABLE && editor.replace(rule, end, &sequence)).then_some(())
}

fn rounded(editor: &mut Editor, rule: &Rule, inst: Inst) -> bool {
    let function = editor.function();
    let inputs =
        |inst| function.operands(inst).iter().skip(1).map(|it| editor.facts().operand(function, it, 32));
    let is_doubled = |cell: Cell| cell.zeros() & 3 == 1 && cell.sign_bits() == 16;
    let rounds = |inst| inputs(inst).any(|cell| cell.as_constant() == Some(0x8000));
    let user = sole_user(editor, inst).filter(|&user| chains::is_link(function.opcode(user)));
    if !inputs(inst).any(is_doubled) && !rounds(inst) && !user.is_some_and(rounds) {
        return false;
    }
    let (end, sequence) = (chains::end_of_sum(editor, inst), Sequence::new(function));
    Chain::private(editor, end).and_then(|chain| rebuild(editor, rule, end, &chain, sequence)).is_some()
}

/// `(low * other + rounding) >> shift`, in which nothing wraps.
struct LowProduct {
    low: Leaf,
    /// How many bits `low` has.
    width: u32,
    other: Leaf,
    shift: u32,
    rounds: bool,
}

fn by_halves(editor: &mut Editor, rule: &Rule, inst: Inst) -> bool {
    let function = editor.function();
    let shifts_right = |&user: &Inst| {
        let is_right = |view| matches!(view, View::Shifted(Op::Lshr | Op::Ashr, _));
        matches!(function.opcode(user), LSR | ASR | ASRH)
            || catalogue::form(function.opcode(user))
                .is_some_and(|it| it.terms.iter().any(|it| is_right(it.first.view)))
    };
    let Some(user) = sole_user(editor, inst).filter(shifts_right) else { return false };
    let end = chains::end_of_sum(editor, user);
    let Some(mut chain) = Chain::private(editor, end).filter(|it| it.join == Op::Add) else { return false };
    let (mut sequence, count) = (Sequence::new(function), chain.links.len());
    for at in 0..count {
        let joined = LowProduct::all(editor, &chain.links[at]).into_iter().find_map(|product| {
            let factor = chain.links[at].factor;
            (0..count).find_map(|high| {
                let whole = product.with_high(&chain.links[high], factor)?;
                Some((high, product.emit(editor, end, &whole, &mut sequence)?))
            })
        });
        if let Some((high, reg)) = joined {
            chain.links[high].factor = 0;
            chain.links[at].first =
                Leaf { bits: Cell::unvisited(32), value: Some(reg.into()), view: View::Whole, amount: 0 };
        }
    }
    sequence.last_opcode().is_some() && rebuild(editor, rule, end, &chain, sequence).is_some()
}

/// `cell` as a signed number times a power of two: the number, and the exponent.
fn odd_part(cell: &Cell) -> (Cell, u32) {
    let zeros = cell.zeros().trailing_ones().min(31);
    (cell.slice(zeros, 32 - zeros).extended(cell.bit(31), 32), zeros)
}

fn is_same(a: &Cell, b: &Cell) -> bool {
    a.agreement(b) == low_mask(32)
}

impl LowProduct {
    /// The ways in which `link` is one.
    fn all(editor: &Editor, link: &Link) -> SmallVec<[Self; 2]> {
        let Link {
            first: Leaf { value: Some(Value { reg, sub: None }), view: View::Shifted(op, _), amount, .. },
            second: None,
            ..
        } = *link
        else {
            return SmallVec::new();
        };
        let inner = editor.function().def(reg).and_then(|def| Chain::of(editor, def, &|_| false));
        let Some(Chain { join: Op::Add, number, links, .. }) = inner.filter(|_| amount > 0) else {
            return SmallVec::new();
        };
        let factors = match &links[..] {
            [Link { factor: 1, first, second: Some((Op::Mul, second)) }] => [first.clone(), second.clone()],
            [Link { factor, first, second: None }] => {
                let bits = Cell::constant(u64::from(*factor as u32), 32);
                [first.clone(), Leaf { bits, value: None, view: View::Whole, amount: 0 }]
            }
            _ => return SmallVec::new(),
        };
        let exact = if op == Op::Ashr { i64::from(i32::MIN)..=i32::MAX.into() } else { 0..=u32::MAX.into() };
        let product = |low: &Leaf, other: &Leaf| {
            let width = 32 - (low.bits.zeros() as u32).leading_ones();
            let (range, most) = (Range::of_cell(&other.bits).signed()?, low_mask(width) as i64);
            let fits = (amount..32).contains(&width)
                && [range.start(), range.end()]
                    .iter()
                    .all(|&end| exact.contains(&(end * most + i64::from(number))));
            let rounds = number == 1 << (amount - 1);
            (fits && (rounds || number == 0)).then(|| Self {
                low: low.clone(),
                width,
                other: other.clone(),
                shift: amount,
                rounds,
            })
        };
        [product(&factors[0], &factors[1]), product(&factors[1], &factors[0])].into_iter().flatten().collect()
    }

    /// The word whose low part is `low`, if `link` is the product of its high part, and this one counts `factor` times.
    fn with_high(&self, link: &Link, factor: i32) -> Option<Cell> {
        let expected = factor << (self.width - self.shift);
        let (high, scale, expected) = match (&link.second, self.other.bits.as_constant()) {
            (None, Some(number)) => (&link.first, 0, expected.wrapping_mul(number as i32)),
            (Some((Op::Mul, second)), None) => {
                let (other, zeros) = odd_part(&self.other.bits);
                [(&link.first, second), (second, &link.first)].into_iter().find_map(|(high, twin)| {
                    let (twin, scale) = odd_part(&twin.bits);
                    is_same(&twin, &other).then_some((high, scale, expected << zeros))
                })?
            }
            _ => return None,
        };
        let (high, zeros) = odd_part(&high.bits);
        let fits =
            link.factor != 0 && link.factor << scale << zeros == expected && high.sign_bits() > self.width;
        fits.then(|| self.low.bits.with(&high.slice(0, 32 - self.width), self.width))
    }

    /// Shifts both factors left until the wanted bits of the product are those that a multiply keeps.
    fn emit(&self, editor: &Editor, inst: Inst, whole: &Cell, sequence: &mut Sequence) -> Option<VReg> {
        let opcodes: &[_] = if self.rounds { &[(MPY_UP_RND, 32)] } else { &[(MPY_UP, 32), (MPY_UP_S1, 31)] };
        let ways = opcodes.iter().map(|&(opcode, dropped)| {
            let second = (dropped - self.shift).min(self.other.bits.sign_bits() - 1);
            (opcode, dropped - self.shift - second, second)
        });
        let (opcode, first, second) = ways.filter(|way| way.1 < whole.sign_bits()).min_by_key(|way| way.1)?;
        let mut longer = sequence.clone();
        let mut shifted = |leaf: &Leaf, bits: &Cell, amount| {
            let values = leaf
                .value
                .into_iter()
                .flat_map(|value| editor.behind(value, inst).into_iter().chain([value]));
            let words = values.flat_map(|it| editor.pieces(it, 32)).filter(|&it| editor.is_in(it, INT_REGS));
            let source = |value| Source { value, cell: editor.trusted(value), kept_cost: 0, is_shared: true };
            let (sources, target) =
                (words.map(source).collect::<Vec<_>>(), Cell::constant(0, 32).with(bits, amount));
            synthesis::append(editor, &sources, (&target, low_mask(32)), 2 * WORD, &mut longer)
                .map(Operand::read)
        };
        let inputs = [shifted(&self.low, whole, first)?, shifted(&self.other, &self.other.bits, second)?];
        *sequence = longer;
        Some(sequence.compute(opcode, INT_REGS, &inputs))
    }
}

fn signed(editor: &mut Editor, rule: &Rule, inst: Inst) -> bool {
    let Some((pair, end)) = corrected(editor, inst) else { return false };
    let (function, Some(reg)) = (editor.function(), editor.sole_result(end)) else { return false };
    let mut sequence = Sequence::new(function);
    let product = sequence.compute(DPMPYSS, DOUBLE_REGS, &function.operands(inst)[1..]);
    sequence.assign(COPY, reg, &[Operand::read(Value { reg: product, sub: Some(ISUB_HI) })]);
    let changed = editor.replace_at(rule, &[end], inst, &sequence);
    if changed {
        editor.replace_sub_with_sub(rule, (pair, ISUB_LO), (product, Some(ISUB_LO)));
    }
    changed
}

/// The result of the unsigned product `inst`, and an instruction that makes its high word that of the signed product.
fn corrected(editor: &Editor, inst: Inst) -> Option<(VReg, Inst)> {
    let (function, pair) = (editor.function(), editor.sole_result(inst).filter(|_| editor.is_pure(inst))?);
    let high = Value { reg: pair, sub: Some(ISUB_HI) };
    let reads_high = |at: &bittracker::mir::Use| function.operands(at.inst)[at.operand].input() == Some(high);
    let end = chains::end_of_sum(editor, function.real_uses(pair).take(FEW).find(reads_high)?.inst);
    let mut links =
        Chain::private(editor, end).filter(|it| it.join == Op::Add && it.number == 0 && it.size > 0)?.links;
    let [a, b] = [1, 2].map(|at| editor.facts().operand(function, &function.operands(inst)[at], 32));
    let sign = |cell: &Cell| cell.slice(31, 1).extended(cell.bit(31), 32);
    let mut take = |x: &Cell, y: &Cell| {
        let (x, y) = if x.as_constant().is_some() { (y, x) } else { (x, y) };
        let is_it = |link: &Link| match (&link.second, y.as_constant()) {
            (None, Some(number)) => link.factor == number as i32 && is_same(&link.first.bits, x),
            (Some((Op::Mul, second)), None) => {
                let are = |x, y| is_same(&link.first.bits, x) && is_same(&second.bits, y);
                link.factor == 1 && (are(x, y) || are(y, x))
            }
            _ => false,
        };
        links.iter().position(is_it).map(|at| links.remove(at)).is_some()
    };
    let is_corrected = take(&editor.trusted(high), &Cell::constant(1, 32))
        && [(&a, &b), (&b, &a)].into_iter().all(|(x, y)| y.bit(31) == Bit::Zero || take(x, &sign(y)));
    (is_corrected && links.is_empty()).then_some((pair, end))
}
