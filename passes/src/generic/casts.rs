//! Copies, and extensions of PHIs. The other rules for casts are in `rules/casts.rules`.

use super::opcodes::EXTENSIONS;
use crate::rewrite::{Builder, Editor, Rule, Sequence};
use bittracker::lattice::{Bit, Cell};
use bittracker::mir::{Inst, Operand, VReg};
use bittracker::target::Role;
use bittracker::target::generic::*;
use smallvec::SmallVec;

pub(super) const RULES: &[Rule] = &[
    Rule::new("generic-copy", "the result is a copy of this register")
        .when(|_, info| info.role == Role::Copy)
        .builds(copy),
    Rule::new("bitcast-twice", "one cast does the work of two")
        .canonicalising("the depth of the result")
        .on(&[G_BITCAST])
        .builds(bitcast),
    Rule::new("extend-phi", "the inputs can be extended instead").enabling().on(EXTENSIONS).edits(extend_phi),
];

fn copy(b: &Builder) -> Option<VReg> {
    let [source] = b.inputs()?;
    b.editor.is_in(source, b.function.class(b.result)).then_some(source)
}

fn bitcast(b: &Builder) -> Option<VReg> {
    let [source] = b.made_by(b.inputs::<1>()?[0], G_BITCAST)?;
    Some(if b.type_of(source) == b.ty { source } else { b.typed(G_BITCAST, b.ty, &[source]) })
}

/// The different inputs of a PHI, each with its definition.
type Inputs = SmallVec<[(VReg, Inst); 2]>;

/// The PHI that only the root extends, if it has at most two inputs and each would merge with an extension.
fn extended_phi(b: &Builder) -> Option<(Inst, Inputs)> {
    let [narrow] = b.inputs()?;
    let phi = b.def_by(narrow, G_PHI)?;
    if !b.has_one_use(narrow) || !b.ty.is_scalar() || b.width() > 64 || !b.function.class(b.result).is_bank()
    {
        return None;
    }
    let mut distinct = Inputs::new();
    for input in b.reads(phi) {
        let (def, opcode) = b.def(input)?;
        if !distinct.contains(&(input, def)) {
            distinct.push((input, def));
        }
        let merges = matches!(opcode, G_LOAD | G_TRUNC | G_CONSTANT) || EXTENSIONS.contains(&opcode);
        if !merges || distinct.len() > 2 {
            return None;
        }
    }
    Some((phi, distinct))
}

/// The extension then merges with the definition of each input, and the one after the PHI is seen to be needless.
fn extend_phi(editor: &mut Editor, rule: &Rule, inst: Inst) -> bool {
    let Some(b) = Builder::new(editor, inst) else { return false };
    let Some((phi, inputs)) = extended_phi(&b) else { return false };
    let (extension, result, class) = (b.opcode, b.result, b.function.class(b.result));
    let [narrow, operands @ ..] = b.function.operands(phi) else { return false };
    let (Some(narrow), mut operands) = (narrow.defined(), operands.to_vec()) else { return false };
    for (input, def) in inputs {
        let mut sequence = Sequence::new(editor.function());
        let wide = sequence.compute(extension, class, &[Operand::read(input)]);
        if !editor.append(rule, def, &sequence) {
            return false;
        }
        for operand in operands.iter_mut().filter(|it| it.used() == Some(input.into())) {
            *operand = Operand::read(wide);
        }
    }
    let mut sequence = Sequence::new(editor.function());
    let carried = sequence.new_reg(class);
    sequence.assign(G_TRUNC, narrow, &[Operand::read(carried)]);
    let (old, own) = (editor.facts().cell(narrow), Cell::unknown(carried, editor.function().width(result)));
    let kept = |at| if old.constants() >> at & 1 != 0 { old.bit(at) } else { own.bit(at) };
    let bit = |at| match extension {
        _ if at < old.width() => kept(at),
        G_ZEXT => Bit::Zero,
        G_SEXT => kept(old.width() - 1),
        _ => own.bit(at),
    };
    let cell = Cell::from_bits((0..own.width()).map(bit));
    editor.replace_phi(rule, phi, (carried, &operands), &sequence, Some(cell))
        && editor.replace_reg(rule, result, carried)
}
