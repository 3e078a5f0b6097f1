//! Proofs for generic functions of one block, in the solver's own words and floating-point numbers. They cover what the
//! circuits leave out: poison and floating-point arithmetic.

mod amdgpu;
mod arithmetic;
mod run;
mod script;
mod values;

use super::Verdict;
use super::smt::{Answer, Session};
use arithmetic::{Choices, Fusion};
use bittracker::interpreter::{Action, Program, Step};
use bittracker::mir::{Function, Inst};
use bittracker::target::MiFlags;
use run::Run;
use script::Script;
use values::Word;

/// How many results with `nsz` the original may choose the signs of zeros for.
const FREE_SIGNS: usize = 5;
/// What lets a later pass change a result.
const LICENCES: MiFlags = MiFlags::CONTRACT.union(MiFlags::REASSOC).union(MiFlags::ARCP).union(MiFlags::AFN);

/// The verdict on versions whose values are proved alike. Where there is no model, the runs must suffice.
pub fn adds_no_poison(programs: [&Program; 2], session: &mut Session) -> Verdict {
    if gains(programs, LICENCES | MiFlags::NSZ) {
        let unproved =
            || Verdict::Undecided("the second version has a fast-math flag that the first lacks".into());
        return refines_with_floats(programs, session).unwrap_or_else(unproved);
    }
    let mut script = Script::default();
    let runs = programs.map(|program| Run::of(program, &mut script, &Choices::default()));
    let [Some(before), Some(after)] = runs else { return Verdict::Proved };
    let has_no_more =
        |old: &Word, new: &Word| Some(format!("(= (bvor {0} {1}) {0})", old.poison, new.poison));
    match before.is_refined_by(&after, has_no_more) {
        Some(claim) => {
            decide(&script, &claim, "the second version may have poison where the first has none", session)
        }
        None => Verdict::Proved,
    }
}

/// The verdict on versions with floating-point arithmetic, if there is a model of them.
pub fn refines_with_floats([before, after]: [&Program; 2], session: &mut Session) -> Option<Verdict> {
    let mut script = Script::default();
    let either_sign = |inst: Inst| (inst, script.declare(&format!("zero sign {}", inst.index()), "Bool"));
    let flips = flagged(after.function(), MiFlags::NSZ).map(either_sign).collect();
    let new = Run::of(after, &mut script, &Choices { flips, fusion: None })?;
    if !(is_float_code(before) || is_float_code(after)) || gains([before, after], LICENCES) {
        return None;
    }
    let mut ways = Vec::new();
    for choices in choices_of(before.function()) {
        let old = Run::of(before, &mut script, &choices)?;
        ways.push(old.is_refined_by(&new, |old, new| values::refines(&mut script, old, new))?);
    }
    let claim = format!("(or false {})", ways.join(" "));
    Some(decide(
        &script,
        &claim,
        "the solver finds inputs on which the floating-point results differ",
        session,
    ))
}

fn decide(script: &Script, claim: &str, flaw: &str, session: &mut Session) -> Verdict {
    match session.ask_alone(&format!("{}(assert (not {claim}))\n", script.text())) {
        Answer::Never => Verdict::Proved,
        Answer::When(_) => Verdict::Undecided(flaw.into()),
        Answer::Unknown => Verdict::Undecided(session.trouble.clone().unwrap_or_default()),
    }
}

fn insts(function: &Function) -> impl Iterator<Item = Inst> {
    function.blocks().flat_map(|block| function.insts(block))
}

fn flagged(function: &Function, flags: MiFlags) -> impl Iterator<Item = Inst> {
    insts(function).filter(move |&inst| function.mi_flags(inst).intersects(flags))
}

/// A run has a model of no other opaque instruction.
fn is_arithmetic(step: &Step) -> bool {
    matches!(step.action, Action::Opaque { .. })
}

fn is_float_code(program: &Program) -> bool {
    program.function().blocks().flat_map(|block| program.steps(block)).any(is_arithmetic)
}

/// Whether the second version has one of `flags` that nothing in the first has.
fn gains(programs: [&Program; 2], flags: MiFlags) -> bool {
    let all = |function| insts(function).fold(MiFlags::empty(), |all, inst| all | function.mi_flags(inst));
    let [before, after] = programs.map(Program::function).map(all);
    after.difference(before).intersects(flags)
}

/// What the flags leave open to the original: the signs of zeros, and whether to fuse.
fn choices_of(function: &Function) -> Vec<Choices> {
    let free: Vec<_> = flagged(function, MiFlags::NSZ).take(FREE_SIGNS).collect();
    let may_fuse = flagged(function, MiFlags::CONTRACT).next().is_some();
    let fusions = [None].into_iter().chain(Fusion::all().filter(|_| may_fuse).map(Some));
    let with = |fusion, signs: u32| {
        let flipped = free.iter().enumerate().filter(|(at, _)| signs >> at & 1 == 1);
        Choices { flips: flipped.map(|(_, &inst)| (inst, "true".to_owned())).collect(), fusion }
    };
    fusions.flat_map(|fusion| (0..1 << free.len()).map(move |signs| with(fusion, signs))).collect()
}
