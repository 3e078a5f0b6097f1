//! Copies, extensions and truncations.

use super::pattern::COPY;
use super::{Draft, Pattern};
use crate::{Editor, Rule, Sequence};
use bittracker::mir::{Inst, Operand, VReg};
use bittracker::semantics::low_mask;
use bittracker::target::generic::*;
use bittracker::target::{Opcode, Type};
use smallvec::SmallVec;

pub(super) const EXTENSIONS: &[Opcode] = &[G_ZEXT, G_SEXT, G_ANYEXT];

pub(super) const PATTERNS: &[Pattern] = &[
    Pattern::new(Rule::new("generic-copy", "the result is a copy of this register"), &[COPY], copy),
    Pattern::new(
        Rule::new("extend-truncated", "the new bits may be those that were cut off"),
        &[G_ANYEXT],
        uncut,
    ),
    Pattern::new(
        Rule::new("extend-twice", "one extension does the work of two").enabling(),
        EXTENSIONS,
        twice,
    ),
    Pattern::new(
        Rule::new("truncate-cast", "one cast does the work of two").enabling(),
        &[G_TRUNC],
        truncate_cast,
    ),
    Pattern::new(
        Rule::new("truncate-shift", "the kept bits come from a narrower shift").enabling(),
        &[G_TRUNC],
        shift,
    ),
    Pattern::new(
        Rule::new("narrow-masked", "the mask keeps only the low half").enabling(),
        &[G_AND],
        narrow_masked,
    ),
    Pattern::custom(
        Rule::new("extend-phi", "the inputs can be extended instead").enabling(),
        EXTENSIONS,
        phi,
    ),
];

fn copy(d: &Draft) -> Option<VReg> {
    let [source] = d.inputs()?;
    d.editor.is_in(source, d.function.class(d.result)).then_some(source)
}

fn uncut(d: &Draft) -> Option<VReg> {
    let [whole] = d.made_by(d.inputs::<1>()?[0], G_TRUNC)?;
    Some(d.resized(G_ANYEXT, d.ty, whole))
}

impl Draft<'_, '_> {
    /// The opcode and the input of the extension that makes `reg`.
    pub fn extension(&self, reg: VReg) -> Option<(Opcode, VReg)> {
        let (inst, opcode) = self.def(reg).filter(|def| EXTENSIONS.contains(&def.1))?;
        Some((opcode, self.inputs_of::<1>(inst)?[0]))
    }
}

fn twice(d: &Draft) -> Option<VReg> {
    let (inner, input) = d.extension(d.inputs::<1>()?[0])?;
    let merges = inner == d.opcode || d.opcode == G_ANYEXT || (d.opcode, inner) == (G_SEXT, G_ZEXT);
    merges.then(|| d.typed(inner, d.ty, &[input]))
}

fn truncate_cast(d: &Draft) -> Option<VReg> {
    let [wide] = d.inputs()?;
    let (extension, input) =
        d.extension(wide).or_else(|| Some((G_ANYEXT, d.made_by::<1>(wide, G_TRUNC)?[0])))?;
    // A second, shorter extension would be more code.
    let is_free = extension == G_ANYEXT || d.type_of(input).lane_bits() >= d.width();
    (is_free || d.has_one_use(wide)).then(|| d.resized(extension, d.ty, input))
}

/// A left shift moves to the width of the result, and a right shift to that of the word that holds its bits.
fn shift(d: &Draft) -> Option<VReg> {
    let [wide] = d.inputs()?;
    let (_, opcode) = d.def(wide).filter(|def| matches!(def.1, G_SHL | G_LSHR | G_ASHR))?;
    let [input, amount] = d.private(wide, opcode)?;
    let most = !d.known(amount).zeros & low_mask(d.type_of(amount).lane_bits());
    let middle = if opcode == G_SHL { d.ty } else { d.ty.with_lane_bits(32) };
    let reach = if opcode == G_SHL { 1 } else { d.width() };
    let fits =
        most.saturating_add(reach.into()) <= middle.lane_bits().into() && d.type_of(amount).lane_bits() <= 64;
    if !fits || middle.lane_bits() >= d.type_of(wide).lane_bits() || d.ty.is_vector() {
        return None;
    }
    let amount = d.constant(amount).map_or(amount, |amount| d.amount(middle, amount as u32));
    Some(d.resized(G_ANYEXT, d.ty, d.op(opcode, &[d.typed(G_TRUNC, middle, &[input]), amount])))
}

fn narrow_masked(d: &Draft) -> Option<VReg> {
    let [wide, mask] = d.inputs().filter(|_| d.ty.is_scalar())?;
    let (_, opcode) =
        d.def(wide).filter(|def| matches!(def.1, G_ADD | G_SUB | G_MUL | G_AND | G_OR | G_XOR))?;
    let narrow = Type::scalar(d.width() / 2);
    if d.constant(mask)? != low_mask(narrow.bits()) || !d.selector.narrows_freely(d.ty, narrow) {
        return None;
    }
    let halves = d.private::<2>(wide, opcode)?.map(|input| d.typed(G_TRUNC, narrow, &[input]));
    Some(d.typed(G_ZEXT, d.ty, &[d.op(opcode, &halves)]))
}

/// The extension then merges with the definition of each input, and the one after the PHI is seen to be needless.
fn phi(editor: &mut Editor, rule: &Rule, inst: Inst) -> Option<bool> {
    let d = Draft::new(editor, inst)?;
    let (extension, [narrow]) = (d.opcode, d.inputs()?);
    let phi =
        d.def_by(narrow, G_PHI).filter(|_| d.has_one_use(narrow) && d.ty.is_scalar() && d.width() <= 64)?;
    let class = Some(d.function.class(d.result)).filter(|class| class.is_bank())?;
    let mut distinct = SmallVec::<[(VReg, Inst); 2]>::new();
    for input in d.reads(phi) {
        let (def, opcode) = d.def(input)?;
        let merges = matches!(opcode, G_LOAD | G_TRUNC | G_CONSTANT) || EXTENSIONS.contains(&opcode);
        if !distinct.contains(&(input, def)) {
            distinct.push((merges && distinct.len() < 2).then_some((input, def))?);
        }
    }
    let mut operands = d.function.operands(phi)[1..].to_vec();
    for (input, def) in distinct {
        let mut sequence = Sequence::new(editor.function());
        let wide = sequence.compute(extension, class, &[Operand::read(input)]);
        editor.append(rule, def, &sequence).then_some(())?;
        operands
            .iter_mut()
            .filter(|it| it.used() == Some(input.into()))
            .for_each(|it| *it = Operand::read(wide));
    }
    let mut sequence = Sequence::new(editor.function());
    let carried = sequence.new_reg(class);
    sequence.assign(G_TRUNC, narrow, &[Operand::read(carried)]);
    let result = editor.sole_result(inst)?;
    Some(
        editor.replace_phi(rule, phi, (carried, &operands), &sequence)
            && editor.replace_reg(rule, result, carried),
    )
}
