//! How an AArch64 instruction is run.

use crate::cases::{Immediate, Variant};
use crate::isa::Isa;
use crate::program;
use crate::record::{Form, TAKEN};
use bittracker::mir::text::{Module, Options};
use bittracker::semantics::Computation;
use bittracker::target::aarch64::AARCH64;
use bittracker::target::{OpcodeFlags, Role};

pub static ISA: Isa = Isa {
    target: &AARCH64,
    llc_flags: "-mtriple=aarch64 -global-isel=false",
    clang_flags: "--target=aarch64-linux-gnu",
    qemu: "qemu-aarch64",
    flags: Some(("nzcv", 32)),
    needs_alignment: false,
    has_modes: true,
    definition,
    is_wrong_in_qemu: |_, _| false,
    takes_frame_object: |_| false,
    function,
};

const RETURN: &str = "RET_ReallyLR";

/// What the library makes of the instruction's text.
fn definition(form: Form, immediates: &[Option<Immediate>]) -> Vec<Computation<'static>> {
    let inputs = form.inputs().filter(|&at| at < immediates.len() && form.class_at(at).is_some());
    let mut lines: Vec<_> = inputs.map(|at| format!("{} = IMPLICIT_DEF", register(form, at))).collect();
    let position = lines.len();
    lines.insert(0, "successors: %bb.2".into());
    lines.extend([instruction(form, immediates), "bb.2:".into(), RETURN.into()]);
    let text = format!("name: f\n{}", program::body(&lines));
    let mut options = Options::default();
    options.triple = "aarch64".into();
    let functions = Module::read(&text, &options).ok().and_then(|module| module.functions().ok());
    let (Some([function]), Role::Ordinary) = (functions.as_deref(), form.info.role) else {
        return Vec::new();
    };
    let inst = function.blocks().flat_map(|block| function.insts(block)).nth(position);
    inst.into_iter().flat_map(|inst| function.computations(inst)).collect()
}

fn register(form: Form, position: usize) -> String {
    form.class_at(position).map_or("%bb.2".into(), |(class, _)| format!("%v{position}:{class}"))
}

fn instruction(form: Form, immediates: &[Option<Immediate>]) -> String {
    let operand = |(position, immediate): (usize, &Option<Immediate>)| {
        immediate.as_ref().map_or_else(|| register(form, position), |immediate| immediate.text.clone())
    };
    let mut operands: Vec<_> = immediates.iter().enumerate().map(operand).collect();
    operands.extend(form.info.implicit_defs.iter().map(|name| format!("implicit-def ${name}")));
    operands.extend(form.info.implicit_uses.iter().map(|name| format!("implicit ${name}")));
    let (results, inputs) = operands.split_at(form.info.results.into());
    let assign = if results.is_empty() { "" } else { " = " };
    format!("{}{assign}{} {}", results.join(", "), form.info.name, inputs.join(", "))
}

fn function(variant: &Variant) -> String {
    let (form, flags) = (variant.form, variant.form.info.flags);
    let mut lines = vec!["liveins: $x0".to_owned(), "%record:gpr64common = COPY $x0".to_owned()];
    lines.extend(form.inputs().flat_map(|position| load(form, position)));
    lines.push(instruction(form, &variant.immediates));
    if flags.intersects(OpcodeFlags::BRANCH) {
        let fall_through = if flags.intersects(OpcodeFlags::BARRIER) { "" } else { ", %bb.1" };
        lines.insert(0, format!("successors: %bb.2{fall_through}"));
        lines.extend(["bb.1:", RETURN, "bb.2:", "%one:gpr32 = MOVi32imm 1"].map(String::from));
        lines.push(format!("STURWi %one, %record, {TAKEN}"));
    }
    lines.extend(form.results().flat_map(|position| store(form, position)));
    lines.push(RETURN.to_owned());
    program::body(&lines)
}

/// The class that loads and stores take in the place of `class`, and the letter in their names.
fn carrier(class: &str, width: u32) -> (String, char) {
    let (file, letters) = if class.starts_with("fpr") { ("fpr", b"BHSD") } else { ("gpr", b"--WX") };
    (format!("{file}{width}"), letters[width.ilog2() as usize - 3].into())
}

/// The register at `position`, with the width at which it is copied.
fn copied(form: Form, position: usize) -> Option<(String, &'static str, u32)> {
    let (class, width) = form.class_at(position)?;
    Some(if class == "nzcv" { ("$nzcv".into(), class, 64) } else { (register(form, position), class, width) })
}

fn load(form: Form, position: usize) -> Vec<String> {
    let Some((register, class, width)) = copied(form, position) else { return Vec::new() };
    let ((carrier, letter), at) = (carrier(class, width), form.slot(position));
    vec![
        format!("%c{position}:{carrier} = LDR{letter}ui %record, {}", at * 8 / width as usize),
        format!("{register} = COPY %c{position}"),
    ]
}

fn store(form: Form, position: usize) -> Vec<String> {
    let Some((register, class, width)) = copied(form, position) else { return Vec::new() };
    let ((carrier, letter), at) = (carrier(class, width), form.slot(position));
    vec![
        format!("%c{position}:{carrier} = COPY {register}"),
        format!("STR{letter}ui %c{position}, %record, {}", at * 8 / width as usize),
    ]
}
